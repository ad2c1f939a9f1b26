//! A result as a clinical table: counts as "n (%)", and arms as columns where it holds only counts.

use sage_api::numbers::{MISSING, held};
use sage_api::{ColumnPurpose, Grid, GridCell, GridColumn, GridLine, Measure, Opens, ResultColumn, Row, Scale};
use serde_json::Value;

use super::{Rows, group_name, grouped, is_group, measure_of};
use crate::tables::overall_note;

const OVERALL: &str = "Overall";
/// Group names this long together crowd out the numbers, so the outer ones become titles.
const TITLES_FROM_LETTERS: usize = 24;
const WIDE_LISTING: usize = 7;

struct Layout<'a> {
    result: &'a Rows<'a>,
    /// Less those that stand in another's cells.
    columns: Vec<&'a ResultColumn>,
    numerator: Option<Measure>,
    /// Whether every row's percent is of the overall denominator.
    shares_denominator: bool,
    visits: Vec<String>,
}

pub(super) fn of(result: &Rows) -> Grid {
    let (rows, numerator) = (result.rows, result.numerator());
    let repeats_n = result.has(Measure::N) && rows.iter().all(|row| Measure::Subjects.of(row) == Measure::N.of(row));
    let is_folded = |column: &&ResultColumn| match measure_of(column) {
        Some(Measure::Percent) => numerator.is_some(),
        Some(Measure::Subjects) => repeats_n,
        _ => false,
    };
    let overall = result.totals.and_then(|totals| Measure::Denominator.of(totals));
    let layout = Layout {
        result,
        columns: result.columns.iter().copied().filter(|column| !is_folded(column)).collect(),
        numerator,
        shares_denominator: numerator.is_some()
            && rows.len() > 1
            && rows.iter().all(|row| Measure::Denominator.of(row) == overall),
        visits: result.visits(),
    };
    let mut grid = layout.by_arm().unwrap_or_else(|| layout.flat());
    let has_overall =
        grid.lines.iter().any(|line| line.is_total) || grid.columns.iter().any(|own| own.heading == OVERALL);
    grid.notes.extend(result.totals.filter(|_| !has_overall).and_then(|own| overall_note(&result.precision, own)));
    grid
}

fn line(cells: impl IntoIterator<Item = GridCell>) -> GridLine {
    GridLine { cells: cells.into_iter().collect(), ..GridLine::default() }
}

fn numeric(heading: String, aside: Option<GridCell>) -> GridColumn {
    GridColumn { heading, aside, is_numeric: true, ..GridColumn::default() }
}

/// All the groups but the one that changes from row to row, if their names are long and each makes one run.
fn titles<'a>(rows: &[&Row], groups: &[&'a ResultColumn]) -> Vec<&'a ResultColumn> {
    let letters = |group: &&ResultColumn| rows.iter().map(|row| group_name(row, &[group]).chars().count()).max();
    if groups.len() < 2 || groups.iter().filter_map(letters).sum::<usize>() < TITLES_FROM_LETTERS {
        return Vec::new();
    }
    let mut outers = groups.iter().map(|inner| groups.iter().copied().filter(|own| own != inner).collect::<Vec<_>>());
    let makes_runs = |outer: &Vec<&ResultColumn>| {
        let runs = rows.chunk_by(|a, b| group_name(a, outer) == group_name(b, outer)).count();
        runs == grouped(rows.iter().copied(), outer).len() && runs * 5 <= rows.len() * 4
    };
    outers.find(makes_runs).unwrap_or_default()
}

