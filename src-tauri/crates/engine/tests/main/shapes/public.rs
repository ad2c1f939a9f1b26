//! The shapes of the public studies. Expected numbers are from SQL that was written apart from the product.

use crate::support::{gist, opened};

#[test]
#[ignore = "needs ../shared"]
fn the_pilot_pairs_positions_by_visit_and_says_what_its_durations_and_outcomes_leave_out() {
    let mut chat = opened("pilot");
    let drop = chat.ask("How many subjects had a systolic BP drop of at least 20 mmHg from lying to standing, by arm?");
    assert_eq!(drop.totals.unwrap()["subjects"], 110);
    for question in ["What was the median duration of adverse events?", "How many adverse events did not resolve?"] {
        chat.reset();
        let response = chat.ask(question);
        assert!(response.data.is_some() && response.confidence_score < 90, "{question}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn placeholder_rows_are_no_events_and_a_status_is_found_by_its_values() {
    let mut chat = opened("rho-simulated");
    let placebo = chat.ask("How many subjects on placebo had an adverse event?");
    assert_eq!(gist(&placebo, "subjects/denominator"), "38/45");
    chat.reset();
    assert_eq!(gist(&chat.ask("How many subjects completed the study?"), "subjects"), "31");
}

#[test]
#[ignore = "needs ../shared"]
fn endpoints_are_found_under_longer_names_and_deaths_are_held_against_survival() {
    let mut chat = opened("roche-random");
    let warnings = chat.conversation.study().warnings().join(" ");
    assert!(warnings.contains("185 events of Overall Survival, but ADSL records 70 deaths"), "{warnings}");
    assert!(gist(&chat.ask("Best overall response by arm"), "subjects").contains("A: Drug X CR 119"));
    chat.reset();
    assert!(chat.ask("Median duration of response").answer.unwrap().contains("Duration of Confirmed Response"));
}
