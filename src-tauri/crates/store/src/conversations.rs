//! Recording turns, and the conversations that they make up.

use rusqlite::{Connection, OptionalExtension, Row};
use sage_api::{ConversationSummary, Request, Response, StoredResponse, TrailKind};
use serde_json::{Value, json};

use crate::chain::{self, About};
use crate::error::{Attempt, Failure};
use crate::{Store, StoreError, responses};

const LONGEST_TITLE: usize = 200;
const SUMMARY: &str = "id, study, title, created_at, updated_at, turns";

pub struct Turn<'a> {
    pub conversation_id: &'a str,
    pub study: &'a str,
    pub data_cut: &'a str,
    pub request: &'a Request,
    pub response: &'a Response,
    /// Whatever the engine needs to carry the conversation on. The store does not look inside.
    pub memory: &'a Value,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Conversation {
    pub summary: ConversationSummary,
    /// Oldest first.
    pub turns: Vec<StoredResponse>,
    /// As the latest turn left it.
    pub memory: Value,
}

impl Store {
    /// Call this before the response is shown. The first turn creates its conversation, and a turn in a deleted
    /// conversation brings it back.
    pub fn record_turn(&self, turn: &Turn) -> Result<(), StoreError> {
        let Turn { conversation_id, study, data_cut, response, .. } = *turn;
        self.write(|connection| {
            check_ids(connection, turn)?;
            let (asked, said) = (serde_json::to_string(turn.request)?, serde_json::to_string(response)?);
            let memory = turn.memory.to_string();
            let about = About {
                study: Some(study),
                data_cut: Some(data_cut),
                conversation_id: Some(conversation_id),
                response_id: Some(&response.response_id),
                turn_hash: Some(&chain::turn_hash(asked.as_bytes(), said.as_bytes())),
            };
            let details = json!({
                "query": response.query,
                "type": response.kind,
                "answer": response.answer,
                "error": response.error.as_ref().map(|error| error.code),
                "confidence_score": response.confidence_score,
            });
            let entry = self.chain(connection, kind_of(turn.request), about, details)?;

            let answer = response.answer.as_deref().unwrap_or_default().replace("**", "");
            let search_text = format!("{}\n{answer}", response.query).to_lowercase();
            connection
                .prepare_cached("INSERT INTO turns (entry, search_text, request, response) VALUES (?, ?, ?, ?)")?
                .execute((entry.number, search_text, asked, said))?;
            connection
                .prepare_cached(
                    "INSERT INTO conversations
                         (id, study, title, created_at, updated_at, last_entry, turns, deleted, memory)
                     VALUES (?1, ?2, ?3, ?4, ?4, ?5, 1, FALSE, ?6)
                     ON CONFLICT DO UPDATE SET title = iif(title = '', ?3, title), updated_at = ?4, last_entry = ?5,
                         turns = turns + 1, deleted = FALSE, memory = ?6",
                )?
                .execute((conversation_id, study, title_of(turn), entry.recorded_at, entry.number, memory))?;
            Ok(())
        })
    }

    /// A study's conversations in which something was asked, the most recently used first.
    pub fn conversations(&self, study: &str) -> Result<Vec<ConversationSummary>, StoreError> {
        self.search_conversations(study, "")
    }

    /// Those of [`Self::conversations`] that hold every word, in any case, in the title, a question or an answer.
    pub fn search_conversations(&self, study: &str, words: &str) -> Result<Vec<ConversationSummary>, StoreError> {
        let words = words.to_lowercase();
        self.read(|connection| {
            let mut listed = connection.prepare_cached(&format!(
                "SELECT {SUMMARY} FROM conversations WHERE study = ? AND NOT deleted AND title <> ''
                 ORDER BY last_entry DESC"
            ))?;
            let mut found: Vec<_> = listed.query_map([study], summary)?.collect::<Result<_, _>>()?;
            let mut mentions = connection.prepare_cached(
                "SELECT 1 FROM trail JOIN turns ON entry = number
                 WHERE conversation_id = ? AND turn_hash IS NOT NULL AND instr(search_text, ?)",
            )?;
            for word in words.split_whitespace() {
                for candidate in std::mem::take(&mut found) {
                    if candidate.title.to_lowercase().contains(word) || mentions.exists([&candidate.id, word])? {
                        found.push(candidate);
                    }
                }
            }
            Ok(found)
        })
    }

