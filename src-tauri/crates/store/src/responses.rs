//! Stored responses and their review marks.

use rusqlite::{Connection, Row};
use sage_api::{ReviewMark, ReviewStatus, StoredResponse, TrailEntry, TrailKind};
use serde_json::json;

use crate::chain::{self, About, COLUMNS};
use crate::error::{Attempt, Failure};
use crate::{Store, StoreError, trail};

impl Store {
    /// Finds the responses of deleted conversations too. One that was altered in the file is an error.
    pub fn response(&self, id: &str) -> Result<Option<StoredResponse>, StoreError> {
        self.read(|connection| Ok(turns_by(connection, "response_id", id)?.pop()))
    }

    /// Each time that a data cut was asked this, outside deleted conversations, oldest first.
    pub fn responses_to(&self, data_cut: &str, query: &str) -> Result<Vec<StoredResponse>, StoreError> {
        let select = format!(
            "SELECT {COLUMNS}, request, response FROM trail JOIN turns ON entry = number
             WHERE kind = 'question' AND data_cut = ? AND details ->> 'query' = ?
               AND conversation_id IN (SELECT id FROM conversations WHERE NOT deleted) ORDER BY number"
        );
        self.read(|connection| {
            connection
                .prepare_cached(&select)?
                .query_and_then([data_cut, query], |row| stored_response(connection, row))?
                .collect()
        })
    }

    /// Adds a mark to a response, and keeps any earlier ones.
    pub fn mark(&self, response_id: &str, status: ReviewStatus, note: &str) -> Result<ReviewMark, StoreError> {
        self.add_mark(response_id, json!({ "status": status, "note": note }))
    }

    /// The same of a mark that a hand-over file says that someone else made.
    pub fn mark_as_handed(&self, response_id: &str, mark: &ReviewMark) -> Result<ReviewMark, StoreError> {
        self.add_mark(
            response_id,
            json!({ "status": mark.status, "note": mark.note, "by": mark.os_user, "at": mark.recorded_at }),
        )
    }

    fn add_mark(&self, response_id: &str, details: serde_json::Value) -> Result<ReviewMark, StoreError> {
        self.write(|connection| {
            let stored = turns_by(connection, "response_id", response_id)?.pop();
            let stored = stored.ok_or_else(|| Failure::invalid(format!("There is no response {response_id}.")))?;
            let about = About {
                study: Some(&stored.study),
                data_cut: Some(&stored.data_cut),
                conversation_id: Some(&stored.conversation_id),
                response_id: Some(response_id),
                turn_hash: None,
            };
            review_mark(self.chain(connection, TrailKind::Review, about, details)?)
        })
    }
}

/// The turns whose trail entry has this id in this column, in order.
pub(crate) fn turns_by(connection: &Connection, column: &'static str, id: &str) -> Attempt<Vec<StoredResponse>> {
    let mut statement = connection.prepare_cached(&format!(
        "SELECT {COLUMNS}, request, response FROM trail LEFT JOIN turns ON entry = number
         WHERE {column} = ? AND turn_hash IS NOT NULL ORDER BY number"
    ))?;
    statement.query_and_then([id], |row| stored_response(connection, row))?.collect()
}

fn stored_response(connection: &Connection, row: &Row) -> Attempt<StoredResponse> {
    let entry = trail::entry(row)?;
    let stored = |name: &str| Ok::<_, Failure>(row.get_ref(name)?.as_bytes().unwrap_or_default());
    let (request, response) = (stored("request")?, stored("response")?);
    if entry.turn_hash != Some(chain::turn_hash(request, response)) {
        return Err(StoreError::Altered { entry: entry.number }.into());
    }
    let mut reviews = connection.prepare_cached(&format!(
        "SELECT {COLUMNS} FROM trail WHERE response_id = ? AND kind = 'review' ORDER BY number"
    ))?;
    let reviews = reviews.query_and_then([&entry.response_id], |row| review_mark(trail::entry(row)?))?;
    Ok(StoredResponse {
        response: serde_json::from_slice(response)?,
        request: serde_json::from_slice(request)?,
        conversation_id: entry.conversation_id.ok_or(Failure::Trail)?,
        study: entry.study.ok_or(Failure::Trail)?,
        data_cut: entry.data_cut.ok_or(Failure::Trail)?,
        os_user: entry.os_user,
        app_version: entry.app_version,
        recorded_at: entry.recorded_at,
        trail_entry: entry.number,
        trail_hash: entry.hash,
        reviews: reviews.collect::<Attempt<_>>()?,
    })
}

fn review_mark(entry: TrailEntry) -> Attempt<ReviewMark> {
    Ok(ReviewMark {
        status: serde_json::from_value(entry.details["status"].clone())?,
        note: serde_json::from_value(entry.details["note"].clone())?,
        os_user: entry.details["by"].as_str().map_or(entry.os_user, str::to_owned),
        recorded_at: entry.details["at"].as_str().map_or(entry.recorded_at, str::to_owned),
        trail_entry: entry.number,
    })
}
