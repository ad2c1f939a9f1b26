use super::*;

/// S-1's headache is now serious, S-2 has a new event, S-4's has gone, and S-5 has joined.
pub fn import_next(desk: &Desk) {
    let events = ADAE
        .replace("S-1,1,HEADACHE,MILD,N", "S-1,1,HEADACHE,MILD,Y")
        .replace("S-4,1,RASH PAPULAR,MILD,N", "S-2,2,SEPSIS,SEVERE,Y");
    desk.import(&format!("{ADSL}S-5,Drug,Drug,Y,Y,90,F\n"), &events);
}

pub fn standings(desk: &Desk) -> Vec<String> {
    let items = desk.json(&["worklist", "--study", "small"]);
    let said = |own: &Value| {
        format!(
            "{}{}",
            own["status"].as_str().unwrap_or("-"),
            if own["changed_since_review"] == true { " stale" } else { "" }
        )
    };
    items.as_array().unwrap().iter().map(said).collect()
}

pub fn who(desk: &Desk, question: &str) -> String {
    let response = desk.json(&["ask", "--study", "small", question]);
    let rows = response["data"].as_array().unwrap_or_else(|| panic!("{question}: {response}"));
    rows.iter().map(|row| row["USUBJID"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn changes_lead_with_what_matters_and_are_conditions_in_a_question() {
    let desk = Desk::with_study();
    desk.fails(&["changes", "--study", "small"], "no earlier data cut");
    import_next(&desk);
    let changes = desk.json(&["changes", "--study", "small"]);
    let listed = |part: &str, field: &str| {
        Vec::from_iter(
            changes[part]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| format!("{} {}", own["USUBJID"], own[field]).replace('"', "")),
        )
    };
    assert_eq!(listed("records", "change"), ["S-1 changed", "S-2 new", "S-4 gone", "S-5 new"]);
    assert_eq!(listed("highlights", "matter"), ["S-1 serious_event", "S-2 serious_event"]);
    assert_eq!(changes["records"][0]["cells"], json!([{"column": "AESER", "before": "N", "after": "Y"}]));
    for (question, subjects) in [
        ("List new SAEs", "S-2"),
        ("List serious events changed since the last cut", "S-1"),
        ("List SAEs that are new or changed since the last cut", "S-1 S-2"),
        ("Which subjects have changed since the last cut?", "S-1 S-2 S-4 S-5"),
        ("List new subjects", "S-5"),
        ("Which subjects enrolled since the last cut?", "S-5"),
        ("List SAEs", "S-1 S-2 S-3"),
    ] {
        assert_eq!(who(&desk, question), subjects, "{question}");
    }
    for format in ["xlsx", "docx", "html", "csv", "json", "pdf"] {
        let out = format!("changes.{format}");
        desk.succeeds(&["changes", "--study", "small", "--out", &out]);
        assert!(
            unzipped(&fs::read(desk.path(&out)).unwrap()).contains(if format == "pdf" { "%PDF" } else { "SEPSIS" }),
            "{format}"
        );
    }
}

#[test]
fn a_result_that_newly_passes_a_limit_is_among_the_highlights() {
    let desk = Desk::empty();
    let labs = "USUBJID,PARAMCD,PARAM,AVISIT,ADY,AVAL,ANRHI,ABLFL,BASE
S-1,ALT,ALT (U/L),Baseline,1,20,40,Y,20
S-1,ALT,ALT (U/L),Week 2,14,130,40,,20
S-2,ALT,ALT (U/L),Baseline,1,20,40,Y,20
";
    desk.write("data/adlb.csv", labs);
    desk.import(ADSL, ADAE);
    desk.write(
        "data/adlb.csv",
        format!("{labs}S-2,ALT,ALT (U/L),Week 2,14,210,40,,20\nS-1,ALT,ALT (U/L),Week 4,28,60,40,,20\n"),
    );
    desk.import(ADSL, ADAE);
    let expected =
        json!([{"matter": "lab_outlier", "USUBJID": "S-2", "text": "ALT, high: 210, Week 2, Level 2 (>5 × ULN)"}]);
    assert_eq!(desk.json(&["changes", "--study", "small"])["highlights"], expected);
}

#[test]
fn a_mark_follows_its_subject_until_their_records_change() {
    let desk = Desk::with_study();
    let mark =
        |subject, status, note| desk.succeeds(&["mark-subject", "--study", "small", subject, status, "--note", note]);
    desk.fails(&["mark-subject", "--study", "small", "S-1", "queried"], "needs a note");
    desk.fails(&["mark-subject", "--study", "small", "S-9", "reviewed"], "no such subject");
    mark("s-1", "reviewed", "");
    mark("S-3", "reviewed", "");
    mark("S-4", "queried", "=Is the rash papular?");
    assert_eq!(standings(&desk), ["reviewed", "-", "reviewed", "queried"]);
    import_next(&desk);
    import_next(&desk);
    assert_eq!(standings(&desk), ["reviewed stale", "-", "reviewed", "queried stale", "-"]);
    desk.succeeds(&["open-queries", "--study", "small", "--out", "queries.xlsx"]);
    let workbook = unzipped(&fs::read(desk.path("queries.xlsx")).unwrap());
    assert!(workbook.contains("=Is the rash papular?") && !workbook.contains("<f>") && !workbook.contains("S-3"));
    mark("S-1", "reviewed", "Seen again");
    mark("S-4", "reviewed", "The site removed it");
    assert_eq!(standings(&desk), ["reviewed", "-", "reviewed", "reviewed", "-"]);
    assert_eq!(desk.trail("subject").len(), 5);
    desk.succeeds(&["audit", "verify"]);
}

#[test]
fn a_cohort_is_worked_out_afresh_on_each_cut() {
    let desk = Desk::with_study();
    let save = |name, id: &str| desk.succeeds(&["phrases", "--study", "small", "cohort", name, id]);
    save("watch list", &desk.ask("How many subjects had a serious adverse event, by arm?"));
    let by_sex = desk.chat(&[json!({"ask": "How many subjects are there by sex?"})]).remove(0);
    let women = by_sex["data"].as_array().unwrap().iter().find(|row| row["SEX"] == "F").unwrap();
    save("ward B", id(&desk.chat(&[json!({"drill": {"response_id": id(&by_sex), "row": women}})])[0]));
    desk.fails(
        &["phrases", "--study", "small", "cohort", "top", &desk.ask("What is the most common adverse event?")],
        "another data cut",
    );
    assert_eq!(
        [who(&desk, "List the subjects in the watch list"), who(&desk, "Who is in ward B?")],
        ["S-3", "S-1 S-3"]
    );
    import_next(&desk);
    assert_eq!(
        [who(&desk, "List the subjects in the watch list"), who(&desk, "Who is in ward B?")],
        ["S-1 S-2 S-3", "S-1 S-3 S-5"]
    );
    assert_eq!(desk.json(&["ask", "Mean age of the watch list"])["data"][0]["mean"], 70.0);
    assert_eq!(who(&desk, "List subjects not in the watch list"), "S-4 S-5");
    assert!(
        desk.json(&["ask", "Demographics table for the watch list"])["answer"].as_str().unwrap().contains("3 subjects")
    );
}

#[test]
fn a_rerun_puts_changed_counts_first_and_can_be_reopened_and_exported() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had adverse events, by preferred term?");
    import_next(&desk);
    let rerun = desk.json(&["rerun", &answer]);
    let rows = Vec::from_iter(
        rerun["answers"][0]["changes"].as_array().unwrap().iter().map(|own| own["row"].as_str().unwrap()),
    );
    assert_eq!(rows, ["SEPSIS", "RASH PAPULAR", "Overall", "HEADACHE", "NAUSEA", "RASH MACULAR"]);
    assert_eq!(rerun["answers"][0]["drifted"], 3);
    let kept = rerun["conversation_id"].as_str().unwrap();
    assert_eq!(desk.json(&["rerun", kept, "--reopen"]), rerun);
    desk.succeeds(&["rerun", kept, "--reopen", "--out", "rerun.html"]);
    assert!(
        fs::read_to_string(desk.path("rerun.html")).unwrap().contains(&format!("Rerun on data cut {}", desk.newest()))
    );
}
