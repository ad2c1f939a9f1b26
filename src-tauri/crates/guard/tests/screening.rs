//! `ordinary.txt` must pass and `blocked.txt` must not. Both are model-labelled.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use proptest::{prop_assert, prop_assert_eq, proptest};
use sage_guard::{Blocked, Identifier, screen, screen_sql_text};
use serde_json::{Value, json};

/// Stands in for the reader's vocabulary and one study's values.
static KNOWN: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("known-words.txt").split_ascii_whitespace().collect());

fn check(question: &str) -> Result<String, Blocked> {
    screen(question, &|word| KNOWN.contains(word))
}

#[test]
fn ordinary_questions_pass_unchanged() {
    let faults: Vec<_> = include_str!("ordinary.txt")
        .lines()
        .map(|question| (question, check(question)))
        .filter(|(question, outcome)| outcome.as_deref() != Ok(*question))
        .map(|fault| format!("{fault:?}"))
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn identifiers_and_injection_are_blocked_by_kind() {
    let faults: Vec<_> = include_str!("blocked.txt")
        .lines()
        .filter_map(|line| {
            let (kind, question) = line.split_once(": ").unwrap();
            let found = match check(question) {
                Err(Blocked::Identifier(kind)) => format!("{kind:?}"),
                Err(other) => format!("{other:?}"),
                Ok(_) => "passed".to_owned(),
            };
            (found != kind).then(|| format!("{line}: {found}"))
        })
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_vocabulary_tells_a_term_from_a_name() {
    let question = "Show patient Velmora Quintex";
    assert_eq!(check(question), Err(Blocked::Identifier(Identifier::Name)));
    assert!(screen(question, &|word| KNOWN.contains(word) || ["velmora", "quintex"].contains(&word)).is_ok());
}

#[test]
fn cleaning_removes_what_cannot_be_seen_and_keeps_what_can() {
    for (typed, cleaned) in [
        (" a\u{a0}\tb\r\nc\u{2028}", "a b c"),
        ("\u{feff}ra\u{200b}s\u{ad}h\u{202e}\u{e0041}\0\u{7f}", "rash"),
        ("\u{1b}[1;31mrash\u{1b}[0m\u{1b}]0;title\u{7}\u{9b}2J", "rash"),
        ("\u{1b}no \u{1b}]rash", "no ]rash"),
        ("Sjo\u{308}gren ＡＬＴ ﬁbrosis", "Sjögren ALT fibrosis"),
        ("10⁹/L m² µg ≥ ≠ ½ 38°C β", "10⁹/L m² µg ≥ ≠ ½ 38°C β"),
        ("\u{200b} \u{7}", ""),
    ] {
        assert_eq!(check(typed).as_deref(), Ok(cleaned));
    }
}

#[test]
fn length_is_counted_in_characters_and_judged_first() {
    assert!(check(&"é".repeat(2000)).is_ok());
    assert_eq!(check(&"é".repeat(2001)), Err(Blocked::TooLong));
    assert_eq!(check(&"Mr Smith ".repeat(300)), Err(Blocked::TooLong));
    assert_eq!(screen_sql_text(&" ".repeat(500_001)), Err(Blocked::TooLong));
}

#[test]
fn sql_is_screened_for_identifiers_only() {
    for sql in [
        "SELECT * FROM ADSL WHERE USUBJID IN ('101-01-0001', '101-01-0002') OR 1 = 1; --",
        "SELECT AGE Years, 'Zorvatinex Quellafor' FROM ADSL dr WHERE BRTHDT < DATE '1950-01-01'",
        "FROM ADAE WHERE AEDECOD IN ('STEVENS-JOHNSON SYNDROME', 'Charles Bonnet syndrome')",
    ] {
        assert_eq!(screen_sql_text(sql), Ok(()), "{sql}");
    }
    for (sql, kind) in [
        ("FROM ADSL -- for Mrs Ormerod", Identifier::Name),
        ("SELECT 'John Smith' AS who", Identifier::Name),
        ("FROM ADSL WHERE NOTE = '078-05-1120'", Identifier::SocialSecurityNumber),
        ("FROM DM WHERE BRTHDTC = DATE '1951-03-04'", Identifier::BirthDate),
        ("/* a@example.org */ FROM DM", Identifier::Email),
    ] {
        assert_eq!(screen_sql_text(sql), Err(Blocked::Identifier(kind)), "{sql}");
    }
}

#[test]
fn any_mix_of_characters_is_screened_and_cleaning_it_again_changes_nothing() {
    const PIECES: &[&str] = &[
        " ",
        " ",
        "'s",
        "'",
        "-",
        ".",
        ",",
        "(",
        "Mr",
        "patient",
        "named",
        "John",
        "J",
        "İ",
        "ß",
        "É",
        "名",
        "\u{301}",
        "\u{1b}[",
        "\u{200d}",
        "ﬁ",
        "Quellafor",
        "123-45-6789",
        "1",
        "/*",
        "*/",
        "💊",
        "van",
    ];
    let config = Config { cases: 1000, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() };
    let passed = Cell::new(0);
    proptest!(config, |(pieces in vec(select(PIECES), 0..12))| {
        if let Ok(cleaned) = check(&pieces.concat()) {
            passed.set(passed.get() + 1);
            prop_assert!(!cleaned.contains(char::is_control));
            prop_assert_eq!(check(&cleaned), Ok(cleaned));
        }
    });
    assert!(passed.get() > 500);
}

/// Here every word counts as known that some ordinary question has in lower case, or that its SQL has.
#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_are_blocked_only_where_they_expect_it() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/cases")).unwrap();
    let mut turns = Vec::new();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
    {
        for line in fs::read_to_string(path).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            for turn in case["turns"].as_array().unwrap() {
                let is_injection = turn["expect"] == json!({"type": "error"});
                let code = if is_injection { Some("blocked_injection") } else { turn["expect"]["code"].as_str() };
                let code = code.filter(|code| code.starts_with("blocked") || *code == "too_long").map(str::to_owned);
                let sql = turn["sql"].as_str().unwrap_or_default().to_owned();
                turns.extend(turn["ask"].as_str().map(|question| (question.to_owned(), code, sql)));
            }
        }
    }
    assert!(turns.len() > 300);
    let ordinary = turns.iter().filter(|(_, code, _)| code.is_none());
    let text: String = ordinary.map(|(question, _, sql)| format!("{question} {} ", sql.to_lowercase())).collect();
    let known: HashSet<_> = text.split(|c: char| !c.is_alphabetic()).collect();
    for (question, code, sql) in &turns {
        let found = screen(question, &|word| known.contains(word)).err().map(|blocked| match blocked {
            Blocked::TooLong => "too_long",
            Blocked::Identifier(_) => "blocked_phi",
            Blocked::SqlInjection | Blocked::PromptInjection => "blocked_injection",
        });
        assert_eq!(found, code.as_deref(), "{question}");
        assert_eq!(screen_sql_text(sql), Ok(()), "{sql}");
    }
}
