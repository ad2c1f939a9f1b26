//! What the data leave open: settled as the reviewer taught, and asked about only where it changes the numbers.

use sage_api::{Meaning, SavedPhrase};
use sage_plan::{Binding, CONTROL, Choice, Measure, Reading, Unit, bind};
use sage_sql::{Cancel, Table};

use super::execute::same_rows;
use super::resolve;
use crate::Study;

/// A standard output has a plan for each section, and a section its own reading.
pub(crate) fn parts(study: &Study, reading: &Reading) -> (Vec<(Reading, Binding)>, Option<Choice>) {
    match reading.standard.map(|output| resolve::sections(study, output, reading)) {
        Some(Ok((headline, whole, contents))) => {
            let sections = contents.sections.into_iter().map(|section| (section.reading, section.binding));
            ([(headline, whole)].into_iter().chain(sections).collect(), contents.control)
        }
        _ => (Vec::from_iter(bind(reading, study.catalog()).map(|binding| (reading.clone(), binding))), None),
    }
}

fn taking(reading: &Reading, topic: &str, option: &str) -> Reading {
    let mut reading = reading.clone();
    reading.settled.insert(topic.to_owned(), option.to_owned());
    reading
}

/// The reading with each choice that was made before. A later lesson wins.
pub(crate) fn as_taught(study: &Study, mut reading: Reading, taught: &[SavedPhrase]) -> Reading {
    let made = |choice: &Choice| {
        taught
            .iter()
            .rev()
            .filter(|saved| choice.taken.is_none() && saved.phrase.eq_ignore_ascii_case(&choice.topic))
            .find_map(|saved| match &saved.meaning {
                Meaning::Choice { key, .. } if choice.options.contains(key) => {
                    Some((choice.topic.clone(), key.clone()))
                }
                _ => None,
            })
    };
    while taught.iter().any(|saved| matches!(saved.meaning, Meaning::Choice { .. })) {
        let (parts, control) = parts(study, &reading);
        let choices = control.iter().chain(parts.iter().flat_map(|(_, binding)| &binding.choices));
        let Some((topic, option)) = choices.filter_map(made).find(|(topic, _)| !reading.settled.contains_key(topic))
        else {
            break;
        };
        reading.settled.insert(topic, option);
    }
    reading
}

/// A count of subjects without the count of their records, which nobody should be asked a question for.
fn asked_for(reading: &Reading, result: &Table) -> Table {
    let mut result = result.clone();
    let is_of_subjects = matches!(reading.measure, Measure::Count(Unit::Subjects) | Measure::Exists);
    if let Some(place) = result.columns.iter().position(|name| is_of_subjects && name == "records") {
        result.rows.iter_mut().for_each(|row| row[place] = 0.into());
    }
    result
}

/// The unsettled choices of one plan whose options give different results.
pub(crate) fn that_matter(study: &Study, reading: &Reading, binding: &Binding, cancel: &Cancel) -> Vec<Choice> {
    let matters = |choice: &&Choice| {
        let result = |option: &String| {
            Some(asked_for(reading, &*study.result_of(&taking(reading, &choice.topic, option), cancel)?))
        };
        let mut results = choice.options.iter().map(result);
        let first = results.next().flatten();
        results.any(|other| other.zip(first.as_ref()).is_none_or(|(other, first)| !same_rows(&other, first)))
    };
    let open = binding.choices.iter().filter(|choice| choice.taken.is_none());
    open.filter(|choice| choice.topic == CONTROL || matters(choice)).cloned().collect()
}

/// The first thing to ask before a reading is answered.
pub(crate) fn first_open(study: &Study, reading: &Reading, cancel: &Cancel) -> Option<Choice> {
    let (parts, control) = parts(study, reading);
    let of_parts =
        || parts.iter().find_map(|(reading, binding)| that_matter(study, reading, binding, cancel).into_iter().next());
    control.filter(|choice| choice.taken.is_none()).or_else(of_parts)
}

/// What an answer says of a choice that nobody was there to make.
pub(crate) fn unsettled(choice: &Choice) -> String {
    let question = choice.question.split_inclusive('?').next().unwrap_or_default();
    format!("Not settled: {question} Ask for this by itself to choose.")
}
