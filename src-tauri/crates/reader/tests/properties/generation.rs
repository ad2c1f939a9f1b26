//! Random meanings, worded from templates that were written apart from the grammar, and read back.

use std::collections::BTreeMap;

use fastrand::Rng;
use sage_plan::{Fact, Logic, Measure, Reading, Unit, notation};

use crate::assert_none;
use crate::study::trusted;

const ROUNDS: usize = 600;
/// Asking is no failure, but it is to be pushed down.
const MOST_ASKED_PERCENT: usize = 12;

type Wordings = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// What each key of `wordings.toml` means, in the notation. A bar parts two ways to write one meaning.
fn meaning(key: &str) -> &'static str {
    match key {
        "subjects_with" => "count(subjects) records(ADAE[{term}{event}])",
        "subjects_without" => "count(subjects) who(not ADAE[{term}{event}])",
        "subjects_with_both" => "count(subjects) who(ADAE[{term}{event}], ADAE[{other}])",
        "subjects_with_either" => "count(subjects) records(ADAE[{either}])",
        "one_after_another" => {
            "count(subjects) records(ADAE[{other}, starts(after, ADAE[{term}])])|count(subjects) records(ADAE[{term}, starts(before, ADAE[{other}])])"
        }
        "event_count" => "count(records) records(ADAE[{term}{event}])",
        "listing" => "list(subjects) records(ADAE[{term}{event}])",
        "over_limit" => "count(subjects) records(ADLB[test(\"ALT\"), {level}])",
        "mean_result" => "summary(value, showing(mean)) records(ADLB[test(\"ALT\"), visit(\"Week 4\")])",
        "women" => " among(sex = \"F\")",
        "older" => " among(age >= 65)",
        "placebo" => " among(arm = \"Placebo\")",
        "dead" => " among(died)",
        "severe" => ", severity = \"SEVERE\"",
        "serious" => ", serious",
        "related" => ", related",
        "late" => ", start_day > 30",
        "over_three_times" => "times(upper_limit) > 3",
        "at_least_100" => "value >= 100",
        "under_40" => "value < 40",
        "arm" => " by(arm)",
        "sex" => " by(sex)",
        _ => "",
    }
}

/// Who is counted, whichever of the conditions give the denominator.
fn counted(mut reading: Reading) -> String {
    let is_of_subjects = matches!(reading.measure, Measure::Count(Unit::Subjects) | Measure::List(Unit::Subjects));
    let focus = reading.records.take_if(|_| is_of_subjects).map(|records| Logic::Is(Fact::Has(records)));
    reading.cohort.extend(reading.conditions.drain(..).chain(focus));
    for records in reading.record_sets_mut() {
        records.filters.retain(|filter| *filter != Logic::Is(sage_plan::Detail::Quality(sage_plan::Quality::AnyTime)));
        records.filters.sort_by_key(|filter| format!("{filter:?}"));
    }
    // What another event follows, the subject had.
    let text = format!("{:?}", reading.cohort);
    reading.cohort.retain(|own| !matches!(own, Logic::Is(Fact::Has(had)) if text.contains(&format!("other: {had:?}"))));
    reading.cohort.sort_by_key(|criterion| format!("{criterion:?}"));
    notation::print(&reading)
}

#[test]
fn a_worded_meaning_is_read_back_or_asked_about() {
    let wordings: Wordings = toml::from_str(include_str!("wordings.toml")).unwrap();
    let mut rng = Rng::with_seed(4);
    let (mut faults, mut asked) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let [frame, who, event, level, by] = ["frames", "who", "event", "level", "by"].map(|table| {
            let (key, words) = rng.choice(&wordings[table]).unwrap();
            (meaning(key), rng.choice(words).unwrap().as_str())
        });
        let parts = [
            ("{who}", who.1),
            ("{event}", event.1),
            ("{level}", level.1),
            ("{by}", by.1),
            ("{term}", "nausea"),
            ("{other}", "rash"),
            ("{test}", "ALT"),
            ("{visit}", "week 4"),
        ];
        let question = parts.iter().fold(frame.1.to_owned(), |text, (name, words)| text.replace(name, words));
        let parts = [
            ("{event}", event.0),
            ("{level}", level.0),
            ("{term}", "term(\"NAUSEA\")"),
            ("{other}", "term(\"RASH\")"),
            ("{either}", "term(\"NAUSEA\", \"RASH\")"),
        ];
        let meant = parts.iter().fold(frame.0.to_owned(), |text, (name, words)| text.replace(name, words));
        let by = if frame.1.contains("{by}") { by.0 } else { "" };
        let mut meant = meant.split('|').map(|own| counted(notation::parse(&[own, who.0, by].concat()).unwrap()));
        match trusted(&question).map(counted) {
            Some(read) if meant.all(|own| own != read) => faults.push(format!("{question}\n  {read}")),
            Some(_) => {}
            None => asked.push(question),
        }
    }
    assert_none(faults);
    assert!(
        asked.len() * 100 <= ROUNDS * MOST_ASKED_PERCENT,
        "{} were asked about, such as {:#?}",
        asked.len(),
        &asked[..30]
    );
}
