//! Rank tests, and the shift that goes with them.

use sage_api::Measure;
use sage_plan::sql::VALUE;
use sage_statistics::{ranks, wilcoxon};

use super::mantel_haenszel::of_scores;
use super::model::{self, Fitted};
use super::{Analysed, Effect, Method, Work, sample};

pub struct Wilcoxon;

/// Each subject's rank in their stratum, over one more than its size.
fn ridits(fitted: &Fitted, work: &Work) -> Vec<f64> {
    let (values, strata) = (fitted.numbers(VALUE), fitted.strata(work));
    let mut scores = vec![0.0; values.len()];
    for stratum in 0..=strata.iter().copied().max().unwrap_or(0) {
        let rows: Vec<_> = (0..values.len()).filter(|row| strata[*row] == stratum).collect();
        let ranks = ranks(&Vec::from_iter(rows.iter().map(|row| values[*row])));
        rows.iter().zip(ranks).for_each(|(row, rank)| scores[*row] = rank / (rows.len() + 1) as f64);
    }
    scores
}

impl Method for Wilcoxon {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        use Measure::{ChiSquare, CiHigh, CiLow, Df, Estimate, OverallPValue, PValue};
        let is_stratified = !work.statistics.strata.is_empty();
        analysed.add(&[Estimate, CiLow, CiHigh, PValue, ChiSquare, Df, OverallPValue]);
        analysed
            .describe("Shifts are Hodges and Lehmann's, with Moses's <level> interval, and take no account of strata.");
        analysed.describe(if is_stratified {
            format!("P-values are from van Elteren's rank test{}.", model::stratified(work))
        } else {
            "P-values are from Wilcoxon's rank-sum test with a continuity correction, each group against the control alone. \
             That of all groups is from the Kruskal-Wallis test."
                .to_owned()
        });
        analysed.warn_of_repeats();
        let test = |places: &[usize]| {
            Some(Fitted::among(work, places)).and_then(|own| of_scores(&own, work, ridits(&own, work)))
        };
        for stratum in &work.strata {
            if stratum.comparable.iter().any(|place| sample(&analysed.rows[*place]).is_none()) {
                continue;
            }
            for (place, control) in stratum.pairs() {
                let [own, other] = [place, control].map(|own| Fitted::among(work, &[own]).numbers(VALUE));
                analysed.set_difference(place, Estimate, wilcoxon(&own, &other, work.level), 1.0);
                if is_stratified {
                    analysed.set(place, PValue, test(&[control, place]).map(|test| test.p_value));
                }
            }
            analysed.set_overall(
                stratum,
                OverallPValue,
                test(&stratum.comparable).filter(|_| stratum.comparable.len() > 2),
            );
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect {
            title: "Hodges-Lehmann shift",
            lead: "Hodges-Lehmann shift and rank test",
            ..super::welch::EFFECT
        })
    }
}
