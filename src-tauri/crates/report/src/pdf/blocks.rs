//! Setting each kind of block.

use sage_api::{Anchor, Bounds, Exhibit, Figure, Shape, Tone};

use super::pages::{Mark, Page, Pages};
use super::table::{self, NOTE, TITLE};
use crate::columns::{self, MARGIN, text_height};
use crate::document::{Block, Entry, emphasis};
use crate::figure::{self, Room};
use crate::font::{Style, Typeface};

const BODY: Style = Style::new(Typeface::Regular, 8.5);
const ENTRY: Style = Style::new(Typeface::Regular, 9.0);
const BETWEEN: f32 = 8.0;
/// A figure that goes on over pages starts on this one only if it has so much room.
const LEAST_OF_A_FIGURE: f32 = 200.0;

pub fn lay_out(blocks: &[Block]) -> Pages {
    let mut pages = Pages::default();
    for (place, block) in blocks.iter().enumerate() {
        pages.reserved = reserved(&pages, block, &blocks[place + 1..]);
        match block {
            Block::Title(text) => title(&mut pages, text, &blocks[place + 1..]),
            Block::Cover { title, subtitle } => cover(&mut pages, title, subtitle),
            Block::Heading(text) => {
                pages.y += BETWEEN;
                // Enough room that a heading is not parted from what it heads.
                pages.need(120.0);
                pages.paragraph(text, Style::new(Typeface::Bold, 10.0), Tone::Accent);
                pages.y -= 4.0;
            }
            Block::Subheading(text) => {
                pages.need(60.0);
                pages.paragraph(text, TITLE, Tone::Ink);
                pages.y -= 5.0;
            }
            Block::Sentence(text) => pages.mixed(&emphasis(text), 10.0),
            Block::Note(text) => pages.paragraph(text, BODY, Tone::Soft),
            Block::Warning(text) => pages.paragraph(text, BODY, Tone::Caution),
            Block::Code(text) => pages.paragraph(text, Style::new(Typeface::Mono, 7.0), Tone::Ink),
            Block::Facts(facts) => table::facts(&mut pages, facts),
            Block::SmallPrint(facts) => table::small_print(&mut pages, facts),
            Block::Contents(entries) => contents(&mut pages, entries),
            Block::Table(grid) | Block::Result(grid) => table::table(&mut pages, grid),
            Block::Exhibit(exhibit) => {
                pages.y += if pages.y > MARGIN { 3.0 } else { 0.0 };
                match exhibit {
                    Exhibit::Table(grid) => table::table(&mut pages, &grid.into()),
                    Exhibit::Figure(figure) => plot(&mut pages, figure),
                    Exhibit::Text { title, paragraphs } => prose(&mut pages, title, paragraphs),
                }
            }
        }
        let is_one_of_a_run = |block: Option<&Block>| matches!(block, Some(Block::Note(_) | Block::Warning(_)));
        pages.y += if is_one_of_a_run(Some(block)) && is_one_of_a_run(blocks.get(place + 1)) { 3.0 } else { BETWEEN };
    }
    pages
}

/// A short method stays with what it follows, and a figure with a short table of the same title.
fn reserved(pages: &Pages, block: &Block, after: &[Block]) -> f32 {
    match (block, after) {
        (_, [Block::SmallPrint(facts), ..]) => BETWEEN + table::small_print_height(pages, facts) + 0.1,
        (Block::Exhibit(Exhibit::Figure(figure)), [Block::Exhibit(Exhibit::Table(grid)), ..])
            if grid.title.starts_with(&figure.title) =>
        {
            let height = BETWEEN + table::rough_height(pages, &grid.into());
            if height < text_height(pages.setting.is_landscape) * 0.4 { height } else { 0.0 }
        }
        _ => 0.0,
    }
}

fn title(pages: &mut Pages, text: &str, after: &[Block]) {
    pages.setting = columns::for_part(after);
    pages.start(pages.setting.is_landscape);
    pages.titles.push((text.to_owned(), pages.pages.len() - 1));
    pages.paragraph(text, Style::new(Typeface::Bold, 13.0), Tone::Ink);
}

