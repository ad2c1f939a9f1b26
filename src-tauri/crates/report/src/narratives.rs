//! The outline of many subjects' narratives: each one's text, timeline and adverse events.

use sage_api::{AnswersExport, DataCut, Exhibit, ExportStamp, ExportedTurn};

use crate::answers;
use crate::document::{Block, Document, facts};

const READING: &str = "Each narrative states what the data cut records, and infers nothing. It is a draft for a reviewer to check against \
                       the case report forms. The whole profile is stored under the response id that follows it.";

pub fn document(export: &AnswersExport) -> Document {
    let cut = export.data_cuts.first().cloned().unwrap_or_default();
    let (DataCut { study, id, .. }, ExportStamp { at, os_user, app_version }) = (&cut, &export.exported);
    let mut blocks = vec![Block::Cover { title: "Subject narratives".into(), subtitle: study.clone() }];
    blocks.extend(cut.notices().into_iter().map(Block::Warning));
    blocks.push(facts([
        ("Data cut", id.clone()),
        ("Subjects", export.turns.len().to_string()),
        ("Exported (UTC)", format!("{at} by {os_user} with SAGE {app_version}")),
    ]));
    blocks.push(Block::Note(READING.into()));
    blocks.extend(answers::sources(&cut));
    for turn in &export.turns {
        let mut laid_out = turn.exhibits().to_vec();
        laid_out.retain(|own| !matches!(own, Exhibit::Table(grid) if grid.title != "Adverse events"));
        laid_out.sort_by_key(|own| !matches!(own, Exhibit::Text { .. }));
        let response = &turn.stored.response;
        blocks.push(Block::Title(
            response
                .query
                .trim_start_matches("Show the patient profile of ")
                .trim_end_matches('.')
                .replacen("subject", "Subject", 1),
        ));
        blocks.extend(answers::result(&ExportedTurn { laid_out, ..turn.clone() }));
        blocks.push(Block::SmallPrint(vec![(
            "Response".into(),
            format!("{}, trail entry {}.", response.response_id, turn.stored.trail_entry),
        )]));
    }
    let footer = format!("{}Narratives · {study} · data cut {id}", cut.banner());
    Document { title: format!("Narratives: {study}"), footer, made_at: at.clone(), blocks, ..Document::default() }
}
