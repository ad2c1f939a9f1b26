//! The review pack: every standard output that a study supports, as a PDF, a workbook and a Word document.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{panic, thread};

use sage_api::{
    AnswersExport, ErrorCode, ExportFormat, ExportedTurn, ImportProgress, Problem, Request, ResponseType, TrailKind,
};
use serde_json::json;

use super::{Drafts, save};
use crate::{Cancel, Control, Conversation, Engine, Study};

const TITLE: &str = "Review pack";
pub const PACK_FORMATS: [ExportFormat; 3] = [ExportFormat::Pdf, ExportFormat::Xlsx, ExportFormat::Docx];

impl Engine {
    /// Answers each output in a new conversation, writes the pack into `folder`, and gives the files written.
    ///
    /// An output that fails is left out with its reason, like one that the study lacks.
    pub fn review_pack(
        &self,
        study: &Arc<Study>,
        folder: &Path,
        formats: &[ExportFormat],
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>, Problem> {
        let mut outputs = study.standard_outputs();
        outputs.retain(|output| output.section != sage_plan::standard::EFFICACY);
        let applying = outputs.iter().filter(|output| output.lacking.is_none()).count();
        if applying == 0 {
            return Err(Problem::new(ErrorCode::NotInStudy, "This study supports none of the standard outputs."));
        }
        save::make_folder(folder)?;
        let mut steps = 0..;
        let mut begin = |doing: &str| {
            let done = steps.next().map_or(0.0, f64::from) / (applying + 1) as f64;
            progress(ImportProgress { doing: doing.to_owned(), done });
            unless_stopped(cancel)
        };

        let mut conversation = Conversation { is_unattended: true, ..Conversation::new(Arc::clone(study)) };
        let control = Control { cancel: cancel.clone(), ..Control::default() };
        let (mut turns, mut is_named) = (Vec::new(), false);
        for output in outputs.iter_mut().filter(|output| output.lacking.is_none()) {
            begin(&output.title)?;
            let response = self.respond(&mut conversation, Request::Output(output.id.clone()), &control);
            if let Some(problem) = response.error.clone().filter(|problem| problem.code == ErrorCode::Storage) {
                return Err(problem);
            }
            if !std::mem::replace(&mut is_named, true) {
                self.store.rename_conversation(&conversation.id, TITLE)?;
            }
            if response.kind == ResponseType::Answer {
                let stored = self.stored_response(&response.response_id)?;
                turns.push(ExportedTurn { stored, clarifications: Vec::new(), laid_out: Vec::new() });
            } else {
                let cause = response.error.map(|problem| problem.message).unwrap_or_default();
                output.lacking = Some(format!("It could not be made ({}). {cause}", response.response_id));
            }
        }

        let info = study.info();
        let data_cuts = vec![self.described(self.held_cut(&info.id)?)];
        let pack =
            AnswersExport { conversation: Some(TITLE.into()), exported: self.stamp(), turns, data_cuts, pack: outputs };
        let stem = free_stem(folder, &file_stem(&info.study, &info.id));
        begin(&format!("Writing {stem}"))?;
        let write = |format: &ExportFormat| {
            self.drafts_of(&pack, *format, &folder.join(format!("{stem}.{}", format.extension())), false)
        };
        let drafts = thread::scope(|scope| {
            let writing: Vec<_> = formats.iter().map(|format| scope.spawn(|| write(format))).collect();
            let written = writing.into_iter().map(|own| own.join().unwrap_or_else(|fault| panic::resume_unwind(fault)));
            written.collect::<Result<Vec<_>, _>>()
        })?;
        let drafts = Drafts::finish(drafts.into_iter().flatten().collect::<Vec<_>>())?;
        unless_stopped(cancel)?;
        let left_out = pack.pack.iter().filter(|output| output.lacking.is_some());
        let details = json!({
            "format": "review pack",
            "files": drafts.describe(),
            "conversation_id": conversation.id,
            "left_out": left_out.map(|output| &output.id).collect::<Vec<_>>(),
        });
        self.store.append(TrailKind::Export, &*info.study, &*info.id, &details)?;
        drafts.publish()
    }
}

pub(super) fn unless_stopped(cancel: &Cancel) -> Result<(), Problem> {
    let stopped = "That was stopped, and no file was written.";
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