fn cover(pages: &mut Pages, title: &str, subtitle: &str) {
    pages.start(false);
    pages.y += 50.0;
    pages.paragraph(title, Style::new(Typeface::Bold, 26.0), Tone::Ink);
    pages.paragraph(subtitle, Style::new(Typeface::Regular, 17.0), Tone::Accent);
    pages.y += 14.0;
    pages.rule(1.2, Tone::Accent);
    pages.y += 6.0;
}

/// The entries are those of the titles that follow, in order.
fn contents(pages: &mut Pages, entries: &[Entry]) {
    const NUMBER_ROOM: f32 = 24.0;
    let first = pages.titles.len();
    for (place, Entry { section, title }) in entries.iter().enumerate() {
        let lines = ENTRY.wrap(title, pages.width() - 2.0 * NUMBER_ROOM);
        let height = ENTRY.line_height() * lines.len() as f32 + 2.0;
        if place == 0 || entries[place - 1].section != *section {
            pages.y += 6.0;
            pages.need(TITLE.line_height() + 2.0 + height);
            pages.paragraph(section, TITLE, Tone::Accent);
            pages.y += 2.0;
        }
        pages.need(height);
        let (left, right) = (MARGIN + 10.0, MARGIN + pages.width());
        for line in &lines {
            pages.text((left, pages.y), line, Anchor::Start, ENTRY, Tone::Ink);
            pages.y += ENTRY.line_height();
        }
        let (top, end) = (pages.y - ENTRY.line_height(), left + ENTRY.width(&lines[lines.len() - 1]) + 5.0);
        let points = vec![(right - NUMBER_ROOM, top + ENTRY.size), (end, top + ENTRY.size)];
        pages.shape(Shape::Line { points, width: 0.6, dashes: vec![0.6, 2.4], tone: Tone::Soft });
        let line = Bounds { x: left, y: top, width: right - left, height: ENTRY.line_height() };
        pages.pages.last_mut().into_iter().for_each(|page| page.links.push((line, first + place)));
        pages.y += 2.0;
    }
}

/// The numbers in a page of the contents, which are known only once every page is laid out.
pub fn page_numbers<'a>(all: &'a Pages, page: &'a Page) -> impl Iterator<Item = Mark> + 'a {
    page.links.iter().map(|(line, title)| {
        let number = (all.titles[*title].1 + 1).to_string();
        Mark::text((line.x + line.width, line.y), &number, Anchor::End, ENTRY, Tone::Ink)
    })
}

fn plot(pages: &mut Pages, figure: &Figure) {
    let width = pages.width();
    let title = table::title_height(pages, &figure.title, width);
    let (notes, page) = (table::notes_height(&figure.notes, width), text_height(pages.setting.is_landscape));
    // Each page keeps room for the notes, so that they are never alone on the last.
    let around = (title + notes + pages.reserved).min(page / 2.0);
    let fresh = Room { width, first: page - around, later: page - around };
    pages.need(around + LEAST_OF_A_FIGURE);
    let mut drawings = figure::pages(figure, Room { first: pages.room() - around, ..fresh });
    if drawings.len() > 1 && pages.room() < page / 2.0 {
        let afresh = figure::pages(figure, fresh);
        if afresh.len() < drawings.len() {
            drawings = afresh;
        }
    }
    for (place, drawing) in drawings.iter().enumerate() {
        pages.need(if place == 0 { around + drawing.height } else { f32::INFINITY });
        table::set_title(pages, &figure.title, place > 0);
        pages.drawing(drawing);
    }
    table::set_notes(pages, &figure.notes);
}

fn prose(pages: &mut Pages, title: &str, paragraphs: &[String]) {
    pages.need(table::title_height(pages, title, pages.width()) + 3.0 * NOTE.line_height());
    table::set_title(pages, title, false);
    for paragraph in paragraphs {
        pages.paragraph(paragraph, BODY, Tone::Ink);
        pages.y += 4.0;
    }
}
