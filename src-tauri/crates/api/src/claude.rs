use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Everything that went to Claude for one response.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ClaudeUse {
    pub model: String,
    /// The host that was called.
    pub host: String,
    /// The system prompt, word for word: the rules, then the study's description. Empty if nothing was sent.
    pub system: Vec<String>,
    /// Empty where an earlier reply was used again.
    pub calls: Vec<ClaudeCall>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ClaudeCall {
    /// The message that followed the system prompt, word for word.
    pub sent: String,
    pub reply: Option<String>,
    pub request_id: Option<String>,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Tokens {
    /// Input that was neither read from the prompt cache nor written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_written: u64,
    pub output: u64,
}

/// Whether there is an API key. The key itself is in no type of this crate.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct KeyStatus {
    pub state: KeyState,
    /// What it means, and what to do next.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KeyState {
    Saved,
    /// `ANTHROPIC_API_KEY` is set, and wins over the keychain.
    FromEnvironment,
    NoKey,
    NoKeychain,
    Locked,
}

/// A model that SAGE can use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ClaudeModel {
    pub id: String,
    pub name: String,
    pub retires_at: Option<String>,
}

/// What the reviewer lets Claude be told of one study.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Sharing {
    /// `None` until the reviewer has seen what would be sent.
    pub is_allowed: Option<bool>,
    /// The sponsor's own columns whose values may be sent, each as `DATASET.COLUMN`.
    pub columns: Vec<String>,
}

/// What would be sent of a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SharingPreview {
    pub sharing: Sharing,
    /// The study's description, word for word.
    pub description: String,
    pub own_columns: Vec<OwnColumn>,
}

/// A sponsor's own text column, whose values are sent only if the reviewer allows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct OwnColumn {
    /// `DATASET.COLUMN`.
    pub name: String,
    pub label: String,
    pub values: Vec<String>,
}
