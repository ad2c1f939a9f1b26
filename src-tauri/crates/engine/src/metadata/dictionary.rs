//! Reads MedDRA's names in a question as the study's preferred terms, and says so in each answer that rests on them.

use std::collections::{BTreeSet, HashSet};

use sage_api::{Entity, ErrorCode, Problem, Response, Step};
use sage_catalog::{Column, Dataset, Role, Topic};
use sage_plan::{Detail, GroupSource, Logic, Reading, Standard};
use sage_reader::{Memory, Mode, Outcome, Taught, Understood};
use sage_study::meddra::{Index, Level, key};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::mentions::{self, Mention};
use super::release::problem;
use crate::clarify::{self, Resolved};
use crate::conversation::{Asked, DictionaryUse, State};
use crate::pipeline::Run;
use crate::{Engine, Study};

/// A name that ends in one of these may be a body system, which the dictionary's catch-all term must not replace.
const SYSTEM_ENDINGS: [&str; 3] = ["disorder", "disease", "problem"];
/// A group's terms change from one version to the next.
const OTHER_VERSION_UNDERSTANDING: u8 = 85;
const ONE_SCOPE: &str = "Ask for one search of a query at a time, with \"narrow\" or \"broad\" beside its name.";

impl DictionaryUse {
    fn is_in(&self, reading: &Value) -> bool {
        lists(reading).iter().any(|list| self.lists.contains(list))
    }
}

/// A mention that is to be read by the dictionary.
struct Adopted {
    mention: Mention,
    /// Its preferred terms that the study recorded, as the study spells them.
    recorded: Vec<String>,
    /// The word that the reader sees in its place. Short capitals are never repaired as a slip or split into parts.
    stand_in: String,
}

impl Engine {
    /// `None` for a question that takes nothing from the dictionary.
    pub(crate) fn resolve_by_dictionary(
        &self,
        state: &mut State,
        asked: &Asked,
        memory: &Memory,
        run: &mut Run,
    ) -> Result<Option<Resolved>, Problem> {
        let (study, cancel) = (run.study, run.cancel());
        let index = self.library.meddra().open().map_err(problem)?;
        let queries = super::queries::entries(study.catalog());
        let find = || mentions::find(&asked.question, index.as_ref(), &queries);
        let mentions = run.step(Step::Extract, find).map_err(problem)?;
        refuse_unknown_query(study, asked, memory, &mentions, index.as_ref())?;
        if mentions.is_empty() {
            return Ok(None);
        }

        let plain = run.step(Step::Extract, || asked.read(study, memory));
        let mut adopted = adopt(study, mentions, &plain);
        if adopted.is_empty() {
            if let Outcome::Read(understood) = &plain {
                forget_restated(state, understood);
            }
            return Ok(None);
        }
        let entries = || adopted.iter().map(|one| &one.mention.entry);
        if let Some(query) = entries().find(|entry| entry.is_algorithmic && entry.level == Level::Broad) {
            let message = format!(
                "The broad search of {} needs terms of several kinds together, by a rule that SAGE does not apply. Ask \
                 for its narrow search, or save the terms that you want as a group.",
                query.name
            );
            return Err(Problem::new(ErrorCode::Unsupported, message));
        }
        let taught = |adopted: &[Adopted]| Memory {
            taught: memory.taught.iter().cloned().chain(adopted.iter().flat_map(Adopted::lessons)).collect(),
        };
        // The reader would take a term of another dataset for a reported term of this one, which may be coded otherwise.
        let coded = coded_terms(datasets_read(study, &asked.read(study, &taught(&adopted))));
        adopted.iter_mut().for_each(|one| one.recorded.retain(|term| coded.contains(term.as_str())));
        let memory = taught(&adopted);
        let outcome = run.step(Step::Extract, || asked.read(study, &memory));
        let is_scope = |words: &String| ["narrow", "broad"].iter().any(|scope| holds(&key(words), scope));
        if matches!(&outcome, Outcome::Read(understood) if understood.unplaced.iter().any(is_scope)) {
            return Err(Problem::new(ErrorCode::Unsupported, ONE_SCOPE));
        }
        let resolved = run.step(Step::Resolve, || clarify::resolve(study, asked, outcome, memory, cancel));
        Ok(Some(match resolved {
            Resolved::Sure(mut understood, moot) => {
                credit_groups(&mut understood.reading, &adopted);
                let index = index.as_ref().filter(|_| adopted.iter().any(|one| !one.mention.entry.is_ocmq));
                let other_version = index.and_then(|index| other_version(study, index));
                let strangers = index.map(|index| strangers(&coded, index)).transpose()?.flatten();
                let mismatches: Vec<_> = other_version.iter().cloned().chain(strangers).collect();
                let is_group = |one: &Adopted| !matches!(one.mention.entry.level, Level::Preferred | Level::LowerLevel);
                if other_version.is_some() && adopted.iter().any(is_group) {
                    understood.understanding = understood.understanding.min(OTHER_VERSION_UNDERSTANDING);
                }
                understood.reading = named(&understood.reading, &adopted)?;
                understood.notes = named(&understood.notes, &adopted)?;
                let is_adopted = |words: &str| adopted.iter().any(|one| one.covers(words));
                understood.remembered.retain(|(words, _)| !is_adopted(words));
                understood.matches.retain(|found| !is_adopted(&found.words));
                let reading = json!(understood.reading);
                let uses: Vec<_> = adopted.iter().map(|one| one.as_use(index, &reading, &mismatches)).collect();
                forget_restated(state, &understood);
                state.dictionary.retain(|old| uses.iter().all(|new| new.lists != old.lists));
                state.dictionary.extend(uses);
                Resolved::Sure(understood, named(&moot, &adopted)?)
            }
            Resolved::Unsure(clarification, lessons) => Resolved::Unsure(named(&clarification, &adopted)?, lessons),
            other => other,
        }))
    }
}

