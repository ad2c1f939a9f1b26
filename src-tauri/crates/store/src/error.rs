use std::path::{Path, PathBuf};

use rusqlite::ErrorCode as Sqlite;
use sage_api::{ErrorCode, Problem};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error(
        "{} was written by a newer SAGE: it is in store format {found}, and this version reads up to format \
         {supported}. Update SAGE to open it.",
        path.display()
    )]
    NewerFormat { path: PathBuf, found: u32, supported: u32 },
    #[error("SAGE could not open {}: {cause}.", path.display())]
    Open { path: PathBuf, cause: String },
    #[error("SAGE could not read {}: {cause}.", path.display())]
    Read { path: PathBuf, cause: String },
    #[error("SAGE could not write to {}: {cause}. Nothing was saved.", path.display())]
    Write { path: PathBuf, cause: String },
    #[error("The response in trail entry {entry} is not as it was recorded. Run `sage-cli audit verify`.")]
    Altered { entry: u32 },
    /// The caller's input was refused, and nothing was changed.
    #[error("{0}")]
    Invalid(String),
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        let code = if matches!(error, StoreError::Invalid(_)) { ErrorCode::BadRequest } else { ErrorCode::Storage };
        Problem::new(code, error)
    }
}

/// What goes wrong inside a transaction, before it is known which file and action to blame.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("a stored value is damaged ({0})")]
    Json(#[from] serde_json::Error),
    #[error("the audit trail is damaged; run `sage-cli audit verify`")]
    Trail,
    #[error(transparent)]
    Known(#[from] StoreError),
}

pub(crate) type Attempt<T> = Result<T, Failure>;

impl Failure {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Known(StoreError::Invalid(message.into()))
    }

    pub fn opening(self, path: &Path) -> StoreError {
        self.blame(|cause| StoreError::Open { path: path.to_owned(), cause })
    }

    pub fn reading(self, path: &Path) -> StoreError {
        self.blame(|cause| StoreError::Read { path: path.to_owned(), cause })
    }

    pub fn writing(self, path: &Path) -> StoreError {
        self.blame(|cause| StoreError::Write { path: path.to_owned(), cause })
    }

    fn blame(self, with_cause: impl FnOnce(String) -> StoreError) -> StoreError {
        match self {
            Self::Known(error) => error,
            Self::Sqlite(error) => with_cause(plain_words(&error).map_or_else(|| error.to_string(), str::to_owned)),
            other => with_cause(other.to_string()),
        }
    }
}

fn plain_words(error: &rusqlite::Error) -> Option<&'static str> {
    Some(match error.sqlite_error_code()? {
        Sqlite::DiskFull => "the disk is full; free some space and try again",
        Sqlite::SystemIoFailure => "the disk is full or has failed; free some space and try again",
        Sqlite::DatabaseBusy => "another program is keeping it locked; close that program and try again",
        Sqlite::ReadOnly | Sqlite::PermissionDenied | Sqlite::CannotOpen => {
            "it or its folder cannot be written to; check their permissions"
        }
        Sqlite::NotADatabase | Sqlite::DatabaseCorrupt => "it is damaged, or is not a SAGE store; restore a backup",
        _ => return None,
    })
}
