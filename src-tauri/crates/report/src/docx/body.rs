//! Each block as paragraphs and tables in named styles, which a reviewer's template can take over.

use sage_api::{Exhibit, Figure};

use super::table;
use super::xml::{self, KEEP_WITH_NEXT, field, paragraph, run, styled_run, twips};
use crate::columns::{self, MARGIN, Setting, size, text_height, text_width};
use crate::document::{Block, Entry, Table, emphasis};
use crate::figure::{self, Room};
use crate::picture::{BORDER, png};
use crate::svg;

const PIXELS_A_POINT: f32 = 3.0;
/// On a figure's page, for its caption and notes.
const AROUND_A_FIGURE: f32 = 80.0;
/// For the title and sentence that may stand above it too.
const ABOVE_A_FIGURE: f32 = 130.0;

#[derive(Default)]
pub struct Body {
    pub xml: String,
    /// Pictures by their files' names.
    pub media: Vec<(String, Vec<u8>)>,
    setting: Setting,
    /// That of the part, less its number. It stands for a title that a table lacks.
    title: String,
    titles: usize,
    tables: usize,
    figures: usize,
}

pub fn of(blocks: &[Block]) -> Body {
    let mut body = Body::default();
    for (place, block) in blocks.iter().enumerate() {
        match block {
            Block::Cover { title, subtitle } => {
                body.text("Title", title);
                body.text("Subtitle", subtitle);
            }
            Block::Title(text) => body.part(text, &blocks[place + 1..]),
            Block::Contents(entries) => body.contents(entries),
            Block::Heading(text) => body.text("Heading2", text),
            Block::Subheading(text) => body.text("Heading3", text),
            Block::Sentence(text) => {
                let part =
                    |(text, is_strong)| styled_run(if is_strong { "<w:rStyle w:val=\"Strong\"/>" } else { "" }, text);
                body.xml += &paragraph("BodyText", "", &emphasis(text).into_iter().map(part).collect::<String>());
            }
            Block::Note(text) => body.text("Note", text),
            Block::Warning(text) => body.text("Warning", text),
            Block::Code(text) => body.text("Code", text),
            Block::Facts(facts) | Block::SmallPrint(facts) if facts.is_empty() => {}
            Block::Facts(facts) => {
                body.xml += &table::of_facts(facts, text_width(body.setting.is_landscape));
                body.notes(&[]);
            }
            Block::SmallPrint(facts) => {
                let line = |(name, text): &(String, String)| format!("{name}: {text}");
                facts.iter().for_each(|fact| body.text("Method", &line(fact)));
            }
            Block::Table(table) => body.table(table),
            Block::Result(table) => body.captioned(table),
            Block::Exhibit(Exhibit::Table(grid)) => body.captioned(&grid.into()),
            Block::Exhibit(Exhibit::Figure(figure)) => body.figure(figure),
            Block::Exhibit(Exhibit::Text { title, paragraphs }) => {
                body.text("Heading3", title);
                paragraphs.iter().for_each(|text| body.text("BodyText", text));
            }
        }
    }
    body.xml += &body.section();
    body
}

impl Body {
    fn text(&mut self, style: &str, text: &str) {
        self.xml += &paragraph(style, "", &run(text));
    }

    /// How the pages since the last section were set.
    fn section(&self) -> String {
        let ((width, height), margin) = (size(self.setting.is_landscape), twips(MARGIN));
        format!(
            "<w:sectPr><w:footerReference w:type=\"default\" r:id=\"footer\"/><w:pgSz w:w=\"{}\" w:h=\"{}\" w:orient=\"{}\"/>\
             <w:pgMar w:top=\"{margin}\" w:right=\"{margin}\" w:bottom=\"{}\" w:left=\"{margin}\" w:header=\"480\" \
             w:footer=\"480\" w:gutter=\"0\"/></w:sectPr>",
            twips(width),
            twips(height),
            if self.setting.is_landscape { "landscape" } else { "portrait" },
            twips(height - MARGIN - text_height(self.setting.is_landscape)),
        )
    }

