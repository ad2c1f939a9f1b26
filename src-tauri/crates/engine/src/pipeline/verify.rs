//! The four checks of a result. None of them trusts the SQL writer.

use std::collections::{HashMap, HashSet};

use sage_api::{Check, CheckName, CheckOutcome};
use sage_catalog::{Catalog, Role};
use sage_plan::algebra::{Output, Plan, Value};
use sage_sql::{Table, ValidatedSql};

use super::execute::number;

/// Sums of floating-point numbers may stray this far, relative to their size.
const ROUNDING: f64 = 1e-9;

pub struct Evidence<'a> {
    pub plan: &'a Plan,
    pub sql: &'a ValidatedSql,
    pub result: &'a Table,
    pub recount: &'a Table,
    pub catalog: &'a Catalog,
}

/// What a check found: a sentence either way.
pub type Finding = Result<String, String>;

fn check(name: CheckName, finding: Option<Finding>) -> Check {
    let weight = match name {
        CheckName::IntentMatch => 30,
        CheckName::Plausibility | CheckName::Bounds => 25,
        CheckName::CrossReference => 20,
    };
    let (outcome, details) = match finding {
        Some(Ok(details)) => (CheckOutcome::Passed, details),
        Some(Err(details)) => (CheckOutcome::Failed, details),
        None => {
            (CheckOutcome::NotApplicable, "No plan made this SQL, so there is nothing to check it against.".to_owned())
        }
    };
    Check { name, outcome, weight, details }
}

pub fn checks(evidence: &Evidence) -> Vec<Check> {
    vec![
        check(CheckName::IntentMatch, Some(matches_intent(evidence))),
        check(CheckName::Plausibility, Some(is_plausible(evidence.result, evidence.catalog))),
        check(CheckName::CrossReference, Some(recounts(evidence))),
        check(CheckName::Bounds, Some(is_in_bounds(evidence.result, stored_range(evidence)))),
    ]
}

/// What can be checked of SQL that no plan made.
pub fn checks_without_plan(result: &Table, catalog: &Catalog) -> Vec<Check> {
    vec![
        check(CheckName::IntentMatch, None),
        check(CheckName::Plausibility, Some(is_plausible(result, catalog))),
        check(CheckName::CrossReference, listed_subjects_exist(result, catalog)),
        check(CheckName::Bounds, Some(is_in_bounds(result, None))),
    ]
}

/// Two derivations that agree show that the SQL matches the intent, and two that do not show the opposite.
pub fn with_second_derivation(checks: Vec<Check>, second: Option<&Finding>) -> Vec<Check> {
    let amend = |first: Check| match second {
        Some(second) if first.name == CheckName::IntentMatch && first.outcome != CheckOutcome::Failed => {
            check(first.name, Some(second.clone()))
        }
        _ => first,
    };
    checks.into_iter().map(amend).collect()
}

/// The parsed SQL reads every table, column and value of the plan, and computes its measure.
fn matches_intent(Evidence { plan, sql, result, catalog, .. }: &Evidence) -> Finding {
    let wanted = plan.footprint();
    let reads = |relation: &String| {
        catalog.datasets.iter().any(|dataset| dataset.relation == *relation && sql.tables().contains(&dataset.name))
    };
    let is_read = |column: &String| {
        plan.writes(column) || sql.columns().iter().any(|(_, name)| name.eq_ignore_ascii_case(column))
    };
    let unread = wanted
        .relations
        .iter()
        .find(|relation| !reads(relation))
        .or(wanted.columns.iter().find(|column| !is_read(column)));
    if let Some(missing) = unread.or(wanted.texts.iter().find(|text| !sql.literals().contains(*text))) {
        return Err(format!("The SQL does not use {missing}, which the question needs."));
    }
    let (function, measure) = match &plan.output {
        Output::Count { .. } => (Some("count"), "subjects"),
        Output::Share(_) => (Some("count"), "percent"),
        Output::Summary { .. } => (Some("avg"), "mean"),
        Output::Survival { .. } => (Some("product"), "median"),
        Output::Subjects(_) | Output::Records(_) => (None, plan.subject_id.as_str()),
    };
    let absent = plan
        .groups
        .iter()
        .map(|group| group.name.as_str())
        .chain([measure])
        .find(|name| !result.columns.iter().any(|column| column == name));
    match absent.or(function.filter(|function| !sql.functions().contains(*function))) {
        Some(missing) => Err(format!("The SQL does not compute {missing}.")),
        None => {
            Ok("The SQL uses every table, column and value that was asked for, and computes the measure.".to_owned())
        }
    }
}

/// No count exceeds what it is a count of.
fn is_plausible(result: &Table, catalog: &Catalog) -> Finding {
    let tables = catalog.subject_table().into_iter().chain(catalog.dataset("DM"));
    let in_study = tables.map(|table| table.subjects as f64).reduce(f64::max).unwrap_or(f64::INFINITY);
    let counts_subjects = result.columns.iter().any(|column| column == "subjects");
    for row in result.rows.iter().filter(|_| counts_subjects) {
        let of = |column| number(result, row, column);
        let subjects = of("subjects").unwrap_or(0.0);
        let ceilings = [
            ("subjects in the study", Some(in_study)),
            ("in the denominator", of("denominator")),
            ("records", of("records")),
            ("values", of("n")),
        ];
        if let Some((what, Some(ceiling))) =
            ceilings.into_iter().find(|(_, ceiling)| ceiling.is_some_and(|ceiling| subjects > ceiling))
        {
            return Err(format!("{subjects} subjects is more than the {ceiling} {what}."));
        }
        if let Some(denominator) = of("denominator").filter(|denominator| *denominator > in_study) {
            return Err(format!("The denominator, {denominator}, is more than the {in_study} subjects in the study."));
        }
        if of("events").zip(of("censored")).is_some_and(|(events, censored)| events + censored > in_study) {
            return Err("There are more times to event than subjects.".to_owned());
        }
    }
    Ok("No count is larger than its denominator or the study.".to_owned())
}

