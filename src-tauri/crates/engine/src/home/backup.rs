//! A whole home as one zip archive: a moment's copy of the store, every data cut, and the MedDRA release.

use std::fs::File;
use std::io;
use std::path::Path;

use sage_api::{Backup, ErrorCode, ImportProgress, Problem, TrailKind};
use serde::{Deserialize, Serialize};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{MEDDRA, QUERIES, children};
use crate::records::{Draft, Drafts};
use crate::{Cancel, Engine};

pub(super) const MANIFEST: &str = "sage-backup.json";
/// Raised only for a change that an older SAGE would misread.
pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format_version: u32,
    pub files: Vec<sage_api::SourceFile>,
}

impl Engine {
    /// Other programs may go on writing. A home that fails its check is still copied, and the verdict says so.
    pub fn backup(
        &self,
        out: &Path,
        may_replace: bool,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Backup, Problem> {
        let failed = |cause: &dyn std::fmt::Display| {
            Problem::new(ErrorCode::Storage, format!("SAGE could not write the backup {}: {cause}.", out.display()))
        };
        let mut draft = self.draft(out, may_replace)?;
        draft.keep_private().map_err(|cause| failed(&cause))?;
        let _alone = self.home.alone("backup")?;
        progress(ImportProgress { doing: "Checking the trail and the data cuts".to_owned(), done: 0.0 });
        let verdict = self.verify()?;
        let scratch = self.home.scratch().map_err(|cause| failed(&cause))?;
        self.store.copy_to(scratch.path())?;

        // Listed after the store was copied, so that every cut which that copy names is among them.
        let cuts = self.library.files().map_err(|cause| failed(&cause))?;
        let mut kept: Vec<_> =
            cuts.into_iter().flat_map(|cut| [cut.path.with_file_name("name.txt"), cut.path]).collect();
        kept.extend([MEDDRA, QUERIES].map(|name| self.home.folder.join(name)));
        kept.retain(|path| path.is_file());
        kept.sort();
        kept.dedup();
        let files: Vec<_> = children(scratch.path()).chain(kept).collect();
        let name = |path: &Path| {
            let inside = path.strip_prefix(scratch.path()).or(path.strip_prefix(&self.home.folder)).unwrap_or(path);
            inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        let mut step = |place: usize| {
            progress(ImportProgress { doing: "Copying".to_owned(), done: place as f64 / files.len() as f64 });
            !cancel.is_cancelled()
        };
        let named =
            files.iter().enumerate().take_while(|(place, _)| step(*place)).map(|(_, path)| (name(path), &**path));
        archive(&mut draft, named).map_err(|cause| failed(&cause))?;
        if cancel.is_cancelled() {
            return Err(Problem::new(ErrorCode::Cancelled, "The backup was stopped, and no file was written."));
        }
        let drafts = Drafts::finish([draft])?;
        self.store.append(
            TrailKind::Backup,
            None,
            None,
            &json!({ "files": drafts.describe(), "faults": verdict.faults() }),
        )?;
        let file = drafts.publish()?.iter().map(|path| path.display().to_string()).collect();
        Ok(Backup { file, verdict, set_aside: None })
    }
}

fn archive<'a>(draft: &mut Draft, files: impl Iterator<Item = (String, &'a Path)>) -> io::Result<()> {
    let mut zip = ZipWriter::new(draft.file());
    let options = SimpleFileOptions::default().large_file(true);
    let mut manifest = Manifest { format_version: FORMAT_VERSION, files: Vec::new() };
    for (name, path) in files {
        // DuckDB has compressed a cut already.
        let method = if name.ends_with(".duckdb") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(&name, options.compression_method(method))?;
        let mut file = File::open(path)?;
        let bytes = io::copy(&mut file, &mut zip)?;
        io::Seek::rewind(&mut file)?;
        manifest.files.push(sage_api::SourceFile { file: name, sha256: sage_study::sha256(file)?, bytes });
    }
    zip.start_file(MANIFEST, options)?;
    serde_json::to_writer_pretty(&mut zip, &manifest)?;
    Ok(zip.finish().map(drop)?)
}
