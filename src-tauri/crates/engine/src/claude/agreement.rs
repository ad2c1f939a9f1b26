//! Whether two readings, or a reading and Claude's SQL, give the same numbers. Row order and column names do not matter.

use sage_plan::algebra::{Output, Plan};
use sage_plan::{Grouping, Measure, Reading, Target, Unit};
use sage_sql::{Cancel, Table};
use serde_json::Value;

use crate::Study;
use crate::pipeline::choices;

/// The first of these that a result has says whether a group is empty.
const COUNTS: [&str; 4] = ["subjects", "events", "records", "n"];
/// These can agree while the answer itself does not.
const SIZES: [&str; 2] = ["denominator", "n"];
const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Agreement {
    Same,
    /// They agree as far as the plan goes, and the SQL gives more.
    SqlGivesMore,
    Different,
}

/// How to read a plan's result.
#[derive(Clone, Copy)]
enum Shape<'a> {
    /// This many group columns, then measures.
    Groups(usize),
    /// Subjects or records, with this column of subject ids.
    Listing(&'a str),
}

type Rows<'a> = Vec<&'a [Value]>;

fn shape(plan: &Plan) -> Shape<'_> {
    match plan.output {
        Output::Subjects(_) | Output::Records(_) => Shape::Listing(&plan.subject_id),
        _ => Shape::Groups(plan.groups.len()),
    }
}

/// SQL stands for the counts under a statistic, the headline of a standard output, and the first of several measures.
pub(super) fn with_sql(study: &Study, reading: &Reading, own: &Table, cancel: &Cancel) -> Option<Agreement> {
    let (parts, _) = choices::parts(study, reading);
    let plan = &parts.get(usize::from(!reading.measures.is_empty()))?.1.plan;
    let is_beneath = reading.standard.is_some() || plan.statistics.is_some();
    Some(match compare(&*study.result_of_plan(plan, cancel)?, shape(plan), own) {
        Agreement::SqlGivesMore if is_beneath => Agreement::Same,
        agreement => agreement,
    })
}

/// What the sentence leads with. One table holds both a count of subjects and a count of their records.
fn lead(reading: &Reading) -> (Option<std::mem::Discriminant<Measure>>, bool) {
    let is_count = matches!(reading.measure, Measure::Count(_) | Measure::Exists);
    let is_of_records = matches!(reading.measure, Measure::Count(Unit::Records) | Measure::List(Unit::Records));
    ((!is_count).then(|| std::mem::discriminant(&reading.measure)), is_of_records)
}

/// Where everyone is counted, a group of its own is always 100%, and has the same count as a share of the whole.
fn as_distribution(reading: &Reading) -> Reading {
    let mut reading = reading.clone();
    let is_everyone =
        reading.measure == Measure::Count(Unit::Subjects) && reading.conditions.is_empty() && reading.records.is_none();
    if let ([group], true) = (&mut reading.groups[..], is_everyone && reading.standard.is_none())
        && let Grouping::By(field) = group.clone()
    {
        *group = Grouping::Across(Target::Subject(field));
    }
    reading
}

pub(super) fn of_readings(study: &Study, first: &Reading, second: &Reading, cancel: &Cancel) -> bool {
    let [ours, theirs] = [first, second].map(|reading| choices::parts(study, &as_distribution(reading)).0);
    let is_alike = |((our_reading, ours), (their_reading, theirs)): (
        &(Reading, sage_plan::Binding),
        &(Reading, sage_plan::Binding),
    )| {
        let (ours, theirs) = (&ours.plan, &theirs.plan);
        let statistics = |plan: &Plan| {
            let own = plan.statistics.as_ref().map(|own| (own.inference.clone(), own.control.clone()));
            own.map(|own| (own, plan.having, plan.top.clone()))
        };
        let gives_the_same = || {
            let (first, second) = (study.result_of_plan(ours, cancel)?, study.result_of_plan(theirs, cancel)?);
            let ways = [compare(&first, shape(ours), &second), compare(&second, shape(theirs), &first)];
            let is_listing = matches!(shape(ours), Shape::Listing(_));
            Some(!ways.contains(&Agreement::Different) && (is_listing || ways.contains(&Agreement::Same)))
        };
        lead(our_reading) == lead(their_reading)
            && (ours == theirs || statistics(ours) == statistics(theirs) && gives_the_same() == Some(true))
    };
    first.standard == second.standard && ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_alike)
}

