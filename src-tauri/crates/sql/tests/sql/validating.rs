use sage_sql::{Refusal, validate};

use crate::{Study, catalog};

#[test]
fn ordinary_sql_passes_and_runs() {
    let study = Study::new();
    let faults: Vec<_> = include_str!("cases/allowed.txt")
        .lines()
        .filter_map(|sql| match validate(sql, &catalog()) {
            Ok(_) => study.run(sql).err().map(|error| format!("{sql}: {error}")),
            Err(refusal) => Some(format!("{sql}: {refusal}")),
        })
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_refusal_names_its_cause() {
    let faults: Vec<_> = include_str!("cases/refused.txt")
        .lines()
        .filter_map(|line| {
            let (cause, sql) = line.split_once(" => ").unwrap();
            let refusal = validate(sql, &catalog()).err().map(|refusal| refusal.to_string()).unwrap_or_default();
            (!refusal.contains(cause)).then(|| format!("{line}: {refusal}"))
        })
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

fn columns(sql: &str) -> String {
    let valid = validate(sql, &catalog()).unwrap();
    valid.columns().iter().map(|(dataset, column)| format!("{dataset}.{column}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_columns_that_are_really_used_are_reported() {
    assert_eq!(columns("SELECT count(*) FROM ADSL"), "");
    assert_eq!(columns("SELECT aetrtem FROM ae_full"), "AE.AETRTEM");
    assert_eq!(columns("FROM AE"), "AE.AEDECOD AE.AESEV AE.AESTDY AE.USUBJID");
    assert_eq!(columns("WITH s AS (FROM ADSL WHERE SAFFL = 'Y') SELECT AGE FROM s"), "ADSL.AGE ADSL.SAFFL");
    assert_eq!(columns("WITH unread AS (SELECT SEX FROM ADSL) SELECT AGE FROM ADSL"), "ADSL.AGE");
    assert_eq!(columns("SELECT 1 FROM ADSL WHERE EXISTS (SELECT * FROM AE WHERE AESTDY > AGE)"), "ADSL.AGE AE.AESTDY");
    assert_eq!(columns("SELECT 1 FROM ADSL JOIN AE USING (usubjid)"), "ADSL.USUBJID AE.USUBJID");
    assert_eq!(columns("SELECT USUBJID FROM (FROM ADSL UNION ALL BY NAME FROM AE)"), "ADSL.USUBJID AE.USUBJID");
    assert_eq!(columns("SELECT count(*) FROM (SELECT DISTINCT * FROM AE)"), columns("FROM AE"));
    assert_eq!(columns("SELECT count_if(SEX = 'F') FROM ADSL"), "ADSL.SEX");
    assert_eq!(columns("SELECT 'SEX' AS SEX FROM ADSL ORDER BY SEX"), "");
    assert_eq!(columns("SELECT 'SEX' AS SEX FROM ADSL WHERE SEX = 'F'"), "ADSL.SEX");
}

#[test]
fn tables_functions_and_literals_are_reported() {
    let sql = "WITH unread AS (SELECT max(AGE) + 99 FROM ADSL)
        SELECT COUNT(*), Round(-1.50), extract(year FROM DATE '2020-01-01') FROM ae_full
        WHERE AEDECOD IN ('CROHN''S DISEASE', $$A'B$$) AND TRUE -- 'a comment'";
    let valid = validate(sql, &catalog()).unwrap();
    assert_eq!(valid.text(), sql);
    assert_eq!(Vec::from_iter(valid.tables()), ["AE"]);
    assert_eq!(Vec::from_iter(valid.functions()), ["count", "extract", "round"]);
    assert_eq!(Vec::from_iter(valid.literals()), ["1.50", "2020-01-01", "A'B", "CROHN'S DISEASE"]);
}

#[test]
fn pasted_spaces_become_plain_outside_text() {
    let valid = validate("\u{feff}SELECT\u{a0}'é\u{a0}'\r\nAS\u{85}a\u{2003}-- b", &catalog()).unwrap();
    assert_eq!(valid.text(), "SELECT 'é\u{a0}'\r\nAS a -- b");
}

#[test]
fn long_lists_and_chains_pass() {
    let ids: Vec<_> = (0..20_000).map(|id| format!("'{id:02}'")).collect();
    let study = Study::new();
    assert_eq!(study.run(&format!("FROM ADSL WHERE USUBJID IN ({})", ids.join(", "))).unwrap().rows.len(), 3);
    let chain = format!("FROM ADSL WHERE USUBJID = {}", ids[..500].join(" OR USUBJID = "));
    assert_eq!(study.run(&chain).unwrap().rows.len(), 3);
}

#[test]
fn outsized_sql_never_overflows_the_stack() {
    let check = |sql: String| validate(&sql, &catalog()).map(drop);
    assert_eq!(check(format!("SELECT '{}'", "x".repeat(500_000))), Err(Refusal::TooLong(500_000)));
    assert_eq!(check(format!("SELECT 1{}", "+1".repeat(240_000))), Ok(()));
    assert!(check(format!("SELECT 1{} +", "+1".repeat(240_000))).is_err());
    let doubling: String = (1..40).map(|n| format!(", t{n} AS (SELECT *, * FROM t{})", n - 1)).collect();
    for sql in [
        format!("SELECT {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("SELECT {}1", "- ".repeat(5000)),
        format!("SELECT 1{}", " UNION SELECT 1".repeat(30_000)),
        format!("FROM ADSL{}", ", ADSL".repeat(30_000)),
        format!("FROM ADSL{}", " PIVOT (count(*) FOR SEX IN (1))".repeat(10_000)),
        format!("WITH t0 AS (FROM ADSL){doubling} FROM t39"),
    ] {
        assert_eq!(check(sql), Err(Refusal::TooComplex));
    }
}

/// A parser that tries each level two ways would take years over these.
#[test]
fn deep_nesting_that_is_broken_inside_is_refused() {
    for (start, open, close) in [
        ("FROM ", "(", ")"),
        ("FROM ", "((SELECT 1 FROM ", "))"),
        ("SELECT ", "(", ")"),
        ("SELECT ", "abs(", ")"),
        ("SELECT ", "CAST(", " AS INT)"),
        ("SELECT ", "position(", ")"),
        ("SELECT ", "ceil(", ")"),
        ("SELECT ", "CASE WHEN ", " THEN 1 END"),
        ("SELECT ", "NOT ", ""),
        ("SELECT ", "INTERVAL ", ""),
        ("SELECT ", "ARRAY[", "]"),
        ("SELECT ", "1 IN (", ")"),
        ("SELECT ", "1 IN ((SELECT ", "))"),
        ("SELECT ", "if(a = ", ")"),
        ("SELECT ", "a.b(", ")"),
        ("SELECT ", "(SELECT ", ")"),
        ("", "WITH a AS (", ") SELECT 1"),
    ] {
        let depth = 38 / open.matches('(').count().max(1);
        let sql = format!("{start}{}1 + , 2 3{}", open.repeat(depth), close.repeat(depth));
        assert!(validate(&sql, &catalog()).is_err(), "{sql}");
    }
}
