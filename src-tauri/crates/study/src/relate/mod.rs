//! Relations that put back together what CDISC delivers in pieces. The imported tables are left as they were.

mod splits;
mod supplements;

use duckdb::Connection;
use sage_catalog::Dataset;
pub use splits::stack_splits;
pub use supplements::join_supplements;

use crate::sql;

/// The SDTM domain that all of a dataset's rows name.
fn domain(db: &Connection, dataset: &Dataset) -> duckdb::Result<Option<String>> {
    let Some(column) = dataset.column("DOMAIN") else { return Ok(None) };
    let code = format!("upper(trim({}))", sql::as_text(column));
    let query = format!("SELECT DISTINCT {code} FROM {} WHERE {code} <> '' LIMIT 2", sql::name(&dataset.relation));
    let mut codes: Vec<String> = sql::rows(db, &query, |row| row.get(0))?;
    Ok(codes.pop().filter(|_| codes.is_empty()))
}
