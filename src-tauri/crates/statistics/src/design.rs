//! The terms of a model, as its matrix.

use std::collections::HashMap;

use nalgebra::DMatrix;

use crate::cholesky::{Cholesky, triangle};

/// The work grows with the cube of this.
const MAX_COLUMNS: usize = 2_000;
/// Numbers that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// One value a row.
#[derive(Debug, Clone, PartialEq)]
pub enum Covariate {
    Number(Vec<f64>),
    Category(Vec<String>),
}

/// The groups that a model compares, and what it adjusts for.
#[derive(Debug, Clone, Copy)]
pub struct Terms<'a> {
    /// One for each row.
    pub groups: &'a [usize],
    pub control: usize,
    pub covariates: &'a [Covariate],
}

impl Terms<'_> {
    /// Results are by group index, up to the highest among the rows and the control.
    pub(crate) fn group_count(self) -> Option<usize> {
        self.control.max(*self.groups.iter().max()?).checked_add(1)
    }

    pub(crate) fn design(self) -> Option<Design> {
        Design::new(self.groups, self.group_count()?, self.covariates)
    }
}

/// Numbers less their mean, over their greatest distance from it, so that neither origin nor unit costs precision.
pub(crate) struct Standardised {
    pub mean: f64,
    pub scale: f64,
    pub values: Vec<f64>,
}

impl Standardised {
    pub fn new(numbers: &[f64]) -> Option<Self> {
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
pub(crate) struct Design {
    /// For the groups and then each covariate, every row's column and its value there.
    terms: Vec<Vec<(usize, f64)>>,
    /// The covariates at which means are adjusted, in no group.
    typical_row: Vec<f64>,
}

impl Design {
    pub fn new(groups: &[usize], group_count: usize, covariates: &[Covariate]) -> Option<Self> {
        if group_count > MAX_COLUMNS {
            return None;
        }
        let terms = vec![groups.iter().map(|&group| (group, 1.0)).collect()];
        let mut design = Self { terms, typical_row: vec![0.0; group_count] };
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

    pub fn width(&self) -> usize {
        self.typical_row.len()
    }

    /// A row's columns in rising order with their values, leaving out the groups and levels that it is not in.
    fn row(&self, place: usize) -> impl Iterator<Item = (usize, f64)> {
        self.terms.iter().map(move |term| term[place])
    }

    fn add_number(&mut self, numbers: Standardised) {
        let column = self.width();
        self.terms.push(numbers.values.into_iter().map(|value| (column, value)).collect());
        self.typical_row.push(0.0);
    }

    fn add_category(&mut self, labels: &[String]) {
        let start = self.width();
        let mut columns = HashMap::new();
        let cell = |label| {
            let next = start + columns.len();
            (*columns.entry(label).or_insert(next), 1.0)
        };
        self.terms.push(labels.iter().map(cell).collect());
        self.typical_row.resize(start + columns.len(), 1.0 / columns.len() as f64);
    }

    /// The lower triangle of `XᵀX`.
    pub fn cross_products(&self) -> Vec<Vec<f64>> {
        let mut triangle = triangle(self.width());
        for (position, term) in self.terms.iter().enumerate() {
            for (&(column, value), &(earlier, other)) in
                self.terms[..=position].iter().flat_map(|own| term.iter().zip(own))
            {
                triangle[column][earlier] += value * other;
            }
        }
        triangle
    }

    /// The weights that give a group's least-squares mean.
    pub fn mean_of(&self, group: usize) -> Vec<f64> {
        let mut weights = self.typical_row.clone();
        weights[group] = 1.0;
        weights
    }

    pub fn contrast(&self, group: usize, control: usize) -> Vec<f64> {
        let mut weights = vec![0.0; self.width()];
        (weights[group], weights[control]) = (1.0, -1.0);
        weights
    }

    /// These columns of these rows.
    pub fn dense(&self, rows: &[usize], columns: &[usize]) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(rows.len(), columns.len());
        for (place, row) in rows.iter().enumerate() {
            for (column, value) in self.row(*row) {
                columns.binary_search(&column).into_iter().for_each(|kept| matrix[(place, kept)] = value);
            }
        }
        matrix
    }

    /// The coefficients and residuals. Fitting the residuals again wins back the digits that cross products lose.
    pub fn fit(&self, factor: &Cholesky, values: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut coefficients = vec![0.0; self.width()];
        let mut residuals = values.to_vec();
        for _ in 0..2 {
            let mut products = vec![0.0; self.width()];
            for (row, residual) in residuals.iter().enumerate() {
                self.row(row).for_each(|(column, value)| products[column] += value * residual);
            }
            let correction = factor.solve(&products);
            for (row, residual) in residuals.iter_mut().enumerate() {
                *residual -= self.row(row).map(|(column, value)| value * correction[column]).sum::<f64>();
            }
            coefficients.iter_mut().zip(correction).for_each(|(coefficient, change)| *coefficient += change);
        }
        (coefficients, residuals)
    }
}
