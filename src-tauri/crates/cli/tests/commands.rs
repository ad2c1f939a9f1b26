//! `sage-cli` as a user runs it: from a folder of their own, with no variable set but `SAGE_HOME`.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const SUBJECTS: &str = "\
USUBJID,TRT01A,SAFFL,EOSSTT,EOTSTT
01,Placebo,Y,COMPLETED,COMPLETED
02,Placebo,Y,COMPLETED,DISCONTINUED
03,Zorvex,Y,DISCONTINUED,DISCONTINUED
04,Zorvex,Y,COMPLETED,COMPLETED
";
const EVENTS: &str = "\
USUBJID,AEDECOD,AESER
01,RASH,N
01,RASH,N
02,RASH,Y
03,NAUSEA,Y
";

struct Desk {
    folder: TempDir,
    variables: Vec<(&'static str, &'static str)>,
}

impl Desk {
    fn empty() -> Self {
        Self { folder: TempDir::new().unwrap(), variables: Vec::new() }
    }

    fn with_study() -> Self {
        let desk = Self::empty();
        desk.write("first/adsl.csv", SUBJECTS);
        desk.write("first/adae.csv", EVENTS);
        let said = desk.run(&["import", "first", "--study", "tiny"]).unwrap();
        assert!(said.contains("ADSL") && said.contains("ADAE"), "{said}");
        desk
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Standard output on success, and else standard error.
    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        self.run_reading(arguments, b"")
    }

