use sage_plan::{bind, notation, sql};
use sage_sql::Cancel;

use crate::random::study;
use crate::support::text;

const TABLES: [(&str, &str); 4] = [
    (
        "adsl",
        "USUBJID, TRT01P,  TRT01A,  SAFFL, AGE, SITEID, TRTSDT,     TRTEDT,     DTHDT
         01,      Placebo, Placebo, Y,     50,  A,      2024-01-01, 2024-01-20,
         02,      Placebo, Drug,    Y,     66,  A,      2024-01-01, 2024-02-20, 2024-03-01
         03,      Drug,    Drug,    Y,     80,  B,      2024-01-01, 2024-02-20,",
    ),
    (
        "adae",
        "USUBJID, AEDECOD, AESEV,  AESER, AESHOSP, ASTDY, ASTDT,      AENDT
         01,      RASH,    MILD,   N,     N,       2,     2024-01-02, 2024-01-25
         01,      COUGH,   SEVERE, N,     Y,       10,    2024-01-10, 2024-01-11
         01,      RASH,    MILD,   N,     N,       30,    2024-01-30,
         02,      COUGH,   MILD,   Y,     N,       5,     2024-01-05, 2024-01-06
         02,      RASH,    SEVERE, N,     N,       58,    2024-02-27,
         03,      FEVER,   MILD,   N,     N,       40,    2024-02-09, 2024-02-10",
    ),
    (
        "adcm",
        "USUBJID, CMDECOD, ASTDT,      AENDT
         01,      ASPIRIN, 2024-01-05, 2024-01-09
         02,      ASPIRIN, 2024-02-01,",
    ),
    (
        "adlb",
        "USUBJID, PARAMCD, AVISIT, ADY, AVAL, ANRHI
         01,      ALT,     Week 1, 7,   50,   40
         01,      ALT,     Week 2, 14,  30,   40
         01,      ALT,     Week 3, 21,  60,   40
         01,      AST,     Week 2, 14,  70,   40
         02,      ALT,     Week 1, 7,   20,   40
         02,      ALT,     Week 2, 14,  45,   40
         02,      ALT,     Week 3, 21,  41,   40
         02,      AST,     Week 2, 14,  70,   40",
    ),
];

/// Each case is a reading, and these columns of its rows.
fn gives(columns: &[&str], cases: &[(&str, &str)]) {
    let csv = |table: &str| {
        table.lines().map(|line| line.split(',').map(str::trim).collect::<Vec<_>>().join(",") + "\n").collect()
    };
    let (catalog, database, _home) = study::import(TABLES.map(|(name, table)| (name, csv(table))));
    for (written, expected) in cases {
        let reading = notation::fitted(notation::parse(written).unwrap(), &catalog, &|_, _| Ok(())).unwrap();
        let plan = bind(&reading, &catalog).unwrap_or_else(|why| panic!("{written}: {why}")).plan;
        let run = |sql: String| database.run(&sage_sql::validate(&sql, &catalog).unwrap(), &Cancel::default()).unwrap();
        let (result, _) = (run(sql::query(&plan)), run(sql::recount(&plan)));
        let is_shown = |place: &usize| *place < plan.groups.len() || columns.contains(&&*result.columns[*place]);
        let row = |cells: &Vec<_>| {
            (0..cells.len()).filter(is_shown).map(|place| text(&cells[place])).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(result.rows.iter().map(row).collect::<Vec<_>>().join(", "), *expected, "{written}");
    }
}

fn lists(cases: &[(&str, &str)]) {
    let cases: Vec<_> = cases.iter().map(|(who, expected)| (format!("list(subjects) who({who})"), *expected)).collect();
    gives(&["USUBJID"], &cases.iter().map(|(text, expected)| (text.as_str(), *expected)).collect::<Vec<_>>());
}

#[test]
fn one_field_stands_against_another() {
    lists(&[
        ("planned_arm != actual_arm", "02"),
        (r#"ADLB[test("AST"), value > 2 * paired(value, test("ALT"))]"#, "01"),
        (r#"ADLB[test("ALT"), visit("Week 2"), value > paired(value, visit("Week 1"))]"#, "02"),
        (r#"ADLB[test("ALT"), value - upper_limit >= 10]"#, "01"),
        (r#"ADLB[test("ALT"), value > age]"#, "01"),
    ]);
}

#[test]
fn a_record_stands_in_time_against_another_or_against_its_subjects_dates() {
    lists(&[
        ("ADAE[end_date > last_dose]", "01"),
        ("ADAE[between(days(death_date, start_date), -7, 0)]", "02"),
        ("ADAE[during(ADCM[])]", "02"),
        (r#"ADAE[term("COUGH"), during(ADAE[])]"#, "01"),
        (r#"ADAE[term("RASH"), starts(after, ADAE[term("COUGH")])]"#, "01, 02"),
        (r#"ADAE[term("RASH"), starts(before, ADAE[term("COUGH")])]"#, "01"),
        ("ADAE[starts(after, end(ADCM[]), within(1))]", "01"),
        ("ADAE[ends(before, ADCM[])]", "02"),
    ]);
}

#[test]
fn a_place_is_among_the_records_that_the_filters_before_it_keep() {
    lists(&[
        (r#"ADAE[first, term("RASH")]"#, "01"),
        (r#"ADAE[term("RASH"), first]"#, "01, 02"),
        (r#"ADAE[highest, term("RASH")]"#, "02"),
        ("ADAE[repeat]", "01"),
        (r#"ADLB[test("ALT"), last, value > 45]"#, "01"),
        (r#"ADLB[test("ALT"), lowest, visit("Week 1")]"#, "02"),
        (r#"ADLB[test("ALT"), run(2, value > upper_limit)]"#, "02"),
        (r#"ADLB[test("ALT"), run(3, value > upper_limit)]"#, ""),
        (r#"every(ADAE[], severity = "MILD")"#, "03"),
    ]);
}

#[test]
fn any_criterion_makes_an_event_serious() {
    lists(&[("ADAE[serious]", "02"), ("ADAE[serious_by_any_criterion]", "01, 02")]);
}

#[test]
fn groups_are_banded_pooled_and_kept_by_a_limit() {
    gives(
        &["subjects"],
        &[
            ("across(intervals(lowest(start_day, ADAE[]), 28))", "Days 1 to 28 2, Days 29 to 56 1"),
            ("by(bands(age, 65, 75))", "Under 65 1, 65 to 74 1, 75 or more 1"),
            (
                "records(ADAE[]) across(term) having(percent >= 50, every_arm)",
                "COUGH Placebo 1, COUGH Drug 1, RASH Placebo 1, RASH Drug 1",
            ),
            ("records(ADAE[]) across(term) by(arm) having(percent < 40, overall)", "FEVER Placebo 0, FEVER Drug 1"),
        ],
    );
}

#[test]
fn the_groups_that_pass_a_limit_are_counted() {
    gives(
        &["terms", "sites"],
        &[
            ("distinct(term) records(ADAE[]) having(subjects >= 2)", "2"),
            ("distinct(term) records(ADAE[]) having(percent >= 50, any_arm)", "3"),
            ("distinct(term) records(ADAE[]) by(arm) having(records > 1)", "Placebo 1, Drug 0"),
            ("distinct(site) having(subjects > 1)", "1"),
        ],
    );
}
