//! A turn as the window takes it.

use std::sync::Arc;

use sage_api::{Exchange, Problem, Request};

use crate::{Control, Conversation, Engine, Study};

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
            (Some(id), _) => self.resume(id)?,
        };
        if conversation.study.info().study == study.info().study {
            conversation.study = study;
        }
        let conversation = current.insert(conversation);
        let known = conversation.state.lessons.len();
        let response = self.respond(conversation, request, control);
        let lesson = conversation.state.lessons.get(known..).and_then(<[_]>::last).cloned();
        Ok(Exchange { conversation_id: conversation.id.clone(), response, lesson })
    }
}
