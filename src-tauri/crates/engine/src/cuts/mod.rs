//! The data cuts: opening only those that are as the trail recorded them, and checking them all.

mod import;
mod studies;

use std::sync::{Arc, PoisonError};

use sage_api::{CutStanding, DataCut, ErrorCode, Problem, TrailVerdict};
use sage_store::RecordedCut;
use sage_study::{CutFile, CutInfo};
use serde_json::{Value, json};

use crate::seal::{self, Seal, fault, refusal, storage};
use crate::{Engine, Study};

const LONGEST_REASON: usize = 2_000;

fn details(info: &CutInfo) -> Value {
    json!({ "sources": info.sources, "synthetic": info.synthetic, "imported_at": info.imported_at, "withheld": info.withheld })
}

/// A cut that the trail records, with its file if that is there.
pub(crate) struct Held {
    pub cut: DataCut,
    stamp: Option<String>,
    file: Option<CutFile>,
}

impl Held {
    /// `None` for a file whose hash is not on record.
    fn checked(&self, stamp: Option<String>) -> Result<Option<Seal>, String> {
        let path = self.file.as_ref().ok_or(seal::MISSING)?.path.clone();
        let seal = self.cut.sha256.clone().map(|sha256| Seal::recorded(path, sha256, stamp));
        seal.map(|seal| seal.check().map(|()| seal)).transpose()
    }
}

impl Engine {
    /// Every study's cuts, newest first. One that a killed import saved and never recorded gets its entry here.
    pub(crate) fn held(&self) -> Result<Vec<Held>, Problem> {
        let mut recorded = self.store.cuts()?;
        let mut files =
            self.library.files().map_err(|cause| storage(format!("The studies cannot be read: {cause}.")))?;
        let unrecorded: Vec<_> = files.iter().filter(|file| recorded.iter().all(|own| own.cut.id != file.id)).collect();
        for file in &unrecorded {
            let mut details = file.open().map_or_else(|_| json!({}), |cut| details(&cut.info));
            details["recorded_late"] = true.into();
            self.store.record_cut(&file.imported_as, &file.id, &details)?;
        }
        if !unrecorded.is_empty() {
            recorded = self.store.cuts()?;
        }
        let with_file = |RecordedCut { cut, stamp }| {
            let file = files.iter().position(|file| file.id == cut.id).map(|place| files.swap_remove(place));
            Held { cut, stamp, file }
        };
        Ok(recorded.into_iter().map(with_file).collect())
    }

    pub(crate) fn held_cut(&self, id: &str) -> Result<Held, Problem> {
        let found = self.held()?.into_iter().find(|held| held.cut.id.eq_ignore_ascii_case(id));
        found.ok_or_else(|| Problem::new(ErrorCode::UnknownStudy, format!("There is no data cut {id:.40}.")))
    }

    /// A study's data cuts, newest first.
    pub fn data_cuts(&self, study: &str) -> Result<Vec<DataCut>, Problem> {
        let held = self.held()?.into_iter().filter(|held| held.cut.study == study);
        Ok(held.map(|held| self.described(held)).collect())
    }

    /// A colleague's answers may be from a cut that they did not hand over.
    pub(crate) fn cut_named(&self, id: &str, study: &str) -> Result<DataCut, Problem> {
        Ok(match self.held()?.into_iter().find(|held| held.cut.id == id) {
            Some(held) => self.described(held),
            None => DataCut {
                study: study.to_owned(),
                id: id.to_owned(),
                withheld: self.withheld_from(study)?,
                fault: Some(fault(study, id, "is not on this computer")),
                ..DataCut::default()
            },
        })
    }

    /// With its fault, if it has one.
    pub(crate) fn described(&self, held: Held) -> DataCut {
        let fault = self.sealed(&held).err().map(|what| fault(&held.cut.study, &held.cut.id, &what));
        DataCut { fault, ..held.cut }
    }

    fn sealed(&self, held: &Held) -> Result<Option<Seal>, String> {
        let seal = held.checked(held.stamp.clone())?;
        if let Some(seal) = seal.as_ref().filter(|seal| seal.stamp() != held.stamp) {
            // A stamp that cannot be kept only means that the file is read again next time.
            let _ = self.keep_seal(&held.cut.id, seal);
        }
        Ok(seal)
    }

    fn keep_seal(&self, id: &str, seal: &Seal) -> Result<(), Problem> {
        Ok(self.store.seal_cut(id, &seal.sha256, &seal.stamp().unwrap_or_default())?)
    }

