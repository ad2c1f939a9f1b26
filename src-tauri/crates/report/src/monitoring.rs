//! The outlines of a monitor's tables: what changed between two data cuts, a rerun, and the open queries.

use sage_api::{CutChanges, DataCut, ExportStamp, Rerun, RowChange, WorkItem};
use serde::Serialize;
use serde_json::Value;

use crate::answers::{sources, stamp};
use crate::document::{Block, Document, Sheet, Table, unemphasised};

/// A printed table stops here. A workbook or CSV holds every row.
const MOST_PRINTED: usize = 2_000;

#[derive(Serialize)]
pub struct MonitorExport<'a> {
    pub exported: ExportStamp,
    /// The one that it is about comes last.
    pub data_cuts: Vec<DataCut>,
    #[serde(flatten)]
    pub content: Content<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Content<'a> {
    Changes(&'a CutChanges),
    Rerun(&'a Rerun),
    OpenQueries(&'a [WorkItem]),
}

fn table(title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Table {
    Table { title: title.to_owned(), ..Table::of(headings, rows) }
}

fn of_changes(changes: &CutChanges) -> Vec<Table> {
    let highlights =
        changes.highlights.iter().map(|own| vec![own.matter.title().to_owned(), own.subject.clone(), own.text.clone()]);
    let datasets = changes.datasets.iter().map(|own| {
        vec![
            own.dataset.clone(),
            own.new.to_string(),
            own.changed.to_string(),
            own.gone.to_string(),
            own.matched_by.clone(),
            own.notes.join(" "),
        ]
    });
    let records = changes.records.iter().map(|own| {
        vec![own.dataset.clone(), own.subject.clone().unwrap_or_default(), own.change.title().to_owned(), own.said()]
    });
    vec![
        table("What matters most", &["What", "Subject", "Record"], highlights),
        table("Datasets", &["Dataset", ">New", ">Changed", ">Gone", "Matched by", "Notes"], datasets),
        table("Records", &["Dataset", "Subject", "Change", "Record"], records),
    ]
}

fn of_rerun(rerun: &Rerun) -> Vec<Table> {
    let said = |response: &sage_api::Response| {
        response.error.as_ref().map_or_else(
            || unemphasised(response.answer.as_deref().unwrap_or_default()),
            |problem| format!("Not answered: {problem}"),
        )
    };
    let answers = rerun.answers.iter().map(|own| {
        vec![
            own.before.query.clone(),
            if own.changed { "Changed" } else { "Unchanged" }.to_owned(),
            said(&own.before),
            said(&own.after),
            own.after.response_id.clone(),
        ]
    });
    let row = |question: &String, change: &RowChange| {
        vec![
            question.clone(),
            change.row.clone(),
            format!("{:?}", change.kind),
            change.said(),
            change.subjects.iter().flat_map(|own| own.said()).collect::<Vec<_>>().join("\n"),
        ]
    };
    let rows = |is_drift: bool| {
        let all =
            rerun.answers.iter().flat_map(|answer| answer.changes.iter().map(move |own| (&answer.before.query, own)));
        all.filter(move |(_, own)| own.is_drift() == is_drift).map(|(question, own)| row(question, own))
    };
    let headings = ["Question", "Row", "Change", "Values", "Subjects"];
    vec![
        table("Answers", &["Question", "Outcome", "Before", "Now", "Response"], answers),
        table("Changed counts and records", &headings, rows(false)),
        table("Moved with their denominators", &headings, rows(true)),
    ]
}

fn of_queries(items: &[WorkItem]) -> Vec<Table> {
    let rows = items.iter().flat_map(|item| {
        item.open_queries().map(|query| {
            let changed = if item.changed_since_review { "Yes" } else { "No" }.to_owned();
            let by = format!("{}{}", query.by, if query.is_handed_over { " (handed over)" } else { "" });
            vec![item.subject.clone(), query.note.clone(), by, query.at.clone(), query.data_cut.clone(), changed]
        })
    });
    vec![table(
        "Open queries",
        &["Subject", "Query", "Raised by", "Time (UTC)", "Data cut", "Records changed since"],
        rows,
    )]
}

fn sheet(table: &Table) -> Sheet {
    let labels: Vec<_> = table.columns.iter().map(|column| column.heading.clone()).collect();
    let typed = |(text, column): (&String, &crate::document::Column)| {
        text.parse::<u64>().ok().filter(|_| column.is_numeric).map_or_else(|| Value::from(&**text), Value::from)
    };
    let rows = table.rows.iter().map(|row| row.iter().zip(&table.columns).map(typed).collect()).collect();
    Sheet {
        name: table.title.clone(),
        origin: vec![("table", table.title.clone())],
        names: labels.clone(),
        labels,
        rows,
        cut_from: None,
    }
}

pub fn document(export: &MonitorExport) -> Document {
    let cut = export.data_cuts.last().cloned().unwrap_or_default();
    let (title, tables) = match export.content {
        Content::Changes(changes) => (format!("Changes since data cut {}", changes.earlier_cut), of_changes(changes)),
        Content::Rerun(rerun) => (format!("Rerun on data cut {}", rerun.data_cut), of_rerun(rerun)),
        Content::OpenQueries(items) => ("Open queries".to_owned(), of_queries(items)),
    };
    let title = format!("{}: {title}", cut.study);
    let mut blocks = vec![Block::Title(title.clone())];
    blocks.extend(cut.notices().into_iter().map(Block::Warning));
    let sheets = tables.iter().map(sheet).collect();
    for mut table in tables {
        let more = table.rows.drain(MOST_PRINTED.min(table.rows.len())..).count();
        table.notes.extend((more > 0).then(|| format!("{more} more rows are in the Excel and CSV exports.")));
        table.notes.extend(table.rows.is_empty().then(|| "None.".to_owned()));
        blocks.push(Block::Result(table));
    }
    blocks.extend(export.data_cuts.iter().flat_map(sources).chain([stamp(&export.exported)]));
    let footer = format!("{}{} · data cut {}", cut.banner(), cut.study, cut.id);
    Document { title, footer, made_at: export.exported.at.clone(), blocks, sheets, ..Document::default() }
}
