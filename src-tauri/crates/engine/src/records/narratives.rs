//! The narratives of many subjects, as one document.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sage_api::{
    AnswersExport, ErrorCode, ExportFormat, ExportedTurn, ImportProgress, NarrativesOf, Problem, Request, TrailKind,
};
use serde_json::json;

use super::pack::unless_stopped;
use super::subjects::Behind;
use super::{Drafts, refuse};
use crate::{Cancel, Control, Conversation, Engine, Study};

const TITLE: &str = "Narratives";
const MOST_SUBJECTS: usize = 1_000;

fn needing_one(study: &Study, cancel: &Cancel) -> Result<Vec<String>, Problem> {
    let (mut subjects, mut seen) = (Vec::new(), BTreeSet::new());
    for reading in sage_plan::standard::needing_narratives(study.catalog()) {
        let listed = study
            .result_of(&reading, cancel)
            .ok_or_else(|| Problem::new(ErrorCode::QueryFailed, "The subjects could not be listed."))?;
        let ids = listed.rows.iter().filter_map(|row| row.first()?.as_str().map(str::to_owned));
        subjects.extend(ids.filter(|id| seen.insert(id.clone())));
    }
    Ok(subjects)
}

impl Engine {
    /// Each narrative is a subject's profile, kept in a new conversation and in the trail.
    pub fn narratives(
        &self,
        study: &Arc<Study>,
        of: &NarrativesOf,
        (out, may_replace): (&Path, bool),
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>, Problem> {
        drop(self.draft(out, may_replace)?);
        let (study, subjects) = match of {
            NarrativesOf::Needed => (Arc::clone(study), needing_one(study, cancel)?),
            NarrativesOf::Subjects(subjects) => (Arc::clone(study), subjects.clone()),
            NarrativesOf::Answer(id) => {
                let stored = self.stored_response(id)?;
                let study = self.cut_or(Some(&stored.data_cut), study)?;
                let behind = Behind::of(&stored.response, Some(&study), cancel)
                    .ok_or_else(|| refuse("That answer names no subjects."))?;
                (study, behind.all().into_keys().collect())
            }
        };
        if !(1..=MOST_SUBJECTS).contains(&subjects.len()) {
            return Err(refuse(format!(
                "That is {} subjects. A document holds from 1 to {MOST_SUBJECTS} narratives.",
                subjects.len()
            )));
        }
        let mut conversation = Conversation { is_unattended: true, ..Conversation::new(Arc::clone(&study)) };
        let (control, mut turns) = (Control { cancel: cancel.clone(), ..Control::default() }, Vec::new());
        for (place, subject) in subjects.iter().enumerate() {
            progress(ImportProgress {
                doing: format!("Narrative {} of {}", place + 1, subjects.len()),
                done: place as f64 / subjects.len() as f64,
            });
            unless_stopped(cancel)?;
            let response = self.respond(&mut conversation, Request::Profile(subject.clone()), &control);
            if let Some(problem) = response.error {
                return Err(Problem::new(
                    problem.code,
                    format!("Subject {} of the list: {}", place + 1, problem.message),
                ));
            }
            turns.push(ExportedTurn {
                stored: self.stored_response(&response.response_id)?,
                clarifications: Vec::new(),
                laid_out: Vec::new(),
            });
        }
        // A profile that was opened before is not stored again, so the conversation may be empty.
        if self.store.conversation(&conversation.id)?.is_some() {
            self.store.rename_conversation(&conversation.id, TITLE)?;
        }
        let info = study.info();
        let data_cuts = vec![self.described(self.held_cut(&info.id)?)];
        let export = AnswersExport {
            conversation: Some(TITLE.into()),
            exported: self.stamp(),
            turns,
            data_cuts,
            pack: Vec::new(),
        };
        let drafts = Drafts::finish(
            self.drafts(out, may_replace, &|file| sage_report::narratives(&export, file).map(|()| None))?,
        )?;
        let details = json!({ "format": ExportFormat::Docx, "files": drafts.describe(), "narratives": subjects.len() });
        self.store.append(TrailKind::Export, &*info.study, &*info.id, &details)?;
        drafts.publish()
    }
}
