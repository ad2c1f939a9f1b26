//! Results in several units or specimens, as bounds, as replicates, and against more than one baseline.

use sage_api::Request;

use super::FOUR_SUBJECTS;
use crate::support::{Shared, gist};

static LABS: Shared = Shared::new(&[
    FOUR_SUBJECTS,
    (
        "lb",
        "USUBJID, LBTESTCD, LBTEST,                   LBSPEC, VISIT,    LBDY, LBBLFL, LBSTRESC, LBSTRESN, LBSTRESU, LBSTNRHI, LBSTAT
         01,      CREAT,    Creatinine,               SERUM,  BASELINE, 1,    Y,      88.4,     88.4,     umol/L,   110,
         01,      CREAT,    Creatinine,               SERUM,  WEEK 4,   29,   ,       1.5,      1.5,      mg/dL,    1.2,
         02,      CREAT,    Creatinine,               SERUM,  BASELINE, 1,    Y,      80,       80,       umol/L,   110,
         02,      CREAT,    Creatinine,               SERUM,  WEEK 4,   29,   ,       90,       90,       umol/L,   110,
         03,      CREAT,    Creatinine,               SERUM,  WEEK 4,   29,   ,       ,         ,         ,         ,         NOT DONE
         01,      GLUC,     Glucose,                  SERUM,  WEEK 4,   29,   ,       5,        5,        mmol/L,   6,
         02,      GLUC,     Glucose,                  SERUM,  WEEK 4,   29,   ,       15,       15,       mmol/L,   6,
         01,      GLUC,     Glucose,                  URINE,  WEEK 4,   29,   ,       30,       30,       mmol/L,   1,
         02,      GLUC,     Glucose,                  URINE,  WEEK 4,   29,   ,       50,       50,       mmol/L,   1,
         01,      ALT,      Alanine Aminotransferase, SERUM,  WEEK 4,   29,   ,       >900,     ,         U/L,      40,
         02,      ALT,      Alanine Aminotransferase, SERUM,  WEEK 4,   29,   ,       <5,       ,         U/L,      40,
         03,      ALT,      Alanine Aminotransferase, SERUM,  WEEK 4,   29,   ,       20,       20,       U/L,      40,
         04,      ALT,      Alanine Aminotransferase, SERUM,  WEEK 4,   29,   ,       30,       30,       U/L,      40,
         01,      BILI,     Bilirubin,                SERUM,  WEEK 4,   29,   ,       1.65,     1.65,     mg/dL,    0.55,
         02,      BILI,     Bilirubin,                SERUM,  WEEK 4,   29,   ,       1.64,     1.64,     mg/dL,    0.55,
         01,      XYZ,      Zetalin,                  SERUM,  WEEK 4,   29,   ,       2,        2,        ng/mL,    ,
         02,      XYZ,      Zetalin,                  SERUM,  WEEK 4,   29,   ,       70,       70,       pmol/L,   ,",
    ),
]);

#[test]
fn units_are_converted_where_the_factor_is_known_and_split_where_it_is_not() {
    LABS.gives(
        "n/mean",
        &[
            ("Mean creatinine at Week 4", "2/111.3"),
            ("Mean creatinine at Week 4 in mg/dL", "2/1.26"),
            ("Mean change from baseline in creatinine at Week 4", "2/27.1"),
            ("Mean zetalin at Week 4", "ng/mL 1/2, pmol/L 1/70"),
        ],
    );
    LABS.lists(&[
        ("Who had creatinine of at least 1.5 mg/dL?", "01"),
        ("Who had creatinine above 1.5 mg/dL?", ""),
        ("Who had a rise in creatinine of at least 0.3 mg/dL?", "01"),
        ("Who had creatinine above 1.2?", "clarification"),
        ("Who had creatinine above 1.2? >> [mg/dl]", "01"),
    ]);
    assert!(LABS.warning("Mean creatinine at Week 4", "converted to umol/L").is_some());
}

