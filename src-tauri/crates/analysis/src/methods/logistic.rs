//! Odds ratios by logistic regression.

use sage_api::Measure;
use sage_plan::sql::IS_EVENT;
use sage_statistics::logistic;

use super::model::{self, Fitted, is_event};
use super::{Analysed, Effect, Method, Work};

pub struct Logistic;

impl Method for Logistic {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let covariates = work.statistics.covariates();
        analysed.add(&[Measure::OddsRatio, Measure::CiLow, Measure::CiHigh, Measure::PValue]);
        analysed.describe(format!(
            "Odds ratios are from one logistic regression of all the groups, on {}, with Wald <level> intervals and tests.",
            model::terms(covariates)
        ));
        analysed.model = Some(model::formula(work, IS_EVENT, "", ""));
        for (stratum, fitted) in work.strata.iter().filter_map(|own| Some((own, Fitted::of(work, own)?))) {
            let outcomes: Vec<_> = fitted.rows.iter().map(|row| is_event(row)).collect();
            let fit = logistic(&outcomes, fitted.terms(&fitted.covariates(covariates)), work.level);
            analysed.set_ratios(work, stratum, Measure::OddsRatio, fit);
        }
    }

    fn effect(&self) -> Option<Effect> {
        Some(Effect { lead: "Odds ratio by logistic regression", ..Effect::ratio(Measure::OddsRatio, "Odds ratio") })
    }
}
