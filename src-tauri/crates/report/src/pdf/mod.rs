//! A PDF on A4 with its fonts embedded. Pages are laid out first, so that each can say how many there are.

mod blocks;
mod columns;
mod font;
mod pages;
mod paint;
mod table;

pub use font::{Style, Typeface};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::destination::XyzDestination;
use krilla::geom::Point;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::text::Font;
use pages::{MARGIN, Mark, Pages};
use sage_api::{Anchor, Tone};

use crate::ReportError;
use crate::document::Document;

const MARGINAL: Style = Style::new(Typeface::Regular, 7.5);

pub fn write(document: &Document) -> Result<Vec<u8>, ReportError> {
    let failed = |cause: &dyn std::fmt::Debug| ReportError(format!("The PDF could not be written: {cause:?}."));
    let fonts = Typeface::ALL.map(|typeface| Font::new(typeface.file().into(), 0).expect("the embedded font is sound"));
    let mut pdf = krilla::Document::new();
    pdf.set_metadata(Metadata::new().title(document.title.clone()).creator("SAGE".into()).language("en".into()));
    let all = blocks::lay_out(&document.blocks);
    let top_of = |page: usize| XyzDestination::new(page, Point::from_xy(0.0, 0.0));
    for (place, laid) in all.pages.iter().enumerate() {
        let mut page =
            pdf.start_page_with(PageSettings::from_wh(laid.width, laid.height).ok_or_else(|| failed(&"no page"))?);
        let mut surface = page.surface();
        let late = margins(&all, place, &document.footer).into_iter().chain(blocks::page_numbers(&all, laid));
        laid.marks.iter().for_each(|mark| paint::paint(&mut surface, mark, &fonts));
        late.for_each(|mark| paint::paint(&mut surface, &mark, &fonts));
        surface.finish();
        for (area, title) in laid.links.iter().filter_map(|(bounds, title)| Some((paint::rect(bounds)?, *title))) {
            let target = Target::Destination(top_of(all.titles[title].1).into());
            page.add_annotation(Annotation::new_link(LinkAnnotation::new(area, target), None));
        }
        page.finish();
    }
    if all.titles.len() > 1 {
        let mut outline = Outline::new();
        all.titles.iter().for_each(|(title, page)| outline.push_child(OutlineNode::new(title.clone(), top_of(*page))));
        pdf.set_outline(outline);
    }
    pdf.finish().map_err(|error| failed(&error))
}

/// The footer, and on the later pages of a part its title.
fn margins(all: &Pages, place: usize, footer: &str) -> Vec<Mark> {
    let page = &all.pages[place];
    let (room, foot) = (page.width - 2.0 * MARGIN, page.height - 35.5);
    let mark = |at, text: &str, anchor| Mark::text(at, text, anchor, MARGINAL, Tone::Soft);
    let mut marks = vec![
        mark((MARGIN, foot), &MARGINAL.shortened(footer, room - 90.0), Anchor::Start),
        mark((page.width - MARGIN, foot), &format!("Page {} of {}", place + 1, all.pages.len()), Anchor::End),
    ];
    if let Some((title, _)) = all.titles.iter().rfind(|(_, first)| *first <= place).filter(|(_, first)| *first < place)
    {
        let title = MARGINAL.shortened(&title.replace('\n', " "), room - 50.0);
        marks.push(mark((MARGIN, 24.0), &format!("{title} (continued)"), Anchor::Start));
    }
    marks
}
