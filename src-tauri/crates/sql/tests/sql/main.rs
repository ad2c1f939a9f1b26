//! The validator and the executor together, on a small invented study.

mod agreement;
mod running;
mod shared;
mod validating;

use sage_catalog::{Catalog, Column, Dataset};
use sage_sql::{Cancel, Database, Limits, RunError, Table, validate};
use tempfile::TempDir;

const STUDY: &str = "
    CREATE TABLE ADSL AS FROM (VALUES
        ('01', 'Placebo', 'F', 71, 'Y', DATE '2020-01-05'),
        ('02', 'Active', 'M', 64, 'Y', DATE '2020-02-01'),
        ('03', 'Active', 'F', 80, 'N', NULL)) t(USUBJID, TRT01A, SEX, AGE, SAFFL, TRTSDT);
    CREATE TABLE AE AS FROM (VALUES
        ('01', 'RASH', 'MILD', 3), ('01', 'NAUSEA', 'SEVERE', 9), ('02', 'RASH', 'SEVERE', 1))
        t(USUBJID, AEDECOD, AESEV, AESTDY);
    CREATE VIEW AE_FULL AS SELECT *, 'Y' AS AETRTEM FROM AE;
    CREATE TABLE UNLISTED AS SELECT 'private' AS NOTE;";

fn catalog() -> Catalog {
    let column = |name: &str| Column {
        name: name.to_owned(),
        supplement: (name == "AETRTEM").then(|| "SUPPAE".to_owned()),
        ..Column::default()
    };
    let dataset = |name: &str, relation: &str, columns: &str| Dataset {
        name: name.to_owned(),
        relation: relation.to_owned(),
        columns: columns.split(' ').map(column).collect(),
        ..Dataset::default()
    };
    let datasets = vec![
        dataset("ADSL", "ADSL", "USUBJID TRT01A SEX AGE SAFFL TRTSDT"),
        dataset("AE", "AE_FULL", "USUBJID AEDECOD AESEV AESTDY AETRTEM"),
    ];
    Catalog::of(datasets)
}

struct Study {
    database: Database,
    folder: TempDir,
}

impl Study {
    fn new() -> Study {
        Study::with(Limits::default())
    }

    fn with(limits: Limits) -> Study {
        let folder = tempfile::Builder::new().prefix("étude 'one' ").tempdir().unwrap();
        let path = folder.path().join("cut.duckdb");
        duckdb::Connection::open(&path).unwrap().execute_batch(STUDY).unwrap();
        let database = Database::open_with(&path, limits).unwrap().with_worker(env!("CARGO_BIN_EXE_sage-sql-worker"));
        Study { database, folder }
    }

    fn run(&self, sql: &str) -> Result<Table, RunError> {
        self.database.run(&validate(sql, &catalog()).unwrap(), &Cancel::default())
    }

    fn run_isolated(&self, sql: &str) -> Result<Table, RunError> {
        self.database.run_isolated(&validate(sql, &catalog()).unwrap(), &Cancel::default())
    }
}
