//! The standard safety review: its outputs, and the pack of them all.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Subcommand;
use sage_api::{ImportProgress, StandardOutput};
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
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    match action {
        Action::Outputs { study, json } => {
            let outputs = engine.open_study(study.study.as_deref())?.standard_outputs();
            if json { say_json(json!(outputs)) } else { say(listed(&outputs)) }
        }
        Action::Pack { study, out, format } => {
            let study = engine.open_study(study.study.as_deref())?;
            let mut progress = |ImportProgress { doing, done }| {
                if std::io::stderr().is_terminal() {
                    eprintln!("{:3.0}%  {}", 100.0 * done, printable(&doing));
                }
            };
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
