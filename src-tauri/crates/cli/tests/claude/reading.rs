//! What becomes of Claude's two derivations.

use serde_json::{Value, json};

use crate::mock::Step;
use crate::support::*;

fn execution(response: &Value) -> &Value {
    &response["confidence_components"]["execution"]["score"]
}

#[test]
fn two_derivations_that_agree_give_a_planned_answer_and_what_was_sent() {
    let sage = Sage::new();
    let response = sage.given([answer(&sql("HEADACHE").replace("AS subjects", "AS total"), reading("HEADACHE"))]);
    assert_eq!((subjects(&response), &response["data"][0]["denominator"]), (2, &json!(5)));
    assert_eq!(response["confidence_level"], "high");
    let (methodology, request) = (&response["methodology"], &sage.api.requests()[0]);
    assert!(methodology["reader"] == "claude" && methodology["plan"].is_object());
    let used = &methodology["claude"];
    let system: Vec<_> = request.body["system"].as_array().unwrap().iter().map(|block| &block["text"]).collect();
    assert_eq!((&used["model"], &used["system"]), (&request.body["model"], &json!(system)));
    assert_eq!(used["calls"][0]["sent"], request.message());
    assert_eq!(
        used["calls"][0]["tokens"],
        json!({ "input": 40, "cache_read": 9000, "cache_written": 0, "output": 300 })
    );
}

