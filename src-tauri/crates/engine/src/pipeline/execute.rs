//! Runs an answer's queries on the locked-down data cut.

use std::sync::Arc;
use std::time::Instant;
use std::{panic, thread};

use sage_api::{ErrorCode, Problem, Row};
use sage_sql::{Cancel, RunError, Table, ValidatedSql};
use serde_json::Value;

use super::generate::Queries;
use crate::Study;

/// Sums of decimals that are added up in another order differ in their last bits.
const TOLERANCE: f64 = 1e-11;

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
    let mut outcomes = side_by_side(study, queries.iter(), cancel).into_iter();
    let mut is_cached = true;
    let Queries { main, recount, totals, probes } = queries.try_map(|_| {
        let (table, was_cached) = outcomes.next().expect("an outcome for each query").map_err(problem)?;
        is_cached &= was_cached;
        Ok::<_, Problem>(table)
    })?;
    Ok(Results { main, recount, totals, probes, is_cached, seconds: started.elapsed().as_secs_f64() })
}

/// DuckDB plans a query on one core, and planning is most of a small query's time.
pub fn side_by_side<'a>(
    study: &Study,
    queries: impl Iterator<Item = &'a ValidatedSql>,
    cancel: &Cancel,
) -> Vec<Result<(Arc<Table>, bool), RunError>> {
    thread::scope(|scope| {
        let running: Vec<_> = queries.map(|sql| scope.spawn(|| study.run(sql, cancel))).collect();
        running.into_iter().map(|query| query.join().unwrap_or_else(|fault| panic::resume_unwind(fault))).collect()
    })
}

pub fn rows(table: &Table) -> Vec<Row> {
    table.rows.iter().map(|cells| table.columns.iter().cloned().zip(cells.iter().cloned()).collect()).collect()
}

/// A row's number in the named column.
pub fn number(table: &Table, row: &[Value], column: &str) -> Option<f64> {
    row.get(table.columns.iter().position(|name| name == column)?)?.as_f64()
}

pub fn same(before: &Value, after: &Value) -> bool {
    match (before.as_f64(), after.as_f64()) {
        (Some(a), Some(b)) if before.is_f64() || after.is_f64() => {
            (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1e-3)
        }
        _ => before == after,
    }
}

pub fn same_rows(first: &Table, second: &Table) -> bool {
    let same_cells =
        |(a, b): (&Vec<Value>, &Vec<Value>)| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b));
    first.rows.len() == second.rows.len() && first.rows.iter().zip(&second.rows).all(same_cells)
}
