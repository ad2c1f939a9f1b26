//! CSV files and Excel workbooks: tables that people have saved, with no types and often more than the table in them.
//!
//! A sheet is read twice. The first pass decides each column's type from all of its values, and the second converts.

mod convert;
mod csv;
mod date;
mod excel;
mod layout;
mod number;
pub mod queries;
pub mod specification;
mod survey;
mod typing;

use std::ops::ControlFlow;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

pub use self::csv::names_subjects;
use self::layout::Layout;
use self::survey::Survey;
use self::typing::{Column, Typing};
use crate::table::{BATCH_ROWS, Output};
use crate::text::Decoder;
use crate::{Field, Format, FormatError, Schema};

/// How many rows may come before a table's header.
const TOP_ROWS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq)]
struct Cell {
    /// Dates that Excel holds as dates are written in ISO 8601.
    text: String,
    /// Excel holds it as a number, so its point is a decimal point.
    is_number: bool,
}

/// A row with at least one value.
#[derive(Debug, Clone, Default)]
struct Row {
    /// The line or row number that the reviewer's editor shows.
    number: u64,
    cells: Vec<Cell>,
    /// The share of the sheet that has been read.
    done: f64,
    /// The file ends here with no line end.
    is_unfinished: bool,
}

type Visitor<'a> = dyn FnMut(Row) -> Result<ControlFlow<()>, FormatError> + 'a;

trait Book {
    /// A CSV file is one sheet with no name.
    fn sheets(&self) -> Vec<Option<String>>;
    /// `None` for a workbook.
    fn delimiter(&self) -> Option<u8>;
    fn scan(&mut self, sheet: usize, visit: &mut Visitor) -> Result<(), FormatError>;

    fn top(&mut self, sheet: usize) -> Result<Vec<Row>, FormatError> {
        let mut rows = Vec::new();
        self.scan(sheet, &mut |row| {
            rows.push(row);
            Ok(if rows.len() < TOP_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(rows)
    }
}

impl Cell {
    /// Drops the differences that a person cannot see: outer spaces, no-break spaces, and accents stored apart.
    fn typed(text: &str) -> Self {
        let text = text.trim_matches(|character: char| character.is_whitespace() || character == '\0');
        let text =
            if text.is_ascii() { text.to_owned() } else { text.replace(['\u{a0}', '\u{202f}'], " ").nfc().collect() };
        Self { text, is_number: false }
    }
}

impl Row {
    fn text(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| &cell.text)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }
}

fn open(path: &Path, format: Format, decoder: Decoder) -> Result<Box<dyn Book>, FormatError> {
    Ok(if format == Format::Excel {
        Box::new(excel::Workbook::open(path)?)
    } else {
        Box::new(csv::Csv::open(path, decoder)?)
    })
}

pub fn read(path: &Path, format: Format, output: &mut Output) -> Result<(), FormatError> {
    let mut book = open(path, format, output.decoder.clone())?;
    let sheets = book.sheets();
    let tops = (0..sheets.len()).map(|sheet| book.top(sheet)).collect::<Result<Vec<_>, _>>()?;
    let is_specification = tops.iter().any(|top| specification::lists_variables(top));
    let layouts: Vec<_> =
        tops.iter().map(|top| Layout::find(top).filter(|_| !specification::lists_variables(top))).collect();
    // Beside study data or a specification, a sheet with no CDISC identifier is notes.
    let is_strict = is_specification || layouts.iter().flatten().any(|layout| layout.is_standard);
    let mut has_table = false;
    for (sheet, (name, layout)) in sheets.into_iter().zip(layouts).enumerate() {
        match (layout.filter(|layout| layout.is_standard || !is_strict), name) {
            (Some(layout), name) => {
                has_table = true;
                read_sheet(book.as_mut(), sheet, name, layout, output)?;
            }
            (None, Some(name)) if !is_specification && !tops[sheet].is_empty() => {
                output.warn(format!("the sheet \"{name}\" was left out, because it holds no dataset"));
            }
            (None, _) => {}
        }
    }
    if has_table || is_specification {
        Ok(())
    } else {
        Err(FormatError::NoDataset(format!("no row among its first {TOP_ROWS} names columns")))
    }
}

fn read_sheet(
    book: &mut dyn Book,
    sheet: usize,
    member: Option<String>,
    layout: Layout,
    output: &mut Output,
) -> Result<(), FormatError> {
    let delimiter = book.delimiter();
    let place = member.as_ref().filter(|_| book.sheets().len() > 1).map(|name| format!("on the sheet \"{name}\", "));
    let place = place.unwrap_or_default();
    let mut survey = Survey::new(layout.names.len());
    let mut left_out = Vec::new();
    let mut first_row = None;
    book.scan(sheet, &mut |row| {
        if row.number.is_multiple_of(BATCH_ROWS as u64) {
            output.progress(row.done / 2.0)?;
        }
        if layout.is_data(&row) {
            if delimiter.is_some() {
                layout.check_width(&row, first_row.get_or_insert_with(|| row.clone()))?;
            }
            survey.add(row);
        } else if row.number > layout.last_header_row {
            left_out.push(row.number);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if let Some(first) = left_out.first() {
        let count = left_out.len();
        output
            .warn(format!("{place}rows of totals, units, notes or headings were left out: {count}, from row {first}"));
    }

    let columns = layout.columns(&survey);
    let described = columns.iter().map(|(index, name)| {
        let name = name.to_uppercase();
        Column { is_numeric: output.is_numeric(member.as_deref(), &name), name, tally: &survey.columns[*index] }
    });
    let mut warnings = Vec::new();
    let readers = Typing::new(described.collect(), survey.rows, delimiter).readers(&mut warnings);
    let readers = readers.map_err(|error| match error {
        FormatError::Ambiguous(cause) => FormatError::Ambiguous(format!("{place}{cause}")),
        error => error,
    })?;
    warnings.into_iter().for_each(|warning| output.warn(format!("{place}{warning}")));
    let fields = columns.iter().zip(&readers).map(|((index, name), reader)| Field {
        name: name.clone(),
        label: layout.label(*index),
        field_type: reader.field_type(),
    });
    let mut rows = output.begin(Schema { member, fields: fields.collect(), ..Schema::default() })?;
    book.scan(sheet, &mut |row| {
        if layout.is_data(&row) {
            for (((index, _), reader), values) in columns.iter().zip(&readers).zip(&mut rows.columns) {
                match row.cells.get(*index) {
                    Some(cell) => reader.push(cell, values)?,
                    None => values.push_null(),
                }
            }
            rows.advance(1, 0.5 + row.done / 2.0)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    rows.flush(1.0)
}
