//! Numbers as people write them.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A finite number, with its thousands perhaps grouped by the other mark, spaces or apostrophes.
pub fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (sign, digits) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(digits) => (-1.0, digits),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let separators = [grouping, ' ', '\'', '\u{2019}', '\u{2009}'];
    let number: f64 = if whole.contains(separators) {
        let groups: Vec<_> = whole.split(separators).collect();
        let is_grouped =
            groups[0].len() <= 3 && !groups[0].starts_with('0') && groups[1..].iter().all(|group| group.len() == 3);
        format!("{}.{fraction}", is_grouped.then(|| groups.concat())?).parse().ok()?
    } else if mark == DecimalMark::Comma && digits.contains(decimal) {
        format!("{whole}.{fraction}").parse().ok()?
    } else {
        digits.parse().ok()?
    };
    number.is_finite().then_some(sign * number)
}

/// The ways in which SAS, R, Python, databases and Excel write that a number or date is missing.
pub fn is_missing(text: &str) -> bool {
    let is_sas_missing = matches!(text.as_bytes(), [b'.'] | [b'.', b'A'..=b'Z' | b'_']);
    is_sas_missing
        || ["NA", "N/A", "#N/A", "NaN", "NaT", "<NA>", "NULL", "\\N"].iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn each_mark_reads_its_own_spellings() {
        for (text, point, comma) in [
            ("12", Some(12.0), Some(12.0)),
            ("1,234.5", Some(1234.5), None),
            ("1.234,5", None, Some(1234.5)),
            ("1 234,5", None, Some(1234.5)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,125", None, Some(0.125)),
            ("\u{2212}.5", Some(-0.5), None),
            ("1,5E3", None, Some(1500.0)),
            ("1,2,3", None, None),
            ("inf", None, None),
            ("1e999", None, None),
            ("--1", None, None),
        ] {
            assert_eq!((parse(text, Point), parse(text, Comma)), (point, comma), "{text}");
        }
    }
}
