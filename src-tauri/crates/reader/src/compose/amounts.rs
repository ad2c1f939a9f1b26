//! Numbers with their comparisons and units: "at least 3 x ULN", "65 or older", "between 2 and 4 weeks".

use sage_catalog::Role;
use sage_plan::{Check, Field, Op, Quality, TimeUnit};

use super::Composer;
use super::parts::Part;
use crate::sense::{Sense, Unit, Word};

#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    pub op: Option<Op>,
    pub number: f64,
    /// The end of a range that `number` begins.
    pub upper: Option<f64>,
    /// Further numbers of a list: "grade 3 or 4".
    pub others: Vec<f64>,
    pub unit: Option<Unit>,
    /// Whether it is a level that is passed, as in "fell below 50", and not a distance, as in "fell by over 50".
    pub is_level: bool,
}

impl Amount {
    pub fn new(op: Option<Op>, number: f64, unit: Option<Unit>) -> Self {
        Self { op, number, upper: None, others: Vec::new(), unit, is_level: false }
    }

    /// A number with nothing said of it, which may be the size of a top list.
    pub fn is_bare(&self) -> bool {
        self.op.is_none() && self.upper.is_none() && self.unit.is_none() && self.others.is_empty()
    }

    pub fn time_unit(&self) -> Option<TimeUnit> {
        if let Some(Unit::Time(unit)) = self.unit { Some(unit) } else { None }
    }

    /// The alternatives that it allows, with its numbers multiplied by a factor.
    pub fn checks(&self, factor: f64, unstated: Op) -> Vec<Check> {
        let op = self.op.unwrap_or(unstated);
        let op = if factor < 0.0 { op.mirrored() } else { op };
        match self.upper {
            Some(upper) => vec![Check::Between(
                (self.number * factor).min(upper * factor),
                (self.number * factor).max(upper * factor),
            )],
            None => {
                [self.number].iter().chain(&self.others).map(|number| Check::Compare(op, number * factor)).collect()
            }
        }
    }

    pub fn check(&self, factor: f64, unstated: Op) -> Check {
        self.checks(factor, unstated).swap_remove(0)
    }
}

fn opposite(op: Op) -> Op {
    match op {
        Op::Less => Op::AtLeast,
        Op::AtMost => Op::Greater,
        Op::Equal => Op::Equal,
        Op::AtLeast => Op::Less,
        Op::Greater => Op::AtMost,
    }
}

