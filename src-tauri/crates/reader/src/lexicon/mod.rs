//! One study's own words: its columns, values, arms, visits, parameters and terms.

mod arms;
mod columns;
mod parameters;
mod shapes;
mod terms;

use std::collections::{BTreeSet, HashMap};

pub use columns::column_of;
use sage_catalog::{Catalog, Dataset, Role, Structure, Topic};
use terms::TermIndex;

use crate::language::{LANGUAGE, PhraseBook};
use crate::sense::{Meaning, Method, Sense};
use crate::text::{Token, bag_of, is_minor, key_of, stem, tokenize};
use crate::thesaurus::THESAURUS;
use crate::weights;

/// Words of a label or name that say nothing about what it holds.
const SOFT_WORDS: &str = "flag | population | indicator | status | score | total | level | value | analysis | pooled | group | category | n | y | \
                          number | subject | patient | serum | plasma | or | and | is | was | event | adverse | ae | a | result | parameter | baseline | any | time | first";

/// A name that some of its words may stand for.
struct Name {
    key: String,
    stems: BTreeSet<String>,
    /// The stems that a match is measured against.
    core: BTreeSet<String>,
    meaning: Meaning,
}

pub struct Lexicon {
    /// Phrases whose words come in order.
    pub phrases: PhraseBook,
    /// Names whose words may come in any order.
    pub bags: PhraseBook,
    names: Vec<Name>,
    names_by_stem: HashMap<String, Vec<usize>>,
    soft_stems: BTreeSet<String>,
    pub terms: Vec<TermIndex>,
    /// The keys of the drugs in the arms' names, which reviewers cut short.
    pub drugs: BTreeSet<String>,
    /// The same, of the words in the names of parameters.
    pub parameter_words: BTreeSet<String>,
    /// Each subject's identifier, by its upper-case form.
    pub subject_ids: HashMap<String, String>,
}

/// The datasets of records that questions are read against: ADaM hides the SDTM that it was made from.
pub fn record_datasets(catalog: &Catalog) -> Vec<&Dataset> {
    let is_hidden = |dataset: &Dataset| match dataset.topic() {
        Topic::Subjects => true,
        Topic::Events | Topic::Medications | Topic::History | Topic::Disposition => {
            catalog.preferred(dataset.topic()).is_some_and(|preferred| preferred.name != dataset.name)
        }
        _ => dataset.structure() == Structure::Other,
    };
    let mut datasets: Vec<_> = catalog.datasets.iter().filter(|dataset| !is_hidden(dataset)).collect();
    datasets.sort_by_key(|dataset| (dataset.topic(), !dataset.is_adam(), dataset.name.len()));
    datasets
}

impl Lexicon {
    pub fn new(catalog: &Catalog) -> Self {
        let ids = catalog.subject_table().and_then(|table| table.role(Role::SubjectId));
        let mut lexicon = Self {
            phrases: PhraseBook::default(),
            bags: PhraseBook::default(),
            names: Vec::new(),
            names_by_stem: HashMap::new(),
            soft_stems: tokenize(SOFT_WORDS).iter().map(stem).collect(),
            terms: Vec::new(),
            drugs: BTreeSet::new(),
            parameter_words: BTreeSet::new(),
            subject_ids: ids
                .into_iter()
                .flat_map(|column| column.texts())
                .map(|id| (id.to_uppercase(), id.to_owned()))
                .collect(),
        };
        let datasets = record_datasets(catalog);
        lexicon.add_columns(catalog, &datasets);
        lexicon.add_parameters(catalog, &datasets);
        for dataset in datasets {
            lexicon.add_dataset(dataset);
        }
        lexicon
    }

    fn add_dataset(&mut self, dataset: &Dataset) {
        let meaning = Meaning::new(Sense::Dataset(dataset.name.clone()), Method::Exact, weights::SPONSOR);
        self.phrases.add_list(&dataset.name, &meaning);
        if let (Topic::Efficacy | Topic::Other, Some(label)) = (dataset.topic(), &dataset.label) {
            let label = label.to_lowercase();
            let words: Vec<_> = label
                .split_whitespace()
                .filter(|word| !["analysis", "dataset", "data", "set"].contains(word))
                .collect();

            // Part of the name of a dataset of measurements is more likely part of one measurement's.
            if dataset.parameters.is_empty() {
                self.add_name(&words.join(" "), Meaning { cost: weights::PARTIAL, ..meaning });
            } else {
                for noun in ["data", "dataset", "records"] {
                    self.add_exact(&format!("{} {noun}", words.join(" ")), meaning.clone());
                }
            }
        }
        for visit in &dataset.visits {
            self.add_visit(&visit.name);
        }
        if dataset.structure() == Structure::Occurrence
            && !matches!(dataset.topic(), Topic::Exposure | Topic::Disposition)
            && dataset.role(Role::Term).is_some()
        {
            let index = TermIndex::new(dataset);
            self.bags.words.extend(index.words().map(str::to_owned));
            self.terms.push(index);
        }
    }

    /// "Week 12" and "Baseline" are read by rule. Any other visit is known by name, and "Cycle 2 Day 1" as C2D1 too.
    fn add_visit(&mut self, name: &str) {
        let tokens = tokenize(name);
        let is_numbered =
            matches!(tokens.as_slice(), [unit, number] if number.number.is_some() && LANGUAGE.book.has(&unit.key));
        if is_numbered || key_of(&tokens) == crate::text::key("baseline") {
            return;
        }
        let meaning = Meaning::new(Sense::Visit(key_of(&tokens)), Method::Exact, 0);
        let initials: Vec<_> = tokens
            .iter()
            .map(|token| if token.is_word() { token.key.chars().take(1).collect() } else { token.key.clone() })
            .collect();
        let initials = Some(initials.join(" "))
            .filter(|_| tokens.len() == 4 && tokens[1].number.is_some() && tokens[3].number.is_some());
        for spelling in LANGUAGE.aliases(name).chain([name]).chain(initials.as_deref()) {
            let tokens = tokenize(spelling);
            self.phrases.add(key_of(&tokens), &tokens, meaning.clone(), false);
        }
    }

