//! What is said of an event or a medication, and of any record: its qualities, outcome, length and place.

use sage_catalog::{Column, Role, Topic};
use sage_plan::{Check, Detail, Edge, Field as F, Logic, Op as O, Place, Quality};

use super::words::of_quality;
use crate::chart::{Here, need, rules};
use crate::language::{LANGUAGE, ValueRole};
use crate::logic::test;
use crate::phrase::{Junction, Kind, Phrase, Phrase::*, Said, Slot as S, Trait as T, Traits, Tree, Way};

/// The action of withdrawing the drug, as the study spells it.
pub fn withdrawn(here: &Here) -> Option<Traits> {
    let events = here.catalog.preferred(Topic::Events)?;
    let standard = LANGUAGE.values.value.iter().find(|standard| standard.role == ValueRole::Role(Role::Action))?;
    let actions = events.role(Role::Action).into_iter().flat_map(Column::texts).filter(|own| standard.fits(own));
    let mut actions: Vec<_> = actions.map(str::to_owned).collect();
    actions.extend(actions.is_empty().then(|| standard.name()));
    Some(Tree::One(T::Filter(vec![events.name.clone()], test(F::Role(Role::Action), Check::OneOf(actions)))))
}

/// "Not resolved" is the outcome of that name, and "without LOCF" is "observed".
fn denied(here: &Here, traits: &Traits) -> Traits {
    let is_resolved =
        |value: &String| ["recovered", "resolved"].iter().any(|word| value.to_lowercase().starts_with(word));
    match traits.one() {
        Some(one) if one.imputes() => of_quality(here, Quality::Observed),
        Some(one @ T::Filter(_, Logic::Is(Detail::Test(own))))
            if one.plays(&[Role::Outcome])
                && matches!(&own.check, Check::OneOf(values) if values.iter().all(is_resolved)) =>
        {
            of_quality(here, Quality::Ongoing)
        }
        _ => traits.negated(),
    }
}

/// "Not serious and severe" denies only the first, and "not serious or severe" may deny both.
fn denial(here: &Here, traits: &Traits) -> (Traits, i32) {
    let has_denial = matches!(traits, Tree::Joined(_, parts) if parts.iter().any(Tree::is_negated));
    let is_wide = matches!(traits.junction(), Some(Junction::And | Junction::Both)) || has_denial;
    (denied(here, traits), i32::from(is_wide))
}

fn named(records: &Tree<Kind>) -> Option<Traits> {
    need(records.every(|kind| {
        kind.count.is_none()
            && kind.pick.is_none()
            && !(kind.is_tests() && kind.says(T::is_timing))
            && kind.quantifier.is_none()
            && !kind.is_bare()
            && kind.predicate == 0
    }))?;
    need(!records.every(|kind| {
        kind.name.is_none() && kind.noun.is_none()
            || kind.name == Some(crate::phrase::Name::Same) && kind.noun.is_none()
    }))?;
    Some(Tree::One(T::Named(records.clone().into())))
}

fn predicate(traits: Traits) -> Phrase {
    Slot(S::Predicate(traits))
}

fn is_causality(one: &T) -> bool {
    one.is(Quality::Related) || one.is(Quality::Unrelated) || one.plays(&[Role::Causality])
}

