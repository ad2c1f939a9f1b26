//! Exporting, replaying, rerunning and marking stored answers, and listing conversations.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use sage_api::{
    ExportFormat, ReplayOutcome, RerunAnswer, Response, ReviewStatus, RowChange, Selection, SubjectChanges,
};
use sage_engine::{Cancel, Engine};
use serde_json::json;

use crate::print::printable;
use crate::{Outcome, StudyName};

const MOST_CHANGES: usize = 40;

#[derive(Subcommand)]
pub enum Action {
    /// Write an answer or a conversation to a file, with its methodology
    Export {
        /// A response's id, or a conversation's
        id: String,
        /// Export the whole conversation that the response is in
        #[arg(long)]
        conversation: bool,
        #[command(flatten)]
        to: Destination,
    },
    /// Make answers again from their plans, with no model. Fails unless every result is identical
    Replay {
        /// A response's id, a conversation's, or an export as JSON or PDF
        #[arg(value_name = "ID_OR_FILE")]
        what: PathBuf,
        #[arg(long)]
        json: bool,
    },
    /// List a study's conversations, the most recently used first
    Conversations {
        #[command(flatten)]
        study: StudyName,
        #[arg(long)]
        json: bool,
    },
    /// Answer a conversation's questions on another data cut, and show what changed
    Rerun {
        /// The conversation's id, or that of any response in it
        id: String,
        /// The data cut [default: the newest]
        #[arg(long)]
        cut: Option<String>,
        /// Show an earlier rerun again, by the id of the conversation that it made
        #[arg(long, conflicts_with = "cut")]
        reopen: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Mark an answer as reviewed or queried
    Mark {
        response_id: String,
        status: Status,
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        note: String,
    },
}

#[derive(Args)]
pub struct Destination {
    /// pdf, docx, xlsx, html, csv or json [default: from the file's name]
    #[arg(long, value_parser = format_named)]
    format: Option<ExportFormat>,
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace a file that the trail records
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Status {
    Reviewed,
    Queried,
}

impl From<Status> for ReviewStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Reviewed => Self::Reviewed,
            Status::Queried => Self::Queried,
        }
    }
}

/// Where a monitor's table goes: to the terminal, as JSON, or to a file.
#[derive(Args)]
pub struct Output {
    #[arg(long)]
    json: bool,
    /// Write it to this file, as pdf, docx, xlsx, html, csv or json
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    out: Option<PathBuf>,
    /// Replace a file that the trail records
    #[arg(long, requires = "out")]
    force: bool,
}

impl Output {
    pub fn give(
        self,
        (engine, study, what): (&Engine, &sage_engine::Study, sage_api::Monitored),
        whole: &impl serde::Serialize,
        lines: impl IntoIterator<Item = String>,
    ) -> Outcome {
        match self.out {
            Some(out) => Destination { format: None, out, force: self.force }
                .write(|format, out, force| engine.export_monitored(study, &what, format, out, force)),
            None if self.json => say_json(whole),
            None => say(lines),
        }
    }
}

pub fn format_named(name: &str) -> Result<ExportFormat, String> {
    let format = ExportFormat::ALL.into_iter().find(|format| format.extension().eq_ignore_ascii_case(name));
    format.ok_or_else(|| "Give --format as one of pdf, docx, xlsx, html, csv and json.".to_owned())
}

impl Destination {
    pub fn write(
        &self,
        export: impl FnOnce(ExportFormat, &Path, bool) -> Result<Vec<PathBuf>, sage_api::Problem>,
    ) -> Outcome {
        let from_name = || format_named(&self.out.extension().unwrap_or_default().to_string_lossy());
        let written = export(self.format.map_or_else(from_name, Ok)?, &self.out, self.force)?;
        say(written.iter().map(|path| format!("Wrote {}", path.display())))
    }
}

pub fn say(lines: impl IntoIterator<Item = String>) -> Outcome {
    let mut out = std::io::stdout().lock();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
    Ok(ExitCode::SUCCESS)
}

