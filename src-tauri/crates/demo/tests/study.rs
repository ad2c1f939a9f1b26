//! The written files, read back. Each rule must hold for any seed, so each is tried on several.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;

use sas_xport::sas::xport::{XportReader, XportSchema, XportValue};
use sha2::{Digest, Sha256};

struct Dataset {
    schema: XportSchema,
    records: Vec<Vec<XportValue<'static>>>,
}

#[derive(Clone, Copy)]
struct Row<'a>(&'a XportSchema, &'a [XportValue<'static>]);

impl<'a> Row<'a> {
    fn text(self, name: &str) -> &'a str {
        let XportValue::Character(text) = &self.1[self.0.variable_ordinal(name).unwrap()] else { panic!("{name}") };
        text
    }

    /// NaN where it is missing, or the dataset has no such variable.
    fn number(self, name: &str) -> f64 {
        let Some(column) = self.0.variable_ordinal(name) else { return f64::NAN };
        let XportValue::Number(number) = self.1[column] else { panic!("{name}") };
        number
    }
}

struct Study {
    datasets: BTreeMap<String, Dataset>,
    digest: String,
}

impl Study {
    fn generate(seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        sage_demo::write(folder.path(), seed).unwrap();
        let paths: BTreeSet<_> = folder.path().read_dir().unwrap().map(|file| file.unwrap().path()).collect();
        let bytes: Vec<u8> = paths.iter().flat_map(|path| std::fs::read(path).unwrap()).collect();
        let digest = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { datasets: paths.iter().map(|path| read(path)).collect(), digest }
    }

    fn rows(&self, name: &str) -> impl Iterator<Item = Row<'_>> + Clone {
        let dataset = &self.datasets[name];
        dataset.records.iter().map(|record| Row(&dataset.schema, record))
    }

    /// Each row, with its subject's row of ADSL.
    fn with_subjects(&self, name: &str) -> impl Iterator<Item = (Row<'_>, Row<'_>)> {
        let subjects: BTreeMap<_, _> = self.rows("ADSL").map(|row| (row.text("USUBJID"), row)).collect();
        self.rows(name).map(move |row| (row, subjects[row.text("USUBJID")]))
    }

    fn subjects(&self, name: &str, keep: impl Fn(Row) -> bool) -> BTreeSet<&str> {
        self.rows(name).filter(|row| keep(*row)).map(|row| row.text("USUBJID")).collect()
    }
}

fn read(path: &Path) -> (String, Dataset) {
    let mut dataset = XportReader::from_file(File::open(path).unwrap()).unwrap().next_dataset().unwrap().unwrap();
    let schema = dataset.schema().clone();
    let records = dataset.records().map(|record| record.unwrap().iter().cloned().collect()).collect();
    (schema.dataset_name().to_owned(), Dataset { schema, records })
}

static STUDIES: LazyLock<[Study; 3]> = LazyLock::new(|| [sage_demo::SEED, 1, u64::MAX].map(Study::generate));

/// Other tests, the docs and stored answers rest on the demo's numbers, so they must not move by accident.
#[test]
fn a_seed_always_gives_the_same_bytes() {
    assert_eq!(STUDIES[0].digest, "1dd9394b631b838904f464fceca74ad875f1b7aee68fac0854a671b2a9c333c6");
    assert_ne!(STUDIES[0].digest, STUDIES[1].digest);
}

#[test]
fn everything_is_labelled_and_marked_as_synthetic() {
    let study = &STUDIES[0];
    assert_eq!(study.datasets.len(), 9);
    for (name, Dataset { schema, .. }) in &study.datasets {
        assert!(schema.dataset_label().ends_with("(Synthetic)"), "{name}");
        assert!(study.rows(name).all(|row| row.text("STUDYID").contains("SYNTHETIC")), "{name}");
        for variable in schema.variables() {
            assert_ne!(variable.full_label(), "", "{}", variable.full_name());
        }
    }
}

#[test]
fn dates_agree_with_study_days_and_none_is_after_death_or_leaving() {
    for study in &*STUDIES {
        for (row, subject) in study.datasets.keys().flat_map(|name| study.with_subjects(name)) {
            let id = subject.text("USUBJID");
            for (date, day) in [("ASTDT", "ASTDY"), ("AENDT", "AENDY"), ("ADT", "ADY")] {
                let (date, day) = (row.number(date), row.number(day));
                assert!(date.is_nan() || date <= subject.number("EOSDT").min(subject.number("DTHDT")), "{id}");
                assert!(day.is_nan() || date == subject.number("TRTSDT") + day - f64::from(day > 0.0), "{id}");
            }
            assert!(row.number("AENDT").is_nan() || row.number("ASTDT") <= row.number("AENDT"), "{id}");
        }
    }
}

#[test]
fn deaths_and_withdrawals_have_their_events() {
    for study in &*STUDIES {
        let died = study.subjects("ADSL", |row| row.text("DTHFL") == "Y");
        assert_eq!(died.len(), 5);
        assert_eq!(died, study.subjects("ADSL", |row| row.text("DCSREAS") == "DEATH"));
        assert_eq!(died, study.subjects("ADAE", |row| row.text("AEOUT") == "FATAL"));
        assert_eq!(died, study.subjects("ADTTE", |row| row.text("PARAMCD") == "OS" && row.number("CNSR") == 0.0));
        assert_eq!(
            study.subjects("ADSL", |row| row.text("DCTREAS") == "ADVERSE EVENT"),
            study.subjects("ADAE", |row| row.text("AEACN") == "DRUG WITHDRAWN")
        );
    }
}

