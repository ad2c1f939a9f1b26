use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Request, Response};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConversationSummary {
    pub id: String,
    pub study: String,
    /// The first question, until the reviewer renames it. Empty while nothing has been asked.
    pub title: String,
    pub created_at: String,
    /// The time of the latest turn.
    pub updated_at: String,
    pub turns: u32,
}

/// A response as it was shown, with what an auditor needs to place it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StoredResponse {
    pub response: Response,
    pub request: Request,
    pub conversation_id: String,
    pub study: String,
    pub data_cut: String,
    pub os_user: String,
    pub app_version: String,
    pub recorded_at: String,
    /// The number of the trail entry that covers this response.
    pub trail_entry: u32,
    pub trail_hash: String,
    /// Oldest first. The last one stands.
    pub reviews: Vec<ReviewMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ReviewMark {
    pub status: ReviewStatus,
    pub note: String,
    pub os_user: String,
    pub recorded_at: String,
    pub trail_entry: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewStatus {
    Reviewed,
    Queried,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrailEntry {
    /// From 1, with no gaps.
    pub number: u32,
    /// UTC, as RFC 3339.
    pub recorded_at: String,
    pub os_user: String,
    pub app_version: String,
    pub kind: TrailKind,
    pub study: Option<String>,
    pub data_cut: Option<String>,
    pub conversation_id: Option<String>,
    pub response_id: Option<String>,
    /// For a turn of a conversation, the SHA-256 of its stored request and response.
    pub turn_hash: Option<String>,
    pub details: serde_json::Value,
    pub previous_hash: String,
    pub hash: String,
    /// The stored response that `response_id` names. It is looked up, and is no part of the entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub about: Option<AnswerLink>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AnswerLink {
    pub query: String,
    pub conversation_id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrailKind {
    Import,
    Question,
    Choice,
    Edit,
    Sql,
    Correction,
    Settings,
    Export,
    Review,
    Replay,
    Rename,
    Delete,
    /// The hash of a data cut whose import did not record it.
    Seal,
    /// A data cut taken out of use, or put back.
    Withdraw,
    Archive,
    Backup,
    Restore,
    /// `sage.head` was lost, and written anew.
    Witness,
    /// A subject marked as reviewed or queried.
    Subject,
    /// A colleague's hand-over file taken in.
    TakeOver,
}

/// Which trail entries to list. An entry must meet every part that is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TrailFilter {
    /// Empty for every kind.
    pub kinds: Vec<TrailKind>,
    pub study: Option<String>,
    pub os_user: Option<String>,
    pub conversation_id: Option<String>,
    pub response_id: Option<String>,
    /// The first UTC day, as YYYY-MM-DD.
    pub from: Option<String>,
    /// The last UTC day, as YYYY-MM-DD.
    pub to: Option<String>,
    /// Text in the details. The letters A to Z match in either case.
    pub text: Option<String>,
    /// Where the page starts: the last page's [`TrailPage::next`].
    pub before: Option<u32>,
    /// The most entries in a page, or `None` for all of them.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrailPage {
    /// Newest first.
    pub entries: Vec<TrailEntry>,
    /// How many entries meet the filter, over all pages.
    pub total: u32,
    /// The [`TrailFilter::before`] of the next page, if there is one.
    pub next: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrailVerdict {
    /// How many entries are sound, counting from the first.
    pub entries: u32,
    /// The hash of the last of those. Kept somewhere else, it shows later that none of them was rewritten.
    pub hash: String,
    /// `None` if the whole trail is intact.
    pub fault: Option<TrailFault>,
    /// Each data cut that was changed or is missing, in a sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub bad_cuts: Vec<String>,
    /// What the check could not show.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
}

impl TrailVerdict {
    pub fn faults(&self) -> Vec<String> {
        self.fault.iter().map(|fault| &fault.message).chain(&self.bad_cuts).cloned().collect()
    }
}

/// The first bad entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TrailFault {
    pub entry: u32,
    pub kind: TrailFaultKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TrailFaultKind {
    Changed,
    Removed,
    /// It does not follow the entry before it.
    OutOfOrder,
    /// The request or response that it covers was changed or removed.
    ResponseChanged,
    /// It and every later entry are gone.
    CutOff,
    /// The chain holds together, but is not the one that SAGE wrote.
    Replaced,
    /// `sage.head` is missing or unreadable, so nothing shows whether later entries were cut off.
    Unwitnessed,
}
