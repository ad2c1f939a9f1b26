//! The dictionary here is invented. Its few everyday words are placed where MedDRA would never put them.

use serde_json::{Value, json};

use crate::{Desk, assumed, who};

const SUBJECTS: &str = "USUBJID,TRT01A,SAFFL,AGE,DTHFL
01,Placebo,Y,50,
02,Placebo,Y,60,
03,Zorvex,Y,70,
04,Zorvex,Y,80,
05,Zorvex,Y,90,Y
";
const EVENTS: &str = "USUBJID,AEDECOD,AESER
01,GLIMMER ACHE,N
02,BLUE TOE,Y
03,WOBBLE,Y
04,FIZZING,N
";

/// Each preferred term's name, HLT and HLGT. Its code is its place, from 1.
const TERMS: [(&str, &str, &str); 5] = [
    ("Glimmer ache", "Glows and gleams NEC", "Luminous states"),
    ("Blue toe", "Glows and gleams NEC", "Luminous states"),
    ("Wobble", "Sways (excl tilts)", "Luminous states"),
    ("Fizzling", "Sputters", "Noisy states"),
    ("Quorble", "Sputters", "Noisy states"),
];
const LOWER_LEVEL: [(&str, u32); 7] =
    [("Sparkly head", 1), ("Toe, azure", 2), ("Fizzing", 3), ("Death", 3), ("Elderly", 3), ("Age", 3), ("Snurfle", 5)];

fn write_release(desk: &Desk, version: &str) {
    let terms = || (1..).zip(TERMS);
    let write = |name: &str, text: String| desk.write(&format!("release/MedAscii/{name}.asc"), text);
    write("pt", terms().map(|(code, (name, ..))| format!("{code}${name}$\n")).collect());
    write("llt", LOWER_LEVEL.map(|(name, term)| format!("9${name}${term}$\n")).concat());
    let placed = |(code, (name, high, group))| format!("{code}$7$8$9${name}${high}${group}$Oddities$Odd$$9$Y$\n");
    write("mdhier", terms().map(placed).collect());
    let query = |(code, name, algorithm)| format!("{code}${name} (SMQ)$1$$$${version}$A${algorithm}$\n");
    write(
        "smq_list",
        [(50, "Wobble", "N"), (51, "Racket", "N"), (52, "Flicker", "A or (B and C)")].map(query).concat(),
    );
    write(
        "smq_content",
        "50$3$4$2$A$0$A$\n50$2$4$2$A$0$A$\n50$1$4$1$B$0$A$\n51$5$4$1$A$0$A$\n".to_owned()
            + "52$2$4$2$A$0$A$\n52$1$4$1$B$0$A$\n",
    );
}

fn desk() -> Desk {
    let desk = Desk::importing(SUBJECTS, EVENTS);
    write_release(&desk, "99.1");
    desk.run(&["meddra", "load", "release"]).unwrap();
    desk
}

fn credits(response: &Value) -> bool {
    assumed(response).contains("MedDRA 99.1")
}

#[track_caller]
fn assert_lists(cases: &[(&str, &str)], is_credited: bool) {
    let responses = desk().ask_each(cases.iter().map(|(question, _)| *question));
    for ((question, expected), response) in cases.iter().zip(responses) {
        assert_eq!((who(&response).as_str(), credits(&response)), (*expected, is_credited), "{question}: {response}");
    }
}

#[test]
fn a_name_reads_as_its_preferred_terms() {
    let cases = [
        ("Which subjects had sparkly head?", "01"),
        ("Which subjects had Toe, azure?", "02"),
        ("Which subjects had glows and gleams NEC?", "01 02"),
        ("Which subjects had serious glows and gleams NEC?", "02"),
        ("Which subjects had the HLT Sways (excl tilts)?", "03"),
        ("Which subjects had luminous states?", "01 02 03"),
        ("Which subjects had Wobble (SMQ)?", "02 03"),
        ("Which subjects had the narrow wobble SMQ?", "02 03"),
        ("Which subjects had wobble SMQ (broad search)?", "01 02 03"),
        ("Which subjects had the SMQ for wobble that was not serious, broad?", "01"),
        ("Which subjects had sparkly head or wobble SMQ?", "01 02 03"),
        ("Which subjects did not have broad wobble?", "04 05"),
    ];
    assert_lists(&cases, true);
}

#[test]
fn the_study_and_the_language_of_questions_win() {
    let cases = [
        ("Which subjects had fizzing?", "04"),
        ("Which subjects had wobble?", "03"),
        ("List the deaths", "05"),
        ("Which subjects had age over 75?", "04 05"),
        ("Which subjects are elderly?", "clarification"),
        ("Which subjects had the fizzing SMQ?", "not_in_study"),
        ("Which subjects had wobble SMQ narrow and broad?", "unsupported"),
    ];
    assert_lists(&cases, false);
}

