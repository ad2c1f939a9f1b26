//! Gathering an answer, a conversation or the trail for export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sage_api::{
    AnswersExport, Clarified, Exhibit, ExportFormat, ExportStamp, ExportedTurn, Problem, Request, Selection,
    StoredResponse, TrailExport, TrailFilter, TrailKind,
};
use serde_json::json;

use super::{Draft, Drafts, is_selected, now};
use crate::pipeline::explain;
use crate::{Cancel, Engine, Study};

impl Engine {
    /// Writes an answer or a conversation to `out`, and gives the files written: CSV has its record beside it.
    pub fn export(
        &self,
        selection: &Selection,
        format: ExportFormat,
        out: &Path,
        may_replace: bool,
    ) -> Result<Vec<PathBuf>, Problem> {
        let export = self.gather(selection)?;
        let drafts = Drafts::finish(self.drafts_of(&export, format, out, may_replace)?)?;
        let mut details = json!({ "format": format, "files": drafts.describe() });
        match selection {
            Selection::Response(id) => details["response_id"] = json!(id),
            Selection::Conversation(id) => details["conversation_id"] = json!(id),
        }
        let last = export.turns.last().map(|turn| &turn.stored);
        self.store.append(
            TrailKind::Export,
            last.map(|last| &*last.study),
            last.map(|last| &*last.data_cut),
            &details,
        )?;
        drafts.publish()
    }

    /// Writes every entry that meets the filter, with the result of checking the whole trail.
    pub fn export_trail(
        &self,
        filter: &TrailFilter,
        format: ExportFormat,
        out: &Path,
        may_replace: bool,
    ) -> Result<Vec<PathBuf>, Problem> {
        let filter = TrailFilter { before: None, limit: None, ..filter.clone() };
        // Listed before it is checked, so that the check covers every entry listed.
        let entries: Vec<_> = self.store.trail(&filter)?.entries.into_iter().rev().collect();
        let export = TrailExport { exported: self.stamp(), verdict: self.verify()?, filter, entries };
        let drafts = Drafts::finish(self.drafts(out, may_replace, &|file| sage_report::trail(&export, format, file))?)?;
        let details = json!({ "format": format, "files": drafts.describe(), "trail_entries": export.entries.len() });
        self.store.append(TrailKind::Export, export.filter.study.as_deref(), None, &details)?;
        drafts.publish()
    }

    pub(crate) fn stamp(&self) -> ExportStamp {
        ExportStamp { at: now(), os_user: self.store.os_user().into(), app_version: env!("CARGO_PKG_VERSION").into() }
    }

    fn gather(&self, selection: &Selection) -> Result<AnswersExport, Problem> {
        let conversation = self.conversation_of(selection)?;
        let title = matches!(selection, Selection::Conversation(_)).then(|| conversation.summary.title.clone());
        let mut export = AnswersExport { conversation: title, exported: self.stamp(), ..AnswersExport::default() };
        let mut opened = HashMap::new();
        for (place, stored) in conversation.turns.iter().enumerate().filter(|(_, turn)| is_selected(selection, turn)) {
            if export.data_cuts.iter().all(|cut| cut.id != stored.data_cut) {
                export.data_cuts.push(self.cut_named(&stored.data_cut, &stored.study)?);
            }
            export.turns.push(ExportedTurn {
                stored: stored.clone(),
                clarifications: clarifications(&conversation.turns[..=place]),
                laid_out: self.late_exhibits(stored, &mut opened),
            });
        }
        Ok(export)
    }

    /// Those of an answer that was stored without any. `opened` keeps the data cuts that a histogram needed.
    pub(crate) fn late_exhibits(
        &self,
        stored: &StoredResponse,
        opened: &mut HashMap<String, Option<Arc<Study>>>,
    ) -> Vec<Exhibit> {
        if !stored.response.exhibits.is_empty() || stored.response.data.is_none() {
            return Vec::new();
        }
        let study = opened.entry(stored.data_cut.clone()).or_insert_with(|| self.open_cut(&stored.data_cut).ok());
        explain::laid_out(&stored.response, study.as_deref(), &Cancel::default())
    }

    pub(super) fn drafts_of(
        &self,
        export: &AnswersExport,
        format: ExportFormat,
        out: &Path,
        may_replace: bool,
    ) -> Result<Vec<Draft>, Problem> {
        let listings = self.whole_listings(export, format)?;
        let whole = |id: &str, visit: sage_report::Visit| listings[id].each_row(visit);
        self.drafts(out, may_replace, &|file| sage_report::answers(export, format, &whole, file))
    }
}

/// The choices that led to the last of these turns, oldest first. A choice can itself be met with another question.
pub(super) fn clarifications(turns: &[StoredResponse]) -> Vec<Clarified> {
    let Some((StoredResponse { request: Request::Choose(ids), response, .. }, earlier)) = turns.split_last() else {
        return Vec::new();
    };
    // A refused choice has no question of its own, and settled nothing.
    let asked = earlier.iter().rposition(|turn| turn.response.clarification.is_some());
    let Some(asked) = asked.filter(|asked| earlier[*asked].response.query == response.query) else { return Vec::new() };
    let open = earlier[asked].response.clarification.iter().flat_map(|clarification| &clarification.options);
    let made = open.zip(ids).filter_map(|(open, id)| {
        Some(Clarified {
            question: open.question.clone(),
            offered: open.choices.iter().map(|choice| choice.text.clone()).collect(),
            chosen: open.choices.iter().find(|choice| choice.id == *id)?.text.clone(),
        })
    });
    clarifications(&earlier[..=asked]).into_iter().chain(made).collect()
}
