//! Readers of study files.
//!
//! [`read`] streams a file's tables to a [`Sink`] in Arrow batches. Nothing here knows the database or the catalog.

mod dataset_json;
pub mod define;
mod error;
pub mod limits;
pub mod metadata;
pub mod parquet;
mod sas;
mod table;
mod text;
mod xpt;

use std::path::Path;

pub use error::FormatError;
pub use table::{Field, FieldType, Schema, Sink, Stop};

use crate::table::Output;

/// A format that [`read`] streams.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Transport,
    DatasetJson,
}

/// Streams every table of a file.
pub fn read(path: &Path, format: Format, sink: &mut dyn Sink) -> Result<(), FormatError> {
    let mut output = Output::new(sink);
    loop {
        let outcome = match format {
            Format::Transport => xpt::read(path, &mut output),
            Format::DatasetJson => dataset_json::read(path, &mut output),
        };
        match outcome {
            Err(misfit @ FormatError::NotTemporal { .. }) => output.restart_without(misfit)?,
            other => return other,
        }
    }
}
