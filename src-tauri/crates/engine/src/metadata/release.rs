//! Loading, showing and removing the MedDRA release, which every study shares.

use std::path::Path;

use sage_api::{ErrorCode, MeddraRelease, Problem, TrailKind};
use sage_study::meddra::{IndexError, Release};
use serde_json::json;

use crate::Engine;

pub(super) fn problem(error: IndexError) -> Problem {
    Problem::new(
        if matches!(error, IndexError::Release(_)) { ErrorCode::ImportFailed } else { ErrorCode::Storage },
        error,
    )
}

fn shown(Release { version, loaded_at, preferred_terms, lower_level_terms, queries }: Release) -> MeddraRelease {
    MeddraRelease { version, loaded_at, preferred_terms, lower_level_terms, queries }
}

impl Engine {
    pub fn meddra(&self) -> Result<Option<MeddraRelease>, Problem> {
        Ok(self.library.meddra().open().map_err(problem)?.map(|index| shown(index.release)))
    }

    /// Keeps a copy of the ASCII release in `folder`, in place of any earlier one.
    pub fn load_meddra(&self, folder: &Path) -> Result<MeddraRelease, Problem> {
        // A copy that cannot be read must still be replaceable.
        let earlier = self.meddra().unwrap_or_default();
        let release = shown(self.library.meddra().load(&crate::home::expanded(folder)).map_err(problem)?);
        self.home.keep_private();
        self.record_release(earlier, Some(&release))?;
        Ok(release)
    }

    /// Says whether there was a release.
    pub fn remove_meddra(&self) -> Result<bool, Problem> {
        let earlier = self.meddra().unwrap_or_default();
        let was_there = self.library.meddra().remove().map_err(problem)?;
        if was_there {
            self.record_release(earlier, None)?;
        }
        Ok(was_there)
    }

    fn record_release(&self, from: Option<MeddraRelease>, to: Option<&MeddraRelease>) -> Result<(), Problem> {
        let details = json!({ "shelf": "app", "key": "meddra", "from": from, "to": to });
        Ok(self.store.append(TrailKind::Settings, None, None, &details).map(drop)?)
    }
}
