//! The question rounds in `tests/rounds` and `tests/shapes`: invented studies, with model-labelled answers from independent SQL.

use sage_api::{Import, ReaderChoice, Request, Response, ResponseType, Row};
use sage_engine::{Cancel, Control, Conversation, Engine};
use serde_json::Value;

use crate::support::checkout;

const MEASURES: &str = "subjects events records n sites terms denominator percent mean sd median min max q1 q3 sum censored \
    risk_difference risk_ratio odds_ratio hazard_ratio correlation geometric_mean estimate se ci_low ci_high p_value";
const TOLERANCE: f64 = 0.051;
const P_TOLERANCE: f64 = 0.0006;

fn text(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned).trim().to_lowercase();
    text.parse::<f64>().map_or(text, |number| number.to_string())
}

fn row_matches(expected: &Value, row: &Row, tolerance: f64) -> bool {
    let has_key = |key| {
        row.iter().any(|(name, cell)| !MEASURES.split(' ').any(|measure| measure == name) && text(cell) == text(key))
    };
    expected.as_object().unwrap().iter().all(|(name, wanted)| match (name.as_str(), row.get(name)) {
        ("key", _) => wanted.as_array().unwrap().iter().all(has_key),
        (_, Some(cell)) => {
            let tolerance = if name == "p_value" { P_TOLERANCE } else { tolerance };
            wanted.as_f64().zip(cell.as_f64()).map_or(wanted == cell, |(a, b)| (a - b).abs() <= tolerance)
        }
        (_, None) => false,
    })
}

/// The expected rows and no others, apart from groups with a count of zero.
fn rows_match(expect: &Value, data: &[Row]) -> bool {
    let Some(expected) = expect["rows"].as_array() else { return expect["row_count"] == data.len() };
    let (mut left, tolerance) = (Vec::from_iter(data), expect["tolerance"].as_f64().unwrap_or(TOLERANCE));
    let is_empty =
        |row: &&Row| MEASURES.split(' ').take(4).find_map(|count| row.get(count)).is_some_and(|count| *count == 0);
    expected.iter().all(|wanted| {
        left.iter().position(|row| row_matches(wanted, row, tolerance)).map(|place| left.remove(place)).is_some()
    }) && left.iter().all(is_empty)
}

fn meets(expect: &Value, response: &Response) -> bool {
    match (expect.as_array(), expect["type"].as_str()) {
        (Some(any), _) => any.iter().any(|one| meets(one, response)),
        (_, Some("no_answer")) => {
            matches!(response.kind, ResponseType::Clarification | ResponseType::Error | ResponseType::Conversation)
        }
        (_, Some("answer")) => response.data.as_ref().is_some_and(|data| rows_match(expect, data)),
        _ => serde_json::json!(response.kind) == expect["type"],
    }
}

fn request(turn: &Value, last: &Response) -> Request {
    let Some(pattern) = turn["pick"].as_str() else { return Request::Ask(turn["ask"].as_str().unwrap().to_owned()) };
    let pattern = fancy_regex::Regex::new(&format!("(?i){pattern}")).unwrap();
    let mut choices = last.clarification.iter().flat_map(|clarification| &clarification.options[0].choices);
    Request::Choose(vec![choices.find(|choice| pattern.is_match(&choice.text).unwrap()).map_or(0, |choice| choice.id)])
}

/// Gives the number of turns, and the cases that missed. None may be wrong with high confidence.
fn play(kind: &str, round: &str, cases: &str) -> (usize, Vec<Value>) {
    let folder = checkout().join("tests").join(kind).join(round);
    let home = tempfile::tempdir().unwrap();
    let engine = Engine::open(home.path()).unwrap();
    let study =
        engine.import(&Import::of(round, std::slice::from_ref(&folder)), &mut |_| {}, &Cancel::default()).unwrap();
    let control = Control { reader: Some(ReaderChoice::BuiltIn), ..Control::default() };
    let (mut turns, mut misses) = (0, Vec::new());
    for line in std::fs::read_to_string(folder.with_file_name(cases).with_extension("jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (mut conversation, mut response) = (Conversation::new(study.clone()), Response::default());
        for turn in case["turns"].as_array().unwrap() {
            response = engine.respond(&mut conversation, request(turn, &response), &control);
            turns += 1;
            if !meets(&turn["expect"], &response) {
                assert!(
                    response.confidence_score < 90,
                    "{} is wrong with high confidence: {:?}",
                    case["id"],
                    response.answer
                );
                misses.push(case["id"].clone());
            }
        }
    }
    (turns, misses)
}

fn play_round(round: &str) {
    let (turns, misses) = play("rounds", round, round);
    assert!(turns > 100 && misses.len() * 100 <= turns * 5, "{} of {turns} turns missed: {misses:?}", misses.len());
}

macro_rules! rounds {
    ($($round:ident)*) => { $(#[test] fn $round() { play_round(stringify!($round)) })* };
}

rounds!(oncology diabetes asthma vaccine heart psoriasis epilepsy hepatitis arthritis kidney obesity);

/// These were written to trip the reader, so more of them end in a question.
#[test]
fn kidney_in_hard_wording() {
    let (turns, misses) = play("rounds", "kidney", "kidney-hard");
    assert!(misses.len() * 100 <= turns * 20, "{} of {turns} turns missed: {misses:?}", misses.len());
}

/// Models, with answers from R.
mod models {
    fn play_round(round: &str) {
        let (turns, misses) = super::play("rounds", round, round);
        assert!(turns >= 40 && misses.len() * 10 <= turns, "{} of {turns} turns missed: {misses:?}", misses.len());
    }

    rounds!(migraine lung colitis depression cardiac eczema sclerosis prostate liver covid knee alveolar cystinuria);
}

#[test]
fn studies_in_freely_chosen_shapes() {
    let studies =
        std::fs::read_dir(checkout().join("tests/shapes")).unwrap().flatten().filter(|one| one.path().is_dir());
    let (turns, misses): (Vec<_>, Vec<_>) =
        studies.map(|study| study.file_name().into_string().unwrap()).map(|name| play("shapes", &name, &name)).unzip();
    let (turns, misses) = (turns.iter().sum::<usize>(), misses.concat());
    assert!(turns >= 200 && misses.len() * 100 <= turns * 7, "{} of {turns} turns missed: {misses:?}", misses.len());
}
