use crate::support::{Chat, Shared, gist};

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01A,  SAFFL, ITTFL, WEIGHTBL
         01,      Placebo, Y,     Y,     60
         02,      Placebo, Y,     Y,     70
         03,      Zorvex,  Y,     Y,     80
         04,      ,        N,     Y,     90",
    ),
    (
        "adlbc",
        "USUBJID, PARAMCD, PARAM,                          AVISIT,           ADY, AVAL, BASE, CHG, ANRHI, ANRIND, LBNRIND, ATOXGR, ABLFL, ANL01FL, DTYPE
         01,      ALT,     Alanine Aminotransferase (U/L), Screening,        -9,  130,  20,   ,    40,    HIGH,   HIGH,    2,      ,      ,
         01,      ALT,     Alanine Aminotransferase (U/L), Baseline,         1,   20,   20,   ,    40,    NORMAL, NORMAL,  0,      Y,     Y,
         01,      ALT,     Alanine Aminotransferase (U/L), Week 4,           28,  30,   20,   10,  40,    NORMAL, NORMAL,  0,      ,      Y,
         01,      ALT,     Alanine Aminotransferase (U/L), Week 4,           30,  38,   20,   18,  40,    NORMAL, NORMAL,  0,      ,      ,         # a repeat
         01,      ALT,     Alanine Aminotransferase (U/L), End of Treatment, 30,  38,   20,   18,  40,    NORMAL, NORMAL,  0,      ,      Y,       LOV
         02,      ALT,     Alanine Aminotransferase (U/L), Baseline,         1,   30,   30,   ,    30,    NORMAL, NORMAL,  0,      Y,     Y,
         02,      ALT,     Alanine Aminotransferase (U/L), Unscheduled,      10,  100,  30,   70,  30,    HIGH,   HIGH,    2,      ,      ,
         02,      ALT,     Alanine Aminotransferase (U/L), Week 4,           28,  60,   30,   30,  30,    HIGH,   HIGH,    1,      ,      Y,
         03,      ALT,     Alanine Aminotransferase (U/L), Baseline,         1,   160,  160,  ,    50,    HIGH,   HIGH,    2,      Y,     Y,
         03,      ALT,     Alanine Aminotransferase (U/L), Week 4,           28,  150,  160,  -10, 50,    HIGH,   HIGH,    1,      ,      Y,        # exactly 3 x ULN
         03,      ALT,     Alanine Aminotransferase (U/L), Week 40,          280, 45,   160,  -115,50,    NORMAL, NORMAL,  0,      ,      Y,
         04,      ALT,     Alanine Aminotransferase (U/L), Baseline,         1,   500,  500,  ,    40,    HIGH,   HIGH,    3,      Y,     Y,        # never dosed
         01,      K,       Potassium (mmol/L),             Week 4,           28,  2.6,  ,     ,    5,     LOW,    LOW,     -3,     ,      Y,
         02,      K,       Potassium (mmol/L),             Week 4,           28,  6.5,  ,     ,    5,     HIGH,   HIGH,    3,      ,      Y,
         03,      K,       Potassium (mmol/L),             Week 4,           28,  3.2,  ,     ,    5,     LOW,    NORMAL,  -1,     ,      Y,        # the flags disagree",
    ),
    (
        "adlbh",
        "USUBJID, PARAMCD, PARAM,             AVISIT, ADY, AVAL, ANRHI
         01,      HGB,     Hemoglobin (g/dL), Week 4, 28,  9,    16
         02,      HGB,     Hemoglobin (g/dL), Week 4, 28,  14,   16",
    ),
    (
        "advs",
        "USUBJID, PARAMCD, PARAM,                          AVISIT,   ADY, VSPOS,    AVAL, ABLFL
         01,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4,   28,  SUPINE,   120,
         01,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4,   28,  STANDING, 100,
         02,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4,   28,  SUPINE,   140,
         02,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4,   28,  STANDING, 110,
         01,      WEIGHT,  Weight (kg),                    Baseline, 1,   ,         61,   Y
         01,      WEIGHT,  Weight (kg),                    Week 4,   28,  ,         65,",
    ),
    // The SDTM table disagrees with the ADaM ones, so an answer shows which it came from.
    ("lb", "USUBJID, LBTESTCD, LBTEST, VISIT, LBDY, LBSTRESN\n02, HGB, Hemoglobin, WEEK 4, 28, 5"),
]);

#[test]
fn a_test_is_found_in_whichever_adam_dataset_holds_it() {
    STUDY.lists(&[("Who had hemoglobin below 10?", "01"), ("Who had potassium above 6?", "02")]);
}

