//! Every sheet's rows in one CSV file, under the union of their columns.

use std::collections::HashMap;
use std::io::Write;

use serde_json::Value;

use crate::document::{Document, Whole};
use crate::error::ReportError;

pub fn write(Document { sheets, .. }: &Document, whole: Whole, mut out: impl Write) -> Result<(), ReportError> {
    let Some(first) = sheets.first() else {
        return Err(ReportError::Refused("There is no table to write as CSV. Choose another format.".into()));
    };
    let mut names: Vec<&String> = Vec::new();
    for name in sheets.iter().flat_map(|sheet| &sheet.names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let mut is_ascii = names.iter().all(|name| name.is_ascii());
    for sheet in sheets {
        sheet.each_row(whole, &mut |row| {
            is_ascii &= row.iter().all(|cell| cell.as_str().is_none_or(str::is_ascii));
            Ok(())
        })?;
    }
    // Without the mark Excel reads UTF-8 as the local code page. ASCII needs none, and some programs trip on it.
    if !is_ascii {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = ::csv::WriterBuilder::new().terminator(::csv::Terminator::CRLF).from_writer(out);
    let headings = first.origin.iter().map(|(name, _)| *name).chain(names.iter().map(|name| name.as_str()));
    writer.write_record(headings.map(inert)).map_err(std::io::Error::from)?;
    for sheet in sheets {
        let own: HashMap<_, usize> = sheet.names.iter().zip(0..).collect();
        let places: Vec<_> = names.iter().map(|name| own.get(name)).collect();
        sheet.each_row(whole, &mut |row| {
            let cells = places.iter().map(|place| place.map_or_else(String::new, |place| field(&row[*place])));
            let origin = sheet.origin.iter().map(|(_, text)| inert(text));
            Ok(writer.write_record(origin.chain(cells)).map_err(std::io::Error::from)?)
        })?;
    }
    Ok(writer.flush()?)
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
