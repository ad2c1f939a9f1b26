//! A running conversation, and what it remembers between turns.

use std::sync::Arc;

use sage_api::{ClaudeUse, Entity, ErrorCode, Problem, SavedPhrase};
use sage_claude::{Earlier, Mask, Reply};
use sage_plan::Reading;
use sage_reader::{Memory, Outcome};
use serde::{Deserialize, Serialize};

use crate::pipeline::Recovery;
use crate::{Engine, Study};

/// How many answered questions Claude is told about.
const MOST_EARLIER: usize = 3;

pub struct Conversation {
    pub(crate) id: String,
    pub(crate) study: Arc<Study>,
    pub(crate) state: State,
    /// Whether nobody is there to answer a question, as while a review pack is made.
    pub(crate) is_unattended: bool,
}

/// Stored with each turn, so that a conversation goes on after a restart.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub last: Option<Answered>,
    pub pending: Option<Pending>,
    /// Choices and corrections, oldest first.
    pub lessons: Vec<SavedPhrase>,
    /// The lesson of the last turn, which "remember that" saves.
    #[serde(default)]
    pub offered: Option<SavedPhrase>,
    /// The latest answered questions, oldest first.
    pub earlier: Vec<Earlier>,
    /// What each placeholder that was sent to Claude stands for.
    pub mask: Mask,
    /// The names that were read by MedDRA.
    pub dictionary: Vec<DictionaryUse>,
}

impl State {
    pub fn answered(&mut self, answered: Answered) {
        let (question, reading) = (answered.asked.question.clone(), answered.reading.clone().into());
        self.note(Earlier::Planned { question, reading });
        self.last = Some(answered);
    }

    pub fn note(&mut self, earlier: Earlier) {
        self.earlier.push(earlier);
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_EARLIER));
    }
}

/// A question, and the reading that it followed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Asked {
    pub question: String,
    pub previous: Option<Reading>,
    /// The meanings that the reviewer chose when Claude asked about it.
    pub chosen: Vec<String>,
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
    /// Whole readings, which follow the `choices` of a single question or stand in their place.
    pub offers: Vec<Offer>,
    /// The reading to answer once the choices are made, where it did not come from the question's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Reading>,
    /// What was sent to Claude to come to the offers.
    pub claude: Option<ClaudeUse>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Offer {
    /// A reading that the built-in reader was not sure of.
    Reading(Box<Reading>),
    /// A meaning that Claude offered, as it wrote it.
    Meaning(String),
    Reply(Box<Kept>, Pick),
}

/// A reply as it is saved, with its placeholders.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub reply: Reply,
    pub recovery: Option<Recovery>,
}

/// What the reviewer chose of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pick {
    Reading,
    Sql,
    /// Claude was unsure, and the reviewer says that it understood.
    Confirmed,
}

/// A name that the conversation took from the dictionary. It is kept, since follow-ups and edits rest on it too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct DictionaryUse {
    pub entity: Entity,
    pub statement: String,
    pub warnings: Vec<String>,
    /// The reading's lists of terms that came from it.
    pub lists: Vec<Vec<String>>,
}

impl Asked {
    pub fn read(&self, study: &Study, memory: &Memory) -> Outcome {
        study.reader().read(&self.question, self.previous.as_ref(), memory)
    }
}

impl Conversation {
    pub fn new(study: Arc<Study>) -> Self {
        Self { id: format!("conv_{}", ulid::Ulid::generate()), study, state: State::default(), is_unattended: false }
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
        Ok(Conversation {
            id: id.to_owned(),
            state,
            ..Conversation::new(self.open_study(Some(&stored.summary.study))?)
        })
    }
}