fn listed_subjects_exist(result: &Table, catalog: &Catalog) -> Option<Finding> {
    let ids = catalog.subject_table()?.role(Role::SubjectId)?;
    let place = result.columns.iter().position(|column| column.eq_ignore_ascii_case(&ids.name))?;
    let known: HashSet<_> = ids.texts().collect();
    let strangers = result.rows.iter().filter_map(|row| row[place].as_str()).filter(|id| !known.contains(id)).count();
    Some(if strangers == 0 {
        Ok("Every listed subject is in the subject table.".to_owned())
    } else {
        Err(format!("{strangers} rows are of subjects who are not in the subject table."))
    })
}

/// A separate query, which starts from the records and goes subject by subject, finds the same counts.
fn recounts(Evidence { plan, result, recount, .. }: &Evidence) -> Finding {
    let total = |column| recount.rows.iter().filter_map(|row| number(recount, row, column)).sum::<f64>();
    if total("unknown") > 0.0 {
        return Err(format!(
            "{} subjects have matching records but are not in the subject table, so they are not counted.",
            total("unknown")
        ));
    }
    if total("repeated") > 0.0 {
        return Err(format!(
            "{} subjects are in the subject table more than once, so their records may count twice.",
            total("repeated")
        ));
    }
    let agreed =
        Ok("Every subject is in the subject table, and a separate query, subject by subject, gives the same counts."
            .to_owned());
    let disagrees =
        |given: f64, found: f64| Err(format!("The answer has {given} where a separate query finds {found}."));
    let pairs: &[(&str, &str)] = match &plan.output {
        Output::Subjects(_) | Output::Records(_) => {
            let (given, found) = (
                result.rows.len() as f64,
                total(if matches!(plan.output, Output::Subjects(_)) { "subjects" } else { "entries" }),
            );
            return if given == found || given < found && (result.truncated || plan.top.is_some()) {
                agreed
            } else {
                disagrees(given, found)
            };
        }
        Output::Count { .. } => &[("subjects", "subjects"), ("events", "entries"), ("records", "entries")],
        Output::Share(_) => &[("events", "entries"), ("records", "entries")],
        Output::Summary { .. } => &[("subjects", "subjects"), ("n", "entries")],
        Output::Survival { .. } => &[("subjects", "subjects")],
    };
    let key = |row: &[serde_json::Value]| serde_json::json!(row[..plan.groups.len().min(row.len())]).to_string();
    let mut found: HashMap<_, _> = recount.rows.iter().map(|row| (key(row), row)).collect();
    for row in &result.rows {
        let other = found.remove(&key(row));
        for (own, theirs) in pairs.iter().filter(|_| other.is_some() || !recount.truncated) {
            let recounted = other.and_then(|other| number(recount, other, theirs)).unwrap_or(0.0);
            if let Some(given) = number(result, row, own).filter(|given| *given != recounted) {
                return disagrees(given, recounted);
            }
        }
    }
    let is_whole = plan.top.is_none() && plan.having.is_none() && !result.truncated;
    match found.values().filter_map(|row| number(recount, row, "subjects")).find(|subjects| is_whole && *subjects > 0.0)
    {
        Some(subjects) => Err(format!("A separate query finds a group of {subjects} subjects that the answer lacks.")),
        None => agreed,
    }
}

/// The lowest and highest value that the import saw in the summarised column.
fn stored_range(Evidence { plan, catalog, .. }: &Evidence) -> Option<(f64, f64)> {
    let (relations, name) = match &plan.output {
        Output::Summary { value: Value::Subject(name), .. } => (std::slice::from_ref(&plan.subjects), name),
        Output::Summary { value: Value::Record(name), .. } => (plan.records.as_ref()?.relations.as_slice(), name),
        _ => return None,
    };
    let ranges = catalog
        .datasets
        .iter()
        .filter(|dataset| relations.contains(&dataset.relation))
        .filter_map(|dataset| dataset.column(name)?.range);
    ranges.reduce(|(low, high), (other_low, other_high)| (low.min(other_low), high.max(other_high)))
}

/// Percents lie from 0 to 100, counts are not negative, and statistics are in order inside the data's range.
fn is_in_bounds(result: &Table, range: Option<(f64, f64)>) -> Finding {
    let rises = |numbers: &[Option<f64>]| {
        numbers.iter().flatten().is_sorted_by(|a, b| **a <= **b + ROUNDING * b.abs().max(1.0))
    };
    let (low, high) = range.unzip();
    for row in &result.rows {
        let of = |column| number(result, row, column);
        if !rises(&[Some(0.0), of("percent"), Some(100.0)]) {
            return Err("A percent lies outside 0 to 100.".to_owned());
        }
        if ["subjects", "events", "records", "n", "sd", "denominator"]
            .into_iter()
            .filter_map(of)
            .any(|count| count < 0.0)
        {
            return Err("A count or standard deviation is negative.".to_owned());
        }
        if !rises(&[low, of("min"), of("q1"), of("median"), of("q3"), of("max"), high])
            || !rises(&[of("min"), of("mean"), of("max")])
        {
            return Err("The statistics are out of order, or outside the range of the data.".to_owned());
        }
    }
    Ok("Percents, counts and statistics are all within their bounds.".to_owned())
}
