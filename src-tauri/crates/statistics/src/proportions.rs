//! Proportions of subjects, and tables of counts.

use crate::distributions::beta_quantile;
use crate::{ChiSquare, Difference, Interval, Level, exact};

/// `hits` subjects out of `of`. It is undefined with no subjects, or with more hits than subjects.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Proportion {
    pub hits: u64,
    pub of: u64,
}

impl Proportion {
    pub(crate) fn hits_and_misses(self) -> Option<(f64, f64)> {
        let misses = self.of.checked_sub(self.hits)?;
        (self.of > 0).then_some((self.hits as f64, misses as f64))
    }

    /// The fraction and its Wilson score interval.
    fn with_score_limits(self, level: Level) -> Option<(f64, Interval)> {
        let z = level.z;
        let (hits, misses) = self.hits_and_misses()?;
        let n = hits + misses;
        let centre = hits + z * z / 2.0;
        let margin = z * (hits * misses / n + z * z / 4.0).sqrt();
        Some((hits / n, Interval { low: (centre - margin) / (n + z * z), high: (centre + margin) / (n + z * z) }))
    }
}

/// The exact (Clopper-Pearson) interval, as fractions.
pub fn proportion_interval(proportion: Proportion, level: Level) -> Option<Interval> {
    let (hits, misses) = proportion.hits_and_misses()?;
    let low = if hits == 0.0 { 0.0 } else { beta_quantile(hits, misses + 1.0, level.tail())? };
    let high = if misses == 0.0 { 1.0 } else { beta_quantile(hits + 1.0, misses, 1.0 - level.tail())? };
    Interval::finite(low, high)
}

/// The difference in fractions, with Newcombe's hybrid score interval and the p-value of Fisher's exact test.
///
/// The two methods differ, so near 0.05 the interval can exclude zero while the test does not reject. With no hits
/// on either side, or no misses, the p-value is 1, as in scipy; SAS prints no test.
pub fn risk_difference(group: Proportion, control: Proportion, level: Level) -> Option<Difference> {
    Difference::by_mover(
        group.with_score_limits(level)?,
        control.with_score_limits(level)?,
        exact::fisher(group, control),
    )
}

/// Pearson's test without continuity correction, and the least expected count, by which to judge whether it applies.
///
/// Empty rows and columns are dropped, as in SAS (scipy rejects them). Two of each must remain, and all rows must be
/// of one length.
pub fn chi_square(table: &[Vec<u64>]) -> Option<(ChiSquare, f64)> {
    let width = table.first()?.len();
    if table.iter().any(|row| row.len() != width) {
        return None;
    }
    let filled =
        |totals: Vec<f64>| totals.into_iter().enumerate().filter(|(_, total)| *total > 0.0).collect::<Vec<_>>();
    let rows = filled(table.iter().map(|row| row.iter().map(|&count| count as f64).sum()).collect());
    let columns = filled((0..width).map(|column| table.iter().map(|row| row[column] as f64).sum()).collect());
    if rows.len() < 2 || columns.len() < 2 {
        return None;
    }

    let total: f64 = rows.iter().map(|(_, total)| total).sum();
    let (mut statistic, mut least_expected) = (0.0, total);
    for &(row, row_total) in &rows {
        for &(column, column_total) in &columns {
            let expected = row_total * column_total / total;
            statistic += (table[row][column] as f64 - expected).powi(2) / expected;
            least_expected = least_expected.min(expected);
        }
    }
    Some((ChiSquare::new(statistic, (rows.len() - 1) * (columns.len() - 1))?, least_expected))
}
