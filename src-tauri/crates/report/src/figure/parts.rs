//! What the figures share: their room on a page, the names of their series, and the cells of their tables.

use std::collections::BTreeSet;
use std::ops::Range;

use sage_api::{Grid, GridCell, GridColumn, GridLine, Opens};

use crate::canvas::Canvas;

#[derive(Clone, Copy)]
pub struct Room {
    pub width: f32,
    /// The height that is left on the first page.
    pub first: f32,
    /// The height of each page after it.
    pub later: f32,
}

#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a [String]);

impl<'a> Names<'a> {
    pub fn of(self, series: usize) -> &'a str {
        self.0.get(series).map_or("", String::as_str)
    }

    /// Each of these series once, in order, with its name.
    pub fn among(self, series: impl IntoIterator<Item = usize>) -> Vec<(usize, &'a str)> {
        BTreeSet::from_iter(series).into_iter().map(|series| (series, self.of(series))).collect()
    }
}

/// Draws rows over pages. `rows` gives their own height, to which `page` adds the same on every page.
pub fn paged(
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
pub fn grid(headings: &[&str], lines: impl IntoIterator<Item = GridLine>) -> Grid {
    let column = |heading: &&str| GridColumn {
        heading: heading.strip_prefix('>').unwrap_or(heading).to_owned(),
        is_numeric: heading.starts_with('>'),
        ..GridColumn::default()
    };
    Grid { columns: headings.iter().map(column).collect(), lines: lines.into_iter().collect(), ..Grid::default() }
}

pub fn cell(text: impl Into<String>) -> GridCell {
    GridCell::new(text, None)
}

pub fn opening(text: impl Into<String>, opens: Option<Opens>) -> GridCell {
    GridCell::new(text, opens)
}

/// Lines indented under a heading.
pub fn section(heading: &str, lines: impl IntoIterator<Item = Vec<GridCell>>) -> Vec<GridLine> {
    let indented = lines.into_iter().map(|cells| GridLine { depth: 1, cells, ..GridLine::default() });
    [GridLine { is_heading: true, cells: vec![cell(heading)], ..GridLine::default() }]
        .into_iter()
        .chain(indented)
        .collect()
}
