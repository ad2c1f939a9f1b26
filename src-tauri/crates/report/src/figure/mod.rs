//! The figures, each drawn for the room that it is given and also set out as a table.

mod chart;
mod counts;
mod forest;
mod liver;
mod parts;
mod scatter;
mod survival;
mod timeline;
mod trend;

use parts::Names;
pub use parts::Room;
use sage_api::{Drawing, Figure, Grid, Plot};

use crate::document::Table;

/// Below this, labels would leave no room for the plot.
const NARROWEST: f32 = 360.0;
const WIDEST: f32 = 2_000.0;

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
