//! Settings, saved phrases and notes: JSON under a key, with each change's old and new value in the trail.

use rusqlite::{Connection, OptionalExtension};
use sage_api::{Meaning, SavedPhrase, Settings, TrailKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::chain::About;
use crate::conversations::one_line;
use crate::error::Attempt;
use crate::{Store, StoreError};

const APP: &str = "app";
const PHRASE: &str = "phrase";
const NOTE: &str = "note";
const STUDY: &str = "study";

/// A shelf, a study and a key.
type Place<'a> = (&'static str, &'a str, &'a str);

const SETTINGS: Place = (APP, "", "settings");
const LAST_STUDY: Place = (APP, "", "last_study");

impl Store {
    pub fn settings(&self) -> Result<Settings, StoreError> {
        Ok(self.read(|connection| get(connection, SETTINGS))?.unwrap_or_default())
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        settings.validate().map_err(|problem| StoreError::Invalid(problem.message))?;
        self.write(|connection| {
            let old: Settings = get(connection, SETTINGS)?.unwrap_or_default();
            if old != *settings {
                put(connection, SETTINGS, &serde_json::to_value(settings)?)?;
                let details = change(SETTINGS, without_passwords(old), without_passwords(settings.clone()));
                self.chain(connection, TrailKind::Settings, About::default(), details)?;
            }
            Ok(())
        })
    }

    pub fn last_study(&self) -> Result<Option<String>, StoreError> {
        self.read(|connection| get(connection, LAST_STUDY))
    }

    pub fn set_last_study(&self, study: &str) -> Result<(), StoreError> {
        self.replace(TrailKind::Settings, LAST_STUDY, study).map(drop)
    }

    pub fn is_archived(&self, study: &str) -> Result<bool, StoreError> {
        Ok(self.read(|connection| get(connection, (STUDY, study, "archived")))?.unwrap_or_default())
    }

    pub fn set_archived(&self, study: &str, is_archived: bool) -> Result<(), StoreError> {
        self.replace(TrailKind::Archive, (STUDY, study, "archived"), is_archived.then_some(true)).map(drop)
    }

    /// The phrase that is saved under these words, in any case or spacing.
    pub fn phrase(&self, study: &str, phrase: &str) -> Result<Option<SavedPhrase>, StoreError> {
        self.read(|connection| get(connection, (PHRASE, study, &phrase_key(phrase))))
    }

    /// In alphabetical order.
    pub fn phrases(&self, study: &str) -> Result<Vec<SavedPhrase>, StoreError> {
        self.read(|connection| {
            let select = "SELECT value FROM saved WHERE shelf = ? AND study = ? ORDER BY key";
            let parse = |row: &rusqlite::Row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?);
            connection.prepare_cached(select)?.query_and_then([PHRASE, study], parse)?.collect()
        })
    }

    /// Replaces any phrase that differs from it only in case or spacing.
    pub fn save_phrase(&self, study: &str, saved: &SavedPhrase) -> Result<(), StoreError> {
        let key = phrase_key(&saved.phrase);
        let is_blank = |text: &String| text.trim().is_empty();
        let means_nothing = match &saved.meaning {
            Meaning::Words(words) => is_blank(words),
            Meaning::Terms(terms) => terms.iter().all(is_blank),
            Meaning::Choice { key, .. } => is_blank(key),
            Meaning::Cohort { reading, .. } => reading.is_null(),
        };
        if key.is_empty() || means_nothing {
            return Err(StoreError::Invalid("A saved phrase needs both its words and what they mean.".into()));
        }
        self.replace(TrailKind::Correction, (PHRASE, study, &key), saved).map(drop)
    }

    /// Whether there was such a phrase.
    pub fn remove_phrase(&self, study: &str, phrase: &str) -> Result<bool, StoreError> {
        self.replace(TrailKind::Correction, (PHRASE, study, &phrase_key(phrase)), Value::Null)
    }

    pub fn note(&self, study: &str, key: &str) -> Result<Option<Value>, StoreError> {
        self.read(|connection| get(connection, (NOTE, study, key)))
    }

    /// Keeps a small value for a study. Null removes it.
    pub fn set_note(&self, study: &str, key: &str, value: &Value) -> Result<(), StoreError> {
        self.replace(TrailKind::Settings, (NOTE, study, key), value).map(drop)
    }

    /// Whether anything changed. Saving what is already there leaves no entry.
    fn replace(&self, kind: TrailKind, place: Place, value: impl Serialize) -> Result<bool, StoreError> {
        self.write(|connection| {
            let (old, new): (Value, _) = (get(connection, place)?.unwrap_or_default(), serde_json::to_value(value)?);
            if old == new {
                return Ok(false);
            }
            put(connection, place, &new)?;
            let (shelf, study, _) = place;
            let about = About { study: (shelf != APP).then_some(study), ..About::default() };
            self.chain(connection, kind, about, change(place, old, new))?;
            Ok(true)
        })
    }
}

pub(crate) fn follow_rename(connection: &Connection, from: &str, to: &str) -> Attempt<()> {
    let last: Option<String> = get(connection, LAST_STUDY)?;
    if last.as_deref() == Some(from) { put(connection, LAST_STUDY, &json!(to)) } else { Ok(()) }
}

fn get<T: DeserializeOwned>(connection: &Connection, place: Place) -> Attempt<Option<T>> {
    let mut statement = connection.prepare_cached("SELECT value FROM saved WHERE (shelf, study, key) = (?, ?, ?)")?;
    let text: Option<String> = statement.query_row(place, |row| row.get(0)).optional()?;
    Ok(text.as_deref().map(serde_json::from_str).transpose()?)
}

fn put(connection: &Connection, place: Place, value: &Value) -> Attempt<()> {
    let (shelf, study, key) = place;
    if value.is_null() {
        connection.execute("DELETE FROM saved WHERE (shelf, study, key) = (?, ?, ?)", place)?;
    } else {
        let replace = "REPLACE INTO saved (shelf, study, key, value) VALUES (?, ?, ?, ?)";
        connection.execute(replace, (shelf, study, key, value.to_string()))?;
    }
    Ok(())
}

fn change((shelf, _, key): Place, from: impl Serialize, to: impl Serialize) -> Value {
    json!({ "shelf": shelf, "key": key, "from": from, "to": to })
}

fn phrase_key(phrase: &str) -> String {
    one_line(phrase).to_lowercase()
}

/// The trail is permanent and is handed to auditors, so an address's user name and password stay out of it.
fn without_passwords(settings: Settings) -> Settings {
    let hide = |address: String| match address.split_once("://").zip(address.rsplit_once('@')) {
        Some(((scheme, _), (_, host))) => format!("{scheme}://***@{host}"),
        None => address,
    };
    Settings { base_url: settings.base_url.map(hide), proxy: settings.proxy.map(hide), ..settings }
}
