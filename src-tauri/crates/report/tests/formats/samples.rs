//! Exhibits of the sizes that a real study gives.

use sage_api::{Exhibit, Figure};

use super::*;

pub const ARMS: [&str; 3] = ["Placebo", "Examplimab Low Dose", "Examplimab High Dose"];

fn cells(texts: impl IntoIterator<Item = String>) -> Value {
    texts.into_iter().map(|text| json!({"text": text})).collect()
}

/// Each class `Class07.` holds terms such as `Term07x3.`, whose first count is `c07x3.`.
pub fn events(classes: usize, terms: usize) -> Exhibit {
    let arm = |name| json!({"heading": name, "aside": {"text": "N = 84"}, "is_numeric": true});
    let mut columns = vec![json!({"heading": "Organ class and term"})];
    columns.extend(ARMS.map(arm));
    for arm in &ARMS[1..] {
        let versus =
            |what| json!({"heading": format!("{arm} vs Placebo"), "aside": {"text": what}, "is_numeric": true});
        columns.extend(["Difference (95% CI)", "p"].map(versus));
    }
    let line = |label: String, count: String, is_heading: bool| {
        let rest = ["22 (26.2)", "5 (6.0)", "-19.2 (-28.1, 10.5)", "<0.001", "1.2 (-3.0, 5.5)", "0.412"];
        let cells = cells([label, count].into_iter().chain(rest.map(String::from)));
        json!({"depth": u8::from(!is_heading), "is_heading": is_heading, "cells": cells})
    };
    let lines = (0..classes).flat_map(|class| {
        let heading = line(format!("Class{class:02}. DISORDERS OF A KIND WITH A LONG NAME"), "40 (47.6)".into(), true);
        let term = move |term| line(format!("Term{class:02}x{term}."), format!("c{class:02}x{term}."), false);
        [heading].into_iter().chain((0..terms).map(term))
    });
    let notes = ["Each subject counts once on a line."];
    let grid = json!({"kind": "table", "title": "Events", "columns": columns, "lines": Value::from_iter(lines), "notes": notes});
    serde_json::from_value(grid).unwrap()
}

pub fn listing() -> Exhibit {
    let columns: Value = (0..14).map(|column| json!({"heading": format!("Heading {column}")})).collect();
    let line = |row| json!({"cells": cells((0..14).map(|column| format!("Row{row:02}x{column:02} of text")))});
    let lines: Value = (0..40).map(line).collect();
    serde_json::from_value(json!({"kind": "table", "title": "Listed", "columns": columns, "lines": lines})).unwrap()
}

pub fn figure(title: &str, plot: Value) -> Figure {
    serde_json::from_value(json!({"title": title, "series": ARMS, "plot": plot, "notes": ["A note below."]})).unwrap()
}

/// Line `n` has estimates of `n` and `-n`, each reaching 4 either way.
pub fn forest(lines: usize) -> Figure {
    let mark = |series: usize, estimate: f64| {
        json!({
            "series": series, "estimate": estimate, "interval": {"low": estimate - 4.0, "high": estimate + 4.0},
            "counts": "22/84 vs 6/86", "text": format!("{estimate:.1} ({:.1}, {:.1})", estimate - 4.0, estimate + 4.0),
            "opens": {"subjects": {"series": series}},
        })
    };
    let line = |n| json!({"label": format!("Line{n:03}."), "marks": [mark(1, n as f64), mark(2, -(n as f64))]});
    let lines: Value = (1..=lines).map(line).collect();
    figure("Forest", json!({"kind": "forest", "axis": "Risk difference (95% CI)", "lines": lines}))
}

pub fn survival() -> Figure {
    let step = |time: f64, percent: f64, censored: u64| {
        let interval = (percent > 0.0).then(|| json!({"low": percent - 12.0, "high": percent + 9.0}));
        json!({"time": time, "percent": percent, "interval": interval, "censored": censored})
    };
    let curves = json!([
        {"series": 0, "steps": [step(10.0, 75.0, 0), step(30.0, 75.0, 1), step(50.0, 37.5, 0), step(70.0, 37.5, 1)], "at_risk": [4, 2, 0]},
        {"series": 2, "steps": [step(20.0, 50.0, 0), step(60.0, 0.0, 0)], "at_risk": [2, 1, 0]},
    ]);
    figure("Curves", json!({"kind": "survival", "axis": "Days", "times": [0, 40, 80], "curves": curves}))
}

