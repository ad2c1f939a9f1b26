//! Tables that set several results one under another.

use sage_api::numbers::{MISSING, fixed};
use sage_api::{Grid, GridCell, GridLine, Measure, Row};
use sage_plan::algebra::{Output, Purpose};
use sage_plan::{Standard, Unit};

use super::sheet::{Entries, Sheet, cell, entries, mean_sd_and_n, overall_note, subjects};
use super::statistics::{summary_lines, with_unit};
use crate::Computed;
use crate::rows::{Key, count, label, rows_by};

pub const PERCENT_OF_N: &str = "Counts are of subjects, with their percent of the column's N.";
const DAYS_A_YEAR: f64 = 365.25;

/// The lines of results that share a heading: a section's own, each with its total beside it.
fn lines<'a>(results: &[Computed<'a>]) -> Vec<(Key, Entries<'a>)> {
    let mut lines: Vec<(Key, Entries)> = Vec::new();
    for result in results {
        for (key, rows) in rows_by(result.rows(), &result.across_and_down().1) {
            match lines.iter_mut().find(|(known, _)| *known == key) {
                Some((_, line)) => line.extend(entries(*result, rows)),
                None if result.title == results[0].title => lines.push((key, entries(*result, rows))),
                None => {}
            }
        }
    }
    lines
}

pub fn of_sections(standard: Standard, whole: Computed, sections: &[Computed]) -> Grid {
    let has_total = sections.iter().any(|section| section.title != section.heading);
    let mut sheet = Sheet::new("", whole, has_total).comparing(sections);
    sheet.note(PERCENT_OF_N);
    for results in sections.chunk_by(|a, b| a.heading == b.heading) {
        let (section, mut lines) = (results[0], lines(results));
        if matches!(section.binding.plan.output, Output::Summary { .. }) {
            sheet.heading(0, &with_unit(section.heading, section));
            for (key, line) in &lines {
                if !key.is_empty() {
                    sheet.heading(1, &label(key));
                }
                summary(&mut sheet, line);
            }
            continue;
        }
        if standard == Standard::Measures
            && (section.across_and_down().1.is_empty() || section.reading.measure != sage_plan::Measure::default())
        {
            for (key, line) in &lines {
                let title = [section.heading.to_owned()].into_iter().chain((!key.is_empty()).then(|| label(key)));
                sheet.compared_line(0, &title.collect::<Vec<_>>().join(": "), line, asked_figure);
            }
            continue;
        }
        if section.across_and_down().1.len() > 1 {
            for test in lines.chunk_by(|a, b| a.0[0] == b.0[0]) {
                sheet.heading(0, &label(&test[0].0[..1]));
                for (key, line) in test {
                    sheet.compared_line(1, &label(&key[1..]), line, subjects);
                }
            }
            continue;
        }
        // A class that only accounts for the rest is no news when it is empty.
        lines.retain(|(key, line)| {
            !label(key).to_lowercase().ends_with("not recorded")
                || line.iter().any(|(_, row)| Measure::Subjects.count(row) > 0)
        });
        sheet.heading(0, section.heading);
        if lines.is_empty() {
            sheet.line(1, "None", &Vec::new(), subjects);
        }
        for (key, line) in &lines {
            sheet.compared_line(1, &label(key), line, subjects);
        }
    }
    notes(standard, sections).iter().for_each(|note| sheet.note(*note));
    sheet.finish(sections)
}

/// The line of a standard output's own count, which is of no section.
pub(super) fn headline<'a>(sheet: &'a mut Sheet, text: &str, whole: Computed) -> &'a mut GridLine {
    let line = sheet.line(0, text, &entries(whole, whole.rows()), subjects);
    for cell in &mut line.cells {
        if let Some(sage_api::Opens::Subjects(row)) = &mut cell.opens {
            row.insert(crate::PART.to_owned(), serde_json::Value::Null);
        }
    }
    line
}

/// How many subjects of each arm a listing is of.
pub fn of_count(whole: Computed, totals: Option<&Row>) -> Grid {
    let (mut sheet, all) = (Sheet::new("", whole, false), entries(whole, whole.rows()));
    headline(&mut sheet, "Subjects, n (%)", whole);
    if whole.binding.plan.records.is_some() {
        let name = &whole.binding.plan.records_name;
        sheet.line(0, &sage_plan::english::capitalised(name), &all, |_, row| cell(count(row, name).to_string()));
    }
    sheet.grid.notes.extend(totals.and_then(|totals| overall_note(&whole.analysed.precision, totals)));
    sheet.grid
}

/// The one number of a row that its measure asks for.
fn asked_figure(result: Computed, row: &Row) -> GridCell {
    let text = match result.reading.measure {
        sage_plan::Measure::Count(Unit::Records) => count(row, &result.binding.plan.records_name).to_string(),
        sage_plan::Measure::Distinct(_) => Measure::Sites.count(row).max(Measure::Terms.count(row)).to_string(),
        sage_plan::Measure::Share(_) | sage_plan::Measure::Survival { at: Some(_), .. } => {
            Measure::Percent.of(row).map_or_else(|| MISSING.to_owned(), |_| result.write(row, Measure::Percent) + "%")
        }
        sage_plan::Measure::Survival { .. } if Measure::Median.of(row).is_none() => "Not reached".to_owned(),
        sage_plan::Measure::Survival { .. } => result.write(row, Measure::Median),
        _ => return subjects(result, row),
    };
    GridCell { text, ..subjects(result, row) }
}

