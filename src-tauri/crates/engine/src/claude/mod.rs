//! Claude as a second reader: when it is asked, and what becomes of the two readings.

mod account;
mod agreement;
mod consult;
mod derive;
mod present;
mod saved;

use sage_api::{ClaudeUse, ErrorCode, Problem, ReaderChoice, Response, SecondReader};
use sage_claude::Earlier;
use sage_plan::Reading;
use sage_reader::{Memory, Mode, Outcome};

use crate::clarify::{self, LEAST_UNDERSTANDING, Resolved};
use crate::conversation::{Asked, Conversation, Kept, Offer, Pick};
use crate::pipeline::Run;
use crate::pipeline::choices;
use crate::{Engine, Study, replies};

/// What the built-in reader made of a question.
pub(crate) struct FirstReading {
    pub resolved: Resolved,
    /// Whether it has words that it could not place.
    pub is_partial: bool,
    pub memory: Memory,
}

impl FirstReading {
    /// Its reading, if it has one that it would answer by.
    fn complete(&self, run: &Run) -> Option<Reading> {
        let Resolved::Sure(understood, _) = &self.resolved else { return None };
        let reading = choices::as_taught(run.study, understood.reading.clone(), &run.taught);
        let binds = sage_plan::bind(&reading, run.study.catalog()).is_ok();
        (binds && understood.understanding >= LEAST_UNDERSTANDING).then_some(reading)
    }

    /// Whether it read every word, and found that they have several meanings.
    fn found_ambiguity(&self) -> bool {
        matches!(self.resolved, Resolved::Unsure(..)) && !self.is_partial
    }

    fn is_small_talk(&self) -> bool {
        use Outcome::{Contents, Greeting, Help, Remember, Thanks};
        matches!(self.resolved, Resolved::NotAQuestion(Greeting | Thanks | Help | Remember | Contents(_)))
    }

    /// Where it understood too little, a question back would pass an outage off as the reviewer's fault.
    fn can_stand_in(&self) -> bool {
        !self.is_partial && !matches!(self.resolved, Resolved::NotAQuestion(Outcome::Unclear))
    }
}

/// Whether the built-in reader would take a question as a follow-up.
fn refers_back(study: &Study, asked: &Asked, memory: &Memory) -> bool {
    let previous = asked.previous.clone().unwrap_or_default();
    match study.reader().read(&asked.question, Some(&previous), memory) {
        Outcome::Read(understood) => understood.mode != Mode::New,
        other => other == Outcome::NoAntecedent,
    }
}

/// Puts what was sent where a reviewer will look for it.
fn with_use(mut response: Response, used: Option<ClaudeUse>) -> Response {
    *response.methodology.as_mut().map_or(&mut response.claude, |methodology| &mut methodology.claude) = used;
    response
}

fn unchecked(mut response: Response, problem: &Problem) -> Response {
    let warning = format!("This was not checked by Claude. {problem}");
    response.methodology.iter_mut().for_each(|how| how.second_reader = Some(SecondReader::Unchecked));
    response.clarification.iter_mut().for_each(|asked| asked.message += &format!(" {warning}"));
    response.warnings.push(warning);
    response
}

impl Engine {
    fn reader_for(&self, run: &Run) -> Result<ReaderChoice, Problem> {
        let reader = self.store.settings()?.reader_in_force();
        let is_allowed = || Ok::<_, Problem>(self.sharing(run.study)?.is_allowed.unwrap_or(!run.control.needs_preview));
        Ok(match run.control.reader {
            Some(chosen) => chosen,
            None if reader != ReaderChoice::BuiltIn && is_allowed()? => reader,
            None => ReaderChoice::BuiltIn,
        })
    }

