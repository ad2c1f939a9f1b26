//! Visits, study days, dates, windows, and one record's time against another's.

use sage_catalog::Role;
use sage_plan::{Check, Edge, Op as O, Quality};

use crate::chart::{Here, need, rules};
use crate::phrase::{
    Amount as A, Anchor as From, Junction, Kind, Moment, Noun, Phrase, Phrase::*, Said, Trait as T, Tree, Way, When,
};
use crate::sense::{Unit as U, Word as W};

fn one(moments: &[Moment]) -> Option<Moment> {
    if let [only] = moments { Some(only.clone()) } else { None }
}

fn compare(op: O, moments: &[Moment], or_at: bool) -> Option<Phrase> {
    Some(Time(When::Compare { op, moment: one(moments)?, or_at }))
}

fn relative(order: O, within_days: Option<f64>, anchor: &From) -> Option<Phrase> {
    let From::Records(other, theirs) = anchor else { return None };
    let other = Box::new(other.clone());
    Some(Trait(Tree::One(T::Relative { order, within_days, other, own: Edge::Start, theirs: *theirs })))
}

/// From 0 to so many days on one side of something. With no side, after it.
fn within(length: &A, side: Option<O>, anchor: &From) -> Option<Phrase> {
    need(length.upper.is_none_or(|_| length.number == 0.0) && length.op.is_none_or(|op| op == O::AtMost))?;
    let days = A { number: length.upper.unwrap_or(length.number), ..length.clone() }.days()?;
    let is_after = side.is_none_or(O::is_upward);
    match anchor {
        From::Date(Role::FirstDose) if side.is_none() => Some(Time(When::Days(Check::Between(1.0, days)))),
        From::Date(role) if is_after => Some(Time(When::From(*role, Check::Between(0.0, days)))),
        From::Date(role) => Some(Time(When::From(*role, Check::Between(-days, 0.0)))),
        records => relative(if is_after { O::AtLeast } else { O::AtMost }, Some(days), records),
    }
}

/// Further than some days from any of the records, which is to say from the furthest of them.
fn beyond(length: &A, order: O, records: &Tree<Kind>, edge: Edge) -> Option<Phrase> {
    let days = length.days()? - f64::from(u8::from(length.op.filter(|op| op.is_upward())? == O::AtLeast));
    let pick = if order.is_upward() { sage_plan::Pick::First } else { sage_plan::Pick::Last };
    let furthest = From::Records(
        records.edited(|kind| need(edge == Edge::Start).map(|()| kind.pick = kind.pick.or(Some(pick))))?,
        edge,
    );
    let (Trait(side), Trait(near)) = (relative(order, None, &furthest)?, relative(order, Some(days), &furthest)?)
    else {
        return None;
    };
    Some(Trait(Tree::all(vec![side, near.negated()])))
}

fn first_days(length: &A) -> Option<Phrase> {
    need(length.is_exact())?;
    Some(Time(When::Days(Check::Between(1.0, length.days()?))))
}

fn of_records(records: &Tree<Kind>, edge: Edge) -> Option<Phrase> {
    need(records.every(|kind| !kind.is_implied() && kind.count.is_none() && kind.predicate == 0))?;
    Some(Anchor(From::Records(records.clone(), edge)))
}

fn dates(checks: impl IntoIterator<Item = (O, String)>) -> Phrase {
    Time(When::Dates(checks.into_iter().map(|(op, date)| Check::Date(op, date)).collect()))
}

fn dated(here: &Here, role: Role) -> Role {
    let is_held = here.catalog.subject_table().is_some_and(|table| table.role(role).is_some());
    if role == Role::RandomizationDate && !is_held { Role::FirstDose } else { role }
}

