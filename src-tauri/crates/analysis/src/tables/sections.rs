//! Tables that set several results one under another.

use sage_api::numbers::{MISSING, fixed};
use sage_api::{Grid, GridCell, Measure, Row};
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
        if section.binding.population != whole.binding.population {
            sheet.grid.notes.insert(0, screening(&lines));
            continue;
        }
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
        if standard == Standard::Liver {
            section.heading.clone_into(&mut sheet.grid.title);
        } else {
            sheet.heading(0, section.heading);
        }
        if lines.is_empty() {
            sheet.line(1, "None", &Vec::new(), subjects);
        }
        for (key, line) in &lines {
            let is_bookkeeping = label(key).starts_with("Measured");
            let write = if is_bookkeeping { Sheet::line } else { Sheet::compared_line };
            write(&mut sheet, u8::from(standard != Standard::Liver), &label(key), line, subjects);
        }
    }
    notes(standard, sections).iter().for_each(|note| sheet.note(*note));
    sheet.finish(sections)
}

/// How many subjects of each arm a listing is of.
pub fn of_count(whole: Computed, totals: Option<&Row>) -> Grid {
    let (mut sheet, all) = (Sheet::new("", whole, false), entries(whole, whole.rows()));
    for cell in &mut sheet.line(0, "Subjects, n (%)", &all, subjects).cells {
        if let Some(sage_api::Opens::Subjects(row)) = &mut cell.opens {
            row.insert(crate::PART.to_owned(), serde_json::Value::Null);
        }
    }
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
fn screening(lines: &[(Key, Entries)]) -> String {
    let counts: Vec<_> = lines.iter().map(|(_, line)| Measure::Subjects.count(line[0].1)).collect();
    match counts.as_slice() {
        [screened, failed] if *failed > 0 => format!("Of {screened} subjects screened, {failed} were screen failures."),
        _ => "The subject table holds no screen failures, so the number screened is not known.".to_owned(),
    }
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
        Standard::LabOutliers => &[
            "A subject is counted under every limit that any post-baseline result passed, whatever their baseline.",
            "The limits are SAGE's own. They are not toxicity grades, and may not be the protocol's.",
        ],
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
pub fn of_change(whole: Computed, change: Computed, baseline: Option<Computed>) -> Grid {
    let mut sheet = Sheet::new("Visit", whole, false).comparing(&[change]);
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
            sheet.line(depth, "Baseline value", &entries(baseline, at_position), mean_sd_and_n);
        }
        for at_visit in rows.chunk_by(|a, b| crate::rows::key(a, &visit) == crate::rows::key(b, &visit)) {
            let name = label(&crate::rows::key(at_visit[0], &visit));
            sheet.compared_line(depth, name.trim(), &entries(change, at_visit.iter().copied()), mean_sd_and_n);
        }
    }
    sheet.finish(&[change])
}
