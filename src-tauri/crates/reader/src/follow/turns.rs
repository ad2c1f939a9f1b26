//! Follow-ups that turn the last question round, instead of adding to it or swapping a part.

use sage_plan::{Check, Criterion, Detail, Fact, Grouping, Logic, Measure, Reading, Status, Test, Unit};

use super::is_same_kind;
use crate::logic::describes_subjects;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// An ordinary swap, which its words would not have marked as one.
    Plain,
    /// "Or vomiting": counts this as well.
    Widen,
    /// "And how many did not?"
    Complement { asks_how_many: bool },
    /// "Versus placebo": sets the last question's subjects against others.
    Contrast,
    /// "How many had both?"
    Both,
    /// "Back to everybody".
    Everyone,
}

/// Counts those whom the reading left out. With nothing counted, it takes the other side of the last subgroup.
pub(super) fn complement(reading: &mut Reading) -> Option<()> {
    if matches!(reading.measure, Measure::Summary { .. } | Measure::Survival { .. }) {
        let last = reading.cohort.last_mut()?;
        *last = last.clone().negated();
        return Some(());
    }
    let counted = reading.records.take().map(|records| Logic::Is(Fact::Has(records)));
    let counted: Vec<_> = reading.conditions.drain(..).chain(counted).collect();
    let counted = if counted.is_empty() {
        Logic::Is(Fact::Status(Status::In(reading.population.take()?)))
    } else {
        Logic::all(counted)
    };
    reading.conditions.push(counted.negated());
    count_subjects(reading);
    Some(())
}

/// With no records left to count, drops whatever was of records.
pub(super) fn count_subjects(reading: &mut Reading) {
    reading.groups.retain(Grouping::splits_subjects);
    (reading.top, reading.having, reading.standard) = (None, None, None);
    reading.measure =
        if matches!(reading.measure, Measure::List(_)) { Measure::List(Unit::Subjects) } else { Measure::default() };
}

/// Wants each of two terms, where either would do.
pub(super) fn both(reading: &mut Reading) -> Option<()> {
    let mut records = reading.records.take()?;
    let place = records
        .filters
        .iter()
        .position(|filter| matches!(filter, Logic::Is(Detail::Terms(terms)) if terms.len() == 2))?;
    let Logic::Is(Detail::Terms(terms)) = records.filters[place].clone() else { return None };
    for term in terms {
        records.filters[place] = Logic::Is(Detail::Terms(vec![term]));
        reading.conditions.push(Logic::Is(Fact::Has(records.clone())));
    }
    count_subjects(reading);
    reading.conditions.pop();
    reading.records = Some(records);
    Some(())
}

pub(super) fn contrast(reading: &mut Reading, other: Option<&Criterion>) -> Option<()> {
    let is_first_side =
        |own: &Criterion| other.map_or_else(|| describes_subjects(own), |other| is_same_kind(own, other));
    let own = reading.cohort.remove(reading.cohort.iter().rposition(is_first_side)?);
    let other = other.cloned().unwrap_or_else(|| own.clone().negated());
    reading.groups.push(Grouping::Cohorts(vec![own, other]));
    Some(())
}

/// Adds values to the earlier test of the same field, or lifts an exclusion of them.
pub(super) fn widen(reading: &mut Reading, said: &Criterion) -> Option<()> {
    let Logic::Is(Fact::Test(more @ Test { check: Check::OneOf(_), .. })) = said else { return None };
    if let Some(excluded) = reading.cohort.iter().position(|own| *own == said.clone().negated()) {
        reading.cohort.remove(excluded);
        return Some(());
    }
    let mut tests = reading.cohort.iter_mut().chain(&mut reading.conditions);
    tests
        .any(|own| {
            matches!(own, Logic::Is(Fact::Test(test)) if test.field == more.field)
                && own
                    .leaves_mut()
                    .into_iter()
                    .any(|fact| if let Fact::Test(test) = fact { crate::logic::join_tests(test, more) } else { false })
        })
        .then_some(())
}
