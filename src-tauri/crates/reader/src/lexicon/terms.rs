//! Finds conditions, medications and their classes among the terms that a study recorded.

use std::collections::{BTreeSet, HashMap};

use sage_catalog::{Column, Dataset, Role, Topic, is_uncoded};
use sage_plan::{Check, Detail, Field, Filter, Logic, Test};

use super::Lexicon;
use crate::sense::{Meaning, Method, Sense, Term};
use crate::text::{Token, bag, bag_of, contains_phrase, key, key_of};
use crate::thesaurus::{Concept, Kind, THESAURUS};
use crate::weights;

const SALTS: &str = "hydrochloride hcl sodium potassium calcium sulfate maleate besilate besylate tartrate succinate mesilate mesylate \
                     acetate fumarate citrate propionate dipropionate furoate bromide phosphate magnesium";

/// The terms of one dataset of occurrences.
pub struct TermIndex {
    pub dataset: String,
    topic: Topic,
    /// The terms that a name means, by its key. A coded term means itself alone, and a reported one its coded term.
    by_name: HashMap<String, BTreeSet<String>>,
    /// Each term to search inside, with its words in order.
    searchable: Vec<(String, String)>,
    classes: Vec<(String, String)>,
}

fn terms_filter(terms: impl IntoIterator<Item = String>) -> Filter {
    Logic::Is(Detail::Terms(terms.into_iter().collect::<BTreeSet<_>>().into_iter().collect()))
}

fn class_filter(classes: Vec<String>) -> Filter {
    Logic::Is(Detail::Test(Test { field: Field::Role(Role::Class), check: Check::OneOf(classes) }))
}

impl TermIndex {
    pub(super) fn new(dataset: &Dataset) -> Self {
        let is_medications = dataset.topic() == Topic::Medications;
        let texts = |role| dataset.role(role).into_iter().flat_map(Column::texts).filter(|text| !is_uncoded(text));
        let mut by_name: HashMap<String, BTreeSet<String>> = HashMap::new();
        for term in texts(Role::Term) {
            by_name.entry(bag(term)).or_default().insert(term.to_owned());
        }
        let coded: BTreeSet<_> = by_name.keys().cloned().collect();
        for coding in &dataset.codings {
            let term = coding.term.as_ref().filter(|term| !is_uncoded(term));
            for name in coding.reported.iter().chain(coding.lower_level.iter().filter(|_| term.is_some())) {
                let name_key = bag(name);
                let as_reported = Some(name).filter(|_| term.is_none() || is_medications);
                let as_coded = term.filter(|_| !coded.contains(&name_key));
                if is_medications || !coded.contains(&name_key) {
                    by_name.entry(name_key).or_default().extend(as_coded.into_iter().chain(as_reported).cloned());
                }
            }
        }
        let reported = texts(Role::ReportedTerm).filter(|_| is_medications);
        let keyed = |texts: BTreeSet<&str>| {
            texts.into_iter().map(|text| (text.to_owned(), key(&text.replace(',', " ")))).collect()
        };
        let (searchable, classes) =
            (keyed(texts(Role::Term).chain(reported).collect()), keyed(texts(Role::Class).collect()));
        Self { dataset: dataset.name.clone(), topic: dataset.topic(), by_name, searchable, classes }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().chain(self.classes.iter().map(|(_, words)| words)).flat_map(|name| name.split(' '))
    }

    fn containing(&self, phrase: &str) -> Vec<String> {
        self.searchable
            .iter()
            .filter(|(_, words)| contains_phrase(words, phrase))
            .map(|(term, _)| term.clone())
            .collect()
    }

    /// The terms that a concept goes by here. A drug's salts are the drug.
    fn of_concept(&self, concept: &Concept) -> BTreeSet<String> {
        let named = concept.bags.iter().filter_map(|name| self.by_name.get(name));
        if concept.kind == Kind::Condition {
            let all: Vec<_> = named.collect();
            let coded = all.iter().copied().flatten().filter(|term| concept.bags.contains(&bag(term)));
            return Some(coded.cloned().collect::<BTreeSet<_>>())
                .filter(|coded| !coded.is_empty())
                .unwrap_or_else(|| all.first().copied().cloned().unwrap_or_default());
        }
        let salts = concept.names.iter().flat_map(|name| self.salts(&key(name)));
        named.flatten().cloned().chain(salts).collect()
    }

