//! The JSON exports, which name their format and its version.

use sage_api::AnswersExport;
use serde::{Deserialize, Serialize};

use crate::error::ReportError;

pub const ANSWERS: &str = "sage-answers";
pub const MONITORING: &str = "sage-monitoring";
pub const TRAIL: &str = "sage-trail";
/// Raised only for a change that an older SAGE would misread.
const VERSION: u64 = 1;

#[derive(Serialize)]
struct Named<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

pub fn write(format: &str, content: &impl Serialize) -> Result<Vec<u8>, ReportError> {
    serde_json::to_vec_pretty(&Named { format: format.to_owned(), version: VERSION, content })
        .map_err(|error| ReportError::Refused(format!("The JSON could not be written: {error}.")))
}

/// Reads an exported answer or conversation back. Nothing in it is checked beyond its shape.
pub fn read_answers(text: &str) -> Result<AnswersExport, ReportError> {
    let not_ours = |cause: &dyn std::fmt::Display| {
        ReportError::Refused(format!("It is not a JSON export of SAGE's answers: {cause}."))
    };
    let text = text.trim_start_matches('\u{feff}');
    let Header { format, version } = serde_json::from_str(text).map_err(|error| not_ours(&error))?;
    if format != ANSWERS {
        return Err(not_ours(&format_args!("its format is \"{format:.40}\"")));
    }
    if version > VERSION {
        return Err(ReportError::Refused(format!(
            "It was written by a newer SAGE: it is in export format {version}, and this version reads up to format \
             {VERSION}. Update SAGE to open it."
        )));
    }
    serde_json::from_str(text).map_err(|error| not_ours(&error))
}
