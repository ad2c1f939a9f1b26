//! The steps of an import, in order.

use std::path::{Path, PathBuf};

use duckdb::{Config, Connection};
use sage_catalog::Catalog;
use sage_formats::Encoding;

use crate::describe::Descriptions;
use crate::work::{self, Progress};
use crate::{ImportError, Source, Survey, checks, describe, find, kinship, learn, load, relate, survey};

/// Past this, DuckDB spills to the import's scratch folder.
pub(crate) const MEMORY_LIMIT: &str = "1200MB";

#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    /// The data are invented, and everything that shows the study should say so.
    pub synthetic: bool,
    /// Of the files that do not state their own.
    pub encoding: Option<&'static Encoding>,
    /// The catalog of the study's latest cut. Files that are unlike it are refused.
    pub follows: Option<Catalog>,
}

/// A cut that lacks only its own description.
pub(crate) struct Draft {
    pub db: Connection,
    pub path: PathBuf,
    pub catalog: Catalog,
    pub survey: Survey,
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
}

pub(crate) fn build(
    paths: &[PathBuf],
    options: &ImportOptions,
    scratch: &Path,
    progress: &mut Progress,
) -> Result<Draft, ImportError> {
    let mut warnings = Vec::new();
    let files = find::study_files(paths, scratch, progress, &mut warnings)?;
    let (descriptions, mut sources) = Descriptions::read(&files)?;

    let path = scratch.join("draft.duckdb");
    let config = Config::default().enable_autoload_extension(false)?.max_memory(MEMORY_LIMIT)?;
    let db = Connection::open_with_flags(&path, config.threads(work::workers() as i64)?)?;
    let mut datasets =
        load::tables(&db, &files, &descriptions, options.encoding, progress, &mut sources, &mut warnings)?;
    if datasets.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(ImportError::NoDatasets { paths: names.join(", "), left_out: warnings });
    }

    progress.report("Joining datasets", 0.6)?;
    // A stacked dataset takes its parts' labels, and then any of its own.
    datasets.iter_mut().for_each(|dataset| descriptions.apply(dataset));
    relate::stack_splits(&db, &mut datasets, &mut warnings)?;
    relate::join_supplements(&db, &mut datasets, &mut warnings)?;
    datasets.iter_mut().for_each(|dataset| descriptions.apply(dataset));
    datasets.iter_mut().for_each(describe::apply_standard);
    warnings.extend(descriptions.unused(&datasets));

    let mut catalog = learn::catalog(&db, Catalog { datasets, queries: None }, progress)?;
    catalog.datasets.iter_mut().for_each(|dataset| descriptions.name_parameters(dataset));
    options.follows.iter().try_for_each(|earlier| kinship::check(earlier, &catalog))?;
    warnings.extend(checks::run(&db, &catalog, progress)?);
    let survey = survey::run(&db, &catalog, progress)?;
    sources.sort_by(|a, b| a.file.cmp(&b.file));
    sources.dedup();
    Ok(Draft { db, path, catalog, survey, sources, warnings })
}
