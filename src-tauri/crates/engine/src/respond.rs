//! One turn: a request in, a response out, and both in the trail before the response is shown.

use std::sync::Arc;
use std::time::Instant;

use sage_api::{Amendment, ErrorCode, Problem, Request, Response, ResponseType, Step};
use sage_plan::Reading;
use sage_plan::english::Words;
use sage_reader::{Mode, Outcome};
use sage_store::Turn;

use crate::clarify::{self, Resolved};
use crate::claude::FirstReading;
use crate::conversation::{Answered, Asked, Conversation, Offer, Pending};
use crate::pipeline::{Provenance, Run, resolve, sanitize};
use crate::{Control, Engine, Study, chips, drill, lessons, metadata, monitoring, own_sql, replies, standard};

/// Stands for text that was refused before it could be screened, or because of what it held.
const WITHHELD: &str = "[not kept]";

fn stamped(response: Response) -> Response {
    Response {
        response_id: format!("resp_{}", ulid::Ulid::generate()),
        timestamp: format!("{:.3}", jiff::Timestamp::now()),
        ..response
    }
}

/// The response to input that could not be made into a request.
pub fn refusal(problem: Problem) -> Response {
    stamped(replies::refusal(problem))
}

/// Answers a reading that the reviewer made or accepted.
fn answer_as_given(
    conversation: &mut Conversation,
    asked: Asked,
    reading: Reading,
    mut run: Run,
) -> Result<Response, Problem> {
    let study = run.study;
    let (reading, open) = run.settle(reading);
    let binding = run.step(Step::Resolve, || resolve::bound(study, &reading))?;
    if let Some(choice) = open.filter(|_| !conversation.is_unattended) {
        return Ok(clarify::of_data(&mut conversation.state, asked, Some(reading), choice));
    }
    let response = run.answer(&reading, &binding, Provenance::default())?;
    conversation.state.answered(Answered { asked, reading, ..Answered::default() });
    conversation.state.pending = None;
    Ok(response)
}

impl Engine {
    /// Never fails: whatever goes wrong is a response of type `error`.
    pub fn respond(&self, conversation: &mut Conversation, mut request: Request, control: &Control) -> Response {
        let started = Instant::now();
        if request == Request::Reset(true) {
            *conversation = Conversation::new(Arc::clone(&conversation.study));
        }
        let before = conversation.state.clone();
        let mut response = self.turn(conversation, &request, control).unwrap_or_else(replies::refusal);
        metadata::credit_dictionary(&conversation.state, &mut response);
        if !matches!(request, Request::Drill(_) | Request::Profile(_)) {
            response.lesson = lessons::to_offer(
                &conversation.state.lessons[before.lessons.len().min(conversation.state.lessons.len())..],
                &response,
            );
            conversation.state.offered.clone_from(&response.lesson);
        }
        if let Request::Ask(text) | Request::Sql(text) | Request::Amend(Amendment { ask: text, .. }) = &mut request {
            if response
                .error
                .as_ref()
                .is_some_and(|problem| [ErrorCode::BlockedPhi, ErrorCode::TooLong].contains(&problem.code))
            {
                WITHHELD.clone_into(text);
            }
            response.query.clone_from(text);
        }
        if let (Request::Output(text) | Request::Profile(text), true) = (&mut request, response.query.is_empty()) {
            WITHHELD.clone_into(text);
        }
        let response = stamped(Response { execution_time_ms: started.elapsed().as_secs_f64() * 1000.0, ..response });
        let response = match self.record(conversation, &request, &response) {
            Ok(earlier) => earlier.unwrap_or(response),
            Err(problem) => {
                conversation.state = before;
                Response { query: response.query, ..refusal(problem) }
            }
        };
        crate::log::turn(&response, started.elapsed());
        response
    }

    /// A profile that was read before is not recorded again: the stored one is given, so that it keeps its marks.
    fn record(
        &self,
        conversation: &Conversation,
        request: &Request,
        response: &Response,
    ) -> Result<Option<Response>, Problem> {
        if matches!(request, Request::Reset(_)) {
            return Ok(None);
        }
        let info = conversation.study.info();
        let data_cut = response.methodology.as_ref().map_or(&info.id, |how| &how.data_cut);
        if matches!(request, Request::Profile(_)) && response.methodology.is_some() {
            let is_same = |own: &Response| (&own.data, &own.exhibits) == (&response.data, &response.exhibits);
            let stored = self.store.responses_to(data_cut, &response.query)?.into_iter();
            let last_marked = stored
                .filter(|own| is_same(&own.response))
                .max_by_key(|own| own.reviews.last().map(|mark| mark.trail_entry));
            if let Some(stored) = last_marked {
                return Ok(Some(stored.response));
            }
        }
        let memory =
            serde_json::to_value(&conversation.state).map_err(|error| Problem::new(ErrorCode::Storage, error))?;
        let (conversation_id, study) = (&conversation.id, &info.study);
        self.store.record_turn(&Turn { conversation_id, study, data_cut, request, response, memory: &memory })?;
        Ok(None)
    }

