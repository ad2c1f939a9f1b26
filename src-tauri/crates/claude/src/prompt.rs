//! What is said to Claude: the cached briefing for a study, and one fresh message a question.

use std::collections::{BTreeSet, HashSet};

use sage_api::{Meaning, SavedPhrase};
use sage_catalog::{Catalog, Column, Dataset, Kind, Role};
use sage_plan::Reading;
use sage_plan::english::Words;
use serde::{Deserialize, Serialize};

use crate::describe::{self, quoted};
use crate::disclosure::Disclosure;
use crate::mask::{Ids, each_text};
use crate::{Mask, Reply};

const RULES: &str = include_str!("rules.md");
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
    pub fn new(catalog: &'a Catalog) -> Self {
        let disclosure = Disclosure::new(catalog);
        let columns = || {
            let all =
                catalog.datasets.iter().flat_map(|dataset| dataset.columns.iter().map(move |column| (dataset, column)));
            all.filter(|(_, column)| column.kind == Kind::Text)
        };
        let shared: HashSet<_> = columns().flat_map(|(dataset, column)| disclosure.values(dataset, column)).collect();
        let texts = columns().flat_map(|(_, column)| column.texts());
        let withheld = texts.filter(|text| !shared.contains(text)).collect();
        Self {
            system: [RULES.to_owned(), describe::study(catalog, &disclosure)],
            ids: Ids::new(catalog),
            withheld,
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
            Earlier::Planned { question, reading } => {
                let mut json = serde_json::json!(reading);
                each_text(&mut json, &mut |text| *text = self.hide(text, mask));
                let masked = serde_json::from_value(json).map(|reading| Words::new(self.catalog).question(&reading));
                (question, masked.map_or_else(|_| "(withheld)".to_owned(), |restated| quoted(&restated)))
            }
        };
        format!("{} was answered as {understood}", quoted(&mask.hide_ids(question, &self.ids)))
    }

    fn taught(&self, saved: &SavedPhrase, mask: &mut Mask) -> String {
        let meaning = match &saved.meaning {
            Meaning::Words(words) => mask.hide_ids(words, &self.ids),
            Meaning::Terms(terms) => terms.iter().map(|term| self.hide(term, mask)).collect::<Vec<_>>().join(", "),
            Meaning::Choice { text, .. } => self.hide_quoted(text, mask),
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

/// The first message again, with the SQL that failed and why. `fault` must not quote the data.
pub fn repair_message(message: &str, failed: &Reply, fault: &str, mask: &Mask) -> String {
    let (sql, fault) = (quoted(&failed.sql), quoted(&mask.conceal(fault)));
    format!("{message}\n<repair>\nYour SQL was {sql}\nIt could not be used: {fault}\nReply again, in full.\n</repair>")
}
