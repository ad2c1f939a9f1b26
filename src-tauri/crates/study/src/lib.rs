//! Importing data cuts and learning their catalogs.
//!
//! A [`Library`] holds studies, and a study holds data cuts. A cut is one DuckDB file that is never changed: the
//! imported tables in `main`, and the cut's own description in the schema `sage`.

mod blind;
pub mod changes;
mod checks;
mod cut;
mod describe;
mod error;
mod find;
mod handed;
mod import;
mod kinship;
mod learn;
mod library;
mod load;
pub mod meddra;
pub mod queries;
mod relate;
mod sql;
mod survey;
mod work;

pub use cut::{Cut, CutInfo, Source};
pub use error::{ImportError, LibraryError};
pub use find::sha256;
pub use handed::Handed;
pub use import::ImportOptions;
pub use library::{CutFile, Library, checked_name};
pub use sage_formats::Encoding;
pub use survey::Survey;
