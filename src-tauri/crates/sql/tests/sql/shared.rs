//! SQL from the shared folder beside the checkout, on the public studies there.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use sage_sql::{Cancel, Database, validate};
use sage_study::{ImportOptions, Library};
use serde_json::Value;

fn lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn shared_sql_is_blocked_or_answered_as_it_expects() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared");
    let home = tempfile::tempdir().unwrap();
    let library = Library::new(home.path());
    let mut faults = Vec::new();
    for study in ["pilot", "pilot-sdtm", "pharmaverse"] {
        library
            .import(study, &[shared.join("studies").join(study)], ImportOptions::default(), &mut |_, _| {
                ControlFlow::Continue(())
            })
            .unwrap();
        let cut = library.files().unwrap()[0].open().unwrap();
        let database = Database::open(&cut.path).unwrap();
        let cases = lines(&shared.join(format!("cases/{study}.jsonl")));
        let mut queries: Vec<_> = cases.iter().flat_map(|case| case["turns"].as_array().unwrap().clone()).collect();
        if study == "pilot" {
            queries.extend(lines(&shared.join("sql-guard.jsonl")));
        }
        queries.retain(|query| query["sql"].is_string());
        assert!(!queries.is_empty());
        for query in queries {
            let sql = query["sql"].as_str().unwrap();
            let fault = match (validate(sql, &cut.catalog), query["expect"] == "blocked") {
                (Ok(_), true) => Some("was allowed".to_owned()),
                (Ok(valid), false) => database.run(&valid, &Cancel::default()).err().map(|error| error.to_string()),
                (Err(_), true) => None,
                (Err(refusal), false) => Some(refusal.to_string()),
            };
            faults.extend(fault.map(|fault| format!("{sql}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
