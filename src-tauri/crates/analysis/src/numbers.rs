//! Numbers as a clinical table writes them.

use sage_api::Row;

use crate::rows::number;

pub const NONE: &str = "–";

/// Text from the data, made unable to mark emphasis in a sentence.
pub fn plain(text: &str) -> String {
    text.replace('*', "∗")
}

/// Halves round away from zero, as SAS's do, and nothing rounds to "-0.0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    let rounded = (value * scale * (1.0 + 4.0 * f64::EPSILON)).round() / scale;
    format!("{:.decimals$}", rounded + 0.0)
}

/// To at most so many decimals.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// A recorded value, with no more digits than a reader can use.
pub fn recorded(value: f64) -> String {
    trimmed(value, if value.abs() < 1.0 { 3 } else { 2 })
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

/// "p = 0.012" or "p < 0.001".
pub fn p_phrase(p: f64) -> String {
    let text = p_value(p);
    match text.split_at(1) {
        (sign @ ("<" | ">"), bound) => format!("p {sign} {bound}"),
        _ => format!("p = {text}"),
    }
}

/// Enough decimals to tell these rows' means apart.
pub fn decimals_for(rows: &[Row]) -> usize {
    let sizes = rows.iter().flat_map(|row| [number(row, "sd"), number(row, "mean")]).flatten();
    match sizes.map(f64::abs).fold(0.0, f64::max) {
        size if size >= 1000.0 => 1,
        size if size >= 1.0 || size == 0.0 => 2,
        size if size >= 0.1 => 3,
        _ => 4,
    }
}

pub fn measure(row: &Row, name: &str, decimals: usize) -> String {
    number(row, name).map_or_else(|| NONE.to_owned(), |value| fixed(value, decimals))
}

/// "1.2 (0.3, 2.1)", from the columns `{prefix}ci_low` and `{prefix}ci_high`.
pub fn with_interval(row: &Row, name: &str, prefix: &str, decimals: usize) -> String {
    let limit = |end| number(row, &format!("{prefix}ci_{end}")).map(|limit| fixed(limit, decimals));
    match (number(row, name), limit("low").zip(limit("high"))) {
        (None, _) => NONE.to_owned(),
        (Some(value), None) => fixed(value, decimals),
        (Some(value), Some((low, high))) => format!("{} ({low}, {high})", fixed(value, decimals)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero_and_zero_has_no_sign() {
        assert_eq!(
            [fixed(6.25, 1), fixed(-0.125, 2), fixed(1.005, 2), fixed(-0.04, 1)],
            ["6.3", "-0.13", "1.01", "0.0"]
        );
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
