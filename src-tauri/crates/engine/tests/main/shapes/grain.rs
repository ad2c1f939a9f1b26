//! Shapes that no rule names: repeats that some column explains, repeats that none does, and unknown values.

use sage_api::Request;

use super::FOUR_SUBJECTS;
use crate::support::{Chat, Shared, gist, methodology, said};

static STUDY: Shared = Shared::new(&[
    FOUR_SUBJECTS,
    (
        "adgrip",
        "USUBJID, PARAMCD, PARAM,              AVISIT, ADY, HAND,     AVAL
         01,      GRIP,    Grip Strength (kg), Week 4, 29,  DOMINANT, 30
         01,      GRIP,    Grip Strength (kg), Week 4, 29,  WEAKER,   20
         02,      GRIP,    Grip Strength (kg), Week 4, 29,  DOMINANT, 40
         02,      GRIP,    Grip Strength (kg), Week 4, 29,  WEAKER,   36",
    ),
    (
        "adlb",
        "USUBJID, PARAMCD, PARAM,     AVISIT, ADY, AVAL
         01,      ALT,     ALT (U/L), Week 4, 29,  90
         01,      ALT,     ALT (U/L), Week 4, 31,  30
         02,      ALT,     ALT (U/L), Week 4, 29,  20
         01,      ALT,     ALT (U/L), Week 8, 57,  24
         02,      ALT,     ALT (U/L), Week 8, 57,  26",
    ),
    (
        "adae",
        "USUBJID, AEDECOD, AESEV,  AESER, AEREL,       ASTDY
         01,      RASH,    MILD,   N,     Related,     3
         02,      RASH,    MARKED, X,     Conditional, 4
         03,      NAUSEA,  SEVERE, Y,     Non-related, 5
         04,      NAUSEA,  MILD,   N,     Unknown,     6",
    ),
]);

#[test]
fn a_sponsors_column_that_tells_repeats_apart_splits_a_summary_and_is_asked_about_in_a_count() {
    STUDY.gives("n/mean", &[("Mean grip strength at Week 4", "DOMINANT 2/35, WEAKER 2/28")]);
    STUDY.counts(&[
        ("How many had grip strength under 25?", "clarification"),
        ("How many had grip strength under 25? >> [each apart]", "WEAKER 1/4"),
        ("How many had grip strength under 25? >> [dominant]", "0/4"),
    ]);
    assert!(STUDY.finds("Grip Strength (kg) is recorded apart under \"HAND\": DOMINANT and WEAKER"));
}

#[test]
fn repeats_that_nothing_explains_are_asked_about_only_where_they_matter() {
    STUDY.gives(
        "n/mean",
        &[
            ("Mean ALT at Week 8", "2/25"),
            ("Mean ALT at Week 4", "clarification"),
            ("Mean ALT at Week 4 >> [last]", "2/25"),
            ("Mean ALT at Week 4 >> [first]", "2/55"),
            ("Mean ALT at Week 4 >> [average]", "2/40"),
            ("Mean ALT at Week 4 >> [last] >> [every one]", "3/46.67"),
            ("Mean ALT at Week 4 >> [first] >> Mean ALT by visit", "Week 4 2/55, Week 8 2/25"),
        ],
    );
    STUDY.counts(&[("How many had ALT over 10 at Week 4?", "2/4")]);
}

#[test]
fn a_value_that_is_not_understood_is_asked_about_where_it_matters() {
    STUDY.lists(&[
        ("Who had a related event?", "clarification"),
        ("Who had a related event? >> [related]", "01, 02"),
        ("Who had a related event? >> [none of these]", "01"),
        ("Who had unrelated nausea?", "03"),
        ("Who had a serious event? >> [yes]", "02, 03"),
        ("Who had a severe event? >> [severe]", "02, 03"),
        ("Who had a severe event? >> [mild]", "03"),
    ]);
}

