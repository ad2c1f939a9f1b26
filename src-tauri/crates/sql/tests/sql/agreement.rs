//! The validator judges one parser's tree, and DuckDB runs another's.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use proptest::{prop_assert, proptest};
use sage_sql::validate;

use crate::catalog;

#[test]
fn no_quoting_or_comment_hides_a_table_from_the_validator() {
    const MARKS: &[&str] = &[
        "'", "'", "''", "\"", "`", "\\", "\\'", "E", "e'", "N'", "U&'", "x'", "b'", "$$", "$a$", "$A$", "$", "--",
        "/*", "*/", "/", "*", "-", "<", "||", "#", "\n", "\r", "\u{b}", "\u{c}", "\u{85}", "\u{a0}", "\u{2028}",
        "\u{200b}", "’", " ", "1", "a", "é", ",",
    ];
    let duckdb = duckdb::Connection::open_in_memory().unwrap();
    let config = Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let (catalog, admitted) = (catalog(), Cell::new(0));
    let (starts, marks) = (&["SELECT ", "SELECT 1 ", "SELECT 1", "SELECT 'a'"], || vec(select(MARKS), 1..5));
    proptest!(config, |(start in select(starts), before in marks(), after in marks())| {
        let sql = format!("{start}{}, (SELECT 1 FROM UNLISTED) {}", before.concat(), after.concat());
        if let Ok(valid) = validate(&sql, &catalog) {
            admitted.set(admitted.get() + 1);
            let parse = "SELECT json_serialize_sql(?::VARCHAR)::VARCHAR";
            let tree: String = duckdb.query_row(parse, [valid.text()], |row| row.get(0)).unwrap();
            prop_assert!(!tree.contains("BASE_TABLE"), "{sql:?}");
        }
    });
    assert!(admitted.get() > 100, "only {} queries were compared", admitted.get());
}
