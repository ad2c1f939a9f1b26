//! Validating SQL and running it on a locked-down data cut.
//!
//! Three layers hold independently: [`validate`] admits one read-only query over the study's own tables, a
//! [`Database`] can reach no file, extension or setting, and [`Database::run_isolated`] uses a process that can be
//! killed.

mod database;
mod refusal;
mod table;
mod validate;
mod worker;

pub use database::{Cancel, Database, Limits, RunError};
pub use refusal::Refusal;
pub use table::Table;
pub use validate::{ValidatedSql, validate};
pub use worker::serve_if_worker;