#[test]
fn a_reply_in_the_notation_gives_a_plan_with_chips_whatever_it_asks() {
    let shapes = [
        // Of the three dosed women, only subject 1 had headache and no nausea.
        (
            "1 AS subjects, 3 AS denominator",
            r#"records(ADAE[AEDECOD = "HEADACHE"]) among(SEX = "F") who(not ADAE[term("NAUSEA")])"#,
        ),
        ("2 AS subjects", "who(count(ADAE[]) >= 2)"),
        ("1 AS subjects", r#"records(ADAE[term("NAUSEA"), starts(after, ADAE[term("HEADACHE")])])"#),
        ("64 AS mean", "summary(AGE, showing(mean))"),
        ("64 AS mean", "measure(summary(age)) measure(count(subjects), who(sex = \"F\"))"),
        (
            "unnest(['Placebo', 'Drug']) AS arm, unnest([0, 2]) AS subjects",
            r#"records(ADAE[term("NAUSEA")]) by(arm) analysis(risk_difference)"#,
        ),
        ("unnest(['Placebo', 'Drug']) AS arm, unnest([1, 3]) AS subjects", "output(event_overview)"),
        ("unnest(['HEADACHE', 'NAUSEA']) AS term, 2 AS subjects", "records(ADAE[]) by(AEDECOD) top(1, subjects)"),
        ("unnest(['ZQ-77-4103', 'ZQ-77-4104']) AS id", r#"list(subjects) who(ADAE[group(saved, "tummy")])"#),
    ];
    let sage = Sage::new();
    sage.run(&["phrases", "group", "tummy", "NAUSEA"]);
    let mut chat = sage.chat("auto");
    for (number, (expected, reading)) in shapes.into_iter().enumerate() {
        sage.api.will([answer(&format!("SELECT {expected} FROM ADSL WHERE AGE = 80"), reading)]);
        let response = chat.ask(&format!("{HARD} Noggin {number}?"));
        let is_agreed = response["understood_as"][0].is_object() && response["confidence_level"] == "high";
        assert!(is_agreed, "{reading}: {} {} {}", response["clarification"], response["error"], response["warnings"]);
    }
}

#[test]
fn a_reading_that_is_not_in_the_notation_is_sent_back_once() {
    let sage = Sage::new();
    let response = sage.given([answer(&sql("HEADACHE"), "tally(heads)"), headache()]);
    assert_eq!((subjects(&response), &response["confidence_level"]), (2, &json!("high")));
    assert!(sage.api.requests()[1].message().contains("tally"));
}

#[test]
fn on_disagreement_the_reviewer_chooses_and_verification_fails() {
    let sage = Sage::new();
    sage.api.will([answer(&sql("HEADACHE").replace("DISTINCT USUBJID", "*"), reading("HEADACHE"))]);
    let mut chat = sage.chat("auto");
    for (choice, count) in [(1, 2), (2, 3)] {
        assert_eq!(chat.ask(HARD)["clarification"]["options"][0]["choices"].as_array().unwrap().len(), 3);
        let response = chat.choose(choice);
        assert_eq!((subjects(&response), &response["confidence_score"]), (count, &json!(49)));
        assert_eq!(response["verification"][0]["outcome"], "failed");
    }
}

#[test]
fn sql_alone_answers_below_high_confidence_and_can_be_followed_up() {
    let sage = Sage::new();
    let serious = format!("{} AND AESER = 'Y'", sql("NAUSEA"));
    sage.api.will([answer(&sql("NAUSEA"), ""), Step::Reply(reply(json!({ "sql": serious, "self_contained": false })))]);
    let mut chat = sage.chat("auto");
    let response = chat.ask(HARD);
    assert_eq!((subjects(&response), &response["confidence_level"]), (2, &json!("medium")));
    assert_eq!(subjects(&chat.ask("How many of those were serious?")), 1);
    assert!(sage.api.requests()[1].message().contains(&sql("NAUSEA")));
}

#[test]
fn a_reading_with_an_invented_column_or_value_leaves_the_sql_to_answer() {
    for reading in [reading("HEAD PAIN"), r#"records(ADAE[AEKIND = "HEAD"])"#.to_owned()] {
        let response = Sage::new().given([answer(&sql("HEADACHE"), reading)]);
        assert_eq!((subjects(&response), &response["confidence_level"]), (2, &json!("medium")));
        assert!(response["warnings"].to_string().contains("set aside"));
    }
}

#[test]
fn faulty_sql_is_repaired_once_and_scored_for_it() {
    let sage = Sage::new();
    let mut chat = sage.chat("claude");
    let faults = [
        (sql("HEADACHE").replace("AEDECOD", "AEPT"), "no column named AEPT"),
        (sql("HEAD PAIN"), "no value 'HEAD PAIN'"),
        (sql("Headache"), "letter case"),
        (sql("DRUG WITHDRAWN").replace("AEDECOD", "AEACN"), "is empty"),
        ("SELECT 42 AS subjects".to_owned(), "none of the study's datasets"),
        ("DELETE FROM ADAE".to_owned(), "Only a SELECT"),
        (sql("{text_9}"), "placeholder"),
    ];
    for (number, (faulty, told)) in faults.into_iter().enumerate() {
        sage.api.will([answer(&faulty, ""), headache()]);
        let response = chat.ask(&format!("{HARD} Take {number}."));
        assert_eq!((subjects(&response), execution(&response)), (2, &json!(50)));
        let repair = sage.api.requests().pop().unwrap();
        assert!(repair.message().contains(told), "{}", repair.message());
    }
}

#[test]
fn after_a_failed_repair_the_reading_is_put_to_the_reviewer_or_nothing_is() {
    let faulty = |reading: &str| [answer(&sql("HEAD PAIN"), reading), answer(&sql("HEAD PAIN"), reading)];
    let sage = Sage::new();
    assert_error(&sage.given(faulty("")), "claude_failed", "after one repair");
    sage.api.will(faulty(&reading("HEADACHE")));
    let mut chat = sage.chat("auto");
    assert_eq!(chat.ask(HARD)["type"], "clarification");
    assert_eq!(subjects(&chat.choose(1)), 2);
}

#[test]
fn a_runaway_query_is_stopped_and_the_next_question_is_answered() {
    let runaway =
        "SELECT sum(a.range * b.range % (c.range + AGE)) FROM ADSL, range(99999) a, range(99999) b, range(99999) c";
    let sage = Sage::new();
    sage.api.will([answer(runaway, ""), headache(), nausea()]);
    let mut chat = sage.chat("auto");
    let response = chat.ask(HARD);
    assert_eq!((subjects(&response), execution(&response)), (2, &json!(70)));
    assert_eq!(subjects(&chat.ask(EASY)), 2);
}

#[test]
fn a_real_term_that_was_never_recorded_gives_zero_and_says_so() {
    let terms = json!([{ "words": "noggin", "values": ["MIGRAINE"], "how": "never_recorded" }]);
    let response = Sage::new().given([Step::Reply(reply(json!({ "sql": sql("MIGRAINE"), "terms": terms })))]);
    assert_eq!(subjects(&response), 0);
    assert!(response["warnings"].to_string().contains("never recorded"));
}

#[test]
fn a_zero_from_something_the_study_lacks_is_not_in_study() {
    let graded = "records(ADAE[grade >= 3])";
    let response = Sage::new().given([answer(&format!("{} AND ASTDY > 99", sql("RASH")), graded)]);
    assert_error(&response, "not_in_study", "grade");
}

#[test]
fn claude_can_ask_and_is_told_the_choice() {
    let sage = Sage::new();
    let choices = json!([{ "text": "Headache", "number": 1 }, { "text": "Dizziness", "number": 2 }]);
    sage.api
        .will([Step::Reply(reply(json!({ "action": "ask", "message": "Which?", "choices": choices }))), headache()]);
    let mut chat = sage.chat("auto");
    assert_eq!(chat.ask(HARD)["clarification"]["options"][0]["choices"][1]["text"], "Dizziness");
    assert_eq!(subjects(&chat.choose(1)), 2);
    assert!(sage.api.requests()[1].message().contains("chose \"Headache\""));
}

#[test]
fn claude_can_decline_or_say_what_the_study_lacks() {
    let action =
        |action| Sage::new().given([Step::Reply(reply(json!({ "action": action, "message": "It has no ECG." })))]);
    assert_error(&action("not_in_study"), "not_in_study", "no ECG");
    let declined = action("decline");
    assert!(declined["type"] == "conversation" && !declined["answer"].to_string().contains("ECG"));
    assert_eq!(declined["claude"]["calls"].as_array().unwrap().len(), 1);
}

#[test]
fn an_unsure_reading_is_put_to_the_reviewer_first() {
    let sage = Sage::new();
    sage.api.will([Step::Reply(reply(json!({ "sql": sql("HEADACHE"), "confidence": 69 })))]);
    let mut chat = sage.chat("auto");
    assert_eq!(chat.ask(HARD)["type"], "clarification");
    assert_eq!(subjects(&chat.choose(1)), 2);
}

#[test]
fn several_measures_share_their_rows_and_replay() {
    let ages = "SELECT TRT01A, avg(AGE) AS mean FROM ADSL WHERE SAFFL = 'Y' GROUP BY 1";
    let sage = Sage::new();
    let response = sage.given([answer(ages, r#"measure(summary(age)) measure(who(ADAE[term("NAUSEA")])) by(arm)"#)]);
    let row =
        |place: usize| ["TRT01A", "n", "median", "subjects"].map(|name| response["data"][place][name].to_string());
    assert_eq!([row(0), row(1)], [["\"Placebo\"", "2", "66.5", "0"], ["\"Drug\"", "3", "67.0", "2"]]);
    assert!(sage.run(&["replay", response["response_id"].as_str().unwrap()]).contains("identical"));
}

/// Nausea is 2 of 3 against 0 of 2, rash 1 of 3 against 0, and headache 1 of 3 against 1 of 2.
#[test]
fn lines_are_kept_by_their_risk_difference() {
    let counts =
        "SELECT AEDECOD, TRT01A, count(DISTINCT USUBJID) AS subjects FROM ADAE JOIN ADSL USING (USUBJID) GROUP BY 1, 2";
    for (limit, terms) in [("having(risk_difference > 30)", "NAUSEA RASH"), ("top(1, risk_difference)", "NAUSEA")] {
        let response = Sage::new().given([answer(counts, format!("records(ADAE[]) across(term) by(arm) {limit}"))]);
        let rows = response["data"].as_array().unwrap_or_else(|| panic!("{response}")).iter().step_by(2);
        assert_eq!(rows.map(|row| row["AEDECOD"].as_str().unwrap()).collect::<Vec<_>>().join(" "), terms);
    }
}
