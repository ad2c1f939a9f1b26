//! The numbers that a result can hold, under the names that its rows give them.

use serde_json::Value;

use crate::numbers::{decimals_for, fixed, held, p_value, percent, ratio};
use crate::{ColumnPurpose, ResultColumn, Row};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum Measure {
    Subjects,
    Denominator,
    Percent,
    Events,
    Records,
    Sites,
    Terms,
    Censored,
    N,
    Mean,
    Sd,
    Median,
    #[strum(serialize = "q1")]
    Q1,
    #[strum(serialize = "q3")]
    Q3,
    Min,
    Max,
    Sum,
    GeometricMean,
    /// One column for each share: see [`Measure::at`].
    Percentile,
    Correlation,
    RiskDifference,
    RiskRatio,
    OddsRatio,
    HazardRatio,
    /// Of geometric means.
    Ratio,
    InteractionPValue,
    AdjustedMean,
    Estimate,
    Se,
    CiLow,
    CiHigh,
    PValue,
    ChiSquare,
    Df,
    OverallPValue,
    SubjectYears,
    Rate,
    RateCiLow,
    RateCiHigh,
    /// One column for each time: see [`Measure::at`].
    AtRisk,
}

/// How a measure is rounded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Count,
    Percent,
    /// Worked out from the summarised values, in their unit.
    Derived,
    /// One of those values, or midway between two.
    Observed,
    /// A limit, on the scale of whatever it bounds.
    Limit,
    Decimals(usize),
    Probability,
    Ratio,
}

impl Measure {
    fn about(self) -> (&'static str, Scale) {
        match self {
            Self::Subjects => ("Subjects", Scale::Count),
            Self::Denominator => ("N", Scale::Count),
            Self::Percent => ("%", Scale::Percent),
            Self::Events => ("Events", Scale::Count),
            Self::Records => ("Records", Scale::Count),
            Self::Sites => ("Sites", Scale::Count),
            Self::Terms => ("Different values", Scale::Count),
            Self::Censored => ("Censored", Scale::Count),
            Self::N => ("n", Scale::Count),
            Self::Mean => ("Mean", Scale::Derived),
            Self::Sd => ("SD", Scale::Derived),
            Self::Median => ("Median", Scale::Observed),
            Self::Q1 => ("Q1", Scale::Observed),
            Self::Q3 => ("Q3", Scale::Observed),
            Self::Min => ("Min", Scale::Observed),
            Self::Max => ("Max", Scale::Observed),
            Self::Sum => ("Sum", Scale::Observed),
            Self::RiskDifference => ("Risk difference, points", Scale::Decimals(1)),
            Self::GeometricMean => ("Geometric mean", Scale::Derived),
            Self::Percentile => ("Percentile", Scale::Observed),
            Self::Correlation => ("Correlation", Scale::Decimals(3)),
            Self::RiskRatio => ("Risk ratio", Scale::Ratio),
            Self::OddsRatio => ("Odds ratio", Scale::Ratio),
            Self::HazardRatio => ("Hazard ratio", Scale::Ratio),
            Self::Ratio => ("Ratio of geometric means", Scale::Ratio),
            Self::InteractionPValue => ("p, interaction", Scale::Probability),
            Self::AdjustedMean => ("Least-squares mean", Scale::Derived),
            Self::Estimate => ("Difference", Scale::Derived),
            Self::Se => ("SE", Scale::Derived),
            Self::CiLow => ("CI, lower", Scale::Limit),
            Self::CiHigh => ("CI, upper", Scale::Limit),
            Self::PValue => ("p", Scale::Probability),
            Self::ChiSquare => ("Chi-square, all groups", Scale::Decimals(2)),
            Self::Df => ("Degrees of freedom", Scale::Count),
            Self::OverallPValue => ("p, all groups", Scale::Probability),
            Self::SubjectYears => ("Subject-years", Scale::Decimals(1)),
            Self::Rate => ("Per 100 subject-years", Scale::Decimals(1)),
            Self::RateCiLow => ("Rate, CI, lower", Scale::Decimals(1)),
            Self::RateCiHigh => ("Rate, CI, upper", Scale::Decimals(1)),
            Self::AtRisk => ("At risk at", Scale::Count),
        }
    }

    /// Whether the column with this label moves in every row when a study merely grows.
    pub fn follows_from_counts(label: &str) -> bool {
        use Measure::*;
        let derived = [
            Denominator,
            Percent,
            RiskDifference,
            RiskRatio,
            OddsRatio,
            CiLow,
            CiHigh,
            PValue,
            OverallPValue,
            InteractionPValue,
            ChiSquare,
            SubjectYears,
            Rate,
            RateCiLow,
            RateCiHigh,
        ];
        derived.iter().any(|own| own.about().0 == label || own.name() == label)
    }

    pub fn scale(self) -> Scale {
        self.about().1
    }

