//! The table of one answer's statistics.

use sage_api::{DrillPart, Grid, GridCell, Opens, Row};
use sage_plan::algebra::{Inference, Output};

use super::sheet::{Entries, Sheet, cell, difference, entries, mean_and_sd, mean_sd_and_n, p_of, subjects};
use crate::Computed;
use crate::inference::AT_RISK;
use crate::numbers::{NONE, decimals_for, fixed, measure, recorded, trimmed, with_interval};
use crate::rows::{NUMBER, count, key, label, number, rows_by};

pub fn with_unit(text: &str, result: Computed) -> String {
    let unit = result.binding.unit.as_ref().filter(|_| !text.ends_with(')'));
    unit.map_or_else(|| text.to_owned(), |unit| format!("{text} ({unit})"))
}

/// A line for each statistic where there is one stratum, and otherwise a line for each stratum.
pub fn of_statistics(result: Computed) -> Grid {
    let down = result.across_and_down().1;
    let corner = down.iter().map(|group| group.label.as_str()).collect::<Vec<_>>().join(" · ");
    let mut sheet = Sheet::new(&corner, result, false);
    let strata = rows_by(result.rows(), &down);
    let is_survival = matches!(result.binding.plan.output, Output::Survival { .. });
    if down.is_empty() || is_survival {
        for (key, rows) in strata {
            if !down.is_empty() {
                sheet.heading(0, &label(&key));
            }
            stratum(&mut sheet, u8::from(!down.is_empty()), result, &entries(result, rows));
        }
        return sheet.finish(&[result]);
    }
    let mut sheet = sheet.comparing(&[result]);
    let (note, write): (_, fn(Computed, &Row) -> GridCell) = match (result.inference(), &result.binding.plan.output) {
        (Some(Inference::Interval), Output::Summary { .. }) => ("Mean (95% CI) [n]", |result, row| {
            let mean = with_interval(row, "mean", "", decimals_for(result.rows()));
            GridCell { text: format!("{mean} [{}]", count(row, "n")), opens: result.opens(row) }
        }),
        (_, Output::Summary { .. }) => ("Mean (SD) [n]", mean_sd_and_n),
        (Some(Inference::Interval), _) => ("Subjects/N, percent (95% CI)", |result, row| {
            let text = format!(
                "{}/{}, {}",
                count(row, "subjects"),
                count(row, "denominator"),
                with_interval(row, "percent", "", 1)
            );
            GridCell { text, opens: result.opens(row) }
        }),
        (Some(Inference::Incidence { .. }), _) => {
            ("Count/subject-years (rate per 100 subject-years)", |result, row| {
                let text = format!(
                    "{}/{} ({})",
                    count(row, tally(result)),
                    measure(row, "subject_years", 1),
                    measure(row, "rate", 1)
                );
                GridCell { text, opens: result.opens(row) }
            })
        }
        _ => ("Subjects, n (%)", subjects),
    };
    sheet.note(format!("{}.", with_unit(note, result)));
    for (key, rows) in strata {
        sheet.compared_line(0, &label(&key), &entries(result, rows), write);
    }
    if let Some(Inference::ChiSquare { categories: Some(name) }) = result.inference() {
        let others: Vec<_> = down.into_iter().filter(|group| group.name != *name).collect();
        for (key, rows) in rows_by(result.rows(), &others) {
            overall_test(&mut sheet, 0, format!("{} p, all groups", label(&key)).trim(), rows[0], "p_value");
        }
    }
    sheet.finish(&[result])
}

fn tally<'a>(result: Computed<'a>) -> &'a str {
    let counts_subjects = matches!(result.inference(), Some(Inference::Incidence { until: Some(_), .. }));
    if counts_subjects { "subjects" } else { &result.binding.plan.records_name }
}

/// A test of every column stands in the label, so that it is not read as any one arm's.
fn overall_test(sheet: &mut Sheet, depth: u8, text: &str, row: &Row, name: &str) {
    if let Some((statistic, df)) = number(row, "chi_square").zip(number(row, "df")) {
        sheet.heading(depth, &format!("{text}: {} (chi-square {}, {df} df)", p_of(row, name), fixed(statistic, 2)));
    }
}

pub(super) fn summary_lines(sheet: &mut Sheet, depth: u8, entries: &Entries) {
    let pair = |row: &Row, first, second, decimals| {
        let each = |name| number(row, name).map_or_else(|| NONE.to_owned(), |value| trimmed(value, decimals));
        cell(format!("{}, {}", each(first), each(second)))
    };
    sheet.line(depth, "n", entries, |result, row| GridCell {
        text: count(row, "n").to_string(),
        opens: result.opens(row),
    });
    sheet.line(depth, "Mean (SD)", entries, |result, row| cell(mean_and_sd(result, row)));
    sheet.line(depth, "Median", entries, |result, row| cell(measure(row, "median", decimals_for(result.rows()))));
    sheet.line(depth, "Q1, Q3", entries, |result, row| pair(row, "q1", "q3", decimals_for(result.rows())));
    sheet.line(depth, "Min, max", entries, |result, row| pair(row, "min", "max", decimals_for(result.rows())));
}