pub fn say_json(value: impl serde::Serialize) -> Outcome {
    writeln!(std::io::stdout(), "{}", serde_json::to_string(&value)?)?;
    Ok(ExitCode::SUCCESS)
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    let cancel = &Cancel::default();
    let conversation_of = |id: String| {
        Ok::<_, sage_api::Problem>(engine.store().response(&id)?.map_or(id, |stored| stored.conversation_id))
    };
    match action {
        Action::Export { id, conversation, to } => {
            let selection =
                if conversation { Selection::Conversation(conversation_of(id)?) } else { engine.selection(&id)? };
            to.write(|format, out, force| engine.export(&selection, format, out, force))
        }
        Action::Replay { what, json } => {
            let replays = match what.to_str().filter(|_| !what.exists() && what.extension().is_none()) {
                Some(id) => engine.replay(&engine.selection(id)?, cancel)?,
                None => engine.replay_file(&what, &mut |_| {}, cancel)?,
            };
            let lines = replays.iter().flat_map(|replay| {
                let head = [format!("{}  {}", replay.response_id, replay.query), format!("  {}", replay.message)];
                head.into_iter().chain(changes(&replay.changes))
            });
            let said = if json { say_json(json!(replays)) } else { say(lines) };
            // A closed pipe must not hide a difference.
            if replays.iter().all(|replay| replay.outcome == ReplayOutcome::Identical) {
                said
            } else {
                Ok(ExitCode::FAILURE)
            }
        }
        Action::Conversations { study, json } => {
            let found = engine.store().conversations(&engine.study_named(study.study.as_deref())?)?;
            let lines = found.iter().map(|each| format!("{}  {}  {}", each.id, each.updated_at, each.title));
            if json { say_json(json!(found)) } else { say(lines) }
        }
        Action::Rerun { id, cut, reopen, output } => {
            let id = conversation_of(id)?;
            let rerun =
                if reopen { engine.reopen_rerun(&id, cancel)? } else { engine.rerun(&id, cut.as_deref(), cancel)? };
            let kept = format!(
                "The answers on data cut {}, imported {}, are in {}.",
                rerun.data_cut, rerun.imported_at, rerun.conversation_id
            );
            let (study, what) =
                (engine.open_cut(&rerun.data_cut)?, sage_api::Monitored::Rerun(rerun.conversation_id.clone()));
            output.give((engine, &study, what), &rerun, rerun.answers.iter().flat_map(comparison).chain([kept]))
        }
        Action::Mark { response_id, status, note } => {
            say([format!("Marked, as trail entry {}.", engine.mark(&response_id, status.into(), &note)?.trail_entry)])
        }
    }
}

fn comparison(answer: &RerunAnswer) -> Vec<String> {
    let said = |response: &Response| match &response.error {
        Some(problem) => format!("Not answered. {problem}"),
        None => response.answer.as_deref().unwrap_or_default().replace("**", ""),
    };
    let mut lines = vec![format!("{}: {}", if answer.changed { "Changed" } else { "Unchanged" }, answer.before.query)];
    lines.extend(answer.changed.then(|| format!("  Before: {}", said(&answer.before))));
    lines.push(format!("  Now: {}", said(&answer.after)));
    lines.extend(answer.after.warnings.iter().map(|warning| format!("  Warning: {warning}")));
    lines.extend(changes(&answer.changes));
    match &answer.subjects {
        Some(subjects) => lines.extend(moved(subjects, "  ")),
        None => lines.push("  Which subjects came or went cannot be told for this answer.".to_owned()),
    }
    lines.push(String::new());
    lines
}

fn changes(changes: &[RowChange]) -> Vec<String> {
    let lines = changes.iter().take(MOST_CHANGES).flat_map(|change| {
        let row = format!("{:?} {}", change.kind, change.row);
        let line = format!("  {}: {}", row.trim_end(), change.said());
        [line].into_iter().chain(change.subjects.iter().flat_map(|subjects| moved(subjects, "    ")))
    });
    let more = changes.len().saturating_sub(MOST_CHANGES);
    lines.chain((more > 0).then(|| format!("  ... and {more} more rows; --json gives them all."))).collect()
}

fn moved(subjects: &SubjectChanges, indent: &str) -> Vec<String> {
    subjects.said().iter().map(|line| format!("{indent}{line}")).collect()
}
