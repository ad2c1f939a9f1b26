//! The shape in which every reader hands over a table.

use std::collections::HashSet;

use arrow_array::builder::{
    ArrayBuilder, Date32Builder, Float64Builder, StringBuilder, Time64MicrosecondBuilder, TimestampMicrosecondBuilder,
};
use arrow_array::{ArrayRef, RecordBatch};
use jiff::civil::{DateTime, Time, date};

use crate::text::Decoder;
use crate::{FormatError, limits, sas};

/// DuckDB's vector size, so that a batch is appended without being cut up.
pub(crate) const BATCH_ROWS: usize = 2048;
const BATCH_TEXT_BYTES: usize = 64 << 20;
const MOST_RESTARTS: usize = 50;
const DAY_SECONDS: f64 = 86_400.0;
/// The years 1 to 9999, in days from 1970.
const CALENDAR: std::ops::RangeInclusive<f64> = -719_162.0..=2_932_896.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldType {
    Text,
    Number,
    Date,
    Timestamp,
    Time,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub label: Option<String>,
    pub field_type: FieldType,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schema {
    /// The table's name inside its file: a transport member or a worksheet.
    pub member: Option<String>,
    pub label: Option<String>,
    pub fields: Vec<Field>,
    pub keys: Vec<String>,
}

/// A sink's request that reading end.
#[derive(Debug)]
pub struct Stop;

impl From<Stop> for FormatError {
    fn from(_: Stop) -> Self {
        Self::Stopped
    }
}

/// Receives a file's tables, one after another.
pub trait Sink {
    fn begin(&mut self, schema: Schema) -> Result<(), Stop>;
    /// Rows of the table last begun.
    fn rows(&mut self, batch: RecordBatch) -> Result<(), Stop>;
    /// The share of the file that has been read.
    fn progress(&mut self, done: f64) -> Result<(), Stop>;
    /// Whether a column of a file with no types is known to be numeric. Its name is in upper case.
    fn is_numeric(&self, member: Option<&str>, column: &str) -> Option<bool>;
    /// The file is about to be read again: forget its tables.
    fn restart(&mut self) -> Result<(), Stop>;
    /// Something that the reviewer should know about how the file was read.
    fn warn(&mut self, warning: String);
}

pub(crate) struct Output<'a> {
    sink: &'a mut dyn Sink,
    pub decoder: Decoder,
    /// Columns marked as dates or times whose values are not, such as a 36-hour duration with a time format.
    not_temporal: Vec<String>,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut dyn Sink, decoder: Decoder) -> Self {
        Self { sink, decoder, not_temporal: Vec::new() }
    }

    /// The type to give a column: the one it is marked with, unless an earlier reading showed that it cannot be.
    pub fn fit(&self, name: &str, marked: FieldType, stored: FieldType) -> FieldType {
        if self.not_temporal.iter().any(|column| column == name) { stored } else { marked }
    }

    pub fn restart_without(&mut self, misfit: FormatError) -> Result<(), FormatError> {
        match &misfit {
            FormatError::NotTemporal { column, .. } if self.not_temporal.len() < MOST_RESTARTS => {
                self.not_temporal.push(column.clone());
                self.warn(format!("{misfit}, so its values were kept as they are stored"));
                Ok(self.sink.restart()?)
            }
            _ => Err(misfit),
        }
    }

    pub fn progress(&mut self, done: f64) -> Result<(), FormatError> {
        Ok(self.sink.progress(done)?)
    }

    pub fn is_numeric(&self, member: Option<&str>, column: &str) -> Option<bool> {
        self.sink.is_numeric(member, column)
    }

    pub fn warn(&mut self, warning: String) {
        self.sink.warn(warning);
    }

    pub fn begin(&mut self, schema: Schema) -> Result<Rows<'_>, FormatError> {
        schema.check()?;
        let columns = schema.fields.iter().map(Values::new).collect();
        self.sink.begin(schema)?;
        Ok(Rows { sink: self.sink, columns, count: 0, pending: 0 })
    }
}

impl Schema {
    /// Refuses columns that no table can have.
    pub fn check(&self) -> Result<(), FormatError> {
        if self.fields.is_empty() {
            return Err(FormatError::Damaged("a dataset has no columns".into()));
        }
        if self.fields.len() > limits::COLUMNS {
            return Err(FormatError::PastLimit(format!("a dataset has more than {} columns", limits::COLUMNS)));
        }
        let mut seen = HashSet::new();
        for (index, Field { name, .. }) in self.fields.iter().enumerate() {
            if name.is_empty() || name.contains('\0') {
                return Err(FormatError::Damaged(format!("column {} has no usable name", index + 1)));
            }
            if !seen.insert(name.to_ascii_uppercase()) {
                return Err(FormatError::Ambiguous(format!("two columns are named {name}. Rename or remove one")));
            }
        }
        Ok(())
    }
}

/// Gathers one table's values into batches.
pub(crate) struct Rows<'a> {
    sink: &'a mut dyn Sink,
    pub columns: Vec<Values>,
    pub count: u64,
    pending: usize,
}

impl Rows<'_> {
    /// Notes that every column has been given `rows` more values.
    pub fn advance(&mut self, rows: usize, done: f64) -> Result<(), FormatError> {
        self.count += rows as u64;
        self.pending += rows;
        if self.pending >= BATCH_ROWS || self.columns.iter().map(Values::text_bytes).sum::<usize>() > BATCH_TEXT_BYTES {
            self.flush(done)?;
        }
        Ok(())
    }

    pub fn flush(&mut self, done: f64) -> Result<(), FormatError> {
        if std::mem::take(&mut self.pending) == 0 {
            return Ok(());
        }
        let arrays = self.columns.iter_mut().map(|column| (column.name.clone(), column.take(), true));
        let batch = RecordBatch::try_from_iter_with_nullable(arrays);
        self.sink.rows(batch.map_err(|error| FormatError::Damaged(error.to_string()))?)?;
        Ok(self.sink.progress(done)?)
    }
}

