//! A conversation's answers made again on another data cut, as a new conversation.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use sage_analysis::PART;
use sage_api::{
    ClaudeUse, ErrorCode, Methodology, Problem, Request, Rerun, RerunAnswer, Response, Row, RowChange, Selection,
    SignalName, StoredResponse, TrailKind,
};
use sage_plan::Reading;
use sage_reader::{Memory, Outcome, Understood};
use sage_sql::Cancel;
use sage_store::Turn;
use serde_json::json;

use super::export::clarifications;
use super::subjects::{self, Behind};
use super::{compare, corrected, now, refuse};
use crate::conversation::Answered;
use crate::pipeline::{Provenance, Run, execute, explain, extract, resolve, statistics, validate};
use crate::{Control, Conversation, Engine, Study, lessons, own_sql, replies};

const PARTLY: &str = "Only the first 10,000 rows of this query were compared.";
const DRIFTED: &str = "The question's words match other values on this cut, such as a newly recorded term. This answer \
                       keeps the values that were matched before. Ask it again to match them afresh.";
const DRIFTED_UNDERSTANDING: u8 = 70;

fn is_answer(turn: &StoredResponse) -> bool {
    turn.response.methodology.is_some() && !matches!(turn.request, Request::Drill(_))
}

impl Engine {
    /// The trail's details of the rerun that made this conversation, if one did.
    fn rerun_behind(&self, conversation_id: &str) -> Result<Option<serde_json::Value>, Problem> {
        let filter = sage_api::TrailFilter {
            kinds: vec![TrailKind::Replay],
            conversation_id: Some(conversation_id.to_owned()),
            ..Default::default()
        };
        Ok(self
            .store
            .trail(&filter)?
            .entries
            .into_iter()
            .map(|entry| entry.details)
            .find(|own| own["rerun_of"].is_string()))
    }

    pub fn is_rerun(&self, conversation_id: &str) -> Result<bool, Problem> {
        Ok(self.rerun_behind(conversation_id)?.is_some())
    }

    /// The comparison that a rerun gave, from the conversation that holds its answers.
    pub fn reopen_rerun(&self, conversation_id: &str, cancel: &Cancel) -> Result<Rerun, Problem> {
        let details =
            self.rerun_behind(conversation_id)?.ok_or_else(|| refuse("That conversation was not made by a rerun."))?;
        let turns = |id: &str| self.conversation_of(&Selection::Conversation(id.to_owned())).map(|own| own.turns);
        let (before, after) = (turns(details["rerun_of"].as_str().unwrap_or_default())?, turns(conversation_id)?);
        let (study, mut earlier_cuts) =
            (self.open_cut(after.first().map_or("", |turn| &turn.data_cut))?, HashMap::new());
        let pairs =
            before.into_iter().filter(is_answer).zip(after).take(details["answers"].as_u64().unwrap_or(0) as usize);
        let answers = pairs.map(|(before, after)| {
            let earlier =
                earlier_cuts.entry(before.data_cut.clone()).or_insert_with(|| self.open_cut(&before.data_cut).ok());
            compared(before.response, after.response, earlier.as_deref(), &study, cancel)
        });
        let rerun = outcome(conversation_id.to_owned(), &study, answers.collect());
        super::pack::unless_stopped(cancel).map(|()| rerun)
    }

