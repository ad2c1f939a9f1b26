//! What the Cox and logistic models share: Newton's method, and the ways in which it gives no number.

use nalgebra::{DMatrix, DVector};

use crate::cholesky::Cholesky;
use crate::design::Design;
use crate::{Difference, Level, Terms};

const FEWEST_EVENTS: usize = 5;
/// The work grows with the square of this, for every subject.
pub(crate) const MOST_COLUMNS: usize = 300;
/// A coefficient on its way to infinity grows by about one a step, and after many more its steps are lost in rounding.
const MOST_STEPS: usize = 25;
const CONVERGED: f64 = 1e-9;
/// No real effect is so large on the log scale.
const RUNAWAY: f64 = 12.0;

/// Why a model gives no number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unfit {
    /// Under five events, or fewer events or values than the model has terms.
    TooFew,
    /// Some term tells the outcome perfectly, so that its estimate is infinite.
    Separated,
    NotConverged,
    /// It has too many terms, or a number that is not finite.
    Unwieldy,
}

/// A fitted model of log hazards or log odds.
#[derive(Debug, Clone, PartialEq)]
pub struct Likelihood {
    /// The log of each group's ratio to the control. The control has none, nor has a group that was left out or that
    /// cannot be told from the covariates.
    pub log_ratios: Vec<Option<Difference>>,
    /// Minus twice the log-likelihood.
    pub deviance: f64,
}

/// A log-likelihood at one point.
pub(crate) struct Slope {
    pub value: f64,
    pub score: DVector<f64>,
    pub information: DMatrix<f64>,
}

/// Maximises `at`, which is given the model's matrix for `rows`, with a row in each column, and the coefficients.
pub(crate) fn maximise(
    terms: Terms,
    rows: &[usize],
    events: usize,
    level: Level,
    at: impl Fn(&DMatrix<f64>, &DVector<f64>) -> Slope,
) -> Result<Likelihood, Unfit> {
    let design = terms.design().filter(|own| own.width() <= MOST_COLUMNS).ok_or(Unfit::Unwieldy)?;
    let factor = aliases(&design, rows, &at);
    let kept = factor.kept();
    if events < FEWEST_EVENTS.max(kept.len()) {
        return Err(Unfit::TooFew);
    }
    let matrix = design.dense(rows, &kept).transpose();
    let (coefficients, slope) = newton(kept.len(), |coefficients| at(&matrix, coefficients))?;
    let covariance = slope.information.cholesky().ok_or(Unfit::NotConverged)?.inverse();
    let log_ratio = |group| {
        let weights = (group != terms.control).then(|| design.contrast(group, terms.control))?;
        factor.forward_in_span(&weights)?;
        let weights = DVector::from_iterator(kept.len(), kept.iter().map(|column| weights[*column]));
        Difference::by_z(weights.dot(&coefficients), (&covariance * &weights).dot(&weights).sqrt(), level)
    };
    let log_ratios = (0..terms.group_count().unwrap_or(0)).map(log_ratio).collect();
    Ok(Likelihood { log_ratios, deviance: -2.0 * slope.value })
}

/// Which columns say nothing that the earlier ones, or the strata, do not.
fn aliases(design: &Design, rows: &[usize], at: impl Fn(&DMatrix<f64>, &DVector<f64>) -> Slope) -> Cholesky {
    let every: Vec<_> = (0..design.width()).collect();
    let information = at(&design.dense(rows, &every).transpose(), &DVector::zeros(every.len())).information;
    let is_idle = |column: usize| information[(column, column)] < 1e-12 * rows.len() as f64;
    let cell = |row, column| if is_idle(row) || is_idle(column) { 0.0 } else { information[(row, column)] };
    Cholesky::new(every.iter().map(|row| (0..=*row).map(|column| cell(*row, column)).collect()).collect())
}

fn newton(size: usize, at: impl Fn(&DVector<f64>) -> Slope) -> Result<(DVector<f64>, Slope), Unfit> {
    let mut coefficients = DVector::zeros(size);
    let mut slope = at(&coefficients);
    for _ in 0..MOST_STEPS {
        let Some(step) = slope.information.clone().cholesky().map(|factor| factor.solve(&slope.score)) else { break };
        if step.iter().all(|change| change.abs() < CONVERGED) {
            return Ok((coefficients, slope));
        }
        let floor = slope.value - 1e-10 * slope.value.abs();
        let mut tries = (0..20).map(|halvings| &coefficients + &step * 0.5f64.powi(halvings));
        let Some(better) = tries.find_map(|own| Some(at(&own)).filter(|new| new.value >= floor).map(|new| (own, new)))
        else {
            break;
        };
        (coefficients, slope) = better;
    }
    Err(if coefficients.iter().any(|own| own.abs() > RUNAWAY) { Unfit::Separated } else { Unfit::NotConverged })
}

/// The rows of the groups that pass, given the outcomes of their subjects. The others' ratios would be zero or
/// infinite, and in that limit their subjects add nothing.
pub(crate) fn rows_of_groups(
    terms: Terms,
    outcomes: &[bool],
    passes: impl Fn(usize, usize) -> bool,
) -> Result<Vec<usize>, Unfit> {
    let count = terms.group_count().ok_or(Unfit::TooFew)?;
    if count > MOST_COLUMNS || outcomes.len() != terms.groups.len() {
        return Err(Unfit::Unwieldy);
    }
    let mut tallies = vec![[0, 0]; count];
    terms.groups.iter().zip(outcomes).for_each(|(group, is_event)| tallies[*group][usize::from(!is_event)] += 1);
    let is_kept = |group: usize| passes(tallies[group][0], tallies[group][1]);
    if !is_kept(terms.control) {
        let is_few = outcomes.iter().filter(|is_event| **is_event).count() < FEWEST_EVENTS;
        return Err(if is_few { Unfit::TooFew } else { Unfit::Separated });
    }
    Ok((0..outcomes.len()).filter(|row| is_kept(terms.groups[*row])).collect())
}
