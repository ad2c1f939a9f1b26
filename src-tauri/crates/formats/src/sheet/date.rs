//! Dates and times as people, SAS and spreadsheets write them.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

/// How each month's name begins in English, German, French, Spanish, Italian, Dutch and Portuguese.
const MONTHS: [&[&str]; 12] = [
    &["jan", "jän", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "mrz", "maa", "mrt"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mag", "mei"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "dez", "déc", "dic"],
];

static NEXT_YEAR: LazyLock<i16> = LazyLock::new(|| Offset::UTC.to_datetime(Timestamp::now()).year() + 1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Written {
    pub moment: DateTime,
    /// How many of hour, minute and second were given.
    pub time_parts: usize,
    pub has_short_year: bool,
}

impl Written {
    /// ISO 8601, no more precise than it was written.
    pub fn iso(&self) -> String {
        match self.time_parts {
            0 => self.moment.date().to_string(),
            2 => self.moment.strftime("%Y-%m-%dT%H:%M").to_string(),
            _ => self.moment.to_string(),
        }
    }
}

/// A whole date, with or without a time. `order` settles only dates such as 03/04/2021.
pub fn parse(text: &str, order: Order) -> Option<Written> {
    if !(6..=40).contains(&text.len()) {
        return None;
    }
    let (first, rest) = word(text)?;
    let is_dotted = rest.starts_with('.');
    let (second, rest) = word(rest)?;
    let (third, rest) = word(rest)?;
    let (year, month, day) = match (month_named(first), month_named(second)) {
        _ if first.len() == 4 && first.parse::<u16>().is_ok() => (first, second, third),
        (Some(_), _) => (third, first, second),
        (_, Some(_)) => (third, second, first),
        _ if is_dotted || order == Order::DayFirst => (third, second, first),
        _ => (third, first, second),
    };
    let has_short_year = year.len() == 2;
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        (2, year) => *NEXT_YEAR - (*NEXT_YEAR - year).rem_euclid(100),
        _ => return None,
    };
    let short_number = |text: &str| text.parse::<i8>().ok().filter(|_| text.len() <= 2);
    let date = Date::new(year, month_named(month).or_else(|| short_number(month))?, short_number(day)?).ok()?;
    let (time, time_parts) = match rest {
        "" => (Time::midnight(), 0),
        _ => time(rest.strip_prefix(['T', ' ', ':', ','])?.trim_start())?,
    };
    Some(Written { moment: date.to_datetime(time), time_parts, has_short_year })
}

/// A time of day and how many parts it has. A zone after it is passed over, which keeps the local time.
pub fn time(text: &str) -> Option<(Time, usize)> {
    let end = text.find(|character: char| !character.is_ascii_digit() && !":.".contains(character));
    let (clock, suffix) = text.split_at(end.unwrap_or(text.len()));
    let (hour, rest) = clock.split_once(':')?;
    let is_offset =
        |zone: &str| zone.starts_with(['+', '-']) && zone[1..].bytes().all(|byte| b"0123456789:".contains(&byte));
    let hour = match (hour.parse::<u8>().ok()?, suffix.trim().to_ascii_uppercase().as_str()) {
        (hour @ 1..=12, "AM") => hour % 12,
        (hour @ 1..=12, "PM") => hour % 12 + 12,
        (hour, zone) if ["", "Z", "UTC"].contains(&zone) || is_offset(zone) => hour,
        _ => return None,
    };
    Some((format!("{hour:02}:{rest}").parse().ok()?, clock.split(':').count()))
}

/// Whether text is a date as SDTM writes one: ISO 8601, perhaps partial (2021-03, 2021---15) or an interval.
pub fn is_iso(text: &str) -> bool {
    let (year, rest) = text.split_at_checked(4).unwrap_or_default();
    let has_year = (!year.is_empty() && year.bytes().all(|byte| byte.is_ascii_digit())) || text.starts_with("--");
    let has_month =
        matches!(rest.as_bytes(), [] | [b'-', b'-', ..] | [b'-', _, b'0'..=b'9', ..]) || text.starts_with("--");
    has_year && has_month && rest.bytes().all(|byte| b"0123456789-T:./+Z".contains(&byte))
}

/// The next run of digits or of letters, and what follows it.
fn word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(['-', '/', '.', ',', ' ']);
    let is_digits = text.chars().next().filter(|first| first.is_alphanumeric())?.is_ascii_digit();
    let ends = |character: char| if is_digits { !character.is_ascii_digit() } else { !character.is_alphabetic() };
    Some(text.split_at(text.find(ends).unwrap_or(text.len())))
}

fn month_named(word: &str) -> Option<i8> {
    let word = word.starts_with(char::is_alphabetic).then(|| word.to_lowercase())?;
    (1..).zip(MONTHS).find(|(_, starts)| starts.iter().any(|start| word.starts_with(start))).map(|(month, _)| month)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iso(text: &str, order: Order) -> Option<String> {
        parse(text, order).map(|written| written.iso())
    }

    #[test]
    fn spellings_that_name_their_order_read_alike_either_way() {
        for text in ["2021-03-04", "2021/3/4", "04MAR2021", "4-Mar-21", "March 4, 2021", "04.03.2021", "4. März 2021"]
        {
            for order in [Order::DayFirst, Order::MonthFirst] {
                assert_eq!(iso(text, order).as_deref(), Some("2021-03-04"), "{text}");
            }
        }
    }

    #[test]
    fn times_keep_the_precision_they_were_given() {
        let month_first = |text| iso(text, Order::MonthFirst).unwrap();
        assert_eq!(month_first("04MAR2021:08:30:15"), "2021-03-04T08:30:15");
        assert_eq!(month_first("3/4/2021 12:05 AM"), "2021-03-04T00:05");
        assert_eq!(month_first("3/4/2021 1:05:00 PM"), "2021-03-04T13:05:00");
        assert_eq!(month_first("2021-03-04T23:30:00-05:00"), "2021-03-04T23:30:00");
    }

    #[test]
    fn near_misses_are_not_dates() {
        for text in ["01-701-1015", "2021-02-30", "2021-03", "UNMAR2021", "120/80/60", "2021-03-04 later", "1.2.3"] {
            assert_eq!(iso(text, Order::DayFirst), None, "{text}");
        }
    }
}
