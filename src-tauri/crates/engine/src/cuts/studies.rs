//! Studies by name: which one answers, and renaming and archiving them.

use std::sync::Arc;

use sage_api::{ErrorCode, ListedStudy, Problem};

use crate::{DEMO_STUDY, Engine, Study};

impl Engine {
    /// The most recently imported first.
    pub fn studies(&self) -> Result<Vec<ListedStudy>, Problem> {
        let mut studies: Vec<ListedStudy> = Vec::new();
        for name in self.held()?.into_iter().map(|held| held.cut.study) {
            if studies.iter().all(|listed| listed.name != name) {
                studies.push(ListedStudy { is_archived: self.store.is_archived(&name)?, name });
            }
        }
        Ok(studies)
    }

    /// Letter case matters only between two studies that an earlier release let differ in nothing else.
    pub(crate) fn find_study(&self, typed: &str) -> Result<Option<String>, Problem> {
        let typed = typed.trim();
        let alike =
            self.studies()?.into_iter().map(|own| own.name).filter(|own| own.to_lowercase() == typed.to_lowercase());
        Ok(alike.min_by_key(|own| own != typed))
    }

    /// A study's name as it is kept. With none given: the study last used, else the newest, else the demo.
    pub fn study_named(&self, typed: Option<&str>) -> Result<String, Problem> {
        let found = match typed {
            Some(typed) => self.find_study(typed)?,
            None => {
                let last = self.store.last_study()?;
                let in_use = self.studies()?.into_iter().filter(|own| !own.is_archived).map(|own| own.name);
                in_use.min_by_key(|name| Some(name) != last.as_ref())
            }
        };
        match (found, typed) {
            (Some(name), _) => Ok(name),
            (None, Some(typed)) if !typed.trim().eq_ignore_ascii_case(DEMO_STUDY) => {
                Err(Problem::new(ErrorCode::UnknownStudy, format!("No study is named \"{typed}\".")))
            }
            _ => Ok(self.demo()?.info().study.clone()),
        }
    }

    /// A study's newest cut that is not withdrawn. If that one cannot be opened, no other stands in for it.
    pub fn open_study(&self, typed: Option<&str>) -> Result<Arc<Study>, Problem> {
        let name = self.study_named(typed)?;
        match self.held()?.into_iter().find(|held| held.cut.study == name && !held.cut.is_withdrawn) {
            Some(held) if name == DEMO_STUDY && held.cut.synthetic && held.file.is_none() => self.demo(),
            Some(held) => self.open_cut(&held.cut.id),
            None => Err(Problem::new(
                ErrorCode::BadCut,
                format!("Every data cut of the study \"{name}\" is withdrawn. Import it again, or put one back."),
            )),
        }
    }

    /// Gives the new name as it is kept.
    pub fn rename_study(&self, from: &str, to: &str) -> Result<String, Problem> {
        let refuse = |message: &dyn std::fmt::Display| Problem::new(ErrorCode::BadRequest, message);
        let (from, to) = (self.study_named(Some(from))?, sage_study::checked_name(to).map_err(|cause| refuse(&cause))?);
        let is_taken = |own: &ListedStudy| own.name != from && own.name.to_lowercase() == to.to_lowercase();
        if self.studies()?.iter().any(is_taken) || to.eq_ignore_ascii_case(DEMO_STUDY) {
            return Err(refuse(&format!("Another study is named \"{to}\".")));
        }
        if from != to {
            self.store.rename_study(&from, to)?;
            self.close_beside();
        }
        Ok(to.to_owned())
    }

    /// An archived study is off the list, and answers only when it is named. Nothing of it is removed.
    pub fn archive_study(&self, name: &str, is_archived: bool) -> Result<(), Problem> {
        Ok(self.store.set_archived(&self.study_named(Some(name))?, is_archived)?)
    }
}
