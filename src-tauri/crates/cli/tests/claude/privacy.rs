//! What leaves the machine.

use serde_json::json;

use crate::mock::{KEY, error};
use crate::support::*;

/// A piece of every id, date, reported term and free text in the study, and its planted instruction.
const PRIVATE: [&str; 17] = [
    "zq-77",
    "4101",
    "4103",
    "4104",
    "2021-0",
    "-08-2",
    "bakery",
    "larch",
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
    sage.api.will([answer(events, ""), answer(quoting, ""), headache()]);
    let mut chat = sage.chat("auto");
    assert_eq!(chat.ask("How many grumblings did zq-77-4101 have?")["data"], json!([{ "events": 2 }]));
    assert_eq!(subjects(&chat.ask("Any grumblings for subject 4103, 4104 or ZQ\u{2011}77\u{2011}4101's kind?")), 2);
    // The built-in reader answers these, and its readings hold a reported name and an id.
    sage.api.will([error(404, "", "not_found_error"), error(404, "", "not_found_error"), headache()]);
    assert_eq!(subjects(&chat.ask("How many subjects took zorbex forte?")), 2);
    assert_eq!(chat.ask("How many adverse events did subject ZQ-77-4104 have?")["data"][0]["events"], 1);
    assert_eq!(subjects(&chat.ask(HARD)), 2);

    let requests = sage.api.requests();
    assert!(requests[2].message().contains("could not be converted") && requests[5].message().contains("{text_"));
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
    sage.api.will([answer("SELECT count(*) AS subjects FROM ADSL WHERE AGE * AGE > {number_1}", "")]);
    assert_eq!(subjects(&sage.chat("claude").ask("How many have a squared age over 4102?")), 3);
    assert!(!sage.api.requests()[0].message().contains("4102"));
}

#[test]
fn the_key_is_in_no_file_response_or_trace() {
    let sage = Sage::new();
    sage.api.will([headache()]);
    let output =
        said(&sage.command(&["ask", "--json", "--reader", "auto", HARD]).env("SAGE_TRACE", "1").output().unwrap());
    assert!(output.contains("\"reader\":\"claude\"") && !output.contains(KEY));
    assert_no_file_holds(sage.home.path(), KEY);
}

#[test]
fn a_key_in_the_environment_sends_nothing_until_claude_is_turned_on() {
    let sage = Sage::new();
    sage.run(&["claude", "set", "--model", "claude-other"]);
    assert!(sage.run(&["ask", EASY]).contains("2 subjects") && sage.api.requests().is_empty());
    sage.run(&["claude", "set", "--reader", "auto"]);
    sage.api.will([nausea()]);
    assert!(sage.run(&["ask", EASY]).contains("Two readers agreed"));
}

#[test]
fn a_typed_date_is_hidden_and_still_works_as_a_date() {
    let sage = Sage::new();
    let dosed = "SELECT count(*) AS subjects FROM ADSL WHERE TRTSDT::DATE > '{date_1}'";
    sage.api.will([answer(dosed, r#"who(first_dose > date("{date_1}"))"#), headache()]);
    let mut chat = sage.chat("claude");
    assert_eq!(subjects(&chat.ask("Which noggins were first dosed after 13 March 2021?")), 2);
    chat.ask(HARD);
    assert!(sage.api.requests().iter().all(|request| !request.message().contains("2021")));
}

#[test]
fn a_sponsors_own_column_sends_its_values_only_once_it_is_allowed() {
    let sage = Sage::new();
    assert!(sage.run(&["claude", "sharing"]).contains("Withheld: ADSL.XWARD (Larch wing, Maple wing)"));
    for (change, is_sent) in [("--withhold", false), ("--allow", true)] {
        sage.run(&["claude", "sharing", change, "adsl.xward"]);
        sage.given([headache()]);
        assert_eq!(sage.api.requests().pop().unwrap().body.to_string().contains("Larch"), is_sent);
    }
    assert!(sage.run(&["claude", "sharing", "--allow", "ADSL.XNOTE"]).contains("not one of"));
}

pub fn assert_no_file_holds(folder: &std::path::Path, secret: &str) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_file_holds(&path, secret);
        } else if path.is_file() {
            assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(secret), "{}", path.display());
        }
    }
}
