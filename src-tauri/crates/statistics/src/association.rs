//! Tests of association within strata, and of whether estimates differ.

use std::collections::BTreeMap;

use crate::ChiSquare;
use crate::cholesky::{Cholesky, dot, triangle};

/// One subject: scores for their group, and scores for their outcome. All subjects have as many of each.
#[derive(Debug, Clone, PartialEq)]
pub struct Scored {
    pub stratum: usize,
    pub group: Vec<f64>,
    pub outcome: Vec<f64>,
}

/// The scores of one of several levels that have no order.
pub fn indicators(level: usize, levels: usize) -> Vec<f64> {
    (1..levels).map(|own| f64::from(own == level)).collect()
}

/// The generalised Cochran-Mantel-Haenszel test.
///
/// Indicators on both sides give SAS's general association, and a number for the outcome its row mean scores. With
/// ranks it is the Kruskal-Wallis test.
pub fn association(subjects: &[Scored]) -> Option<ChiSquare> {
    let (groups, outcomes) = subjects.first().map(|own| (own.group.len(), own.outcome.len()))?;
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    subjects.iter().for_each(|own| strata.entry(own.stratum).or_default().push(own));
    let (mut excess, mut covariance) = (vec![0.0; groups * outcomes], triangle(groups * outcomes));
    for stratum in strata.into_values().filter(|stratum| stratum.len() > 1) {
        let (x, y) = (centred(&stratum, |own| &own.group), centred(&stratum, |own| &own.outcome));
        let squares =
            |side: &[Vec<f64>]| Vec::from_iter(side.iter().map(|a| Vec::from_iter(side.iter().map(|b| dot(a, b)))));
        let (xx, yy) = (squares(&x), squares(&y));
        for (row, cells) in covariance.iter_mut().enumerate() {
            let (group, outcome) = (row / outcomes, row % outcomes);
            excess[row] += dot(&x[group], &y[outcome]);
            for (other, cell) in cells.iter_mut().enumerate() {
                *cell += xx[group][other / outcomes] * yy[outcome][other % outcomes] / (stratum.len() - 1) as f64;
            }
        }
    }
    let factor = Cholesky::new(covariance);
    let scores = factor.forward(&excess);
    ChiSquare::new(dot(&scores, &scores), factor.rank())
}

/// Each score of the subjects, less its mean. A score that all share is exactly zero.
fn centred(subjects: &[&Scored], side: fn(&Scored) -> &Vec<f64>) -> Vec<Vec<f64>> {
    let score = |(place, first): (usize, &f64)| {
        let shifted = || subjects.iter().map(|own| side(own)[place] - first);
        let mean = shifted().sum::<f64>() / subjects.len() as f64;
        shifted().map(|own| own - mean).collect()
    };
    side(subjects[0]).iter().enumerate().map(score).collect()
}

/// A test for a straight line through the groups' scores: Cochran and Armitage's, or with strata Mantel's.
pub fn trend(subjects: &[Scored]) -> Option<ChiSquare> {
    let (test, count) = (association(subjects)?, subjects.len() as f64);
    let is_stratified = subjects.iter().any(|own| own.stratum != subjects[0].stratum);
    ChiSquare::new(test.statistic * if is_stratified { 1.0 } else { count / (count - 1.0) }, 1)
}

/// Wald's test that independent estimates, each with its standard error, are all of one effect.
pub fn heterogeneity(estimates: &[(f64, f64)]) -> Option<ChiSquare> {
    let weighted = |of: &dyn Fn(f64) -> f64| estimates.iter().map(|(own, se)| of(*own) / se.powi(2)).sum::<f64>();
    let common = weighted(&|own| own) / weighted(&|_| 1.0);
    ChiSquare::new(weighted(&|own| (own - common).powi(2)), estimates.len().checked_sub(1)?)
}
