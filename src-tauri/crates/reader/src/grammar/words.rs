//! What each link is as a phrase, and which phrases can stand at the top of a question.

use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::{Check, Detail, Field, Logic, Quality, Status};

use crate::chart::{Here, Made};
use crate::lexicon::record_datasets;
use crate::logic::{fact, is_findings, quality, status, test};
use crate::phrase::{Phrase::*, *};
use crate::sense::{Sense, Word as W, topic_name};
use crate::weights;

/// A quality, with the datasets that can have it.
pub fn of_quality(here: &Here, own: Quality) -> Traits {
    let suits = |dataset: &&Dataset| {
        let is_event_or_has = |role| dataset.topic() == Topic::Events || dataset.role(role).is_some();
        match own {
            Quality::Serious | Quality::Fatal | Quality::SeriousByAnyCriterion => is_event_or_has(Role::Serious),
            Quality::Related | Quality::Unrelated => is_event_or_has(Role::Causality),
            Quality::Emergent => is_event_or_has(Role::Emergent) || dataset.structure() == Structure::Findings,
            Quality::Coded | Quality::Ongoing => dataset.structure() == Structure::Occurrence,
            Quality::Event | Quality::Censored => dataset.structure() == Structure::TimeToEvent,
            Quality::AnyPosition | Quality::Observed => is_findings(dataset),
            _ if Quality::IMPUTATIONS.contains(&own) => is_findings(dataset),
            _ => false,
        }
    };
    let homes = record_datasets(here.catalog).into_iter().filter(suits).map(|dataset| dataset.name.clone());
    Tree::One(crate::phrase::Trait::Filter(homes.collect(), quality(own)))
}

pub fn phrase_of(here: &Here, sense: &Sense) -> Option<Made> {
    use crate::phrase::{Slot as S, Trait as T};
    let words = here.words.clone();
    Some(Made::from(match sense.clone() {
        Sense::Filler | Sense::English | Sense::Unknown | Sense::Shorthand(_) | Sense::Vague(_) => return None,
        Sense::Word(W::Beyond) => Slot(S::Beyond),
        Sense::Word(word) => Word(word),
        Sense::Number(number) => Number(number),
        Sense::Date(first, last) => Dates([first, last]),
        Sense::Unit(unit) => Unit(unit),
        Sense::Op(op) => Op(op),
        Sense::Statistic(statistic) => Statistics(vec![statistic]),
        Sense::Population(population) => State(Said::Fact(status(Status::In(population)))),
        Sense::Subjects(criterion) => State(Said::Fact(criterion)),
        Sense::Quality(Quality::Baseline) => Word(W::Baseline),
        Sense::Quality(own) => Trait(of_quality(here, own)),
        Sense::Side(side) => Trait(Tree::One(T::Side(side))),
        Sense::Topic(topic) => match here.catalog.preferred(topic) {
            Some(dataset) => Records(Kind::noun(Noun::Records, Some(dataset.name.clone()), words)),
            None => {
                let lack = format!("This study has no {} data.", topic_name(topic));
                return Some(Slot(S::Absent(lack)).costing(weights::ABSENT));
            }
        },
        Sense::Dataset(name) => Records(Kind::noun(Noun::Records, Some(name), words)),
        Sense::Field(place) => Field(Attribute::new(place, words)),
        Sense::Value(place, arms) if place.field == Field::Arm => {
            Condition(Tree::One(Said::Arms(arms, None)).standing(Form::Bare))
        }
        Sense::Value(place, values) if place.is_subject() => {
            Condition(Tree::One(Said::Fact(fact(place.field, Check::OneOf(values)))).standing(Form::Bare))
        }
        Sense::Value(place, codes) if place.plays(Role::ParameterCode) => {
            let holds =
                |name: &&String| here.catalog.dataset(name).is_some_and(|own| own.parameter(&codes[0]).is_some());
            Records(Kind::named(
                Name::Tests { dataset: place.datasets.iter().find(holds)?.clone(), codes, results: Vec::new() },
                words,
            ))
        }
        Sense::Value(place, values) if place.plays(Role::Visit) => {
            Trait(Tree::One(T::Filter(place.datasets, Logic::Is(Detail::Visits(values)))))
        }
        Sense::Value(place, values) => {
            Trait(Tree::One(T::Filter(place.datasets, test(place.field, Check::OneOf(values)))))
        }
        Sense::Reason(reasons) => Reason(Tree::One(reasons)),
        Sense::Term(term) => Records(Kind::named(Name::Term(term.into()), words)),
        Sense::Parameter { dataset, codes, results } => {
            Records(Kind::named(Name::Tests { dataset, codes, results }, words))
        }
        Sense::Visit(key) => Moments(vec![Moment { key, time: None }]),
        Sense::Method(method) => Slot(S::Method(method)),
        Sense::Variant(variant) => Slot(S::Variant(variant, None)),
        Sense::Standard(standard) => Slot(S::Standard(standard)),
        Sense::Covered(standard) => Slot(S::Idle(Idle::Covered(standard))),
        Sense::Absent(lack) => Slot(S::Absent(lack)),
        Sense::Aside(remark) => Slot(S::Aside(remark)),
        Sense::Skipped => Slot(S::Skipped),
    }))
}

