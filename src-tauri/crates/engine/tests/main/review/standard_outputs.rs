use sage_api::{Drill, Exhibit, LaneMark, Opens, Plot, ReplayOutcome, Request, Response, Selection};
use sage_engine::{Cancel, DEMO_STUDY};

use super::{STUDY, grids, line};
use crate::support::{Chat, assert_answered, gist, methodology};

#[test]
fn demographics_and_disposition_have_a_column_an_arm_and_a_total() {
    let response = STUDY.ask("Table 1");
    assert_eq!(line(&response, "Age", "Min, max", 4), "50, 70 | 48, 71 | 52, 80 | 48, 80");
    assert_eq!(line(&response, "Sex", "F", 4), "2 (50.0) | 3 (75.0) | 1 (25.0) | 6 (50.0)");
    assert!(grids(&response)[0].notes.iter().any(|note| note.starts_with("Not shown. Race")));
    assert_eq!(line(&STUDY.ask("Demographics >> only the completers"), "Age", "n", 4), "4 | 3 | 3 | 10");

    let response = STUDY.ask("Subject disposition");
    assert_eq!(line(&response, "End of study", "Discontinued", 4), "0 | 1 (25.0) | 1 (25.0) | 2 (16.7)");
    assert_eq!(line(&response, "Reason", "ADVERSE EVENT", 3), "0 | 1 (25.0) | 0");
    assert!(grids(&response)[0].notes.iter().any(|note| note.starts_with("Not shown. Screening")));
    assert_eq!(line(&STUDY.ask("Exposure table"), "", "Total, subject-years", 4), "1.2 | 1.1 | 1.1 | 3.4");
}

#[test]
fn the_cumulative_dose_is_never_that_of_one_period() {
    let subjects = ("adsl", "USUBJID, TRT01A, SAFFL, TRTDURD\n 01, Zorvex, Y, 30");
    let doses = "USUBJID, PARAMCD, PARAM,                            AVAL
                 01,      PDOSE,   Total dose in the titration (mg), 70
                 01,      TDOSE,   Total dose administered (mg),     300";
    let response = Chat::importing(&[subjects, ("adex", doses)]).ask("Exposure table");
    assert_eq!(line(&response, "Cumulative dose", "Min, max", 1), "300, 300");
}

#[test]
fn the_overview_is_of_emergent_events_whether_or_not_it_is_asked_so() {
    assert_eq!(line(&STUDY.ask("Overview of adverse events"), "", "Any", 3), "2 (50.0) | 2 (50.0) | 4 (100.0)");
    let response = STUDY.ask("Summary of TEAEs");
    assert_eq!(line(&response, "", "Any", 3), "2 (50.0) | 2 (50.0) | 4 (100.0)");
    assert_eq!(line(&response, "", "Related to treatment", 3), "0 | 2 (50.0) | 3 (75.0)");
    assert_eq!(line(&response, "Worst severity", "MILD", 3), "1 (25.0) | 1 (25.0) | 2 (50.0)");
    assert_eq!(line(&response, "", "Discontinued the study for an adverse event", 3), "0 | 1 (25.0) | 0");
}

#[test]
fn a_class_counts_each_subject_once_and_stays_out_of_the_data() {
    let response = STUDY.ask("Adverse events by organ class and preferred term, by arm");
    assert_eq!(
        line(&response, "", "SKIN DISORDERS", 5),
        "1 (25.0) | 2 (50.0) | 4 (100.0) | 25.0 (-32.0, 65.5) | >0.999"
    );
    assert_eq!(line(&response, "SKIN DISORDERS", "PRURITUS", 3), "0 | 1 (25.0) | 0");
    assert_eq!(response.data.unwrap().len(), 4 * 3);
}

#[test]
fn words_that_a_standard_output_cannot_show_leave_it_an_ordinary_question() {
    for question in [
        "Table of subjects with rash by arm",
        "Summary of adverse events by severity",
        "Demographics >> how many had rash?",
    ] {
        let response = STUDY.ask(question);
        assert!(methodology(&response).parts.is_empty(), "{question}");
    }
}

#[test]
fn a_shift_table_puts_each_subject_on_one_line_and_a_limit_is_normal() {
    let response = STUDY.ask("Shift table for ALT");
    assert_eq!(line(&response, "", "Normal → normal", 3), "3 (75.0) | 4 (100.0) | 0");
    assert_eq!(line(&response, "", "Normal → high", 3), "1 (25.0) | 0 | 3 (75.0)");
    assert_eq!(line(&response, "", "Normal → both low and high", 3), "0 | 0 | 1 (25.0)");
    assert_eq!(response.data.unwrap().iter().map(|row| row["subjects"].as_u64().unwrap()).sum::<u64>(), 12);
    assert_eq!(
        line(&STUDY.ask("Lab shifts"), "Alanine", "Not high at baseline, then high", 3),
        "1 (25.0) | 0 | 4 (100.0)"
    );
    assert_eq!(
        line(&STUDY.ask("Lab outliers"), "Total bilirubin", "Level 2 (>2 × ULN)", 6),
        "0/1 | 0 | – | – | 1/2 (50.0) | 1"
    );
    let change = STUDY.ask("Table of change from baseline by visit for ALT");
    assert_eq!(line(&change, "", "Baseline value", 1), "28.75 (8.54) [4]");
    assert_eq!(line(&change, "", "Week 4", 1), "1.25 (1.71) [4]");
}

