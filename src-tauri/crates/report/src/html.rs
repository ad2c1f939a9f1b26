//! One HTML file that needs nothing else, and may neither run nor fetch anything.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escaped};

use crate::chart::{Anchor, Colour, Drawing, Shape, TEXT_SIZE};
use crate::document::{Block, Document, Table, emphasis};

const STYLE: &str = include_str!("export.css");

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
        Block::Title(text) => format!("<h1>{}</h1>", lines(text)),
        Block::Heading(text) => format!("<h2>{}</h2>", lines(text)),
        Block::Sentence(text) => {
            let part =
                |(text, is_strong)| if is_strong { format!("<strong>{}</strong>", lines(text)) } else { lines(text) };
            format!("<p class=\"sentence\">{}</p>", emphasis(text).into_iter().map(part).collect::<String>())
        }
        Block::Note(text) => format!("<p class=\"note\">{}</p>", lines(text)),
        Block::Warning(text) => format!("<p class=\"warning\">{}</p>", lines(text)),
        Block::Code(text) => format!("<pre>{}</pre>", escaped(text)),
        Block::Facts(facts) => {
            let fact = |(name, text): &(String, String)| {
                format!("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", lines(name), lines(text))
            };
            format!("<table class=\"facts\">\n{}</table>", facts.iter().map(fact).collect::<String>())
        }
        Block::Table(grid) | Block::Result(grid) => table(grid),
        Block::Figure(drawing) => svg(drawing),
    }
}

fn lines(text: &str) -> String {
    escaped(text).replace('\n', "<br/>")
}

fn table(Table { columns, rows, .. }: &Table) -> String {
    let line = |tag: &str, cells: &[String]| {
        let cells = columns.iter().zip(cells).map(|(column, text)| {
            format!("<{tag} class=\"{}\">{}</{tag}>", if column.is_numeric { "number" } else { "text" }, lines(text))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let head = line("th", &columns.iter().map(|column| column.heading.clone()).collect::<Vec<_>>());
    let body: String = rows.iter().map(|row| line("td", row)).collect();
    format!("<div class=\"wide\"><table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table></div>")
}

fn svg(Drawing { label, width, height, shapes }: &Drawing) -> String {
    let css = |[red, green, blue]: &Colour| format!("#{red:02x}{green:02x}{blue:02x}");
    let shapes = shapes.iter().map(|shape| match shape {
        Shape::Box { x, y, width, height, colour } => {
            format!(
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{}\"/>\n",
                css(colour)
            )
        }
        Shape::Line { points, width, colour } => {
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            let points = points.join(" ");
            format!(
                "<polyline points=\"{points}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"/>\n",
                css(colour)
            )
        }
        Shape::Text { x, y, text, anchor, angle } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let place = format!("translate({x:.1} {y:.1}) rotate({angle})");
            format!("<text transform=\"{place}\" text-anchor=\"{anchor}\">{}</text>\n", escaped(text))
        }
    });
    format!(
        "<svg role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {width} {height}\" font-size=\"{TEXT_SIZE}\">\n{}</svg>",
        attribute(label),
        shapes.collect::<String>()
    )
}
