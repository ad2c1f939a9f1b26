//! The sequence of parts that the passes rewrite, and how they look around in it.

use std::ops::{Range, RangeInclusive};

use sage_catalog::Role;
use sage_plan::{Criterion, Field, Op};

use super::Composer;
use super::amounts::Amount;
use super::frame::{Head, Modifier};
use super::times::When;
use crate::sense::{Place, Sense, Word};

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Sense(Sense),
    Amount(Amount),
    When(When),
    /// Something true or false of a subject.
    Criterion(Criterion),
    /// Something said of records, until it is attached to them.
    Modifier(Modifier),
    /// The name of some records, until it is made a frame.
    Head(Head),
    /// A set of records, by its place among the frames.
    Frame(usize),
    /// A noun for a frame's records that stands apart from it: "rash: how many events".
    Noun(usize),
    /// "After" or "before", between two sets of records.
    Relation {
        order: Op,
        within_days: Option<f64>,
    },
    /// Placed, but kept so that its neighbours stay apart.
    Used,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub part: Part,
    pub span: Range<usize>,
}

/// Words that may stand between a field and what is said of it.
pub const GLUE: &[Word] =
    &[Word::Of, Word::Be, Word::With, Word::In, Word::At, Word::For, Word::Had, Word::Have, Word::That, Word::Records];

impl Composer<'_> {
    pub fn part(&self, place: usize) -> Option<&Part> {
        self.items.get(place).map(|item| &item.part)
    }

    pub fn sense(&self, place: usize) -> Option<&Sense> {
        if let Part::Sense(sense) = self.part(place)? { Some(sense) } else { None }
    }

    pub fn word(&self, place: usize) -> Option<Word> {
        if let Sense::Word(word) = self.sense(place)? { Some(*word) } else { None }
    }

    pub fn number(&self, place: usize) -> Option<f64> {
        if let Sense::Number(number) = self.sense(place)? { Some(*number) } else { None }
    }

    pub fn field(&self, place: usize) -> Option<&Place> {
        if let Sense::Field(field) = self.sense(place)? { Some(field) } else { None }
    }

    pub fn amount(&self, place: usize) -> Option<&Amount> {
        if let Part::Amount(amount) = self.part(place)? { Some(amount) } else { None }
    }

    pub fn plays(&self, place: usize, role: Role) -> bool {
        self.field(place).is_some_and(|field| field.plays(role))
    }

    pub fn is_arm_field(&self, place: usize) -> bool {
        self.field(place).is_some_and(|field| field.field == Field::Arm)
    }

    pub fn is(&self, place: usize, words: &[Word]) -> bool {
        self.word(place).is_some_and(|word| words.contains(&word))
    }

    pub fn find(&self, words: &[Word]) -> Option<usize> {
        (0..self.items.len()).find(|place| self.is(*place, words))
    }

    pub fn has(&self, words: &[Word]) -> bool {
        self.find(words).is_some()
    }

    pub fn has_statistic(&self) -> bool {
        self.items.iter().any(|item| matches!(item.part, Part::Sense(Sense::Statistic(_))))
    }

    /// The first place from this one on that is not one of these words.
    pub fn skip(&self, mut place: usize, words: &[Word]) -> usize {
        while self.is(place, words) {
            place += 1;
        }
        place
    }

    /// The last place before this one that is not one of these words.
    pub fn back(&self, place: usize, words: &[Word]) -> Option<usize> {
        (0..place).rev().find(|earlier| !self.is(*earlier, words))
    }

    /// Whether the last place before this one, `past` aside, is one of `words`.
    pub fn follows(&self, place: usize, past: &[Word], words: &[Word]) -> bool {
        self.back(place, past).is_some_and(|earlier| self.is(earlier, words))
    }

    /// Whether a place names records or something that they hold.
    pub fn is_noun(&self, place: usize) -> bool {
        matches!(
            self.sense(place),
            Some(Sense::Term(_) | Sense::Topic(_) | Sense::Dataset(_) | Sense::Parameter { .. } | Sense::Field(_))
        )
    }

    /// Whether a place says something about the study, and does not just hold the question together.
    pub fn is_content(&self, place: usize) -> bool {
        let is_status = self.is(
            place,
            &[Word::Discontinued, Word::Completed, Word::Died, Word::ScreenFailure, Word::Treated, Word::Randomized],
        );
        is_status
            || self.part(place).is_some()
                && self.word(place).is_none()
                && !matches!(self.sense(place), Some(Sense::Statistic(_)))
    }

    pub fn span(&self, places: RangeInclusive<usize>) -> Range<usize> {
        let spans = || self.items[places.clone()].iter().map(|item| &item.span);
        spans().map(|span| span.start).min().unwrap_or(0)..spans().map(|span| span.end).max().unwrap_or(0)
    }

    /// Whether the next place follows this one with no word dropped between them.
    pub fn touches(&self, place: usize) -> bool {
        self.items.get(place + 1).is_some_and(|next| next.span.start == self.items[place].span.end)
    }

    pub fn typed(&self, place: usize) -> String {
        self.items.get(place).map(|item| self.question.quote(&item.span)).unwrap_or_default()
    }

    pub fn replace(&mut self, places: RangeInclusive<usize>, part: Part) {
        let span = self.span(places.clone());
        self.items.splice(places, [Item { part, span }]);
    }

    pub fn mark_used(&mut self, place: usize) {
        self.items[place].part = Part::Used;
    }

    /// Marks each of these words as placed, and says whether there was one.
    pub fn take(&mut self, words: &[Word]) -> bool {
        let places: Vec<_> = (0..self.items.len()).filter(|place| self.is(*place, words)).collect();
        places.iter().for_each(|place| self.mark_used(*place));
        !places.is_empty()
    }

    /// Applies a rule at each place from the left. A rule that rewrites gives the place of its result.
    pub fn each_place(&mut self, rule: fn(&mut Self, usize) -> Option<usize>) {
        let mut place = 0;
        while place < self.items.len() {
            place = rule(self, place).unwrap_or(place) + 1;
        }
    }
}
