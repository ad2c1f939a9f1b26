//! The pipeline from a question to a verified answer, behind one [`Engine`] that the window and the CLI share.

mod answer;
mod built_in;
mod chips;
mod clarify;
mod claude;
mod conversation;
mod cuts;
mod drill;
mod home;
mod lessons;
mod log;
mod metadata;
mod monitoring;
mod own_sql;
mod pipeline;
mod records;
mod replies;
mod respond;
mod seal;
mod standard;
mod study;
mod wording;
mod workbench;

use std::path::Path;
use std::sync::{Arc, Mutex};

pub use conversation::Conversation;
pub use home::{default_home, restore};
pub use log::start_log;
pub use records::PACK_FORMATS;
pub use respond::refusal;
use sage_api::{Problem, ReaderChoice, Step};
pub use sage_sql::{Cancel, serve_if_worker};
use sage_store::Store;
use sage_study::Library;
pub use study::Study;

/// The name of the synthetic study that is generated on first use.
pub const DEMO_STUDY: &str = "demo";

/// Every call blocks, and may be made from any thread.
pub struct Engine {
    library: Library,
    store: Store,
    home: home::Home,
    /// The last cut that was opened to look behind an answer from another cut than the one in view.
    beside: Mutex<Option<Arc<Study>>>,
}

/// How a caller steers and watches one request.
#[derive(Default)]
pub struct Control {
    pub cancel: Cancel,
    /// Overrides the reader in the settings, and is consent to ask Claude.
    pub reader: Option<ReaderChoice>,
    /// Whether Claude is told nothing of a study until the reviewer has seen what would be sent.
    pub needs_preview: bool,
    /// The data cut that a profile is read from, if not the conversation's.
    pub data_cut: Option<String>,
    pub on_step: Option<Box<dyn Fn(Step) + Send + Sync>>,
}

impl Engine {
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let home = home::Home::enter(folder)?;
        let engine =
            Self { store: Store::open(folder)?, library: Library::new(folder), home, beside: Mutex::default() };
        engine.home.keep_private();
        // A store that cannot be written now is tried again at the next start.
        let _ = engine.move_stored_password();
        Ok(engine)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }
}
