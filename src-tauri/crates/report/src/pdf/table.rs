//! Tables of any length and width. No cell is ever cut.
//!
//! A table too wide for an upright page turns the page. One too wide for that is set in parts, each of which repeats
//! the row's number and the columns that identify it.

use super::font::{Style, Typeface};
use super::pages::{INK, MARGIN, Pages, RULE, SOFT, text_width};
use crate::chart::{Anchor, Colour, Shape};
use crate::document::{Column, Table};

const CELL: Style = Style::new(Typeface::Regular, 8.0);
const HEADING: Style = Style::new(Typeface::Bold, 8.0);
const WASH: Colour = [0xe2, 0xef, 0xec];
const ACROSS: f32 = 4.0;
const DOWN: f32 = 2.5;
/// Text wider than this wraps rather than turn the page or start a part.
const COMFORTABLE: f32 = 110.0;
const WIDEST_WORD: f32 = 180.0;
const FACT_NAME: f32 = 105.0;
/// A heading with more lines than this widens its column, so that it leaves room for rows.
const MOST_HEADING_LINES: f32 = 8.0;

/// A column with its cells, the least width that reads well, and the width at which nothing wraps.
#[derive(Clone)]
struct Measured<'a> {
    column: &'a Column,
    cells: Vec<&'a str>,
    least: f32,
    most: f32,
}

fn measure<'a>(column: &'a Column, cells: Vec<&'a str>) -> Measured<'a> {
    let widest =
        |style: Style, texts: &mut dyn Iterator<Item = &str>| texts.map(|text| style.width(text)).fold(0.0, f32::max);
    let line = widest(CELL, &mut cells.iter().flat_map(|cell| cell.lines()));
    let word = widest(CELL, &mut cells.iter().filter(|_| line > COMFORTABLE).flat_map(|cell| cell.split_whitespace()));
    let heading = widest(HEADING, &mut column.heading.lines());
    let heading_word = widest(HEADING, &mut column.heading.split_whitespace()).max(heading / MOST_HEADING_LINES);
    let least = line.min(COMFORTABLE).max(word.max(heading_word).min(WIDEST_WORD));
    let padded = |width: f32| width + 2.0 * ACROSS + 0.5;
    Measured { column, cells, least: padded(least), most: padded(line.max(heading).min(text_width(true))) }
}

fn least(columns: &[Measured]) -> f32 {
    columns.iter().map(|column| column.least).sum()
}

pub fn table(pages: &mut Pages, table: &Table) {
    let cells = |place: usize| table.rows.iter().map(|row| row[place].as_str()).collect();
    let mut columns: Vec<_> =
        table.columns.iter().enumerate().map(|(place, column)| measure(column, cells(place))).collect();
    if least(&columns) <= text_width(true) {
        return part(pages, &columns, least(&columns) > text_width(false), None);
    }
    let numbers: Vec<_> = (1..=table.rows.len()).map(|number| number.to_string()).collect();
    let row = Column { heading: "Row".to_owned(), is_numeric: true };
    let mut keys = vec![measure(&row, numbers.iter().map(String::as_str).collect())];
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
    for (place, columns) in parts.iter().enumerate() {
        part(pages, columns, true, Some(&format!("Columns: part {} of {}", place + 1, parts.len())));
        pages.y += 12.0;
    }
}

/// Spare room goes first to the columns that need little of it to stop wrapping.
fn widths(columns: &[Measured], room: f32) -> Vec<f32> {
    let mut widths: Vec<_> = columns.iter().map(|column| column.least).collect();
    let mut spare = room - least(columns);
    let wanted = |place: usize| (columns[place].most - columns[place].least).max(0.0);
    let mut order: Vec<_> = (0..columns.len()).collect();
    order.sort_by(|a, b| wanted(*a).total_cmp(&wanted(*b)));
    for (served, place) in order.into_iter().enumerate() {
        let given = wanted(place).min(spare / (columns.len() - served) as f32);
        (widths[place], spare) = (widths[place] + given, spare - given);
    }
    widths.iter().map(|width| width * room / (room - spare)).collect()
}

