//! What a subject has, does or is.

use sage_catalog::Topic;
use sage_plan::Quality;

use super::words::of_quality;
use crate::chart::{Made, need, rules};
use crate::phrase::{
    Condition as C, Conditions, Form, Junction, Kind, Phrase, Phrase::*, Quantifier, Said, Slot as S, Trait as T,
    Traits, Tree, matter,
};
use crate::sense::Word as W;
use crate::weights;

/// Having a measurement made is seldom what is asked, so a test with nothing said of its result costs more.
pub fn having(records: &Tree<Kind>, hint: Option<Topic>, form: Form) -> Option<Made> {
    let is_open = |kind: &Kind| kind.is_tests() && !kind.is_tested() && kind.matters() & matter::CHANGE == 0;
    let is_extreme = |kind: &Kind| kind.pick.is_some() && !kind.is_tested() && kind.is_tests();
    need(!records.any(is_extreme))?;
    let hinted = records.edited(|kind| {
        need(hint != Some(Topic::Medications) || !kind.is_tests() || kind.is_tested())?;
        kind.hint = kind.hint.or(hint);
        Some(())
    })?;
    Some(Condition(Tree::One(Said::Has(hinted)).standing(form)).costing(i32::from(records.any(is_open))))
}

/// After "had" or "with", a verb is the subject's and not the records'.
fn owned(records: &Tree<Kind>, word: W, form: Form) -> Option<Made> {
    need(records.every(|kind| {
        kind.predicate == 0
            || kind.quantifier.is_some()
            || kind.noun.is_none() && kind.name.is_none()
            || kind.pick.is_some()
    }))?;
    let hint = match word {
        W::Had => Some(Topic::Events),
        W::Took | W::On | W::Onset => Some(Topic::Medications),
        _ => None,
    };
    let is_taken = |kind: &Kind| {
        kind.term().is_none_or(|term| term.topic == Topic::Medications || !term.is_recognised || term.found.len() > 1)
    };
    need(hint != Some(Topic::Medications) || records.every(is_taken))?;
    having(records, hint, form)
}

/// "Did not complete and had a rash" denies only the first, and "did not complete or die" may deny both.
pub fn denied(own: &C, form: Form) -> Made {
    let has_denial = matches!(&own.said, Tree::Joined(_, parts) if parts.iter().any(Tree::is_negated));
    let is_wide = own.said.junction() == Some(Junction::Both) || has_denial;
    Condition(own.said.negated().standing(form)).costing(3 * i32::from(is_wide))
}

fn no(made: Made) -> Option<Made> {
    let Condition(own) = made.phrase else { return None };
    // "No history of gout, a high ALT" denies only the first of two unlike things.
    let is_mixed = |records: &Tree<Kind>| {
        records.junction() == Some(Junction::And) && records.any(Kind::is_tests) && !records.every(Kind::is_tests)
    };
    let is_wide = own.said.any(|said| matches!(said, Said::Has(records) if is_mixed(records)));
    Some(Condition(own.said.negated().standing(own.form)).costing(made.cost + 6 * i32::from(is_wide)))
}

/// Says something more of the records that a condition has.
fn of_its_records(own: &C, edit: impl Fn(&mut Kind) -> Option<()>) -> Option<Phrase> {
    let said = own.said.edited(|said| {
        let Said::Has(records) = said else { return None };
        records.leaves_mut().into_iter().try_for_each(&edit)
    })?;
    Some(Condition(said.standing(own.form)))
}

fn hinting(topic: Topic) -> impl Fn(&mut Kind) -> Option<()> {
    move |kind| {
        kind.hint.get_or_insert(topic);
        Some(())
    }
}

fn adding(traits: Traits) -> impl Fn(&mut Kind) -> Option<()> {
    move |kind| {
        kind.add(&traits, true);
        Some(())
    }
}

/// Whether it is a bare test of one of the sponsor's own columns.
pub fn is_sponsors(own: &C) -> bool {
    own.form == Form::Bare && own.said.field().is_some_and(|field| matches!(field, sage_plan::Field::Column(_)))
}

fn has_records(said: &Conditions) -> bool {
    said.any(|said| matches!(said, Said::Has(_)))
}

