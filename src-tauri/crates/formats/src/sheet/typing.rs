//! Decides how each column of a sheet is read: from its name, what the standards say of it, and all of its values.

use jiff::civil::{Date, date};

use super::convert::{DayCount, Reader};
use super::date::Order;
use super::number::DecimalMark;
use super::survey::{Example, Readings, Tally};
use crate::{FieldType, FormatError};

/// Day counts from here up are Excel's (1982 on), because in SAS's they would be after 2042.
const FIRST_EXCEL_DAY: f64 = 30_000.0;
const SAS_EPOCH: Date = date(1960, 1, 1);
const EXCEL_EPOCH: Date = date(1899, 12, 30);

pub struct Column<'a> {
    /// In upper case.
    pub name: String,
    pub tally: &'a Tally,
    /// What the sponsor's metadata or the CDISC standards say, if anything.
    pub is_numeric: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Text,
    Number,
    /// Written dates, to be held as this type. Text keeps partial dates.
    Dates(FieldType),
    /// Dates that were saved as plain numbers.
    Counts(FieldType),
    Time,
}

pub struct Typing<'a> {
    columns: Vec<(Column<'a>, Shape)>,
    delimiter: Option<u8>,
    /// The file writes NA where others leave a cell empty.
    na_is_missing: bool,
}

impl Column<'_> {
    /// The type that CDISC's naming rules give to a date or time.
    fn named_type(&self) -> Option<FieldType> {
        let suffixes =
            [("DTC", FieldType::Text), ("DTM", FieldType::Timestamp), ("DT", FieldType::Date), ("TM", FieldType::Time)];
        suffixes.into_iter().find(|(suffix, _)| self.name.ends_with(suffix)).map(|(_, field_type)| field_type)
    }

    fn is_identifier_or_flag(&self) -> bool {
        let is_identifier = self.name.ends_with("ID") && !self.tally.has_fraction;
        is_identifier || self.name.ends_with("FL")
    }

    fn is_never_na(&self) -> bool {
        self.name.ends_with("FL") || ["DTYPE", "IDVAR"].contains(&self.name.as_str())
    }

    /// NA can be sodium, Namibia or North America.
    fn may_name_na(&self) -> bool {
        let is_name = ["PARAMCD", "TESTCD", "COUNTRY"].iter().any(|suffix| self.name.ends_with(suffix));
        is_name || self.name.contains("REGION")
    }

    fn shape(&self) -> Shape {
        let (tally, named) = (self.tally, self.named_type());
        let is_count = tally.numbers.reads_all()
            && tally.range.is_some_and(|(low, high)| {
                let is_days = high < 80_000.0
                    && (low >= 10_000.0 || self.name.starts_with("BRTHDT") && named != Some(FieldType::Text));
                let is_compact = low >= 18_500_101.0 && high <= 21_991_231.0;
                is_days || is_compact || (named == Some(FieldType::Timestamp) && low > 1e8)
            });
        let written = if tally.has_time_of_day { FieldType::Timestamp } else { FieldType::Date };
        match named {
            Some(FieldType::Time) if tally.times == tally.values() && tally.times > 0 => Shape::Time,
            Some(FieldType::Time) | None => self.plain_shape(written),
            Some(field_type) if is_count => Shape::Counts(field_type),
            Some(FieldType::Date) if tally.dates.reads_all() => Shape::Dates(written),
            Some(field_type) if tally.dates.reads_all() || tally.values() == 0 => Shape::Dates(field_type),
            Some(field_type) if tally.dates.count > 0 || field_type == FieldType::Text => Shape::Dates(FieldType::Text),
            Some(_) => self.plain_shape(written),
        }
    }

    fn plain_shape(&self, written: FieldType) -> Shape {
        let tally = self.tally;
        match self.is_numeric {
            _ if self.is_identifier_or_flag() => Shape::Text,
            Some(false) => Shape::Text,
            _ if tally.dates.reads_all() && (!tally.has_short_year || self.name.contains("DAT")) => {
                Shape::Dates(written)
            }
            Some(true) if tally.numbers.count > 0 || tally.values() == 0 => Shape::Number,
            None if tally.numbers.reads_all() && !tally.has_code_digits => Shape::Number,
            None if tally.filled > 0 && tally.dots == tally.filled => Shape::Number,
            _ => Shape::Text,
        }
    }

    fn holds(&self, (row, value): &Example) -> String {
        format!("column {} holds \"{value}\" in row {row}", self.name)
    }
}

