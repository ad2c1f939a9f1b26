//! What a data cut's file says about itself.

use std::path::{Path, PathBuf};

use duckdb::{AccessMode, Config, Connection, params};
use sage_catalog::Catalog;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ImportError, LibraryError, Survey, survey};

/// Raised only for a change that an older SAGE would misread.
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq)]
pub struct Cut {
    pub info: CutInfo,
    pub catalog: Catalog,
    /// The DuckDB file. Open it read-only.
    pub path: PathBuf,
}

impl Cut {
    /// The shape of its data, with its catalog's roles and labels as they now stand.
    pub fn survey(&self) -> Result<Survey, LibraryError> {
        survey::kept_or_made(self)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CutInfo {
    pub study: String,
    pub id: String,
    /// RFC 3339, in UTC.
    pub imported_at: String,
    pub synthetic: bool,
    pub sources: Vec<Source>,
    /// What the import chose, left out or found wrong, a sentence each.
    pub warnings: Vec<String>,
    /// What it does not hold, if it is blinded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withheld: Option<Vec<sage_api::Withheld>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The path from the folder or archive that was imported.
    pub file: String,
    pub sha256: String,
    pub bytes: u64,
}

pub(crate) fn write(db: &Connection, info: &CutInfo, catalog: &Catalog) -> Result<(), ImportError> {
    db.execute_batch("CREATE SCHEMA sage; CREATE TABLE sage.cut (format_version INTEGER, info TEXT, catalog TEXT)")?;
    let info = serde_json::to_string(info).map_err(std::io::Error::from)?;
    let catalog = serde_json::to_string(catalog).map_err(std::io::Error::from)?;
    db.execute("INSERT INTO sage.cut VALUES (?, ?, ?)", params![FORMAT_VERSION, info, catalog])?;
    Ok(())
}

pub(crate) fn read(path: &Path) -> Result<Cut, LibraryError> {
    let db = open(path)?;
    Ok(Cut { info: json(&db, path, "info")?, catalog: json(&db, path, "catalog")?, path: path.to_owned() })
}

pub(crate) fn open(path: &Path) -> Result<Connection, LibraryError> {
    let connect = || {
        let config = Config::default().access_mode(AccessMode::ReadOnly)?.enable_autoload_extension(false)?;
        let db = Connection::open_with_flags(path, config.threads(1)?)?;
        let version = db.query_row("SELECT format_version FROM sage.cut", [], |row| row.get(0))?;
        Ok::<_, duckdb::Error>((db, version))
    };
    match connect().map_err(|error| unreadable(path, error))? {
        (db, ..=FORMAT_VERSION) => Ok(db),
        (_, found) => Err(LibraryError::NewerFormat { path: path.to_owned(), found, supported: FORMAT_VERSION }),
    }
}

fn json<T: DeserializeOwned>(db: &Connection, path: &Path, column: &str) -> Result<T, LibraryError> {
    let text = db.query_row(&format!("SELECT {column} FROM sage.cut"), [], |row| row.get::<_, String>(0));
    serde_json::from_str(&text.map_err(|error| unreadable(path, error))?).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, cause: impl ToString) -> LibraryError {
    LibraryError::Unreadable { path: path.to_owned(), cause: cause.to_string() }
}
