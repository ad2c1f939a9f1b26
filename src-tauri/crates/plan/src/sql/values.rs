//! The subjects' own values, for statistics that cannot be worked out from a result.

use super::rows::Rows;
use super::{leading, names, split, with};
use crate::algebra::{Inference, Output, Plan, Statistics};

pub const VALUE: &str = "value";
pub const IS_EVENT: &str = "is_event";

pub fn covariate_column(place: usize) -> String {
    format!("covariate_{}", place + 1)
}

pub fn stratum_column(place: usize) -> String {
    format!("stratum_{}", place + 1)
}

fn with_terms<'a>(rows: Rows<'a>, statistics: &Statistics) -> Rows<'a> {
    let covariates = statistics.covariates().iter().enumerate().map(|(place, own)| (covariate_column(place), own));
    let strata = statistics.strata.iter().enumerate().map(|(place, own)| (stratum_column(place), own));
    let scope = rows.scope;
    covariates.chain(strata).fold(rows, |rows, (name, own)| rows.with(scope.value(&own.value), &name))
}

/// `subject` and the group columns, with `value`, `is_event` or both, and each covariate and stratum.
pub fn values(plan: &Plan) -> Option<String> {
    let statistics = plan.statistics.as_ref().filter(|own| own.needs_values())?;
    let hits = Rows::hits(plan, &[]);
    let scope = hits.scope;
    let hits = match (&statistics.inference, &plan.output) {
        (Inference::Mmrm { every_visit, .. }, _) => return values(every_visit),
        (_, Output::Count { .. }) => return Some(outcomes(plan, statistics, hits)),
        (_, Output::Survival { time, event, .. }) => {
            hits.with(scope.value(time), VALUE).with(scope.condition(event), IS_EVENT)
        }
        (_, Output::Summary { value, .. }) => hits.with(scope.value(value), VALUE),
        _ => return None,
    };
    let steps = with(plan, &[("hits", with_terms(hits, statistics).sql())]);
    Some(format!("{steps}\nSELECT * FROM hits WHERE value IS NOT NULL\nORDER BY ALL"))
}

/// Every subject of the denominator, once for each outcome, with whether they had it.
fn outcomes(plan: &Plan, statistics: &Statistics, hits: Rows) -> String {
    let inner = split(plan).1;
    let same = |name: &String| format!(" AND (h.{name} IS NOT DISTINCT FROM e.{name})");
    let everyone = match names(inner.clone()).join(", ") {
        none if none.is_empty() => "SELECT * FROM cohort".to_owned(),
        each => format!(
            "SELECT {}c.* FROM cohort AS c CROSS JOIN (SELECT DISTINCT {each} FROM hits) AS o",
            leading(inner, "o.")
        ),
    };
    let steps =
        [("cohort", with_terms(Rows::cohort(plan), statistics).sql()), ("hits", hits.sql()), ("everyone", everyone)];
    format!(
        "{}\nSELECT e.*, EXISTS (SELECT 1 FROM hits AS h WHERE h.subject = e.subject{}) AS is_event\nFROM everyone AS e\nORDER BY ALL",
        with(plan, &steps),
        names(&plan.groups).iter().map(same).collect::<String>()
    )
}
