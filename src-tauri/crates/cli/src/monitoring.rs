//! A running trial: what changed, who has been reviewed, and handing the work over.

use std::path::PathBuf;

use clap::Subcommand;
use sage_api::{CutChanges, Monitored, WorkItem};
use sage_engine::{Cancel, DEMO_STUDY, Engine};

use crate::records::{Output, Status, say, say_json};
use crate::{Outcome, StudyName};

const MOST_RECORDS: usize = 60;

#[derive(Subcommand)]
pub enum Action {
    /// Show the records that are new, changed or gone since the data cut before
    Changes {
        #[command(flatten)]
        study: StudyName,
        /// The earlier data cut [default: the one before]
        #[arg(long, value_name = "CUT")]
        since: Option<String>,
        /// The later data cut [default: the newest]
        #[arg(long)]
        cut: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    /// Mark a subject as reviewed or queried
    MarkSubject {
        #[command(flatten)]
        study: StudyName,
        subject: String,
        status: Status,
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        note: String,
    },
    /// List the subjects, and where the review of each stands
    Worklist {
        #[command(flatten)]
        study: StudyName,
        #[arg(long)]
        json: bool,
    },
    /// List the open queries about subjects
    OpenQueries {
        #[command(flatten)]
        study: StudyName,
        #[command(flatten)]
        output: Output,
    },
    /// Write a study's words, cohorts, descriptions, conversations and marks as one file for a colleague
    HandOver {
        #[command(flatten)]
        study: StudyName,
        /// Put its data cuts in too
        #[arg(long)]
        with_cuts: bool,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a file that the trail records
        #[arg(long)]
        force: bool,
    },
    /// Take in a colleague's hand-over file. Nothing of your own is replaced
    TakeOver {
        file: PathBuf,
        /// The study to add it to [default: the one that the file names]
        #[arg(long)]
        study: Option<String>,
    },
}

fn listed(changes: &CutChanges) -> Vec<String> {
    let blinded = if changes.blinded { "Blinded. " } else { "" };
    let mut lines = vec![format!(
        "{blinded}Study {}, from data cut {} to {}.",
        changes.study, changes.earlier_cut, changes.data_cut
    )];
    for alike in changes.highlights.chunk_by(|a, b| a.matter == b.matter) {
        lines.push(format!("\n{}", alike[0].matter.title()));
        lines.extend(alike.iter().map(|own| format!("  {}  {}", own.subject, own.text)));
    }
    lines.push(format!("\n{:10} {:>7} {:>7} {:>7}  Matched by", "Dataset", "New", "Changed", "Gone"));
    for own in &changes.datasets {
        lines.push(format!("{:10} {:>7} {:>7} {:>7}  {}", own.dataset, own.new, own.changed, own.gone, own.matched_by));
        lines.extend(own.notes.iter().map(|note| format!("  {note}")));
    }
    lines.push(String::new());
    let records = changes.records.iter().take(MOST_RECORDS);
    lines.extend(records.map(|own| {
        format!(
            "{:10} {:8} {}  {}",
            own.dataset,
            own.change.title(),
            own.subject.as_deref().unwrap_or_default(),
            own.said()
        )
    }));
    let more = changes.records.len().saturating_sub(MOST_RECORDS);
    lines.extend((more > 0).then(|| format!("... and {more} more records; --json or --out gives them all.")));
    lines
}

fn standing(item: &WorkItem) -> String {
    let last = item.marks.last().map(|mark| format!("{} {:.10}  {}", mark.by, mark.at, mark.note));
    format!("{}  {:27} {}", item.subject, item.standing(), last.unwrap_or_default()).trim_end().to_owned()
}

pub fn run(engine: &Engine, action: Action) -> Outcome {
    let (cancel, open) = (&Cancel::default(), |study: StudyName| engine.open_study(study.study.as_deref()));
    match action {
        Action::Changes { study, since, cut, output } => {
            let study = match cut {
                Some(cut) => engine.open_cut(&cut)?,
                None if engine.study_named(study.study.as_deref())? == DEMO_STUDY => engine.demo_followed_up()?,
                None => open(study)?,
            };
            let changes = engine.changes(&study, since.as_deref(), cancel)?;
            output.give((engine, &study, Monitored::Changes(since)), &*changes, listed(&changes))
        }
        Action::MarkSubject { study, subject, status, note } => {
            let mark = engine.mark_subject(&*open(study)?, &subject, status.into(), &note)?;
            say([format!("Marked {} on data cut {}.", mark.subject, mark.data_cut)])
        }
        Action::Worklist { study, json } => {
            let items = engine.worklist(&*open(study)?, cancel)?;
            if json { say_json(items) } else { say(items.iter().map(standing)) }
        }
        Action::OpenQueries { study, output } => {
            let study = open(study)?;
            let items = engine.worklist(&study, cancel)?;
            let queries: Vec<_> = items.iter().flat_map(WorkItem::open_queries).collect();
            let lines = queries.iter().map(|own| format!("{}  {} {:.10}  {}", own.subject, own.by, own.at, own.note));
            output.give((engine, &study, Monitored::OpenQueries), &queries, lines)
        }
        Action::HandOver { study, with_cuts, out, force } => say(engine
            .hand_over(&*open(study)?, with_cuts, &out, force)?
            .iter()
            .map(|path| format!("Wrote {}", path.display()))),
        Action::TakeOver { file, study } => {
            let taken = engine.take_over(&file, study.as_deref(), &mut |_| {}, cancel)?;
            say([format!("Took in the work of {} on the study {}.", taken.from, taken.study)]
                .into_iter()
                .chain(taken.said))
        }
    }
}
