//! The shipped language: the words of `vocabulary/language`, which mean the same in every study.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use sage_catalog::{Role, Topic};
use sage_plan::{Op, Population, Quality, Side, Standard, Statistic, TimeUnit};
use serde::Deserialize;

use crate::sense::{Meaning, Method, Sense, Unit, Word};
use crate::text::{Token, key, key_of, tokenize};
use crate::thesaurus::{lines, phrases};
use crate::weights;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Grammar {
    words: BTreeMap<Word, String>,
    comparisons: BTreeMap<Op, String>,
    statistics: BTreeMap<Statistic, String>,
    time_units: BTreeMap<TimeUnit, String>,
    remarks: Remarks,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Remarks {
    reasons: String,
    documents: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Review {
    methods: BTreeMap<sage_plan::Method, String>,
    variants: BTreeMap<sage_plan::Variant, String>,
    standards: BTreeMap<Standard, Output>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Output {
    words: String,
    #[serde(default)]
    covers: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clinical {
    numbered_visits: String,
    units: Vec<String>,
    plain_units: String,
    pub doses: String,
    pub groups: String,
    pub periods: String,
    pub studies: String,
    pub blood: String,
    pub urine: String,
    pub investigator: String,
    pub independent: String,
    pub before_evaluator: String,
    pub after_evaluator: String,
    pub paired: String,
    pub assessed: String,
    topics: BTreeMap<Topic, String>,
    populations: BTreeMap<Population, String>,
    news: std::collections::BTreeMap<sage_plan::Status, String>,
    qualities: BTreeMap<Quality, String>,
    sides: BTreeMap<Side, String>,
    pub roles: BTreeMap<Role, String>,
    pub medication_roles: BTreeMap<Role, String>,
    pub arms: Arms,
}

#[derive(Deserialize)]
pub struct Arms {
    pub name: String,
    pub active: String,
    pub highest: String,
    pub lowest: String,
    pub control: String,
    pub placebo: String,
    pub combination: String,
    pub monotherapy: String,
    pub alone: String,
    pub containing: String,
    pub together: String,
    pub either_way: String,
}

#[derive(Deserialize)]
pub struct Values {
    pub value: Vec<StandardValue>,
    aliases: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandardValue {
    pub role: ValueRole,
    #[serde(default)]
    is: String,
    #[serde(default)]
    has: String,
    #[serde(default)]
    unless: String,
    pub words: String,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum ValueRole {
    Reason,
    #[serde(untagged)]
    Role(Role),
}

impl StandardValue {
    pub fn fits(&self, value: &str) -> bool {
        let value = key(value);
        let has = |list: &str| phrases(list).any(|phrase| crate::text::contains_phrase(&value, &key(phrase)));
        phrases(&self.is).any(|phrase| key(phrase) == value) || has(&self.has) && !has(&self.unless)
    }

    /// What to call it in a study that never recorded it.
    pub fn name(&self) -> String {
        phrases(&self.is).chain(phrases(&self.has)).next().unwrap_or_default().to_owned()
    }
}

#[derive(Deserialize)]
pub struct Phrases {
    pub clipped: HashMap<String, String>,
    pub shorthand: Vec<Shorthand>,
    pub vague: Vec<Vague>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shorthand {
    words: String,
    pub means: Vec<String>,
    /// Whether it is only a heading, and adds nothing, in a question that goes on to spell out its own criteria.
    #[serde(default)]
    pub heading: bool,
    /// Whether it is a shorthand only in a study that can express it.
    #[serde(default)]
    pub optional: bool,
}

#[derive(Deserialize)]
pub struct Vague {
    words: String,
    pub choices: Vec<(String, String)>,
}

/// Phrases by key, each with whether it is written in capitals.
#[derive(Default)]
pub struct PhraseBook {
    entries: HashMap<String, Vec<(Meaning, bool)>>,
    /// The key of every word in any phrase.
    pub words: HashSet<String>,
}

impl PhraseBook {
    /// Adds each phrase of a list in the vocabulary's format.
    pub fn add_list(&mut self, list: &str, meaning: &Meaning) {
        for phrase in phrases(list) {
            let (phrase, doubt) = phrase
                .strip_suffix('?')
                .filter(|rest| !rest.is_empty())
                .map_or((phrase, 0), |rest| (rest, weights::UNLIKELY));
            let tokens = tokenize(phrase);
            self.add(
                key_of(&tokens),
                &tokens,
                Meaning { cost: meaning.cost + doubt, ..meaning.clone() },
                tokens.iter().all(Token::is_capitals),
            );
        }
    }

    pub fn add(&mut self, key: String, tokens: &[Token], meaning: Meaning, is_capitals: bool) {
        self.words.extend(tokens.iter().map(|token| token.key.clone()));
        self.entries.entry(key).or_default().push((meaning, is_capitals));
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn has_in_capitals(&self, key: &str) -> bool {
        self.entries.get(key).is_some_and(|entries| entries.iter().any(|(_, is_capitals)| *is_capitals))
    }

    /// "PT" is a preferred term and "pt" a patient, though either may be typed as the other. With `None`, letter
    /// case does not count.
    pub fn meanings(&self, key: &str, typed_in_capitals: Option<bool>) -> impl Iterator<Item = Meaning> {
        let entries = self.entries.get(key).map_or(&[][..], Vec::as_slice);

        entries.iter().map(move |(meaning, is_capitals)| {
            let is_other_case = typed_in_capitals.is_some_and(|typed| typed != *is_capitals);
            Meaning { cost: meaning.cost + if is_other_case { weights::UNLIKELY } else { 0 }, ..meaning.clone() }
        })
    }
}

pub struct Language {
    pub book: PhraseBook,
    /// The words that mark a lead-in or a remark.
    pub remarks: PhraseBook,
    /// What is filler in a question that names a statistical method.
    pub effects: PhraseBook,
    pub clinical: Clinical,
    pub values: Values,
    pub phrases: Phrases,
    english: HashSet<String>,
}

pub static LANGUAGE: LazyLock<Language> = LazyLock::new(|| Language::load().expect("the shipped vocabulary is valid"));

impl Language {
    fn load() -> Result<Self, toml::de::Error> {
        let grammar: Grammar = toml::from_str(include_str!("../vocabulary/language/grammar.toml"))?;
        let clinical: Clinical = toml::from_str(include_str!("../vocabulary/language/clinical.toml"))?;
        let values = toml::from_str(include_str!("../vocabulary/language/values.toml"))?;
        let rewrites: Phrases = toml::from_str(include_str!("../vocabulary/language/phrases.toml"))?;
        let mut book = PhraseBook::default();
        let mut add = |list: &str, sense, cost| book.add_list(list, &Meaning::new(sense, Method::Language, cost));
        grammar.words.iter().for_each(|(word, list)| add(list, Sense::Word(*word), 0));
        grammar.comparisons.iter().for_each(|(op, list)| add(list, Sense::Op(*op), 0));
        grammar.statistics.iter().for_each(|(statistic, list)| add(list, Sense::Statistic(*statistic), 0));
        grammar.time_units.iter().for_each(|(unit, list)| add(list, Sense::Unit(Unit::Time(*unit)), 0));
        clinical.topics.iter().for_each(|(topic, list)| add(list, Sense::Topic(*topic), 0));
        clinical.news.iter().for_each(|(own, list)| add(list, Sense::Subjects(crate::logic::status(*own)), 0));
        clinical.populations.iter().for_each(|(population, list)| add(list, Sense::Population(*population), 0));
        clinical.qualities.iter().for_each(|(quality, list)| add(list, Sense::Quality(*quality), 0));
        clinical.sides.iter().for_each(|(side, list)| add(list, Sense::Side(*side), 0));
        phrases(&clinical.numbered_visits)
            .for_each(|word| add(word, Sense::Unit(Unit::Visit(key(word))), weights::FILLER));
        for list in &clinical.units {
            add(
                list,
                Sense::Unit(Unit::Measure(key(phrases(list).next().unwrap_or_default().trim_end_matches('?')))),
                weights::FILLER,
            );
        }
        add(&clinical.plain_units, Sense::Unit(Unit::Plain), weights::FILLER);
        rewrites
            .shorthand
            .iter()
            .enumerate()
            .for_each(|(index, entry)| add(&entry.words, Sense::Shorthand(index), weights::SHORTHAND));
        rewrites
            .vague
            .iter()
            .enumerate()
            .for_each(|(index, entry)| add(&entry.words, Sense::Vague(index), weights::VAGUE));
        lines(include_str!("../vocabulary/language/filler.txt"))
            .for_each(|list| add(list, Sense::Filler, weights::FILLER));
        let review: Review = toml::from_str(include_str!("../vocabulary/language/review.toml"))?;
        review.methods.iter().for_each(|(method, list)| add(list, Sense::Method(*method), 0));
        review.variants.iter().for_each(|(variant, list)| add(list, Sense::Variant(*variant), 0));
        for (standard, output) in &review.standards {
            add(&output.words, Sense::Standard(*standard), 0);
            add(&output.covers, Sense::Covered(*standard), weights::UNLIKELY);
        }
        let mut remarks = PhraseBook::default();
        for (list, word) in [(&grammar.remarks.reasons, Word::Because), (&grammar.remarks.documents, Word::Document)] {
            remarks.add_list(list, &Meaning::new(Sense::Word(word), Method::Language, 0));
        }
        let mut effects = PhraseBook::default();
        let filler = Meaning::new(Sense::Filler, Method::Language, weights::EFFECT_WORD);
        lines(include_str!("../vocabulary/language/effects.txt")).for_each(|list| effects.add_list(list, &filler));
        book.words.extend(remarks.words.iter().chain(&effects.words).cloned());
        let english =
            lines(include_str!("../vocabulary/english.txt")).flat_map(tokenize).map(|token| token.key).collect();
        Ok(Self { book, remarks, effects, clinical, values, phrases: rewrites, english })
    }

    /// Whether a key is an ordinary English word, or a regular form of one.
    pub fn is_english(&self, word: &str) -> bool {
        let is_base =
            |base: &str| base.len() > 2 && (self.english.contains(base) || self.english.contains(&format!("{base}e")));
        let is_undoubled = |base: &str| {
            base.len() <= 5
                && base
                    .char_indices()
                    .last()
                    .is_some_and(|(end, last)| base[..end].ends_with(last) && is_base(&base[..end]))
        };
        let forms = ["ed", "ing", "ly", "er", "est", "ely"].into_iter().filter_map(|ending| word.strip_suffix(ending));
        self.english.contains(word)
            || forms.into_iter().any(|base| is_base(base) || is_undoubled(base))
            || word.strip_suffix("ied").is_some_and(|base| is_base(&format!("{base}y")))
    }

    /// The key that every spelling of a unit shares.
    pub fn unit_key(&self, unit: &str) -> String {
        let own = key(unit);
        let known = self.book.meanings(&own, None).find_map(|meaning| match meaning.sense {
            Sense::Unit(Unit::Measure(shared)) => Some(shared),
            _ => None,
        });
        known.unwrap_or(own)
    }

    /// The other names of a value: "complete response" for CR.
    pub fn aliases(&self, value: &str) -> impl Iterator<Item = &str> {
        let sets =
            self.values.aliases.iter().filter(move |set| phrases(set).any(|name| name.eq_ignore_ascii_case(value)));
        // A set that opens with a letter gives names to that letter only.
        let is_own = move |set: &&String| {
            phrases(set).next().is_none_or(|first| !["Y", "N"].contains(&first) || value.len() < 4)
        };
        sets.filter(is_own).flat_map(|set| phrases(set))
    }
}
