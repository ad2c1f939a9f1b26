//! Composes one way of linking a question into a reading, by rules over types and never over words.
//!
//! Each pass joins neighbouring parts into larger ones. Whatever is left at the end was not understood.

mod amounts;
mod ask;
mod attach;
mod clauses;
mod facts;
mod findings;
mod frame;
mod groups;
mod heads;
mod parts;
mod summary;
mod times;

use std::ops::Range;

pub use amounts::Amount;
pub use clauses::describes_subjects;
use frame::Frame;
use parts::{Item, Part};
use sage_catalog::Dataset;
use sage_plan::{Quality, Reading};

use crate::follow::{self, Draft, Mode};
use crate::link::{Link, Question};
use crate::memory::{Doubt, Doubts};
use crate::sense::{Sense, Word};
use crate::weights;

/// What one way of linking a question comes to.
#[derive(Debug, Clone, Default)]
pub struct Composed {
    pub reading: Reading,
    pub cost: u32,
    pub doubts: Doubts,
    /// Words that could change the result and found no place.
    pub unplaced: Vec<Range<usize>>,
    /// Ordinary words that played no part.
    pub ignored: Vec<Range<usize>>,
    /// Why the study cannot answer.
    pub absent: Option<String>,
    pub notes: Vec<String>,
    /// Terms of the study that are close to those asked about.
    pub neighbours: Vec<String>,
    pub guesses: u8,
    pub mode: Mode,
    /// Whether nothing in the question is about the study.
    pub is_empty: bool,
    /// Whether it refers to an earlier answer, and there is none.
    pub lacks_antecedent: bool,
}

struct Composer<'a> {
    question: Question<'a>,
    previous: Option<&'a Reading>,
    items: Vec<Item>,
    frames: Vec<Frame<'a>>,
    draft: Draft,
    out: Composed,
}

pub fn compose(question: Question, links: &[&Link], previous: Option<&Reading>) -> Composed {
    let items = links
        .iter()
        .map(|link| Item { part: Part::Sense(link.meaning.sense.clone()), span: link.span.clone() })
        .collect();
    let mut composer =
        Composer { question, previous, items, frames: Vec::new(), draft: Draft::default(), out: Composed::default() };
    composer.drop_idle_words();
    composer.each_place(Composer::release);
    composer.second_thoughts();
    composer.conversation();
    composer.moments();
    composer.amounts();
    composer.windows();
    composer.facts();
    composer.heads();
    composer.attach();
    composer.ask();
    composer.account();
    let Composer { draft, mut out, previous, .. } = composer;
    out.is_empty = draft.is_empty();
    if draft.reading.facts().next().is_none()
        && draft.reading.records.is_none()
        && (draft.mode == Mode::New || previous.is_none())
    {
        // With nothing else to count, an ignored word was probably the point of the question.
        out.cost += weights::UNPLACED * out.ignored.len() as u32;
        out.unplaced.append(&mut out.ignored);
    }
    let loose = draft.loose_amount.is_some();
    let (mode, reading) = follow::apply(previous, draft, question.catalog);
    if loose && (mode == Mode::New || previous == Some(&reading)) {
        out.unplaced.extend(
            links.iter().find(|link| matches!(link.meaning.sense, Sense::Number(_))).map(|link| link.span.clone()),
        );
        out.cost += weights::UNPLACED;
    }
    out.lacks_antecedent = mode != Mode::New && previous.is_none();
    Composed { reading, mode, ..out }
}

/// Words that change nothing when no rule has a use for them.
#[rustfmt::skip]
const HARMLESS: &[Word] = &[
    Word::HowMany, Word::Percent, Word::Rate, Word::List, Word::Show, Word::Which, Word::Who, Word::Exists, Word::Distribution,
    Word::Summary, Word::Compare, Word::Different, Word::Total, Word::Subjects, Word::Records, Word::Occurrences, Word::One,
    Word::Study, Word::And, Word::Comma, Word::Stop, Word::Both, Word::Either, Word::Also, Word::But, Word::Only,
    Word::All, Word::Of, Word::Among, Word::In, Word::On, Word::At, Word::For, Word::With, Word::To, Word::From, Word::That,
    Word::Be, Word::Had, Word::Have, Word::Took, Word::Yes, Word::Those, Word::WhatAbout, Word::Instead, Word::Correction,
    Word::Greeting, Word::Thanks, Word::Help, Word::Overall, Word::Restriction, Word::Regarding, Word::Enrolled, Word::Between,
];
/// Words that are probably harmless, so that a reading which uses them is preferred.
const ODD: &[Word] = &[Word::By, Word::Each, Word::Treatment, Word::Onset, Word::Dash, Word::Disorder, Word::RankedBy];

