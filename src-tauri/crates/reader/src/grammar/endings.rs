//! Leaving, completing and dying, with their reasons and times, and the other states that a subject can be in.

use sage_catalog::{Role, Topic};
use sage_plan::{Exit, Field as F, Population, Quality, Status};

use super::conditions::having;
use super::fields::{measured, of_subject};
use super::traits::withdrawn;
use super::words::of_quality;
use crate::chart::{Here, need, rules};
use crate::logic::{fact, status};
use crate::phrase::{Amount as A, Attribute, Basis, Ending, Form, Junction, Phrase, Phrase::*, Said, Tree, Way, When};
use crate::sense::{Place, Word as W};

fn ending(here: &Here, way: Way) -> Ending {
    Ending { way, exit: None, reasons: None, when: None, is_implied: false, words: here.words.clone() }
}

fn amended(said: &Said, edit: impl FnOnce(&mut Ending) -> Option<()>) -> Option<Phrase> {
    let Said::Ending(mut own) = said.clone() else { return None };
    edit(&mut own)?;
    Some(State(Said::Ending(own)))
}

fn of_exit(said: &Said, word: W) -> Option<Phrase> {
    let exit = if word == W::Study { Exit::Study } else { Exit::Treatment };
    amended(said, |own| need(own.exit.replace(exit).is_none() && (own.way != Way::Died || exit == Exit::Study)))
}

fn for_reasons(said: &Said, reasons: &Tree<Vec<String>>) -> Option<Phrase> {
    amended(said, |own| need(own.way == Way::Discontinued && own.reasons.replace(reasons.clone()).is_none()))
}

fn is_in(population: Population) -> Said {
    Said::Fact(status(Status::In(population)))
}

fn treated_for(here: &Here, length: &A) -> Option<Phrase> {
    length.time_unit()?;
    let op = length.op.or(length.upper.is_none().then_some(sage_plan::Op::AtLeast));
    measured(here, &of_subject(here, Role::TreatmentDays), &A { op, ..length.clone() })
}

fn as_state(condition: Phrase) -> Option<Phrase> {
    let Condition(own) = condition else { return None };
    Some(State(own.said.one()?.clone()))
}

fn on_basis(arms: &crate::phrase::Subjects, basis: Basis) -> Option<Phrase> {
    let said = arms.whole().edited(|said| {
        let Said::Arms(_, own) = said else { return None };
        *own = Some(basis);
        Some(())
    })?;
    need(!arms.described.is_empty())?;
    Some(Condition(said.standing(Form::Verb)))
}

fn since_cut(word: W) -> crate::chart::Made {
    let (own, cost) = match word {
        W::Died => (Status::NewlyDead, 0),
        W::Discontinued => (Status::NewlyWithdrawn, 0),
        W::Change => (Status::RecordsChanged, 4),
        _ => (Status::NewSubject, 4),
    };
    State(Said::Fact(status(own))).costing(cost)
}

