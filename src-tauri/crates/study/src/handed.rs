//! A data cut on its way to a colleague.
//!
//! A DuckDB file can hold views and a catalog can hold SQL, so neither is ever taken from someone else. The tables travel
//! as Parquet, are imported like any files, and take only their labels from the sender.

use std::path::{Path, PathBuf};

use sage_catalog::{Catalog, Dataset};
use serde::{Deserialize, Serialize};

use crate::{Cut, CutInfo, LibraryError, cut, sql};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Handed {
    pub info: CutInfo,
    /// With their labels, keys and code lists, and none of their values.
    pub datasets: Vec<Dataset>,
}

impl Cut {
    /// Writes each table into `folder`, and gives the files in the order of the datasets.
    pub fn hand_over(&self, folder: &Path) -> Result<(Handed, Vec<PathBuf>), LibraryError> {
        let failed =
            |cause: duckdb::Error| LibraryError::Unreadable { path: self.path.clone(), cause: cause.to_string() };
        let db = cut::open(&self.path)?;
        let tables: Vec<String> =
            sql::rows(&db, "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'", |row| row.get(0))
                .map_err(failed)?;
        let (mut datasets, mut files) = (self.catalog.datasets.clone(), Vec::new());
        datasets.retain(|dataset| tables.contains(&dataset.name));
        for (place, dataset) in datasets.iter_mut().enumerate() {
            let file = files.push_mut(folder.join(format!("{}-{place}.parquet", self.info.id)));
            let copy = format!(
                "COPY {} TO {} (FORMAT parquet, COMPRESSION zstd)",
                sql::name(&dataset.name),
                sql::literal(&file.to_string_lossy())
            );
            db.execute_batch(&copy).map_err(failed)?;
            (dataset.codings, dataset.visits) = Default::default();
            dataset.columns.iter_mut().for_each(|column| column.values.clear());
            dataset
                .parameters
                .iter_mut()
                .for_each(|parameter| (parameter.values, parameter.filled) = Default::default());
        }
        Ok((Handed { info: self.info.clone(), datasets }, files))
    }
}

impl Handed {
    fn of(&self, dataset: &Dataset) -> Option<&Dataset> {
        self.datasets.iter().find(|own| own.name == dataset.name)
    }

    pub(crate) fn describe(&self, datasets: &mut [Dataset]) {
        for dataset in datasets {
            let Some(sent) = self.of(dataset) else { continue };
            (dataset.label, dataset.keys) = (sent.label.clone(), sent.keys.clone());
            dataset.keys.retain(|_| sent.has_declared_keys);
            for column in &mut dataset.columns {
                let Some(sent) = sent.column(&column.name).cloned() else { continue };
                (column.label, column.documentation, column.code_list, column.dictionary) =
                    (sent.label, sent.documentation, sent.code_list, sent.dictionary);
            }
        }
    }

    pub(crate) fn name_parameters(&self, catalog: &mut Catalog) {
        for dataset in &mut catalog.datasets {
            let Some(sent) = self.of(dataset) else { continue };
            for parameter in dataset.parameters.iter_mut().filter(|own| own.name == own.code) {
                let Some(sent) = sent.parameter(&parameter.code) else { continue };
                (parameter.name, parameter.unit) = (sent.name.clone(), parameter.unit.take().or(sent.unit.clone()));
            }
        }
    }

    /// The cut keeps its id, so that the sender's answers and marks still name it.
    pub(crate) fn identify(&self, info: &mut CutInfo) {
        let CutInfo { id, imported_at, synthetic, sources, .. } = self.info.clone();
        (info.id, info.imported_at, info.synthetic, info.sources) = (id, imported_at, synthetic, sources);
        info.warnings.push(
            "This data cut came in a hand-over file. Its source files' hashes are as that file gives them.".to_owned(),
        );
    }
}