impl<'a> Composer<'a> {
    /// An ordinary word is ignored, unless it stands where it could be describing what follows.
    fn drop_idle_words(&mut self) {
        self.items.retain(|item| item.part != Part::Sense(Sense::Filler));
        self.items.dedup_by(|verb, before| {
            before.part == Part::Sense(Sense::Word(Word::MostCommon))
                && matches!(verb.part, Part::Sense(Sense::Word(Word::Had | Word::Took | Word::MostCommon)))
        });
        for place in (1..self.items.len()).rev() {
            // "Related to the study drug" says no more than "related".
            let is_causality = |before: usize| match self.sense(before) {
                Some(Sense::Quality(quality)) => [Quality::Related, Quality::Unrelated].contains(quality),
                Some(Sense::Field(home) | Sense::Value(home, _)) => {
                    [sage_catalog::Role::Causality, sage_catalog::Role::TreatmentDays, sage_catalog::Role::Action]
                        .iter()
                        .any(|role| home.plays(*role))
                }
                _ => false,
            };
            if let Some(before) = self
                .back(place, &[Word::To, Word::With, Word::Study])
                .filter(|before| self.is(place, &[Word::Treatment]) && is_causality(*before))
            {
                self.items.drain(before + 1..=place);
            }
        }
        for place in 1..self.items.len() {
            // "Seizure-free" is "without seizure".
            if self.is(place, &[Word::Free]) && self.is_noun(place - 1) {
                self.items[place].part = Part::Sense(Sense::Word(Word::No));
                self.items.swap(place - 1, place);
            }
        }
        for place in (0..self.items.len()).rev() {
            let span = self.items[place].span.clone();
            let is_adjacent = |other: usize| {
                self.items.get(other).is_some_and(|item| item.span.start == span.end || item.span.end == span.start)
            };
            let is_described = |other: usize| {
                is_adjacent(other)
                    && (self.is_noun(other)
                        || self
                            .is(other, &[Word::Subjects, Word::Disorder, Word::Records, Word::Rate, Word::Occurrences]))
            };
            let follows_verb = self.back(place, &[]).is_some_and(|verb| {
                self.is(
                    verb,
                    &[
                        Word::Had,
                        Word::Have,
                        Word::Took,
                        Word::With,
                        Word::By,
                        Word::No,
                        Word::Not,
                        Word::DueTo,
                        Word::Each,
                        Word::HowMany,
                        Word::Which,
                        Word::Of,
                        Word::Among,
                        Word::Except,
                        Word::Versus,
                    ],
                )
            });
            let is_named = |other: usize| {
                is_adjacent(other) && matches!(self.sense(other), Some(Sense::Term(_) | Sense::Parameter { .. }))
            };
            match self.sense(place) {
                Some(Sense::English)
                    if !is_described(place + 1) && !follows_verb && !is_named(place.wrapping_sub(1)) =>
                {
                    self.out.ignored.insert(0, span)
                }
                Some(Sense::English | Sense::Unknown) => self.out.unplaced.insert(0, span),
                Some(Sense::Absent(reason)) => self.out.absent = Some(reason.clone()),
                _ => continue,
            }
            self.items.remove(place);
        }
    }

    /// "Regardless of severity" and "forget the age limit" lift whatever the last question said of a field.
    fn release(&mut self, place: usize) -> Option<usize> {
        if self.is(place, &[Word::Overall]) {
            self.draft.released.push(sage_plan::Field::Arm);
        }
        let named = self.skip(place + 1, &[Word::Those, Word::That, Word::Of]);
        let field = self.field(named).filter(|_| self.is(place, &[Word::Regardless]))?.field.clone();
        let end = self.skip(named + 1, &[Word::Restriction]);
        (!self.is_content(end) || self.is_noun(end)).then_some(())?;
        self.draft.released.push(field);
        self.items.drain(place..end);
        place.checked_sub(1)
    }

