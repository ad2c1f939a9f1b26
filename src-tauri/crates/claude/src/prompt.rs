//! What is said to Claude: the cached briefing for a study, and one fresh message a question.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use sage_api::{Meaning, OwnColumn, SavedPhrase};
use sage_catalog::{Catalog, Column, Dataset, Kind, Role};
use sage_plan::{Reading, notation};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::describe::{self, quoted};
use crate::disclosure::Disclosure;
use crate::mask::Ids;
use crate::{Mask, Reply};

/// The manual's own pages, so that the reviewer and Claude are told the same rules.
const PAGES: [&str; 4] = [
    include_str!("task.md"),
    include_str!("../../../../docs/clinical-rules.md"),
    include_str!("../../../../docs/shapes.md"),
    include_str!("../../../../docs/readings.md"),
];
static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).expect("the pattern is valid"));
const MOST_NOTES: usize = 12;
/// Earlier turns are left out, oldest first, once they pass this many bytes: about 1,000 tokens.
const HISTORY_BUDGET: usize = 4000;

/// What Claude is told about one data cut.
pub struct Briefing<'a> {
    catalog: &'a Catalog,
    system: [String; 2],
    ids: Ids,
    /// Text that is in the data and not in the description.
    withheld: HashSet<&'a str>,
    own_columns: Vec<OwnColumn>,
}

/// An answered question that a later one may refer to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Earlier {
    Planned {
        question: String,
        reading: Box<Reading>,
    },
    /// Answered by Claude's SQL alone. `restated` and `sql` are as Claude wrote them, with their placeholders.
    Unplanned {
        question: String,
        restated: String,
        sql: String,
    },
}

pub struct Question<'a> {
    pub text: &'a str,
    /// Oldest first.
    pub earlier: &'a [Earlier],
    /// What the reviewer has taught SAGE.
    pub phrases: &'a [SavedPhrase],
    /// The choices that the reviewer took when Claude asked, as Claude wrote them.
    pub chosen: &'a [String],
}

impl<'a> Briefing<'a> {
    /// `allowed` names the sponsor's own columns whose values may be sent.
    pub fn new(catalog: &'a Catalog, allowed: &'a [String]) -> Self {
        let disclosure = Disclosure::new(catalog, allowed);
        // Some routes drop the request's schema in silence, so the prompt holds it too.
        let rules = format!("{}\n# The reply's schema\n\n{}", PAGES.join("\n"), crate::schema::reply());
        let columns = || {
            let all =
                catalog.datasets.iter().flat_map(|dataset| dataset.columns.iter().map(move |column| (dataset, column)));
            all.filter(|(_, column)| column.kind == Kind::Text)
        };
        let shared: HashSet<_> = columns().flat_map(|(dataset, column)| disclosure.values(dataset, column)).collect();
        let texts = columns().flat_map(|(_, column)| column.texts());
        let withheld = texts.filter(|text| !shared.contains(text)).collect();
        Self {
            system: [rules, describe::study(catalog, &disclosure)],
            ids: Ids::new(catalog),
            withheld,
            own_columns: disclosure.own_columns(),
            catalog,
        }
    }

    /// The system prompt. It is the same, byte for byte, for every question about the cut.
    pub fn system(&self) -> &[String] {
        &self.system
    }

    pub fn message(&self, question: &Question, mask: &mut Mask) -> String {
        let text = mask.hide_ids(question.text, &self.ids);
        let mut spent = 0;
        let turns = question.earlier.iter().rev().map(|earlier| self.earlier(earlier, mask)).take_while(|turn| {
            let is_latest = spent == 0;
            spent += turn.len();
            is_latest || spent <= HISTORY_BUDGET
        });
        let mut turns: Vec<_> = turns.collect();
        turns.reverse();
        let words = spaced(&text);
        let taught = question.phrases.iter().filter(|saved| words.contains(&spaced(&saved.phrase)));
        let mut notes: Vec<_> = taught.map(|saved| self.taught(saved, mask)).collect();
        notes.extend(self.catalog.datasets.iter().flat_map(|dataset| self.codings(dataset, &words)));
        notes.extend(self.own_values(&words));
        notes.truncate(MOST_NOTES);
        notes.extend(
            question.chosen.iter().map(|choice| format!("You asked, and the reviewer chose {}.", quoted(choice))),
        );
        let sections = [("earlier", turns), ("notes", notes), ("question", vec![quoted(&text)])];
        let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled.map(|(tag, lines)| format!("<{tag}>\n{}\n</{tag}>", lines.join("\n"))).collect::<Vec<_>>().join("\n")
    }

    fn hide(&self, value: &str, mask: &mut Mask) -> String {
        if self.ids.has(value) {
            mask.hide_subject(value)
        } else if value.parse::<jiff::civil::Date>().is_ok() && value.contains('-') {
            mask.hide_date(value)
        } else if self.withheld.contains(value) {
            mask.hide_text(value)
        } else {
            value.to_owned()
        }
    }

