//! Missing results: who lacks one, what stands in for it, and who has one.

use sage_plan::Quality;

use super::words::of_quality;
use crate::chart::{Here, Made, need, rules};
use crate::phrase::{Form, Noun, Phrase, Phrase::*, Records as Kinds, Said, Slot as S, Trait as T, Traits, Tree, When};
use crate::sense::Word as W;
use crate::weights;

fn is_visit(traits: &Traits) -> bool {
    matches!(traits.one(), Some(T::Time(When::At(moments), _)) if moments.len() == 1)
}

/// The visit, if any, of "a week 4 result" or "an assessment".
fn bare_result(records: &Kinds) -> Option<Option<Traits>> {
    let kind =
        records.one().filter(|kind| kind.is_implied() && matches!(kind.noun, Some(Noun::Records | Noun::Visits)))?;
    need(kind.count.is_none() && kind.pick.is_none() && kind.quantifier.is_none())?;
    let said = Vec::from_iter(kind.traits.iter().filter(|own| !own.every(|one| one.is(Quality::Observed))));
    (said.len() < 2 && said.iter().all(|own| is_visit(own))).then(|| said.first().copied().cloned())
}

/// A result that was imputed is still missing.
fn missing(here: &Here, records: &Kinds) -> Option<Made> {
    let is_open = |kind: &crate::phrase::Kind| !kind.is_tested() && kind.count.is_none() && kind.quantifier.is_none();
    need(records.one().is_some_and(|kind| kind.is_tests() && is_open(kind)))?;
    let observed = records.changed(|kind| kind.add(&of_quality(here, Quality::Observed), false));
    Some(Condition(Tree::One(Said::Has(observed)).negated().standing(Form::Modifier)).costing(-1))
}

fn carried(here: &Here, what: W) -> Traits {
    of_quality(here, if what == W::Last { Quality::LastCarried } else { Quality::BaselineCarried })
}

/// A way of imputing, at the visit that those who are missing are said to have missed.
fn instead(who: &S, way: &Traits) -> Option<Made> {
    let S::Unobserved(visit) = who else { return None };
    need(way.every(T::imputes))?;
    Some(Trait(Tree::all([way].into_iter().chain(visit).cloned().collect())).costing(-weights::PHRASE))
}

fn assessed(visit: Option<Traits>) -> Made {
    Slot(S::Assessed(visit)).costing(-weights::PHRASE)
}

fn unobserved(slot: &S) -> Option<Phrase> {
    matches!(slot, S::Unobserved(_)).then(|| Slot(slot.clone()))
}

