use crate::support::Shared;

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01P,  TRT01A,  SAFFL, ITTFL, EFFFL
         01,      Placebo, Placebo, Y,     Y,     Y
         02,      Placebo, Zorvex,  Y,     Y,     Y
         03,      Zorvex,  Zorvex,  Y,     Y,     Y
         04,      Zorvex,  Zorvex,  Y,     Y,     Y
         05,      Zorvex,  Zorvex,  Y,     Y,     Y
         06,      Zorvex,  Zorvex,  Y,     Y,     N",
    ),
    (
        "adqs",
        "USUBJID, PARAMCD, PARAM,       AVISIT, ADY, AVAL, CHG, ANL01FL, DTYPE
         01,      ITCH,    Itch Score,  Week 4, 28,  8,    -1,  Y,
         01,      ITCH,    Itch Score,  Week 8, 56,  8,    -1,  Y,       LOCF
         02,      ITCH,    Itch Score,  Week 8, 56,  6,    -3,  Y,
         03,      ITCH,    Itch Score,  Week 8, 50,  9,    0,   ,         # not the analysis record
         03,      ITCH,    Itch Score,  Week 8, 56,  1,    -8,  Y,
         06,      ITCH,    Itch Score,  Week 8, 56,  10,   1,   Y,        # not in the efficacy population",
    ),
    (
        "adrs",
        "USUBJID, PARAMCD, PARAM,                 AVALC, ANL01FL
         01,      BOR,     Best Overall Response, CR,    Y
         02,      BOR,     Best Overall Response, PR,    Y
         03,      BOR,     Best Overall Response, PD,    Y
         04,      BOR,     Best Overall Response, NE,    Y  # and 05 has no assessment",
    ),
    (
        "adtte",
        "USUBJID, PARAMCD, PARAM,                   AVAL, CNSR
         01,      OS,      Overall Survival (days), 10,   1
         02,      OS,      Overall Survival (days), 20,   1
         03,      OS,      Overall Survival (days), 30,   0  # 2 of the 3 at risk go on
         04,      OS,      Overall Survival (days), 40,   0  # 1 of 2, so a third survive
         05,      OS,      Overall Survival (days), 50,   1",
    ),
]);

#[test]
fn efficacy_takes_the_analysis_records_of_the_efficacy_population_by_planned_arm() {
    STUDY.gives(
        "n/mean",
        &[
            ("Mean itch score at Week 8", "3/5"),
            ("Mean change in itch score at Week 8, by arm", "Placebo 2/-2, Zorvex 1/-8"),
            ("Mean itch score at Week 8 in the ITT population", "4/6.25"),
        ],
    );
}

#[test]
fn warns_how_many_records_were_carried_forward() {
    assert_eq!(STUDY.warning("Mean itch score at Week 8", "imputed"), Some(vec![1, 1]));
    assert_eq!(STUDY.warning("Mean itch score at Week 4", "imputed"), None);
}

#[test]
fn a_response_rate_is_over_the_whole_population() {
    STUDY.counts(&[
        ("What percent of subjects had a best overall response of CR or PR?", "2/5"),
        ("What is the objective response rate?", "2/5"),
    ]);
}

#[test]
fn time_to_event_is_kaplan_meier() {
    // The plain median is 30, and that of the events alone is 35.
    STUDY.gives(
        "subjects/events/censored/median",
        &[
            ("What is the median overall survival?", "5/2/3/40"),
            ("Median overall survival by arm", "Placebo 2/0/2/-, Zorvex 3/2/1/40"),
        ],
    );
}

#[test]
fn time_to_event_is_never_a_plain_mean() {
    let response = STUDY.ask("What is the mean overall survival?");
    assert!(response.data.iter().flatten().all(|row| !row.contains_key("mean")), "{:?}", response.answer);
}

#[test]
fn an_endpoint_that_the_study_lacks_is_not_replaced_by_another() {
    STUDY.gives("median", &[("What is the median progression-free survival?", "not_in_study")]);
}

#[test]
fn observed_leaves_out_carried_forward_records() {
    STUDY.gives("n/mean", &[("Mean observed itch score at Week 8", "2/3.5")]);
    assert_eq!(STUDY.warning("Mean observed itch score at Week 8", "imputed"), None);
}

#[test]
fn the_censored_had_no_event_within_a_time() {
    let mut chat = crate::support::Chat::importing(&[
        ("adsl", "USUBJID, TRT01P, ITTFL\n 01, Drug, Y\n 02, Drug, Y\n 03, Drug, Y\n 04, Drug, Y"),
        (
            "adtte",
            "USUBJID, PARAMCD, PARAM,            AVAL, AVALU, CNSR
             01,      OS,      Overall Survival, 30,   DAYS,  0
             02,      OS,      Overall Survival, 40,   DAYS,  1
             03,      OS,      Overall Survival, 200,  DAYS,  0
             04,      OS,      Overall Survival, 300,  DAYS,  1",
        ),
    ]);
    for (time, subjects) in [("within 90 days", "01"), ("after day 90", "03")] {
        chat.reset();
        assert_eq!(chat.who(&format!("Which subjects had an overall survival event {time}?")), subjects);
    }
}