#[test]
fn an_events_flags_agree_with_its_facts() {
    for (event, subject) in STUDIES.iter().flat_map(|study| study.with_subjects("ADAE")) {
        let is = |flag| event.text(flag) == "Y";
        assert_eq!(is("AESER"), ["AESDTH", "AESLIFE", "AESHOSP", "AESDISAB", "AESMIE"].into_iter().any(is));
        assert_eq!(is("TRTEMFL"), event.number("ASTDT") >= subject.number("TRTSDT"));
        assert_eq!(is("AESDTH"), event.text("AETOXGR") == "5");
        assert_eq!(event.text("TRTA"), subject.text("TRT01A"));
    }
}

#[test]
fn exposure_adds_up_to_each_subjects_totals_and_follows_the_events() {
    for study in &*STUDIES {
        let mut periods: BTreeMap<_, Vec<_>> = BTreeMap::new();
        study.rows("ADEX").for_each(|row| periods.entry(row.text("USUBJID")).or_default().push(row));
        assert_eq!(study.subjects("ADEX", |_| true), study.subjects("ADSL", |row| row.text("SAFFL") == "Y"));
        let paused = study.subjects("ADAE", |row| row.text("AEACN") == "DRUG INTERRUPTED");
        for subject in study.rows("ADSL") {
            let Some(periods) = periods.get(subject.text("USUBJID")) else { continue };
            let days: f64 = periods.iter().map(|row| row.number("ADURN")).sum();
            let total: f64 = periods.iter().map(|row| row.number("EXDOSE") * row.number("ADURN")).sum();
            assert_eq!(total, subject.number("CUMDOSE"));
            assert_eq!(periods[0].number("ASTDT"), subject.number("TRTSDT"));
            assert_eq!(periods[periods.len() - 1].number("AENDT"), subject.number("TRTEDT"));
            assert_eq!(days < subject.number("TRTDURD"), paused.contains(subject.text("USUBJID")));
        }
        assert_eq!(
            study.subjects("ADEX", |row| !row.text("EXADJ").is_empty()),
            study.subjects("ADAE", |row| row.text("AEACN") == "DOSE REDUCED")
        );
    }
}

#[test]
fn findings_follow_from_their_baseline_and_range() {
    for study in &*STUDIES {
        for name in ["ADLB", "ADVS", "ADEFF"] {
            let mut baseline = f64::NAN;
            for (row, subject) in study.with_subjects(name) {
                let value = row.number("AVAL");
                if row.text("ABLFL") == "Y" {
                    baseline = value;
                    assert!(row.text("PARAMCD") != "WEIGHT" || value == subject.number("WEIGHTBL"));
                } else {
                    assert!((row.number("CHG") - (value - baseline)).abs() < 1e-9);
                    assert!((row.number("PCHG") - (value / baseline - 1.0) * 100.0).abs() < 1e-3);
                }
                assert_eq!(row.number("BASE"), baseline);
                if name == "ADLB" {
                    assert_eq!(row.text("ANRIND") == "HIGH", value > row.number("ANRHI"));
                    assert_eq!(row.text("ANRIND") == "LOW", value < row.number("ANRLO"));
                    assert_eq!(row.text("ANRIND") == "NORMAL", row.text("ATOXGR") == "0");
                }
            }
        }
    }
}

#[test]
fn the_potential_hys_law_cases_are_the_two_liver_injuries() {
    for study in &*STUDIES {
        let over = |code: &str, times: f64| {
            study.subjects("ADLB", |row| {
                row.text("PARAMCD") == code && row.number("AVAL") >= times * row.number("ANRHI")
            })
        };
        let cases = &(&over("ALT", 3.0) & &over("BILI", 2.0)) - &over("ALP", 2.0);
        assert_eq!(cases.len(), 2);
        assert_eq!(cases, study.subjects("ADAE", |row| row.text("AEDECOD") == "LIVER INJURY"));
    }
}

#[test]
fn the_drug_works_and_causes_nausea() {
    for study in &*STUDIES {
        let nauseous = |arm| study.subjects("ADAE", |row| row.text("AEDECOD") == "NAUSEA" && row.text("TRTA") == arm);
        assert!(nauseous("Tavoglin 20 mg").len() > 2 * nauseous("Placebo").len());
        let changes = ["Placebo", "Tavoglin 10 mg", "Tavoglin 20 mg"].map(|arm| {
            let wanted =
                |row: &Row| [row.text("PARAMCD"), row.text("AVISIT"), row.text("TRTP")] == ["HBA1C", "Week 24", arm];
            let rows = study.rows("ADEFF").filter(wanted);
            rows.clone().map(|row| row.number("CHG")).sum::<f64>() / rows.count() as f64
        });
        assert!(changes[0] > changes[1] && changes[1] > changes[2], "{changes:?}");
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let message = sage_demo::write(file.path(), sage_demo::SEED).unwrap_err().to_string();
    assert!(message.contains(&*file.path().to_string_lossy()), "{message}");
}
