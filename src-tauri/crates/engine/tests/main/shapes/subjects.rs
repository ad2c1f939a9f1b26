//! Who has an arm, which arm is the control, and what became of each subject.

use sage_api::Request;

use crate::support::{Chat, Shared, gist};

static STUDY: Shared = Shared::new(&[
    (
        "dm",
        "STUDYID, USUBJID, ARM,      ARMNRS,         RFXSTDTC,   AGE, AGEU,   RACE,     RACE1, RACE2, DTHFL
         ZV-1,    01,      Alvorin,  ,               2024-01-01, 18,  MONTHS, ASIAN,    ,      ,
         ZV-1,    01,      Alvorin,  ,               2024-01-01, 18,  MONTHS, ASIAN,    ,      ,
         ZV-1,    02,      Zorvex,   ,               2024-01-01, 3,   YEARS,  MULTIPLE, WHITE, ASIAN,
         ZV-2,    03,      ZORVEX,   ,               2024-01-01, 6,   YEARS,  WHITE,    ,      ,
         ZV-2,    04,      Zorvex,   ,               2024-01-01, 5,   YEARS,  WHITE,    ,      ,
         ZV-2,    05,      Zorvex,   SCREEN FAILURE, ,           9,   YEARS,  WHITE,    ,      ,
         ZV-2,    06,      ,         NOT ASSIGNED,   ,           9,   YEARS,  WHITE,    ,      ,",
    ),
    ("ae", "USUBJID, AEDECOD\n 01, RASH\n 02, RASH"),
    (
        "ds",
        "USUBJID, DSCAT,             EPOCH,     DSDECOD,           DSSTDY
         01,      DISPOSITION EVENT, SCREENING, COMPLETED,         -1
         01,      DISPOSITION EVENT, TREATMENT, COMPLETED,         80
         01,      DISPOSITION EVENT, FOLLOW-UP, COMPLETED,         120
         02,      DISPOSITION EVENT, SCREENING, COMPLETED,         -1
         02,      DISPOSITION EVENT, TREATMENT, COMPLETED,         80
         02,      DISPOSITION EVENT, FOLLOW-UP, LOST TO FOLLOW-UP, 100
         03,      DISPOSITION EVENT, SCREENING, COMPLETED,         -1
         03,      DISPOSITION EVENT, TREATMENT, ADVERSE EVENT,     30
         03,      DISPOSITION EVENT, FOLLOW-UP, COMPLETED,         70
         04,      DISPOSITION EVENT, SCREENING, COMPLETED,         -1
         04,      DISPOSITION EVENT, TREATMENT, ADVERSE EVENT,     9",
    ),
]);

#[test]
fn a_subject_counts_once_under_one_spelling_and_only_if_assigned() {
    STUDY.gives(
        "subjects",
        &[
            ("How many subjects in each arm?", "Alvorin 1, Zorvex 3"),
            ("How many subjects in each study?", "ZV-1 2, ZV-2 2"),
        ],
    );
    STUDY.lists(&[("Who were the screen failures?", "05")]);
}

#[test]
fn rows_that_disagree_about_a_subject_are_refused() {
    let (home, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("adsl.csv"), "USUBJID,TRT01A\n01,Placebo\n01,Zorvex\n").unwrap();
    let engine = sage_engine::Engine::open(home.path()).unwrap();
    let refusal = engine
        .import(&sage_api::Import::of("twice", &[folder.path().to_owned()]), &mut |_| {}, &Default::default())
        .err()
        .unwrap();
    assert!(refusal.message.contains("TRT01A"), "{refusal}");
}

#[test]
fn age_follows_its_unit_and_race_its_further_columns() {
    STUDY.lists(&[
        ("Who is under 2 years old?", "01"),
        ("Who is Asian?", "01"),
        ("Who is Asian, including mixed race?", "01, 02"),
    ]);
    let infants = ("adsl", "USUBJID, AGE, AGEU\n 01, 18, MONTHS\n 02, 30, MONTHS");
    assert_eq!(Chat::importing(&[infants]).who("Who is under 2 years old?"), "01");
}

#[test]
fn the_study_outcome_is_the_last_epochs() {
    STUDY.lists(&[
        ("Who completed the study?", "01, 03"),
        ("Who discontinued the study?", "02, 04"),
        ("Who completed treatment?", "01, 02"),
        ("Who discontinued treatment?", "03, 04"),
    ]);
}

#[test]
fn a_blank_death_flag_is_no_deaths_unless_something_else_records_one() {
    STUDY.counts(&[("How many died?", "0/4")]);
    let tables =
        [("adsl", "USUBJID, SAFFL, DTHFL\n 01, Y,\n 02, Y,"), ("adae", "USUBJID, AEDECOD, AEOUT\n 02, SEPSIS, FATAL")];
    let response = Chat::importing(&tables).ask("Who died?");
    assert_eq!((gist(&response, "USUBJID").as_str(), response.confidence_score < 90), ("02", true));
}

#[test]
fn the_control_is_asked_for_once_and_kept_for_the_study() {
    let mut chat = STUDY.chat();
    let risks = |chat: &mut Chat, turns| gist(&chat.ask(turns), "risk_difference");
    assert_eq!(risks(&mut chat, "How many on placebo had rash?"), "not_in_study");
    assert!(chat.send(Request::Output("events-all".to_owned())).clarification.is_some());
    assert_eq!(risks(&mut chat, "Risk difference for rash >> [zorvex]"), "Alvorin 66.67, Zorvex -");
    chat.reset();
    assert_eq!(risks(&mut chat, "Risk difference for rash"), "Alvorin 66.67, Zorvex -");
    assert_eq!(chat.who("Which subjects in the control arm had rash?"), "02");
    assert_eq!(chat.who("Which subjects on active treatment had rash?"), "01");
    assert!(gist(&chat.send(Request::Output("events-all".to_owned())), "risk_difference").contains("Alvorin 66.67"));
}

#[test]
fn a_study_may_have_no_control() {
    let mut chat = STUDY.chat();
    chat.send(Request::Output("events-all".to_owned()));
    assert_eq!(
        gist(&chat.send(Request::Choose(vec![3])), "subjects/p_value"),
        "RASH Alvorin 1/no p_value, RASH Zorvex 1/no p_value"
    );
}

#[test]
fn what_the_subject_table_lacks_is_taken_from_where_the_study_has_it() {
    static SPREAD: Shared = Shared::new(&[
        ("adsl", "USUBJID, TRT01A, SAFFL, ITTFL\n 01, Zorvex, Y, Y\n 02, Zorvex, Y, Y"),
        ("dm", "USUBJID, ARM, SEX\n 01, Zorvex, F\n 02, Zorvex, M\n 03, Screen Failure, F"),
        ("advs", "USUBJID, AVISIT, ABLFL, WEIGHT, PULSE\n 01, Baseline, Y, 95, 60\n 02, Baseline, Y, 70, 80"),
        (
            "ex",
            "USUBJID, EXTRT,  EXDOSE, EXDOSFRQ, EXSTDY, EXENDY
             01,      Zorvex, 10,     QD,       1,      5
             01,      Zorvex, 10,     BID,      6,      10
             02,      Zorvex, 10,     QD,       1,",
        ),
    ]);
    SPREAD.lists(&[
        ("Who were the screen failures?", "03"),
        ("Who is female?", "01"),
        ("Who weighed over 200 lb?", "01"),
    ]);
    SPREAD.gives("n/mean", &[("Mean pulse at baseline", "2/70"), ("Mean cumulative dose", "1/150")]);
}
