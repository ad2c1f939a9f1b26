//! Ranks, and the comparison of two samples by them.

use crate::distributions::z_p_value;
use crate::{Difference, Interval, Level};

/// From 1. Values that differ only by the noise of binary arithmetic tie, and share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
    let (mut ranks, mut before) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|a, b| values[*b] - values[*a] <= 1e-12 * values[*a].abs()) {
        tied.iter().for_each(|place| ranks[*place] = before as f64 + (tied.len() + 1) as f64 / 2.0);
        before += tied.len();
    }
    ranks
}

/// Wilcoxon's rank-sum test with a continuity correction, and Hodges and Lehmann's shift with Moses's interval.
pub fn wilcoxon(group: &[f64], control: &[f64], level: Level) -> Option<Difference> {
    let all = [group, control].concat();
    if group.is_empty() || control.is_empty() || all.iter().any(|value| !value.is_finite()) {
        return None;
    }
    let (ranks, count, pairs) = (ranks(&all), all.len() as f64, group.len() * control.len());
    let centred = || ranks.iter().map(|rank| rank - (count + 1.0) / 2.0);
    let excess: f64 = centred().take(group.len()).sum();
    let sd = (pairs as f64 * centred().map(|own| own * own).sum::<f64>() / (count * (count - 1.0))).sqrt();
    let [group, control] = [group, control].map(|own| {
        let mut own = own.to_vec();
        own.sort_by(f64::total_cmp);
        own
    });
    let nth = |place| nth_difference(&group, &control, place);
    let outside = (pairs as f64 / 2.0 - level.z * sd).floor() as usize;
    let interval = (outside > 0 && sd > 0.0).then(|| Interval { low: nth(outside), high: nth(pairs + 1 - outside) });
    let untested = Difference::untested(nth(pairs.div_ceil(2)).midpoint(nth(pairs / 2 + 1)))?;
    Some(Difference { interval, p_value: z_p_value((excess.abs() - 0.5).max(0.0) / sd), ..untested })
}

/// Of every value of one sorted list less every value of the other, counted from 1, without listing them all.
fn nth_difference(group: &[f64], control: &[f64], place: usize) -> f64 {
    let over = |value: f64, limit: f64| control.partition_point(|other| value - other > limit);
    let (mut low, mut high) =
        ((group[0] - control[control.len() - 1]).next_down(), group[group.len() - 1] - control[0]);
    for _ in 0..80 {
        let middle = low.midpoint(high);
        let within: usize = group.iter().map(|value| control.len() - over(*value, middle)).sum();
        *(if within >= place { &mut high } else { &mut low }) = middle;
    }
    group.iter().filter_map(|value| Some(value - control.get(over(*value, high))?)).fold(f64::MIN, f64::max)
}
