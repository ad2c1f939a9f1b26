//! Dataset-JSON 1.0 and 1.1: one document (.json), a row a line (.ndjson), or either compressed (.dsjc).
//!
//! The description may follow the rows, so it is read in a pass of its own.

mod header;
mod rows;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::Deserializer;
use serde_json::error::Category;

use self::header::Header;
use self::rows::{Document, Row, Target};
use crate::table::Output;
use crate::text::without_bom;
use crate::{FormatError, limits};

pub fn read(path: &Path, output: &mut Output) -> Result<(), FormatError> {
    let mut start = Vec::new();
    open(path)?.take(4096).read_to_end(&mut start)?;
    match start.trim_ascii_start().first() {
        Some(b'{') => {}
        Some(b'[') => return Err(header::not_dataset_json()),
        _ => return Err(FormatError::wrong_format("a Dataset-JSON file", &start)),
    }
    let header = Header::deserialize(&mut Deserializer::from_reader(open(path)?)).map_err(cause)?.into_dataset()?;
    let rows = output.begin(header.schema(output))?;
    let mut target = Target { rows, skipped: header.row_number_columns(), stated_rows: header.records, failure: None };

    let mut input = open(path)?;
    let outcome = Document(&mut target).deserialize(&mut Deserializer::from_reader(&mut input));
    target.explain(outcome.map_err(cause))?;
    let mut line = Vec::new();
    while input.by_ref().take(limits::ROW_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if line.len() == limits::ROW_BYTES {
            return Err(FormatError::PastLimit(format!("a row is longer than {} MB", limits::ROW_BYTES >> 20)));
        }
        if !line.trim_ascii().is_empty() {
            let mut parser = Deserializer::from_slice(&line);
            let outcome = Row(&mut target).deserialize(&mut parser).and_then(|()| parser.end());
            target.explain(outcome.map_err(cause))?;
        }
        line.clear();
    }
    target.rows.flush(1.0)?;
    let held = target.rows.count;
    match header.records {
        Some(stated) if stated > held => {
            Err(FormatError::CutShort(format!("it states {stated} rows but holds {held}")))
        }
        Some(stated) if stated < held => Err(FormatError::Damaged(format!("it states {stated} rows but holds {held}"))),
        _ => Ok(()),
    }
}

/// The specification compresses with zlib, and its published examples with gzip.
fn open(path: &Path) -> Result<impl BufRead, FormatError> {
    let mut file = BufReader::new(File::open(path)?);
    let bytes: Box<dyn Read> = match *file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file)),
        [method, flags, ..] if method & 0x8f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31) => {
            Box::new(ZlibDecoder::new(file))
        }
        _ => Box::new(file),
    };
    Ok(without_bom(bytes))
}

fn cause(error: serde_json::Error) -> FormatError {
    match error.classify() {
        Category::Io | Category::Eof => std::io::Error::from(error).into(),
        Category::Syntax | Category::Data => FormatError::Damaged(error.to_string()),
    }
}
