//! Tail areas and quantiles, with statrs's panics on bad arguments turned into `None`.

use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, Gamma, Normal, StudentsT};

/// The level of a two-sided interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    percent: f64,
    /// The normal quantile that leaves the tail above it.
    pub(crate) z: f64,
}

impl Level {
    /// From 50 up to, but not including, 100.
    pub fn new(percent: f64) -> Option<Self> {
        (50.0..100.0)
            .contains(&percent)
            .then(|| Self { percent, z: Normal::standard().inverse_cdf(0.5 + percent / 200.0) })
    }

    pub fn percent(self) -> f64 {
        self.percent
    }

    /// The area that it leaves out on each side.
    pub(crate) fn tail(self) -> f64 {
        (100.0 - self.percent) / 200.0
    }
}

impl Default for Level {
    fn default() -> Self {
        Self { percent: 95.0, z: 1.959_963_984_540_054 }
    }
}

pub fn z_p_value(z: f64) -> Option<f64> {
    z.is_finite().then(|| 2.0 * Normal::standard().sf(z.abs()))
}

pub fn t_p_value(t: f64, df: f64) -> Option<f64> {
    let distribution = StudentsT::new(0.0, 1.0, df).ok()?;
    (!t.is_nan()).then(|| 2.0 * distribution.sf(t.abs()))
}

pub fn chi_square_p_value(statistic: f64, df: u32) -> Option<f64> {
    let distribution = ChiSquared::new(df.into()).ok()?;
    statistic.is_finite().then(|| distribution.sf(statistic))
}

pub fn t_critical(df: f64, level: Level) -> Option<f64> {
    Some(quantile(&StudentsT::new(0.0, 1.0, df).ok()?, 1.0 - level.tail()))
}

pub fn beta_quantile(a: f64, b: f64, area: f64) -> Option<f64> {
    Some(quantile(&Beta::new(a, b).ok()?, area))
}

pub fn gamma_quantile(shape: f64, area: f64) -> Option<f64> {
    Some(Gamma::new(shape, 1.0).ok()?.inverse_cdf(area))
}

/// A positive quantile, by bisection. statrs inverts the beta and t distributions by a search that has no bound on
/// its steps.
fn quantile(distribution: &impl ContinuousCDF<f64, f64>, area: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0_f64);
    while high.is_finite() && distribution.cdf(high) < area {
        high *= 2.0;
    }
    while high - low > 1e-14 * high {
        let middle = low.midpoint(high);
        if distribution.cdf(middle) < area {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}
