use sage_api::CheckName::{Bounds, CrossReference, IntentMatch, Plausibility};
use sage_api::{Check, CheckName, CheckOutcome};
use sage_catalog::{Catalog, Role};
use sage_plan::{Detail, Field, Grouping, Logic, Measure, Plan, Reading, RecordSet, Target, Unit, bind, sql};
use sage_sql::{Cancel, Database, Table};
use serde_json::json;
use tempfile::TempDir;

use super::verify::{Evidence, checks, checks_without_plan};

#[path = "../../tests/main/random/mod.rs"]
mod random;

const SUBJECTS: &str = "\
USUBJID,TRT01A,SAFFL,AGE
01,Placebo,Y,40
02,Placebo,Y,50
03,Zorvex,Y,60
04,Zorvex,Y,70
";
const EVENTS: &str = "\
USUBJID,AEDECOD
01,RASH
01,RASH
03,RASH
02,NAUSEA
04,NAUSEA
99,COUGH
";

struct Bench {
    catalog: Catalog,
    database: Database,
    _home: TempDir,
}

impl Bench {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let (catalog, database, _home) = random::study::import(files);
        Self { catalog, database, _home }
    }

    fn with_subjects(subjects: &str) -> Self {
        Self::of([("adsl", subjects.to_owned()), ("adae", EVENTS.to_owned())])
    }

    fn run(&self, text: &str) -> Table {
        let sql = sage_sql::validate(text, &self.catalog).unwrap_or_else(|refusal| panic!("{refusal}\n{text}"));
        self.database.run(&sql, &Cancel::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
    }

    fn plan(&self, reading: &Reading) -> Plan {
        bind(reading, &self.catalog).unwrap().plan
    }

    /// The checks that fail when a faulty writer rewrites a reading's SQL, or a faulty database its result.
    fn failing(
        &self,
        reading: &Reading,
        rewrite: impl Fn(String) -> String,
        spoil: impl Fn(&mut Table),
    ) -> Vec<CheckName> {
        let plan = self.plan(reading);
        let text = rewrite(sql::query(&plan));
        let mut result = self.run(&text);
        spoil(&mut result);
        let (sql, recount) = (sage_sql::validate(&text, &self.catalog).unwrap(), self.run(&sql::recount(&plan)));
        failed(&checks(&Evidence {
            plan: &plan,
            sql: &sql,
            result: &result,
            recount: &recount,
            catalog: &self.catalog,
        }))
    }

    fn failing_as_written(&self, reading: &Reading) -> Vec<CheckName> {
        self.failing(reading, |sql| sql, |_| {})
    }

    fn failing_with_sql(&self, reading: &Reading, right: &str, wrong: &str) -> Vec<CheckName> {
        let rewrite = |sql: String| {
            assert!(sql.contains(right), "{sql}");
            sql.replace(right, wrong)
        };
        self.failing(reading, rewrite, |_| {})
    }

    fn failing_with_cell(&self, reading: &Reading, column: &str, wrong: f64) -> Vec<CheckName> {
        let spoil = |table: &mut Table| {
            table.rows[0][table.columns.iter().position(|name| name == column).unwrap()] = json!(wrong);
        };
        self.failing(reading, |sql| sql, spoil)
    }
}

fn failed(checks: &[Check]) -> Vec<CheckName> {
    checks.iter().filter(|check| check.outcome == CheckOutcome::Failed).map(|check| check.name).collect()
}

fn had(term: &str) -> Reading {
    let filters = vec![Logic::Is(Detail::Terms(vec![term.to_owned()]))];
    Reading { records: Some(RecordSet { dataset: "ADAE".to_owned(), filters }), ..Reading::default() }
}

fn rash_by_arm() -> Reading {
    Reading { groups: vec![Grouping::By(Field::Arm)], ..had("RASH") }
}

fn who_had_rash() -> Reading {
    Reading { measure: Measure::List(Unit::Subjects), ..had("RASH") }
}

fn age() -> Reading {
    let of = vec![Target::Subject(Field::Role(Role::Age))];
    Reading { measure: Measure::Summary { of, statistics: Vec::new() }, ..Reading::default() }
}

#[test]
fn right_answers_pass_every_check() {
    let bench = Bench::with_subjects(SUBJECTS);
    for reading in [had("RASH"), had("SEPSIS"), rash_by_arm(), who_had_rash(), age()] {
        assert_eq!(bench.failing_as_written(&reading), [], "{reading:?}");
    }
}

