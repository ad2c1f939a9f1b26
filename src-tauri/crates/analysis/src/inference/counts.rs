//! The statistics of counted subjects and events.

use sage_api::Row;
use sage_plan::algebra::Statistics;
use sage_statistics::{
    Proportion, Rate, chi_square, proportion_interval, rate_difference, rate_interval, risk_difference,
};

use super::{Analysed, Stratum};
use crate::rows::{count, number, text};

const NEWCOMBE: &str = "Risk differences are in percentage points, with Newcombe's 95% score interval.";
const PEARSON: &str = "Pearson's chi-square test, with no continuity correction";
const LEAST_EXPECTED: f64 = 5.0;

fn proportion(row: &Row) -> Proportion {
    Proportion { hits: count(row, "subjects"), of: count(row, "denominator") }
}

pub(super) fn intervals(analysed: &mut Analysed) {
    analysed.add(&["ci_low", "ci_high"]);
    analysed.methods.push("Each percent has an exact (Clopper-Pearson) 95% interval.".to_owned());
    for place in 0..analysed.rows.len() {
        analysed.set_interval(place, "", proportion_interval(proportion(&analysed.rows[place])), 100.0);
    }
}

fn differences(analysed: &mut Analysed, strata: &[Stratum]) {
    analysed.add(&["risk_difference", "ci_low", "ci_high", "p_value"]);
    analysed.methods.push(NEWCOMBE.to_owned());
    for (place, control) in strata.iter().flat_map(Stratum::pairs) {
        let difference = risk_difference(proportion(&analysed.rows[place]), proportion(&analysed.rows[control]));
        analysed.set_difference(place, "risk_difference", difference, 100.0);
    }
}

pub(super) fn risk_differences(analysed: &mut Analysed, strata: &[Stratum]) {
    differences(analysed, strata);
    analysed
        .methods
        .push("P-values are from Fisher's exact test, which can disagree with the interval near 0.05.".to_owned());
}

fn pearson(analysed: &mut Analysed, table: &[Vec<u64>]) -> Option<sage_statistics::ChiSquare> {
    let (test, least_expected) = chi_square(table)?;
    if least_expected < LEAST_EXPECTED {
        analysed.warn("Some expected counts are under 5, so the chi-square test's p-value is only rough.");
    }
    Some(test)
}

pub(super) fn chi_squares(analysed: &mut Analysed, strata: &[Stratum]) {
    differences(analysed, strata);
    analysed.add(&["chi_square", "df", "overall_p_value"]);
    analysed
        .methods
        .push(format!("P-values are from {PEARSON}: each group against the control, and all groups together."));
    let test = |analysed: &mut Analysed, places: &[usize]| {
        let split = |Proportion { hits, of }| vec![hits, of.saturating_sub(hits)];
        let table: Vec<_> = places.iter().map(|place| split(proportion(&analysed.rows[*place]))).collect();
        pearson(analysed, &table)
    };
    for stratum in strata {
        for (place, control) in stratum.pairs() {
            let p_value = test(analysed, &[place, control]).map(|test| test.p_value);
            analysed.set(place, "p_value", p_value);
        }
        let overall = test(analysed, &stratum.comparable);
        analysed.set_overall(stratum, "overall_p_value", overall);
    }
}

/// One test of a whole table of groups by categories.
pub(super) fn distributions(analysed: &mut Analysed, strata: &[Stratum], statistics: &Statistics, categories: &str) {
    analysed.add(&["chi_square", "df", "p_value"]);
    analysed.methods.push(format!("The p-value is from {PEARSON}, over all groups and categories but missing ones."));
    let compared = statistics.compared.as_deref().unwrap_or_default();
    for stratum in strata {
        let mut table = std::collections::BTreeMap::<_, std::collections::BTreeMap<_, _>>::new();
        for row in stratum.comparable.iter().map(|place| &analysed.rows[*place]) {
            if let Some(category) = text(row, categories) {
                table.entry(text(row, compared)).or_default().insert(category, count(row, "subjects"));
            }
        }
        let table: Vec<Vec<_>> = table.into_values().map(|counts| counts.into_values().collect()).collect();
        let test = pearson(analysed, &table);
        analysed.set_overall(stratum, "p_value", test);
    }
}

/// `tally` names the column that is counted over the subject-years.
pub(super) fn rates(analysed: &mut Analysed, strata: &[Stratum], tally: &str) {
    let rate = |row: &Row| Rate { events: count(row, tally), time: number(row, "subject_years").unwrap_or(0.0) };
    analysed.add(&["rate_ci_low", "rate_ci_high"]);
    analysed.methods.push(if tally == "subjects" {
        "Incidence is subjects with an event per 100 subject-years at risk, with an exact Poisson 95% interval. A \
         subject is at risk from first dose until their first such event, or else for as long as events are counted."
    } else {
        "The rate is events per 100 subject-years in which events are counted, with an exact Poisson 95% interval. That takes \
         a subject's events as independent, so it is too narrow where they cluster."
    }.to_owned());
    for place in 0..analysed.rows.len() {
        analysed.set_interval(place, "rate_", rate_interval(rate(&analysed.rows[place])), 100.0);
    }
    let pairs: Vec<_> = strata.iter().flat_map(Stratum::pairs).collect();
    if !pairs.is_empty() {
        analysed.add(&["estimate", "ci_low", "ci_high", "p_value"]);
        analysed.methods.push(
            "Rate differences have a MOVER 95% interval, and the p-value of the exact conditional test.".to_owned(),
        );
    }
    for (place, control) in pairs {
        let difference = rate_difference(rate(&analysed.rows[place]), rate(&analysed.rows[control]));
        analysed.set_difference(place, "estimate", difference, 100.0);
    }
}
