use crate::support::Shared;

static STUDY: Shared = Shared::new(&[
    (
        "adsl",
        "USUBJID, SAFFL, ITTFL, TRTSDT\n01, Y, Y, 2024-01-01\n02, Y, Y, 2024-01-01\n03, Y, Y, 2024-01-01\n04, N, Y,",
    ),
    (
        "adcm",
        "USUBJID, CMTRT,     CMDECOD,     ASTDY
         01,      TYLENOL,   PARACETAMOL, -30
         02,      PANADOL,   PARACETAMOL, 5
         02,      IBUPROFEN, IBUPROFEN,   5
         03,      IBUPROFEN, UNCODED,     9
         01,      HERB TEA,  UNCODED,     9
         02,      HERB TEA,  UNCODED,     9
         03,      FISH OIL,  UNCODED,     9
         04,      PANADOL,   PARACETAMOL, 5  # never dosed",
    ),
    ("admh", "USUBJID, MHDECOD\n01, HYPERTENSION\n03, ASTHMA\n04, ASTHMA"),
    ("adae", "USUBJID, AEDECOD\n02, HYPERTENSION"),
    ("adex", "USUBJID, EXTRT, EXDOSE\n01, ZORVEX, 10\n01, ZORVEX, 20\n02, ZORVEX, 10\n03, ZORVEX, 40"),
    // The SDTM tables disagree with the ADaM ones, so an answer shows which it came from.
    ("cm", "USUBJID, CMSEQ, CMTRT, CMDECOD\n03, 1, PANADOL, PARACETAMOL"),
    ("mh", "USUBJID, MHSEQ, MHDECOD\n02, 1, ASTHMA"),
    ("ex", "USUBJID, EXSEQ, EXTRT, EXDOSE\n02, 1, ZORVEX, 80"),
]);

#[test]
fn medications_and_history_come_from_adam_in_the_safety_population() {
    STUDY.counts(&[
        ("How many subjects took paracetamol?", "2/3"),
        ("How many subjects had a history of asthma?", "1/3"),
    ]);
    STUDY.lists(&[("Who had a history of asthma?", "03")]);
}

#[test]
fn a_medication_matches_its_coded_or_its_reported_name() {
    STUDY.lists(&[("Who took ibuprofen?", "02, 03"), ("Who took fish oil?", "03")]);
}

#[test]
fn uncoded_is_never_a_term_and_its_share_is_stated() {
    STUDY.gives("subjects", &[("What are the most common medications?", "IBUPROFEN 1, PARACETAMOL 2")]);
    assert_eq!(STUDY.warning("What are the most common medications?", "uncoded"), Some(vec![50]));
    assert_eq!(STUDY.warning("Who took paracetamol?", "uncoded"), Some(vec![50]));
    assert_eq!(STUDY.warning("Who had a history of asthma?", "uncoded"), None);
}

#[test]
fn all_medication_records_count_unless_the_question_gives_a_time() {
    STUDY.lists(&[
        ("Who took paracetamol?", "01, 02"),
        ("Who took paracetamol before the first dose?", "01"),
        ("Who started paracetamol after the first dose?", "02"),
    ]);
}

#[test]
fn had_means_an_event_and_not_history() {
    STUDY.lists(&[("Who had hypertension?", "02"), ("Who had a history of hypertension?", "01")]);
}

#[test]
fn a_dose_comes_from_adex() {
    STUDY.lists(&[("Which subjects received a dose over 15?", "01, 03")]);
}

#[test]
fn a_bare_term_in_two_domains_is_asked_about() {
    STUDY.counts(&[("hypertension", "clarification")]);
}
