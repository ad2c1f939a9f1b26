//! Tests, intervals and models: what they compare, and what they adjust for.

use sage_catalog::Role;
use sage_plan::{Exit, Having, Method, Op as O, Statistic, Tally};

use crate::chart::{need, rules};
use crate::phrase::{
    Amount as A, Anchor as From, Covariate, Idle, Kind, Phrase, Phrase::*, Said, Slot as S, Subjects as Who,
};
use crate::sense::{Unit as U, Word as W};

fn control(who: &Who) -> Option<Phrase> {
    who.whole().arms().map(|_| Slot(S::Control(who.whole())))
}

fn by_subject(here: &crate::chart::Here, field: &sage_plan::Field) -> crate::phrase::Split {
    crate::phrase::Split::Field(crate::phrase::Attribute::new(
        crate::sense::Place::subject(field.clone()),
        here.words.clone(),
    ))
}

fn is_method(slot: &S) -> bool {
    matches!(slot, S::Method(_) | S::Variant(..) | S::Level(_))
}

fn level(amount: &A) -> Option<Phrase> {
    need(amount.is_exact() && amount.unit.as_ref().is_none_or(|unit| *unit == U::Percent))?;
    need(amount.number >= if amount.unit.is_some() { 50.0 } else { 80.0 } && amount.number < 100.0)?;
    Some(Slot(if amount.number == 95.0 { S::Method(Method::Interval) } else { S::Level(amount.number) }))
}

fn percentile(number: f64) -> Option<Statistic> {
    match number {
        25.0 | 75.0 => Some(Statistic::Quartiles),
        50.0 => Some(Statistic::Median),
        _ => Statistic::percentile(number),
    }
}

fn origin(from: &From) -> Option<Phrase> {
    let From::Date(role @ (Role::FirstDose | Role::RandomizationDate)) = from else { return None };
    Some(Slot(S::Origin(*role)))
}

fn is_censoring(traits: &crate::phrase::Traits) -> bool {
    traits.one().is_some_and(|one| one.is(sage_plan::Quality::Censored))
}

