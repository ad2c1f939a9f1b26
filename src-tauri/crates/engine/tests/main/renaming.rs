//! Renaming a study's arms, visits and findings datasets changes only the labels in its answers.

use fastrand::Rng;
use sage_api::Response;

use crate::random::study::{ARMS, VISITS, csv, tables};
use crate::support::{Chat, assert_answered, gist, said};

const MEASURES: &str = "USUBJID/subjects/denominator/events/records/n/mean/sd/median";

const ARM_NAMES: [[&str; 3]; 4] = [
    ["Vehicle", "Quillimab Low Dose", "Quillimab High Dose"],
    ["Sham", "BRX-204 0.5 mg/kg", "BRX-204 5 mg/kg"],
    ["Standard of Care", "Talvestat 100 mg QD", "Talvestat 100 mg BID"],
    ["Arm C", "Arm B", "Arm A"],
];
const VISIT_NAMES: [[&str; 3]; 4] = [
    ["Day 15", "Day 29", "Day 150"],
    ["Month 1", "Month 10", "Month 12"],
    ["Cycle 1 Day 15", "Cycle 2 Day 1", "Cycle 2 Day 15"],
    ["WEEK 12", "WEEK 24", "WEEK 104"],
];
const DATASET_NAMES: [[&str; 2]; 4] =
    [["ADLBC", "ADEFF"], ["ADCHEM", "ADITCH"], ["ADLB2", "ADXP"], ["ADSAFLAB", "ADPRO"]];

const QUESTIONS: [&str; 12] = [
    "How many subjects are in each arm?",
    "How many subjects had rash, by arm?",
    "Which subjects in the Zorvex 10 mg arm had nausea?",
    "How many subjects on Zorvex 20 mg had a serious adverse event?",
    "Mean age in the Placebo arm",
    "Compare headache in Zorvex 20 mg versus Placebo",
    "Mean ALT at Week 4, by arm",
    "Mean change in creatine kinase by visit",
    "Who had ALT over 2 x ULN at Week 2?",
    "How many subjects in the Zorvex 10 mg arm had itch score over 40 at Week 8?",
    "Mean change in itch score at Week 8, by arm",
    "Median overall survival by arm",
];

type Renames = [(&'static str, &'static str)];

fn renamed(text: &str, renames: &Renames) -> String {
    renames.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

fn answers(seed: u64, renames: &Renames) -> Vec<Response> {
    let files = tables(seed).into_iter().map(|(name, rows)| (renamed(name, renames), renamed(&csv(&rows), renames)));
    let files: Vec<_> = files.collect();
    let mut chat =
        Chat::importing(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let answer = |question| {
        chat.reset();
        chat.ask(&renamed(question, renames))
    };
    QUESTIONS.map(answer).into()
}

fn rows(response: &Response, renames: &Renames) -> Vec<String> {
    let mut rows: Vec<_> = renamed(&gist(response, MEASURES), renames).split(", ").map(str::to_owned).collect();
    rows.sort();
    rows
}

/// Each round is new names for the arms, the visits, and the lab and efficacy datasets.
fn assert_only_labels_change(seed: u64, rounds: &[Vec<&'static str>]) {
    let before = answers(seed, &[]);
    before.iter().for_each(assert_answered);
    let mut changes = Vec::new();
    for names in rounds {
        let renames: Vec<_> = ARMS.into_iter().chain(VISITS).chain(["ADLB", "ADQS"]).zip(names.clone()).collect();
        for (before, after) in before.iter().zip(answers(seed, &renames)) {
            if rows(before, &renames) != rows(&after, &[]) {
                changes.push(format!("{names:?} {}\n  was {}\n  now {}", after.query, said(before), said(&after)));
            }
        }
    }
    assert!(changes.is_empty(), "\n{}", changes.join("\n"));
}

#[test]
fn renaming_arms_visits_and_datasets_changes_only_labels() {
    let seed = 11;
    let (mut arms, mut visits, mut datasets) = (ARM_NAMES, VISIT_NAMES, DATASET_NAMES);
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut arms);
    rng.shuffle(&mut visits);
    rng.shuffle(&mut datasets);
    let rounds = (0..arms.len()).map(|round| [&arms[round][..], &visits[round], &datasets[round]].concat());
    assert_only_labels_change(seed, &rounds.collect::<Vec<_>>());
}

#[test]
fn visits_known_by_number_change_only_labels() {
    assert_only_labels_change(12, &[[ARMS, ["VISIT 3", "VISIT 4", "VISIT 5"]].concat()]);
}