    /// In "severe dizziness, no wait, moderate dizziness", what follows replaces its like before.
    fn second_thoughts(&mut self) -> Option<()> {
        let cue = self.find(&[Word::Correction]).filter(|cue| {
            (0..*cue).any(|earlier| self.is_content(earlier))
                && self.find(&[Word::HowMany, Word::Which, Word::Who]).is_some_and(|asking| asking < *cue)
        })?;
        let is_like = |a: &Sense, b: &Sense| match (a, b) {
            (Sense::Value(a, _), Sense::Value(b, _)) | (Sense::Field(a), Sense::Field(b)) => a == b,
            _ => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let later: Vec<_> = (cue + 1..self.items.len())
            .filter(|place| self.is_content(*place))
            .filter_map(|place| self.sense(place).cloned())
            .collect();
        let replaced: Vec<_> = (0..cue)
            .filter(|place| self.sense(*place).is_some_and(|sense| later.iter().any(|other| is_like(sense, other))))
            .collect();
        let (first, last) = (*replaced.first()?, *replaced.last()?);
        let mut instead = self.items.split_off(cue + 1);
        instead
            .retain(|item| !matches!(item.part, Part::Sense(Sense::Word(Word::Comma | Word::Stop | Word::Correction))));
        self.items.truncate(cue);
        self.items.splice(first..=last, instead);
        Some(())
    }

    /// Works out whether the question stands alone or edits the last one.
    fn conversation(&mut self) {
        if let Some(place) = self.find(&[Word::NewQuestion]) {
            self.items.drain(..=place);
            self.previous = None;
        }
        let opening = self.skip(0, &[Word::Comma, Word::Stop, Word::Thanks, Word::Greeting, Word::Yes]);
        let first_content = (0..self.items.len()).find(|place| self.is_content(*place)).unwrap_or(self.items.len());
        let refers_back = (0..self.items.len()).any(|place| {
            let is_defined = self.is(
                self.skip(place + 1, &[Word::Subjects]),
                &[Word::That, Word::Who, Word::With, Word::On, Word::In, Word::Took, Word::Old],
            ) && (!self.is(place.wrapping_sub(1), &[Word::Of])
                || self.is(place + 1, &[Word::With, Word::Who, Word::That])
                || self.previous.is_none())
                && self.typed(place).eq_ignore_ascii_case("those");
            let is_described = self.typed(place).eq_ignore_ascii_case("those")
                && !self.is(place.wrapping_sub(1), &[Word::Of])
                && self.is_content(place + 1);
            let has_own_antecedent = !["those", "these", "them"].contains(&self.typed(place).to_lowercase().as_str())
                && (0..place).any(|earlier| {
                    self.is(earlier, &[Word::Subjects]) || self.is(earlier, &[Word::Had, Word::Have, Word::Took])
                })
                && self.typed(place).eq_ignore_ascii_case("their");
            self.is(place, &[Word::Those])
                && !has_own_antecedent
                && place < first_content
                && !is_defined
                && !is_described
        });
        // "Which events did they have" points back too, where no subjects were named before the pronoun.
        let names_no_one = |place: usize| {
            !(0..place).any(|earlier| {
                self.is(earlier, &[Word::Subjects, Word::Who, Word::Exists, Word::Comma, Word::Stop, Word::And])
            })
        };
        let is_plural_pronoun = |place: &usize| {
            ["they", "them", "those", "these"].contains(&self.typed(*place).to_lowercase().as_str())
                && !self.is_content(place + 1)
                && !self.is(
                    self.skip(place + 1, &[Word::Subjects]),
                    &[Word::That, Word::Who, Word::With, Word::On, Word::In, Word::Took],
                )
        };
        let refers_back =
            refers_back || self.previous.is_some() && (0..self.items.len()).filter(is_plural_pronoun).any(names_no_one);
        let is_correction = self.find(&[Word::Correction]).is_some_and(|place| place <= first_content)
            || self.is(opening, &[Word::No]) && self.is(opening + 1, &[Word::Comma, Word::Stop]);
        self.draft.mode = if is_correction {
            if self.is(opening, &[Word::No]) {
                self.items.remove(opening);
            }
            self.drop_rejected_part();
            Mode::Correct
        } else if self.has(&[Word::Instead])
            || self.find(&[Word::WhatAbout]).is_some_and(|place| place <= first_content)
        {
            self.drop_rejected_part();
            Mode::Swap
        } else if refers_back {
            Mode::Narrow
        } else if self.is(opening, &[Word::And, Word::But, Word::Or]) {
            Mode::Swap
        } else {
            Mode::New
        };
        self.draft.refers_back = refers_back;
        self.draft.points_at_subjects = refers_back
            && (0..first_content)
                .take_while(|place| !self.is(*place, &[Word::Subjects]))
                .any(|place| ["those", "them", "these", "they"].contains(&self.typed(place).to_lowercase().as_str()));
        self.draft.is_terse =
            self.items.iter().filter(|item| item.part != Part::Sense(Sense::Word(Word::Stop))).count() <= 2
                && self.question.tokens.len() <= 4;
        self.draft.replaces_groups = !self.has(&[Word::Also]);
        self.draft.opens_narrowly = self.is(
            self.skip(opening, &[Word::And, Word::But, Word::WhatAbout]),
            if self.has(&[Word::WhatAbout]) {
                &[Word::Only, Word::Except, Word::No]
            } else {
                &[Word::Only, Word::Except, Word::No, Word::Among, Word::In, Word::On, Word::For]
            },
        ) || self.is(self.items.len().wrapping_sub(1), &[Word::Only]);
        for place in (1..self.items.len()).rev() {
            // ", not subjects" only says which unit was not meant.
            let is_unit =
                self.is(place, &[Word::Subjects, Word::Records]) || matches!(self.sense(place), Some(Sense::Topic(_)));
            if is_unit
                && self.is(place - 1, &[Word::Not])
                && (place + 1 == self.items.len() || self.is(place + 1, &[Word::Stop, Word::Comma]))
                && !self.is(place.wrapping_sub(2), &[Word::Be, Word::But])
            {
                self.items.drain(place - 1..=place);
            }
        }
    }

    /// In "I meant serious, not all events" the part after "not" is what is being replaced.
    fn drop_rejected_part(&mut self) {
        let rejected = (0..self.items.len()).find(|place| {
            self.is(*place, &[Word::Not])
                && (0..*place).any(|earlier| {
                    self.is_content(earlier) || self.is(earlier, &[Word::Subjects, Word::Planned, Word::Actual])
                })
                && !self.is(place - 1, &[Word::Be, Word::That, Word::Who])
        });
        if let Some(place) = rejected {
            self.items.truncate(place);
        }
    }

    fn account(&mut self) {
        for place in 1..self.items.len() {
            // "Admitted because of an event" only names the event, and "sex against arm" only crosses two fields.
            let is_cause = self.is(place, &[Word::DueTo])
                && matches!(self.part(place + 1), Some(Part::Noun(_)))
                && self.frames.len() == 1
                && self.draft.reading.conditions.is_empty();
            let is_crossing = self.is(place, &[Word::Versus])
                && self.draft.reading.groups.len() > 1
                && [place - 1, place + 1].iter().all(|side| self.part(*side) == Some(&Part::Used));
            if self.is(place, &[Word::Treatment])
                && self.is(place - 1, &[Word::To])
                && self.draft.reading.population.is_none()
            {
                self.out.unplaced.push(self.span(place - 1..=place));
            }
            if is_cause || is_crossing {
                self.mark_used(place);
            }
        }
        for item in std::mem::take(&mut self.items) {
            match item.part {
                Part::Sense(Sense::Word(Word::Or))
                    if item.span.start == 0 || self.question.tokens[item.span.start].key == "/" => {}
                Part::Sense(Sense::Word(word)) if HARMLESS.contains(&word) => {}
                Part::Sense(Sense::Word(word)) if ODD.contains(&word) => self.out.cost += weights::UNLIKELY + 1,
                Part::Sense(Sense::Quality(Quality::AnyTime) | Sense::Vague(_) | Sense::Shorthand(_))
                | Part::Noun(_)
                | Part::Used => {}
                _ => self.out.unplaced.push(item.span),
            }
        }
        self.out.unplaced.sort_by_key(|span| span.start);
        self.out.cost += weights::UNPLACED * self.out.unplaced.len() as u32;
    }

    fn decide(&mut self, doubt: Doubt) -> usize {
        self.out.doubts.decide(doubt, self.question.memory)
    }

    fn dataset(&self, name: &str) -> Option<&'a Dataset> {
        self.question.catalog.dataset(name)
    }

    /// The dataset that the last answer's records came from.
    fn previous_dataset(&self) -> Option<&'a Dataset> {
        self.dataset(&self.previous?.record_sets().first()?.dataset)
    }
}
