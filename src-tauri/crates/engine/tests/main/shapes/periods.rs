//! Subjects who change treatment.

use sage_api::{Drill, Request};

use crate::support::{Chat, Shared, assert_answered, gist};

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01P,  TRT02P,  TRT01A,  TRT02A,  SAFFL, ITTFL, AGE, TRTSDT,     TRTEDT
         01,      Placebo, Zorvex,  Placebo, Zorvex,  Y,     Y,     40,  2024-01-01, 2024-03-01
         02,      Zorvex,  Placebo, Zorvex,  Placebo, Y,     Y,     50,  2024-01-01, 2024-03-01
         03,      Zorvex,  Placebo, Zorvex,  ,        Y,     Y,     60,  2024-01-01, 2024-01-20",
    ),
    (
        "adae",
        "USUBJID, AEDECOD, APERIOD, ASTDY, AESER, APERIODC
         01,      RASH,    2,       40,    Y,     Extension
         02,      RASH,    1,       5,     N,     Induction
         02,      RASH,    2,       45,    N,     Extension
         03,      RASH,    ,        -4,    N,",
    ),
    (
        "advs",
        "USUBJID, PARAMCD, PARAM,      TRTA,    AVISIT, ADY, AVAL
         01,      PULSE,   Pulse Rate, Placebo, Week 2, 15,  60
         01,      PULSE,   Pulse Rate, Zorvex,  Week 6, 43,  90
         02,      PULSE,   Pulse Rate, Zorvex,  Week 2, 15,  80
         02,      PULSE,   Pulse Rate, Placebo, Week 6, 43,  70
         03,      PULSE,   Pulse Rate, Zorvex,  Week 2, 15,  100",
    ),
    ("adcm", "USUBJID, CMDECOD\n 01, ASPIRIN"),
]);

#[test]
fn a_record_belongs_to_its_own_treatment_over_all_who_received_that() {
    STUDY.counts(&[
        ("How many had rash, by arm?", "Placebo 1/2, Zorvex 2/3"),
        ("How many on Zorvex had rash?", "2/3"),
        ("How many had rash in period 2, by arm?", "Placebo 1/1, Zorvex 1/1"),
        ("How many had rash during induction, by arm?", "Placebo 0/1, Zorvex 1/2"),
        ("How many had no rash, by arm?", "Placebo 1/2, Zorvex 1/3"),
        ("How many had rash?", "3/3"),
    ]);
    STUDY.gives(
        "n/mean",
        &[
            ("Mean pulse at Week 6 by arm", "Placebo 1/70, Zorvex 1/90"),
            ("Mean pulse at Week 2 by arm", "Placebo 1/60, Zorvex 2/90"),
        ],
    );
    assert_eq!(STUDY.warning("How many had rash, by arm?", "count under none"), Some(vec![1, 1]));
}

#[test]
fn a_subjects_arm_is_their_first_unless_the_question_asks_who_received_it() {
    STUDY.gives("mean", &[("Mean age by arm", "Placebo 40, Zorvex 55")]);
    STUDY.lists(&[("Who received placebo?", "01, 02"), ("Who was randomized to placebo?", "01")]);
    assert!(!STUDY.is_high("How many took aspirin, by arm?"));
}

#[test]
fn what_needs_separate_groups_or_time_on_each_treatment_is_not_given() {
    STUDY.gives(
        "p_value",
        &[
            ("Risk difference for rash", "Placebo -, Zorvex -"),
            ("Exposure-adjusted incidence of rash by arm", "unsupported"),
        ],
    );
}

#[test]
fn tables_listings_and_drill_downs_go_by_the_records_treatment() {
    let mut chat = STUDY.chat();
    assert_eq!(gist(&chat.send(Request::Output("events-all".to_owned())), "subjects"), "RASH Placebo 1, RASH Zorvex 2");
    assert_eq!(gist(&chat.send(Request::Output("serious-listing".to_owned())), "TRTA"), "Zorvex");
    let counted = chat.ask("How many had rash, by arm?");
    let row = counted.data.iter().flatten().find(|row| row["treatment"] == "Zorvex").cloned();
    let behind = chat.send(Request::Drill(Drill { response_id: counted.response_id, row, part: None, subject: None }));
    assert_eq!(gist(&behind, "USUBJID"), "01, 02");
    assert_answered(&chat.send(Request::Profile("01".to_owned())));
}

#[test]
fn in_sdtm_the_epoch_and_the_dosing_records_give_the_treatment() {
    let mut chat = Chat::importing(&[
        ("dm", "USUBJID, ARM, RFXSTDTC\n 01, Placebo then Zorvex, 2024-01-01\n 02, Zorvex then Placebo, 2024-01-01"),
        (
            "ex",
            "USUBJID, EXTRT,   EPOCH,       EXSTDY
             01,      Placebo, TREATMENT 1, 1
             01,      Zorvex,  TREATMENT 2, 30
             02,      Zorvex,  TREATMENT 1, 1
             02,      Placebo, TREATMENT 2, 30",
        ),
        ("ae", "USUBJID, AEDECOD, EPOCH\n 01, RASH, TREATMENT 2\n 02, RASH, TREATMENT 1"),
    ]);
    assert_eq!(gist(&chat.ask("How many had rash, by treatment?"), "subjects/denominator"), "Placebo 0/2, Zorvex 2/2");
}

#[test]
fn the_days_on_a_treatment_are_those_of_its_periods() {
    let subjects = "USUBJID, TRT01A,  TRT02A,  SAFFL, TR01SDT,    TR01EDT,    TR02SDT,    TR02EDT
                    01,      Placebo, Zorvex,  Y,     2024-01-01, 2024-01-10, 2024-02-01, 2024-02-20
                    02,      Zorvex,  Placebo, Y,     2024-01-01, 2024-01-30, 2024-03-01, 2024-03-04";
    let response = Chat::importing(&[("adsl", subjects)]).ask("Mean treatment duration by arm");
    assert_eq!(gist(&response, "n/mean"), "Placebo 2/7, Zorvex 2/25");
}
