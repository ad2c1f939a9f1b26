//! Looking after a home: its studies, their data cuts, and its backups.

use std::path::PathBuf;

use clap::Subcommand;
use sage_api::{Backup, DataCut, ListedStudy};
use sage_engine::{Cancel, Engine};
use serde_json::json;

use crate::records::{say, say_json};
use crate::{Outcome, StudyName, audit};

#[derive(Subcommand)]
pub enum Action {
    /// List the studies, the most recently imported first
    Studies {
        #[arg(long)]
        json: bool,
    },
    /// Give a study another name. Its cuts, conversations and saved words go with it
    Rename { study: String, new_name: String },
    /// Take a study off the list. Nothing of it is removed
    Archive {
        study: String,
        /// Put it back
        #[arg(long)]
        undo: bool,
    },
    /// List a study's data cuts, newest first
    Cuts {
        #[command(flatten)]
        study: StudyName,
        #[arg(long)]
        json: bool,
    },
    /// Take a data cut out of use. Its answers still export and replay
    Withdraw {
        cut: String,
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        reason: String,
        /// Put it back
        #[arg(long)]
        undo: bool,
    },
    /// Write the whole home as one file, even while SAGE is in use
    Backup {
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a file that the trail records
        #[arg(long)]
        force: bool,
    },
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    match action {
        Action::Studies { json } => {
            let studies = engine.studies()?;
            let line = |own: &ListedStudy| format!("{}{}", own.name, if own.is_archived { "  (archived)" } else { "" });
            if json { say_json(json!(studies)) } else { say(studies.iter().map(line)) }
        }
        Action::Rename { study, new_name } => say([format!("It is now {}.", engine.rename_study(&study, &new_name)?)]),
        Action::Archive { study, undo } => {
            engine.archive_study(&study, !undo)?;
            say([format!("{study} is {}.", if undo { "back on the list" } else { "archived" })])
        }
        Action::Cuts { study, json } => {
            let cuts = engine.data_cuts(&engine.study_named(study.study.as_deref())?)?;
            if json { say_json(json!(cuts)) } else { say(cuts.iter().flat_map(lines)) }
        }
        Action::Withdraw { cut, reason, undo } => {
            engine.withdraw_cut(&cut, !undo, &reason)?;
            say([format!("Data cut {cut} is {}.", if undo { "back in use" } else { "withdrawn" })])
        }
        Action::Backup { out, force } => report("Wrote", &engine.backup(&out, force, &mut |_| {}, &Cancel::default())?),
    }
}

pub fn report(done: &str, Backup { file, verdict, set_aside }: &Backup) -> Outcome {
    let aside = set_aside.iter().map(|folder| format!("What the home held is in {folder}"));
    say([format!("{done} {file}")].into_iter().chain(aside))?;
    audit::report(verdict)
}

fn lines(cut: &DataCut) -> Vec<String> {
    let standing = if cut.is_withdrawn { "  withdrawn" } else { "" };
    let notes = cut.fault.clone().into_iter().chain(cut.late_hash());
    let files = cut.sources.iter().map(|source| format!("{}  {}", source.sha256, source.file));
    let own = cut.sha256.iter().map(|sha256| format!("{sha256}  (the cut itself)"));
    let details = notes.chain(files).chain(own).map(|line| format!("  {line}"));
    [format!("{}  imported {}{standing}", cut.id, cut.imported_at)].into_iter().chain(details).collect()
}
