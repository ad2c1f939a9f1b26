//! The user's own MedDRA release, kept as an index of names so that a question reads only the names it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::{Connection, OpenFlags};
use sage_formats::meddra::{self, Dictionary, MeddraError};
use serde::{Deserialize, Serialize};

/// Raised for a change that an older SAGE would misread, which includes any change to [`words`].
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    #[error(transparent)]
    Release(#[from] MeddraError),
    #[error(
        "MedDRA is kept in format {0}, and this version of SAGE reads format {FORMAT_VERSION}. Update SAGE, or load \
         the release again."
    )]
    OtherFormat(u32),
    #[error("SAGE's copy of MedDRA could not be used ({0}). Load the release again, or remove it.")]
    Database(#[from] rusqlite::Error),
    #[error("SAGE's copy of MedDRA is damaged ({0}). Load the release again, or remove it.")]
    Damaged(#[from] serde_json::Error),
    #[error("SAGE's copy of MedDRA could not be changed: {0}")]
    Storage(#[from] io::Error),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Release {
    pub version: Option<String>,
    /// RFC 3339, in UTC.
    pub loaded_at: String,
    pub preferred_terms: u64,
    pub lower_level_terms: u64,
    pub queries: u64,
}

/// In the order in which a name that stands at several levels is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Preferred,
    LowerLevel,
    HighLevel,
    HighLevelGroup,
    Narrow,
    Broad,
}

/// A name, and the preferred terms that it stands for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub level: Level,
    pub name: String,
    pub terms: Vec<String>,
    /// Whether it is a query with a rule over its terms' categories, which `terms` does not apply.
    pub is_algorithmic: bool,
    /// Whether it is one of FDA's queries, whose `terms` are only those that the study recorded.
    #[serde(skip)]
    pub is_ocmq: bool,
}

/// A word of a name or a question, and the bytes that it came from.
pub type Word = (String, std::ops::Range<usize>);

/// The words by which names are matched, whatever their case, punctuation, plurals and "ae" or "oe".
pub fn words(text: &str) -> Vec<Word> {
    let (mut words, mut start) = (Vec::new(), 0);
    for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"'’".contains(letter)) {
        let typed = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let mut word = typed.to_lowercase().replace(['\'', '’'], "");
        if word.len() > 3 && word.ends_with('s') && !word.ends_with("ss") {
            word.pop();
        }
        if word.len() > 5 {
            word = word.replace("ae", "e").replace("oe", "e");
        }
        words.extend((!word.is_empty()).then_some((word, start..start + typed.len())));
        start += piece.len();
    }
    words
}

/// A name's [`words`], with a space between them.
pub fn key(name: &str) -> String {
    words(name).into_iter().map(|(word, _)| word).collect::<Vec<_>>().join(" ")
}

/// Where a SAGE home keeps its release.
pub struct Shelf(pub(crate) PathBuf);

pub struct Index {
    pub release: Release,
    db: Connection,
}

impl Shelf {
    /// Replaces any earlier release, which stays if this one cannot be read.
    pub fn load(&self, folder: &Path) -> Result<Release, IndexError> {
        let dictionary = meddra::load(folder)?;
        let release = Release {
            version: dictionary.version.clone(),
            loaded_at: format!("{:.0}", jiff::Timestamp::now()),
            preferred_terms: dictionary.hierarchy.len() as u64,
            lower_level_terms: dictionary.lower_level_terms.len() as u64,
            queries: dictionary.queries.len() as u64,
        };
        let file = tempfile::NamedTempFile::new_in(self.0.with_file_name(""))?.into_temp_path();
        let db = Connection::open(&file)?;
        db.execute_batch(&format!(
            "PRAGMA user_version = {FORMAT_VERSION}; BEGIN;
            CREATE TABLE release (json TEXT); CREATE TABLE names (key TEXT, json TEXT)"
        ))?;
        db.execute("INSERT INTO release VALUES (?)", [serde_json::to_string(&release)?])?;
        for entry in entries(&dictionary) {
            let row = [key(&entry.name), serde_json::to_string(&entry)?];
            db.prepare_cached("INSERT INTO names VALUES (?, ?)")?.execute(row)?;
        }
        db.execute_batch("CREATE INDEX by_key ON names (key); COMMIT")?;
        drop(db);
        file.persist(&self.0).map_err(io::Error::from)?;
        Ok(release)
    }

    /// `None` if no release is loaded.
    pub fn open(&self) -> Result<Option<Index>, IndexError> {
        if !self.0.try_exists()? {
            return Ok(None);
        }
        let db = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        match db.query_row("PRAGMA user_version", [], |row| row.get(0))? {
            FORMAT_VERSION => {}
            other => return Err(IndexError::OtherFormat(other)),
        }
        let release: String = db.query_row("SELECT json FROM release", [], |row| row.get(0))?;
        Ok(Some(Index { release: serde_json::from_str(&release)?, db }))
    }

    /// Whether there was a release.
    pub fn remove(&self) -> Result<bool, IndexError> {
        match fs::remove_file(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => Ok(removed.map(|()| true)?),
        }
    }
}

impl Index {
    /// The entries with this [`key`], in the order of their levels.
    pub fn named(&self, key: &str) -> Result<Vec<Entry>, IndexError> {
        let mut select = self.db.prepare_cached("SELECT json FROM names WHERE key = ? ORDER BY rowid")?;
        select.query_and_then([key], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?.collect()
    }
}

fn entries(dictionary: &Dictionary) -> Vec<Entry> {
    let entry =
        |level, name: &str, terms| Entry { level, name: name.to_owned(), terms, is_algorithmic: false, is_ocmq: false };
    let preferred = dictionary.hierarchy.keys().map(|term| entry(Level::Preferred, term, vec![term.clone()]));
    let lower = dictionary.lower_level_terms.iter().filter(|(name, term)| name != term);
    let mut entries: Vec<_> =
        preferred.chain(lower.map(|(name, term)| entry(Level::LowerLevel, name, vec![term.clone()]))).collect();
    for level in [Level::HighLevel, Level::HighLevelGroup] {
        let mut groups: BTreeMap<&str, BTreeSet<&String>> = BTreeMap::new();
        for (term, placements) in &dictionary.hierarchy {
            for placement in placements {
                let name =
                    if level == Level::HighLevel { &placement.high_level_term } else { &placement.high_level_group };
                groups.entry(name).or_default().insert(term);
            }
        }
        entries
            .extend(groups.into_iter().map(|(name, terms)| entry(level, name, terms.into_iter().cloned().collect())));
    }
    for query in &dictionary.queries {
        let name = query.name.trim_end_matches("(SMQ)").trim_end();
        entries.push(entry(Level::Narrow, name, query.narrow.clone()));
        let broad = entry(Level::Broad, name, query.broad.clone());
        entries.push(Entry { is_algorithmic: query.algorithm.is_some(), ..broad });
    }
    entries
}
