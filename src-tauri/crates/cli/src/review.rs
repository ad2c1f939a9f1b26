//! The standard safety review: its outputs, and the pack of them all.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Subcommand;
use sage_api::{ImportProgress, NarrativesOf, StandardOutput};
use sage_engine::{Cancel, Engine};
use serde_json::json;

use crate::print::printable;
use crate::records::{say, say_json};
use crate::{Outcome, StudyName};

#[derive(Subcommand)]
pub enum Action {
    /// List the standard safety outputs, and why a study cannot give some
    Outputs {
        #[command(flatten)]
        study: StudyName,
        #[arg(long)]
        json: bool,
    },
    /// Write every standard output that applies, as a PDF, a workbook and a Word document
    Pack {
        #[command(flatten)]
        study: StudyName,
        /// Made if it does not exist
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
        /// Write only this format [default: pdf, xlsx and docx]
        #[arg(long, value_parser = crate::records::format_named)]
        format: Option<sage_api::ExportFormat>,
    },
    /// Write the narratives of deaths, serious events, withdrawals for an event and Hy's law cases as a Word document
    Narratives {
        #[command(flatten)]
        study: StudyName,
        /// These subjects instead
        subjects: Vec<String>,
        /// The subjects behind this answer instead
        #[arg(long, value_name = "RESPONSE_ID", conflicts_with = "subjects")]
        of: Option<String>,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a file that the audit trail records
        #[arg(long)]
        force: bool,
    },
}

fn progress(ImportProgress { doing, done }: ImportProgress) {
    if std::io::stderr().is_terminal() {
        eprintln!("{:3.0}%  {}", 100.0 * done, printable(&doing));
    }
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    match action {
        Action::Outputs { study, json } => {
            let outputs = engine.open_study(study.study.as_deref())?.standard_outputs();
            if json { say_json(json!(outputs)) } else { say(listed(&outputs)) }
        }
        Action::Narratives { study, subjects, of, out, force } => {
            let named = if subjects.is_empty() { NarrativesOf::Needed } else { NarrativesOf::Subjects(subjects) };
            let (study, of) = (engine.open_study(study.study.as_deref())?, of.map_or(named, NarrativesOf::Answer));
            let written = engine.narratives(&study, &of, (&out, force), &mut progress, &Cancel::default())?;
            say(written.iter().map(|path| format!("Wrote {}", path.display())))
        }
        Action::Pack { study, out, format } => {
            let study = engine.open_study(study.study.as_deref())?;
            let formats = format.map_or(sage_engine::PACK_FORMATS.into(), |only| vec![only]);
            let written = engine.review_pack(&study, &out, &formats, &mut progress, &Cancel::default())?;
            say(written.iter().map(|path| format!("Wrote {}", path.display())))
        }
    }
}

fn listed(outputs: &[StandardOutput]) -> Vec<String> {
    let width = outputs.iter().map(|output| output.id.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for section in outputs.chunk_by(|a, b| a.section == b.section) {
        lines.push(section[0].section.clone());
        for StandardOutput { id, title, lacking, .. } in section {
            lines.push(format!("  {id:width$}  {title}"));
            lines.extend(lacking.iter().map(|reason| format!("  {:width$}    Not available: {reason}", "")));
        }
    }
    lines
}
