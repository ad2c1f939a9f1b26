//! SAS datasets, plain or compressed. The library finds and expands the rows, which are then decoded as in every
//! other SAS format.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use sas7bdat::{ColumnMeta, Dataset, Endianness, IoBackendPreference, LogicalType, OpenOptions};

use crate::table::{Output, Values};
use crate::text::{Decoder, non_blank};
use crate::{Field, FieldType, FormatError, Schema, sas};

pub const MARK: &[u8] = b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60";

pub fn read(path: &Path, output: &mut Output) -> Result<(), FormatError> {
    let mut start = Vec::new();
    File::open(path)?.take(80).read_to_end(&mut start)?;
    if !start.starts_with(MARK) {
        return Err(FormatError::wrong_format("a SAS dataset", &start));
    }
    let damaged = |error: sas7bdat::Error| FormatError::Damaged(format!("{error}. It may have been cut short"));
    let options = OpenOptions::builder().io_backend(IoBackendPreference::Buffered).build();
    let dataset = Dataset::open_with(path, options).map_err(damaged)?;
    let (metadata, columns) = (dataset.metadata(), dataset.columns());
    let stated = metadata.row_count.saturating_sub(metadata.deleted_row_count);
    let encoding = metadata.encoding.as_ref().and_then(|name| Encoding::for_label(name.replace('_', "-").as_bytes()));
    let decoder =
        encoding.filter(|own| *own != UTF_8).map_or_else(|| output.decoder.clone(), |own| Decoder::new(Some(own)));

    let field = |column: &ColumnMeta| {
        let label = column.label.as_deref().and_then(non_blank);
        let marked = sas::number_type(&column.name, label.as_deref(), column.format.as_deref().unwrap_or_default());
        let field_type =
            if is_text(column) { FieldType::Text } else { output.fit(&column.name, marked, FieldType::Number) };
        Field { name: column.name.trim().to_owned(), label, field_type }
    };
    let label = metadata.file_label.as_deref().and_then(non_blank);
    let mut rows = output.begin(Schema { label, fields: columns.iter().map(field).collect(), ..Schema::default() })?;
    let mut outcome = Ok(());
    let scan = dataset.visit_raw_rows(|row| {
        let mut cells = columns.iter().zip(&mut rows.columns);
        outcome = cells
            .try_for_each(|(column, values)| push(row.bytes, column, metadata.endianness, &decoder, values))
            .and_then(|()| rows.advance(1, rows.count as f64 / stated.max(1) as f64));
        Ok(if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    outcome?;
    scan.map_err(damaged)?;
    if rows.count < stated {
        return Err(FormatError::CutShort(format!("it states {stated} rows but holds {}", rows.count)));
    }
    rows.flush(1.0)
}

fn is_text(column: &ColumnMeta) -> bool {
    matches!(column.logical_type, LogicalType::String | LogicalType::Bytes)
}

fn push(
    row: &[u8],
    column: &ColumnMeta,
    endianness: Endianness,
    decoder: &Decoder,
    values: &mut Values,
) -> Result<(), FormatError> {
    let cell = row.get(column.offset as usize..).and_then(|rest| rest.get(..column.physical_width as usize));
    let cell = cell.filter(|cell| is_text(column) || cell.len() <= 8);
    let cell = cell.ok_or_else(|| FormatError::Damaged(format!("variable {} does not fit its row", column.name)))?;
    if is_text(column) {
        return values.push_text(&decoder.text(sas::without_padding(cell)));
    }
    // A short number has lost its least significant bytes. Every kind of missing value is a NaN.
    let mut bytes = [0; 8];
    bytes[..cell.len()].copy_from_slice(cell);
    if matches!(endianness, Endianness::Little) {
        bytes[..cell.len()].reverse();
    }
    values.push_number(f64::from_be_bytes(bytes))
}
