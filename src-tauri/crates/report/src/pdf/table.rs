//! Tables of any length and width. No cell is ever cut.
//!
//! A table too wide for an upright page takes smaller type, and then turns the page. One too wide for that is set in
//! parts, each of which repeats the row's number and the columns that identify it.

use std::ops::Range;

use sage_api::{Anchor, Tone};

use super::pages::Pages;
use crate::columns::{self, ACROSS, INDENT, MARGIN, Measured, Setting, text_height, text_width};
use crate::document::Table;
use crate::font::widest;
use crate::font::{Style, Typeface};

pub const TITLE: Style = Style::new(Typeface::Bold, 9.0);
pub const NOTE: Style = Style::new(Typeface::Regular, 7.0);
const FACT: Style = Style::new(Typeface::Regular, 8.0);
/// Above and below a cell's text.
const DOWN: f32 = 2.0;
const SMALL_NAME: f32 = 52.0;
const AROUND_TEXT: f32 = 4.0;
/// A row with more lines than this may run on to the next page.
const KEPT_TOGETHER: usize = 15;
/// A table does not start, or end, with fewer rows than this on a page.
const FEWEST_ROWS: usize = 3;

#[derive(Clone)]
struct Cell {
    lines: Vec<String>,
    x: f32,
    anchor: Anchor,
    tone: Tone,
}

impl Cell {
    fn new(text: &str, style: Style, (left, width): (f32, f32), is_numeric: bool) -> Self {
        let (x, anchor) =
            if is_numeric { (left + width - ACROSS, Anchor::End) } else { (left + ACROSS, Anchor::Start) };
        Self { lines: style.wrap(text, width - 2.0 * ACROSS), x, anchor, tone: Tone::Ink }
    }
}

struct Row {
    cells: Vec<Cell>,
    style: Style,
    is_shaded: bool,
}

impl Row {
    fn line_count(&self) -> usize {
        self.cells.iter().map(|cell| cell.lines.len()).max().unwrap_or(1)
    }

    fn height_of(&self, lines: usize) -> f32 {
        lines as f32 * self.style.line_height() + 2.0 * DOWN
    }

    /// Of the part that must be on one page.
    fn height(&self) -> f32 {
        self.height_of(self.line_count().min(KEPT_TOGETHER))
    }

    fn set_lines(&self, pages: &mut Pages, lines: Range<usize>) {
        if self.is_shaded {
            pages.wash(self.height_of(lines.len()), Tone::Soft, 0.07);
        }
        for Cell { lines: own, x, anchor, tone } in &self.cells {
            for (place, line) in own.iter().skip(lines.start).take(lines.len()).enumerate() {
                let top = pages.y + DOWN + place as f32 * self.style.line_height();
                pages.text((*x, top), line, *anchor, self.style, *tone);
            }
        }
        pages.y += self.height_of(lines.len());
    }

    fn set_whole(&self, pages: &mut Pages) {
        self.set_lines(pages, 0..self.line_count());
    }

    /// `head` sets the top of any page that it starts.
    fn set(&self, pages: &mut Pages, head: &dyn Fn(&mut Pages)) {
        let (mut done, lines) = (0, self.line_count());
        while done < lines {
            if pages.room() < self.height_of((lines - done).min(KEPT_TOGETHER)) {
                pages.start(pages.is_landscape);
                head(pages);
            }
            let fitting = ((pages.room() - 2.0 * DOWN) / self.style.line_height() + 0.01) as usize;
            let end = lines.min(done + fitting.max(1));
            self.set_lines(pages, done..end);
            done = end;
        }
    }
}

/// Of the whole table, if none of its cells wraps.
pub fn rough_height(pages: &Pages, table: &Table) -> f32 {
    const HEADING_LINES: f32 = 4.0;
    let (line, width) = (pages.setting.style(false).line_height(), pages.width());
    let rows = (table.rows.len() + 1) as f32 * (line + 2.0 * DOWN) + (HEADING_LINES - 1.0) * line;
    title_height(pages, &table.title, width) + rows + notes_height(&table.notes, width)
}

pub fn table(pages: &mut Pages, table: &Table) {
    columns::each_part(table, pages.setting, |columns, setting, caption, notes| {
        part(pages, table, columns, setting, caption, notes);
        pages.y += caption.map_or(0.0, |_| 12.0);
    });
}

