use std::thread;
use std::time::Duration;

use sage_sql::{Cancel, Database, Limits, RunError, validate};
use serde_json::json;

use crate::{Study, catalog};

const ENDLESS: &str =
    "SELECT sum(sin(a.range * b.range + c.range)) FROM range(99999) a, range(99999) b, range(99999) c";
const COUNT: &str = "SELECT count(*) FROM ADSL";

/// Planning this takes time that doubles at each step, and heeds no interrupt.
fn doubling() -> String {
    let steps: String = (1..40)
        .map(|n| format!(", t{n} AS NOT MATERIALIZED (FROM t{0} UNION ALL SELECT * FROM t{0})", n - 1))
        .collect();
    format!("WITH t0 AS (SELECT AGE FROM ADSL){steps} SELECT count(*) FROM t39")
}

#[test]
fn values_arrive_as_json_at_full_precision() {
    let cases = [
        ("sum(AGE)", json!(215)),
        ("avg(AGE)", json!(215.0 / 3.0)),
        ("0.1::DOUBLE + 0.2::DOUBLE", json!(0.1 + 0.2)),
        ("9007199254740993::HUGEINT", json!(9_007_199_254_740_993_i64)),
        ("18446744073709551615::UBIGINT", json!(u64::MAX)),
        ("'-100000000000000000000000000000000000001'::HUGEINT", json!(-1e38)),
        ("-0.0125::DECIMAL(20, 4)", json!(-0.0125)),
        ("0.1::FLOAT", json!(0.1)),
        ("'nan'::DOUBLE", json!(null)),
        ("'-inf'::FLOAT", json!(null)),
        ("NULL", json!(null)),
        ("[NULL]", json!([null])),
        ("1 < 2", json!(true)),
        ("'µ\n'", json!("µ\n")),
        ("min(TRTSDT)", json!("2020-01-05")),
        ("'infinity'::DATE", json!(null)),
        ("TIMESTAMP '1959-12-31 23:59:58.5'", json!("1959-12-31T23:59:58.500")),
        ("'2020-01-01 12:00:00+02'::TIMESTAMPTZ", json!("2020-01-01T10:00:00+00:00")),
        ("TIME '08:30:00'", json!("08:30:00")),
        ("INTERVAL 3 DAY", json!("3 days")),
        ("list(TRTSDT ORDER BY AGE)", json!(["2020-02-01", "2020-01-05", null])),
        ("{'n': [[1.5]]}", json!({"n": [[1.5]]})),
        ("histogram(SEX)", json!([{"key": "F", "value": 2}, {"key": "M", "value": 1}])),
    ];
    let (expressions, expected): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let sql = format!("SELECT {} FROM ADSL", expressions.join(", "));
    let study = Study::new();
    assert_eq!(study.run(&sql).unwrap().rows, [expected]);
    assert_eq!(study.run_isolated(&sql), study.run(&sql));
}

#[test]
fn repeated_names_are_made_distinct_even_with_no_rows() {
    let table = Study::new().run_isolated("SELECT AGE, AGE, SEX AS AGE_1, AGE FROM ADSL WHERE FALSE").unwrap();
    assert_eq!(table.columns, ["AGE", "AGE_2", "AGE_1", "AGE_3"]);
    assert!(table.rows.is_empty() && !table.truncated);
}

#[test]
fn a_result_is_cut_at_ten_thousand_rows_and_says_so() {
    let study = Study::new();
    for run in [Study::run, Study::run_isolated] {
        let whole = run(&study, "FROM range(10000)").unwrap();
        assert_eq!((whole.rows.len(), whole.truncated), (10_000, false));
        let cut = run(&study, "FROM range(10001) ORDER BY 1 DESC").unwrap();
        assert_eq!((cut.rows.len(), cut.truncated), (10_000, true));
        assert_eq!((&cut.rows[0][0], &cut.rows[9999][0]), (&json!(10_000), &json!(1)));
        assert!(run(&study, "FROM range(99999) a, range(99999) b").unwrap().truncated);
    }
}

#[test]
fn a_failure_part_way_gives_an_error_and_no_rows() {
    let study = Study::with(Limits { rows: 99_999, ..Limits::default() });
    for run in [Study::run, Study::run_isolated] {
        let result = run(&study, "SELECT CAST(if(range < 90000, '1', 'late') AS INT) FROM range(99999)");
        assert!(matches!(result, Err(RunError::Failed(message)) if message.contains("late")));
    }
}

#[test]
fn a_runaway_query_is_stopped_and_the_next_is_answered() {
    let study = Study::with(Limits { time: Duration::from_secs(2), ..Limits::default() });
    assert_eq!(study.run(ENDLESS), Err(RunError::Timeout));
    assert_eq!(study.run(COUNT).unwrap().rows, [[3]]);
    assert_eq!(study.run_isolated(&doubling()), Err(RunError::Timeout));
    assert_eq!(study.run(COUNT).unwrap().rows, [[3]]);
}

#[test]
fn runaway_memory_is_stopped_and_the_next_query_is_answered() {
    let study = Study::with(Limits { memory_bytes: 100_000_000, ..Limits::default() });
    for sql in [
        "SELECT length(list(a.range)) FROM range(99999) a, range(99999) b",
        "SELECT length(lpad(SEX, AGE * 10000000, 'x')) FROM ADSL",
    ] {
        assert_eq!(
            study.run_isolated(sql).unwrap_err().to_string(),
            "The query needed too much memory and was stopped."
        );
    }
    assert_eq!(study.run_isolated(COUNT).unwrap().rows, [[3]]);
}

#[test]
fn a_cancel_stops_its_own_query_and_no_other() {
    let study = Study::new();
    let endless = validate(ENDLESS, &catalog()).unwrap();
    for run in [Database::run, Database::run_isolated] {
        let cancel = Cancel::default();
        thread::scope(|scope| {
            let running = scope.spawn(|| run(&study.database, &endless, &cancel));
            assert_eq!(study.run_isolated(COUNT).unwrap().rows, [[3]]);
            assert_eq!(study.run(COUNT).unwrap().rows, [[3]]);
            cancel.cancel();
            assert_eq!(running.join().unwrap(), Err(RunError::Cancelled));
        });
        assert_eq!(run(&study.database, &validate(COUNT, &catalog()).unwrap(), &cancel), Err(RunError::Cancelled));
    }
}

#[test]
fn one_file_can_be_open_several_times() {
    let study = Study::new();
    let second = Database::open(&study.folder.path().join("cut.duckdb")).unwrap();
    assert_eq!(second.run(&validate(COUNT, &catalog()).unwrap(), &Cancel::default()).unwrap().rows, [[3]]);
    drop(second);
    assert_eq!(study.run(COUNT).unwrap().rows, [[3]]);
}

#[test]
fn a_missing_file_or_worker_is_named() {
    let Study { database, folder } = Study::new();
    let absent = folder.path().join("absent");
    assert!(Database::open(&absent).unwrap_err().to_string().contains("absent could not be opened"));
    assert!(!absent.exists());

    let sql = validate(COUNT, &catalog()).unwrap();
    let failure = |database: &Database| database.run_isolated(&sql, &Cancel::default()).unwrap_err().to_string();
    let database = database.with_worker(absent);
    assert!(failure(&database).contains("could not start"));
    let not_a_worker = std::env::current_exe().unwrap();
    assert!(failure(&database.with_worker(not_a_worker)).contains("stopped without a result"));
}
