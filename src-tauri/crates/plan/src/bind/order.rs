//! The order in which a reader expects groups: bands by their limits, and arms by their dose.

use sage_catalog::Column;
use sage_catalog::values::{mentions, plain_words};

use super::control::is_control;

const BELOW: [&str; 6] = ["under ", "less ", "below ", "younger ", "up to", "lt "];
const ABOVE: [&str; 7] = ["over ", "more ", "above ", "older ", "greater ", "at least", "gt "];
const DOSE_UNITS: [(&str, f64); 8] =
    [("mg", 1.0), ("mcg", 1e-3), ("ug", 1e-3), ("µg", 1e-3), ("μg", 1e-3), ("iu", 1.0), ("%", 1.0), ("g", 1e3)];

/// Each number in a text, with the text after it. A hyphen is a minus sign only where no number stands before it.
fn numbers(text: &str) -> Vec<(f64, &str)> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|own: char| own.is_ascii_digit()) {
        let length = rest[start..].find(|own: char| !own.is_ascii_digit() && own != '.').unwrap_or(rest.len() - start);
        let before = rest[..start].strip_suffix('-');
        let is_negative = before.is_some_and(|own| found.is_empty() && !own.ends_with(char::is_alphanumeric));
        let (digits, after) = rest[start..].split_at(length);
        found.extend(digits.parse::<f64>().ok().map(|number| (if is_negative { -number } else { number }, after)));
        rest = after;
    }
    found
}

fn in_millionths(number: f64) -> i64 {
    (number * 1e6) as i64
}

/// By the words before its first number, that number, which side of it the band lies on, and its other numbers.
fn band(label: &str) -> (bool, String, Vec<i64>) {
    let side = match () {
        () if label.trim_start().starts_with(['>', '≥']) => {
            2 - i64::from(label.contains(['≥']) || label.contains(">="))
        }
        () if !label.contains(['-', '–']) && mentions(label, &ABOVE) => 1,
        () if label.split(|own: char| own.is_ascii_digit()).next().is_some_and(|lead| lead.contains(['<', '≤'])) => {
            -1
        }
        () if numbers(label).len() == 1 && mentions(label, &BELOW) => -1,
        () => 0,
    };
    let lead = plain_words(label.split(|own: char| own.is_ascii_digit()).next().unwrap_or_default());
    let mut limits: Vec<_> = numbers(label).into_iter().map(|(number, _)| in_millionths(number)).collect();
    let is_wordless = limits.is_empty();
    limits.insert(limits.len().min(1), side);
    (is_wordless, lead, limits)
}

/// A column's values in their natural order. Nothing where that is the alphabet's.
pub(super) fn natural(column: &Column) -> Vec<String> {
    const MOST_VALUES: usize = 200;
    let mut values: Vec<_> = column.texts().take(MOST_VALUES + 1).collect();
    let is_number_column = column.kind == sage_catalog::Kind::Number;
    if is_number_column || values.len() > MOST_VALUES || values.iter().filter(|own| !band(own).0).count() < 2 {
        return Vec::new();
    }
    let are_bands = values.iter().any(|own| band(own).2.get(1).is_some_and(|side| *side != 0));
    values.sort_by_cached_key(|label| {
        let (is_wordless, lead, limits) = band(label);
        (is_wordless, if are_bands && !is_wordless { String::new() } else { lead }, limits, *label)
    });
    if values.is_sorted() { Vec::new() } else { values.into_iter().map(str::to_owned).collect() }
}

/// The number before a unit in an arm's name; failing that, its first number.
pub(super) fn dose(arm: &str) -> Option<f64> {
    let arm = arm.to_lowercase();
    let in_unit = |(number, after): &(f64, &str)| {
        let is_it = |unit: &str| {
            after.trim_start().strip_prefix(unit).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        DOSE_UNITS.iter().find(|(unit, _)| is_it(unit)).map(|(_, size)| number.abs() * size)
    };
    let numbers = numbers(&arm);
    numbers.iter().find_map(in_unit).or(numbers.first().map(|(number, _)| number.abs()))
}

/// Controls first, then each drug by rising dose.
pub(super) fn of_arm(arm: &str) -> impl Ord + use<> {
    let drug = arm.split(' ').next().filter(|first| first.starts_with(char::is_alphabetic)).map(str::to_owned);
    (
        !is_control(arm),
        !mentions(arm, &["low"]),
        mentions(arm, &["high"]),
        drug,
        dose(arm).map(in_millionths),
        arm.to_owned(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_rise_by_their_limits() {
        for labels in [
            &["<65", "65-80", ">80", "Unknown"][..],
            &["< 9", ">=9", ">9"],
            &["Under 18", "18 to 64", "65 or over"],
            &["<=2", ">2-10", ">10"],
            &["-10 to -5", "-5 to 0", "0.5 to 2"],
        ] {
            assert!(labels.is_sorted_by_key(|label| (band(label).0, band(label).2)), "{labels:?}");
        }
    }

    #[test]
    fn arms_rise_by_dose_after_the_control() {
        for arms in [
            ["Vehicle", "Drug 500 mcg", "Drug 20 mg", "Drug 100 mg", "Drug 1 g"],
            ["Placebo", "Low dose", "Medium dose", "Dose followed by rest", "High dose"],
        ] {
            let mut sorted = arms;
            sorted.sort_by_key(|arm| of_arm(arm));
            assert_eq!([sorted[0], sorted[1], sorted[4]], [arms[0], arms[1], arms[4]]);
        }
        assert!(of_arm("AB-7 20 mg") < of_arm("AB-7 100 mg"));
    }
}
