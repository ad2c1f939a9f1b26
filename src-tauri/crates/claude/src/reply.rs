//! What Claude replies.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Mask;

/// Its texts hold placeholders until [`Reply::restored`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The question in full, with whatever it took from earlier ones.
    pub restated: String,
    /// Whether the question means the same whatever came before it.
    self_contained: bool,
    #[serde(deserialize_with = "any_case")]
    pub action: Action,
    /// What Claude asks, or what the study lacks.
    pub message: String,
    choices: Vec<Line>,
    pub terms: Vec<TermMatch>,
    pub population: String,
    assumptions: Vec<Line>,
    pub sql: String,
    /// Text in the notation. Replies of format 1, which a stored conversation may hold, have an object here.
    pub reading: Value,
    confidence: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Answer,
    Ask,
    NotInStudy,
    Decline,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Line {
    text: String,
}

/// Words of the question, and the study's values that Claude took them as.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TermMatch {
    pub words: String,
    pub values: Vec<String>,
    #[serde(deserialize_with = "any_case")]
    how: How,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Exact,
    Synonym,
    Spelling,
    Judgement,
    NeverRecorded,
}

impl TermMatch {
    /// The match in a reviewer's words, and its score.
    pub fn method(&self) -> (&'static str, u8) {
        match self.how {
            How::Exact => ("exact", 100),
            How::Synonym => ("synonym", 100),
            How::Spelling => ("spelling", 95),
            How::NeverRecorded => ("meaning alone", 95),
            How::Judgement => ("Claude's judgement", 85),
        }
    }

    pub fn is_never_recorded(&self) -> bool {
        self.how == How::NeverRecorded
    }
}

/// Some models write an enum's value in another case.
fn any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    serde_json::from_value(String::deserialize(deserializer)?.to_lowercase().into()).map_err(D::Error::custom)
}

impl Reply {
    /// How sure Claude says it is, from 0 to 100.
    pub fn confidence(&self) -> u8 {
        self.confidence.clamp(0, 100) as u8
    }

    /// Whether the reply holds for `message` in any conversation: it takes neither meaning nor placeholder from one.
    pub fn stands_alone(&self, message: &str) -> bool {
        let json = serde_json::json!(self).to_string();
        self.self_contained && crate::mask::placeholders(&json).all(|placeholder| message.contains(placeholder))
    }

    pub fn choices(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().map(|line| line.text.as_str())
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &str> {
        self.assumptions.iter().map(|line| line.text.as_str())
    }

    pub fn reading(&self) -> Option<&str> {
        self.reading.as_str().filter(|text| !text.trim().is_empty())
    }

    /// The reply with what each placeholder stood for. `None` if it uses a placeholder that was never given.
    pub fn restored(&self, mask: &Mask) -> Option<Self> {
        let mut json = serde_json::to_value(self).ok()?;
        let mut is_whole = true;
        crate::mask::each_text(&mut json, &mut |text| match mask.restore(text, str::to_owned) {
            Some(restored) => *text = restored,
            None => is_whole = false,
        });
        let sql = mask.restore(&self.sql, |value| value.replace('\'', "''")).filter(|_| is_whole)?;
        let in_quotes = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"");
        let reading = mask.restore(self.reading().unwrap_or_default(), in_quotes)?.into();
        Some(Self { sql, reading, ..serde_json::from_value(json).ok()? })
    }
}
