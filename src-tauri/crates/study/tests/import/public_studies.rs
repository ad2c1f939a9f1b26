//! Files that other people's software wrote.

use std::fs;

use sage_catalog::Documentation;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{import_into, import_path, shared};

#[test]
#[ignore = "needs ../shared"]
fn awkward_files_give_their_known_rows() {
    let root = shared("files");
    for line in fs::read_to_string(root.join("expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let folder = root.join(case["folder"].as_str().unwrap());
        let Some(query) = case["sql"].as_str() else {
            let message = import_into(TempDir::new().unwrap().path(), "study", &folder).unwrap_err().to_string();
            let mut causes = case["refused"].as_str().unwrap().split('|');
            assert!(causes.any(|cause| message.to_lowercase().contains(cause)), "{message}");
            continue;
        };
        let (found, expected) = (import_path(&folder).rows(query), case["rows"].as_array().unwrap());
        assert_eq!(found.len(), expected.len(), "{}", folder.display());
        for (found, expected) in found.iter().zip(expected) {
            let is_same = found.split('|').zip(expected.as_array().unwrap()).all(|(text, value)| match value {
                Value::Number(number) => text.parse().ok() == number.as_f64(),
                other => text == other.as_str().unwrap_or("-"),
            });
            assert!(is_same, "{}: {found} is not {expected}", folder.display());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_sdtm_submission_has_its_qualifiers_and_metadata() {
    let folder = shared("studies/pilot-sdtm");
    let study = import_path(&folder);
    let events = study.dataset("AE");
    let joined = study.rows(&format!("SELECT AETRTEM, count(*) FROM {} GROUP BY 1 ORDER BY 1", events.relation));
    assert_eq!(joined, study.rows("SELECT QVAL, count(*) FROM SUPPAE GROUP BY 1 ORDER BY 1"));
    let causality = events.column("AEREL").unwrap();
    assert_eq!((causality.documentation, causality.code_list.len()), (Some(Documentation::Define), 4));
}

#[test]
#[ignore = "needs ../shared"]
fn parquet_labels_come_from_arrow_metadata() {
    let file = shared("studies/pharmaverse/dm.parquet");
    let study = import_path(&file);
    let subject = study.dataset("DM").column("USUBJID").unwrap();
    assert_eq!((subject.title(), subject.documentation), ("Unique Subject Identifier", Some(Documentation::FileLabel)));
}
