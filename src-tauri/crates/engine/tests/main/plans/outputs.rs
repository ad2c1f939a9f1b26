//! A plan's result, from textbook definitions.

use sage_api::Row;
use sage_plan::algebra::{Condition, Group, Key, Named, Output, Plan, RankBy, Ranking, Value};
use sage_plan::{Op, Tally};
use serde_json::{Value as Cell, json};

use super::values::{Scope, distinct, passes};
use crate::random::study::Tables;

pub fn evaluate(plan: &Plan, tables: &Tables) -> Vec<Row> {
    let scope = |subject| Scope { tables, subject, records: Vec::new(), groups: Row::new() };
    let everyone = tables[plan.subjects.as_str()].iter().map(scope);
    let cohort: Vec<_> = everyone.filter(|one| one.meets(&plan.population) && one.meets_all(&plan.cohort)).collect();
    let qualified = cohort.iter().filter(|one| one.meets_all(&plan.conditions));
    let hits = qualified.flat_map(|one| plan.records.as_ref().map_or(vec![one.clone()], |records| one.each(records)));
    let hits = grouped(hits.collect(), &plan.groups.iter().collect::<Vec<_>>());
    let (outer, inner): (Vec<_>, Vec<_>) = plan.groups.iter().partition(|group| group.splits_denominator);
    let with_value = |value| hits.iter().filter(|hit| hit.number(value).is_some()).cloned().collect::<Vec<_>>();
    let rows = match &plan.output {
        Output::Subjects(columns) => return leading_rows(plan, distinct(listed(&hits, columns))),
        Output::Records(columns) => return leading_rows(plan, listed(&hits, columns)),
        Output::Count { distinct } => counts(plan, &grouped(cohort, &outer), &hits, distinct.as_ref()),
        Output::Share(part) => each_group(plan, &hits, |key, own| {
            let is_breakdown = *part == Condition::All(Vec::new());
            let whole = if is_breakdown { within(&hits, &part_of(key, &outer)).len() } else { own.len() };
            let part = own.iter().filter(|hit| hit.meets(part)).count();
            json!({ &plan.records_name: part, "denominator": whole, "percent": percent(part, whole) })
        }),
        Output::Summary { value, sum, .. } => each_group(plan, &with_value(value), |_, own| summary(own, value, *sum)),
        Output::Survival { time, event, at, .. } => each_group(plan, &with_value(time), |_, own| {
            kaplan_meier(&own.iter().map(|hit| (hit.number(time).unwrap(), hit.meets(event))).collect::<Vec<_>>(), *at)
        }),
    };
    let (ranked, beside) = if inner.is_empty() { (outer, inner) } else { (inner, outer) };
    rows.iter().filter(|row| is_kept(plan, row, &rows, &ranked, &beside)).cloned().collect()
}

/// A copy of each scope for every combination of groups that it belongs to.
fn grouped<'a>(scopes: Vec<Scope<'a>>, groups: &[&Group]) -> Vec<Scope<'a>> {
    groups.iter().fold(scopes, |scopes, group| {
        let copies = scopes.iter().flat_map(|scope| {
            let keys = match &group.key {
                Key::Value(value) => vec![scope.value(value)],
                Key::Cases(cases) => {
                    cases.iter().filter(|case| scope.meets(&case.1)).map(|case| json!(case.0)).collect()
                }
            };
            keys.into_iter()
                .map(|key| Scope { groups: joined(&scope.groups, json!({ &group.name: key })), ..scope.clone() })
        });
        copies.collect()
    })
}

fn joined(row: &Row, more: Cell) -> Row {
    row.clone().into_iter().chain(more.as_object().unwrap().clone()).collect()
}

fn part_of(row: &Row, groups: &[&Group]) -> Row {
    groups.iter().map(|group| (group.name.clone(), row[&group.name].clone())).collect()
}

fn within<'a>(scopes: &[Scope<'a>], key: &Row) -> Vec<Scope<'a>> {
    scopes.iter().filter(|scope| key.iter().all(|(name, cell)| scope.groups[name] == *cell)).cloned().collect()
}

/// The combinations of these groups that occur. With no groups there is always one.
fn keys(scopes: &[Scope], groups: &[&Group]) -> Vec<Row> {
    if groups.is_empty() { vec![Row::new()] } else { distinct(scopes.iter().map(|one| part_of(&one.groups, groups))) }
}

fn each_group(plan: &Plan, hits: &[Scope], measures: impl Fn(&Row, &[Scope]) -> Cell) -> Vec<Row> {
    let keys = keys(hits, &plan.groups.iter().collect::<Vec<_>>());
    keys.iter().map(|key| joined(key, measures(key, &within(hits, key)))).collect()
}

fn subjects(scopes: &[Scope]) -> usize {
    distinct(scopes.iter().map(|scope| &scope.subject["USUBJID"])).len()
}

fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

fn counts(plan: &Plan, cohort: &[Scope], hits: &[Scope], different: Option<&Named>) -> Vec<Row> {
    let (outer, inner): (Vec<_>, Vec<_>) = plan.groups.iter().partition(|group| group.splits_denominator);
    let mut rows = Vec::new();
    for denominator_key in keys(cohort, &outer) {
        let denominator = within(cohort, &denominator_key).len();
        let outcomes = match inner.as_slice() {
            [Group { name, key: Key::Cases(cases), .. }] => {
                cases.iter().map(|(label, _)| Row::from_iter([(name.clone(), json!(label))])).collect()
            }
            _ => keys(hits, &inner),
        };
        for outcome in outcomes {
            let key = joined(&denominator_key, outcome.into());
            let own = within(hits, &key);
            let subjects = subjects(&own);
            let mut row =
                json!({ "subjects": subjects, "denominator": denominator, "percent": percent(subjects, denominator) });
            if plan.records.is_some() {
                row[&plan.records_name] = own.len().into();
            }
            if let Some(Named { name, value, .. }) = different {
                row[name] =
                    distinct(own.iter().map(|hit| hit.value(value)).filter(|cell| !cell.is_null())).len().into();
            }
            rows.push(joined(&key, row));
        }
    }
    rows
}

