//! A table with a column for each arm, then one for each comparison with the control.

use sage_api::numbers::MISSING;
use sage_api::{DrillPart, Grid, GridCell, GridColumn, GridLine, Measure, Opens, Precision, Row, Scale};
use sage_plan::algebra::{Group, Output};

use crate::Computed;
use crate::rows::{Key, NUMBER, PART, key, label, rows_by};

/// With more comparisons than this, each p-value shares its difference's cell.
const MOST_P_COLUMNS: usize = 2;

pub fn cell(text: impl Into<String>) -> GridCell {
    GridCell::new(text, None)
}

pub fn column(heading: impl Into<String>, aside: Option<GridCell>) -> GridColumn {
    GridColumn { heading: heading.into(), aside, is_numeric: true, ..GridColumn::default() }
}

pub struct Sheet {
    pub grid: Grid,
    /// With an empty key for the column of all subjects.
    arms: Vec<Key>,
    compared: Vec<Key>,
    has_overall_test: bool,
}

/// A line's row in each column, with the result that it is from.
pub type Entries<'a> = Vec<(Computed<'a>, &'a Row)>;

pub type Part<'a> = (&'a Entries<'a>, &'a dyn Fn(Computed, &Row) -> GridCell);

pub fn entries<'a>(result: Computed<'a>, rows: impl IntoIterator<Item = &'a Row>) -> Entries<'a> {
    rows.into_iter().map(|row| (result, row)).collect()
}

fn column_of((result, row): &(Computed, &Row)) -> Key {
    key(row, &result.across_and_down().0)
}

fn in_order(groups: &[&Group], key: &Key) -> Vec<usize> {
    let place = |(group, value): (&&Group, &Option<String>)| {
        group.order.iter().position(|known| Some(known) == value.as_ref()).unwrap_or(usize::MAX)
    };
    groups.iter().zip(key).map(place).collect()
}

impl Sheet {
    /// A column for each group of `whole`, under its N where every line shares one.
    pub fn new(corner: &str, whole: Computed, has_total: bool) -> Self {
        let (across, down) = whole.across_and_down();
        let mut arms = rows_by(whole.rows(), &across);
        arms.sort_by_key(|(key, _)| in_order(&across, key));
        let has_sizes = matches!(whole.binding.plan.output, Output::Count { .. })
            && down.iter().all(|group| !group.splits_denominator);
        let size = |key: &[Option<String>], size: u64| {
            let groups = across.iter().zip(key).map(|(group, value)| (group.name.clone(), value.clone().into()));
            let row = [
                (PART.to_owned(), serde_json::Value::Null),
                (NUMBER.to_owned(), serde_json::json!(DrillPart::Denominator)),
            ]
            .into_iter()
            .chain(groups)
            .collect();
            has_sizes.then(|| GridCell::new(format!("N = {size}"), Some(Opens::Subjects(row))))
        };
        let heading = |key: &Key| if key.is_empty() { "All subjects".to_owned() } else { label(key) };
        let mut columns = vec![GridColumn { heading: corner.to_owned(), ..GridColumn::default() }];
        columns.extend(
            arms.iter().map(|(key, rows)| column(heading(key), size(key, Measure::Denominator.count(rows[0])))),
        );
        let total = arms.iter().map(|(_, rows)| Measure::Denominator.count(rows[0])).sum();
        let mut arms: Vec<_> = arms.into_iter().map(|(key, _)| key).collect();
        if has_total && arms.len() > 1 {
            // Groups that are made of cases may overlap, and leave subjects out.
            if across.iter().all(|group| matches!(group.key, sage_plan::algebra::Key::Value(_))) {
                columns.push(column("Total", size(&[], total)));
                arms.push(Vec::new());
            }
        }
        Self { grid: Grid { columns, ..Grid::default() }, arms, compared: Vec::new(), has_overall_test: false }
    }

    /// Gives each arm several columns, which [`Self::split_line`] fills.
    pub fn split(mut self, headings: &[String]) -> Self {
        let under = |arm: GridColumn| {
            headings.iter().map(move |own| GridColumn { over: Some(arm.clone().into()), ..column(own, None) })
        };
        let arms = self.grid.columns.split_off(1);
        self.grid.columns.extend(arms.into_iter().flat_map(under));
        self
    }

    /// Adds the columns for the comparisons that these results make.
    pub fn comparing(mut self, results: &[Computed]) -> Self {
        let made = results.iter().flat_map(|result| {
            let effect = result.effect();
            entries(
                *result,
                result.rows().iter().filter(move |row| effect.and_then(|own| own.measure.of(row)).is_some()),
            )
        });
        let made: Vec<_> = made.collect();
        self.compared =
            self.arms.iter().filter(|arm| made.iter().any(|entry| column_of(entry) == **arm)).cloned().collect();
        if let Some((result, effect)) = made.first().and_then(|(result, _)| Some((result, result.effect()?))) {
            let has_p_columns = self.compared.len() <= MOST_P_COLUMNS;
            for arm in &self.compared {
                let heading = format!("{} vs {}", label(arm), result.control().unwrap_or_default());
                let aside =
                    format!("{} ({}){}", effect.title, result.interval_name(), if has_p_columns { "" } else { ", p" });
                self.grid.columns.push(column(heading, Some(cell(aside))));
                self.grid.columns.extend(has_p_columns.then(|| column("p", None)));
            }
        }
        self.has_overall_test =
            results.iter().any(|result| result.analysed.added.iter().any(|name| name == Measure::OverallPValue.name()))
                && self.compared.len() > 1;
        self.grid.columns.extend(self.has_overall_test.then(|| column("p", Some(cell("All groups")))));
        self
    }

