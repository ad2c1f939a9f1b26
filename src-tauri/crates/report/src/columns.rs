//! How wide a table's columns are, in what size of type, and which way up the page.

use crate::document::{Block, Column, Table};
use crate::font::widest;
use crate::font::{Style, Typeface};

pub const MARGIN: f32 = 42.0;
/// A4, in points.
const SHORT_SIDE: f32 = 595.0;
const LONG_SIDE: f32 = 842.0;
const FOOT: f32 = 52.0;

pub fn size(is_landscape: bool) -> (f32, f32) {
    if is_landscape { (LONG_SIDE, SHORT_SIDE) } else { (SHORT_SIDE, LONG_SIDE) }
}

pub fn text_width(is_landscape: bool) -> f32 {
    size(is_landscape).0 - 2.0 * MARGIN
}

pub fn text_height(is_landscape: bool) -> f32 {
    size(is_landscape).1 - MARGIN - FOOT
}

/// On each side of a cell's text.
pub const ACROSS: f32 = 3.5;
pub const INDENT: f32 = 9.0;
const WIDEST_WORD: f32 = 180.0;
/// A heading with more lines than this widens its column, so that it leaves room for rows.
const MOST_HEADING_LINES: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Setting {
    pub is_landscape: bool,
    pub size: f32,
    /// Text wider than this wraps rather than take the next setting: in the first column, and in the others.
    comfortable: (f32, f32),
    /// The share of the page beyond which the columns would look crowded.
    fullest: f32,
}

/// From the most wanted.
const SETTINGS: [Setting; 4] = [
    Setting { is_landscape: false, size: 8.0, comfortable: (150.0, 90.0), fullest: 0.93 },
    Setting { is_landscape: false, size: 7.0, comfortable: (110.0, 70.0), fullest: 1.0 },
    Setting { is_landscape: true, size: 8.0, comfortable: (150.0, 90.0), fullest: 0.93 },
    Setting { is_landscape: true, size: 7.0, comfortable: (110.0, 40.0), fullest: 1.0 },
];

impl Default for Setting {
    fn default() -> Self {
        SETTINGS[0]
    }
}

impl Setting {
    /// Rises through [`SETTINGS`].
    pub fn rank(self) -> (bool, bool) {
        (self.is_landscape, self.size < SETTINGS[0].size)
    }

    pub fn style(self, is_bold: bool) -> Style {
        Style::new(if is_bold { Typeface::Bold } else { Typeface::Regular }, self.size)
    }
}

/// A column with its cells, the least width that reads well, and the width at which nothing wraps.
#[derive(Clone)]
pub struct Measured<'a> {
    pub column: &'a Column,
    pub cells: Vec<&'a str>,
    /// Whether its cells are indented by their rows' levels.
    pub is_first: bool,
    least: f32,
    most: f32,
}

fn measure<'a>(
    table: &Table,
    column: &'a Column,
    cells: Vec<&'a str>,
    is_first: bool,
    setting: Setting,
) -> Measured<'a> {
    let (mut line, mut word) = (0.0_f32, 0.0_f32);
    for (row, cell) in cells.iter().enumerate().filter(|(row, _)| !table.is_banner(*row)) {
        let level = table.level(row);
        let (style, indent) =
            (setting.style(level.is_heading), if is_first { INDENT * f32::from(level.depth) } else { 0.0 });
        let own = indent + widest(style, cell.lines());
        line = line.max(own);
        word = if own > word { word.max(indent + widest(style, cell.split_whitespace())) } else { word };
    }
    let ((over, own), bold) = (column.parts(), setting.style(true));
    let spanned = table.columns.iter().filter(|other| other.parts().0 == over).count().max(1) as f32;
    let heading = widest(bold, own.lines());
    let heading_word = widest(bold, own.split_whitespace()).max(heading / MOST_HEADING_LINES);
    let heading_word = heading_word.max(widest(bold, over.split_whitespace()) / spanned);
    let comfortable = match (column.is_numeric, is_first) {
        (true, _) => WIDEST_WORD,
        (false, true) => setting.comfortable.0,
        (false, false) => setting.comfortable.1,
    };
    let least = line.min(comfortable).max(word.max(heading_word).min(WIDEST_WORD));
    let most = if column.is_numeric { line.max(heading / 1.7) } else { line.max(heading) };
    let padded = |width: f32| width + 2.0 * ACROSS + 0.5;
    Measured { column, cells, is_first, least: padded(least), most: padded(most.min(text_width(true))) }
}

