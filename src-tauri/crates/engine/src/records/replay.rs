//! Making an answer again, with no reader and no model, on the data that it was made from.

use std::collections::BTreeSet;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use sage_api::{
    DataCut, ErrorCode, ExportedTurn, ImportProgress, Methodology, Problem, Replay, ReplayOutcome, Response, Selection,
    StoredResponse, TrailKind,
};
use sage_plan::algebra::{Output, PLAN_VERSION};
use sage_plan::{Plan, sql};
use sage_report::Archived;
use sage_sql::Cancel;
use serde_json::{Value, json};

use super::{compare, corrected, is_selected, refuse};
use crate::pipeline::{execute, statistics, validate};
use crate::{Engine, Study, standard};

const LARGEST_FILE: u64 = 200_000_000;
const HEAVIEST_PLAN: usize = 1_000_000;
const LONGEST_ID: usize = 100;
const UNRECORDED: &str = " This trail does not hold the answer, so its confidence and its record were not checked.";

impl Engine {
    /// Replays a stored answer, or every answer of a stored conversation.
    pub fn replay(&self, selection: &Selection, cancel: &Cancel) -> Result<Vec<Replay>, Problem> {
        let turns = self.conversation_of(selection)?.turns;
        let turns: Vec<_> = turns
            .into_iter()
            .filter(|turn| is_selected(selection, turn))
            .map(|stored| ExportedTurn { stored, clarifications: Vec::new(), laid_out: Vec::new() })
            .collect();
        self.replay_all(&turns, None, None, &mut |_| {}, cancel)
    }