    pub(crate) fn answer_by_either(
        &self,
        conversation: &mut Conversation,
        asked: Asked,
        first: FirstReading,
        mut run: Run,
    ) -> Result<Response, Problem> {
        let (reader, settings) = (self.reader_for(&run)?, self.store.settings()?);
        if reader == ReaderChoice::BuiltIn || first.is_small_talk() || !asked.question.contains(char::is_alphanumeric) {
            return self.answer_built_in(conversation, asked, first.resolved, run);
        }
        let refers_back = refers_back(run.study, &asked, &first.memory);
        // The built-in reader knows nothing of an answer that had no reading, nor of a meaning that Claude offered.
        let follows_sql = refers_back && matches!(conversation.state.earlier.last(), Some(Earlier::Unplanned { .. }));
        let is_claudes_alone = follows_sql || !asked.chosen.is_empty();
        let mut used = None;
        let consulted = account::client(&settings).and_then(|client| {
            let own =
                ClaudeUse { model: settings.model.clone(), host: client.host().to_owned(), ..ClaudeUse::default() };
            self.consult(&client, &mut conversation.state, &asked, refers_back, used.insert(own), &mut run)
        });
        let response = match consulted {
            Ok((kept, derived)) if is_claudes_alone => {
                present::reply(&mut conversation.state, asked, kept, derived, None, run)
            }
            Ok(second) => self.weigh(conversation, asked, reader, (first, second), run),
            Err(problem) if problem.code == ErrorCode::Cancelled || is_claudes_alone => Err(problem),
            Err(problem)
                if first.can_stand_in() || problem.code == ErrorCode::NoApiKey && reader == ReaderChoice::Auto =>
            {
                self.answer_built_in(conversation, asked, first.resolved, run)
                    .map(|response| unchecked(response, &problem))
            }
            Err(problem) => Err(problem),
        };
        if let Some(pending) = &mut conversation.state.pending {
            pending.claude.clone_from(&used);
        }
        Ok(with_use(response.unwrap_or_else(replies::refusal), used))
    }

    /// Readings that give the same numbers confirm each other. Between any others, the reviewer chooses.
    fn weigh(
        &self,
        conversation: &mut Conversation,
        asked: Asked,
        reader: ReaderChoice,
        (first, (kept, derived)): (FirstReading, (Kept, derive::Derived)),
        mut run: Run,
    ) -> Result<Response, Problem> {
        let own = first.complete(&run);
        let agrees = own.as_ref().is_some_and(|own| derived.agrees_with(own, &run));
        run.is_agreed = agrees;
        match own {
            Some(_) if agrees && (reader == ReaderChoice::Auto || !derived.is_borne_out()) => {
                run.doubts.extend(derived.dissent());
                self.answer_built_in(conversation, asked, first.resolved, run)
            }
            Some(own) if reader == ReaderChoice::Auto => {
                let mut offers = present::offers(&kept, &derived, &run);
                let place = if derived.is_borne_out() { offers.len() } else { 0 };
                offers.insert(place, (clarify::described(run.study, &own), Offer::Reading(own.into())));
                let message = format!("SAGE's two readers understood this differently. {}", derived.objection());
                Ok(clarify::offer(&mut conversation.state, asked, message.trim(), "Which did you mean?", offers))
            }
            None if reader == ReaderChoice::Auto && first.found_ambiguity() => {
                let offers =
                    present::offers(&kept, &derived, &run).into_iter().filter(|_| derived.is_borne_out()).collect();
                let mut response = self.answer_built_in(conversation, asked, first.resolved, run)?;
                clarify::offer_too(&mut conversation.state, &mut response, offers);
                Ok(response)
            }
            _ => present::reply(&mut conversation.state, asked, kept, derived, None, run),
        }
    }

    /// Answers from a reply that was put to the reviewer, as they chose.
    pub(crate) fn answer_picked(
        &self,
        conversation: &mut Conversation,
        asked: Asked,
        (kept, pick): (Kept, Pick),
        used: Option<ClaudeUse>,
        mut run: Run,
    ) -> Result<Response, Problem> {
        if pick == Pick::Reading && kept.reply.reading().is_none() {
            let message = "That choice was offered by an earlier version of SAGE. Please ask the question again.";
            return Err(Problem::new(ErrorCode::BadRequest, message));
        }
        let derived = self.derive(&kept.reply, &conversation.state.mask, &mut run)?;
        Ok(with_use(present::reply(&mut conversation.state, asked, kept, derived, Some(pick), run)?, used))
    }
}