    /// Adds a name that is matched whole, in any word order.
    fn add_exact(&mut self, name: &str, meaning: Meaning) {
        let tokens = tokenize(name);
        self.bags.add(bag_of(&tokens), &tokens, meaning, false);
    }

    /// Adds a name that is matched whole or in part.
    fn add_name(&mut self, name: &str, meaning: Meaning) {
        let tokens = tokenize(name);
        let stems = |tokens: &[Token]| {
            tokens
                .iter()
                .filter(|token| !is_minor(&token.key) && (token.is_word() || token.number.is_some()))
                .map(stem)
                .collect::<BTreeSet<_>>()
        };
        let mut named = tokenize(crate::text::without_brackets(name));
        // "Type 2" need not be said of the only diabetes that a study has.
        if named.len() > 2 && named[0].key == "type" && named[1].number.is_some() {
            named.drain(..2);
        }
        let named = stems(&named);
        let core: BTreeSet<_> = named.difference(&self.soft_stems).cloned().collect();
        let entry = Name {
            key: key_of(&tokens),
            stems: stems(&tokens),
            core: if core.is_empty() { named } else { core },
            meaning: meaning.clone(),
        };
        for stem in &entry.stems {
            self.names_by_stem.entry(stem.clone()).or_default().push(self.names.len());
        }
        self.names.push(entry);
        self.add_exact(name, meaning);
    }

    /// A few words of a name may be given by their initials, unless those spell a word.
    fn add_abbreviations(&mut self, name: &str, meaning: &Meaning) {
        let mut words = tokenize(crate::text::without_brackets(name));
        words.retain(|token| !is_minor(&token.key));
        let spans = (0..words.len())
            .flat_map(|start| [start..start + 2, start..start + 3, start..start + 4, start..words.len()]);
        for span in spans
            .filter(|span| span.len() > 1 && span.end <= words.len() && words[span.clone()].iter().all(Token::is_word))
        {
            let initials: String = words[span.clone()].iter().filter_map(|token| token.key.chars().next()).collect();
            if LANGUAGE.book.words.contains(&initials)
                || LANGUAGE.is_english(&initials)
                || THESAURUS.words.contains(&initials)
            {
                continue;
            }
            let short = [key_of(&words[..span.start]), initials.clone(), key_of(&words[span.end..])].join(" ");
            let partial = Meaning { method: Method::Partial, cost: meaning.cost + weights::PARTIAL, ..meaning.clone() };
            let short = self.telling(&short);
            if span.len() > 2 {
                self.phrases.add_list(&initials.to_uppercase(), &partial);
            }
            // Two letters say too little by themselves.
            if short != initials {
                self.add_exact(&short, partial);
            }
        }
    }

    /// The names that hold every one of these stems, soft ones aside, each with the share of it that they cover.
    pub fn names_with(&self, stems: &[String]) -> Vec<(&Meaning, f64)> {
        let is_telling = |stem: &&String| {
            !self.soft_stems.contains(*stem) && stem.starts_with(char::is_alphanumeric) && *stem != "least"
        };
        let Some(rarest) = stems.iter().find(is_telling) else { return Vec::new() };
        let candidates = self.names_by_stem.get(rarest).into_iter().flatten().map(|index| &self.names[*index]);
        let holds_all =
            |name: &&Name| stems.iter().all(|stem| name.stems.contains(stem) || self.is_optional(stem, name));
        let share = |name: &Name| {
            let covered =
                name.core.iter().filter(|stem| stems.contains(stem)).count() as f64 / name.core.len().max(1) as f64;
            // An abbreviation in brackets stands for the whole name.
            if covered == 0.0 { 0.75 } else { covered }
        };
        candidates.filter(holds_all).map(|name| (&name.meaning, share(name))).collect()
    }

    /// Whether these words come in this order in a name of that meaning.
    pub fn has_in_order(&self, meaning: &Meaning, tokens: &[Token]) -> bool {
        let mut names =
            self.names_by_stem.get(&stem(&tokens[0])).into_iter().flatten().map(|index| &self.names[*index]);
        names.any(|name| {
            name.meaning == *meaning && {
                let mut words = name.key.split(' ');
                tokens.iter().all(|token| words.any(|word| word == token.key))
            }
        })
    }

    /// "Total" and "score" may be said of a scale whose name has neither, and a threshold may be put in other words.
    fn is_optional(&self, stem: &str, name: &Name) -> bool {
        let has = |words: &[&str]| words.iter().any(|own| name.key.contains(own));
        matches!(name.meaning.sense, Sense::Parameter { .. })
            && match stem {
                "total" | "scor" => has(&["total", "scor"]),
                ">=" | "≥" | "least" | "or" | "mor" | "great" => has(&[">=", "≥", "% respon"]),
                "respon" | "respons" => has(&["<", ">", "≥", "≤"]),
                sign => !sign.starts_with(char::is_alphanumeric) && crate::text::contains_phrase(&name.key, sign),
            }
    }

    pub fn is_soft(&self, stem: &str) -> bool {
        self.soft_stems.contains(stem)
    }

    pub fn knows(&self, word: &str) -> bool {
        self.phrases.words.contains(word) || self.bags.words.contains(word)
    }
}