    fn turn(&mut self, setting: Setting) {
        if !self.xml.is_empty() {
            self.xml += &paragraph("Gap", &self.section(), "");
        }
        self.setting = setting;
    }

    fn part(&mut self, title: &str, after: &[Block]) {
        self.turn(columns::for_part(after));
        let number = title.split_once(". ").filter(|(number, _)| number.parse::<u32>().is_ok());
        number.map_or(title, |(_, own)| own).clone_into(&mut self.title);
        let mark = self.titles;
        let marked = format!(
            "<w:bookmarkStart w:id=\"{mark}\" w:name=\"_Toc{mark}\"/>{}<w:bookmarkEnd w:id=\"{mark}\"/>",
            run(title)
        );
        self.xml += &paragraph("Heading1", "", &marked);
        self.titles += 1;
    }

    /// The entries are those of the titles that follow. Word fills in their pages when its fields are updated.
    fn contents(&mut self, entries: &[Entry]) {
        for (place, Entry { section, title }) in entries.iter().enumerate() {
            if place == 0 || entries[place - 1].section != *section {
                self.text("TOC1", section);
            }
            let mark = format!("_Toc{}", self.titles + place);
            let link = format!("<w:hyperlink w:anchor=\"{mark}\">{}</w:hyperlink><w:r><w:tab/></w:r>", run(title));
            self.xml += &paragraph("TOC2", "", &(link + &field(&format!("PAGEREF {mark} \\h"), "")));
        }
    }

    fn caption(&mut self, kind: &str, number: usize, title: &str) {
        let title = if title.is_empty() { &self.title } else { title };
        let number = field(&format!("SEQ {kind} \\* ARABIC"), &number.to_string());
        self.xml += &paragraph("Caption", "", &[run(&format!("{kind} ")), number, run(&format!(". {title}"))].concat());
    }

    /// Word would join two tables with nothing between them.
    fn notes(&mut self, notes: &[String]) {
        notes.iter().for_each(|note| self.text("TableNote", note));
        if notes.is_empty() {
            self.xml += &paragraph("Gap", "", "");
        }
    }

    fn captioned(&mut self, table: &Table) {
        self.tables += 1;
        self.caption("Table", self.tables, &table.title);
        self.table(table);
    }

    fn table(&mut self, table: &Table) {
        columns::each_part(table, self.setting, |columns, setting, part, notes| {
            if setting.is_landscape != self.setting.is_landscape {
                self.turn(setting);
            }
            self.xml.extend(part.map(|part| paragraph("Note", KEEP_WITH_NEXT, &run(part))));
            self.xml.extend((!columns.is_empty()).then(|| table::of_columns(table, columns, setting)));
            self.notes(notes);
        });
    }

    fn figure(&mut self, figure: &Figure) {
        self.figures += 1;
        self.caption("Figure", self.figures, &figure.title);
        let later = text_height(self.setting.is_landscape) - AROUND_A_FIGURE;
        let width = text_width(self.setting.is_landscape) - 2.0 * BORDER;
        let drawings = figure::pages(figure, Room { width, first: later - ABOVE_A_FIGURE, later });
        for (place, drawing) in drawings.iter().enumerate() {
            let Some(pixels) = png(drawing, PIXELS_A_POINT) else { continue };
            let number = self.media.len() + 1;
            let (name, extent) =
                (format!("figure{number}"), (drawing.width + 2.0 * BORDER, drawing.height + 2.0 * BORDER));
            let keep = if place + 1 == drawings.len() && !figure.notes.is_empty() { KEEP_WITH_NEXT } else { "" };
            self.xml += &paragraph("Figure", keep, &xml::picture(number, &name, &figure.title, extent));
            let shapes = xml::holdable(&svg::standalone(drawing)).into_bytes();
            self.media.extend([(format!("{name}.png"), pixels), (format!("{name}.svg"), shapes)]);
        }
        self.notes(&figure.notes);
    }
}
