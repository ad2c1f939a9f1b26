//! The pipeline from a question to a verified answer, behind one [`Engine`] that the window and the CLI share.

mod chips;
mod choices;
mod clarify;
mod claude;
mod conversation;
mod drill;
mod lessons;
mod log;
mod metadata;
mod own_sql;
mod pipeline;
mod records;
mod replies;
mod respond;
mod standard;
mod study;
mod wording;
mod workbench;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub use conversation::Conversation;
pub use log::start_log;
pub use respond::refusal;
use sage_api::{ErrorCode, ImportProgress, Problem, ReaderChoice, Step, TrailKind};
pub use sage_sql::{Cancel, serve_if_worker};
use sage_store::Store;
use sage_study::{ImportError, ImportOptions, Library, LibraryError};
pub use study::Study;

/// The name of the synthetic study that is generated on first use.
pub const DEMO_STUDY: &str = "demo";

/// Every call blocks, and may be made from any thread.
pub struct Engine {
    library: Library,
    store: Store,
}

/// How a caller steers and watches one request.
#[derive(Default)]
pub struct Control {
    pub cancel: Cancel,
    /// Overrides the reader in the settings, and is consent to ask Claude.
    pub reader: Option<ReaderChoice>,
    /// Whether Claude is told nothing of a study until the reviewer has seen what would be sent.
    pub needs_preview: bool,
    pub on_step: Option<Box<dyn Fn(Step) + Send + Sync>>,
}

fn library_problem(error: LibraryError) -> Problem {
    let code =
        if matches!(error, LibraryError::UnknownStudy { .. }) { ErrorCode::UnknownStudy } else { ErrorCode::Storage };
    Problem::new(code, error)
}

impl Engine {
    /// `SAGE_HOME`, else SAGE's folder among the system's local application data. Windows copies the roaming
    /// kind to a server, and subject data must stay on this computer.
    pub fn default_home() -> Result<PathBuf, Problem> {
        let named = std::env::var_os("SAGE_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let home = named.or_else(|| Some(dirs::data_local_dir()?.join("sage")));
        home.ok_or_else(|| {
            Problem::new(ErrorCode::Storage, "There is no folder for application data. Set SAGE_HOME to one.")
        })
    }

    pub fn open(home: &Path) -> Result<Self, Problem> {
        let engine = Self { store: Store::open(home)?, library: Library::new(home) };
        // A store that cannot be written now is tried again at the next start.
        let _ = engine.move_stored_password();
        Ok(engine)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The imported studies, most recent first.
    pub fn studies(&self) -> Result<Vec<String>, Problem> {
        self.library.studies().map_err(library_problem)
    }

    /// Adds a data cut to a study, and makes that study the one in use.
    pub fn import(
        &self,
        name: &str,
        paths: &[PathBuf],
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        self.import_as(name, paths, ImportOptions::default(), progress, cancel)
    }

    fn import_as(
        &self,
        name: &str,
        paths: &[PathBuf],
        options: ImportOptions,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        let mut report = |doing: &str, done| {
            progress(ImportProgress { doing: doing.to_owned(), done });
            if cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let started = Instant::now();
        let imported = self.library.import(name, paths, options, &mut report).map_err(|error| {
            Problem::new(
                if matches!(error, ImportError::Cancelled) { ErrorCode::Cancelled } else { ErrorCode::ImportFailed },
                error,
            )
        });
        log::import(&imported, started.elapsed());
        let cut = imported?;
        let details = serde_json::json!({ "sources": cut.info.sources, "synthetic": cut.info.synthetic });
        self.store.append(TrailKind::Import, cut.info.study.as_str(), cut.info.id.as_str(), &details)?;
        self.store.set_last_study(&cut.info.study)?;
        Ok(Arc::new(Study::open(self.with_column_notes(cut)?)?))
    }

    /// The newest cut of a study. With no name: the study last used, else the demo.
    pub fn open_study(&self, name: Option<&str>) -> Result<Arc<Study>, Problem> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => {
                let studies = self.studies()?;
                let last = self.store.last_study()?.filter(|last| studies.contains(last));
                last.or_else(|| studies.into_iter().next()).unwrap_or_else(|| DEMO_STUDY.to_owned())
            }
        };
        match self.open_cut(&name, None) {
            Err(problem) if problem.code == ErrorCode::UnknownStudy && name == DEMO_STUDY => self.generate_demo(),
            opened => opened,
        }
    }

    /// One data cut of a study, or with `None` its newest.
    pub fn open_cut(&self, study: &str, cut: Option<&str>) -> Result<Arc<Study>, Problem> {
        let cut = self.library.open(study, cut).map_err(library_problem)?;
        self.log_missed_import(&cut.info)?;
        Ok(Arc::new(Study::open(self.with_column_notes(cut)?)?))
    }

    /// The demo is written as transport files and imported like any study.
    fn generate_demo(&self) -> Result<Arc<Study>, Problem> {
        let failed = |error: &dyn std::fmt::Display| {
            Problem::new(ErrorCode::ImportFailed, format!("The demo study could not be written: {error}"))
        };
        let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
        sage_demo::write(folder.path(), sage_demo::SEED).map_err(|error| failed(&error))?;
        let options = ImportOptions { synthetic: true };
        self.import_as(DEMO_STUDY, &[folder.path().to_owned()], options, &mut |_| {}, &Cancel::default())
    }
}
