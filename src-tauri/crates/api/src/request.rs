use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Row;

/// One turn of a conversation. As JSON, an object with one key: `{"ask": "..."}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Ask(String),
    /// A choice's id for each open clarification question, in order.
    Choose(Vec<u32>),
    /// The reviewer's own SQL.
    Sql(String),
    /// Starts a new conversation.
    Reset(bool),
    Edit(Edit),
    Amend(Amendment),
    Drill(Drill),
    /// The id of a [`crate::StandardOutput`].
    Output(String),
    /// The profile of the subject with this id.
    Profile(String),
}

/// A change to what an earlier answer was understood as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Edit {
    pub response_id: String,
    /// The id of one of that answer's [`crate::ChipAction`]s.
    pub action: String,
}

/// A follow-up or a correction of one earlier answer, whatever has been asked since.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Amendment {
    pub response_id: String,
    pub ask: String,
}

/// A look behind one of an earlier answer's numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Drill {
    pub response_id: String,
    /// The row of that answer's `data` whose subjects to list, or `None` for all of them.
    #[serde(default)]
    pub row: Option<Row>,
    /// Lists this subject's source rows instead.
    #[serde(default)]
    pub subject: Option<String>,
    /// Which of the row's numbers to open, if not its count of subjects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub part: Option<DrillPart>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DrillPart {
    /// Everything that the row's percent is of: subjects, or records where it is a percent of records.
    Denominator,
    /// The counted records themselves, of every subject.
    Records,
    /// The subjects of a time-to-event answer who had the event.
    Events,
    /// The subjects of a time-to-event answer who did not.
    Censored,
}

/// Who reads a question.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ReaderChoice {
    /// Both the built-in reader and Claude, who check each other.
    #[default]
    Auto,
    BuiltIn,
    Claude,
}
