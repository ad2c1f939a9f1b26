//! The hash chain: what each hash covers, and adding an entry.

use rusqlite::{Connection, OptionalExtension, params_from_iter};
use sage_api::{TrailEntry, TrailKind};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Store;
use crate::error::{Attempt, Failure};

/// An entry's hash covers the columns before `hash`, in this order.
pub const COLUMNS: &str = "number, recorded_at, os_user, app_version, kind, study, data_cut, conversation_id, \
                           response_id, turn_hash, details, previous_hash, hash";
pub const HASHED_COLUMNS: usize = 12;

/// The number and hash of the latest entry at some moment.
#[derive(PartialEq)]
pub struct Head {
    pub number: u32,
    pub hash: String,
}

impl Head {
    pub fn of_empty_trail() -> Self {
        Self { number: 0, hash: "0".repeat(64) }
    }

    pub fn read(connection: &Connection) -> Attempt<Option<Self>> {
        let mut statement = connection.prepare_cached("SELECT number, hash FROM trail_head")?;
        Ok(statement.query_row([], |row| Ok(Self { number: row.get(0)?, hash: row.get(1)? })).optional()?)
    }

    pub fn is_in_trail(&self, connection: &Connection) -> Attempt<bool> {
        let mut statement = connection.prepare_cached("SELECT 1 FROM trail WHERE number = ? AND hash = ?")?;
        Ok(self.number == 0 || statement.exists((self.number, &self.hash))?)
    }
}

/// Each field is preceded by its length, so that no text can move from one field to the next unnoticed.
pub fn hash<'a>(fields: impl IntoIterator<Item = Option<&'a [u8]>>) -> String {
    let mut hasher = Sha256::new();
    for field in fields {
        match field {
            Some(bytes) => {
                hasher.update(format!("{}:", bytes.len()));
                hasher.update(bytes);
            }
            None => hasher.update("-"),
        }
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn turn_hash(request: &[u8], response: &[u8]) -> String {
    hash([Some(request), Some(response)])
}

/// What an entry is about.
#[derive(Default)]
pub struct About<'a> {
    pub study: Option<&'a str>,
    pub data_cut: Option<&'a str>,
    pub conversation_id: Option<&'a str>,
    pub response_id: Option<&'a str>,
    pub turn_hash: Option<&'a str>,
}

impl Store {
    /// Adds an entry as part of the caller's write transaction.
    pub(crate) fn chain(
        &self,
        connection: &Connection,
        kind: TrailKind,
        about: About,
        details: Value,
    ) -> Attempt<TrailEntry> {
        let head = Head::read(connection)?.ok_or(Failure::Trail)?;
        let number = head.number.checked_add(1).ok_or(Failure::Trail)?;
        let recorded_at = format!("{:.3}", jiff::Timestamp::now());
        let app_version = env!("CARGO_PKG_VERSION");
        let (number_text, kind_name, details_text) =
            (number.to_string(), serde_json::to_value(kind)?, details.to_string());
        let fields: [Option<&str>; HASHED_COLUMNS] = [
            Some(&number_text),
            Some(&recorded_at),
            Some(&self.os_user),
            Some(app_version),
            kind_name.as_str(),
            about.study,
            about.data_cut,
            about.conversation_id,
            about.response_id,
            about.turn_hash,
            Some(&details_text),
            Some(&head.hash),
        ];
        let hash = hash(fields.map(|field| field.map(str::as_bytes)));
        let insert = format!("INSERT INTO trail ({COLUMNS}) VALUES ({}?)", "?, ".repeat(HASHED_COLUMNS));
        connection.prepare_cached(&insert)?.execute(params_from_iter(fields.into_iter().chain([Some(&*hash)])))?;
        connection.prepare_cached("UPDATE trail_head SET number = ?, hash = ?")?.execute((number, &hash))?;
        Ok(TrailEntry {
            number,
            recorded_at,
            os_user: self.os_user.clone(),
            app_version: app_version.into(),
            kind,
            study: about.study.map(Into::into),
            data_cut: about.data_cut.map(Into::into),
            conversation_id: about.conversation_id.map(Into::into),
            response_id: about.response_id.map(Into::into),
            turn_hash: about.turn_hash.map(Into::into),
            details,
            previous_hash: head.hash,
            hash,
            about: None,
        })
    }
}