#[test]
fn a_choice_is_credited_and_can_be_saved_for_the_study() {
    let mut chat = STUDY.chat();
    let response = chat.ask("Who had a serious event? >> [yes]");
    assert!(methodology(&response).corrections_applied.iter().any(|said| said.contains("Yes, as you chose")));
    chat.ask("Remember that");
    chat.reset();
    assert_eq!(chat.who("Who had a serious event?"), "02, 03");
}

#[test]
fn a_standard_output_asks_too_and_a_pack_says_what_was_not_settled() {
    let mut chat = Chat::importing(STUDY.tables);
    assert!(chat.send(Request::Output("events-serious".to_owned())).clarification.is_some());
    let table = chat.send(Request::Choose(vec![1]));
    assert!(gist(&table, "subjects").contains("RASH Placebo 1"), "{table:?}");

    let (study, folder) = (chat.conversation.study().clone(), tempfile::tempdir().unwrap());
    chat.engine
        .review_pack(&study, folder.path(), &[sage_api::ExportFormat::Json], &mut |_| {}, &Default::default())
        .unwrap();
    let pack =
        chat.engine.store().conversations("invented").unwrap().into_iter().find(|one| one.title == "Review pack");
    let turns = chat.engine.store().conversation(&pack.unwrap().id).unwrap().unwrap().turns;
    let serious = turns.iter().find(|turn| turn.request == Request::Output("events-serious".to_owned())).unwrap();
    assert!(serious.response.confidence_score < 90);
    assert!(serious.response.warnings.iter().any(|warning| warning.starts_with("Not settled")));
}

#[test]
fn conditions_that_rule_each_other_out_are_no_count_of_zero() {
    let mut chat = Chat::importing(&[
        ("adsl", "USUBJID, SAFFL, ITTFL, AGE\n 01, Y, Y, 50\n 02, Y, Y, 90\n 03, Y, Y, 70"),
        ("adae", "USUBJID, AEDECOD, AESEV, AESER\n 01, RASH, MODERATE, N\n 02, RASH, SEVERE, Y\n 03, RASH, MILD, N"),
    ]);
    assert_eq!(chat.who("Who had rash? >> [MODERATE] >> [Add a condition: SEVERE]"), "01, 02");
    chat.reset();
    assert_eq!(chat.who("Who had a non-serious rash? >> [Add a condition: Serious]"), "unsupported");
}

#[test]
fn a_curve_turned_into_a_count_counts_its_events() {
    let times =
        "USUBJID, PARAMCD, PARAM, AVAL, CNSR\n 01, OS, Overall Survival, 30, 0\n 02, OS, Overall Survival, 90, 1";
    let response =
        Chat::importing(&[FOUR_SUBJECTS, ("adtte", times)]).ask("Median overall survival >> [Count subjects]");
    assert_eq!(gist(&response, "subjects"), "1");
}

#[test]
fn a_test_under_a_longer_name_is_found_or_offered() {
    let mut chat = Chat::importing(&[
        FOUR_SUBJECTS,
        ("adrs", "USUBJID, PARAMCD, PARAM, AVALC\n 01, BESTI, Best Overall Response by Independent Review, CR"),
        ("adlb", "USUBJID, PARAMCD, PARAM, AVAL\n 01, CRCLX, Adjusted Creatinine Excretion, 80"),
    ]);
    assert_eq!(gist(&chat.ask("Best overall response"), "subjects"), "CR 1");
    let near = chat.ask("What was the mean creatinine?");
    assert!(near.confidence_score < 90 && said(&near).contains("Adjusted Creatinine Excretion"), "{}", said(&near));
}

