//! The usual analyses of a study's endpoints. They are listed beside the safety outputs, and are in no review pack.

use sage_catalog::values::{is_scheduled, mentions};
use sage_catalog::{Catalog, Dataset, Parameter, Role, Structure, Topic};

use super::{Offered, of_record};
use crate::{Analysis, Check, Detail, Field, Grouping, Measure, Method, Reading, RecordSet, Test, arms};

pub const EFFICACY: &str = "Efficacy endpoints";
/// A questionnaire has a parameter for every item. Past so many, only its totals are listed.
const MOST_IN_A_DATASET: usize = 8;

fn compared(
    method: Method,
    measure: Measure,
    records: RecordSet,
    groups: impl IntoIterator<Item = Grouping>,
) -> Reading {
    let groups = groups.into_iter().chain([Grouping::By(Field::Arm)]).collect();
    Reading { measure, records: Some(records), groups, analysis: Some(Analysis::of(method)), ..Reading::default() }
}

/// The kind, the title and the reading of each analysis that suits an endpoint.
fn of_endpoint(
    catalog: &Catalog,
    dataset: &Dataset,
    endpoint: &Parameter,
) -> Vec<(&'static str, &'static str, Reading)> {
    let results = RecordSet { dataset: dataset.name.clone(), filters: Vec::new() }
        .with([Detail::Parameters(vec![endpoint.code.clone()])]);
    let held = |role| dataset.role(role).map_or(&[][..], |column| endpoint.values_of(column));
    let has = |role| dataset.role(role).is_some_and(|column| endpoint.has(column));
    let visits = held(Role::Visit)
        .iter()
        .filter(|visit| is_scheduled(visit) && !mentions(visit, &["baseline", "screen"]))
        .count();
    let by_visit = endpoint.repeats.then(|| Grouping::Across(of_record(Role::Visit)));
    let responses: Vec<_> = held(Role::TextValue)
        .iter()
        .filter(|own| ["Y", "YES", "RESPONDER", "CR", "PR"].contains(&&*own.to_uppercase()))
        .cloned()
        .collect();
    let change = Measure::Summary { of: vec![of_record(Role::Change)], statistics: Vec::new() };
    match dataset.structure() {
        Structure::TimeToEvent => {
            let ratio = |groups| {
                compared(Method::HazardRatio, Measure::Survival { unit: None, at: None }, results.clone(), groups)
            };
            let subgroups = Grouping::usual_subgroups(catalog)
                .map(|own| ("subgroups", "Hazard ratio in subgroups", ratio(Some(own))));
            [("hazard-ratio", "Hazard ratio", ratio(None))].into_iter().chain(subgroups).collect()
        }
        _ if !responses.is_empty() => {
            let responded = results
                .with([Detail::Test(Test { field: Field::Role(Role::TextValue), check: Check::OneOf(responses) })]);
            vec![(
                "response",
                "Response rate",
                compared(Method::RiskDifference, Measure::default(), responded, by_visit),
            )]
        }
        _ if has(Role::Change) && visits > 1 => {
            vec![("mmrm", "MMRM of change", compared(Method::Mmrm, change, results, by_visit))]
        }
        _ if has(Role::Change) => {
            vec![("ancova", "ANCOVA of change", compared(Method::Ancova, change, results, by_visit))]
        }
        _ => Vec::new(),
    }
}

pub(super) fn analyses(catalog: &Catalog) -> Vec<Offered> {
    let is_of_endpoints =
        |dataset: &&Dataset| dataset.topic() == Topic::Efficacy && dataset.is_adam() && arms(catalog).len() > 1;
    let mut list = Vec::new();
    for dataset in catalog.datasets.iter().filter(is_of_endpoints) {
        let is_short = dataset.parameters.len() <= MOST_IN_A_DATASET || dataset.structure() == Structure::TimeToEvent;
        let is_listed =
            |own: &&Parameter| is_short || own.code.contains("TOT") || mentions(&own.name, &["total", "respon"]);
        for endpoint in dataset.parameters.iter().filter(is_listed) {
            list.extend(of_endpoint(catalog, dataset, endpoint).into_iter().map(|(kind, title, reading)| Offered {
                id: format!("{kind}/{}/{}", dataset.name, endpoint.code),
                section: EFFICACY,
                title: format!("{title}: {}", endpoint.name),
                reading: Ok(reading),
            }));
        }
    }
    list
}