    pub fn open_cut(&self, id: &str) -> Result<Arc<Study>, Problem> {
        let held = self.held_cut(id)?;
        let Held { cut: DataCut { study, id, .. }, file, .. } = &held;
        let refuse = |what: &str| refusal(study, id, what);
        let seal = self.sealed(&held).map_err(|what| refuse(&what))?;
        let file = file.as_ref().ok_or_else(|| refuse(seal::MISSING))?;
        let mut cut = file.open().map_err(|cause| Problem::new(ErrorCode::BadCut, cause))?;
        let Some(seal) = seal else {
            self.keep_seal(id, &Seal::take(cut.path).map_err(storage)?)?;
            return self.open_cut(id);
        };
        cut.info.study.clone_from(study);
        cut.info.warnings.extend(held.cut.late_hash());
        let standing = self.store.standing(id)?.map(|(_, standing)| standing).unwrap_or_default();
        // A list that cannot be read counts as none here, and Settings says what is wrong with it.
        let queries = self.library.queries().open().unwrap_or_default();
        Ok(Arc::new(Study::open(self.with_column_notes(cut)?, seal, standing, queries)?))
    }

    /// Without the reviewer's descriptions of its columns.
    pub(crate) fn cut_as_imported(&self, id: &str) -> Result<sage_study::Cut, Problem> {
        let held = self.held_cut(id)?;
        let refuse = |what: &str| refusal(&held.cut.study, id, what);
        self.sealed(&held).map_err(|what| refuse(&what))?;
        held.file
            .as_ref()
            .ok_or_else(|| refuse(seal::MISSING))?
            .open()
            .map_err(|cause| Problem::new(ErrorCode::BadCut, cause))
    }

    /// The cut in view, or another that is kept open beside it.
    pub fn cut_or(&self, id: Option<&str>, in_view: &Arc<Study>) -> Result<Arc<Study>, Problem> {
        let Some(id) = id.filter(|id| *id != in_view.info().id) else { return Ok(Arc::clone(in_view)) };
        let mut beside = self.beside.lock().unwrap_or_else(PoisonError::into_inner);
        let study = beside.take().filter(|study| study.info().id == id).map_or_else(|| self.open_cut(id), Ok)?;
        Ok(Arc::clone(beside.insert(study)))
    }

    pub(crate) fn close_beside(&self) {
        self.beside.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    /// Checked before each answer, since a cut stays open for hours. Gives the warning that the answer should carry.
    pub(crate) fn vouch_for(&self, study: &Study) -> Result<Option<String>, Problem> {
        study.check_seal()?;
        let Some((name, standing)) = self.store.standing(&study.info().id)? else { return Ok(None) };
        if name != study.info().study {
            return Err(Problem::new(
                ErrorCode::UnknownStudy,
                format!("This study is now named \"{name}\". Open it again."),
            ));
        }
        Ok(match standing {
            CutStanding::Newest => None,
            CutStanding::Earlier => Some("This is from an earlier data cut. The study has a newer one.".to_owned()),
            CutStanding::Withdrawn => Some("This is from a data cut that was withdrawn.".to_owned()),
        })
    }

    /// A withdrawn cut answers no new question unless it is opened on purpose. Its answers still export and replay.
    pub fn withdraw_cut(&self, id: &str, is_withdrawn: bool, reason: &str) -> Result<(), Problem> {
        if reason.chars().count() > LONGEST_REASON {
            return Err(Problem::new(ErrorCode::TooLong, format!("A reason may hold {LONGEST_REASON} characters.")));
        }
        Ok(self.store.withdraw_cut(&self.held_cut(id)?.cut.id, is_withdrawn, reason.trim())?)
    }

    /// Checks the whole trail, and reads every data cut to its last byte.
    pub fn verify(&self) -> Result<TrailVerdict, Problem> {
        let mut verdict = self.store.verify_trail()?;
        // The cuts are checked against the trail, which must be sound first.
        if verdict.fault.is_some() {
            return Ok(verdict);
        }
        for held in self.held()?.iter().rev() {
            let DataCut { study, id, is_withdrawn, .. } = &held.cut;
            match held.checked(None) {
                Err(what) if *is_withdrawn => {
                    verdict.notes.push(fault(study, id, &format!("was withdrawn, and {what}")))
                }
                Err(what) => verdict.bad_cuts.push(fault(study, id, &what)),
                Ok(None) => verdict.notes.push(fault(study, id, "has no hash on record until it is first opened")),
                Ok(Some(_)) => verdict.notes.extend(held.cut.late_hash()),
            }
        }
        Ok(verdict)
    }
}