    fn turn(&self, conversation: &mut Conversation, request: &Request, control: &Control) -> Result<Response, Problem> {
        // A look behind a number is taken in the cut that the number is from.
        let data_cut = match request {
            Request::Drill(drill) => self.store.response(&drill.response_id)?.map(|stored| stored.data_cut),
            Request::Profile(_) => control.data_cut.clone(),
            _ => None,
        };
        let study = self.cut_or(data_cut.as_deref(), &conversation.study)?;
        if study.info().study != conversation.study.info().study {
            return Err(Problem::new(
                ErrorCode::BadRequest,
                "That answer is about another study. Open that study first.",
            ));
        }
        let mut run = Run::new(self, &study, control)?;
        run.taught = [self.phrases(&study)?, conversation.state.lessons.clone()].concat();
        match request {
            Request::Reset(true) => Ok(replies::saying(ResponseType::Conversation, "This is a new conversation.")),
            Request::Reset(false) => Ok(replies::saying(ResponseType::Conversation, "The conversation goes on.")),
            Request::Ask(typed) if let Some(id) = sage_plan::standard::cited(typed) => {
                answer_output(conversation, id, run)
            }
            Request::Ask(typed) => {
                let question = run.step(Step::Sanitize, || monitoring::question(&study, typed))?;
                let previous = conversation.state.last.as_ref().map(|last| last.reading.clone());
                run.follows_unanswered = conversation.state.pending.take().is_some();
                self.ask(conversation, Asked { question, previous, chosen: Vec::new() }, run)
            }
            Request::Amend(amendment) => {
                let question = run.step(Step::Sanitize, || monitoring::question(&study, &amendment.ask))?;
                let amended = self.answered(&study, &amendment.response_id)?;
                let previous = Some(amended.reading.clone());
                if conversation.state.last.as_ref().is_none_or(|last| last.reading != amended.reading) {
                    conversation.state.answered(amended);
                }
                conversation.state.pending = None;
                self.ask(conversation, Asked { question, previous, chosen: Vec::new() }, run)
            }
            Request::Choose(ids) => self.choose(conversation, ids, run),
            Request::Sql(sql) => own_sql::answer(sql, run),
            Request::Edit(edit) => {
                let (text, reading) =
                    chips::edited(&self.answered(&study, &edit.response_id)?.reading, &edit.action, study.catalog())?;
                let response = answer_as_given(conversation, Asked::default(), reading, run)?;
                Ok(Response { query: text, ..response })
            }
            Request::Output(id) => answer_output(conversation, id, run),
            Request::Profile(id) => {
                let (query, reading) = standard::profile(&study, id)?;
                // Like a drill-down, it leaves the conversation where it was.
                let binding = run.step(Step::Resolve, || resolve::bound(&study, &reading))?;
                Ok(Response { query, ..run.answer(&reading, &binding, Provenance::default())? })
            }
            Request::Drill(drill) => drill::answer(&self.answered(&study, &drill.response_id)?.reading, drill, run),
        }
    }

    /// A stored answer about this study, with its reading.
    pub(crate) fn answered(&self, study: &Study, response_id: &str) -> Result<Answered, Problem> {
        let refuse = |message| Problem::new(ErrorCode::BadRequest, message);
        let stored = self
            .store
            .response(response_id)?
            .and_then(|stored| Some((stored.response.query, stored.response.methodology?)));
        let (question, methodology) = stored.ok_or_else(|| refuse("There is no answer with that id."))?;
        if methodology.data_cut != study.info().id {
            return Err(refuse("That answer came from another data cut. Ask the question again on this one."));
        }
        let reading = methodology.reading.and_then(|reading| serde_json::from_value(reading).ok());
        let reading =
            reading.ok_or_else(|| refuse("That answer did not come from a question, so it has no parts to open."))?;
        Ok(Answered { asked: Asked { question, ..Asked::default() }, reading, ..Answered::default() })
    }

