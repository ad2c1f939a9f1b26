//! Readings that no one would ask for. Every word may have found a place, so only the whole shows the misreading.

use sage_plan::{Check, Detail, Filter, Test, Criterion, Fact, Grouping, Logic, Quality, Reading, RecordSet};

use crate::logic::{are_rival_values, describes_subjects, named_by};

fn any_pair<T>(items: &[T], holds: impl Fn(&T, &T) -> bool) -> bool {
    let others = |place: usize| items.iter().enumerate().filter(move |(other, _)| *other != place);
    items.iter().enumerate().any(|(place, a)| others(place).any(|(_, b)| holds(a, b)))
}

fn are_of_one_field(a: &Filter, b: &Filter) -> bool {
    let field = |filter: &Filter| if let Logic::Is(Detail::Test(Test { field, check: Check::OneOf(_) })) = filter { Some(field.clone()) } else { None };
    field(a).is_some() && field(a) == field(b)
}

fn is_impossible(records: &RecordSet) -> bool {
    records.is(Quality::Baseline) && records.is(Quality::PostBaseline)
        || any_pair(&records.filters, |a, b| are_rival_values(a, b) || are_of_one_field(a, b) || *a == b.clone().negated())
}

/// Whether whoever meets the first must fail the second.
fn rules_out(wanted: &Criterion, other: &Criterion) -> bool {
    match (wanted, other.clone().negated()) {
        (Logic::Is(Fact::Has(had)), Logic::Is(Fact::Has(denied))) => {
            had.dataset == denied.dataset && denied.filters.iter().all(|filter| had.filters.contains(filter))
        }
        (_, denied) => *wanted == denied || named_by(wanted).zip(named_by(other)).is_some_and(|(a, b)| a.iter().all(|arm| !b.contains(arm))),
    }
}

/// "On A but never on B" is said of events, and makes no sense of one subject's arm.
fn excludes_in_vain(kept: &Criterion, other: &Criterion) -> bool {
    let Logic::Not(excluded) = other else { return false };
    named_by(kept).zip(named_by(excluded)).is_some_and(|(kept, excluded)| kept.iter().all(|arm| !excluded.contains(arm)))
}

/// "Of those with nausea, how many had none" may be asked of an earlier answer, but nobody asks it in one breath.
pub fn is_odd(reading: &Reading, is_follow_up: bool) -> bool {
    let focus = reading.records.iter().map(|records| Logic::Is(Fact::Has(records.clone())));
    let counted = reading.conditions.iter().cloned().chain(focus);
    let all: Vec<_> = counted.chain(reading.cohort.iter().filter(|_| !is_follow_up).cloned()).collect();
    let compares_unlike = reading.groups.iter().any(|group| match group {
        Grouping::Cohorts(cohorts) => any_pair(cohorts, |a, b| describes_subjects(a) && !describes_subjects(b)),
        _ => false,
    });
    let is_by_value = reading.groups.contains(&crate::logic::across(sage_catalog::Role::Value)) && reading.records.iter().flat_map(RecordSet::details).any(|own| matches!(own, Detail::Test(_)));
    let names_one_term = reading.records.iter().flat_map(RecordSet::details).any(|own| matches!(own, Detail::Terms(terms) if terms.len() == 1));
    let ranks_one_term = names_one_term && !is_follow_up && (reading.having.is_some() || reading.top.is_some()) && reading.groups.contains(&crate::logic::across(sage_catalog::Role::Term));
    let is_fixed = |target: &sage_plan::Target| all.iter().any(|own| matches!(own, Logic::Is(Fact::Test(Test { field, check: Check::Compare(sage_plan::Op::Equal, _) })) if field == target.field()));
    matches!(&reading.measure, sage_plan::Measure::Summary { of, .. } if of.iter().any(is_fixed)) || is_by_value || ranks_one_term || all.contains(&Logic::Not(Logic::All(Vec::new()).into())) || reading.record_sets().into_iter().any(is_impossible)
        || any_pair(&all, rules_out)
        || compares_unlike
        || !is_follow_up && any_pair(&all, excludes_in_vain)
}
