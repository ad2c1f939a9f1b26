use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Grid;

/// One column of a dataset, as the data browser describes it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Variable {
    pub name: String,
    pub label: Option<String>,
    /// In a reviewer's words: `Text`, `Number`, `Date` and so on.
    pub kind: String,
    /// Where the label came from, or `None` for a column that nothing describes.
    pub described_by: Option<String>,
    pub is_key: bool,
    pub missing: u64,
    pub distinct: u64,
    pub range: Option<(f64, f64)>,
    pub code_list: Vec<CodeMeaning>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CodeMeaning {
    pub code: String,
    pub decode: Option<String>,
}

/// How often a variable holds one value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Frequency {
    /// `None` for a missing value.
    pub value: Option<String>,
    pub rows: u64,
    /// Of the dataset's rows.
    pub percent: f64,
    /// The same, written out.
    pub share: String,
}

/// Which of a dataset's rows to show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct RowsQuery {
    pub dataset: String,
    /// A row must meet all of them.
    pub filters: Vec<ValueFilter>,
    /// Words that must each be in some value of the row, in any case. Empty for every row.
    pub search: String,
    pub order: Option<RowOrder>,
    /// Counted from 0.
    pub page: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ValueFilter {
    pub variable: String,
    /// As a [`Frequency`] writes it.
    pub value: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RowOrder {
    pub variable: String,
    pub descending: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RowsPage {
    /// Each column has its variable's name as its `aside`.
    pub table: Grid,
    /// How many matching rows stand before this page.
    pub offset: u64,
    /// How many rows match, on all pages.
    pub matching: u64,
}
