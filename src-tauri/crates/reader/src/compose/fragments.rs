//! What a few words do to the last question, where they could not stand as a question themselves.

use sage_plan::Field;

use super::Composer;
use super::attach::is_findings;
use super::parts::Part;
use crate::follow::{Mode, Turn};
use crate::sense::{Sense, Word};
use crate::text::key;

const ASKING: &[Word] = &[Word::HowMany, Word::Percent, Word::Rate, Word::Which, Word::List, Word::Show, Word::Exists];
/// These are fillers anywhere but at the head of a follow-up.
const ADDING: [&str; 5] = ["add", "include", "plus", "throw", "lump"];

impl Composer<'_> {
    /// `opening` is the first place after any courtesy.
    pub(super) fn fragment(&mut self, opening: usize) {
        let first = self.skip(opening, &[Word::And, Word::But, Word::WhatAbout]);
        let asks_nothing = !self.has(ASKING) && !self.has_statistic() && self.draft.mode != Mode::Correct;
        // "With no vomiting" and "who also had rash" go on from the last question's words.
        let goes_on = self.is(first, &[Word::With, Word::Also, Word::That])
            && !self.has(&[Word::WhatAbout, Word::Instead])
            || self.is(first, &[Word::Who]) && self.is(first + 1, &[Word::Also]);
        if asks_nothing && goes_on {
            (self.draft.mode, self.draft.refers_back) = (Mode::Narrow, true);
            self.items[first].part = Part::Sense(Sense::Word(Word::With));
        }
        self.draft.turn = self.take_turn(first, asks_nothing);
        let restates = self.question.tokens.first().is_some_and(|first| first.key == "as")
            || asks_nothing && self.is(opening, &[Word::Either, Word::DueTo, Word::From]);
        if self.draft.turn.is_some() || self.draft.mode == Mode::New && (restates || self.names_one_like_thing()) {
            (self.draft.mode, self.draft.refers_back) = (Mode::Swap, false);
        }
    }

    /// "Vomiting?" after a question about nausea.
    fn names_one_like_thing(&self) -> bool {
        (0..self.items.len()).filter(|place| self.is_content(*place)).count() == 1
            && self.items.iter().all(|item| match &item.part {
                Part::Sense(Sense::Word(word)) => [Word::Stop, Word::Also, Word::WhatAbout].contains(word),
                Part::Sense(Sense::Parameter { .. }) => self.previous_dataset().is_some_and(is_findings),
                Part::Sense(Sense::Term(term)) => {
                    self.previous_dataset().is_some_and(|last| last.topic() == term.topic)
                }
                _ => false,
            })
    }

    fn take_turn(&mut self, first: usize, asks_nothing: bool) -> Option<Turn> {
        let named: Vec<_> =
            (0..self.items.len()).filter(|place| self.is_content(*place) && !self.is_arm_field(*place)).collect();
        let is_of_subjects = |place: &usize| match self.sense(*place) {
            Some(Sense::Value(home, _) | Sense::Field(home)) => home.is_subject(),
            other => matches!(other, Some(Sense::Number(_) | Sense::Op(_) | Sense::Unit(_))),
        };
        let before_named = named.first().map_or(0, |place| self.items[*place].span.start);
        let adds =
            self.question.tokens[..before_named].iter().any(|token| ADDING.iter().any(|word| key(word) == token.key));
        let compares = self.is(first, &[Word::Versus, Word::Compare])
            || self.follows(self.items.len(), &[Word::Stop, Word::Those], &[Word::Versus]);
        let is_everyone = |place: usize| {
            self.is(place, &[Word::All])
                && ["everyone", "everybody"].contains(&self.typed(place).to_lowercase().as_str())
        };

        if self.has(&[Word::Restore]) {
            let restored = |place: &usize| {
                if let Sense::Value(home, _) = self.sense(*place)? { Some(home.field.clone()) } else { None }
            };
            let fields: Vec<Field> = named.iter().map(restored).collect::<Option<_>>()?;
            (!fields.is_empty()).then_some(())?;
            self.draft.released.extend(fields);
            named.into_iter().for_each(|place| self.mark_used(place));
            self.take(&[Word::Restore]);
            Some(Turn::Plain)
        } else if named.is_empty()
            && !self.has(&[Word::Why])
            && self.has(&[Word::Not, Word::No])
            && self.draft.mode != Mode::Correct
        {
            self.take(&[Word::Not, Word::No]);
            Some(Turn::Complement { asks_how_many: self.has(&[Word::HowMany, Word::Percent]) })
        } else if named.is_empty()
            && self.has(&[Word::Both])
            && !self.has(&[Word::WhatAbout])
            && !(0..self.items.len()).any(|place| self.is_arm_field(place))
            && self.question.tokens.iter().any(|token| token.key == "both")
        {
            Some(Turn::Both)
        } else if asks_nothing
            && compares
            && named.iter().all(is_of_subjects)
            && named.len() <= 3
            && self.has_one_side(&named)
        {
            self.take(&[Word::Versus, Word::Compare, Word::Other]);
            Some(Turn::Contrast)
        } else if self.draft.mode == Mode::Swap
            && (0..self.items.len()).any(is_everyone)
            && !self.has(&[Word::Other, Word::With, Word::Who])
        {
            Some(Turn::Everyone)
        } else {
            let is_one_name = matches!(named.as_slice(), [only] if matches!(self.sense(*only), Some(Sense::Term(_) | Sense::Value(..))));
            (asks_nothing && (self.is(first, &[Word::Or]) || adds && is_one_name)).then_some(Turn::Widen)
        }
    }

    /// "Versus placebo" and "against the others" leave the first side to the last question.
    fn has_one_side(&self, named: &[usize]) -> bool {
        let sides =
            named.iter().filter(|place| matches!(self.sense(**place), Some(Sense::Value(..) | Sense::Number(_))));
        let has_first = self.previous.is_some_and(|last| last.cohort.iter().any(super::describes_subjects));
        has_first && sides.count() == usize::from(!self.has(&[Word::Other]))
    }
}
