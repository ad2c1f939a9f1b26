//! The Cholesky factor of a covariance or cross-product matrix that may be singular.
//!
//! nalgebra's factor refuses those, and its pivots would not drop the columns that SAS drops.

/// A column is aliased when the earlier ones leave no more than this share of its sum of squares unexplained.
const ALIASED: f64 = 1e-10;
/// How far a vector of entries near 1 may lie outside the matrix's span through rounding.
const OUTSIDE_SPAN: f64 = 1e-6;

/// The lower triangle `L` of `A = L Lᵀ`, by rows. An aliased column of `A` has zeros for its column of `L`.
pub struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Takes the lower triangle of `A`: row `i` has `i + 1` entries.
    pub fn new(triangle: Vec<Vec<f64>>) -> Self {
        let mut factor = Self { rows: Vec::with_capacity(triangle.len()) };
        for (index, entries) in triangle.into_iter().enumerate() {
            let mut row = factor.forward(&entries);
            let unexplained = entries[index] - dot(&row, &row);
            row.push(if unexplained > ALIASED * entries[index] { unexplained.sqrt() } else { 0.0 });
            factor.rows.push(row);
        }
        factor
    }

    pub fn rank(&self) -> usize {
        self.kept().len()
    }

    /// The columns that are not aliased.
    pub fn kept(&self) -> Vec<usize> {
        (0..self.rows.len()).filter(|index| self.rows[*index][*index] > 0.0).collect()
    }

    /// Solves `L x = vector`, with zeros for the aliased columns. Then `x · x` is `vectorᵀ A⁻ vector`.
    pub fn forward(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = Vec::with_capacity(self.rows.len() + 1);
        for (index, (row, entry)) in self.rows.iter().zip(vector).enumerate() {
            solution.push(if row[index] > 0.0 { (entry - dot(row, &solution)) / row[index] } else { 0.0 });
        }
        solution
    }

    /// As `forward`, but only if the aliased columns' equations hold too: that is, if `vector` is in the span of `A`.
    pub fn forward_in_span(&self, vector: &[f64]) -> Option<Vec<f64>> {
        let solution = self.forward(vector);
        let holds = |(row, entry): (&Vec<f64>, &f64)| (entry - dot(row, &solution)).abs() <= OUTSIDE_SPAN;
        self.rows.iter().zip(vector).all(holds).then_some(solution)
    }

    /// Solves `A x = vector`, with zeros for the aliased columns.
    pub fn solve(&self, vector: &[f64]) -> Vec<f64> {
        let mut solution = self.forward(vector);
        for (index, row) in self.rows.iter().enumerate().rev() {
            let value = if row[index] > 0.0 { solution[index] / row[index] } else { 0.0 };
            solution[index] = value;
            for (earlier, entry) in solution[..index].iter_mut().zip(row) {
                *earlier -= entry * value;
            }
        }
        solution
    }
}

/// The sum of products, as far as the shorter side goes.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// The lower triangle of a square of zeros.
pub fn triangle(size: usize) -> Vec<Vec<f64>> {
    (1..=size).map(|length| vec![0.0; length]).collect()
}
