//! Adding a data cut, and recording it with its hash.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use sage_api::{Blinding, ErrorCode, Import, ImportProgress, Problem, Withheld};
use sage_study::{Encoding, ImportError, ImportOptions};
use serde_json::json;

use super::details;
use crate::seal::{Seal, storage};
use crate::{Cancel, DEMO_STUDY, Engine, Study, home, log};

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

fn problem(error: ImportError) -> Problem {
    let code = match error {
        ImportError::Cancelled => ErrorCode::Cancelled,
        ImportError::Unlike(_) => ErrorCode::NeedsConfirmation,
        _ => ErrorCode::ImportFailed,
    };
    Problem::new(code, error)
}

fn watched(progress: &mut dyn FnMut(ImportProgress), cancel: &Cancel) -> impl FnMut(&str, f64) -> ControlFlow<()> {
    move |doing, done| {
        progress(ImportProgress { doing: doing.to_owned(), done });
        if cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Engine {
    /// Adds a data cut to a study, and makes that study the one in use.
    pub fn import(
        &self,
        import: &Import,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        let (import, options) = self.prepared(import)?;
        self.add_cut(&import, options, progress, cancel)
    }

    /// What that import would withhold. Nothing is kept.
    pub fn preview_blinding(
        &self,
        import: &Import,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Vec<Withheld>, Problem> {
        let (import, options) = self.prepared(import)?;
        self.library.withheld(&import.paths, &options, &mut watched(progress, cancel)).map_err(problem)
    }

    /// What a study's data cuts withhold, if it is blinded. Withdrawing them all does not unblind it.
    pub(crate) fn withheld_from(&self, study: &str) -> Result<Option<Vec<Withheld>>, Problem> {
        let cuts = self.held()?.into_iter().map(|held| held.cut).filter(|cut| cut.study == study);
        Ok(cuts.min_by_key(|cut| cut.is_withdrawn).and_then(|cut| cut.withheld))
    }

    /// The import under its study's kept name, with what the study's earlier cuts ask of it.
    pub(crate) fn prepared(&self, import: &Import) -> Result<(Import, ImportOptions), Problem> {
        let name = self.find_study(&import.study)?.unwrap_or_else(|| import.study.clone());
        let mut held = self.held()?;
        held.retain(|held| held.cut.study == name);
        let withheld_before = self.withheld_from(&name)?;
        match (&import.blinding, &withheld_before) {
            (Blinding::Blinded(_), None) if !held.is_empty() => {
                let why = format!(
                    "The study \"{name}\" already holds its arms, so it cannot be blinded. Import these files under another name."
                );
                return Err(Problem::new(ErrorCode::BadRequest, why));
            }
            (Blinding::Unblinded, Some(_)) if !import.is_confirmed => {
                let warning = format!(
                    "This unblinds the study \"{name}\" for everyone who uses it here. It cannot be undone, and the trail records it."
                );
                return Err(Problem::new(ErrorCode::NeedsConfirmation, warning));
            }
            _ => {}
        }
        let mut sound = held.iter().filter(|held| !held.cut.is_withdrawn && self.sealed(held).is_ok());
        let earlier = sound.find_map(|held| held.file.as_ref()?.open().ok());
        let options = ImportOptions {
            encoding: import.encoding.as_deref().map(encoding_named).transpose()?,
            follows: earlier.as_ref().filter(|_| !import.is_confirmed).map(|cut| cut.catalog.clone()),
            blinding: import.blinding.clone(),
            earlier,
            withheld_before,
            ..ImportOptions::default()
        };
        let paths = import.paths.iter().map(|path| home::expanded(path)).collect();
        Ok((Import { study: name, paths, ..import.clone() }, options))
    }

    pub(crate) fn add_cut(
        &self,
        import: &Import,
        options: ImportOptions,
        progress: &mut dyn FnMut(ImportProgress),
        cancel: &Cancel,
    ) -> Result<Arc<Study>, Problem> {
        let (started, encoding) = (Instant::now(), options.encoding.map(Encoding::name));
        let (was_blinded, is_handed) = (options.withheld_before.is_some(), options.handed.is_some());
        let imported =
            self.library.import(&import.study, &import.paths, options, &mut watched(progress, cancel)).map_err(problem);
        log::import(&imported, started.elapsed());
        let cut = imported?;
        self.home.keep_private();
        let (info, seal) = (cut.info, Seal::take(cut.path).map_err(storage)?);
        let mut details = details(&info);
        (details["cut_sha256"], details["encoding"]) = (json!(seal.sha256), json!(encoding));
        details["confirmed"] = import.is_confirmed.into();
        for (name, _) in [("unblinded", was_blinded && info.withheld.is_none()), ("handed_over", is_handed)]
            .into_iter()
            .filter(|own| own.1)
        {
            details[name] = true.into();
        }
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
        self.add_demo_cut(sage_demo::write)
    }

    /// The demo's newest cut, which is its second once this has been called.
    pub fn demo_followed_up(&self) -> Result<Arc<Study>, Problem> {
        let first = self.demo()?;
        let _alone = self.home.alone(DEMO_STUDY)?;
        match self.data_cuts(DEMO_STUDY)?.iter().filter(|cut| !cut.is_withdrawn).count() {
            1 if first.info().synthetic => self.add_demo_cut(sage_demo::write_next_cut),
            _ => self.open_study(Some(DEMO_STUDY)),
        }
    }

    fn add_demo_cut(
        &self,
        write: fn(&std::path::Path, u64) -> Result<(), sage_demo::DemoError>,
    ) -> Result<Arc<Study>, Problem> {
        let failed = |error: &dyn std::fmt::Display| {
            Problem::new(ErrorCode::ImportFailed, format!("The demo study could not be written: {error}"))
        };
        let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
        write(folder.path(), sage_demo::SEED).map_err(|error| failed(&error))?;
        let (import, options) = self.prepared(&Import::of(DEMO_STUDY, &[folder.path().to_owned()]))?;
        self.add_cut(
            &import,
            ImportOptions { synthetic: true, follows: None, ..options },
            &mut |_| {},
            &Cancel::default(),
        )
    }
}
