use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The MedDRA release that the user loaded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MeddraRelease {
    /// `None` for a release that does not state it.
    pub version: Option<String>,
    /// UTC, as RFC 3339.
    pub loaded_at: String,
    pub preferred_terms: u64,
    pub lower_level_terms: u64,
    /// Active Standardised MedDRA Queries.
    pub queries: u64,
}

/// The list of FDA's medical queries that the user loaded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct QueryList {
    pub file: String,
    pub sha256: String,
    /// UTC, as RFC 3339.
    pub loaded_at: String,
    pub queries: u64,
    pub terms: u64,
}

/// What a reviewer said about one column of a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnNote {
    pub dataset: String,
    pub column: String,
    pub label: Option<String>,
    /// The `key` of a [`RoleChoice`].
    pub role: Option<String>,
}

/// A role that a column can be given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RoleChoice {
    pub key: String,
    pub title: String,
}
