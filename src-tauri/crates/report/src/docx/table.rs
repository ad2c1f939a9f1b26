//! Word's tables, at the widths that the PDF's have.

use super::xml::{KEEP_WITH_NEXT, paragraph, run, styled_run, twips};
use crate::columns::{self, Measured, Setting, text_width};
use crate::document::Table;

/// A row with more text than this may run on to the next page.
const LONGEST_UNBROKEN: usize = 600;
/// A table of no more rows stays on one page. A longer one does not end with fewer on its last.
const SHORT_TABLE: usize = 12;
const FEWEST_ROWS: usize = 3;
const HEADING_ROW: &str = "<w:cantSplit/><w:tblHeader/>";
const NAME_WIDTH: f32 = 110.0;

fn opening(style: &str, widths: &[f32], has_heading: bool) -> String {
    let grid: String = widths.iter().map(|width| format!("<w:gridCol w:w=\"{}\"/>", twips(*width))).collect();
    let look = if has_heading { "w:val=\"0620\" w:firstRow=\"1\"" } else { "w:val=\"0600\"" };
    format!(
        "<w:tbl><w:tblPr><w:tblStyle w:val=\"{style}\"/><w:tblW w:w=\"5000\" w:type=\"pct\"/><w:tblLayout w:type=\"fixed\"/>\
         <w:tblLook {look}/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    )
}

fn cell(width: f32, properties: &str, content: &str) -> String {
    format!("<w:tc><w:tcPr><w:tcW w:w=\"{}\" w:type=\"dxa\"/>{properties}</w:tcPr>{content}</w:tc>", twips(width))
}

fn row(properties: &str, cells: impl IntoIterator<Item = String>) -> String {
    format!("<w:tr><w:trPr>{properties}</w:trPr>{}</w:tr>", cells.into_iter().collect::<String>())
}

pub fn of_columns(table: &Table, columns: &[Measured], setting: Setting) -> String {
    let whole = text_width(setting.is_landscape);
    let widths = columns::widths(columns, whole);
    // Smaller type is the one thing that no style says, since it comes of the table's width. Calibri is narrower than
    // the type that was measured, and takes half a point more.
    let size = if setting.size < Setting::default().size {
        format!("<w:sz w:val=\"{}\"/>", 2.0 * setting.size + 1.0)
    } else {
        String::new()
    };
    let headings = columns.iter().zip(&widths).map(|(Measured { column, .. }, width)| {
        let style = if column.is_numeric { "TableNumberHeading" } else { "TableHeading" };
        cell(*width, "<w:vAlign w:val=\"bottom\"/>", &paragraph(style, "", &styled_run(&size, column.parts().1)))
    });
    let shared = columns::spans(columns).into_iter().map(|(over, run)| {
        let span = format!("<w:gridSpan w:val=\"{}\"/><w:vAlign w:val=\"bottom\"/>", run.len());
        cell(
            widths[run].iter().sum(),
            &span,
            &paragraph("TableHeading", "<w:jc w:val=\"center\"/>", &styled_run(&size, over)),
        )
    });
    let mut xml = opening("ResultTable", &widths, true);
    xml.extend(columns.iter().any(|own| own.column.shared_lines > 0).then(|| row(HEADING_ROW, shared)));
    xml += &row(HEADING_ROW, headings);
    for place in 0..table.rows.len() {
        let (level, left) = (table.level(place), table.rows.len() - place);
        let is_kept = level.is_heading || left <= FEWEST_ROWS || table.rows.len() <= SHORT_TABLE;
        let keep = if is_kept && (left > 1 || !table.notes.is_empty()) { KEEP_WITH_NEXT } else { "" };
        let strong = if level.is_heading { "<w:rStyle w:val=\"Strong\"/>" } else { "" };
        let content = |style: &str, text: &str| paragraph(style, keep, &styled_run(&[strong, &size].concat(), text));
        let indented = ["TableText", "TableIndent1", "TableIndent2"][usize::from(level.depth)];
        let cells: Vec<_> = if table.is_banner(place) {
            let span = format!("<w:gridSpan w:val=\"{}\"/>", columns.len());
            vec![cell(whole, &span, &content(indented, &table.rows[place][0]))]
        } else {
            let style = |own: &Measured| match own {
                _ if own.column.is_numeric => "TableNumber",
                _ if own.is_first => indented,
                _ => "TableText",
            };
            columns
                .iter()
                .zip(&widths)
                .map(|(own, width)| cell(*width, "", &content(style(own), own.cells[place])))
                .collect()
        };
        let is_short = table.rows[place].iter().all(|text| text.len() <= LONGEST_UNBROKEN);
        xml += &row(if is_short { "<w:cantSplit/>" } else { "" }, cells);
    }
    xml + "</w:tbl>"
}

pub fn of_facts(facts: &[(String, String)], width: f32) -> String {
    let widths = [NAME_WIDTH, width - NAME_WIDTH];
    let fact = |(name, text): &(String, String)| {
        let cells = [("FactName", name), ("TableText", text)].into_iter().zip(widths);
        row("", cells.map(|((style, text), width)| cell(width, "", &paragraph(style, "", &run(text)))))
    };
    opening("FactTable", &widths, false) + &facts.iter().map(fact).collect::<String>() + "</w:tbl>"
}