rules! { here;
    "discontinued" [(word @ Discontinued Completed Ongoing Died)] => State(Said::Ending(ending(here, match word {
        W::Discontinued => Way::Discontinued,
        W::Completed => Way::Completed,
        W::Ongoing => Way::Ongoing,
        _ => Way::Died,
    })));
    "died since the last cut" [(word @ Died Discontinued Change Enrolled Fresh) [SinceCut]] => since_cut(word);
    "has died since the last cut" [[Have Be Fresh] {Be Fresh} (word @ Died Discontinued Change Enrolled Fresh) [SinceCut]] => since_cut(word);
    "alive" [[Alive]] => State(Said::Fact(status(Status::Died).negated()));
    "screen failure" [[ScreenFailure]] => State(Said::Fact(status(Status::ScreenFailure)));
    "treated" [[Treated]] => State(is_in(Population::Safety));
    "randomised" [[Randomized]] => State(is_in(Population::Randomized));
    "enrolled" [[Enrolled]] => State(Said::Fact(sage_plan::Logic::All(Vec::new())));
    "received study drug" [[Took Had] {Any A Dose Of} [Treatment]] => State(is_in(Population::Safety)).costing(-1);
    "received at least one dose" [[Took Had] (Amount amount) [Dose Treatment]] => {
        amount.means_any().then(|| State(is_in(Population::Safety)))?
    };
    "treated with study drug" [(State said) [Of With To] {Any} [Treatment]] => {
        matches!(said, Said::Fact(_)).then(|| State(said.clone()))?
    };
    "enrolled in the study" [(State said) [In To] [Study]] => State(said.clone());
    "safety population = Y" [(State said) {Be} [Yes]] => State(said.clone());
    "safety population = N" [(State said) [Be] [False]] => {
        Condition(Tree::One(said.clone()).negated().standing(Form::Bare))
    };
    "actually treated" [[Actual] (State said)] => State(said.clone()).costing(1);
    "left the study" [(State said) {From Of In On Took Any} (word @ Study Treatment)] => of_exit(said, word)?;
    "treatment discontinuation" [(word @ Study Treatment) {Be} (State said)] => of_exit(said, word)?;
    "discontinued early" [(State said) [Early]] => amended(said, |own| need(own.way == Way::Discontinued))?;
    "permanently discontinued" [[Early] (State said)] => amended(said, |own| need(own.way == Way::Discontinued))?;
    "discontinued Zorvex" [(State said) (Condition arms)] => {
        need(arms.form == Form::Bare && arms.said.arms().is_some())?;
        let State(said) = of_exit(said, W::Treatment)? else { return None };
        Condition(Tree::all(vec![Tree::One(said), arms.said.clone()]).standing(Form::Verb)).costing(2)
    };
    "discontinued before week 12" [(State said) {Occurred} (Time when)] => {
        match said {
            Said::Ending(_) => {
                amended(said, |own| need(own.way != Way::Completed && own.when.replace(when.clone()).is_none()))?
            }
            _ => {
                let When::Dates(checks) = when else { return None };
                let role = if *said == is_in(Population::Safety) { Role::FirstDose } else { Role::RandomizationDate };
                State(Said::Fact(sage_plan::Logic::all(
                    checks.iter().map(|own| fact(F::Role(role), own.clone())).collect(),
                )))
            }
        }
    };
    "died at any time" [(State said) (Trait traits)] => {
        need(traits.one()?.is(Quality::PostBaseline) || traits.one()?.is(Quality::AnyTime))?;
        amended(said, |_| Some(()))?
    };
    "discontinued for lack of efficacy" [(State said) {Comma} [DueTo For With From] {Why Of Be} (Reason reasons)] => {
        for_reasons(said, reasons)?.costing(-crate::weights::REASON)
    };
    "discontinued for any reason" [(State said) {Comma} [AnyReason]] => amended(said, |_| Some(()))?;
    "lack of efficacy dropouts" [(Reason reasons) (State said)] => for_reasons(said, reasons)?.costing(1);
    "AE-related discontinuations" [(Reason reasons) (Trait related) (State said)] =>
        for_reasons(said, reasons).filter(|_| related.every(|one| one.is(Quality::Related)))?;
    "lack of efficacy" [(Reason reasons)] => {
        for_reasons(&Said::Ending(Ending { is_implied: true, ..ending(here, Way::Discontinued) }), reasons)
            .filter(|_| reasons.leaves().into_iter().flatten().all(|own| !own.to_lowercase().contains("adverse")))?
            .costing(3)
    };
    "due to lack of efficacy" [[DueTo For Why] {Of Be Why} (Reason reasons)] => {
        for_reasons(&Said::Ending(Ending { is_implied: true, ..ending(here, Way::Discontinued) }), reasons)?.costing(1)
    };
    "lack of efficacy as the reason" [(Reason reasons) {As} [Why]] => Reason(reasons.clone());
    "other than lack of efficacy" [[Except Not] {DueTo For} (Reason reasons)] => Reason(reasons.negated());
    "discontinued for reasons other than lack of efficacy"
    [(State said) {For DueTo AnyReason Any Why Comma But} (Reason reasons)] => {
        for_reasons(said, reasons).filter(|_| reasons.is_negated())?.costing(-crate::weights::REASON)
    };
    "stopped because of nausea" [(State said) [DueTo For From Of] (Records events)] => {
        let Said::Ending(own @ Ending { reasons: None, when: None, .. }) = said else { return None };
        let cause = match own.way {
            Way::Died => of_quality(here, Quality::Fatal),
            _ => withdrawn(here).filter(|_| own.way == Way::Discontinued)?,
        };
        let Records(causes) = super::records::with_traits(here, events, &cause, false)? else { return None };
        let is_a_reason =
            own.way == Way::Discontinued && events.every(|kind| kind.name.is_none() && kind.traits.is_empty());
        having(&causes, Some(Topic::Events), Form::Verb)?.phrase.costing(if is_a_reason { 4 } else { 2 })
    };
    "died of sepsis" [(State said) [DueTo From Of] (Condition cause)] => {
        need(cause.form == Form::Bare && cause.said.field() == Some(&F::Role(Role::DeathCause)))?;
        amended(said, |own| need(own.way == Way::Died))?;
        Condition(Tree::Joined(Junction::Both, vec![Tree::One(said.clone()), cause.said.clone()]).standing(Form::Verb))
            .costing(-5)
    };
    "study day of discontinuation" [(Field field) {Of To} (State said)] => {
        let Said::Ending(own @ Ending { way: Way::Discontinued, reasons: None, .. }) = said else { return None };
        need(field.plays(&[Role::StartDay]) && field.is_plain())?;
        Field(Attribute::new(Place::subject(F::ExitDay(own.exit.unwrap_or(Exit::Study))), here.words.clone()))
    };
    "treated for at least 12 weeks" [(State said) {For} (Amount length)] => {
        as_state(treated_for(here, length).filter(|_| *said == is_in(Population::Safety))?)?
    };
    "on treatment for 12 weeks" [(Trait traits) {For} (Amount length)] => {
        as_state(treated_for(here, length).filter(|_| traits.every(|one| one.is(Quality::OnTreatment)))?)?
    };
    "12 weeks of treatment" [(Amount length) {Of On} [Treatment Treated]] => {
        treated_for(here, length)?.costing(length.is_exact())
    };
    "treatment for 12 weeks" [[Treatment] {For Lasting} (Amount length)] => treated_for(here, length)?;
    "completed 12 weeks of treatment" [[Completed Took] (Condition own)] => {
        need(
            own.form == Form::Bare
                && own.said.field().is_some_and(|field| {
                    matches!(field, F::Column(_) | F::Role(Role::TreatmentDays | Role::CumulativeDose))
                }),
        )?;
        Condition(own.said.clone().standing(Form::Verb))
    };
    "on Zorvex for at least 12 weeks" [(Condition arms) {Comma} [For] (Amount length)] => {
        let Condition(long) = treated_for(here, length).filter(|_| arms.said.arms().is_some())? else { return None };
        Condition(Tree::all(vec![long.said, arms.said.clone()]).standing(arms.form))
    };
    "randomised to placebo" [[Randomized Planned] {To In For Took} (Subjects arms)] => on_basis(arms, Basis::Planned)?;
    "actually received placebo" [[Actual] {Took Treated With On Had In} (Subjects arms)] => {
        on_basis(arms, Basis::Actual)?
    };
    "received placebo" [[Took Treated Had] {With On In} (Subjects arms)] => on_basis(arms, Basis::Given)?;
    "Zorvex-treated" [(Condition arms) [Treated Treatment]] => {
        arms.said.every(|said| matches!(said, Said::Arms(..))).then(|| Condition(arms.clone()))?
    };
    "actual arm differs from planned arm" [(Field own) {Be That} [Differs Not] (Field other)] => {
        (own.is_arm() && other.is_arm() && own.place != other.place)
            .then(|| State(Said::Fact(status(Status::ArmsDiffer))))?
    };
    "planned" [(word @ Planned Actual)] => {
        Field(of_subject(here, if word == W::Planned { Role::PlannedArm } else { Role::ActualArm })).costing(2)
    };
    "lack of efficacy was the reason for stopping" [(Reason reasons) {Be Took As} [Why] {For Of} (State said)] => {
        for_reasons(said, reasons)?
    };
    "reason for stopping was lack of efficacy" [[Why] {For Of} (State said) {Be Of} (Reason reasons)] => {
        for_reasons(said, reasons)?.costing(-crate::weights::REASON)
    };
    "received a drug other than the one assigned"
    [[Took Had Treated] {A Any With} [Treatment One] [Differs Except] {One Treatment To That Which Them Be Had Have From A Their It} [Randomized Planned]] => {
        State(Said::Fact(status(Status::ArmsDiffer)))
    };
    "received a different drug than assigned"
    [[Took] {A} [Different] [Treatment] [From Versus To] {One Treatment To That Which Them Be Had Have A Their It} [Randomized Planned]] => {
        State(Said::Fact(status(Status::ArmsDiffer)))
    };
    "actual arm differed from the one assigned"
    [(Field own) {Be That} [Differs] {One Treatment To That Which Them Be Had Have A Their It} [Randomized Planned]] => {
        own.is_arm().then(|| State(Said::Fact(status(Status::ArmsDiffer))))?
    };
}
