//! Every sheet's rows in one CSV file, under the union of their columns.

use std::collections::HashMap;

use serde_json::Value;

use crate::ReportError;
use crate::document::{Document, Sheet};

pub fn write(Document { sheets, .. }: &Document) -> Result<Vec<u8>, ReportError> {
    let Some(first) = sheets.first() else {
        return Err(ReportError("There is no table to write as CSV. Choose another format.".into()));
    };
    let failed = |error: &dyn std::fmt::Display| ReportError(format!("The CSV could not be written: {error}."));
    let mut names: Vec<&String> = Vec::new();
    for name in sheets.iter().flat_map(|sheet| &sheet.names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let mut writer = ::csv::WriterBuilder::new().terminator(::csv::Terminator::CRLF).from_writer(Vec::new());
    let headings = first.origin.iter().map(|(name, _)| *name).chain(names.iter().map(|name| name.as_str()));
    writer.write_record(headings.map(inert)).map_err(|error| failed(&error))?;
    for Sheet { origin, names: own, rows, .. } in sheets {
        let places: HashMap<_, usize> = own.iter().zip(0..).collect();
        for row in rows {
            let cells = names.iter().map(|name| places.get(name).map_or_else(String::new, |place| field(&row[*place])));
            writer
                .write_record(origin.iter().map(|(_, text)| inert(text)).chain(cells))
                .map_err(|error| failed(&error))?;
        }
    }
    let bytes = writer.into_inner().map_err(|error| failed(&error))?;
    // Without the mark Excel reads UTF-8 as the local code page. ASCII needs none, and some programs trip on it.
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}

fn field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => inert(text),
        other => other.to_string(),
    }
}

/// An apostrophe keeps a spreadsheet from running text as a formula. A negative number is no formula.
fn inert(text: &str) -> String {
    let is_negative =
        text.strip_prefix('-').is_some_and(|size| size.chars().all(|sign| sign.is_ascii_digit() || sign == '.'));
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_negative { format!("'{text}") } else { text.to_owned() }
}
