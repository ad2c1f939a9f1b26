//! The ways in which companies reach Claude.

use serde_json::json;

use crate::mock::{KEY, Step, error};
use crate::support::*;

/// Sets the saved address to the mock under `path`, and gives the response to a question and to a key test.
fn through(sage: &Sage, path: &str, settings: &[&str]) -> serde_json::Value {
    let address = format!("{}{path}", sage.api.address);
    sage.run(&[&["claude", "set", "--base-url", &address], settings].concat());
    sage.api.will([Step::Stop("max_tokens", String::new()), headache()]);
    let tested = said(&sage.command(&["claude", "test-key"]).env_remove("ANTHROPIC_BASE_URL").output().unwrap());
    assert!(tested.contains("The key works"), "{tested}");
    sage.chat_with("auto", |command| command.env_remove("ANTHROPIC_BASE_URL")).ask(HARD)
}

#[test]
fn each_route_gets_its_path_and_its_headers_and_none_is_asked_for_its_models() {
    let bearer = format!("Bearer {KEY}");
    type Headers<'a> = &'a [(&'a str, &'a str)];
    let routes: [(&str, &[&str], Headers); 4] = [
        ("", &["--workspace-id", "wrkspc_01"], &[("authorization", &bearer), ("anthropic-workspace-id", "wrkspc_01")]),
        ("/anthropic", &["--model", "eu.anthropic.claude-sonnet-5-6"], &[("authorization", &bearer)]),
        ("/anthropic/", &["--key-header", "x-api-key"], &[("x-api-key", KEY)]),
        ("/llm/v1", &["--key-header", "X-Gateway-Key"], &[("x-gateway-key", KEY)]),
    ];
    for (path, settings, headers) in routes {
        let sage = Sage::new();
        assert_eq!(subjects(&through(&sage, path, settings)), 2);
        for request in sage.api.requests() {
            assert!(
                request
                    .line
                    .starts_with(&format!("POST {}/v1/messages ", path.trim_end_matches('/').trim_end_matches("/v1")))
            );
            assert!(headers.iter().all(|(name, value)| request.headers[*name] == *value));
            assert_eq!(request.headers.values().filter(|value| value.contains(KEY)).count(), 1);
        }
    }
}

#[test]
fn a_server_on_this_machine_needs_no_key() {
    let sage = Sage::new();
    sage.run(&["claude", "set", "--base-url", &sage.api.address]);
    sage.api.will([headache()]);
    assert_eq!(subjects(&sage.chat_with("auto", |command| command.env_remove("ANTHROPIC_API_KEY")).ask(HARD)), 2);
    assert!(!sage.api.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn a_route_that_refuses_the_schema_has_it_in_the_prompt_and_its_reply_is_checked_here() {
    let refusal = || Step::Http(400, "", json!({ "message": "output_config: Extra inputs are not permitted" }));
    let fenced = |reply: serde_json::Value| Step::Stop("end_turn", format!("Here it is:\n```json\n{reply}\n```"));
    let sage = Sage::new();
    let off_the_schema = fenced(json!({ "sql": sql("RASH") }));
    let whole = fenced(reply(json!({ "sql": sql("HEADACHE"), "reading": reading("HEADACHE") })));
    assert_eq!(subjects(&sage.given([refusal(), off_the_schema, whole])), 2);
    let requests = sage.api.requests();
    assert!(requests[2].body.get("output_config").is_none());
    let schema = requests[0].body["output_config"]["format"]["schema"].to_string();
    assert!(requests[2].body["system"][0]["text"].as_str().unwrap().contains(&schema));
}

#[test]
fn a_400_names_a_spending_limit_and_a_missing_workspace() {
    let response = Sage::new().given(vec![error(400, "", "invalid_request_error"); 2]);
    ["spending limit", "workspace id"].iter().for_each(|cause| assert_error(&response, "claude_failed", cause));
}
