//! Each column's fill, distinct values and range.

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind, ValueCount};

use super::{COLUMNS_AT_ONCE, WIDEST, narrowed};
use crate::sql;

const MOST_TEXT_VALUES: u64 = 30_000;
const MOST_NUMBER_VALUES: u64 = 60;
const SUBJECT_IDS: [&str; 3] = ["USUBJID", "SUBJID", "RSUBJID"];

pub fn measure(db: &Connection, dataset: &mut Dataset, is_subject_table: bool) -> duckdb::Result<()> {
    let rows = dataset.rows;
    let most_values = |column: &Column| match column.kind {
        _ if is_subject_id(column) && is_subject_table => rows,
        _ if is_subject_id(column) => 0,
        Kind::Text if !has_date_name(column) => MOST_TEXT_VALUES,
        Kind::Number => MOST_NUMBER_VALUES,
        _ => 0,
    };
    // One more group for the nulls, and one to show that a column has too many.
    let most_groups = |column: &Column| most_values(column).max(MOST_TEXT_VALUES) + 2;
    let mut table = String::new();
    for start in (0..dataset.columns.len()).step_by(COLUMNS_AT_ONCE) {
        if start % WIDEST == 0 {
            table = narrowed(db, dataset, dataset.columns[start..].iter().take(WIDEST))?;
        }
        let end = dataset.columns.len().min(start + COLUMNS_AT_ONCE);
        let columns = &mut dataset.columns[start..end];
        let groups = groups(db, &table, columns, most_groups)?;
        for (column, groups) in columns.iter_mut().zip(groups) {
            if groups.len() as u64 == most_groups(column) {
                count_in_database(db, &table, column)?;
            } else {
                count(column, groups, most_values(column));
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

/// The rows that share one value of a column, or that have none.
#[derive(Clone)]
struct Group {
    text: Option<String>,
    number: Option<f64>,
    rows: u64,
}

/// A plain grouping, since DuckDB takes longer to plan window functions for each column than to run all the rest.
fn groups(
    db: &Connection,
    table: &str,
    columns: &[Column],
    most_groups: impl Fn(&Column) -> u64,
) -> duckdb::Result<Vec<Vec<Group>>> {
    let branches = columns.iter().enumerate().map(|(index, column)| {
        let (name, number, limit) = (sql::name(&column.name), as_number(column), most_groups(column));
        format!("(SELECT {index}, {name}::VARCHAR, {number}, count(*) FROM {table} GROUP BY {name} LIMIT {limit})")
    });
    let mut groups = vec![Vec::new(); columns.len()];
    let query = branches.collect::<Vec<_>>().join(" UNION ALL ");
    for (index, text, number, rows) in sql::rows(db, &query, |row| <(usize, _, _, _)>::try_from(row))? {
        groups[index].push(Group { text, number, rows });
    }
    Ok(groups)
}

fn count(column: &mut Column, mut groups: Vec<Group>, most_values: u64) {
    groups.retain(|group| group.text.is_some());
    // JSON cannot hold an infinity.
    let numbers = || groups.iter().filter_map(|group| group.number).filter(|number| number.is_finite());
    column.range = numbers().reduce(f64::min).zip(numbers().reduce(f64::max));
    (column.filled, column.distinct) = (groups.iter().map(|group| group.rows).sum(), groups.len() as u64);
    if column.distinct <= most_values {
        let value = |Group { text, rows, .. }| {
            let text: String = text?;
            let whole = text.strip_suffix(".0").filter(|_| column.kind == Kind::Number);
            Some(ValueCount { value: whole.unwrap_or(&text).to_owned(), rows })
        };
        column.values = groups.into_iter().filter_map(value).collect();
    }
}

/// For a column with too many values to fetch.
fn count_in_database(db: &Connection, table: &str, column: &mut Column) -> duckdb::Result<()> {
    let (name, number) = (sql::name(&column.name), as_number(column));
    let query = format!(
        "SELECT sum(n)::BIGINT, count(*), min(x) FILTER (isfinite(x)), max(x) FILTER (isfinite(x))
        FROM (SELECT {number} AS x, count(*) AS n FROM {table} WHERE {name} IS NOT NULL GROUP BY {name})"
    );
    let (filled, distinct, low, high): (_, _, Option<f64>, _) = db.query_row(&query, [], |row| row.try_into())?;
    (column.filled, column.distinct, column.range) = (filled, distinct, low.zip(high));
    Ok(())
}

fn as_number(column: &Column) -> String {
    if column.kind == Kind::Number { format!("{}::DOUBLE", sql::name(&column.name)) } else { "NULL::DOUBLE".into() }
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
