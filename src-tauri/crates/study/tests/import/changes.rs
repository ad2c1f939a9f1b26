//! Changes are planted in a shuffled copy of a study, and just those must be found.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sage_api::Change;

use crate::support::{folder, import_into};

const SUBJECTS: usize = 6;
const HEADINGS: [(&str, &str); 3] = [
    ("ADSL", "USUBJID,TRT01A,SAFFL,AGE"),
    ("ADAE", "USUBJID,AESEQ,AEDECOD,ASTDY,AESEV"),
    ("ADLB", "USUBJID,PARAMCD,AVISIT,ADY,AVAL"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Same,
    /// In its last column.
    Edited,
    Gone,
    New,
}

/// Each record's dataset and cells, and another value for the last of them.
fn records() -> Vec<(usize, Vec<String>, String)> {
    let mut records = Vec::new();
    let cells = |line: String| line.split(',').map(str::to_owned).collect();
    for subject in 0..SUBJECTS {
        records.push((0, cells(format!("S-{subject},{},Y,{}", ["A", "B"][subject % 2], 40 + subject)), "99".into()));
        for (number, term) in ["RASH", "COUGH", "RASH"].iter().enumerate() {
            records.push((
                1,
                cells(format!("S-{subject},{},{term},{},MILD", number + 1, 10 * number + subject + 1)),
                "SEVERE".into(),
            ));
        }
        for (test, week) in [("ALT", 1), ("ALT", 2), ("AST", 1), ("AST", 2)] {
            records.push((
                2,
                cells(format!("S-{subject},{test},Week {week},{},{}.1", 7 * week, 20 + subject)),
                "0.3".into(),
            ));
        }
    }
    records
}

fn written(rows: &[(usize, Vec<String>)], as_parquet: bool) -> tempfile::TempDir {
    let files = folder(&[]);
    for (place, (name, heading)) in HEADINGS.iter().enumerate() {
        let lines: String = rows.iter().filter(|row| row.0 == place).map(|row| row.1.join(",") + "\n").collect();
        let csv = files.path().join(format!("{name}.csv"));
        std::fs::write(&csv, format!("{heading}\n{lines}")).unwrap();
        if as_parquet {
            let types = "auto_type_candidates = ['DOUBLE', 'VARCHAR']";
            let copy = format!(
                "COPY (FROM read_csv('{}', {types})) TO '{}'",
                csv.display(),
                csv.with_extension("parquet").display()
            );
            duckdb::Connection::open_in_memory().unwrap().execute_batch(&copy).unwrap();
            std::fs::remove_file(csv).unwrap();
        }
    }
    files
}

fn found(old: &Path, new: &Path) -> Vec<String> {
    let home = folder(&[]);
    let [old, new] = [old, new].map(|files| import_into(home.path(), "study", files).unwrap());
    let said = sage_study::changes::between(&old, &new).unwrap().records.into_iter().map(|own| {
        let cells: Vec<_> = own
            .cells
            .iter()
            .map(|cell| format!("{} {} {}", cell.column, cell.before.as_str().unwrap(), cell.after.as_str().unwrap()))
            .collect();
        format!(
            "{} {} {:?} {:?} {}",
            own.dataset,
            own.subject.unwrap(),
            own.day,
            own.change,
            cells.join(" ").replace(".0", "")
        )
    });
    said.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(20), failure_persistence: None, max_shrink_iters: 60, ..Default::default() })]

    #[test]
    fn exactly_the_planted_changes_are_found(
        fates in prop::collection::vec(prop_oneof![7 => Just(Fate::Same), 1 => Just(Fate::Edited), 1 => Just(Fate::Gone), 1 => Just(Fate::New)], records().len()),
        order in Just(Vec::from_iter(0..records().len())).prop_shuffle(),
        is_renumbered: bool,
        as_parquet: bool,
    ) {
        let (records, mut old, mut new, mut planted) = (records(), Vec::new(), Vec::new(), Vec::new());
        for place in order {
            let (dataset, cells, other) = &records[place];
            let (fate, (name, heading)) = (fates[place], HEADINGS[*dataset]);
            let (mut later, last) = (cells.clone(), cells.len() - 1);
            if is_renumbered && name == "ADAE" {
                later[1] = (100 + new.len()).to_string();
            }
            let day = cells[3].parse::<f64>().ok().filter(|_| name != "ADSL");
            let mut plant = |change: Change, cell: String| planted.push(format!("{name} {} {day:?} {change:?} {cell}", cells[0]));
            match fate {
                Fate::Same => {}
                Fate::New => plant(Change::New, String::new()),
                Fate::Gone => plant(Change::Gone, String::new()),
                Fate::Edited => {
                    plant(Change::Changed, format!("{} {} {other}", heading.rsplit(',').next().unwrap(), cells[last]));
                    later[last].clone_from(other);
                }
            }
            old.extend((fate != Fate::New).then(|| (*dataset, cells.clone())));
            new.extend((fate != Fate::Gone).then_some((*dataset, later)));
        }
        old.sort();
        let found = found(written(&old, false).path(), written(&new, as_parquet).path());
        prop_assert_eq!(found.len(), planted.len(), "{:#?}", found);
        prop_assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(planted));
    }
}
