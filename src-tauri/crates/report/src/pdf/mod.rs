//! A PDF on A4 with its fonts embedded. Pages are laid out first, so that each can say how many there are.

mod font;
mod pages;
mod table;

pub use font::{Style, Typeface};
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{Fill, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use pages::{INK, MARGIN, Mark, Pages, SOFT};

use crate::ReportError;
use crate::chart::{Anchor, Colour, Shape};
use crate::document::{Block, Document, emphasis};

const ACCENT: Colour = [0x1d, 0x66, 0x61];
const CAUTION: Colour = [0x8a, 0x4b, 0x08];
const BODY: Style = Style::new(Typeface::Regular, 8.5);
const FOOTER: Style = Style::new(Typeface::Regular, 7.5);

pub fn write(document: &Document) -> Result<Vec<u8>, ReportError> {
    let failed = |cause: &dyn std::fmt::Debug| ReportError(format!("The PDF could not be written: {cause:?}."));
    let fonts = Typeface::ALL.map(|typeface| Font::new(typeface.file().into(), 0).expect("the embedded font is sound"));
    let mut pdf = krilla::Document::new();
    pdf.set_metadata(Metadata::new().title(document.title.clone()).creator("SAGE".into()).language("en".into()));
    let pages = lay_out(&document.blocks).pages;
    for (place, laid) in pages.iter().enumerate() {
        let footer = [
            (MARGIN, FOOTER.shortened(&document.footer, laid.width - 2.0 * MARGIN - 90.0), Anchor::Start),
            (laid.width - MARGIN, format!("Page {} of {}", place + 1, pages.len()), Anchor::End),
        ];
        let footer = footer.map(|(x, text, anchor)| Mark {
            shape: Shape::Text { x, y: laid.height - 28.0, text, anchor, angle: 0.0 },
            style: FOOTER,
            colour: SOFT,
        });
        let mut page =
            pdf.start_page_with(PageSettings::from_wh(laid.width, laid.height).ok_or_else(|| failed(&"no page"))?);
        let mut surface = page.surface();
        laid.marks.iter().chain(&footer).for_each(|mark| paint(&mut surface, mark, &fonts));
        surface.finish();
        page.finish();
    }
    pdf.finish().map_err(|error| failed(&error))
}

fn lay_out(blocks: &[Block]) -> Pages {
    let mut pages = Pages::default();
    for block in blocks {
        match block {
            Block::Title(text) => {
                pages.start(false);
                pages.paragraph(text, Style::new(Typeface::Bold, 14.0), INK);
            }
            Block::Heading(text) => {
                pages.y += 8.0;
                // Enough room that a heading is not parted from what it heads.
                pages.need(120.0, false);
                pages.paragraph(text, Style::new(Typeface::Bold, 10.0), ACCENT);
                pages.y -= 4.0;
            }
            Block::Sentence(text) => pages.mixed(&emphasis(text), 11.0),
            Block::Note(text) => pages.paragraph(text, BODY, SOFT),
            Block::Warning(text) => pages.paragraph(text, BODY, CAUTION),
            Block::Code(text) => pages.paragraph(text, Style::new(Typeface::Mono, 7.0), INK),
            Block::Facts(facts) => table::facts(&mut pages, facts),
            Block::Table(grid) | Block::Result(grid) => table::table(&mut pages, grid),
            Block::Figure(drawing) => pages.figure(drawing),
        }
        pages.y += 8.0;
    }
    pages
}

fn paint(surface: &mut Surface, Mark { shape, style, colour }: &Mark, fonts: &[Font; 3]) {
    let ink = |[red, green, blue]: Colour| rgb::Color::new(red, green, blue).into();
    let fill = |colour: Colour| Some(Fill { paint: ink(colour), ..Fill::default() });
    let mut path = PathBuilder::new();
    surface.set_stroke(None);
    match shape {
        Shape::Box { x, y, width, height, colour } => {
            surface.set_fill(fill(*colour));
            Rect::from_xywh(*x, *y, *width, *height).into_iter().for_each(|rect| path.push_rect(rect));
        }
        Shape::Line { points, width, colour } => {
            surface.set_fill(None);
            surface.set_stroke(Some(Stroke { paint: ink(*colour), width: *width, ..Stroke::default() }));
            points.iter().take(1).for_each(|(x, y)| path.move_to(*x, *y));
            points.iter().skip(1).for_each(|(x, y)| path.line_to(*x, *y));
        }
        Shape::Text { text, .. } if text.is_empty() => {}
        Shape::Text { x, y, text, anchor, angle } => {
            let text = style.typeface.showable(text);
            let glyphs = text.char_indices().filter_map(|(at, letter)| {
                let (id, width) = style.typeface.glyph(letter)?;
                Some(KrillaGlyph::new(GlyphId::new(id.into()), width, 0.0, 0.0, 0.0, at..at + letter.len_utf8(), None))
            });
            let back = match anchor {
                Anchor::Start => 0.0,
                Anchor::Middle => style.width(&text) / 2.0,
                Anchor::End => style.width(&text),
            };
            surface.set_fill(fill(*colour));
            surface.push_transform(&Transform::from_rotate_at(*angle, *x, *y));
            let font = fonts[style.typeface as usize].clone();
            surface.draw_glyphs(
                Point::from_xy(x - back, *y),
                &glyphs.collect::<Vec<_>>(),
                font,
                &text,
                style.size,
                false,
            );
            surface.pop();
        }
    }
    path.finish().iter().for_each(|path| surface.draw_path(path));
}
