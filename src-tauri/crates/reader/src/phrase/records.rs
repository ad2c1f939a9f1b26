//! Records as a question describes them, before any dataset is chosen.

use std::ops::Range;
use std::rc::Rc;

use sage_catalog::{Catalog, Dataset, Role, Structure, Topic};
use sage_plan::{Check, Detail, Edge, Field, Filter, Logic, Op, Pick, Quality, Side, Test};

use super::amount::Amount;
use super::time::When;
use super::tree::{Junction, Tree};
use crate::language::LANGUAGE;
use crate::logic::is_findings;
use crate::sense::{Term, Unit};

pub type Records = Tree<Kind>;
pub type Traits = Tree<Trait>;

/// One kind of record: a name, a noun or both, and all that is said of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    pub name: Option<Name>,
    pub noun: Option<Noun>,
    /// The dataset that a noun names.
    pub home: Option<String>,
    /// What the verb suggests: one has an event, and takes a medication.
    pub hint: Option<Topic>,
    /// Of the name, else of the noun.
    pub words: Range<usize>,
    pub traits: Vec<Traits>,
    /// How many of the last traits were said after a verb, as in "events were serious".
    pub predicate: usize,
    pub count: Option<Count>,
    pub pick: Option<Pick>,
    pub quantifier: Option<Quantifier>,
    /// Whether it has an article of its own, so that what leads a list does not reach it.
    pub is_closed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Term(Rc<Term>),
    Tests {
        dataset: String,
        codes: Vec<String>,
        results: Vec<String>,
    },
    /// "It": whatever was named last.
    Same,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noun {
    /// A word for the records themselves: "events", "results".
    Records,
    Episodes,
    Visits,
    /// "Terms" and "ones", which count nothing.
    Vague,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    pub amount: Amount,
    /// What is counted, if not the records.
    pub distinct: Option<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantifier {
    Every,
    Only,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// 1 for a rise and -1 for a fall.
    pub sign: Option<f64>,
    pub is_percent: bool,
    pub amount: Option<Amount>,
    /// The visit or position that it is measured from, if not the baseline.
    pub from: Option<Box<Traits>>,
}

/// Something said of a record.
#[derive(Clone, Debug, PartialEq)]
pub enum Trait {
    /// A filter, and the datasets that it can apply to. With none, it applies to any.
    Filter(Vec<String>, Filter),
    Time(When, Edge),
    Relative {
        order: Op,
        within_days: Option<f64>,
        other: Box<Records>,
        own: Edge,
        theirs: Edge,
    },
    During(Box<Records>),
    Side(Side),
    Level(Amount),
    Change(Change),
    /// Against another test, or the same one at another visit.
    Against(Op, Box<Kind>),
    AtBaseline(Box<Traits>),
    Shift,
    /// The unit that results are wanted in.
    Unit(Unit),
    /// Is one of these too: "was a rash".
    Named(Box<Records>),
    /// "Of any severity".
    Any(Field),
    /// After the records that were named last.
    Later,
    /// Not there before treatment.
    New,
    Consecutive,
}

/// The matters that a trait can speak of. A list is parallel where its members speak of the same ones.
pub mod matter {
    pub const TIME: u8 = 1;
    pub const RESULT: u8 = 2;
    pub const QUALITY: u8 = 4;
    pub const HOME: u8 = 8;
    pub const COUNT: u8 = 16;
    pub const CHANGE: u8 = 32;
}

impl Trait {
    pub fn quality(quality: Quality) -> Traits {
        Tree::One(Self::Filter(Vec::new(), Logic::Is(Detail::Quality(quality))))
    }

    pub fn is(&self, quality: Quality) -> bool {
        matches!(self, Self::Filter(_, Logic::Is(Detail::Quality(own))) if *own == quality)
    }

    pub fn imputes(&self) -> bool {
        Quality::IMPUTATIONS.into_iter().any(|way| self.is(way))
    }

    /// The one field that it tests.
    pub fn field(&self) -> Option<&Field> {
        let Self::Filter(_, filter) = self else { return None };
        if let Detail::Test(test) = filter.leaves().first()? { Some(&test.field) } else { None }
    }

    pub fn plays(&self, roles: &[Role]) -> bool {
        matches!(self.field(), Some(Field::Role(role)) if roles.contains(role))
    }

    /// The field of which it names values, which exclude its other values.
    pub fn valued(&self) -> Option<&Field> {
        let Self::Filter(_, Logic::Is(Detail::Test(Test { field, check }))) = self else { return None };
        matches!(check, Check::OneOf(_) | Check::Compare(Op::Equal, _)).then_some(field)
    }

    pub fn is_timing(&self) -> bool {
        match self {
            Self::Filter(_, filter) => filter.leaves().into_iter().any(Detail::is_timing),
            other => matches!(other, Self::Time(..) | Self::Relative { .. } | Self::During(_) | Self::Later),
        }
    }

    /// Whether it says what a result was, and not when or how it was taken.
    pub fn is_result(&self) -> bool {
        matches!(
            self,
            Self::Side(_) | Self::Level(_) | Self::Against(..) | Self::Change(Change { amount: Some(_), .. })
        ) || self.plays(&[Role::Grade, Role::TextValue, Role::Value, Role::Change, Role::PercentChange])
    }

    pub fn matter(&self) -> u8 {
        match self {
            _ if self.is_timing() || self.is(Quality::Emergent) => matter::TIME,
            Self::Filter(..) | Self::Named(_) | Self::Any(_) | Self::Unit(_) | Self::New => matter::QUALITY,
            Self::Consecutive => matter::COUNT,
            Self::Change(Change { amount: None, .. }) | Self::Shift => matter::CHANGE,
            _ => matter::RESULT,
        }
    }

    pub fn suits(&self, dataset: &Dataset) -> bool {
        let is_dose = |unit: &String| {
            dataset.role(Role::Dose).is_some()
                && dataset.role(Role::DoseUnit).is_none_or(|own| own.texts().any(|own| LANGUAGE.unit_key(own) == *unit))
        };
        match self {
            Self::Filter(homes, _) => homes.is_empty() || homes.contains(&dataset.name),
            Self::Level(Amount { unit: Some(Unit::Measure(unit)), .. }) if is_dose(unit) => true,
            Self::Time(_, Edge::End) => !is_findings(dataset),
            Self::Time(..) | Self::Relative { .. } | Self::During(_) | Self::Any(_) | Self::Later | Self::New => true,
            Self::Named(names) => names.every(|kind| kind.may_be_in(dataset)),
            _ => is_findings(dataset),
        }
    }
}

impl Kind {
    pub fn named(name: Name, words: Range<usize>) -> Records {
        Tree::One(Self { name: Some(name), words, ..Self::default() })
    }

    pub fn noun(noun: Noun, home: Option<String>, words: Range<usize>) -> Records {
        Tree::One(Self { noun: Some(noun), home, words, ..Self::default() })
    }

    pub fn term(&self) -> Option<&Term> {
        if let Some(Name::Term(term)) = &self.name { Some(term) } else { None }
    }

    pub fn is_named_like(&self, other: &Self) -> bool {
        match (self.term(), other.term()) {
            (Some(own), Some(other)) => !own.found.is_empty() && own.found == other.found,
            _ => self.is_tests() && self.name == other.name,
        }
    }

    pub fn is_tests(&self) -> bool {
        matches!(self.name, Some(Name::Tests { .. }))
    }

    pub fn is_drug(&self) -> bool {
        self.term().is_some_and(|term| term.topic == Topic::Medications)
    }

    /// Whether the question never names these records, and only says something of them.
    pub fn is_implied(&self) -> bool {
        self.name.is_none() && self.home.is_none()
    }

    /// Whether it is a noun with nothing said of it.
    pub fn is_bare(&self) -> bool {
        self.name.is_none() && self.traits.is_empty() && self.count.is_none() && self.pick.is_none()
    }

    pub fn says(&self, holds: impl Fn(&Trait) -> bool) -> bool {
        self.traits.iter().any(|traits| traits.any(&holds))
    }

    /// Whether a result is compared with something, so that it is a condition and not a thing to summarise.
    pub fn is_tested(&self) -> bool {
        self.says(Trait::is_result) || matches!(&self.name, Some(Name::Tests { results, .. }) if !results.is_empty())
    }

    pub fn matters(&self) -> u8 {
        let said = self.traits.iter().flat_map(Tree::leaves).fold(0, |all, one| all | one.matter());
        let counted = self.count.is_some() || self.pick.is_some() || self.quantifier.is_some();
        said | (matter::HOME * u8::from(self.noun.is_some())) | (matter::COUNT * u8::from(counted))
    }

    pub fn may_be_in(&self, dataset: &Dataset) -> bool {
        let has_terms = |term: &Term| {
            let mut homes = term.found.iter().map(|(name, _)| name).chain(term.containing.iter().map(|(name, _)| name));
            dataset.structure() == Structure::Occurrence
                && ((dataset.topic() == Topic::Medications) == (term.topic == Topic::Medications)
                    || homes.any(|name| *name == dataset.name))
        };
        let is_named = match &self.name {
            Some(Name::Tests { dataset: own, .. }) => *own == dataset.name,
            Some(Name::Term(term)) => has_terms(term) && self.home.as_ref().is_none_or(|home| *home == dataset.name),
            None | Some(Name::Same) => self.home.as_ref().is_none_or(|home| *home == dataset.name),
        };
        let is_limited = |field: &Field| {
            self.says(|one| {
                one.field() == Some(field) || *field == Field::Role(Role::Causality) && one.is(Quality::Related)
            })
        };
        is_named
            && !self.says(|one| matches!(one, Trait::Any(field) if is_limited(field)))
            && self.traits.iter().all(|traits| traits.every(|one| one.suits(dataset)))
    }

    pub fn is_possible(&self, catalog: &Catalog) -> bool {
        catalog.datasets.iter().any(|dataset| self.may_be_in(dataset))
    }

    /// Adds traits after those that it has, or before them.
    pub fn add(&mut self, traits: &Traits, is_leading: bool) {
        let is_values = traits.every(|one| one.valued().is_some() && one.valued() == traits.leaves()[0].valued());
        let junctions: &[_] = if is_values { &[] } else { &[Junction::And, Junction::Both] };
        let parts: Vec<_> = traits.split(junctions).into_iter().cloned().collect();
        if !is_leading && self.predicate > 0 {
            self.predicate += parts.len();
        }
        let place = if is_leading { 0 } else { self.traits.len() };
        self.traits.splice(place..place, parts);
    }

    /// Adds traits that are said after a verb.
    pub fn add_predicate(&mut self, traits: &Traits) {
        let described = self.traits.len() - self.predicate;
        self.add(traits, false);
        self.predicate = self.traits.len() - described;
    }

    /// Takes in a noun for the same records, and what is said of it: "rash" and "serious adverse events of".
    pub fn take_in(&mut self, noun: &Self, is_leading: bool, catalog: &Catalog) -> Option<()> {
        let clashes = noun.name.is_some()
            || self.count.is_some() && noun.count.is_some()
            || self.pick.is_some() && noun.pick.is_some()
            || self.quantifier.is_some() && noun.quantifier.is_some()
            || is_leading && noun.predicate > 0
            || !is_leading
                && self.term().is_some()
                && noun.home.is_some()
                && matches!(noun.pick, Some(Pick::First | Pick::Last));
        (!clashes).then_some(())?;
        let topic = |name: &String| catalog.dataset(name).map(Dataset::topic);
        match (&self.name, &noun.home) {
            (Some(Name::Tests { dataset, .. }), Some(home)) => {
                let (own, said) = (catalog.dataset(dataset)?, catalog.dataset(home)?);
                let is_endpoint = own.structure() == Structure::TimeToEvent && said.topic() == Topic::Events;
                (is_findings(said) || is_endpoint).then_some(())?;
            }
            (_, Some(home)) if self.home.as_ref().is_some_and(|own| own != home) => {
                // "Events" is said of any occurrence, such as an exacerbation in a dataset of its own.
                (topic(home) == Some(Topic::Events) && topic(self.home.as_ref()?) == Some(Topic::Other))
                    .then_some(())?;
            }
            (_, home) => self.home = self.home.take().or(home.clone()),
        }
        let place = if is_leading { 0 } else { self.traits.len() };
        self.traits.splice(place..place, noun.traits.iter().cloned());
        if !is_leading {
            self.predicate += if self.predicate > 0 { noun.traits.len() } else { noun.predicate };
        }
        let nouns = [noun.noun, self.noun].into_iter().flatten();
        self.noun = nouns.max_by_key(|noun| (*noun == Noun::Episodes, *noun == Noun::Records));
        self.count = self.count.take().or(noun.count.clone());
        (self.pick, self.quantifier) = (self.pick.or(noun.pick), self.quantifier.or(noun.quantifier));
        self.is_closed |= is_leading && noun.is_closed;
        Some(())
    }
}
