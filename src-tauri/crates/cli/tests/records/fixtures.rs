//! Files that SAGE 0.1.0 wrote. They are never regenerated: every later version must read them.

use super::*;

fn unpack(packed: &[u8], to: PathBuf) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut fs::File::create(to).unwrap()).unwrap();
}

#[test]
fn the_demo_s_format_1_store_verifies_exports_and_reruns() {
    let desk = Desk::empty();
    unpack(include_bytes!("../fixtures/demo-store-1.sqlite.gz"), desk.path("home/sage.sqlite"));
    let engine = sage_engine::Engine::open(&desk.path("home")).unwrap();
    let hash = engine.store().verify_trail().unwrap().hash;
    assert_eq!(hash, "2170c422b671cb1a59c3e20cfbc9ff6b436be3e7ae5cd9c33f3c12c6fd094a02");

    // The fixture has no data cut, so this generates the demo again.
    let conversation = desk.json(&["conversations", "--study", "demo"])[0]["id"].as_str().unwrap().to_owned();
    let export = desk.exported(&[&conversation]);
    let turns = export["turns"].as_array().unwrap();
    assert_eq!((turns.len(), &turns[0]["response"]["totals"]["subjects"]), (10, &json!(44)));
    assert_eq!(turns[0]["reviews"][0]["status"], "reviewed");
    assert!(turns.iter().any(|turn| turn["clarifications"] != json!([])));
    desk.succeeds(&["export", &conversation, "--out", "demo.pdf"]);
    let rerun = desk.json(&["rerun", &conversation]);
    assert!(rerun["answers"].as_array().unwrap().iter().all(|answer| answer["after"]["type"] == "answer"), "{rerun}");
}

#[test]
fn a_format_1_data_cut_answers_and_a_format_1_export_replays_on_it() {
    let desk = Desk::empty();
    let folder = desk.path("home/studies").join(format!("study-small-{}", &sha256("small")[..16]));
    unpack(include_bytes!("../fixtures/cut-1.duckdb.gz"), folder.join("01MAQDTK2QG7C7DHRAGGXWEZBQ.duckdb"));
    fs::write(folder.join("name.txt"), "small").unwrap();
    assert_eq!(desk.json(&["cuts"])[0]["sources"][1]["sha256"], sha256(ADSL));
    assert_eq!(desk.chat(&[json!({"ask": "How many subjects had headache?"})])[0]["data"][0]["subjects"], 2);

    unpack(include_bytes!("../fixtures/export-1.json.gz"), desk.path("old.json"));
    assert_eq!(desk.json(&["replay", "old.json"]).as_array().unwrap().len(), 5);
}

/// Its study has a row that names no event, "Yes" beside "Y", and a survival curve that rests on one half.
#[test]
fn format_2_plans_replay_and_say_where_a_corrected_rule_changes_the_number() {
    let desk = Desk::empty();
    let folder = desk.path("home/studies").join(format!("study-shaped-{}", &sha256("shaped")[..16]));
    unpack(include_bytes!("../fixtures/plan-2-cut-1.duckdb.gz"), folder.join("01MB2V700AH11GM89GW594798Y.duckdb"));
    unpack(include_bytes!("../fixtures/plan-2-store-1.sqlite.gz"), desk.path("home/sage.sqlite"));
    fs::write(folder.join("name.txt"), "shaped").unwrap();
    let conversation = "conv_01MB2V7087CY4Q1X0C9GQD3JPH";

    let replays = desk.json(&["replay", conversation]);
    let replays = replays.as_array().unwrap();
    assert!(replays.iter().all(|replay| replay["outcome"] == "identical"), "{replays:?}");
    let says_so = |said: &Value| said.to_string().contains("A rule has been corrected");
    assert_eq!(replays.iter().map(says_so).collect::<Vec<_>>(), [true, false, true, true]);
    assert!(replays[0]["message"].as_str().unwrap().contains("Subjects was 4, and is 3"));
    let today = desk.json(&["ask", "--study", "shaped", "How many subjects had an adverse event?"]);
    assert_eq!(today["data"][0]["subjects"], 3);

    fs::write(desk.path("adsl.csv"), ADSL).unwrap();
    fs::write(desk.path("adae.csv"), ADAE).unwrap();
    desk.succeeds(&["import", "adsl.csv", "adae.csv", "--study", "shaped", "--force"]);
    let rerun = desk.json(&["rerun", conversation]);
    assert_eq!([0, 1].map(|turn| says_so(&rerun["answers"][turn]["after"]["warnings"])), [true, false]);
}

/// It has two cuts of "Small", a study "small", a term group, a synonym, a column's label, MedDRA and a queried profile.
fn released_home() -> Desk {
    let desk = Desk::empty();
    let packed = std::io::Cursor::new(include_bytes!("../fixtures/home-1.zip"));
    zip::ZipArchive::new(packed).unwrap().extract(desk.path("")).unwrap();
    desk
}

#[test]
fn a_whole_home_of_store_format_1_opens() {
    let desk = released_home();
    let said = desk.succeeds(&["audit", "verify"]);
    assert!(said.contains("22 entries") && said.contains("6be83f54a929a2101a54946ad10e7164"), "{said}");
    assert_eq!(said.matches("no hash on record").count(), 3);
    let cuts = |study| desk.json(&["cuts", "--study", study]).as_array().unwrap().len();
    assert_eq!([cuts("Small"), cuts("small")], [2, 1]);

    let ask = |question| desk.json(&["ask", "--study", "Small", question])["data"][0].clone();
    let subjects = ["my rashes", "bonce", "snurfle"].map(|term| format!("How many subjects had {term}?"));
    assert_eq!(subjects.each_ref().map(|question| ask(question)["subjects"].clone()), [2, 2, 2]);
    assert_eq!(ask("What is the mean frailty index?")["mean"], 3.0);
    assert!(desk.succeeds(&["audit", "verify"]).contains("first recorded at"));

    let conversation =
        desk.json(&["conversations", "--study", "Small"]).as_array().unwrap().last().unwrap()["id"].clone();
    let conversation = conversation.as_str().unwrap();
    assert_eq!(desk.json(&["replay", conversation]).as_array().unwrap().len(), 11);
    desk.succeeds(&["replay", "export.json"]);
    for name in ["old.pdf", "old.xlsx", "old.html", "old.csv"] {
        desk.succeeds(&["export", conversation, "--out", name]);
    }
    assert!(fs::read_to_string(desk.path("old.html")).unwrap().contains("Why severe?"));
    assert_eq!(desk.json(&["rerun", conversation])["answers"][1]["subjects"]["came"], json!(["S-5"]));
}

#[test]
fn an_export_of_format_1_has_every_number_checked_where_no_trail_holds_it() {
    let desk = released_home();
    for file in ["sage.sqlite", "sage.head"] {
        fs::remove_file(desk.path("home").join(file)).unwrap();
    }
    desk.succeeds(&["columns", "--study", "Small", "set", "ADSL", "ZSCORE", "--label", "Frailty index"]);
    let said = desk.succeeds(&["replay", "export.json"]);
    assert_eq!(said.matches("So is every number in its sentence").count(), 11, "{said}");
}
