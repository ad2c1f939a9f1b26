//! Tests, intervals and models: what they compare, and what they adjust for.

use sage_catalog::Role;
use sage_plan::{Having, Method, Op as O, Tally};

use crate::chart::{need, rules};
use crate::phrase::{Covariate, Kind, Phrase, Phrase::*, Said, Slot as S, Subjects as Who};
use crate::sense::{Unit as U, Word as W};

fn control(who: &Who) -> Option<Phrase> {
    who.whole().arms().map(|_| Slot(S::Control(who.whole())))
}

fn is_method(slot: &S) -> bool {
    matches!(slot, S::Method(_))
}

rules! { here;
    "95% CI" [(Amount level) (Slot slot)] => {
        need(
            *slot == S::Method(Method::Interval)
                && level.is_exact()
                && level.unit.as_ref().is_none_or(|unit| *unit == U::Percent),
        )?;
        Slot(if level.number == 95.0 { slot.clone() } else { level.unit.as_ref().map(|_| S::Beyond)? })
    };
    "using a t test" [[Took By Including Considering From] (Slot slot)] => is_method(slot).then(|| Slot(slot.clone()))?;
    "risk difference over 5" [(Slot slot) {Of Be} (Amount amount)] => {
        let tally = match slot {
            S::Method(Method::RiskDifference) => Tally::RiskDifference,
            _ => (*slot == S::Method(Method::Compare) && amount.number < 1.0).then_some(Tally::PValue)?,
        };
        need(matches!(amount.unit, None | Some(U::Percent | U::Plain)))?;
        Slot(S::Having(Having::new(tally, amount.op.filter(|op| *op != O::Equal)?, amount.number), None))
    };
    "versus placebo" [[Versus] {On In With To Among For} (Subjects who)] => {
        (!who.described.is_empty()).then(|| Slot(S::Against(who.whole())))?
    };
    "from placebo" [(word @ From To Above Minus Differs) (Subjects who)] => {
        who.whole().arms().map(|_| {
            Slot(S::Reference(who.whole()))
                .costing(if matches!(word, crate::sense::Word::To | crate::sense::Word::Above) { 1 } else { -2 })
        })?
    };
    "between placebo and Zorvex" [[Between] (Subjects who)] => who.whole().junction().map(|_| Subjects(who.clone()))?;
    "placebo as the reference" [(Subjects who) [AsControl]] => control(who)?;
    "reference is placebo" [[ControlIs] (Subjects who)] => control(who)?;
    "using placebo as the reference" [[Took Considering] (Slot slot)] => {
        matches!(slot, S::Control(_)).then(|| Slot(slot.clone()))?
    };
    "versus with rash" [[Versus] (Condition own)] => {
        own.said.every(|said| !matches!(said, Said::Arms(..))).then(|| Slot(S::Against(own.said.clone())).costing(1))?
    };
    "age" [(Field field)] => {
        need(field.place.is_subject() || field.plays(&[Role::Baseline]))?;
        Covariates(vec![match () {
            () if field.is_arm() => Covariate::Treatment,
            () if field.place.is_subject() => Covariate::Subject(field.place.field.clone()),
            () => Covariate::Baseline(None),
        }])
    };
    "treatment" [(word @ Treatment Baseline)] => {
        Covariates(vec![if word == W::Baseline { Covariate::Baseline(None) } else { Covariate::Treatment }])
    };
    "baseline value" [(Records records)] => {
        let is_baseline = |kind: &&Kind| kind.traits == [crate::phrase::Trait::quality(sage_plan::Quality::Baseline)];
        let kind = records.one().filter(is_baseline).filter(|kind| kind.is_tests() || kind.is_implied())?;
        Covariates(vec![Covariate::Baseline(kind.is_tests().then(|| records.clone()))]).costing(1)
    };
    "age and sex" [(Covariates first) [And Comma Dash] {And} (Covariates rest)] => {
        (first.len() == 1).then(|| Covariates([first.clone(), rest.clone()].concat()))?
    };
    "adjusting for age" [[Adjusting] {Stop Of} (Covariates own)] => Slot(S::Adjusted(own.clone()));
    "age as a covariate" [(Covariates own) [AsCovariates]] => Slot(S::Adjusted(own.clone()));
    "treatment and baseline" [(Covariates own)] => {
        need(own.len() > 1 && own.iter().any(|one| matches!(one, Covariate::Treatment | Covariate::Baseline(None))))?;
        Slot(S::Adjusted(own.clone())).costing(3)
    };
    "on treatment, age and baseline" [(Trait treatment) [Comma And] (Covariates own)] => {
        treatment.one()?.is(sage_plan::Quality::OnTreatment).then(|| Slot(S::Adjusted(own.clone())).costing(-2))?
    };
}
