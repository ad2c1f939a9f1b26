//! The review pack: every standard output that a study supports, as one PDF and one workbook.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sage_api::{ErrorCode, ExportFormat, ImportProgress, Problem, Request, ResponseType, StandardOutput, TrailKind};
use sage_report::Pack;
use serde_json::json;

use super::{refuse, save};
use crate::{Cancel, Control, Conversation, Engine, Study};

const TITLE: &str = "Review pack";

impl Engine {
    /// Answers each output in a new conversation, writes the pack into `folder`, and gives the files written.
    ///
    /// An output that fails is left out with its reason, like one that the study lacks.
    pub fn review_pack(
        &self,
        study: &Arc<Study>,
        folder: &Path,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>, Problem> {
        let outputs = study.standard_outputs();
        let applying = outputs.iter().filter(|output| output.lacking.is_none()).count();
        if applying == 0 {
            return Err(Problem::new(ErrorCode::NotInStudy, "This study supports none of the standard outputs."));
        }
        save::make_folder(folder)?;
        let mut steps = 0..;
        let mut begin = |doing: &str| {
            let done = steps.next().map_or(0.0, f64::from) / (applying + 2) as f64;
            progress(ImportProgress { doing: doing.to_owned(), done });
            unless_stopped(cancel)
        };

        let mut conversation = Conversation { is_unattended: true, ..Conversation::new(Arc::clone(study)) };
        let control = Control { cancel: cancel.clone(), ..Control::default() };
        let (mut made, mut left_out, mut is_named) = (Vec::new(), Vec::new(), false);
        for output in outputs {
            if output.lacking.is_some() {
                left_out.push(output);
                continue;
            }
            begin(&output.title)?;
            let response = self.respond(&mut conversation, Request::Output(output.id.clone()), &control);
            if let Some(problem) = response.error.clone().filter(|problem| problem.code == ErrorCode::Storage) {
                return Err(problem);
            }
            if !std::mem::replace(&mut is_named, true) {
                self.store.rename_conversation(&conversation.id, TITLE)?;
            }
            if response.kind == ResponseType::Answer {
                made.push((output, self.stored_response(&response.response_id)?));
            } else {
                let cause = response.error.map(|problem| problem.message).unwrap_or_default();
                let lacking = Some(format!("It could not be made ({}). {cause}", response.response_id));
                left_out.push(StandardOutput { lacking, ..output });
            }
        }

        let info = study.info();
        let (exported, conversation_id) = (self.stamp(), conversation.id);
        let pack = Pack {
            exported,
            data_cut: self.described(self.held_cut(&info.id)?),
            conversation_id,
            outputs: made,
            left_out,
        };
        let stem = free_stem(folder, &file_stem(&info.study, &info.id));
        let path = |extension: &str| folder.join(format!("{stem}.{extension}"));
        begin("Writing the PDF")?;
        let pdf = (path("pdf"), sage_report::pack_pdf(&pack).map_err(refuse)?);
        begin("Writing the workbook")?;
        let drafts =
            self.drafts_of([pdf, (path("xlsx"), sage_report::pack_workbook(&pack).map_err(refuse)?)], false)?;
        unless_stopped(cancel)?;
        let details = json!({
            "format": "review pack",
            "files": drafts.describe(),
            "conversation_id": pack.conversation_id,
            "left_out": pack.left_out.iter().map(|output| &output.id).collect::<Vec<_>>(),
        });
        self.store.append(TrailKind::Export, &*info.study, &*info.id, &details)?;
        drafts.publish()
    }
}

fn unless_stopped(cancel: &Cancel) -> Result<(), Problem> {
    let stopped = "The review pack was stopped, and no file was written.";
    if cancel.is_cancelled() { Err(Problem::new(ErrorCode::Cancelled, stopped)) } else { Ok(()) }
}

/// A later pack of the same cut is numbered, so that it replaces nothing.
fn free_stem(folder: &Path, stem: &str) -> String {
    let mut stems = (1..).map(|copy| if copy == 1 { stem.to_owned() } else { format!("{stem}-{copy}") });
    let is_free = |stem: &String| {
        ExportFormat::ALL.iter().all(|own| !folder.join(format!("{stem}.{}", own.extension())).exists())
    };
    stems.find(is_free).unwrap_or_default()
}

fn file_stem(study: &str, cut: &str) -> String {
    let words: Vec<_> = study.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("review-pack-{}-{cut}", words.join("-").chars().take(40).collect::<String>())
}
