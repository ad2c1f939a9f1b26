//! The log-rank test.

use crate::cholesky::{Cholesky, dot, triangle};
use crate::{ChiSquare, Exits, KaplanMeier, Level};

/// Tests whether the groups share one curve.
///
/// The degrees of freedom are the rank of the covariance, as in SAS, so a group with nobody at risk at any event
/// adds none; lifelines counts it. With nothing to compare there is no test, where lifelines gives a p-value of 1.
pub fn log_rank(groups: &[&[Exits]]) -> Option<ChiSquare> {
    stratified_log_rank(&[groups.iter().map(|exits| exits.to_vec()).collect()])
}

/// Each stratum has the same groups, in the same order.
pub fn stratified_log_rank(strata: &[Vec<Vec<Exits>>]) -> Option<ChiSquare> {
    let count = strata.first()?.len();
    let (mut excess_events, mut covariance) = (vec![0.0; count], triangle(count));
    for groups in strata {
        let curves: Vec<_> = groups.iter().map(|exits| KaplanMeier::new(exits, Level::default())).collect();
        // A time at which everybody left has the event says nothing about the groups.
        let pooled = KaplanMeier::new(&groups.concat(), Level::default());
        for step in pooled.steps.iter().filter(|step| step.events > 0 && step.events < step.at_risk) {
            let (events, everybody) = (step.events as f64, step.at_risk as f64);
            let variance = events * (everybody - events) / (everybody - 1.0);
            let shares: Vec<_> = curves.iter().map(|curve| curve.at_risk(step.time) as f64 / everybody).collect();
            for (group, (curve, share)) in curves.iter().zip(&shares).enumerate() {
                let observed = curve.at(step.time).filter(|own| own.time == step.time).map_or(0, |own| own.events);
                excess_events[group] += observed as f64 - events * share;
                for (other, cell) in covariance[group].iter_mut().enumerate() {
                    *cell += variance * share * (f64::from(other == group) - shares[other]);
                }
            }
        }
    }
    let factor = Cholesky::new(covariance);
    let scores = factor.forward(&excess_events);
    ChiSquare::new(dot(&scores, &scores), factor.rank())
}
