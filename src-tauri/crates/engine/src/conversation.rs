//! A running conversation, and what it remembers between turns.

use std::sync::Arc;

use sage_api::{ErrorCode, Problem, SavedPhrase};
use sage_plan::Reading;
use serde::{Deserialize, Serialize};

use crate::{Engine, Study};

pub struct Conversation {
    pub(crate) id: String,
    pub(crate) study: Arc<Study>,
    pub(crate) state: State,
}

/// Stored with each turn, so that a conversation goes on after a restart.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub last: Option<Answered>,
    pub pending: Option<Pending>,
    /// Choices and corrections, oldest first.
    pub lessons: Vec<SavedPhrase>,
}

/// A question, and the reading that it followed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Asked {
    pub question: String,
    pub previous: Option<Reading>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answered {
    pub asked: Asked,
    pub reading: Reading,
    /// Words that were matched to a term they do not spell, which a correction may give another meaning.
    pub loose_terms: Vec<String>,
}

/// A clarification that waits for its choices.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pending {
    pub asked: Asked,
    /// For each open question, what each choice teaches. "Something else" follows them.
    pub choices: Vec<Vec<SavedPhrase>>,
}

impl Conversation {
    pub fn new(study: Arc<Study>) -> Self {
        Self { id: format!("conv_{}", ulid::Ulid::generate()), study, state: State::default() }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn study(&self) -> &Arc<Study> {
        &self.study
    }
}

impl Engine {
    /// Goes on with a stored conversation, on its study's newest data cut.
    pub fn resume(&self, id: &str) -> Result<Conversation, Problem> {
        let stored = self
            .store
            .conversation(id)?
            .ok_or_else(|| Problem::new(ErrorCode::BadRequest, "That conversation no longer exists."))?;
        let state = serde_json::from_value(stored.memory).map_err(|error| {
            Problem::new(ErrorCode::Storage, format!("That conversation cannot be continued: {error}"))
        })?;
        Ok(Conversation { id: id.to_owned(), study: self.open_study(Some(&stored.summary.study))?, state })
    }
}