/// Names the release in an answer whose terms came from it.
pub(crate) fn credit_dictionary(state: &State, response: &mut Response) {
    let Some(methodology) = &mut response.methodology else { return };
    let Some(reading) = &methodology.reading else { return };
    for used in state.dictionary.iter().filter(|used| used.is_in(reading)) {
        methodology.entities.push(used.entity.clone());
        methodology.defaults.push(used.statement.clone());
        for warning in &used.warnings {
            if !response.warnings.contains(warning) {
                response.warnings.push(warning.clone());
            }
        }
    }
}

/// The reader took each of the dictionary's groups for one of the reviewer's own.
fn credit_groups(reading: &mut Reading, adopted: &[Adopted]) {
    let filters = reading.record_sets_mut().flat_map(|records| &mut records.filters);
    for detail in filters.flat_map(Logic::leaves_mut) {
        let Detail::Group(group) = detail else { continue };
        let Some(entry) = adopted.iter().find(|one| one.stand_in == group.name).map(|one| &one.mention.entry) else {
            continue;
        };
        group.name.clone_from(&entry.name);
        group.source = match entry.level {
            Level::HighLevel => GroupSource::Hlt,
            Level::HighLevelGroup => GroupSource::Hlgt,
            Level::Narrow if entry.is_ocmq => GroupSource::OcmqNarrow,
            Level::Broad if entry.is_ocmq => GroupSource::OcmqBroad,
            Level::Narrow => GroupSource::SmqNarrow,
            Level::Broad => GroupSource::SmqBroad,
            Level::Preferred | Level::LowerLevel => group.source,
        };
    }
}

/// A new question that comes to the same terms owes nothing to an earlier one.
fn forget_restated(state: &mut State, understood: &Understood) {
    if understood.mode == Mode::New {
        let reading = json!(understood.reading);
        state.dictionary.retain(|used| !used.is_in(&reading));
    }
}

/// Leaving the word "SMQ" out would count one preferred term in place of a whole query.
fn refuse_unknown_query(
    study: &Study,
    asked: &Asked,
    memory: &Memory,
    mentions: &[Mention],
    index: Option<&Index>,
) -> Result<(), Problem> {
    let says = |name: &str| {
        let has = |text: &str| holds(&key(text), name);
        has(&asked.question) && !memory.taught.iter().any(|(phrase, _)| has(phrase))
    };
    let names_one = |is_ocmq: bool| {
        mentions
            .iter()
            .any(|own| matches!(own.entry.level, Level::Narrow | Level::Broad) && own.entry.is_ocmq == is_ocmq)
    };
    let is_table =
        || matches!(asked.read(study, memory), Outcome::Read(own) if own.reading.standard == Some(Standard::Queries));
    let message = if says("smq") && !names_one(false) && !study.reader().knows("SMQ") {
        index.map(version).map_or(
            "An SMQ needs your MedDRA release. Load it in Settings, or with sage-cli meddra load.".to_owned(),
            |version| format!("The question names no SMQ of {version}. Give the SMQ's whole name."),
        )
    } else if (says("ocmq") || says("fmq")) && !names_one(true) && !is_table() {
        let unnamed = "The question names no query of the list that is loaded. Give the query's whole name.";
        study.catalog().queries.as_ref().map_or(sage_plan::standard::NO_LIST, |_| unnamed).to_owned()
    } else {
        return Ok(());
    };
    Err(Problem::new(ErrorCode::NotInStudy, message))
}

fn version(index: &Index) -> String {
    format!("MedDRA {}", index.release.version.as_deref().unwrap_or("(version not stated)"))
}

