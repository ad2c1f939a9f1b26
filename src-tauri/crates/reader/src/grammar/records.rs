//! Records: their names and nouns, the traits that go with them, and how many or which of them are meant.

use sage_catalog::Role;
use sage_plan::{Edge, Field as F, Op as O, Pick};

use crate::chart::{Here, Made, need, rules};
use crate::phrase::{
    Amount as A, Count, Junction, Kind, Name, Noun, Phrase, Phrase::*, Quantifier, Slot as S, Trait as T, Traits, Tree,
    matter,
};
use crate::sense::{Unit as U, Word as W};

pub type Kinds = Tree<Kind>;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Leading,
    Trailing,
}

/// What stands beside a list goes to all of it, unless some of its members speak of that matter and some do not.
fn spread(
    here: &Here,
    records: &Kinds,
    matter: u8,
    side: Side,
    edit: impl Fn(&mut Kind) -> Option<()>,
) -> Option<Phrase> {
    let kinds = records.leaves();
    let is_alike = |kind: &&Kind| {
        kind.matters() & matter == kinds[0].matters() & matter
            && (kind.is_tests(), kind.is_drug()) == (kinds[0].is_tests(), kinds[0].is_drug())
    };
    need(kinds[1..].iter().all(|kind| is_alike(kind) && !(kind.is_closed && side == Side::Leading)))?;
    Some(Records(records.edited(|kind| edit(kind).and_then(|()| need(kind.is_possible(here.catalog))))?))
}

pub fn with_traits(here: &Here, records: &Kinds, traits: &Traits, is_leading: bool) -> Option<Phrase> {
    let matter = traits.leaves().into_iter().fold(0, |all, one| all | one.matter());
    // Records that are only implied are made whole from their traits, so that each is made once.
    need(records.every(|kind| kind.name.is_some() || kind.noun.is_some() || !is_leading))?;
    spread(here, records, matter, if is_leading { Side::Leading } else { Side::Trailing }, |kind| {
        // Two numbers in a row are not two thresholds of one result.
        let has_number = |own: &Traits| {
            matches!(own.one(), Some(T::Level(_) | T::Change(crate::phrase::Change { amount: Some(_), .. })))
        };
        need(
            is_leading
                || !matches!(traits.one(), Some(T::Level(own)) if !own.is_level)
                || !kind.traits.last().is_some_and(has_number),
        )?;
        need(is_leading || !matches!(traits.one(), Some(T::Unit(_))) || !kind.traits.last().is_some_and(has_number))?;
        need(!is_leading || kind.pick.is_none() || !matches!(traits.one(), Some(T::Level(own)) if own.is_bare()))?;
        kind.add(traits, is_leading);
        Some(())
    })
}

fn with_noun(here: &Here, records: &Kinds, noun: &Kinds, side: Side) -> Option<Phrase> {
    let noun = noun.one().filter(|noun| noun.noun.is_some() && noun.name.is_none())?;
    need(records.every(|kind| {
        kind.name.is_some()
            || kind.noun.is_some() && (kind.home.is_none() || noun.home.is_none() || kind.home == noun.home)
    }))?;
    let matter = if noun.home.is_some() { matter::HOME } else { 0 };
    spread(here, records, matter, side, |kind| kind.take_in(noun, side == Side::Leading, here.catalog))
}

fn counted(here: &Here, records: &Kinds, amount: &A, distinct: Option<F>, side: Side) -> Option<Phrase> {
    need(amount.number.fract() == 0.0 && amount.number >= 0.0 && amount.others.is_empty())?;
    spread(here, records, matter::COUNT, side, |kind| {
        need(kind.count.is_none() && kind.quantifier.is_none())?;
        let distinct = distinct.clone().or((kind.noun == Some(Noun::Visits)).then_some(F::Role(Role::Visit)));
        kind.count = (!amount.means_any()).then(|| Count { amount: amount.clone(), distinct });
        kind.is_closed |= amount.means_any();
        Some(())
    })
}

fn quantified(here: &Here, records: &Kinds, quantifier: Quantifier, side: Side) -> Option<Phrase> {
    spread(here, records, matter::COUNT, side, |kind| {
        need(
            kind.quantifier.replace(quantifier).is_none()
                && !(kind.is_bare()
                    && kind.is_implied()
                    && kind.noun == Some(Noun::Vague)
                    && quantifier == Quantifier::Every),
        )
    })
}