fn part(
    pages: &mut Pages,
    table: &Table,
    columns: &[Measured],
    setting: Setting,
    caption: Option<&str>,
    notes: &[String],
) {
    let (width, page) = (text_width(setting.is_landscape), text_height(setting.is_landscape));
    let widths = columns::widths(columns, width);
    let lefts = widths.iter().scan(MARGIN, |left, width| Some(std::mem::replace(left, *left + width)));
    let placed: Vec<_> = columns.iter().zip(lefts.zip(widths.iter().copied())).collect();
    let headings = headings(columns, &placed, setting);
    let banner = |row: usize, suffix: &str| {
        let (style, indent) = (setting.style(true), INDENT * f32::from(table.level(row).depth));
        let cell =
            Cell::new(&format!("{}{suffix}", table.rows[row][0]), style, (MARGIN + indent, width - indent), false);
        Row { cells: vec![cell], style, is_shaded: table.level(row).depth == 0 }
    };
    let row = |row: usize| {
        let (level, style) = (table.level(row), setting.style(table.level(row).is_heading));
        let cells = placed.iter().map(|(each, (left, width))| {
            let indent = if each.is_first { INDENT * f32::from(level.depth) } else { 0.0 };
            Cell::new(each.cells[row], style, (left + indent, width - indent), each.column.is_numeric)
        });
        Row { cells: cells.collect(), style, is_shaded: level.is_heading && level.depth == 0 }
    };
    let rows: Vec<_> = (0..table.rows.len())
        .map(|place| if table.is_banner(place) { banner(place, "") } else { row(place) })
        .collect();

    let head = |pages: &mut Pages, is_continued: bool| {
        set_title(pages, &table.title, is_continued);
        if let Some(caption) = caption {
            pages.go_on(caption, FACT, Tone::Soft);
            pages.y += AROUND_TEXT;
        }
        pages.wash(headings.height_of(headings.line_count()), Tone::Accent, 0.12);
        pages.rule(0.8, Tone::Soft);
        headings.set_whole(pages);
        pages.rule(0.5, Tone::Soft);
    };
    let foot = notes_height(notes, width) + pages.reserved;
    let kept = kept_heights(table, &rows, foot, page / 2.0);
    let top = title_height(pages, &table.title, width) + headings.height() + caption.map_or(0.0, |_| 15.0);
    let all = rows.iter().map(Row::height).sum::<f32>() + foot;
    let opening = rows
        .iter()
        .zip(&kept)
        .take(FEWEST_ROWS)
        .scan(0.0, |above, (row, kept)| Some(std::mem::replace(above, *above + row.height()) + kept));
    let is_kept_whole = all < page * 0.4 || (top + all < page && pages.room() < page / 4.0);
    pages.need_turned(top + if is_kept_whole { all } else { opening.fold(0.0, f32::max) }, setting.is_landscape);
    head(pages, false);
    for (place, row) in rows.iter().enumerate() {
        let go_on = |pages: &mut Pages| {
            head(pages, true);
            table.headings_over(place).into_iter().for_each(|over| banner(over, " (continued)").set_whole(pages));
        };
        if place > 0 && pages.room() < kept[place] {
            pages.start(setting.is_landscape);
            go_on(pages);
        }
        row.set(pages, &go_on);
        pages.rule(0.4, Tone::Rule);
    }
    pages.rule(0.8, Tone::Soft);
    set_notes(pages, notes);
}

