//! Pearson's chi-square test.

use std::collections::BTreeMap;

use sage_api::Measure;
use sage_statistics::{ChiSquare, Proportion, chi_square};

use super::{Analysed, Effect, Method, Work, proportion, risk_difference};
use crate::rows::text;
use crate::sentence::Said;

const PEARSON: &str = "Pearson's chi-square test, with no continuity correction";
const LEAST_EXPECTED: f64 = 5.0;

/// Over the subjects who were and were not counted.
pub struct OfOutcome;

/// One test of a whole table of groups by the named group's categories.
pub struct OfCategories<'a>(pub &'a str);

pub fn pearson(analysed: &mut Analysed, table: &[Vec<u64>]) -> Option<ChiSquare> {
    let (test, least_expected) = chi_square(table)?;
    if least_expected < LEAST_EXPECTED {
        analysed.warn("Some expected counts are under 5, so the chi-square test's p-value is only rough.");
    }
    Some(test)
}

impl Method for OfOutcome {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        risk_difference::RiskDifference::differences(analysed, work);
        analysed.add(&[Measure::ChiSquare, Measure::Df, Measure::OverallPValue]);
        analysed
            .describe(format!("P-values are from {PEARSON}: each group against the control, and all groups together."));
        let test = |analysed: &mut Analysed, places: &[usize]| {
            let split = |Proportion { hits, of }| vec![hits, of.saturating_sub(hits)];
            let table: Vec<_> = places.iter().map(|place| split(proportion(&analysed.rows[*place]))).collect();
            pearson(analysed, &table)
        };
        for stratum in &work.strata {
            for (place, control) in stratum.pairs() {
                let p_value = test(analysed, &[place, control]).map(|test| test.p_value);
                analysed.set(place, Measure::PValue, p_value);
            }
            let overall = test(analysed, &stratum.comparable);
            analysed.set_overall(stratum, Measure::OverallPValue, overall);
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(risk_difference::EFFECT)
    }

    fn findings(&self, said: &Said) -> Option<String> {
        said.overall("Chi-square test", Measure::OverallPValue)
    }
}

impl Method for OfCategories<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        analysed.add(&[Measure::ChiSquare, Measure::Df, Measure::PValue]);
        analysed.describe(format!("The p-value is from {PEARSON}, over all groups and categories but missing ones."));
        let compared = work.statistics.compared.as_deref().unwrap_or_default();
        for stratum in &work.strata {
            let mut table = BTreeMap::<_, BTreeMap<_, _>>::new();
            for row in stratum.comparable.iter().map(|place| &analysed.rows[*place]) {
                if let Some(category) = text(row, self.0) {
                    table.entry(text(row, compared)).or_default().insert(category, Measure::Subjects.count(row));
                }
            }
            let table: Vec<Vec<_>> = table.into_values().map(|counts| counts.into_values().collect()).collect();
            let test = pearson(analysed, &table);
            analysed.set_overall(stratum, Measure::PValue, test);
        }
    }

    fn crossed(&self) -> Option<&str> {
        Some(self.0)
    }

    fn findings(&self, said: &Said) -> Option<String> {
        said.overall("Chi-square test", Measure::PValue)
    }
}
