//! Logistic regression.

use crate::likelihood::{Slope, maximise, rows_of_groups};
use crate::{Level, Likelihood, Terms, Unfit};

/// A group in which nobody had the outcome, or everybody did, is left out.
pub fn logistic(outcomes: &[bool], terms: Terms, level: Level) -> Result<Likelihood, Unfit> {
    let rows = rows_of_groups(terms, outcomes, |hits, misses| hits > 0 && misses > 0)?;
    let hits = rows.iter().filter(|row| outcomes[**row]).count();
    maximise(terms, &rows, hits.min(rows.len() - hits), level, |matrix, coefficients| {
        let (mut residuals, mut weighted, mut value) = (matrix.tr_mul(coefficients), matrix.clone(), 0.0);
        for (place, row) in rows.iter().enumerate() {
            let (log_odds, outcome) = (residuals[place], f64::from(outcomes[*row]));
            let chance = 1.0 / (1.0 + (-log_odds).exp());
            value += outcome * log_odds - log_odds.max(0.0) - (-log_odds.abs()).exp().ln_1p();
            residuals[place] = outcome - chance;
            weighted.column_mut(place).scale_mut(chance * (1.0 - chance));
        }
        Slope { value, score: matrix * residuals, information: weighted * matrix.transpose() }
    })
}