fn stratum(sheet: &mut Sheet, depth: u8, result: Computed, entries: &Entries) {
    let has = |name| entries.iter().any(|(_, row)| number(row, name).is_some());
    let decimals = decimals_for(result.rows());
    let mut line = |text: &str, write: &dyn Fn(&Row) -> String| {
        sheet.line(depth, text, entries, |_, row| cell(write(row)));
    };
    match (&result.binding.plan.output, result.inference()) {
        (Output::Survival { at, .. }, _) => survival_lines(sheet, depth, result, entries, *at),
        (Output::Summary { .. }, inference) => {
            if inference == Some(&Inference::Interval) {
                line(&with_unit("Mean (95% CI)", result), &|row| with_interval(row, "mean", "", decimals));
            }
            summary_lines(sheet, depth, entries);
            if has("adjusted_mean") {
                sheet
                    .line(depth, "Least-squares mean", entries, |_, row| cell(measure(row, "adjusted_mean", decimals)));
            }
            sheet.grid.columns[0].heading = result.binding.unit.clone().unwrap_or_default();
        }
        (_, Some(Inference::Incidence { until, .. })) => {
            sheet.line(depth, "Subjects with an event, n (%)", entries, subjects);
            sheet.line(depth, "Events", entries, |_, row| cell(measure(row, &result.binding.plan.records_name, 0)));
            let years = if until.is_some() { "Subject-years at risk" } else { "Subject-years of treatment" };
            sheet.line(depth, years, entries, |_, row| cell(measure(row, "subject_years", 1)));
            let rate =
                format!("{} per 100 subject-years (95% CI)", if until.is_some() { "Subjects" } else { "Events" });
            sheet.line(depth, &rate, entries, |_, row| cell(with_interval(row, "rate", "rate_", 1)));
        }
        (_, inference) => {
            sheet.line(depth, "Subjects, n (%)", entries, subjects);
            if inference == Some(&Inference::Interval) {
                sheet.line(depth, "Percent (95% CI)", entries, |_, row| cell(with_interval(row, "percent", "", 1)));
            }
        }
    }
    let across = result.across_and_down().0;
    let mut compared = |text: String, write: &dyn Fn(&Row) -> String| {
        let is_control = |row: &Row| key(row, &across).first().and_then(Option::as_deref) == result.control();
        sheet.line(depth, &text, entries, |_, row| cell(if is_control(row) { String::new() } else { write(row) }));
    };
    let control = result.control().unwrap_or_default();
    if has("risk_difference") || has("estimate") {
        let what = if has("risk_difference") { "Risk difference" } else { "Difference" };
        compared(format!("{what} vs {control} (95% CI)"), &|row| difference(result, row));
    }
    if has("se") {
        compared("SE of the difference".to_owned(), &|row| measure(row, "se", decimals));
    }
    if has("p_value") {
        compared(format!("p vs {control}"), &|row| p_of(row, "p_value"));
    }
    if entries.len() > 2 || !has("p_value") {
        overall_test(sheet, depth, "p, all groups", entries[0].1, "overall_p_value");
    }
}

fn survival_lines(sheet: &mut Sheet, depth: u8, result: Computed, entries: &Entries, at: Option<f64>) {
    let opened = |name: &'static str, part: Option<DrillPart>| {
        move |result: Computed, row: &Row| {
            let mut opens = result.opens(row).filter(|_| count(row, name) > 0);
            if let Some(Opens::Subjects(keys)) = &mut opens {
                keys.insert(NUMBER.to_owned(), serde_json::json!(part));
            }
            GridCell { text: count(row, name).to_string(), opens }
        }
    };
    sheet.line(depth, "Subjects", entries, opened("subjects", None));
    sheet.line(depth, "Had the event", entries, opened("events", Some(DrillPart::Events)));
    sheet.line(depth, "Censored", entries, opened("censored", Some(DrillPart::Censored)));
    let time = |row: &Row, name| number(row, name).map_or_else(|| "NR".to_owned(), recorded);
    let unit = result.binding.unit.as_deref().unwrap_or_default().to_lowercase();
    match at {
        Some(at) => {
            sheet.line(depth, &format!("Median, {unit}"), entries, |_, row| cell(time(row, "median")));
            let text = format!("Event-free at {} {unit}, % (95% CI)", recorded(at));
            sheet.line(depth, &text, entries, |_, row| cell(with_interval(row, "percent", "", 1)));
        }
        None => {
            sheet.line(depth, &format!("Median, {unit} (95% CI)"), entries, |_, row| {
                cell(format!("{} ({}, {})", time(row, "median"), time(row, "ci_low"), time(row, "ci_high")))
            });
        }
    }
    for (name, time) in result.analysed.added.iter().filter_map(|name| Some((name, name.strip_prefix(AT_RISK)?))) {
        sheet.line(depth, &format!("At risk at {time} {unit}"), entries, |_, row| cell(count(row, name).to_string()));
    }
    if sheet.grid.lines.iter().flat_map(|line| &line.cells[1..]).any(|cell| cell.text.contains("NR")) {
        sheet.note("NR: not reached.");
    }
}
