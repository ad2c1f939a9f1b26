use crate::support::{Chat, Shared, gist, methodology};

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01P,         TRT01A,       SAFFL, ITTFL, EFFFL, PPROTFL, AGE, SEX, ETHNIC, STAGE,      TRTDURD, DTHFL, EOSSTT,       EOTSTT
         01,      Placebo,        Placebo,      Y,     Y,     Y,     Y,       50,  F,   ,       Stage II,   10,      ,      COMPLETED,    COMPLETED
         02,      Placebo,        Placebo,      Y,     Y,     Y,     Y,       65,  M,   ,       Stage IIA,  20,      ,      COMPLETED,    DISCONTINUED
         03,      Placebo,        Zorvex 10 mg, Y,     Y,     Y,     N,       66,  F,   ,       Stage IIB,  30,      ,      COMPLETED,    COMPLETED  # given the wrong drug
         04,      Zorvex 10 mg,   Zorvex 10 mg, Y,     Y,     Y,     Y,       70,  M,   ,       Stage III,  40,      ,      COMPLETED,    COMPLETED
         05,      Zorvex 20 mg,   Zorvex 20 mg, Y,     Y,     Y,     Y,       40,  F,   ,       Stage IIIA, 50,      ,      COMPLETED,    COMPLETED
         06,      Zorvex 20 mg,   Zorvex 20 mg, Y,     Y,     N,     N,       80,  M,   ,       Stage I,    60,      Y,     DISCONTINUED, DISCONTINUED
         07,      Zorvex 20 mg,   ,             N,     Y,     N,     N,       56,  F,   ,       Stage I,    ,        Y,     DISCONTINUED,  # died before any dose
         08,      Screen Failure, ,             N,     N,     N,     N,       90,  F,   ,       Stage II,   ,        ,      ,",
    ),
    (
        "adae",
        "USUBJID, AEDECOD
         01,      RASH
         03,      RASH
         07,      RASH  # never dosed",
    ),
    // The SDTM tables disagree with the ADaM ones, so an answer shows which it came from.
    ("dm", "USUBJID, ARM, AGE, SEX\n01, Placebo, 18, M\n02, Placebo, 18, M"),
    ("ae", "USUBJID, AESEQ, AEDECOD\n02, 1, RASH"),
]);

#[test]
fn adam_is_used_before_sdtm() {
    STUDY.lists(&[("Which subjects had rash?", "01, 03"), ("Which subjects are male?", "02, 04, 06")]);
}

#[test]
fn events_exposure_and_deaths_are_in_the_safety_population() {
    STUDY.counts(&[
        ("How many subjects had rash?", "2/6"),
        ("How many subjects died?", "1/6"),
        ("How many subjects were treated for more than 30 days?", "3/6"),
        ("How many subjects over 60 had rash?", "1/4"),
    ]);
}

#[test]
fn demographics_and_disposition_are_in_the_intent_to_treat_population() {
    STUDY.counts(&[("How many subjects are female?", "4/7"), ("How many subjects completed the study?", "5/7")]);
}

#[test]
fn a_named_population_takes_its_own_flag() {
    STUDY.counts(&[
        ("How many subjects in the ITT population had rash?", "3/7"),
        ("How many subjects in the per-protocol population had rash?", "1/4"),
        ("How many subjects in the efficacy population had rash?", "2/5"),
        ("How many subjects in the safety population are female?", "3/6"),
    ]);
}

#[test]
fn screen_failures_count_only_when_asked_for() {
    STUDY.gives(
        "subjects",
        &[
            ("How many subjects are there?", "7"),
            ("How many subjects were screened?", "8"),
            ("How many screen failures were there?", "1"),
            ("How many subjects are over 85?", "0"),
        ],
    );
}

#[test]
fn intent_to_treat_falls_back_to_the_full_analysis_set_and_then_the_randomized_flag() {
    let size = |adsl| gist(&Chat::importing(&[("adsl", adsl)]).ask("How many subjects are female?"), "denominator");
    assert_eq!(size("USUBJID, SEX, ARM, FASFL, RANDFL\n01, F, A, Y, Y\n02, M, A, N, Y\n03, F, A, N, N"), "1");
    assert_eq!(size("USUBJID, SEX, ARM, RANDFL\n01, F, A, Y\n02, M, A, Y\n03, F, A, N"), "2");
}

#[test]
fn with_no_way_to_tell_who_was_dosed_there_is_no_safety_population() {
    let mut chat = Chat::importing(&[("adsl", "USUBJID, ARM\n01, A\n02, A"), ("adae", "USUBJID, AEDECOD\n01, RASH")]);
    assert_eq!(chat.who("Which subjects had rash?"), "not_in_study");
}

#[test]
fn the_arm_is_actual_for_safety_and_planned_otherwise() {
    STUDY.counts(&[
        ("How many subjects had rash, by arm?", "Placebo 1/2, Zorvex 10 mg 1/2, Zorvex 20 mg 0/2"),
        ("How many subjects had rash, by planned arm?", "Placebo 2/3, Zorvex 10 mg 0/1, Zorvex 20 mg 0/2"),
        ("How many subjects completed the study, by arm?", "Placebo 3/3, Zorvex 10 mg 1/1, Zorvex 20 mg 1/3"),
    ]);
}

