use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What one data cut of a study holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StudySummary {
    pub name: String,
    pub data_cut: String,
    pub imported_at: String,
    /// Whether the data were generated, and describe no real person.
    pub synthetic: bool,
    pub subjects: u64,
    pub datasets: Vec<DatasetSummary>,
    pub populations: Vec<NamedCount>,
    pub arms: Vec<NamedCount>,
    /// The percent of columns that are documented.
    pub metadata_coverage: u8,
    pub warnings: Vec<String>,
    /// What was found of the shape of the data, and how it is handled.
    pub findings: Vec<String>,
    pub starter_questions: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DatasetSummary {
    pub name: String,
    pub label: Option<String>,
    pub rows: u64,
    pub columns: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedCount {
    pub name: String,
    pub subjects: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportProgress {
    /// What is being done now, such as the file being read.
    pub doing: String,
    /// From 0 to 1.
    pub done: f64,
}

/// Words that a reviewer has taught SAGE for one study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedPhrase {
    pub phrase: String,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// A synonym or correction: the phrase is read as these words.
    Words(String),
    /// A named group of the study's terms.
    Terms(Vec<String>),
    /// A clarification choice. `key` is the reader's name for it, and `text` is what the reviewer saw.
    Choice { key: String, text: String },
}
