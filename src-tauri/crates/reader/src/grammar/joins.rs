//! Coordination. Every kind of list is joined by one function, and parallel members are preferred to uneven ones.

use sage_plan::Statistic;

use super::conditions::having;
use crate::chart::{need, rules};
use crate::phrase::{
    Condition as C, Conditions, Form, Junction, Kind, Phrase, Phrase::*, Said, Subjects as Who, Trait as T, Tree,
    matter,
};
use crate::sense::Word as W;

/// A comma takes the junction that ends its list. With none, it is a weak "and".
fn joined<L: Clone>(first: &Tree<L>, join: Option<Junction>, rest: &Tree<L>) -> Option<(Tree<L>, i32)> {
    let junction = join.or(rest.junction());
    Some((first.joined(junction.unwrap_or(Junction::And), rest)?, i32::from(junction.is_none())))
}

/// "And how many" sets things side by side, and so does a comma that leads up to one.
fn each(join: Option<Junction>, rest: Option<Junction>) -> Option<Junction> {
    (join == Some(Junction::And) || join.is_none() && rest == Some(Junction::Versus)).then_some(Junction::Versus)
}

/// "And" between conditions is a list where no one can meet both.
pub fn of_conditions(join: Option<Junction>, first: &Conditions, rest: &Conditions) -> Option<Junction> {
    match join {
        None | Some(Junction::And) if first.excludes(rest) && rest.junction() != Some(Junction::Or) => {
            Some(Junction::List)
        }
        None => rest.junction().filter(|own| *own != Junction::And),
        Some(Junction::And) => Some(Junction::Both),
        other => other,
    }
}

/// Arms that are named in a list, as one.
pub fn pooled(arms: &C) -> Option<Phrase> {
    need(matches!(arms.said.junction(), None | Some(Junction::List | Junction::Or)) && !arms.said.is_negated())?;
    let each = arms
        .said
        .leaves()
        .into_iter()
        .map(|said| if let Said::Arms(named, _) = said { Some(named.clone()) } else { None });
    let named = each.collect::<Option<Vec<_>>>()?.concat();
    (named.len() > 1).then_some(Slot(crate::phrase::Slot::Pooled(named)))
}

/// A member that lacks a matter of which its neighbour speaks was probably meant to share it.
fn unevenness(first: &Kind, next: &Kind) -> bool {
    let is_alike = (first.is_tests(), first.is_drug()) == (next.is_tests(), next.is_drug());
    let (own, theirs) = (first.matters(), next.matters());
    is_alike && if next.is_closed { theirs & !own & matter::TIME != 0 } else { own != theirs }
}

fn first_hint(said: &Conditions) -> Option<sage_catalog::Topic> {
    said.leaves()
        .into_iter()
        .rev()
        .find_map(|said| if let Said::Has(records) = said { records.leaves()[0].hint } else { None })
}

/// In "had rash but no nausea", the one verb serves both.
fn conditions(first: &C, join: Option<Junction>, rest: &C) -> Option<crate::chart::Made> {
    need(join.is_some() || first.form == rest.form && first.form != Form::Scope || first.said.excludes(&rest.said))?;
    let junction = of_conditions(join, &first.said, &rest.said)?;
    let hint = first_hint(&first.said).filter(|_| rest.form != Form::Verb);
    let said = rest.said.edited(|said| {
        if let Said::Has(records) = said {
            records
                .leaves_mut()
                .into_iter()
                .filter(|kind| kind.home.is_none())
                .for_each(|kind| kind.hint = kind.hint.or(hint));
        }
        Some(())
    })?;
    if let (Junction::Versus, Form::Verb, Some(Said::Has(own)), Some(Said::Has(other))) =
        (junction, first.form, first.said.one(), said.one())
    {
        return Some(Condition(Tree::One(Said::Has(own.joined(junction, other)?)).standing(Form::Verb)).into());
    }
    let is_uneven = first.form != rest.form && !rest.said.is_negated()
        || first.form == Form::Bare && junction != Junction::Both && first.said.field() != rest.said.field();
    let is_scope_and_verb = first.form == Form::Scope && rest.form == Form::Verb;
    need(!is_scope_and_verb && (junction != Junction::Versus || first.form == rest.form || rest.form != Form::Verb))?;
    Some(Condition(first.said.joined(junction, &said)?.standing(first.form)).costing(is_uneven))
}