#[test]
fn active_or_the_drugs_name_pools_its_arms() {
    STUDY.lists(&[
        ("Which subjects on Zorvex had an adverse event?", "03"),
        ("Which subjects were randomized to Zorvex?", "04, 05, 06, 07"),
        ("Which subjects are in the active arms?", "04, 05, 06, 07"),
        ("Which subjects are in the Zorvex 20 mg arm?", "05, 06, 07"),
        ("Which subjects on active treatment had rash?", "03"),
    ]);
}

static COMBINED: Shared = Shared::new(&[(
    "adsl",
    "USUBJID, TRT01P,           SAFFL
     01,      Placebo,          Y
     02,      Zorvex,           Y
     03,      Zorvex + Talimab, Y",
)]);

#[test]
fn a_drug_alone_is_the_arm_of_that_name() {
    COMBINED.lists(&[
        ("Which subjects are on Zorvex alone?", "02"),
        ("Which subjects are in the Zorvex arm?", "02"),
        ("Which subjects are on Talimab?", "03"),
    ]);
}

#[test]
fn a_bare_drug_name_takes_its_combinations() {
    COMBINED.lists(&[("Which subjects are on Zorvex?", "02, 03")]);
}

#[test]
fn of_the_women_narrows_the_denominator() {
    STUDY.gives(
        "subjects/denominator/percent",
        &[
            ("What percent of the women had rash?", "2/3/66.67"),
            ("What is the incidence of rash in women?", "2/3/66.67"),
            ("What is the rate of rash?", "2/6/33.33"),
            ("What is the rate of rash by sex?", "F 2/3/66.67, M 0/3/0"),
        ],
    );
}

#[test]
fn the_standard_deviation_is_the_samples() {
    // 50, 65 and 66 have squared deviations that sum to 160.67, which is divided by 2 and not by 3.
    STUDY.gives("n/mean/sd", &[("Mean age in the placebo arm", "3/60.33/8.96")]);
}

#[test]
fn quartiles_follow_sas_definition_5() {
    // Interpolation would give 22.5 and 47.5 for the six durations, and 47.5 and 58.5 for the four women's ages.
    STUDY.gives(
        "q1/median/q3",
        &[("Quartiles of treatment duration", "20/35/50"), ("Quartiles of age in women", "45/53/61")],
    );
}

#[test]
fn comparisons_keep_or_leave_their_boundary() {
    STUDY.lists(&[
        ("Which subjects are over 65?", "03, 04, 06"),
        ("Which subjects are older than 65?", "03, 04, 06"),
        ("Which subjects are 65 or older?", "02, 03, 04, 06"),
        ("Which subjects are at least 65 years old?", "02, 03, 04, 06"),
        ("Which subjects are aged 65+?", "02, 03, 04, 06"),
        ("Which subjects are under 50?", "05"),
        ("Which subjects are 50 or younger?", "01, 05"),
        ("Which subjects are aged between 50 and 65?", "01, 02, 07"),
    ]);
}

#[test]
fn a_stage_takes_no_other_stage() {
    STUDY.lists(&[("Which subjects are stage IIA?", "02"), ("Which subjects are stage I?", "06, 07")]);
}

#[test]
fn what_the_study_lacks_is_never_zero() {
    STUDY.counts(&[
        ("How many subjects took aspirin?", "not_in_study"),
        ("How many subjects had ALT over 3 x ULN?", "not_in_study"),
        ("What is the median overall survival?", "not_in_study"),
        ("How many subjects had a serious rash?", "not_in_study"),
        ("How many subjects had a treatment-emergent rash?", "not_in_study"),
        ("How many subjects are Hispanic?", "not_in_study"),
        ("How many subjects by ethnicity?", "not_in_study"),
    ]);
}

#[test]
fn vague_words_are_asked_about_where_their_readings_differ() {
    STUDY.lists(&[
        ("Which subjects are elderly?", "clarification"),
        ("Which subjects discontinued?", "clarification"),
        ("Which subjects discontinued the study?", "06, 07"),
        ("Which subjects discontinued treatment?", "02, 06"),
    ]);
}

#[test]
fn each_default_is_stated_and_a_question_that_settles_it_has_none() {
    let defaults = |question| methodology(&STUDY.ask(question)).defaults.join(" ");
    let open = defaults("How many subjects had rash, by arm?");
    assert!(open.contains("SAFFL") && open.contains("TRT01A"), "{open}");
    let settled = defaults("How many subjects in the safety population had rash, by actual arm?");
    assert!(!settled.contains("SAFFL") && !settled.contains("TRT01A"), "{settled}");
}

#[test]
fn a_stem_that_is_also_a_value_takes_its_substages() {
    STUDY.lists(&[("Which subjects are stage II?", "01, 02, 03"), ("Which subjects are stage III?", "04, 05")]);
}

#[test]
fn an_arm_that_the_study_lacks_is_not_in_the_study() {
    STUDY.counts(&[("How many subjects are in the Zorvex 40 mg arm?", "not_in_study")]);
}
