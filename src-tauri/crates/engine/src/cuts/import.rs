//! Adding a data cut, and recording it with its hash.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use sage_api::{ErrorCode, Import, ImportProgress, Problem};
use sage_study::{CutInfo, Encoding, ImportError, ImportOptions};
use serde_json::{Value, json};

use super::{Seal, storage};
use crate::{Cancel, DEMO_STUDY, Engine, Study, home, log};

pub(super) fn details(info: &CutInfo) -> Value {
    json!({ "sources": info.sources, "synthetic": info.synthetic, "imported_at": info.imported_at })
}

fn encoding_named(label: &str) -> Result<&'static Encoding, Problem> {
    let spellings = [label.to_owned(), label.replace(' ', "-"), label.replace('_', "-")];
    let found = spellings.iter().find_map(|own| Encoding::for_label_no_replacement(own.as_bytes()));
    found.ok_or_else(|| {
        let examples = "shift_jis, gbk, big5, euc-kr and windows-1251";
        Problem::new(
            ErrorCode::BadRequest,
            format!("\"{label:.40}\" is not an encoding that SAGE knows, such as {examples}."),
        )
    })
}

impl Engine {
    /// Adds a data cut to a study, and makes that study the one in use.
    pub fn import(
        &self,
        import: &Import,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        let name = self.find_study(&import.study)?.unwrap_or_else(|| import.study.clone());
        let earlier = self.held()?.into_iter().filter(|held| held.cut.study == name && !held.cut.is_withdrawn);
        let options = ImportOptions {
            synthetic: false,
            encoding: import.encoding.as_deref().map(encoding_named).transpose()?,
            follows: earlier.filter(|_| !import.is_confirmed).find_map(|held| Some(held.file?.open().ok()?.catalog)),
        };
        let paths = import.paths.iter().map(|path| home::expanded(path)).collect();
        self.add_cut(&Import { study: name, paths, ..import.clone() }, options, progress, cancel)
    }

    fn add_cut(
        &self,
        import: &Import,
        options: ImportOptions,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        let mut report = |doing: &str, done| {
            progress(ImportProgress { doing: doing.to_owned(), done });
            if cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (started, encoding) = (Instant::now(), options.encoding.map(Encoding::name));
        let imported = self.library.import(&import.study, &import.paths, options, &mut report).map_err(|error| {
            let code = match error {
                ImportError::Cancelled => ErrorCode::Cancelled,
                ImportError::Unlike(_) => ErrorCode::NeedsConfirmation,
                _ => ErrorCode::ImportFailed,
            };
            Problem::new(code, error)
        });
        log::import(&imported, started.elapsed());
        let cut = imported?;
        self.home.keep_private();
        let (info, seal) = (cut.info, Seal::take(cut.path).map_err(storage)?);
        let mut details = details(&info);
        (details["cut_sha256"], details["encoding"]) = (json!(seal.sha256), json!(encoding));
        details["confirmed"] = import.is_confirmed.into();
        self.store.record_cut(&info.study, &info.id, &details)?;
        self.keep_seal(&info.id, &seal)?;
        self.store.set_archived(&info.study, false)?;
        self.store.set_last_study(&info.study)?;
        self.open_cut(&info.id)
    }

    /// The demo is written as transport files and imported like any study, by one program at a time.
    pub(super) fn demo(&self) -> Result<Arc<Study>, Problem> {
        let _alone = self.home.alone(DEMO_STUDY)?;
        let newest = self.held()?.into_iter().find(|held| held.cut.study == DEMO_STUDY && !held.cut.is_withdrawn);
        if let Some(held) = newest.filter(|held| held.file.is_some()) {
            return self.open_cut(&held.cut.id);
        }
        let failed = |error: &dyn std::fmt::Display| {
            Problem::new(ErrorCode::ImportFailed, format!("The demo study could not be written: {error}"))
        };
        let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
        sage_demo::write(folder.path(), sage_demo::SEED).map_err(|error| failed(&error))?;
        let options = ImportOptions { synthetic: true, ..ImportOptions::default() };
        self.add_cut(&Import::of(DEMO_STUDY, &[folder.path().to_owned()]), options, &mut |_| {}, &Cancel::default())
    }
}
