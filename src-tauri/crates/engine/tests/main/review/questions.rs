//! The model-labelled questions in `tests/review`, and the published figures of the public pilot study.

use sage_api::{Exhibit, Plot, Response, ResponseType};
use serde_json::{Value, json};

use super::line;
use crate::support::{Chat, checkout, opened, said};

fn by_arm(response: &Response, measure: &str, decimals: usize) -> String {
    let figures =
        response.data.iter().flatten().filter_map(|row| Some(format!("{:.decimals$}", row[measure].as_f64()?)));
    figures.collect::<Vec<_>>().join(" ")
}

/// From the R Consortium's submission pilot 3: tables 14-2.01 and 14-3.01, and figure 14-1.
fn reproduces_the_published_figures(chat: &mut Chat) {
    let table = chat.ask("Show the demographics and baseline characteristics of the intent-to-treat population");
    assert_eq!(line(&table, "Age", "n", 3), "86 | 84 | 84");
    assert_eq!(line(&table, "Age", "Mean (SD)", 3), "75.21 (8.59) | 75.67 (8.29) | 74.38 (7.89)");
    assert_eq!(line(&table, "Baseline weight", "Mean (SD)", 3), "62.76 (12.77) | 67.28 (14.12) | 70.00 (14.65)");

    let model = chat.ask("ANCOVA of ADAS-Cog (11) change to Week 24, LOCF, efficacy population, on treatment, site group and baseline, against placebo");
    let figures = [("n", 0), ("mean", 1), ("sd", 2), ("estimate", 1), ("se", 2), ("p_value", 3)];
    assert_eq!(
        figures.map(|(measure, decimals)| by_arm(&model, measure, decimals)),
        ["79 81 74", "2.5 2.0 1.5", "5.80 5.55 4.26", "-0.5 -1.0", "0.82 0.84", "0.569 0.233"],
        "{}",
        said(&model)
    );

    let curves = chat.ask("Kaplan-Meier curves of time to first dermatologic event, in the safety population");
    let Exhibit::Figure(figure) = &curves.exhibits[0] else { panic!("no figure") };
    let Plot::Survival { times, curves, .. } = &figure.plot else { panic!("no curves") };
    assert_eq!(times[..4], [0.0, 20.0, 40.0, 60.0]);
    let at_risk: Vec<_> = curves.iter().map(|curve| &curve.at_risk[..4]).collect();
    assert_eq!(at_risk, [[86, 75, 65, 59], [84, 58, 31, 20], [84, 48, 31, 14]]);
}

fn holds(value: &Value, wanted: f64) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| holds(item, wanted)),
        Value::Object(fields) => fields.values().any(|field| holds(field, wanted)),
        other => other.as_f64().is_some_and(|found| (found - wanted).abs() <= 1e-4 * wanted.abs().max(1e-3)),
    }
}

/// Few questions miss their numbers, and none at high confidence. One marked `differs` is passed over.
fn answers_its_questions(chat: &mut Chat, study: &str) {
    let text = std::fs::read_to_string(checkout().join("tests/review/questions.jsonl")).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case["study"] == study && case["differs"].is_null()).collect();
    let mut misses = Vec::new();
    for case in &cases {
        chat.reset();
        let turns: Vec<_> = case["turns"].as_array().unwrap().iter().map(|turn| turn.as_str().unwrap()).collect();
        let response = chat.ask(&turns.join(" >> "));
        let parts: Vec<_> = response.methodology.iter().flat_map(|how| &how.parts).map(|part| &part.rows).collect();
        let result = json!([response.data, response.totals, parts, response.exhibits]);
        let wanted = if case["want"] == "answer" { ResponseType::Answer } else { ResponseType::Error };
        let mut numbers = case["numbers"].as_array().unwrap().iter();
        if response.kind != wanted || !numbers.all(|number| holds(&result, number.as_f64().unwrap())) {
            assert!(response.confidence_score < 90, "{turns:?} is wrong with high confidence: {}", said(&response));
            misses.push(turns);
        }
    }
    assert!(cases.len() >= 18 && misses.len() <= 2, "of {}, these missed: {misses:?}", cases.len());
}

#[test]
#[ignore = "needs ../shared"]
fn pilot() {
    let mut chat = opened("pilot");
    reproduces_the_published_figures(&mut chat);
    answers_its_questions(&mut chat, "pilot");
}

/// From the pilot's study report, table 14-3.13: row mean scores, stratified by site group.
#[test]
#[ignore = "needs ../shared"]
fn the_pilots_cmh_tests() {
    let mut chat = opened("pilot");
    for (week, expected) in [(8, "0.2727"), (16, "0.4003"), (24, "0.6180")] {
        let response = chat.ask(&format!("CMH test of CIBIC score at Week {week} by arm, stratified by site group"));
        assert_eq!(format!("{:.4}", response.data.unwrap()[0]["overall_p_value"].as_f64().unwrap()), expected);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_other_public_studies() {
    for study in ["pilot-sdtm", "pharmaverse"] {
        answers_its_questions(&mut opened(study), study);
    }
}

#[test]
fn the_invented_studies() {
    for study in ["oncology", "heart", "hepatitis", "psoriasis"] {
        answers_its_questions(&mut opened(study), study);
    }
}