/// SAS's definition 5: with n × p = j + g, the mean of values j and j + 1 if g is 0, and else value j + 1.
fn quartile(sorted: &[f64], quarters: usize) -> Option<f64> {
    let (j, g) = (sorted.len() * quarters / 4, sorted.len() * quarters % 4);
    let next = *sorted.get(j)?;
    Some(if g == 0 { (sorted[j - 1] + next) / 2.0 } else { next })
}

fn summary(hits: &[Scope], value: &Value, with_sum: bool) -> Cell {
    let mut values: Vec<_> = hits.iter().filter_map(|hit| hit.number(value)).collect();
    values.sort_by(f64::total_cmp);
    let (n, sum) = (values.len() as f64, values.iter().sum::<f64>());
    let squares: f64 = values.iter().map(|value| (value - sum / n).powi(2)).sum();
    let mut row = json!({
        "subjects": subjects(hits), "n": n, "mean": (n > 0.0).then(|| sum / n),
        "sd": (n > 1.0).then(|| (squares / (n - 1.0)).sqrt()), "min": values.first(), "max": values.last(),
        "q1": quartile(&values, 1), "median": quartile(&values, 2), "q3": quartile(&values, 3),
    });
    if with_sum {
        row["sum"] = json!((n > 0.0).then_some(sum));
    }
    row
}

/// The curve is kept as a fraction of whole numbers, so that exactly one half is exact.
fn kaplan_meier(times: &[(f64, bool)], at: Option<f64>) -> Cell {
    let mut event_times = distinct(times.iter().filter(|(_, is_event)| *is_event).map(|(time, _)| *time));
    event_times.sort_by(f64::total_cmp);
    let surviving = |until: f64| {
        event_times.iter().filter(|time| **time <= until).fold((1, 1), |(above, below), time| {
            let at_risk = times.iter().filter(|(other, _)| other >= time).count() as u128;
            let events = times.iter().filter(|other| **other == (*time, true)).count() as u128;
            (above * (at_risk - events), below * at_risk)
        })
    };
    let reaches_half =
        event_times.iter().find(|time| matches!(surviving(**time), (above, below) if 2 * above <= below));
    let passes_half = event_times.iter().find(|time| matches!(surviving(**time), (above, below) if 2 * above < below));
    let median = reaches_half.zip(passes_half).map(|(first, last)| (first + last) / 2.0);
    let events = times.iter().filter(|(_, is_event)| *is_event).count();
    let mut row =
        json!({ "subjects": times.len(), "events": events, "censored": times.len() - events, "median": median });
    if let Some(at) = at {
        let (above, below) = surviving(at);
        let is_known = above == 0 || times.iter().any(|(time, _)| *time >= at);
        row["percent"] = json!(is_known.then(|| 100.0 * above as f64 / below as f64));
    }
    row
}

fn listed(hits: &[Scope], columns: &[Named]) -> Vec<Row> {
    hits.iter().map(|hit| columns.iter().map(|named| (named.name.clone(), hit.value(&named.value))).collect()).collect()
}

/// Whether fewer than `n` rivals are strictly ahead, which keeps ties with the last place.
fn leads(top: &Ranking, own: Cell, rivals: impl Iterator<Item = Cell>) -> bool {
    rivals.filter(|rival| passes(rival, if top.lowest { Op::Less } else { Op::Greater }, &own)).count() < top.n as usize
}

fn leading_rows(plan: &Plan, rows: Vec<Row>) -> Vec<Row> {
    let Some(top @ Ranking { by: RankBy::Column(name), .. }) = &plan.top else { return rows };
    let values = || rows.iter().map(|row| row[name].clone());
    rows.iter().filter(|row| !row[name].is_null() && leads(top, row[name].clone(), values())).cloned().collect()
}

/// A term that passes in any arm is shown in every arm, and so is one that leads over all arms together.
fn is_kept(plan: &Plan, row: &Row, rows: &[Row], ranked: &[&Group], beside: &[&Group]) -> bool {
    let name = |tally| match tally {
        Tally::RiskDifference | Tally::PValue => unreachable!("no random reading has statistics"),
        Tally::Subjects => "subjects",
        Tally::Records => plan.records_name.as_str(),
        Tally::Percent => "percent",
        Tally::Mean => "mean",
        Tally::Median => "median",
    };
    let sharing = |row: &Row, groups: &[&Group]| {
        rows.iter().filter(|other| part_of(other, groups) == part_of(row, groups)).collect::<Vec<_>>()
    };
    let passes_having = plan.having.is_none_or(|having| {
        sharing(row, ranked).iter().any(|row| passes(&row[name(having.tally)], having.op, &json!(having.value)))
    });
    let Some(top @ Ranking { by: RankBy::Tally(tally), .. }) = &plan.top else { return passes_having };
    let of = |row: &Row| row[name(*tally)].as_f64().unwrap();
    let total = |row: &Row| json!(sharing(row, ranked).into_iter().map(of).sum::<f64>());
    passes_having
        && if top.per_group && !beside.is_empty() {
            of(row) > 0.0 && leads(top, of(row).into(), sharing(row, beside).into_iter().map(of).map(Cell::from))
        } else {
            leads(top, total(row), distinct(rows.iter().map(|row| part_of(row, ranked))).iter().map(total))
        }
}
