//! Which study and which cut answer.

use super::*;

#[test]
fn files_unlike_a_study_s_are_not_added_unasked() {
    let desk = Desk::empty();
    let with_id = |id: &str| {
        ADSL.replace("SEX\n", "SEX,STUDYID\n").replace("F\n", &format!("F,{id}\n")).replace("M\n", &format!("M,{id}\n"))
    };
    desk.import(&with_id("ONE"), ADAE);
    desk.write("stray/budget.csv", "ITEM,COST\nPens,3\n");
    for (folder, adsl) in [("trial", with_id("TWO")), ("strangers", ADSL.replace("S-", "T-"))] {
        desk.write(&format!("{folder}/adsl.csv"), adsl);
        desk.write(&format!("{folder}/adae.csv"), ADAE);
    }
    for (path, difference) in [
        ("data/adsl.csv", "gone or empty: ADAE"),
        ("trial", "was ONE, and is now TWO"),
        ("stray", "no subjects"),
        ("strangers", "None of the earlier subjects"),
    ] {
        desk.fails(&["import", path, "--study", "small"], difference);
    }
    assert_eq!(desk.trail("import").len(), 1);
    desk.succeeds(&["import", "trial", "--study", "small", "--force"]);
    assert_eq!(desk.trail("import")[0]["details"]["confirmed"], true);
}

#[test]
fn a_name_in_another_letter_case_is_the_same_study() {
    let desk = Desk::with_study();
    desk.succeeds(&["import", "data", "--study", "SMALL"]);
    assert_eq!(desk.json(&["cuts", "--study", "Small"]).as_array().unwrap().len(), 2);
}

#[test]
fn a_withdrawn_cut_gives_way_to_the_one_before_and_its_answers_still_replay() {
    let desk = Desk::with_study();
    desk.import(ADSL, &ADAE.replace("NAUSEA", "HEADACHE"));
    let (cut, answer) = (desk.newest(), desk.ask("How many subjects had headache?"));
    desk.succeeds(&["withdraw", &cut, "--reason", "Sent in error"]);
    assert_eq!(
        (desk.headaches("small"), &desk.trail("withdraw")[0]["details"]["reason"]),
        (json!(2), &json!("Sent in error"))
    );
    desk.succeeds(&["replay", &answer]);
    desk.succeeds(&["withdraw", &cut, "--undo"]);
    assert_eq!(desk.headaches("small"), 3);
}

#[test]
fn a_renamed_study_keeps_everything_and_frees_its_name() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea?");
    desk.succeeds(&["phrases", "synonym", "bonce", "headache"]);
    desk.succeeds(&["rename", "small", "Phase 2"]);
    assert_eq!(desk.json(&["conversations"]).as_array().unwrap().len(), 1);
    let asked = desk.json(&["ask", "How many subjects had bonce?"]);
    assert_eq!((&asked["data"][0]["subjects"], &asked["methodology"]["study"]), (&json!(2), &json!("Phase 2")));
    desk.succeeds(&["replay", &answer]);
    assert_eq!(desk.trail("rename")[0]["details"], json!({"study_was": "small", "study_is": "Phase 2"}));

    desk.import(ADSL, &ADAE.replace("NAUSEA", "HEADACHE"));
    assert_eq!([desk.headaches("small"), desk.headaches("phase 2")], [3, 2]);
    assert_eq!(desk.succeeds(&["phrases", "--study", "small", "list"]), "");
    desk.fails(&["rename", "small", "PHASE 2"], "Another study");
}

#[test]
fn an_archived_study_answers_only_when_it_is_named() {
    let desk = Desk::with_study();
    desk.succeeds(&["import", "data", "--study", "closed"]);
    desk.succeeds(&["archive", "closed"]);
    assert_eq!(desk.json(&["ask", "How many subjects are there?"])["methodology"]["study"], "small");
    assert_eq!(desk.succeeds(&["studies"]), "closed  (archived)\nsmall\n");
    assert_eq!((desk.headaches("closed"), desk.trail("archive").len()), (json!(2), 1));
}

#[test]
fn a_count_from_an_earlier_cut_opens_in_that_cut_and_says_so() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea?");
    desk.import(ADSL, &ADAE.replace("S-2,1,NAUSEA", "S-4,2,NAUSEA"));
    let behind = &desk.chat(&[json!({"drill": {"response_id": answer}})])[0];
    assert_eq!(behind["data"][0]["USUBJID"], "S-2", "{behind}");
    assert!(behind["warnings"][0].as_str().unwrap().contains("an earlier data cut"));
    desk.succeeds(&["replay", id(behind)]);
}

#[test]
fn text_in_another_encoding_is_shown_as_it_was_read_and_can_be_named() {
    let desk = Desk::empty();
    desk.write("data/adsl.csv", ADSL);
    // 頭痛 and ポ in Shift JIS. The second byte of ポ is that of the delimiter.
    desk.write("data/adae.csv", b"USUBJID|AETERM|AEDECOD\nS-1|\x93\xaa\x92\xc9|HEADACHE\n");
    let said = desk.succeeds(&["import", "data", "--study", "small"]);
    assert!(said.contains("windows-1252") && said.contains("“ª’É"), "{said}");

    desk.write("data/adae.csv", b"USUBJID|AETERM|AEDECOD\nS-1|\x93\xaa\x92\xc9\x83\x7c|HEADACHE\n");
    desk.fails(&["import", "data", "--study", "small", "--encoding", "klingon"], "not an encoding");
    assert!(desk.succeeds(&["import", "data", "--study", "small", "--encoding", "Shift JIS"]).contains("\"頭痛ポ\""));
    assert_eq!(desk.chat(&[json!({"sql": "SELECT AETERM FROM ADAE"})])[0]["data"][0]["AETERM"], "頭痛ポ");
}

#[test]
fn a_phrase_that_has_a_meaning_is_not_taken_over_unasked() {
    let desk = Desk::with_study();
    desk.succeeds(&["phrases", "group", "my rashes", "RASH PAPULAR", "RASH MACULAR"]);
    for (phrase, meaning) in
        [("My  Rashes", "RASH PAPULAR, RASH MACULAR"), ("all", "questions are made of"), ("placebo", "Placebo")]
    {
        desk.fails(&["phrases", "synonym", phrase, "nausea"], meaning);
    }
    assert!(desk.succeeds(&["phrases", "remove", "my rashes"]).contains("RASH PAPULAR, RASH MACULAR"));
    desk.succeeds(&["phrases", "synonym", "placebo", "nausea", "--force"]);
}

#[test]
fn a_described_column_answers_to_both_names_and_a_role_is_said_beside_the_number() {
    let desk = Desk::empty();
    desk.import(&ADSL.replace("AGE", "GRIP_STRENGTH").replace("ITTFL", "DOSED").replace("Y,50", "N,50"), ADAE);
    desk.succeeds(&["columns", "set", "ADSL", "GRIP_STRENGTH", "--label", "Frailty index"]);
    for name in ["frailty index", "grip strength"] {
        assert_eq!(desk.json(&["ask", &format!("What is the mean {name}?")])["data"][0]["mean"], 65.0, "{name}");
    }
    desk.succeeds(&["columns", "set", "ADSL", "DOSED", "--role", "safety_flag"]);
    for request in [json!({"ask": "How many subjects had headache?"}), json!({"output": "events-all"})] {
        let warnings = desk.chat(&[request])[0]["warnings"].to_string();
        assert!(warnings.contains("ADSL.DOSED is taken as the"), "{warnings}");
    }
}
