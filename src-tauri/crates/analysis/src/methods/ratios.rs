//! Risk ratios and odds ratios, plain or by Mantel and Haenszel's weights.

use sage_api::Measure;
use sage_plan::Variant;
use sage_statistics::{Pair, Proportion, log_odds_ratio, log_risk_ratio, mantel_haenszel_test, risk_difference};

use super::model::{self, Fitted, is_event};
use super::{Analysed, Effect, Method, Work, chi_square, proportion};

#[derive(Clone, Copy, PartialEq)]
pub enum Ratio {
    OfRisks,
    OfOdds,
}

/// A row against its control, in each stratum that the question names.
pub fn tables(analysed: &Analysed, work: &Work, (place, control): (usize, usize)) -> Vec<Pair> {
    let whole = Pair { group: proportion(&analysed.rows[place]), control: proportion(&analysed.rows[control]) };
    if work.statistics.strata.is_empty() {
        return vec![whole];
    }
    let (fitted, nobody) = (Fitted::among(work, &[control, place]), Proportion { hits: 0, of: 0 });
    let mut tables = Vec::new();
    for ((row, group), stratum) in fitted.rows.iter().zip(&fitted.groups).zip(fitted.strata(work)) {
        tables.resize(tables.len().max(stratum + 1), Pair { group: nobody, control: nobody });
        let side = if *group == 0 { &mut tables[stratum].control } else { &mut tables[stratum].group };
        (side.hits, side.of) = (side.hits + u64::from(is_event(row)), side.of + 1);
    }
    tables
}

/// Puts in each p-value's place that of the test which the strata or the question call for, if they call for any.
pub fn retest(analysed: &mut Analysed, work: &Work) -> Option<()> {
    let has = |variant| work.statistics.variants.contains(&variant);
    let is_stratified = !work.statistics.strata.is_empty();
    analysed.describe(match () {
        () if is_stratified => {
            "P-values are from the Cochran-Mantel-Haenszel test of each group against the control alone."
        }
        () if has(Variant::Fisher) => "P-values are from Fisher's exact test.",
        () => has(Variant::ChiSquare)
            .then_some("P-values are from Pearson's chi-square test, with no continuity correction.")?,
    });
    for pair in work.pairs() {
        let tables = tables(analysed, work, pair);
        let p_value = match tables[..] {
            [Pair { group, control }] if has(Variant::Fisher) => {
                risk_difference(group, control, work.level).and_then(|own| own.p_value)
            }
            [Pair { group, control }] if !is_stratified => {
                let table = [group, control].map(|own| vec![own.hits, own.of.saturating_sub(own.hits)]);
                chi_square::pearson(analysed, &table).map(|test| test.p_value)
            }
            _ => mantel_haenszel_test(&tables).map(|test| test.p_value),
        };
        analysed.set(pair.0, Measure::PValue, p_value);
    }
    Some(())
}

impl Ratio {
    fn own_effect(self) -> Effect {
        match self {
            Self::OfRisks => Effect::ratio(Measure::RiskRatio, "Risk ratio"),
            Self::OfOdds => Effect::ratio(Measure::OddsRatio, "Odds ratio"),
        }
    }
}

impl Method for Ratio {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let (Effect { measure, title, .. }, is_of_odds) = (self.own_effect(), *self == Self::OfOdds);
        analysed.add(&[measure, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(if work.statistics.strata.is_empty() {
            format!("{title}s have Wald <level> intervals on the log scale.")
        } else {
            let variance = if is_of_odds { "Robins-Breslow-Greenland" } else { "Greenland-Robins" };
            format!("{title}s are Mantel and Haenszel's{}, with {variance} <level> intervals.", model::stratified(work))
        });
        for pair in work.pairs() {
            let log_ratio =
                if is_of_odds { log_odds_ratio } else { log_risk_ratio }(&tables(analysed, work, pair), work.level);
            analysed.set_ratio(pair.0, measure, log_ratio);
            if log_ratio.is_none() {
                analysed
                    .warn("A ratio that would be zero or infinite is not given. A risk difference can be had there.");
            }
        }
        retest(analysed, work).unwrap_or_else(|| analysed.describe("P-values are from Wald's test of that log."));
    }

    fn effect(&self) -> Option<Effect> {
        Some(self.own_effect())
    }
}
