//! Groups of subjects, and who is in the denominator.

use sage_catalog::Role;
use sage_plan::Field as F;

use super::conditions::{denied, having};
use crate::chart::{Made, need, rules};
use crate::phrase::{Condition as C, Form, Junction, Phrase, Phrase::*, Said, Subjects as Who, Tree};
use crate::sense::Word as W;

fn noun() -> Who {
    Who { has_noun: true, ..Who::default() }
}

fn leading(own: C, who: &Who) -> Option<Phrase> {
    need(!who.is_pronoun)?;
    Some(Subjects(Who { described: [vec![own], who.described.clone()].concat(), ..who.clone() }))
}

/// Two outcomes in a row are one clause, and not a subgroup and then a count.
fn trailing(who: &Who, own: &C, is_pronoun: bool) -> Option<Made> {
    need(own.form != Form::Verb)?;
    let follows_clause = who.described.last().is_some_and(|last| last.form == Form::Modifier && !last.said.describes());
    let described = [who.described.clone(), vec![own.clone()]].concat();
    Some(
        Subjects(Who { described, is_pronoun: is_pronoun || who.is_known, ..who.clone() })
            .costing(follows_clause && own.said.is_negated()),
    )
}

fn made_subjects(made: Made) -> Option<Made> {
    let Condition(own) = made.phrase else { return None };
    Some(Subjects(Who { described: vec![own], ..noun() }).costing(made.cost))
}

fn scope(said: crate::phrase::Conditions) -> Phrase {
    Condition(said.standing(Form::Scope))
}

fn versus_the_rest(said: &crate::phrase::Conditions) -> Option<crate::phrase::Conditions> {
    need(said.junction() != Some(Junction::Versus) && !said.leaves().is_empty())?;
    Some(Tree::Joined(Junction::Versus, vec![said.clone(), said.negated()]))
}

