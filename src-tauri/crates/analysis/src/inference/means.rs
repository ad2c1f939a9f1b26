//! The statistics of summarised values.

use sage_api::Row;
use sage_plan::algebra::Covariate;
use sage_plan::english::listed;
use sage_statistics::{Sample, mean_interval};

use super::{Analysed, Stratum, Values};
use crate::rows::{count, number, text};

const REPEATS: &str = "Where subjects contribute more than one value, no interval or test is given, because the values \
                       are not independent. Name one visit, or take one value a subject.";

/// None where a subject has several values.
pub(crate) fn sample(row: &Row) -> Option<Sample> {
    let n = count(row, "n");
    (n == count(row, "subjects")).then_some(Sample { n, mean: number(row, "mean")?, sd: number(row, "sd") })
}

fn warn_of_repeats(analysed: &mut Analysed) {
    if analysed.rows.iter().any(|row| count(row, "n") > count(row, "subjects")) {
        analysed.warn(REPEATS);
    }
}

pub(super) fn intervals(analysed: &mut Analysed) {
    analysed.add(&["ci_low", "ci_high"]);
    analysed.methods.push("Each mean has a 95% interval from the t distribution.".to_owned());
    warn_of_repeats(analysed);
    for place in 0..analysed.rows.len() {
        analysed.set_interval(place, "", sample(&analysed.rows[place]).and_then(mean_interval), 1.0);
    }
}

pub(super) fn welch(analysed: &mut Analysed, strata: &[Stratum]) {
    analysed.add(&["estimate", "se", "ci_low", "ci_high", "p_value"]);
    analysed.methods.push("Differences in means, their 95% intervals and p-values are by Welch's t test.".to_owned());
    warn_of_repeats(analysed);
    for (place, control) in strata.iter().flat_map(Stratum::pairs) {
        let samples = sample(&analysed.rows[place]).zip(sample(&analysed.rows[control]));
        let difference = samples.and_then(|(group, control)| sage_statistics::welch(group, control));
        analysed.set_difference(place, "estimate", difference, 1.0);
    }
}

pub(super) fn ancova(analysed: &mut Analysed, strata: &[Stratum], values: &Values, covariates: &[Covariate]) {
    analysed.add(&["adjusted_mean", "estimate", "se", "ci_low", "ci_high", "p_value"]);
    let term = |covariate: &Covariate| {
        format!("{} ({})", covariate.label, if covariate.is_category { "a factor" } else { "a number" })
    };
    let terms: Vec<_> = ["group".to_owned()].into_iter().chain(covariates.iter().map(term)).collect();
    analysed.methods.push(format!(
        "ANCOVA: one least-squares model of all the groups, on {}. Least-squares means hold each number at its mean \
         and weigh a factor's levels equally.",
        listed(&terms, "and")
    ));
    warn_of_repeats(analysed);
    if analysed.rows.iter().zip(values).any(|(row, values)| count(row, "n") != values.len() as u64) {
        analysed.fault = Some("The model's values are not those that the summary counted.".to_owned());
    }
    for stratum in strata {
        let members = &stratum.comparable;
        let Some(control) = members.iter().position(|place| Some(*place) == stratum.control) else { continue };
        if members.iter().any(|place| sample(&analysed.rows[*place]).is_none()) {
            continue;
        }
        let subjects =
            members.iter().enumerate().flat_map(|(group, place)| values[*place].iter().map(move |row| (group, *row)));
        let (groups, subjects): (Vec<_>, Vec<_>) = subjects.unzip();
        let numbers = |name: &str| subjects.iter().filter_map(|row| number(row, name)).collect::<Vec<_>>();
        let column = |(covariate, place): (&Covariate, usize)| {
            let name = format!("covariate_{place}");
            if covariate.is_category {
                sage_statistics::Covariate::Category(subjects.iter().filter_map(|row| text(row, &name)).collect())
            } else {
                sage_statistics::Covariate::Number(numbers(&name))
            }
        };
        let columns: Vec<_> = covariates.iter().zip(1..).map(column).collect();
        let fit = sage_statistics::ancova(&numbers("value"), &groups, control, &columns);
        let each = fit.into_iter().flat_map(|fit| fit.adjusted_means.into_iter().zip(fit.differences));
        for (place, (mean, difference)) in members.iter().zip(each) {
            analysed.set(*place, "adjusted_mean", mean);
            analysed.set_difference(*place, "estimate", difference, 1.0);
        }
        if stratum.pairs().any(|(place, _)| number(&analysed.rows[place], "p_value").is_none()) {
            analysed.warn(
                "Some differences cannot be estimated: there are too few values, or a covariate follows the groups.",
            );
        }
    }
}
