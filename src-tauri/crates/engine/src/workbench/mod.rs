//! What the window needs beyond answers, so that it computes nothing itself.

mod browser;
mod exchange;
mod instead;
#[cfg(test)]
mod tests;

use sage_api::{ErrorCode, Problem};
use sage_sql::{Cancel, Table};

use crate::Study;

impl Study {
    /// Runs one of the workbench's own queries, which are validated like any other.
    fn look_up(&self, sql: &str) -> Result<Table, Problem> {
        self.check_seal()?;
        let failed = |cause: &dyn std::fmt::Display| Problem::new(ErrorCode::QueryFailed, cause);
        let sql = sage_sql::validate(sql, self.delivered()).map_err(|refusal| failed(&refusal))?;
        self.database.run(&sql, &Cancel::default()).map_err(|error| failed(&error))
    }
}

/// A cell that SQL's `count` filled.
fn count(cell: &serde_json::Value) -> u64 {
    cell.as_u64().unwrap_or_default()
}