fn with_predicate(here: &Here, records: &Kinds, traits: &Traits, quantifier: Option<Quantifier>) -> Option<Phrase> {
    spread(here, records, 0, Side::Trailing, |kind| {
        need(kind.name.is_some() || kind.noun.is_some())?;
        kind.add_predicate(traits);
        kind.quantifier = quantifier.or(kind.quantifier);
        Some(())
    })
}

fn predicate(slot: &S) -> Option<&Traits> {
    if let S::Predicate(traits) = slot { Some(traits) } else { None }
}

/// "Later" before its noun is "then", and after it is the less usual place.
fn trailing(here: &Here, records: &Kinds, traits: &Traits) -> Option<Made> {
    Some(with_traits(here, records, traits, false)?.costing(traits.any(|one| *one == T::Later)))
}

fn including(records: &Kinds, more: &Kinds) -> Option<Phrase> {
    need(
        records.every(|kind| kind.term().is_some())
            && more.every(|kind| kind.term().is_some() && kind.traits.is_empty()),
    )?;
    let like = records.one()?;
    let more = more
        .leaves()
        .into_iter()
        .map(|kind| Tree::One(Kind { name: kind.name.clone(), words: kind.words.clone(), ..like.clone() }));
    Some(Records(Tree::Joined(Junction::Or, [records.clone()].into_iter().chain(more).collect())))
}

fn closed(records: &Kinds) -> Option<Phrase> {
    let mut records = records.clone();
    need(!std::mem::replace(&mut records.leaves_mut().first_mut()?.is_closed, true))?;
    Some(Records(records))
}

fn rejoined(records: &Kinds, from: &[Junction], to: Junction) -> Option<Phrase> {
    let Tree::Joined(own, parts) = records else { return None };
    from.contains(own).then(|| Records(Tree::Joined(to, parts.clone())))
}