rules! { here;
    "missing ALT" [[Missing] {Of For} (Records records)] => missing(here, records)?;
    "ALT is missing" [(Records records) {Be} [Missing]] => missing(here, records)?;

    "missing" [[Missing]] => Slot(S::Unobserved(None));
    "no week 4 result" [[No Missing] (Records records)] => Slot(S::Unobserved(bare_result(records)?));
    "did not have a result" [[Not] {Have Had} (Records records)] => Slot(S::Unobserved(bare_result(records)?));
    "not seen" [[Not Never] [Evaluated]] => Slot(S::Unobserved(None));
    "missing at week 4" [(Slot who) (Trait visit)] => {
        (*who == S::Unobserved(None) && is_visit(visit)).then(|| Slot(S::Unobserved(Some(visit.clone()))))?
    };
    "missing subjects" [(Slot who) [Subjects]] => unobserved(who)?;
    "dropouts and other missing values" [[Discontinued] [And Or] {Other Any All} (Slot who)] => unobserved(who)?;
    "no result at that visit" [(Slot who) [At For] [It] [Visits]] => unobserved(who)?;
    "anyone who is missing" [[Subjects Those That Any All] {Subjects That With Be Had Have A} (Slot who)] => unobserved(who)?;

    "carry the last value forward" [[Carrying] {Their Subjects Each} (what @ Last Baseline) {Records Evaluated} [Forward]] => Trait(carried(here, what)).costing(-weights::PHRASE);
    "carrying forward baseline" [[Carrying] [Forward] {Their} (what @ Last Baseline)] => Trait(carried(here, what)).costing(-weights::PHRASE);
    "baseline value carried forward" [(what @ Last Baseline) {Records Evaluated Be} [Carrying] [Forward]] => Trait(carried(here, what)).costing(-weights::PHRASE);
    "last post-baseline" [[Last] (Trait later)] => later.one()?.is(Quality::PostBaseline).then_some(Word(W::Last).costing(2))?;
    "last ALT is carried forward" [(Records records) {Be} [Carrying] [Forward]] => {
        let mut kind = records.one().filter(|kind| kind.is_tests() && kind.pick == Some(sage_plan::Pick::Last))?.clone();
        kind.traits.retain(|own| !own.every(|one| one.is(Quality::Observed)));
        kind.add(&carried(here, W::Last), false);
        Records(Tree::One(crate::phrase::Kind { pick: None, ..kind })).costing(-weights::PHRASE)
    };
    "carried forward" [[Carrying] [Forward]] => Trait(carried(here, W::Last)).costing(weights::LINK);
    "LOCF values" [(Trait way) [Records Imputing]] => way.every(T::imputes).then(|| Trait(way.clone()).costing(1))?;
    "without any imputation" [[No] {Any} [Imputing]] => Trait(of_quality(here, Quality::Observed)).costing(1);
    "by LOCF" [[By Took] (Trait way)] => way.every(T::imputes).then(|| Trait(way.clone()))?;
    "imputed by LOCF" [[Imputing] {With By Took Considering As} (Trait way)] => way.every(T::imputes).then(|| Trait(way.clone()))?;
    "missing values imputed by LOCF" [(Slot who) {Be Had Have Imputing With By Took As Considering Their} (Trait way)] => instead(who, way)?;
    "LOCF for missing values" [(Trait way) [For Of In Imputing Whose] (Slot who)] => instead(who, way)?;
    "missing values filled with the last result" [(Slot who) {Be Imputing} [With By Imputing] {Their Subjects} (what @ Last Baseline) {Evaluated} [Records One]] => instead(who, &carried(here, what))?;
    "missing values replaced by baseline" [(Slot who) {Be} [Imputing] {With By Their Subjects} [Baseline]] => {
        instead(who, &carried(here, W::Baseline))?
    };
    "LOCF for anyone with no week 4 ALT" [(Trait way) [For] {Subjects Those That With Be Have Had} [No Missing] (Records records)] => {
        need(way.every(T::imputes) && records.every(|kind| kind.is_tests() && !kind.is_tested()))?;
        Records(records.changed(|kind| kind.add(way, false))).costing(-weights::PHRASE)
    };
    "anyone with no week 4 ALT is given baseline" [[Whether Subjects Those] {Subjects Those That With Be Have Had} [No Missing] (Records records) {Be} [Imputing] {With By Their} [Baseline]] => {
        need(records.every(|kind| kind.is_tests() && !kind.is_tested()))?;
        Records(records.changed(|kind| kind.add(&carried(here, W::Baseline), false))).costing(-2 * weights::PHRASE)
    };
    "missing counts as a failure" [(Slot who) {Be Imputing Counting} [As Be Imputing] {A} [Failure]] => {
        instead(who, &of_quality(here, Quality::NonResponder))?
    };
    "dropouts as failures" [[Discontinued] {Subjects Be Imputing Counting} [As] {A} [Failure]] => {
        instead(&S::Unobserved(None), &of_quality(here, Quality::NonResponder))?
    };
    "LOCF for dropouts" [(Trait way) [For] {Subjects Those That} [Discontinued]] => instead(&S::Unobserved(None), way)?;
    "treating missing as failure" [[Imputing Whether Whose] {Took Considering} (Trait way)] => {
        way.any(T::imputes).then(|| Trait(way.clone()))?
    };

    "only with observed cases" [[Only Took Considering With On Among In] {Only With Took For} (Trait way)] => {
        way.every(|one| one.is(Quality::Observed)).then(|| Trait(way.clone()))?
    };
    "observed cases only" [(Trait way) [Only]] => way.every(|one| one.is(Quality::Observed)).then(|| Trait(way.clone()))?;

    "with a week 4 result" [[With] (Records records)] => assessed(Some(bare_result(records)??)).phrase.costing(-1);
    "those with no result are left out" [(Slot who) {Be} [Excluded]] => {
        let S::Unobserved(visit) = who else { return None };
        assessed(visit.clone())
    };
    "those assessed" [[Subjects Those] {That Be Had Have Actual} [Evaluated]] => assessed(None);
    "assessed subjects" [[Evaluated] [Subjects]] => assessed(None).phrase;
    "subjects with a week 4 result" [[Subjects Those] {That Actual} [With Had Have] (Records records)] => assessed(bare_result(records)?);
    "those assessed at week 4" [(Slot who) (Trait visit)] => {
        (*who == S::Assessed(None) && is_visit(visit)).then(|| Slot(S::Assessed(Some(visit.clone()))))?
    };
    "those assessed at that visit" [(Slot who) [At For] [It] [Visits]] => matches!(who, S::Assessed(_)).then(|| Slot(who.clone()))?;
    "among those assessed" [[Among In For Of Considering Counting Took Only Whether Denominator] {Only To On Be} (Slot who)] => {
        matches!(who, S::Assessed(_)).then(|| Slot(who.clone()))?
    };
    "assessed or not" [[Evaluated] [Or] [Not]] => Slot(S::Idle(crate::phrase::Idle::Including(None)));
    "those assessed only" [(Slot who) [Only]] => matches!(who, S::Assessed(_)).then(|| Slot(who.clone()))?;
    "leaving out those with no result" [[Except] (Slot who)] => {
        let S::Unobserved(visit) = who else { return None };
        assessed(visit.clone())
    };
}