/// One column's values since the last batch.
pub(crate) struct Values {
    pub name: String,
    pub field_type: FieldType,
    builder: Builder,
    taken: u64,
}

enum Builder {
    Text(StringBuilder),
    Number(Float64Builder),
    Date(Date32Builder),
    Timestamp(TimestampMicrosecondBuilder),
    Time(Time64MicrosecondBuilder),
}

impl Values {
    fn new(field: &Field) -> Self {
        let builder = match field.field_type {
            FieldType::Text => Builder::Text(StringBuilder::new()),
            FieldType::Number => Builder::Number(Float64Builder::new()),
            FieldType::Date => Builder::Date(Date32Builder::new()),
            FieldType::Timestamp => Builder::Timestamp(TimestampMicrosecondBuilder::new()),
            FieldType::Time => Builder::Time(Time64MicrosecondBuilder::new()),
        };
        Self { name: field.name.clone(), field_type: field.field_type, builder, taken: 0 }
    }

    pub fn push_null(&mut self) {
        match &mut self.builder {
            Builder::Text(values) => values.append_null(),
            Builder::Number(values) => values.append_null(),
            Builder::Date(values) => values.append_null(),
            Builder::Timestamp(values) => values.append_null(),
            Builder::Time(values) => values.append_null(),
        }
    }

    /// Text as it is, or a number, date or time in its standard spelling. Blank text is null.
    pub fn push_text(&mut self, text: &str) -> Result<(), FormatError> {
        if text.trim_start().is_empty() {
            self.push_null();
            return Ok(());
        }
        let moment = match &mut self.builder {
            Builder::Text(values) => {
                values.append_value(text);
                return Ok(());
            }
            Builder::Number(_) => return self.parse_number(text.trim()).and_then(|number| self.push_number(number)),
            Builder::Time(_) => text.parse::<Time>().map(|time| date(1970, 1, 1).to_datetime(time)),
            Builder::Date(_) | Builder::Timestamp(_) => text.trim().trim_end_matches('Z').parse(),
        };
        let moment = moment.map_err(|_| self.not_temporal(text))?;
        self.push_moment(moment)
    }

    fn parse_number(&mut self, text: &str) -> Result<f64, FormatError> {
        let number = if text == "." { Ok(f64::NAN) } else { text.parse() };
        number.map_err(|_| {
            let row = self.row();
            FormatError::Damaged(format!("column {} is numeric, but row {row} holds \"{text}\"", self.name))
        })
    }

    /// A number; in a date or time column, a count of days or seconds as SAS keeps it. NaN is null.
    pub fn push_number(&mut self, number: f64) -> Result<(), FormatError> {
        let micros = |seconds: f64| (seconds * 1e6).round() as i64;
        match &mut self.builder {
            _ if number.is_nan() => self.push_null(),
            Builder::Text(values) => values.append_value(number.to_string()),
            Builder::Number(values) => values.append_value(number),
            Builder::Date(values) if CALENDAR.contains(&(number - sas::EPOCH_DAYS)) => {
                values.append_value((number - sas::EPOCH_DAYS).floor() as i32);
            }
            Builder::Timestamp(values) if CALENDAR.contains(&(number / DAY_SECONDS - sas::EPOCH_DAYS)) => {
                values.append_value(micros(number - sas::EPOCH_DAYS * DAY_SECONDS));
            }
            Builder::Time(values) if (0.0..=DAY_SECONDS).contains(&number) => values.append_value(micros(number)),
            _ => return Err(self.not_temporal(&number.to_string())),
        }
        Ok(())
    }

    pub fn push_moment(&mut self, moment: DateTime) -> Result<(), FormatError> {
        const DAY_MICROS: i64 = 86_400_000_000;
        let micros = moment.duration_since(date(1970, 1, 1).at(0, 0, 0, 0)).as_micros() as i64;
        match &mut self.builder {
            Builder::Date(values) if micros % DAY_MICROS == 0 => values.append_value((micros / DAY_MICROS) as i32),
            Builder::Timestamp(values) => values.append_value(micros),
            Builder::Time(values) => values.append_value(micros.rem_euclid(DAY_MICROS)),
            _ => return Err(self.not_temporal(&moment.to_string())),
        }
        Ok(())
    }

    fn not_temporal(&mut self, value: &str) -> FormatError {
        FormatError::NotTemporal { row: self.row(), column: self.name.clone(), value: value.to_owned() }
    }

    /// The row that the next value belongs to, counted from 1.
    fn row(&mut self) -> u64 {
        self.taken + self.any_builder().len() as u64 + 1
    }

    fn text_bytes(&self) -> usize {
        if let Builder::Text(values) = &self.builder { values.values_slice().len() } else { 0 }
    }

    fn take(&mut self) -> ArrayRef {
        self.taken += self.any_builder().len() as u64;
        self.any_builder().finish()
    }

    fn any_builder(&mut self) -> &mut dyn ArrayBuilder {
        match &mut self.builder {
            Builder::Text(values) => values,
            Builder::Number(values) => values,
            Builder::Date(values) => values,
            Builder::Timestamp(values) => values,
            Builder::Time(values) => values,
        }
    }
}