    fn salts(&self, drug: &str) -> Vec<String> {
        let is_salt = |words: &str| {
            words
                .strip_prefix(drug)
                .and_then(|rest| rest.strip_prefix(' '))
                .is_some_and(|rest| SALTS.split_whitespace().any(|salt| key(salt) == rest))
        };
        self.searchable
            .iter()
            .filter(|(_, words)| self.topic == Topic::Medications && is_salt(words))
            .map(|(term, _)| term.clone())
            .collect()
    }

    fn classes_where(&self, fits: impl Fn(&str) -> bool) -> Option<Filter> {
        let classes: Vec<_> =
            self.classes.iter().filter(|(_, words)| fits(words)).map(|(class, _)| class.clone()).collect();
        (!classes.is_empty()).then(|| class_filter(classes))
    }

    fn fits(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Drug | Kind::DrugClass) == (self.topic == Topic::Medications) || kind == Kind::System
    }
}

impl Lexicon {
    /// What these words can mean as a term or a class of terms.
    pub fn term_meanings(&self, tokens: &[Token], name: &str) -> Vec<Meaning> {
        let (name_key, phrase) = (bag_of(tokens), key_of(tokens).replace(" ,", ""));
        let concepts: Vec<_> = THESAURUS.named(&name_key).collect();
        let (groups, single): (Vec<&Concept>, _) = concepts
            .iter()
            .filter(|concept| concept.kind != Kind::Test)
            .partition(|concept| !concept.members.is_empty());
        let mut meanings: Vec<_> = match single.as_slice() {
            [] => self.as_term(name, &name_key, &phrase, None).into_iter().collect(),
            _ => single.iter().filter_map(|concept| self.as_term(name, &name_key, &phrase, Some(concept))).collect(),
        };
        // "A cardiac disorder" means the body system, even where a catch-all term has that name.
        let system = phrase
            .strip_suffix(" disorder")
            .filter(|system| THESAURUS.named(&bag(system)).any(|concept| concept.kind == Kind::System));
        meanings.retain(|_| {
            system.is_none_or(|system| {
                self.as_class(name, system, THESAURUS.named(&bag(system)).find(|concept| concept.kind == Kind::System))
                    .is_none_or(|class| class.cost >= weights::ABSENT)
            })
        });
        meanings.extend(self.as_class(name, &phrase, groups.first().copied()));
        meanings
    }

    fn as_term(&self, name: &str, name_key: &str, phrase: &str, concept: Option<&Concept>) -> Option<Meaning> {
        let (mut found, mut neighbours, mut method) = (Vec::new(), BTreeSet::new(), Method::Synonym);
        for index in &self.terms {
            let own = index
                .by_name
                .get(name_key)
                .cloned()
                .or_else(|| Some(index.salts(phrase).into_iter().collect()))
                .unwrap_or_default();
            let concept = concept.filter(|concept| index.fits(concept.kind));
            let synonyms = concept.map(|concept| index.of_concept(concept)).unwrap_or_default();
            let related = concept
                .into_iter()
                .flat_map(|concept| &concept.neighbours)
                .filter_map(|name| index.by_name.get(&bag(name)))
                .flatten();
            if own.iter().any(|term| bag(term) == name_key) {
                method = Method::Exact;
            }
            let terms = if own.is_empty() { &synonyms } else { &own };
            neighbours.extend(related.chain(&synonyms).filter(|term| !terms.contains(*term)).cloned());
            if !terms.is_empty() {
                found.push((index.dataset.clone(), terms_filter(terms.iter().cloned())));
            }
        }
        let mut phrases: Vec<_> =
            [phrase.to_owned()].into_iter().chain(concept.map(|concept| key(concept.names[0]))).collect();
        // "Injection site reaction" may stand for every term that begins as it does.
        let kinds =
            phrases.iter().filter_map(|phrase| phrase.strip_suffix(" reaction")).filter(|kind| kind.contains(' '));
        phrases.splice(0..0, kinds.map(str::to_owned).collect::<Vec<_>>());
        let longer = |index: &TermIndex| {
            phrases
                .iter()
                .map(|phrase| index.containing(phrase))
                .find(|terms| !terms.is_empty())
                .map(|terms| (index.dataset.clone(), terms))
        };
        let containing: Vec<_> = self.terms.iter().filter_map(longer).collect();
        let is_recognised = concept.is_some() || !found.is_empty();
        let cost = match () {
            () if !found.is_empty() => weights::TERM + if method == Method::Exact { 0 } else { weights::SYNONYM },
            () if is_recognised && !containing.is_empty() => weights::ABSENT - weights::SPONSOR,
            () if is_recognised => weights::ABSENT,
            () if containing.is_empty() => return None,
            // A dataset of its own, for exacerbations say, is usually called by part of its term.
            () if self.terms.iter().any(|index| {
                index.topic == Topic::Other && containing.iter().any(|(dataset, _)| *dataset == index.dataset)
            }) =>
            {
                weights::CLASS
            }
            () => weights::INSIDE_TERMS,
        };
        let is_drug = concept.map_or_else(
            || {
                self.is_only_medication(
                    found.iter().map(|(dataset, _)| dataset).chain(containing.iter().map(|(dataset, _)| dataset)),
                )
            },
            |concept| concept.kind == Kind::Drug,
        );
        let topic = if is_drug { Topic::Medications } else { Topic::Events };
        let term = Term {
            name: name.to_owned(),
            topic,
            is_class: false,
            found,
            containing,
            neighbours: neighbours.into_iter().collect(),
            is_recognised,
            is_saved: false,
        };
        Some(Meaning::new(Sense::Term(term), if is_recognised { method } else { Method::Partial }, cost))
    }

