//! Two proportions against each other, over one stratum or by Mantel and Haenszel's weights over several.

use crate::{ChiSquare, Difference, Interval, Level, Proportion};

/// One stratum. It says nothing unless it has subjects on both sides.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    pub group: Proportion,
    pub control: Proportion,
}

/// The group's hits and misses, and then the control's.
type Cells = [f64; 4];

fn tables(strata: &[Pair]) -> Vec<Cells> {
    let cells = |pair: &Pair| pair.group.hits_and_misses().zip(pair.control.hits_and_misses());
    strata.iter().filter_map(cells).map(|((a, b), (c, d))| [a, b, c, d]).collect()
}

/// Adds up something of each table and its number of subjects.
fn total(tables: &[Cells], of: impl Fn(Cells, f64) -> f64) -> f64 {
    tables.iter().map(|cells| of(*cells, cells.iter().sum())).sum()
}

fn weight([a, b, c, d]: Cells, n: f64) -> f64 {
    (a + b) * (c + d) / n
}

/// With Greenland and Robins's variance, which in one stratum is Wald's. There is none where a side has no hits.
pub fn log_risk_ratio(strata: &[Pair], level: Level) -> Option<Difference> {
    let tables = tables(strata);
    let (above, below) =
        (total(&tables, |[a, _, c, d], n| a * (c + d) / n), total(&tables, |[a, b, c, _], n| c * (a + b) / n));
    let spread = total(&tables, |[a, b, c, d], n| ((a + b) * (c + d) * (a + c) - a * c * n) / (n * n));
    Difference::by_z((above / below).ln(), (spread / (above * below)).sqrt(), level)
}

/// With the variance of Robins, Breslow and Greenland, which in one stratum is Wald's.
pub fn log_odds_ratio(strata: &[Pair], level: Level) -> Option<Difference> {
    let tables = tables(strata);
    let (above, below) = (total(&tables, |[a, _, _, d], n| a * d / n), total(&tables, |[_, b, c, _], n| b * c / n));
    let variance = total(&tables, |[a, b, c, d], n| {
        ((a + d) / above + (b + c) / below) * (a * d / above + b * c / below) / (2.0 * n * n)
    });
    Difference::by_z((above / below).ln(), variance.sqrt(), level)
}

fn common_difference(tables: &[Cells]) -> f64 {
    total(tables, |[a, b, c, d], n| (a * (c + d) - c * (a + b)) / n) / total(tables, weight)
}

/// The difference in fractions with Sato's variance, which in one stratum is Wald's.
pub fn wald_difference(strata: &[Pair], level: Level) -> Option<Difference> {
    let tables = tables(strata);
    let estimate = common_difference(&tables);
    let spread = total(&tables, |[a, b, c, d], n| {
        let (own, other) = (a + b, c + d);
        let lean = (own * own * c - other * other * a + own * other * (other - own) / 2.0) / (n * n);
        estimate * lean + (a * d + b * c) / (2.0 * n)
    });
    Difference::by_z(estimate, spread.sqrt() / total(&tables, weight), level)
}

/// The difference in fractions with Miettinen and Nurminen's interval and test.
pub fn score_difference(strata: &[Pair], level: Level) -> Option<Difference> {
    let tables = tables(strata);
    let untested = Difference::untested(common_difference(&tables))?;
    let score = |difference: f64| {
        let variance = total(&tables, |cells, n| weight(cells, n).powi(2) * restricted_variance(cells, n, difference));
        (untested.estimate - difference) * total(&tables, weight) / variance.sqrt()
    };
    let limit = |end: f64| {
        let halved = |(inside, outside): (f64, f64), _| {
            let middle = inside.midpoint(outside);
            if score(middle).abs() > level.z { (inside, middle) } else { (middle, outside) }
        };
        (0..50).fold((untested.estimate, end), halved).0
    };
    let p_value = crate::distributions::z_p_value(score(0.0));
    Some(Difference { interval: Interval::finite(limit(-1.0), limit(1.0)), p_value, ..untested })
}

/// The variance of the difference, at the likeliest fractions that differ by so much.
fn restricted_variance([a, b, c, d]: Cells, n: f64, difference: f64) -> f64 {
    let (own, other) = (a + b, c + d);
    // The control's fraction is the middle root of a cubic.
    let square = ((own + 2.0 * other) * difference - n - a - c) / n;
    let linear = ((other * difference - n - 2.0 * c) * difference + a + c) / n;
    let constant = c * difference * (1.0 - difference) / n;
    let q = (square / 3.0).powi(3) - square * linear / 6.0 + constant / 2.0;
    let p = ((square / 3.0).powi(2) - linear / 3.0).sqrt().copysign(q);
    let angle = (std::f64::consts::PI + (q / p.powi(3)).clamp(-1.0, 1.0).acos()) / 3.0;
    let control = 2.0 * p * angle.cos() - square / 3.0;
    let spread = |fraction: f64| (fraction * (1.0 - fraction)).max(0.0);
    (spread(control + difference) / own + spread(control) / other) * n / (n - 1.0)
}

/// Cochran, Mantel and Haenszel's test, with no continuity correction.
pub fn mantel_haenszel_test(strata: &[Pair]) -> Option<ChiSquare> {
    let tables = tables(strata);
    let excess = total(&tables, |[a, b, c, _], n| a - (a + b) * (a + c) / n);
    let variance = total(&tables, |[a, b, c, d], n| (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1.0)));
    ChiSquare::new(excess * excess / variance, 1)
}
