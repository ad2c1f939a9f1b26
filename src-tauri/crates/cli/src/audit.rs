//! Checking, listing and exporting the audit trail.

use clap::{Args, Subcommand};
use sage_api::{TrailEntry, TrailFilter, TrailKind, TrailVerdict};
use sage_engine::Engine;
use serde_json::json;

use crate::Outcome;
use crate::records::{Destination, say, say_json};

#[derive(Subcommand)]
pub enum Action {
    /// Check that no entry and no data cut was changed, removed or reordered
    Verify,
    /// List entries, newest first
    List {
        #[command(flatten)]
        filter: Filter,
        /// The most entries to list
        #[arg(long, default_value_t = 50)]
        limit: u32,
        #[arg(long)]
        json: bool,
    },
    /// Write the entries to a file, with the result of checking the trail
    Export {
        #[command(flatten)]
        filter: Filter,
        #[command(flatten)]
        to: Destination,
    },
}

#[derive(Args)]
pub struct Filter {
    /// Only these kinds, such as import,question,export
    #[arg(long, value_delimiter = ',', value_parser = kind_named)]
    kind: Vec<TrailKind>,
    #[arg(long)]
    study: Option<String>,
    /// An OS user's name
    #[arg(long)]
    user: Option<String>,
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    #[arg(long, value_name = "ID")]
    response: Option<String>,
    /// The first UTC day
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    /// The last UTC day
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    /// Text in the details
    #[arg(long)]
    text: Option<String>,
}

fn kind_named(name: &str) -> Result<TrailKind, serde_json::Error> {
    serde_json::from_value(json!(name))
}

impl From<Filter> for TrailFilter {
    fn from(Filter { kind, study, user, conversation, response, from, to, text }: Filter) -> Self {
        let (conversation_id, response_id) = (conversation, response);
        Self { kinds: kind, study, os_user: user, conversation_id, response_id, from, to, text, ..Self::default() }
    }
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    match action {
        Action::Verify => report(&engine.verify()?),
        Action::List { filter, limit, json } => {
            let page = engine.store().trail(&TrailFilter { limit: Some(limit), ..filter.into() })?;
            let count = format!("{} of {} entries.", page.entries.len(), page.total);
            if json { say_json(json!(page)) } else { say(page.entries.iter().map(line).chain([count])) }
        }
        Action::Export { filter, to } => {
            to.write(|format, out, force| engine.export_trail(&filter.into(), format, out, force))
        }
    }
}

pub fn report(verdict: &TrailVerdict) -> Outcome {
    let faults = verdict.faults();
    if !faults.is_empty() {
        return Err(faults.join("\n").into());
    }
    let notes = verdict.notes.iter().map(|note| format!("Note: {note}"));
    let intact = format!("The trail is intact: {} entries. No data cut in use has changed.", verdict.entries);
    say([intact].into_iter().chain(notes).chain([format!("Last hash: {}", verdict.hash)]))
}

fn line(entry: &TrailEntry) -> String {
    let TrailEntry { number, recorded_at, os_user, kind, study, .. } = entry;
    let about = [study, &entry.response_id].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let kind = format!("{kind:?}").to_lowercase();
    format!("{number:>5}  {recorded_at}  {os_user}  {kind:10}  {about}  {}", sage_report::entry_summary(entry))
}
