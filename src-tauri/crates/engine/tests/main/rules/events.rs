use crate::support::{Chat, Shared, groups, said};

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, TRT01A,  SAFFL, SEX, TRTSDT,     DTHFL
         01,      Placebo, Y,     F,   2024-01-01,
         02,      Placebo, Y,     M,   2024-01-01,
         03,      Placebo, Y,     F,   2024-01-01,
         04,      Zorvex,  Y,     M,   2024-01-01, Y
         05,      Zorvex,  Y,     F,   2024-01-01, Y
         06,      Zorvex,  Y,     M,   2024-01-01, Y  # died with no event
         07,      Zorvex,  Y,     F,   2024-01-01,",
    ),
    (
        "adae",
        "USUBJID, AEDECOD,        AETERM,       AELLT,          AEBODSYS,                   AESEV,    AESER, AESHOSP, AESDTH, AEREL,       AEOUT,                      TRTEMFL, ASTDY
         01,      RASH,           RASH,         RASH,           SKIN DISORDERS,             SEVERE,   Y,     Y,       N,      PROBABLE,    RECOVERED/RESOLVED,         Y,       1
         01,      NAUSEA,         NAUSEA,       NAUSEA,         GASTROINTESTINAL DISORDERS, MILD,     N,     N,       N,      UNLIKELY,    RECOVERED/RESOLVED,         Y,       20
         02,      RASH,           RED BLOTCHES, RASH,           SKIN DISORDERS,             MILD,     N,     N,       N,      POSSIBLE,    NOT RECOVERED/NOT RESOLVED, Y,       7
         02,      NAUSEA,         NAUSEA,       QUEASY,         GASTROINTESTINAL DISORDERS, SEVERE,   Y,     Y,       N,      NONE,        RECOVERED/RESOLVED,         Y,       3
         03,      RASH,           RASH,         RASH,           SKIN DISORDERS,             SEVERE,   N,     N,       N,      NOT RELATED, RECOVERED/RESOLVED,         ,        -2
         04,      HEADACHE,       HEADACHE,     HEADACHE,       NERVOUS SYSTEM DISORDERS,   MILD,     N,     N,       N,      REMOTE,      RECOVERED/RESOLVED,         Y,       8
         04,      HEADACHE,       HEADACHE,     HEADACHE,       NERVOUS SYSTEM DISORDERS,   MODERATE, N,     N,       N,      NONE,        RECOVERED/RESOLVED,         Y,       30
         04,      HEADACHE,       HEADACHE,     HEADACHE,       NERVOUS SYSTEM DISORDERS,   MILD,     N,     N,       N,      NONE,        RECOVERED/RESOLVED,         Y,       40
         04,      HEADACHE,       HEADACHE,     HEADACHE,       NERVOUS SYSTEM DISORDERS,   MILD,     N,     N,       N,      NONE,        RECOVERED/RESOLVED,         Y,       50
         04,      SEPSIS,         SEPSIS,       SEPSIS,         INFECTIONS,                 MODERATE, Y,     Y,       N,      DEFINITE,    FATAL,                      Y,       60
         05,      SINUS HEADACHE, SINUS PAIN,   SINUS HEADACHE, NERVOUS SYSTEM DISORDERS,   MILD,     N,     N,       N,      ,            RECOVERED/RESOLVED,         Y,
         05,      SEPSIS,         SEPSIS,       SEPSIS,         INFECTIONS,                 MODERATE, N,     N,       Y,      NONE,        UNKNOWN,                    Y,       70",
    ),
]);

#[test]
fn subjects_are_counted_once_and_events_by_row() {
    STUDY.gives(
        "subjects",
        &[("How many subjects had headache?", "1"), ("How many subjects had an adverse event?", "5")],
    );
    STUDY.gives(
        "events",
        &[("How many headache events were there?", "4"), ("How many adverse events were there?", "12")],
    );
}

#[test]
fn most_common_ranks_by_subjects_and_keeps_ties_with_the_last_place() {
    STUDY.counts(&[
        ("What is the most common adverse event?", "RASH 3/7"),
        ("What are the top 2 adverse events?", "NAUSEA 2/7, RASH 3/7, SEPSIS 2/7"),
    ]);
    let ranked = STUDY.ask("What are the 4 most common adverse events?");
    let terms: Vec<_> = ranked.data.iter().flatten().flat_map(|row| groups(&ranked, row)).collect();
    assert_eq!(terms, ["RASH", "NAUSEA", "SEPSIS", "HEADACHE", "SINUS HEADACHE"]);
}

#[test]
fn the_denominator_holds_subjects_with_no_event_and_an_arm_with_no_hits_shows_zero() {
    STUDY.gives("subjects/denominator/percent", &[("Incidence of sepsis by arm", "Placebo 0/3/0, Zorvex 2/4/50")]);
}

#[test]
fn a_compared_term_with_no_hits_shows_zero() {
    STUDY.gives("subjects", &[("Compare rash versus sepsis in the placebo arm", "RASH 3, SEPSIS 0")]);
}

