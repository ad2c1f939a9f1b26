//! Which dataset a term is looked for in, and which of its terms are meant there.

use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::english::{listed, records_noun};
use sage_plan::{Check, Detail, Field, Filter, GroupSource, Logic, Quality, TermGroup};

use super::Resolver;
use crate::follow::Mode;
use crate::logic::test;
use crate::memory::Doubt;
use crate::phrase::{Asker, Kind, Noun, Split, Trait};
use crate::sense::{Term, topic_name};
use crate::text::{contains_phrase, key};
use crate::weights;

/// A term is rare in one dataset where another has this many times as much of it.
const RARELY: u64 = 10;

fn terms(terms: Vec<String>) -> Filter {
    Logic::Is(Detail::Terms(terms))
}

fn holds(dataset: &Dataset, term: &Term) -> bool {
    term.found.iter().any(|(name, _)| *name == dataset.name)
        || term.found.is_empty() && term.containing.iter().any(|(name, _)| *name == dataset.name)
}

impl<'a> Resolver<'a> {
    /// The dataset about a topic, or else a note that the study cannot answer.
    pub(super) fn required(&mut self, topic: Topic) -> Option<&'a Dataset> {
        let dataset = self.catalog.preferred(topic);
        dataset.or_else(|| self.lacks(format!("This study has no {} data.", topic_name(topic))))
    }

    /// Whether something is said or asked that only an event has.
    fn is_event(&self, kind: &Kind) -> bool {
        let is_of_events = |one: &Trait| match one {
            _ if one.is(Quality::Baseline) || one.is(Quality::BeforeTreatment) || one.is(Quality::AnyTime) => false,
            Trait::Filter(homes, _) => {
                !one.is(Quality::Ongoing) && homes.first().is_none_or(|home| self.topic_of(home) == Some(Topic::Events))
            }
            _ => true,
        };
        let split =
            self.slots.splits.iter().filter_map(|own| if let Split::Field(field) = own { Some(field) } else { None });
        let roles = [
            Role::Severity,
            Role::Grade,
            Role::StartDay,
            Role::Outcome,
            Role::Causality,
            Role::Duration,
            Role::Serious,
            Role::Action,
        ];
        kind.says(is_of_events)
            || kind.noun == Some(Noun::Episodes)
            || kind.count.is_some()
            || kind.pick.is_some()
            || kind.quantifier.is_some()
            || self.slots.fields.iter().chain(split).any(|field| field.plays(&roles))
            || self.is_timed
            || self
                .slots
                .clauses
                .iter()
                .filter(|own| own.said.any(|said| matches!(said, crate::phrase::Said::Has(_))))
                .count()
                <= 1
                && (self.slots.asks(&[Asker::Rate]) || !self.slots.methods.is_empty() || self.slots.counting.is_some())
    }

    fn topic_of(&self, dataset: &str) -> Option<Topic> {
        self.catalog.dataset(dataset).map(Dataset::topic)
    }

    /// A noun says where to look; failing that, what is said of the terms; failing that, where they are.
    pub(super) fn dataset_of_terms(&mut self, kinds: &[&Kind]) -> Option<&'a Dataset> {
        let (first, catalog) = (kinds[0], self.catalog);
        let indexed = self.question.lexicon.terms.iter().filter_map(|index| catalog.dataset(&index.dataset));
        let homes: Vec<_> =
            indexed.filter(|own| kinds.iter().any(|kind| kind.term().is_some_and(|term| holds(own, term)))).collect();
        let about = |wanted| homes.iter().copied().find(|home| home.topic() == wanted);
        // "Events" is said of any occurrence, such as an exacerbation in a dataset of its own.
        let elsewhere = about(Topic::Other).filter(|_| about(Topic::Events).is_none());
        if let Some(named) = first.home.as_ref().and_then(|home| catalog.dataset(home)) {
            return elsewhere.filter(|_| named.topic() == Topic::Events).or(Some(named));
        }
        let is_event =
            kinds.iter().any(|kind| self.is_event(kind)) || self.slots.standard == Some(sage_plan::Standard::WorkUp);
        let is_had = first.hint == Some(Topic::Events) || self.is_past && first.hint.is_none();
        let is_earlier = first.says(|one| one.is(Quality::BeforeTreatment) || one.is(Quality::Baseline));
        let last = self.last_dataset().filter(|last| {
            matches!(self.draft.mode, Mode::Swap | Mode::Correct)
                && !is_had
                && last.structure() == Structure::Occurrence
                && first.may_be_in(last)
        });
        let wanted = match () {
            () if first.is_drug() || first.hint == Some(Topic::Medications) && about(Topic::Medications).is_some() => {
                Some(Topic::Medications)
            }
            () if is_earlier && !is_event => Some(Topic::History),
            () if last.is_some() && !is_event => return last,
            () if (is_event || is_had) && elsewhere.is_some() => return elsewhere,
            () if is_event || homes.is_empty() || is_had && about(Topic::Events).is_some() => Some(Topic::Events),
            () => None,
        };
        if let Some(wanted) = wanted {
            return self.required(wanted);
        }
        let mut choices = homes.clone();
        choices.extend(catalog.preferred(Topic::Events).filter(|_| first.hint == Some(Topic::Events)));
        if choices.len() > 1 {
            choices.retain(|dataset| dataset.topic() != Topic::Medications);
        }
        // A term that is all but always an adverse event is one.
        let rows = |dataset: &Dataset| {
            let found = kinds
                .iter()
                .filter_map(|kind| kind.term())
                .flat_map(|term| &term.found)
                .filter(|(name, _)| *name == dataset.name);
            let named: Vec<_> =
                found.flat_map(|(_, filter)| filter.leaves()).filter_map(Detail::terms).flatten().collect();
            let values = dataset.role(Role::Term).into_iter().flat_map(|column| &column.values);
            values.filter(|own| named.contains(&&own.value)).map(|own| own.rows).sum::<u64>()
        };
        if let [events, history] = choices[..]
            && events.topic() == Topic::Events
            && rows(events) > RARELY * rows(history).max(1)
        {
            self.out.notes.push(format!("This counts adverse events. The {} has it too.", records_noun(history)));
            return Some(events);
        }
        let text = |dataset: &Dataset| match dataset.topic() {
            Topic::Events => "As an adverse event".to_owned(),
            Topic::History => "In the medical history".to_owned(),
            _ => format!("In {}", dataset.title()),
        };
        let words = self.question.quote(&(first.words.start..kinds.last()?.words.end));
        // Equal counts of events and of history would be a coincidence, and of different subjects.
        let doubt = Doubt::new(words, choices.iter().map(|dataset| (dataset.name.clone(), text(dataset))));
        let chosen = if choices.len() > 1 { self.decide(Doubt { always_ask: true, ..doubt }) } else { 0 };
        choices.get(chosen).copied()
    }

    /// The filter for one term. Words that are only part of the study's terms are asked about.
    pub(super) fn term_filter(&mut self, kind: &Kind, term: &Term, dataset: &Dataset) -> Filter {
        let here = term.containing.iter().filter(|(name, _)| *name == dataset.name);
        let containing: Vec<_> = here.flat_map(|(_, terms)| terms.clone()).collect();
        let found = term.found.iter().find(|(name, _)| *name == dataset.name).map(|(_, filter)| filter);
        if term.is_saved {
            return self.saved_group(term, found, dataset);
        }
        if let Some(filter) = found {
            self.out.neighbours.extend(containing.iter().chain(&term.neighbours).cloned());
            return filter.clone();
        }
        let words = self.question.quote(&kind.words);
        let never = match term.is_class {
            true => test(Field::Role(Role::Class), Check::OneOf(vec![term.name.clone()])),
            false => terms(vec![term.name.clone()]),
        };
        let exact = ("exact".to_owned(), format!("Exactly \"{}\", which was never recorded", term.name), never.clone());
        let only = |one: &String, text| (one.clone(), text, terms(vec![one.clone()]));
        // A close term may be what was meant, unless it is just a broader one: sinus headache is not headache.
        let is_here =
            |other: &&String| dataset.role(Role::Term).is_some_and(|own| own.texts().any(|text| text == *other));
        let close =
            term.neighbours.iter().filter(|other| !contains_phrase(&key(&term.name), &key(other))).filter(is_here);
        let is_a_kind = !term.is_recognised && kind.noun.is_some() && term.name.contains(' ');
        let mut choices = match containing.as_slice() {
            [] => [exact].into_iter().chain(close.map(|one| only(one, one.clone()))).collect(),
            // "Type 2 diabetes" is diabetes.
            _ if containing.iter().all(|own| key(own).starts_with("type ")) => return terms(containing),
            _ if is_a_kind
                || containing.len() == 1 && (dataset.topic() == Topic::Medications || !term.is_recognised) =>
            {
                self.out.notes.push(format!("\"{}\" was taken as {}.", term.name, listed(&containing, "or")));
                self.out.is_shaky |= dataset.topic() != Topic::Other;
                return terms(containing);
            }
            _ => {
                let any = (
                    "any".to_owned(),
                    format!("Any term containing it: {}", listed(&containing, "or")),
                    terms(containing.clone()),
                );
                let each = containing
                    .iter()
                    .take(5)
                    .filter(|_| containing.len() > 1)
                    .map(|one| only(one, format!("Only {one}")));
                [any].into_iter().chain(each).chain(term.is_recognised.then_some(exact)).collect::<Vec<_>>()
            }
        };
        if choices.len() > 1 {
            let chosen = self
                .decide(Doubt::new(words.clone(), choices.iter().map(|(key, text, _)| (key.clone(), text.clone()))));
            return choices.swap_remove(chosen).2;
        }
        self.out.cost += weights::NEVER_RECORDED;
        // "Smokers" names people, whom a count of no such events would miss.
        self.out.is_guess |= term.found.is_empty()
            && kind.noun.is_none()
            && kind.hint.is_none()
            && ["ers", "ics"].iter().any(|ending| words.ends_with(ending));
        self.out.neighbours.extend(term.neighbours.iter().cloned());
        self.out.is_shaky |= !term.neighbours.is_empty() || !term.found.is_empty() || term.is_class;
        let others = term.found.iter().filter_map(|(name, _)| self.catalog.dataset(name));
        self.out
            .notes
            .extend(others.map(|other| format!("\"{}\" does occur in the {}.", term.name, records_noun(other))));
        never
    }

    /// A saved group may hold terms that only another dataset recorded, and those are not in the count.
    fn saved_group(&mut self, term: &Term, found: Option<&Filter>, dataset: &Dataset) -> Filter {
        let members = |filter: &Filter| {
            filter.leaves().into_iter().filter_map(Detail::terms).flatten().cloned().collect::<Vec<_>>()
        };
        let counted = found.map(members).unwrap_or_default();
        for (name, filter) in term.found.iter().filter(|(name, _)| *name != dataset.name) {
            let mut left = members(filter);
            left.retain(|one| counted.iter().all(|own| !own.eq_ignore_ascii_case(one)));
            if let Some(other) = self.catalog.dataset(name).filter(|_| !left.is_empty()) {
                self.out.is_shaky = true;
                let (left, there) = (listed(&left, "and"), records_noun(other));
                self.out.notes.push(format!(
                    "\"{}\" also holds {left}, found only in the {there} and not counted here.",
                    term.name
                ));
            }
        }
        match counted.as_slice() {
            [] => terms(vec![term.name.clone()]),
            [_] => terms(counted),
            _ => Logic::Is(Detail::Group(TermGroup {
                source: GroupSource::Saved,
                name: term.name.clone(),
                terms: counted,
            })),
        }
    }
}