    /// Finds a deleted conversation too, so that it can still be exported.
    pub fn conversation(&self, id: &str) -> Result<Option<Conversation>, StoreError> {
        self.read(|connection| {
            let select = format!("SELECT {SUMMARY}, memory FROM conversations WHERE id = ?");
            let found = connection.query_row(&select, [id], |row| Ok((summary(row)?, row.get::<_, String>("memory")?)));
            let Some((summary, memory)) = found.optional()? else { return Ok(None) };
            let turns = responses::turns_by(connection, "conversation_id", id)?;
            Ok(Some(Conversation { summary, turns, memory: serde_json::from_str(&memory)? }))
        })
    }

    pub fn rename_conversation(&self, id: &str, title: &str) -> Result<(), StoreError> {
        let title = one_line(title);
        if title.is_empty() || title.chars().count() > LONGEST_TITLE {
            return Err(StoreError::Invalid(format!("A title needs from 1 to {LONGEST_TITLE} characters.")));
        }
        self.write(|connection| {
            let old = undeleted(connection, id)?;
            connection.execute("UPDATE conversations SET title = ? WHERE id = ?", (&title, id))?;
            self.chain(connection, TrailKind::Rename, about(&old), json!({ "from": old.title, "to": title }))?;
            Ok(())
        })
    }

    /// Takes a conversation off the list. Its responses and trail entries stay.
    pub fn delete_conversation(&self, id: &str) -> Result<(), StoreError> {
        self.write(|connection| {
            let old = undeleted(connection, id)?;
            connection.execute("UPDATE conversations SET deleted = TRUE WHERE id = ?", [id])?;
            self.chain(connection, TrailKind::Delete, about(&old), json!({ "title": old.title, "turns": old.turns }))?;
            Ok(())
        })
    }
}

fn check_ids(connection: &Connection, turn: &Turn) -> Attempt<()> {
    let (conversation, response) = (turn.conversation_id, &turn.response.response_id);
    if conversation.is_empty() || response.is_empty() {
        return Err(Failure::invalid("A turn needs a conversation id and a response id."));
    }
    let recorded = "SELECT 1 FROM trail WHERE response_id = ? AND turn_hash IS NOT NULL";
    if connection.prepare_cached(recorded)?.exists([response])? {
        return Err(Failure::invalid(format!("Response {response} is already recorded, and cannot be replaced.")));
    }
    let elsewhere = "SELECT 1 FROM conversations WHERE id = ? AND study <> ?";
    if connection.prepare_cached(elsewhere)?.exists([conversation, turn.study])? {
        return Err(Failure::invalid("That conversation is about another study. Start a new one."));
    }
    Ok(())
}

fn kind_of(request: &Request) -> TrailKind {
    match request {
        Request::Choose(_) => TrailKind::Choice,
        Request::Edit(_) | Request::Amend(_) => TrailKind::Edit,
        Request::Sql(_) => TrailKind::Sql,
        _ => TrailKind::Question,
    }
}

fn title_of(turn: &Turn) -> String {
    let query = if matches!(turn.request, Request::Reset(_)) { "" } else { &turn.response.query };
    one_line(query).chars().take(LONGEST_TITLE).collect()
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn undeleted(connection: &Connection, id: &str) -> Attempt<ConversationSummary> {
    let select = format!("SELECT {SUMMARY} FROM conversations WHERE id = ? AND NOT deleted");
    let found = connection.query_row(&select, [id], summary).optional()?;
    found.ok_or_else(|| Failure::invalid(format!("There is no conversation {id}. It may have been deleted.")))
}

fn about(conversation: &ConversationSummary) -> About<'_> {
    About { study: Some(&conversation.study), conversation_id: Some(&conversation.id), ..About::default() }
}

fn summary(row: &Row) -> rusqlite::Result<ConversationSummary> {
    Ok(ConversationSummary {
        id: row.get("id")?,
        study: row.get("study")?,
        title: row.get("title")?,
        created_at: row.get("created_at")?,
        updated_at: row.get("updated_at")?,
        turns: row.get("turns")?,
    })
}