impl Layout<'_> {
    fn is_numerator(&self, column: &ResultColumn) -> bool {
        self.numerator.is_some() && measure_of(column) == self.numerator
    }

    /// A row's denominator, to stand in a heading.
    fn size(&self, row: &Row, named_by: &[&ResultColumn]) -> Option<GridCell> {
        let unit = self.numerator.filter(|own| *own != Measure::Subjects).map(|own| format!(" {}", own.name()));
        let text = format!("N = {}{}", Measure::Denominator.of(row)?, unit.unwrap_or_default());
        Some(GridCell::new(text, self.result.opens(row, Measure::Denominator, named_by)))
    }

    fn cell(&self, column: &ResultColumn, row: &Row) -> GridCell {
        let (result, value) = (self.result, row.get(&column.name));
        if is_group(column) {
            let text = group_name(row, &[column]);
            let visit =
                self.visits.iter().position(|own| *own == text).filter(|_| column.purpose == ColumnPurpose::Visit);
            return GridCell { rank: visit.map(|place| place as f64), ..GridCell::new(text, None) };
        }
        let Some(measure) = measure_of(column) else {
            let is_subject = column.purpose == ColumnPurpose::SubjectId && value.is_some_and(|own| !own.is_null());
            let opens = if result.is_planned { Opens::Subject } else { Opens::Profile };
            return GridCell::new(held(value), is_subject.then(|| opens(held(value))));
        };
        let is_unreached =
            result.has(Measure::Censored) && Measure::Subjects.count(row) > 0 && measure.of(row).is_none();
        if measure == Measure::Median && is_unreached {
            return GridCell { rank: Some(f64::MAX), ..GridCell::new("Not reached", None) };
        }
        let (text, share) =
            (result.precision.write_column(row, &column.name), || result.precision.write(row, Measure::Percent));
        let text = match Measure::Percent.of(row) {
            Some(_) if measure == Measure::Percent => text + "%",
            Some(_) if self.is_numerator(column) => format!("{text} ({}%)", share()),
            _ => text,
        };
        let rank = measure.of(row).filter(|_| measure.scale() != Scale::Count);
        GridCell { rank, ..GridCell::new(text, result.opens(row, measure, &result.groups)) }
    }

    fn heading(&self, column: &ResultColumn) -> GridColumn {
        let aside = if self.is_numerator(column) { Some("n (%)") } else { column.unit.as_deref() };
        let has_numbers = || self.result.rows.iter().any(|row| row.get(&column.name).is_some_and(Value::is_number));
        GridColumn {
            is_numeric: column.purpose == ColumnPurpose::Measure || !is_group(column) && has_numbers(),
            ..numeric(column.label.clone(), aside.map(|aside| GridCell::new(aside, None)))
        }
    }

    /// A wide listing's long text that is the same in every row, such as the name of its one lab test.
    fn constant(&self) -> Option<&ResultColumn> {
        let rows = self.result.rows;
        let is_constant = |column: &&ResultColumn| {
            let first = rows[0].get(&column.name);
            let is_long = first.and_then(Value::as_str).is_some_and(|text| text.len() >= TITLES_FROM_LETTERS);
            column.purpose == ColumnPurpose::Detail && is_long && rows.iter().all(|row| row.get(&column.name) == first)
        };
        self.columns.iter().copied().filter(|_| rows.len() > 1 && self.columns.len() >= WIDE_LISTING).find(is_constant)
    }

    fn flat(&self) -> Grid {
        let Rows { rows, totals, groups, .. } = self.result;
        let is_shared =
            |column: &ResultColumn| self.shares_denominator && measure_of(column) == Some(Measure::Denominator);
        let shown: Vec<_> = self.columns.iter().copied().filter(|column| !is_shared(column)).collect();
        let titles =
            if groups.is_empty() { Vec::from_iter(self.constant()) } else { titles(&Vec::from_iter(*rows), groups) };
        let heading =
            |column: &&ResultColumn| match totals.filter(|_| self.shares_denominator && self.is_numerator(column)) {
                Some(totals) => numeric(format!("{}, n (%)", column.label), self.size(totals, &[])),
                None => GridColumn { is_title: titles.contains(column), ..self.heading(column) },
            };
        let total = totals.filter(|_| !groups.is_empty() && rows.len() > 1).map(|totals| {
            let cell = |column: &&ResultColumn| match measure_of(column) {
                Some(_) if totals.contains_key(&column.name) => self.cell(column, totals),
                _ => GridCell::new(if *column == groups[0] { OVERALL } else { "" }, None),
            };
            GridLine { is_total: true, ..line(shown.iter().map(cell)) }
        });
        let lines = rows.iter().map(|row| line(shown.iter().map(|column| self.cell(column, row))));
        Grid {
            columns: shown.iter().map(heading).collect(),
            lines: lines.chain(total).collect(),
            is_sortable: true,
            ..Grid::default()
        }
    }

    fn by_arm(&self) -> Option<Grid> {
        let Rows { rows, totals, groups, .. } = self.result;
        let arm = *groups.iter().find(|column| column.purpose == ColumnPurpose::Arm)?;
        let is_size =
            |column: &ResultColumn| self.numerator.is_some() && measure_of(column) == Some(Measure::Denominator);
        let values: Vec<_> = self.columns.iter().copied().filter(|own| !is_group(own) && !is_size(own)).collect();
        let are_counts = values.iter().all(|value| measure_of(value).is_some_and(|own| own.scale() == Scale::Count));
        let arms = grouped(*rows, &[arm]);
        // The study's N under an arm's name would be read as the arm's.
        let is_misread = self.shares_denominator && arms.len() > 1;
        if values.is_empty()
            || !are_counts
            || rows.is_empty()
            || grouped(*rows, groups).len() < rows.len()
            || is_misread
        {
            return None;
        }
        let has_one_size = arms
            .iter()
            .all(|own| own.iter().all(|row| Measure::Denominator.of(row) == Measure::Denominator.of(own[0])));
        let over = |row: &Row| numeric(group_name(row, &[arm]), self.size(row, &[arm]).filter(|_| has_one_size));
        let form = if has_one_size { "n (%)" } else { "n/N (%)" };
        let label = |value: &ResultColumn| {
            if self.is_numerator(value) { format!("{}, {form}", value.label) } else { value.label.clone() }
        };

        let others: Vec<_> = groups.iter().copied().filter(|column| *column != arm).collect();
        if others.is_empty() {
            let totals = totals.filter(|_| arms.len() > 1);
            let overall = totals.map(|totals| numeric(OVERALL.to_owned(), self.size(totals, &[])));
            let line = |value: &&ResultColumn| {
                let cells = rows.iter().chain(totals).map(|row| self.cell(value, row));
                line([GridCell::new(label(value), None)].into_iter().chain(cells))
            };
            let columns = [self.heading(arm)].into_iter().chain(rows.iter().map(over)).chain(overall).collect();
            return Some(Grid { columns, lines: values.iter().map(line).collect(), ..Grid::default() });
        }

        let lines = grouped(*rows, &others);
        let titles = titles(&lines.iter().map(|own| own[0]).collect::<Vec<_>>(), &others);
        let named =
            others.iter().map(|column| GridColumn { is_title: titles.contains(column), ..self.heading(column) });
        let each = || arms.iter().flat_map(|own| values.iter().map(|value| (own[0], *value)));
        let counted = each().map(|(first, value)| {
            let is_obvious =
                value == values[0] && self.is_numerator(value) && self.numerator == Some(Measure::Subjects);
            let heading = if is_obvious { form.to_owned() } else { label(value) };
            GridColumn { over: Some(over(first).into()), ..numeric(heading, None) }
        });
        let line = |own: &Vec<&Row>| {
            let counts =
                each().map(|(first, value)| match own.iter().find(|row| row.get(&arm.name) == first.get(&arm.name)) {
                    None => GridCell::new(MISSING, None),
                    Some(row) if !has_one_size && self.is_numerator(value) => self.fraction(value, row),
                    Some(row) => self.cell(value, row),
                });
            line(others.iter().map(|column| self.cell(column, own[0])).chain(counts))
        };
        Some(Grid {
            columns: named.chain(counted).collect(),
            lines: lines.iter().map(line).collect(),
            is_sortable: true,
            ..Grid::default()
        })
    }

    /// "3/6 (50.0%)".
    fn fraction(&self, value: &ResultColumn, row: &Row) -> GridCell {
        let mut cell = self.cell(value, row);
        cell.text.insert_str(
            cell.text.find(' ').unwrap_or(cell.text.len()),
            &format!("/{}", Measure::Denominator.count(row)),
        );
        let denominator_opens = self.result.opens(row, Measure::Denominator, &self.result.groups);
        GridCell { rank: Measure::Percent.of(row), denominator_opens, ..cell }
    }
}
