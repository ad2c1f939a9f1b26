//! The figures, each drawn for the room that it is given and also set out as a table.

mod chart;
mod counts;
mod forest;
mod liver;
mod scatter;
mod survival;
mod timeline;
mod trend;

use std::collections::BTreeSet;
use std::ops::Range;

use sage_api::{Drawing, Figure, Grid, GridCell, GridColumn, GridLine, Opens, Plot};

use crate::canvas::Canvas;
use crate::document::Table;

/// Below this, labels would leave no room for the plot.
const NARROWEST: f32 = 360.0;
const WIDEST: f32 = 2_000.0;

#[derive(Clone, Copy)]
pub struct Room {
    pub width: f32,
    /// The height that is left on the first page.
    pub first: f32,
    /// The height of each page after it.
    pub later: f32,
}

/// The whole figure in one drawing.
pub fn draw(figure: &Figure, width: f32) -> Drawing {
    let width = if width.is_nan() { NARROWEST } else { width.clamp(NARROWEST, WIDEST) };
    pages(figure, Room { width, first: f32::INFINITY, later: f32::INFINITY }).swap_remove(0)
}

/// At least one drawing. A forest plot or a timeline goes on over as many as it needs, all to one scale.
pub fn pages(figure: &Figure, room: Room) -> Vec<Drawing> {
    let (names, width) = (Names(&figure.series), room.width);
    let canvases = match &figure.plot {
        Plot::Forest { axis, lines, is_of_ratios } => forest::draw(names, axis, lines, *is_of_ratios, room),
        Plot::Scatter { across, up, points } => vec![scatter::draw(names, [across, up], points, width)],
        Plot::Survival { axis, times, curves, is_cumulative } => {
            vec![survival::draw(names, axis, times, curves, *is_cumulative, width)]
        }
        Plot::Trend { axis, visits, points } => vec![trend::draw(names, axis, visits, points, width)],
        Plot::Liver { enzyme_limit, bilirubin_limit, points, is_cholestatic } => {
            vec![liver::draw(
                names,
                liver::Limits { enzyme: *enzyme_limit, bilirubin: *bilirubin_limit, is_cholestatic: *is_cholestatic },
                points,
                width,
            )]
        }
        Plot::Timeline { lanes } => timeline::draw(lanes, room),
        Plot::Chart(own) => vec![chart::draw(names, own, width)],
        Plot::Histogram { bins } => vec![chart::histogram(bins, width)],
    };
    canvases.into_iter().map(|canvas| canvas.finish(&figure.title)).collect()
}

/// What the figure shows, for a reader of text.
pub fn tabulate(figure: &Figure) -> Grid {
    let names = Names(&figure.series);
    let grid = match &figure.plot {
        Plot::Forest { axis, lines, .. } => forest::tabulate(names, axis, lines),
        Plot::Scatter { across, up, points } => scatter::tabulate(names, [across, up], points),
        Plot::Survival { axis, times, curves, .. } => survival::tabulate(names, axis, times, curves),
        Plot::Trend { axis, visits, points } => trend::tabulate(names, axis, visits, points),
        Plot::Liver { enzyme_limit, bilirubin_limit, points, is_cholestatic } => liver::tabulate(
            names,
            liver::Limits { enzyme: *enzyme_limit, bilirubin: *bilirubin_limit, is_cholestatic: *is_cholestatic },
            points,
        ),
        Plot::Timeline { lanes } => timeline::tabulate(lanes),
        Plot::Chart(own) => chart::tabulate(names, own),
        Plot::Histogram { bins } => chart::tabulate_bins(bins),
    };
    Grid { title: figure.title.clone(), notes: figure.notes.clone(), ..grid }
}

/// The same, to stand under the figure with its title and notes.
pub fn numbers(figure: &Figure) -> Table {
    Table::from(&Grid { title: String::new(), notes: Vec::new(), ..tabulate(figure) })
}

#[derive(Clone, Copy)]
struct Names<'a>(&'a [String]);

impl<'a> Names<'a> {
    fn of(self, series: usize) -> &'a str {
        self.0.get(series).map_or("", String::as_str)
    }

    /// Each of these series once, in order, with its name.
    fn among(self, series: impl IntoIterator<Item = usize>) -> Vec<(usize, &'a str)> {
        BTreeSet::from_iter(series).into_iter().map(|series| (series, self.of(series))).collect()
    }
}

/// Draws rows over pages. `rows` gives their own height, to which `page` adds the same on every page.
fn paged(
    count: usize,
    room: Room,
    rows: impl Fn(Range<usize>) -> f32,
    page: impl Fn(Range<usize>) -> Canvas,
) -> Vec<Canvas> {
    /// A last page takes rows from the one before until it has this many.
    const FEWEST: usize = 3;
    let fixed = page(0..0).y;
    let (mut canvases, mut start, mut height) = (Vec::new(), 0, room.first);
    loop {
        let mut end = count;
        if fixed + rows(start..count) > height {
            let fitting = (start + 1..count).take_while(|end| fixed + rows(start..*end) <= height).last();
            end = fitting.unwrap_or(0).min(count.saturating_sub(FEWEST)).max(start + 1).min(count);
        }
        canvases.push(page(start..end));
        if end == count {
            return canvases;
        }
        (start, height) = (end, room.later);
    }
}

/// A heading that starts with `>` is over numbers.
fn grid(headings: &[&str], lines: impl IntoIterator<Item = GridLine>) -> Grid {
    let column = |heading: &&str| GridColumn {
        heading: heading.strip_prefix('>').unwrap_or(heading).to_owned(),
        is_numeric: heading.starts_with('>'),
        ..GridColumn::default()
    };
    Grid { columns: headings.iter().map(column).collect(), lines: lines.into_iter().collect(), ..Grid::default() }
}

fn cell(text: impl Into<String>) -> GridCell {
    GridCell::new(text, None)
}

fn opening(text: impl Into<String>, opens: Option<Opens>) -> GridCell {
    GridCell::new(text, opens)
}

/// Lines indented under a heading.
fn section(heading: &str, lines: impl IntoIterator<Item = Vec<GridCell>>) -> Vec<GridLine> {
    let indented = lines.into_iter().map(|cells| GridLine { depth: 1, cells, ..GridLine::default() });
    [GridLine { is_heading: true, cells: vec![cell(heading)], ..GridLine::default() }]
        .into_iter()
        .chain(indented)
        .collect()
}
