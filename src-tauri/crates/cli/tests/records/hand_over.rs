use super::monitoring::{import_next, standings, who};
use super::*;

/// Gives the id of an answer in the file.
fn handed(to: &Desk, flags: &[&str]) -> String {
    let desk = Desk::with_study();
    desk.succeeds(&["mark-subject", "S-1", "reviewed"]);
    import_next(&desk);
    let answer = desk.ask("How many subjects had a serious adverse event?");
    desk.succeeds(&["mark", &answer, "queried", "--note", "Three?"]);
    desk.succeeds(&["phrases", "cohort", "watch list", &answer]);
    desk.succeeds(&["phrases", "synonym", "bonce", "headache"]);
    desk.succeeds(&["mark-subject", "S-2", "queried", "--note", "Cultures?"]);
    desk.succeeds(&["mark-subject", "S-3", "reviewed"]);
    desk.succeeds(&[&["hand-over", "--out", "work.zip"], flags].concat());
    to.write("work.zip", fs::read(desk.path("work.zip")).unwrap());
    answer
}

#[test]
fn a_colleague_with_nothing_gets_the_cuts_and_the_work() {
    let desk = Desk::empty();
    let answer = handed(&desk, &["--with-cuts"]);
    assert!(desk.succeeds(&["take-over", "work.zip"]).contains("Data cuts added: 2."));
    assert_eq!(standings(&desk), ["reviewed stale", "queried", "reviewed", "-", "-"]);
    assert_eq!(
        [who(&desk, "List the subjects in the watch list"), who(&desk, "List new SAEs")],
        ["S-1 S-2 S-3", "S-2"]
    );
    desk.succeeds(&["replay", &answer]);
    let export = desk.exported(&[&answer]).to_string();
    assert!(export.contains("Three?") && export.contains("Handed over"));
    let again = desk.succeeds(&["take-over", "work.zip"]);
    assert_eq!(again.matches("added: 0.").count(), 5, "{again}");
    desk.succeeds(&["audit", "verify"]);
}

#[test]
fn a_colleague_loses_nothing_of_their_own() {
    let desk = Desk::empty();
    let answer = handed(&desk, &[]);
    desk.fails(&["take-over", "work.zip"], "holds no data");
    import_next(&desk);
    desk.succeeds(&["phrases", "synonym", "bonce", "nausea"]);
    desk.succeeds(&["mark-subject", "S-3", "queried", "--note", "Mine"]);
    handed(&desk, &[]);
    assert!(desk.succeeds(&["take-over", "work.zip"]).contains("Your meaning of \"bonce\" is kept"));
    assert_eq!(who(&desk, "List subjects with bonce"), "S-2");
    // The cut on which S-1 was reviewed is not here, and a later review elsewhere does not close this query on S-3.
    assert_eq!(standings(&desk), ["reviewed stale", "queried", "queried", "-", "-"]);
    assert_eq!(desk.json(&["worklist"])[1]["marks"][0]["is_handed_over"], true);
    desk.fails(&["replay", &answer], "no response");
}

#[test]
fn a_file_that_was_tampered_with_or_would_unblind_is_refused_whole() {
    let desk = Desk::empty();
    handed(&desk, &["--with-cuts"]);
    let whole = fs::read(desk.path("work.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(&whole)).unwrap();
    let manifest: Value = serde_json::from_reader(zip.by_index(0).unwrap()).unwrap();
    for (place, value, words) in [
        ("/handed/0/datasets/0/name", json!("../../outside"), "a data cut is not"),
        ("/handed/0/info/id", json!("../outside"), "a data cut is not"),
        ("/handed/0/info/id", json!("7ZZZZZZZZZZZZZZZZZZZZZZZZZ"), "a data cut is not"),
        ("/marks/0/at", json!("2999-01-01T00:00:00Z"), "a mark is not"),
        ("/format_version", json!(2), "newer SAGE"),
    ] {
        let (mut altered, mut out) =
            (manifest.clone(), zip::ZipWriter::new(fs::File::create(desk.path("bad.zip")).unwrap()));
        *altered.pointer_mut(place).unwrap() = value;
        out.start_file("sage-hand-over.json", zip::write::SimpleFileOptions::default()).unwrap();
        out.write_all(altered.to_string().as_bytes()).unwrap();
        out.finish().unwrap();
        desk.fails(&["take-over", "bad.zip"], words);
    }
    desk.write("bad.zip", &whole[..whole.len() / 2]);
    desk.fails(&["take-over", "bad.zip"], "damaged");
    assert!(desk.trail("import").is_empty());

    desk.write("data/adsl.csv", ADSL);
    desk.succeeds(&["import", "data", "--study", "small", "--blinded"]);
    desk.fails(&["take-over", "work.zip"], "is blinded");
}
