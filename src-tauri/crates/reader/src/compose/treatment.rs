//! What subjects were assigned and given, and for how long.

use super::Composer;
use super::facts::{fact, status};
use super::parts::Part;
use super::times::When;
use crate::sense::{Place, Sense, Unit, Word};
use crate::weights;
use sage_catalog::Role;
use sage_plan::{ArmBasis, Field, Op, Population, Quality, Status};

impl Composer<'_> {
    pub(super) fn arms_differ(&mut self, place: usize) -> Option<usize> {
        let names_both = self.has(&[Word::Actual, Word::Took]) && self.has(&[Word::Planned, Word::Randomized]);
        (names_both && self.is(place, &[Word::Differs, Word::Different])).then_some(())?;
        self.items[place].part = Part::Criterion(status(Status::ArmsDiffer));
        self.take(&[Word::Actual, Word::Planned, Word::Randomized, Word::Treatment, Word::Versus]);
        (0..self.items.len())
            .filter(|other| self.is_arm_field(*other))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|other| self.mark_used(other));
        None
    }

    /// In "randomised to A but treated with B", each arm is of its own column.
    pub(super) fn assigned_one_given_another(&mut self) -> Option<()> {
        const ASSIGNED: &[Word] = &[Word::Randomized, Word::Planned];
        const GIVEN: &[Word] = &[Word::Actual, Word::Took, Word::Treated];
        let ties = [Word::To, Word::For, Word::With, Word::In, Word::On, Word::Had, Word::Be];
        let after = |verbs: &[Word]| {
            (0..self.items.len()).find(|place| self.is_arm_value(*place) && self.follows(*place, &ties, verbs))
        };
        let mut arms = [(after(ASSIGNED)?, Role::PlannedArm, ASSIGNED), (after(GIVEN)?, Role::ActualArm, GIVEN)];
        arms.sort_by_key(|(place, ..)| std::cmp::Reverse(*place));
        for (place, role, verbs) in arms {
            let Some(Sense::Value(_, names)) = self.sense(place).cloned() else { continue };
            let start = self.back(place, &[verbs, &ties[..5]].concat()).map_or(0, |before| before + 1);
            self.replace(start..=place, Part::Criterion(fact(Field::Role(role), sage_plan::Check::OneOf(names))));
        }
        Some(())
    }

    pub(super) fn is_arm_value(&self, place: usize) -> bool {
        matches!(self.sense(place), Some(Sense::Value(Place { field: Field::Arm, .. }, _)))
    }

    /// "Treated for at least 24 weeks" and "at least 24 weeks of treatment".
    pub(super) fn treatment_length(&mut self, place: usize) -> Option<usize> {
        let amount = self.amount(place)?;
        let check = amount.check(amount.time_unit()?.days(), Op::AtLeast);
        let is_dosing = |place: usize| {
            self.is(place, &[Word::Treated, Word::Treatment])
                || self.sense(place) == Some(&Sense::Quality(Quality::OnTreatment))
        };
        let after = self.skip(place + 1, &[Word::Of, Word::On]);
        let part = Part::Criterion(fact(Field::Role(Role::TreatmentDays), check));
        let before = self.back(place, &[Word::For]);
        if let Some(before) = before.filter(|before| is_dosing(*before)) {
            self.replace(before..=place, part);
            return Some(before);
        }
        let is_after_arm = before.is_some_and(|before| self.is_arm_value(before) && before + 1 < place);
        let start = place - usize::from(self.follows(place, &[], &[Word::Completed]));
        (is_dosing(after) || is_after_arm)
            .then(|| self.replace(start..=if is_after_arm { place } else { after }, part))?;
        Some(start)
    }

    /// "How long were they treated" asks for the treatment's duration, and not for any record's.
    pub(super) fn how_long_treated(&mut self, place: usize) -> Option<usize> {
        let is_dosing = |other: &usize| {
            self.is(*other, &[Word::Treated, Word::Treatment])
                || self.sense(*other) == Some(&Sense::Quality(Quality::OnTreatment))
        };
        let names_records = self
            .items
            .iter()
            .any(|item| matches!(item.part, Part::Sense(Sense::Term(_) | Sense::Topic(_) | Sense::Parameter { .. })));
        let dosing =
            (0..self.items.len()).find(is_dosing).filter(|_| self.plays(place, Role::Duration) && !names_records)?;
        self.items[place].part = Part::Sense(Sense::Field(Place::subject(Field::Role(Role::TreatmentDays))));
        self.mark_used(dosing);
        None
    }

    /// Words that name a population, or say which of a subject's two arms is meant.
    pub(super) fn assignment(&mut self, place: usize) -> Option<usize> {
        let object = self.skip(
            place + 1,
            &[Word::To, Word::With, Word::In, Word::On, Word::Each, Word::Took, Word::Randomized, Word::All],
        );
        let names_arm = self.is_arm_value(object) || self.is_arm_field(object);
        let population = match self.sense(place)? {
            Sense::Word(Word::Randomized | Word::Enrolled)
                if matches!(self.part(place + 1), Some(Part::When(When::Dates(_)))) =>
            {
                self.items[place].part =
                    Part::Sense(Sense::Field(Place::subject(Field::Role(Role::RandomizationDate))));
                return None;
            }
            Sense::Population(population) => *population,
            Sense::Word(Word::Planned | Word::Actual) => {
                self.draft.reading.arm_basis =
                    Some(if self.is(place, &[Word::Planned]) { ArmBasis::Planned } else { ArmBasis::Actual });
                let is_only_the_basis = self.is_arm_field(place + 1)
                    && !self.follows(place, &[], &[Word::By, Word::Each])
                    && !self.is_arm_value(place + 2)
                    && self.previous.is_some()
                    && !self.has(&[Word::HowMany, Word::Distribution]);
                let is_aside = self.is_arm_field(place + 1) && self.follows(place, &[], &[Word::Took, Word::WhatAbout]);
                let is_adverb = self.typed(place).to_lowercase().ends_with("ly");
                self.out.cost += match () {
                    () if names_arm || self.has(&[Word::By, Word::Instead]) => 0,
                    () if is_adverb && !self.has(&[Word::Took, Word::Treated]) => weights::STRAINED,
                    () => weights::UNLIKELY,
                };
                self.items.drain(place..=place + usize::from(is_only_the_basis || is_aside));
                return Some(place.saturating_sub(1));
            }
            Sense::Word(Word::Randomized) if names_arm && !self.is(place + 1, &[Word::In, Word::Each]) => {
                self.draft.reading.arm_basis = Some(ArmBasis::Planned);
                self.items.remove(place);
                return Some(place.saturating_sub(1));
            }
            Sense::Word(Word::Took) if names_arm => {
                self.draft.implies_safety = true;
                return None;
            }
            Sense::Word(Word::Randomized) => Population::Randomized,
            Sense::Word(Word::Treated) => Population::Safety,
            Sense::Word(Word::ScreenFailure) => {
                self.items[place].part = Part::Criterion(status(Status::ScreenFailure));
                return None;
            }
            _ => return None,
        };
        self.items[place].part = Part::Criterion(status(Status::In(population)));
        None
    }

    /// A dose that is called an arm, and was not read as one, is an arm that the study lacks.
    pub(super) fn dose_of_no_arm(&mut self, place: usize) -> Option<usize> {
        let is_dose = self
            .amount(place)
            .is_some_and(|amount| amount.op.is_none() && matches!(amount.unit, Some(Unit::Measure(_))));
        if is_dose
            && self.is_arm_field(place + 1)
            && ["arm", "group", "cohort"].iter().any(|word| self.typed(place + 1).to_lowercase().ends_with(word))
        {
            self.out.cost += weights::ABSENT;
            self.out.absent = Some(format!("This study has no {} arm.", self.typed(place)));
        }
        None
    }
}
