//! Questions about who has no result at each visit, and rates of those who have one.

use sage_catalog::Role;
use sage_plan::{Detail, Grouping, Measure, Quality, Reading, Unit};

use super::Resolver;
use super::slots::Clause;
use crate::chart::need;
use crate::logic::{across, is_findings};
use crate::phrase::{Kind, Noun, Records, Said, Split};
use crate::sense::Word;

/// The test that a clause says a subject has no result of.
fn missed(clause: &Clause) -> Option<Records> {
    let Said::Has(records) = clause.said.is_negated().then(|| clause.said.negated())?.one()?.clone() else {
        return None;
    };
    records.one().is_some_and(|kind| kind.is_tests() && !kind.is_tested()).then_some(records)
}

impl Resolver<'_> {
    pub(super) fn is_missing(&self) -> bool {
        let is_by_visit = |split: &Split| {
            *split == Split::Visits || matches!(split, Split::Field(field) if field.plays(&[Role::Visit]))
        };
        (self.slots.splits.iter().any(is_by_visit) || self.lists_visits && self.types(&["miss"]))
            && self.slots.clauses.iter().any(|clause| missed(clause).is_some())
    }

    /// A rate of observed cases leaves out those who have none. With them it would count the missing as failures.
    pub(super) fn take_assessed(&mut self, reading: &mut Reading) -> Option<()> {
        let is_said = self.slots.take(&[Word::Assessed]);
        let is_observed =
            |own: &Reading| own.records.as_ref().is_some_and(|set| set.is(Quality::Observed) && set.visits().len() < 2);
        let is_implied = is_observed(reading)
            && is_observed(&self.draft.reading)
            && reading.measure == Measure::Count(Unit::Subjects)
            && reading.groups.iter().all(Grouping::splits_subjects);
        match reading.of_those_assessed().filter(|_| is_said || is_implied) {
            Some(mut assessed) => {
                assessed.cohort.dedup();
                *reading = assessed;
            }
            None => need(!is_said || matches!(reading.measure, Measure::Summary { .. }) && reading.records.is_some())?,
        }
        Some(())
    }

    pub(super) fn missing(&mut self) -> Option<()> {
        let place = self.slots.clauses.iter().position(|clause| missed(clause).is_some())?;
        let records = missed(&self.slots.clauses.remove(place))?;
        let is_visit = |kind: &Kind| kind.is_implied() && kind.noun == Some(Noun::Visits);
        self.slots.clauses.retain(|clause| !clause.named().is_some_and(|own| own.every(is_visit)));
        // Any result will do, and not only a response.
        self.is_summary = true;
        let mut focus = Some(self.as_set(&records).filter(|set| is_findings(set.dataset))?);
        need(self.take_clauses(true, true)?.is_none() && self.slots.statistics.is_empty())?;
        self.take_splits(&mut focus)?;
        self.take_loose_groups(&mut focus)?;
        let reading = &mut self.draft.reading;
        *reading.groups.iter_mut().find(|group| **group == across(Role::Visit))? =
            Grouping::Missed(focus?.records().keeping(|own| *own != Detail::Quality(Quality::Observed)));
        (reading.measure, self.draft.says_measure, self.draft.says_unit) = (Measure::Count(Unit::Subjects), true, true);
        Some(())
    }
}
