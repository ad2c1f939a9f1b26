//! Composes one way of linking a question into a reading, by rules over types and never over words.
//!
//! Each pass joins neighbouring parts into larger ones. Whatever is left at the end was not understood.

mod amounts;
mod ask;
mod asked;
mod attach;
mod between;
mod clauses;
mod cohort;
mod discourse;
mod exits;
mod facts;
mod findings;
mod fragments;
mod frame;
mod groups;
mod heads;
mod modifiers;
mod oddities;
mod parts;
mod ranking;
mod shapes;
mod share;
mod summary;
mod survival;
mod times;
mod treatment;
mod wording;

use std::ops::Range;

pub use amounts::Amount;
pub use clauses::describes_subjects;
use frame::Frame;
pub use frame::{either, join_tests};
pub use oddities::are_rival_values;
use parts::{Item, Part};
use sage_catalog::Dataset;
use sage_plan::{Check, Detail, Fact, Field, Quality, Reading, Status};

use crate::follow::{self, Draft, Mode, Turn};
use crate::link::{Link, Question};
use crate::memory::{Doubt, Doubts};
use crate::sense::{Sense, Word};
use crate::weights;

/// So few words, with nothing that asks, may well have been meant as a follow-up.
const LONGEST_FRAGMENT: usize = 5;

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
    let is_of_any_race = composer.takes_in_multiple_races();
    composer.drop_idle_words();
    composer.blood_as_specimen();
    composer.plain_wording();
    composer.each_place(Composer::release);
    composer.second_thoughts();
    composer.conversation();
    composer.endpoint_events();
    composer.moments();
    composer.amounts();
    composer.windows();
    composer.facts();
    composer.heads();
    composer.attach();
    composer.ask();
    composer.account();
    composer.whole_episodes();
    if is_of_any_race {
        composer.in_any_race();
    }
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
    let turn = draft.turn.filter(|turn| *turn != Turn::Plain);
    let is_bare_name = previous.is_some()
        && !draft.says_measure
        && draft.reading.groups.is_empty()
        && question.tokens.len() <= LONGEST_FRAGMENT;
    let alone = draft.could_stand_alone().then(|| draft.reading.clone());
    let (mode, reading) = follow::apply(previous, draft, question.catalog);
    if loose && (mode == Mode::New || previous == Some(&reading)) {
        out.unplaced.extend(
            links.iter().find(|link| matches!(link.meaning.sense, Sense::Number(_))).map(|link| link.span.clone()),
        );
        out.cost += weights::UNPLACED;
    }
    if turn.is_some() && previous == Some(&reading) {
        out.unplaced.push(0..question.tokens.len());
        out.cost += weights::UNPLACED;
    }
    // "And those who did not" may deny the subgroup or what was counted in it.
    let has_subgroup = previous.is_some_and(|last| {
        !last.cohort.iter().all(describes_subjects) || last.conditions.len() + last.records.iter().len() > 1
    });
    out.guesses += u8::from(turn == Some(Turn::Complement { asks_how_many: false }) && has_subgroup);
    if is_bare_name && mode == Mode::New {
        out.guesses += 1;
        out.notes.push("This was read as a new question, and not as a follow-up.".to_owned());
    }
    if alone.is_some_and(|alone| alone != reading) {
        out.guesses += 1;
        out.notes.push("This was read as a follow-up, and keeps the last question's conditions.".to_owned());
    }
    if oddities::is_odd(&reading, mode != Mode::New) {
        out.cost += weights::STRAINED;
        out.guesses += 1;
        out.notes.push(oddities::NOTE.to_owned());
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

    fn account(&mut self) {
        for place in 1..self.items.len() {
            // "Admitted because of an event" only names the event, and "sex against arm" only crosses two fields.
            let is_cause = self.is(place, &[Word::DueTo])
                && matches!(self.part(place + 1), Some(Part::Noun(_)))
                && self.frames.len() == 1
                && (self.draft.reading.conditions.is_empty()
                    || self.frames[0].filters.len() == 1
                        && self.frame_at(place - 1).is_none()
                        && self.items[..place].iter().all(|item| item.part != Part::Noun(usize::MAX)));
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
                // Where nothing is being swapped, "change to" is a change and not a word about the conversation.
                Part::Sense(Sense::Word(Word::WhatAbout)) if self.draft.mode == Mode::New && item.span.len() > 1 => {
                    self.out.cost += weights::LINK + weights::UNLIKELY;
                }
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

    /// Each number that the last question compared something with.
    fn last_numbers(&self) -> impl Iterator<Item = (&'a Field, f64)> {
        let of_records = self.previous.into_iter().flat_map(Reading::record_sets).flat_map(|records| records.details());
        let of_records =
            of_records.filter_map(|detail| if let Detail::Test(test) = detail { Some(test) } else { None });
        let of_subjects = self.previous.into_iter().flat_map(Reading::facts);
        let of_subjects = of_subjects.filter_map(|fact| if let Fact::Test(test) = fact { Some(test) } else { None });
        of_records.chain(of_subjects).filter_map(|test| match test.check {
            Check::Compare(_, number) | Check::Between(number, _) => Some((&test.field, number)),
            _ => None,
        })
    }

    fn follows_deaths(&self) -> bool {
        self.draft.mode != Mode::New
            && self.previous.is_some_and(|last| last.facts().any(|fact| *fact == Fact::Status(Status::Died)))
    }

    /// The dataset that the last answer's records came from.
    fn previous_dataset(&self) -> Option<&'a Dataset> {
        self.dataset(&self.previous?.record_sets().first()?.dataset)
    }
}
