//! A synthetic study, generated from a seed: a 24-week trial of an invented drug for type 2 diabetes.
//!
//! `content` holds everything that was invented, `simulate` gives each subject one coherent course, and `datasets`
//! lays those courses out as ADaM. No dataset draws a random number, so they cannot contradict each other.

mod content;
mod datasets;
mod dice;
mod simulate;
mod table;

use std::path::{Path, PathBuf};

/// The seed of the demo study that SAGE ships.
pub const SEED: u64 = 2024;

#[derive(Debug, thiserror::Error)]
#[error("could not write the demo study to {}: {cause}", path.display())]
pub struct DemoError {
    path: PathBuf,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

/// Writes the study into `folder` as SAS transport (v5) files, replacing any of the same names.
/// A seed gives the same bytes on every platform.
pub fn write(folder: &Path, seed: u64) -> Result<(), DemoError> {
    write_subjects(folder, &simulate::subjects(seed))
}

/// Writes the same study as its next data cut has it, after late reports and corrections.
pub fn write_next_cut(folder: &Path, seed: u64) -> Result<(), DemoError> {
    write_subjects(folder, &simulate::followed_up(simulate::subjects(seed)))
}

fn write_subjects(folder: &Path, subjects: &[simulate::Subject]) -> Result<(), DemoError> {
    std::fs::create_dir_all(folder).map_err(|cause| DemoError { path: folder.to_owned(), cause: cause.into() })?;
    for table in datasets::tables(subjects) {
        let path = folder.join(table.file_name());
        table.write(&path).map_err(|cause| DemoError { path, cause })?;
    }
    Ok(())
}
