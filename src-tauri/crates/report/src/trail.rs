//! The outline of an exported audit trail.

use sage_api::{TrailEntry, TrailExport};
use serde_json::{Value, json};

use crate::answers::stamp;
use crate::document::{Block, Document, Sheet, Table, facts, unemphasised};

/// In the order that an entry's hash covers them.
const COLUMNS: [&str; 13] = [
    "number",
    "recorded_at",
    "os_user",
    "app_version",
    "kind",
    "study",
    "data_cut",
    "conversation_id",
    "response_id",
    "turn_hash",
    "details",
    "previous_hash",
    "hash",
];

pub fn document(export: &TrailExport) -> Document {
    let TrailExport { exported, filter, verdict, entries } = export;
    let filter = lines(&json!(filter));
    let mut blocks = vec![Block::Title("Audit trail".into())];
    blocks.extend(verdict.faults().iter().map(|fault| Block::Warning(format!("Warning: {fault}"))));
    blocks.extend(verdict.notes.iter().cloned().map(Block::Note));
    let state = if verdict.fault.is_some() { "Not intact. Sound" } else { "Intact" };
    blocks.push(facts([
        ("Check", format!("{state} up to entry {}", verdict.entries)),
        ("Hash of that entry", verdict.hash.clone()),
        ("Filter", if filter.is_empty() { "None".to_owned() } else { filter.join("\n") }),
        ("Entries listed", entries.len().to_string()),
    ]));
    blocks.push(stamp(exported));
    let printed = entries.iter().map(|entry| {
        let about = [&entry.study, &entry.data_cut, &entry.conversation_id, &entry.response_id];
        vec![
            entry.number.to_string(),
            format!("{}\n{}\nSAGE {}", entry.recorded_at, entry.os_user, entry.app_version),
            text(&json!(entry.kind)),
            about.into_iter().flatten().cloned().collect::<Vec<_>>().join("\n"),
            [said(entry), vec![format!("hash: {}", entry.hash)]].concat().join("\n"),
        ]
    });
    blocks.push(Block::Result(Table::of(&[">Entry", "Time (UTC), user", "Kind", "About", "Details"], printed)));
    let cells = |entry: &TrailEntry| {
        let mut fields = json!(entry);
        fields["details"] = entry.details.to_string().into();
        COLUMNS.iter().map(|name| fields[name].take()).collect()
    };
    let names = COLUMNS.map(str::to_owned).to_vec();
    let rows = entries.iter().map(cells).collect();
    let sheet = Sheet { name: "Trail".into(), origin: Vec::new(), labels: names.clone(), names, rows, cut_from: None };
    Document {
        title: "Audit trail".into(),
        footer: format!("Audit trail · {}", exported.at),
        made_at: exported.at.clone(),
        blocks,
        sheets: vec![sheet],
        ..Document::default()
    }
}

/// An entry's details on one line.
pub fn entry_summary(entry: &TrailEntry) -> String {
    said(entry).join("; ").replace('\n', " ")
}

fn said(entry: &TrailEntry) -> Vec<String> {
    let about = entry.about.iter().filter(|_| entry.turn_hash.is_none());
    about.map(|answer| format!("about: {}", answer.query)).chain(lines(&entry.details)).collect()
}

fn lines(details: &Value) -> Vec<String> {
    let Value::Object(fields) = details else { return vec![text(details)] };
    let stated = fields.iter().filter(|(_, value)| !value.is_null() && **value != json!([]));
    let line = |(name, value): (&String, &Value)| match name.as_str() {
        "answer" => format!("{name}: {}", unemphasised(&text(value))),
        _ => format!("{name}: {}", text(value)),
    };
    stated.map(line).collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter().map(text).collect::<Vec<_>>().join("\n")
        }
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Object(_) => lines(value).join(", "),
        other => other.to_string(),
    }
}