rules! { here;
    "week 4" [(Unit unit) (Number number)] => Moments(vec![Moment::numbered(unit, *number)?]);
    "4 weeks" [(Amount own)] => {
        let unit = own.unit.as_ref().filter(|unit| matches!(unit, U::Time(_)) && !own.is_comparison())?;
        let numbers = [own.number].into_iter().chain(own.others.clone());
        Moments(numbers.map(|number| Moment::numbered(unit, number)).collect::<Option<_>>()?).costing(2)
    };
    "baseline" [[Baseline]] => Moments(vec![Moment::baseline()]);
    "weeks 4 and 12" [(Moments own) (Join _) (Number number)] => {
        let next = own.last()?.renumbered(*number)?;
        Moments([own.clone(), vec![next]].concat())
    };
    "week 4 and at week 12" [(Moments own) (Join _) {At On} (Moments more)] => {
        Moments([own.clone(), more.clone()].concat())
    };
    "week 4 visit" [(Moments own) [Visits]] => Moments(own.clone());
    "week 4" not "baseline" [(Moments own)] => {
        need(*own != [Moment::baseline()])?;
        Time(When::At(own.clone()))
    };
    "at week 4" [[At On In For] (Time when)] => Time(when.clone());
    "to week 4" [[To] (Time when)] => matches!(when, When::At(_)).then(|| Time(when.clone()).costing(1))?;
    "by week 4" [[By] (Moments own)] => compare(O::AtMost, own, true)?;
    "before" [(word @ Before OnOrBefore OnOrAfter After)] => Order(match word {
        W::Before => O::Less,
        W::OnOrBefore => O::AtMost,
        W::OnOrAfter => O::AtLeast,
        _ => O::Greater,
    });
    "after week 4" [(Order order) (Moments own)] => {
        need(*own != [Moment::baseline()])?;
        compare(*order, own, false)?
    };
    "after 12 weeks" [[After] (Amount own)] => {
        let moment = Moment::numbered(own.unit.as_ref().filter(|_| own.is_exact())?, own.number)?;
        compare(O::Greater, &[moment], true)?
    };
    ">= day 30" [(Op op) (Moments own)] => compare(*op, own, false)?.costing(1);
    "day >= 30" [(Unit unit) (Amount own)] => {
        need(own.unit.is_none() && own.bound.is_none())?;
        let moment = |number| Moment::numbered(unit, number);
        match own.upper {
            Some(last) => Time(When::Between(moment(own.number)?, moment(last)?)),
            None => compare(own.op?, &[moment(own.number)?], false)?,
        }
    };
    "week 4 or later" [(Moments own) (side @ OrMore OrLess)] =>
        compare(if side == W::OrMore { O::AtLeast } else { O::AtMost }, own, false)?;
    "week 4 to week 12" [(Moments first) [To Dash OnOrBefore] (Moments last)] => {
        Time(When::Between(one(first)?, one(last)?))
    };
    "between weeks 4 and 12" [[Between] (Moments own)] => {
        let [first, last] = own.as_slice() else { return None };
        Time(When::Between(first.clone(), last.clone()))
    };
    "from week 4 to week 12" [[From OnOrAfter Between Above Within] (Time when)] => {
        matches!(when, When::Between(..) | When::Days(_) | When::Compare { op: O::AtLeast, .. })
            .then(|| Time(when.clone()))?
    };
    "days 1 to 14 inclusive" [(Time when) {Comma} [Inclusive]] => Time(when.clone());
    "both weeks 4 and 12" [[Both] {At On} (Moments own)] => {
        need(own.len() > 1)?;
        let at = |moment: &Moment| Tree::One(T::Time(When::At(vec![moment.clone()]), Edge::Start));
        Trait(Tree::Joined(Junction::Both, own.iter().map(at).collect()))
    };
    "first 14 days" [[First] (Amount length)] => first_days(length)?;
    "first week" [[First] (Unit unit)] => first_days(&A { number: 1.0, unit: Some(unit.clone()), ..A::default() })?;
    "within 14 days" [[Within] (Amount length)] => first_days(length)?;
    "after the first 14 days" [[After] (Time when)] => {
        let When::Days(Check::Between(1.0, last)) = when else { return None };
        Time(When::Days(Check::Compare(O::Greater, *last)))
    };
    "first 14 days of treatment" [(Time when) [Of On In After From] (Anchor from)] => {
        need(*from == From::Date(Role::FirstDose) && when.days().is_some())?;
        Time(when.clone()).costing(1)
    };
    "first 14 days on treatment" [(Time when) (Trait traits)] => {
        need(matches!(when, When::Days(_)) && traits.one()?.is(Quality::OnTreatment))?;
        Time(when.clone())
    };
    "last dose" [(Field field)] => {
        let roles = [Role::FirstDose, Role::LastDose, Role::RandomizationDate, Role::DeathDate, Role::StudyExitDate];
        Anchor(From::Date(dated(here, roles.into_iter().find(|role| field.plays(&[*role]))?)))
    };
    "treatment" [[Treatment Study Baseline]] => Anchor(From::Date(Role::FirstDose));
    "death" [(State said)] => match said {
        Said::Ending(own) if own.way == Way::Died => Anchor(From::Date(Role::DeathDate)),
        _ => return None,
    };
    "last dose of study drug" [(Anchor from) [Of] [Treatment]] => {
        matches!(from, From::Date(_)).then(|| Anchor(from.clone()))?
    };
    "nausea" [(Records records)] => of_records(records, Edge::Start)?;
    "starting warfarin" [[Onset Took Had] {Of On Took} (Anchor from)] => Anchor(from.clone());
    "nausea began" [(Anchor from) {Be Had} [Onset Occurred]] => Anchor(from.clone());
    "the end of nausea" [[Ended Discontinued] {Of} (Records records)] => of_records(records, Edge::End)?;
    "nausea ended" [(Records records) {Be Had} [Ended]] => of_records(records, Edge::End)?;
    "after the last dose" [(Order order) (Anchor from)] => {
        match (from, order) {
            (From::Date(Role::FirstDose), O::Greater) => Trait(T::quality(Quality::PostBaseline)),
            (From::Date(Role::FirstDose), O::Less) => Trait(T::quality(Quality::BeforeTreatment)),
            (From::Date(Role::FirstDose), _) => {
                return Some(Time(When::Days(Check::Compare(*order, 1.0))).costing(if *order == O::AtMost {
                    8
                } else {
                    0
                }));
            }
            (From::Date(role), _) => Time(When::From(*role, Check::Compare(*order, 0.0))),
            _ => relative(*order, None, from)?,
        }
    };
    "within 30 days of the last dose" [[Within] (Amount length) [Of From] (Anchor from)] => within(length, None, from)?;
    "within 7 days after nausea" [[Within In OnOrBefore] {First} (Amount length) (Order order) (Anchor from)] =>
        within(length, Some(*order), from)?.costing(-1);
    "over 30 days after the last dose" [(Amount length) (Order order) (Anchor from)] => match from {
        _ if length.op == Some(O::AtMost) || length.number == 0.0 && length.upper.is_some() => {
            within(length, Some(*order), from)?
        }
        From::Date(role) if length.is_comparison() => {
            let days = length.time_unit()?.days() * if order.is_upward() { 1.0 } else { -1.0 };
            Time(When::From(*role, length.check(days, O::Equal)))
        }
        From::Records(records, edge) => return Some(beyond(length, *order, records, *edge)?.costing(-1)),
        _ => return None,
    }.costing(0);
    "on the same day as nausea" [[Together] [As Of With] (Anchor from)] => match from {
        From::Date(role) => Time(When::From(*role, Check::Compare(O::Equal, 0.0))),
        records => relative(O::Equal, Some(0.0), records)?,
    };
    "while on warfarin" [[While] {Be On Took Had Still Subjects} (Records records)] => {
        need(records.every(|kind| !kind.is_implied() && !kind.is_tests()))?;
        Trait(Tree::One(T::During(records.clone().into())))
    };
    "while taking study drug" [[While] {Be On Took Still Subjects} [Treatment Treated]] => {
        Trait(T::quality(Quality::OnTreatment))
    };
    "2021" [(Number year)] => {
        need((1950.0..2100.0).contains(year) && year.fract() == 0.0)?;
        Dates([format!("{year}-01-01"), format!("{year}-12-31")])
    };
    "in 2021" [[In On] (Dates [first, last])] => dates([(O::AtLeast, first.clone()), (O::AtMost, last.clone())]);
    "by March 2021" [[By] (Dates [_, last])] => dates([(O::AtMost, last.clone())]);
    "before 2021" [(Order order) (Dates [first, last])] =>
        dates([(*order, if matches!(order, O::Less | O::AtLeast) { first } else { last }.clone())]);
    "between 2020 and 2021" [[Between From] (Dates [first, _]) [And To OnOrBefore] (Dates [_, last])] =>
        dates([(O::AtLeast, first.clone()), (O::AtMost, last.clone())]);
    "in the first 14 days" [(Time when)] => Trait(Tree::One(T::Time(when.clone(), Edge::Start)));
    "starting after day 30" [[Onset] {Be Of Occurred} (Trait traits)] => {
        traits.every(T::is_timing).then(|| Trait(traits.clone()))?
    };
    "ended after the last dose" [[Ended] {Be} (Trait traits)] => Trait(traits.edited(|one| {
        let (T::Time(_, edge) | T::Relative { own: edge, .. }) = one else { return None };
        *edge = Edge::End;
        Some(())
    })?);
    "visit" [[Visits]] => Records(Kind::noun(Noun::Visits, None, here.words.clone()));
    "either week 4 or week 12" [[Either] {At On} (Moments own)] => (own.len() > 1).then(|| Moments(own.clone()))?;
    "after nausea, on a later day" [(Trait traits) {Comma} (word @ Then Before)] => {
        let T::Relative { order, .. } = traits.one()? else { return None };
        (order.is_upward() == (word == W::Then)).then(|| Trait(traits.clone()))?
    };
}
