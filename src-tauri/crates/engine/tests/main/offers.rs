//! Whatever SAGE offers can be taken: chips, drill-downs, starter questions, next questions and completions.

use std::sync::{Arc, LazyLock};

use sage_api::{Drill, Edit, Request, Response, Row};
use sage_engine::Study;

use crate::conversation::STUDY;
use crate::support::{Chat, assert_answered, gist, groups, is_answered, methodology, said};

static DEMO: LazyLock<Arc<Study>> =
    LazyLock::new(|| Chat::opening(|engine| engine.open_study(None).unwrap()).into_study());

fn edit(chat: &mut Chat, response: &Response, action: &str) -> Response {
    chat.send(Request::Edit(Edit { response_id: response.response_id.clone(), action: action.to_owned() }))
}

fn drill(chat: &mut Chat, response: &Response, row: Option<&Row>, subject: Option<&str>) -> Response {
    let (response_id, row, subject) = (response.response_id.clone(), row.cloned(), subject.map(str::to_owned));
    chat.send(Request::Drill(Drill { response_id, row, subject, part: None }))
}

fn failure(offer: &str, response: &Response) -> Option<String> {
    (!is_answered(response)).then(|| format!("{offer}: {} {}", said(response), response.confidence_explanation))
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_chip_action_gives_an_answer() {
    let mut chat = Chat::about(&DEMO);
    let mut failures = Vec::new();
    for question in [
        "How many women had a serious adverse event, by arm?",
        "What are the 5 most common adverse events?",
        "Mean change in ALT at Week 12, by arm",
        "Which subjects over 65 died?",
    ] {
        let response = chat.ask(question);
        assert_answered(&response);
        let actions: Vec<_> = response.understood_as.iter().flat_map(|chip| &chip.actions).collect();
        assert!(!actions.is_empty(), "{question}");
        for action in actions {
            failures.extend(failure(&format!("{question} > {}", action.text), &edit(&mut chat, &response, &action.id)));
        }
    }
    assert_none(&failures);
}

#[test]
fn a_chip_edits_its_own_answer_and_a_follow_up_builds_on_the_edit() {
    let mut chat = STUDY.chat();
    let severe = chat.ask("Who had severe rash?");
    chat.ask("Who had nausea?");
    let mut actions = severe.understood_as.iter().flat_map(|chip| &chip.actions);
    let mild = actions.find(|action| action.text.to_lowercase().contains("mild")).unwrap();
    assert_eq!(gist(&edit(&mut chat, &severe, &mild.id), "USUBJID"), "02");
    assert_eq!(chat.who("What about vomiting?"), "03");
    assert_eq!(gist(&edit(&mut chat, &severe, "no such action"), ""), "bad_request");
    assert_eq!(gist(&edit(&mut chat, &Response::default(), &mild.id), ""), "bad_request");
}

#[test]
fn a_drill_down_lists_the_subjects_of_a_row_and_then_a_subjects_records() {
    let mut chat = STUDY.chat();
    let response = chat.ask("How many subjects had a mild event, by arm?");
    let rows = response.data.as_ref().unwrap();
    assert_eq!(gist(&drill(&mut chat, &response, Some(&rows[0]), None), "USUBJID"), "02");
    assert_eq!(gist(&drill(&mut chat, &response, Some(&rows[1]), None), "USUBJID"), "03, 04");
    assert_eq!(gist(&drill(&mut chat, &response, None, None), "USUBJID"), "02, 03, 04");
    assert_eq!(gist(&drill(&mut chat, &response, Some(&rows[1]), Some("03")), "AEDECOD"), "SOMNOLENCE, VOMITING");
    assert_eq!(gist(&drill(&mut chat, &response, Some(&rows[1]), Some("02")), "AEDECOD"), "");
}

#[test]
fn a_drill_down_has_as_many_subjects_as_the_number_it_opens() {
    let mut chat = Chat::about(&DEMO);
    let mut failures = Vec::new();
    for question in [
        "How many subjects had headache, by arm and sex?",
        "What are the 3 most common adverse events, by arm?",
        "Subjects with adverse events by maximum severity",
        "Subjects with adverse events by worst grade",
        "Why did subjects discontinue the study?",
        "Mean change in ALT by visit",
        "Mean age and weight by sex",
        "Compare headache versus nausea",
        "Serious adverse events in women versus subjects over 65",
    ] {
        chat.reset();
        let response = chat.ask(question);
        assert_answered(&response);
        assert_ne!(response.data.as_ref().unwrap().len(), 0, "{question}");
        for row in response.data.iter().flatten() {
            let opened = drill(&mut chat, &response, Some(row), None);
            let listed = opened.data.as_ref().map(|rows| rows.len() as u64);
            if listed != row["subjects"].as_u64() || !is_answered(&opened) {
                let (groups, subjects) = (groups(&response, row), &row["subjects"]);
                failures.push(format!("{question} {groups:?} has {subjects} subjects: {}", said(&opened)));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn every_starter_question_and_each_question_offered_after_it_is_answered() {
    let mut chat = Chat::about(&DEMO);
    let starters = DEMO.summary().starter_questions;
    assert!(starters.len() >= 6, "{starters:?}");
    let mut failures = Vec::new();
    for starter in starters {
        chat.reset();
        let response = chat.ask(&starter);
        assert!(methodology(&response).synthetic && !response.suggestions.is_empty(), "{starter}");
        failures.extend(failure(&starter, &response));
        for next in &response.suggestions {
            let turns = format!("{starter} >> {next}");
            chat.reset();
            failures.extend(failure(&turns, &chat.ask(&turns)));
        }
    }
    assert_none(&failures);
}

#[test]
fn every_completion_is_answered() {
    let mut chat = Chat::about(&DEMO);
    let mut failures = Vec::new();
    for typed in ["How many subjects had hy", "Who took me", "Mean baseline al", "Mean ALT at We", "Deaths in pl"] {
        let completions = DEMO.completions(typed);
        assert!(!completions.is_empty(), "{typed}");
        for completion in completions {
            assert!(completion.to_lowercase().starts_with(&typed.to_lowercase()), "{completion}");
            chat.reset();
            failures.extend(failure(&completion, &chat.ask(&completion)));
        }
    }
    assert_none(&failures);
    assert_eq!(DEMO.completions("How many subjects had qqz"), [""; 0]);
}
