//! The key in a real Secret Service, on a session bus and in a home folder of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::mock::{KEY, Mock, Step};
use crate::privacy::assert_no_file_holds;
use crate::released::{PASSWORD, released};
use crate::support::*;

struct SecretService {
    session: Child,
    address: String,
    home: TempDir,
}

impl SecretService {
    fn start() -> Self {
        let script = "printf pw | gnome-keyring-daemon --unlock --components=secrets >/dev/null &&
                      echo \"$DBUS_SESSION_BUS_ADDRESS\" && cat";
        let home = TempDir::new().unwrap();
        let mut command = Command::new("dbus-run-session");
        command.args(["--", "sh", "-c", script]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
        let session = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut session = session.expect("dbus-run-session is not installed");
        let address = BufReader::new(session.stdout.take().unwrap()).lines().next();
        Self { session, address: address.expect("gnome-keyring did not start").unwrap(), home }
    }

    fn lock(&self) {
        let mut command = Command::new("dbus-send");
        command.arg(format!("--bus={}", self.address)).args(["--print-reply", "--dest=org.freedesktop.secrets"]);
        command.args(["/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock"]);
        assert!(
            command.arg("array:objpath:/org/freedesktop/secrets/collection/login").output().unwrap().status.success()
        );
    }

    fn attach<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env_remove("ANTHROPIC_API_KEY").env("DBUS_SESSION_BUS_ADDRESS", &self.address)
    }
}

impl Drop for SecretService {
    fn drop(&mut self) {
        // Waiting closes its input, which ends the bus, and with it the keyring.
        let _ = self.session.wait();
    }
}

fn fed(command: &mut Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    said(&child.wait_with_output().unwrap())
}

#[test]
fn a_key_is_saved_used_removed_and_locked_away() {
    let (sage, keychain) = (Sage::new(), SecretService::start());
    let expect = |action: &str, input: &str, says: &str| {
        let output = fed(keychain.attach(&mut sage.command(&["claude", action])), input);
        assert!(output.contains(says) && !output.contains(KEY), "{action}: {output}");
    };
    sage.run(&["claude", "set", "--base-url", &sage.api.address]);
    expect("show", "", "No API key is saved");
    expect("save-key", "two words\n", "not an API key");
    expect("save-key", &format!("\u{feff} {KEY}\r\n"), "A key is saved");
    assert!(sage.run(&["claude", "show"]).contains("Reader: auto"));
    sage.api.will([Step::Stop("end_turn", "OK".to_owned()), headache()]);
    expect("test-key", "", "is available");
    assert_eq!(subjects(&sage.chat_with("auto", |command| keychain.attach(command)).ask(HARD)), 2);
    assert_no_file_holds(sage.home.path(), KEY);
    assert_no_file_holds(keychain.home.path(), KEY);
    expect("remove-key", "", "No API key is saved");

    expect("save-key", KEY, "A key is saved");
    keychain.lock();
    expect("show", "", "keychain is locked");
    let mut chat = sage.chat_with("auto", |command| keychain.attach(command));
    assert!(chat.ask(EASY)["warnings"].to_string().contains("keychain is locked"));
}

#[test]
fn the_environment_never_redirects_a_saved_key() {
    let (sage, keychain, elsewhere) = (Sage::new(), SecretService::start(), Mock::start());
    sage.run(&["claude", "set", "--base-url", &sage.api.address]);
    fed(keychain.attach(&mut sage.command(&["claude", "save-key"])), KEY);
    sage.api.will([headache()]);
    let mut chat =
        sage.chat_with("auto", |command| keychain.attach(command).env("ANTHROPIC_BASE_URL", &elsewhere.address));
    assert_eq!(subjects(&chat.ask(HARD)), 2);
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_stored_proxy_password_moves_to_the_keychain_and_still_reaches_its_proxy() {
    let (sage, keychain, proxy) = (released(), SecretService::start(), Mock::start());
    let run = |arguments: &[&str]| fed(keychain.attach(&mut sage.command(arguments)), KEY);
    assert!(run(&["claude", "show"]).contains("127.0.0.1:9, with a password"));
    assert_no_file_holds(sage.home.path(), PASSWORD);

    // The mock refuses the tunnel, so the name that is asked for is never looked up.
    let address = proxy.address.replace("//", &format!("//reviewer:{PASSWORD}@"));
    run(&["claude", "set", "--proxy", &address, "--base-url", "https://gateway.invalid"]);
    run(&["claude", "save-key"]);
    run(&["claude", "test-key"]);
    assert_eq!(proxy.requests()[0].headers["proxy-authorization"], "Basic cmV2aWV3ZXI6aHVudGVyMi1wcm94eQ==");
    assert_no_file_holds(sage.home.path(), PASSWORD);
    assert!(sage.run(&["claude", "set", "--proxy", &address]).contains("only in the keychain"));
}

#[test]
fn with_no_keychain_sage_says_so_and_works_on() {
    let sage = Sage::new();
    assert!(fed(sage.command(&["claude", "save-key"]).env_remove("ANTHROPIC_API_KEY"), KEY).contains("no keychain"));
    let chat = |reader| sage.chat_with(reader, |command| command.env_remove("ANTHROPIC_API_KEY"));
    assert_eq!(chat("auto").ask(HARD)["type"], "clarification");
    assert_error(&chat("claude").ask(HARD), "no_api_key", "no keychain");
    assert_eq!(subjects(&chat("claude").ask(EASY)), 2);
}

#[test]
fn the_built_in_reader_touches_neither_the_api_nor_the_keychain() {
    let sage = Sage::new();
    let bus = UnixListener::bind(sage.home.path().join("bus")).unwrap();
    bus.set_nonblocking(true).unwrap();
    assert_eq!(sage.chat("built-in").ask(HARD)["type"], "clarification");
    assert_eq!(
        sage.chat_with("built-in", |command| command.env_remove("ANTHROPIC_API_KEY")).ask(HARD)["type"],
        "clarification"
    );
    assert!(bus.accept().is_err() && sage.api.requests().is_empty());
}
