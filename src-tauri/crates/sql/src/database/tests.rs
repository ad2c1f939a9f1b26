//! The lockdown by itself: none of this SQL would pass the validator.

use std::fs;

use serde_json::json;

use super::*;

fn locked(folder: &Path) -> Database {
    let path = folder.join("cut.duckdb");
    Connection::open(&path).unwrap().execute_batch("CREATE TABLE ADSL AS SELECT 71 AS AGE").unwrap();
    Database::open(&path).unwrap()
}

#[test]
fn nothing_can_be_read_written_or_unlocked() {
    let folder = tempfile::tempdir().unwrap();
    let database = locked(folder.path());
    fs::write(folder.path().join("private.csv"), "a\n1\n").unwrap();
    let here = folder.path().display();
    let attempts = [
        ("DELETE FROM ADSL".to_owned(), "read-only"),
        ("CREATE TABLE T (a INT)".to_owned(), "read-only"),
        (format!("SELECT * FROM read_csv('{here}/private.csv')"), "Permission Error"),
        (format!("SELECT * FROM '{here}/private.csv'"), "Permission Error"),
        (format!("SELECT * FROM read_blob('{here}/cut.duckdb')"), "Permission Error"),
        (format!("SELECT * FROM glob('{here}/*')"), "Permission Error"),
        (format!("COPY ADSL TO '{here}/out.csv'"), "Permission Error"),
        (format!("EXPORT DATABASE '{here}/dump'"), "Permission Error"),
        (format!("ATTACH '{here}/new.duckdb' AS new (READ_WRITE)"), "Permission Error"),
        (format!("LOAD '{here}/private.duckdb_extension'"), "Permission Error"),
        ("SET enable_external_access = true".to_owned(), "locked"),
        ("SET lock_configuration = false".to_owned(), "locked"),
        ("SET max_execution_time = 0".to_owned(), "locked"),
        ("RESET memory_limit".to_owned(), "locked"),
    ];
    for (sql, cause) in attempts {
        let error = database.execute(&sql, &Cancel::default()).expect_err(&sql).to_string();
        assert!(error.contains(cause), "{sql}: {error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(database.execute("FROM ADSL", &Cancel::default()).unwrap().rows, [[json!(71)]]);
}

#[test]
fn every_query_runs_under_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let database = locked(folder.path());
    let setting = |name: &str| {
        let sql = format!("SELECT current_setting('{name}')");
        database.execute(&sql, &Cancel::default()).unwrap().rows.remove(0).remove(0)
    };
    for name in [
        "autoinstall_known_extensions",
        "autoload_known_extensions",
        "allow_community_extensions",
        "allow_persistent_secrets",
        "enable_external_access",
    ] {
        assert_eq!(setting(name), false, "{name}");
    }
    assert_eq!(setting("temp_directory"), "");
    assert_eq!(setting("memory_limit"), "1.8 GiB");
    assert_eq!(setting("max_execution_time"), 30_010);
}

#[test]
fn a_temporary_table_does_not_outlive_its_query() {
    let folder = tempfile::tempdir().unwrap();
    let database = locked(folder.path());
    database.execute("CREATE TEMP TABLE ADSL AS SELECT 1 AS AGE", &Cancel::default()).unwrap();
    assert_eq!(database.execute("FROM ADSL", &Cancel::default()).unwrap().rows, [[json!(71)]]);
}
