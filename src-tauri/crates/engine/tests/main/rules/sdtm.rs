//! The rules where a study has no ADaM: no flags, no change column, and often no study days.

use crate::support::{Shared, methodology, said};

static STUDY: Shared = Shared::new(&[
    (
        "dm",
        "USUBJID, ARM,            ACTARM,         RFXSTDTC,         RFXENDTC,   AGE, SEX, DTHFL
         01,      Placebo,        Placebo,        2024-01-01,       2024-01-10, 50,  F,
         02,      Placebo,        Zorvex,         2024-02-01T09:30, 2024-02-20, 60,  M,
         03,      Zorvex,         Zorvex,         2024-01-01,       2024-01-30, 70,  F,   Y
         04,      Zorvex,         Not Treated,    ,                 ,           80,  F,
         05,      Screen Failure, Screen Failure, ,                 ,           90,  F,
         06,      Not Assigned,   Not Assigned,   ,                 ,           90,  F,",
    ),
    (
        "ds",
        "USUBJID, DSSEQ, DSCAT,              DSDECOD
         01,      1,     PROTOCOL MILESTONE, RANDOMIZED
         01,      2,     DISPOSITION EVENT,  COMPLETED
         02,      1,     DISPOSITION EVENT,  ADVERSE EVENT
         03,      1,     DISPOSITION EVENT,  DEATH
         04,      1,     PROTOCOL MILESTONE, RANDOMIZED
         04,      2,     DISPOSITION EVENT,  WITHDRAWAL BY SUBJECT
         05,      1,     DISPOSITION EVENT,  SCREEN FAILURE",
    ),
    (
        "ae",
        "USUBJID, AESEQ, AEDECOD, AETOXGR, AEREL, AESTDTC
         01,      1,     RASH,    1,       N,     2023-12-31
         01,      2,     NAUSEA,  3,       Y,     2024-01-08
         02,      1,     RASH,    3,       Y,     2024-02-07
         02,      2,     RASH,    2,       N,     2024-02-15
         03,      1,     RASH,    2,       N,     2024-01    # no day of the month
         04,      1,     RASH,    4,       N,     2024-01-02 # never dosed",
    ),
    (
        "suppae",
        "RDOMAIN, USUBJID, IDVAR, IDVARVAL, QNAM,    QLABEL,                  QVAL
         AE,      01,      AESEQ, 1,        AETRTEM, Treatment Emergent Flag, N
         AE,      01,      AESEQ, 2,        AETRTEM, Treatment Emergent Flag, Y
         AE,      02,      AESEQ, 1,        AETRTEM, Treatment Emergent Flag, Y
         AE,      02,      AESEQ, 2,        AETRTEM, Treatment Emergent Flag, Y
         AE,      03,      AESEQ, 1,        AETRTEM, Treatment Emergent Flag, Y",
    ),
    (
        "suppdm",
        "RDOMAIN, USUBJID, IDVAR, IDVARVAL, QNAM, QLABEL,          QVAL
         DM,      01,      ,      ,         XQ1,  Years of School, 9
         DM,      02,      ,      ,         XQ1,  Years of School, 15",
    ),
    (
        "lb",
        "USUBJID, LBSEQ, LBTESTCD, LBTEST,                   VISIT,     LBDY, LBSTRESN, LBSTNRHI, LBBLFL
         01,      1,     ALT,      Alanine Aminotransferase, SCREENING, -9,   130,      40,
         01,      2,     ALT,      Alanine Aminotransferase, DAY 1,     1,    20,       40,       Y
         01,      3,     ALT,      Alanine Aminotransferase, WEEK 4,    28,   30,       40,
         02,      1,     ALT,      Alanine Aminotransferase, SCREENING, -9,   40,       30,       Y
         02,      2,     ALT,      Alanine Aminotransferase, WEEK 4,    28,   100,      30,
         03,      1,     ALT,      Alanine Aminotransferase, WEEK 4,    28,   110,      50,        # no baseline",
    ),
    (
        "vs",
        "USUBJID, VSSEQ, VSTESTCD, VSTEST,     VISIT,  VSDY, VSTPT,     VSSTRESN
         01,      1,     PULSE,    Pulse Rate, WEEK 4, 28,   PRE-DOSE,  60
         01,      2,     PULSE,    Pulse Rate, WEEK 4, 28,   POST-DOSE, 90
         02,      1,     PULSE,    Pulse Rate, WEEK 4, 28,   PRE-DOSE,  70",
    ),
    ("cm", "USUBJID, CMSEQ, CMTRT\n01, 1, ASPIRIN\n02, 1, METFORMIN\n04, 1, ASPIRIN"),
    ("mh", "USUBJID, MHSEQ, MHTERM, MHOCCUR\n01, 1, ASTHMA, N\n02, 1, ASTHMA, Y"),
    ("ex", "USUBJID, EXSEQ, EXTRT, EXDOSE\n01, 1, PLACEBO, 0\n02, 1, ZORVEX, 10\n03, 1, ZORVEX, 10\n03, 2, ZORVEX, 20"),
]);

