use super::*;

#[test]
fn stored_answers_and_their_export_replay_identically() {
    let desk = Desk::with_study();
    let questions = ["How many subjects had headache, by arm?", "List them", "What is the mean age by sex?"];
    let mut requests = questions.map(|question| json!({ "ask": question })).to_vec();
    requests.push(json!({"sql": "SELECT SEX, avg(AGE) FROM ADSL GROUP BY 1"}));
    let turns = desk.chat(&requests);
    let export = desk.exported(&[id(&turns[0]), "--conversation"]);
    for what in ["export.json", export["turns"][0]["conversation_id"].as_str().unwrap()] {
        assert_eq!(desk.json(&["replay", what]).as_array().unwrap().len(), 4);
    }
    desk.import(ADSL, &ADAE.replace("NAUSEA", "HEADACHE"));
    assert_eq!(desk.json(&["replay", id(&turns[0])])[0]["data_cut"], turns[0]["methodology"]["data_cut"]);
    assert_eq!(desk.trail("replay").len(), 9);
}

#[test]
fn an_export_replays_elsewhere_once_the_same_files_are_imported() {
    let (here, there) = (Desk::with_study(), Desk::empty());
    let export = here.exported(&[&here.ask("How many subjects had headache?")]);
    fs::write(there.path("theirs.json"), export.to_string()).unwrap();
    there.import(ADSL, &ADAE.replace("SEVERE", "MILD"));
    there.fails(&["replay", "theirs.json"], "import them first");
    there.import(ADSL, ADAE);
    let said = there.succeeds(&["replay", "theirs.json"]);
    assert!(said.contains("identical") && said.contains("This trail does not hold the answer"), "{said}");
}

#[test]
fn an_edited_export_is_found_out_or_refused() {
    let desk = Desk::with_study();
    let export = desk.exported(&[&desk.ask("How many subjects had headache?")]);
    let replay = |edits: &[(&str, Value)], words: &str| {
        let mut edited = export.clone();
        for (path, value) in edits {
            *edited.pointer_mut(&format!("/turns/0/response/{path}")).unwrap() = value.clone();
        }
        fs::write(desk.path("edited.json"), edited.to_string()).unwrap();
        desk.fails(&["replay", "edited.json"], words);
    };
    replay(&[("data/0/subjects", json!(3))], "Subjects 3 -> 2");
    replay(&[("data", json!([]))], "a different result");
    replay(&[("answer", json!("Nobody had headache."))], "not the one in the trail");
    replay(&[("methodology/plan/version", json!(99))], "newer SAGE: it is in plan format 99");
    replay(&[("methodology/plan/subjects", json!("duckdb_tables"))], "Not replayed");
    replay(&[("methodology/plan", Value::Null), ("methodology/sql", json!("DROP TABLE ADSL"))], "Not replayed");
    let nested = (0..40).fold(json!({"number": 1.0}), |inner, _| json!({"study_day": [inner, {"number": 1.0}]}));
    replay(&[("methodology/plan/population", json!({ "missing": nested }))], "too large");
    desk.fails(&["replay", "data/adsl.csv"], "not a JSON export");
    desk.fails(&["replay", "absent.json"], "absent.json");
}

#[test]
fn any_number_that_a_file_shows_is_checked_in_another_home() {
    let (here, there) = (Desk::empty(), Desk::empty());
    let times = "USUBJID,PARAMCD,PARAM,AVAL,CNSR\nS-1,OS,Overall Survival,30,0\nS-2,OS,Overall Survival,41,0\nS-3,OS,Overall Survival,97,0\nS-4,OS,Overall Survival,150,1\n";
    for desk in [&here, &there] {
        desk.write("data/adtte.csv", times);
        desk.import(ADSL, ADAE);
    }
    let questions = ["Risk difference of nausea against placebo", "Kaplan-Meier of overall survival by arm"];
    let [first, second] = questions.map(|question| json!({ "ask": question }));
    let turns = here.chat(&[
        first,
        second,
        json!({"output": "demographics"}),
        json!({"sql": "SELECT avg(AGE) AS mean FROM ADSL"}),
    ]);
    here.succeeds(&["export", id(&turns[0]), "--conversation", "--out", "export.json"]);
    let export = serde_json::from_slice::<Value>(&fs::read(here.path("export.json")).unwrap()).unwrap().to_string();
    there.write("theirs.json", &export);
    there.succeeds(&["replay", "theirs.json"]);
    for (shown, forged) in [
        ("p > 0.999", "p = 0.012"),
        ("\">0.999\"", "\"0.012\""),
        ("\">0.999\"", "\"0.012 (significant)\""),
        ("Placebo **1 of 2 (50.0%)**; Drug **0 of 2 (0.0%)**", "Placebo **0 of 2 (0.0%)**; Drug **1 of 2 (50.0%)**"),
        ("\"1 (50.0)\"", "\"0\""),
        ("\"N = 2\"", "\"N = 3\""),
        ("\"time\":41.0", "\"time\":14.0"),
        ("**mean 65.00**", "**mean 56.00**"),
    ] {
        assert!(export.contains(shown), "{shown}");
        there.write("theirs.json", export.replace(shown, forged));
        there.fails(&["replay", "theirs.json"], "numbers that its own rows do not give");
    }
}
