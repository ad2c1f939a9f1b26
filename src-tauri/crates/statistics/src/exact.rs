//! Exact tests: the p-value is the chance of all outcomes that are no likelier than the one observed.

use std::ops::RangeInclusive;

use crate::Proportion;

/// Outcomes that are equally likely must not be told apart by rounding.
const TIE_MARGIN: f64 = 1e-9;

/// Fisher's exact test. Neither proportion may have more hits than subjects.
pub fn fisher(group: Proportion, control: Proportion) -> Option<f64> {
    let hits = group.hits.checked_add(control.hits)?;
    let outcomes = hits.saturating_sub(control.of)..=hits.min(group.of);
    let mode = (hits as f64 + 1.0) * (group.of as f64 + 1.0) / (group.of as f64 + control.of as f64 + 2.0);
    let growth = |k: u64| {
        let (control_hits, group_misses) = (hits - k, group.of - k);
        let control_misses = control.of - control_hits;
        control_hits as f64 * group_misses as f64 / ((k as f64 + 1.0) * (control_misses as f64 + 1.0))
    };
    Some(p_value(group.hits, outcomes, mode, growth))
}

/// The binomial test that a trial is a hit rather than a miss at these odds.
pub fn binomial(hits: u64, misses: u64, odds: f64) -> Option<f64> {
    let trials = hits.checked_add(misses)?;
    let mode = (trials as f64 + 1.0) * odds / (1.0 + odds);
    let growth = |k: u64| (trials - k) as f64 / (k as f64 + 1.0) * odds;
    odds.is_normal().then(|| p_value(hits, 0..=trials, mode, growth))
}

/// `growth(k)` is the chance of `k + 1` over that of `k`. Walking out from the mode needs no factorials, and stops
/// where the chances vanish, so the work grows with the square root of the counts.
fn p_value(observed: u64, outcomes: RangeInclusive<u64>, mode: f64, growth: impl Fn(u64) -> f64) -> f64 {
    let (first, last) = outcomes.into_inner();
    let mode = (mode as u64).clamp(first, last);
    let walk = |visit: &mut dyn FnMut(u64, f64)| {
        visit(mode, 1.0);
        let (mut k, mut weight) = (mode, 1.0);
        while k < last && weight >= f64::MIN_POSITIVE {
            weight *= growth(k);
            k += 1;
            visit(k, weight);
        }
        (k, weight) = (mode, 1.0);
        while k > first && weight >= f64::MIN_POSITIVE {
            k -= 1;
            weight /= growth(k);
            visit(k, weight);
        }
    };

    let (mut total, mut threshold) = (0.0, 0.0);
    walk(&mut |k, weight| {
        total += weight;
        if k == observed {
            threshold = weight * (1.0 + TIE_MARGIN);
        }
    });
    let mut as_rare = 0.0;
    walk(&mut |_, weight| {
        if weight <= threshold {
            as_rare += weight;
        }
    });
    as_rare / total
}
