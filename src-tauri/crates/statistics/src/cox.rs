//! Cox's model of proportional hazards.

use nalgebra::{DMatrix, DVector};

use crate::likelihood::{Slope, maximise, rows_of_groups};
use crate::{Level, Likelihood, Terms, Unfit};

/// How one subject's follow-up ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Followed {
    pub time: f64,
    pub is_event: bool,
    pub stratum: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    Breslow,
    Efron,
}

/// A group with no event is left out.
pub fn cox(subjects: &[Followed], terms: Terms, ties: Ties, level: Level) -> Result<Likelihood, Unfit> {
    let outcomes: Vec<_> = subjects.iter().map(|own| own.is_event).collect();
    let mut rows = rows_of_groups(terms, &outcomes, |events, _| events > 0)?;
    if subjects.iter().any(|own| !own.time.is_finite()) {
        return Err(Unfit::Unwieldy);
    }
    // From the latest time, so that the risk set only grows.
    rows.sort_unstable_by(|a, b| {
        subjects[*a].stratum.cmp(&subjects[*b].stratum).then(subjects[*b].time.total_cmp(&subjects[*a].time))
    });
    let ordered: Vec<_> = rows.iter().map(|row| subjects[*row]).collect();
    let events = ordered.iter().filter(|own| own.is_event).count();
    maximise(terms, &rows, events, level, |matrix, coefficients| partial(&ordered, ties, matrix, coefficients))
}

/// The sums of some subjects' risks, and of their risks times their terms and the squares of those.
struct Sums {
    risk: f64,
    terms: DVector<f64>,
    squares: DMatrix<f64>,
}

impl Sums {
    fn new(size: usize) -> Self {
        Self { risk: 0.0, terms: DVector::zeros(size), squares: DMatrix::zeros(size, size) }
    }

    /// On plain slices, since the matrices are too small to repay a general routine.
    fn add(&mut self, risk: f64, own: &[f64]) {
        self.risk += risk;
        let squares = self.squares.as_mut_slice().chunks_exact_mut(own.len().max(1));
        for ((sum, squares), term) in self.terms.as_mut_slice().iter_mut().zip(squares).zip(own) {
            *sum += risk * term;
            squares.iter_mut().zip(own).for_each(|(square, other)| *square += risk * term * other);
        }
    }

    fn clear(&mut self) {
        self.risk = 0.0;
        self.terms.fill(0.0);
        self.squares.fill(0.0);
    }
}

fn partial(ordered: &[Followed], ties: Ties, matrix: &DMatrix<f64>, coefficients: &DVector<f64>) -> Slope {
    let (size, log_risks) = (coefficients.len(), matrix.tr_mul(coefficients));
    let mut slope = Slope { value: 0.0, score: DVector::zeros(size), information: DMatrix::zeros(size, size) };
    let (mut at_risk, mut failing, mut mean, mut subject) = (Sums::new(size), Sums::new(size), DVector::zeros(size), 0);
    for stratum in ordered.chunk_by(|a, b| a.stratum == b.stratum) {
        at_risk.clear();
        for tied in stratum.chunk_by(|a, b| a.time == b.time) {
            failing.clear();
            for own in tied {
                let risk = log_risks[subject].exp();
                let terms = &matrix.as_slice()[subject * size..][..size];
                at_risk.add(risk, terms);
                if own.is_event {
                    if ties == Ties::Efron {
                        failing.add(risk, terms);
                    }
                    slope.value += log_risks[subject];
                    slope.score.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                }
                subject += 1;
            }
            let events = tied.iter().filter(|own| own.is_event).count();
            // Efron takes the tied events out of the risk set a share at a time. Breslow leaves them all in.
            let (turns, each) = if ties == Ties::Efron { (events, 1.0) } else { (events.min(1), events as f64) };
            for gone in (0..turns).map(|turn| turn as f64 / events as f64) {
                let risk = at_risk.risk - gone * failing.risk;
                mean.axpy(1.0 / risk, &at_risk.terms, 0.0);
                mean.axpy(-gone / risk, &failing.terms, 1.0);
                slope.value -= each * risk.ln();
                slope.score.axpy(-each, &mean, 1.0);
                let squares = |cell: &mut f64, all: f64, own: f64| *cell += each * (all - gone * own) / risk;
                slope.information.zip_zip_apply(&at_risk.squares, &failing.squares, squares);
                slope.information.ger(-each, &mean, &mean, 1.0);
            }
        }
    }
    slope
}
