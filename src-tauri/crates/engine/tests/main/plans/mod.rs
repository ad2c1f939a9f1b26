//! A plan's SQL gives what a plain evaluation of the plan gives, one row at a time and with no database.

mod outputs;
mod values;

use sage_api::Row;
use sage_plan::{Reading, bind, sql};
use sage_sql::{Cancel, Table};
use serde_json::Value;

use crate::random::{readings, study};

const STUDIES: u64 = 2;
const READINGS_A_STUDY: u64 = 200;

fn is_close(left: &Value, right: &Value) -> bool {
    left.as_f64().zip(right.as_f64()).map_or(left == right, |(left, right)| (left - right).abs() < 1e-7)
}

/// The expected rows that the result lacks, and the result's rows that were not expected.
fn differences(mut expected: Vec<Row>, result: &Table) -> (Vec<Row>, Vec<Row>) {
    let mut unexpected = Vec::new();
    for cells in &result.rows {
        let row: Row = result.columns.iter().cloned().zip(cells.iter().cloned()).collect();
        let is_it = |other: &Row| other.iter().all(|(name, cell)| row.get(name).is_some_and(|own| is_close(own, cell)));
        match expected.iter().position(is_it) {
            Some(place) => drop(expected.remove(place)),
            None => unexpected.push(row),
        }
    }
    (expected, unexpected)
}

/// Gives how many of the results counted or listed anyone.
fn assert_agreement(study_seed: u64, readings: impl Iterator<Item = (u64, Reading)>) -> u64 {
    let tables = study::tables(study_seed);
    let (catalog, database, _home) = study::import(tables.iter().map(|(name, rows)| (*name, study::csv(rows))));
    let (mut failures, mut with_hits) = (Vec::new(), 0);
    for (seed, reading) in readings {
        let plan = match bind(&reading, &catalog) {
            Err(why) if why.to_string().contains("rule each other out") => continue,
            bound => bound.unwrap_or_else(|why| panic!("reading {seed}: {why}\n{reading:?}")).plan,
        };
        let text = sql::query(&plan);
        let expected = outputs::evaluate(&plan, &tables);
        with_hits += u64::from(expected.iter().any(|row| row.get("subjects").is_none_or(|subjects| *subjects != 0)));
        let validated = sage_sql::validate(&text, &catalog).map_err(|refusal| refusal.to_string());
        let result = validated.and_then(|sql| database.run(&sql, &Cancel::default()).map_err(|why| why.to_string()));
        match result.map(|result| differences(expected, &result)) {
            Ok((lacking, unexpected)) if lacking.is_empty() && unexpected.is_empty() => {}
            Ok(rows) => failures.push((seed, format!("lacking, then unexpected: {}\n{text}", serde_json::json!(rows)))),
            Err(why) => failures.push((seed, format!("{why}\n{text}"))),
        }
    }
    let seeds: Vec<_> = failures.iter().map(|(seed, _)| seed).collect();
    let shortest = failures.iter().min_by_key(|(_, failure)| failure.len());
    assert!(shortest.is_none(), "study {study_seed}, readings {seeds:?}. The shortest:\n{}", shortest.unwrap().1);
    with_hits
}

#[test]
fn the_sql_of_a_random_plan_agrees_with_a_plain_evaluation() {
    for study in 0..STUDIES {
        let seeds = study * READINGS_A_STUDY..(study + 1) * READINGS_A_STUDY;
        let with_hits = assert_agreement(study, seeds.map(|seed| (seed, readings::reading(seed))));
        assert!(with_hits * 3 > READINGS_A_STUDY * 2, "only {with_hits} results had anyone in them");
    }
}