/// In lines of about one length, so that arms with like names break alike.
fn balanced(text: &str, style: Style, room: f32) -> String {
    let unbroken = text.replace("% CI", "%\u{a0}CI");
    let whole = if style.width(text) > room { unbroken.replace(" vs ", "\nvs ") } else { unbroken };
    let lines = whole.lines().flat_map(|line| {
        let (fewest, least) = (style.wrap(line, room).len(), widest(style, line.split(' ')));
        let narrower = (0..=20_u8).rev().map(|step| room * (1.0 - f32::from(step) / 40.0)).filter(|room| *room > least);
        let found = narrower.map(|room| style.wrap(line, room)).find(|lines| lines.len() == fewest);
        found.unwrap_or_else(|| vec![line.to_owned()])
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Set on their last lines, so that each arm's N stands level with the others'.
fn headings(columns: &[Measured], placed: &[(&Measured, (f32, f32))], setting: Setting) -> Row {
    let style = setting.style(true);
    let cell = |text: &str, room: (f32, f32), is_numeric| {
        let lines: Vec<_> = text.lines().map(|line| balanced(line, style, room.1 - 2.0 * ACROSS)).collect();
        Cell::new(&lines.join("\n"), style, room, is_numeric)
    };
    let mut cells: Vec<_> =
        placed.iter().map(|(own, room)| cell(own.column.parts().1, *room, own.column.is_numeric)).collect();
    let spans = columns::spans(columns).into_iter().filter(|(over, _)| !over.is_empty());
    let under = columns
        .iter()
        .zip(&cells)
        .filter(|(own, _)| own.column.shared_lines > 0)
        .map(|(_, cell)| cell.lines.len())
        .max();
    for (over, run) in spans {
        let (left, width) = (placed[run.start].1.0, placed[run].iter().map(|(_, room)| room.1).sum::<f32>());
        let mut shared = Cell { x: left + width / 2.0, anchor: Anchor::Middle, ..cell(over, (left, width), false) };
        shared.lines.extend(vec![String::new(); under.unwrap_or(0)]);
        cells.push(shared);
    }
    let mut row = Row { cells, style, is_shaded: false };
    let count = row.line_count();
    for cell in &mut row.cells {
        cell.lines.splice(0..0, vec![String::new(); count - cell.lines.len()]);
    }
    row
}

/// The room that each row needs, with what must follow it. A heading is not left without two of its rows, nor the last
/// of them without the one before, nor the notes without the table's last rows.
fn kept_heights(table: &Table, rows: &[Row], notes: f32, most: f32) -> Vec<f32> {
    let (mut kept, mut below) = (vec![0.0; rows.len()], notes);
    for (place, row) in rows.iter().enumerate().rev() {
        let depth = |place: usize| table.level(place).depth;
        let goes_on = depth(place) > 0 && depth(place + 1) == depth(place);
        let is_at_an_end =
            goes_on && (place == 0 || depth(place - 1) < depth(place) || depth(place + 2) < depth(place));
        let is_tied = table.level(place).is_heading || is_at_an_end || place + FEWEST_ROWS >= rows.len();
        kept[place] = if is_tied && row.height() + below <= most { row.height() + below } else { row.height() };
        below = kept[place];
    }
    kept
}

/// Nothing, where it would only repeat the title of its part.
fn own_title<'a>(pages: &Pages, title: &'a str) -> Option<&'a str> {
    let is_repeat =
        |(part, _): &(String, usize)| part == title || part.split_once(". ").is_some_and(|(_, own)| own == title);
    Some(title).filter(|title| !title.is_empty() && !pages.titles.last().is_some_and(is_repeat))
}

pub fn title_height(pages: &Pages, title: &str, width: f32) -> f32 {
    own_title(pages, title)
        .map_or(0.0, |title| TITLE.wrap(title, width).len() as f32 * TITLE.line_height() + AROUND_TEXT)
}

pub fn set_title(pages: &mut Pages, title: &str, is_continued: bool) {
    if let Some(title) = own_title(pages, title) {
        pages.go_on(&format!("{title}{}", if is_continued { " (continued)" } else { "" }), TITLE, Tone::Ink);
        pages.y += AROUND_TEXT;
    }
}

pub fn notes_height(notes: &[String], width: f32) -> f32 {
    let lines: usize = notes.iter().map(|note| NOTE.wrap(note, width).len()).sum();
    if lines == 0 { 0.0 } else { AROUND_TEXT + lines as f32 * NOTE.line_height() + 0.1 }
}

pub fn set_notes(pages: &mut Pages, notes: &[String]) {
    pages.y += if notes.is_empty() { 0.0 } else { AROUND_TEXT };
    notes.iter().for_each(|note| pages.go_on(note, NOTE, Tone::Soft));
}

fn fact_rows(facts: &[(String, String)], style: Style, least_name: f32, width: f32) -> Vec<Row> {
    let longest = widest(style, facts.iter().map(|(name, _)| name.as_str())) + 2.0 * ACROSS + 0.5;
    let name_width = longest.clamp(least_name, 180.0);
    let row = |(name, text): &(String, String)| {
        let name = Cell { tone: Tone::Soft, ..Cell::new(name, style, (MARGIN, name_width), false) };
        let text = Cell::new(text, style, (MARGIN + name_width, width - name_width), false);
        Row { cells: vec![name, text], style, is_shaded: false }
    };
    facts.iter().map(row).collect()
}

pub fn facts(pages: &mut Pages, facts: &[(String, String)]) {
    pages.need(FACT.line_height());
    for row in fact_rows(facts, FACT, 105.0, pages.width()) {
        row.set(pages, &|_| {});
        pages.rule(0.4, Tone::Rule);
    }
}

pub fn small_print_height(pages: &Pages, facts: &[(String, String)]) -> f32 {
    fact_rows(facts, NOTE, SMALL_NAME, pages.width()).iter().map(Row::height).sum()
}

/// Kept on one page, in a shaded box.
pub fn small_print(pages: &mut Pages, facts: &[(String, String)]) {
    pages.need(small_print_height(pages, facts));
    for row in fact_rows(facts, NOTE, SMALL_NAME, pages.width()) {
        Row { is_shaded: true, ..row }.set(pages, &|_| {});
    }
}