rules! { here;
    "episodes" [(word @ Records Occurrences Disorder One)] => {
        let noun = match word {
            W::Records => Noun::Records,
            W::Occurrences => Noun::Episodes,
            _ => Noun::Vague,
        };
        Records(Kind::noun(noun, None, here.words.clone()))
    };
    "it" [[It]] => Records(Kind::named(Name::Same, here.words.clone())).costing(2);
    "actual ALT values" [[Actual] (Records records)] => {
        records.every(|kind| kind.is_tests() && kind.noun.is_some()).then(|| Records(records.clone()))?
    };
    "the first of them" [[First] [Of] [Them Those Either]] => {
        Records(Kind::named(Name::Same, here.words.clone()).changed(|kind| kind.pick = Some(Pick::First)))
    };
    "its change" [[Its] (Trait change)] => {
        need(change.every(|one| matches!(one, T::Change(own) if own.amount.is_none() && own.sign.is_none())))?;
        with_traits(here, &Kind::named(Name::Same, here.words.clone()), change, false)?
    };
    "those events" [[Those Them It] (Records records)] => Records(records.edited(|kind| {
        kind.name = kind.name.take().or(Some(Name::Same));
        need(kind.noun.is_some() && kind.predicate == 0)
    })?);
    "serious" not "at week 4" [(Trait traits)] => {
        let implies = |one: &T| match one {
            T::Filter(homes, _) => {
                !homes.is_empty()
                    && !one.plays(&[Role::Indication])
                    && !sage_plan::Quality::IMPUTATIONS.iter().chain(&[sage_plan::Quality::Observed]).any(|own| one.is(*own))
            }
            T::Change(change) => change.amount.as_ref().is_some_and(|own| matches!(own.unit, Some(U::Measure(_)))),
            _ => false,
        };
        need(traits.every(implies))?;
        let mut kind = Kind { words: here.words.clone(), ..Kind::default() };
        kind.add(traits, false);
        // A flag for a dose change says more than the action taken for an event.
        let is_action = traits.every(|one| one.plays(&[Role::Action]));
        Records(Tree::One(kind))
            .costing(crate::weights::IMPLIED_RECORDS + if is_action { crate::weights::PARTIAL + 2 } else { 0 })
    };
    "a rash" [[A Any] (Records records)] => closed(records)?;
    "severe rash" not "severe ALT" [(Trait traits) (Records records)] => {
        with_traits(here, records, traits, true)?
            .costing(2 * i32::from(matches!(traits.one(), Some(T::Level(own)) if own.unit.is_none())))
    };
    "later, a rash" [(Trait traits) {Comma} [A Any] (Records records)] => {
        need(*traits == Tree::One(T::Later))?;
        let Records(records) = with_traits(here, records, traits, true)? else { return None };
        closed(&records)?
    };
    "hospitalised for rash" [(Trait traits) [DueTo For] (Records records)] => {
        need(traits.every(|one| one.plays(&[Role::Hospitalisation, Role::Action])))?;
        with_traits(here, records, traits, false)?
    };
    "etanercept arm" [(Records drug) (Field field)] => {
        let term = drug.one().filter(|kind| kind.is_drug() && kind.traits.is_empty() && field.is_arm())?.term()?;
        need(sage_plan::arms(here.catalog).iter().all(|arm| !arm.to_lowercase().contains(&term.name.to_lowercase())))?;
        Slot(S::Absent(format!("This study has no {} arm.", term.name))).costing(-crate::weights::PARTIAL)
    };
    "increase in ALT" [(Trait traits) [In Of On For] (Records records)] => {
        need(traits.every(|one| one.is_result() || one.matter() == matter::CHANGE))?;
        with_traits(here, records, traits, true)?
    };
    "rash after day 30" [(Records records) (Trait traits)] => trailing(here, records, traits)?;
    "rash of moderate severity"
    [(Records records) [That With Of In On At Occurred As For Whose Took] {That With Of Had Occurred In On At Also Took} (Trait traits)] => {
        trailing(here, records, traits)?
    };
    "rash that was serious" [(Records records) {Comma} [That] {Also} (Slot slot)] => {
        trailing(here, records, predicate(slot)?)?
    };
    "rash was serious" [(Records records) (Slot slot)] => with_predicate(here, records, predicate(slot)?, None)?;
    "AEs were all mild" [(Records records) {That} [Be] [All Only] {Of In} (Trait traits)] => {
        with_predicate(here, records, traits, Some(Quantifier::Every))?
    };
    "rash only after day 30" [(Records records) {That Be} [Only Always] {Be} (Trait traits)] => {
        with_predicate(here, records, traits, Some(Quantifier::Every))?
    };
    "always high ALT" [[Always] (Records records)] => quantified(here, records, Quantifier::Every, Side::Leading)?;
    "cardiac AE" [(Records records) (Records noun)] => with_noun(here, records, noun, Side::Trailing)?;
    "gout in their history" [(Records records) {Occurred Had} [As In On At Of For Among] (Records noun)] => {
        with_noun(here, records, noun, Side::Trailing)?
            .costing(noun.one()?.is_bare() && records.every(|kind| kind.name.is_none()))
    };
    "history of gout" [(Records noun) [Of For In With As Dash Among From] {Of In} (Records records)] => {
        with_noun(here, records, noun, Side::Leading)?
    };
    "AE nausea" [(Records noun) (Records records)] => {
        need(records.every(|kind| kind.name.is_some()))?;
        with_noun(here, records, noun, Side::Leading)?.costing(1)
    };
    "preferred term of rash" [(Field field) {Of Be That With In Stop} (Records records)] => {
        need(
            field.is_plain()
                && records.every(|kind| {
                    kind.term().is_some() && field.plays(&[Role::Term, Role::Class, Role::ReportedTerm])
                        || kind.is_tests() && field.plays(&[Role::ParameterName, Role::ParameterCode])
                }),
        )?;
        rejoined(records, &[Junction::And], Junction::Or)
            .filter(|_| field.plays(&[Role::Term]) && records.every(|kind| kind.traits.is_empty()))
            .map_or(Records(records.clone()).into(), |any| any.costing(-1))
    };
    "events whose term contains rash"
    [(Records noun) {Comma} [Whose With] (Field field) {That Be} (Records records)] => {
        need(
            field.is_plain()
                && field.plays(&[Role::Term, Role::ReportedTerm])
                && records.every(|kind| kind.term().is_some()),
        )?;
        with_noun(here, records, noun, Side::Leading)?.costing(-1)
    };
    "rash terms" [(Records records) (Field field)] => {
        need(field.is_plain() && field.plays(&[Role::Term, Role::ParameterName]))?;
        Records(records.edited(|kind| {
            match kind.name.as_mut()? {
                Name::Term(term) if term.is_class => return None,
                Name::Term(term) if term.found.is_empty() => *term = term.widened().into(),
                _ => {}
            }
            Some(())
        })?)
    };
    "at least 2 SAEs" not "3 ALT" [(Amount amount) {Of} (Records records)] => {
        need(amount.unit.is_none() && records.every(|kind| kind.noun.is_some() || kind.term().is_some()))?;
        let is_of_names =
            records.every(|kind| kind.noun.is_none() || kind.noun == Some(Noun::Visits)) && amount.number > 10.0;
        counted(here, records, amount, None, Side::Leading)?.costing(
            i32::from(amount.is_exact()) + 3 * i32::from(is_of_names)
                - i32::from(records.every(|kind| kind.is_implied() && kind.noun.is_some()) && amount.number <= 6.0),
        )
    };
    "3 different medications" [(Amount amount) [Different] (Records records)] => {
        need(amount.unit.is_none())?;
        let is_of_kinds = records.every(|kind| {
            kind.term().map_or(kind.noun == Some(Noun::Records) && kind.home.is_some(), |own| {
                own.is_class && kind.noun != Some(Noun::Episodes)
            })
        });
        counted(here, records, amount, is_of_kinds.then_some(F::Role(Role::Term)), Side::Leading)?
    };
    "3 or more body systems" [(Amount amount) {Different} (Field field)] => {
        need(
            amount.unit.is_none()
                && field.pick.is_none()
                && field.plays(&[Role::Term, Role::Class, Role::ReportedTerm, Role::HighLevelTerm]),
        )?;
        let records = field.of.clone().unwrap_or_else(|| Kind::noun(Noun::Vague, None, here.words.clone()));
        counted(here, &records, amount, Some(field.place.field.clone()), Side::Leading)?.costing(amount.is_exact())
    };
    "rash at least twice" [(Records records) {On In At Occurred} (Amount amount)] => {
        need(
            amount.unit == Some(U::Times)
                && records.every(|kind| !kind.is_tests() || kind.is_tested() || kind.noun.is_some()),
        )?;
        counted(here, records, amount, None, Side::Trailing)?
    };
    "in a row" [[Consecutive]] => Trait(Tree::One(T::Consecutive));
    "first TEAE" [(word @ First Last Highest Worst Lowest) {Of} (Records records)] => {
        let pick = match word {
            W::First => Pick::First,
            W::Last => Pick::Last,
            W::Lowest => Pick::Lowest,
            _ => Pick::Highest,
        };
        need(records.every(|kind| kind.name.is_some() || kind.noun.is_some()))?;
        spread(here, records, matter::COUNT, Side::Leading, |kind| {
            need(kind.pick.replace(pick).is_none() && kind.count.is_none())
        })?
    };
    "ALT nadir" [(Records records) (word @ Highest Lowest)] => {
        need(records.every(Kind::is_tests))?;
        let pick = if word == W::Lowest { Pick::Lowest } else { Pick::Highest };
        spread(here, records, matter::COUNT, Side::Trailing, |kind| need(kind.pick.replace(pick).is_none()))?.costing(1)
    };
    "every ALT" [[Every All] {Of} (Records records)] => quantified(here, records, Quantifier::Every, Side::Leading)?;
    "all of their AEs resolved" [[Every All] [Of] [Their] (Records records) (Trait traits)] => {
        with_predicate(here, records, traits, Some(Quantifier::Every))?.costing(-1)
    };
    "was every AE related" [[Be] [Every All] {Of Their} (Records records) (Trait traits)] => {
        with_predicate(here, records, traits, Some(Quantifier::Every))?.costing(-1)
    };
    "rash, skin rash included" [(Records records) [Comma] (Records more) [Inclusive]] => including(records, more)?;
    "rash followed by nausea" [(Records first) {Comma That Be} (Trait later) [By] (Records then)] => {
        let Records(then) = with_traits(here, then, later, true).filter(|_| *later == Tree::One(T::Later))? else {
            return None;
        };
        Records(first.joined(Junction::Both, &then)?).costing(-2)
    };
    "only rash" [[Only] (Records records)] => quantified(here, records, Quantifier::Only, Side::Leading)?;
    "rash only" [(Records records) {Comma And But} [Only NothingElse]] => {
        quantified(here, records, Quantifier::Only, Side::Trailing)?
    };
    "warfarin and no other medication" [(Records records) {Comma And But} [NothingElse] (Records noun)] => {
        let Records(records) = with_noun(here, records, noun, Side::Trailing)? else { return None };
        quantified(here, &records, Quantifier::Only, Side::Trailing)?
    };
    "both rash and nausea" [[Both All] {Of} (Records records)] => rejoined(records, &[Junction::And], Junction::Both)?;
    "rash and nausea both" [(Records records) [Both]] => rejoined(records, &[Junction::And], Junction::Both)?;
    "either rash or nausea" [[Either] (Records records)] => {
        rejoined(records, &[Junction::Or, Junction::And], Junction::Or)?
    };
    "rash and nausea combined" [(Records records) {Comma} [Pooled]] => {
        rejoined(records, &[Junction::Or, Junction::And], Junction::Or)?
    };
    "rash and nausea separately" [(Records records) {Comma} [Separately]] => {
        rejoined(records, &[Junction::Or, Junction::And], Junction::Versus)?
    };
    "each of rash and nausea" [[Each] (Records records)] => {
        rejoined(records, &[Junction::Or, Junction::And], Junction::Versus)?.costing(1)
    };
    "first rash and then nausea" [[First Before] (Records records)] => {
        need(records.junction().is_some() && records.leaves().pop()?.says(|one| *one == T::Later))?;
        Records(records.clone()).costing(-1)
    };
    "rash then nausea" [(Records first) {Comma} (Records then)] => {
        need(then.every(|kind| kind.traits.first() == Some(&Tree::One(T::Later))))?;
        Records(first.joined(Junction::Both, then)?)
    };
    "rash, including cough" [(Records records) {Comma Stop} [Including] (Records more)] => including(records, more)?;
    "rash and nausea on the same day" [(Records records) {Comma Both Occurred} [Together]] => {
        let Tree::Joined(Junction::And | Junction::Both, parts) = records else { return None };
        let mut first = parts[0].one()?.clone();
        for other in &parts[1..] {
            let (other, own, theirs) = (other.clone().into(), Edge::Start, Edge::Start);
            first.add(&Tree::One(T::Relative { order: O::Equal, within_days: Some(0.0), other, own, theirs }), false);
        }
        Records(Tree::One(first))
    };
    "3 different medications, going by reported name" [(Records records) {Comma} [RankedBy By] (Field field)] => {
        Records(records.edited(|kind| {
            need(field.is_plain() && field.plays(&[Role::Term, Role::ReportedTerm, Role::Class]))?;
            kind.count.as_mut()?.distinct.as_mut()?.clone_from(&field.place.field);
            Some(())
        })?)
        .costing(-1)
    };
    "partial response as best overall response" [(Records result) [As For] (Records test)] => {
        let (Some(Name::Tests { dataset, results, .. }), mut named) = (&result.one()?.name, test.one()?.clone()) else {
            return None;
        };
        let Some(Name::Tests { dataset: home, results: own, .. }) = &mut named.name else { return None };
        need(home == dataset && own.is_empty() && !results.is_empty())?;
        own.clone_from(results);
        Records(Tree::One(named))
    };
    "rash as their first AE" [(Records named) [As Be] (Records picked)] => {
        let mut kind =
            picked.one().filter(|kind| kind.name.is_none() && kind.pick.is_some() && kind.predicate == 0)?.clone();
        need(named.every(|kind| kind.term().is_some() && kind.pick.is_none() && kind.count.is_none()))?;
        kind.add_predicate(&Tree::One(T::Named(named.clone().into())));
        Records(Tree::One(kind))
    };
    "all of them resolved" [[All Every] {Of} [Them Those] {Be Had} (Trait traits)] => {
        let mut kind = Kind {
            name: Some(Name::Same),
            quantifier: Some(Quantifier::Every),
            words: here.words.clone(),
            ..Kind::default()
        };
        kind.add_predicate(traits);
        Records(Tree::One(kind))
    };
    "rash or nausea, or both" [(Records records) {Comma} [Or] [Both]] => {
        rejoined(records, &[Junction::Or], Junction::Or)?
    };
    "rash with a worst grade of 2" [(Records records) {That} [With Of At Whose] (Records worst)] => {
        let worst = worst.one().filter(|kind| kind.is_implied() && kind.noun.is_none() && kind.pick.is_some())?;
        spread(here, records, 0, Side::Trailing, |kind| kind.take_in(worst, false, here.catalog))?.costing(-1)
    };
    "etanercept control arm" [(Records drug) (Condition arms)] => {
        let term = drug
            .one()
            .filter(|kind| kind.is_drug() && kind.traits.is_empty())?
            .term()
            .filter(|term| term.found.is_empty())?;
        need(
            arms.form == crate::phrase::Form::Bare
                && arms.said.arms()?.iter().all(|arm| !arm.to_lowercase().contains(&term.name.to_lowercase())),
        )?;
        Slot(S::Absent(format!("This study has no {} arm.", term.name))).costing(-crate::weights::PARTIAL)
    };
    "an event of any kind" [(Records records) [Containing]] => {
        records.every(|kind| kind.name.is_none()).then(|| Records(records.clone()))?
    };
    "progression-free survival analysis" [(Records records) [Incidental Status]] => {
        records.every(Kind::is_tests).then(|| Records(records.clone()))?
    };
    "progression-free survival event" not "ALT event" [(Records endpoint) [Event]] => {
        Records(endpoint.edited(|kind| {
            let Some(Name::Tests { dataset, .. }) = &kind.name else { return None };
            let is_timed = here.catalog.dataset(dataset)?.structure() == sage_catalog::Structure::TimeToEvent;
            need(is_timed && kind.noun.replace(Noun::Records).is_none())
        })?)
    };
    "still progression-free" [[Still] (Records records)] => {
        let Some(Name::Tests { dataset, .. }) = &records.one()?.name else { return None };
        (here.catalog.dataset(dataset)?.structure() == sage_catalog::Structure::TimeToEvent)
            .then(|| Records(records.clone()))?
    };
    "5 AEs per subject" [(Records records) (Slot slot)] => {
        (*slot == S::PerSubject && records.every(|kind| kind.count.is_some())).then(|| Records(records.clone()))?
    };
    "twice a rash" [(Amount amount) (Records records)] => {
        need(amount.unit == Some(U::Times) && records.every(|kind| kind.term().is_some()))?;
        counted(here, records, amount, None, Side::Leading)?.costing(1)
    };
    "one of their AEs" [[Either] {Their} (Records records)] => {
        closed(records).filter(|_| records.one().is_some_and(|kind| kind.noun.is_some()))?
    };
    "warfarin and some other medication" [(Records named) {Comma} [And But] {A Any Also} [Other] (Records noun)] => {
        let mut other = noun
            .one()
            .filter(|kind| kind.is_bare() && kind.home.is_some() && named.every(|own| own.term().is_some()))?
            .clone();
        other.add(&Tree::One(T::Named(named.clone().into())).negated(), false);
        Records(named.joined(Junction::Both, &Tree::One(other))?)
    };
    "grade 3 in either direction" [(Records records) {Comma} [EitherWay]] => {
        Records(records.edited(|kind| {
            for traits in &mut kind.traits {
                if let Tree::One(T::Change(change @ crate::phrase::Change { amount: Some(_), sign: None, .. })) =
                    traits.clone()
                {
                    let each = [1.0, -1.0]
                        .map(|sign| Tree::One(T::Change(crate::phrase::Change { sign: Some(sign), ..change.clone() })));
                    *traits = Tree::Joined(Junction::Or, each.into());
                }
            }
            need(!kind.says(|one| matches!(one, T::Level(_))))
        })?)
    };
    "rash judged to be related" [(Records records) [To] (Slot slot)] => {
        trailing(here, records, predicate(slot)?).map(|made| made.phrase.costing(made.cost - 1))?
    };
    "rash or nausea, either" [(Records records) {Comma} [Either]] => {
        rejoined(records, &[Junction::Or, Junction::And], Junction::Or)?.costing(1)
    };
    "a mild AE as their worst" [(Records records) [As] {A} [Worst Highest]] => {
        Records(records.edited(|kind| {
            kind.predicate = kind
                .traits
                .iter()
                .rev()
                .take_while(|own| own.every(|one| one.plays(&[Role::Severity, Role::Grade])))
                .count();
            need(kind.predicate > 0 && kind.pick.replace(Pick::Highest).is_none())
        })?)
    };
}