fn compare(planned: &Table, shape: Shape, own: &Table) -> Agreement {
    match shape {
        Shape::Groups(keys) => measures(planned, keys, own),
        Shape::Listing(id) => listing(planned, id, own),
    }
}

/// Whether a result found nothing at all.
pub(super) fn is_blank(table: &Table) -> bool {
    occupied(table).is_empty()
}

fn all(table: &Table) -> Rows<'_> {
    table.rows.iter().map(Vec::as_slice).collect()
}

fn place(table: &Table, name: &str) -> Option<usize> {
    table.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
}

/// The rows of groups that hold anyone.
fn occupied(table: &Table) -> Rows<'_> {
    let first_number = || table.rows.first()?.iter().position(Value::is_number);
    let count = COUNTS.into_iter().find_map(|name| place(table, name)).or_else(first_number);
    all(table).into_iter().filter(|row| count.is_none_or(|count| row[count].as_f64() != Some(0.0))).collect()
}

/// A cell as a label: `3`, `3.0` and `"3"` are one, and so are a null and "Missing".
fn label(cell: &Value) -> String {
    let text = match cell {
        Value::String(text) => text.trim().to_lowercase(),
        Value::Null => "missing".to_owned(),
        other => other.to_string(),
    };
    text.parse::<f64>().map_or(text, |number| number.to_string())
}

fn labels(rows: &Rows, column: usize) -> Vec<String> {
    let mut labels: Vec<_> = rows.iter().map(|row| label(&row[column])).collect();
    labels.sort();
    labels
}

fn listing(planned: &Table, id: &str, own: &Table) -> Agreement {
    let columns = |table: &Table| (0..table.columns.len()).map(|column| labels(&all(table), column)).collect();
    let (ours, theirs): (Vec<_>, Vec<_>) = (columns(planned), columns(own));
    if !place(planned, id).is_some_and(|id| theirs.contains(&ours[id])) {
        Agreement::Different
    } else if theirs.iter().all(|column| ours.contains(column)) {
        Agreement::Same
    } else {
        Agreement::SqlGivesMore
    }
}

/// Claude is told not to round, but a result that is the plan's rounded is no disagreement.
fn is_close(exact: Option<f64>, given: Option<f64>) -> bool {
    let (Some(exact), Some(given)) = (exact, given) else { return exact == given };
    let rounded = [10.0, 100.0, 1e3, 1e4].map(|scale: f64| (exact * scale).round() / scale);
    rounded.into_iter().chain([exact]).any(|near| (near - given).abs() <= ROUNDING * near.abs().max(1.0))
}

