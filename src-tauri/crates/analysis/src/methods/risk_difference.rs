//! Differences in the percent of subjects.

use sage_api::{Figure, Measure};
use sage_catalog::Catalog;
use sage_statistics::risk_difference;

use super::{Analysed, Effect, Method, Work, proportion};
use crate::{Computed, figures};

pub const EFFECT: Effect = Effect {
    measure: Measure::RiskDifference,
    like: Measure::RiskDifference,
    title: "Risk difference",
    lead: "Risk difference and Fisher's exact test",
    unit: Some("points"),
};

pub struct RiskDifference;

pub fn differences(analysed: &mut Analysed, work: &Work) {
    analysed.add(&[Measure::RiskDifference, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
    analysed.describe("Risk differences are in percentage points, with Newcombe's 95% score interval.");
    for (place, control) in work.pairs() {
        let difference = risk_difference(proportion(&analysed.rows[place]), proportion(&analysed.rows[control]));
        analysed.set_difference(place, Measure::RiskDifference, difference, 100.0);
    }
}

impl Method for RiskDifference {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        differences(analysed, work);
        analysed.describe("P-values are from Fisher's exact test, which can disagree with the interval near 0.05.");
    }

    fn effect(&self) -> Option<Effect> {
        Some(EFFECT)
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        Vec::from_iter(figures::forest(result, catalog, figures::fraction))
    }
}
