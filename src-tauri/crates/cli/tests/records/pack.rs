use super::*;

#[test]
fn a_pack_answers_each_output_that_applies_and_can_be_replayed() {
    let desk = Desk::with_study();
    let outputs = desk.json(&["outputs"]);
    let (applying, lacking): (Vec<_>, Vec<_>) =
        outputs.as_array().unwrap().iter().partition(|output| output["lacking"].is_null());
    let ids = |outputs: &[&Value]| outputs.iter().map(|output| output["id"].clone()).collect::<Vec<_>>();
    assert!(ids(&applying).contains(&json!("events-all")) && ids(&lacking).contains(&json!("liver")));
    assert!(desk.succeeds(&["outputs"]).contains("Not available: This study has no lab results."));

    desk.succeeds(&["pack", "--out", "new/folder"]);
    let [entry] = &desk.trail("export")[..] else { panic!("one export") };
    assert_eq!(entry["details"]["left_out"], json!(ids(&lacking)));
    let files = entry["details"]["files"].as_array().unwrap();
    assert_eq!((files.len(), fs::read_dir(desk.path("new/folder")).unwrap().count()), (3, 3));
    for (file, start) in files.iter().zip(["%PDF", "PK", "PK"]) {
        let bytes = fs::read(desk.path("new/folder").join(file["file"].as_str().unwrap())).unwrap();
        assert!(bytes.starts_with(start.as_bytes()) && file["sha256"] == sha256(&bytes));
    }

    let conversation = &desk.json(&["conversations"])[0];
    assert_eq!((&conversation["title"], &conversation["turns"]), (&json!("Review pack"), &json!(applying.len())));
    let replays = desk.json(&["replay", conversation["id"].as_str().unwrap()]);
    assert_eq!(replays.as_array().unwrap().len(), applying.len());
}

#[test]
fn a_pack_that_cannot_be_saved_is_refused_before_any_question_is_asked() {
    let desk = Desk::with_study();
    desk.fails(&["pack", "--out", "data/adsl.csv"], "a file, not a folder");
    desk.fails(&["pack", "--out", "data/adsl.csv/inside"], "could not write");
    assert!(desk.trail("question,export").is_empty());
}

#[test]
fn the_terminal_shows_a_statistic_s_table_with_its_footnotes() {
    let said = Desk::with_study().succeeds(&["ask", "What is the risk difference of nausea against placebo?"]);
    let lines: Vec<_> = said.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let has = |words: &str| lines.iter().any(|line| line.contains(words));
    assert!(has("n (%) 1 (50.0) 0") && has("Drug 0/2 vs 1/2 -50.0 ("), "{said}");
    assert!(said.contains("N = 2") && said.contains("Fisher"), "{said}");
}