static EYES: Shared = Shared::new(&[
    ("adsl", "USUBJID, SAFFL, ITTFL, AGE, AGEGR1\n 01, Y, Y, 50, <65\n 02, Y, Y, , >=65"),
    (
        "adoe",
        "USUBJID, PARAMCD, PARAM,               OELAT, AFEYE,      AVISIT,      ADY, AVAL, ANL01FL
         01,      IOP,     Eye Pressure (mmHg), LEFT,  Study Eye,  Week 4,      29,  20,   Y
         01,      IOP,     Eye Pressure (mmHg), RIGHT, Fellow Eye, Week 4,      29,  14,   Y
         02,      IOP,     Eye Pressure (mmHg), LEFT,  Fellow Eye, Week 4,      29,  16,   Y
         02,      IOP,     Eye Pressure (mmHg), RIGHT, Study Eye,  Week 4,      29,  26,   Y
         01,      IOP,     Eye Pressure (mmHg), LEFT,  Study Eye,  Unscheduled, 40,  30,",
    ),
    ("adae", "USUBJID, AEDECOD, AELAT\n 01, CATARACT, BILATERAL\n 02, CATARACT, RIGHT\n 02, HEADACHE, LEFT"),
]);

#[test]
fn naming_either_of_two_columns_that_tell_the_same_results_apart_settles_both() {
    EYES.gives(
        "n/mean",
        &[
            ("Mean eye pressure in the study eye at Week 4", "2/23"),
            ("Mean eye pressure in the left eye at Week 4", "2/18"),
        ],
    );
    EYES.lists(&[("Who had cataract in the left eye?", "01")]);
}

#[test]
fn an_efficacy_threshold_at_any_time_asks_about_records_that_are_not_flagged() {
    let question = "Who had eye pressure above 25 in the study eye?";
    EYES.lists(&[
        (&format!("{question} >> [every observed]"), "01, 02"),
        (&format!("{question} >> [only the analysis]"), "02"),
    ]);
}

#[test]
fn a_withheld_age_counts_where_its_group_settles_the_threshold() {
    EYES.lists(&[("Who is 65 or older?", "02"), ("Who is over 70?", "")]);
    assert_eq!(EYES.warning("How many are over 70?", "no value"), Some(vec![1]));
}

#[test]
fn each_evaluator_has_the_records_that_are_flagged_among_their_own() {
    static JUDGED: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adrs",
            "USUBJID, PARAMCD, PARAM,                 PARQUAL,      AVALC, ANL01FL, ANL02FL
             01,      BOR,     Best Overall Response, CENTRAL,      SD,    Y,
             01,      BOR,     Best Overall Response, INVESTIGATOR, CR,    ,        Y",
        ),
    ]);
    JUDGED.gives(
        "subjects",
        &[
            ("Best overall response", "CR INVESTIGATOR 1, SD CENTRAL 1"),
            ("Best overall response according to the investigator", "CR 1"),
        ],
    );
}

#[test]
fn a_result_for_the_whole_study_is_not_averaged_with_its_parts() {
    static DOSED: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "adex",
            "USUBJID, PARAMCD, PARAM,          AVISIT,     AVAL
             01,      COMPL,   Compliance (%), Weeks 1-4,  100
             01,      COMPL,   Compliance (%), Weeks 5-12, 70
             01,      COMPL,   Compliance (%), Overall,    80
             02,      COMPL,   Compliance (%), Weeks 1-4,  90
             02,      COMPL,   Compliance (%), Overall,    90",
        ),
    ]);
    DOSED.gives("n/mean", &[("Mean compliance", "2/85")]);
}

#[test]
fn one_threshold_for_two_units_that_do_not_convert_is_not_high() {
    static MIXED: Shared = Shared::new(&[
        FOUR_SUBJECTS,
        (
            "lb",
            "USUBJID, LBTESTCD, LBTEST,      LBSTRESN, LBSTRESU
             01,      LPA,      Lipoprotein, 60,       mg/dL
             02,      LPA,      Lipoprotein, 20,       mg/dL
             03,      LPA,      Lipoprotein, 200,      nmol/L",
        ),
    ]);
    assert!(!MIXED.is_high("How many had lipoprotein over 50?"));
}
