//! A PDF/A-3b on A4, with its JSON attached. Pages are laid out first, so that each can say how many there are.

mod archived;
mod blocks;
mod pages;
mod paint;
mod table;

pub use archived::Archived;
use krilla::SerializeSettings;
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::configure::{Archival, ConfigurationBuilder};
use krilla::destination::XyzDestination;
use krilla::embed::{AssociationKind, EmbeddedFile, MimeType};
use krilla::geom::Point;
use krilla::metadata::{DateTime, Metadata};
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use pages::{Mark, Pages};
use sage_api::{Anchor, Tone};

use crate::columns::MARGIN;
use crate::document::Document;
use crate::error::ReportError;
use crate::font::{Style, Typeface};

const MARGINAL: Style = Style::new(Typeface::Regular, 7.5);

/// From ISO 8601 in UTC.
fn date(text: &str) -> DateTime {
    let part = |at: usize| text.get(at..at + 2).and_then(|digits| digits.parse().ok()).unwrap_or(1);
    let day = DateTime::new(100 * u16::from(part(0)) + u16::from(part(2))).month(part(5)).day(part(8));
    day.hour(part(11)).minute(part(14)).second(part(17)).utc_offset_hour(0).utc_offset_minute(0)
}

pub fn write(document: &Document, json: Vec<u8>) -> Result<Vec<u8>, ReportError> {
    let failed =
        |cause: &dyn std::fmt::Debug| ReportError::Refused(format!("The PDF could not be written: {cause:?}."));
    let configuration = ConfigurationBuilder::new().with_archival_validator(Archival::A3_B).finish();
    let configuration = configuration.map_err(|cause| failed(&cause))?;
    let mut pdf = krilla::Document::new_with(SerializeSettings { configuration, ..SerializeSettings::default() });
    let (made, mut fonts) = (date(&document.made_at), paint::Fonts::new());
    let title = document.title.replace(char::is_control, " ");
    pdf.set_metadata(Metadata::new().title(title).creator("SAGE".into()).language("en".into()).creation_date(made));
    pdf.embed_file(EmbeddedFile {
        path: "sage-export.json".to_owned(),
        mime_type: MimeType::new("application/json"),
        description: Some("The record that these pages were printed from".to_owned()),
        association_kind: AssociationKind::Source,
        data: json.into(),
        modification_date: Some(made),
        compress: Some(true),
        location: None,
    });
    let all = blocks::lay_out(&document.blocks);
    let top_of = |page: usize| XyzDestination::new(page, Point::from_xy(0.0, 0.0));
    for (place, laid) in all.pages.iter().enumerate() {
        let mut page =
            pdf.start_page_with(PageSettings::from_wh(laid.width, laid.height).ok_or_else(|| failed(&"no page"))?);
        let mut surface = page.surface();
        let late = margins(&all, place, &document.footer).into_iter().chain(blocks::page_numbers(&all, laid));
        laid.marks.iter().for_each(|mark| paint::paint(&mut surface, mark, &mut fonts));
        late.for_each(|mark| paint::paint(&mut surface, &mark, &mut fonts));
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