    fn choose(&self, conversation: &mut Conversation, ids: &[u32], mut run: Run) -> Result<Response, Problem> {
        let refuse = |message: String| Problem::new(ErrorCode::BadRequest, message);
        let Pending { mut asked, choices, offers, given, claude } =
            conversation.state.pending.clone().ok_or_else(|| refuse("No clarification is open.".to_owned()))?;
        let mut sizes: Vec<_> = choices.iter().map(Vec::len).collect();
        let lessons = sizes.first().copied().unwrap_or(0);
        sizes.splice(..sizes.len().min(1), [lessons + offers.len()]);
        if ids.len() > sizes.len() {
            return Err(refuse(format!("That is {} choices for {} open questions.", ids.len(), sizes.len())));
        }
        // "Something else" follows the choices, so its place is their number.
        let place = |(id, size): (&u32, &usize)| {
            let place = (*id as usize).checked_sub(1).filter(|place| place <= size);
            place.ok_or_else(|| refuse(format!("There is no choice {id}.")))
        };
        let places = ids.iter().zip(&sizes).map(place).collect::<Result<Vec<_>, _>>()?;
        conversation.state.pending = None;
        let query = asked.question.clone();
        if places.iter().zip(&sizes).any(|(place, size)| place == size) {
            let reply = replies::saying(ResponseType::Conversation, "Please ask it again in other words.");
            return Ok(Response { query, ..reply });
        }
        for lesson in places.iter().zip(&choices).filter_map(|(place, offered)| offered.get(*place).cloned()) {
            run.taught.push(lesson.clone());
            if lesson.phrase == sage_plan::CONTROL {
                self.store.save_phrase(&run.study.info().study, &lesson)?;
            } else {
                conversation.state.lessons.push(lesson);
            }
        }
        let query = given
            .as_ref()
            .filter(|_| query.is_empty())
            .map_or(query, |given| Words::new(run.study.catalog()).question(given));
        let offered = places.first().and_then(|place| offers.into_iter().nth(place.checked_sub(lessons)?));
        let response = match offered.or(given.map(|given| Offer::Reading(given.into()))) {
            Some(Offer::Reading(reading)) => answer_as_given(conversation, asked, *reading, run),
            Some(Offer::Reply(kept, pick)) => self.answer_picked(conversation, asked, (*kept, pick), claude, run),
            Some(Offer::Meaning(meaning)) => {
                asked.chosen.push(meaning);
                self.ask(conversation, asked, run)
            }
            None => self.ask(conversation, asked, run),
        };
        Ok(Response { query, ..response.unwrap_or_else(replies::refusal) })
    }

    fn ask(&self, conversation: &mut Conversation, asked: Asked, mut run: Run) -> Result<Response, Problem> {
        let (study, cancel) = (run.study, run.cancel());
        let memory = lessons::memory(&run.taught);
        if let Some(resolved) = self.resolve_by_dictionary(&mut conversation.state, &asked, &memory, &mut run)? {
            return self.answer_by_either(
                conversation,
                asked,
                FirstReading { resolved, is_partial: false, memory },
                run,
            );
        }
        let outcome = run.step(Step::Extract, || asked.read(study, &memory));
        let is_new = matches!(&outcome, Outcome::Read(understood) if understood.mode == Mode::New);
        let is_partial = matches!(&outcome, Outcome::Read(understood) if understood.is_partial());
        let resolved = run.step(Step::Resolve, || clarify::resolve(study, &asked, outcome, memory.clone(), cancel));
        // While a new question waits on its clarification, "of those" must not reach past it to an older answer.
        if is_new && matches!(resolved, Resolved::Unsure(..)) {
            conversation.state.last = None;
        }
        self.answer_by_either(conversation, asked, FirstReading { resolved, is_partial, memory }, run)
    }
}

fn answer_output(conversation: &mut Conversation, id: &str, run: Run) -> Result<Response, Problem> {
    let (query, reading) = standard::picked(run.study, id)?;
    let response = reading.and_then(|reading| answer_as_given(conversation, Asked::default(), reading, run));
    Ok(Response { query, ..response.unwrap_or_else(replies::refusal) })
}

impl Study {
    /// A question's links, ranked readings and plan, for whoever debugs a miss.
    pub fn explain(&self, question: &str, saved: &[sage_api::SavedPhrase]) -> Result<String, Problem> {
        let (question, memory) = (sanitize::question(self, question)?, lessons::memory(saved));
        let outcome = match self.reader().read(&question, None, &memory) {
            Outcome::Read(understood) => {
                let doubts: String =
                    understood.doubts.iter().map(|doubt| format!("Doubt\n  {}\n", doubt.question)).collect();
                let plan = resolve::bound(self, &understood.reading).map(|binding| {
                    format!("{}\nSQL\n{}", serde_json::json!(binding.plan), sage_plan::sql::query(&binding.plan))
                });
                format!(
                    "{doubts}Reading\n{}\nPlan\n{}",
                    sage_plan::notation::print(&understood.reading),
                    plan.unwrap_or_else(|problem| problem.message)
                )
            }
            other => format!("{other:?}"),
        };
        Ok(format!("{}{outcome}", self.reader().explain(&question, None, &memory)))
    }
}
