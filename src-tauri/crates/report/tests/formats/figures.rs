use sage_api::{Anchor, Drawing, Exhibit, Figure, Opens, Shape, Tone};

use super::samples::*;
use super::*;

fn drawn(figure: &Figure) -> Drawing {
    sage_report::draw(figure, 520.0).drawing
}

/// Where each piece of this text stands, as the middle of its capitals.
fn places(drawing: &Drawing, wanted: &str) -> Vec<(f32, f32)> {
    let place = |shape: &Shape| match shape {
        Shape::Text { x, y, text, .. } if text == wanted => Some((*x, y - 2.6)),
        _ => None,
    };
    drawing.shapes.iter().filter_map(place).collect()
}

/// The middle of the first spot whose tip starts so.
fn spot(drawing: &Drawing, tip: &str) -> (f32, f32) {
    let bounds = drawing.spots.iter().find(|spot| spot.tip.starts_with(tip)).expect(tip).bounds;
    (bounds.x + bounds.width / 2.0, bounds.y + bounds.height / 2.0)
}

/// A line's points and dashes.
type Line<'a> = (&'a [(f32, f32)], &'a [f32]);

fn lines_in(drawing: &Drawing, wanted: Tone) -> Vec<Line<'_>> {
    let shapes = drawing.shapes.iter();
    shapes
        .filter_map(|shape| match shape {
            Shape::Line { points, dashes, tone, .. } if *tone == wanted => Some((&points[..], &dashes[..])),
            _ => None,
        })
        .collect()
}

fn table(figure: &Figure) -> Vec<String> {
    let lines = sage_report::draw(figure, 520.0).table.lines;
    lines.iter().map(|line| line.cells.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join(" | ")).collect()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
}

#[test]
fn a_forest_interval_runs_between_its_ends_on_the_axis_level_with_its_words() {
    let drawing = drawn(&forest(6));
    let (zero, ten) = (places(&drawing, "0")[0].0, places(&drawing, "10")[0].0);
    let level = places(&drawing, "6.0 (2.0, 10.0)")[0].1;
    let lines = lines_in(&drawing, Tone::Series(1));
    let (ends, _) = lines.iter().find(|(points, _)| points.iter().all(|(_, y)| (y - level).abs() < 0.05)).unwrap();
    assert_near(ends[0].0, zero + 0.2 * (ten - zero));
    assert_near(ends[1].0, ten);
    assert!(drawing.spots.iter().all(|spot| matches!(spot.opens, Some(Opens::Subjects(_)))));
    assert!(places(&drawing, "Placebo").is_empty(), "the control has no marks, and so no key");
}

#[test]
fn a_survival_curve_falls_in_steps_with_a_tick_for_each_censoring() {
    let drawing = drawn(&survival());
    let day = |day: f32| {
        places(&drawing, "40")[1].0 + (day - 40.0) / 40.0 * (places(&drawing, "80")[1].0 - places(&drawing, "40")[1].0)
    };
    let (full, none) = (places(&drawing, "100")[0].1, places(&drawing, "0")[0].1);
    let lines = lines_in(&drawing, Tone::Series(0));
    let (curve, solid) = lines.iter().max_by_key(|(points, _)| points.len()).unwrap();
    let corners = [(0.0, 100.0), (10.0, 100.0), (10.0, 75.0), (30.0, 75.0), (50.0, 75.0), (50.0, 37.5), (70.0, 37.5)];
    assert_eq!(curve.len(), corners.len());
    for ((x, y), (time, percent)) in curve.iter().zip(corners) {
        assert_near(*x, day(time));
        assert_near(*y, none + (full - none) * percent / 100.0);
    }
    let ticks: Vec<_> = lines.iter().filter(|(points, _)| points.len() == 2 && points[0].0 == points[1].0).collect();
    assert_eq!(ticks.len(), 2);
    assert_near(ticks[0].0[0].0, day(30.0));
    assert!(lines_in(&drawing, Tone::Series(2)).iter().any(|(_, dashes)| dashes != solid));

    let expected = [
        "Placebo",
        "0 | 4 | 100.0",
        "40 | 2 | 75.0 (63.0, 84.0)",
        "80 | 0 | –",
        "Examplimab High Dose",
        "0 | 2 | 100.0",
        "40 | 1 | 50.0 (38.0, 59.0)",
        "80 | 0 | 0.0",
    ];
    assert_eq!(table(&survival()), expected);
}

#[test]
fn only_a_rare_event_s_curves_are_magnified_and_the_axis_says_so() {
    let from_80 = |low: f64| {
        let step = json!({"time": 9, "percent": 95, "interval": {"low": low, "high": 99}, "censored": 0});
        let curves = json!([{"series": 0, "steps": [step], "at_risk": []}]);
        let drawing = drawn(&figure("", json!({"kind": "survival", "axis": "", "times": [], "curves": curves})));
        (places(&drawing, "Event-free (%), axis from 80").len(), places(&drawing, "0").len())
    };
    assert_eq!([from_80(84.0), from_80(65.0)], [(1, 0), (0, 1)]);
}

#[test]
fn a_trend_s_series_stand_apart_and_two_subjects_do_not_flatten_it() {
    let drawing = drawn(&trend());
    let [placebo, low, high] = ARMS.map(|arm| spot(&drawing, &format!("{arm} · Week 12")));
    assert!(placebo.0 + 3.0 < low.0 && low.0 + 3.0 < high.0);
    assert_near(low.0, places(&drawing, "Week 12")[0].0);
    for ((_, y), tick) in [(placebo, "0"), (low, "5"), (high, "10")] {
        assert_near(y, places(&drawing, tick)[0].1);
    }
    assert!(places(&drawing, "75").iter().filter(|(x, _)| *x == low.0).count() == 3 && placebo.1 - high.1 > 60.0);
}

