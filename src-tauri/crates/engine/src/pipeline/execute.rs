//! Runs an answer's queries on the locked-down data cut.

use std::sync::Arc;
use std::time::Instant;

use sage_api::{ErrorCode, Problem, Row};
use sage_sql::{Cancel, RunError, Table, ValidatedSql};

use super::generate::Queries;
use crate::Study;

pub struct Results {
    pub main: Arc<Table>,
    pub recount: Arc<Table>,
    pub totals: Option<Arc<Table>>,
    pub probes: Vec<Arc<Table>>,
    pub is_cached: bool,
    pub seconds: f64,
}

pub fn problem(error: RunError) -> Problem {
    let code = match error {
        RunError::Timeout => ErrorCode::Timeout,
        RunError::Cancelled => ErrorCode::Cancelled,
        RunError::Failed(_) => ErrorCode::QueryFailed,
    };
    Problem::new(code, error)
}

pub fn queries(study: &Study, queries: &Queries<ValidatedSql>, cancel: &Cancel) -> Result<Results, Problem> {
    let started = Instant::now();
    let mut is_cached = true;
    let Queries { main, recount, totals, probes } = queries.try_map(|sql| {
        let (table, was_cached) = study.run(sql, cancel).map_err(problem)?;
        is_cached &= was_cached;
        Ok::<_, Problem>(table)
    })?;
    Ok(Results { main, recount, totals, probes, is_cached, seconds: started.elapsed().as_secs_f64() })
}

pub fn rows(table: &Table) -> Vec<Row> {
    table.rows.iter().map(|cells| table.columns.iter().cloned().zip(cells.iter().cloned()).collect()).collect()
}

/// A row's number in the named column.
pub fn number(table: &Table, row: &[serde_json::Value], column: &str) -> Option<f64> {
    row.get(table.columns.iter().position(|name| name == column)?)?.as_f64()
}
