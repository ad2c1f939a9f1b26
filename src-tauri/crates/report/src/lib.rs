//! Exports of answers, conversations and the audit trail. `docs/exports.md` says what each format holds.
//!
//! One outline of blocks feeds the PDF, the HTML, the workbook's record sheet and the text beside a CSV, so that no
//! format can leave something out. Nothing here reads a study or the store, or computes a clinical number.

mod answers;
mod chart;
mod csv;
mod document;
mod html;
mod json;
mod numbers;
mod pdf;
mod table;
mod text;
mod trail;
mod xlsx;

use document::Document;
pub use json::read_answers;
use sage_api::{AnswersExport, ExportFormat, TrailExport};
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
