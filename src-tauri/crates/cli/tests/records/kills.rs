use std::io::{BufRead, BufReader, Read};
use std::time::Instant;

use sage_engine::Engine;

use super::*;

fn questions(count: usize) -> Vec<Value> {
    let ask = |age| json!({ "ask": format!("How many subjects over {age} had headache, by arm?") });
    (40..40 + count).map(ask).collect()
}

/// Delays are seeded shares of how long the work takes here, so that they fall throughout it on any machine.
#[test]
fn a_kill_at_any_of_100_points_in_imports_and_questions_loses_nothing_that_was_shown() {
    let desk = Desk::with_study();
    let started = Instant::now();
    desk.import(ADSL, ADAE);
    let an_import = started.elapsed();
    let mut random = fastrand::Rng::with_seed(6);
    let (mut answers, mut imports, mut interrupted) = (Vec::new(), Vec::new(), [0, 0]);
    for point in 0..100 {
        let is_import = point % 2 == 0;
        let mut child = if is_import {
            desk.command(&["import", "data", "--study", "small"]).spawn().unwrap()
        } else {
            desk.start_chat(&questions(30))
        };
        let (mut output, mut shown) = (BufReader::new(child.stdout.take().unwrap()), Vec::new());
        let span = if is_import {
            an_import.mul_f64(1.2)
        } else {
            output.read_until(b'\n', &mut shown).unwrap();
            let started = Instant::now();
            output.read_until(b'\n', &mut shown).unwrap();
            started.elapsed() * 2
        };
        std::thread::sleep(span.mul_f64(random.f64()));
        child.kill().unwrap();
        interrupted[point % 2] += usize::from(!child.wait().unwrap().success());
        output.read_to_end(&mut shown).unwrap();
        let shown = String::from_utf8_lossy(&shown);
        if is_import {
            imports.extend(shown.strip_prefix("Imported small as data cut ").map(|rest| rest[..26].to_owned()));
        } else {
            answers.extend(shown.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()));
        }
        assert_eq!(
            Engine::open(&desk.path("home")).unwrap().store().verify_trail().unwrap().fault,
            None,
            "point {point}"
        );
    }
    println!(
        "Interrupted {interrupted:?} imports and chats, which showed {} cuts and {} answers.",
        imports.len(),
        answers.len()
    );
    assert!(interrupted[0] > 0 && interrupted[1] > 0 && answers.len() >= 100);

    let engine = Engine::open(&desk.path("home")).unwrap();
    for answer in &answers {
        assert_eq!(answer["type"], "answer", "{answer}");
        assert_eq!(json!(engine.store().response(id(answer)).unwrap().unwrap().response), *answer);
    }
    let recorded = desk.trail("import");
    for cut in &imports {
        assert!(recorded.iter().any(|entry| entry["data_cut"] == *cut));
        engine.open_cut(cut).unwrap();
    }
    // Listing opens every cut, so none can have been left half written.
    assert_eq!(desk.json(&["cuts"]).as_array().unwrap().len(), desk.trail("import").len());
    desk.succeeds(&["audit", "verify"]);
}

#[test]
fn programs_that_write_at_once_lose_nothing() {
    let desk = Desk::with_study();
    let mut writers = vec![desk.start_chat(&questions(6)), desk.start_chat(&questions(6))];
    writers.push(desk.command(&["import", "data", "--study", "small"]).spawn().unwrap());
    assert!(writers.into_iter().all(|writer| writer.wait_with_output().unwrap().status.success()));
    assert_eq!((desk.trail("question").len(), desk.trail("import").len()), (12, 2));
    desk.succeeds(&["audit", "verify"]);
}