#[test]
fn a_name_that_the_study_never_recorded_is_zero_and_is_not_taken_for_a_slip() {
    let questions = ["How many had fizzling?", "How many had snurfle?", "How many had the racket SMQ?"];
    for (response, name) in desk().ask_each(questions).iter().zip(["fizzling", "quorble", "racket (smq, broad)"]) {
        assert_eq!((&response["data"][0]["subjects"], credits(response)), (&json!(0), true), "{response}");
        let warnings = response["warnings"].to_string().to_lowercase();
        assert!(warnings.contains(name) && warnings.contains("never recorded"), "{warnings}");
        assert!(!response.to_string().to_lowercase().contains("zqx"), "{response}");
    }
}

#[test]
fn an_assumed_scope_is_warned_of() {
    let responses = desk().ask_each(["Who had wobble SMQ?", "Who had wobble SMQ narrow?", "Who had wobble SMQ broad?"]);
    let warns = |response: &Value| response["warnings"].to_string().contains("narrow search");
    assert_eq!(responses.iter().map(warns).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn an_algorithmic_query_has_only_its_narrow_search() {
    let responses = desk().ask_each(["Who had flicker SMQ narrow?", "Who had flicker SMQ broad?"]);
    assert_eq!(responses.iter().map(who).collect::<Vec<_>>(), ["02", "unsupported"]);
}

#[test]
fn a_group_from_another_version_than_the_studys_is_not_high() {
    for (stated, is_high) in [("99.1", true), ("98.0", false)] {
        let desk = Desk::importing(SUBJECTS, &format!("USUBJID,AEDECOD,MEDDRAVER\n02,BLUE TOE,MedDRA {stated}\n"));
        write_release(&desk, "99.1");
        desk.run(&["meddra", "load", "release"]).unwrap();
        let response = &desk.ask_each(["Who had wobble SMQ narrow?"])[0];
        assert_eq!((who(response).as_str(), response["confidence_level"] == "high"), ("02", is_high), "{response}");
        assert_eq!(response["warnings"].to_string().contains("coded in MedDRA 98.0"), !is_high);
    }
}

#[test]
fn a_follow_up_names_the_version_and_a_question_in_the_studys_own_words_does_not() {
    let turns = ["How many had sparkly head?", "By arm", "How many subjects had glimmer ache?"];
    let responses = desk().send(turns.map(|question| json!({ "ask": question })));
    assert_eq!(responses.iter().map(credits).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_group_counts_coded_terms_alone_and_warns_of_those_that_the_release_lacks() {
    let desk = desk();
    desk.write("study/admh.csv", "USUBJID,MHDECOD\n01,WOBBLE\n");
    desk.import(SUBJECTS, "USUBJID,AETERM,AEDECOD\n02,TOE,BLUE TOE\n04,WOBBLE,FIZZING\n");
    let response = desk.ask("Which subjects had wobble SMQ?");
    assert_eq!(who(&response), "02");
    assert!(response["warnings"].to_string().contains("lacks 1 of the study's 2 preferred terms"), "{response}");
    assert_eq!(who(&desk.ask("Which subjects had a history of wobble SMQ?")), "01");
}

#[test]
fn a_saved_phrase_wins() {
    let desk = desk();
    desk.run(&["phrases", "synonym", "snurfle", "blue toe"]).unwrap();
    assert_eq!(who(&desk.ask("Which subjects had snurfle?")), "02");
}

#[test]
fn a_release_is_kept_until_it_is_replaced_or_removed_and_the_trail_says_so() {
    let desk = desk();
    write_release(&desk, "99.2");
    desk.write("release/MedAscii/llt.asc", "9$Sparkly he");
    assert!(desk.run(&["meddra", "load", "release"]).unwrap_err().contains("llt.asc"));
    let shown = desk.run(&["meddra", "show"]).unwrap();
    assert!(shown.contains("99.1") && shown.contains("5 preferred terms, 7 lowest-level terms, 3 SMQs"), "{shown}");

    desk.run(&["meddra", "remove"]).unwrap();
    assert!(desk.run(&["meddra", "remove"]).is_err());
    assert_eq!(who(&desk.ask("Which subjects had wobble SMQ?")), "not_in_study");
    let engine = sage_engine::Engine::open(&desk.0.path().join("home")).unwrap();
    let trail = engine.store().trail(&Default::default()).unwrap().entries;
    let changes = trail.iter().map(|entry| &entry.details).filter(|details| details["key"] == "meddra");
    let versions: Vec<_> = changes.map(|change| [&change["from"]["version"], &change["to"]["version"]]).collect();
    assert_eq!(json!(versions), json!([["99.1", null], [null, "99.1"]]));
}

#[test]
fn a_copy_in_a_later_format_is_refused_and_can_be_replaced() {
    let desk = desk();
    let mut copy = std::fs::read(desk.0.path().join("home/meddra.sqlite")).unwrap();
    // The last byte of SQLite's user_version.
    copy[63] = 2;
    desk.write("home/meddra.sqlite", copy);
    assert!(desk.run(&["meddra", "show"]).unwrap_err().contains("Update SAGE"));
    desk.run(&["meddra", "load", "release"]).unwrap();
    assert_eq!(who(&desk.ask("Which subjects had sparkly head?")), "01");
}