rules! { here;
    "baseline" [[Baseline]] => Trait(T::quality(Quality::Baseline));
    "at baseline" [[At In On] (Trait traits)] => {
        let is_setting =
            |one: &T| one.is_timing() || one.is(Quality::AnyPosition) || one.plays(&[Role::Position, Role::TimePoint]);
        traits.every(is_setting).then(|| Trait(traits.clone()))?
    };
    "ongoing" [[Ongoing]] => Trait(of_quality(here, Quality::Ongoing));
    "still ongoing" [[Still] (Trait traits)] => {
        traits
            .every(|one| one.is(Quality::Ongoing) || one.plays(&[Role::Outcome]) || one.is_result())
            .then(|| Trait(traits.clone()))?
    };
    "before" [[Before]] => Trait(T::quality(Quality::BeforeTreatment)).costing(3);
    "again" [[Again]] => Trait(Tree::One(T::Filter(Vec::new(), Logic::Is(Detail::Place(Place::Repeat)))));
    "later" [[Then]] => Trait(Tree::One(T::Later));
    "newly" [[New]] => Trait(Tree::One(T::New));
    "new" [[Fresh]] => Trait(if here.catalog.earlier_cut.is_some() { T::quality(Quality::New) } else { Tree::One(T::New) });
    "since the last cut" [[SinceCut]] => Trait(T::quality(Quality::New)).costing(2);
    "changed since the last cut" [(Trait traits) [SinceCut]] => {
        let is_news = |one: &T| [Quality::New, Quality::Changed].map(T::quality).contains(&Tree::One(one.clone()));
        traits.every(is_news).then(|| Trait(traits.clone()).costing(-2))?
    };
    "related to study drug" [(Trait traits) [To With By] {Study} [Treatment]] => {
        traits.every(is_causality).then(|| Trait(traits.clone()))?
    };
    "caused by study drug" [[CausedBy] {Study} [Treatment]] => {
        Trait(of_quality(here, Quality::Related)).costing(-crate::weights::LINK)
    };
    "related to Zorvex" [(Trait traits) [To With By] (Condition drug)] => {
        need(traits.every(is_causality) && drug.said.arms().is_some_and(|arms| arms.len() > 1))?;
        Trait(traits.clone())
    };
    "related by the investigator" [(Trait traits) {Comma} [Assessor]] => Trait(traits.clone());
    "possibly or probably related" [(Trait own) (Trait related)] => {
        (own.every(|one| one.plays(&[Role::Causality])) && related.one()?.is(Quality::Related))
            .then(|| Trait(own.clone()))?
    };
    "serious = Y" [(Trait traits) {Be} [Yes]] => matches!(traits.one()?, T::Filter(..)).then(|| Trait(traits.clone()))?;
    "serious = N" [(Trait traits) [Be] [False]] => {
        matches!(traits.one()?, T::Filter(..)).then(|| Trait(traits.negated()))?
    };
    "led to discontinuation" [[LedTo Took] {Subjects Be To} (State said)] => match said {
        Said::Ending(own) if own.reasons.is_some() || own.when.is_some() => return None,
        Said::Ending(own) if own.way == Way::Died => Trait(of_quality(here, Quality::Fatal)),
        Said::Ending(own) if own.way == Way::Discontinued => Trait(withdrawn(here)?),
        _ => return None,
    };
    "required hospitalisation" [[LedTo Took] {Subjects Them Be To In Treatment} (Trait traits)] => {
        let is_result = |one: &T| one.field().is_some_and(|field| matches!(field, F::Column(_)));
        let roles = [Role::Action, Role::Hospitalisation, Role::Disability, Role::Outcome, Role::CongenitalAnomaly];
        traits
            .every(|one| one.plays(&roles) || is_result(one) || one.is(Quality::Fatal))
            .then(|| Trait(traits.clone()))?
    };
    "led to dose reduction or discontinuation" [(Trait own) (Join join) (State said)] => {
        need(own.every(|one| one.plays(&[Role::Action, Role::Hospitalisation]) || one.is(Quality::Fatal)))?;
        let Said::Ending(ending) = said else { return None };
        let other = match ending.way {
            Way::Died => of_quality(here, Quality::Fatal),
            _ => withdrawn(here).filter(|_| ending.way == Way::Discontinued && ending.reasons.is_none())?,
        };
        need(*join == Some(Junction::Or))?;
        Trait(Tree::Joined(Junction::Or, vec![own.clone(), other]))
    };
    "interruption of study drug" [(Trait traits) [Of In] [Treatment]] => {
        traits.every(|one| one.plays(&[Role::Action])).then(|| Trait(traits.clone()))?
    };
    "study drug interruption" [[Treatment] {Be} (Trait traits)] => {
        traits.every(|one| one.plays(&[Role::Action])).then(|| Trait(traits.clone()))?
    };
    "lasting over 30 days" [(word @ Lasting For) {For} (Amount length)] => {
        let field = F::In(F::Role(Role::Duration).into(), length.time_unit()?);
        let homes =
            crate::lexicon::record_datasets(here.catalog).into_iter().filter(|own| !crate::logic::is_findings(own));
        let filter = length.tests(&field, 1.0, O::Equal, Detail::Test);
        Trait(Tree::One(T::Filter(homes.map(|own| own.name.clone()).collect(), filter)))
            .costing(word == crate::sense::Word::For)
    };
    "resolved after the last dose" [(Trait outcome) (Trait time)] => {
        let is_resolved =
            |one: &T| one.plays(&[Role::Outcome]) && denied(here, outcome).every(|own| own.is(Quality::Ongoing));
        need(is_resolved(outcome.one()?))?;
        let T::Time(when, Edge::Start) = time.one()? else { return None };
        Trait(Tree::all(vec![outcome.clone(), Tree::One(T::Time(when.clone(), Edge::End))])).costing(-1)
    };
    "any severity" [[Any] (Field field)] => {
        (!field.place.is_subject()).then(|| Trait(Tree::One(T::Any(field.place.field.clone()))))?
    };
    "not serious" [[Not] {Be As} (Trait traits)] => {
        let (denied, cost) = denial(here, traits);
        Trait(denied).costing(cost)
    };
    "non-serious" [[Non] (Trait traits)] => traits.one().map(|_| Trait(denied(here, traits)))?;
    "neither serious nor severe" [[No] (Trait traits)] => {
        let is_option = traits.every(|one| one.imputes());
        need(
            is_option
                || traits.junction() == Some(Junction::Or)
                || traits.every(|one| one.plays(&[Role::Hospitalisation, Role::Action])),
        )?;
        Trait(denied(here, traits)).costing(!is_option)
    };
    "excluding mild" [[Except] (Trait traits)] => Trait(denied(here, traits));
    "either serious or severe" [[Either] (Trait traits)] => {
        (traits.junction() == Some(Junction::Or)).then(|| Trait(traits.clone()))?
    };
    "both serious and severe" [[Both] (Trait traits)] => {
        let Tree::Joined(Junction::And, parts) = traits else { return None };
        Trait(Tree::Joined(Junction::Both, parts.clone()))
    };
    "other than nausea" [[Except Non] {Of For} (Records records)] => Trait(named(records)?.negated());
    "mild ones excluded" [(Records records) {Be} [Excluded]] => {
        Trait(named(records).filter(|_| records.every(|kind| !kind.is_implied() || kind.traits.len() < 2))?.negated())
    };
    "were serious" [[Be Had Have Occurred] {Be Had With Occurred In Of As Also To} (Trait traits)] => {
        predicate(traits.clone())
    };
    "was a rash" [[Be] {In Of As} (Records records)] => predicate(named(records)?);
    "was not a rash" [[Be] [Not] {In Of} (Records records)] => predicate(named(records)?.negated());
    "did not occur at week 4" [[Not] (Slot slot)] => {
        let S::Predicate(traits) = slot else { return None };
        let (denied, cost) = denial(here, traits);
        predicate(denied).costing(cost)
    };
    "after booster" [[After] (Trait traits)] => {
        let is_dose = |one: &T| matches!(one.field(), Some(F::Column(name)) if name.ends_with("TPTREF") || name.contains("DOS") || name.contains("VAC"));
        traits.every(is_dose).then(|| Trait(traits.clone()))?
    };
    "to be related" [[To] (Slot slot)] => matches!(slot, S::Predicate(_)).then(|| Slot(slot.clone()))?;
    "the action was withdrawal of study drug" [(Field field) {Be Of} (State said)] => {
        need(
            field.plays(&[Role::Action])
                && matches!(said, Said::Ending(own) if own.way == Way::Discontinued && own.reasons.is_none()),
        )?;
        super::fields::said_of(here, field, &withdrawn(here)?)?
    };
    "where study drug was withdrawn" [[Whose] (State said)] => {
        need(
            matches!(said, Said::Ending(own) if own.way == Way::Discontinued && own.reasons.is_none() && own.exit == Some(sage_plan::Exit::Treatment)),
        )?;
        Trait(withdrawn(here)?).costing(2)
    };
    "while on placebo" [[While] {Be Subjects Them} (Condition arms)] => {
        arms.said.arms().map(|_| Condition(arms.said.clone().standing(crate::phrase::Form::Scope)))?
    };
    "then again" [[Then] [Again]] => Trait(Tree::One(T::Filter(Vec::new(), Logic::Is(Detail::Place(Place::Repeat)))));
}
