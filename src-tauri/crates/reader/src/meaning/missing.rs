//! Questions about who has no result at each visit.

use sage_catalog::Role;
use sage_plan::{Detail, Grouping, Measure, Quality, Unit};

use super::Resolver;
use super::slots::Clause;
use crate::chart::need;
use crate::logic::{across, is_findings};
use crate::phrase::{Records, Said, Split};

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
        self.slots.splits.iter().any(is_by_visit) && self.slots.clauses.iter().any(|clause| missed(clause).is_some())
    }

    pub(super) fn missing(&mut self) -> Option<()> {
        let place = self.slots.clauses.iter().position(|clause| missed(clause).is_some())?;
        let records = missed(&self.slots.clauses.remove(place))?;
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