#[test]
fn all_events_count_unless_the_question_says_treatment_emergent() {
    STUDY.lists(&[
        ("Which subjects experienced rash?", "01, 02, 03"),
        ("Which subjects had a treatment-emergent rash?", "01, 02"),
        ("Which subjects had a TEAE?", "01, 02, 04, 05"),
    ]);
}

#[test]
fn warns_where_treatment_emergent_and_all_events_differ() {
    assert_eq!(STUDY.warning("How many subjects had rash?", "treatment-emergent"), Some(vec![1, 1, 2, 2]));
    assert_eq!(STUDY.warning("How many subjects had nausea?", "treatment-emergent"), None);
    assert_eq!(STUDY.warning("How many subjects had a treatment-emergent rash?", "treatment-emergent"), None);
}

#[test]
fn resolved_or_not_is_the_outcome() {
    STUDY.lists(&[
        ("Which subjects had a rash that resolved?", "01, 03"),
        ("Which subjects had an unresolved rash?", "02"),
        ("Which subjects had a rash that did not resolve?", "02"),
    ]);
}

#[test]
fn a_preferred_term_means_itself_alone_and_its_neighbours_are_offered() {
    STUDY.lists(&[
        ("Which subjects had headache?", "04"),
        ("Which subjects had sinus headache?", "05"),
        ("Which subjects had any kind of headache?", "04, 05"),
        ("Which subjects had an event containing headache?", "04, 05"),
    ]);
    assert!(STUDY.warning("Which subjects had headache?", "SINUS HEADACHE").is_some());
    assert!(STUDY.warning("Which subjects had any kind of headache?", "SINUS HEADACHE").is_none());
}

#[test]
fn a_reported_or_lower_level_term_means_its_preferred_term() {
    STUDY.lists(&[("Which subjects had red blotches?", "01, 02, 03"), ("Which subjects were queasy?", "01, 02")]);
}

#[test]
fn a_body_system_means_the_system_organ_class() {
    STUDY.lists(&[
        ("Which subjects had nervous system events?", "04, 05"),
        ("Which subjects had a GI event?", "01, 02"),
        ("Which subjects had skin disorders?", "01, 02, 03"),
    ]);
}

#[test]
fn a_real_term_that_was_never_recorded_is_zero_and_a_meaningless_word_is_asked_about() {
    STUDY.counts(&[
        ("How many subjects had pancreatitis?", "0/7"),
        ("How many subjects had florbitz?", "clarification"),
        ("How many subjects had florbitz rash?", "clarification"),
    ]);
    assert!(STUDY.warning("How many subjects had pancreatitis?", "never recorded").is_some());
    assert!(STUDY.warning("How many subjects had severe sepsis?", "never recorded").is_none());
}

#[test]
fn qualifiers_hold_on_the_same_record() {
    STUDY.lists(&[
        ("Which subjects had severe rash?", "01, 03"),
        ("Which subjects had a severe related rash?", "01"),
        ("Which subjects had a severe related event?", "01"),
    ]);
}

#[test]
fn both_either_without_and_only() {
    STUDY.lists(&[
        ("Which subjects had both rash and nausea?", "01, 02"),
        ("Which subjects had nausea or sepsis?", "01, 02, 04, 05"),
        ("Which subjects had rash without nausea?", "03"),
        ("List subjects without rash", "04, 05, 06, 07"),
        ("Which subjects had no adverse events?", "06, 07"),
        ("Which subjects had neither rash nor headache?", "05, 06, 07"),
        ("Which subjects had only rash?", "03"),
        ("Which subjects had only severe events?", "03"),
    ]);
}

#[test]
fn a_bare_and_is_asked_about() {
    STUDY.counts(&[("How many subjects had rash and nausea?", "clarification")]);
}

#[test]
fn serious_is_the_flag_and_severe_is_the_severity() {
    STUDY.lists(&[
        ("Which subjects had a serious event?", "01, 02, 04"),
        ("Which subjects had a severe event?", "01, 02, 03"),
    ]);
}

#[test]
fn warns_where_seriousness_criteria_disagree_with_the_flag() {
    assert_eq!(STUDY.warning("How many subjects had serious sepsis?", "not flagged serious"), Some(vec![1, 1]));
    assert_eq!(STUDY.warning("How many subjects had a serious rash?", "not flagged serious"), None);
}

#[test]
fn grade_is_not_guessed_from_severity() {
    let response = STUDY.ask("How many subjects had a grade 3 or higher adverse event?");
    assert!(response.data.is_none() && said(&response).to_lowercase().contains("sever"), "{}", said(&response));
}

#[test]
fn by_maximum_severity_counts_each_subject_once() {
    STUDY.gives(
        "subjects",
        &[
            ("Subjects with adverse events by maximum severity", "MODERATE 2, SEVERE 3"),
            ("Subjects with adverse events by severity", "MILD 4, MODERATE 2, SEVERE 3"),
        ],
    );
}