    /// Replays every answer in a JSON export or a PDF. The file is trusted no more than SQL that was typed in.
    pub fn replay_file(
        &self,
        path: &Path,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<Replay>, Problem> {
        let unreadable =
            |cause: &dyn std::fmt::Display| refuse(format!("SAGE could not replay {}. {cause}", path.display()));
        let file = std::fs::File::open(path).map_err(|error| unreadable(&error))?;
        if file.metadata().is_ok_and(|about| about.len() > LARGEST_FILE) {
            return Err(unreadable(&"It is larger than 200 MB."));
        }
        let mut bytes = Vec::new();
        file.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        let pdf = bytes
            .starts_with(b"%PDF")
            .then(|| Archived::open(&bytes))
            .transpose()
            .map_err(|error| unreadable(&error))?;
        let text = match &pdf {
            Some(pdf) => pdf.record().map_err(|error| unreadable(&error))?,
            None => String::from_utf8(bytes).map_err(|_| unreadable(&"It is not a JSON export or a PDF."))?,
        };
        let export = sage_report::read_answers(&text).map_err(|error| unreadable(&error))?;
        // A file's figures need not be ones that can be drawn.
        let pages = pdf.map(|pdf| catch_unwind(AssertUnwindSafe(|| sage_report::altered_numbers(&pdf, &export))));
        let pages = pages.transpose().map_err(|_| unreadable(&"Its record cannot be printed."))?;
        let altered = pages.transpose().map_err(|error| unreadable(&error))?.flatten();
        self.replay_all(&export.turns, Some(&export.data_cuts), altered, progress, cancel)
    }

    /// `file_cuts` are given for turns that come from a file, and `altered` says what is wrong with its pages.
    fn replay_all(
        &self,
        turns: &[ExportedTurn],
        file_cuts: Option<&[DataCut]>,
        altered: Option<String>,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<Replay>, Problem> {
        let answers: Vec<_> =
            turns.iter().filter_map(|turn| Some((turn, turn.stored.response.methodology.as_ref()?))).collect();
        let (mut replays, mut open) = (Vec::new(), None::<(&str, Arc<Study>)>);
        for (exported, methodology) in &answers {
            let turn = &exported.stored;
            let done = replays.len() as f64 / answers.len() as f64;
            progress(ImportProgress { doing: format!("Answer {} of {}", replays.len() + 1, answers.len()), done });
            let kept = open.take().filter(|(cut, _)| *cut == turn.data_cut);
            let study = kept.map_or_else(|| self.same_data(turn, file_cuts), |(_, study)| Ok(study));
            open = study.as_ref().ok().map(|study| (&*turn.data_cut, Arc::clone(study)));
            let remade = study.and_then(|study| {
                let (mut replay, after) = replayed(&study, turn, methodology, file_cuts.is_none(), cancel)?;
                if file_cuts.is_some() {
                    let is_in_trail = self.is_in_trail(turn, &mut replay)?;
                    if !is_in_trail || !exported.laid_out.is_empty() {
                        let shown = Response { exhibits: exported.exhibits().to_vec(), ..turn.response.clone() };
                        self.check_shown(&study, &shown, after, &mut replay, cancel)?;
                    }
                    replay
                        .message
                        .extend((!is_in_trail && replay.outcome == ReplayOutcome::Identical).then_some(UNRECORDED));
                }
                if let Some(altered) = &altered {
                    (replay.outcome, replay.message) =
                        (ReplayOutcome::Different, format!("The PDF was altered. {altered}"));
                }
                Ok(replay)
            });
            let replay = match remade {
                Err(problem) if problem.code == ErrorCode::Cancelled => return Err(problem),
                remade => {
                    remade.unwrap_or_else(|why| outcome(turn, ReplayOutcome::NotRun, format!("Not replayed. {why}")))
                }
            };
            // Whatever a file says of itself stays out of the trail, but for an id of ordinary length.
            let id: String = replay.response_id.chars().take(LONGEST_ID).collect();
            let details = json!({ "response_id": id, "outcome": replay.outcome, "from_file": file_cuts.is_some() });
            let info = open.as_ref().map(|(_, study)| study.info());
            self.store.append(
                TrailKind::Replay,
                info.map(|info| &*info.study),
                info.map(|info| &*info.id),
                &details,
            )?;
            replays.push(replay);
        }
        if replays.is_empty() { Err(refuse("That holds no answer to replay.")) } else { Ok(replays) }
    }

    /// The answer's own cut, or else any that was imported from files with the same hashes.
    fn same_data(&self, turn: &StoredResponse, file_cuts: Option<&[DataCut]>) -> Result<Arc<Study>, Problem> {
        let problem = match self.open_cut(&turn.data_cut) {
            Ok(study) => return Ok(study),
            Err(problem) => problem,
        };
        let held: Vec<_> = self.held()?.into_iter().map(|held| held.cut).collect();
        let hashes = |cut: &DataCut| cut.sources.iter().map(|source| source.sha256.clone()).collect::<BTreeSet<_>>();
        let wanted = file_cuts.unwrap_or(&held).iter().find(|cut| cut.id == turn.data_cut).map(hashes);
        let alike = held.iter().filter(|cut| !cut.sources.is_empty() && Some(hashes(cut)) == wanted);
        let found = alike.into_iter().find_map(|cut| self.open_cut(&cut.id).ok());
        found.ok_or_else(|| refuse(format!("{problem} No other cut is from the same source files: import them first.")))
    }

    /// Whether this trail holds a file's answer, and so vouches for every word of it or shows that it was changed.
    fn is_in_trail(&self, turn: &StoredResponse, replay: &mut Replay) -> Result<bool, Problem> {
        let Some(own) = self.store.response(&turn.response.response_id)? else { return Ok(false) };
        if own.reviews.starts_with(&turn.reviews) && (StoredResponse { reviews: turn.reviews.clone(), ..own }) == *turn
        {
            replay.message += " The answer in the file is the one in the trail.";
        } else {
            replay.outcome = ReplayOutcome::Different;
            replay.message.insert_str(0, "The answer in the file is not the one in the trail. ");
        }
        Ok(true)
    }
}

fn outcome(turn: &StoredResponse, outcome: ReplayOutcome, message: String) -> Replay {
    let Response { response_id, query, .. } = &turn.response;
    Replay {
        response_id: response_id.clone(),
        query: query.clone(),
        outcome,
        message,
        data_cut: None,
        changes: Vec::new(),
    }
}

/// Gives the rows that the plans make too.
fn replayed(
    study: &Study,
    turn: &StoredResponse,
    methodology: &Methodology,
    is_stored: bool,
    cancel: &Cancel,
) -> Result<(Replay, Response), Problem> {
    let before = &turn.response;
    let plan = methodology.plan.as_ref().map(read_plan).transpose()?;
    // Never from the cache: a replay that runs nothing shows nothing.
    let run_valid = |sql: &sage_sql::ValidatedSql, is_planned: bool| {
        let database = &study.database;
        let table =
            if is_stored && is_planned { database.run(sql, cancel) } else { database.run_isolated(sql, cancel) };
        table.map(Arc::new).map_err(execute::problem)
    };
    let run = |text: &str, is_planned: bool| run_valid(&validate::sql(text, study.catalog())?, is_planned);
    // A plan's rows with their statistics, whether they were cut, and whether its SQL is the SQL on record.
    let remade = |plan: &Plan, on_record: &str| {
        let sql = sql::query(plan);
        let table = run(&sql, true)?;
        let rows = statistics::of(plan, &table, study.catalog(), |sql| run_valid(sql, true))?.rows;
        Ok::<_, Problem>((rows, table.truncated, validate::sql(&sql, study.catalog())?.text() == on_record))
    };
    let mut changes = Vec::new();
    let (data, is_cut, is_same_sql) = match &plan {
        Some(plan) => remade(plan, &methodology.sql)?,
        None if methodology.parts.is_empty() => {
            let table = run(&methodology.sql, false)?;
            (execute::rows(&table), table.truncated, true)
        }
        None => {
            let (mut in_data, mut is_cut, mut is_same_sql) = (Vec::new(), false, true);
            for part in &methodology.parts {
                let plan = read_plan(&part.plan)?;
                let (rows, was_cut, is_same) = remade(&plan, &part.sql)?;
                is_same_sql &= is_same;
                if let Some(before) = &part.rows {
                    changes.extend(
                        compare::of_part(&part.title, &plan, before, &rows).into_iter().map(|(change, _)| change),
                    );
                } else {
                    in_data.push(standard::Piece { title: &part.title, plan, rows });
                    is_cut |= was_cut;
                }
            }
            (standard::combined(in_data, methodology.parts.iter().all(|part| part.is_beside)), is_cut, is_same_sql)
        }
    };
    let totals = match plan.as_ref().filter(|_| before.totals.is_some()) {
        Some(plan) => execute::rows(&*run(&sql::query(&totals_of(plan)), true)?).pop(),
        None => None,
    };
    let after = Response { data: Some(data), totals, ..Response::default() };
    changes.extend(compare::changes(before, &after).into_iter().map(|(change, _)| change));

    let is_identical = changes.is_empty() && is_cut == before.truncated;
    let source = if plan.is_some() || !methodology.parts.is_empty() { "plan" } else { "SQL" };
    let mut message =
        format!("The {source} gives {} result.", if is_identical { "an identical" } else { "a different" });
    let notes = [
        (study.info().id != turn.data_cut, " It ran on another cut of the same source files."),
        (!is_same_sql, " The SQL that this version writes for the plan is not the SQL on record."),
        (before.truncated, " Only the rows up to the limit were compared."),
    ];
    message.extend(notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note));
    if let Some(note) = corrected::note(study, before, |plan| Ok(remade(plan, "")?.0)).filter(|_| is_identical) {
        message += &format!(" {note} Ask the question again.");
    }
    let verdict = if is_identical { ReplayOutcome::Identical } else { ReplayOutcome::Different };
    Ok((Replay { data_cut: Some(study.info().id.clone()), changes, ..outcome(turn, verdict, message) }, after))
}

/// A listing's total is its count.
fn totals_of(plan: &Plan) -> Plan {
    match plan.output {
        Output::Subjects(_) | Output::Records(_) => {
            Plan { output: Output::Count { distinct: None }, ..plan.ungrouped() }
        }
        _ => plan.ungrouped(),
    }
}

pub(super) fn read_plan(plan: &Value) -> Result<Plan, Problem> {
    if let Some(version) = plan["version"].as_u64().filter(|version| *version > u64::from(PLAN_VERSION)) {
        return Err(refuse(format!(
            "Its plan was made by a newer SAGE: it is in plan format {version}, and this version reads up to format \
             {PLAN_VERSION}. Update SAGE to run it."
        )));
    }
    if weight(plan) > HEAVIEST_PLAN {
        return Err(refuse("Its plan is too large to be one that SAGE made."));
    }
    serde_json::from_value(plan.clone()).map_err(|error| refuse(format!("Its plan cannot be read: {error}.")))
}

/// Roughly the length of a plan's SQL. Some kinds of value are written several times, so nesting them multiplies it.
fn weight(part: &Value) -> usize {
    let copies = |name: &str| match name {
        "latest" => 4,
        "study_day" | "per_subject" | "as_moment" => 2,
        _ => 1,
    };
    match part {
        Value::Array(items) => items.iter().map(weight).fold(1, usize::saturating_add),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| weight(field).saturating_mul(copies(name))).fold(1, usize::saturating_add)
        }
        other => other.as_str().map_or(0, str::len) + 1,
    }
}
