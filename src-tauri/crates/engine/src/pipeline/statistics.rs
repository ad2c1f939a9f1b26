//! Works out a plan's statistics from its result, and from the subjects' own values where it needs them.

use std::sync::Arc;

use sage_analysis::Analysed;
use sage_api::{Check, CheckName, CheckOutcome, ErrorCode, Problem};
use sage_catalog::Catalog;
use sage_plan::{Plan, sql};
use sage_sql::{Table, ValidatedSql};

use super::execute::{number, rows};
use super::validate;

const MOST_VALUES: usize = 500_000;

pub fn of(
    plan: &Plan,
    result: &Table,
    catalog: &Catalog,
    run: impl Fn(&ValidatedSql) -> Result<Arc<Table>, Problem>,
) -> Result<Analysed, Problem> {
    let values =
        sql::values(plan).map(|sql| run(&validate::sql(&sql, catalog)?.with_most_rows(MOST_VALUES))).transpose()?;
    if values.as_ref().is_some_and(|values| values.truncated) {
        return Err(Problem::new(
            ErrorCode::Unsupported,
            "That statistic needs over 500,000 values. Narrow the question.",
        ));
    }
    let is_compared = plan.statistics.as_ref().is_some_and(|own| own.control.is_some());
    if is_compared && values.as_ref().is_some_and(|values| values.rows.is_empty()) && result.rows.is_empty() {
        return Err(Problem::new(
            ErrorCode::NotInStudy,
            "No subject has results that meet all of that, so there is nothing to compare.",
        ));
    }
    let values = values.as_deref().map(rows).unwrap_or_default();
    let overlap = plan.overlap().map(|overlap| run(&validate::sql(&sql::query(&overlap), catalog)?)).transpose()?;
    let overlaps =
        overlap.is_some_and(|found| found.rows.iter().any(|row| number(&found, row, "subjects") > Some(0.0)));
    let _span = tracing::info_span!("statistics").entered();
    Ok(sage_analysis::analyse(plan, rows(result), &values, overlaps))
}

/// Statistics that contradict themselves or the SQL fail the check of bounds.
pub fn checked(mut checks: Vec<Check>, analysed: &Analysed) -> Vec<Check> {
    let bounds = checks.iter_mut().find(|check| check.name == CheckName::Bounds);
    if let Some((check, fault)) = bounds.zip(analysed.fault.as_ref()) {
        (check.outcome, check.details) = (CheckOutcome::Failed, fault.clone());
    }
    checks
}