    pub fn heading(&mut self, depth: u8, text: &str) {
        self.grid.lines.push(GridLine { depth, is_heading: true, cells: vec![cell(text)], is_total: false });
    }

    /// A line with one text for each arm, and no comparison.
    pub fn line(
        &mut self,
        depth: u8,
        text: &str,
        entries: &Entries,
        write: impl Fn(Computed, &Row) -> GridCell,
    ) -> &mut GridLine {
        self.split_line(depth, text, &[(entries, &write)], &Vec::new())
    }

    /// The same, with each arm's comparison with the control.
    pub fn compared_line(
        &mut self,
        depth: u8,
        text: &str,
        entries: &Entries,
        write: impl Fn(Computed, &Row) -> GridCell,
    ) -> &mut GridLine {
        self.split_line(depth, text, &[(entries, &write)], entries)
    }

    /// A line with each of `parts` under each arm, and then the comparisons that `entries` make.
    pub fn split_line(&mut self, depth: u8, text: &str, parts: &[Part], entries: &Entries) -> &mut GridLine {
        let of_arm = |arm: &Key, (entries, write): &Part| {
            let entry = entries.iter().find(|entry| column_of(entry) == *arm);
            entry.map_or_else(|| cell(MISSING), |(result, row)| write(*result, row))
        };
        let own = self.arms.iter().flat_map(|arm| parts.iter().map(|part| of_arm(arm, part)));
        let cells: Vec<_> = [cell(text)].into_iter().chain(own).collect();
        let mut comparisons = Vec::new();
        // Differences between zeros would only bury those that matter.
        let has_anyone = entries.iter().any(|(_, row)| Measure::Subjects.count(row) > 0);
        for arm in &self.compared {
            let entry =
                entries.iter().find(|entry| has_anyone && column_of(entry) == *arm && entry.0.control().is_some());
            let (difference, p) = entry
                .map(|(result, row)| (difference(*result, row), result.write(row, Measure::PValue)))
                .unwrap_or_default();
            if self.compared.len() <= MOST_P_COLUMNS {
                comparisons.extend([cell(difference), cell(p)]);
            } else {
                comparisons.push(cell(if p.is_empty() || p == MISSING {
                    difference
                } else {
                    format!("{difference}, {p}")
                }));
            }
        }
        if self.has_overall_test {
            comparisons.push(cell(
                entries.first().map(|(result, row)| result.write(row, Measure::OverallPValue)).unwrap_or_default(),
            ));
        }
        self.grid.lines.push_mut(GridLine { depth, cells: [cells, comparisons].concat(), ..GridLine::default() })
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.grid.notes.contains(&note) {
            self.grid.notes.push(note);
        }
    }

    /// The table, with the methods of these results as its last notes.
    pub fn finish(mut self, results: &[Computed]) -> Grid {
        results.iter().flat_map(|result| &result.analysed.methods).for_each(|method| self.note(method));
        self.grid
    }
}

pub fn difference(result: Computed, row: &Row) -> String {
    result.effect().map(|effect| result.with_interval_like(row, effect.measure, effect.like)).unwrap_or_default()
}

/// The measures over all groups together, for a table that has no line for them.
pub fn overall_note(precision: &Precision, totals: &Row) -> Option<String> {
    let said = totals.iter().filter(|(_, value)| !value.is_null()).filter_map(|(name, _)| {
        let (measure, label) = (Measure::named(name)?.0, Measure::column(name, None)?.label);
        (measure != Measure::Subjects || Measure::N.of(totals) != measure.of(totals)).then_some(())?;
        let value = precision.write_column(totals, name);
        Some(if measure.scale() == Scale::Percent { format!("{value}%") } else { format!("{label} {value}") })
    });
    Some(said.collect::<Vec<_>>().join(", ")).filter(|said| !said.is_empty()).map(|said| format!("Overall: {said}."))
}

/// "12 (14.0)", or "12/86 (14.0)" where the lines do not share their denominators.
pub fn subjects(result: Computed, row: &Row) -> GridCell {
    let is_fraction = result.across_and_down().1.iter().any(|group| group.splits_denominator);
    if is_fraction { fraction(result, row) } else { with_percent(result, row, "") }
}

pub fn fraction(result: Computed, row: &Row) -> GridCell {
    with_percent(result, row, &format!("/{}", Measure::Denominator.count(row)))
}

fn with_percent(result: Computed, row: &Row, of: &str) -> GridCell {
    let text = match Measure::Subjects.count(row) {
        0 => format!("0{of}"),
        hits => format!("{hits}{of} ({})", result.write(row, Measure::Percent)),
    };
    GridCell::new(text, result.opens(row))
}

/// The most by which any arm's risk is above the control's.
pub fn excess<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Option<f64> {
    rows.into_iter().filter_map(|row| Measure::RiskDifference.of(row)).reduce(f64::max)
}

/// Puts the largest excess first, and otherwise keeps the order.
pub fn by_excess<T>(items: &mut [T], excess: impl Fn(&T) -> Option<f64>) {
    items.sort_by(|a, b| excess(b).unwrap_or(f64::MIN).total_cmp(&excess(a).unwrap_or(f64::MIN)));
}

pub fn mean_and_sd(result: Computed, row: &Row) -> String {
    format!("{} ({})", result.write(row, Measure::Mean), result.write(row, Measure::Sd))
}

/// "2.50 (5.80) [79]".
pub fn mean_sd_and_n(result: Computed, row: &Row) -> GridCell {
    GridCell::new(format!("{} [{}]", mean_and_sd(result, row), Measure::N.count(row)), result.opens(row))
}
