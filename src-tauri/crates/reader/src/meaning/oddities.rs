//! Readings that no one would ask for. Every word may have found a place, so only the whole shows the misreading.

use sage_catalog::{Catalog, Role, Topic};
use sage_plan::{
    Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Measure, Op, Quality, Reading, RecordSet, Target,
    Test,
};

use crate::logic::{across, are_rival_values, describes_subjects, named_by, quality};

fn any_pair<T>(items: &[T], holds: impl Fn(&T, &T) -> bool) -> bool {
    let others = |place: usize| items.iter().enumerate().filter(move |(other, _)| *other != place);
    items.iter().enumerate().any(|(place, a)| others(place).any(|(_, b)| holds(a, b)))
}

/// Whether one names values of a field and the other says something else of it.
fn are_of_one_field(a: &Filter, b: &Filter) -> bool {
    let (Logic::Is(Detail::Test(a)), Logic::Is(Detail::Test(b))) = (a, b) else {
        return matches!((a, b), (Logic::Is(Detail::Visits(_)), Logic::Is(Detail::Visits(_))));
    };
    a.field == b.field && matches!(a.check, Check::OneOf(_) | Check::Compare(Op::Equal, _))
}

/// Every result is of some parameter, one limit on a side is enough, and a visit already says when it was taken.
fn is_senseless(records: &RecordSet) -> bool {
    let tests = || {
        records.filters.iter().filter_map(|own| if let Logic::Is(Detail::Test(test)) = own { Some(test) } else { None })
    };
    let names_no_parameter = |test: &Test| {
        test.check == Check::Missing && matches!(test.field, Field::Role(Role::ParameterName | Role::ParameterCode))
    };
    let is_window = |test: &Test| test.field == Field::Role(Role::StartDay) && matches!(test.check, Check::Between(..));
    let repeats = |a: &&Test, b: &&Test| {
        matches!(a.field, Field::Times(_))
            && a.field == b.field
            && matches!((&a.check, &b.check), (Check::Compare(own, _), Check::Compare(other, _)) if own == other)
    };
    any_pair(&tests().collect::<Vec<_>>(), repeats)
        || tests().any(names_no_parameter)
        || records.visits().len() == 1 && tests().any(is_window)
}

fn is_impossible(records: &RecordSet) -> bool {
    records.is(Quality::Baseline) && (records.is(Quality::PostBaseline) || records.filters.iter().any(|own| matches!(own, Logic::Is(Detail::Visits(visits)) if visits.iter().all(|visit| visit.to_lowercase().starts_with("week")))))
        || any_pair(&records.filters, |a, b| are_rival_values(a, b) || are_of_one_field(a, b) || *a == b.clone().negated())
}

/// Whether whoever meets the first must fail the second.
fn rules_out(wanted: &Criterion, other: &Criterion) -> bool {
    match (wanted, other.clone().negated()) {
        (Logic::Is(Fact::Has(had)), Logic::Is(Fact::Has(denied))) => {
            had.dataset == denied.dataset
                && denied.filters.iter().all(|filter| {
                    had.filters.contains(filter) || *filter == quality(Quality::Observed) && had.imputation().is_none()
                })
        }
        (_, denied) => {
            *wanted == denied
                || named_by(wanted).zip(named_by(other)).is_some_and(|(a, b)| a.iter().all(|arm| !b.contains(arm)))
        }
    }
}

/// "On A but never on B" is said of events, and makes no sense of one subject's arm.
fn excludes_in_vain(kept: &Criterion, other: &Criterion) -> bool {
    let Logic::Not(excluded) = other else { return false };
    named_by(kept)
        .zip(named_by(excluded))
        .is_some_and(|(kept, excluded)| kept.iter().all(|arm| !excluded.contains(arm)))
}

/// "Women, and over 80 or men": the first leaves nobody for one side of the "or".
fn empties_a_branch(kept: &Criterion, other: &Criterion) -> bool {
    let (Logic::Is(Fact::Test(Test { field, check: Check::OneOf(kept) })), Logic::Any(branches)) = (kept, other) else {
        return false;
    };
    branches.iter().any(|branch| {
        matches!(branch, Logic::Is(Fact::Test(Test { field: own, check: Check::OneOf(values) }))
            if own == field && values.iter().all(|value| !kept.contains(value)))
    })
}

/// Whether the answer would be the same for everyone that it is about: the mean age of those aged 70.
pub fn asks_what_it_says(reading: &Reading) -> bool {
    let fixes = |test: &Test, field: &Field| {
        test.field == *field
            && (matches!(&test.check, Check::OneOf(values) if values.len() == 1)
                || matches!(test.check, Check::Compare(Op::Equal, _)))
    };
    let filters = || reading.records.iter().flat_map(|records| &records.filters);
    let is_fixed = |target: &Target| match target {
        Target::Subject(field) => {
            reading.cohort.iter().any(|own| matches!(own, Logic::Is(Fact::Test(test)) if fixes(test, field)))
        }
        Target::Record(field) => {
            filters().any(|own| matches!(own, Logic::Is(Detail::Test(test)) if fixes(test, field)))
        }
    };
    let names_one_term = filters().any(|own| matches!(own, Logic::Is(Detail::Terms(terms)) if terms.len() == 1));
    let ranks_terms =
        (reading.having.is_some() || reading.top.is_some()) && reading.groups.contains(&across(Role::Term));
    matches!(&reading.measure, Measure::Summary { of, .. } if of.iter().any(is_fixed))
        || reading.groups.iter().any(|group| {
            matches!(group, Grouping::Across(target @ Target::Record(_)) if is_fixed(target)) && reading.top.is_some()
        })
        || reading.groups.contains(&across(Role::Value))
            && filters().any(|own| matches!(own, Logic::Is(Detail::Test(_))))
        || names_one_term && ranks_terms
}