#[test]
fn specimens_are_kept_apart_unless_one_is_named() {
    LABS.gives(
        "mean",
        &[
            ("Mean glucose at Week 4", "SERUM 10, URINE 40"),
            ("Mean blood glucose at Week 4", "10"),
            ("Mean urinary glucose at Week 4", "40"),
        ],
    );
    LABS.counts(&[("How many had glucose above 10 mmol/L?", "SERUM 1/4, URINE 2/4")]);
    LABS.lists(&[
        ("Who had glucose above 10 mmol/L?", "clarification"),
        ("Who had glucose above 10 mmol/L? >> [serum]", "02"),
    ]);
    assert_eq!(LABS.ask("How many had glucose above 10 mmol/L?").totals, None);
    assert!(LABS.finds("Glucose is measured in serum and urine"));
}

#[test]
fn a_blood_tests_limits_never_apply_to_urine() {
    let outliers = LABS.chat().send(Request::Output("lab-outliers".to_owned()));
    let over = outliers.data.iter().flatten().filter(|row| row["item"] == "Level 2 (≥200 mg/dL, or 11.1 mmol/L)");
    assert_eq!(over.map(|row| row["subjects"].as_u64().unwrap()).sum::<u64>(), 1);
}

#[test]
fn a_bound_counts_where_it_settles_a_threshold_and_is_in_no_mean() {
    LABS.lists(&[
        ("Who had ALT above 3 x ULN?", "01"),
        ("Who had ALT below 5?", "02"),
        ("Who had ALT below 3?", ""),
        ("Who had ALT above 1000?", ""),
    ]);
    LABS.gives("n/mean", &[("Mean ALT at Week 4", "2/25")]);
    assert_eq!(LABS.warning("Mean ALT at Week 4", "under or over a limit"), Some(vec![2, 2]));
    assert_eq!(LABS.warning("How many had ALT above 1000?", "under or over a limit"), Some(vec![1, 1]));
}

#[test]
fn values_compare_as_the_decimals_that_they_were_written_as() {
    LABS.lists(&[("Who had bilirubin of at least 3 x ULN?", "01"), ("Who had bilirubin above 3 x ULN?", "")]);
    assert_eq!(gist(&LABS.chat().send(Request::Output("liver".to_owned())), "USUBJID"), "01");
}

#[test]
fn a_test_that_was_not_done_is_no_result() {
    LABS.counts(&[("How many subjects had creatinine at Week 4?", "2/4")]);
    LABS.gives("mean", &[("Mean glucose at baseline", "not_in_study")]);
}

static ECG: Shared = Shared::new(&[
    FOUR_SUBJECTS,
    (
        "adeg",
        "USUBJID, PARAMCD, PARAM,       AVISIT,   ADY, ATPT,      AVAL, ABLFL, ANL01FL, DTYPE
         01,      QTCF,    QTcF (msec), Baseline, 1,   Pre-dose,  400,  ,      ,
         01,      QTCF,    QTcF (msec), Baseline, 1,   Pre-dose,  410,  ,      ,
         01,      QTCF,    QTcF (msec), Baseline, 1,   Pre-dose,  405,  Y,     Y,       AVERAGE
         01,      QTCF,    QTcF (msec), Week 4,   29,  Pre-dose,  480,  ,      ,
         01,      QTCF,    QTcF (msec), Week 4,   29,  Pre-dose,  510,  ,      ,
         01,      QTCF,    QTcF (msec), Week 4,   29,  Pre-dose,  495,  ,      Y,       AVERAGE
         02,      QTCF,    QTcF (msec), Baseline, 1,   Pre-dose,  505,  Y,     Y,
         02,      QTCF,    QTcF (msec), Week 4,   29,  Pre-dose,  455,  ,      Y,       # a single tracing
         03,      QTCF,    QTcF (msec), Baseline, 1,   Pre-dose,  420,  Y,     Y,
         03,      QTCF,    QTcF (msec), Day 1,    1,   Post-dose, 520,  ,      Y,",
    ),
]);

#[test]
fn the_sponsors_average_stands_for_its_replicates() {
    ECG.gives(
        "n/mean",
        &[("Mean QTcF at Week 4", "Pre-dose 2/475"), ("Mean change in QTcF at Week 4", "Pre-dose 2/20")],
    );
    ECG.lists(&[("Who had QTcF above 500?", "02, 03"), ("Who had QTcF above 490 at Week 4?", "01")]);
}

#[test]
fn a_result_after_the_dose_on_day_one_is_post_baseline() {
    ECG.lists(&[
        ("Who had a post-baseline QTcF above 500?", "03"),
        ("Who had an increase in QTcF of more than 95?", "03"),
    ]);
    assert_eq!(ECG.warning("How many subjects had QTcF above 500?", "After baseline alone"), Some(vec![1, 1]));
}

