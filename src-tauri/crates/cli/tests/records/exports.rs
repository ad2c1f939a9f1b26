use super::*;

#[test]
fn an_export_holds_its_clarification_marks_sources_and_trail_hash() {
    let desk = Desk::with_study();
    let turns = desk.chat(&[
        json!({"ask": "How many elderly subjects had headache?"}),
        json!({"choose": [99]}),
        json!({"choose": [1]}),
    ]);
    let (asked, answer) = (&turns[0]["clarification"]["options"][0], &turns[2]);
    desk.succeeds(&["mark", id(answer), "queried", "--note", "Is S-3 right?"]);

    let export = desk.exported(&[id(answer)]);
    let [turn] = &export["turns"].as_array().unwrap()[..] else { panic!("{export}") };
    assert_eq!(turn["response"], *answer);
    assert_eq!(turn["clarifications"].as_array().unwrap().len(), 1);
    assert_eq!(turn["clarifications"][0]["question"], asked["question"]);
    assert_eq!(turn["clarifications"][0]["chosen"], asked["choices"][0]["text"]);
    assert_eq!(turn["reviews"][0]["note"], "Is S-3 right?");
    assert_eq!(turn["trail_hash"], desk.trail("choice")[0]["hash"]);
    let sources = export["data_cuts"][0]["sources"].as_array().unwrap();
    assert_eq!(sources.iter().map(|source| source["sha256"].clone()).collect::<Vec<_>>(), [sha256(ADAE), sha256(ADSL)]);
    assert_eq!(desk.exported(&[id(answer), "--conversation"])["turns"].as_array().unwrap().len(), 3);

    fs::remove_file(desk.cut_file(turn["data_cut"].as_str().unwrap())).unwrap();
    assert_eq!(desk.exported(&[id(answer)])["data_cuts"][0]["sources"], json!(sources));
}

#[test]
fn each_file_written_is_in_the_trail_with_its_hash() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea, by arm?");
    for (format, files) in [("pdf", 1), ("xlsx", 1), ("html", 1), ("json", 1), ("csv", 2)] {
        desk.succeeds(&["export", &answer, "--format", format, "--out", "ré sultat.out", "--force"]);
        let entry = &desk.trail("export")[0];
        let written = entry["details"]["files"].as_array().unwrap();
        assert_eq!((entry["response_id"].as_str(), written.len()), (Some(&*answer), files));
        for file in written {
            assert_eq!(file["sha256"], sha256(fs::read(desk.path(file["file"].as_str().unwrap())).unwrap()));
        }
    }
    let csv = fs::read_to_string(desk.path("ré sultat.out")).unwrap();
    assert!(csv.contains("Placebo,1,2,50.0,1\r\n") && csv.contains("Drug,0,2,0.0,0\r\n"), "{csv}");
}

#[test]
fn a_write_that_cannot_be_made_names_its_cause_and_leaves_nothing() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea?");
    for (out, cause) in
        [("missing/a.pdf", "folder does not exist"), ("data", "a folder"), ("home/sage.sqlite", "its own data")]
    {
        desk.fails(&["export", &answer, "--format", "pdf", "--out", out], cause);
    }
    desk.fails(&["export", "resp_0", "--out", "a.pdf"], "no response with the id resp_0");
    desk.fails(&["export", &answer, "--out", "a.rtf"], "--format");
    desk.fails(&["mark", &answer, "queried", "--note", " "], "needs a note");
    assert!(desk.trail("export,review").is_empty());
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn an_exported_trail_is_enough_to_check_the_chain() {
    let desk = Desk::with_study();
    desk.ask("How many subjects had nausea?");
    desk.succeeds(&["audit", "export", "--out", "trail.json"]);
    let export: Value = serde_json::from_slice(&fs::read(desk.path("trail.json")).unwrap()).unwrap();
    let mut last = "0".repeat(64);
    for entry in export["entries"].as_array().unwrap() {
        let field = |value: &Value| match value.as_str().map_or_else(|| value.to_string(), str::to_owned) {
            _ if value.is_null() => "-".to_owned(),
            text => format!("{}:{text}", text.len()),
        };
        assert_eq!(entry["previous_hash"], last);
        last = sha256(entry.as_object().unwrap().values().take(12).map(field).collect::<String>());
    }
    assert_eq!(export["verdict"], json!({"entries": 3, "hash": last, "fault": null}));
    assert!(desk.succeeds(&["audit", "list", "--text", "NAUSEA"]).ends_with("1 of 1 entries.\n"));
}

