//! What is asked, and what a question says about itself: claims, exceptions to nothing, and second thoughts.

use sage_catalog::Role;
use sage_plan::{ArmBasis, Unit as Counted};

use crate::chart::{need, rules};
use crate::phrase::{Asker as Ask, Head, Idle, Junction, Kind, Noun, Phrase, Phrase::*, Slot as S, Trait as T, Tree};
use crate::sense::{Unit as U, Word as W};

fn asked(asker: Ask, head: Head) -> Phrase {
    Slot(S::Ask(asker, Some(head)))
}

fn counts(asker: Ask) -> bool {
    matches!(asker, Ask::HowMany | Ask::Percent | Ask::Rate)
}

fn is_unit(records: &Tree<Kind>) -> bool {
    records.one().is_some_and(|kind| kind.is_bare() && matches!(kind.noun, Some(Noun::Records | Noun::Episodes)))
}

fn idle(idle: Idle) -> Phrase {
    Slot(S::Idle(idle))
}

rules! { here;
    "how many" [(word @ HowMany Percent Rate Exists Which List Show)] => Asker(match word {
        W::HowMany => Ask::HowMany,
        W::Percent => Ask::Percent,
        W::Rate => Ask::Rate,
        W::Exists => Ask::Exists,
        W::Which => Ask::Which,
        W::List => Ask::List,
        _ => Ask::Show,
    });
    "what was" [[Which] [Be]] => Asker(Ask::What);
    "what percent" [[Which Total In For At As] {Be} (Asker asker)] => {
        (counts(*asker) || *asker == Ask::Which).then_some(Asker(*asker))?
    };
    "show the number" [(Asker first) (Asker second)] => match (first, second) {
        (Ask::Show | Ask::List | Ask::What, other) => Asker(*other),
        (Ask::HowMany, Ask::Percent) => Asker(*second),
        (Ask::Rate, Ask::Rate | Ask::Percent) => Asker(*first),
        _ => return None,
    };
    "number and percent" [(Asker first) (Join _) (Asker second)] => {
        (counts(*first) && counts(*second) && first != second).then_some(Asker(if *first == Ask::HowMany {
            *second
        } else {
            *first
        }))?
    };
    "how many" [(Asker asker)] => Slot(S::Ask(*asker, None));
    "who" [[Who]] => asked(Ask::Which, Head::Subjects(Default::default()));
    "whose ALT was high" [(Condition own)] => {
        need(own.form == crate::phrase::Form::Modifier && own.said.every(|said| matches!(said, crate::phrase::Said::Has(records) if records.every(|kind| kind.predicate > 0))))?;
        asked(Ask::Which, Head::Subjects(crate::phrase::Subjects::who(own.clone()))).costing(1)
    };
    "how many subjects" [(Asker asker) {Of For From} (Subjects who)] => asked(*asker, Head::Subjects(who.clone()));
    "how many AEs" [(Asker asker) {Of For Total} (Records records)] => {
        asked(
            *asker,
            Head::Records(
                Some(records)
                    .filter(|own| {
                        *asker != Ask::HowMany
                            || own.every(|kind| kind.quantifier.is_none() || kind.noun != Some(Noun::Episodes))
                    })?
                    .clone(),
            ),
        )
        .costing(6 * i32::from(records.any(|kind| kind.count.as_ref().is_some_and(|own| own.amount.is_exact()))))
    };
    "how many times" [[HowMany] [Times]] => {
        asked(Ask::HowMany, Head::Records(Kind::noun(Noun::Episodes, None, here.words.clone())))
    };
    "which sites" [(Asker asker) {Of} (Field field)] => asked(*asker, Head::Field(field.clone()));
    "how many different terms" [(Asker asker) {Of} [Different] (Field field)] => {
        asked(*asker, Head::Distinct(Head::Field(field.clone()).into()))
    };
    "how many different medications" [(Asker asker) {Of} [Different] (Records records)] => {
        asked(*asker, Head::Distinct(Head::Records(records.clone()).into()))
    };
    "subject count" [[Subjects] (Asker asker)] => {
        counts(*asker).then(|| asked(*asker, Head::Subjects(Default::default())))?
    };
    "event count" [(Records records) [HowMany]] => asked(Ask::HowMany, Head::Records(records.clone())).costing(1);
    "how many subjects and events" [(Slot slot) [And Comma] {HowMany Of} (Records records)] => {
        need(
            matches!(slot, S::Ask(Ask::HowMany, Some(Head::Subjects(who))) if who.described.is_empty())
                && is_unit(records),
        )?;
        asked(Ask::HowMany, Head::Records(records.clone()))
    };
    "using planned arm" [[Took Considering As WhatAbout] (Field field)] => {
        let bases = [(Role::PlannedArm, ArmBasis::Planned), (Role::ActualArm, ArmBasis::Actual)];
        Slot(S::Basis(bases.into_iter().find(|(role, _)| field.plays(&[*role]))?.1))
    };
    "counting each subject once" [(Slot slot) {Counting Be Only} (Amount times)] => {
        (*slot == S::PerSubject && times.number == 1.0 && times.unit == Some(U::Times))
            .then_some(Slot(S::Counting(Counted::Subjects)))?
    };
    "subjects counted once" [[Subjects] {Be} [Counting] {Only} (Amount times)] =>
        (times.number == 1.0 && times.unit == Some(U::Times)).then_some(Slot(S::Counting(Counted::Subjects)))?;
    "with each subject counted once" [[Counting HowMany With] {Only} (Slot slot)] => {
        matches!(slot, S::Counting(_)).then(|| Slot(slot.clone()))?
    };
    "counting subjects" [[Counting] {Different} [Subjects]] => Slot(S::Counting(Counted::Subjects));
    "counting every episode" [[Counting] {Each} (Records records)] => {
        is_unit(records).then_some(Slot(S::Counting(Counted::Records)))?
    };
    "not subjects" [[Not RatherThan] {HowMany Of Different Only} [Subjects]] => {
        idle(Idle::Rejected(Some(Counted::Subjects)))
    };
    "not events" [[Not RatherThan] {HowMany Of Only} (Records records)] => {
        is_unit(records).then(|| {
            idle(Idle::Rejected(Some(Counted::Records)))
                .costing(2 * i32::from(records.every(|kind| kind.is_implied() && kind.noun == Some(Noun::Records))))
        })?
    };
    "rather than rash" [(word @ RatherThan Not) {Only} (Records _)] => {
        idle(Idle::Rejected(None)).costing(word == W::Not)
    };
    "rather than serious" [(word @ RatherThan Not) {Only} (Trait _)] => {
        idle(Idle::Rejected(None)).costing(word == W::Not)
    };
    "rather than placebo" [(word @ RatherThan Not) {Only} (Subjects _)] => {
        idle(Idle::Rejected(None)).costing(word == W::Not)
    };
    "rather than by sex" [(word @ RatherThan Not) {By} (Field _)] => idle(Idle::Rejected(None)).costing(word == W::Not);
    "rather than the mean" [(word @ RatherThan Not) (Statistics _)] => {
        idle(Idle::Rejected(None)).costing(word == W::Not)
    };
    "including mild" [[Including] (Trait traits)] => match traits.one() {
        Some(one) if one.imputes() => Trait(traits.clone()),
        Some(one) if one.is(sage_plan::Quality::Baseline) => Trait(T::quality(sage_plan::Quality::AnyTime)),
        _ => idle(Idle::Including(Some(traits.clone()))),
    };
    "including mild events" [[Including] {Those Them That} (Records records)] => {
        need(records.every(|kind| kind.name.is_none()))?;
        let traits =
            Tree::Joined(Junction::And, records.leaves().into_iter().flat_map(|kind| kind.traits.clone()).collect());
        idle(Idle::Including(Some(traits)))
    };
    "including those who died" [[Including] (Subjects who)] => {
        (!who.whole().describes()).then(|| idle(Idle::Including(None)))?
    };
    "regardless of severity" [[Regardless] {Of} (Field field)] => Slot(S::Release(Some(field.place.field.clone())));
    "drop the age limit" [[Regardless] (Field field) [Restriction]] => {
        Slot(S::Release(Some(field.place.field.clone())))
    };
    "regardless of severity or causality" [(Slot slot) [Or And Comma] {Of} (Field _)] => {
        matches!(slot, S::Release(_)).then(|| Slot(slot.clone()))?
    };
    "any sex" [[Any Both All Either] (Field field)] => {
        (field.place.is_subject() && !field.is_flag(here.catalog))
            .then(|| Slot(S::Release(Some(field.place.field.clone()))))?
    };
    "whether or not serious" [[Regardless Whether] {Whether Or Not Be It Those Them} (Trait traits)] => {
        idle(Idle::Including(Some(traits.clone()))).costing(1)
    };
    "regardless of whether they completed" [[Regardless] {Of Whether Or Not Those Them Subjects} (Condition _)] => {
        idle(Idle::Including(None))
    };
    "serious or not" [(Trait traits) [Or] [Not]] => idle(Idle::Including(Some(traits.clone())));
    "whether serious or not" [(Slot slot) [Or] [Not]] => {
        matches!(slot, S::Idle(Idle::Including(_))).then(|| Slot(slot.clone()))?
    };
    "20 subjects" [(Amount amount) {Of} (Subjects who)] => {
        amount.is_exact().then(|| Slot(S::Claim(amount.clone(), Some(Head::Subjects(who.clone())))))?
    };
    "20 AEs" [(Amount amount) {Of} (Records records)] => {
        amount.is_exact().then(|| Slot(S::Claim(amount.clone(), Some(Head::Records(records.clone())))))?
    };
    "20" [(Amount amount)] => amount.is_exact().then(|| Slot(S::Claim(amount.clone(), None)).costing(1))?;
    "severe rash, sorry, mild rash"
    [(Records _) {Comma Dash Stop No} [Correction] {Comma Correction} (Records records)] => {
        Records(records.clone()).costing(-1)
    };
    "women, sorry, men" [(Subjects _) {Comma Dash Stop No} [Correction] {Comma Correction} (Subjects who)] => {
        Subjects(who.clone())
    };
    "week 4, sorry, week 12" [(Time _) {Comma Dash Stop No} [Correction] {Comma Correction} (Time when)] => {
        Time(when.clone())
    };
    "which 3 sites" [(Asker asker) (Number n) (Field field)] => {
        asked(*asker, Head::Numbered(*n as u32, Head::Field(field.clone()).into()))
    };
    "which 3 AEs" [(Asker asker) (Number n) (Records records)] => {
        asked(*asker, Head::Numbered(*n as u32, Head::Records(records.clone()).into()))
    };
    "which 3 subjects" [(Asker asker) (Number n) (Subjects who)] => {
        asked(*asker, Head::Numbered(*n as u32, Head::Subjects(who.clone()).into()))
    };
    "those who had both" [[Those Subjects] [That With] {Had Have} [Both]] => idle(Idle::Both);
    "counting only those who had both" [[Counting Considering] {Only} (Slot slot)] => {
        matches!(slot, S::Idle(Idle::Both) | S::PerSubject).then(|| Slot(slot.clone()))?
    };
    "counting only serious events" [[Counting Considering] {Only} (Records records)] => {
        (!is_unit(records)).then_some(Slot(S::Only(
            Records(records.changed(|kind| kind.quantifier = None))
                .into(),
        )))?
    };
    "counting only after day 30" [[Counting Considering] {Only} (Trait traits)] => {
        Slot(S::Only(Trait(traits.clone()).into()))
    };
    "in any order" [[AnyOrder]] => idle(Idle::Both);
    "not necessarily on the same day" [[NotNeeded] {On At In} [Together]] => idle(Idle::Both);
    "whether or not related" [[NotNeeded] {Be It Those Them} (Trait traits)] => {
        idle(Idle::Including(Some(traits.clone())))
    };
    "whether or not they died" [[NotNeeded] {Them Subjects} (Condition _)] => idle(Idle::Including(None));
    "baseline included" [(Trait traits) [Inclusive]] => {
        traits
            .every(|one| one.is(sage_plan::Quality::Baseline))
            .then(|| Trait(T::quality(sage_plan::Quality::AnyTime)))?
    };
    "counts only," [(Asker asker) [Only] [Stop Comma]] => counts(*asker).then_some(Slot(S::Ask(*asker, None)))?;
    "just the counts," [[Only] (Asker asker) [Stop Comma]] => Slot(S::Ask(*asker, None));
    "no subjects" [[No] (Subjects who)] => {
        who.has_noun.then(|| Slot(S::Claim(Default::default(), Some(Head::Subjects(who.clone())))))?
    };
    "no confidence intervals" [[No Not] {Took For} (Slot slot)] => {
        matches!(slot, S::Method(_)).then(|| idle(Idle::Including(None)))?
    };
    "subject IDs" [[Subjects] [List]] => asked(Ask::List, Head::Subjects(Default::default()));
    "do not use LOCF values" [[Not No] {Considering Took} (Records records)] => {
        need(
            records.one()?.is_implied()
                && matches!(&records.one()?.traits[..], [only] if only.every(T::imputes)),
        )?;
        Trait(crate::grammar::words::of_quality(here, sage_plan::Quality::Observed)).costing(-2)
    };
    "the actual number" [[Actual Yes] (Asker asker)] => counts(*asker).then_some(Asker(*asker))?;
    "of all TEAEs" [(word @ Among Of) {All} (Records records)] => {
        need(
            (word == W::Among || here.words.start == 0)
                && records.every(|kind| kind.noun.is_some() && kind.count.is_none() && kind.quantifier.is_none()),
        )?;
        asked(Ask::What, Head::Records(records.clone()))
    };
    "I said severe but meant" [[Says] (Trait _) {Comma But} [Correction]] => Word(W::Correction);
    "I said rash but meant" [[Says] (Records _) {Comma But} [Correction]] => Word(W::Correction);
    ", no subjects" [[Comma] [No] [Subjects]] => idle(Idle::Rejected(Some(Counted::Subjects)));
    "distinct USUBJID" [[Different] (Field field)] => {
        field.plays(&[Role::SubjectId]).then(|| asked(Ask::HowMany, Head::Subjects(Default::default())))?
    };
    "distinct subject IDs" [[Different] [List]] => asked(Ask::HowMany, Head::Subjects(Default::default()));
    "in 40% of subjects" [[In Occurred By] {In By} (Slot slot)] => {
        matches!(slot, S::Claim(_, Some(Head::Subjects(_)))).then(|| Slot(slot.clone()))?
    };
    "do not split by arm" [[Not No] {Took To Distribution Separately} (Grouping splits)] => {
        let [crate::phrase::Split::Field(field)] = splits.as_slice() else { return None };
        Slot(S::Release(Some(field.place.field.clone())))
    };
    "no need for quartiles" [[No] {Took For} (Statistics _)] => idle(Idle::Including(None)).costing(2);
    ", not changes" [[Comma] [Not] (Change change)] => {
        (change.sign.is_none() && change.amount.is_none()).then(|| idle(Idle::Including(None)).costing(2))?
    };
    "whether or not at the same visit"
    [[Regardless NotNeeded] {Of Whether Or Not Them Those Occurred At On} [Together]] => {
        idle(Idle::Both)
    };
    "rather than each subject" [[RatherThan Not] (Slot slot)] => {
        (*slot == S::PerSubject).then(|| idle(Idle::Rejected(Some(Counted::Subjects))))?
    };
    "there were no cases of rash" [[Exists Be] [No] (Records records)] => {
        Slot(S::Claim(Default::default(), Some(Head::Records(records.clone())))).costing(-2)
    };
    "as 81% vs 70%" [[As Be] (Amount amount) {Versus And} (Amount other)] => {
        (amount.is_exact() && other.is_exact()).then(|| Slot(S::Claim(amount.clone(), None)).costing(-2))?
    };
    "was 30 days" [[As Be] (Amount amount)] => {
        amount.is_exact().then(|| Slot(S::Claim(amount.clone(), None)).costing(-1))?
    };
    "drop the restriction to women" [[Regardless] [Restriction] {To On Of} (Subjects who)] => {
        Slot(S::Release(Some(who.whole().field()?.clone())))
    };
    "events and how many censored" [(Records events) (Join _) {A HowMany Of Be Subjects} (Trait traits)] => {
        (is_unit(events) && traits.one()?.is(sage_plan::Quality::Censored)).then_some(Word(W::Survival).costing(-2))?
    };
    "did any of them" [(Asker asker) [Of] (Subjects who)] => {
        (*asker == Ask::Exists && who.is_pronoun).then(|| asked(*asker, Head::Subjects(who.clone())).costing(-1))?
    };
    "the ones who" [[One] [Who]] => asked(Ask::Which, Head::Subjects(Default::default()));
    "counting every episode and not just the first" [(Slot slot) {And Comma} [Not] {Only A} [First]] => {
        (*slot == S::Counting(Counted::Records)).then(|| Slot(slot.clone()))?
    };
    "mild ones count too" [(Records records) {Be} [Counting Including] [Also]] => {
        need(records.every(|kind| kind.name.is_none() && !kind.traits.is_empty()))?;
        let traits = records.leaves().into_iter().flat_map(|kind| kind.traits.clone()).collect();
        idle(Idle::Including(Some(Tree::Joined(Junction::And, traits)))).costing(-crate::weights::PHRASE)
    };
}
