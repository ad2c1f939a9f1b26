//! What a comparison may be made of. One of any other shape is more often a misreading than a request.

use sage_catalog::{Catalog, Role, Structure, Topic};
use sage_plan::{
    Check, Criterion, Detail, Fact, Field, Grouping, Logic, Measure, Method, Place, Quality, Reading, RecordSet,
    Status, Target, Test,
};

use crate::logic::{is_findings, named_by};

/// Whether a comparison has no outcome, only one of its groups, or only the subjects who had its outcome.
pub fn compares_nothing(reading: &Reading) -> bool {
    let Some(method) = reading.method().filter(|own| own.compares()) else { return false };
    let has_no_outcome =
        reading.records.is_none() && reading.conditions.is_empty() && reading.measure == Measure::default();
    let is_outcome = |own: &Criterion| {
        let (Logic::Is(Fact::Has(had)), Some(records)) = (own, &reading.records) else { return false };
        let only_names_it =
            had.details().all(|own| matches!(own, Detail::Parameters(_) | Detail::Quality(_) | Detail::Place(_)))
                || had.imputation().is_some() && had.visits().is_empty();
        had == records || only_names_it && !had.parameters().is_empty() && had.parameters() == records.parameters()
    };
    let is_fixed = |own: &Criterion| {
        matches!(own, Logic::Is(Fact::Test(Test { field, check: Check::OneOf(values) }))
            if values.len() == 1 && reading.groups.contains(&Grouping::By(field.clone())) && (*field != Field::Arm || reading.groups.len() == 1))
    };
    let control = reading.analysis.as_ref().and_then(|own| own.control.as_ref());
    let drops_control = |own: &Criterion| {
        named_by(&own.clone().negated()).zip(control).is_some_and(|(arms, control)| arms.contains(control))
    };
    has_no_outcome && method.sizes_an_effect() && method != Method::MantelHaenszel && reading.standard.is_none()
        || reading.conditions.iter().any(is_outcome)
        || reading.cohort.iter().any(|own| is_outcome(own) || is_fixed(own) || drops_control(own))
}

/// "Weight higher at week 12 than at baseline" is said of each subject's results, and not of having either.
pub fn only_lists_its_sides(reading: &Reading) -> bool {
    let is_summarised =
        |own| matches!(reading.measure, Measure::Summary { .. }) && reading.records.as_ref() == Some(own);
    reading.record_sets().into_iter().filter(|own| !is_summarised(own)).any(|own| {
        let (tests, visits) = (own.parameters().len(), own.visits().len());
        (tests > 1 || tests == 1 && visits > 1) && !own.details().any(Detail::judges_a_result)
    })
}

/// Whether a subgroup was settled before treatment, or is those who completed or were assessed.
fn is_from_the_start(criterion: &Criterion, catalog: &Catalog) -> bool {
    let is_early = |records: &RecordSet| {
        let topic = catalog.dataset(&records.dataset).map(|own| own.topic());
        let is_assessed = records.is(Quality::Observed) && records.details().any(Detail::judges_a_result);
        matches!(topic, Some(Topic::History | Topic::Medications))
            || is_assessed
            || records.is(Quality::Baseline) && records.details().any(Detail::judges_a_result)
    };
    criterion.leaves().into_iter().all(|fact| match fact {
        Fact::Has(records) => is_early(records),
        Fact::Test(Test { field: Field::PerSubject { records, .. }, .. }) => {
            records.is(Quality::Baseline) || is_early(records)
        }
        Fact::Test(test) => !matches!(test.field, Field::ExitReason(_) | Field::ExitDay(_)),
        Fact::Status(status) => matches!(status, Status::In(_) | Status::Completed(_)),
        _ => false,
    })
}

/// A measurement is modelled whole, at visits after baseline, with at most one way of filling it in.
fn is_an_outcome(records: &RecordSet, reading: &Reading, catalog: &Catalog) -> bool {
    let Some(dataset) = catalog.dataset(&records.dataset).filter(|own| is_findings(own)) else {
        return !records.details().any(|own| {
            matches!(own, Detail::Place(Place::Last | Place::Repeat) | Detail::Quality(Quality::BeforeTreatment))
        });
    };
    let is_summary = matches!(reading.measure, Measure::Summary { .. });
    let is_usual = |detail: &Detail| match detail {
        Detail::Parameters(_) | Detail::Visits(_) | Detail::AtBaseline(_) => true,
        Detail::Quality(Quality::Baseline) => !reading.method().is_some_and(Method::is_model),
        Detail::Quality(Quality::BeforeTreatment | Quality::New | Quality::Changed) => false,
        Detail::Quality(Quality::OnTreatment) => records.visits().is_empty(),
        Detail::Quality(_) => true,
        Detail::Test(Test { field: Field::Role(Role::StartDay), .. }) => !is_summary,
        Detail::Place(place) => *place != Place::Repeat && records.visits().is_empty(),
        Detail::Relative(_) | Detail::During(_) => false,
        _ => {
            !detail.judges_a_result()
                || !is_summary
                    && (dataset.structure() != Structure::TimeToEvent || reading.measure == Measure::default())
        }
    };
    let ways = Quality::IMPUTATIONS.into_iter().chain([Quality::Observed]).filter(|way| records.is(*way));
    records.details().all(is_usual) && ways.count() < 2
}

/// `names_who` says that the question spells out what happened to its subjects, and so may mean a later subgroup.
pub fn is_usual(reading: &Reading, names_who: bool, catalog: &Catalog) -> bool {
    let is_named = |method: &Method| !matches!(method, Method::Compare | Method::Interval | Method::ExposureAdjusted);
    let Some(method) = reading.method().filter(is_named).filter(|_| reading.standard.is_none()) else { return true };
    let lacks_a_result = |own: &Criterion| matches!(own.clone().negated(), Logic::Is(Fact::Has(records)) if !records.parameters().is_empty());
    let is_subgroup = |own: &Criterion| (names_who || is_from_the_start(own, catalog)) && !lacks_a_result(own);
    let is_of_a_trait = matches!(&reading.measure, Measure::Summary { of, .. } if of.iter().all(|own| matches!(own, Target::Subject(Field::Role(_)))));
    let is_split = |group: &Grouping| {
        !matches!(
            group,
            Grouping::Across(Target::Subject(_) | Target::Record(Field::Role(Role::TextValue | Role::Value)))
        )
    };
    reading.cohort.iter().all(is_subgroup)
        && reading.records.iter().all(|own| is_an_outcome(own, reading, catalog))
        && (reading.records.iter().all(|own| own.parameters().is_empty()) || reading.conditions.is_empty())
        && !(is_of_a_trait && method.is_model() && !reading.record_sets().is_empty())
        && (!method.sizes_an_effect() || method == Method::MantelHaenszel || reading.groups.iter().all(is_split))
}