#[test]
fn a_file_that_the_trail_records_is_not_replaced_unasked() {
    let desk = Desk::with_study();
    let (first, second) = (desk.ask("How many subjects had nausea?"), desk.ask("How many subjects had headache?"));
    desk.write("notes.html", "no record of this");
    desk.succeeds(&["export", &first, "--out", "notes.html"]);
    for out in ["notes.html", "data/adsl.csv"] {
        let before = fs::read(desk.path(out)).unwrap();
        desk.fails(&["export", &second, "--out", out], "--force");
        assert_eq!(fs::read(desk.path(out)).unwrap(), before);
    }
    desk.succeeds(&["export", &second, "--out", "notes.html", "--force"]);

    (0..2).for_each(|_| drop(desk.succeeds(&["pack", "--out", "pack"])));
    let recorded = desk
        .trail("export")
        .into_iter()
        .take(2)
        .flat_map(|entry| entry["details"]["files"].as_array().unwrap().clone());
    for file in recorded {
        assert_eq!(file["sha256"], sha256(fs::read(desk.path("pack").join(file["file"].as_str().unwrap())).unwrap()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_export_leaves_nothing_and_an_earlier_one_s_draft_is_cleared() {
    let desk = Desk::with_study();
    let answer = desk.ask("Which subjects had headache?");
    desk.write("out/.sage-export-Ab12Cd", "S-1");
    let out = desk.path("out").canonicalize().unwrap();
    // Holding the trail's lock stops the export between writing its file and naming it.
    let store = rusqlite::Connection::open(desk.path("home/sage.sqlite")).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut export = desk.command(&["export", &answer, "--out", "out/list.html"]).spawn().unwrap();
    let open = PathBuf::from(format!("/proc/{}/fd", export.id()));
    let is_drafting = || {
        let mut files = fs::read_dir(&open).into_iter().flatten().flatten().flat_map(|own| fs::read_link(own.path()));
        files.any(|path| path.parent() == Some(&out))
    };
    while !is_drafting() {
        assert!(export.try_wait().unwrap().is_none(), "it ended before it wrote");
        std::thread::yield_now();
    }
    export.kill().unwrap();
    export.wait().unwrap();
    assert_eq!(files_in(&out), Vec::<PathBuf>::new());
}

#[test]
fn an_entry_for_a_mark_or_a_replay_names_its_answer() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea?");
    desk.succeeds(&["mark", &answer, "reviewed"]);
    desk.succeeds(&["replay", &answer]);
    let said = desk.succeeds(&["audit", "list", "--kind", "review,replay"]);
    assert_eq!(said.matches("about: How many subjects had nausea?").count(), 2, "{said}");
}

#[test]
fn a_profile_is_kept_once_and_keeps_its_mark() {
    let desk = Desk::with_study();
    let look = json!({"profile": "S-3"});
    let turns = desk.chat(&[look.clone(), json!({"ask": "How many subjects had nausea?"}), look.clone()]);
    desk.succeeds(&["mark", id(&turns[0]), "queried", "--note", "Why severe?"]);
    assert_eq!([id(&turns[2]), id(&desk.chat(&[look])[0])], [id(&turns[0]); 2]);
    desk.succeeds(&["export", id(&turns[0]), "--conversation", "--out", "all.json"]);
    let export: Value = serde_json::from_slice(&fs::read(desk.path("all.json")).unwrap()).unwrap();
    assert_eq!(export["turns"].as_array().unwrap().len(), 2);
}
