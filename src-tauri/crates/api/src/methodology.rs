use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ClaudeUse, Row};

/// How an answer was made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Methodology {
    pub data_source: String,
    pub population: String,
    pub filters_applied: Vec<String>,
    /// Runs unchanged in stock DuckDB on the data cut's file.
    pub sql: String,
    pub entities: Vec<Entity>,
    /// Each clinical default that the answer leaned on.
    pub defaults: Vec<String>,
    /// Lead-ins, remarks, and words that the reviewer agreed to leave out.
    pub ignored_words: Vec<String>,
    /// Earlier choices, corrections and saved words that shaped the reading.
    pub corrections_applied: Vec<String>,
    /// The question as SAGE understood it.
    pub restated: String,
    /// `built-in`, `claude`, or `reviewer` for their own SQL.
    pub reader: String,
    /// What came of a second reader's check, where Claude was turned on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub second_reader: Option<SecondReader>,
    pub study: String,
    pub data_cut: String,
    pub synthetic: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub blinded: bool,
    /// The versioned plan that the SQL was written from.
    pub plan: Option<serde_json::Value>,
    /// The reading that the plan was bound from, which follow-ups and edits change.
    pub reading: Option<serde_json::Value>,
    /// The plans of an answer that has several. `sql` is then all of their queries, and `plan` is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Part>>", optional)]
    pub parts: Vec<Part>,
    /// The query for each subject's own values, where the statistics were worked out from those.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub values_sql: Option<String>,
    /// The formula of the statistical model, in the columns of `values_sql`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub model: Option<String>,
    /// Each statistical method that was applied to what the SQL gives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub methods: Vec<String>,
    pub steps: Vec<StepTime>,
    /// What was sent to Claude, if it was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub claude: Option<ClaudeUse>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SecondReader {
    /// The built-in reader and Claude came to the same numbers.
    Agreed,
    /// Claude could not be asked.
    Unchecked,
}

/// One plan of a standard output.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Part {
    pub title: String,
    pub sql: String,
    pub plan: serde_json::Value,
    /// The result of a part that is not in the answer's `data`, such as subtotals.
    pub rows: Option<Vec<Row>>,
    /// Whether its measures stand on the same rows of `data` as the other parts', where their groups allow.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_beside: bool,
}

/// How words of the question were matched to the study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Entity {
    pub text: String,
    pub resolved: String,
    /// In a reviewer's words: `exact`, `synonym`, `spelling` and so on.
    pub method: String,
    pub score: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepTime {
    pub step: Step,
    pub ms: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Sanitize,
    Extract,
    /// Asking Claude.
    Consult,
    Resolve,
    Context,
    Generate,
    Validate,
    Execute,
    Verify,
    Score,
    Explain,
}
