//! Few subjects, few distinct values and many blanks, so that ties, empty groups and missing values are common.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fastrand::Rng;
use jiff::ToSpan;
use sage_api::Row;
use sage_catalog::Catalog;
use sage_sql::Database;
use sage_study::{ImportOptions, Library};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::pick;

pub const ARMS: [&str; 3] = ["Placebo", "Zorvex 10 mg", "Zorvex 20 mg"];
pub const VISITS: [&str; 3] = ["Week 2", "Week 4", "Week 8"];
pub const TERMS: [&str; 5] = ["RASH", "NAUSEA", "HEADACHE", "FATIGUE", "COUGH"];
pub const SEVERITIES: [&str; 3] = ["MILD", "MODERATE", "SEVERE"];

/// Each dataset's rows, by its name.
pub type Tables = BTreeMap<&'static str, Vec<Row>>;

fn or_missing(value: impl Into<Value>, rng: &mut Rng) -> Value {
    if rng.u8(..8) == 0 { Value::Null } else { value.into() }
}

fn one_of(options: &[impl Into<Value> + Clone], rng: &mut Rng) -> Value {
    or_missing(pick(rng, options), rng)
}

fn flag(is_set: bool) -> &'static str {
    if is_set { "Y" } else { "N" }
}

pub fn tables(seed: u64) -> Tables {
    let rng = &mut Rng::with_seed(seed);
    let mut tables = Tables::new();
    let mut add = |name, row: Value| tables.entry(name).or_default().push(row.as_object().unwrap().clone());
    for number in 0..24 {
        let (id, arm) = (format!("S{number:02}"), ARMS[number % 3]);
        let first_dose = jiff::civil::date(2024, 2, 10) + rng.i32(0..30).days();
        add(
            "ADSL",
            json!({
                "USUBJID": id, "TRT01P": arm, "TRT01A": if rng.u8(..6) == 0 { pick(rng, &ARMS) } else { arm },
                "SAFFL": flag(rng.u8(..8) > 0), "ITTFL": flag(rng.u8(..8) > 0), "EFFFL": flag(rng.u8(..5) > 0),
                "AGE": one_of(&[40, 50, 64, 65, 66, 80], rng), "SEX": one_of(&["F", "M"], rng),
                "DTHFL": (rng.u8(..4) == 0).then_some("Y"), "TRTSDT": first_dose.to_string(),
                "TRTEDT": or_missing((first_dose + rng.i32(5..40).days()).to_string(), rng),
            }),
        );
        // A subject's records never share a day, so that their first and last are well defined.
        let mut day = rng.i32(-6..2);
        for _ in 0..rng.u8(..7) {
            day += rng.i32(1..9);
            day += i32::from(day == 0);
            add(
                "ADAE",
                json!({
                    "USUBJID": id, "AEDECOD": one_of(&TERMS, rng), "AESEV": one_of(&SEVERITIES, rng),
                    "AETOXGR": one_of(&["1", "2", "3", "4"], rng), "AESER": one_of(&["Y", "N"], rng),
                    "AEREL": one_of(&["PROBABLE", "POSSIBLE", "NONE"], rng), "TRTEMFL": (day > 0).then_some("Y"),
                    "ASTDY": or_missing(day, rng),
                }),
            );
        }
        for _ in 0..rng.u8(..3) {
            let started = or_missing((first_dose + rng.i32(-5..25).days()).to_string(), rng);
            add("ADCM", json!({ "USUBJID": id, "CMDECOD": pick(rng, &["ASPIRIN", "INSULIN"]), "ASTDT": started }));
        }
        for (dataset, code, name) in [
            ("ADLB", "ALT", "Alanine Aminotransferase"),
            ("ADLB", "CK", "Creatine Kinase"),
            ("ADQS", "ITCH", "Itch Score"),
        ] {
            for (place, visit) in ["Baseline"].into_iter().chain(VISITS).enumerate() {
                let mut row = json!({
                    "USUBJID": id, "PARAMCD": code, "PARAM": name, "AVISIT": visit, "AVISITN": place,
                    "ADY": 1 + 14 * place, "AVAL": one_of(&[0, 10, 20, 40, 60, 90, 120], rng),
                    "ABLFL": (place == 0).then_some("Y"),
                });
                if dataset == "ADLB" {
                    (row["LBSEQ"], row["ANRLO"], row["ANRHI"]) = (json!(place), json!(10), one_of(&[30, 40], rng));
                }
                if rng.u8(..6) > 0 {
                    add(dataset, row);
                }
            }
        }
        add(
            "ADTTE",
            json!({
                "USUBJID": id, "PARAMCD": "OS", "PARAM": "Overall Survival (days)",
                "AVAL": one_of(&[7, 14, 21, 28, 35, 70], rng), "CNSR": pick(rng, &[0, 0, 0, 1, 2]),
            }),
        );
    }
    tables
}

pub fn csv(rows: &[Row]) -> String {
    let cell = |cell: &Value| if cell.is_null() { String::new() } else { cell.to_string().replace('"', "") };
    let lines = rows.iter().map(|row| row.values().map(cell).collect::<Vec<_>>().join(",") + "\n");
    rows[0].keys().cloned().collect::<Vec<_>>().join(",") + "\n" + &lines.collect::<String>()
}

/// Imports datasets given as their names and CSV. The folder holds the open database.
pub fn import<'a>(files: impl IntoIterator<Item = (&'a str, String)>) -> (Catalog, Database, TempDir) {
    let (folder, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    for (name, text) in files {
        std::fs::write(folder.path().join(format!("{name}.csv")), text).unwrap();
    }
    let (paths, mut carry_on) = ([folder.path().to_owned()], |_: &str, _| ControlFlow::Continue(()));
    let cut = Library::new(home.path()).import("random", &paths, ImportOptions::default(), &mut carry_on).unwrap();
    (cut.survey().unwrap().catalog, Database::open(&cut.path).unwrap(), home)
}
