//! The store through its public calls. Tampering is done as a person would do it: with SQL on the file.

mod conversations;
mod format;
mod saved;
mod tampering;
mod trail;
mod writers;

use std::path::Path;

use rusqlite::Connection;
use sage_api::{Request, Response, ResponseType, TrailEntry, TrailFilter};
use sage_store::{Store, StoreError, Turn};
use serde_json::json;
use tempfile::TempDir;

const STUDY: &str = "alpha";

fn new_store() -> (TempDir, Store) {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path()).unwrap();
    (home, store)
}

fn file_in(home: &Path) -> Connection {
    Connection::open(home.join("sage.sqlite")).unwrap()
}

fn answer(id: &str, question: &str) -> Response {
    Response {
        response_id: id.into(),
        query: question.into(),
        kind: ResponseType::Answer,
        answer: Some("**16 subjects** of 254".into()),
        data: Some(vec![json!({"subjects": 16, "percent": 1600.0 / 254.0}).as_object().unwrap().clone()]),
        ..Response::default()
    }
}

fn record(
    store: &Store,
    study: &str,
    conversation_id: &str,
    request: &Request,
    response: &Response,
) -> Result<(), StoreError> {
    let memory = &json!({ "after": response.response_id });
    store.record_turn(&Turn { conversation_id, study, data_cut: "cut-1", request, response, memory })
}

fn ask(store: &Store, conversation_id: &str, response_id: &str, question: &str) {
    record(store, STUDY, conversation_id, &Request::Ask(question.into()), &answer(response_id, question)).unwrap();
}

/// Oldest first.
fn entries(store: &Store) -> Vec<TrailEntry> {
    store.trail(&TrailFilter::default()).unwrap().entries.into_iter().rev().collect()
}

#[track_caller]
fn assert_intact(store: &Store, entries: u32) {
    let verdict = store.verify_trail().unwrap();
    assert_eq!((verdict.entries, verdict.fault), (entries, None));
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, StoreError>, words: &str) {
    assert!(matches!(&result, Err(StoreError::Invalid(message)) if message.contains(words)), "{result:?}");
}
