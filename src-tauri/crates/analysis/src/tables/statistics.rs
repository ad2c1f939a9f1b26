//! The table of one answer's statistics.

use sage_api::numbers::p_phrase;
use sage_api::{Grid, GridCell, Measure, Row};
use sage_plan::algebra::Output;

use super::sheet::{Entries, Sheet, cell, difference, entries, mean_and_sd, mean_sd_and_n, overall_note, subjects};
use crate::Computed;
use crate::methods::Method;
use crate::rows::{key, label, rows_by};

pub fn with_unit(text: &str, result: Computed) -> String {
    let unit = result.binding.unit.as_ref().filter(|_| !text.ends_with(')'));
    unit.map_or_else(|| text.to_owned(), |unit| format!("{text} ({unit})"))
}

type Write = dyn Fn(Computed, &Row) -> GridCell;

/// What each group's cell holds.
pub struct Cells {
    note: String,
    write: Box<Write>,
}

impl Cells {
    pub fn new(note: impl Into<String>, write: impl Fn(Computed, &Row) -> GridCell + 'static) -> Self {
        Self { note: note.into(), write: Box::new(write) }
    }

    pub fn usual(result: Computed) -> Self {
        match result.binding.plan.output {
            Output::Summary { .. } => Self::new("Mean (SD) [n]", mean_sd_and_n),
            _ => Self::new("Subjects, n (%)", subjects),
        }
    }
}

/// Adds one stratum's lines to a table.
pub struct Lines<'a> {
    pub result: Computed<'a>,
    sheet: &'a mut Sheet,
    depth: u8,
    entries: Entries<'a>,
}

/// A line for each statistic where there is one stratum, and otherwise a line for each stratum.
pub fn of_statistics(result: Computed, method: &dyn Method, totals: Option<&Row>) -> Grid {
    let down = result.across_and_down().1;
    let corner = down.iter().map(|group| group.label.as_str()).collect::<Vec<_>>().join(" · ");
    let (mut sheet, strata) = (Sheet::new(&corner, result, false), rows_by(result.rows(), &down));
    if let Some(Cells { note, write }) = method.cells(result).filter(|_| !down.is_empty()) {
        sheet = sheet.comparing(&[result]);
        sheet.note(format!("{}.", with_unit(&note, result)));
        let subgroup = result.binding.plan.statistics.as_ref().and_then(|own| own.subgroup.as_ref());
        let factor: Vec<_> = down.iter().copied().filter(|group| Some(&group.name) != subgroup).collect();
        for lines in strata.chunk_by(|a, b| key(a.1[0], &factor) == key(b.1[0], &factor)) {
            for (key, rows) in lines {
                sheet.compared_line(0, &label(key), &entries(result, rows.iter().copied()), &write);
            }
            interaction(result, &lines[0].1).iter().for_each(|text| sheet.heading(1, text));
        }
    } else {
        for (key, rows) in strata {
            if !down.is_empty() {
                sheet.heading(0, &label(&key));
            }
            let mut lines =
                Lines { result, sheet: &mut sheet, depth: (!down.is_empty()).into(), entries: entries(result, rows) };
            method.lines(&mut lines);
            lines.comparisons();
        }
    }
    if method.is_of_all_groups() {
        let others: Vec<_> = down.into_iter().filter(|group| Some(&*group.name) != method.crossed()).collect();
        for (key, rows) in rows_by(result.rows(), &others) {
            let text = overall_test(result, rows[0], Measure::PValue);
            text.iter().for_each(|text| sheet.heading(0, format!("{} {text}", label(&key)).trim()));
        }
    }
    sheet.grid.notes.extend(totals.and_then(|totals| overall_note(&result.analysed.precision, totals)));
    sheet.finish(&[result])
}

/// "Interaction with treatment: Low dose p = 0.310; High dose p = 0.052".
fn interaction(result: Computed, rows: &[&Row]) -> Option<String> {
    let across = result.across_and_down().0;
    let said =
        |row: &&Row| Some(format!("{} {}", label(&key(row, &across)), p_phrase(Measure::InteractionPValue.of(row)?)));
    let said: Vec<_> = rows.iter().filter_map(said).collect();
    (!said.is_empty()).then(|| format!("Interaction with treatment: {}", said.join("; ")))
}

