//! The columns that identify a row.

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Role};

use crate::sql;

const ROLE_KEYS: [&[Role]; 4] = [
    &[Role::Sequence],
    &[Role::ParameterCode],
    &[Role::ParameterCode, Role::Visit, Role::TimePoint, Role::Position],
    &[
        Role::ParameterCode,
        Role::Term,
        Role::Visit,
        Role::TimePoint,
        Role::Position,
        Role::StartDate,
        Role::Derivation,
        Role::Sequence,
    ],
];

/// The first set that is unique in the data: the sponsor's keys, the subject, or the subject with standard roles.
pub fn find(db: &Connection, dataset: &Dataset) -> duckdb::Result<Vec<String>> {
    let declared: Option<Vec<_>> = dataset.keys.iter().map(|name| dataset.column(name)).collect();
    let mut candidates: Vec<Vec<&Column>> = declared.into_iter().collect();
    if let Some(subject) = dataset.role(Role::SubjectId) {
        let with_subject =
            |roles: &[Role]| [subject].into_iter().chain(roles.iter().filter_map(|role| dataset.role(*role))).collect();
        candidates.push(vec![subject]);
        candidates.extend(ROLE_KEYS.map(with_subject));
    }
    for (place, columns) in candidates.iter().enumerate() {
        if !candidates[..place].contains(columns) && is_unique(db, dataset, columns)? {
            return Ok(columns.iter().map(|column| column.name.clone()).collect());
        }
    }
    Ok(Vec::new())
}

fn is_unique(db: &Connection, dataset: &Dataset, columns: &[&Column]) -> duckdb::Result<bool> {
    let values = columns.iter().map(|column| column.distinct + u64::from(column.filled < dataset.rows));
    if columns.is_empty() || values.fold(1, u64::saturating_mul) < dataset.rows {
        return Ok(false);
    }
    // Distinct hashes prove distinct rows, in a fraction of the memory.
    let hash = format!("hash({})", sql::list(columns.iter().map(|column| sql::name(&column.name))));
    Ok(sql::count(db, &format!("SELECT count(DISTINCT {hash}) FROM {}", sql::source(dataset)))? == dataset.rows)
}
