//! Adding to the trail, and listing it.

use jiff::civil::Date;
use rusqlite::{OptionalExtension, Row, params};
use sage_api::{AnswerLink, TrailEntry, TrailFilter, TrailKind, TrailPage};
use serde_json::Value;

use crate::chain::{About, COLUMNS};
use crate::error::Attempt;
use crate::{Store, StoreError};

const MEETS_FILTER: &str = "
    (?1 = '[]' OR kind IN (SELECT value FROM json_each(?1)))
    AND (?2 IS NULL OR study = ?2 OR data_cut IN (SELECT id FROM cut_files WHERE study = ?2))
    AND (?3 IS NULL OR os_user = ?3)
    AND (?4 IS NULL OR conversation_id = ?4)
    AND (?5 IS NULL OR response_id = ?5)
    AND (?6 IS NULL OR substr(recorded_at, 1, 10) >= ?6)
    AND (?7 IS NULL OR substr(recorded_at, 1, 10) <= ?7)
    AND (?8 IS NULL OR EXISTS (SELECT 1 FROM json_tree(details) WHERE instr(lower(atom), lower(?8))))";
const LINKED: &str = "SELECT details ->> 'query', conversation_id FROM trail
    WHERE response_id = ? AND turn_hash IS NOT NULL AND json_valid(details)";

impl Store {
    /// Records something that happened outside the store: an import, an export or a replay. A `response_id` or
    /// `conversation_id` in the details also files the entry under that response or conversation.
    pub fn append<'a>(
        &self,
        kind: TrailKind,
        study: impl Into<Option<&'a str>>,
        data_cut: impl Into<Option<&'a str>>,
        details: &Value,
    ) -> Result<TrailEntry, StoreError> {
        if kind == TrailKind::Review {
            return Err(StoreError::Invalid("A review mark is recorded by marking a response.".into()));
        }
        let about = About {
            study: study.into(),
            data_cut: data_cut.into(),
            conversation_id: details["conversation_id"].as_str(),
            response_id: details["response_id"].as_str(),
            turn_hash: None,
        };
        self.write(|connection| self.chain(connection, kind, about, details.clone()))
    }

    /// Whether an import, an export or a backup recorded a file with this hash.
    pub fn holds_file(&self, sha256: &str) -> Result<bool, StoreError> {
        let select = "SELECT 1 FROM trail WHERE kind IN ('import', 'export', 'backup') AND instr(details, ?)";
        self.read(|connection| Ok(connection.prepare_cached(select)?.exists([sha256])?))
    }

    /// Pages go by entry number, so entries that are added meanwhile shift nothing.
    pub fn trail(&self, filter: &TrailFilter) -> Result<TrailPage, StoreError> {
        let TrailFilter { kinds, study, os_user, conversation_id, response_id, from, to, text, before, limit } = filter;
        let (from, to) = (day(from.as_deref())?, day(to.as_deref())?);
        self.read_apart(|connection| {
            let kinds = serde_json::to_string(kinds)?;
            let parts = params![kinds, study, os_user, conversation_id, response_id, from, to, text];
            let count = format!("SELECT count(*) FROM trail WHERE {MEETS_FILTER}");
            let total = connection.query_row(&count, parts, |row| row.get(0))?;

            let mut statement = connection.prepare(&format!(
                "SELECT {COLUMNS} FROM trail WHERE {MEETS_FILTER} AND number < ?9 ORDER BY number DESC"
            ))?;
            let before = before.map_or(i64::MAX, i64::from);
            let mut linked = connection.prepare(LINKED)?;
            let mut rows = statement.query_and_then(&*[parts, params![before]].concat(), |row| {
                let entry = entry(row)?;
                let link = |turn: &Row| Ok(AnswerLink { query: turn.get(0)?, conversation_id: turn.get(1)? });
                Ok(TrailEntry { about: linked.query_row([&entry.response_id], link).optional()?, ..entry })
            })?;
            let entries: Vec<_> = rows.by_ref().take(limit.unwrap_or(u32::MAX) as usize).collect::<Attempt<_>>()?;
            let next = rows.next().and(entries.last()).map(|last| last.number);
            Ok(TrailPage { entries, total, next })
        })
    }
}

fn day(text: Option<&str>) -> Result<Option<String>, StoreError> {
    let parse = |text: &str| match text.trim().parse::<Date>() {
        Ok(date) => Ok(date.to_string()),
        Err(_) => Err(StoreError::Invalid(format!("\"{text}\" is not a date. Write it as YYYY-MM-DD."))),
    };
    text.map(parse).transpose()
}

/// From a row that holds [`COLUMNS`].
pub(crate) fn entry(row: &Row) -> Attempt<TrailEntry> {
    Ok(TrailEntry {
        number: row.get("number")?,
        recorded_at: row.get("recorded_at")?,
        os_user: row.get("os_user")?,
        app_version: row.get("app_version")?,
        kind: serde_json::from_value(Value::String(row.get("kind")?))?,
        study: row.get("study")?,
        data_cut: row.get("data_cut")?,
        conversation_id: row.get("conversation_id")?,
        response_id: row.get("response_id")?,
        turn_hash: row.get("turn_hash")?,
        details: serde_json::from_str(&row.get::<_, String>("details")?)?,
        previous_hash: row.get("previous_hash")?,
        hash: row.get("hash")?,
        about: None,
    })
}
