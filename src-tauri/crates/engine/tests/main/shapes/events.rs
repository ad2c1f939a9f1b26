//! Events that take several rows, that did not happen, that are partly dated, and that come after the last dose.

use sage_api::{Meaning, SavedPhrase};

use super::FOUR_SUBJECTS;
use crate::support::{Chat, Shared, gist};

static STUDY: Shared = Shared::new(&[
    FOUR_SUBJECTS,
    (
        "ae",
        "USUBJID, AESEQ, AEGRPID, AETERM,  AEDECOD,  AESEV,    AEOUT,                      AESTDTC,    AEENDTC
         01,      1,     A,       Rash,    Rash,     MILD,     NOT RECOVERED/NOT RESOLVED, 2024-03-11, 2024-03-14
         01,      2,     A,       Rash,    RASH,     Moderate, RECOVERED/RESOLVED,         2024-03-15, 2024-03-20
         01,      3,     ,        Rash,    Rash,     MILD,     RECOVERED/RESOLVED,         2024-05-01, 2024-05-02
         02,      1,     A,       Rash,    Rash,     ,         NOT RECOVERED/NOT RESOLVED, 2024-04,
         03,      1,     ,        Tingles, ,         MODERATE, RECOVERED/RESOLVED,         2024,
         04,      1,     ,        ,        ,         ,         ,                           ,",
    ),
    (
        "mh",
        "USUBJID, MHDECOD,  MHPRESP, MHOCCUR
         01,      Migraine, Y,       Yes
         02,      Migraine, Y,       No
         03,      Migraine, Y,
         04,      Migraine, ,",
    ),
]);

#[test]
fn episodes_outcomes_and_durations_go_by_the_whole_event() {
    STUDY.gives("events", &[("How many rash events?", "4"), ("How many episodes of rash?", "3")]);
    STUDY.lists(&[("Who had rash that did not resolve?", "02"), ("Who had at least 3 episodes of rash?", "")]);
    STUDY.gives("n/min/max", &[("Median duration of rash", "2/2/10")]);
}

#[test]
fn a_duration_says_how_many_events_have_none_and_is_not_high() {
    assert_eq!(STUDY.warning("Median duration of rash", "no duration"), Some(vec![1, 1, 2]));
    assert!(!STUDY.is_high("Median duration of rash"));
}

#[test]
fn rows_that_repeat_with_nothing_to_tie_them_leave_an_outcome_in_doubt() {
    static REPEATED: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adae",
            "USUBJID, AESEQ, AEDECOD, ASTDY, AEOUT
             01,      1,     RASH,    3,     NOT RECOVERED/NOT RESOLVED
             01,      2,     RASH,    3,     RECOVERED/RESOLVED
             02,      1,     COUGH,   3,     NOT RECOVERED/NOT RESOLVED",
        ),
    ]);
    assert!(!REPEATED.is_high("How many had rash that did not resolve?"));
    assert!(REPEATED.is_high("How many had cough that did not resolve?") && REPEATED.is_high("How many had rash?"));
}

#[test]
fn a_row_with_no_term_or_that_did_not_occur_is_no_occurrence() {
    STUDY.lists(&[("Who had an adverse event?", "01, 02, 03"), ("Who had a history of migraine?", "01, 04")]);
    STUDY.counts(&[("What is the most common adverse event?", "Rash 2/4")]);
}

#[test]
fn a_missing_severity_never_outranks_a_known_one() {
    STUDY.counts(&[("How many had rash, by maximum severity?", "- 1/4, MODERATE 1/4")]);
}

/// April is days 23 to 52.
#[test]
fn a_partial_date_counts_if_all_of_it_lies_in_the_window() {
    STUDY.lists(&[
        ("Who had an event in the first 52 days?", "01, 02"),
        ("Who had an event in the first 51 days?", "01"),
        ("Who had an event that started in 2024?", "01, 02, 03"),
    ]);
    assert_eq!(STUDY.warning("How many had an event in the first 52 days?", "no usable date"), Some(vec![1, 1]));
}

