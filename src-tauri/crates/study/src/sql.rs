//! Small pieces of SQL. Names and values come from users' files, so all of them pass through here.

use duckdb::{Connection, Row};
pub use sage_catalog::repair::quoted as name;
use sage_catalog::repair::{PLANNED_ONCE, repaired};
use sage_catalog::{Column, Dataset, Kind, Role};

/// What to select from to see a dataset as its repairs so far leave it.
pub fn source(dataset: &Dataset) -> String {
    repaired(&dataset.relation, &dataset.shape.repairs)
        .map_or_else(|| name(&dataset.relation), |sql| format!("({sql})"))
}

pub fn literal(text: &str) -> String {
    // A statement is passed as a C string, which a NUL would end.
    format!("'{}'", text.replace('\'', "''").replace('\0', "' || chr(0) || '"))
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// A column's value as text, with whole numbers written without a decimal point.
pub fn as_text(column: &Column) -> String {
    let name = name(&column.name);
    match column.kind {
        Kind::Text => name,
        Kind::Number => format!(r"regexp_replace({name}::VARCHAR, '\.0$', '')"),
        _ => format!("{name}::VARCHAR"),
    }
}

/// A column's calendar date. Null for a partial date.
pub fn as_date(column: &Column) -> String {
    let name = name(&column.name);
    match column.kind {
        Kind::Date | Kind::Timestamp => format!("{name}::DATE"),
        Kind::Text => format!("try_cast(left({name}, 10) AS DATE)"),
        Kind::Number | Kind::Time => "NULL::DATE".into(),
    }
}

/// The condition that a column holds one of the values that fit.
pub fn is_one_of(column: &Column, fits: impl Fn(&str) -> bool) -> String {
    match list(column.texts().filter(|text| fits(text)).map(literal)) {
        none if none.is_empty() => "FALSE".into(),
        values => format!("{} IN ({values})", name(&column.name)),
    }
}

/// The column that plays a role, else null.
pub fn role(dataset: &Dataset, role: Role) -> String {
    dataset.role(role).map_or("NULL::VARCHAR".into(), |column| name(&column.name))
}

pub fn role_as_text(dataset: &Dataset, role: Role) -> String {
    dataset.role(role).map_or("NULL::VARCHAR".into(), as_text)
}

pub fn rows<T>(db: &Connection, query: &str, read: impl FnMut(&Row) -> duckdb::Result<T>) -> duckdb::Result<Vec<T>> {
    db.prepare(PLANNED_ONCE)?.query_map([query], read)?.collect()
}

pub fn count(db: &Connection, query: &str) -> duckdb::Result<u64> {
    db.query_row(PLANNED_ONCE, [query], |row| row.get(0))
}