fn coded_datasets(study: &Study) -> Vec<&Dataset> {
    [Topic::Events, Topic::History].into_iter().flat_map(|topic| study.catalog().about(topic)).collect()
}

/// The coded datasets that a reading stands on, or all of them if that cannot be told.
fn datasets_read<'a>(study: &'a Study, outcome: &Outcome) -> Vec<&'a Dataset> {
    let mut datasets = coded_datasets(study);
    if let Outcome::Read(understood) = outcome
        && understood.doubts.is_empty()
        && let Ok(binding) = sage_plan::bind(&understood.reading, study.catalog())
    {
        let relations = binding.plan.footprint().relations;
        datasets.retain(|dataset| relations.contains(&dataset.relation));
    }
    datasets
}

fn coded_terms(datasets: Vec<&Dataset>) -> BTreeSet<&str> {
    datasets.into_iter().filter_map(|dataset| dataset.role(Role::Term)).flat_map(Column::texts).collect()
}

/// The first number in a text, as 26.1 is in "MedDRA version 26.1".
fn version_number(text: &str) -> Option<f64> {
    text.split(|letter: char| !letter.is_ascii_digit() && letter != '.').find_map(|run| run.parse().ok())
}

/// A study states its version in its define.xml, or in a column of the coded dataset.
fn other_version(study: &Study, index: &Index) -> Option<String> {
    let loaded = version_number(index.release.version.as_deref()?)?;
    let columns = coded_datasets(study).into_iter().flat_map(|dataset| &dataset.columns);
    let names_version = |column: &Column| {
        let title = key(&format!("{} {}", column.name, column.title()));
        column.distinct == 1
            && title.contains("ver")
            && ["meddra", "dict", "mdr"].iter().any(|mark| title.contains(mark))
    };
    let mut stated = columns.filter_map(|column| {
        let defined = column.dictionary.as_deref().filter(|name| key(name).contains("meddra"));
        version_number(defined.or(column.texts().next().filter(|_| names_version(column)))?)
    });
    let own = stated.find(|own| *own != loaded)?;
    Some(format!(
        "The study was coded in MedDRA {own:.1}, and {} is loaded. A group's terms may differ between them.",
        version(index)
    ))
}

/// A study that was coded in another version has terms that no group of this one can count.
fn strangers(coded: &BTreeSet<&str>, index: &Index) -> Result<Option<String>, Problem> {
    let mut strangers = Vec::new();
    for term in coded {
        if !index.named(&key(term)).map_err(problem)?.iter().any(|entry| entry.level == Level::Preferred) {
            strangers.push(*term);
        }
    }
    Ok((!strangers.is_empty()).then(|| {
        format!(
            "{} lacks {} of the study's {} preferred terms, such as {}, so it could not place them. The study may be \
             coded in another version.",
            version(index),
            strangers.len(),
            coded.len(),
            strangers[0]
        )
    }))
}

/// Shorter phrases come first, because the reader applies later lessons before earlier ones.
fn adopt(study: &Study, mentions: Vec<Mention>, plain: &Outcome) -> Vec<Adopted> {
    let coded: Vec<_> = coded_terms(coded_datasets(study)).into_iter().map(|term| (key(term), term)).collect();
    let mut stand_ins = ('A'..='Z').flat_map(|first| ('B'..='D').map(move |last| format!("ZQX{first}{last}")));
    let adopted = mentions.into_iter().rev().filter_map(|mention| {
        let wanted: HashSet<_> = mention.entry.terms.iter().map(|term| key(term)).collect();
        let recorded = coded.iter().filter(|(key, _)| wanted.contains(key)).map(|(_, term)| (*term).to_owned());
        let recorded: Vec<_> = recorded.collect();
        (mention.is_cued || is_needed(study, &mention.phrase, !recorded.is_empty(), plain)).then_some(())?;
        Some(Adopted { mention, recorded, stand_in: stand_ins.next()? })
    });
    adopted.collect()
}

/// Whether a bare name should be read by the dictionary, given the reading without it.
///
/// MedDRA has names such as a lab test's or "death", so it takes only words that would otherwise be lost or guessed.
/// The study's own terms and the reviewer's saved words always win.
fn is_needed(study: &Study, phrase: &str, is_recorded: bool, plain: &Outcome) -> bool {
    if study.reader().has_term(phrase) {
        return false;
    }
    let mut words = phrase.split(|letter: char| !letter.is_alphabetic());
    let is_unknown = words.any(|word| !word.is_empty() && !study.reader().knows(word));
    let Outcome::Read(plain) = plain else { return is_unknown };
    let name = key(phrase);
    let touches = |words: &str| key(words).split(' ').any(|word| holds(&name, word));
    let is_inside = |words: &str| holds(&name, &key(words));
    if plain.remembered.iter().any(|(words, _)| touches(words)) {
        return false;
    }
    if is_unknown || plain.unplaced.iter().any(|words| touches(words)) {
        return true;
    }
    if plain.doubts.iter().any(|doubt| holds(&key(&doubt.words), &name)) {
        return false;
    }
    let is_system = SYSTEM_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let is_guessed = plain.doubts.iter().any(|doubt| is_inside(&doubt.words))
        || plain.matches.iter().any(|found| found.is_term && found.method != "exact" && key(&found.words) == name);
    is_recorded && is_guessed && !is_system
}

