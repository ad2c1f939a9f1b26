//! Converts between units of measurement: metric prefixes, time, and the conventional and SI units of common tests.

use crate::values::{mentions, plain_words};

/// A value in one unit is `factor * value + offset` in the other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conversion {
    pub factor: f64,
    pub offset: f64,
}

impl Conversion {
    pub const NONE: Self = Self { factor: 1.0, offset: 0.0 };

    fn reversed(self) -> Self {
        Self { factor: 1.0 / self.factor, offset: -self.offset / self.factor }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Quantity {
    Count,
    Mass,
    Moles,
    Equivalents,
    Volume,
    Length,
    Time,
    Activity,
    Pressure,
}

use Quantity::*;

const DAY: f64 = 86_400.0;
const PREFIXES: [(&str, f64); 9] =
    [("", 1.0), ("k", 1e3), ("d", 0.1), ("c", 0.01), ("m", 1e-3), ("u", 1e-6), ("n", 1e-9), ("p", 1e-12), ("f", 1e-15)];
/// Units that take a prefix. A katal is 60 million enzyme units.
const METRIC: [(&str, Quantity, f64); 9] = [
    ("g", Mass, 1.0),
    ("mol", Moles, 1.0),
    ("eq", Equivalents, 1.0),
    ("l", Volume, 1.0),
    ("m", Length, 1.0),
    ("u", Activity, 1.0),
    ("iu", Activity, 1.0),
    ("kat", Activity, 6e7),
    ("pa", Pressure, 1.0),
];
const NAMED: [(&str, Quantity, f64); 20] = [
    ("ms msec millisecond", Time, 1e-3),
    ("s sec second", Time, 1.0),
    ("min minute", Time, 60.0),
    ("h hr hour", Time, 3600.0),
    ("d day", Time, DAY),
    ("wk week", Time, 7.0 * DAY),
    ("mo month", Time, 30.4375 * DAY),
    ("y yr year", Time, 365.25 * DAY),
    ("lb pound", Mass, 453.592_37),
    ("oz ounce", Mass, 28.349_523_125),
    ("in inch inche", Length, 0.0254),
    ("ft feet", Length, 0.3048),
    ("mm3 mm^3 cumm cmm", Volume, 1e-6),
    ("mmhg", Pressure, 133.322_387),
    ("cell beat breath fraction fractionof1 ratio 1", Count, 1.0),
    ("% percent", Count, 0.01),
    ("k thou", Count, 1e3),
    ("mill", Count, 1e6),
    ("gi", Count, 1e9),
    ("ti", Count, 1e12),
];

/// A test's codes, the words of its names, its grams per mole and its charge. The first that fits is taken.
const SUBSTANCES: [(&str, &[&str], f64, Option<f64>); 18] = [
    ("creat", &["creatinine"], 10_000.0 / 88.4, None),
    ("gluc fpg", &["glucose"], 180.16, None),
    ("bili tbili bildir bilind", &["bilirubin"], 10_000.0 / 17.1, None),
    ("chol ldl hdl", &["cholesterol"], 386.65, None),
    ("trig", &["triglyceride"], 885.7, None),
    ("bun urean", &["urea nitrogen", "bun "], 28.014, None),
    ("urea", &["urea"], 60.06, None),
    ("urate", &["urate", "uric acid"], 168.11, None),
    ("vitd vitd25", &["vitamin d ", "hydroxyvitamin d "], 400.64, None),
    ("ca", &["calcium"], 40.08, Some(2.0)),
    ("mg", &["magnesium"], 24.305, Some(2.0)),
    ("phos", &["phosphate", "phosphorus"], 30.974, None),
    ("iron tibc", &["iron "], 55.845, None),
    ("hgb hb", &["hemoglobin", "haemoglobin"], 16_114.5, None),
    ("sodium na", &["sodium"], 22.99, Some(1.0)),
    ("k", &["potassium"], 39.098, Some(1.0)),
    ("cl", &["chloride"], 35.45, Some(1.0)),
    ("bicarb hco3", &["bicarbonate"], 61.02, Some(1.0)),
];

fn simple(unit: &str) -> Option<(Quantity, f64)> {
    let is_named = |names: &str| names.split(' ').any(|name| name == unit || unit.strip_suffix('s') == Some(name));
    let named = NAMED.iter().find(|(names, ..)| is_named(names)).map(|(_, quantity, size)| (*quantity, *size));
    let power = || {
        let digits = unit.trim_start_matches(['x', '×']).strip_prefix("10")?.trim_end_matches("cells");
        Some((Count, 10f64.powi(digits.trim_start_matches(['^', '*', 'e']).parse().ok().filter(|power| *power > 0)?)))
    };
    let metric = || {
        METRIC.iter().find_map(|(base, quantity, size)| {
            let (_, scale) = PREFIXES.iter().find(|(prefix, _)| unit.strip_suffix(base) == Some(prefix))?;
            Some((*quantity, size * scale))
        })
    };
    named.or_else(power).or_else(metric).or(unit.is_empty().then_some((Count, 1.0)))
}

fn spelled(unit: &str) -> String {
    let plain = |letter: char| match "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|raised| raised == letter) {
        Some(digit) => char::from_digit(digit as u32, 10),
        None if "µμ".contains(letter) => Some('u'),
        None => Some(letter).filter(|letter| !letter.is_whitespace() && *letter != '°'),
    };
    let unit: String = unit.to_lowercase().chars().filter_map(plain).collect();
    match unit.trim_start_matches("degrees").trim_start_matches("deg") {
        "c" | "celsius" => "c".to_owned(),
        "f" | "fahrenheit" => "f".to_owned(),
        "bpm" => "/min".to_owned(),
        _ => unit.replace("mcg", "ug").replace("mcl", "ul"),
    }
}

/// What a unit measures, what that is per, and its size.
fn parsed(unit: &str) -> Option<(Quantity, Option<Quantity>, f64)> {
    let Some((above, below)) = unit.split_once('/') else {
        return simple(unit).map(|(quantity, size)| (quantity, None, size));
    };
    let ((above, size), (below, per)) = (simple(above)?, simple(below)?);
    Some(if (above, below) == (Volume, Volume) { (Count, None, size / per) } else { (above, Some(below), size / per) })
}

/// Whether text, such as what ends a test's name in brackets, is a unit and not a remark.
pub fn is_unit(text: &str) -> bool {
    let unit = spelled(text);
    unit.contains('/') || ["c", "f"].contains(&unit.as_str()) || unit != "1" && parsed(&unit).is_some()
}

/// How to turn a result of the test with this code and name from one unit to another, where that is known.
pub fn conversion(from: &str, to: &str, code: &str, name: &str) -> Option<Conversion> {
    // Beside a count of cells, "G/L" is billions a litre and "T/L" trillions.
    let is_of_cells = [from, to].iter().any(|unit| matches!(parsed(&spelled(unit)), Some((Count, Some(Volume), _))));
    let [from, to] = [from, to].map(|unit| match unit {
        "G/L" | "T/L" if is_of_cells => spelled(&unit.replace('/', "i/")),
        _ => spelled(unit),
    });
    let is_glycated = mentions(&format!("{code} {name}"), &["hba1c", "a1c", "glycated", "glycosylated"]);
    let affine = |from: &str, to: &str| match (from, to) {
        ("c", "f") => Some(Conversion { factor: 1.8, offset: 32.0 }),
        ("%", "mmol/mol") if is_glycated => Some(Conversion { factor: 10.929, offset: -2.15 * 10.929 }),
        _ => None,
    };
    if from == to {
        return Some(Conversion::NONE);
    }
    if let Some(conversion) = affine(&from, &to).or_else(|| affine(&to, &from).map(Conversion::reversed)) {
        return Some(conversion);
    }
    let ((own, own_per, own_size), (other, other_per, other_size)) = (parsed(&from)?, parsed(&to)?);
    let by_name = SUBSTANCES.iter().find(|(_, words, ..)| mentions(name, words));
    let by_code = || SUBSTANCES.iter().find(|(codes, ..)| codes.split(' ').any(|own| own == plain_words(code)));
    let substance = by_name.or_else(by_code).filter(|_| own_per == Some(Volume) && !is_glycated);
    let moles = |quantity| match quantity {
        Moles => Some(1.0),
        Mass => Some(1.0 / substance?.2),
        Equivalents => Some(1.0 / substance?.3?),
        _ => None,
    };
    let bridge = if own == other { 1.0 } else { moles(own)? / moles(other)? };
    // Fifteen digits take off the noise of multiplying powers of ten.
    let factor = format!("{:.14e}", bridge * own_size / other_size).parse().ok()?;
    (own_per == other_per).then_some(Conversion { factor, offset: 0.0 })
}

#[cfg(test)]
mod tests {
    use super::conversion;