#[test]
fn a_hys_law_case_is_listed_beside_its_baseline_and_alkaline_phosphatase() {
    let response = STUDY.ask("Liver plot");
    assert_eq!(
        gist(&response, "USUBJID/baseline_alt/peak_alt/baseline_bilirubin/peak_bilirubin/peak_alp"),
        "S-11/0.95/3.75/0.6/2.25/1.1"
    );
    assert_eq!(line(&response, "", "Cholestasis (left upper)", 3), "1/1 (100.0) | – | 0/2");
    let Exhibit::Figure(figure) = &response.exhibits[0] else { panic!("no figure") };
    let Plot::Liver { points, .. } = &figure.plot else { panic!("no liver plot") };
    assert_eq!(points.iter().map(|point| &*point.subject).collect::<Vec<_>>(), ["S-01", "S-10", "S-11"]);
}

#[test]
fn a_profile_tells_one_subjects_records_and_no_others() {
    let mut chat = STUDY.chat();
    let response = chat.ask("Patient profile for S-11");
    let [Exhibit::Figure(figure), Exhibit::Text { paragraphs, .. }, ..] = response.exhibits.as_slice() else {
        panic!("{response:?}")
    };
    let narrative = paragraphs.join(" ");
    for fact in [
        "(male, aged 80, site 1)",
        "the last on 9 April 2024 (day 100)",
        "There are 2 adverse event records, 1 flagged serious.",
        "HEPATIC FAILURE from day 98 to day 101 (severe; serious; relation to treatment judged possible; fatal).",
        "high, at 150 on day 29 (limit 40; baseline 38)",
        "The subject died.",
    ] {
        assert!(narrative.contains(fact), "{fact} is not in: {narrative}");
    }
    let Plot::Timeline { lanes } = &figure.plot else { panic!("no timeline") };
    let failure = lanes.iter().find(|lane| lane.label == "HEPATIC FAILURE").unwrap();
    assert!(matches!(failure.marks[..], [LaneMark::Span { from: Some(98.0), to: Some(101.0), is_alert: true, .. }]));
    assert_eq!(gist(&chat.ask("How many adverse events did he have?"), "events"), "2");

    // A look at a profile is no part of the conversation, and an id that is not the study's is not kept.
    chat.ask("How many subjects had nausea?");
    assert_eq!(chat.send(Request::Profile("s-11".into())).exhibits, response.exhibits);
    assert_eq!(chat.who("Which subjects are they?"), "S-01, S-02, S-03");
    let stranger = chat.send(Request::Profile("Mrs Ormerod".into()));
    assert_eq!(gist(&stranger, ""), "not_in_study");
    let stored = chat.engine.store().response(&stranger.response_id).unwrap();
    assert!(!format!("{stored:?}").contains("Ormerod"));
}

/// Every `step`th count, with what opens it.
fn counts(response: &Response, step: usize) -> Vec<(usize, sage_api::Row)> {
    let cells = grids(response).into_iter().flat_map(|grid| {
        grid.columns
            .iter()
            .filter_map(|column| column.aside.as_ref())
            .chain(grid.lines.iter().flat_map(|line| &line.cells))
    });
    let counted = cells.filter_map(|cell| {
        let Some(Opens::Subjects(row)) = &cell.opens else { return None };
        let number = cell.text.rsplit('[').next()?.trim_start_matches("N = ").split([' ', '/', ']']).next()?;
        Some((number.parse().unwrap(), row.clone()))
    });
    counted.step_by(step).collect()
}

#[test]
fn each_listed_output_answers_opens_its_counts_replays_and_can_be_asked_for_again() {
    let mut chat = Chat::opening(|engine| engine.open_study(Some(DEMO_STUDY)).unwrap());
    let outputs = chat.conversation.study().standard_outputs();
    let (given, lacking): (Vec<_>, Vec<_>) = outputs.into_iter().partition(|output| output.lacking.is_none());
    assert!(
        lacking.iter().all(|output| output.id.starts_with("ecg") || output.id.starts_with("queries")),
        "{lacking:?}"
    );
    assert_eq!(gist(&chat.send(Request::Output(lacking[0].id.clone())), ""), "not_in_study");
    let mut opened = 0;
    for output in given {
        let response = chat.send(Request::Output(output.id.clone()));
        assert_answered(&response);
        let every = counts(&response, 1).len();
        for (count, row) in counts(&response, every / 4 + 1) {
            let drill =
                Drill { response_id: response.response_id.clone(), row: Some(row.clone()), subject: None, part: None };
            assert_eq!(
                chat.send(Request::Drill(drill)).data.map(|data| data.len()),
                Some(count),
                "{}: {row:?}",
                output.id
            );
            opened += 1;
        }
        let replays =
            chat.engine.replay(&Selection::Response(response.response_id.clone()), &Cancel::default()).unwrap();
        assert_eq!(replays[0].outcome, ReplayOutcome::Identical, "{}: {:?}", output.id, replays[0]);
        chat.reset();
        let again = chat.ask(&methodology(&response).restated);
        assert!(again.data == response.data, "{} is not read back: {}", output.id, crate::support::said(&again));
    }
    assert!(opened > 50, "{opened}");
}