#[test]
fn related_is_possible_or_more_and_missing_causality_is_in_neither() {
    STUDY.gives(
        "events",
        &[
            ("How many related events were there?", "3"),
            ("How many unrelated events were there?", "8"),
            ("How many events were not related?", "8"),
        ],
    );
    STUDY.lists(&[("Which subjects had a possibly related event?", "02"), ("Who had a probably related event?", "01")]);
}

#[test]
fn warns_how_many_events_have_no_causality() {
    assert_eq!(STUDY.warning("How many subjects had a related event?", "no causality"), Some(vec![1, 1]));
    assert_eq!(STUDY.warning("How many subjects had a related rash?", "no causality"), None);
}

#[test]
fn a_death_is_the_flag_and_a_fatal_event_is_the_outcome_or_the_criterion() {
    STUDY.lists(&[("Which subjects died?", "04, 05, 06"), ("Which subjects had a fatal adverse event?", "04, 05")]);
}

#[test]
fn the_first_n_days_are_days_1_to_n() {
    STUDY.lists(&[
        ("Which subjects had an adverse event in the first 7 days?", "01, 02"),
        ("Which subjects had an adverse event in the first 8 days?", "01, 02, 04"),
        ("Which subjects had rash in the first week?", "01, 02"),
        ("Which subjects had rash in the first 6 days?", "01"),
        ("Which subjects had nausea after rash?", "01"),
    ]);
}

#[test]
fn warns_how_many_undated_records_a_window_left_out() {
    assert_eq!(STUDY.warning("Who had an adverse event in the first 7 days?", "no usable date"), Some(vec![1, 1]));
    assert_eq!(STUDY.warning("Who had rash in the first 7 days?", "no usable date"), None);
}

#[test]
fn study_days_win_over_dates_and_a_disagreement_is_warned_of() {
    static SHIFTED: Shared = Shared::new(&[
        ("adsl", "USUBJID, SAFFL, TRTSDT\n01, Y, 2024-01-01\n02, Y, 2024-01-01\n03, Y, 2024-01-01"),
        (
            "adae",
            "USUBJID, AEDECOD, ASTDT,      ASTDY
             01,      RASH,    2024-01-03, 3
             02,      RASH,    2024-03-01, 5   # the date says day 61
             03,      RASH,    2024-01-02, 40  # the date says day 2",
        ),
    ]);
    SHIFTED.lists(&[("Who had rash in the first 7 days?", "01, 02")]);
    assert_eq!(SHIFTED.warning("Who had rash in the first 7 days?", "disagrees"), Some(vec![2]));
    assert_eq!(SHIFTED.warning("Who had rash?", "disagrees"), None);
    assert_eq!(STUDY.warning("Who had rash in the first 7 days?", "disagrees"), None);
}

#[test]
fn a_follow_up_qualifier_narrows_the_records_and_a_new_event_narrows_the_subjects() {
    STUDY.gives(
        "subjects",
        &[
            ("How many subjects had rash? >> How many of those were serious?", "1"),
            ("How many subjects had rash? >> How many of them also had nausea?", "2"),
            ("How many subjects had rash? >> How many of these were female?", "2"),
            ("How many subjects had rash? >> by arm", "Placebo 3, Zorvex 0"),
        ],
    );
}

#[test]
fn what_about_swaps_the_condition_of_its_kind() {
    STUDY.lists(&[
        ("Which women had severe rash? >> What about mild?", ""),
        ("Which women had mild rash? >> What about men?", "02"),
        ("Which subjects had severe rash? >> What about nausea?", "02"),
        ("Which subjects had severe rash? >> No, I meant serious", "01"),
        ("Which subjects had severe rash? >> Which subjects had nausea?", "01, 02"),
    ]);
}

#[test]
fn a_follow_up_keeps_the_unit_unless_it_names_another() {
    let opening = |turns| STUDY.ask(turns).answer.unwrap_or_default().split("**").nth(1).map(str::to_owned);
    assert_eq!(opening("How many rash events were there? >> What about headache?").as_deref(), Some("4 events"));
    assert_eq!(opening("How many subjects had rash? >> What about headache?").as_deref(), Some("1 subject"));
    assert_eq!(opening("How many subjects had headache? >> How many events?").as_deref(), Some("4 events"));
}

#[test]
fn vague_words_are_asked_about() {
    STUDY.counts(&[
        ("How many subjects had a bad rash?", "clarification"),
        ("How many subjects got sick?", "clarification"),
    ]);
}

#[test]
fn records_of_a_subject_who_is_not_in_the_subject_table_fail_verification() {
    let mut chat = Chat::importing(&[
        ("adsl", "USUBJID, SAFFL\n01, Y\n02, Y"),
        ("adae", "USUBJID, AEDECOD\n01, RASH\n99, RASH\n02, NAUSEA"),
    ]);
    assert_eq!(chat.ask("How many subjects had rash?").confidence_score, 49);
    assert!(chat.ask("How many subjects had nausea?").confidence_score >= 90);
}