#[test]
fn safety_is_those_dosed_by_actual_arm_and_intent_to_treat_those_assigned_by_planned_arm() {
    STUDY.counts(&[
        ("How many subjects had rash, by arm?", "Placebo 1/1, Zorvex 2/2"),
        ("How many subjects are female?", "3/4"),
        ("How many subjects completed the study, by arm?", "Placebo 1/2, Zorvex 0/2"),
        ("How many subjects were screened?", "6/6"),
        ("How many subjects died?", "1/3"),
    ]);
    assert!(methodology(&STUDY.ask("How many subjects had rash?")).population.contains("RFXSTDTC"));
}

#[test]
fn a_population_flag_that_the_study_lacks_is_never_zero() {
    STUDY.counts(&[("How many subjects are in the per-protocol population?", "not_in_study")]);
}

#[test]
fn disposition_is_the_disposition_events_and_not_the_milestones() {
    STUDY.lists(&[
        ("Which subjects discontinued?", "02, 03, 04"),
        ("Which subjects discontinued because of an adverse event?", "02"),
    ]);
    STUDY.gives("subjects", &[("Why did subjects discontinue?", "ADVERSE EVENT 1, DEATH 1, WITHDRAWAL BY SUBJECT 1")]);
}

#[test]
fn supplemental_qualifiers_are_columns_of_their_parent_known_by_their_labels() {
    STUDY.lists(&[("Who had a treatment-emergent rash?", "02, 03")]);
    STUDY.gives("n/mean", &[("Mean years of school", "2/12")]);
}

#[test]
fn grade_is_the_toxicity_grade_and_severity_is_not_guessed_from_it() {
    STUDY.lists(&[("Who had a grade 3 or higher rash?", "02")]);
    STUDY.gives("subjects", &[("Subjects with rash by worst grade", "1 1, 2 1, 3 1")]);
    let severe = STUDY.ask("Who had a severe rash?");
    assert!(severe.data.is_none() && said(&severe).to_lowercase().contains("grade"), "{}", said(&severe));
}

#[test]
fn a_causality_of_yes_is_related() {
    STUDY.lists(&[("Who had a related rash?", "02"), ("Who had an unrelated rash?", "01, 02, 03")]);
}

#[test]
fn with_no_study_days_a_window_counts_from_the_first_dose_and_leaves_out_partial_dates() {
    STUDY.lists(&[
        ("Who had an adverse event in the first 7 days?", "02"),
        ("Who had an adverse event in the first 8 days?", "01, 02"),
    ]);
    assert_eq!(STUDY.warning("Who had rash in the first 7 days?", "no usable date"), Some(vec![1, 1]));
}

#[test]
fn change_is_the_value_less_the_flagged_baseline() {
    STUDY.gives(
        "n/mean",
        &[("Mean ALT at Week 4", "3/80"), ("Mean baseline ALT", "2/30"), ("Mean change in ALT at Week 4", "2/35")],
    );
}

#[test]
fn a_threshold_uses_each_records_own_limit() {
    STUDY.lists(&[("Who had ALT over 3 x ULN?", "01, 02"), ("Who had post-baseline ALT over 3 x ULN?", "02")]);
}

#[test]
fn time_points_are_kept_apart_unless_one_is_named() {
    STUDY.gives(
        "n/mean",
        &[("Mean pulse at Week 4", "POST-DOSE 1/90, PRE-DOSE 2/65"), ("Mean pre-dose pulse at Week 4", "2/65")],
    );
}

#[test]
fn medications_and_history_come_from_their_domains_and_duration_from_the_dose_dates() {
    STUDY.lists(&[("Who took aspirin?", "01"), ("Who had a history of asthma?", "02")]);
    STUDY.gives("n/mean", &[("Mean treatment duration", "3/20")]);
}

#[test]
fn a_dose_comes_from_ex() {
    STUDY.lists(&[("Which subjects received a dose over 15?", "03")]);
}