pub fn trend() -> Figure {
    let point = |(series, visit): (usize, usize)| {
        let (mean, (n, reach)) = ((series * visit) as f64, if visit == 7 { (2, 500.0) } else { (80 - visit, 2.0) });
        json!({"series": series, "visit": visit, "n": n, "mean": mean, "interval": {"low": mean - reach, "high": mean + reach}})
    };
    let points: Value = (0..3).flat_map(|series| (0..8).map(move |visit| (series, visit))).map(point).collect();
    let visits: Value = (1..=8).map(|visit| format!("Week {}", 2 * visit)).collect();
    figure("Trend", json!({"kind": "trend", "axis": "Mean change (U/L)", "visits": visits, "points": points}))
}

pub fn liver() -> Figure {
    let named = [
        ("ON-LIMITS", 3.0, 2.0),
        ("CASE", 30.0, 6.0),
        ("BESIDE", 30.5, 6.1),
        ("ENZYME", 9.0, 1.99),
        ("BILE", 2.99, 4.0),
        ("ZERO", 0.0, 0.0),
    ];
    let named = named.map(|(subject, enzyme, bilirubin)| (subject.to_owned(), enzyme, bilirubin));
    let usual = (0..200).map(|n| (format!("S-{n}"), 0.4 + f64::from(n % 17) / 12.0, 0.2 + f64::from(n % 13) / 16.0));
    let point = |(place, (subject, enzyme, bilirubin))| json!({"series": place % 3, "subject": subject, "enzyme": enzyme, "bilirubin": bilirubin});
    let points: Value = named.into_iter().chain(usual).enumerate().map(point).collect();
    figure("Liver", json!({"kind": "liver", "enzyme_limit": 3, "bilirubin_limit": 2, "points": points}))
}

pub fn timeline(tests: usize) -> Figure {
    let span = |from: Option<i32>, to: Option<i32>, text: &str| json!({"kind": "span", "from": from, "to": to, "text": text, "is_alert": text == "serious"});
    let lane = |section: &str, label: &str, marks: Value| json!({"section": section, "label": label, "marks": marks});
    let result =
        |(day, value): (i32, i32)| json!({"kind": "result", "day": day, "value": value, "low": 10, "high": 40});
    let mut lanes = vec![
        lane("Dosing", "Examplimab", json!([span(Some(1), Some(14), "10 mg"), span(Some(15), Some(180), "20 mg")])),
        lane("Adverse events", "RASH", json!([span(Some(20), Some(60), "mild"), span(Some(30), None, "serious")])),
        lane("Adverse events", "FALL", json!([{"kind": "moment", "day": 90, "text": "moderate", "is_alert": false}])),
        lane("Medications", "STATIN", json!([span(Some(-3000), Some(-900), "10 mg"), span(Some(-800), Some(40), "")])),
        lane("Medications", "ASPIRIN", json!([span(None, None, "81 mg")])),
    ];
    let results = || Value::from_iter([(-7, 20), (14, 40), (56, 95), (112, 10), (182, 4)].map(result));
    lanes.extend((0..tests).map(|test| lane("Labs", &format!("Test{test:02}."), results())));
    figure("Timeline", json!({"kind": "timeline", "lanes": lanes}))
}

pub fn figures() -> [Figure; 5] {
    [forest(6), survival(), trend(), liver(), timeline(2)]
}

pub fn showing(exhibits: Vec<Exhibit>) -> AnswersExport {
    let mut export = by_arm();
    let response = &mut export.turns[0].stored.response;
    response.exhibits = exhibits;
    let how = response.methodology.as_mut().unwrap();
    how.methods = vec!["Fisher's exact test, two-sided.".into()];
    how.parts = serde_json::from_value(json!([
        {"title": "By class", "sql": "SELECT AEBODSYS FROM ADAE"}, {"title": "By term", "sql": "SELECT AEDECOD FROM ADAE"},
    ]))
    .unwrap();
    export
}