fn measures(planned: &Table, keys: usize, own: &Table) -> Agreement {
    // One may show a group with no hits that the other leaves out.
    let (ours, theirs) = if planned.rows.len() == own.rows.len() {
        (all(planned), all(own))
    } else {
        (occupied(planned), occupied(own))
    };
    if ours.len() != theirs.len() {
        return Agreement::Different;
    }
    let is_measure = |column: usize| place(planned, &own.columns[column]).is_some_and(|found| found >= keys);
    // A group column that the SQL labels in words of its own is left out, and its numbers are compared as a set.
    let (mut our_keys, mut their_keys) = (Vec::new(), Vec::new());
    for key in 0..keys {
        let wanted = labels(&ours, key);
        let is_twin =
            |column: &usize| !their_keys.contains(column) && !is_measure(*column) && labels(&theirs, *column) == wanted;
        if let Some(twin) = (0..own.columns.len()).find(is_twin) {
            our_keys.push(key);
            their_keys.push(twin);
        }
    }
    let series = |rows: &Rows, keys: &[usize], column: usize| {
        let point =
            |row: &&[Value]| (keys.iter().map(|key| label(&row[*key])).collect::<Vec<_>>(), row[column].as_f64());
        let mut series: Vec<_> = rows.iter().map(point).collect();
        series.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        series
    };
    let is_numeric = |column: &usize| theirs.iter().all(|row| row[*column].is_number() || row[*column].is_null());
    let (mut is_confirmed, mut gives_more) = (ours.is_empty(), false);
    let unkeyed: Vec<_> = (0..own.columns.len()).filter(|column| !their_keys.contains(column)).collect();
    for column in unkeyed.iter().copied().filter(is_numeric) {
        let given = series(&theirs, &their_keys, column);
        let agrees = |measure: &usize| {
            let exact = series(&ours, &our_keys, *measure);
            exact.iter().zip(&given).all(|(exact, given)| exact.0 == given.0 && is_close(exact.1, given.1))
        };
        // Under a measure's name it must be that measure. Under any other name it may be any of them.
        let twin = match place(planned, &own.columns[column]).filter(|found| *found >= keys) {
            Some(namesake) if !agrees(&namesake) => return Agreement::Different,
            Some(namesake) => Some(namesake),
            None => (keys..planned.columns.len()).find(agrees),
        };
        is_confirmed |= twin.is_some_and(|twin| !SIZES.contains(&planned.columns[twin].as_str()));
        gives_more |= twin.is_none();
    }
    // Both name their groups, and the names have nothing in common.
    let names_other_groups =
        our_keys.len() < keys && ours.len() > 1 && unkeyed.iter().any(|column| !is_numeric(column));
    match (is_confirmed, gives_more || names_other_groups) {
        (false, _) => Agreement::Different,
        (true, false) => Agreement::Same,
        (true, true) => Agreement::SqlGivesMore,
    }
}

#[cfg(test)]
mod tests {
    use Agreement::*;
    use serde_json::json;

    use super::*;

    fn table(columns: &str, rows: Value) -> Table {
        let columns = columns.split(' ').map(str::to_owned).collect();
        Table { columns, rows: serde_json::from_value(rows).unwrap(), truncated: false }
    }

    #[test]
    fn counts_agree_by_their_numbers_and_groups() {
        let rows = json!([["A", 1, 3, 100.0 / 3.0, 5], ["B", 2, 8, 25.0, 2], ["C", 0, 4, 0.0, 0]]);
        let planned = table("ARM subjects denominator percent events", rows);
        for (columns, rows, expected) in [
            ("trt total", json!([["b", 2], ["a", 1]]), Same),
            ("trt percent", json!([["A", 33.3], ["B", 25], ["C", 0]]), Same),
            ("trt subjects p_value", json!([["A", 1, null], ["B", 2, 0.4]]), SqlGivesMore),
            ("trt subjects", json!([["A", 2], ["B", 1]]), Different),
            ("trt subjects", json!([["A", 5], ["B", 2]]), Different),
            ("trt subjects denominator", json!([["A", 1, 3], ["B", 2, 9]]), Different),
            ("trt total denominator", json!([["A", 7, 3], ["B", 7, 8], ["C", 7, 4]]), Different),
            ("subjects", json!([[3]]), Different),
        ] {
            assert_eq!(
                compare(&planned, Shape::Groups(1), &table(columns, rows.clone())),
                expected,
                "{columns} {rows}"
            );
        }
    }

    #[test]
    fn listings_agree_by_their_subjects() {
        let planned = table("USUBJID AGE", json!([["01", 60], ["02", 70]]));
        let with = |columns, rows| compare(&planned, Shape::Listing("USUBJID"), &table(columns, rows));
        assert_eq!(with("id", json!([["02"], ["01"]])), Same);
        assert_eq!(with("id weight", json!([["02", 81], ["01", 55]])), SqlGivesMore);
        assert_eq!(with("id", json!([["02"], ["03"]])), Different);
    }
}
