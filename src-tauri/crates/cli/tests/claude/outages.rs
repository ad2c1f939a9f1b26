//! The API's failures, retries and settings.

use serde_json::{Value, json};

use crate::mock::{KEY, Step, error};
use crate::support::*;

const AT_ONCE: &str = "retry-after-ms: 1\r\n";

#[test]
fn a_passing_failure_is_retried() {
    for failure in [
        error(429, "retry-after: 1\r\n", "rate_limit_error"),
        error(529, "", "overloaded_error"),
        error(400, "x-should-retry: true\r\nretry-after-ms: 1\r\n", "invalid_request_error"),
        Step::Stop("schema_enforcement_failed", String::new()),
        Step::Stop("end_turn", "{\"restated\": ".to_owned()),
    ] {
        assert_eq!(subjects(&Sage::new().given([failure, headache()])), 2);
    }
}

#[test]
fn a_lasting_failure_is_an_error_that_says_what_to_do_and_never_a_clarification() {
    let capped =
        json!({ "error": { "type": "rate_limit_error", "details": { "error_code": "enforced_spend_limit_reached" } } });
    let echo = json!({ "error": { "message": format!("bad header: {KEY}") } });
    // Each with the number of requests that it takes.
    let failures = [
        (error(529, AT_ONCE, "overloaded_error"), 3, "Try again later"),
        (error(429, AT_ONCE, "rate_limit_error"), 3, "rate limit"),
        (error(429, "retry-after: 3600\r\n", "rate_limit_error"), 1, "rate limit"),
        (error(500, "x-should-retry: false\r\n", "api_error"), 1, "Try again later"),
        (Step::Http(429, AT_ONCE, capped), 1, "spending limit"),
        (error(404, "", "not_found_error"), 1, "Choose a model"),
        (Step::Http(400, "", echo), 2, "bad header: [key]"),
        (Step::Http(307, "location: /elsewhere\r\n", Value::Null), 1, "HTTP 307"),
        (Step::Stop("refusal", String::new()), 1, "declined to read this question (bio)"),
        (Step::Stop("model_context_window_exceeded", String::new()), 1, "too long for the model"),
        (Step::Stop("end_turn", "Two subjects.".to_owned()), 2, "could not be read"),
        (Step::Stop("a_later_reason", reply(json!({ "sql": sql("RASH") })).to_string()), 2, "could not be read"),
    ];
    let sage = Sage::new();
    let mut chat = sage.chat("auto");
    for (failure, requests, says) in failures {
        sage.api.will(vec![failure; requests]);
        assert_error(&chat.ask(HARD), "claude_failed", says);
    }
}

#[test]
fn a_reply_that_was_cut_short_is_never_used_and_is_asked_for_again_with_more_room() {
    let sage = Sage::new();
    let cut = Step::Stop("max_tokens", reply(json!({ "sql": sql("RASH") })).to_string());
    assert_error(&sage.given([cut.clone(), cut]), "claude_failed", "cut short");
    let room: Vec<_> = sage.api.requests().iter().map(|request| request.body["max_tokens"].as_u64()).collect();
    assert!(room[1] > room[0]);
}

#[test]
fn an_enum_in_another_case_is_understood() {
    let shouted = reply(json!({ "action": "Answer", "sql": sql("HEADACHE") })).to_string();
    assert_eq!(subjects(&Sage::new().given([Step::Stop("end_turn", shouted)])), 2);
}

#[test]
fn with_a_bad_key_the_built_in_reader_answers_what_it_can() {
    let sage = Sage::new();
    let mut chat = sage.chat_with("claude", |command| command.env("ANTHROPIC_API_KEY", "sk-ant-revoked"));
    assert_error(&chat.ask(HARD), "claude_failed", "key was not accepted");
    let response = chat.ask(EASY);
    assert_eq!((subjects(&response), &response["methodology"]["reader"]), (2, &json!("built-in")));
    assert!(response["warnings"].to_string().contains("key was not accepted"));
    assert_eq!(sage.api.requests().len(), 2);
}

#[test]
fn a_hang_ends_and_the_next_question_is_answered() {
    let sage = Sage::new();
    sage.api.will([Step::Hang, nausea()]);
    let mut chat = sage.chat_with("auto", |command| command.env("SAGE_CLAUDE_TIMEOUT", "5"));
    assert_error(&chat.ask(HARD), "claude_failed", "did not reply within 5 seconds");
    assert_eq!(subjects(&chat.ask(EASY)), 2);
}

#[test]
fn the_saved_model_is_used_and_a_saved_proxy_is_never_sent_traffic_for_this_machine() {
    let (sage, proxy) = (Sage::new(), crate::mock::Mock::start());
    sage.run(&["claude", "set", "--model", "claude-other", "--proxy", &proxy.address]);
    assert_eq!(subjects(&sage.given([headache()])), 2);
    assert_eq!(sage.api.requests()[0].body["model"], "claude-other");
    assert!(proxy.requests().is_empty());
}

#[test]
fn models_are_paged_and_those_that_cannot_be_used_are_left_out() {
    let model = |id, lifecycle, structured| json!({ "id": id, "display_name": "Model", "lifecycle": lifecycle, "capabilities": { "structured_outputs": { "supported": structured } } });
    let page =
        |models, has_more| Step::Http(200, "", json!({ "data": models, "has_more": has_more, "last_id": "plain" }));
    let sage = Sage::new();
    sage.api.will([
        page([model("new", "active", true), model("plain", "active", false)], true),
        page([model("old", "deprecated", true), model("gone", "retired", true)], false),
    ]);
    let listed = said(&sage.command(&["claude", "models"]).output().unwrap());
    assert_eq!(listed.lines().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>(), ["new", "old"]);
    assert!(sage.api.requests()[1].line.contains("after_id=plain"));
}
