//! A mixed model for repeated measures: REML, an unstructured covariance and Satterthwaite's degrees of freedom.

mod reml;

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::cholesky::{Cholesky, dot};
use crate::design::{Design, Standardised};
use crate::likelihood::MOST_COLUMNS;
use crate::{Covariate, Difference, Level, Terms, Unfit};
use reml::{Pattern, Problem};

/// The covariance has a term for each pair of visits, and the work grows with the square of those.
const MOST_VISITS: usize = 26;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observed {
    pub subject: usize,
    pub visit: usize,
    pub value: f64,
}

/// One group at one visit. What cannot be estimated is `None`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AtVisit {
    /// The least-squares mean: numbers are at their mean over the rows, and a category's levels weigh equally.
    pub mean: Option<Difference>,
    pub difference: Option<Difference>,
    /// Of the difference.
    pub df: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mmrm {
    /// By visit, and then by group.
    pub visits: Vec<Vec<AtVisit>>,
    /// Minus twice the restricted log-likelihood.
    pub deviance: f64,
}

/// Fits group, visit, group by visit and the covariates. Visits count from 0, and a subject has at most one value at each.
pub fn mmrm(observed: &[Observed], terms: Terms, level: Level) -> Result<Mmrm, Unfit> {
    let (groups, last) = terms.group_count().zip(observed.iter().map(|own| own.visit).max()).ok_or(Unfit::TooFew)?;
    if last >= MOST_VISITS || groups > MOST_COLUMNS || observed.len() != terms.groups.len() {
        return Err(Unfit::Unwieldy);
    }
    let cells: Vec<_> = observed.iter().zip(terms.groups).map(|(own, group)| own.visit * groups + group).collect();
    let design = Design::new(&cells, (last + 1) * groups, terms.covariates).filter(|own| own.width() <= MOST_COLUMNS);
    let values: Vec<_> = observed.iter().map(|own| own.value).collect();
    let (design, outcome) = design.zip(Standardised::new(&values)).ok_or(Unfit::Unwieldy)?;
    let factor = Cholesky::new(design.cross_products());
    let (kept, residuals) = (factor.kept(), design.fit(&factor, &outcome.values).1);
    if values.len() <= kept.len() + last {
        return Err(Unfit::TooFew);
    }
    let problem = Problem { visits: last + 1, patterns: patterns(observed, &outcome.values, &design, &kept)? };
    let fit = problem.solve(dot(&residuals, &residuals) / (values.len() - kept.len()) as f64)?;
    let estimate = |weights: Vec<f64>, origin: f64| {
        factor.forward_in_span(&weights)?;
        let (estimate, variance, df) =
            fit.of(&DVector::from_iterator(kept.len(), kept.iter().map(|own| weights[*own])));
        Some((Difference::by_t(origin + outcome.scale * estimate, outcome.scale * variance.sqrt(), df, level)?, df))
    };
    let at_visit = |visit: usize, group: usize| {
        let (own, control) = (visit * groups + group, visit * groups + terms.control);
        let (difference, df) = (own != control).then(|| estimate(design.contrast(own, control), 0.0)).flatten().unzip();
        AtVisit { mean: estimate(design.mean_of(own), outcome.mean).map(|(mean, _)| mean), difference, df }
    };
    // The restricted likelihood depends on the units of the value and of each number.
    let free = (values.len() - kept.len()) as f64;
    let numbers = terms.covariates.iter().filter_map(|own| match own {
        Covariate::Number(numbers) => Standardised::new(numbers).filter(|own| own.values.iter().any(|one| *one != 0.0)),
        Covariate::Category(_) => None,
    });
    let units = free * outcome.scale.ln() + numbers.map(|own| own.scale.ln()).sum::<f64>();
    Ok(Mmrm {
        visits: (0..=last).map(|visit| (0..groups).map(|group| at_visit(visit, group)).collect()).collect(),
        deviance: fit.deviance + 2.0 * units + free * std::f64::consts::TAU.ln(),
    })
}

/// Subjects who were seen at the same visits share a covariance, so they are worked on together.
fn patterns(observed: &[Observed], values: &[f64], design: &Design, kept: &[usize]) -> Result<Vec<Pattern>, Unfit> {
    let mut rows: Vec<_> = (0..observed.len()).collect();
    rows.sort_by_key(|row| (observed[*row].subject, observed[*row].visit));
    let mut alike = BTreeMap::<Vec<_>, Vec<_>>::new();
    for own in rows.chunk_by(|a, b| observed[*a].subject == observed[*b].subject) {
        alike.entry(own.iter().map(|row| observed[*row].visit).collect()).or_default().extend(own);
    }
    let pattern = |(visits, rows): (Vec<usize>, Vec<usize>)| {
        let at_visit = |place| Vec::from_iter(rows.iter().copied().skip(place).step_by(visits.len()));
        let terms = (0..visits.len()).map(|place| design.dense(&at_visit(place), kept)).collect();
        let values =
            DMatrix::from_iterator(visits.len(), rows.len() / visits.len(), rows.iter().map(|row| values[*row]));
        visits.is_sorted_by(|a, b| a < b).then(|| Pattern { terms, values: values.transpose(), visits })
    };
    alike.into_iter().map(|own| pattern(own).ok_or(Unfit::Unwieldy)).collect()
}
