//! How a number is written, in every sentence, table and figure.

use serde_json::Value;

/// No result, which is not a zero.
pub const MISSING: &str = "–";

/// The one place where a shown number is rounded. Halves round away from zero, as SAS's do, and nothing gives "-0.0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    // The margin lifts a half that binary arithmetic left just under it, such as 1.005.
    let rounded = (value * scale * (1.0 + 4.0 * f64::EPSILON)).round() / scale;
    format!("{:.decimals$}", if value.abs() < 1e12 { rounded + 0.0 } else { value })
}

/// To at most so many decimals.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// With no more digits than a reader can use.
pub fn brief(value: f64) -> String {
    trimmed(value, if value.abs() < 1.0 { 3 } else { 2 })
}

/// Without its sign. Rounding never turns "some" into "none", or "nearly all" into "all".
pub fn percent(value: f64) -> String {
    match value {
        _ if value > 0.0 && value < 0.05 => "<0.1".to_owned(),
        99.95..99.999_999 => ">99.9".to_owned(),
        _ => fixed(value, 1),
    }
}

pub fn p_value(p: f64) -> String {
    match p {
        _ if p < 0.001 => "<0.001".to_owned(),
        _ if p > 0.999 => ">0.999".to_owned(),
        // Rounding must not carry a value across the customary 0.05.
        _ if fixed(p, 3) == "0.050" => fixed(p, 4),
        _ => fixed(p, 3),
    }
}

/// Rounding carries no ratio to zero, and none that is not one to one.
pub fn ratio(value: f64) -> String {
    match value {
        ..0.001 => "<0.001".to_owned(),
        _ if value < 0.1 || value != 1.0 && fixed(value, 2) == "1.00" => fixed(value, 3),
        _ => fixed(value, 2),
    }
}

/// "p = 0.012" or "p < 0.001".
pub fn p_phrase(p: f64) -> String {
    let text = p_value(p);
    match text.split_at(1) {
        (sign @ ("<" | ">"), bound) => format!("p {sign} {bound}"),
        _ => format!("p = {text}"),
    }
}

/// Enough decimals to tell apart means of about this size.
pub fn decimals_for(size: f64) -> usize {
    match size.abs() {
        1000.0.. => 1,
        1.0.. | ..1e-9 => 2,
        size => ((-size.log10()).ceil() as usize + 2).min(8),
    }
}

/// Less the noise of binary fractions.
pub fn tidy(number: f64) -> String {
    let kept = if number.fract() == 0.0 { number } else { format!("{number:.11e}").parse().unwrap_or(number) };
    (kept + 0.0).to_string()
}

/// A value as the study holds it.
pub fn held(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => MISSING.to_owned(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) if number.is_f64() => tidy(number.as_f64().unwrap_or_default()),
        Some(other) => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero_and_zero_has_no_sign() {
        let cases = [
            (6.25, 1, "6.3"),
            (-0.125, 2, "-0.13"),
            (1.005, 2, "1.01"),
            (-0.04, 1, "0.0"),
            (1e15, 0, "1000000000000000"),
        ];
        for (value, decimals, text) in cases {
            assert_eq!(fixed(value, decimals), text);
        }
        assert_eq!([0.0, 0.01, 99.97, 100.0].map(percent), ["0.0", "<0.1", ">99.9", "100.0"]);
        assert_eq!(tidy(0.1 + 0.2), "0.3");
    }

    #[test]
    fn a_p_value_is_never_rounded_to_nothing_or_across_a_twentieth() {
        assert_eq!(
            [0.0004, 0.0496, 0.0504, 0.2326, 1.0].map(p_value),
            ["<0.001", "0.0496", "0.0504", "0.233", ">0.999"]
        );
        assert_eq!([p_phrase(0.0004), p_phrase(0.2)], ["p < 0.001", "p = 0.200"]);
    }
}
