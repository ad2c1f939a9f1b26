//! Putting an export on disk. It has no name until it is whole and in the trail, so a kill leaves nothing behind.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use sage_api::{ErrorCode, Problem};
use sage_report::ReportError;
use serde_json::{Value, json};

use crate::Engine;

/// How an earlier release named its drafts, which a kill left in the reviewer's folder.
const LEFTOVER: &str = ".sage-export-";

pub struct Draft {
    file: AtomicWriteFile,
    path: PathBuf,
}

/// Whole files, each with its hash.
pub struct Drafts(Vec<(Draft, String)>);

type Fill<'a> = dyn Fn(&mut io::BufWriter<&mut File>) -> Result<Option<String>, ReportError> + 'a;

fn failed(path: &Path, cause: impl std::fmt::Display) -> Problem {
    Problem::new(ErrorCode::Storage, format!("SAGE could not write {}: {cause}.", path.display()))
}

/// Makes a folder, and sees that it takes a file, before long work is done to fill it.
pub fn make_folder(folder: &Path) -> Result<(), Problem> {
    if folder.exists() && !folder.is_dir() {
        return Err(failed(folder, "it is a file, not a folder"));
    }
    let tried = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|cause| failed(folder, cause))
}

impl Engine {
    /// Unless `may_replace`, it refuses to take the place of a file whose hash is in the trail.
    pub(crate) fn draft(&self, out: &Path, may_replace: bool) -> Result<Draft, Problem> {
        let unwritten = |cause: io::Error| failed(out, cause);
        let path = if out.is_symlink() { out.canonicalize() } else { std::path::absolute(out) }.map_err(unwritten)?;
        if self.home.owns(&path) {
            return Err(failed(out, "SAGE keeps its own data there"));
        }
        if path.exists() && !path.is_file() {
            return Err(failed(out, "it is a folder or a device, not a file"));
        }
        let folder =
            path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| failed(out, "its folder does not exist"))?;
        if path.exists()
            && !may_replace
            && self.store.holds_file(&File::open(&path).and_then(sage_study::sha256).map_err(unwritten)?)?
        {
            let message =
                format!("{} is a file that the audit trail records, and this would replace it.", out.display());
            return Err(Problem::new(ErrorCode::NeedsConfirmation, message));
        }
        let is_leftover = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(LEFTOVER);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_leftover) {
            // One that belongs to another user is theirs to clear.
            let _ = fs::remove_file(entry.path());
        }
        Ok(Draft { file: AtomicWriteFile::options().read(true).open(&path).map_err(unwritten)?, path })
    }

    /// The file that `write` fills, and beside it any text that `write` gives.
    pub(crate) fn drafts(&self, out: &Path, may_replace: bool, write: &Fill) -> Result<Vec<Draft>, Problem> {
        let mut draft = self.draft(out, may_replace)?;
        let mut buffered = io::BufWriter::new(draft.file());
        let beside = write(&mut buffered).and_then(|beside| Ok(buffered.flush().map(|()| beside)?));
        drop(buffered);
        let beside = beside.map_err(|error| match error {
            ReportError::Refused(why) => super::refuse(why),
            ReportError::Unwritten(cause) => failed(out, cause),
        })?;
        let Some(text) = beside else { return Ok(vec![draft]) };
        let write = |file: &mut io::BufWriter<&mut File>| Ok(file.write_all(text.as_bytes()).map(|()| None)?);
        Ok([draft]
            .into_iter()
            .chain(self.drafts(&out.with_extension("methodology.txt"), may_replace, &write)?)
            .collect())
    }
}

impl Draft {
    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// An export is made like any new file, for others to read. A backup is as private as the home.
    pub fn keep_private(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        self.file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok(())
    }
}

impl Drafts {
    pub fn finish(drafts: impl IntoIterator<Item = Draft>) -> Result<Self, Problem> {
        let hashed = drafts.into_iter().map(|mut draft| {
            let file = draft.file();
            let sha256 = file.sync_all().and_then(|()| file.rewind()).and_then(|()| sage_study::sha256(file));
            sha256.map_err(|cause| failed(&draft.path, cause)).map(|sha256| (draft, sha256))
        });
        hashed.collect::<Result<_, _>>().map(Self)
    }

    /// Each file's name and hash, for the trail.
    pub fn describe(&self) -> Value {
        let name = |draft: &Draft| draft.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.0.iter().map(|(draft, sha256)| json!({ "file": name(draft), "sha256": sha256 })).collect()
    }

    pub fn publish(self) -> Result<Vec<PathBuf>, Problem> {
        let publish = |(Draft { file, path }, _)| file.commit().map_err(|cause| failed(&path, cause)).map(|()| path);
        self.0.into_iter().map(publish).collect()
    }
}
