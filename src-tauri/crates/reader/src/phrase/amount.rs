//! A number with its comparison and unit: "at least 3 x ULN", "65 or older", "between 2 and 4 weeks".

use std::ops::Range;

use sage_plan::{Check, Field, Logic, Op, Test, TimeUnit};

use crate::sense::Unit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amount {
    pub op: Option<Op>,
    pub number: f64,
    /// The end of a range that `number` begins.
    pub upper: Option<f64>,
    /// A bound on the other side: "over 65 but under 75".
    pub bound: Option<(Op, f64)>,
    /// Further numbers of a list: "grade 3 or 4".
    pub others: Vec<f64>,
    pub unit: Option<Unit>,
    /// Whether it is a level that is passed, as in "fell below 50", and not a distance, as in "fell by over 50".
    pub is_level: bool,
    pub words: Range<usize>,
}

impl Amount {
    /// One number, with no comparison.
    pub fn is_exact(&self) -> bool {
        self.op.is_none() && self.upper.is_none() && self.others.is_empty()
    }

    pub fn is_bare(&self) -> bool {
        self.is_exact() && self.unit.is_none()
    }

    pub fn is_comparison(&self) -> bool {
        self.op.is_some() || self.upper.is_some()
    }

    /// "At least one" says no more than "any".
    pub fn means_any(&self) -> bool {
        matches!((self.op, self.number, self.bound), (Some(Op::AtLeast), 1.0, None) | (Some(Op::Greater), 0.0, None))
    }

    pub fn time_unit(&self) -> Option<TimeUnit> {
        if let Some(Unit::Time(unit)) = self.unit { Some(unit) } else { None }
    }

    /// Its number in whole days.
    pub fn days(&self) -> Option<f64> {
        Some((self.number * self.time_unit()?.days()).round())
    }

    /// Its first comparison, with its numbers multiplied by a factor.
    pub fn check(&self, factor: f64, unstated: Op) -> Check {
        let (number, op) = (self.number * factor, self.op.unwrap_or(unstated));
        match self.upper {
            Some(upper) => Check::Between(number.min(upper * factor), number.max(upper * factor)),
            None => Check::Compare(if factor < 0.0 { op.mirrored() } else { op }, number),
        }
    }

    /// All that it says of a field.
    pub fn tests<T>(&self, field: &Field, factor: f64, unstated: Op, leaf: fn(Test) -> T) -> Logic<T> {
        let test = |op, number| {
            let check = Self { op, number, upper: self.upper, ..Self::default() }.check(factor, unstated);
            Logic::Is(leaf(Test { field: field.clone(), check }))
        };
        let listed = Logic::any([self.number].iter().chain(&self.others).map(|each| test(self.op, *each)).collect());
        Logic::all([listed].into_iter().chain(self.bound.map(|(op, number)| test(Some(op), number))).collect())
    }
}
