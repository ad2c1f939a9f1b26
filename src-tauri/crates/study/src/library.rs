//! Where data cuts are kept: `studies/<folder>/<cut id>.duckdb`, with the name that they were imported under in `name.txt`.

use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use ulid::Ulid;

use crate::find::hex;
use crate::meddra::Shelf;
use crate::work::Progress;
use crate::{Cut, CutInfo, ImportError, ImportOptions, LibraryError, cut, import, survey};

const NAME_FILE: &str = "name.txt";
pub(crate) const SCRATCH_PREFIX: &str = ".import-";
const LONGEST_NAME: usize = 200;

#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CutFile {
    pub id: String,
    pub imported_as: String,
    pub path: PathBuf,
}

impl CutFile {
    pub fn open(&self) -> Result<Cut, LibraryError> {
        let cut = cut::read(&self.path)?;
        if cut.info.id != self.id {
            return Err(LibraryError::Unreadable {
                path: cut.path,
                cause: format!("it holds data cut {}", cut.info.id),
            });
        }
        Ok(cut)
    }
}

/// A study's name without its outer spaces.
pub fn checked_name(name: &str) -> Result<&str, ImportError> {
    let fits = |name: &&str| (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(char::is_control);
    Some(name.trim()).filter(fits).ok_or(ImportError::BadName)
}

impl Library {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join("studies") }
    }

    /// The MedDRA release that these studies share.
    pub fn meddra(&self) -> Shelf {
        Shelf(self.folder.with_file_name("meddra.sqlite"))
    }

    /// The list of medical queries that these studies share.
    pub fn queries(&self) -> crate::queries::Shelf {
        crate::queries::Shelf(self.folder.with_file_name("queries.json"))
    }

    /// Imports files, folders and zip archives as a new cut of a study. Nothing is kept unless all of it succeeds.
    ///
    /// `progress` is told what is being done and the share finished, several times a second. `Break` cancels.
    #[tracing::instrument(skip_all)]
    pub fn import(
        &self,
        study: &str,
        paths: &[PathBuf],
        options: ImportOptions,
        progress: &mut dyn FnMut(&str, f64) -> ControlFlow<()>,
    ) -> Result<Cut, ImportError> {
        let study = checked_name(study)?;
        let folder = self.study_folder(study);
        let (_lock, scratch) = self.scratch()?;
        let mut progress = Progress::new(progress);
        let draft = import::build(paths, &options, scratch.path(), &mut progress)?;

        // Later than every earlier cut, even if the clock has been put back.
        let after_newest = self.files()?.first().and_then(|newest| newest.id.parse::<Ulid>().ok()?.increment().ok());
        let id = after_newest.into_iter().fold(Ulid::generate(), Ord::max);
        let mut info = CutInfo {
            withheld: draft.withheld,
            study: study.to_owned(),
            id: id.to_string(),
            imported_at: format!("{:.0}", Timestamp::now()),
            synthetic: options.synthetic,
            sources: draft.sources,
            warnings: draft.warnings,
        };
        options.handed.iter().for_each(|handed| handed.identify(&mut info));
        progress.report("Saving the data cut", 0.97)?;
        cut::write(&draft.db, &info, &draft.catalog)?;
        draft.db.execute_batch("CHECKPOINT")?;
        draft.db.close().map_err(|(_, error)| error)?;
        progress.report("Saving the data cut", 1.0)?;

        let path = folder.join(format!("{}.duckdb", info.id));
        fs::create_dir_all(&folder)?;
        fs::write(scratch.path().join(NAME_FILE), study)?;
        fs::rename(scratch.path().join(NAME_FILE), folder.join(NAME_FILE))?;
        survey::keep(&path, &draft.catalog, &draft.survey)?;
        fs::rename(&draft.path, &path)?;
        Ok(Cut { info, catalog: draft.catalog, path })
    }

    /// What an import would withhold. Nothing is kept.
    pub fn withheld(
        &self,
        paths: &[PathBuf],
        options: &ImportOptions,
        progress: &mut dyn FnMut(&str, f64) -> ControlFlow<()>,
    ) -> Result<Vec<sage_api::Withheld>, ImportError> {
        let ((_lock, scratch), mut progress) = (self.scratch()?, Progress::new(progress));
        let found = import::load(paths, options, scratch.path(), &mut progress)?.withheld(options, &mut progress)?;
        Ok(found.map(|(_, withheld)| withheld).unwrap_or_default())
    }

    /// Every study's cuts, newest first.
    pub fn files(&self) -> io::Result<Vec<CutFile>> {
        let mut files = Vec::new();
        for folder in entries(&self.folder)?.into_iter().filter(|entry| entry.is_dir()) {
            let imported_as = fs::read_to_string(folder.join(NAME_FILE)).unwrap_or_else(|_| "Unnamed".to_owned());
            files.extend(entries(&folder)?.into_iter().filter_map(|path| {
                let id: Ulid = path.file_name()?.to_str()?.strip_suffix(".duckdb")?.parse().ok()?;
                Some(CutFile { id: id.to_string(), imported_as: imported_as.clone(), path })
            }));
        }
        files.sort_by(|a, b| b.id.cmp(&a.id));
        Ok(files)
    }

    /// Enough of the name to recognise, and a hash that keeps different names apart on any file system.
    fn study_folder(&self, study: &str) -> PathBuf {
        let readable: String = study.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        self.folder.join(format!("study-{}-{}", readable.to_ascii_lowercase(), hex(&Sha256::digest(study)[..8])))
    }

    /// A folder to build a cut in. Every import holds a shared lock, so one that can lock alone clears away what
    /// killed imports left.
    fn scratch(&self) -> io::Result<(File, TempDir)> {
        fs::create_dir_all(&self.folder)?;
        let lock =
            File::options().create(true).truncate(false).read(true).write(true).open(self.folder.join(".lock"))?;
        if lock.try_lock().is_ok() {
            let is_scratch = |path: &PathBuf| {
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes()))
            };
            entries(&self.folder)?.into_iter().filter(is_scratch).try_for_each(fs::remove_dir_all)?;
            lock.unlock()?;
        }
        lock.lock_shared()?;
        Ok((lock, TempDir::with_prefix_in(SCRATCH_PREFIX, &self.folder)?))
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listing => listing?.map(|entry| Ok(entry?.path())).collect(),
    }
}