    /// Binds each answer's reading afresh on `cut`, or on the study's newest. No model is called.
    pub fn rerun(&self, conversation_id: &str, cut: Option<&str>, cancel: &Cancel) -> Result<Rerun, Problem> {
        let stored = self.conversation_of(&Selection::Conversation(conversation_id.to_owned()))?;
        let study = cut.map_or_else(|| self.open_study(Some(&stored.summary.study)), |cut| self.open_cut(cut))?;
        let info = study.info();
        if info.study != stored.summary.study {
            return Err(refuse(format!("Data cut {} belongs to another study, \"{}\".", info.id, info.study)));
        }
        if !stored.turns.iter().any(is_answer) {
            return Err(refuse("That conversation holds no answer to rerun."));
        }
        if stored.turns.iter().all(|turn| !is_answer(turn) || turn.data_cut == info.id) {
            return Err(refuse(format!(
                "That conversation is already on data cut {}. Import the study again to add one.",
                info.id
            )));
        }
        let mut conversation = Conversation::new(Arc::clone(&study));
        conversation.state = serde_json::from_value(stored.memory).unwrap_or_default();
        (conversation.state.last, conversation.state.pending) = (None, None);
        let taught = [self.phrases(&study)?, conversation.state.lessons.clone()].concat();
        let memory = lessons::memory(&taught);
        let control = Control { cancel: cancel.clone(), ..Control::default() };

        let (mut earlier_cuts, mut so_far, mut answers) = (HashMap::new(), Reread::default(), Vec::new());
        for (place, turn) in stored.turns.iter().enumerate().filter(|(_, turn)| is_answer(turn)) {
            let earlier = earlier_cuts.entry(&turn.data_cut).or_insert_with(|| self.open_cut(&turn.data_cut).ok());
            let reread = earlier.as_ref().filter(|_| !matches!(turn.request, Request::Sql(_))).map(|earlier| {
                so_far.take_in(turn, [earlier, &study], &memory);
                &so_far
            });
            let started = Instant::now();
            let mut run = Run::new(self, &study, &control)?;
            run.taught.clone_from(&taught);
            let mut answered = answer_again(&stored.turns[..=place], reread, run).unwrap_or_else(replies::refusal);
            let note = earlier.as_ref().and_then(|earlier| {
                let run = |sql: &sage_sql::ValidatedSql| Ok(earlier.run(sql, cancel).map_err(execute::problem)?.0);
                corrected::note(earlier, &turn.response, |plan| {
                    let result = run(&validate::sql(&sage_plan::sql::query(plan), earlier.catalog())?)?;
                    Ok(statistics::of(plan, &result, earlier.catalog(), run)?.rows)
                })
            });
            answered.warnings.extend(
                (answered.truncated && turn.response.methodology.as_ref().is_some_and(|how| how.reading.is_none()))
                    .then(|| PARTLY.to_owned()),
            );
            answered.warnings.extend(note.map(|note| format!("Not all of the change is in the data. {note}")));
            let after = Response {
                response_id: format!("resp_{}", ulid::Ulid::generate()),
                query: turn.response.query.clone(),
                timestamp: now(),
                execution_time_ms: started.elapsed().as_secs_f64() * 1000.0,
                ..answered
            };
            answers.push(compared(turn.response.clone(), after, earlier.as_deref(), &study, cancel));
            if cancel.is_cancelled() {
                return Err(Problem::new(ErrorCode::Cancelled, "The rerun was stopped, and nothing was kept."));
            }
        }
        self.record_rerun(&mut conversation, &answers)?;
        let title: String = format!("Rerun: {}", stored.summary.title).chars().take(200).collect();
        self.store.rename_conversation(&conversation.id, &title)?;
        let changed = answers.iter().filter(|answer| answer.changed).count();
        let details = json!({ "rerun_of": conversation_id, "conversation_id": conversation.id, "answers": answers.len(), "changed": changed });
        self.store.append(TrailKind::Replay, &*info.study, &*info.id, &details)?;
        Ok(outcome(conversation.id, &study, answers))
    }

    fn record_rerun(&self, conversation: &mut Conversation, answers: &[RerunAnswer]) -> Result<(), Problem> {
        for RerunAnswer { before, after, .. } in answers {
            let is_own_sql = before.methodology.as_ref().is_some_and(|methodology| methodology.sql == before.query);
            let request =
                if is_own_sql { Request::Sql(after.query.clone()) } else { Request::Ask(after.query.clone()) };
            if let Some(Ok(reading)) = after.methodology.as_ref().and_then(reading_of) {
                conversation.state.last = Some(Answered { reading, ..Answered::default() });
            }
            let info = conversation.study.info();
            self.store.record_turn(&Turn {
                conversation_id: &conversation.id,
                study: &info.study,
                data_cut: &info.id,
                request: &request,
                response: after,
                memory: &json!(conversation.state),
            })?;
        }
        Ok(())
    }
}

fn outcome(conversation_id: String, study: &Study, answers: Vec<RerunAnswer>) -> Rerun {
    Rerun { conversation_id, data_cut: study.info().id.clone(), imported_at: study.info().imported_at.clone(), answers }
}

fn reading_of(methodology: &Methodology) -> Option<Result<Reading, Problem>> {
    let unreadable =
        |error| refuse(format!("This version of SAGE cannot read how that question was understood: {error}."));
    Some(serde_json::from_value(methodology.reading.clone()?).map_err(unreadable))
}

