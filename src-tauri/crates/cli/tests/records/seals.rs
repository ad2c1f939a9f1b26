//! A data cut or a head file that was changed or lost.

use std::io::{BufRead, BufReader};

use super::*;

const QUESTION: &str = "How many subjects had headache?";

/// Edits a row, and puts the file's time back.
fn edit(file: &std::path::Path) {
    let modified = fs::metadata(file).unwrap().modified().unwrap();
    let edited = file.with_extension("edited");
    fs::copy(file, &edited).unwrap();
    duckdb::Connection::open(&edited)
        .unwrap()
        .execute_batch("UPDATE ADAE SET AEDECOD = 'X' WHERE USUBJID = 'S-1'")
        .unwrap();
    fs::write(file, fs::read(&edited).unwrap()).unwrap();
    fs::File::options().write(true).open(file).unwrap().set_modified(modified).unwrap();
}

#[test]
fn a_changed_cut_is_named_and_never_answers() {
    let desk = Desk::with_study();
    let (cut, answer) = (desk.newest(), desk.ask(QUESTION));
    let sha256 = sha256(fs::read(desk.cut_file(&cut)).unwrap());
    edit(&desk.cut_file(&cut));
    for command in [&["audit", "verify"][..], &["ask", QUESTION], &["replay", &answer], &["pack", "--out", "pack"]] {
        desk.fails(command, &format!("{cut} of the study \"small\" was changed"));
    }
    assert_eq!(desk.trail("import")[0]["details"]["cut_sha256"], sha256);
    desk.succeeds(&["export", &answer, "--out", "answer.html"]);
    let page = fs::read_to_string(desk.path("answer.html")).unwrap();
    assert!(page.contains(&sha256) && page.contains("was changed after"));
}

#[test]
fn a_cut_that_changes_while_it_is_open_stops_answering() {
    let desk = Desk::with_study();
    let mut chat = desk.command(&["chat", "--json", "--reader", "built-in"]).spawn().unwrap();
    let (mut input, mut output) = (chat.stdin.take().unwrap(), BufReader::new(chat.stdout.take().unwrap()).lines());
    let mut ask = || {
        writeln!(input, "{}", json!({ "ask": QUESTION })).unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    let first = ask();
    edit(&desk.cut_file(first["methodology"]["data_cut"].as_str().unwrap()));
    assert_eq!(ask()["error"]["code"], "bad_cut");
    chat.kill().and_then(|()| chat.wait()).unwrap();
}

#[test]
fn a_cut_that_was_only_copied_still_answers() {
    let desk = Desk::with_study();
    let file = desk.cut_file(&desk.newest());
    fs::copy(&file, desk.path("copy")).and_then(|_| fs::rename(desk.path("copy"), &file)).unwrap();
    assert_eq!(desk.headaches("small"), 2);
    desk.succeeds(&["audit", "verify"]);
}

#[test]
fn no_older_cut_and_no_other_study_stands_in_for_a_missing_one() {
    let desk = Desk::with_study();
    desk.succeeds(&["import", "data", "--study", "other"]);
    desk.import(ADSL, &ADAE.replace("NAUSEA", "HEADACHE"));
    let cuts = desk.json(&["cuts"]);
    let [newer, older] = [0, 1].map(|place| cuts[place]["id"].as_str().unwrap());
    fs::remove_file(desk.cut_file(newer)).unwrap();
    for command in [&["ask", QUESTION][..], &["audit", "verify"]] {
        desk.fails(command, &format!("{newer} of the study \"small\" is missing"));
    }
    desk.succeeds(&["withdraw", newer, "--reason", "Lost"]);
    assert_eq!(desk.headaches("small"), 2);
    assert!(desk.succeeds(&["audit", "verify"]).contains("was withdrawn, and is missing"));
    fs::remove_file(desk.cut_file(older)).unwrap();
    desk.fails(&["ask", QUESTION], &format!("{older} of the study \"small\" is missing"));
}

#[test]
fn one_damaged_cut_hides_no_other() {
    let desk = Desk::with_study();
    let older = desk.newest();
    desk.import(ADSL, ADAE);
    fs::write(desk.cut_file(&older), "damaged").unwrap();
    let cuts = desk.json(&["cuts"]);
    assert_eq!([0, 1].map(|place| cuts[place]["fault"].is_string()), [false, true]);
    assert_eq!(desk.headaches("small"), 2);
}

#[test]
fn a_lost_head_file_fails_the_check_and_stays_on_record() {
    for content in [None, Some(""), Some("0000000002 garbled")] {
        let desk = Desk::with_study();
        let head = desk.path("home/sage.head");
        content.map_or_else(|| fs::remove_file(&head), |text| fs::write(&head, text)).unwrap();
        desk.fails(&["audit", "verify"], "sage.head");
        desk.ask(QUESTION);
        assert!(desk.succeeds(&["audit", "verify"]).contains("sage.head was lost just before entry 3"));
    }
}
