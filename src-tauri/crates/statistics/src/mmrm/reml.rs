//! Restricted maximum likelihood over the cells of an unstructured covariance, by Newton's method.
//!
//! For one subject, `W` is the inverse of their covariance, `Z = W X`, and `u` is `W` times their residuals. `C` is the
//! covariance of the coefficients. The derivatives are Jennrich and Schluchter's (Biometrics, 1986).

use nalgebra::{DMatrix, DVector};

use crate::Unfit;

type Matrix = DMatrix<f64>;

const MOST_STEPS: usize = 100;
/// Twice the gain in log-likelihood that one more step promises.
const CONVERGED: f64 = 1e-12;
/// Until the gain is this small, the expected information is safer than the observed.
const NEAR: f64 = 2.0;

/// The subjects who have values at the same visits.
pub struct Pattern {
    pub visits: Vec<usize>,
    /// For each of those visits, a row of the model's matrix for each subject.
    pub terms: Vec<Matrix>,
    /// A row for each subject, and a column for each of those visits.
    pub values: Matrix,
}

pub struct Problem {
    pub visits: usize,
    pub patterns: Vec<Pattern>,
}

/// The best coefficients for one covariance.
struct Point {
    covariance: Matrix,
    deviance: f64,
    coefficients: DVector<f64>,
    c: Matrix,
    /// For each pattern: `W`, `Z` at each visit, and `u` laid out like the values.
    weighted: Vec<(Matrix, Vec<Matrix>, Matrix)>,
}

struct Derivatives {
    score: DVector<f64>,
    expected: Matrix,
    observed: Matrix,
    /// For each cell of the covariance, how the inverse of `C` falls as it rises.
    slopes: Vec<Matrix>,
}

pub struct Fit {
    /// Less its constant.
    pub deviance: f64,
    coefficients: DVector<f64>,
    c: Matrix,
    slopes: Vec<Matrix>,
    /// Of the estimates of the covariance's cells.
    uncertainty: Matrix,
}

impl Fit {
    /// A weighted sum of the coefficients, its variance and its degrees of freedom.
    pub fn of(&self, weights: &DVector<f64>) -> (f64, f64, f64) {
        let spread = &self.c * weights;
        let (variance, each) = (spread.dot(weights), self.slopes.iter().map(|slope| (slope * &spread).dot(&spread)));
        let gradient = DVector::from_iterator(self.slopes.len(), each);
        (
            weights.dot(&self.coefficients),
            variance,
            2.0 * variance.powi(2) / (&self.uncertainty * &gradient).dot(&gradient),
        )
    }
}

