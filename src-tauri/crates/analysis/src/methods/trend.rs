//! A test for a trend over dose.

use sage_api::Measure;
use sage_statistics::{Scored, trend};

use super::model::{self, Fitted, is_event};
use super::{Analysed, Method, Work};
use crate::rows::text;
use crate::sentence::Said;

/// The score of each compared group.
pub struct Trend<'a>(pub &'a [(String, f64)]);

impl Method for Trend<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        analysed.add(&[Measure::ChiSquare, Measure::Df, Measure::PValue]);
        let test = if work.statistics.strata.is_empty() { "the Cochran-Armitage test" } else { "Mantel's test" };
        analysed.describe(format!("The p-value is from {test} for a trend over dose{}.", model::stratified(work)));
        for stratum in &work.strata {
            let fitted = Fitted::among(work, &stratum.comparable);
            let scored = |(row, stratum): (&&sage_api::Row, usize)| {
                let group = text(row, work.statistics.compared.as_ref()?)?;
                let (_, dose) = self.0.iter().find(|(label, _)| *label == group)?;
                Some(Scored { stratum, group: vec![*dose], outcome: vec![f64::from(is_event(row))] })
            };
            let subjects: Vec<_> = fitted.rows.iter().zip(fitted.strata(work)).filter_map(scored).collect();
            analysed.set_overall(stratum, Measure::PValue, trend(&subjects));
        }
    }

    fn findings(&self, said: &Said) -> Option<String> {
        said.overall("Trend test", Measure::PValue)
    }

    fn is_of_all_groups(&self) -> bool {
        true
    }
}
