//! Finds a study's files in the folders and archives that the reviewer chose.

mod archive;
mod file;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use file::{Content, StudyFile, hex, sha256};
use sage_formats::FormatError;

use crate::ImportError;
use crate::work::Progress;

const DEEPEST_FOLDER: usize = 32;
const MOST_ENTRIES: usize = 200_000;
const MOST_FILES: usize = 2_000;
/// Files that may well hold study data, and so are not passed over in silence.
const UNREAD_EXTENSIONS: [&str; 12] =
    ["rds", "rda", "rdata", "sav", "dta", "ods", "cpt", "gz", "tar", "tgz", "7z", "rar"];

struct Search<'a, 'p> {
    scratch: &'a Path,
    progress: &'a mut Progress<'p>,
    warnings: &'a mut Vec<String>,
    files: Vec<StudyFile>,
    /// Real paths, so that a link cannot lead to anything twice.
    seen: HashSet<PathBuf>,
    entries: usize,
    unpacked_bytes: u64,
}

pub fn study_files(
    paths: &[PathBuf],
    scratch: &Path,
    progress: &mut Progress,
    warnings: &mut Vec<String>,
) -> Result<Vec<StudyFile>, ImportError> {
    progress.report("Finding files", 0.0)?;
    let mut search =
        Search { scratch, progress, warnings, files: Vec::new(), seen: HashSet::new(), entries: 0, unpacked_bytes: 0 };
    for path in paths {
        let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let unreadable = |error: io::Error| {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            let plain = || io::Error::new(error.kind(), "there is no such file or folder");
            ImportError::in_file(&path.display().to_string(), if is_missing { plain() } else { error })
        };
        if fs::metadata(path).map_err(unreadable)?.is_dir() {
            search.folder(path, if paths.len() > 1 { &name } else { "" }, 0)?;
        } else if is_wanted(&name) || file::extension(&name) == "xml" {
            search.file(path, name, 0)?;
        } else {
            search.warnings.push(unread(&name));
        }
    }
    Ok(search.files)
}

impl Search<'_, '_> {
    fn folder(&mut self, path: &Path, name: &str, depth: usize) -> Result<(), ImportError> {
        let refuse = |cause: FormatError| ImportError::in_file(&path.display().to_string(), cause);
        if depth > DEEPEST_FOLDER {
            return Err(refuse(FormatError::PastLimit(format!("it lies more than {DEEPEST_FOLDER} folders deep"))));
        }
        if !self.seen.insert(path.canonicalize().map_err(|error| refuse(error.into()))?) {
            return Ok(());
        }
        let entries = fs::read_dir(path).and_then(|entries| entries.take(MOST_ENTRIES + 1).collect());
        let mut entries: Vec<fs::DirEntry> = entries.map_err(|error| refuse(error.into()))?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let inner = format!("{name}/{}", entry.file_name().display()).trim_start_matches('/').to_owned();
            if !self.admits(&inner)? {
                continue;
            } else if entry.path().is_dir() {
                self.folder(&entry.path(), &inner, depth + 1)?;
            } else if is_wanted(&inner) {
                self.file(&entry.path(), inner, 0)?;
            }
        }
        Ok(())
    }

    /// Counts an entry of a folder or archive, and says whether it deserves a look.
    fn admits(&mut self, name: &str) -> Result<bool, ImportError> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES || self.files.len() > MOST_FILES {
            let cause =
                format!("one import takes {MOST_FILES} data files, from among {MOST_ENTRIES} files and folders");
            return Err(ImportError::in_file(name, FormatError::PastLimit(cause)));
        }
        if self.entries.is_multiple_of(256) {
            self.progress.report("Finding files", 0.0)?;
        }
        // Hidden files, Office's lock files and macOS's resource forks.
        let is_clutter =
            |part: &str| part.starts_with("~$") || part == "__MACOSX" || (part.starts_with('.') && part != ".");
        let is_admitted = !name.split('/').any(is_clutter);
        if is_admitted && UNREAD_EXTENSIONS.contains(&file::extension(name).as_str()) {
            self.warnings.push(unread(name));
        }
        Ok(is_admitted)
    }

    fn file(&mut self, path: &Path, name: String, archive_depth: usize) -> Result<(), ImportError> {
        let refuse = |error| ImportError::in_file(&name, error);
        let metadata = fs::metadata(path).map_err(refuse)?;
        if !metadata.is_file() || !self.seen.insert(path.canonicalize().map_err(refuse)?) {
            return Ok(());
        }
        match file::extension(&name).as_str() {
            "zip" => return self.archive(path, &name, archive_depth),
            "txt" if !sage_formats::names_subjects(path).map_err(|cause| ImportError::in_file(&name, cause))? => {}
            _ => self.files.extend(StudyFile::new(path, name, metadata.len())),
        }
        Ok(())
    }
}

/// A submission holds many XML files, of which only define.xml describes data.
fn is_wanted(name: &str) -> bool {
    match file::extension(name).as_str() {
        "zip" => true,
        "xml" => file::stem(name).contains("DEFINE"),
        _ => file::rank(name).is_some(),
    }
}

fn unread(name: &str) -> String {
    format!("{name} was left out because SAGE does not read its format.")
}