fn least(columns: &[Measured]) -> f32 {
    columns.iter().map(|column| column.least).sum()
}

/// The first setting from `best` on that the table fits, or else the last.
fn choose(table: &Table, best: Setting) -> (Setting, Vec<Measured<'_>>) {
    let measured = |setting: Setting| {
        let columns = table.columns.iter().enumerate().map(|(place, column)| {
            measure(table, column, table.rows.iter().map(|row| row[place].as_str()).collect(), place == 0, setting)
        });
        (setting, columns.collect::<Vec<_>>())
    };
    let [others @ .., last] = SETTINGS;
    let mut tried = others.into_iter().filter(|setting| setting.rank() >= best.rank()).map(measured);
    tried
        .find(|(setting, columns)| least(columns) <= text_width(setting.is_landscape) * setting.fullest)
        .unwrap_or_else(|| measured(last))
}

/// A part's tables are all set as its widest must be, so that its title is not left on an upright page of its own.
pub fn for_part(blocks: &[Block]) -> Setting {
    let own = blocks.iter().take_while(|block| !matches!(block, Block::Title(_)));
    own.fold(Setting::default(), |setting, block| match block {
        Block::Exhibit(sage_api::Exhibit::Table(grid)) => choose(&grid.into(), setting).0,
        Block::Result(table) => choose(table, setting).0,
        _ => setting,
    })
}

/// Hands over a table's columns: all at once, or in parts if it is too wide, each with what to say above it.
pub fn each_part(table: &Table, best: Setting, mut set: impl FnMut(&[Measured], Setting, Option<&str>, &[String])) {
    let (setting, measured) = choose(table, best);
    if least(&measured) <= text_width(setting.is_landscape) {
        return set(&measured, setting, None, &table.notes);
    }
    let numbers: Vec<_> = (1..=table.rows.len()).map(|number| number.to_string()).collect();
    let row = Column { heading: "Row".to_owned(), is_numeric: true, shared_lines: 0 };
    let parts =
        in_parts(table, measure(table, &row, numbers.iter().map(String::as_str).collect(), false, setting), measured);
    for (columns, number) in parts.iter().zip(1..) {
        let notes = if number == parts.len() { &table.notes[..] } else { &[] };
        set(columns, setting, Some(&format!("Columns: part {number} of {}", parts.len())), notes);
    }
}

/// Each part repeats `number`, and as many of the columns that identify a row as leave room for the rest.
fn in_parts<'a>(table: &Table, number: Measured<'a>, mut columns: Vec<Measured<'a>>) -> Vec<Vec<Measured<'a>>> {
    let mut keys = vec![number];
    for place in &table.key_columns {
        let place = place - (keys.len() - 1);
        if least(&keys) + columns[place].least < text_width(true) / 2.0 {
            keys.push(columns.remove(place));
        }
    }
    let mut parts: Vec<Vec<Measured>> = Vec::new();
    for column in columns {
        match parts.last_mut().filter(|part| least(part) + column.least <= text_width(true)) {
            Some(part) => part.push(column),
            None => parts.push([keys.clone(), vec![column]].concat()),
        }
    }
    parts
}

/// Each run of columns under one shared heading, with that heading, which is empty for a column that has none.
pub fn spans<'a>(columns: &[Measured<'a>]) -> Vec<(&'a str, std::ops::Range<usize>)> {
    let runs = columns.chunk_by(|a, b| a.column.shared_lines > 0 && a.column.parts().0 == b.column.parts().0);
    runs.scan(0, |start, run| Some((run[0].column.parts().0, std::mem::replace(start, *start + run.len())..*start)))
        .collect()
}

/// Spare room goes first to the columns that need little of it to stop wrapping.
pub fn widths(columns: &[Measured], room: f32) -> Vec<f32> {
    let mut widths: Vec<_> = columns.iter().map(|column| column.least).collect();
    let mut spare = room - least(columns);
    let wanted = |place: usize| (columns[place].most - columns[place].least).max(0.0);
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by(|a, b| wanted(*a).total_cmp(&wanted(*b)));
    // Wrapped labels lengthen every page, and a wrapped heading over numbers costs one line.
    for is_numeric in [false, true] {
        let own: Vec<_> = order.iter().filter(|place| columns[**place].column.is_numeric == is_numeric).collect();
        for (served, place) in own.iter().enumerate() {
            let given = wanted(**place).min(spare / (own.len() - served) as f32);
            (widths[**place], spare) = (widths[**place] + given, spare - given);
        }
    }
    widths.iter().map(|width| width * room / (room - spare)).collect()
}
