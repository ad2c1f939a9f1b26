//! Means, from their summaries.

use crate::{Difference, Interval, Level};

/// A standard deviation this small beside its mean is rounding error in equal values.
const ROUNDING: f64 = 1e-13;

/// A summary of `n` values. `sd` is the sample's standard deviation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub n: u64,
    pub mean: f64,
    pub sd: Option<f64>,
}

impl Sample {
    /// The mean's standard error and its degrees of freedom.
    fn error(self) -> Option<(f64, f64)> {
        let sd = self.sd.filter(|sd| self.n > 1 && sd.is_finite() && *sd >= 0.0)?;
        let sd = if sd > ROUNDING * self.mean.abs() { sd } else { 0.0 };
        Some((sd / (self.n as f64).sqrt(), (self.n - 1) as f64))
    }
}

/// Student's t interval. Values that are all equal have none: statsmodels' interval of no width would claim certainty.
pub fn mean_interval(sample: Sample, level: Level) -> Option<Interval> {
    let (se, df) = sample.error().filter(|(se, _)| *se > 0.0)?;
    Interval::by_t(sample.mean, se, df, level)
}

/// Welch's t test, with Satterthwaite's degrees of freedom.
///
/// The estimate stands alone where a side has one value, or neither side varies (scipy then gives a p-value of 0).
pub fn welch(group: Sample, control: Sample, level: Level) -> Option<Difference> {
    if group.n == 0 || control.n == 0 {
        return None;
    }
    let estimate = group.mean - control.mean;
    let Some(((group_se, group_df), (control_se, control_df))) = group.error().zip(control.error()) else {
        return Difference::untested(estimate);
    };
    let se = group_se.hypot(control_se);
    let df = 1.0 / ((group_se / se).powi(4) / group_df + (control_se / se).powi(4) / control_df);
    Difference::by_t(estimate, se, df, level)
}
