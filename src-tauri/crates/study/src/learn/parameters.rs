//! What a findings or time-to-event dataset holds for each of its parameters.

use std::collections::BTreeMap;

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind, Parameter, Role};

use super::columns::is_subject_id;
use super::{COLUMNS_AT_ONCE, WIDEST, narrowed};
use crate::sql;

const MOST_VALUES: usize = 60;

type Parameters = BTreeMap<String, Parameter>;

pub fn measure(db: &Connection, dataset: &Dataset) -> duckdb::Result<Vec<Parameter>> {
    let Some(code) = dataset.role(Role::ParameterCode) else { return Ok(Vec::new()) };
    let code = sql::as_text(code);
    let mut parameters = filled(db, dataset, &code)?;
    add_values(db, dataset, &code, &mut parameters)?;
    add_repeats(db, dataset, &code, &mut parameters)?;
    let mut names = commonest(db, dataset, &code, Role::ParameterName)?;
    let mut units = commonest(db, dataset, &code, Role::Unit)?;
    let named = parameters.into_iter().map(|(code, parameter)| {
        let name = names.remove(&code).unwrap_or_else(|| code.clone());
        Parameter { unit: units.remove(&code).or_else(|| bracketed_unit(&name)), name, code, ..parameter }
    });
    Ok(named.collect())
}

fn filled(db: &Connection, dataset: &Dataset, code: &str) -> duckdb::Result<Parameters> {
    let columns: Vec<_> = dataset.columns.iter().filter(|column| !column.is_empty()).collect();
    let counts = columns.iter().map(|column| match column.filled == dataset.rows {
        true => "count(*)".into(),
        false => format!("count({})", sql::name(&column.name)),
    });
    let (counts, table) = (sql::list(counts), sql::source(dataset));
    let query = format!("SELECT {code}, count(*), {counts} FROM {table} WHERE {code} IS NOT NULL GROUP BY 1");
    let parameters = sql::rows(db, &query, |row| {
        let mut parameter = Parameter { rows: row.get(1)?, ..Parameter::default() };
        for (index, column) in columns.iter().enumerate() {
            if let count @ 1.. = row.get(index + 2)? {
                parameter.filled.insert(column.name.clone(), count);
            }
        }
        Ok((row.get(0)?, parameter))
    })?;
    Ok(parameters.into_iter().collect())
}

/// Subject identifiers and dates are left out here as they are from a column's own values.
fn add_values(db: &Connection, dataset: &Dataset, code: &str, parameters: &mut Parameters) -> duckdb::Result<()> {
    let is_listed = |column: &&Column| column.kind == Kind::Text && !column.values.is_empty() && !is_subject_id(column);
    let (constant, varying): (Vec<_>, Vec<_>) =
        dataset.columns.iter().filter(is_listed).partition(|column| column.distinct == 1);
    for parameter in parameters.values_mut() {
        for column in constant.iter().filter(|column| parameter.filled.contains_key(&column.name)) {
            parameter.values.insert(column.name.clone(), column.texts().map(str::to_owned).collect());
        }
    }
    let mut table = String::new();
    for (start, columns) in (0..).step_by(COLUMNS_AT_ONCE).zip(varying.chunks(COLUMNS_AT_ONCE)) {
        if start % WIDEST == 0 {
            let some = varying[start..].iter().copied().take(WIDEST);
            table = narrowed(db, dataset, some.chain(dataset.role(Role::ParameterCode)))?;
        }
        let branches = columns.iter().enumerate().map(|(index, column)| {
            let pairs = format!("SELECT DISTINCT {code} AS code, {} AS value FROM {table}", sql::name(&column.name));
            let few = match column.values.len() {
                ..=MOST_VALUES => String::new(),
                _ => format!("QUALIFY count(*) OVER (PARTITION BY code) <= {MOST_VALUES}"),
            };
            format!("(SELECT {index}, code, value FROM ({pairs}) WHERE code IS NOT NULL AND value IS NOT NULL {few})")
        });
        let query = branches.collect::<Vec<_>>().join(" UNION ALL ");
        let found: Vec<(usize, String, String)> = sql::rows(db, &query, |row| row.try_into())?;
        for (index, code, value) in found {
            parameters.entry(code).or_default().values.entry(columns[index].name.clone()).or_default().push(value);
        }
    }
    parameters.values_mut().flat_map(|parameter| parameter.values.values_mut()).for_each(|values| values.sort());
    Ok(())
}

fn add_repeats(db: &Connection, dataset: &Dataset, code: &str, parameters: &mut Parameters) -> duckdb::Result<()> {
    let [subject, visit, time_point, position, derivation] =
        [Role::SubjectId, Role::Visit, Role::TimePoint, Role::Position, Role::Derivation]
            .map(|role| sql::role(dataset, role));
    let rows = format!("{} WHERE {code} IS NOT NULL AND {subject} IS NOT NULL", sql::source(dataset));
    let repeating = |rows: &str, group: &str| {
        let query = format!("SELECT DISTINCT {code} FROM {rows} GROUP BY {code}, {group} HAVING count(*) > 1");
        sql::rows(db, &query, |row| row.get::<_, String>(0))
    };
    for code in repeating(&rows, &subject)? {
        parameters.entry(code).or_default().repeats = true;
    }
    let observed = format!("{rows} AND {visit} IS NOT NULL AND {derivation} IS NULL");
    for code in repeating(&observed, &format!("{subject}, {visit}, {time_point}, {position}"))? {
        parameters.entry(code).or_default().repeats_at_visit = true;
    }
    Ok(())
}

fn commonest(db: &Connection, dataset: &Dataset, code: &str, role: Role) -> duckdb::Result<BTreeMap<String, String>> {
    let Some(value) = dataset.role(role).map(sql::as_text) else { return Ok(BTreeMap::new()) };
    let table = sql::source(dataset);
    // The commonest comes last, and so stays in the map.
    let query = format!(
        "SELECT {code}, {value} FROM {table} WHERE {code} IS NOT NULL AND {value} IS NOT NULL
        GROUP BY 1, 2 ORDER BY count(*), 2 DESC"
    );
    Ok(sql::rows(db, &query, |row| <(String, String)>::try_from(row))?.into_iter().collect())
}

/// The "mmHg" of "Systolic Blood Pressure (mmHg)". A bare number in brackets is no unit.
pub fn bracketed_unit(name: &str) -> Option<String> {
    let inside = name.trim_end().strip_suffix([')', ']'])?;
    let mut depth = 1;
    let start = inside.rfind(|character| {
        depth += i32::from(matches!(character, ')' | ']')) - i32::from(matches!(character, '(' | '['));
        depth == 0
    })?;
    let unit = inside[start + 1..].trim();
    (!unit.chars().all(|character| character.is_ascii_digit())).then(|| unit.to_owned())
}
