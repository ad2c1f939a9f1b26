//! The statistics of a clinical review, on plain numbers, with SAS's defaults.
//!
//! Tests are two-sided. Whatever is undefined is `None` or [`Unfit`], never NaN, infinity or a panic.

mod ancova;
mod association;
mod cholesky;
mod correlation;
mod cox;
mod design;
mod distributions;
mod exact;
mod likelihood;
mod log_rank;
mod logistic;
mod means;
mod mmrm;
mod proportions;
mod ranks;
mod rates;
mod strata;
mod survival;

pub use ancova::{Ancova, ancova};
pub use association::{Scored, association, heterogeneity, indicators, trend};
pub use correlation::{pearson, spearman};
pub use cox::{Followed, Ties, cox};
pub use design::{Covariate, Terms};
pub use distributions::Level;
pub use likelihood::{Likelihood, Unfit};
pub use log_rank::{log_rank, stratified_log_rank};
pub use logistic::logistic;
pub use means::{Sample, mean_interval, welch};
pub use mmrm::{AtVisit, Mmrm, Observed, mmrm};
pub use proportions::{Proportion, chi_square, proportion_interval, risk_difference};
pub use ranks::{ranks, wilcoxon};
pub use rates::{Rate, rate_difference, rate_interval};
pub use strata::{Pair, log_odds_ratio, log_risk_ratio, mantel_haenszel_test, score_difference, wald_difference};
pub use survival::{Exits, KaplanMeier, Step};

/// A confidence interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A group less its control, perhaps on the log scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Difference {
    pub estimate: f64,
    pub se: Option<f64>,
    pub interval: Option<Interval>,
    pub p_value: Option<f64>,
}

/// A test whose statistic has a chi-square distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ChiSquare {
    pub statistic: f64,
    pub df: u32,
    pub p_value: f64,
}

impl Interval {
    fn finite(low: f64, high: f64) -> Option<Self> {
        (low.is_finite() && high.is_finite()).then_some(Self { low, high })
    }

    fn by_t(estimate: f64, se: f64, df: f64, level: Level) -> Option<Self> {
        let margin = distributions::t_critical(df, level)? * se;
        Self::finite(estimate - margin, estimate + margin)
    }
}

impl Difference {
    fn untested(estimate: f64) -> Option<Self> {
        estimate.is_finite().then_some(Self { estimate, se: None, interval: None, p_value: None })
    }

    /// A t test, or the estimate alone where there is no spread to judge it by.
    fn by_t(estimate: f64, se: f64, df: f64, level: Level) -> Option<Self> {
        let untested = Self::untested(estimate)?;
        if !(se.is_finite() && se > 0.0 && df > 0.0) {
            return Some(untested);
        }
        let interval = Interval::by_t(estimate, se, df, level);
        Some(Self { estimate, se: Some(se), interval, p_value: distributions::t_p_value(estimate / se, df) })
    }

    /// The same with the normal distribution: Wald's interval and test.
    fn by_z(estimate: f64, se: f64, level: Level) -> Option<Self> {
        let untested = Self::untested(estimate)?;
        if !(se.is_finite() && se > 0.0) {
            return Some(untested);
        }
        let interval = Interval::finite(estimate - level.z * se, estimate + level.z * se);
        Some(Self { estimate, se: Some(se), interval, p_value: distributions::z_p_value(estimate / se) })
    }

    /// Builds the interval from each side's own (MOVER, the method of variance estimates recovery).
    fn by_mover(group: (f64, Interval), control: (f64, Interval), p_value: Option<f64>) -> Option<Self> {
        let ((group, group_limits), (control, control_limits)) = (group, control);
        let estimate = group - control;
        let below = (group - group_limits.low).hypot(control_limits.high - control);
        let above = (group_limits.high - group).hypot(control - control_limits.low);
        let interval = Interval::finite(estimate - below, estimate + above);
        Some(Self { interval, p_value, ..Self::untested(estimate)? })
    }
}

impl ChiSquare {
    fn new(statistic: f64, df: usize) -> Option<Self> {
        let df = u32::try_from(df).ok()?;
        Some(Self { statistic, df, p_value: distributions::chi_square_p_value(statistic, df)? })
    }
}
