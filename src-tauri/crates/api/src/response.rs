use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Check, ClaudeUse, ConfidenceLevel, Exhibit, Methodology, SavedPhrase, Signals};

/// One row of a result, with its columns in order.
pub type Row = serde_json::Map<String, serde_json::Value>;

/// The reply to any [`crate::Request`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Response {
    pub response_id: String,
    pub query: String,
    #[serde(rename = "type")]
    pub kind: ResponseType,
    pub timestamp: String,
    /// Plain text. A pair of `**` marks emphasis, and nothing else is markup.
    pub answer: Option<String>,
    /// One row a group, with no total rows.
    pub data: Option<Vec<Row>>,
    /// What each column of `data` holds.
    pub columns: Vec<ResultColumn>,
    /// The measures over all groups together.
    pub totals: Option<Row>,
    /// The result laid out as tables, figures and text. This is what the window and each export show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Exhibit>>", optional)]
    pub exhibits: Vec<Exhibit>,
    /// Whether `data` was cut at the row limit.
    pub truncated: bool,
    /// Ways in which the data could mislead, to be shown next to the number.
    pub warnings: Vec<String>,
    pub confidence_score: u8,
    pub confidence_level: ConfidenceLevel,
    pub confidence_explanation: String,
    pub confidence_components: Signals,
    /// Why the score is below the weighted sum of its signals.
    pub confidence_cap: Option<String>,
    pub verification: Vec<Check>,
    pub understood_as: Vec<Chip>,
    /// The question, cut where its words pass from one chip to another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Stretch>>", optional)]
    pub read_as: Vec<Stretch>,
    /// What this turn taught, which "remember that" would save for the study.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub lesson: Option<SavedPhrase>,
    pub methodology: Option<Methodology>,
    pub clarification: Option<Clarification>,
    pub error: Option<Problem>,
    /// Questions to ask next.
    pub suggestions: Vec<String>,
    pub execution_time_ms: f64,
    pub cached: bool,
    /// What was sent to Claude, where there is no methodology to hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub claude: Option<ClaudeUse>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ResponseType {
    Answer,
    Clarification,
    Error,
    Greeting,
    Help,
    #[default]
    Conversation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ResultColumn {
    /// The key in each row.
    pub name: String,
    pub label: String,
    pub purpose: ColumnPurpose,
    pub unit: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ColumnPurpose {
    Arm,
    Visit,
    /// Any other column that identifies a group.
    Group,
    SubjectId,
    /// A computed number, under one of the contract's measure names.
    Measure,
    /// A value of a listed subject or record.
    Detail,
}

/// Some of a question's words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Stretch {
    pub text: String,
    /// The place in `understood_as` of the chip that they gave.
    pub chip: Option<usize>,
    /// Whether they played no part.
    pub is_set_aside: bool,
}

/// One part of what a question was understood as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Chip {
    pub kind: ChipKind,
    pub text: String,
    pub actions: Vec<ChipAction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChipKind {
    Measure,
    Population,
    Condition,
    Grouping,
    /// A clinical default that the question left open.
    Default,
    /// Not yet part of the question: its actions add a condition or a grouping.
    Add,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ChipAction {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Clarification {
    pub message: String,
    pub options: Vec<OpenQuestion>,
    pub suggested_rephrasing: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct OpenQuestion {
    pub question: String,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub id: u32,
    pub text: String,
}

/// Why a request or a command failed. Programs act on the code; the message says what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub code: ErrorCode,
    pub message: String,
}

impl Problem {
    pub fn new(code: ErrorCode, message: impl std::fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BlockedPhi,
    BlockedInjection,
    BlockedSql,
    NotInStudy,
    /// The words were understood, but no plan expresses what they ask.
    Unsupported,
    TooLong,
    Timeout,
    Cancelled,
    BadRequest,
    QueryFailed,
    ImportFailed,
    UnknownStudy,
    /// A data cut was changed, is missing or was withdrawn.
    BadCut,
    /// It would lose or mix something. The same request goes through once it is confirmed.
    NeedsConfirmation,
    Storage,
    /// No API key is saved, or the keychain cannot give it.
    NoApiKey,
    /// Claude could not be reached, or gave nothing that could be used.
    ClaudeFailed,
}
