//! Measures everything that the catalog holds.

mod columns;
mod keys;
mod parameters;
mod timing;

use std::collections::BTreeSet;

pub use columns::is_subject_id;
use duckdb::Connection;
pub use parameters::bracketed_unit;
use sage_catalog::{Catalog, Coding, Column, Dataset, Role, Structure};
pub use timing::visits;

use crate::work::Progress;
use crate::{ImportError, sql};

/// How many columns one statement summarises. Each needs a hash table of its own.
const COLUMNS_AT_ONCE: usize = 12;
/// Each mention of a table costs as much as it is wide, so a wider one is measured in copies of this many columns.
const WIDEST: usize = 192;

/// What to select these of a dataset's columns from.
fn narrowed<'a>(
    db: &Connection,
    dataset: &Dataset,
    columns: impl Iterator<Item = &'a Column>,
) -> duckdb::Result<String> {
    if dataset.columns.len() <= WIDEST {
        return Ok(sql::source(dataset));
    }
    let names: BTreeSet<_> = columns.map(|column| sql::name(&column.name)).collect();
    let (table, names, whole) = (r#"temp."some columns""#, sql::list(names), sql::source(dataset));
    db.execute_batch(&format!("CREATE OR REPLACE TEMP TABLE {table} AS SELECT {names} FROM {whole}"))?;
    Ok(table.to_owned())
}

/// Fills in a catalog that so far has only names, labels and row counts.
pub fn catalog(db: &Connection, outline: Catalog, progress: &mut Progress) -> Result<Catalog, ImportError> {
    // The tables are all made, and keeping order would run a statement's columns one after another.
    db.execute_batch("SET preserve_insertion_order = false")?;
    let subject_table = outline.subject_table().map(|dataset| dataset.name.as_str());
    let describe =
        |dataset: &Dataset| (format!("Learning {}", dataset.name), dataset.rows * dataset.columns.len() as u64);
    let datasets = progress.each(db, 0.62..0.9, &outline.datasets, describe, |job, dataset| {
        let mut dataset = dataset.clone();
        let is_subject_table = subject_table == Some(&dataset.name);
        let declared = dataset.keys.clone();
        learn(job.db, &mut dataset, is_subject_table)?;
        dataset.has_declared_keys = !declared.is_empty()
            && declared.iter().map(|key| key.to_uppercase()).eq(dataset.keys.iter().map(|key| key.to_uppercase()));
        Ok(dataset)
    })?;
    let mut catalog = Catalog::of(datasets);
    let misdated = progress.each(db, 0.9..0.92, &catalog.datasets, describe, |job, dataset| {
        Ok(catalog.subject_table().map_or(Ok(0), |subjects| timing::misdated_rows(job.db, dataset, subjects))?)
    })?;
    catalog.datasets.iter_mut().zip(misdated).for_each(|(dataset, rows)| dataset.misdated_rows = rows);
    Ok(catalog)
}

/// Measures only the columns, which is enough to tell their roles.
pub fn columns_of(db: &Connection, mut outline: Catalog) -> duckdb::Result<Catalog> {
    outline.datasets.iter_mut().try_for_each(|dataset| columns::measure(db, dataset, false))?;
    Ok(outline)
}

/// Measures a dataset afresh, after a repair. What the sponsor's documents and the survey said of a parameter stays.
pub fn again(db: &Connection, dataset: &mut Dataset, is_subject_table: bool) -> duckdb::Result<()> {
    dataset.rows = sql::count(db, &format!("SELECT count(*) FROM {}", sql::source(dataset)))?;
    let before = std::mem::take(&mut dataset.parameters);
    learn(db, dataset, is_subject_table)?;
    for parameter in &mut dataset.parameters {
        let Some(known) = before.iter().find(|known| known.code == parameter.code) else { continue };
        parameter.grain = known.grain.clone();
        if parameter.name == parameter.code {
            parameter.name.clone_from(&known.name);
            parameter.unit = parameter.unit.take().or(known.unit.clone());
        }
    }
    Ok(())
}

#[tracing::instrument(skip_all, fields(dataset = dataset.name))]
fn learn(db: &Connection, dataset: &mut Dataset, is_subject_table: bool) -> duckdb::Result<()> {
    // Roles go to columns that hold values, so columns come first.
    columns::measure(db, dataset, is_subject_table)?;
    dataset.subjects = dataset.role(Role::SubjectId).map_or(0, |column| column.distinct);
    dataset.keys = keys::find(db, dataset)?;
    dataset.visits = timing::visits(db, dataset)?;
    match dataset.structure() {
        Structure::Findings | Structure::TimeToEvent => dataset.parameters = parameters::measure(db, dataset)?,
        Structure::Occurrence => dataset.codings = codings(db, dataset)?,
        Structure::SubjectLevel | Structure::Other => {}
    }
    Ok(())
}

fn codings(db: &Connection, dataset: &Dataset) -> duckdb::Result<Vec<Coding>> {
    if dataset.role(Role::Term).is_none() {
        return Ok(Vec::new());
    }
    let roles = [Role::ReportedTerm, Role::LowerLevelTerm, Role::Term, Role::Class];
    let terms = sql::list(roles.map(|role| sql::role_as_text(dataset, role)));
    let table = sql::source(dataset);
    sql::rows(
        db,
        &format!("SELECT {terms}, count(*) FROM {table} GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 1, 2, 3, 4"),
        |row| {
            let (reported, lower_level, term, class, rows) = row.try_into()?;
            Ok(Coding { reported, lower_level, term, class, rows })
        },
    )
}