/// The last of these turns, answered on the run's cut. What was settled about its words carries over.
fn answer_again(turns: &[StoredResponse], reread: Option<&Reread>, mut run: Run) -> Result<Response, Problem> {
    let turn = turns.last().and_then(|turn| Some((turn, turn.response.methodology.as_ref()?)));
    let (StoredResponse { response: before, data_cut, .. }, how) =
        turn.ok_or_else(|| refuse("That is not an answer."))?;
    let chosen = clarifications(turns).into_iter().map(|made| format!("{} Chosen: {}", made.question, made.chosen));
    let mut provenance = Provenance {
        understanding: before.confidence_components.get(&SignalName::Understanding).map_or(100, |signal| signal.score),
        entities: how.entities.clone(),
        set_aside: how.ignored_words.clone(),
        corrections: how.corrections_applied.iter().cloned().chain(chosen).collect(),
        ..Provenance::default()
    };
    let reading = reading_of(how).transpose()?;
    match reread {
        Some(Reread([old, new])) if old.as_ref().map(|old| &old.reading) != new.as_ref().map(|new| &new.reading) => {
            provenance.understanding = provenance.understanding.min(DRIFTED_UNDERSTANDING);
            provenance.warnings.push(DRIFTED.to_owned());
        }
        Some(Reread([_, Some(new)])) if Some(&new.reading) == reading.as_ref() => {
            let fresh = extract::provenance(&before.query, new, Vec::new(), Vec::new());
            (provenance.warnings, provenance.neighbours) = (fresh.warnings, fresh.neighbours);
        }
        _ => {}
    }
    let mut response = match &reading {
        None => {
            provenance
                .warnings
                .extend(before.warnings.iter().filter(|warning| *warning != explain::CUT_SHORT).cloned());
            let ran = own_sql::execute(validate::sql(&how.sql, run.study.catalog())?, &mut run);
            own_sql::explained(ran.map_err(execute::problem)?, provenance, run)
        }
        Some(reading) => {
            // A plan from a newer SAGE may come with a reading that this one would misread.
            how.plan.as_ref().map(super::replay::read_plan).transpose()?;
            let reading = &crate::pipeline::choices::as_taught(run.study, reading.clone(), &run.taught);
            let binding = resolve::bound(run.study, reading)?;
            run.answer(reading, &binding, provenance)?
        }
    };
    if let Some(methodology) = &mut response.methodology {
        if reading.is_none() {
            (methodology.population, methodology.restated) = (how.population.clone(), how.restated.clone());
            methodology.defaults.clone_from(&how.defaults);
        }
        methodology.reader.clone_from(&how.reader);
        methodology.claude = how.claude.clone().map(|used| ClaudeUse { system: Vec::new(), calls: Vec::new(), ..used });
        methodology
            .defaults
            .push(format!("A rerun of {}, as it was understood on data cut {data_cut}.", before.response_id));
    }
    Ok(response)
}

/// The conversation so far, as the built-in reader reads it on the earlier cut and on the other.
///
/// A reading names the study's values, so "any kind of rash" holds only the rashes of the cut that it was read on.
/// Where the two differ, that now matters.
#[derive(Default)]
struct Reread([Option<Box<Understood>>; 2]);

impl Reread {
    fn take_in(&mut self, turn: &StoredResponse, cuts: [&Study; 2], memory: &Memory) {
        for (last, cut) in self.0.iter_mut().zip(cuts).filter(|_| {
            !matches!(turn.request, Request::Edit(_) | Request::Amend(_) | Request::Output(_) | Request::Profile(_))
        }) {
            *last = match cut.reader().read(&turn.response.query, last.as_ref().map(|last| &last.reading), memory) {
                Outcome::Read(understood) => Some(understood),
                _ => None,
            };
        }
    }
}

fn compared(before: Response, after: Response, earlier: Option<&Study>, study: &Study, cancel: &Cancel) -> RerunAnswer {
    if after.error.is_some() {
        return RerunAnswer { before, after, changed: true, changes: Vec::new(), drifted: 0, subjects: None };
    }
    let behind = Behind::of(&before, earlier, cancel).zip(Behind::of(&after, Some(study), cancel));
    let parts = |response: &Response| response.methodology.iter().flat_map(|how| how.parts.clone()).collect::<Vec<_>>();
    let (old_parts, new_parts) = (parts(&before), parts(&after));
    // Rows of `data` name their part, unless only one part is in it.
    let only = new_parts.iter().find(|part| part.rows.is_none()).map_or("", |part| &part.title);
    let mut found: Vec<_> = compare::changes(&before, &after)
        .into_iter()
        .map(|(change, row)| (row.and_then(|row| row.get(PART)?.as_str()).unwrap_or(only), change, row.cloned()))
        .collect();
    let is_gone = |old: &&sage_api::Part| new_parts.iter().all(|new| new.title != old.title);
    for part in new_parts.iter().chain(old_parts.iter().filter(is_gone)) {
        let rows = |parts: &[sage_api::Part]| parts.iter().find(|own| own.title == part.title)?.rows.clone();
        let (Some(_), Ok(plan)) = (&part.rows, super::replay::read_plan(&part.plan)) else { continue };
        let changes = compare::of_part(
            &part.title,
            &plan,
            &rows(&old_parts).unwrap_or_default(),
            &rows(&new_parts).unwrap_or_default(),
        );
        found.extend(changes.into_iter().map(|(change, row)| (&*part.title, change, row)));
    }
    let with_subjects = |(part, change, row): (&str, RowChange, Option<Row>)| {
        let in_group = |((old, new), row): (&(Behind, Behind), Row)| {
            Some(subjects::changes(&old.in_group(part, &row)?, &new.in_group(part, &row)?))
        };
        RowChange { subjects: behind.as_ref().zip(row).and_then(in_group), ..change }
    };
    let mut changes: Vec<_> = found.into_iter().map(with_subjects).collect();
    changes.sort_by_key(RowChange::is_drift);
    let drifted = changes.iter().filter(|own| own.is_drift()).count();
    let subjects = behind.as_ref().map(|(old, new)| subjects::changes(&old.all(), &new.all()));
    // The same numbers can be made of other subjects or values, and a listing can change past its last shown row.
    let changed = !changes.is_empty() || subjects.as_ref().is_some_and(|moved| *moved != Default::default());
    RerunAnswer { before, after, changed, changes, drifted, subjects }
}
