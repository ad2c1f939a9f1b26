//! All of a reviewer's work on one study, as a zip archive for a colleague.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sage_api::{ColumnNote, DataCut, ExportStamp, Problem, SavedPhrase, StoredResponse, SubjectMark, TrailKind};
use sage_study::Handed;
use serde::{Deserialize, Serialize};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::records::Drafts;
use crate::seal::storage;
use crate::{Engine, Study};

pub(super) const MANIFEST: &str = "sage-hand-over.json";
/// Raised only for a change that an older SAGE would misread.
pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pub format_version: u32,
    pub study: String,
    pub exported: ExportStamp,
    /// Oldest first, whether or not their data are in the file.
    pub data_cuts: Vec<DataCut>,
    /// Those whose data are.
    pub handed: Vec<Handed>,
    pub phrases: Vec<SavedPhrase>,
    pub column_notes: Vec<ColumnNote>,
    /// Each one's title and turns.
    pub conversations: Vec<(String, Vec<StoredResponse>)>,
    pub marks: Vec<SubjectMark>,
}

pub(super) fn table_entry(cut: usize, dataset: usize) -> String {
    format!("cuts/{cut}/{dataset}.parquet")
}

impl Engine {
    /// Even without its cuts the file holds subject data, in the answers and the notes.
    pub fn hand_over(
        &self,
        study: &Study,
        with_cuts: bool,
        out: &Path,
        may_replace: bool,
    ) -> Result<Vec<PathBuf>, Problem> {
        let (name, mut draft) = (&study.info().study, self.draft(out, may_replace)?);
        let _alone = self.home.alone("backup")?;
        let scratch = self.home.scratch().map_err(storage)?;
        let mut manifest = Manifest {
            format_version: FORMAT_VERSION,
            study: name.clone(),
            exported: self.stamp(),
            data_cuts: self.data_cuts(name)?.into_iter().rev().collect(),
            phrases: self.phrases(study)?,
            column_notes: self.column_notes(study)?,
            marks: self.store.subject_marks(name)?,
            ..Manifest::default()
        };
        for listed in self.store.conversations(name)?.into_iter().rev() {
            manifest.conversations.extend(self.store.conversation(&listed.id)?.map(|own| (listed.title, own.turns)));
        }
        let mut tables = Vec::new();
        for (place, cut) in manifest.data_cuts.iter().filter(|cut| with_cuts && !cut.is_withdrawn).enumerate() {
            let (handed, files) = self.cut_as_imported(&cut.id)?.hand_over(scratch.path()).map_err(storage)?;
            tables.extend(files.into_iter().enumerate().map(|(dataset, file)| (table_entry(place, dataset), file)));
            manifest.handed.push(handed);
        }
        let mut write = || {
            draft.keep_private()?;
            let (mut zip, options) = (ZipWriter::new(draft.file()), SimpleFileOptions::default().large_file(true));
            zip.start_file(MANIFEST, options)?;
            io::Write::write_all(&mut zip, &serde_json::to_vec(&manifest)?)?;
            for (entry, file) in &tables {
                zip.start_file(entry, options.compression_method(zip::CompressionMethod::Stored))?;
                io::copy(&mut File::open(file)?, &mut zip)?;
            }
            io::Result::Ok(zip.finish().map(drop)?)
        };
        write().map_err(|cause| storage(format!("SAGE could not write {}: {cause}.", out.display())))?;
        let drafts = Drafts::finish([draft])?;
        let details = json!({ "format": "hand-over", "files": drafts.describe(), "data_cuts": manifest.handed.len() });
        self.store.append(TrailKind::Export, &**name, &*study.info().id, &details)?;
        drafts.publish()
    }
}