/// The place of a pair of visits among the covariance's cells.
fn cell(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

impl Problem {
    /// Starts from independent values of one variance.
    pub fn solve(&self, variance: f64) -> Result<Fit, Unfit> {
        let mut point = self.at(Matrix::identity(self.visits, self.visits) * variance).ok_or(Unfit::NotConverged)?;
        for _ in 0..MOST_STEPS {
            let Derivatives { score, expected, observed, slopes } = self.derivatives(&point);
            let mut step = expected.cholesky().ok_or(Unfit::NotConverged)?.solve(&score);
            if let Some(factor) = (step.dot(&score) < NEAR).then(|| observed.cholesky()).flatten() {
                step = factor.solve(&score);
                if step.dot(&score) < CONVERGED {
                    let Point { deviance, coefficients, c, .. } = point;
                    return Ok(Fit { deviance, coefficients, c, slopes, uncertainty: factor.inverse() });
                }
            }
            let change = Matrix::from_fn(self.visits, self.visits, |a, b| step[cell(a, b)]);
            let ceiling = point.deviance + 1e-11 * point.deviance.abs();
            let mut tries = (0..12).filter_map(|halvings| self.at(&point.covariance + &change * 0.5f64.powi(halvings)));
            point = tries.find(|next| next.deviance <= ceiling).ok_or(Unfit::NotConverged)?;
        }
        Err(Unfit::NotConverged)
    }

    /// Nothing where the covariance is not positive definite.
    fn at(&self, covariance: Matrix) -> Option<Point> {
        covariance.clone().cholesky()?;
        let size = self.patterns.first()?.terms[0].ncols();
        let (mut deviance, mut precision, mut products) = (0.0, Matrix::zeros(size, size), DVector::zeros(size));
        let mut each = Vec::new();
        for Pattern { visits, terms, values } in &self.patterns {
            let factor = covariance.select_rows(visits).select_columns(visits).cholesky()?;
            deviance += values.nrows() as f64 * factor.ln_determinant();
            let w = factor.inverse();
            let z = Vec::from_iter((0..visits.len()).map(|a| {
                let mut z = Matrix::zeros(values.nrows(), size);
                terms.iter().enumerate().for_each(|(b, x)| z.zip_apply(x, |sum, own| *sum += w[(a, b)] * own));
                precision.gemm(1.0, &z.transpose(), &terms[a], 1.0);
                products.gemv_tr(1.0, &z, &values.column(a), 1.0);
                z
            }));
            each.push((w, z));
        }
        let factor = precision.cholesky()?;
        let coefficients = factor.solve(&products);
        deviance += factor.ln_determinant();
        let weighted = Vec::from_iter(self.patterns.iter().zip(each).map(|(Pattern { terms, values, .. }, (w, z))| {
            let residuals = values - Matrix::from_columns(&Vec::from_iter(terms.iter().map(|x| x * &coefficients)));
            let u = &residuals * &w;
            deviance += u.dot(&residuals);
            (w, z, u)
        }));
        deviance.is_finite().then(|| Point { covariance, deviance, coefficients, c: factor.inverse(), weighted })
    }

    fn derivatives(&self, Point { c, weighted, .. }: &Point) -> Derivatives {
        let (cells, size) = (cell(self.visits, 0), c.nrows());
        let (mut score, mut slopes) = (DVector::zeros(cells), vec![Matrix::zeros(size, size); cells]);
        let (mut traces, mut squares, mut pulls) =
            (Matrix::zeros(cells, cells), Matrix::zeros(cells, cells), Matrix::zeros(size, cells));
        for (Pattern { visits, .. }, (w, z, u)) in self.patterns.iter().zip(weighted) {
            let (count, subjects) = (visits.len(), u.nrows() as f64);
            let spread: Vec<_> = z.iter().map(|z| z * c).collect();
            let (leverage, outer) = (Matrix::from_fn(count, count, |a, b| spread[a].dot(&z[b])), u.tr_mul(u));
            let (first, second) = (w * subjects - &leverage, w * subjects - &leverage * 2.0);
            let pairs = || (0..count).flat_map(|a| (0..count).map(move |b| (a, b, cell(visits[a], visits[b]))));
            let turned: Vec<_> = z.iter().map(Matrix::transpose).collect();
            for (a, b, own) in pairs() {
                score[own] += 0.5 * (outer[(a, b)] - first[(a, b)]);
                pulls.column_mut(own).gemv(1.0, &turned[a], &u.column(b), 1.0);
                if a >= b {
                    slopes[own].gemm(if a == b { 0.5 } else { 1.0 }, &turned[a], &z[b], 1.0);
                }
                for (d, e, other) in pairs() {
                    traces[(other, own)] += w[(b, d)] * second[(e, a)];
                    squares[(other, own)] += w[(b, d)] * outer[(e, a)];
                }
            }
        }
        let slopes: Vec<_> = slopes.into_iter().map(|half| half.transpose() + half).collect();
        let scaled: Vec<_> = slopes.iter().map(|slope| c * slope).collect();
        let down = Matrix::from_iterator(size * size, cells, scaled.iter().flatten().copied());
        let across = Matrix::from_fn(cells, size * size, |own, place| scaled[own][(place / size, place % size)]);
        let expected = (traces + across * down) * 0.5;
        let observed = squares - pulls.transpose() * (c * &pulls) - &expected;
        Derivatives { score, expected, observed, slopes }
    }
}
