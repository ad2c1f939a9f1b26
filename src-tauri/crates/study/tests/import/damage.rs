//! Seeded truncation and corruption of every format. `SAGE_DAMAGE_ROUNDS` makes a longer run.

use std::fs;

use sage_study::{ImportError, Library};
use sas_xport::sas::xport::XportFileVersion::{V5, V8};
use tempfile::TempDir;

use crate::metadata::DEFINE_2;
use crate::support::{folder, gzip, import_into, parquet, shared, xlsx, xpt, zip};
use crate::typed_formats::{COLUMNS, ROWS};

/// An import either names the file and keeps nothing, or gives a cut that opens.
fn is_imported(name: &str, bytes: &[u8]) -> bool {
    let (home, files) = (TempDir::new().unwrap(), folder(&[(name, bytes), ("dm.csv", b"USUBJID\n01\n")]));
    let outcome = import_into(home.path(), "study", files.path());
    let folders =
        fs::read_dir(home.path().join("studies")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), usize::from(outcome.is_ok()));
    match &outcome {
        Ok(cut) => assert_eq!(Library::new(home.path()).files().unwrap()[0].open().unwrap().info, cut.info),
        Err(ImportError::File { file, .. }) => assert!(file.starts_with(name), "{file}"),
        Err(other) => panic!("{name}: {other}"),
    }
    outcome.is_ok()
}

/// `can_end_at` tells the lengths at which a shortened file is also a whole one.
fn damage(name: &str, whole: &[u8], can_end_at: fn(usize) -> bool) {
    assert!(is_imported(name, whole));
    let mut random = fastrand::Rng::with_seed(whole.len() as u64);
    for _ in 0..std::env::var("SAGE_DAMAGE_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap()) {
        let length = random.usize(..whole.len());
        assert!(!is_imported(name, &whole[..length]) || can_end_at(length), "{name} was read at {length} bytes");
        let mut corrupt = whole.to_vec();
        // Blank stretches are most of some files, and harming them shows little.
        let places: Vec<_> = (0..whole.len()).filter(|place| !b"\0 ".contains(&whole[*place])).collect();
        for _ in 0..random.usize(1..6) {
            let place = (places[random.usize(..places.len())] + random.usize(..3)).min(whole.len() - 1);
            corrupt[place] = [0, 0xff, random.u8(..)][random.usize(..3)];
        }
        is_imported(name, &corrupt);
    }
}

fn lines(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..40).fold(header.to_owned(), |text, index| format!("{text}\n{}", row(index)))
}

#[test]
fn transport() {
    let rows =
        lines("USUBJID,PARAMCD,AVISIT,AVAL:,ADY:,ADT:DATE", |row| format!("01,HR,Week {row},{row}.5,{row},2000{row}"));
    for version in [V5, V8] {
        damage("advs.xpt", &xpt(version, &[("ADVS", &rows)]), |length| length % 80 == 0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn sas7bdat() {
    for file in ["plain/ex", "rle/mixed_data_one", "rdc/bincompressed"] {
        let path = shared(&format!("files/sas7bdat-{file}.sas7bdat"));
        damage("ex.sas7bdat", &fs::read(path).unwrap(), |_| false);
    }
}

#[test]
fn dataset_json() {
    let rows = format!("{{\"records\": 2, {COLUMNS}}}\n{}", ROWS.join("\n"));
    damage("adsl.json", format!(r#"{{"records": 2, {COLUMNS}, "rows": [{}]}}"#, ROWS.join(",")).as_bytes(), |_| false);
    damage("adsl.ndjson", rows.as_bytes(), |_| false);
    damage("adsl.dsjc", &gzip(&rows), |_| false);
}

#[test]
fn parquet_file() {
    let rows = "SELECT '01' AS USUBJID, 'HR' AS PARAMCD, range / 2 AS AVAL, DATE '2021-01-01' + range::INT AS ADT FROM range(40)";
    damage("advs.parquet", &parquet(rows, ""), |_| false);
}

#[test]
fn sheets() {
    let rows = lines("USUBJID|PARAMCD|AVAL|ADT", |row| format!("01|HR|{row}.5|04MAR19{row:02}"));
    damage("advs.csv", rows.replace('|', ",").as_bytes(), |_| true);
    damage("advs.xlsx", &xlsx(&[("Sheet1", &rows)]), |_| false);
}

#[test]
fn archive_and_define() {
    damage("study.zip", &zip(&[("ae.csv", b"USUBJID,AETERM\n01,Rash\n")]), |_| false);
    damage("define.xml", DEFINE_2.as_bytes(), |_| false);
}
