//! Analysis of covariance.

use sage_api::Measure;
use sage_plan::algebra::Covariate;
use sage_plan::sql::VALUE;

use super::model::{self, Fitted};
use super::{Analysed, Effect, Method, Work, sample, welch};
use crate::tables::Lines;

pub struct Ancova<'a>(pub &'a [Covariate]);

impl Method for Ancova<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        use Measure::{AdjustedMean, CiHigh, CiLow, Estimate, N, PValue, Se};
        analysed.add(&[AdjustedMean, Estimate, Se, CiLow, CiHigh, PValue]);
        analysed.describe(format!(
            "ANCOVA: one least-squares model of all the groups, on {}. Least-squares means hold each number at its mean \
             and weigh a factor's levels equally.",
            model::terms(self.0)
        ));
        analysed.model = Some(model::formula(work, VALUE, "", ""));
        analysed.warn_of_repeats();
        if analysed.rows.iter().zip(&work.values).any(|(row, values)| N.count(row) != values.len() as u64) {
            analysed.fault = Some("The model's values are not those that the summary counted.".to_owned());
        }
        for stratum in &work.strata {
            let is_one_each = stratum.comparable.iter().all(|place| sample(&analysed.rows[*place]).is_some());
            let Some(fitted) = Fitted::of(work, stratum).filter(|_| is_one_each) else { continue };
            let (values, covariates) = (fitted.numbers(VALUE), fitted.covariates(self.0));
            let fit = sage_statistics::ancova(&values, fitted.terms(&covariates), work.level);
            let each = fit.into_iter().flat_map(|fit| fit.adjusted_means.into_iter().zip(fit.differences));
            for (place, (mean, difference)) in stratum.comparable.iter().zip(each) {
                analysed.set(*place, AdjustedMean, mean);
                analysed.set_difference(*place, Estimate, difference, 1.0);
            }
            if stratum.pairs().any(|(place, _)| PValue.of(&analysed.rows[place]).is_none()) {
                analysed.warn(
                    "Some differences cannot be estimated: there are too few values, or a covariate follows the groups.",
                );
            }
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect { lead: "ANCOVA difference", ..welch::EFFECT })
    }

    fn lines(&self, lines: &mut Lines) {
        lines.usual();
        if lines.has(Measure::AdjustedMean) {
            lines.measure("Least-squares mean", Measure::AdjustedMean);
        }
    }
}