    #[test]
    fn known_pairs_convert_as_the_published_factors_do() {
        let pairs = [
            ("Creatinine", 1.5, "mg/dL", 132.6, "µmol/L"),
            ("Glucose", 180.0, "mg/dL", 9.99, "mmol/L"),
            ("Total Bilirubin", 2.0, "mg/dl", 34.2, "umol/L"),
            ("Blood Urea Nitrogen", 28.0, "mg/dL", 10.0, "mmol/L"),
            ("Calcium", 5.0, "mEq/L", 2.5, "mmol/L"),
            ("Hemoglobin", 12.0, "g/dL", 120.0, "g/L"),
            ("Hemoglobin A1C", 7.0, "%", 53.0, "mmol/mol"),
            ("Hematocrit", 45.0, "%", 0.45, "L/L"),
            ("ALT", 1.0, "ukat/L", 60.0, "IU/L"),
            ("Platelets", 150_000.0, "/mm3", 150.0, "x10^9/L"),
            ("Platelets", 150.0, "10³/µL", 150.0, "G/L"),
            ("Temperature", 98.6, "F", 37.0, "°C"),
            ("Weight", 220.0, "LB", 99.79, "kg"),
            ("Age", 18.0, "MONTHS", 1.5, "YEARS"),
            ("QT", 0.45, "sec", 450.0, "msec"),
        ];
        for (test, value, from, expected, to) in pairs {
            for (value, from, expected, to) in [(value, from, expected, to), (expected, to, value, from)] {
                let found = conversion(from, to, "", test).map(|how| how.factor * value + how.offset);
                assert!(found.is_some_and(|found| (found / expected - 1.0).abs() < 1e-3), "{test} {from}: {found:?}");
            }
        }
    }

    #[test]
    fn a_factor_is_never_guessed() {
        let pairs = [
            ("Lipoprotein-a", "mg/dL", "nmol/L"),
            ("Neutrophils", "%", "10^9/L"),
            ("Albumin/Creatinine", "mg/g", "mg/mmol"),
            ("Dose", "mg", "mg/kg"),
            ("Alkaline Phosphatase", "mg/dL", "mmol/L"),
        ];
        for (test, from, to) in pairs {
            assert_eq!(conversion(from, to, "", test), None, "{test}");
        }
    }
}
