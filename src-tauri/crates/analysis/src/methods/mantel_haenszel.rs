//! The Cochran-Mantel-Haenszel test of a score or of categories. That of an outcome goes with its ratio.

use sage_api::Measure;
use sage_plan::sql::VALUE;
use sage_statistics::{ChiSquare, Scored, association, indicators};

use super::model::{self, Fitted, is_event, numbered};
use super::{Analysed, Method, Work, sample};
use crate::rows::text;
use crate::sentence::Said;

/// Of the named group's categories, or else of the summarised value.
pub struct MantelHaenszel<'a>(pub Option<&'a str>);

/// The test of these rows' subjects, each with one score.
pub fn of_scores(fitted: &Fitted, work: &Work, scores: Vec<f64>) -> Option<ChiSquare> {
    let groups = fitted.groups.iter().max()? + 1;
    let each = fitted.groups.iter().zip(fitted.strata(work)).zip(scores);
    association(&Vec::from_iter(each.map(|((group, stratum), score)| Scored {
        stratum,
        group: indicators(*group, groups),
        outcome: vec![score],
    })))
}

fn of_categories(work: &Work, places: &[usize], name: &str) -> Option<ChiSquare> {
    let mut fitted = Fitted::among(work, places);
    fitted.rows.retain(|row| is_event(row) && text(row, name).is_some());
    let levels = |name: &str| {
        let levels = numbered(fitted.rows.iter().map(|row| text(row, name)));
        let count = levels.iter().max().map_or(0, |most| most + 1);
        levels.into_iter().map(move |level| indicators(level, count))
    };
    let each = levels(work.statistics.compared.as_ref()?).zip(levels(name)).zip(fitted.strata(work));
    association(&Vec::from_iter(each.map(|((group, outcome), stratum)| Scored { stratum, group, outcome })))
}

impl Method for MantelHaenszel<'_> {
    fn compute(&self, analysed: &mut Analysed, work: &Work) {
        let stratified = model::stratified(work);
        analysed.add(&[Measure::ChiSquare, Measure::Df, Measure::PValue]);
        if let Some(name) = self.0 {
            analysed.describe(format!(
                "The p-value is from the Cochran-Mantel-Haenszel test of general association{stratified}."
            ));
            let test = |stratum: &super::Stratum| of_categories(work, &stratum.comparable, name);
            return work
                .strata
                .iter()
                .for_each(|stratum| analysed.set_overall(stratum, Measure::PValue, test(stratum)));
        }
        analysed.add(&[Measure::OverallPValue]);
        analysed.describe(format!(
            "P-values are from the Cochran-Mantel-Haenszel test of row mean scores{stratified}, with the values as scores: \
             each group against the control alone, and all groups together."
        ));
        analysed.warn_of_repeats();
        let test = |analysed: &Analysed, places: &[usize]| {
            let fitted = places
                .iter()
                .all(|place| sample(&analysed.rows[*place]).is_some())
                .then(|| Fitted::among(work, places))?;
            of_scores(&fitted, work, fitted.numbers(VALUE))
        };
        for stratum in &work.strata {
            for (place, control) in stratum.pairs() {
                analysed.set(place, Measure::PValue, test(analysed, &[control, place]).map(|test| test.p_value));
            }
            analysed.set_overall(stratum, Measure::OverallPValue, test(analysed, &stratum.comparable));
        }
    }

    fn crossed(&self) -> Option<&str> {
        self.0
    }

    fn findings(&self, said: &Said) -> Option<String> {
        said.overall("CMH test", if self.0.is_some() { Measure::PValue } else { Measure::OverallPValue })
    }
}
