//! Makes a response of what Claude's reply came to. No number or answer sentence here is Claude's.

use sage_api::{Entity, ErrorCode, Problem, Response, ResponseType};
use sage_claude::{Action, Earlier, Reply, TermMatch};
use sage_plan::Unbound;

use super::agreement::{self, Agreement};
use super::derive::{Derivations, Derived, Own, Planned};
use crate::clarify::{self, LEAST_UNDERSTANDING};
use crate::conversation::{Answered, Asked, Kept, Offer, Pick, State};
use crate::pipeline::choices;
use crate::pipeline::{Provenance, Run};
use crate::{own_sql, replies};

const MOST_CHOICES: usize = 6;
/// The understanding of a reading that the reviewer has seen and accepted.
const CONFIRMED: u8 = 90;

/// Each way in which Claude understood the question, as a choice.
pub(super) fn offers(kept: &Kept, derived: &Derived, run: &Run) -> Vec<(String, Offer)> {
    let offer = |pick| Offer::Reply(Box::new(kept.clone()), pick);
    let both = match derived {
        Derived::Both(both) => both,
        Derived::Nothing(reply) => {
            let choices =
                reply.choices().zip(kept.reply.choices()).take(MOST_CHOICES).filter(|_| reply.action == Action::Ask);
            return choices.map(|(shown, sent)| (shown.to_owned(), Offer::Meaning(sent.to_owned()))).collect();
        }
    };
    let planned =
        derived.planned().map(|planned| (clarify::described(run.study, &planned.reading), offer(Pick::Reading)));
    let own = derived.own().filter(|_| both.agreement != Some(Agreement::Same));
    let own = own
        .map(|_| (format!("By Claude's SQL: {} ({})", both.reply.restated, both.reply.population), offer(Pick::Sql)));
    planned.into_iter().chain(own).collect()
}

pub(super) fn reply(
    state: &mut State,
    asked: Asked,
    kept: Kept,
    derived: Derived,
    pick: Option<Pick>,
    run: Run,
) -> Result<Response, Problem> {
    let offers = offers(&kept, &derived, &run);
    let Derivations { reply, planned, own, agreement, .. } = match derived {
        Derived::Nothing(reply) => return without_answer(state, asked, &reply, offers),
        Derived::Both(both) => *both,
    };
    let mut provenance = provenance(&reply, &kept, pick);
    let source = match (planned, own, agreement, pick) {
        (_, _, Some(Agreement::Different), None | Some(Pick::Confirmed)) => {
            let message = "Claude read the question in two ways, and they give different results.";
            return Ok(clarify::offer(state, asked, message, "Which did you mean?", offers));
        }
        (Some(Ok(planned)), Some(Ok(own)), Some(agreement), _) => {
            provenance.second_derivation = Some(if agreement == Agreement::Different {
                let failure = "Claude's reading and its SQL gave different results, and you chose this one.";
                provenance.warnings.push(failure.to_owned());
                Err(failure.to_owned())
            } else {
                Ok("Claude's own SQL and the plan from its reading give the same result.".to_owned())
            });
            let is_planned = agreement == Agreement::Same || pick == Some(Pick::Reading);
            if is_planned { Source::Plan(planned.into()) } else { Source::Sql(own.into()) }
        }
        (Some(Ok(_)), _, _, None) => {
            return Ok(clarify::offer(
                state,
                asked,
                "No SQL confirms how Claude read this.",
                "Is this what you meant?",
                offers,
            ));
        }
        (Some(Ok(planned)), ..) => Source::Plan(planned.into()),
        // SQL finds nothing in what a study lacks, and that must not pass for a count of 0.
        (Some(Err(Unbound::NotInStudy(reason))), Some(Ok(own)), ..) if agreement::is_blank(&own.ran.result) => {
            return Err(Problem::new(ErrorCode::NotInStudy, reason));
        }
        (unusable, Some(Ok(own)), ..) => {
            let why = unusable.and_then(Result::err);
            provenance.warnings.extend(why.map(|why| format!("Claude's reading was set aside. {why}")));
            Source::Sql(own.into())
        }
        (_, Some(Err(fault)), ..) => return Err(fault.after_repair()),
        (unusable, None, ..) => {
            let why =
                unusable.and_then(Result::err).unwrap_or(Unbound::Incoherent("Claude gave no reading.".to_owned()));
            return Err(crate::pipeline::resolve::problem(why));
        }
    };
    if provenance.understanding < LEAST_UNDERSTANDING {
        return Ok(clarify::confirm(state, asked, reply.restated, Offer::Reply(kept.into(), Pick::Confirmed)));
    }
    match source {
        Source::Plan(planned) => {
            let Planned { reading, binding } = *planned;
            if let Some(choice) = choices::first_open(run.study, &reading, run.cancel()) {
                return Ok(clarify::of_data(state, asked, pick.map(|_| reading), choice));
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

fn without_answer(
    state: &mut State,
    asked: Asked,
    reply: &Reply,
    offers: Vec<(String, Offer)>,
) -> Result<Response, Problem> {
    match reply.action {
        Action::Ask => Ok(clarify::offer(state, asked, clarify::DEPENDS, &reply.message, offers)),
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
