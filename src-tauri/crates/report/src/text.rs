//! Plain text: the record that goes beside a CSV file, and exhibits for a terminal.

use sage_api::Exhibit;
use textwrap::core::display_width;

use crate::document::{Block, Document, Table, unemphasised};
use crate::figure::tabulate;

/// In characters.
const PROSE_WIDTH: usize = 100;
const WIDEST_COLUMN: usize = 48;
const WIDEST_LAST_COLUMN: usize = 72;

pub fn write(document: &Document) -> String {
    let underlined = |text: &str, rule: &str| format!("{text}\n{}", rule.repeat(text.chars().count().min(100)));
    let fact = |(name, text): &(String, String)| format!("{name}: {}", text.replace('\n', "\n    "));
    let paragraphs = document.blocks.iter().filter_map(|block| {
        Some(match block {
            Block::Title(text) | Block::Cover { title: text, .. } => underlined(text, "="),
            Block::Heading(text) => underlined(text, "-"),
            Block::Sentence(text) => unemphasised(text),
            Block::Subheading(text) | Block::Note(text) | Block::Warning(text) | Block::Code(text) => text.clone(),
            Block::Facts(facts) | Block::SmallPrint(facts) => facts.iter().map(fact).collect::<Vec<_>>().join("\n"),
            Block::Table(table) => {
                let headings: Vec<_> = table.columns.iter().map(|column| column.heading.clone()).collect();
                [&headings].into_iter().chain(&table.rows).map(|row| row.join(" | ")).collect::<Vec<_>>().join("\n")
            }
            Block::Exhibit(each) if each.repeats_table() => return None,
            Block::Exhibit(each) => exhibit_text(each),
            Block::Result(_) | Block::Contents(_) => return None,
        })
    });
    paragraphs.map(|paragraph| paragraph + "\n").collect::<Vec<_>>().join("\n")
}

/// For a typeface of fixed width. A figure is given as a table of its numbers.
pub fn exhibit_text(exhibit: &Exhibit) -> String {
    let prose = |text: &String| textwrap::fill(text, PROSE_WIDTH);
    let table = match exhibit {
        Exhibit::Table(grid) => Table::from(grid),
        Exhibit::Figure(figure) => Table::from(&tabulate(figure)),
        Exhibit::Text { title, paragraphs } => {
            let parts = [title].into_iter().chain(paragraphs).filter(|text| !text.is_empty());
            return parts.map(prose).collect::<Vec<_>>().join("\n\n");
        }
    };
    let title = Some(&table.title).filter(|title| !title.is_empty()).map(prose);
    title.into_iter().chain(aligned(&table)).chain(table.notes.iter().map(prose)).collect::<Vec<_>>().join("\n")
}

/// Headings wrap to the width of their cells, and long text wraps too.
fn aligned(table: &Table) -> Vec<String> {
    let indent =
        |row: usize, place: usize| if place == 0 { "  ".repeat(table.level(row).depth.into()) } else { String::new() };
    let widths = table.columns.iter().enumerate().map(|(place, column)| {
        let rows = table.rows.iter().enumerate().filter(|(row, _)| !table.is_banner(*row));
        let cells = rows.map(|(row, cells)| indent(row, place).len() + display_width(&cells[place]));
        let words = column.heading.split_whitespace().map(display_width);
        let headings = column.heading.lines().map(|line| display_width(line).min(8).max(display_width(line) / 3));
        let most = if place + 1 == table.columns.len() { WIDEST_LAST_COLUMN } else { WIDEST_COLUMN };
        cells.chain(words).chain(headings).max().unwrap_or(0).clamp(1, most)
    });
    let widths: Vec<_> = widths.collect();
    let wrapped = |text: &str, place: usize, indent: &str| -> Vec<String> {
        let hanging = if place == 0 && !indent.is_empty() { format!("{indent}  ") } else { String::new() };
        let options = textwrap::Options::new(widths[place]).initial_indent(indent).subsequent_indent(&hanging);
        textwrap::wrap(text, options).into_iter().map(Into::into).collect()
    };
    let side_by_side = |cells: Vec<Vec<String>>, is_from_bottom: bool| {
        let count = cells.iter().map(Vec::len).max().unwrap_or(0);
        let line = |line: usize| {
            let padded = cells.iter().zip(&widths).zip(&table.columns).map(|((own, width), column)| {
                let place = line.checked_sub(if is_from_bottom { count - own.len() } else { 0 });
                let text = place.and_then(|place| own.get(place)).map_or("", String::as_str);
                let gap = " ".repeat(width.saturating_sub(display_width(text)));
                if column.is_numeric { gap + text } else { text.to_owned() + &gap }
            });
            padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        (0..count).map(line).collect::<Vec<_>>()
    };

    let rule = "-".repeat(widths.iter().map(|width| width + 2).sum::<usize>().saturating_sub(2));
    let headings = table.columns.iter().enumerate().map(|(place, column)| wrapped(&column.heading, place, ""));
    let mut lines = side_by_side(headings.collect(), true);
    lines.push(rule.clone());
    for (row, cells) in table.rows.iter().enumerate() {
        if table.is_banner(row) {
            lines.push(indent(row, 0) + &cells[0]);
        } else {
            let cells = cells.iter().enumerate().map(|(place, text)| wrapped(text, place, &indent(row, place)));
            lines.extend(side_by_side(cells.collect(), false));
        }
    }
    lines.push(rule);
    lines
}
