//! Values that name ranges of a number: "<10", "2-3", "4 or more drugs".

use sage_plan::Op;

use super::Amount;
use crate::text::tokenize;

/// Less than any difference between two limits.
const STEP: f64 = 1e-6;

/// The least and the greatest number in a range.
type Limits = (f64, f64);

fn limits(op: Option<Op>, number: f64, upper: Option<f64>) -> Limits {
    match op {
        Some(Op::Less) => (f64::MIN, number - STEP),
        Some(Op::AtMost) => (f64::MIN, number),
        Some(Op::Greater) => (number + STEP, f64::MAX),
        Some(Op::AtLeast) => (number, f64::MAX),
        _ => (number, upper.unwrap_or(number)),
    }
}

fn band(text: &str) -> Option<Limits> {
    let tokens = tokenize(text);
    let says = |keys: &[&str]| tokens.iter().any(|token| keys.contains(&token.key.as_str()));
    let ops = [
        (&["<"][..], Op::Less),
        (&["<=", "≤", "less", "fewer"], Op::AtMost),
        (&[">"], Op::Greater),
        (&[">=", "≥", "+", "more"], Op::AtLeast),
    ];
    let op = ops.into_iter().find(|(keys, _)| says(keys)).map(|(_, op)| op);
    match Vec::from_iter(tokens.iter().filter_map(|token| token.number))[..] {
        _ if tokens[0].is_word() => None,
        [number] => Some(limits(op, number, None)),
        [least, most] if op.is_none() => Some((least, most)),
        _ => None,
    }
}

impl Amount {
    /// The bands that make it up. There are none unless every value is a band, and wholly in it or out of it.
    pub fn bands<'a>(&self, values: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
        crate::chart::need(self.bound.is_none() && self.others.is_empty())?;
        let (least, most) = limits(self.op, self.number, self.upper);
        let mut inside = Vec::new();
        for value in values {
            let (low, high) = band(value.contains(|own: char| own.is_ascii_digit()).then_some(value)?)?;
            let is_inside = least <= low && high <= most;
            crate::chart::need(is_inside || high < least || most < low)?;
            inside.extend(is_inside.then(|| value.to_owned()));
        }
        Some(inside).filter(|own| !own.is_empty())
    }
}
