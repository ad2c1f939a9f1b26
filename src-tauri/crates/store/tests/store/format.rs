use sage_api::{ErrorCode, Problem};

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
