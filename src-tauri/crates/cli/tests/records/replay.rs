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
