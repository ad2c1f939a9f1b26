//! Numbers rounded for reading, by the window's rules (`ui/src/lib/format.ts`).

use serde_json::Value;

pub const MISSING: &str = "–";

pub fn is_count(name: &str) -> bool {
    ["subjects", "events", "records", "sites", "terms", "denominator", "censored", "n"].contains(&name)
}

/// Halves round away from zero, as in the window and in SAS, where Rust's formatting would round them to even.
pub fn fixed(value: f64, decimals: usize) -> String {
    let shifted: f64 = format!("{}e{decimals}", value.abs()).parse().unwrap_or_default();
    let digits = format!("{:0>width$.0}", shifted.round(), width = decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if value < 0.0 && shifted >= 0.5 { "-" } else { "" });
    for (place, digit) in whole.chars().enumerate() {
        text.extend((place > 0 && (whole.len() - place) % 3 == 0).then_some(','));
        text.push(digit);
    }
    if decimals > 0 { format!("{text}.{fraction}") } else { text }
}

/// Rounding never turns "some" into "none", or "nearly all" into "all".
pub fn percent(value: f64) -> String {
    match value {
        _ if value > 0.0 && value < 0.05 => "<0.1%".to_owned(),
        99.95..100.0 => ">99.9%".to_owned(),
        _ => format!("{}%", fixed(value, 1)),
    }
}

/// How many decimals suit a column of one statistic: the same for all, so that they line up.
pub fn decimals_for(name: &str, values: &[f64]) -> usize {
    let sizes = || values.iter().map(|value| value.abs());
    let smallest = sizes().filter(|size| *size > 1e-9).fold(f64::INFINITY, f64::min);
    let fewest = if sizes().all(|size| size < 1.0) { 3.0 } else { 2.0 };
    let most = (-smallest.log10()).ceil().clamp(fewest, 6.0) as usize;
    let is_exact_to = |places: &usize| {
        let scale = 10f64.powi(*places as i32);
        values.iter().all(|value| (value - (value * scale).round() / scale).abs() < 1e-9)
    };
    let is_observed = ["min", "max", "median", "q1", "q3", "sum"].contains(&name);
    (0..3).find(|places| is_observed && is_exact_to(places)).unwrap_or(most)
}

/// A computed number. With no `decimals`, as many as suit it alone.
pub fn measure(name: &str, value: Option<&Value>, decimals: Option<usize>) -> String {
    let Some(number) = value.and_then(Value::as_f64) else { return recorded(value) };
    match name {
        _ if is_count(name) => fixed(number, 0),
        "percent" => percent(number),
        "p_value" if number < 0.001 => "<0.001".to_owned(),
        "p_value" => fixed(number, 3),
        _ => fixed(number, decimals.unwrap_or_else(|| decimals_for(name, &[number]))),
    }
}

/// A value as the study holds it, less the noise of binary fractions.
pub fn recorded(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => MISSING.to_owned(),
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) if number.is_f64() => tidy(number.as_f64().unwrap_or_default()),
        Some(other) => other.to_string(),
    }
}

pub fn tidy(number: f64) -> String {
    let kept = if number.fract() == 0.0 { number } else { format!("{number:.11e}").parse().unwrap_or(number) };
    (kept + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero_and_thousands_are_grouped() {
        let cases = [(6.25, 1, "6.3"), (1.005, 2, "1.01"), (-0.004, 2, "0.00"), (-1234567.5, 0, "-1,234,568")];
        for (value, decimals, text) in cases {
            assert_eq!(fixed(value, decimals), text);
        }
        assert_eq!([0.0, 0.01, 99.97, 100.0].map(percent), ["0.0%", "<0.1%", ">99.9%", "100.0%"]);
        assert_eq!(tidy(0.1 + 0.2), "0.3");
    }
}