/// Whether a bare noun such as "events" became what is counted, beside the condition that it belonged to.
fn has_a_stray_noun(reading: &Reading, catalog: &Catalog) -> bool {
    let Some(records) = reading
        .records
        .as_ref()
        .filter(|own| own.filters.is_empty() && reading.groups.iter().all(Grouping::splits_subjects))
    else {
        return false;
    };
    let is_history = catalog.dataset(&records.dataset).is_some_and(|own| own.topic() == Topic::History);
    let is_alike = |own: &Criterion| matches!(own, Logic::Is(Fact::Has(other)) if other.dataset == records.dataset);
    reading.conditions.iter().any(|own| is_history || is_alike(own))
}

/// Nothing has changed at baseline.
fn is_change_at_baseline(field: &Field, records: Option<&RecordSet>) -> bool {
    match field {
        Field::PerSubject { field, records, .. } => is_change_at_baseline(field, Some(records)),
        Field::Role(Role::Change | Role::PercentChange) => {
            records.is_some_and(|own| own.is(Quality::Baseline) || own.is(Quality::BeforeTreatment))
        }
        _ => false,
    }
}

/// A yes-or-no result is not compared with a number.
fn numbers_an_answer(records: &RecordSet, catalog: &Catalog) -> bool {
    let is_beyond = |own: &Detail| {
        matches!(own, Detail::Test(Test { field: Field::Role(Role::Value), check: Check::Compare(_, number) }) if *number > 1.0)
            || matches!(own, Detail::Test(Test { check: Check::Against(..), .. }))
    };
    records.details().any(is_beyond) && is_answer(records, catalog)
}

fn is_answer(records: &RecordSet, catalog: &Catalog) -> bool {
    let codes = records.parameters();
    !codes.is_empty() && codes.into_iter().all(|code| crate::logic::is_yes_or_no(catalog, &records.dataset, code))
}

fn undoes_itself(reading: &Reading, catalog: &Catalog) -> bool {
    let summarised = if let Measure::Summary { of, .. } = &reading.measure { &of[..] } else { &[] };
    let is_itself = |own: &Target| matches!(own.field(), Field::PerSubject { field, records, .. } if Some(records) == reading.records.as_ref() && summarised.iter().any(|of| of.field() == &**field));
    let is_with_itself = reading.analysis.iter().flat_map(|own| &own.covariates).any(is_itself);
    let mut targets = summarised.iter().chain(reading.analysis.iter().flat_map(|own| &own.covariates));
    targets.any(|own| is_change_at_baseline(own.field(), reading.records.as_ref()))
        || is_with_itself
        || summarised.iter().any(|own| match own {
            Target::Subject(Field::PerSubject { records, field, .. }) => {
                **field != Field::Role(Role::SubjectId) && is_answer(records, catalog)
            }
            Target::Record(_) => reading.records.as_ref().is_some_and(|own| is_answer(own, catalog)),
            _ => false,
        })
        || reading.records.iter().any(|own| numbers_an_answer(own, catalog))
}

/// "Of those with nausea, how many had none" may be asked of an earlier answer, but nobody asks it in one breath.
pub fn is_odd(reading: &Reading, is_follow_up: bool, catalog: &Catalog) -> bool {
    let focus = reading.records.iter().map(|records| Logic::Is(Fact::Has(records.clone())));
    let counted = reading.conditions.iter().cloned().chain(focus);
    let all: Vec<_> = counted.chain(reading.cohort.iter().filter(|_| !is_follow_up).cloned()).collect();
    let compares_unlike = reading.groups.iter().any(|group| match group {
        Grouping::Cohorts(cohorts) => any_pair(cohorts, |a, b| {
            describes_subjects(a) && !describes_subjects(b)
                || named_by(a).is_some()
                    && b.leaves().into_iter().all(|own| !matches!(own, Fact::Test(test) if test.field == Field::Arm))
        }),
        _ => false,
    });
    let is_no_one = all.contains(&Logic::Not(Logic::All(Vec::new()).into())) || any_pair(&all, rules_out);
    let is_roundabout =
        any_pair(&all, excludes_in_vain) || any_pair(&all, empties_a_branch) || has_a_stray_noun(reading, catalog);
    reading.record_sets().into_iter().any(|records| is_impossible(records) || is_senseless(records))
        || is_no_one
        || undoes_itself(reading, catalog)
        || compares_unlike
        || super::comparisons::compares_nothing(reading)
        || !is_follow_up && is_roundabout
}
