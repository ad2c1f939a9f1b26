//! Exports, replay, data cuts and the trail, through the real program, on a study small enough to count by eye.

mod backups;
mod blinded;
mod cuts;
mod exports;
mod fixtures;
mod hand_over;
mod home;
mod kills;
mod listings;
mod monitoring;
mod pack;
mod replay;
mod seals;
mod studies;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const ADSL: &str = "USUBJID,TRT01A,TRT01P,SAFFL,ITTFL,AGE,SEX
S-1,Placebo,Placebo,Y,Y,60,F
S-2,Placebo,Placebo,Y,Y,70,M
S-3,Drug,Drug,Y,Y,80,F
S-4,Drug,Drug,Y,Y,50,M
";
const ADAE: &str = "USUBJID,AESEQ,AEDECOD,AESEV,AESER
S-1,1,HEADACHE,MILD,N
S-3,1,HEADACHE,SEVERE,Y
S-2,1,NAUSEA,MILD,N
S-4,1,RASH PAPULAR,MILD,N
S-3,2,RASH MACULAR,MILD,N
";

/// A folder that the program runs in, with its home inside.
struct Desk(TempDir);

impl Desk {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_study() -> Self {
        let desk = Self::empty();
        desk.import(ADSL, ADAE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn import(&self, adsl: &str, adae: &str) {
        self.write("data/adsl.csv", adsl);
        self.write("data/adae.csv", adae);
        self.succeeds(&["import", "data", "--study", "small"]);
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The id of the study's newest cut.
    fn newest(&self) -> String {
        self.json(&["cuts", "--study", "small"])[0]["id"].as_str().unwrap().to_owned()
    }

    fn headaches(&self, study: &str) -> Value {
        self.json(&["ask", "--study", study, "How many subjects had headache?"])["data"][0]["subjects"].clone()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sage-cli"));
        command.args(arguments).current_dir(self.0.path()).env("SAGE_HOME", self.path("home"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &[&str], words: &str) {
        let output = self.run(arguments);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(words), "{said}");
    }

    #[track_caller]
    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.succeeds(&[arguments, &["--json"]].concat())).unwrap()
    }

    fn start_chat(&self, requests: &[Value]) -> std::process::Child {
        let mut child = self.command(&["chat", "--study", "small", "--json", "--reader", "built-in"]).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        requests.iter().for_each(|request| writeln!(input, "{request}").unwrap());
        child
    }

    /// The responses to these requests, in one conversation.
    fn chat(&self, requests: &[Value]) -> Vec<Value> {
        let output = String::from_utf8(self.start_chat(requests).wait_with_output().unwrap().stdout).unwrap();
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The id of the answer.
    fn ask(&self, question: &str) -> String {
        let response = self.chat(&[json!({ "ask": question })]).remove(0);
        assert_eq!(response["type"], "answer", "{response}");
        id(&response).to_owned()
    }

    fn exported(&self, arguments: &[&str]) -> Value {
        self.succeeds(&[&["export"], arguments, &["--out", "export.json", "--force"]].concat());
        serde_json::from_slice(&fs::read(self.path("export.json")).unwrap()).unwrap()
    }

    /// Newest first.
    fn trail(&self, kind: &str) -> Vec<Value> {
        self.json(&["audit", "list", "--kind", kind, "--limit", "100000"])["entries"].as_array().unwrap().clone()
    }

    fn cut_file(&self, cut: &str) -> PathBuf {
        files_in(&self.path("home")).into_iter().find(|path| path.ends_with(format!("{cut}.duckdb"))).unwrap()
    }
}

/// Folders too, at any depth.
fn files_in(folder: &std::path::Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| [files_in(&path), vec![path]].concat()).collect()
}

/// A zip archive's files, or else the bytes themselves, as text.
fn unzipped(bytes: &[u8]) -> String {
    let Ok(mut zip) = zip::ZipArchive::new(std::io::Cursor::new(bytes)) else {
        return String::from_utf8_lossy(bytes).into();
    };
    let mut all = Vec::new();
    for place in 0..zip.len() {
        std::io::copy(&mut zip.by_index(place).unwrap(), &mut all).unwrap();
    }
    String::from_utf8_lossy(&all).into()
}

fn id(response: &Value) -> &str {
    response["response_id"].as_str().unwrap()
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
