//! The table and chart of a result that has no statistics. They come of a response alone, so a stored one has them too.

mod chart;
mod table;

use sage_api::numbers::held;
use sage_api::{
    Bin, ColumnPurpose, DrillPart, Exhibit, Figure, Grid, GridCell, GridColumn, GridLine, Measure, Opens, Plot,
    Precision, Response, ResultColumn, Row,
};
use sage_plan::{Rank, Reading, Tally, Unit};

use crate::rows::NUMBER;

const MOST_RECORDS_ACROSS: usize = 3;

/// A response's rows, and what its columns are for.
struct Rows<'a> {
    rows: &'a [Row],
    totals: Option<&'a Row>,
    /// The count that was asked for comes before the other measures.
    columns: Vec<&'a ResultColumn>,
    groups: Vec<&'a ResultColumn>,
    /// Whether a plan made it, so that its counts can be opened.
    is_planned: bool,
    precision: Precision,
}

fn is_group(column: &ResultColumn) -> bool {
    matches!(column.purpose, ColumnPurpose::Arm | ColumnPurpose::Visit | ColumnPurpose::Group)
}

fn measure_of(column: &ResultColumn) -> Option<Measure> {
    Measure::named(&column.name).map(|own| own.0).filter(|_| column.purpose == ColumnPurpose::Measure)
}

fn group_name(row: &Row, columns: &[&ResultColumn]) -> String {
    let name = |column: &&ResultColumn| {
        row.get(&column.name)
            .filter(|value| !value.is_null())
            .map_or_else(|| "Missing".to_owned(), |own| held(Some(own)))
    };
    columns.iter().map(name).collect::<Vec<_>>().join(" · ")
}

/// Rows that agree in these columns, in the order in which they first came.
fn grouped<'a>(rows: impl IntoIterator<Item = &'a Row>, columns: &[&ResultColumn]) -> Vec<Vec<&'a Row>> {
    let (mut places, mut groups) = (std::collections::HashMap::new(), Vec::<Vec<_>>::new());
    for row in rows {
        let key: Vec<_> = columns.iter().map(|column| row.get(&column.name)).collect();
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}

/// A count of events or sites comes with its subjects too.
fn asked_counts(response: &Response) -> &'static [Measure] {
    let reading =
        response.methodology.as_ref().and_then(|how| serde_json::from_value::<Reading>(how.reading.clone()?).ok());
    match reading.map(|reading| (reading.measure, reading.top.map(|top| top.by))) {
        Some((sage_plan::Measure::Distinct(_), _)) => &[Measure::Sites, Measure::Terms],
        Some(
            (sage_plan::Measure::Count(_), Some(Rank::Tally(Tally::Records)))
            | (sage_plan::Measure::Count(Unit::Records), None),
        ) => &[Measure::Events, Measure::Records],
        _ => &[],
    }
}

impl<'a> Rows<'a> {
    fn new(columns: &'a [ResultColumn], rows: &'a [Row]) -> Self {
        let groups = columns.iter().filter(|column| is_group(column)).collect();
        Self {
            rows,
            totals: None,
            columns: columns.iter().collect(),
            groups,
            is_planned: false,
            precision: Precision::of(rows),
        }
    }

    fn has(&self, measure: Measure) -> bool {
        self.first_of(&[measure]).is_some()
    }

    /// The first of these that it has.
    fn first_of(&self, measures: &[Measure]) -> Option<Measure> {
        measures.iter().copied().find(|own| self.columns.iter().any(|column| measure_of(column) == Some(*own)))
    }

    /// The count that `percent` is a share of `denominator`.
    fn numerator(&self) -> Option<Measure> {
        let has_share = self.has(Measure::Denominator) && self.has(Measure::Percent);
        self.first_of(&[Measure::Subjects, Measure::Events, Measure::Records]).filter(|_| has_share)
    }

