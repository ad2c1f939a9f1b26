//! The home's permissions, and the command line's manners.

use super::*;

#[cfg(unix)]
#[test]
fn a_new_home_and_an_open_one_become_the_user_s_alone() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::with_study();
    let all = || [files_in(&desk.path("home")), vec![desk.path("home")]].concat();
    let open = || {
        all().into_iter().filter(|path| path.metadata().unwrap().permissions().mode() & 0o077 != 0).collect::<Vec<_>>()
    };
    assert_eq!(open(), Vec::<PathBuf>::new());
    for path in all() {
        fs::set_permissions(&path, fs::Permissions::from_mode(if path.is_dir() { 0o755 } else { 0o644 })).unwrap();
    }
    assert_eq!(desk.headaches("small"), 2);
    assert_eq!(open(), Vec::<PathBuf>::new());
}

#[test]
fn first_runs_at_once_make_one_demo() {
    let desk = Desk::empty();
    let runs: Vec<_> =
        (0..6).map(|_| desk.command(&["ask", "How many subjects are there?"]).spawn().unwrap()).collect();
    assert!(runs.into_iter().all(|run| run.wait_with_output().unwrap().status.success()));
    assert_eq!(desk.trail("import").len(), 1);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::with_study();
    for command in [&["audit", "list"][..], &["ask", "Which subjects had headache?"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(command).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_line_may_open_with_a_byte_order_mark() {
    let desk = Desk::with_study();
    let mut chat = desk.command(&["chat", "--json"]).spawn().unwrap();
    writeln!(chat.stdin.take().unwrap(), "\u{feff}{}", json!({"ask": "How many subjects had headache?"})).unwrap();
    let response: Value = serde_json::from_slice(&chat.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(response["data"][0]["subjects"], 2);
}

/// A limit on the size of files fails a write as a full disk does, with no more detail from SQLite.
#[cfg(unix)]
#[test]
fn a_write_that_the_disk_refuses_says_that_it_may_be_full() {
    let desk = Desk::with_study();
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" ask 'How many subjects are there?'"]);
    let output = limited.arg(env!("CARGO_BIN_EXE_sage-cli")).env("SAGE_HOME", desk.path("home")).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!output.status.success() && said.contains("the disk is full"), "{said}");
}
