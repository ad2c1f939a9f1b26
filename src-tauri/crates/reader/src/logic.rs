//! Small questions about filters and criteria, and ways to put them together.

use sage_catalog::{Dataset, Role, Structure};
use sage_plan::{Check, Criterion, Detail, Fact, Field, Filter, Grouping, Logic, Quality, Status, Target, Test};

pub fn test(field: Field, check: Check) -> Filter {
    Logic::Is(Detail::Test(Test { field, check }))
}

pub fn quality(quality: Quality) -> Filter {
    Logic::Is(Detail::Quality(quality))
}

pub fn fact(field: Field, check: Check) -> Criterion {
    Logic::Is(Fact::Test(Test { field, check }))
}

pub fn status(status: Status) -> Criterion {
    Logic::Is(Fact::Status(status))
}

pub fn across(role: Role) -> Grouping {
    Grouping::Across(Target::Record(Field::Role(role)))
}

pub fn is_findings(dataset: &Dataset) -> bool {
    matches!(dataset.structure(), Structure::Findings | Structure::TimeToEvent)
}

/// The field that a criterion tests, if it tests just one.
pub fn tested_field(criterion: &Criterion) -> Option<&Field> {
    let tests = criterion.leaves().into_iter().map(|fact| if let Fact::Test(test) = fact { Some(test) } else { None });
    let fields: Vec<_> = tests.map(|test| Some(&test?.field)).collect::<Option<_>>()?;
    fields.first().copied().filter(|first| fields.iter().all(|field| field == first))
}

/// Whether a criterion says who subjects are, and not what happened to them.
pub fn describes_subjects(criterion: &Criterion) -> bool {
    criterion.leaves().into_iter().all(|fact| match fact {
        Fact::Test(test) => !matches!(
            test.field,
            Field::ExitReason(_) | Field::ExitDay(_) | Field::PerSubject { .. } | Field::Days { .. }
        ),
        Fact::Status(status) => matches!(status, Status::In(_)),
        _ => false,
    })
}

/// The arms that a criterion names, if it says nothing else.
pub fn named_by(criterion: &Criterion) -> Option<&Vec<String>> {
    match criterion {
        Logic::Is(Fact::Test(Test { field: Field::Arm, check: Check::OneOf(arms) })) => Some(arms),
        _ => None,
    }
}

pub fn is_of_arms(group: &Grouping) -> bool {
    match group {
        Grouping::Cohorts(cohorts) => cohorts.iter().all(|cohort| named_by(cohort).is_some()),
        other => *other == Grouping::By(Field::Arm),
    }
}

/// Whether two filters want different values of one column, which no record has.
pub fn are_rival_values(a: &Filter, b: &Filter) -> bool {
    match (a, b) {
        (Logic::Is(Detail::Test(a)), Logic::Is(Detail::Test(b))) if a.field == b.field => {
            matches!((&a.check, &b.check), (Check::OneOf(a), Check::OneOf(b)) if a.iter().all(|one| !b.contains(one)))
        }
        _ => false,
    }
}

/// Adds another test's values to one of the same field, and says whether it could.
pub fn join_tests(test: &mut Test, other: &Test) -> bool {
    match (&mut test.check, &other.check) {
        (Check::OneOf(values), Check::OneOf(more)) if test.field == other.field => extend(values, more),
        _ => false,
    }
}

fn extend(values: &mut Vec<String>, more: &[String]) -> bool {
    values.extend(more.iter().filter(|value| !values.contains(value)).cloned().collect::<Vec<_>>());
    true
}

/// The same logic, with the values of like alternatives in one list.
fn merged<T>(logic: Logic<T>, join: fn(&mut T, &T) -> bool) -> Logic<T> {
    match logic {
        Logic::Any(parts) => {
            let mut kept: Vec<Logic<T>> = Vec::new();
            let flat = |part| if let Logic::Any(parts) = part { parts } else { vec![part] };
            for part in parts.into_iter().flat_map(|part| flat(merged(part, join))) {
                let takes_it = |own: &mut Logic<T>| match (own, &part) {
                    (Logic::Is(own), Logic::Is(other)) => join(own, other),
                    _ => false,
                };
                if !kept.iter_mut().any(takes_it) {
                    kept.push(part);
                }
            }
            Logic::any(kept)
        }
        Logic::All(parts) => Logic::all(parts.into_iter().map(|part| merged(part, join)).collect()),
        Logic::Not(inner) => merged(*inner, join).negated(),
        leaf => leaf,
    }
}

pub fn tidy_filter(filter: Filter) -> Filter {
    merged(filter, |own, other| match (own, other) {
        (Detail::Terms(values), Detail::Terms(more))
        | (Detail::Parameters(values), Detail::Parameters(more))
        | (Detail::Visits(values), Detail::Visits(more)) => extend(values, more),
        (Detail::Test(own), Detail::Test(other)) => join_tests(own, other),
        _ => false,
    })
}

pub fn tidy_criterion(criterion: Criterion) -> Criterion {
    merged(criterion, |own, other| match (own, other) {
        (Fact::Test(own), Fact::Test(other)) => join_tests(own, other),
        _ => false,
    })
}

/// Any of these filters.
pub fn either(filters: Vec<Filter>) -> Filter {
    tidy_filter(Logic::Any(filters))
}

/// The things that must all hold.
pub fn conjuncts<T>(logic: Logic<T>) -> Vec<Logic<T>> {
    if let Logic::All(parts) = logic { parts.into_iter().flat_map(conjuncts).collect() } else { vec![logic] }
}

pub fn is_yes_or_no(catalog: &sage_catalog::Catalog, dataset: &str, code: &str) -> bool {
    let values =
        catalog.dataset(dataset).and_then(|own| Some(own.parameter(code)?.values_of(own.role(Role::TextValue)?)));
    values.is_some_and(|values| {
        !values.is_empty() && values.iter().all(|own| sage_catalog::values::yes_or_no(own).is_some())
    })
}
