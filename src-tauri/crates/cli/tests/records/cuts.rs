use super::*;

#[test]
fn a_rerun_tells_what_changed_and_who_came_or_went() {
    let desk = Desk::with_study();
    let turns = desk.chat(&[
        json!({"ask": "How many subjects had headache, by arm?"}),
        json!({"ask": "How many subjects had nausea?"}),
        json!({"ask": "How many subjects are female?"}),
        json!({"ask": "Which subjects had headache?"}),
        json!({"sql": "SELECT count(*) AS records FROM ADAE"}),
    ]);
    desk.fails(&["rerun", id(&turns[0])], "already on data cut");
    // S-1's headache is withdrawn, S-4 and the new S-5 have one, and the nausea turns out to be S-1's.
    let events = ADAE.replace("S-1,1,HEADACHE,MILD,N\n", "").replace("S-2,1,NAUSEA", "S-1,1,NAUSEA");
    desk.import(
        &format!("{ADSL}S-5,Drug,Drug,Y,Y,40,M\n"),
        &format!("{events}S-4,2,HEADACHE,MILD,N\nS-5,1,HEADACHE,MILD,N\n"),
    );
    let cuts = desk.json(&["cuts"]);
    assert_eq!(cuts[1]["id"], turns[0]["methodology"]["data_cut"]);

    let rerun = desk.json(&["rerun", id(&turns[0])]);
    let [by_arm, nausea, women, listed, own] = &rerun["answers"].as_array().unwrap()[..] else { panic!("{rerun}") };
    assert_eq!(by_arm["subjects"], json!({"came": ["S-4", "S-5"], "went": ["S-1"]}));
    let row = |name: &str| by_arm["changes"].as_array().unwrap().iter().find(|change| change["row"] == name).unwrap();
    assert_eq!(row("Drug")["cells"][0], json!({"column": "Subjects", "before": 1, "after": 3}));
    assert_eq!(row("Placebo")["subjects"], json!({"came": [], "went": ["S-1"]}));
    assert_eq!(row("Overall")["cells"][1], json!({"column": "N", "before": 4, "after": 5}));
    assert_eq!(nausea["subjects"], json!({"came": ["S-1"], "went": ["S-2"]}));
    assert_eq!(women["subjects"], json!({"came": [], "went": []}));
    assert_eq!(listed["subjects"], by_arm["subjects"]);
    assert_eq!((&own["changes"][0]["cells"][0]["after"], &own["subjects"]), (&json!(6), &Value::Null));

    let new = rerun["conversation_id"].as_str().unwrap();
    assert_eq!(desk.exported(&[new])["data_cuts"][0], cuts[0]);
    desk.succeeds(&["replay", new]);
    desk.succeeds(&["audit", "verify"]);
}

