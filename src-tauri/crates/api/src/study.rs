use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What one data cut of a study holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StudySummary {
    pub name: String,
    pub data_cut: String,
    pub imported_at: String,
    pub standing: CutStanding,
    /// Whether the data were generated, and describe no real person.
    pub synthetic: bool,
    /// What it does not hold, if it is blinded.
    pub withheld: Option<Vec<crate::Withheld>>,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CutStanding {
    #[default]
    Newest,
    Earlier,
    Withdrawn,
}

/// Files to add to a study as a data cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Import {
    pub study: String,
    pub paths: Vec<std::path::PathBuf>,
    /// Of the CSV and SAS files, such as `shift_jis`. With none: UTF-8, else Windows-1252.
    pub encoding: Option<String>,
    /// Whether to take files that do not look like the study's earlier ones.
    pub is_confirmed: bool,
    #[serde(default)]
    pub blinding: crate::Blinding,
}

impl Import {
    pub fn of(study: &str, paths: &[std::path::PathBuf]) -> Self {
        Self { study: study.to_owned(), paths: paths.to_vec(), ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ListedStudy {
    pub name: String,
    pub is_archived: bool,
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
    /// A named set of subjects, as the reading that lists them.
    Cohort { reading: serde_json::Value, text: String },
}

impl Meaning {
    pub fn text(&self) -> String {
        match self {
            Self::Words(text) | Self::Choice { text, .. } | Self::Cohort { text, .. } => text.clone(),
            Self::Terms(terms) => terms.join(", "),
        }
    }
}
