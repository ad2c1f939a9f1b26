//! What an auditor needs of stored answers: exports, replay, data cuts, reruns and review marks.

mod compare;
mod corrected;
mod export;
mod narratives;
mod pack;
mod replay;
mod rerun;
mod reworded;
mod save;
mod shown;
mod subjects;
mod whole;

pub use pack::PACK_FORMATS;
use sage_api::{ErrorCode, Problem, ReviewMark, ReviewStatus, Selection, StoredResponse};
use sage_store::Conversation;
pub(crate) use save::{Draft, Drafts};
pub(crate) use subjects::Behind;

use crate::Engine;

const LONGEST_NOTE: usize = 2_000;

pub(crate) fn checked_note(status: ReviewStatus, note: &str) -> Result<&str, Problem> {
    match note.trim() {
        "" if status == ReviewStatus::Queried => Err(refuse("A query needs a note that says what is in question.")),
        long if long.chars().count() > LONGEST_NOTE => {
            Err(Problem::new(ErrorCode::TooLong, format!("A note may hold {LONGEST_NOTE} characters.")))
        }
        note => Ok(note),
    }
}

pub(crate) fn refuse(message: impl std::fmt::Display) -> Problem {
    Problem::new(ErrorCode::BadRequest, message)
}

pub(crate) fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

impl Engine {
    /// Marks an answer. A query must say what is in question.
    pub fn mark(&self, response_id: &str, status: ReviewStatus, note: &str) -> Result<ReviewMark, Problem> {
        if self.stored_response(response_id)?.response.methodology.is_none() {
            return Err(refuse(format!("{response_id} is not an answer, so it cannot be marked.")));
        }
        Ok(self.store.mark(response_id, status, checked_note(status, note)?)?)
    }

    /// What an id names: a conversation if there is one by that id, else a response.
    pub fn selection(&self, id: &str) -> Result<Selection, Problem> {
        let is_conversation = self.store.conversation(id)?.is_some();
        Ok(if is_conversation { Selection::Conversation(id.to_owned()) } else { Selection::Response(id.to_owned()) })
    }

    pub(crate) fn stored_response(&self, id: &str) -> Result<StoredResponse, Problem> {
        self.store.response(id)?.ok_or_else(|| refuse(format!("There is no response with the id {id}.")))
    }

    /// The whole conversation that a selection is in.
    fn conversation_of(&self, selection: &Selection) -> Result<Conversation, Problem> {
        let id = match selection {
            Selection::Conversation(id) => id.clone(),
            Selection::Response(id) => self.stored_response(id)?.conversation_id,
        };
        self.store.conversation(&id)?.ok_or_else(|| refuse(format!("There is no conversation with the id {id}.")))
    }
}

fn is_selected(selection: &Selection, turn: &StoredResponse) -> bool {
    !matches!(selection, Selection::Response(id) if *id != turn.response.response_id)
}