rules! { here;
    "or" [(word @ And But Or Versus Comma)] => Join(match word {
        W::And => Some(Junction::And),
        W::But => Some(Junction::Both),
        W::Or => Some(Junction::Or),
        W::Versus => Some(Junction::Versus),
        _ => None,
    });
    ", or" [[Comma] (Join join)] => join.map(|_| Join(*join))?;
    "and also" [(Join join) {Comma} [Also]] => {
        matches!(join, Some(Junction::And | Junction::Both)).then_some(Join(Some(Junction::Both)))?
    };
    "and," [(Join join) [Comma]] => join.map(|_| Join(*join))?;
    "rash or nausea" [(Records first) (Join join) (Records rest)] => {
        let is_named = |kind: &Kind| kind.name.is_some() || kind.noun.is_some();
        let (last, next) = (first.leaves().pop()?, rest.leaves()[0]);
        need(
            is_named(last) && is_named(next)
                || last.is_implied() && is_named(next) && *join == Some(Junction::Or)
                || is_named(last) && *join == Some(Junction::Or),
        )?;
        need(join.is_some() || next.name.is_some() && last.name.is_some() || rest.junction().is_some())?;
        let (records, cost) = joined(first, *join, rest)?;
        Records(records).costing(cost + i32::from(unevenness(last, next)))
    };
    "ALT and in creatinine" [(Records first) [And] [In] (Records rest)] => {
        let is_name = |kind: &Kind| kind.is_tests() && kind.traits.is_empty();
        Records(first.joined(Junction::And, rest).filter(|both| both.every(is_name))?)
    };
    "serious or severe" not "serious or after day 30"
    [(Trait first) (Join join) {That Be Had Occurred With Of} (Trait rest)] => {
        // How missing results are filled in is no member of a list of traits.
        need(first.any(T::imputes) == rest.any(T::imputes) || join.is_some())?;
        let is_timed = |traits: &Tree<T>| traits.any(T::is_timing);
        need(matches!(join, Some(Junction::And | Junction::Both) | None) || is_timed(first) == is_timed(rest))?;
        let is_visit = |traits: &Tree<T>| {
            traits.every(|one| {
                matches!(one, T::Time(crate::phrase::When::At(_), _)) || one.is(sage_plan::Quality::Baseline)
            })
        };
        need(!is_visit(first) || !is_visit(rest) || rest.is_negated())?;
        // In "related, moderate or severe", the comma does not take the "or" of another field's values.
        let is_values = rest.every(|one| one.valued().is_some() && one.valued() == rest.leaves()[0].valued());
        let is_apart = join.is_none()
            && is_values
            && rest.junction().is_some()
            && first.every(|one| one.valued() != rest.leaves()[0].valued());
        let (traits, cost) = joined(first, if is_apart { Some(Junction::And) } else { *join }, rest)?;
        Trait(traits).costing(cost)
    };
    "lack of efficacy or death" [(Reason first) (Join join) {DueTo For Of} (Reason rest)] => {
        Reason(joined(first, *join, rest)?.0).costing(if first.is_negated() { 0 } else { -crate::weights::REASON })
    };
    "died or completed" [(Condition first) (Join join) (Condition rest)] => conditions(first, *join, rest)?;
    "died or rash" [(Condition first) (Join join) (Records records)] => {
        need(
            join.is_some()
                && matches!(first.form, Form::Verb | Form::Modifier)
                && records.every(|kind| !kind.is_bare() || kind.is_closed),
        )?;
        let made = having(records, first_hint(&first.said), first.form)?;
        let Condition(rest) = made.phrase else { return None };
        conditions(first, *join, &rest)?.phrase.costing(made.cost + 2)
    };
    "rash or death" [(Records records) (Join join) (Condition rest)] => {
        need(
            matches!(join, Some(Junction::Or | Junction::Both))
                || *join == Some(Junction::And) && rest.said.is_negated(),
        )?;
        let made = having(records, None, Form::Bare).filter(|_| records.every(|kind| !kind.is_bare()))?;
        let Condition(first) = made.phrase else { return None };
        conditions(&first, *join, rest)?.phrase.costing(made.cost + 1)
    };
    "women over 80 or men under 65" [(Subjects first) (Join join) {In On Among For By} (Subjects rest)] => {
        need(!first.described.is_empty() && !rest.described.is_empty())?;
        let (own, others) = (first.whole(), rest.whole());
        let junction = match of_conditions(*join, &own, &others)? {
            Junction::Both => {
                (first.has_noun && rest.has_noun && *join == Some(Junction::And)).then_some(Junction::List)?
            }
            other => other,
        };
        let is_uneven = first.described.len() != rest.described.len() && others.junction() != Some(junction);
        let said = own.joined(junction, &others)?.standing(Form::Bare);
        Subjects(Who { described: vec![said], has_noun: first.has_noun || rest.has_noun, ..Who::default() })
            .costing(is_uneven)
    };
    "mean and SD" [(Statistics first) {Comma And Or With} (Statistics rest)] => {
        Statistics([first.clone(), rest.clone()].concat())
    };
    "mean and maximum" [(Statistics first) [Comma And Or] {And} (word @ Highest Lowest)] =>
        Statistics([first.clone(), vec![if word == W::Highest { Statistic::Max } else { Statistic::Min }]].concat());
    "minimum and maximum" [(first @ Highest Lowest) {Comma And Or Dash} (second @ Highest Lowest)] =>
        (first != second).then(|| Statistics(vec![Statistic::Min, Statistic::Max]))?;
    "maximum and mean" [(word @ Highest Lowest) [Comma And] {And} (Statistics rest)] =>
        Statistics([vec![if word == W::Highest { Statistic::Max } else { Statistic::Min }], rest.clone()].concat());
    "n and mean" [[HowMany] [Comma And] (Statistics rest)] => Statistics(rest.clone());
    "mean and n" [(Statistics first) [Comma And With] {And} [HowMany]] => Statistics(first.clone()).costing(1);
    "mild, and how many were severe" [(Trait first) (Join join) [HowMany] {Be Had Subjects} (Trait rest)] => {
        need(first.one()?.valued().is_some() && rest.every(|one| one.valued() == first.leaves()[0].valued()))?;
        Trait(first.joined(each(*join, rest.junction())?, rest)?)
    };
    "died, and how many completed" [(Condition first) (Join join) [HowMany] {Subjects} (Condition rest)] => {
        need(first.form == Form::Verb && rest.form == Form::Verb)?;
        conditions(first, Some(each(*join, rest.said.junction())?), rest)?
    };
    "men and how many women" [(Subjects first) [And] [HowMany] (Subjects rest)] => {
        need(first.whole().excludes(&rest.whole()))?;
        Subjects(Who::who(first.whole().joined(Junction::Versus, &rest.whole())?.standing(Form::Bare)))
    };
    "rash or nausea but not both" [(Records records) {Comma} [But] [Not] [Both]] => {
        let Tree::Joined(Junction::Or, parts) = records else { return None };
        let has = |records| Tree::One(Said::Has(records));
        let both = has(Tree::Joined(Junction::Both, parts.clone())).negated();
        Condition(Tree::Joined(Junction::Both, vec![has(records.clone()), both]).standing(Form::Bare))
    };
}
