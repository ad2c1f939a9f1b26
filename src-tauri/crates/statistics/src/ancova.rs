//! Analysis of covariance, by ordinary least squares.

use crate::cholesky::{Cholesky, dot};
use crate::design::Standardised;
use crate::{Difference, Level, Terms};

/// A model that leaves less than this share of the sum of squares unexplained fits exactly.
const EXACT_FIT: f64 = 1e-18;

/// Both lists are by group index, up to the highest among the rows and the control.
#[derive(Debug, Clone, PartialEq)]
pub struct Ancova {
    /// Least-squares means: numbers are at their mean, and a category's levels weigh equally.
    pub adjusted_means: Vec<Option<f64>>,
    /// Each group less the control. The control's own is `None`.
    pub differences: Vec<Option<Difference>>,
    /// The residual degrees of freedom.
    pub df: u64,
}

/// Fits the values on all groups and the covariates, without interactions.
///
/// Aliased columns are dropped. A mean or difference that would depend on which were dropped is not estimable and is
/// `None`, as in SAS; statsmodels prints an arbitrary number. An exact fit gives estimates without tests.
///
/// There is no result without rows, with lists of unequal length, with a number that is not finite, or with more than
/// 2,000 groups, levels and numeric covariates together.
pub fn ancova(values: &[f64], terms: Terms, level: Level) -> Option<Ancova> {
    if values.len() != terms.groups.len() {
        return None;
    }
    let (control, group_count, design) = (terms.control, terms.group_count()?, terms.design()?);
    let outcome = Standardised::new(values)?;
    let factor = Cholesky::new(design.cross_products());
    let (coefficients, residuals) = design.fit(&factor, &outcome.values);

    let df = values.len().saturating_sub(factor.rank());
    let unexplained = dot(&residuals, &residuals);
    let fits_exactly = df == 0 || unexplained <= EXACT_FIT * dot(&outcome.values, &outcome.values);
    let residual_sd = if fits_exactly { 0.0 } else { outcome.scale * (unexplained / df as f64).sqrt() };
    let estimate_and_se = |weights: &[f64]| {
        let leverage = factor.forward_in_span(weights)?;
        Some((outcome.scale * dot(weights, &coefficients), residual_sd * dot(&leverage, &leverage).sqrt()))
    };

    let adjusted_mean =
        |group| Some(outcome.mean + estimate_and_se(&design.mean_of(group))?.0).filter(|mean| mean.is_finite());
    let difference = |group| {
        let (estimate, se) = estimate_and_se(&design.contrast(group, control))?;
        Difference::by_t(estimate, se, df as f64, level)
    };
    Some(Ancova {
        adjusted_means: (0..group_count).map(adjusted_mean).collect(),
        differences: (0..group_count).map(|group| if group == control { None } else { difference(group) }).collect(),
        df: df as u64,
    })
}
