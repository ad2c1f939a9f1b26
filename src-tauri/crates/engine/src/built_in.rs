//! Answers a question as the built-in reader read it, or asks about it.

use sage_api::{Problem, Response, ResponseType, Step};
use sage_plan::english::Words;
use sage_reader::{Mode, Outcome};

use crate::clarify::{self, LEAST_UNDERSTANDING, Resolved};
use crate::conversation::{Answered, Asked, Conversation, Offer, Pending};
use crate::pipeline::{Run, extract, resolve};
use crate::{Engine, lessons, replies};

/// A question of so few words may lean on the last one without saying so.
const MOST_TERSE: usize = 3;
const UNANSWERED: &str = "The question before this one was left open, so nothing in it was carried over.";

impl Engine {
    pub(crate) fn answer_built_in(
        &self,
        conversation: &mut Conversation,
        asked: Asked,
        resolved: Resolved,
        mut run: Run,
    ) -> Result<Response, Problem> {
        let study = run.study;
        let (understood, moot) = match resolved {
            Resolved::Sure(understood, moot) => (understood, moot),
            Resolved::Unsure(clarification, choices) => {
                conversation.state.pending = Some(Pending { asked, choices, ..Pending::default() });
                return Ok(clarify::asking(clarification));
            }
            Resolved::NotAQuestion(Outcome::Remember) => {
                return Ok(replies::saying(ResponseType::Conversation, self.remember(conversation)?));
            }
            Resolved::NotAQuestion(outcome) => return Ok(replies::to(outcome, study)),
        };
        let (reading, open) = run.settle(understood.reading.clone());
        let binding = run.step(Step::Resolve, || resolve::bound(study, &reading))?;
        let state = &mut conversation.state;
        if understood.understanding < LEAST_UNDERSTANDING {
            let restated = Words::new(study.catalog()).question(&understood.reading);
            return Ok(clarify::confirm(state, asked, restated, Offer::Reading(understood.reading.into())));
        }
        if let Some(choice) = open {
            state.last.take_if(|_| understood.mode == Mode::New);
            return Ok(clarify::of_data(state, asked, None, choice));
        }
        if run.follows_unanswered && (understood.mode != Mode::New || understood.spans.len() <= MOST_TERSE) {
            run.doubts.push(UNANSWERED.to_owned());
        }
        let saved = self.phrases(study)?;
        let credits = understood
            .remembered
            .iter()
            .map(|(phrase, meaning)| lessons::credit(phrase, meaning, &saved, &state.lessons))
            .collect();
        let mut response =
            run.answer(&reading, &binding, extract::provenance(&asked.question, &understood, moot, credits))?;
        crate::wording::tie(&mut response, &asked.question, &understood);
        let lesson =
            state.last.as_ref().and_then(|last| lessons::of_correction(study, last, &asked.question, &understood));
        state.lessons.extend(lesson);
        let loose_terms = understood
            .matches
            .iter()
            .filter(|found| found.is_term && found.method != "exact")
            .map(|found| found.words.clone())
            .collect();
        state.answered(Answered { asked, reading, loose_terms });
        Ok(response)
    }
}
