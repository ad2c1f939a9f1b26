//! Imports real files through the public API and reads the cut with plain DuckDB.

mod catalog;
mod changes;
mod damage;
mod delivery;
mod library;
mod metadata;
mod public_studies;
mod saved_by_people;
mod support;
mod typed_formats;