impl Adopted {
    fn lessons(&self) -> Vec<(String, Taught)> {
        let scope = self.mention.distant_scope.clone().map(|words| (words, Taught::Words(String::new())));
        let name = [
            (self.mention.phrase.clone(), Taught::Words(self.stand_in.clone())),
            (self.stand_in.clone(), Taught::Terms(self.recorded.clone())),
        ];
        scope.into_iter().chain(name).collect()
    }

    fn covers(&self, words: &str) -> bool {
        [Some(&self.mention.phrase), self.mention.distant_scope.as_ref()]
            .iter()
            .flatten()
            .any(|own| key(own) == key(words))
    }

    /// What the answer calls it where the study recorded none of its terms.
    fn title(&self) -> String {
        let entry = &self.mention.entry;
        let kind = if entry.is_ocmq { "OCMQ" } else { "SMQ" };
        match entry.level {
            Level::Preferred | Level::LowerLevel => entry.terms.concat(),
            Level::HighLevel => format!("{} (HLT)", entry.name),
            Level::HighLevelGroup => format!("{} (HLGT)", entry.name),
            Level::Narrow => format!("{} ({kind}, narrow)", entry.name),
            Level::Broad => format!("{} ({kind}, broad)", entry.name),
        }
    }

    fn as_use(&self, index: Option<&Index>, reading: &Value, mismatches: &[String]) -> DictionaryUse {
        let (Mention { phrase, entry, is_scope_assumed, .. }, title) = (&self.mention, self.title());
        let version = index.filter(|_| !entry.is_ocmq).map_or("FDA's list of medical queries".to_owned(), version);
        let meaning = match entry.level {
            _ if entry.is_ocmq => format!("{title}, with {} of its preferred terms in this study", self.recorded.len()),
            Level::Preferred => format!("the preferred term {title}"),
            Level::LowerLevel => format!("a lowest-level term of the preferred term {title}"),
            _ => format!(
                "{title}, with {} of its {} preferred terms in this study",
                self.recorded.len(),
                entry.terms.len()
            ),
        };
        let scope = is_scope_assumed.then(|| match entry.level {
            Level::Narrow => {
                format!("The narrow search of {} was used. Add \"broad\" to the question for the other.", entry.name)
            }
            _ => format!("The broad search of {} was used, because it has no narrow terms.", entry.name),
        });
        let is_one_found = matches!(entry.level, Level::Preferred | Level::LowerLevel) && !self.recorded.is_empty();
        let is_own = |term: &String| self.recorded.contains(term) || term.eq_ignore_ascii_case(&title);
        DictionaryUse {
            lists: lists(reading).into_iter().filter(|list| list.iter().any(is_own)).collect(),
            statement: format!("\"{phrase}\" was read by {version} as {meaning}."),
            warnings: scope.into_iter().chain(mismatches.iter().filter(|_| !is_one_found).cloned()).collect(),
            entity: Entity { text: phrase.clone(), resolved: title, method: version, score: 100 },
        }
    }
}

/// Whether one key has the words of another, together and in order.
fn holds(whole: &str, part: &str) -> bool {
    format!(" {whole} ").contains(&format!(" {part} "))
}

/// Every list of texts in a reading.
fn lists(reading: &Value) -> Vec<Vec<String>> {
    match reading {
        Value::Array(items) => match Vec::deserialize(reading) {
            Ok(texts) => vec![texts],
            Err(_) => items.iter().flat_map(lists).collect(),
        },
        Value::Object(fields) => fields.values().flat_map(lists).collect(),
        _ => Vec::new(),
    }
}

/// The same value with each stand-in replaced by its title.
fn named<T: Serialize + DeserializeOwned>(value: &T, adopted: &[Adopted]) -> Result<T, Problem> {
    let text = adopted.iter().fold(json!(value).to_string(), |text, one| {
        let quoted = json!(one.title()).to_string();
        let title = &quoted[1..quoted.len() - 1];
        text.replace(&one.stand_in, title).replace(&one.stand_in.to_lowercase(), title)
    });
    serde_json::from_str(&text).map_err(|error| Problem::new(ErrorCode::QueryFailed, error))
}
