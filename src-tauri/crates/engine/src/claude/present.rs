//! Makes a response of what Claude's reply came to. No number or answer sentence here is Claude's.

use sage_api::{Entity, ErrorCode, Problem, Response, ResponseType};
use sage_claude::{Action, Earlier, Reply, TermMatch};
use sage_plan::Unbound;
use sage_plan::algebra::Output;
use sage_plan::english::Words;
use serde::{Deserialize, Serialize};

use super::Kept;
use super::agreement::{self, Agreement, Shape};
use super::derive::{Derivations, Derived, Own, Planned};
use crate::clarify::{self, LEAST_UNDERSTANDING};
use crate::conversation::{Answered, Asked, Offer, State};
use crate::pipeline::{Provenance, Run};
use crate::{choices, own_sql, replies};

const MOST_CHOICES: usize = 6;
/// The understanding of a reading that the reviewer has seen and accepted.
const CONFIRMED: u8 = 90;
/// With one derivation only, a reading of Claude's is never of high confidence.
const UNCHECKED: u8 = 89;

/// What the reviewer chose of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pick {
    Reading,
    Sql,
    /// Claude was unsure, and the reviewer says that it understood.
    Confirmed,
}

pub(super) fn reply(
    state: &mut State,
    asked: Asked,
    kept: Kept,
    derived: Derived,
    pick: Option<Pick>,
    run: Run,
) -> Result<Response, Problem> {
    let Derivations { reply, planned, own } = match derived {
        Derived::Nothing(reply) => return without_answer(state, asked, &kept.reply, &reply),
        Derived::Both(both) => *both,
    };
    let offer = |pick| Offer::Reply(Box::new(kept.clone()), pick);
    let mut provenance = provenance(&reply, &kept, pick);
    let source = match (planned, own) {
        (Some(Ok(planned)), Ok(own)) => match (compare(&planned, &own), pick) {
            (Agreement::Different, None | Some(Pick::Confirmed)) => {
                let [of_plan, of_sql] = rivals(&reply, &planned, &own, &run);
                return Ok(clarify::offer(
                    state,
                    asked,
                    "Verification failed: Claude read the question in two ways, and they give different results.",
                    "Which did you mean?",
                    vec![(of_plan, offer(Pick::Reading)), (of_sql, offer(Pick::Sql))],
                ));
            }
            (Agreement::Different, Some(pick)) => {
                let failure = "Claude's reading and its SQL gave different results, and you chose this one.";
                provenance.warnings.push(failure.to_owned());
                provenance.second_derivation = Some(Err(failure.to_owned()));
                if pick == Pick::Reading { Source::Plan(planned.into()) } else { Source::Sql(own.into()) }
            }
            (agreement, _) => {
                let agreed = "Claude's own SQL and the plan from its reading give the same result.";
                provenance.second_derivation = Some(Ok(agreed.to_owned()));
                if agreement == Agreement::Same { Source::Plan(planned.into()) } else { Source::Sql(own.into()) }
            }
        },
        (Some(Ok(planned)), Err(_)) => {
            provenance.understanding = provenance.understanding.min(UNCHECKED);
            provenance.warnings.push("Claude's own SQL failed, so nothing confirms its reading.".to_owned());
            Source::Plan(planned.into())
        }
        // SQL finds nothing in what a study lacks, and that must not pass for a count of 0.
        (Some(Err(Unbound::NotInStudy(reason))), Ok(own)) if agreement::is_blank(&own.ran.result) => {
            return Err(Problem::new(ErrorCode::NotInStudy, reason));
        }
        (unusable, Ok(own)) => {
            let why = unusable.and_then(Result::err);
            provenance.warnings.extend(why.map(|why| format!("Claude's reading was set aside. {why}")));
            Source::Sql(own.into())
        }
        (_, Err(fault)) => return Err(fault.after_repair()),
    };
    if provenance.understanding < LEAST_UNDERSTANDING {
        return Ok(clarify::confirm(state, asked, reply.restated, offer(Pick::Confirmed)));
    }
    match source {
        Source::Plan(planned) => {
            let Planned { reading, binding, .. } = *planned;
            if let Some(choice) = choices::first_open(run.study, &reading, run.cancel()) {
                return Ok(choices::ask(state, asked, None, choice));
            }
            let response = run.answer(&reading, &binding, provenance)?;
            state.answered(Answered { asked, reading, ..Answered::default() });
            Ok(response)
        }
        Source::Sql(own) => {
            let Reply { restated, sql, .. } = kept.reply;
            state.last = None;
            state.note(Earlier::Unplanned { question: asked.question, restated, sql });
            Ok(from_sql(&reply, *own, provenance, run))
        }
    }
}