#[test]
fn a_lab_dataset_is_known_by_its_tests_under_any_name() {
    let mut chat = Chat::importing(&[
        ("adsl", "USUBJID, SAFFL, ITTFL\n01, Y, Y\n02, Y, Y\n03, N, Y"),
        (
            "adchem",
            "USUBJID, PARAMCD, PARAM,                          AVISIT,      ADY, AVAL, ANRHI, ANL01FL
             01,      ALT,     Alanine Aminotransferase (U/L), Week 4,      28,  20,   40,    Y
             01,      ALT,     Alanine Aminotransferase (U/L), Unscheduled, 10,  200,  40,
             02,      ALT,     Alanine Aminotransferase (U/L), Week 4,      28,  20,   40,    Y",
        ),
    ]);
    assert_eq!(gist(&chat.ask("How many subjects had ALT over 3 x ULN?"), "subjects/denominator"), "1/2");
}

#[test]
fn labs_and_vitals_are_in_the_safety_population() {
    STUDY.counts(&[
        ("How many subjects had ALT over 400?", "0/3"),
        ("How many subjects had systolic blood pressure over 130?", "1/3"),
    ]);
}

#[test]
fn a_week_is_its_analysis_visit_and_the_analysis_flag_breaks_a_tie() {
    STUDY.gives(
        "n/mean",
        &[
            ("Mean ALT at Week 4", "3/80"),
            ("Mean ALT at Week 40", "1/45"),
            ("Mean ALT at Week 12", "not_in_study"),
            ("Mean change in ALT at Week 4", "3/10"),
        ],
    );
}

#[test]
fn baseline_is_the_flagged_record_or_the_subjects_own_column() {
    STUDY.gives(
        "n/mean",
        &[("Mean baseline ALT", "3/70"), ("Mean baseline weight", "4/75"), ("Mean weight at Week 4", "1/65")],
    );
}

#[test]
fn with_no_change_column_change_is_the_value_less_the_flagged_baseline() {
    STUDY.gives("n/mean", &[("Mean change in weight at Week 4", "1/4")]);
}

#[test]
fn a_threshold_looks_at_every_record_against_its_own_limit() {
    STUDY.lists(&[
        ("Who had ALT over 3 x ULN?", "01, 02, 03"),
        ("Who had post-baseline ALT over 3 x ULN?", "02"),
        ("Who had post-baseline ALT at least 3 x ULN?", "02, 03"),
        ("Who had ALT at least 2 x ULN at Week 4?", "02, 03"),
    ]);
}

#[test]
fn a_derived_row_never_counts_twice() {
    STUDY.gives("records", &[("How many ALT results are there?", "10")]);
    STUDY.gives("n/mean", &[("Mean ALT at end of treatment", "1/38")]);
}

#[test]
fn an_end_of_treatment_copy_with_no_derivation_type_never_counts_twice() {
    let mut chat = Chat::importing(&[
        ("adsl", "USUBJID, SAFFL\n01, Y"),
        (
            "adlb",
            "USUBJID, PARAMCD, PARAM,     AVISIT,           AVISITN, ADY, AVAL
             01,      K,       Potassium, Week 2,           2,       14,  4
             01,      K,       Potassium, Week 4,           4,       28,  6
             01,      K,       Potassium, End of Treatment, 99,      28,  6",
        ),
    ]);
    assert_eq!(gist(&chat.ask("How many potassium results were above 5?"), "records"), "1");
}

#[test]
fn positions_are_kept_apart_unless_one_is_named() {
    STUDY.gives(
        "n/mean",
        &[
            ("Mean systolic blood pressure at Week 4", "STANDING 2/105, SUPINE 2/130"),
            ("Mean standing systolic blood pressure at Week 4", "2/105"),
        ],
    );
}

#[test]
fn a_grade_is_taken_without_its_sign() {
    STUDY.lists(&[("Who had grade 3 potassium?", "01, 02"), ("Who had grade 1 or higher potassium?", "01, 02, 03")]);
}

#[test]
fn worst_grade_counts_each_subject_once() {
    STUDY.gives("subjects", &[("Subjects by worst post-baseline ALT grade", "0 1, 1 1, 2 1")]);
}

#[test]
fn abnormal_is_asked_about_only_where_two_flags_disagree() {
    STUDY.lists(&[("Who had abnormal potassium?", "clarification"), ("Who had abnormal ALT at Week 4?", "02, 03")]);
}

#[test]
fn a_test_or_grade_that_the_study_lacks_is_never_zero() {
    STUDY.counts(&[
        ("How many subjects had bilirubin over 2 x ULN?", "not_in_study"),
        ("How many subjects had grade 3 hemoglobin?", "not_in_study"),
    ]);
}

#[test]
fn a_comparative_apart_from_its_than_compares_each_subjects_own_results() {
    STUDY.lists(&[
        ("Who had a higher ALT at week 4 than at baseline?", "01, 02"),
        ("Who had lower ALT at week 4 than at baseline?", "03"),
        ("Who had a lower ALT at week 40 than at week 4?", "03"),
        ("Who was heavier at week 4 than at baseline?", "01"),
    ]);
    STUDY.counts(&[
        ("How many subjects had a higher ALT than potassium at week 4?", "3/3"),
        ("How many subjects had ALT higher at week 4 than at baseline?", "clarification"),
        ("How many subjects had a higher ALT at week 40 than potassium at week 4?", "clarification"),
        ("Mean ALT at week 4 in subjects with higher weight", "clarification"),
    ]);
}
