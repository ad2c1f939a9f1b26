//! Several writers at once, and writers that are killed. A writing process is this test program, run again.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use sage_api::TrailKind;

use super::*;

const SHOWN: &str = "shown ";

#[test]
#[ignore = "the body of the processes that the other tests start"]
fn writing_process() {
    let [Ok(home), Ok(name), Ok(turns)] = ["WRITER_HOME", "WRITER_NAME", "WRITER_TURNS"].map(std::env::var) else {
        return;
    };
    println!("\n{SHOWN}");
    let store = Store::open(home.as_ref()).unwrap();
    for turn in 0..turns.parse::<u32>().unwrap() {
        store.append(TrailKind::Import, STUDY, "cut-1", &json!({})).unwrap();
        ask(&store, &name, &format!("{name}-{turn}"), "Deaths?");
        println!("{SHOWN}{name}-{turn}");
    }
}

/// The process, and the id of each response that it has shown. The first is empty, and comes before it opens the store.
fn start_writer(home: &Path, name: &str, turns: u32) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "writers::writing_process", "--ignored", "--nocapture"])
        .env("WRITER_HOME", home)
        .env("WRITER_NAME", name)
        .env("WRITER_TURNS", turns.to_string())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, lines.filter_map(|line| Some(line.unwrap().strip_prefix(SHOWN)?.to_owned())))
}

#[test]
fn three_processes_create_and_write_one_store_while_it_is_verified() {
    let home = tempfile::tempdir().unwrap();
    let mut writers = ["a", "b", "c"].map(|name| start_writer(home.path(), name, 40));
    let store = Store::open(home.path()).unwrap();
    for (child, _shown) in &mut writers {
        while child.try_wait().unwrap().is_none() {
            assert_eq!(store.verify_trail().unwrap().fault, None);
        }
        assert!(child.wait().unwrap().success());
    }
    assert_intact(&store, 3 * 40 * 2);
    assert_eq!(store.conversations(STUDY).unwrap().iter().map(|each| each.turns).collect::<Vec<_>>(), [40; 3]);
}

#[test]
fn threads_share_one_store_or_open_their_own() {
    let (home, shared) = new_store();
    let own = Store::open(home.path()).unwrap();
    thread::scope(|scope| {
        for (name, store) in [("a", &shared), ("b", &shared), ("c", &own)] {
            scope.spawn(move || (0..25).for_each(|turn| ask(store, "one", &format!("{name}{turn}"), "Deaths?")));
        }
    });
    assert_intact(&own, 75);
    let conversation = shared.conversation("one").unwrap().unwrap();
    assert_eq!((conversation.summary.turns, conversation.turns.len()), (75, 75));
    assert_eq!(conversation.memory["after"], conversation.turns[74].response.response_id);
}

#[test]
fn a_kill_at_any_of_100_points_loses_no_shown_answer_and_raises_no_alarm() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let home = tempfile::tempdir().unwrap();
        for round in 0..5 {
            let (mut child, mut lines) = start_writer(home.path(), &format!("w{round}"), u32::MAX);
            // The first kill in each home is aimed at the store's creation.
            let turns_first = if round == 0 { 0 } else { random.usize(0..4) };
            let mut shown: Vec<_> = lines.by_ref().take(1 + turns_first).collect();
            assert_eq!(shown.len(), 1 + turns_first, "the writer stopped by itself");
            thread::sleep(Duration::from_micros(random.u64(0..6_000)));
            child.kill().unwrap();
            child.wait().unwrap();
            shown.extend(lines);

            let store = Store::open(home.path()).unwrap();
            assert_eq!(store.verify_trail().unwrap().fault, None);
            for id in &shown[1..] {
                assert_eq!(store.response(id).unwrap().unwrap().response, answer(id, "Deaths?"));
            }
        }
    }
}