struct Cell {
    lines: Vec<String>,
    width: f32,
    is_numeric: bool,
    colour: Colour,
}

impl Cell {
    fn new(text: &str, style: Style, width: f32, is_numeric: bool) -> Self {
        Self { lines: style.wrap(text, width - 2.0 * ACROSS), width, is_numeric, colour: INK }
    }
}

fn line_count(cells: &[Cell]) -> usize {
    cells.iter().map(|cell| cell.lines.len()).max().unwrap_or(1)
}

fn height(lines: usize) -> f32 {
    lines as f32 * CELL.line_height() + 2.0 * DOWN
}

fn part(pages: &mut Pages, columns: &[Measured], is_landscape: bool, caption: Option<&str>) {
    let Some(first) = columns.first() else { return };
    let widths = widths(columns, text_width(is_landscape));
    let sized = || columns.iter().zip(widths.iter().copied());
    let headings: Vec<_> =
        sized().map(|(each, width)| Cell::new(&each.column.heading, HEADING, width, each.column.is_numeric)).collect();
    let head = |pages: &mut Pages| {
        if let Some(caption) = caption {
            pages.text((MARGIN, pages.y), caption, Anchor::Start, CELL, SOFT);
            pages.y += height(1);
        }
        let (lines, width) = (line_count(&headings), text_width(is_landscape));
        pages.shape(Shape::Box { x: MARGIN, y: pages.y, width, height: height(lines), colour: WASH });
        set_lines(pages, &headings, 0..lines, HEADING);
    };
    pages.need(height(line_count(&headings)) + 4.0 * height(1), is_landscape);
    head(pages);
    for place in 0..first.cells.len() {
        let cells: Vec<_> =
            sized().map(|(each, width)| Cell::new(each.cells[place], CELL, width, each.column.is_numeric)).collect();
        row(pages, &cells, &head);
    }
}

pub fn facts(pages: &mut Pages, facts: &[(String, String)]) {
    let longest = facts.iter().map(|(name, _)| CELL.width(name) + 2.0 * ACROSS + 0.5).fold(0.0, f32::max);
    let name_width = longest.clamp(FACT_NAME, WIDEST_WORD);
    pages.need(height(1), false);
    for (name, text) in facts {
        let name = Cell { colour: SOFT, ..Cell::new(name, CELL, name_width, false) };
        row(pages, &[name, Cell::new(text, CELL, text_width(false) - name_width, false)], &|_| {});
    }
}

/// A row stays on one page unless it is very tall.
fn row(pages: &mut Pages, cells: &[Cell], head: &dyn Fn(&mut Pages)) {
    const KEPT_TOGETHER: usize = 15;
    let (mut done, lines) = (0, line_count(cells));
    while done < lines {
        if pages.room() < height((lines - done).min(KEPT_TOGETHER)) {
            pages.start(pages.is_landscape);
            head(pages);
        }
        let fitting = ((pages.room() - 2.0 * DOWN) / CELL.line_height()) as usize;
        let end = lines.min(done + fitting.max(1));
        set_lines(pages, cells, done..end, CELL);
        done = end;
    }
}

fn set_lines(pages: &mut Pages, cells: &[Cell], lines: std::ops::Range<usize>, style: Style) {
    let mut left = MARGIN;
    for cell in cells {
        let (x, anchor) =
            if cell.is_numeric { (left + cell.width - ACROSS, Anchor::End) } else { (left + ACROSS, Anchor::Start) };
        for (place, line) in cell.lines.iter().skip(lines.start).take(lines.len()).enumerate() {
            pages.text((x, pages.y + DOWN + place as f32 * style.line_height()), line, anchor, style, cell.colour);
        }
        left += cell.width;
    }
    pages.y += height(lines.len());
    pages.shape(Shape::Line { points: vec![(MARGIN, pages.y), (left, pages.y)], width: 0.4, colour: RULE });
}