    fn is_only_medication<'a>(&self, mut datasets: impl Iterator<Item = &'a String>) -> bool {
        datasets.all(|dataset| {
            self.terms.iter().any(|index| index.dataset == *dataset && index.topic == Topic::Medications)
        })
    }

    /// A class by its own name, a body system by the words that mark it, or a class of drugs by its members.
    fn as_class(&self, name: &str, phrase: &str, group: Option<&Concept>) -> Option<Meaning> {
        let (mut found, mut method) = (Vec::new(), Method::Synonym);
        for index in &self.terms {
            let named = index.classes_where(|words| words == phrase || words.strip_suffix(" disorder") == Some(phrase));
            if named.is_some() {
                method = Method::Exact;
            }
            let by_group = || match group.filter(|group| index.fits(group.kind))? {
                system if system.kind == Kind::System => {
                    index.classes_where(|words| system.members.iter().any(|mark| marks_system(words, &key(mark))))
                }
                class => index.classes_where(|words| class.names.iter().any(|name| key(name) == words)).or_else(|| {
                    let drugs =
                        class.members.iter().flat_map(|member| THESAURUS.named(&bag(member)).collect::<Vec<_>>());
                    let terms: Vec<_> =
                        drugs.filter(|drug| drug.kind == Kind::Drug).flat_map(|drug| index.of_concept(drug)).collect();
                    (!terms.is_empty()).then(|| terms_filter(terms))
                }),
            };
            let in_part = || {
                index.classes_where(|words| {
                    (phrase.contains(' ') || index.topic == Topic::Medications && phrase.len() > 7)
                        && !phrase.ends_with(" and")
                        && words.starts_with(phrase)
                        && contains_phrase(words, phrase)
                })
            };
            found.extend(named.or_else(by_group).or_else(in_part).map(|filter| (index.dataset.clone(), filter)));
        }
        if found.is_empty() && group.is_none() {
            return None;
        }
        let is_drug = group.map_or_else(
            || self.is_only_medication(found.iter().map(|(dataset, _)| dataset)),
            |group| group.kind == Kind::DrugClass,
        );
        let cost = if found.is_empty() { weights::ABSENT + weights::PARTIAL + 1 } else { weights::CLASS };
        let topic = if is_drug { Topic::Medications } else { Topic::Events };
        let term = Term {
            name: name.to_owned(),
            topic,
            is_class: true,
            found,
            containing: Vec::new(),
            neighbours: Vec::new(),
            is_recognised: true,
            is_saved: false,
        };
        Some(Meaning::new(Sense::Term(term), method, cost))
    }

    /// A reviewer's own group of terms, wherever the study recorded them.
    pub fn term_group(&self, name: &str, terms: &[String]) -> Term {
        let keys: Vec<_> = terms.iter().map(|term| bag(term)).collect();
        let found = self.terms.iter().filter_map(|index| {
            let recorded: Vec<_> = keys.iter().filter_map(|key| index.by_name.get(key)).flatten().cloned().collect();
            (!recorded.is_empty()).then(|| (index.dataset.clone(), terms_filter(recorded)))
        });
        Term {
            name: name.to_owned(),
            topic: Topic::Events,
            is_class: false,
            found: found.collect(),
            containing: Vec::new(),
            neighbours: Vec::new(),
            is_recognised: true,
            is_saved: true,
        }
    }
}

/// A mark must open the class's name or its list of parts, so that "genito urinary" is not taken for the kidneys.
fn marks_system(class: &str, mark: &str) -> bool {
    contains_phrase(class, mark) && (class.starts_with(mark) || class.contains(&format!("and {mark}")))
}