/// Words that only set phrases apart, or say how the question stands to the last one.
#[rustfmt::skip]
const MARKS: &[W] = &[
    W::Comma, W::Stop, W::Greeting, W::Thanks, W::Regarding, W::WhatAbout, W::Instead, W::Correction, W::NewQuestion,
    W::Their, W::Check, W::Overall, W::Total,
];

/// Words that tie one phrase to the next. No word of negation, order or quantity is among them.
#[rustfmt::skip]
const TIES: &[W] = &[
    W::And, W::But, W::Of, W::In, W::For, W::With, W::At, W::On, W::Be, W::Had, W::Have, W::Occurred,
    W::Also, W::Study, W::As, W::Dash, W::It, W::Yes, W::Help,
];

/// Words that the whole question must find a use for.
#[rustfmt::skip]
const CUES: &[W] = &[
    W::Distribution, W::Table, W::Summary, W::Compare, W::Why, W::Survival, W::Sorted, W::Pooled, W::Separately,
    W::Only, W::Or, W::Versus, W::Not, W::No, W::Both, W::Other, W::Restore, W::Including, W::Treatment, W::Each,
    W::EventRate, W::Forest, W::Curves, W::AtRisk, W::EventFree, W::Common, W::Commoner, W::Incidental, W::Plot,
    W::WhenDid, W::HowDid, W::Lasting, W::Onset,
    W::Stratified, W::Subgroups, W::Assessed, W::Adjusting,
];

/// Words that tie nothing together where they open or close a question: "kind enough to", "come from".
const LOOSE_ENDS: &[W] =
    &[W::To, W::Whether, W::Whose, W::Took, W::From, W::By, W::Actual, W::Considering, W::Then, W::All];

pub fn is_loose_end(word: W) -> bool {
    LOOSE_ENDS.contains(&word)
}

pub fn needs_a_use(word: W) -> bool {
    CUES.contains(&word)
}

pub fn standing(phrase: &Phrase) -> Option<i32> {
    let extra = match phrase {
        Word(word) if MARKS.contains(word) => return Some(0),
        Word(word) if TIES.contains(word) => return Some(weights::TIE),
        Word(word) if LOOSE_ENDS.contains(word) => return Some(2 * weights::TIE),
        Word(word) if CUES.contains(word) => 0,
        Slot(crate::phrase::Slot::Unobserved(_)) => return None,
        Slot(_) | Subjects(_) | Records(_) | Grouping(_) | Statistics(_) | Ranking(_) | Field(_) => 0,
        Condition(own) => i32::from(own.form == Form::Bare),
        Trait(_) | Amount(_) => 1,
        _ => return None,
    };
    Some(weights::PHRASE + extra)
}