impl<'a> Typing<'a> {
    pub fn new(columns: Vec<Column<'a>>, rows: u64, delimiter: Option<u8>) -> Self {
        let shaped = |column: Column<'a>| {
            // Between commas, "1,2" in a column that nothing describes is more likely a list than a number.
            let is_list =
                delimiter == Some(b',') && column.is_numeric.is_none() && column.tally.numbers.only_second.is_some();
            let shape = column.shape();
            (column, if is_list && shape == Shape::Number { Shape::Text } else { shape })
        };
        let columns: Vec<_> = columns.into_iter().map(shaped).collect();
        let is_missing_na =
            |(column, shape): &(Column, Shape)| column.tally.has_na && (*shape != Shape::Text || column.is_never_na());
        let has_no_blanks = columns.iter().all(|(column, _)| column.tally.filled == rows);
        Self { na_is_missing: has_no_blanks && columns.iter().any(is_missing_na), columns, delimiter }
    }

    pub fn readers(&self, warnings: &mut Vec<String>) -> Result<Vec<Reader>, FormatError> {
        let readers = self.columns.iter().map(|(column, shape)| self.reader(column, *shape, warnings));
        let readers = readers.collect::<Result<Vec<_>, _>>()?;
        let emptied = self.columns.iter().zip(&readers).filter(|((column, _), reader)| {
            column.tally.has_na && matches!(reader, Reader::Text { na_is_missing: true })
        });
        let emptied: Vec<_> = emptied.map(|((column, _), _)| column.name.as_str()).collect();
        if !emptied.is_empty() {
            warnings.push(format!(
                "NA stands for every missing value, so it was read as missing in {}",
                emptied.join(", ")
            ));
        }
        Ok(readers)
    }

    fn reader(&self, column: &Column, shape: Shape, warnings: &mut Vec<String>) -> Result<Reader, FormatError> {
        let tally = column.tally;
        Ok(match shape {
            Shape::Text => {
                let may_be_numeric = column.is_numeric != Some(false) && !column.is_identifier_or_flag();
                let was_expected = column.is_numeric == Some(true) || tally.numbers.count * 2 > tally.values();
                if let Some(example) = tally.numbers.unreadable.as_ref().filter(|_| may_be_numeric && was_expected) {
                    warnings.push(format!("{}, which is not a number, so it was read as text", column.holds(example)));
                }
                Reader::Text { na_is_missing: self.na_is_missing && !column.may_name_na() }
            }
            Shape::Number => Reader::Number(self.decimal_mark(column)?),
            Shape::Time => Reader::Time,
            Shape::Dates(field_type) => {
                let is_partial = field_type == FieldType::Text && !column.name.ends_with("DTC");
                if let Some(example) =
                    tally.not_a_date.as_ref().or(tally.dates.unreadable.as_ref().filter(|_| is_partial))
                {
                    warnings.push(format!("{}, which is not a whole date, so it stays text", column.holds(example)));
                }
                if tally.has_short_year {
                    warnings
                        .push(format!("column {} has two-digit years, read as no later than next year", column.name));
                }
                Reader::Dates(field_type, self.date_order(column)?)
            }
            Shape::Counts(field_type) => {
                let (count, source) = self.day_count(column)?;
                warnings.push(format!("column {} holds numbers, which were read as {source}", column.name));
                Reader::Counts(field_type, count, self.decimal_mark(column)?)
            }
        })
    }

    /// `Some(true)` for the first reading, by the column's own values or else by all the columns of its kind.
    fn choose(
        &self,
        column: &Column,
        readings: fn(&Tally) -> &Readings,
        is_peer: fn(Shape) -> bool,
    ) -> Result<Option<bool>, FormatError> {
        let own = readings(column.tally);
        match (&own.only_first, &own.only_second) {
            (Some(first), Some((row, value))) => Err(FormatError::Ambiguous(format!(
                "{} and \"{value}\" in row {row}, which are written in different ways. Write them all alike",
                column.holds(first)
            ))),
            (None, None) if own.either.is_some() => {
                let peers =
                    || self.columns.iter().filter(|(_, shape)| is_peer(*shape)).map(|(peer, _)| readings(peer.tally));
                let is_first = peers().any(|peer| peer.only_first.is_some());
                Ok((is_first != peers().any(|peer| peer.only_second.is_some())).then_some(is_first))
            }
            (_, second) => Ok(Some(second.is_none())),
        }
    }

    fn decimal_mark(&self, column: &Column) -> Result<DecimalMark, FormatError> {
        let numbers = &column.tally.numbers;
        if let Some(example) = &numbers.unreadable {
            let cause =
                format!("{}, which is not a number. Correct it, or leave the cell empty", column.holds(example));
            return Err(FormatError::Ambiguous(cause));
        }
        match (self.choose(column, |tally| &tally.numbers, |shape| shape == Shape::Number)?, &numbers.either) {
            (Some(false), _) => Ok(DecimalMark::Comma),
            // Semicolons are the sign of a locale with decimal commas, and commas of one without.
            (None, Some(example))
                if self.delimiter == Some(b';') || (self.delimiter != Some(b',') && example.1.contains(',')) =>
            {
                Err(FormatError::Ambiguous(format!(
                    "{}, and nothing in the file shows whether that mark groups thousands or begins the decimals. \
                     Save it with commas between values and decimal points",
                    column.holds(example)
                )))
            }
            _ => Ok(DecimalMark::Point),
        }
    }

    fn date_order(&self, column: &Column) -> Result<Order, FormatError> {
        let is_dates = |shape| matches!(shape, Shape::Dates(_));
        match (self.choose(column, |tally| &tally.dates, is_dates)?, &column.tally.dates.either) {
            (None, Some(example)) => Err(FormatError::Ambiguous(format!(
                "{}, an ambiguous date: nothing in the file shows whether the day or the month comes first. \
                 Write dates as 2021-03-04 or 04MAR2021",
                column.holds(example)
            ))),
            (is_day_first, _) => Ok(if is_day_first == Some(false) { Order::MonthFirst } else { Order::DayFirst }),
        }
    }

    /// What a column's numbers count, and its name for the reviewer.
    fn day_count(&self, column: &Column) -> Result<(DayCount, &'static str), FormatError> {
        let highest = |column: &Column| column.tally.range.map_or(0.0, |(_, high)| high);
        let counts = self.columns.iter().filter(|(_, shape)| matches!(shape, Shape::Counts(_)));
        let days = || counts.clone().map(|(peer, _)| peer).filter(|peer| highest(peer) < 80_000.0);
        match highest(column) {
            1e8.. => Ok((DayCount::SasSeconds, "SAS datetimes")),
            80_000.0.. => Ok((DayCount::Compact, "year, month and day")),
            _ if days().any(|peer| highest(peer) >= FIRST_EXCEL_DAY) => {
                Ok((DayCount::Since(EXCEL_EPOCH), "Excel dates"))
            }
            // A date of birth can fall in the range of either count.
            _ if days().any(|peer| peer.name.ends_with("DT") && !peer.name.starts_with("BRTH")) => {
                Ok((DayCount::Since(SAS_EPOCH), "SAS dates"))
            }
            _ => Err(FormatError::Ambiguous(format!(
                "column {} holds numbers that could be SAS's dates or Excel's. Write dates as 2021-03-04",
                column.name
            ))),
        }
    }
}