rules! { here;
    "had rash" [(word @ Had Have Took) {Had Also Be} (Records records)] => owned(records, word, Form::Verb)?;
    "started warfarin" [[Onset] {On Took} (Records records)] => {
        need(records.every(|kind| kind.is_drug() || kind.name.is_none() && kind.home.is_some()))?;
        owned(records, W::Onset, Form::Verb)?
    };
    "with rash" [(word @ With On) (Records records)] => {
        need(word == W::With || records.every(|kind| !kind.is_tests() && !kind.is_implied()))?;
        owned(records, word, Form::Modifier)?
    };
    "whose ALT was high" [[Whose] (Records records)] => {
        having(records, None, Form::Modifier).filter(|_| records.every(|kind| !kind.is_bare()))?
    };
    "who gained 3 kg" [[That] (Records records)] => {
        let is_verb = |kind: &Kind| {
            kind.says(|one| matches!(one, T::Change(_) | T::Shift)) || kind.is_implied() && kind.noun.is_none()
        };
        let is_term = records
            .one()
            .is_some_and(|kind| kind.term().is_some() && kind.traits.is_empty() && !kind.is_drug() && !kind.is_closed);
        let made = having(records, is_term.then_some(Topic::Events), Form::Modifier)
            .filter(|_| is_term || records.every(is_verb))?;
        made.phrase.costing(made.cost + 2 * i32::from(is_term))
    };
    "was rash the only AE" [[Be] (Records records) (Records other)] => {
        let mut kind = records.one()?.clone();
        let own = other.one()?;
        if own.quantifier == Some(Quantifier::Only) && own.is_bare() {
            kind.take_in(own, false, here.catalog)?;
        } else if own.pick.is_some() && own.name.is_none()
            || own.quantifier == Some(Quantifier::Only) && own.term().is_some_and(|term| term.is_class)
        {
            kind = own.clone();
            kind.add_predicate(&Tree::One(T::Named(records.clone().into())));
        } else {
            need(kind.pick.is_some() || kind.quantifier.is_some())?;
            kind.add_predicate(&Tree::One(T::Named(other.clone().into())));
        }
        having(&Tree::One(kind), Some(Topic::Events), Form::Verb)?
    };
    "was rash reported" [[Be] (Records records) [Occurred]] => having(records, Some(Topic::Events), Form::Verb)?;
    "was the ALT high" [[Be] (Records records)] => {
        having(records, None, Form::Verb)
            .filter(|_| records.every(|kind| !kind.traits.is_empty()))
            .map(|made| made.phrase.costing(made.cost + 1))?
    };
    "subjects are smokers" [(Subjects _) [Be] (Records records)] => {
        let term = records.one()?.term().filter(|term| term.found.is_empty() && term.containing.is_empty())?;
        Slot(S::Absent(format!("This study does not record who is \"{}\".", term.name)))
    };
    "it was not in their history" [[It] {Be} [Not] {In Of As} (Records records)] => {
        let same = records
            .edited(|kind| need(kind.home.is_some() && kind.name.replace(crate::phrase::Name::Same).is_none()))?;
        no(having(&same, None, Form::Verb)?)?
    };
    "no rash" [(word @ No Not Never) {Had Have Of} (Records records)] => {
        need(records.every(|kind| !kind.is_bare() || !kind.is_implied()))?;
        let made = no(owned(records, W::With, Form::Modifier)?)?;
        made.phrase.costing(made.cost + i32::from(word == W::Not))
    };
    "rash-free" [(Records records) [Free]] => no(having(records, None, Form::Bare)?)?;
    "had no rash" [(word @ Had Have Took With On) {Had} [No Not] {Of} (Records records)] =>
        no(owned(records, word, if matches!(word, W::With | W::On) { Form::Modifier } else { Form::Verb })?)?;
    "ALT never high" [(Records records) {That Be Had} [Never] {Be Had} (Trait traits)] => {
        let Records(records) = super::records::with_traits(here, records, traits, false)? else { return None };
        no(having(&records, None, Form::Bare)?)?
    };
    "died" [(State said)] => Condition(Tree::One(said.clone()).standing(Form::Verb));
    "were women" [[Be] {Also Still} (Subjects who)] => {
        (!who.described.is_empty()).then(|| Condition(who.whole().standing(Form::Verb)))?
    };
    "were on placebo" [[Be Have Had] {Also} (Condition own)] => Condition(own.said.clone().standing(Form::Verb));
    "with age over 65" [[With Whose On At From Of] (Condition own)] => {
        need(own.form == Form::Bare || own.form == Form::Verb && !has_records(&own.said))?;
        Condition(own.said.clone().standing(Form::Modifier))
    };
    "who had rash" [[That] {Also} (Condition own)] => {
        (own.form == Form::Verb || is_sponsors(own)).then(|| Condition(own.said.clone().standing(Form::Modifier)))?
    };
    "women at baseline" [(Condition own) {At In} [Baseline]] => own.said.describes().then(|| Condition(own.clone()))?;
    "baseline age over 65" [[Baseline] (Condition own)] => {
        (own.form == Form::Bare && own.said.describes()).then(|| Condition(own.clone()))?
    };
    "completed with no rash" [(Condition verb) (Condition own)] => {
        need(verb.form == Form::Verb && own.form == Form::Modifier && !own.said.describes() && !verb.said.describes())?;
        Condition(Tree::Joined(Junction::Both, vec![verb.said.clone(), own.said.clone()]).standing(Form::Verb))
            .costing(!own.said.is_negated())
    };
    "did not complete" [[Not Never] (Condition own)] => {
        // "Did not have no rash" is a slip for one denial, as often as not.
        need(!own.said.is_negated() || !has_records(&own.said))?;
                let Condition(own) =
            of_its_records(own, hinting(Topic::Events)).filter(|_| own.form == Form::Verb).unwrap_or(Condition(own.clone()))
        else {
            return None;
        };
        denied(&own, own.form)
    };
    "non-white" [[Non] (Condition own)] => own.said.one().map(|_| denied(own, own.form))?;
    "without having rash" [[No] (Condition own)] => {
        need(matches!(own.form, Form::Verb | Form::Bare))?;
        denied(own, Form::Modifier)
    };
    "neither died nor completed" [[Neither] (Condition own)] => {
        (own.said.junction() == Some(Junction::Or)).then(|| denied(own, own.form))?
    };
    "both died and had rash" [[Both Either Also] (Condition own)] => Condition(own.clone());
    "only had rash" [[Only] (Condition own)] => {
        of_its_records(own, |kind| need(kind.quantifier.replace(Quantifier::Only).is_none()))?
    };
    "still have rash" [[Still] (Condition own)] => {
        match has_records(&own.said) {
            true => of_its_records(own, |kind| {
                if kind.is_tested() { Some(()) } else { adding(of_quality(here, Quality::Ongoing))(kind) }
            })?,
            false => Condition(own.clone()),
        }
    };
    "later had rash" [(Trait traits) {Comma} (Condition own)] => {
        let is_adverb = |one: &T| {
            matches!(one, T::Later | T::New)
                || [Quality::AnyTime, Quality::BeforeTreatment].iter().any(|own| one.is(*own))
        };
        need(is_adverb(traits.one()?) && own.form == Form::Verb)?;
        match has_records(&own.said) {
            true => of_its_records(own, adding(traits.clone()))?,
            false => Condition(own.clone()),
        }
    };
    "went on to have rash" [[Then] [To] (Condition own)] => {
        of_its_records(own, adding(Tree::One(T::Later))).unwrap_or(Condition(own.clone()))
    };
    "were hospitalised" [(Slot slot)] => {
        let S::Predicate(traits) = slot else { return None };
        need(traits.every(|one| matches!(one, T::Filter(homes, _) if !homes.is_empty())))?;
        let mut kind = Kind { words: here.words.clone(), ..Kind::default() };
        // Of a subject, "were not hospitalised" denies every such event.
        kind.add(&if traits.is_negated() { traits.negated() } else { traits.clone() }, false);
        let made = having(&Tree::One(kind), None, Form::Verb)?;
        if traits.is_negated() { no(made)? } else { made }.phrase.costing(crate::weights::IMPLIED_RECORDS)
    };
    "ileal disease" [(Condition own) [Disorder Status]] => is_sponsors(own).then(|| Condition(own.clone()))?;
    "chemotherapy-naive" [(Condition own) (word @ Free Experienced)] => {
        need(is_sponsors(own) && !own.said.is_negated())?;
        Condition(if word == W::Free { own.said.negated() } else { own.said.clone() }.standing(Form::Bare)).costing(-weights::UNLIKELY)
    };
    "in ileal colitis" [(word @ In For Among With) (Condition own) (Records disease)] => {
        let term = disease.one().filter(|kind| kind.traits.is_empty() && kind.noun.is_none() && !kind.is_drug())?.term()?;
        need(is_sponsors(own) && term.found.is_empty())?;
        Condition(own.said.clone().standing(if word == W::With { Form::Modifier } else { Form::Scope }))
    };
    "died or completed, or both" [(Condition own) {Comma} [Or] [Both]] => {
        (own.said.junction() == Some(Junction::Or)).then(|| Condition(own.clone()))?
    };
    "started with a normal ALT" [[Onset] {Of Study} [With At] (Records records)] => {
        let mut first = records.clone();
        let kind = first.leaves_mut().into_iter().next().filter(|kind| kind.is_tested())?;
        let result = kind
            .traits
            .iter()
            .position(|own| own.any(T::is_result))
            .filter(|_| !kind.says(|one| one.is(Quality::Baseline)));
        result.into_iter().for_each(|place| kind.traits.insert(place, T::quality(Quality::Baseline)));
        having(&first, None, Form::Verb)?
    };
    "chemotherapy before" [(Condition own) [Before]] => is_sponsors(own).then(|| Condition(own.clone()))?;
    "chemotherapy before the study" [(Condition own) (Records earlier)] => {
        let home = here.catalog.dataset(earlier.one().filter(|kind| kind.is_bare())?.home.as_ref()?)?;
        (is_sponsors(own) && home.topic() == Topic::History).then(|| Condition(own.clone()))?
    };
    "chemotherapy previously" [(Condition own) (Trait earlier)] => {
        (earlier.one()?.is(Quality::BeforeTreatment) && is_sponsors(own)).then(|| Condition(own.clone()).costing(1))?
    };
    "previous chemotherapy" [(Trait earlier) {On Took Treated With Had} (Condition own)] => {
        (earlier.one()?.is(Quality::BeforeTreatment) && is_sponsors(own)).then(|| Condition(own.clone()).costing(1))?
    };
    "pretreated with chemotherapy" [[Experienced] {With To} (Condition own)] => is_sponsors(own).then(|| Condition(own.clone()))?;
    "post-chemotherapy" [[After] (Condition own)] => {
        let table = here.catalog.subject_table().filter(|_| is_sponsors(own))?;
        let label = crate::lexicon::column_of(table, own.said.field()?)?.title();
        sage_catalog::values::mentions(label, &["prior", "previous"]).then(|| Condition(own.clone()))?
    };
    "raise the limit to 5"
    [[Increase Decrease Change Compare WhatAbout Shift] [Restriction] {To At} (Amount amount)] => {
        Amount(amount.clone())
    };
    "took warfarin or digoxin but not both" [(word @ Took Had) (Condition own)] => {
        need(own.form == Form::Bare && own.said.junction() == Some(Junction::Both))?;
        let hint = if word == W::Took { Topic::Medications } else { Topic::Events };
        let Condition(own) = of_its_records(own, hinting(hint))? else {
            return None;
        };
        Condition(own.said.standing(Form::Verb)).costing(1)
    };
    "none of their AEs resolved" [[No] [Of] {A} (Records records)] => {
        let mut kind = records
            .one()
            .filter(|kind| kind.noun.is_some() && kind.quantifier.is_none() && kind.count.is_none())?
            .clone();
        let last = kind.traits.pop().filter(|_| !kind.is_bare() || kind.home.is_some())?;
        kind.predicate = 0;
        let (all, some) = (Tree::One(Said::Has(Tree::One(kind))), Tree::One(Said::Has(records.clone())));
        need(last.any(|one| one.plays(&[sage_catalog::Role::Outcome])) || records.one()?.predicate > 0)?;
        Condition(Tree::Joined(Junction::Both, vec![all, some.negated()]).standing(Form::Verb)).costing(-1)
    };
    "not every AE was related" [[Not] (Records records)] => {
        let mut kind =
            records.one().filter(|kind| kind.quantifier == Some(Quantifier::Every) && kind.predicate == 1)?.clone();
        *kind.traits.last_mut()? = kind.traits.last()?.negated();
        kind.quantifier = None;
        having(&Tree::One(kind), None, Form::Verb)?.phrase.costing(-1)
    };
    "did not have no rash" [[Not Never] (Condition own)] => {
        (own.said.is_negated() && has_records(&own.said) && own.form == Form::Verb).then(|| Condition(own.clone()))?
    };
}