    /// What lists that which a row's count is of.
    fn opens(&self, row: &Row, measure: Measure, named_by: &[&ResultColumn]) -> Option<Opens> {
        let part = match measure {
            Measure::Denominator => Some(DrillPart::Denominator),
            Measure::Censored => Some(DrillPart::Censored),
            Measure::Events if self.has(Measure::Censored) => Some(DrillPart::Events),
            Measure::Events | Measure::Records => Some(DrillPart::Records),
            Measure::N if Measure::N.of(row) != Measure::Subjects.of(row) => Some(DrillPart::Records),
            _ => None,
        };
        let keys = named_by.iter().filter_map(|column| Some((column.name.clone(), row.get(&column.name)?.clone())));
        let part = part.map(|part| (NUMBER.to_owned(), serde_json::json!(part)));
        let can_open = self.is_planned && measure.scale() == sage_api::Scale::Count && measure.count(row) > 0;
        can_open.then(|| Opens::Subjects(keys.chain(part).collect()))
    }

    /// The visits in time order, which their names need not sort into. Each group lists its own visits in that order but
    /// may lack some, so a visit that is new goes after the one that its group listed before it.
    fn visits(&self) -> Vec<String> {
        let (visit, others): (Vec<_>, Vec<_>) = self.groups.iter().partition(|own| own.purpose == ColumnPurpose::Visit);
        let mut series = if visit.is_empty() { Vec::new() } else { grouped(self.rows, &others) };
        series.sort_by_key(|own| std::cmp::Reverse(own.len()));
        let mut order = Vec::new();
        for own in series {
            let mut next = 0;
            for name in own.iter().map(|row| group_name(row, &visit[..1])) {
                let known = order.iter().position(|known| *known == name);
                if known.is_none() {
                    order.insert(next, name);
                }
                next = known.unwrap_or(next) + 1;
            }
        }
        order
    }
}

/// `arms` are the study's, so that each keeps its colour, and `bins` are of the values that a one-row summary is of.
pub fn lay_out(response: &Response, arms: &[String], bins: Vec<Bin>) -> Vec<Exhibit> {
    let Some(data) = &response.data else { return Vec::new() };
    let is_planned = response.methodology.as_ref().is_some_and(|how| how.plan.is_some());
    let mut rows = Rows { totals: response.totals.as_ref(), is_planned, ..Rows::new(&response.columns, data) };
    let asked = asked_counts(response);
    if !asked.is_empty() {
        rows.columns.sort_by_key(|column| measure_of(column).map(|own| !asked.contains(&own)));
    }
    let mut figures = chart::panels(&rows, arms);
    if !bins.is_empty() {
        let unit = response.columns.iter().find_map(|column| column.unit.as_ref());
        let title = chart::with_unit("Distribution of the values", unit);
        figures.push(Figure { title, series: Vec::new(), plot: Plot::Histogram { bins }, notes: Vec::new() });
    }
    // A trend is read from its lines, which its long table would push out of view.
    let leads =
        matches!(&figures[..], [Figure { plot: Plot::Chart(own), .. }] if own.form == sage_api::ChartForm::Lines);
    let mut exhibits: Vec<_> = figures.into_iter().map(Exhibit::Figure).collect();
    exhibits.insert(usize::from(leads), Exhibit::Table(table::of(&rows)));
    exhibits
}

/// A dataset's rows, each column over its variable's name.
pub fn listed_rows(columns: &[ResultColumn], rows: &[Row]) -> Grid {
    let mut grid = table::of(&Rows::new(columns, rows));
    for (shown, column) in grid.columns.iter_mut().zip(columns) {
        (shown.aside, shown.is_title) = (Some(GridCell::new(&column.name, None)), false);
    }
    grid
}

/// A few wide records read better down the page, one column each.
pub fn upright(grid: &mut Grid) {
    if !(1..=MOST_RECORDS_ACROSS).contains(&grid.lines.len()) {
        return;
    }
    let line = |(place, column): (usize, &GridColumn)| {
        let texts = [&column.heading].into_iter().chain(grid.lines.iter().map(|line| &line.cells[place].text));
        GridLine { cells: texts.map(|text| GridCell::new(text, None)).collect(), ..GridLine::default() }
    };
    let headings = ["Variable".to_owned()].into_iter().chain((1..=grid.lines.len()).map(|own| format!("Record {own}")));
    *grid = Grid {
        columns: headings.map(|heading| GridColumn { heading, ..GridColumn::default() }).collect(),
        lines: grid.columns.iter().enumerate().map(line).collect(),
        ..Grid::default()
    };
}
