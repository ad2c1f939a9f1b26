//! What is said of a measurement: thresholds, changes and shifts.

use sage_catalog::Role;
use sage_plan::Op as O;

use super::records::{Kinds, with_traits};
use crate::chart::{need, rules};
use crate::phrase::{Amount as A, Change as C, Junction, Kind, Phrase, Phrase::*, Trait as T, Traits, Tree, When};
use crate::sense::{Unit as U, Word as W};

fn level(amount: &A) -> Phrase {
    Trait(Tree::One(T::Level(A { is_level: true, ..amount.clone() })))
}

fn by(change: &C, amount: &A) -> Option<Phrase> {
    need(change.amount.is_none() && !matches!(amount.unit, Some(U::Multiple(Role::UpperLimit | Role::LowerLimit))))?;
    need(amount.time_unit().is_none() || amount.is_comparison())?;
    Some(Change(C { amount: Some(A { is_level: false, ..amount.clone() }), ..change.clone() }))
}

fn is_a_test(records: &Kinds) -> bool {
    records.one().is_some_and(|kind| kind.is_tests() && !kind.is_tested())
}

fn towards(side: W, own: &Kinds) -> Option<O> {
    is_a_test(own).then_some(if side == W::Higher { O::Greater } else { O::Less })
}

fn against_a_test(op: O, other: &Kinds) -> Option<Traits> {
    need(is_a_test(other))?;
    Some(Tree::One(T::Against(op, other.one()?.clone().into())))
}

fn against_a_time(op: O, time: &Traits) -> Option<Traits> {
    need(matches!(time.one()?, T::Time(When::At(_), _)) || time.one()?.is(sage_plan::Quality::Baseline))?;
    Some(Tree::One(T::Against(op, Kind { traits: vec![time.clone()], ..Kind::default() }.into())))
}

rules! { here;
    "over 120" [(Amount amount)] => {
        Trait(Tree::One(T::Level(amount.clone()))).costing(if amount.is_exact() && amount.unit == Some(U::Percent) {
            3
        } else {
            2 * i32::from(amount.is_bare())
        })
    };
    "to over 120" [[To] (Amount amount)] => level(amount);
    "mg/dL" [(Unit unit)] => matches!(unit, U::Measure(_) | U::Plain).then(|| Trait(Tree::One(T::Unit(unit.clone()))))?;
    "higher than creatinine" [(Op op) (Records other)] => Trait(against_a_test(*op, other)?);
    "higher than at week 4" [(Op op) (Trait time)] => Trait(against_a_time(*op, time)?).costing(1);
    "higher ALT than creatinine" [(side @ Higher Lower) (Records own) [Versus] (Records other)] => {
        // Both results are of one visit, so the first cannot have its own.
        need(own.one()?.traits.is_empty())?;
        with_traits(here, own, &against_a_test(towards(side, own)?, other)?, false)?
    };
    "higher ALT than at week 4" [(side @ Higher Lower) (Records own) [Versus] (Trait time)] => {
        with_traits(here, own, &against_a_time(towards(side, own)?, time)?, false)?
    };
    "increase" [(word @ Change Increase Decrease)] => {
        Change(C {
            sign: [(W::Increase, 1.0), (W::Decrease, -1.0)].into_iter().find(|own| own.0 == word).map(|own| own.1),
            ..C::default()
        })
    };
    "percent change" [(Field field)] => {
        field.plays(&[Role::PercentChange]).then(|| Change(C { is_percent: true, ..C::default() }))?
    };
    "percent decrease" [[Percent] (Change change)] => {
        change.amount.is_none().then(|| Change(C { is_percent: true, ..change.clone() }))?
    };
    "increase from baseline" [(Change own) (Change more)] => {
        need(own.sign.is_none() || more.sign.is_none())?;
        need(own.amount.is_none() || more.amount.is_none())?;
        let (sign, is_percent) = (own.sign.or(more.sign), own.is_percent || more.is_percent);
        Change(C {
            sign,
            is_percent,
            amount: own.amount.clone().or(more.amount.clone()),
            from: own.from.clone().or(more.from.clone()),
        })
    };
    "rose by over 20%" [(Change change) [By Of Be] (Amount amount)] => by(change, amount)?.costing(-1);
    "rose at least 20%" not "fell below 50" [(Change change) (Amount amount)] => {
        let is_against = change.sign == Some(-1.0) && amount.op.is_some_and(|op| !op.is_upward() && op != O::Equal);
        need(change.sign.is_none() || amount.unit == Some(U::Percent) || !amount.is_level && !is_against)?;
        by(change, amount)?
    };
    "by 20%" [[By] (Amount amount)] => by(&C::default(), amount)?.costing(1);
    "20% increase" [(Amount amount) (Change change)] => {
        if amount.means_any() && amount.unit.is_none() { Change(change.clone()) } else { by(change, amount)? }
    };
    "20% above baseline" [(Amount amount) (side @ Above Below) [Baseline]] => {
        need(amount.unit != Some(U::Times))?;
        by(&C { sign: Some(if side == W::Above { 1.0 } else { -1.0 }), ..C::default() }, amount)?
    };
    "increase" [(Change change)] => Trait(Tree::One(T::Change(change.clone())));
    "from supine" [[From] (Trait from)] => {
        need(from.one()?.plays(&[Role::TimePoint, Role::Position]) || matches!(from.one()?, T::Time(When::At(_), _)))?;
        Change(C { from: Some(from.clone().into()), ..C::default() }).costing(1)
    };
    "to standing" [[To] (Trait to)] => to.one()?.plays(&[Role::TimePoint, Role::Position]).then(|| Trait(to.clone()))?;
    "to high" [[To] (Trait to)] => {
        to.every(|one| matches!(one, T::Side(_)) || one.plays(&[Role::Grade])).then(|| Trait(to.clone()).costing(1))?
    };
    "shift" [[Shift]] => Trait(Tree::One(T::Shift));
    "normal to high" [(Trait from) [To] (Trait to)] => {
        let is_range = from.every(|one| one.plays(&[Role::Grade])) && to.every(|one| one.plays(&[Role::Grade]));
        let is_plain = from.every(|one| matches!(one, T::Level(amount) if amount.is_exact()));
        need(from.every(T::is_result) && to.every(T::is_result) && !is_plain)?;
        Trait(Tree::Joined(Junction::And, vec![Tree::One(T::AtBaseline(from.clone().into())), to.clone()]))
            .costing(is_range)
    };
    "from normal" [[From] (Trait from)] => {
        let is_shift = from.any(|one| matches!(one, T::AtBaseline(_)));
        need(is_shift || from.every(|one| matches!(one, T::Side(_) | T::Level(_)) || one.plays(&[Role::Grade])))?;
        Trait(from.clone()).costing(!is_shift)
    };
    "fold rise" [[Times] (Change change)] => {
        (change.sign != Some(-1.0) && change.amount.is_none()).then_some(Trait(Tree::One(T::Unit(U::Times))))?
    };
    "gained or lost" [(Change first) [Or] (Change second)] => {
        need(first.sign? != second.sign? && first.amount.is_none())?;
        let each = [first.sign, second.sign].map(|sign| Tree::One(T::Change(C { sign, ..second.clone() })));
        Trait(if second.amount.is_some() {
            Tree::Joined(Junction::Or, each.into())
        } else {
            Tree::One(T::Change(C { sign: None, ..second.clone() }))
        })
        .costing(-2)
    };
    "above it" [(side @ Above Below) [It]] => {
        Trait(Tree::One(T::Side(if side == W::Above { sage_plan::Side::High } else { sage_plan::Side::Low })))
    };
}
