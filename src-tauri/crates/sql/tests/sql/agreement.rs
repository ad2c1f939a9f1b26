//! The validator judges one parser's tree, and DuckDB runs another's.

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
    let mut parse = duckdb.prepare("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR").unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let mut marks = || (0..random.usize(1..5)).map(|_| MARKS[random.usize(..MARKS.len())]).collect::<String>();
    let catalog = catalog();
    let mut admitted = 0;
    for round in 0..20_000 {
        let start = ["SELECT ", "SELECT 1 ", "SELECT 1", "SELECT 'a'"][round % 4];
        let sql = format!("{start}{}, (SELECT 1 FROM UNLISTED) {}", marks(), marks());
        if let Ok(valid) = validate(&sql, &catalog) {
            admitted += 1;
            let tree: String = parse.query_row([valid.text()], |row| row.get(0)).unwrap();
            assert!(!tree.contains("BASE_TABLE"), "{sql:?}");
        }
    }
    assert!(admitted > 100, "only {admitted} queries were compared");
}
