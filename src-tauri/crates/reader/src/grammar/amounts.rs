//! Numbers, with their comparisons, ranges and units.

use sage_catalog::Role;
use sage_plan::{Op as O, TimeUnit};

use crate::chart::{Here, need, rules};
use crate::phrase::{Amount as A, Junction, Phrase, Phrase::*};
use crate::sense::{Unit as U, Word as W};

fn amount(here: &Here, amount: A) -> Phrase {
    Amount(A { words: here.words.clone(), ..amount })
}

fn in_unit(here: &Here, own: &A, unit: U) -> Option<Phrase> {
    own.unit.is_none().then(|| amount(here, A { unit: Some(unit), ..own.clone() }))
}

fn compared(here: &Here, op: O, own: &A, is_level: bool) -> Option<Phrase> {
    own.is_exact().then(|| amount(here, A { op: Some(op), is_level, ..own.clone() }))
}

/// The unit of two amounts, of which the first may leave it unsaid.
fn shared_unit(first: &A, second: &A) -> Option<Option<U>> {
    need(first.unit.is_none() || second.unit.is_none() || first.unit == second.unit || first.unit == Some(U::Times))?;
    Some(second.unit.clone().or(first.unit.clone()))
}

fn range(here: &Here, first: &A, last: &A) -> Option<Phrase> {
    need(first.is_exact() && first.number < last.number && last.upper.is_none() && last.others.is_empty())?;
    let both = A { unit: shared_unit(first, last)?, ..first.clone() };
    Some(amount(
        here,
        match last.op {
            None => A { upper: Some(last.number), ..both },
            Some(op) => A { op: Some(O::AtLeast), bound: Some((op, last.number)).filter(|_| !op.is_upward()), ..both },
        },
    ))
    .filter(|_| last.op.is_none_or(|op| !op.is_upward()))
}

rules! { here;
    "65" [(Number number)] => amount(here, A { number: *number, ..A::default() });
    "3 kg" [(Amount own) (Unit unit)] => in_unit(here, own, unit.clone())?;
    "5 percent" [(Amount own) [Percent]] => in_unit(here, own, U::Percent)?;
    "3 times" [(Amount own) [Times]] => in_unit(here, own, U::Times)?;
    "65 years old" [(Amount own) [Old]] => {
        let unit = own.time_unit().or(own.unit.is_none().then_some(TimeUnit::Years))?;
        amount(here, A { unit: Some(U::Time(unit)), ..own.clone() })
    };
    "ULN" [(Field field)] => {
        Limit([Role::UpperLimit, Role::LowerLimit].into_iter().find(|role| field.plays(&[*role]))?)
    };
    "baseline" [[Baseline]] => Limit(Role::Baseline);
    "baseline value" [(Limit limit) [Records]] => Limit(*limit);
    "3 x ULN" not "3 baseline" [(Amount own) {Of Above} (Limit limit)] => {
        need(own.unit == Some(U::Times) || own.unit.is_none() && *limit != Role::Baseline)?;
        amount(here, A { unit: Some(U::Multiple(*limit)), ..own.clone() })
    };
    "150% of ULN" [(Amount own) [Of] (Limit limit)] => {
        need(own.unit == Some(U::Percent) && own.upper.is_none() && *limit != Role::Baseline)?;
        amount(here, A { number: own.number / 100.0, unit: Some(U::Multiple(*limit)), ..own.clone() })
    };
    "at least 3" [(Op op) {OrMore} (Amount own)] => compared(here, *op, own, false)?;
    "over 3" [(side @ Above Below) (Amount own)] =>
        compared(here, if side == W::Above { O::Greater } else { O::Less }, own, true)?;
    "3 or more" [(Amount own) (side @ OrMore OrLess)] =>
        compared(here, if side == W::OrMore { O::AtLeast } else { O::AtMost }, own, false)?;
    "only 2" [[Only] (Amount own)] => compared(here, O::Equal, own, false)?;
    "not over 3" [[Not No] (Amount own)] => {
        need(own.bound.is_none())?;
        amount(here, A { op: Some(own.op?.opposite()?), ..own.clone() }).costing(1)
    };
    "over ULN" [(side @ Above Below) (Limit limit)] => {
        let one = A { number: 1.0, unit: Some(U::Multiple(*limit)), ..A::default() };
        compared(here, if side == W::Above { O::Greater } else { O::Less }, &one, true)?
    };
    ">= ULN" [(Op op) (Limit limit)] =>
        compared(here, *op, &A { number: 1.0, unit: Some(U::Multiple(*limit)), ..A::default() }, true)?;
    "2 to 4 weeks" not "4 to 2" [(Amount first) [Dash To OnOrBefore] (Amount last)] => range(here, first, last)?;
    "between 2 and 4" [[Between] (Amount first) [And] (Amount last)] => range(here, first, last)?;
    "from 2 to 4" [[Between From] (Amount own)] => own.upper.map(|_| amount(here, own.clone()))?;
    "2 to 4 inclusive" [(Amount own) {Comma} [Inclusive]] => own.upper.map(|_| amount(here, own.clone()))?;
    "3 or 4" [(Amount first) (Join join) (Amount rest)] => {
        need(
            first.is_bare() && !rest.is_comparison() && first.number < rest.number && *join != Some(Junction::Versus),
        )?;
        let others = [vec![rest.number], rest.others.clone()].concat();
        amount(here, A { others, unit: rest.unit.clone(), ..first.clone() })
    };
    "over 65 but under 75" not "under 65 and over 75" [(Amount first) {And But Comma To} (Amount second)] => {
        let (own, other) = (first.op?, second.op?);
        need(own.is_upward() != other.is_upward() && (second.number > first.number) == own.is_upward())?;
        need(first.bound.is_none() && second.bound.is_none() && first.number != second.number)?;
        amount(here, A { bound: Some((other, second.number)), unit: shared_unit(first, second)?, ..first.clone() })
    };
    "3 times that" [(Amount own) [It]] => (own.unit == Some(U::Times)).then(|| amount(here, own.clone()))?;
}
