//! What the first pass over a sheet learns about each column.

use super::date::{self, Order};
use super::number::{self, DecimalMark};
use super::{Cell, Row};

pub struct Survey {
    pub columns: Vec<Tally>,
    pub rows: u64,
}

/// A value and its row, for messages.
pub type Example = (u64, String);

/// Whether a column's values can be read in each of two ways: with a decimal point or comma, day or month first.
#[derive(Default)]
pub struct Readings {
    /// How many values can be read at least one way.
    pub count: u64,
    pub unreadable: Option<Example>,
    pub only_first: Option<Example>,
    pub only_second: Option<Example>,
    /// A value that can be read both ways, with different results.
    pub either: Option<Example>,
}

#[derive(Default)]
pub struct Tally {
    /// Cells with anything in them.
    pub filled: u64,
    /// Cells that say a value is missing, such as `.` and `NA`.
    pub missing: u64,
    pub has_na: bool,
    pub dots: u64,
    pub numbers: Readings,
    pub range: Option<(f64, f64)>,
    pub has_fraction: bool,
    /// Some number would lose digits that identify: leading zeros, or more than a float holds.
    pub has_code_digits: bool,
    pub dates: Readings,
    pub has_time_of_day: bool,
    pub has_short_year: bool,
    pub times: u64,
    /// Values that are neither a whole date nor a partial ISO one.
    pub not_a_date: Option<Example>,
    previous: Option<(Cell, Seen)>,
}

/// What one value added to the counts, so that a repeat of it need not be parsed again.
#[derive(Clone, Copy)]
struct Seen {
    is_number: bool,
    is_date: bool,
    is_time: bool,
}

impl Survey {
    pub fn new(width: usize) -> Self {
        Self { columns: std::iter::repeat_with(Tally::default).take(width).collect(), rows: 0 }
    }

    pub fn add(&mut self, row: Row) {
        self.rows += 1;
        self.columns.resize_with(self.columns.len().max(row.cells.len()), Tally::default);
        for (tally, cell) in self.columns.iter_mut().zip(row.cells).filter(|(_, cell)| !cell.text.is_empty()) {
            tally.add(cell, row.number);
        }
    }
}

impl Readings {
    fn add<T: PartialEq>(&mut self, first: Option<T>, second: Option<T>, row: u64, text: &str) -> bool {
        let example = match (&first, &second) {
            (None, None) => &mut self.unreadable,
            (Some(_), None) => &mut self.only_first,
            (None, Some(_)) => &mut self.only_second,
            _ if first != second => &mut self.either,
            _ => return true,
        };
        example.get_or_insert_with(|| (row, text.chars().take(40).collect()));
        first.or(second).is_some()
    }

    pub fn reads_all(&self) -> bool {
        self.count > 0 && self.unreadable.is_none()
    }
}

impl Tally {
    /// Cells that hold a real value.
    pub fn values(&self) -> u64 {
        self.filled - self.missing
    }

    pub fn is_whole_numbers(&self) -> bool {
        self.numbers.reads_all() && !self.has_fraction
    }

    fn add(&mut self, cell: Cell, row: u64) {
        self.filled += 1;
        if number::is_missing(&cell.text) {
            self.missing += 1;
            self.has_na |= cell.text == "NA";
            self.dots += u64::from(cell.text == ".");
            return;
        }
        let seen = match &self.previous {
            Some((previous, seen)) if *previous == cell => *seen,
            _ => self.examine(&cell, row),
        };
        self.numbers.count += u64::from(seen.is_number);
        self.dates.count += u64::from(seen.is_date);
        self.times += u64::from(seen.is_time);
        self.previous = Some((cell, seen));
    }

    fn examine(&mut self, cell: &Cell, row: u64) -> Seen {
        let text = cell.text.as_str();
        let point = number::parse(text, DecimalMark::Point);
        let comma = if cell.is_number { point } else { number::parse(text, DecimalMark::Comma) };
        let is_number = self.numbers.add(point, comma, row, text);
        if let Some(value) = point.or(comma) {
            self.range = Some(self.range.map_or((value, value), |(low, high)| (low.min(value), high.max(value))));
            self.has_fraction |= value.fract() != 0.0;
            self.has_code_digits |= matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
                || (text.len() > 15 && text.bytes().all(|byte| byte.is_ascii_digit()));
        }
        let [day_first, month_first] = [Order::DayFirst, Order::MonthFirst].map(|order| date::parse(text, order));
        let is_date = self.dates.add(day_first, month_first, row, text);
        match day_first.or(month_first) {
            Some(written) => {
                self.has_time_of_day |= written.moment.time() != jiff::civil::Time::midnight();
                self.has_short_year |= written.has_short_year;
            }
            None if self.not_a_date.is_some() || date::is_iso(text) => {}
            None => self.not_a_date = Some((row, text.chars().take(40).collect())),
        }
        Seen { is_number, is_date, is_time: date::time(text).is_some() }
    }
}