#[test]
fn the_same_count_of_other_subjects_is_a_change() {
    let desk = Desk::with_study();
    let turns = desk
        .chat(&[json!({"ask": "How many subjects had nausea?"}), json!({"ask": "How many subjects had headache?"})]);
    desk.import(ADSL, &ADAE.replace("S-2,1,NAUSEA", "S-4,2,NAUSEA"));
    let said = desk.succeeds(&["rerun", id(&turns[0])]);
    for words in [
        "Changed: How many subjects had nausea?",
        "Came: S-4\n  Went: S-2",
        "Unchanged: How many subjects had headache?",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_rerun_warns_of_a_new_matching_term_and_names_what_the_cut_lacks() {
    let desk = Desk::with_study();
    let questions =
        ["How many subjects had any kind of rash?", "by arm", "How many subjects had nausea?", "What is the mean age?"];
    let turns = desk.chat(&questions.map(|question| json!({ "ask": question })));
    desk.import(&ADSL.replace("AGE", "ZZZ"), &format!("{ADAE}S-1,2,RASH PRURITIC,MILD,N\n"));
    let answers = &desk.json(&["rerun", id(&turns[0])])["answers"];
    let warns = |place: usize| answers[place]["after"]["warnings"].to_string().contains("match other values");
    assert_eq!([0, 1, 2].map(warns), [true, true, false]);
    assert!(answers[0]["after"]["confidence_score"].as_u64().unwrap() <= 70);
    assert_eq!(answers[3]["after"]["error"]["code"], "not_in_study");
}

#[test]
fn a_cut_that_was_saved_but_never_recorded_gets_its_entry_once() {
    let desk = Desk::with_study();
    for file in ["sage.sqlite", "sage.head"] {
        fs::remove_file(desk.path("home").join(file)).unwrap();
    }
    (0..2).for_each(|_| drop(desk.succeeds(&["cuts"])));
    let [entry] = &desk.trail("import")[..] else { panic!() };
    assert_eq!(
        (&entry["details"]["recorded_late"], &entry["details"]["sources"][1]["sha256"]),
        (&json!(true), &json!(sha256(ADSL)))
    );
}

fn labs(alt: u32) -> String {
    let results = (1..=4).flat_map(|subject| {
        let peak = if subject == 2 { alt } else { 30 };
        [
            ("ALT", "Alanine Aminotransferase", peak, 40),
            ("AST", "Aspartate Aminotransferase", 20, 40),
            ("BILI", "Bilirubin", 10, 20),
        ]
        .map(|(code, name, value, limit)| format!("S-{subject},{code},{name},Week 2,15,{value},{limit}\n"))
    });
    format!("USUBJID,PARAMCD,PARAM,AVISIT,ADY,AVAL,ANRHI\n{}", results.collect::<String>())
}

#[test]
fn a_rerun_compares_every_part_of_an_output_and_names_its_subjects() {
    let desk = Desk::empty();
    let events = |hospital: &str| {
        let flagged = ADAE.replace("AESER\n", "AESER,AESHOSP\n").replace(",N\n", ",N,N\n").replace(",Y\n", ",Y,Y\n");
        flagged.replace("MACULAR,MILD,N,N", &format!("MACULAR,MILD,N,{hospital}"))
    };
    desk.write("data/adlb.csv", labs(30));
    desk.import(ADSL, &events("N"));
    desk.succeeds(&["pack", "--out", "pack"]);
    let pack = desk.json(&["conversations"])[0]["id"].as_str().unwrap().to_owned();
    desk.write("data/adlb.csv", labs(800));
    desk.import(ADSL, &events("Y"));

    let rerun = desk.json(&["rerun", &pack]);
    let answers = rerun["answers"].as_array().unwrap();
    let about = |words: &str| {
        answers.iter().find(|own| own["before"]["query"].as_str().unwrap().to_lowercase().contains(words)).unwrap()
    };
    for (output, subject) in [("liver", "S-2"), ("events, listed", "S-3")] {
        assert_eq!(
            (&about(output)["changed"], &about(output)["subjects"]["changed"]),
            (&json!(true), &json!([subject])),
            "{output}"
        );
        assert_ne!(about(output)["changes"], json!([]));
    }
    assert_eq!(about("demographics")["changed"], false);
    assert!(answers.iter().all(|answer| answer["subjects"].is_object()));
}

#[test]
fn a_rerun_sees_a_change_past_the_rows_that_are_shown() {
    let desk = Desk::empty();
    let events = |last: &str| {
        let rows: String = (1..=10_001).map(|number| format!("S-1,{number},HEADACHE,MILD,N\n")).collect();
        format!("USUBJID,AESEQ,AEDECOD,AESEV,AESER\n{rows}S-4,1,HEADACHE,{last},N\n")
    };
    desk.import(ADSL, &events("MILD"));
    let listing = desk.ask("List the adverse event records");
    desk.import(ADSL, &events("SEVERE"));
    assert!(desk.succeeds(&["rerun", &listing]).contains("Changed: S-4"));
}
