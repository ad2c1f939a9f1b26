//! Finds the dates in what a reviewer typed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?\
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let (day, year) = (r"\d\d?(?:st|nd|rd|th)?", r"(?:19|20)\d\d");
    let forms = [
        format!(r"{year}[-/.]\d\d?[-/.]\d\d?(?:T[\d:]+)?"),
        format!(r"{year}-(?:0\d|1[0-2])"),
        format!(r"\d\d?[-/.]\d\d?[-/.]{year}|\d\d?/\d\d?/\d\d|\d\d?/{year}"),
        format!(r"{day}(?: of |[- ]?){MONTH}(?:\.?,?[- ]?{year}|-?\d\d)?"),
        format!(r"{MONTH}\.?,? (?:{day},? )?{year}"),
        // Without a year, "may" is more often the verb.
        format!(r"{} {day}", MONTH.replace("|may", "")),
    ];
    Regex::new(&format!(r"(?i)\b(?:{})\b", forms.join("|"))).expect("the pattern is valid")
});

/// The ISO form of a day or a month, unless it has no year, or its day and month could be exchanged.
fn iso(typed: &str) -> Option<String> {
    let named = MONTHS.iter().zip(1..).find(|(name, _)| typed.to_lowercase().contains(*name)).map(|(_, month)| month);
    let digits = typed.split(|letter: char| !letter.is_ascii_digit());
    let numbers: Vec<u32> = digits.filter_map(|digits| digits.parse().ok()).take(3).collect();
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1900..2100]) | (None, &[year @ 1900..2100, month] | &[month, year @ 1900..2100]) => {
            return Some(format!("{year}-{month:02}"));
        }
        (Some(month), &[day, year]) | (None, &[year @ 1900..2100, month, day]) => (year, month, day),
        (None, &[day @ 13..32, month, year] | &[month, day @ 13..32, year]) => (year, month, day),
        _ => return None,
    };
    Some(format!("{}-{month:02}-{day:02}", if year < 100 { 2000 + year } else { year }))
}

/// `hide` is given each date in ISO form where that is certain, and otherwise as it was typed.
pub(crate) fn replace(text: &str, mut hide: impl FnMut(&str) -> String) -> String {
    DATE.replace_all(text, |found: &Captures| hide(iso(&found[0]).as_deref().unwrap_or(&found[0]))).into_owned()
}
