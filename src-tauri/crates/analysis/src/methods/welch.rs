//! Differences in means, by Welch's t test.

use sage_api::Measure;

use super::{Analysed, Effect, Method, Work, sample};

pub const EFFECT: Effect = Effect {
    measure: Measure::Estimate,
    like: Measure::Estimate,
    title: "Difference",
    lead: "Difference in means and Welch's t test",
    unit: None,
};

pub struct Welch;

impl Method for Welch {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        analysed.add(&[Measure::Estimate, Measure::Se, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe("Differences in means, their <level> intervals and p-values are by Welch's t test.");
        analysed.warn_of_repeats();
        for (place, control) in work.pairs() {
            let samples = sample(&analysed.rows[place]).zip(sample(&analysed.rows[control]));
            let difference = samples.and_then(|(group, control)| sage_statistics::welch(group, control, work.level));
            analysed.set_difference(place, Measure::Estimate, difference, 1.0);
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(EFFECT)
    }
}
