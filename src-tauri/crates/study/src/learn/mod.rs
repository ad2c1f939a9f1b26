//! Measures everything that the catalog holds.

mod columns;
mod keys;
mod parameters;
mod timing;

use duckdb::Connection;
pub use parameters::bracketed_unit;
use sage_catalog::{Catalog, Coding, Dataset, Role, Structure};

use crate::work::{Job, Progress};
use crate::{ImportError, sql};

/// How many columns one statement summarises. Each needs a hash table of its own.
const COLUMNS_AT_ONCE: usize = 12;

/// Fills in a catalog that so far has only names, labels and row counts.
pub fn catalog(db: &Connection, outline: Catalog, progress: &mut Progress) -> Result<Catalog, ImportError> {
    // The tables are all made, and keeping order would run a statement's columns one after another.
    db.execute_batch("SET preserve_insertion_order = false")?;
    let subject_table = outline.subject_table().map(|dataset| dataset.name.as_str());
    let describe =
        |dataset: &Dataset| (format!("Learning {}", dataset.name), dataset.rows * dataset.columns.len() as u64);
    let datasets = progress.each(db, 0.62..0.92, &outline.datasets, describe, |job, dataset| {
        learn(job, dataset.clone(), subject_table == Some(&dataset.name))
    })?;
    let mut catalog = Catalog { datasets };
    let misdated = progress.each(db, 0.92..0.94, &catalog.datasets, describe, |job, dataset| {
        Ok(catalog.subject_table().map_or(Ok(0), |subjects| timing::misdated_rows(job.db, dataset, subjects))?)
    })?;
    catalog.datasets.iter_mut().zip(misdated).for_each(|(dataset, rows)| dataset.misdated_rows = rows);
    Ok(catalog)
}

#[tracing::instrument(skip_all, fields(dataset = dataset.name))]
fn learn(job: &Job, mut dataset: Dataset, is_subject_table: bool) -> Result<Dataset, ImportError> {
    // Roles go to columns that hold values, so columns come first.
    columns::measure(job.db, &mut dataset, is_subject_table)?;
    dataset.subjects = dataset.role(Role::SubjectId).map_or(0, |column| column.distinct);
    job.advance(0.4)?;
    dataset.keys = keys::find(job.db, &dataset)?;
    dataset.visits = timing::visits(job.db, &dataset)?;
    job.advance(0.6)?;
    match dataset.structure() {
        Structure::Findings | Structure::TimeToEvent => dataset.parameters = parameters::measure(job.db, &dataset)?,
        Structure::Occurrence => dataset.codings = codings(job.db, &dataset)?,
        Structure::SubjectLevel | Structure::Other => {}
    }
    Ok(dataset)
}

fn codings(db: &Connection, dataset: &Dataset) -> duckdb::Result<Vec<Coding>> {
    if dataset.role(Role::Term).is_none() {
        return Ok(Vec::new());
    }
    let roles = [Role::ReportedTerm, Role::LowerLevelTerm, Role::Term, Role::Class];
    let terms = sql::list(roles.map(|role| sql::role_as_text(dataset, role)));
    let table = sql::name(&dataset.relation);
    sql::rows(
        db,
        &format!("SELECT {terms}, count(*) FROM {table} GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC, 1, 2, 3, 4"),
        |row| {
            let (reported, lower_level, term, class, rows) = row.try_into()?;
            Ok(Coding { reported, lower_level, term, class, rows })
        },
    )
}
