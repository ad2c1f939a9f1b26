//! A word that could matter, put anywhere into a question that is answered, changes its plan or stops it being trusted.

use sage_plan::bind;

use crate::study::{CATALOG, trusted};

const QUESTIONS: [&str; 12] = [
    "how many subjects had severe rash",
    "how many women had nausea or cough by arm",
    "how many serious adverse events were there",
    "what percent of subjects over 65 discontinued due to lack of efficacy",
    "which subjects took warfarin and had back pain",
    "what is the mean ALT at week 4 in the placebo arm",
    "how many patients had creatinine over 2 x ULN after baseline",
    "top 5 adverse events in men",
    "median age of subjects who died",
    "list subjects with a history of gout",
    "how many subjects had rash after day 30",
    "incidence of related nausea by sex",
];
const WORDS: [&str; 8] = ["not", "only", "every", "then", "again", "first", "7", "zorblat"];

/// Words that already narrow these questions, so that "only" beside one says the same again: "ALT only at week 4".
const NARROWING: &str =
    "women men subjects patients placebo arm of in over serious related events ALT week 4 5 died discontinued nausea";
/// Words that open a name for some subjects or records, of which "every" asks for no fewer: "by every arm".
const NAMING: &str =
    "women men subjects patients of over died discontinued placebo arm sex adverse serious related history a the";

fn is_idle(word: &str, before: &[&str], after: &[&str]) -> bool {
    let is_in = |list: &str, word: Option<&&str>| list.split(' ').any(|own| Some(&own) == word);
    match word {
        "only" => is_in(NARROWING, before.last()) || is_in(NARROWING, after.first()),
        "every" => is_in(NAMING, after.first()),
        "then" | "again" => before.is_empty(),
        _ => false,
    }
}

#[test]
fn a_word_that_could_matter_is_never_passed_over() {
    let plan =
        |question: &str| trusted(question).map(|reading| (bind(&reading, &CATALOG).unwrap().plan, reading.measure));
    let mut faults = Vec::new();
    for question in QUESTIONS {
        let (plain, words) =
            (plan(question).unwrap_or_else(|| panic!("{question}")), question.split(' ').collect::<Vec<_>>());
        for (place, word) in (0..=words.len()).flat_map(|place| WORDS.map(|word| (place, word))) {
            let (before, after) = words.split_at(place);
            let mutant = [before, &[word], after].concat().join(" ");
            faults.extend((!is_idle(word, before, after) && plan(&mutant).as_ref() == Some(&plain)).then_some(mutant));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
