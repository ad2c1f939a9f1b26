//! What the data leave open, and only the reviewer can settle.

use sage_catalog::values::{is_unanswered, mentions, yes_or_no};
use sage_catalog::{Column, Role};

use super::Binder;
use crate::algebra::{Condition, Value};

/// Past so many values that are not understood, the column is not what it was taken for.
const MOST_ASKED: usize = 8;
const SEVERITIES: [&str; 6] = ["mild", "moderate", "severe", "life", "fatal", "death"];
const OUTCOMES: [&str; 10] =
    ["recover", "resolv", "unresolv", "fatal", "death", "died", "ongoing", "continu", "persist", "sequel"];

/// A question about the data. Until it is settled, the plan holds a stand-in for the answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Names it in [`crate::Reading::settled`], and among a study's saved phrases.
    pub topic: String,
    pub question: String,
    pub options: Vec<String>,
    pub taken: Option<usize>,
}

impl Choice {
    pub(crate) fn new(reading: &crate::Reading, topic: String, question: String, options: Vec<String>) -> Self {
        let taken = options.iter().position(|option| reading.settled.get(&topic) == Some(option));
        Self { topic, question, options, taken }
    }
}

/// A severity column's values from least to most severe. Values that name no severity are left out.
pub(super) fn severity_order(column: &Column) -> Vec<String> {
    let place = |value: &str| SEVERITIES.iter().position(|word| value.to_lowercase().contains(word));
    let mut values: Vec<_> = column.texts().filter_map(|value| Some((place(value)?, value.to_owned()))).collect();
    values.sort();
    values.into_iter().map(|(_, value)| value).collect()
}

fn decode<'c>(column: &'c Column, value: &str) -> Option<&'c str> {
    column.code_list.iter().find(|code| code.code == value)?.decode.as_deref()
}

impl Binder<'_> {
    /// The option that the reviewer took, if they have been asked.
    pub(super) fn choose(&mut self, topic: String, question: String, options: Vec<String>) -> Option<usize> {
        self.put(Choice::new(self.reading, topic, question, options))
    }

    pub(super) fn put(&mut self, choice: Choice) -> Option<usize> {
        let taken = choice.taken;
        if self.told.choices.iter().all(|other| other.topic != choice.topic) {
            self.told.choices.push(choice);
        }
        taken
    }

    /// For each value that is not understood, which of `meanings` the reviewer gave it.
    fn meanings_of(&mut self, column: &Column, unknown: Vec<&str>, meanings: &[String]) -> Vec<(String, usize)> {
        let title = column.title();
        if unknown.len() > MOST_ASKED {
            self.doubt(format!("SAGE does not understand {} of the values under {title}.", unknown.len()));
            return Vec::new();
        }
        let ask = |value: &str| {
            let options = meanings.iter().cloned().chain(["None of these".to_owned()]).collect();
            let question = format!("{title} is sometimes recorded as \"{value}\". What does that mean?");
            let taken = self.choose(format!("{value} under {title}"), question, options)?;
            (taken < meanings.len()).then(|| (value.to_owned(), taken))
        };
        unknown.into_iter().filter_map(ask).collect()
    }

    /// A column's values on each side of a question. Every other value says that there is no answer, or is asked about.
    pub(super) fn sides(
        &mut self,
        column: &Column,
        names: [&str; 2],
        judge: impl Fn(&str) -> Option<bool>,
    ) -> [Vec<String>; 2] {
        let (mut sides, mut unknown) = ([Vec::new(), Vec::new()], Vec::new());
        for value in column.texts() {
            let meant = decode(column, value).unwrap_or(value);
            match judge(meant).or_else(|| judge(value)) {
                Some(is_first) => sides[usize::from(!is_first)].push(value.to_owned()),
                None if is_unanswered(meant) => {}
                None => unknown.push(value),
            }
        }
        for (value, side) in self.meanings_of(column, unknown, &names.map(str::to_owned)) {
            sides[side].push(value);
        }
        sides.iter_mut().for_each(|side| side.sort());
        sides
    }

    /// The ways in which a flag says yes.
    pub(super) fn yeses(&mut self, flag: &Column) -> Vec<String> {
        let [yeses, _] = self.sides(flag, ["Yes", "No"], yes_or_no);
        if yeses.is_empty() { vec![flag.yes().to_owned()] } else { yeses }
    }

    pub(super) fn is_set(&mut self, source: super::Source, flag: &Column) -> Condition {
        Condition::OneOf(source.value(flag), self.yeses(flag))
    }

    /// A severity or an outcome, with each value that is not understood read as the one that the reviewer named.
    pub(super) fn in_known_words(&mut self, role: Role, column: &Column, value: Value) -> Value {
        let stems: &[&str] = if role == Role::Severity { &SEVERITIES } else { &OUTCOMES };
        let (known, unknown): (Vec<_>, Vec<_>) =
            column.texts().filter(|text| !is_unanswered(text)).partition(|text| mentions(text, stems));
        if known.is_empty() {
            return value;
        }
        let known: Vec<_> = known.into_iter().map(str::to_owned).collect();
        let alias = |(text, place): (String, usize)| {
            (Condition::OneOf(value.clone(), vec![text]), Value::Text(known[place].clone()))
        };
        let aliases: Vec<_> = self.meanings_of(column, unknown, &known).into_iter().map(alias).collect();
        if aliases.is_empty() { value } else { Value::Cases([aliases, vec![(Condition::ALWAYS, value)]].concat()) }
    }
}
