use sage_api::{ErrorCode, Problem, ReviewStatus, Theme};

use super::*;

#[test]
fn a_newer_format_is_refused_by_name_and_left_alone() {
    let (home, store) = new_store();
    file_in(home.path()).execute_batch("PRAGMA user_version = 7").unwrap();
    assert!(matches!(store.set_last_study(STUDY), Err(StoreError::NewerFormat { found: 7, .. })));
    drop(store);

    let bytes = || std::fs::read(home.path().join("sage.sqlite")).unwrap();
    let before = bytes();
    let message = Store::open(home.path()).unwrap_err().to_string();
    assert!(message.contains("sage.sqlite was written by a newer SAGE") && message.contains("format 7"), "{message}");
    assert_eq!(bytes(), before);
}

#[test]
fn another_kind_of_file_is_refused_and_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let (path, text) = (home.path().join("sage.sqlite"), "not a database\n".repeat(100));
    std::fs::write(&path, &text).unwrap();

    let problem = Problem::from(Store::open(home.path()).unwrap_err());
    assert!(problem.code == ErrorCode::Storage && problem.message.contains("not a SAGE store"), "{problem:?}");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_missing_home_is_made_and_an_impossible_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    assert_intact(&Store::open(&folder.path().join("données d'essai?").join("sage")).unwrap(), 0);

    std::fs::write(folder.path().join("file"), "").unwrap();
    let message = Store::open(&folder.path().join("file")).unwrap_err().to_string();
    assert!(message.starts_with(&format!("SAGE could not open {}", folder.path().display())), "{message}");
}

/// The fixture is never regenerated: every later version must read it. Its hash is from the script in `docs/formats.md`.
#[test]
fn a_format_1_store_opens_loads_verifies_and_takes_new_turns() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("sage.sqlite"), include_bytes!("../fixtures/format-1.sqlite")).unwrap();
    let head = "0000000012 4c6e58e06577ce28677ddb99242ec5ae3983dffd1f74a57e7183775ce564228c\n";
    std::fs::write(home.path().join("sage.head"), head).unwrap();
    let store = Store::open(home.path()).unwrap();
    assert_intact(&store, 12);
    assert_eq!(entries(&store)[11].hash, "4c6e58e06577ce28677ddb99242ec5ae3983dffd1f74a57e7183775ce564228c");

    let listed = store.conversations("demo").unwrap();
    assert_eq!(listed.iter().map(|conversation| &*conversation.title).collect::<Vec<_>>(), ["Headache"]);
    let conversation = store.conversation(&listed[0].id).unwrap().unwrap();
    let [answered, clarified] = &conversation.turns[..] else { panic!("{conversation:?}") };
    assert_eq!(answered.response.data.as_ref().unwrap()[0]["subjects"], 44);
    assert_eq!(answered.response.methodology.as_ref().unwrap().entities[0].resolved, "HEADACHE");
    assert_eq!(answered.reviews[0].status, ReviewStatus::Reviewed);
    assert_eq!(clarified.response.clarification.as_ref().unwrap().options[0].choices.len(), 2);
    assert_eq!(store.response("resp_3").unwrap().unwrap().response.error.unwrap().code, ErrorCode::BlockedSql);
    assert_eq!(store.settings().unwrap().theme, Theme::Dark);
    assert_eq!(store.last_study().unwrap().as_deref(), Some("demo"));
    assert_eq!(store.phrases("demo").unwrap()[0].phrase, "gut events");
    assert_eq!(store.note("demo", "ADSL.CUMDOSE").unwrap(), Some(json!("Total taken")));

    ask(&store, "new", "resp_4", "Deaths?");
    assert_intact(&store, 13);
}
