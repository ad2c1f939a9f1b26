//! A subject's dosing, events, medications and labs on one axis of study days.

use sage_api::{Figure, Lane, LaneMark, Plot, Row};
use sage_plan::standard::is_key_test;

use super::{Profile, dose_of, is_high, is_low, is_yes, name_of, test_name};
use crate::rows::{number, text};

/// The key tests are always drawn. Others are if they left their range, up to this many in all.
const MOST_TESTS: usize = 16;

fn add(lanes: &mut Vec<Lane>, section: &str, label: String, mark: LaneMark) {
    match lanes.iter_mut().find(|lane| lane.section == section && lane.label == label) {
        Some(lane) if lane.marks.contains(&mark) => {}
        Some(lane) => lane.marks.push(mark),
        None => lanes.push(Lane { section: section.to_owned(), label, marks: vec![mark] }),
    }
}

/// None for a record that cannot be placed. A partial date is enough where it is plainly before the first dose.
fn span(profile: &Profile, row: &Row, text_of_mark: String, is_alert: bool) -> Option<LaneMark> {
    let dates = text(row, "start_date").zip(text(profile.who, "first_dose"));
    let is_earlier = dates.is_some_and(|(start, first)| start < first && !first.starts_with(&start));
    let (from, to) = (number(row, "day"), number(row, "end_day"));
    (from.is_some() || is_earlier).then_some(LaneMark::Span { from, to, text: text_of_mark, is_alert })
}

fn is_alarming(event: &Row) -> bool {
    let says = |name, words: &[&str]| {
        text(event, name).is_some_and(|text| words.iter().any(|word| text.to_lowercase().contains(word)))
    };
    is_yes(event, "serious")
        || says("outcome", &["fatal"])
        || says("severity", &["severe", "life"])
        || says("grade", &["3", "4", "5"])
}

pub(super) fn figure(profile: &Profile) -> Option<Figure> {
    let (mut lanes, mut unplaced) = (Vec::new(), 0);
    let mut spans = |lanes: &mut Vec<Lane>, section, rows: &[&Row], describe: fn(&Row) -> (String, bool)| {
        for row in rows {
            let (text, is_alert) = describe(row);
            match span(profile, row, text, is_alert) {
                Some(mark) => add(lanes, section, name_of(row), mark),
                None => unplaced += 1,
            }
        }
    };
    spans(&mut lanes, "Dosing", &profile.doses, |row| (dose_of(row).unwrap_or_default(), false));
    if lanes.is_empty() && text(profile.who, "first_dose").is_some() {
        let arm = text(profile.who, "actual_arm")
            .or_else(|| text(profile.who, "planned_arm"))
            .unwrap_or_else(|| "Treatment".to_owned());
        let mark = LaneMark::Span {
            from: Some(1.0),
            to: profile.day("days_to_last_dose"),
            text: "First to last dose".to_owned(),
            is_alert: false,
        };
        add(&mut lanes, "Dosing", arm, mark);
    }
    let exit = text(profile.who, "study_reason").or_else(|| text(profile.who, "study_status"));
    let ends = [
        ("End of study", number(profile.who, "exit_day"), exit, false),
        ("Death", profile.day("days_to_death"), text(profile.who, "cause"), true),
    ];
    for (label, day, text, is_alert) in ends {
        if let Some(day) = day {
            add(
                &mut lanes,
                "Disposition",
                label.to_owned(),
                LaneMark::Moment { day, text: text.unwrap_or_default(), is_alert },
            );
        }
    }
    spans(&mut lanes, "Adverse events", &profile.events, |row| {
        let grade = text(row, "grade").map(|grade| format!("grade {grade}"));
        let marks = [text(row, "severity").or(grade), is_yes(row, "serious").then(|| "serious".to_owned())];
        (marks.into_iter().flatten().collect::<Vec<_>>().join(", ").to_lowercase(), is_alarming(row))
    });
    spans(&mut lanes, "Medications", &profile.medications, |row| (dose_of(row).unwrap_or_default(), false));

    let is_key =
        |results: &[&Row]| is_key_test(&text(results[0], "test_code").unwrap_or_default(), &test_name(results[0]));
    let mut tests = profile.tests();
    tests.retain(|results| is_key(results) || results.iter().any(|row| is_high(row) || is_low(row)));
    tests.sort_by_key(|results| !is_key(results));
    let undrawn = tests.len().saturating_sub(MOST_TESTS);
    for row in tests.into_iter().take(MOST_TESTS).flatten() {
        if let Some((day, value)) = number(row, "day").zip(number(row, "result")) {
            let mark =
                LaneMark::Result { day, value, low: number(row, "lower_limit"), high: number(row, "upper_limit") };
            add(&mut lanes, "Labs", test_name(row), mark);
        }
    }
    let notes = [
        Some("Events are highlighted if they were serious, severe, of grade 3 or more, or fatal.".to_owned()),
        (!profile.labs.is_empty()).then(|| {
            "The labs are the liver, kidney and blood count tests, and any other that left its range.".to_owned()
        }),
        (undrawn > 0).then(|| format!("{undrawn} more tests that left their range are only in the table.")),
        (unplaced > 0).then(|| format!("Records with no usable start day, which are only in the tables: {unplaced}.")),
    ];
    (!lanes.is_empty()).then(|| Figure {
        title: "Timeline".to_owned(),
        series: Vec::new(),
        plot: Plot::Timeline { lanes },
        notes: notes.into_iter().flatten().collect(),
    })
}
