//! Correlations.

use crate::cholesky::dot;
use crate::design::Standardised;
use crate::distributions::t_p_value;
use crate::{Difference, Interval, Level, ranks};

/// With the t test, and the interval of Fisher's z without SAS's adjustment for bias. There is none of under three
/// pairs, or where a side does not vary.
pub fn pearson(first: &[f64], second: &[f64], level: Level) -> Option<Difference> {
    let count = (first.len() == second.len() && first.len() > 2).then_some(first.len() as f64)?;
    let (x, y) = (Standardised::new(first)?.values, Standardised::new(second)?.values);
    let untested = Difference::untested((dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()).clamp(-1.0, 1.0))?;
    let (r, margin) = (untested.estimate, level.z / (count - 3.0).sqrt());
    let interval = Interval::finite((r.atanh() - margin).tanh(), (r.atanh() + margin).tanh()).filter(|_| count > 3.0);
    let p_value =
        if r.abs() < 1.0 { t_p_value(r * ((count - 2.0) / (1.0 - r * r)).sqrt(), count - 2.0) } else { Some(0.0) };
    Some(Difference { interval, p_value, ..untested })
}

pub fn spearman(first: &[f64], second: &[f64], level: Level) -> Option<Difference> {
    pearson(&ranks(first), &ranks(second), level)
}