    fn earlier(&self, earlier: &Earlier, mask: &mut Mask) -> String {
        let (question, understood) = match earlier {
            Earlier::Unplanned { question, restated, sql } => {
                (question, format!("{}, with the SQL {}", quoted(restated), quoted(sql)))
            }
            Earlier::Planned { question, reading } => (
                question,
                self.written(serde_json::json!(Reading { settled: Default::default(), ..(**reading).clone() }), mask),
            ),
        };
        format!("{} was answered as {understood}", quoted(&mask.hide_ids(question, &self.ids)))
    }

    /// A reading in its notation, without the values that Claude may not see.
    fn written(&self, mut reading: serde_json::Value, mask: &mut Mask) -> String {
        without_licensed_terms(&mut reading);
        let written = serde_json::from_value(reading).map(|reading| notation::print(&reading)).unwrap_or_default();
        let hidden =
            |text: &Captures| quoted(&self.hide(&serde_json::from_str::<String>(&text[0]).unwrap_or_default(), mask));
        QUOTED.replace_all(&written, hidden).into_owned()
    }

    fn taught(&self, saved: &SavedPhrase, mask: &mut Mask) -> String {
        let meaning = match &saved.meaning {
            Meaning::Words(words) => mask.hide_ids(words, &self.ids),
            Meaning::Terms(terms) => terms.iter().map(|term| self.hide(term, mask)).collect::<Vec<_>>().join(", "),
            Meaning::Choice { text, .. } => self.hide_quoted(text, mask),
            Meaning::Cohort { reading, .. } => format!("the subjects of {}", self.written(reading.clone(), mask)),
        };
        let is_sages = matches!(saved.meaning, Meaning::Choice { .. });
        let phrase = if is_sages { self.hide_quoted(&saved.phrase, mask) } else { saved.phrase.clone() };
        format!("By {} the reviewer means {}.", quoted(&mask.hide_ids(&phrase, &self.ids)), quoted(&meaning))
    }

    /// SAGE wrote a choice's topic and text, and may have quoted the data in them.
    fn hide_quoted(&self, text: &str, mask: &mut Mask) -> String {
        let words = spaced(text);
        let is_quoted = |value: &&&str| value.len() > 3 && text.contains(**value) && words.contains(&spaced(value));
        for value in self.withheld.iter().filter(is_quoted).collect::<BTreeSet<_>>() {
            self.hide(value, mask);
        }
        mask.conceal(text)
    }

    /// Where the question's own words are a value of a column whose values are withheld, Claude is told which column.
    fn own_values(&self, words: &str) -> BTreeSet<String> {
        let notes = self.own_columns.iter().flat_map(|own| {
            let said = own.values.iter().filter(|value| value.len() > 2 && self.withheld.contains(value.as_str()));
            let said = said.map(|value| spaced(value)).filter(|phrase| phrase.len() > 2 && words.contains(phrase));
            said.map(|phrase| format!("The words {} are a value of {}.", quoted(phrase.trim()), quoted(&own.name)))
        });
        notes.collect()
    }

    /// Reported and lowest-level terms are not described, so Claude is told where the question's own words are one.
    fn codings(&self, dataset: &Dataset, words: &str) -> BTreeSet<String> {
        let is_coded = |term: &&String| !self.withheld.contains(term.as_str());
        let note = |role, source: &Option<String>, term: &Option<String>| {
            let (source, column): (_, &Column) = (source.as_ref()?, dataset.role(role)?);
            let phrase = spaced(source);
            (source.len() > 2 && words.contains(&phrase) && term.as_ref() != Some(source)).then(|| {
                let coded = term.as_ref().filter(is_coded).map(|term| format!(", coded as {}", quoted(term)));
                let (relation, column) = (describe::name(&dataset.relation), describe::name(&column.name));
                format!(
                    "The words {} are a value of {relation}.{column}{}.",
                    quoted(phrase.trim()),
                    coded.unwrap_or_default()
                )
            })
        };
        let notes = dataset.codings.iter().flat_map(|coding| {
            let reported = note(Role::ReportedTerm, &coding.reported, &coding.term);
            reported.or_else(|| note(Role::LowerLevelTerm, &coding.lower_level, &coding.term))
        });
        notes.collect()
    }
}

/// Lower-case words with one space around each, so that `contains` matches whole words.
fn spaced(text: &str) -> String {
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" ").to_lowercase())
}

/// Which terms are in one of MedDRA's groups is for the licence holder alone.
fn without_licensed_terms(json: &mut Value) {
    if let Some(group) = json.get_mut("group").filter(|group| group["source"] != "saved") {
        group["terms"] = Value::Array(Vec::new());
    }
    match json {
        Value::Array(items) => items.iter_mut().for_each(without_licensed_terms),
        Value::Object(members) => members.values_mut().for_each(without_licensed_terms),
        _ => {}
    }
}

/// The first message again, with the reply that failed and why. `fault` must not quote the data.
pub fn repair_message(message: &str, failed: &Reply, fault: &str, mask: &Mask) -> String {
    let [reading, sql, fault] = [failed.reading().unwrap_or_default(), &failed.sql, &mask.conceal(fault)].map(quoted);
    format!(
        "{message}\n<repair>\nYour reading was {reading}\nYour SQL was {sql}\nIt could not be used: {fault}\n\
         Reply again, in full.\n</repair>"
    )
}
