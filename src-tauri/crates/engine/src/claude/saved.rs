//! Replies that are kept with a study, so that the same question gives the same plan without a call.

use sage_api::{Problem, Request};
use sage_plan::notation;
use sha2::{Digest, Sha256};

use crate::conversation::Kept;
use crate::{Engine, Study};

/// Format 1 has a reading as JSON, and format 2 in the notation.
const FORMAT: u32 = 2;

fn key_in(format: u32, model: &str, system: &[String], message: &str) -> String {
    let digest = Sha256::digest(serde_json::json!([model, system, message]).to_string());
    format!("claude-reply-{format}-{}", digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// The same words to the same model, about a study that is described the same way.
pub(super) fn key(model: &str, system: &[String], message: &str) -> String {
    key_in(FORMAT, model, system, message)
}

impl Engine {
    pub(super) fn saved_reply(&self, study: &Study, key: &str) -> Result<Option<Kept>, Problem> {
        Ok(self.store.note(&study.info().study, key)?.and_then(|note| serde_json::from_value(note).ok()))
    }

    /// A reply of format 1 to this message on this data cut. The answer that it led to holds its key and its reading.
    pub(super) fn migrated_reply(
        &self,
        study: &Study,
        model: &str,
        question: &str,
        message: &str,
    ) -> Result<Option<Kept>, Problem> {
        for found in self.store.search_conversations(&study.info().study, question)? {
            for turn in self.store.conversation(&found.id)?.into_iter().flat_map(|stored| stored.turns) {
                let is_asked = matches!(turn.request, Request::Ask(_)) && turn.data_cut == study.info().id;
                let Some(how) = turn.response.methodology.filter(|_| is_asked) else { continue };
                let system = how.claude.map(|used| used.system).unwrap_or_default();
                if let Some(mut kept) = self.saved_reply(study, &key_in(1, model, &system, message))? {
                    let reading = how.reading.and_then(|reading| serde_json::from_value(reading).ok());
                    kept.reply.reading = reading.map(|reading| notation::print(&reading)).unwrap_or_default().into();
                    return Ok(Some(kept));
                }
            }
        }
        Ok(None)
    }
}