#[test]
fn the_time_of_day_places_a_result_on_day_one() {
    static STUDY: Shared = Shared::new(&[
        ("dm", "USUBJID, ARM, RFXSTDTC\n 01, Zorvex, 2024-03-10T09:00\n 02, Zorvex, 2024-03-10T09:00"),
        (
            "vs",
            "USUBJID, VSTESTCD, VSTEST,     VSDTC,            VSDY, VSSTRESN
             01,      PULSE,    Pulse Rate, 2024-03-10T08:30, 1,    120
             02,      PULSE,    Pulse Rate, 2024-03-10T11:00, 1,    120",
        ),
    ]);
    STUDY.lists(&[("Who had a post-baseline pulse above 100?", "02")]);
}

#[test]
fn a_result_counts_once_and_its_change_is_given_from_each_baseline() {
    static STUDY: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adlb",
            "USUBJID, PARAMCD, PARAM,     BASETYPE,  AVISIT,   ADY, AVAL, CHG, ABLFL
             01,      ALT,     ALT (U/L), CORE,      Baseline, 1,   20,   ,    Y
             01,      ALT,     ALT (U/L), CORE,      Week 12,  85,  50,   30,
             01,      ALT,     ALT (U/L), CORE,      Week 24,  169, 60,   40,
             01,      ALT,     ALT (U/L), EXTENSION, Week 12,  85,  50,   ,    Y
             01,      ALT,     ALT (U/L), EXTENSION, Week 24,  169, 60,   10,",
        ),
    ]);
    STUDY.gives("records", &[("How many ALT results were above 40?", "2")]);
    STUDY.gives(
        "n/mean",
        &[
            ("Mean ALT at Week 24", "1/60"),
            ("Mean change in ALT at Week 24", "CORE 1/40, EXTENSION 1/10"),
            ("Mean baseline ALT", "CORE 1/20, EXTENSION 1/50"),
        ],
    );
}

#[test]
fn a_visits_records_are_those_of_the_flag_that_covers_it() {
    static STUDY: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adqs",
            "USUBJID, PARAMCD, PARAM,      AVISIT,  ADY, AVAL, ANL01FL, ANL02FL
             01,      ITCH,    Itch Score, Week 2,  15,  1,    Y,
             01,      ITCH,    Itch Score, Week 2,  17,  9,    ,
             01,      ITCH,    Itch Score, Week 4,  29,  2,    ,        Y
             01,      ITCH,    Itch Score, Week 4,  30,  9,    ,
             01,      ITCH,    Itch Score, Week 8,  57,  3,    ,
             03,      ITCH,    Itch Score, Week 2,  15,  7,    ,",
        ),
    ]);
    STUDY.gives(
        "n/mean",
        &[("Mean itch score by visit", "Week 2 1/1, Week 4 1/2, Week 8 1/3"), ("Mean itch score at Week 8", "1/3")],
    );
    assert!(STUDY.warning("Mean itch score at Week 8", "No record at Week 8 is flagged").is_some());
    assert_eq!(STUDY.warning("Mean itch score at Week 2", "not flagged"), Some(vec![2, 2]));
    STUDY.gives("mean", &[("Mean itch score at Week 2 in the Zorvex arm", "not_in_study")]);
}

#[test]
fn positions_are_paired_on_one_day_where_there_is_no_visit() {
    static STUDY: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "advs",
            "USUBJID, PARAMCD, PARAM,                          AVISIT, ADY, VSPOS,    AVAL
             01,      SYSBP,   Systolic Blood Pressure (mmHg), ,       5,   SUPINE,   160
             01,      SYSBP,   Systolic Blood Pressure (mmHg), ,       5,   STANDING, 155
             01,      SYSBP,   Systolic Blood Pressure (mmHg), ,       9,   SUPINE,   120
             01,      SYSBP,   Systolic Blood Pressure (mmHg), ,       9,   STANDING, 115
             02,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4, 29,  SUPINE,   140
             02,      SYSBP,   Systolic Blood Pressure (mmHg), Week 4, 29,  STANDING, 120",
        ),
    ]);
    STUDY.lists(&[("Who had a drop in systolic blood pressure of at least 20 mmHg from supine to standing?", "02")]);
}
