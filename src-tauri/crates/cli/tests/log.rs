//! The log says what happened, holds nothing of the data or the questions, and does not grow for ever.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

fn run(folder: &Path, arguments: &[&str], input: &str) -> Output {
    fs::write(folder.join("input"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sage-cli"));
    command.env_remove("ANTHROPIC_API_KEY").env("SAGE_HOME", folder.join("home")).current_dir(folder);
    command.args(arguments).stdin(File::open(folder.join("input")).unwrap()).output().unwrap()
}

/// Each file's text, oldest first.
fn logs(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder.join("home/logs")).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn turns_and_imports_are_logged_without_their_words_or_values() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    fs::write(folder.join("adsl.csv"), "USUBJID,TRT01A,SAFFL\nQX-771,Zorvex,Y\nQX-772,Zorvex,Y\n").unwrap();
    fs::write(folder.join("adae.csv"), "USUBJID,AEDECOD\nQX-771,HICCUPS\n").unwrap();
    fs::write(folder.join("quillon.xpt"), "QX-771").unwrap();
    assert!(run(folder, &["import", "adsl.csv", "adae.csv", "--study", "marlin"], "").status.success());
    assert!(!run(folder, &["import", "quillon.xpt", "--study", "marlin"], "").status.success());

    let requests = [
        json!({ "ask": "Which subjects had hiccups?" }),
        json!({ "ask": "Did the patient with SSN 219-09-9999 have hiccups?" }),
        json!({ "sql": "SELECT CAST(USUBJID AS INTEGER) FROM ADSL" }),
    ];
    let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let said = String::from_utf8(run(folder, &["chat", "--json", "--reader", "built-in"], &lines).stdout).unwrap();
    let responses: Vec<Value> = said.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(responses[0]["data"][0]["USUBJID"], "QX-771");
    assert!(responses[2]["error"]["message"].as_str().unwrap().contains("QX-771"), "{}", responses[2]);

    let log = logs(folder).concat();
    let ids = responses.iter().map(|response| response["response_id"].as_str().unwrap());
    for wanted in ids.chain([env!("CARGO_PKG_VERSION"), "datasets=2", "ImportFailed", "BlockedPhi", "QueryFailed"]) {
        assert!(log.contains(wanted), "{wanted} is not in {log}");
    }
    for secret in ["qx-77", "zorvex", "hiccups", "219-09", "which subjects", "select", "marlin", "quillon"] {
        assert!(!log.to_lowercase().contains(secret), "{secret} is in {log}");
    }
}

#[test]
fn only_the_latest_fourteen_days_are_kept() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    fs::create_dir_all(folder.join("home/logs")).unwrap();
    for day in 10..30 {
        fs::write(folder.join(format!("home/logs/sage.2020-01-{day}.log")), "old").unwrap();
    }
    assert!(run(folder, &["audit", "verify"], "").status.success());

    let kept = logs(folder);
    assert_eq!(kept.len(), 14);
    assert!(kept[13].contains("start"), "{kept:?}");
}

#[test]
fn a_log_that_cannot_be_written_stops_nothing() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("home")).unwrap();
    fs::write(folder.path().join("home/logs"), "a file in the folder's place").unwrap();

    let output = run(folder.path(), &["audit", "verify"], "");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