    fn run_reading(&self, arguments: &[&str], input: &[u8]) -> Result<String, String> {
        let folder = self.folder.path();
        self.write("input", input);
        let mut command = Command::new(env!("CARGO_BIN_EXE_sage-cli"));
        command.env_clear().env("SAGE_HOME", folder.join("home")).envs(self.variables.clone());
        let output = command.args(arguments).current_dir(folder).stdin(File::open(folder.join("input")).unwrap());
        let output = output.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn ask(&self, question: &str) -> Value {
        serde_json::from_str(&self.run(&["ask", "--json", "--reader", "built-in", question]).unwrap()).unwrap()
    }

    fn subjects(&self, question: &str) -> Value {
        self.ask(question)["data"][0]["subjects"].clone()
    }

    fn chat(&self, study: &str, lines: impl AsRef<[u8]>) -> Vec<Value> {
        let said = self.run_reading(&["chat", "--study", study, "--json", "--reader", "built-in"], lines.as_ref());
        said.unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Each response's error code, or else its type.
fn kinds(responses: &[Value]) -> Vec<&str> {
    responses.iter().filter_map(|response| response["error"]["code"].as_str().or(response["type"].as_str())).collect()
}

#[test]
fn completions_and_the_version_need_no_home() {
    let desk = Desk::empty();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = desk.run(&["completions", shell]).unwrap();
        assert!(["sage-cli", "import", "study"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert!(desk.run(&["completions", "csh"]).unwrap_err().contains("bash"));
    assert_eq!(desk.run(&["--version"]).unwrap().trim(), concat!("sage-cli ", env!("CARGO_PKG_VERSION")));
    assert!(!desk.folder.path().join("home").exists());
}

#[test]
fn ask_answers_from_the_demo_with_nothing_imported() {
    let desk = Desk::empty();
    let said = desk.run(&["ask", "--reader", "built-in", "How many subjects had headache?"]).unwrap();

    let own = "SELECT count(*) AS safety, count(*) FILTER (WHERE USUBJID IN (
        SELECT USUBJID FROM ADAE WHERE upper(AEDECOD) = 'HEADACHE')) AS affected FROM ADSL WHERE SAFFL = 'Y'";
    let counted = &desk.chat("demo", json!({ "sql": own }).to_string())[0]["data"][0];
    assert!(counted["affected"].as_u64().unwrap() > 1);
    assert!(
        said.starts_with(&format!("{} subjects of {} ", counted["affected"], counted["safety"])),
        "{counted}\n{said}"
    );
    assert!(said.contains("synthetic"), "{said}");
}

#[test]
fn ask_uses_the_imported_study_and_its_json_has_the_contracts_fields() {
    let desk = Desk::with_study();
    let response = desk.ask("How many subjects had rash?");
    let row = &response["data"][0];
    assert_eq!([&row["subjects"], &row["denominator"], &row["percent"]].map(Value::as_f64), [2.0, 4.0, 50.0].map(Some));
    let fields = "response_id query type timestamp answer data confidence_score confidence_level confidence_explanation \
                  confidence_components methodology clarification error execution_time_ms cached";
    assert_eq!(fields.split(' ').find(|field| response.get(field).is_none()), None);
    assert_eq!(response["methodology"]["synthetic"], false);
    let unknown = desk.run(&["ask", "--study", "tyni", "--reader", "built-in", "How many subjects had rash?"]);
    assert!(unknown.unwrap_err().contains("tyni"));
}

#[test]
fn a_threshold_in_the_environment_changes_the_level_and_not_the_score() {
    let mut desk = Desk::with_study();
    let usual = desk.ask("How many subjects had serious nausea in the placebo arm?");
    desk.variables.push(("CONFIDENCE_HIGH", "100"));
    let strict = desk.ask("How many subjects had serious nausea in the placebo arm?");
    assert_eq!([&usual["confidence_level"], &strict["confidence_level"]], ["high", "medium"]);
    assert_eq!(usual["confidence_score"], strict["confidence_score"]);
}

#[test]
fn a_failed_import_names_the_file_and_the_cause_and_leaves_the_earlier_cut() {
    let desk = Desk::with_study();
    desk.write("second/adsl.csv", SUBJECTS);
    desk.write("second/adae.xpt", "<html>Please sign in</html>");
    let damaged = desk.run(&["import", "second", "--study", "tiny"]).unwrap_err();
    assert!(damaged.contains("adae.xpt") && damaged.contains("transport"), "{damaged}");
    assert!(desk.run(&["import", "nowhere", "--study", "tiny"]).unwrap_err().contains("nowhere"));
    assert_eq!(desk.subjects("How many subjects had rash?"), 2);
}

#[test]
fn chat_follows_up_takes_a_choice_runs_sql_and_resets() {
    let responses = Desk::with_study().chat(
        "tiny",
        r#"{"ask": "How many subjects had rash?"}
           {"ask": "How many of those were serious?"}
           {"ask": "How many subjects discontinued?"}
           {"choose": [1]}
           {"sql": "SELECT count(DISTINCT USUBJID) AS subjects FROM ADAE"}
           {"sql": "DELETE FROM ADAE"}
           {"reset": true}
           {"ask": "How many of those were serious?"}"#,
    );
    let expected =
        ["answer", "answer", "clarification", "answer", "answer", "blocked_sql", "conversation", "conversation"];
    assert_eq!(kinds(&responses), expected);
    let first_choice = responses[2]["clarification"]["options"][0]["choices"][0]["text"].as_str().unwrap();
    let discontinued = if first_choice.contains("treatment") { 2 } else { 1 };
    assert_eq!([0, 1, 3, 4].map(|turn| &responses[turn]["data"][0]["subjects"]), [2, 1, discontinued, 3]);
    assert!(responses[4]["confidence_score"].as_u64().unwrap() <= 89);
}

#[test]
fn each_bad_line_gets_one_error_and_the_conversation_goes_on() {
    let too_long = format!(r#"{{"ask": "{}"}}"#, "a".repeat(5 << 20));
    let lines: [&[u8]; 10] = [
        br#"{"ask": "How many subjects had rash?"}"#,
        b"How many subjects had rash?",
        br#"{"ask": "unfinished"#,
        br#"{"ask": 5}"#,
        br#"{"shout": "rash"}"#,
        br#"{"choose": [-1]}"#,
        b"{\"ask\": \"\xff\xfe\"}",
        b"  ",
        too_long.as_bytes(),
        br#"{"ask": "How many of those were serious?"}"#,
    ];
    let responses = Desk::with_study().chat("tiny", lines.join(b"\r\n".as_slice()));
    assert_eq!(kinds(&responses), [&["answer"][..], &["bad_request"; 6], &["too_long", "answer"]].concat());
    assert_eq!(responses[8]["data"][0]["subjects"], 1);
}

#[test]
fn explain_shows_the_plan_and_sql_or_the_doubt() {
    let desk = Desk::with_study();
    let explain = |question| desk.run(&["explain", "--study", "tiny", question]).unwrap();
    let sure = explain("How many subjects had serious rash?");
    assert!(["Plan", "SELECT", "'RASH'", "AESER"].iter().all(|part| sure.contains(part)), "{sure}");
    assert!(!sure.contains("Doubt") && explain("How many subjects discontinued?").contains("Doubt"));
}

#[test]
fn phrases_are_added_used_listed_and_removed() {
    let desk = Desk::with_study();
    desk.run(&["phrases", "synonym", "zorvitis", "serious rash"]).unwrap();
    desk.run(&["phrases", "group", "watchlist", "RASH", "NAUSEA", "--study", "tiny"]).unwrap();
    assert!(desk.run(&["phrases", "synonym", "blots", "florbitz"]).unwrap_err().contains("florbitz"));
    assert_eq!(desk.subjects("How many subjects had zorvitis?"), 1);
    assert_eq!(desk.subjects("How many subjects had a watchlist event?"), 3);

    desk.run(&["phrases", "remove", "zorvitis"]).unwrap();
    assert!(desk.run(&["phrases", "remove", "zorvitis"]).unwrap_err().contains("zorvitis"));
    assert_eq!(desk.run(&["phrases", "list"]).unwrap(), "watchlist: RASH, NAUSEA\n");
    assert_eq!(desk.ask("How many subjects had zorvitis?")["type"], "clarification");
}

#[test]
fn audit_verify_names_the_first_entry_that_was_changed() {
    let desk = Desk::with_study();
    let entries = || -> u32 {
        desk.run(&["audit", "verify"]).unwrap().split_whitespace().find_map(|word| word.parse().ok()).unwrap()
    };
    desk.ask("Who had rash?");
    let before = entries();
    desk.ask("Who had nausea?");
    desk.ask("Who had a serious event?");
    assert_eq!(entries(), before + 2);

    let mut store = fs::read(desk.folder.path().join("home/sage.sqlite")).unwrap();
    while let Some(place) = store.windows(14).position(|bytes| bytes == b"Who had nausea") {
        store[place..place + 14].copy_from_slice(b"Who had sepsis");
    }
    desk.write("home/sage.sqlite", store);
    let changed = desk.run(&["audit", "verify"]).unwrap_err();
    assert!(changed.to_lowercase().contains(&format!("entry {} ", before + 1)), "{changed}");
}