#[test]
fn sql_that_is_not_the_plans_fails_the_intent_check_even_where_the_number_is_the_same() {
    let bench = Bench::with_subjects(SUBJECTS);
    assert_eq!(bench.failing_with_sql(&who_had_rash(), "'RASH'", "'NAUSEA'"), [IntentMatch]);
    assert_eq!(bench.failing_with_sql(&had("RASH"), "s.SAFFL = 'Y'", "TRUE"), [IntentMatch]);
    assert_eq!(bench.failing_with_sql(&age(), "avg(", "median("), [IntentMatch]);
}

#[test]
fn an_impossible_count_is_implausible() {
    let bench = Bench::with_subjects(SUBJECTS);
    assert_eq!(bench.failing_with_cell(&had("RASH"), "denominator", 1.0), [Plausibility]);
    assert_eq!(bench.failing_with_cell(&had("RASH"), "denominator", 2.0), []);
    assert_eq!(bench.failing_with_cell(&age(), "subjects", 5.0), [Plausibility, CrossReference]);
}

#[test]
fn a_denominator_larger_than_the_study_is_implausible() {
    assert!(Bench::with_subjects(SUBJECTS).failing_with_cell(&had("RASH"), "denominator", 6.0).contains(&Plausibility));
}

#[test]
fn records_of_an_unknown_subject_fail_the_cross_reference() {
    assert_eq!(Bench::with_subjects(SUBJECTS).failing_as_written(&had("COUGH")), [CrossReference]);
    assert_eq!(Bench::with_subjects(SUBJECTS).failing_as_written(&had("NAUSEA")), []);
}

#[test]
fn a_count_that_the_recount_does_not_find_fails_the_cross_reference() {
    let bench = Bench::with_subjects(SUBJECTS);
    assert_eq!(bench.failing_with_sql(&had("RASH"), "count(DISTINCT subject)", "count(subject)"), [CrossReference]);
    assert_eq!(bench.failing_with_cell(&rash_by_arm(), "events", 1.0), [CrossReference]);
    for reading in [rash_by_arm(), who_had_rash()] {
        assert_eq!(bench.failing(&reading, |sql| sql, |table| drop(table.rows.pop())), [CrossReference]);
    }
}

#[test]
fn a_percent_or_statistic_out_of_bounds_fails() {
    let bench = Bench::with_subjects(SUBJECTS);
    for (reading, column, wrong) in [
        (had("RASH"), "percent", 100.1),
        (had("RASH"), "percent", -0.1),
        (age(), "mean", 70.1),
        (age(), "q1", 55.1),
        (age(), "sd", -1.0),
        (age(), "min", 39.0),
        (age(), "max", 71.0),
    ] {
        assert!(bench.failing_with_cell(&reading, column, wrong).contains(&Bounds), "{column} of {wrong}");
    }
    assert_eq!(bench.failing_with_cell(&age(), "q1", 55.0), []);
}

#[test]
fn sql_with_no_plan_is_checked_as_far_as_it_can_be() {
    use CheckOutcome::{Failed, NotApplicable, Passed};
    let bench = Bench::with_subjects(SUBJECTS);
    let outcomes = |sql| -> Vec<_> {
        checks_without_plan(&bench.run(sql), &bench.catalog).iter().map(|check| check.outcome).collect()
    };
    assert_eq!(outcomes("SELECT USUBJID FROM ADSL"), [NotApplicable, Passed, Passed, Passed]);
    assert_eq!(outcomes("SELECT USUBJID FROM ADAE"), [NotApplicable, Passed, Failed, Passed]);
    assert_eq!(outcomes("SELECT count(*) AS subjects FROM ADAE"), [NotApplicable, Failed, NotApplicable, Passed]);
    assert_eq!(outcomes("SELECT sum(AGE) AS percent FROM ADSL"), [NotApplicable, Passed, NotApplicable, Failed]);
}

#[test]
fn the_checks_have_their_weights() {
    let weights = checks_without_plan(&Table::default(), &Catalog::default()).into_iter();
    let weights: Vec<_> = weights.map(|check| (check.name, check.weight)).collect();
    assert_eq!(weights, [(IntentMatch, 30), (Plausibility, 25), (CrossReference, 20), (Bounds, 25)]);
}

/// These are the study and readings whose results the integration tests hold against a plain evaluation.
#[test]
fn no_check_raises_a_false_alarm_on_a_random_plan() {
    let bench = Bench::of(random::study::tables(0).iter().map(|(name, rows)| (*name, random::study::csv(rows))));
    let readings = (0..200).map(|seed| (seed, random::readings::reading(seed)));
    let possible: Vec<_> = readings.filter(|(_, reading)| bind(reading, &bench.catalog).is_ok()).collect();
    assert!(possible.len() > 170);
    let alarms = possible.iter().map(|(seed, reading)| (*seed, bench.failing_as_written(reading)));
    assert_eq!(alarms.filter(|(_, failing)| !failing.is_empty()).collect::<Vec<_>>(), []);
}
