//! Readers of study files.
//!
//! [`read`] streams a file's tables to a [`Sink`] in Arrow batches. Nothing here knows the database or the catalog.

mod dataset_json;
pub mod define;
mod error;
mod limits;
pub mod meddra;
pub mod metadata;
pub mod parquet;
mod sas;
mod sas7bdat;
mod sheet;
mod table;
mod text;
mod xpt;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use encoding_rs::Encoding;
pub use error::FormatError;
pub use sheet::{names_subjects, queries, specification};
pub use table::{Field, FieldType, Schema, Sink, Stop};

use crate::table::Output;

/// A format that [`read`] streams.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Transport,
    Sas7bdat,
    DatasetJson,
    /// CSV, TSV and the like.
    Delimited,
    Excel,
}

/// Streams every table of a file. `encoding` is for one that does not state its own.
pub fn read(
    path: &Path,
    format: Format,
    encoding: Option<&'static Encoding>,
    sink: &mut dyn Sink,
) -> Result<(), FormatError> {
    let mut output = Output::new(sink, text::Decoder::new(encoding));
    loop {
        let outcome = guarded(|| match format {
            Format::Transport => xpt::read(path, &mut output),
            Format::Sas7bdat => sas7bdat::read(path, &mut output),
            Format::DatasetJson => dataset_json::read(path, &mut output),
            Format::Delimited | Format::Excel => sheet::read(path, format, &mut output),
        });
        match outcome {
            Err(misfit @ FormatError::NotTemporal { .. }) => output.restart_without(misfit)?,
            other => {
                output.decoder.warning().into_iter().for_each(|warning| output.warn(warning));
                return other;
            }
        }
    }
}

/// Some of the libraries behind the readers panic on a damaged file, which should cost the reviewer only the import.
fn guarded<T>(read: impl FnOnce() -> Result<T, FormatError>) -> Result<T, FormatError> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(FormatError::Damaged("its structure is broken".into())))
}
