//! A home that SAGE 0.1.0 wrote: a saved reply, an open choice between two derivations, and a proxy's password.

use std::fs;

use sage_api::Request;
use sage_engine::{Control, Engine};

use crate::mock::Mock;
use crate::support::*;

pub const PASSWORD: &str = "hunter2-proxy";
const CONVERSATION: &str = "conv_01MB2XS5F22TMAVRKSWTNMEMVH";

pub fn released() -> Sage {
    let sage = Sage { home: tempfile::TempDir::new().unwrap(), api: Mock::start() };
    let folder = sage.home.path().join("studies/study-tiny-8950abfda7b72763");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("name.txt"), "tiny").unwrap();
    let files: [(&[u8], _); 2] = [
        (include_bytes!("../fixtures/replies-1-cut-1.duckdb.gz"), folder.join("01MB2XS56V90NVJBTTXNNFS6FC.duckdb")),
        (include_bytes!("../fixtures/replies-1-store-1.sqlite.gz"), sage.home.path().join("sage.sqlite")),
    ];
    for (packed, path) in files {
        std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut fs::File::create(path).unwrap()).unwrap();
    }
    sage
}

#[test]
fn a_saved_reply_of_format_1_still_answers_without_a_call_and_its_answer_replays() {
    let sage = released();
    let response = sage.chat("auto").ask(HARD);
    assert!(subjects(&response) == 2 && response["methodology"]["plan"].is_object());
    assert!(sage.run(&["replay", CONVERSATION]).contains("identical"));
}

#[test]
fn settings_that_only_held_the_old_default_do_not_turn_claude_on() {
    assert!(released().run(&["claude", "show"]).contains("Reader: built-in"));
}

#[test]
fn an_open_choice_never_gives_its_sql_in_place_of_its_reading() {
    let sage = released();
    // With no proxy there is no password, so that opening the home here reads no keychain.
    sage.run(&["claude", "set", "--proxy", ""]);
    let engine = Engine::open(sage.home.path()).unwrap();
    let response =
        engine.respond(&mut engine.resume(CONVERSATION).unwrap(), Request::Choose(vec![1]), &Control::default());
    assert!(response.error.unwrap().message.contains("ask the question again"));
}