#[test]
fn the_liver_plot_is_logarithmic_and_names_only_those_at_both_limits() {
    let drawing = drawn(&liver());
    let [three, nine, thirty] = ["ON-LIMITS", "ENZYME", "CASE"].map(|subject| spot(&drawing, subject).0);
    assert_near((nine - three) / (thirty - three), 3f32.log10());
    let labels = ["ON-LIMITS", "CASE", "BESIDE", "ENZYME", "BILE"].map(|subject| places(&drawing, subject));
    assert_eq!(labels.each_ref().map(Vec::len), [1, 1, 1, 0, 0]);
    assert!((labels[1][0].0 - labels[2][0].0).abs() > 8.0 || (labels[1][0].1 - labels[2][0].1).abs() > 8.0);
    assert!(drawing.spots.iter().any(|spot| spot.opens == Some(Opens::Profile("ZERO".into()))));

    let firsts: Vec<_> = table(&liver()).iter().map(|line| line.split(" | ").next().unwrap().to_owned()).collect();
    let expected =
        ["Potential Hy's law", "ON-LIMITS", "CASE", "BESIDE", "Temple's corollary", "ENZYME", "Cholestasis", "BILE"];
    assert_eq!((&firsts[..8], firsts.len()), (&expected.map(String::from)[..], 210));
}

#[test]
fn a_timeline_stacks_what_overlaps_and_flags_only_results_beyond_their_limits() {
    let drawing = drawn(&timeline(1));
    let (mild, serious) = (spot(&drawing, "RASH\nDays 20 to 60"), spot(&drawing, "RASH\nFrom day 30, no end"));
    assert!((mild.1 - serious.1).abs() >= 10.0);
    assert_near(spot(&drawing, "FALL").0, places(&drawing, "50")[0].0 * 0.2 + places(&drawing, "100")[0].0 * 0.8);
    assert!(spot(&drawing, "STATIN\nDays -3000 to -900").0 < spot(&drawing, "Test00.\nDay -7").0);
    assert!(places(&drawing, "1")[0].0 < drawing.width / 3.0, "old medications leave the study its room");
    let is_flagged = |day: &str| {
        let (x, y) = spot(&drawing, &format!("Test00.\nDay {day}:"));
        let is_here = |points: &[(f32, f32)]| (points[0].0 - x).abs() < 0.1 && (points[0].1 - y).abs() < 4.0;
        drawing
            .shapes
            .iter()
            .any(|shape| matches!(shape, Shape::Area { points, tone: Tone::Alert, .. } if is_here(points)))
    };
    assert_eq!(["-7", "14", "56", "112", "182"].map(is_flagged), [false, false, true, false, true]);
    let last = "Test00. | Day -7: 20; Day 14: 40; Day 56: 95 (above 40); Day 112: 10; Day 182: 4 (below 10)";
    assert_eq!(table(&timeline(1)).last().unwrap(), last);
}

#[test]
fn every_figure_keeps_within_its_drawing_even_with_nothing_or_nonsense_to_show() {
    let empty = [
        json!({"kind": "forest", "axis": "", "lines": []}),
        json!({"kind": "survival", "axis": "", "times": [], "curves": [{"series": 9, "steps": [], "at_risk": [1]}]}),
        json!({"kind": "trend", "axis": "", "visits": [], "points": [{"series": 0, "visit": 3, "n": 1, "mean": 0}]}),
        json!({"kind": "trend", "axis": "", "visits": ["A"], "points": [{"series": 0, "visit": 0, "n": 1, "mean": 0}]}),
        json!({"kind": "liver", "enzyme_limit": 0, "bilirubin_limit": -1, "points": []}),
        json!({"kind": "timeline", "lanes": [{"section": "", "label": "", "marks": []}]}),
    ];
    let all: Vec<_> = figures().into_iter().chain(empty.map(|plot| figure("Empty", plot))).collect();
    for (figure, width) in all.iter().flat_map(|figure| [0.0, 430.0, 758.0].map(|width| (figure, width))) {
        let drawing = sage_report::draw(figure, width).drawing;
        for shape in &drawing.shapes {
            let points = match shape {
                Shape::Box { bounds, .. } => {
                    vec![(bounds.x, bounds.y), (bounds.x + bounds.width, bounds.y + bounds.height)]
                }
                Shape::Area { points, .. } | Shape::Line { points, .. } => points.clone(),
                // No letter is narrower than two points.
                Shape::Text { x, y, text, anchor: Anchor::Start, .. } => {
                    vec![(*x, *y), (x + 2.0 * text.len() as f32, *y)]
                }
                Shape::Text { x, y, .. } => vec![(*x, *y)],
            };
            let is_within = |(x, y): &(f32, f32)| {
                (-0.1..drawing.width + 0.1).contains(x) && (-0.1..drawing.height + 0.1).contains(y)
            };
            assert!(points.iter().all(is_within), "{} at {width}: {shape:?}", figure.title);
        }
    }
    let export = showing(all.into_iter().map(Exhibit::Figure).collect());
    for format in ExportFormat::ALL {
        assert!(!text_of(rendered(&export, format).unwrap(), format).contains("NaN"));
    }
}