/// A subject table with no screen failures was usually made without them, and says nothing of who was screened.
pub fn of_screening(section: Computed) -> Grid {
    let (mut sheet, lines) = (Sheet::new("", Computed { title: "", ..section }, false), lines(&[section]));
    let is_known =
        lines.iter().any(|(key, line)| label(key) == "Screen failures" && Measure::Subjects.count(line[0].1) > 0);
    section.title.clone_into(&mut sheet.grid.title);
    sheet.grid.columns[1].aside = None;
    for (key, line) in lines.iter().filter(|(key, _)| is_known || !label(key).starts_with("Screen")) {
        let write = |result: Computed, row: &Row| match subjects(result, row) {
            own if is_known => own,
            own => GridCell { text: Measure::Subjects.count(row).to_string(), ..own },
        };
        sheet.line(0, &label(key), line, write);
    }
    sheet.note(if is_known {
        "Counts are of subjects, with their percent of those screened."
    } else {
        "The subject table holds no screen failures, so the number screened is not known."
    });
    sheet.grid
}

/// At each visit, who had a result of one test and who was still being seen.
pub fn of_availability(whole: Computed, with_result: Computed, remaining: Computed) -> Grid {
    let mut sheet = Sheet::new("Visit", whole, false).split(&["With a result".to_owned(), "Still seen".to_owned()]);
    with_result.title.clone_into(&mut sheet.grid.title);
    for ((visit, own), (_, seen)) in lines(&[with_result]).iter().zip(&lines(&[remaining])) {
        sheet.split_line(0, &label(visit), &[(own, &subjects), (seen, &subjects)], &Vec::new());
    }
    sheet.note(PERCENT_OF_N);
    sheet.note(
        "A subject is still seen at a visit if they have a result of any test at it, or at a later scheduled one.",
    );
    sheet.grid
}

fn summary(sheet: &mut Sheet, line: &Entries) {
    summary_lines(sheet, 1, line);
    if line.iter().any(|(_, row)| Measure::Sum.of(row).is_some()) {
        sheet.line(1, "Total, subject-years", line, |_, row| {
            cell(Measure::Sum.of(row).map_or_else(|| MISSING.to_owned(), |days| fixed(days / DAYS_A_YEAR, 1)))
        });
    }
}

fn notes(standard: Standard, sections: &[Computed]) -> &'static [&'static str] {
    match standard {
        Standard::EventOverview => &["A subject is counted once on a line, however many such events they had."],
        Standard::Exposure => &["A month is 30.4375 days."],
        Standard::LabShifts if sections.iter().any(|section| section.reading.records.is_some()) => &[
            "High and low compare each result with the limits on its own record. A shift that no subject had has no line.",
        ],
        Standard::LabShifts => &[
            "Lines go from the baseline result to the limits that any later result passed, so each subject is on one line.",
            "High and low compare each result with the limits on its own record.",
        ],
        _ => &[],
    }
}

/// One test's change at each visit, under its baseline, for each position in which it was measured.
pub fn of_change(whole: Computed, test: &[Computed]) -> Grid {
    let (change, baseline, values) = (test[0], test.get(1).copied(), test.get(2).copied());
    let sheet = Sheet::new("Visit", whole, false);
    let sheet = if values.is_some() { sheet.split(&["Value".to_owned(), "Change".to_owned()]) } else { sheet };
    let mut sheet = sheet.comparing(&[change]);
    let write = |sheet: &mut Sheet, depth, text: &str, value: Entries, own: Entries| match values {
        Some(_) => drop(sheet.split_line(depth, text, &[(&value, &mean_sd_and_n), (&own, &mean_sd_and_n)], &own)),
        None if own.is_empty() => drop(sheet.line(depth, text, &value, mean_sd_and_n)),
        None => drop(sheet.compared_line(depth, text, &own, mean_sd_and_n)),
    };
    sheet.grid.title = with_unit(change.heading, change);
    sheet.note("Cells are mean (SD) [n]: of the value at baseline, and of the change from it at each later visit.");
    let (visit, positions): (Vec<_>, Vec<_>) =
        change.across_and_down().1.into_iter().partition(|group| group.purpose == Purpose::Visit);
    let depth = u8::from(!positions.is_empty());
    for (position, rows) in rows_by(change.rows(), &positions) {
        if !positions.is_empty() {
            sheet.heading(0, &label(&position));
        }
        if let Some(baseline) = baseline {
            let at_position = baseline.rows().iter().filter(|row| crate::rows::key(row, &positions) == position);
            write(&mut sheet, depth, "Baseline value", entries(baseline, at_position), Vec::new());
        }
        for at_visit in rows.chunk_by(|a, b| crate::rows::key(a, &visit) == crate::rows::key(b, &visit)) {
            let name = label(&crate::rows::key(at_visit[0], &visit));
            let all = [&positions[..], &visit].concat();
            let is_here = |row: &&Row| crate::rows::key(row, &all) == crate::rows::key(at_visit[0], &all);
            let value = values.map(|own| entries(own, own.rows().iter().filter(is_here))).unwrap_or_default();
            write(&mut sheet, depth, name.trim(), value, entries(change, at_visit.iter().copied()));
        }
    }
    sheet.finish(&[change])
}
