//! A real `llama-server` on loopback, which `scripts/check-local-server.sh` starts with a very small model.

use crate::support::*;

#[test]
#[ignore = "needs the server that scripts/check-local-server.sh starts"]
fn a_real_local_server_completes_a_request_and_its_poor_reply_never_becomes_a_number() {
    let (sage, port) = (Sage::new(), std::env::var("LLAMA_PORT").unwrap());
    sage.run(&["claude", "set", "--base-url", &format!("http://127.0.0.1:{port}")]);
    let tested = said(&sage.command(&["claude", "test-key"]).env_remove("ANTHROPIC_API_KEY").output().unwrap());
    assert!(tested.contains("The key works"), "{tested}");
    let response = sage.chat_with("claude", |command| command.env_remove("ANTHROPIC_API_KEY")).ask(HARD);
    let call = &response["claude"]["calls"][0];
    assert!(call["reply"].is_string() && call["tokens"]["output"].as_u64() > Some(0), "{}", response["error"]);
    assert!(response["data"].is_null() && response["error"]["code"] == "claude_failed", "{}", response["answer"]);
}
