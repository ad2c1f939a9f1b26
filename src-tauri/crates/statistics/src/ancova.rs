//! Analysis of covariance, by ordinary least squares.

use std::collections::HashMap;

use crate::Difference;
use crate::cholesky::{Cholesky, dot};

/// The work grows with the cube of this.
const MAX_COLUMNS: usize = 2_000;
/// Numbers that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-13;
/// A model that leaves less than this share of the sum of squares unexplained fits exactly.
const EXACT_FIT: f64 = 1e-18;

/// One value a row.
#[derive(Debug, Clone, PartialEq)]
pub enum Covariate {
    Number(Vec<f64>),
    Category(Vec<String>),
}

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
pub fn ancova(values: &[f64], groups: &[usize], control: usize, covariates: &[Covariate]) -> Option<Ancova> {
    if values.len() != groups.len() {
        return None;
    }
    let group_count = control.max(*groups.iter().max()?).checked_add(1)?;
    let design = Design::new(groups, group_count, covariates)?;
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

    let adjusted_mean = |group: usize| {
        let mut weights = design.typical_row.clone();
        weights[group] = 1.0;
        Some(outcome.mean + estimate_and_se(&weights)?.0).filter(|mean| mean.is_finite())
    };
    let difference = |group: usize| {
        let mut weights = vec![0.0; design.width()];
        (weights[group], weights[control]) = (1.0, -1.0);
        let (estimate, se) = estimate_and_se(&weights)?;
        Difference::by_t(estimate, se, df as f64)
    };
    Some(Ancova {
        adjusted_means: (0..group_count).map(adjusted_mean).collect(),
        differences: (0..group_count).map(|group| if group == control { None } else { difference(group) }).collect(),
        df: df as u64,
    })
}

/// Numbers less their mean, over their greatest distance from it, so that neither origin nor unit costs precision.
struct Standardised {
    mean: f64,
    scale: f64,
    values: Vec<f64>,
}

impl Standardised {
    fn new(numbers: &[f64]) -> Option<Self> {
        let first = *numbers.first()?;
        let shift = numbers.iter().map(|number| number - first).sum::<f64>() / numbers.len() as f64;
        let mut values: Vec<_> = numbers.iter().map(|number| number - first - shift).collect();
        let scale = values.iter().fold(0.0, |scale, value| value.abs().max(scale));
        let varies = scale > ROUNDING * first.abs();
        values.iter_mut().for_each(|value| *value = if varies { *value / scale } else { 0.0 });
        (shift.is_finite() && scale.is_finite()).then_some(Self { mean: first + shift, scale, values })
    }
}

/// The model's matrix: a column for every group, every level and every numeric covariate. The groups' columns come
/// first, and stand in for an intercept.
struct Design {
    /// Each row's columns in rising order with their values, leaving out the groups and levels that it is not in.
    rows: Vec<Vec<(usize, f64)>>,
    /// The covariates at which means are adjusted, in no group.
    typical_row: Vec<f64>,
}

impl Design {
    fn new(groups: &[usize], group_count: usize, covariates: &[Covariate]) -> Option<Self> {
        if group_count > MAX_COLUMNS {
            return None;
        }
        let rows = groups.iter().map(|&group| vec![(group, 1.0)]).collect();
        let mut design = Self { rows, typical_row: vec![0.0; group_count] };
        for covariate in covariates {
            match covariate {
                Covariate::Number(numbers) if numbers.len() == groups.len() => {
                    design.add_number(Standardised::new(numbers)?);
                }
                Covariate::Category(labels) if labels.len() == groups.len() => design.add_category(labels),
                _ => return None,
            }
        }
        (design.width() <= MAX_COLUMNS).then_some(design)
    }

    fn width(&self) -> usize {
        self.typical_row.len()
    }

    fn add_number(&mut self, numbers: Standardised) {
        let column = self.width();
        for (row, value) in self.rows.iter_mut().zip(numbers.values) {
            row.push((column, value));
        }
        self.typical_row.push(0.0);
    }

    fn add_category(&mut self, labels: &[String]) {
        let start = self.width();
        let mut columns = HashMap::new();
        for (row, label) in self.rows.iter_mut().zip(labels) {
            let next = start + columns.len();
            row.push((*columns.entry(label).or_insert(next), 1.0));
        }
        self.typical_row.resize(start + columns.len(), 1.0 / columns.len() as f64);
    }

    /// The lower triangle of `XᵀX`.
    fn cross_products(&self) -> Vec<Vec<f64>> {
        let mut triangle: Vec<_> = (1..=self.width()).map(|length| vec![0.0; length]).collect();
        for row in &self.rows {
            for (position, &(column, value)) in row.iter().enumerate() {
                for &(earlier, other) in &row[..=position] {
                    triangle[column][earlier] += value * other;
                }
            }
        }
        triangle
    }

    /// The coefficients and residuals. Fitting the residuals again wins back the digits that cross products lose.
    fn fit(&self, factor: &Cholesky, values: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut coefficients = vec![0.0; self.width()];
        let mut residuals = values.to_vec();
        for _ in 0..2 {
            let mut products = vec![0.0; self.width()];
            for (row, residual) in self.rows.iter().zip(&residuals) {
                row.iter().for_each(|&(column, value)| products[column] += value * residual);
            }
            let correction = factor.solve(&products);
            for (row, residual) in self.rows.iter().zip(&mut residuals) {
                *residual -= row.iter().map(|&(column, value)| value * correction[column]).sum::<f64>();
            }
            coefficients.iter_mut().zip(correction).for_each(|(coefficient, change)| *coefficient += change);
        }
        (coefficients, residuals)
    }
}
