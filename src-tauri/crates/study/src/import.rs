//! The steps of an import, in order.

use std::path::{Path, PathBuf};

use duckdb::{Config, Connection};
use sage_api::{Blinding, Withheld};
use sage_catalog::{Catalog, Dataset, Role};
use sage_formats::Encoding;

use crate::describe::Descriptions;
use crate::work::{self, Progress};
use crate::{
    Cut, Handed, ImportError, Source, Survey, blind, changes, checks, describe, find, kinship, learn, load, relate,
    sql, survey,
};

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
    /// The cut to note what is new against.
    pub earlier: Option<Cut>,
    pub blinding: Blinding,
    /// What the study's last cut withheld, if it is blinded.
    pub withheld_before: Option<Vec<Withheld>>,
    /// What a colleague's SAGE said of these files.
    pub handed: Option<Handed>,
}

/// A cut that lacks only its own description.
pub(crate) struct Draft {
    pub db: Connection,
    pub path: PathBuf,
    pub catalog: Catalog,
    pub survey: Survey,
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
    pub withheld: Option<Vec<Withheld>>,
}

/// A draft is thrown away after a crash, so it needs no write-ahead log. Only an attached database can go without.
pub(crate) fn connect(path: &Path) -> duckdb::Result<Connection> {
    let config = Config::default().enable_autoload_extension(false)?.max_memory(MEMORY_LIMIT)?;
    let db = Connection::open_in_memory_with_flags(config.threads(work::workers() as i64)?)?;
    let [file, spill] = [path, &path.with_extension("tmp")].map(|path| sql::literal(&path.to_string_lossy()));
    db.execute_batch(&format!(
        "SET temp_directory = {spill}; ATTACH {file} AS draft (RECOVERY_MODE no_wal_writes); USE draft; DETACH memory"
    ))?;
    Ok(db)
}

/// The files' tables, as they came.
pub(crate) struct Loaded {
    db: Connection,
    path: PathBuf,
    datasets: Vec<Dataset>,
    descriptions: Descriptions,
    sources: Vec<Source>,
    warnings: Vec<String>,
}

pub(crate) fn load(
    paths: &[PathBuf],
    options: &ImportOptions,
    scratch: &Path,
    progress: &mut Progress,
) -> Result<Loaded, ImportError> {
    let mut warnings = Vec::new();
    let files = find::study_files(paths, scratch, progress, &mut warnings)?;
    let (descriptions, mut sources) = Descriptions::read(&files)?;
    let path = scratch.join("draft.duckdb");
    let db = connect(&path)?;
    let mut datasets =
        load::tables(&db, &files, &descriptions, options.encoding, progress, &mut sources, &mut warnings)?;
    if datasets.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(ImportError::NoDatasets { paths: names.join(", "), left_out: warnings });
    }
    datasets.iter_mut().for_each(|dataset| descriptions.apply(dataset));
    options.handed.iter().for_each(|handed| handed.describe(&mut datasets));
    Ok(Loaded { db, path, datasets, descriptions, sources, warnings })
}

impl Loaded {
    /// What a blinded cut would withhold, with the catalog that it was found in. `None` if this is to be no such cut.
    pub(crate) fn withheld(
        &self,
        options: &ImportOptions,
        progress: &mut Progress,
    ) -> Result<Option<(Catalog, Vec<Withheld>)>, ImportError> {
        let mut arms: Vec<_> =
            self.datasets.iter().filter(|own| ["ADSL", "DM"].contains(&&*own.name)).cloned().collect();
        for table in &mut arms {
            let roles = [Role::SubjectId, Role::PlannedArm, Role::ActualArm].into_iter();
            table.columns = roles.flat_map(|role| table.candidates(role)).cloned().collect();
        }
        let subjects = Catalog::of(arms);
        let added = match &options.blinding {
            Blinding::Blinded(added) => &added[..],
            Blinding::AsBefore
                if options.withheld_before.is_some()
                    || blind::has_dummy_arms(&learn::columns_of(&self.db, subjects)?) =>
            {
                &[]
            }
            _ => return Ok(None),
        };
        progress.report("Finding what gives the arms away", 0.6)?;
        let catalog = learn::columns_of(&self.db, Catalog::of(self.datasets.clone()))?;
        let withheld = blind::find(&self.db, &catalog, options.withheld_before.as_deref().unwrap_or_default(), added)?;
        Ok(Some((catalog, withheld)))
    }
}

pub(crate) fn build(
    paths: &[PathBuf],
    options: &ImportOptions,
    scratch: &Path,
    progress: &mut Progress,
) -> Result<Draft, ImportError> {
    let loaded = load(paths, options, scratch, progress)?;
    let blinding = loaded.withheld(options, progress)?;
    let Loaded { mut db, mut path, mut datasets, descriptions, mut sources, mut warnings } = loaded;
    if let Some((catalog, withheld)) = &blinding {
        let whole = std::mem::replace(&mut path, scratch.join("blinded.duckdb"));
        blind::copy(&db, catalog, &mut datasets, withheld, &path)?;
        db = connect(&path)?;
        std::fs::remove_file(whole)?;
    }
    let withheld = blinding.map(|(_, withheld)| withheld);

    progress.report("Joining datasets", 0.6)?;
    relate::stack_splits(&db, &mut datasets, &mut warnings)?;
    relate::join_supplements(&db, &mut datasets, &mut warnings)?;
    // A stacked dataset has taken its parts' labels, and now takes any of its own.
    datasets.iter_mut().for_each(|dataset| descriptions.apply(dataset));
    datasets.iter_mut().for_each(describe::apply_standard);
    blind::clear_code_lists(&mut datasets, withheld.as_deref().unwrap_or_default());
    warnings.extend(descriptions.unused(&datasets));

    let mut catalog =
        Catalog { is_blinded: withheld.is_some(), ..learn::catalog(&db, Catalog::of(datasets), progress)? };
    catalog.datasets.iter_mut().for_each(|dataset| descriptions.name_parameters(dataset));
    options.handed.iter().for_each(|handed| handed.name_parameters(&mut catalog));
    options
        .follows
        .iter()
        .try_for_each(|earlier| kinship::check(earlier, &catalog, withheld.as_deref().unwrap_or_default()))?;
    warnings.extend(checks::run(&db, &catalog, progress)?);
    if let Some(earlier) = &options.earlier {
        progress.report("Comparing with the last data cut", 0.94)?;
        changes::keep_news(&db, (&catalog, withheld.as_deref().unwrap_or_default()), earlier)?;
        catalog.earlier_cut = Some(earlier.info.id.clone());
    }
    let survey = survey::run(&db, &catalog, progress)?;
    sources.sort_by(|a, b| a.file.cmp(&b.file));
    sources.dedup();
    Ok(Draft { db, path, catalog, survey, sources, warnings, withheld })
}