#[test]
fn time_at_risk_runs_for_as_long_as_events_are_counted() {
    static FOLLOWED: Shared = Shared::new(&[
        (
            "adsl",
            "USUBJID, TRT01A, SAFFL, TRTSDT,     TRTEDT,     EOSDT
             01,      Zorvex, Y,     2023-01-01, 2023-01-10, 2023-12-31
             02,      Zorvex, Y,     2023-01-01, 2023-01-10, 2023-12-31",
        ),
        (
            "adae",
            "USUBJID, AEDECOD, ASTDT,      ASTDY, TRTEMFL
             01,      RASH,    2023-01-20, 20,    Y
             02,      RASH,    2023-04-10, 100,",
        ),
    ]);
    // Over 20 + 100 days; 20 + 40, the window being 30 days; and 10 + 10.
    FOLLOWED.gives(
        "subjects/rate",
        &[
            ("Exposure-adjusted incidence of rash", "Zorvex 2/608.75"),
            ("Exposure-adjusted incidence of treatment-emergent rash", "Zorvex 1/608.75"),
            ("Exposure-adjusted incidence of rash >> [At risk during treatment only]", "Zorvex 0/0"),
        ],
    );
}

#[test]
fn a_saved_groups_members_in_another_dataset_are_named() {
    let mut chat = STUDY.chat();
    let meaning = Meaning::Terms(vec!["Rash".to_owned(), "Migraine".to_owned()]);
    chat.engine
        .save_phrase(chat.conversation.study(), SavedPhrase { phrase: "flare basket".to_owned(), meaning }, false)
        .unwrap();
    let response = chat.ask("How many subjects had an adverse event of flare basket?");
    assert!(response.confidence_score < 90 && response.warnings.iter().any(|warning| warning.contains("Migraine")));
}

#[test]
fn a_term_past_the_limit_of_a_columns_list_is_still_counted() {
    let word =
        |number: u32| (0..4).map(|place| char::from(b'B' + (number / 20u32.pow(place) % 20) as u8)).collect::<String>();
    let common: String =
        (0..30_010).flat_map(|number| [1, 2].map(|id| format!("0{id},XQ{}\n", word(number)))).collect();
    let events = format!("USUBJID,AEDECOD\n{common}03,RASH");
    let response = Chat::importing(&[FOUR_SUBJECTS, ("adae", &events)]).ask("Who had rash?");
    assert_eq!(gist(&response, "USUBJID"), "03");
}

#[test]
fn a_finding_about_an_event_counts_if_it_occurred_and_has_its_severity() {
    static DIARY: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adae",
            "USUBJID, AEDECOD, AESEV, AEACN, AEACN1\n 03, RASH, SEVERE, MULTIPLE, DOSE REDUCED\n 04, RASH, MILD, NONE,",
        ),
        (
            "face",
            "USUBJID, FATESTCD, FATEST,     FAOBJ,   FASTRESC
             01,      OCCUR,    Occurrence, Chills,  Y
             01,      SEV,      Intensity,  Chills,  SEVERE
             02,      OCCUR,    Occurrence, Chills,  Y
             02,      SEV,      Intensity,  Chills,  MILD
             03,      OCCUR,    Occurrence, Chills,  N
             03,      OCCUR,    Occurrence, Myalgia, Y",
        ),
    ]);
    DIARY.lists(&[
        ("Who had chills?", "01, 02"),
        ("Who had severe chills?", "01"),
        ("Who had an event leading to dose reduction?", "03"),
    ]);
}

#[test]
fn a_subject_s_summary_flag_gives_way_to_the_events_that_it_sums_up() {
    let mut chat = Chat::importing(&[
        (
            "adsl",
            "USUBJID, TRT01A, SAFFL, AE_LEADING_TO_DRUG_WITHDRAWAL, SERIOUS_ADVERSE_EVENT, SERIOUS_SMOKER
             01,      Drug,   Y,     Y,                             N,                     N
             02,      Drug,   Y,     N,                             N,                     N
             03,      Drug,   Y,     N,                             Y,                     Y",
        ),
        (
            "adae",
            "USUBJID, AEDECOD, AESER, AEACN
             01,      Rash,    N,     DRUG WITHDRAWN
             02,      Nausea,  Y,     DRUG WITHDRAWN
             03,      Rash,    Y,     DOSE NOT CHANGED",
        ),
    ]);
    for (question, subjects) in [
        ("Which subjects had an adverse event leading to drug withdrawal?", "01, 02"),
        ("Which subjects had an AE leading to drug withdrawal?", "01, 02"),
        ("Which subjects had a serious adverse event?", "02, 03"),
        ("Which subjects are serious smokers?", "03"),
    ] {
        chat.reset();
        assert_eq!(chat.who(question), subjects, "{question}");
    }
}
