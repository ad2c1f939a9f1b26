//! ADLB, ADVS and ADEFF.

use super::identifiers;
use crate::content::design::VISITS;
use crate::dice::round;
use crate::simulate::{Series, Subject, Visit};
use crate::table::{Row, flag, row};

pub fn labs(subject: &Subject) -> Vec<Row<'_>> {
    each_result(&subject.labs, |series, visit, value| {
        row![with_range(subject, series, visit, value);
            PARCAT1: series.parameter.category,
            ATOXGR: grade(series, value),
            BTOXGR: grade(series, baseline(series)),
        ]
    })
}

pub fn vitals(subject: &Subject) -> Vec<Row<'_>> {
    each_result(&subject.vitals, |series, visit, value| with_range(subject, series, visit, value))
}

/// Scheduled visits only. One that was missed takes the last result after baseline, unless the subject had died.
pub fn efficacy(subject: &Subject) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for series in &subject.efficacy {
        let (first, _) = series.results[0];
        for (name, number) in VISITS {
            let latest = series.results.iter().rfind(|(visit, _)| visit.is_scheduled() && visit.number <= number);
            let Some(&(seen, value)) = latest else { continue };
            let is_carried = seen.number != number;
            let death = subject.fatal_event().and_then(|event| event.end);
            if is_carried && (seen.is_baseline() || death.is_some_and(|death| death < first.date + 7 * number)) {
                continue;
            }
            let visit = Visit { name, number, date: seen.date };
            rows.push(row![result(subject, series, visit, value); DTYPE: is_carried.then_some("LOCF")]);
        }
    }
    rows
}

fn each_result<'a>(all: &[Series], row: impl Fn(&Series, Visit, f64) -> Row<'a>) -> Vec<Row<'a>> {
    let row = &row;
    all.iter().flat_map(|series| series.results.iter().map(move |&(visit, value)| row(series, visit, value))).collect()
}

fn baseline(series: &Series) -> f64 {
    series.results[0].1
}

fn result<'a>(subject: &'a Subject, series: &Series, visit: Visit, value: f64) -> Row<'a> {
    let base = baseline(series);
    let change = (!visit.is_baseline()).then(|| round(value - base, series.parameter.decimals));
    row![identifiers(subject);
        PARAMCD: series.parameter.code,
        PARAM: series.parameter.name,
        AVISIT: visit.name,
        AVISITN: visit.number,
        ADT: visit.date,
        ADY: subject.study_day(visit.date),
        AVAL: value,
        BASE: base,
        CHG: change,
        PCHG: change.map(|change| round(100.0 * change / base, 4)),
        ABLFL: flag(visit.is_baseline()),
        ANL01FL: flag(visit.is_scheduled()),
    ]
}

fn with_range<'a>(subject: &'a Subject, series: &Series, visit: Visit, value: f64) -> Row<'a> {
    let indicator = |value: f64| {
        series.normal.map(|(low, high)| match value {
            _ if value < low => "LOW",
            _ if value > high => "HIGH",
            _ => "NORMAL",
        })
    };
    row![result(subject, series, visit, value);
        ANRLO: series.normal.map(|(low, _)| low),
        ANRHI: series.normal.map(|(_, high)| high),
        ANRIND: indicator(value),
        BNRIND: indicator(baseline(series)),
    ]
}

/// Negative below the normal range.
fn grade(series: &Series, value: f64) -> Option<&'static str> {
    let ((low, high), step) = series.normal.zip(series.parameter.grade_step)?;
    let steps = |distance: f64| ((distance / step).ceil() as usize).min(4);
    Some(if value < low {
        ["0", "-1", "-2", "-3", "-4"][steps(low - value)]
    } else {
        ["0", "1", "2", "3", "4"][steps((value - high).max(0.0))]
    })
}
