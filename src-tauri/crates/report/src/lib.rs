//! Figures, and exports of answers, the review pack and the trail. `docs/exports.md` says what each format holds.
//!
//! One outline of blocks feeds the PDF, the HTML, the workbook's record sheet and the text beside a CSV, so that no
//! format can leave something out. Nothing here reads a study or the store, or computes a clinical number.

mod answers;
mod canvas;
mod chart;
mod csv;
mod document;
mod figure;
mod html;
mod json;
mod numbers;
mod pack;
mod palette;
mod pdf;
mod svg;
mod table;
mod text;
mod trail;
mod xlsx;

use document::Document;
pub use json::read_answers;
pub use pack::Pack;
use sage_api::{AnswersExport, DrawnFigure, ExportFormat, Figure, TrailExport};
pub use text::exhibit_text;
pub use trail::entry_summary;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReportError(String);

#[derive(Debug)]
pub struct Rendered {
    pub file: Vec<u8>,
    /// For CSV, the record that goes in a text file beside the table.
    pub beside: Option<String>,
}

pub fn answers(export: &AnswersExport, format: ExportFormat) -> Result<Rendered, ReportError> {
    render(format, || answers::document(export), || json::write(json::ANSWERS, export))
}

pub fn trail(export: &TrailExport, format: ExportFormat) -> Result<Rendered, ReportError> {
    render(format, || trail::document(export), || json::write(json::TRAIL, export))
}

/// The review pack's PDF, for reading.
pub fn pack_pdf(pack: &Pack) -> Result<Vec<u8>, ReportError> {
    pdf::write(&pack::printed(pack))
}

/// The review pack's workbook, for checking.
pub fn pack_workbook(pack: &Pack) -> Result<Vec<u8>, ReportError> {
    xlsx::write(&pack::workbook(pack))
}

/// A figure as shapes, for a width in points.
pub fn draw(figure: &Figure, width: f32) -> DrawnFigure {
    DrawnFigure { drawing: figure::draw(figure, width), table: figure::tabulate(figure) }
}

fn render(
    format: ExportFormat,
    document: impl FnOnce() -> Document,
    json: impl FnOnce() -> Result<Vec<u8>, ReportError>,
) -> Result<Rendered, ReportError> {
    let file = match format {
        ExportFormat::Pdf => pdf::write(&document())?,
        ExportFormat::Xlsx => xlsx::write(&document())?,
        ExportFormat::Html => html::write(&document()).into_bytes(),
        ExportFormat::Json => json()?,
        ExportFormat::Csv => {
            let document = document();
            return Ok(Rendered { file: csv::write(&document)?, beside: Some(text::write(&document)) });
        }
    };
    Ok(Rendered { file, beside: None })
}
