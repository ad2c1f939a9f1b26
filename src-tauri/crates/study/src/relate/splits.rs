//! A dataset delivered in parts: LBCH and LBHE, or ADLB1 and ADLB2.

use std::collections::BTreeMap;

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Kind};

use super::domain;
use crate::sql;

/// Adds a dataset for each whole that came only in parts. The parts stay in the catalog.
pub fn stack_splits(db: &Connection, datasets: &mut Vec<Dataset>, warnings: &mut Vec<String>) -> duckdb::Result<()> {
    let mut splits: BTreeMap<String, Vec<&Dataset>> = BTreeMap::new();
    for dataset in datasets.iter() {
        if let Some(whole) = whole_name(db, dataset)? {
            splits.entry(whole).or_default().push(dataset);
        }
    }
    let mut wholes = Vec::new();
    for (name, parts) in splits.into_iter().filter(|(_, parts)| parts.len() > 1) {
        let names = sql::list(parts.iter().map(|part| part.name.clone()));
        let rows = parts.iter().map(|part| part.rows).sum();
        if let Some(whole) = datasets.iter().find(|dataset| dataset.name == name) {
            if whole.rows != rows {
                warnings
                    .push(format!("{name} has {} rows, but {names} have {rows}. They were kept apart.", whole.rows));
            }
        } else if overlap(db, &parts)? {
            warnings.push(format!("{names} look like parts of {name}, but share records. They were kept apart."));
        } else {
            let columns = stack(db, &name, &parts)?;
            warnings.push(format!("{names} were stacked as {name}."));
            let label = parts[0].label.clone().filter(|_| parts.iter().all(|part| part.label == parts[0].label));
            wholes.push(Dataset { relation: name.clone(), name, label, rows, columns, ..Dataset::default() });
        }
    }
    datasets.extend(wholes);
    datasets.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}

/// SDTM parts begin with the domain that their rows name. ADaM parts end in a number.
fn whole_name(db: &Connection, dataset: &Dataset) -> duckdb::Result<Option<String>> {
    let whole = if dataset.name.starts_with("AD") {
        let stem = dataset.name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem != dataset.name).then(|| stem.trim_end_matches('_').to_owned())
    } else if dataset.name.len() > 2 {
        domain(db, dataset)?
    } else {
        None
    };
    Ok(whole.filter(|whole| dataset.name != *whole && dataset.name.starts_with(whole)))
}

/// Whether parts repeat one another, as two analyses or two versions of the same records do.
fn overlap(db: &Connection, parts: &[&Dataset]) -> duckdb::Result<bool> {
    let is_shared = |name: &&str| parts.iter().all(|part| part.column(name).is_some());
    let names = parts[0].columns.iter().map(|column| column.name.as_str()).filter(is_shared);
    let identifies = |name: &&str| {
        let name = name.to_ascii_uppercase();
        let ends = |suffix| name.ends_with(suffix);
        ["USUBJID", "PARAMCD"].contains(&name.as_str())
            || (!parts[0].name.starts_with("AD") && ["SEQ", "TESTCD", "CAT", "OBJ"].into_iter().any(ends))
            || (!is_shared(&"PARAMCD") && ends("SEQ"))
    };
    let keys: Vec<_> = names.filter(identifies).collect();
    if keys.is_empty() {
        return Ok(true);
    }
    let distinct = parts.iter().map(|part| {
        let values =
            keys.iter().filter_map(|key| Some(format!("{} AS {}", sql::as_text(part.column(key)?), sql::name(key))));
        format!("SELECT DISTINCT {} FROM {}", sql::list(values), sql::name(&part.relation))
    });
    let all = distinct.collect::<Vec<_>>().join(" UNION ALL ");
    let keys = sql::list(keys.into_iter().map(sql::name));
    Ok(sql::count(db, &format!("SELECT count(*) FROM (SELECT 1 FROM ({all}) GROUP BY {keys} HAVING count(*) > 1)"))?
        > 0)
}

fn stack(db: &Connection, name: &str, parts: &[&Dataset]) -> duckdb::Result<Vec<Column>> {
    let mut columns: Vec<Column> = Vec::new();
    for column in parts.iter().flat_map(|part| &part.columns) {
        match columns.iter_mut().find(|known| known.name.eq_ignore_ascii_case(&column.name)) {
            Some(known) if known.kind != column.kind => known.kind = Kind::Text,
            Some(_) => {}
            None => columns.push(column.clone()),
        }
    }
    let selects = parts.iter().map(|part| {
        let values = columns.iter().map(|column| {
            let value = match part.column(&column.name) {
                Some(own) if own.kind == column.kind => sql::name(&own.name),
                Some(own) => sql::as_text(own),
                None => "NULL".into(),
            };
            format!("{value} AS {}", sql::name(&column.name))
        });
        format!("SELECT {} FROM {}", sql::list(values), sql::name(&part.relation))
    });
    db.execute_batch(&format!(
        "CREATE VIEW {} AS {}",
        sql::name(name),
        selects.collect::<Vec<_>>().join(" UNION ALL ")
    ))?;
    Ok(columns)
}
