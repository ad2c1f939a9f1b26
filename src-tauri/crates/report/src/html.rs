//! One HTML file that needs nothing else, and may neither run nor fetch anything.

use html_escape::encode_text as escaped;
use sage_api::Exhibit;

use crate::document::{Block, Column, Document, Table, emphasis};
use crate::{figure, svg};

const STYLE: &str = include_str!("export.css");
/// In points, which the page scales to its own width.
const FIGURE_WIDTH: f32 = 540.0;

pub fn write(document: &Document) -> String {
    let body: String = document.blocks.iter().map(|each| block(each) + "\n").collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width\"/>\n<title>{}</title>\n<style>\n{STYLE}</style>\n\
         </head>\n<body>\n{body}<footer>{}</footer>\n</body>\n</html>\n",
        escaped(&document.title),
        escaped(&document.footer)
    )
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(text) | Block::Cover { title: text, .. } => format!("<h1>{}</h1>", lines(text)),
        Block::Heading(text) => format!("<h2>{}</h2>", lines(text)),
        Block::Subheading(text) => subheading(text),
        Block::Sentence(text) => {
            let part =
                |(text, is_strong)| if is_strong { format!("<strong>{}</strong>", lines(text)) } else { lines(text) };
            format!("<p class=\"sentence\">{}</p>", emphasis(text).into_iter().map(part).collect::<String>())
        }
        Block::Note(text) => format!("<p class=\"note\">{}</p>", lines(text)),
        Block::Warning(text) => format!("<p class=\"warning\">{}</p>", lines(text)),
        Block::Code(text) => format!("<pre>{}</pre>", escaped(text)),
        Block::Facts(facts) | Block::SmallPrint(facts) => {
            let fact = |(name, text): &(String, String)| {
                format!("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", lines(name), lines(text))
            };
            format!("<table class=\"facts\">\n{}</table>", facts.iter().map(fact).collect::<String>())
        }
        Block::Table(grid) | Block::Result(grid) => table(grid),
        Block::Exhibit(Exhibit::Table(grid)) => table(&grid.into()),
        Block::Exhibit(Exhibit::Figure(figure)) => {
            let numbers = table(&figure::numbers(figure));
            let (drawing, notes) = (svg::write(&figure::draw(figure, FIGURE_WIDTH)), footnotes(&figure.notes));
            let title = subheading(&figure.title);
            format!("{title}{drawing}{notes}<details><summary>The figure's numbers</summary>{numbers}</details>")
        }
        Block::Exhibit(Exhibit::Text { title, paragraphs }) => {
            subheading(title) + &paragraphs.iter().map(|text| format!("<p>{}</p>\n", lines(text))).collect::<String>()
        }
        Block::Contents(_) => String::new(),
    }
}

fn lines(text: &str) -> String {
    escaped(text).replace('\n', "<br/>")
}

fn subheading(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<h3>{}</h3>\n", lines(text)) }
}

fn footnotes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("<p class=\"footnote\">{}</p>\n", lines(note))).collect()
}

fn table(table: &Table) -> String {
    let cell = |tag: &str, column: &Column, text: &str| {
        format!("<{tag} class=\"{}\">{}</{tag}>", if column.is_numeric { "number" } else { "text" }, lines(text))
    };
    let row = |(place, cells): (usize, &Vec<String>)| {
        let level = table.level(place);
        let cells = if table.is_banner(place) {
            format!("<td class=\"text\" colspan=\"{}\">{}</td>", cells.len(), lines(&cells[0]))
        } else {
            table.columns.iter().zip(cells).map(|(column, text)| cell("td", column, text)).collect()
        };
        format!("<tr class=\"depth-{}{}\">{cells}</tr>\n", level.depth, if level.is_heading { " heading" } else { "" })
    };
    let head: String = table.columns.iter().map(|column| cell("th", column, &column.heading)).collect();
    let body: String = table.rows.iter().enumerate().map(row).collect();
    format!(
        "{}<div class=\"wide\"><table>\n<thead><tr>{head}</tr>\n</thead>\n<tbody>\n{body}</tbody>\n</table></div>\n{}",
        subheading(&table.title),
        footnotes(&table.notes)
    )
}
