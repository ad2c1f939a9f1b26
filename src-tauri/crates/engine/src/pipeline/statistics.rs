//! Works out a plan's statistics from its result, and from the subjects' own values where it needs them.

use std::sync::Arc;

use sage_analysis::Analysed;
use sage_api::{Check, CheckName, CheckOutcome, ErrorCode, Problem};
use sage_plan::{Plan, sql};
use sage_sql::Table;

use super::execute::{number, rows};

/// As many rows as one query gives.
const PAGE: usize = 10_000;
const MOST_VALUES: usize = 500_000;

/// `run` validates and runs SQL.
pub fn of(
    plan: &Plan,
    result: &Table,
    mut run: impl FnMut(&str) -> Result<Arc<Table>, Problem>,
) -> Result<Analysed, Problem> {
    let mut values = Vec::new();
    if let Some(sql) = sql::values(plan) {
        loop {
            let page = run(&format!("{sql}\nLIMIT {PAGE} OFFSET {}", values.len()))?;
            values.extend(rows(&page));
            if page.rows.len() < PAGE {
                break;
            } else if values.len() >= MOST_VALUES {
                return Err(Problem::new(
                    ErrorCode::Unsupported,
                    "That statistic needs over 500,000 values. Narrow the question.",
                ));
            }
        }
    }
    let overlap = plan.overlap().map(|overlap| run(&sql::query(&overlap))).transpose()?;
    let overlaps =
        overlap.is_some_and(|found| found.rows.iter().any(|row| number(&found, row, "subjects") > Some(0.0)));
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