/// A test of every column stands in the label, so that it is not read as any one arm's.
fn overall_test(result: Computed, row: &Row, p_value: Measure) -> Option<String> {
    let [p, statistic, df] = [p_value, Measure::ChiSquare, Measure::Df].map(|own| result.write(row, own));
    Measure::ChiSquare
        .of(row)
        .and(p_value.of(row))
        .map(|_| format!("p, all groups: {p} (chi-square {statistic}, {df} df)"))
}

pub(super) fn summary_lines(sheet: &mut Sheet, depth: u8, entries: &Entries) {
    let pair = |first, second| {
        move |result: Computed, row: &Row| cell(format!("{}, {}", result.write(row, first), result.write(row, second)))
    };
    sheet.line(depth, "n", entries, |result, row| GridCell::new(result.write(row, Measure::N), result.opens(row)));
    sheet.line(depth, "Mean (SD)", entries, |result, row| cell(mean_and_sd(result, row)));
    sheet.line(depth, "Median", entries, |result, row| cell(result.write(row, Measure::Median)));
    sheet.line(depth, "Q1, Q3", entries, pair(Measure::Q1, Measure::Q3));
    sheet.line(depth, "Min, max", entries, pair(Measure::Min, Measure::Max));
}

impl Lines<'_> {
    pub fn has(&self, measure: Measure) -> bool {
        self.entries.iter().any(|(_, row)| measure.of(row).is_some())
    }

    pub fn cells(&mut self, text: &str, write: impl Fn(Computed, &Row) -> GridCell) {
        self.sheet.line(self.depth, text, &self.entries, write);
    }

    pub fn text(&mut self, text: &str, write: impl Fn(&Row) -> String) {
        self.cells(text, |_, row| cell(write(row)));
    }

    pub fn measure(&mut self, text: &str, measure: Measure) {
        self.cells(text, |result, row| cell(result.write(row, measure)));
    }

    /// With its interval.
    pub fn estimate(&mut self, text: &str, measure: Measure) {
        self.cells(text, |result, row| cell(result.with_interval(row, measure)));
    }

    /// The result's own counts or summary.
    pub fn usual(&mut self) {
        if !matches!(self.result.binding.plan.output, Output::Summary { .. }) {
            return self.cells("Subjects, n (%)", subjects);
        }
        summary_lines(self.sheet, self.depth, &self.entries);
        let result = self.result;
        let columns = self.entries[0].1.keys().filter_map(|name| Measure::column(name, None).zip(Measure::named(name)));
        for (column, _) in
            columns.filter(|(_, own)| matches!(own.0, Measure::Sum | Measure::GeometricMean | Measure::Percentile))
        {
            self.text(&column.label, |row| result.analysed.precision.write_column(row, &column.name));
        }
        if self.depth == 0 {
            self.sheet.grid.columns[0].heading = self.result.binding.unit.clone().unwrap_or_default();
        }
    }

    /// Notes what an abbreviation means, if a cell has it.
    pub fn explain(&mut self, short: &str, meaning: &str) {
        if self.sheet.grid.lines.iter().flat_map(|line| &line.cells[1..]).any(|cell| cell.text.contains(short)) {
            self.sheet.note(format!("{short}: {meaning}."));
        }
    }

    /// A line with nothing under the control.
    fn compared(&mut self, text: &str, write: impl Fn(&Row) -> String) {
        let (across, control) = (self.result.across_and_down().0, self.result.control());
        let is_control = |row: &Row| key(row, &across).first().and_then(Option::as_deref) == control;
        self.text(text, |row| if is_control(row) { String::new() } else { write(row) });
    }

    fn comparisons(&mut self) {
        let (result, control) = (self.result, self.result.control().unwrap_or_default());
        if let Some(effect) = result.effect().filter(|effect| self.has(effect.measure)) {
            let text = format!("{} vs {control} ({})", effect.title, result.interval_name());
            self.compared(&text, |row| difference(result, row));
        }
        if self.has(Measure::Se) {
            self.compared("SE of the difference", |row| result.write(row, Measure::Se));
        }
        if self.has(Measure::PValue) && result.control().is_some() {
            self.compared(&format!("p vs {control}"), |row| result.write(row, Measure::PValue));
        }
        let overall = overall_test(result, self.entries[0].1, Measure::OverallPValue);
        overall.iter().for_each(|text| self.sheet.heading(self.depth, text));
    }
}
