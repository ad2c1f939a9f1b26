use std::io::Read;

use super::*;

fn copied(from: &Desk, name: &str) -> Desk {
    let desk = Desk::empty();
    desk.write(name, fs::read(from.path(name)).unwrap());
    desk
}

#[test]
fn a_backup_made_while_others_write_restores_whole() {
    let desk = Desk::with_study();
    let answer = desk.ask("How many subjects had nausea?");
    desk.succeeds(&["phrases", "synonym", "bonce", "headache"]);
    desk.write("meddra/pt.asc", "1$Nausea$\n");
    desk.write("meddra/llt.asc", "2$Snurfle$1$\n");
    desk.write("meddra/mdhier.asc", "1$7$8$9$Nausea$Sways$Motions$Oddities$Odd$$9$Y$\n");
    desk.succeeds(&["meddra", "load", "meddra"]);
    let asking = desk.start_chat(&vec![json!({"ask": "How many subjects are there?"}); 60]);
    let asking = std::thread::spawn(|| asking.wait_with_output().unwrap());
    let importing = desk.command(&["import", "data", "--study", "small"]).spawn().unwrap();
    desk.succeeds(&["backup", "--out", "home.zip"]);
    assert!(asking.join().unwrap().status.success() && importing.wait_with_output().unwrap().status.success());
    assert_eq!(
        desk.trail("backup")[0]["details"]["files"][0]["sha256"],
        sha256(fs::read(desk.path("home.zip")).unwrap())
    );
    desk.fails(&["backup", "--out", "home.zip"], "--force");

    let elsewhere = copied(&desk, "home.zip");
    assert!(elsewhere.succeeds(&["restore", "home.zip"]).contains("The trail is intact"));
    elsewhere.succeeds(&["replay", &answer]);
    let count =
        |term| elsewhere.json(&["ask", &format!("How many subjects had {term}?")])["data"][0]["subjects"].clone();
    assert_eq!([count("bonce"), count("snurfle")], [2, 1]);
    assert_eq!(elsewhere.trail("restore").len(), 1);
    elsewhere.succeeds(&["audit", "verify"]);
}

#[test]
fn a_home_that_holds_anything_is_only_set_aside_and_only_when_asked() {
    let desk = Desk::with_study();
    desk.succeeds(&["backup", "--out", "home.zip"]);
    desk.import(ADSL, &ADAE.replace("NAUSEA", "HEADACHE"));
    let later = desk.newest();
    desk.fails(&["restore", "home.zip"], "not empty");
    let in_use = sage_engine::Engine::open(&desk.path("home")).unwrap();
    desk.fails(&["restore", "home.zip", "--force"], "another SAGE is using");
    drop(in_use);
    desk.succeeds(&["restore", "home.zip", "--force"]);
    assert_eq!(desk.headaches("small"), 2);
    assert!(desk.cut_file(&later).to_string_lossy().contains("before-restore-"));
}

/// The backup with its cut altered, and its manifest passed through `mend` with the cut's old and new hash.
fn altered(backup: &[u8], mend: fn(String, &str, &str) -> String) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(std::io::Cursor::new(backup)).unwrap();
    let (mut new, mut hashes) = (zip::ZipWriter::new(std::io::Cursor::new(Vec::new())), [String::new(), String::new()]);
    for place in 0..old.len() {
        let (mut entry, mut bytes) = (old.by_index(place).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.name().unwrap().into_owned();
        if name.ends_with(".duckdb") {
            hashes[0] = sha256(&bytes);
            *bytes.last_mut().unwrap() ^= 1;
            hashes[1] = sha256(&bytes);
        } else if name.ends_with(".json") {
            bytes = mend(String::from_utf8(bytes).unwrap(), &hashes[0], &hashes[1]).into_bytes();
        }
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn a_backup_that_is_cut_short_or_altered_restores_nothing() {
    let desk = Desk::with_study();
    desk.succeeds(&["backup", "--out", "home.zip"]);
    let backup = fs::read(desk.path("home.zip")).unwrap();
    let elsewhere = Desk::empty();
    for (bytes, cause) in [
        (backup[..backup.len() / 2].to_vec(), "damaged"),
        (ADSL.into(), "no backup of SAGE's"),
        (altered(&backup, |manifest, _, _| manifest), "is not as it was written"),
        (altered(&backup, |manifest, old, new| manifest.replace(old, new)), "was changed after its hash was recorded"),
        (altered(&backup, |manifest, _, _| manifest.replace("\"studies/", "\"studies/../../")), "no home has"),
    ] {
        elsewhere.write("bad.zip", bytes);
        elsewhere.fails(&["restore", "bad.zip"], cause);
        assert!(!elsewhere.path("home/sage.sqlite").exists() && !elsewhere.path("home/studies").exists());
    }
}
