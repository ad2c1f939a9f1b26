//! Whether a data cut's file is still the one whose hash is in the trail.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use sage_api::{ErrorCode, Problem};

pub(crate) fn storage(cause: impl std::fmt::Display) -> Problem {
    Problem::new(ErrorCode::Storage, cause)
}

pub(crate) fn fault(study: &str, id: &str, what: &str) -> String {
    format!("Data cut {id} of the study \"{study}\" {what}.")
}

pub(crate) fn refusal(study: &str, id: &str, what: &str) -> Problem {
    let advice = "SAGE does not answer from it. Restore a backup, import its files again, or withdraw it.";
    Problem::new(ErrorCode::BadCut, format!("{} {advice}", fault(study, id, what)))
}

pub(crate) struct Seal {
    pub path: PathBuf,
    pub sha256: String,
    /// How the file looked from outside when it last had that hash. While it looks so, it is not read again.
    stamp: Mutex<Option<String>>,
}

impl Seal {
    pub fn recorded(path: PathBuf, sha256: String, stamp: Option<String>) -> Self {
        Self { path, sha256, stamp: Mutex::new(stamp) }
    }

    /// Of the file as it is now.
    pub fn take(path: PathBuf) -> io::Result<Self> {
        let stamp = stamp(&fs::metadata(&path)?);
        Ok(Self::recorded(path.clone(), sage_study::sha256(File::open(path)?)?, Some(stamp)))
    }

    pub fn stamp(&self) -> Option<String> {
        self.stamp.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// What is wrong, in words that follow the cut's name.
    pub fn check(&self) -> Result<(), String> {
        let unread = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => MISSING.to_owned(),
            _ => format!("cannot be read ({cause})"),
        };
        if self.stamp() != Some(stamp(&fs::metadata(&self.path).map_err(unread)?)) {
            let now = Self::take(self.path.clone()).map_err(unread)?;
            if now.sha256 != self.sha256 {
                return Err("was changed after its hash was recorded".to_owned());
            }
            *self.stamp.lock().unwrap_or_else(PoisonError::into_inner) = now.stamp();
        }
        Ok(())
    }
}

pub(crate) const MISSING: &str = "is missing";

/// A program can put back the time at which a file was modified, but not the time at which its inode changed.
#[cfg(unix)]
fn stamp(about: &fs::Metadata) -> String {
    use std::os::unix::fs::MetadataExt;
    format!(
        "{} {} {}.{} {}.{}",
        about.len(),
        about.ino(),
        about.mtime(),
        about.mtime_nsec(),
        about.ctime(),
        about.ctime_nsec()
    )
}

#[cfg(not(unix))]
fn stamp(about: &fs::Metadata) -> String {
    format!("{} {:?} {:?}", about.len(), about.modified().ok(), about.created().ok())
}
