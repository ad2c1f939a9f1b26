//! Passes SQL through the allow-list. A plan's own SQL gets no exemption.

use sage_api::{ErrorCode, Problem};
use sage_catalog::Catalog;
use sage_sql::ValidatedSql;

use super::generate::Queries;

pub fn sql(sql: &str, catalog: &Catalog) -> Result<ValidatedSql, Problem> {
    sage_sql::validate(sql, catalog).map_err(|refusal| Problem::new(ErrorCode::BlockedSql, refusal))
}

pub fn queries(queries: Queries<String>, catalog: &Catalog) -> Result<Queries<ValidatedSql>, Problem> {
    queries.try_map(|text| sql(text, catalog))
}
