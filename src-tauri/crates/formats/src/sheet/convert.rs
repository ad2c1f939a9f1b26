//! Turns a sheet's cells into typed values.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use super::Cell;
use super::date::{self, Order, Written};
use super::number::{self, DecimalMark};
use crate::table::Values;
use crate::{FieldType, FormatError};

/// What a date's number counts.
#[derive(Debug, Clone, Copy)]
pub enum DayCount {
    Since(Date),
    SasSeconds,
    /// 20210304.
    Compact,
}

#[derive(Debug, Clone, Copy)]
pub enum Reader {
    Text { na_is_missing: bool },
    Number(DecimalMark),
    Dates(FieldType, Order),
    Counts(FieldType, DayCount, DecimalMark),
    Time,
}

impl Reader {
    pub fn field_type(self) -> FieldType {
        match self {
            Self::Text { .. } => FieldType::Text,
            Self::Number(_) => FieldType::Number,
            Self::Dates(field_type, _) | Self::Counts(field_type, ..) => field_type,
            Self::Time => FieldType::Time,
        }
    }

    pub fn push(self, cell: &Cell, values: &mut Values) -> Result<(), FormatError> {
        let text = cell.text.as_str();
        let number = |mark| number::parse(text, if cell.is_number { DecimalMark::Point } else { mark });
        let written = match self {
            Self::Text { na_is_missing } => {
                return values.push_text(if na_is_missing && text == "NA" { "" } else { text });
            }
            _ if text.is_empty() || number::is_missing(text) => return values.push_text(""),
            Self::Dates(FieldType::Text, _) if date::is_iso(text) => return values.push_text(text),
            Self::Number(mark) => return values.push_number(number(mark).ok_or_else(|| unreadable(values, text))?),
            Self::Dates(_, order) => date::parse(text, order),
            Self::Counts(_, count, mark) => number(mark).and_then(|number| count.moment(number)),
            Self::Time => date::time(text).map(|(time, time_parts)| Written {
                moment: Date::ZERO.to_datetime(time),
                time_parts,
                has_short_year: false,
            }),
        };
        match (written, values.field_type) {
            (Some(written), FieldType::Text) => values.push_text(&written.iso()),
            (Some(written), FieldType::Date) => values.push_moment(written.moment.date().into()),
            (Some(written), _) => values.push_moment(written.moment),
            (None, FieldType::Text) => values.push_text(text),
            (None, _) => Err(unreadable(values, text)),
        }
    }
}

fn unreadable(values: &Values, text: &str) -> FormatError {
    FormatError::Ambiguous(format!(
        "column {} holds \"{text}\", which cannot be read as its other values are",
        values.name
    ))
}

impl DayCount {
    fn moment(self, number: f64) -> Option<Written> {
        let (start, seconds) = match self {
            Self::Since(epoch) => (epoch, number * 86_400.0),
            Self::SasSeconds => (Date::constant(1960, 1, 1), number),
            Self::Compact => (number.to_string().parse().ok()?, 0.0),
        };
        let moment = start.at(0, 0, 0, 0).checked_add(SignedDuration::from_secs(seconds.round() as i64)).ok()?;
        Some(Written {
            moment,
            time_parts: if moment.time() == Time::midnight() { 0 } else { 3 },
            has_short_year: false,
        })
    }
}
