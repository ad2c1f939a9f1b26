//! Turns of phrase that are put in a plainer order, or a plainer word, before any other rule sees them.

use sage_catalog::Role;
use sage_plan::Quality;

use super::Composer;
use super::parts::{Item, Part};
use crate::sense::{Sense, Word};

fn word(word: Word) -> Part {
    Part::Sense(Sense::Word(word))
}

impl Composer<'_> {
    pub(super) fn plain_wording(&mut self) {
        self.each_place(Self::exclusion_said_last);
        self.each_place(Self::anyone_as_subjects);
        self.each_place(Self::any_group);
        self.each_place(Self::without_the_ones);
        self.each_place(Self::rejected_unit);
        self.each_place(Self::plainer_word);
        self.each_place(Self::denied_option);
    }

    /// "Mild ones excluded" is "excluding mild ones".
    fn exclusion_said_last(&mut self, place: usize) -> Option<usize> {
        self.is(place, &[Word::Excluded]).then_some(())?;
        let opening = (0..place).rfind(|before| self.is(*before, &[Word::Comma, Word::Stop, Word::With]));
        let start = opening.map_or(0, |opening| opening + 1);
        // "How many were excluded" asks about those who were.
        let is_aside = (start..place).any(|other| self.is_content(other))
            && !(start..place).any(|other| self.is(other, &[Word::HowMany, Word::Which, Word::Who, Word::Percent]));
        is_aside.then_some(())?;
        self.items[place].part = word(Word::Except);
        self.items[start..=place].rotate_right(1);
        if self.is(place, &[Word::Be]) {
            self.items.remove(place);
        }
        None
    }

    /// "Exclude anyone who" and "events in anyone" do not ask whether there is anyone.
    fn anyone_as_subjects(&mut self, place: usize) -> Option<usize> {
        let is_person = self.is(place, &[Word::Exists])
            && self.typed(place).split(' ').count() == 1
            && !self.typed(place).eq_ignore_ascii_case("any");
        let governing = [Word::Except, Word::In, Word::For, Word::Among, Word::Only, Word::List];
        (is_person && self.follows(place, &[], &governing)).then(|| self.items[place].part = word(Word::Subjects));
        None
    }

    /// "Is there any site where" asks which.
    fn any_group(&mut self, place: usize) -> Option<usize> {
        let field = self.skip(place + 1, &[Word::All, Word::Exists]);
        let is_group = self.field(field).is_some_and(|field| field.is_subject() && !self.is_numeric(field));
        let is_described = self.is(self.skip(field + 1, &[Word::At, Word::In]), &[Word::With, Word::That, Word::Which]);
        (place == 0 && self.is(place, &[Word::Exists]) && is_group && is_described)
            .then(|| self.replace(place..=field - 1, word(Word::Which)));
        None
    }

    /// After an answer, "without the fatal ones" leaves records out, and not the subjects who had them.
    fn without_the_ones(&mut self, place: usize) -> Option<usize> {
        let describes = matches!(self.sense(place + 1), Some(Sense::Quality(quality)) if *quality != Quality::Baseline)
            || matches!(self.sense(place + 1), Some(Sense::Value(..)));
        let is_of_grade = self.plays(place + 1, Role::Grade) && !self.touches(place);
        let is_it =
            place == 0 && self.is(place, &[Word::No]) && (describes && self.is(place + 2, &[Word::One]) || is_of_grade);
        (is_it && self.previous.is_some()).then(|| self.items[place].part = word(Word::Except));
        None
    }

    /// "Without LOCF" is "observed", and "not the change" only says what is not wanted.
    fn denied_option(&mut self, place: usize) -> Option<usize> {
        self.is(place, &[Word::No, Word::Not, Word::Except]).then_some(())?;
        let option = self.skip(place + 1, &[Word::Took, Word::WhatAbout]);
        if self.sense(option) == Some(&Sense::Quality(Quality::WithImputed)) {
            self.replace(place..=option, Part::Sense(Sense::Quality(Quality::Observed)));
        } else if self.is(option, &[Word::Change]) && self.follows(place, &[Word::Comma], &[Word::Records]) {
            self.items.drain(place..=option);
        }
        None
    }

    fn plainer_word(&mut self, place: usize) -> Option<usize> {
        let typed = self.typed(place).to_lowercase();
        let plainer = match self.word(place)? {
            Word::Times if self.follows(place, &[], &[Word::HowMany]) && !self.has_statistic() => Word::Occurrences,
            Word::With if place == 0 && typed == "whose" => Word::Who,
            // "Rose the most" ranks by size, and not by how often.
            Word::MostCommon if typed == "most" && self.follows(place, &[], &[Word::Increase, Word::Decrease]) => {
                Word::Highest
            }
            // "Completed at least 6 cycles" is not about the end of the study.
            Word::Completed if self.field(self.skip_number(place + 1)?).is_some() => Word::Had,
            // "Their age, sex and arm" are a listing's columns.
            Word::Show
                if self.is(place + 1, &[Word::Those])
                    && self.field(place + 2).is_some()
                    && self.is(place + 3, &[Word::Comma, Word::And]) =>
            {
                Word::List
            }
            Word::Highest if self.is(place + 1, &[Word::Highest]) => {
                self.items.remove(place);
                return None;
            }
            _ => return None,
        };
        self.items[place].part = word(plainer);
        None
    }

    /// The place after a number and its comparison.
    fn skip_number(&self, place: usize) -> Option<usize> {
        let number = place + usize::from(self.op(place).is_some());
        self.number(number).map(|_| self.skip(number + 1, &[Word::OrMore, Word::OrLess]))
    }

    fn names_unit(&self, place: usize) -> bool {
        self.is(place, &[Word::Subjects, Word::Records, Word::Occurrences])
            || matches!(self.sense(place), Some(Sense::Topic(_)))
    }

    /// "Events, not subjects" asks for a count, and only says which unit was not meant.
    fn rejected_unit(&mut self, place: usize) -> Option<usize> {
        let unit = self.skip(place + 1, &[Word::HowMany, Word::Of]);

        let ends_clause = unit + 1 == self.items.len() || self.is(unit + 1, &[Word::Stop, Word::Comma]);
        let is_denial = self.is(place, &[Word::Not]) && !self.follows(place, &[], &[Word::Be, Word::But]);
        (is_denial && self.names_unit(unit) && ends_clause && place > 0).then_some(())?;
        let rejected: Vec<_> = self.items.drain(place..=unit).collect();
        if let Some(wanted) = self.back(place, &[Word::Comma]).filter(|wanted| {
            self.names_unit(*wanted)
                && !self.has(&[Word::HowMany, Word::List, Word::MostCommon, Word::RankedBy, Word::By, Word::Percent])
        }) {
            self.items.insert(wanted, Item { part: word(Word::HowMany), span: rejected[0].span.clone() });
        }
        None
    }
}
