//! Whether a question stands alone, edits the last one, or corrects itself.

use sage_catalog::Role;
use sage_plan::Field;

use super::Composer;
use super::parts::Part;
use crate::follow::Mode;
use crate::sense::{Sense, Word};

impl Composer<'_> {
    /// "Regardless of severity" and "forget the age limit" lift whatever the last question said of a field.
    pub(super) fn release(&mut self, place: usize) -> Option<usize> {
        if self.is(place, &[Word::Overall]) {
            self.draft.released.push(Field::Arm);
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
    pub(super) fn second_thoughts(&mut self) -> Option<()> {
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
    pub(super) fn conversation(&mut self) {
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
                && (!self.is(place.wrapping_sub(1), &[Word::Of]) || self.previous.is_none())
                && (self.is_content(place + 1) && !self.names_last_records(place + 1)
                    || self.is(place + 1, &[Word::Above, Word::Below]));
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
        let was_of_one =
            self.previous.is_some_and(|last| last.subject_fields().contains(&&Field::Role(Role::SubjectId)));
        let is_pronoun = |place: &usize| {
            let typed = self.typed(*place).to_lowercase();
            (["they", "them", "those", "these", "that group", "this group", "that subset"].contains(&typed.as_str())
                || was_of_one && ["he", "she", "his", "her"].contains(&typed.as_str()))
                && !self.is_content(place + 1)
                && !self.is(
                    self.skip(place + 1, &[Word::Subjects]),
                    &[Word::That, Word::Who, Word::With, Word::On, Word::In, Word::Took],
                )
        };
        let is_which_ones = self.is(opening, &[Word::Who])
            && ["ones", "they"].iter().any(|pronoun| self.typed(opening).to_lowercase().ends_with(pronoun));
        // "Did any also have" is as well as what the last answer counted.
        let is_as_well = self.previous.is_some()
            && self
                .find(&[Word::Also])
                .is_some_and(|also| also < first_content && also > opening && self.typed(also) == "also");
        // "What were the events?" asks about the last answer's.
        let is_the_last = matches!(self.question.tokens, [_, _, the, _] | [_, _, the, _, _] if the.key == "the")
            && self.is(0, &[Word::Which])
            && self.names_last_records(first_content)
            && self.previous.is_some_and(|last| last.records.iter().any(|records| !records.filters.is_empty()))
            && self.typed(first_content).eq_ignore_ascii_case("events");
        let refers_back = refers_back
            || is_the_last
            || is_which_ones
            || is_as_well
            || self.previous.is_some() && (0..self.items.len()).filter(is_pronoun).any(names_no_one);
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
        self.draft.points_at_subjects = is_which_ones
            || refers_back
                && (0..first_content).take_while(|place| !self.is(*place, &[Word::Subjects])).any(|place| {
                    ["those", "them", "these", "they"].contains(&self.typed(place).to_lowercase().as_str())
                });
        self.draft.is_terse =
            (0..self.items.len()).filter(|place| !self.is(*place, &[Word::Stop, Word::Comma])).count() <= 2
                && self.question.tokens.len() <= 4;
        self.draft.replaces_groups = !self.has(&[Word::Also]);
        self.draft.opens_narrowly = self.is(
            self.skip(opening, &[Word::And, Word::But, Word::WhatAbout]),
            if self.has(&[Word::WhatAbout]) {
                &[Word::Only, Word::Except, Word::No]
            } else {
                &[Word::Only, Word::Except, Word::No, Word::Among, Word::In, Word::On, Word::For]
            },
        ) || self.follows(self.items.len(), &[Word::Stop], &[Word::Only]);
        if self.previous.is_some() {
            self.fragment(opening);
        } else {
            // "Related events only" has nothing to narrow.
            self.draft.points_at_subjects |= self.items.len() <= 4
                && self.follows(self.items.len(), &[Word::Stop], &[Word::Only])
                && !self.has(&[
                    Word::HowMany,
                    Word::List,
                    Word::Which,
                    Word::Who,
                    Word::Subjects,
                    Word::With,
                    Word::Had,
                ])
                && !self.has_statistic();
        }
    }

    /// Whether a place has the bare noun for the last answer's records, with nothing said of them.
    fn names_last_records(&self, place: usize) -> bool {
        let topic = self.previous_dataset().map(|last| Sense::Topic(last.topic()));
        topic.is_some()
            && self.sense(place) == topic.as_ref()
            && !self.is(place + 1, &[Word::That, Word::Which, Word::With])
    }

    /// In "I meant serious, not all events" the part after "not" is what is being replaced.
    fn drop_rejected_part(&mut self) {
        let rejected = (0..self.items.len()).find(|place| {
            self.is(*place, &[Word::Not])
                && (0..*place).any(|earlier| {
                    self.is_content(earlier)
                        || self.is(earlier, &[Word::Subjects, Word::Planned, Word::Actual, Word::Change])
                })
                && !self.is(place - 1, &[Word::Be, Word::That, Word::Who])
        });
        if let Some(place) = rejected {
            self.items.truncate(place);
        }
    }
}
