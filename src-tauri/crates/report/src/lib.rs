//! Figures, and exports of answers, the review pack and the trail. `docs/formats.md` says what each format holds.
//!
//! One outline of blocks feeds every format, so that none can leave something out. Nothing here reads a study or the
//! store, or computes a clinical number.

mod answers;
mod canvas;
mod columns;
mod csv;
mod document;
mod docx;
mod error;
mod figure;
mod font;
mod html;
mod json;
mod monitoring;
mod narratives;
mod pack;
mod palette;
mod pdf;
mod picture;
mod svg;
mod text;
mod trail;
mod xlsx;

use std::io::{Seek, Write};

use document::Document;
pub use document::{Visit, Whole};
pub use error::ReportError;
pub use json::read_answers;
pub use monitoring::{Content, MonitorExport};
pub use pdf::Archived;
use sage_api::{AnswersExport, DrawnFigure, ExportFormat, Figure, TrailExport};
pub use text::exhibit_text;
pub use trail::entry_summary;
pub use xlsx::MOST_SHEET_ROWS;

/// Writes an answer, a conversation or a review pack. For CSV, gives the record that goes in a text file beside it.
pub fn answers(
    export: &AnswersExport,
    format: ExportFormat,
    whole: Whole,
    out: impl Write + Seek + Send,
) -> Result<Option<String>, ReportError> {
    let document = || match format {
        _ if export.pack.is_empty() => answers::document(export),
        ExportFormat::Xlsx | ExportFormat::Csv => pack::workbook(export),
        _ => pack::printed(export),
    };
    render(format, document, || json::write(json::ANSWERS, export), whole, out)
}

/// Writes subjects' profiles as a Word document of their narratives.
pub fn narratives(export: &AnswersExport, out: impl Write + Seek + Send) -> Result<(), ReportError> {
    docx::write(&narratives::document(export), out)
}

pub fn trail(
    export: &TrailExport,
    format: ExportFormat,
    out: impl Write + Seek + Send,
) -> Result<Option<String>, ReportError> {
    render(format, || trail::document(export), || json::write(json::TRAIL, export), &|_, _| Ok(()), out)
}

pub fn monitored(
    export: &MonitorExport,
    format: ExportFormat,
    out: impl Write + Seek + Send,
) -> Result<Option<String>, ReportError> {
    render(format, || monitoring::document(export), || json::write(json::MONITORING, export), &|_, _| Ok(()), out)
}

/// The numbers on a PDF's pages that the answers attached to it do not give, and those that stand in their place.
pub fn altered_numbers(archived: &Archived, export: &AnswersExport) -> Result<Option<String>, ReportError> {
    let mut again = std::io::Cursor::new(Vec::new());
    answers(export, ExportFormat::Pdf, &|_, _| Ok(()), &mut again)?;
    archived.against(&Archived::open(again.get_ref())?)
}

/// A figure as shapes, for a width in points.
pub fn draw(figure: &Figure, width: f32) -> DrawnFigure {
    DrawnFigure { drawing: figure::draw(figure, width), table: figure::tabulate(figure) }
}

fn render(
    format: ExportFormat,
    document: impl FnOnce() -> Document,
    json: impl FnOnce() -> Result<Vec<u8>, ReportError>,
    whole: Whole,
    mut out: impl Write + Seek + Send,
) -> Result<Option<String>, ReportError> {
    match format {
        ExportFormat::Pdf => out.write_all(&pdf::write(&document(), json()?)?)?,
        ExportFormat::Docx => docx::write(&document(), out)?,
        ExportFormat::Xlsx => xlsx::write(&document(), whole, out)?,
        ExportFormat::Html => out.write_all(html::write(&document()).as_bytes())?,
        ExportFormat::Json => out.write_all(&json()?)?,
        ExportFormat::Csv => {
            let document = document();
            csv::write(&document, whole, out)?;
            return Ok(Some(text::write(&document)));
        }
    }
    Ok(None)
}