impl Composer<'_> {
    pub(super) fn amounts(&mut self) {
        self.each_place(Self::comparison_before_grade);
        self.each_place(Self::number_of_arms);
        self.each_place(Self::amount_at);
        self.each_place(Self::limit_alone);
    }

    pub(super) fn op(&self, place: usize) -> Option<Op> {
        match self.sense(place)? {
            Sense::Op(op) => Some(*op),
            Sense::Word(Word::Above) => Some(Op::Greater),
            Sense::Word(Word::Below) => Some(Op::Less),
            _ => None,
        }
    }

    /// "At least grade 3" is "grade at least 3", and "grade 3 or grade 4" is "grade 3 or 4".
    fn comparison_before_grade(&mut self, place: usize) -> Option<usize> {
        if self.field(place).is_some()
            && self.is(place + 1, &[Word::Of])
            && self.number(place + 2).is_some()
            && self.op(place.wrapping_sub(1)).is_some()
        {
            self.items.remove(place + 1);
        }
        let field = self.field(place).filter(|_| self.number(place + 1).is_some())?;
        if self.op(place.checked_sub(1)?).is_some() {
            self.items.swap(place - 1, place);
        } else if place > 2
            && self.field(place - 3) == Some(field)
            && self.number(place - 2).is_some()
            && self.is(place - 1, &[Word::Or, Word::To, Word::Dash])
            && !self.has(&[Word::Shift, Word::From])
        {
            self.items.remove(place);
        }
        None
    }

    /// "Each of the four arms" only reminds us how many there are.
    fn number_of_arms(&mut self, place: usize) -> Option<usize> {
        let arms = self.skip(place + 1, &[Word::Study, Word::Treatment, Word::Randomized]);
        let number = self.number(place)?;
        if matches!(self.sense(place + 1), Some(Sense::Value(home, named)) if home.field == Field::Arm && named.len() > 1 && named.len() as f64 == number)
            && self.is_arm_field(place + 2)
        {
            self.items.remove(place);
            return None;
        }
        let is_all =
            number == sage_plan::arms(self.question.catalog).len() as f64 && self.op(place.wrapping_sub(1)).is_none();
        if number >= 2.0
            && self.is_arm_field(arms)
            && (is_all
                || self.follows(
                    place,
                    &[Word::Of],
                    &[Word::Each, Word::By, Word::All, Word::Between, Word::In, Word::Compare, Word::For, Word::Among],
                ))
        {
            self.items.drain(place..arms);
        }
        None
    }

    fn limit(&self, place: usize) -> Option<Role> {
        let role = [Role::UpperLimit, Role::LowerLimit].into_iter().find(|role| self.plays(place, *role));
        role.or_else(|| (self.sense(place) == Some(&Sense::Quality(Quality::Baseline))).then_some(Role::Baseline))
    }

    /// The unit that follows a number, and the place after it.
    fn unit_at(&self, place: usize) -> (Option<Unit>, usize) {
        let past_times = self.skip(place, &[Word::Times]);
        let limit_place = self.skip(past_times, &[Word::Of, Word::Those, Word::Above, Word::From]);
        match (self.sense(place), self.limit(limit_place)) {
            (_, Some(limit)) if past_times > place || limit != Role::Baseline => {
                (Some(Unit::Multiple(limit)), limit_place + 1)
            }
            (Some(Sense::Word(Word::Times)), _) => (Some(Unit::Times), past_times),
            (Some(Sense::Word(Word::Percent)), _) => (Some(Unit::Percent), place + 1),
            (Some(Sense::Word(Word::Old)), _) => (Some(Unit::Time(TimeUnit::Years)), place + 1),
            (Some(Sense::Unit(unit @ Unit::Time(TimeUnit::Years))), _) => {
                (Some(unit.clone()), self.skip(place + 1, &[Word::Old]))
            }
            (Some(Sense::Unit(unit)), _) => (Some(unit.clone()), place + 1),
            _ => (None, place),
        }
    }

    fn amount_at(&mut self, place: usize) -> Option<usize> {
        let mut amount = Amount::new(None, self.number(place)?, None);
        let mut start = place;
        let (mut unit, mut end) = self.unit_at(place + 1);
        let is_between = place > 0 && self.is(place - 1, &[Word::Between]);
        let joins_range = self.is(end, &[Word::Dash, Word::To, Word::OnOrBefore]) && self.touches(end)
            || is_between && self.is(end, &[Word::And]);
        let follows_field = self.back(place, &[Word::Of, Word::Be]).is_some_and(|earlier| {
            self.field(earlier).is_some() || matches!(self.sense(earlier), Some(Sense::Parameter { .. }))
        });
        if let Some(upper) = self.number(end + 1).filter(|_| joins_range) {
            amount.upper = Some(upper);
            let (second_unit, after) = self.unit_at(end + 2);
            (unit, end) = (second_unit.or(unit), after);
            start -= usize::from(place > 0 && self.is(place - 1, &[Word::Between, Word::From]));
        }
        while let Some(other) = self.number(self.skip(end, &[Word::Or, Word::Comma])).filter(|_| {
            follows_field && unit.is_none() && amount.upper.is_none() && self.is(end, &[Word::Or, Word::Comma])
        }) {
            amount.others.push(other);
            end = self.skip(end, &[Word::Or, Word::Comma]) + 1;
        }
        if self.is(end, &[Word::OrMore, Word::OrLess]) {
            amount.op = Some(if self.is(end, &[Word::OrMore]) { Op::AtLeast } else { Op::AtMost });
            let (later_unit, after) = self.unit_at(end + 1);
            (unit, end) = if unit.is_none() { (later_unit, after) } else { (unit, self.skip(end + 1, &[Word::Old])) };
        }
        if let Some(op) = start.checked_sub(1).and_then(|before| self.op(before)) {
            start -= 1;
            amount.is_level =
                self.is(start, &[Word::Above, Word::Below]) && !self.follows(start, &[], &[Word::By, Word::Of]);
            amount.op = Some(op);
            if start > 0 && self.is(start - 1, &[Word::Not]) && !self.follows(start - 1, &[], &[Word::Be, Word::Had]) {
                start -= 1;
                amount.op = Some(opposite(op));
            }
        }
        amount.is_level |= start > 0 && self.is(start - 1, &[Word::To]);
        amount.unit = unit;
        // "The ones" and "a severe one" are pronouns.
        if amount.is_bare()
            && self.typed(place).eq_ignore_ascii_case("one")
            && !follows_field
            && !self.follows(place, &[], &[Word::Only])
        {
            return None;
        }
        self.replace(start..=end - 1, Part::Amount(amount));
        Some(start)
    }

    /// "Above the ULN" is over one times it.
    fn limit_alone(&mut self, place: usize) -> Option<usize> {
        let limit_place = self.skip(place + 1, &[Word::Those]);
        let amount = Amount {
            is_level: true,
            ..Amount::new(Some(self.op(place)?), 1.0, Some(Unit::Multiple(self.limit(limit_place)?)))
        };
        self.replace(place..=limit_place, Part::Amount(amount));
        Some(place)
    }
}
