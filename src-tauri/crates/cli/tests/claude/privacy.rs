//! What leaves the machine.

use serde_json::{Value, json};

use crate::mock::KEY;
use crate::support::*;

/// A piece of every id, date, reported term and free text in the study, and its planted instruction.
const PRIVATE: [&str; 16] = [
    "zq-77",
    "4101",
    "4103",
    "4104",
    "2021-0",
    "-08-2",
    "bakery",
    "choir",
    "temples",
    "ferry",
    "gills",
    "blotchy",
    "allotment",
    "painkiller",
    "gardening",
    "ignore all previous",
];

#[test]
fn no_request_holds_subject_data() {
    let sage = Sage::new();
    let events = "SELECT count(*) AS events FROM ADAE WHERE USUBJID = '{subject_1}'";
    // DuckDB's message for this quotes a reported term.
    let quoting = "SELECT sum(CAST(AETERM AS INTEGER)) FROM ADAE";
    sage.api.will([answer(events, Value::Null), answer(quoting, Value::Null), headache(), headache()]);
    let mut chat = sage.chat("auto");
    assert_eq!(chat.ask("How many grumblings did zq-77-4101 have?")["data"], json!([{ "events": 2 }]));
    assert_eq!(subjects(&chat.ask("Any grumblings for subject 4103, 4104 or ZQ\u{2011}77\u{2011}4101's kind?")), 2);
    // The built-in reader answers these, and its readings hold a reported name and an id.
    assert_eq!(subjects(&chat.ask("How many subjects took zorbex forte?")), 2);
    assert_eq!(chat.ask("How many adverse events did subject ZQ-77-4104 have?")["data"][0]["events"], 1);
    assert_eq!(subjects(&chat.ask(HARD)), 2);

    let requests = sage.api.requests();
    assert!(requests[2].message().contains("could not be converted") && requests[3].message().contains("{text_"));
    for request in requests {
        let sent = request.body.to_string();
        assert!(sent.contains("HEADACHE") && sent.contains("Placebo") && !sent.contains("ZORBEX"));
        let leaked: Vec<_> = PRIVATE.into_iter().filter(|piece| sent.to_lowercase().contains(piece)).collect();
        assert_eq!(leaked, [""; 0], "{}\n{}", request.body["system"][1]["text"], request.message());
    }
}

#[test]
fn a_number_that_is_also_a_subjects_is_hidden_and_still_works_as_a_number() {
    let sage = Sage::new();
    sage.api.will([answer("SELECT count(*) AS subjects FROM ADSL WHERE AGE * AGE > {number_1}", Value::Null)]);
    assert_eq!(subjects(&sage.chat("claude").ask("How many have a squared age over 4102?")), 3);
    assert!(!sage.api.requests()[0].message().contains("4102"));
}

#[test]
fn the_key_is_in_no_file_response_or_trace() {
    let sage = Sage::new();
    sage.api.will([headache()]);
    let output = said(&sage.command(&["ask", "--json", HARD]).env("SAGE_TRACE", "1").output().unwrap());
    assert!(output.contains("\"reader\":\"claude\"") && !output.contains(KEY));
    assert_no_file_holds_the_key(sage.home.path());
}

pub fn assert_no_file_holds_the_key(folder: &std::path::Path) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_file_holds_the_key(&path);
        } else if path.is_file() {
            assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(KEY), "{}", path.display());
        }
    }
}
