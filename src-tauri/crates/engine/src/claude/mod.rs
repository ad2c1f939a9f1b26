//! Claude as a second reader: when it is asked, and what becomes of its reply.

mod account;
mod agreement;
mod consult;
mod derive;
mod present;

pub(crate) use consult::Kept;
pub(crate) use present::Pick;
use sage_api::{ClaudeUse, ErrorCode, Problem, ReaderChoice, Response};
use sage_claude::Earlier;
use sage_claude::key::{self, KeyError};
use sage_plan::{Reading, Unbound};
use sage_reader::{Memory, Mode, Outcome};

use crate::clarify::{LEAST_UNDERSTANDING, Resolved};
use crate::conversation::{Asked, Conversation};
use crate::pipeline::Run;
use crate::{Engine, Study, replies};

/// Below this, `auto` asks Claude.
const SURE_UNDERSTANDING: u8 = 90;

/// What the built-in reader made of a question.
pub(crate) struct FirstReading {
    pub resolved: Resolved,
    /// Whether it has words that it could not place.
    pub is_partial: bool,
    /// Whether it asks for a statistic or a standard output, which Claude's reply has no way to name.
    pub is_review: bool,
    pub memory: Memory,
}

impl FirstReading {
    /// An ambiguity that it found, or something that it knows the study lacks, is not a doubt about its reading.
    fn is_unsure(&self, study: &Study) -> bool {
        match &self.resolved {
            Resolved::Sure(understood, _) => {
                !understood.ignored.is_empty()
                    || understood.understanding < SURE_UNDERSTANDING
                    || is_unsupported(&understood.reading, study)
            }
            Resolved::Unsure(..) => self.is_partial,
            Resolved::NotAQuestion(outcome) => *outcome == Outcome::Unclear,
        }
    }

    fn is_small_talk(&self) -> bool {
        use Outcome::{Contents, Greeting, Help, Remember, Thanks};
        matches!(self.resolved, Resolved::NotAQuestion(Greeting | Thanks | Help | Remember | Contents(_)))
    }

    /// Whether it has an answer or a plain refusal. A question back would pass an outage off as the reviewer's fault.
    fn can_stand_in(&self, study: &Study) -> bool {
        match &self.resolved {
            Resolved::Sure(understood, _) => {
                understood.understanding >= LEAST_UNDERSTANDING && !is_unsupported(&understood.reading, study)
            }
            Resolved::Unsure(..) => false,
            Resolved::NotAQuestion(outcome) => matches!(outcome, Outcome::NotInStudy(_) | Outcome::Judgement),
        }
    }
}

fn is_unsupported(reading: &Reading, study: &Study) -> bool {
    matches!(sage_plan::bind(reading, study.catalog()), Err(Unbound::Incoherent(_)))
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

impl Engine {
    /// Answers from Claude's reading where the reviewer's setting calls for one, and otherwise from the first reading.
    pub(crate) fn answer_by_either(
        &self,
        conversation: &mut Conversation,
        asked: Asked,
        first: FirstReading,
        mut run: Run,
    ) -> Result<Response, Problem> {
        let (study, settings) = (run.study, self.store.settings()?);
        let reader = run.reader().unwrap_or(settings.reader);
        let refers_back = || refers_back(study, &asked, &first.memory);
        // The built-in reader cannot follow up an answer that had no reading.
        let follows_sql = matches!(conversation.state.earlier.last(), Some(Earlier::Unplanned { .. })) && refers_back();
        let is_wanted = match reader {
            _ if first.is_small_talk() || first.is_review || !asked.question.contains(char::is_alphanumeric) => false,
            ReaderChoice::BuiltIn => false,
            ReaderChoice::Auto => follows_sql || !asked.chosen.is_empty() || first.is_unsure(study),
            ReaderChoice::Claude => true,
        };
        let key = match is_wanted.then(key::load) {
            Some(Err(KeyError::NoKey | KeyError::NoKeychain)) if reader == ReaderChoice::Auto => None,
            key => key,
        };
        let Some(key) = key else { return self.answer_built_in(conversation, asked, first.resolved, run) };
        let mut used = None;
        let consulted = key.map_err(Problem::from).and_then(|key| {
            let client = account::client(key, &settings)?;
            let used = used.insert(ClaudeUse {
                model: settings.model.clone(),
                host: client.host().to_owned(),
                ..ClaudeUse::default()
            });
            self.consult(&client, &mut conversation.state, &asked, refers_back(), used, &mut run)
        });
        let response = match consulted {
            Ok((kept, derived)) => present::reply(&mut conversation.state, asked, kept, derived, None, run),
            Err(problem)
                if problem.code == ErrorCode::Cancelled
                    || follows_sql
                    || !asked.chosen.is_empty()
                    || !first.can_stand_in(study) =>
            {
                Err(problem)
            }
            Err(problem) => self.answer_built_in(conversation, asked, first.resolved, run).map(|mut response| {
                response.warnings.push(format!("The built-in reader answered in Claude's place. {problem}"));
                response
            }),
        };
        if let Some(pending) = &mut conversation.state.pending {
            pending.claude.clone_from(&used);
        }
        Ok(with_use(response.unwrap_or_else(replies::refusal), used))
    }
}

/// Answers from a reply that was put to the reviewer, as they chose. It makes no call.
pub(crate) fn answer_picked(
    conversation: &mut Conversation,
    asked: Asked,
    (kept, pick): (Kept, Pick),
    used: Option<ClaudeUse>,
    mut run: Run,
) -> Result<Response, Problem> {
    let derived = derive::derive(&kept.reply, &conversation.state.mask, &mut run)?;
    Ok(with_use(present::reply(&mut conversation.state, asked, kept, derived, Some(pick), run)?, used))
}
