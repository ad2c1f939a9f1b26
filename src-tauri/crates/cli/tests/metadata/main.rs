//! A study's metadata and the ways that it is saved, through `sage-cli`.

mod columns;
mod meddra;
mod saves;

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder of the user's, with a SAGE home inside it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn importing(subjects: &str, events: &str) -> Self {
        let desk = Self::new();
        desk.import(subjects, events);
        desk
    }

    fn import(&self, subjects: &str, events: &str) -> String {
        self.write("study/adsl.csv", subjects);
        self.write("study/adae.csv", events);
        self.run(&["import", "study", "--study", "tiny"]).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Standard output on success, and else standard error.
    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sage-cli"));
        command.env_clear().env("SAGE_HOME", self.0.path().join("home")).current_dir(self.0.path());
        if let Ok(input) = File::open(self.0.path().join("input")) {
            command.stdin(input);
        }
        let output = command.args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    /// One conversation about the study last imported.
    fn send(&self, requests: impl IntoIterator<Item = Value>) -> Vec<Value> {
        self.write("input", requests.into_iter().map(|request| format!("{request}\n")).collect::<String>());
        let said = self.run(&["chat", "--json", "--reader", "built-in"]).unwrap();
        said.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each question is asked in a new conversation.
    fn ask_each<'a>(&self, questions: impl IntoIterator<Item = &'a str>) -> Vec<Value> {
        let requests =
            questions.into_iter().flat_map(|question| [json!({ "ask": question }), json!({ "reset": true })]);
        self.send(requests).into_iter().step_by(2).collect()
    }

    fn ask(&self, question: &str) -> Value {
        self.ask_each([question]).remove(0)
    }
}

/// A listing's subjects. Any other response is its error code, or else its type.
fn who(response: &Value) -> String {
    match response["data"].as_array() {
        Some(rows) => rows.iter().map(|row| row["USUBJID"].as_str().unwrap_or("?")).collect::<Vec<_>>().join(" "),
        None => response["error"]["code"].as_str().or(response["type"].as_str()).unwrap().to_owned(),
    }
}

fn assumed(response: &Value) -> String {
    response["methodology"]["defaults"].to_string()
}
