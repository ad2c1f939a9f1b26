//! Differences in the percent of subjects.

use sage_api::{Figure, Measure};
use sage_catalog::Catalog;
use sage_plan::Variant;
use sage_statistics::{risk_difference, score_difference, wald_difference};

use super::ratios::{retest, tables};
use super::{Analysed, Effect, Method, Work, model};
use crate::sentence::Said;
use crate::{Computed, figures};

pub const EFFECT: Effect = Effect {
    measure: Measure::RiskDifference,
    like: Measure::RiskDifference,
    title: "Risk difference",
    lead: "Risk difference and Fisher's exact test",
    unit: Some("points"),
};

pub struct RiskDifference;

impl RiskDifference {
    /// Gives the test that goes with the intervals.
    pub fn differences(analysed: &mut Analysed, work: &Work) -> &'static str {
        let has = |variant| work.statistics.variants.contains(&variant);
        let (is_score, is_stratified) = (has(Variant::MiettinenNurminen), !work.statistics.strata.is_empty());
        let (interval, test) = match () {
            () if is_score => ("Miettinen and Nurminen's <level> score interval", "Miettinen and Nurminen's test"),
            () if is_stratified => ("Sato's <level> interval", ""),
            () if has(Variant::Wald) => ("Wald's <level> interval", "Wald's test"),
            () => (
                "Newcombe's <level> score interval",
                "Fisher's exact test, which can disagree with the interval near 0.05",
            ),
        };
        let weighted = if is_stratified {
            format!(" by Mantel and Haenszel's weights{}", model::stratified(work))
        } else {
            String::new()
        };
        analysed.add(&[Measure::RiskDifference, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(format!("Risk differences are in percentage points{weighted}, with {interval}."));
        for pair in work.pairs() {
            let tables = tables(analysed, work, pair);
            let wald = wald_difference(&tables, work.level);
            let difference = match () {
                () if is_score => score_difference(&tables, work.level),
                () if is_stratified || has(Variant::Wald) => wald,
                () => risk_difference(tables[0].group, tables[0].control, work.level),
            };
            analysed.set_difference(pair.0, Measure::RiskDifference, difference, 100.0);
            analysed.effects.extend(wald.and_then(|own| Some((pair.0, (own.estimate, own.se?)))));
        }
        test
    }
}

impl Method for RiskDifference {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let test = Self::differences(analysed, work);
        if work.statistics.variants == [Variant::MiettinenNurminen] || retest(analysed, work).is_none() {
            analysed.describe(format!("P-values are from {test}."));
        }
    }

    fn findings(&self, said: &Said) -> Option<String> {
        let statistics = said.result.binding.plan.statistics.as_ref()?;
        let is_usual = statistics.strata.is_empty() && statistics.variants.iter().all(|own| *own == Variant::Fisher);
        said.effects_led_by(if is_usual { "Risk difference and Fisher's exact test" } else { EFFECT.title })
    }

    fn effect(&self) -> Option<Effect> {
        Some(EFFECT)
    }

    fn figures(&self, result: Computed, catalog: &Catalog) -> Vec<Figure> {
        Vec::from_iter(figures::forest(result, catalog, figures::compared))
    }
}
