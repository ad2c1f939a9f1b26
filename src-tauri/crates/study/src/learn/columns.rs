//! Each column's fill, distinct values and range.

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind, ValueCount};

use super::COLUMNS_AT_ONCE;
use crate::sql;

const MOST_TEXT_VALUES: u64 = 30_000;
const MOST_NUMBER_VALUES: u64 = 60;
const SUBJECT_IDS: [&str; 3] = ["USUBJID", "SUBJID", "RSUBJID"];

pub fn measure(db: &Connection, dataset: &mut Dataset, is_subject_table: bool) -> duckdb::Result<()> {
    let table = sql::name(&dataset.relation);
    let rows = dataset.rows;
    let most_values = |column: &Column| match column.kind {
        _ if is_subject_id(column) && is_subject_table => rows,
        _ if is_subject_id(column) => 0,
        Kind::Text if !has_date_name(column) => MOST_TEXT_VALUES,
        Kind::Number => MOST_NUMBER_VALUES,
        _ => 0,
    };
    for columns in dataset.columns.chunks_mut(COLUMNS_AT_ONCE) {
        let branches =
            columns.iter().enumerate().map(|(index, column)| summary(&table, index, column, most_values(column)));
        let mut statement = db.prepare(&branches.collect::<Vec<_>>().join(" UNION ALL "))?;
        let mut summaries = statement.query([])?;
        while let Some(row) = summaries.next()? {
            let (index, filled, distinct, low, high, value, rows): (usize, _, _, Option<f64>, Option<f64>, _, _) =
                row.try_into()?;
            let column = &mut columns[index];
            (column.filled, column.distinct, column.range) = (filled, distinct, low.zip(high));
            if distinct <= most_values(column) {
                column.values.push(ValueCount { value, rows });
            }
        }
    }
    for column in &mut dataset.columns {
        if !is_subject_id(column) && column.kind == Kind::Text && holds_iso_dates(column) {
            column.values.clear();
        }
        column.values.sort_by(|a, b| b.rows.cmp(&a.rows).then_with(|| a.value.cmp(&b.value)));
    }
    Ok(())
}

/// A row for each of a column's values, up to a limit, each with the totals of the whole column.
fn summary(table: &str, index: usize, column: &Column, most_values: u64) -> String {
    let name = sql::name(&column.name);
    let value = Column { name: "value".into(), kind: column.kind, ..Column::default() };
    // JSON cannot hold an infinity.
    let finite = if column.kind == Kind::Number {
        "CASE WHEN isfinite(value::DOUBLE) THEN value::DOUBLE END"
    } else {
        "NULL::DOUBLE"
    };
    format!(
        "(SELECT {index}, (sum(n) OVER ())::BIGINT, count(*) OVER (), min({finite}) OVER (), max({finite}) OVER (), {}, n
        FROM (SELECT {name} AS value, count(*) AS n FROM {table} GROUP BY 1) WHERE value IS NOT NULL LIMIT {})",
        sql::as_text(&value),
        most_values.max(1)
    )
}

pub fn is_subject_id(column: &Column) -> bool {
    SUBJECT_IDS.iter().any(|name| column.name.eq_ignore_ascii_case(name))
}

fn has_date_name(column: &Column) -> bool {
    column.name.to_ascii_uppercase().ends_with("DTC")
}

/// Whether every value is a whole or partial ISO date, and at least one is whole.
fn holds_iso_dates(column: &Column) -> bool {
    let begins_as = |text: &str, pattern: &str| {
        text.bytes()
            .zip(pattern.bytes())
            .all(|(byte, wanted)| byte == wanted || wanted == b'0' && byte.is_ascii_digit())
    };
    let is_date = |text: &str| matches!(text.len(), 4 | 7 | 10..) && begins_as(text, "0000-00-00T");
    column.texts().all(is_date) && column.texts().any(|text| text.len() >= 10)
}