rules! { here;
    "subjects" [[Subjects]] => Subjects(noun());
    "those" [(word @ Those Them)] => Subjects(Who { is_pronoun: true, is_known: word == W::Them, ..Who::default() });
    "those subjects" [(word @ Those Them) [Subjects]] => {
        Subjects(Who { is_pronoun: true, is_known: word == W::Them, ..noun() })
    };
    "women" [(Condition own)] => (own.form == Form::Bare).then(|| Subjects(Who::who(own.clone())))?;
    "dropouts" [(State said)] => Subjects(Who::who(Tree::One(said.clone()).standing(Form::Bare)));
    "placebo subjects" [(Condition own) (Subjects who)] => {
        leading(own.clone(), who).filter(|_| own.form == Form::Bare && (who.has_noun || who.whole().describes()))?
    };
    "treated subjects" [(State said) (Subjects who)] => {
        leading(Tree::One(said.clone()).standing(Form::Bare), who)
            .filter(|_| who.has_noun || who.whole().describes())?
    };
    "non-completers" [[Non] (State said)] => Subjects(Who::who(Tree::One(said.clone()).negated().standing(Form::Bare)));
    "gout patients" [(Records records) [Subjects]] => {
        need(records.every(|kind| {
            kind.name.is_some()
                && !kind.says(|one| {
                    matches!(one, crate::phrase::Trait::Any(_) | crate::phrase::Trait::Time(..)) && !kind.is_tests()
                })
        }))?;
        let made = made_subjects(having(records, None, Form::Bare)?)?;
        made.phrase.costing(made.cost + 2)
    };
    "warfarin users" [(Records records) [Users]] => {
        made_subjects(having(records, Some(sage_catalog::Topic::Medications), Form::Bare)?)?
    };
    "chemotherapy users" [(Condition own) [Users]] => {
        super::conditions::is_sponsors(own).then(|| Subjects(Who { described: vec![own.clone()], ..noun() }))?
    };
    "all subjects" [[All Any Either Every Different Total] {Of} (Subjects who)] => Subjects(who.clone());
    "subject S-01" [[Subjects] (Condition own)] => {
        (own.said.field() == Some(&F::Role(Role::SubjectId))).then(|| Condition(own.clone()))?
    };
    "study subjects" [[Study] (Subjects who)] => who.has_noun.then(|| Subjects(who.clone()))?;
    "subjects with rash" [(Subjects who) (Condition own)] => {
        let made = trailing(who, own, false)?;
        made.phrase.costing(made.cost + i32::from(who.is_pronoun && !who.is_known))
    };
    "among those" [[Among In For Within] (Subjects who)] => {
        who.is_pronoun.then(|| Subjects(who.clone()).costing(2 * who.described.len() as i32))?
    };
    "those over 65" [(Subjects who) (Condition own)] => {
        trailing(who, own, true).filter(|_| who.is_pronoun && own.said.describes())?
    };
    "women, who had rash" [(Subjects who) [Comma And] (Condition own)] => {
        need(own.form == Form::Modifier && !who.described.is_empty() && !who.whole().excludes(&own.said))?;
        let made = trailing(who, own, false)?;
        made.phrase.costing(made.cost + 4)
    };
    "subjects taking warfarin" [(Subjects who) (Condition own)] => {
        let is_participle = own.form == Form::Verb && own.said.every(|said| !matches!(said, Said::Ending(_)));
        trailing(who, &own.said.clone().standing(Form::Modifier), false)
            .filter(|_| is_participle && who.has_noun)?
            .phrase
            .costing(4)
    };
    "among women" [[Among In For Of Within Considering Counting] {Only To It On Incidental} (Subjects who)] => {
        (!who.is_pronoun).then(|| scope(who.whole()))?
    };
    "excluding women" [[Except] {For Of} (Subjects who)] => {
        (!who.described.is_empty()).then(|| scope(who.whole().negated()))?
    };
    "except on placebo" [[Except] (Condition own)] => (own.form != Form::Bare).then(|| denied(own, Form::Scope))?;
    "excluding gout" [[Except] (Records records)] => {
        let Condition(own) =
            having(records, None, Form::Scope).filter(|_| records.every(|kind| kind.name.is_some()))?.phrase
        else {
            return None;
        };
        scope(own.said.negated()).costing(3)
    };
    "if we exclude women" [[Whether] (Condition own)] => (own.form == Form::Scope).then(|| Condition(own.clone()))?;
    "women excluded" [(Subjects who) {Be} [Excluded]] => {
        (!who.described.is_empty()).then(|| scope(who.whole().negated()).costing(1))?
    };
    "excluded from the per-protocol set" [[Excluded] [From Of] (State said)] => {
        Condition(Tree::One(said.clone()).negated().standing(Form::Verb))
    };
    "women vs the rest" [(Subjects who) [Versus] {All Subjects} [Other]] => {
        Subjects(Who::who(versus_the_rest(&who.whole())?.standing(Form::Bare)))
    };
    "with gout vs those without" [(Condition own) [Versus And] {Those Them Subjects That} (word @ No Not)] =>
        Condition(versus_the_rest(&own.said)?.standing(own.form)).costing(1 + i32::from(word == W::Not));
    "with and without gout" [[With Had] [Versus And] {Those Them Subjects} (Condition own)] =>
        Condition(versus_the_rest(&own.said.negated()).filter(|_| own.said.is_negated())?.standing(Form::Modifier));
    "Zorvex doses pooled" [(Condition arms) {Comma Dose} [Pooled]] => super::joins::pooled(arms)?;
    "pooled Zorvex" [[Pooled] {Both All Of} (Condition arms)] => super::joins::pooled(arms)?;
    "all Zorvex doses" [[All Both Any Either] {Of Dose} (Condition arms)] => {
        arms.said.arms().filter(|named| named.len() > 1).map(|_| Condition(arms.clone()))?
    };
    "two Zorvex arms" [(Number number) (Condition arms)] => {
        arms.said
            .arms()
            .filter(|named| named.len() > 1 && named.len() as f64 == *number)
            .map(|_| Condition(arms.clone()))?
    };
    "Zorvex at any dose" [(Condition arms) {Comma At Of In On} [Any Either All Both] [Dose]] => {
        arms.said.arms().map(|_| Condition(arms.clone()))?
    };
    "Zorvex doses" [(Condition arms) [Dose]] => {
        arms.said.every(|said| matches!(said, Said::Arms(..))).then(|| Condition(arms.clone()))?
    };
    "women only" [(Subjects who) [Only]] => (!who.described.is_empty()).then(|| scope(who.whole()).costing(1))?;
    "among who had rash" [[Among Of] [That] (Condition own)] => {
        (own.form == Form::Verb).then(|| scope(own.said.clone()))?
    };
    "women as the denominator" [(Subjects who) {Be As In For} [Denominator]] => scope(who.whole());
    "the denominator is women" [[Denominator] {Be Of Stop} (Subjects who)] => scope(who.whole());
    "using women as the denominator" [[Considering With] (Condition own)] => {
        (own.form == Form::Scope).then(|| Condition(own.clone()))?
    };
    "Asian, including mixed race" [(Condition own) {Comma} [Including] {Those Subjects Of With} (Condition mixed)] => {
        let Said::Fact(sage_plan::Logic::Is(sage_plan::Fact::Test(named))) = own.said.one()? else { return None };
        need(named.field == F::Role(Role::Race) && mixed.said.field() == Some(&named.field))?;
        let table = here.catalog.subject_table()?;
        let [_, others @ ..] = &table.fellows(table.role(Role::Race)?)[..] else { return None };
        if others.is_empty() {
            return Some(
                Slot(crate::phrase::Slot::Absent(
                    "This study does not record which races a subject of several has.".to_owned(),
                ))
                .into(),
            );
        }
        let fields =
            [named.field.clone()].into_iter().chain(others.iter().map(|column| F::Column(column.name.clone())));
        let each = fields.map(|field| crate::logic::fact(field, named.check.clone()));
        Condition(Tree::One(Said::Fact(sage_plan::Logic::any(each.collect()))).standing(own.form))
    };
    "the 10 mg dose of Zorvex" [(Condition dose) [Of] (Condition drug)] => {
        need(dose.said.arms()?.iter().all(|arm| drug.said.arms().is_some_and(|arms| arms.contains(arm))))?;
        Condition(dose.clone())
    };
    "each subject with rash" [[Each] (Subjects who)] => {
        (!who.described.is_empty() && who.has_noun).then(|| Subjects(who.clone()).costing(2))?
    };
    "among diabetics" [[Among] (Records records)] => {
        let Condition(own) = having(records, None, Form::Scope)
            .filter(|_| records.every(|kind| kind.name.is_some() && kind.noun.is_none()))?
            .phrase
        else {
            return None;
        };
        scope(own.said).costing(2)
    };
    "by the women" [[By] (Subjects who)] => {
        (who.whole().describes() && !who.described.is_empty()).then(|| scope(who.whole()).costing(3))?
    };
}
