//! A turn as the window takes it.

use std::sync::Arc;

use sage_api::{ErrorCode, Exchange, Problem, Request, StoredResponse, Understanding};
use sage_reader::Outcome;

use super::instead;
use crate::{Control, Conversation, Engine, Study, lessons};

impl Engine {
    /// Answers in the conversation `id`, or in a new one, on the data cut that the window shows.
    ///
    /// `current` keeps the conversation between turns, so that it is read from the store only once.
    pub fn exchange(
        &self,
        current: &mut Option<Conversation>,
        study: Arc<Study>,
        id: Option<&str>,
        request: Request,
        control: &Control,
    ) -> Result<Exchange, Problem> {
        let mut conversation = match (id, current.take()) {
            (None, _) => Conversation::new(Arc::clone(&study)),
            (Some(id), Some(kept)) if kept.id == id => kept,
            // Profiles that were all read before have left their conversation unsaved.
            (Some(id), _) if matches!(request, Request::Profile(_)) && self.store.conversation(id)?.is_none() => {
                Conversation::new(Arc::clone(&study))
            }
            (Some(id), _) => self.resume(id)?,
        };
        if conversation.study.info().study == study.info().study {
            conversation.study = study;
        }
        let (conversation, is_profile) = (current.insert(conversation), matches!(request, Request::Profile(_)));

        let mut response = self.respond(conversation, request, control);
        if response.error.as_ref().is_some_and(|problem| problem.code == ErrorCode::NotInStudy) {
            let offers = self.offers_after_refusal(conversation, &response.query);
            response.suggestions.extend(offers);
        }

        let stored = is_profile.then(|| self.store.response(&response.response_id)).transpose()?.flatten();
        let reviews = stored.map(|stored| stored.reviews).unwrap_or_default();
        Ok(Exchange { conversation_id: conversation.id.clone(), response, reviews })
    }

    /// What the built-in reader makes of a question so far. Nothing is run, recorded or sent.
    pub fn understanding(
        &self,
        study: &Study,
        current: &mut Option<Conversation>,
        id: Option<&str>,
        typed: &str,
    ) -> Option<Understanding> {
        let question = crate::pipeline::sanitize::question(study, typed).ok()?;
        if let Some(id) = id.filter(|id| current.as_ref().is_none_or(|kept| kept.id != *id)) {
            *current = self.resume(id).ok();
        }
        let state = current.as_ref().filter(|_| id.is_some()).map(|own| own.state.clone()).unwrap_or_default();
        let memory = lessons::memory(self.phrases(study).iter().flatten().chain(&state.lessons));
        let Outcome::Read(read) =
            study.reader().read(&question, state.last.as_ref().map(|last| &last.reading), &memory)
        else {
            return None;
        };
        Some(Understanding { restated: crate::clarify::described(study, &read.reading), unplaced: read.unplaced })
    }

    /// A saved conversation's turns, each with its exhibits.
    pub fn turns(&self, conversation: &str) -> Result<Vec<StoredResponse>, Problem> {
        let mut turns = self.store.conversation(conversation)?.map_or(Vec::new(), |found| found.turns);
        let mut opened = Default::default();
        for turn in &mut turns {
            let late = self.late_exhibits(turn, &mut opened);
            turn.response.exhibits.extend(late);
        }
        Ok(turns)
    }

    fn offers_after_refusal(&self, conversation: &Conversation, question: &str) -> Vec<String> {
        let Conversation { study, state, .. } = conversation;
        let memory = lessons::memory(self.phrases(study).iter().flatten().chain(&state.lessons));
        match study.reader().read(question, state.last.as_ref().map(|last| &last.reading), &memory) {
            Outcome::Read(understood) if !understood.is_partial() => {
                instead::on_the_other_scale(&understood.reading, study.catalog())
            }
            _ => Vec::new(),
        }
    }
}