enum Source {
    Plan(Box<Planned>),
    Sql(Box<Own>),
}

fn without_answer(state: &mut State, asked: Asked, masked: &Reply, reply: &Reply) -> Result<Response, Problem> {
    match reply.action {
        Action::Ask => {
            let choices = reply.choices().zip(masked.choices()).take(MOST_CHOICES);
            let offers = choices.map(|(shown, sent)| (shown.to_owned(), Offer::Meaning(sent.to_owned())));
            Ok(clarify::offer(state, asked, clarify::DEPENDS, &reply.message, offers.collect()))
        }
        Action::NotInStudy => Err(Problem::new(
            ErrorCode::NotInStudy,
            format!("Claude did not find that in this study. {}", reply.message),
        )),
        Action::Answer | Action::Decline => Ok(replies::saying(
            ResponseType::Conversation,
            "That is not something the study's data can settle. I can count, list, summarise and compare what it recorded.",
        )),
    }
}

fn provenance(reply: &Reply, kept: &Kept, pick: Option<Pick>) -> Provenance {
    let entity = |term: &TermMatch| {
        let (method, score) = term.method();
        Entity { text: term.words.clone(), resolved: term.values.join(", "), method: method.to_owned(), score }
    };
    Provenance {
        reader: "claude",
        understanding: reply.confidence().max(if pick.is_some() { CONFIRMED } else { 0 }),
        entities: reply.terms.iter().map(entity).collect(),
        recovery: kept.recovery,
        ..Provenance::default()
    }
}

fn compare(Planned { binding, result, .. }: &Planned, own: &Own) -> Agreement {
    let shape = match binding.plan.output {
        Output::Subjects(_) | Output::Records(_) => Shape::Listing(&binding.plan.subject_id),
        _ => Shape::Groups(binding.plan.groups.len()),
    };
    agreement::compare(result, shape, &own.ran.result)
}

/// The two readings as choices.
fn rivals(reply: &Reply, planned: &Planned, own: &Own, run: &Run) -> [String; 2] {
    let restated = Words::new(run.study.catalog()).question(&planned.reading);
    let population = planned.binding.population.title();
    [
        format!("By SAGE's rules: {restated} ({population}; {})", own_sql::gist(&planned.result)),
        format!("By Claude's SQL: {} ({}; {})", reply.restated, reply.population, own_sql::gist(&own.ran.result)),
    ]
}

fn from_sql(reply: &Reply, own: Own, mut provenance: Provenance, run: Run) -> Response {
    provenance.defaults = reply.assumptions().map(str::to_owned).collect();
    provenance
        .warnings
        .extend(own.unrecorded.iter().map(|value| format!("\"{value}\" was never recorded in this study.")));
    provenance
        .warnings
        .push(format!("This comes from SQL that Claude wrote. It took the question as: {}", reply.restated));
    let mut response = own_sql::explained(own.ran, provenance, run);
    if let Some(methodology) = &mut response.methodology {
        methodology.population = format!("As Claude states it: {}", reply.population);
        methodology.restated.clone_from(&reply.restated);
    }
    response
}