    /// The one that it shares a cell with.
    fn partner(self) -> Self {
        match self {
            Self::Q1 => Self::Q3,
            Self::Q3 => Self::Q1,
            Self::Min => Self::Max,
            Self::Max => Self::Min,
            other => other,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The name of its column at one time or share.
    pub fn at(self, place: f64) -> String {
        format!("{}_{}", self.name(), crate::numbers::brief(place))
    }

    /// The measure of a column, with any time or share that its name ends in.
    pub fn named(name: &str) -> Option<(Self, &str)> {
        let placed = || {
            let (own, place) = name.rsplit_once('_').filter(|(_, place)| place.parse::<f64>().is_ok())?;
            Some((own.parse().ok().filter(|own| matches!(own, Self::AtRisk | Self::Percentile))?, place))
        };
        name.parse().ok().map(|own| (own, "")).or_else(placed)
    }

    /// A column under one of these names. `unit` is that of the summarised value.
    pub fn column(name: &str, unit: Option<&String>) -> Option<ResultColumn> {
        let (measure, place) = Self::named(name)?;
        let (label, scale) = measure.about();
        Some(ResultColumn {
            name: name.to_owned(),
            label: format!("{label} {place}").trim_end().to_owned(),
            purpose: ColumnPurpose::Measure,
            unit: unit.filter(|_| matches!(scale, Scale::Derived | Scale::Observed)).cloned(),
        })
    }

    pub fn of(self, row: &Row) -> Option<f64> {
        row.get(self.name())?.as_f64()
    }

    pub fn count(self, row: &Row) -> u64 {
        self.of(row).unwrap_or(0.0) as u64
    }
}

/// The decimals of one result's numbers. Its sentence, tables and figures share them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Precision {
    /// Of the largest mean or SD.
    size: Option<f64>,
    /// The fewest decimals that give each observed measure exactly, so that its column lines up.
    exact: Vec<(Measure, usize)>,
}

fn size(row: &Row) -> Option<f64> {
    [Measure::Mean, Measure::Sd].iter().filter_map(|own| own.of(row)).map(f64::abs).reduce(f64::max)
}

fn exact_decimals(value: f64) -> usize {
    let is_exact = |scale: f64| (value - (value * scale).round() / scale).abs() < 1e-9;
    (0..8).find(|decimals| is_exact(10f64.powi(*decimals))).unwrap_or(8) as usize
}

impl Precision {
    pub fn of(rows: &[Row]) -> Self {
        let measures = rows.iter().take(1).flat_map(Row::keys).filter_map(|name| name.parse::<Measure>().ok());
        let exact = measures
            .filter(|own| own.scale() == Scale::Observed)
            .filter_map(|own| Some((own, rows.iter().filter_map(|row| own.of(row)).map(exact_decimals).max()?)));
        Self { size: rows.iter().filter_map(size).reduce(f64::max), exact: exact.collect() }
    }

    /// A row of much smaller numbers than the rest takes more decimals, so that it keeps two digits.
    fn decimals(&self, row: &Row, value: f64) -> usize {
        let own = size(row).filter(|size| *size > 1e-9).map_or(0, |size| decimals_for(size) - 1);
        decimals_for(self.size.unwrap_or(value)).max(own)
    }

    /// A value on a measure's scale, such as a limit of its interval.
    pub fn like(&self, row: &Row, measure: Measure, value: f64) -> String {
        match measure.scale() {
            Scale::Count => held(Some(&Value::from(value))),
            Scale::Percent => percent(value),
            Scale::Probability => p_value(value),
            Scale::Ratio => ratio(value),
            Scale::Decimals(decimals) => fixed(value, decimals),
            Scale::Derived | Scale::Limit => fixed(value, self.decimals(row, value)),
            Scale::Observed => {
                let shared = self.exact.iter().filter(|(own, _)| [measure, measure.partner()].contains(own));
                let column = shared.map(|(_, decimals)| *decimals).max().unwrap_or(0);
                fixed(value, column.max(exact_decimals(value)).min(self.decimals(row, value)))
            }
        }
    }

    pub fn write(&self, row: &Row, measure: Measure) -> String {
        self.write_column(row, measure.name())
    }

    /// The same by a column's name, which may end in a time or a share.
    pub fn write_column(&self, row: &Row, name: &str) -> String {
        match Measure::named(name).zip(row.get(name).and_then(Value::as_f64)) {
            Some(((measure, _), value)) => self.like(row, measure, value),
            None => held(row.get(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_column_lines_up_and_a_small_row_keeps_its_digits() {
        let rows = json!([{"mean": 75, "median": 76, "max": 89}, {"mean": 0.00041, "median": 77.5, "max": 88}]);
        let rows: Vec<Row> = serde_json::from_value(rows).unwrap();
        let column = |measure| rows.iter().map(|row| Precision::of(&rows).write(row, measure)).collect::<Vec<_>>();
        assert_eq!(column(Measure::Mean), ["75.00", "0.00041"]);
        assert_eq!(column(Measure::Median), ["76.0", "77.5"]);
        assert_eq!(column(Measure::Max), ["89", "88"]);
        assert_eq!(column(Measure::Sd), ["–", "–"]);
    }
}