rules! { here;
    "95% CI" [(Amount amount) {Incidental} (Slot slot)] => level(amount).filter(|_| *slot == S::Method(Method::Interval))?;
    "90% Wald" [(Amount amount) (Slot slot)] => {
        let S::Variant(variant, None) = slot else { return None };
        level(amount).map(|_| Slot(S::Variant(*variant, Some(amount.number))))?
    };
    "90% confidence" [(Amount amount) [Confidence]] => level(amount)?;
    "confidence level of 90%" [[Confidence] {Of At To Be} (Amount amount)] => level(amount)?;
    "CI at 90%" [(Slot slot) [At Of Be] (Amount amount)] => level(amount).filter(|_| *slot == S::Method(Method::Interval))?;
    "90th percentile" [(Number number) [Percentile]] => Statistics(vec![percentile(*number)?]);
    "percentile 90" [[Percentile] (Number number)] => Statistics(vec![percentile(*number)?]);
    "10th and 90th percentiles" [(Number number) [And Comma] {And} (Statistics rest)] => {
        need(rest[0].percent().is_some() || matches!(rest[0], Statistic::Quartiles | Statistic::Median))?;
        Statistics([vec![percentile(*number)?], rest.clone()].concat())
    };
    "using a t test" [[Took By Including Considering From] (Slot slot)] => is_method(slot).then(|| Slot(slot.clone()))?;
    "MMRM to" [(Slot slot) [To]] => (matches!(slot, S::Method(own) if own.is_model()) || matches!(slot, S::Variant(..))).then(|| Slot(slot.clone()).costing(1))?;
    "Spearman between" [(Slot slot) [Between To]] => matches!(slot, S::Method(own) if own.correlates()).then(|| Slot(slot.clone()))?;
    "censored at study end for those without one" [(Slot slot) {For Whether} [Subjects Those] {That With Be} [No Not Never] {Had Have A Any} [One It Event]] => {
        matches!(slot, S::Censored(..)).then(|| Slot(slot.clone()))?
    };
    "those without one are censored at study end" [[Subjects Those] {That With Be} [No Not Never] {Had Have A Any} [One It Event] {Be} (Slot slot)] => {
        matches!(slot, S::Censored(..)).then(|| Slot(slot.clone()))?
    };
    "stratified by arm" [[Stratified] (Grouping splits)] => Grouping(splits.clone());
    "stratified by sex" [[Stratified] {By On For With Stop Of Be Both} (Covariates own)] => {
        (!own.contains(&Covariate::Treatment)).then(|| Slot(S::Strata(own.clone())))?
    };
    "sex as strata" [(Covariates own) [AsStrata]] => Slot(S::Strata(own.clone()));
    "sex-stratified" [(Covariates own) {Dash} [Stratified]] => (!own.contains(&Covariate::Treatment)).then(|| Slot(S::Strata(own.clone())).costing(2))?;
    "across the randomisation strata" [[By Within Above On With Took Considering Both] {A Both} (Covariates own)] => {
        (*own == [Covariate::Randomisation]).then(|| Slot(S::Strata(own.clone())))?
    };
    "across the sex strata" [[By Within Above] (Covariates own) [Stratified]] => Slot(S::Strata(own.clone()));
    "both stratification factors" [[Both] (Covariates own)] => (*own == [Covariate::Randomisation]).then(|| Covariates(own.clone()))?;
    "two stratification factors" [(Number count) (Covariates own)] => {
        (*own == [Covariate::Randomisation] && *count > 1.0).then(|| Covariates(own.clone()))?
    };
    "randomisation strata" [[RandomisationStrata]] => Covariates(vec![Covariate::Randomisation]);
    "each of the two subgroups" [[Each] {Of} (Number _) [Subgroups Status Subjects]] => Word(W::Each);
    "sex subgroups" [(Covariates own) [Subgroups]] => {
        let split = |one: &Covariate| if let Covariate::Subject(field) = one { Some(by_subject(here, field)) } else { None };
        Grouping(own.iter().map(split).collect::<Option<_>>()?).costing(1)
    };
    "censored at the end of study" [(Trait traits) {Be A Subjects Those Them Other Why All That With No Not Had Have It One Event Any Their At On} [StudyEnd]] => {
        is_censoring(traits).then_some(Slot(S::Censored(Exit::Study, 0.0)))?
    };
    "censored at last dose" [(Trait traits) {Be A Subjects Those Them Other Why All That With No Not Had Have It One Event Any Their At On} (Field field)] => {
        (is_censoring(traits) && field.plays(&[Role::LastDose])).then_some(Slot(S::Censored(Exit::Treatment, 0.0)))?
    };
    "censored 30 days after last dose" [(Trait traits) {Be A Subjects Those Them Other All At} (Amount days) [After] {Their} (Field field)] => {
        need(is_censoring(traits) && field.plays(&[Role::LastDose]) && days.is_exact())?;
        Slot(S::Censored(Exit::Treatment, days.days()?))
    };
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
    "age and sex" [(Covariates first) [And Comma Dash Times] {And} (Covariates rest)] => {
        (first.len() == 1).then(|| Covariates([first.clone(), rest.clone()].concat()))?
    };
    "age sex" [(Covariates first) (Covariates rest)] => {
        need(first.len() == 1 && [first, rest].iter().all(|own| matches!(own[0], Covariate::Subject(_))) && first[0] != rest[0])?;
        Covariates([first.clone(), rest.clone()].concat()).costing(2)
    };
    "with age and sex" [[With] (Covariates own)] => {
        let is_flag = |one: &Covariate| matches!(one, Covariate::Subject(field) if matches!(by_subject(here, field), crate::phrase::Split::Field(field) if field.is_flag(here.catalog)));
        (own.len() > 1 && !own.iter().all(is_flag)).then(|| Slot(S::Added(own.clone())).costing(2))?
    };
    "Zorvex minus placebo" [(Condition first) [Minus] (Condition second)] => {
        first.said.arms().and(second.said.arms())?;
        Condition(first.said.joined(crate::phrase::Junction::Versus, &second.said)?.standing(first.form)).costing(-1)
    };
    "other reasons censored" [[Other] {Why Subjects Be} (Trait traits)] => is_censoring(traits).then_some(Slot(S::Idle(Idle::Including(None))))?;
    "censoring the other reasons" [(Trait traits) [Other] [Why Subjects]] => is_censoring(traits).then_some(Slot(S::Idle(Idle::Including(None))))?;
    "death included" [(State said) [Inclusive]] => {
        matches!(said, Said::Ending(own) if own.way == crate::phrase::Way::Died).then_some(Slot(S::Idle(Idle::Including(None))))?
    };
    "region added" [(Covariates own) [Including]] => Slot(S::Added(own.clone())).costing(2);
    "add age to" [(Slot slot) [To]] => matches!(slot, S::Added(_) | S::Adjusted(_)).then(|| Slot(slot.clone()))?;
    "beats placebo" [[Beats Above] {It On} (Subjects who)] => who.whole().arms().map(|_| Slot(S::Reference(who.whole())))?;
    "including age" [[Including] (Covariates own)] => {
        (!own.contains(&Covariate::Baseline(None)) || own.len() > 1).then(|| Slot(S::Added(own.clone())).costing(2))?
    };
    "everyone else censored at study end" [[Other] {Subjects Be} (Slot slot)] => matches!(slot, S::Censored(..)).then(|| Slot(slot.clone()))?;
    "time from randomization to" [[Visits] [From OnOrAfter] (Anchor from) [To OnOrBefore]] => origin(from)?.costing(-1);
    "days from first dose to" [(Unit unit) [From OnOrAfter] (Anchor from) [To OnOrBefore]] => {
        origin(from).filter(|_| *unit == U::Time(sage_plan::TimeUnit::Days))?
    };
    "from first dose to" [[From] (Anchor from) [To OnOrBefore]] => origin(from)?.costing(2);
    "from randomization" [[From] (Anchor from)] => origin(from)?.costing(2);
    "rises with dose" [[Increase Decrease Trend] {With By Above In Each} [Dose]] => Slot(S::Method(Method::Trend)).costing(-1);
    "trend test across doses" [(Slot slot) [With By Above In] [Dose]] => (*slot == S::Method(Method::Trend)).then(|| Slot(slot.clone()))?;
    "how many percentage points" [[HowMany In] [Points]] => Slot(S::Method(Method::RiskDifference));
    "after adjusting for age" [[After Whose Whether That Both All Took Considering] {It Be Also} (Slot slot)] => matches!(slot, S::Adjusted(_) | S::Added(_) | S::Strata(_)).then(|| Slot(slot.clone()))?;
    "adjusting for age" [[Adjusting Covariate] {For By On With Stop Be Of Both Also} (Covariates own)] => Slot(S::Adjusted(own.clone()));
    "when age is adjusted for" [[Whether While With Whose] (Covariates own) [AsCovariates]] => Slot(S::Adjusted(own.clone())).costing(-1);
    "age in the model" [(Covariates own) {Including Be} [AsCovariates]] => Slot(S::Adjusted(own.clone()));
    "age as a covariate" [(Covariates own) {In Including Be} [As Be] [Covariate]] => Slot(S::Adjusted(own.clone()));
    "treatment and baseline" [(Covariates own)] => {
        need(own.len() > 1 && own.iter().any(|one| matches!(one, Covariate::Treatment | Covariate::Baseline(None))))?;
        Slot(S::Adjusted(own.clone())).costing(3)
    };
    "on treatment, age and baseline" [(Trait treatment) [Comma And] (Covariates own)] => {
        treatment.one()?.is(sage_plan::Quality::OnTreatment).then(|| Slot(S::Adjusted([vec![Covariate::Treatment], own.clone()].concat())).costing(-2))?
    };
}
