//! DuckDB SQL from a plan.

mod expression;
mod ranking;
mod recount;
mod rows;
mod values;

use expression::{quoted, repeated_tests, text};
use ranking::{direction, group_order, kept_groups};
pub use recount::recount;
use rows::Rows;
use sage_catalog::repair;
pub use values::{IS_EVENT, VALUE, covariate_column, stratum_column, values};

use crate::Statistic;
use crate::algebra::{Condition, Group, Inference, Key, Named, Output, Plan, RankBy, Value};

/// The query that answers a plan.
pub fn query(plan: &Plan) -> String {
    let tested = repeated_tests(plan);
    let hits = Rows::hits(plan, &tested);
    let scope = hits.scope;
    let steps = match &plan.output {
        Output::Subjects(columns) => return listing(plan, hits, columns, "DISTINCT "),
        Output::Records(columns) => return listing(plan, hits, columns, ""),
        Output::Count { distinct } => count(plan, hits, distinct.as_ref()),
        Output::Share(part) => share(plan, hits.with(scope.condition(part), "is_part")),
        Output::Summary { value, sum, others } => summary(plan, hits.with(scope.value(value), "value"), *sum, others),
        Output::Survival { time, event, at, is_reversed } => survival(
            plan,
            hits.with(scope.value(time), "duration").with(scope.condition(event), "is_event"),
            *at,
            *is_reversed,
        ),
    };
    let mut sql = format!("{}\nSELECT * FROM result", with(plan, &steps));
    let kept = kept_groups(plan);
    if !kept.is_empty() {
        sql += &format!("\n{}", kept.join("\n"));
    }
    let order = group_order(plan);
    if !order.is_empty() {
        sql += &format!("\nORDER BY {}", order.join(", "));
    }
    sql
}

/// The subjects and records of an ungrouped count, without the denominator that costs as much again.
pub fn tally(plan: &Plan) -> String {
    let records = if plan.records.is_some() { ", count(*) AS records" } else { "" };
    let steps = with(plan, &[("hits", Rows::hits(plan, &repeated_tests(plan)).sql())]);
    format!("{steps}\nSELECT count(DISTINCT subject) AS subjects{records} FROM hits")
}

/// What each subject puts into a result, a row at a time: `subject`, the group columns, and any value.
pub fn contributions(plan: &Plan) -> String {
    let hits = Rows::hits(plan, &[]);
    let scope = hits.scope;
    let (hits, kept) = match &plan.output {
        Output::Subjects(_) | Output::Records(_) => return query(plan),
        Output::Count { distinct: None } => (hits, "TRUE"),
        Output::Count { distinct: Some(named) } => (hits.with(scope.value(&named.value), "value"), "TRUE"),
        Output::Share(part) => (hits.with(scope.condition(part), "is_part"), "is_part"),
        Output::Summary { value, .. } => (hits.with(scope.value(value), "value"), "value IS NOT NULL"),
        Output::Survival { time, event, .. } => {
            (hits.with(scope.value(time), "value").with(scope.condition(event), "is_event"), "value IS NOT NULL")
        }
    };
    format!("{}\nSELECT * FROM hits WHERE {kept}", with(plan, &[("hits", hits.sql())]))
}

type Step = (&'static str, String);

/// A relation that needs repairs is first given again under its own name.
fn with(plan: &Plan, steps: &[Step]) -> String {
    let reach = plan.reach([]);
    let read = plan.repairs.iter().filter(|(relation, _)| reach.relations.contains(*relation));
    let repaired = read.filter_map(|(relation, repairs)| repair::step(relation, repairs, &reach.columns));
    let steps: Vec<_> = repaired.chain(steps.iter().map(|(name, sql)| format!("{name} AS (\n  {sql}\n)"))).collect();
    format!("WITH {}", steps.join(", "))
}

fn names<'a>(groups: impl IntoIterator<Item = &'a Group>) -> Vec<String> {
    groups.into_iter().map(|group| quoted(&group.name)).collect()
}

/// The group columns at the head of a select list.
fn leading<'a>(groups: impl IntoIterator<Item = &'a Group>, alias: &str) -> String {
    names(groups).iter().map(|name| format!("{alias}{name}, ")).collect()
}

fn clause<'a>(keyword: &str, groups: impl IntoIterator<Item = &'a Group>) -> String {
    let names = names(groups);
    if names.is_empty() { String::new() } else { format!("{keyword} {}", names.join(", ")) }
}

fn group_by<'a>(groups: impl IntoIterator<Item = &'a Group>) -> String {
    clause(" GROUP BY", groups)
}

fn partition<'a>(groups: impl IntoIterator<Item = &'a Group>) -> String {
    clause("PARTITION BY", groups)
}

fn split(plan: &Plan) -> (Vec<&Group>, Vec<&Group>) {
    plan.groups.iter().partition(|group| group.splits_denominator)
}

/// Every denominator meets every outcome that occurs, so that a group with no hits shows as 0.
fn count(plan: &Plan, mut hits: Rows, distinct: Option<&Named>) -> Vec<Step> {
    let (outer, inner) = split(plan);
    let mut tallies = vec![("subjects".to_owned(), "count(DISTINCT subject)")];
    if plan.records.is_some() {
        tallies.push((plan.records_name.clone(), "count(*)"));
    }
    if let Some(named) = distinct {
        let value = hits.scope.value(&named.value);
        hits = hits.with(value, "value");
        tallies.push((quoted(&named.name), "count(DISTINCT value)"));
    }
    let mut cohort = Rows::cohort(plan);
    let (mut total_days, mut rate, mut hit_rows) = ("", String::new(), "hits".to_owned());
    let mut counted = Vec::new();
    if let Some(Inference::Incidence { exposure, until }) = plan.statistics.as_ref().map(|own| &own.inference) {
        let (scope, days) = (hits.scope, cohort.scope.value(exposure));
        (cohort, total_days) = (cohort.with(days.clone(), "exposure"), ", sum(exposure) AS days");
        let (mut years, mut tally) = ("d.days / 365.25", plan.records_name.as_str());
        if let Some(onset) = until {
            // The time after a subject's first event is not time at risk. It is taken off once, on their first row.
            hits = hits.with(days, "exposure").with(scope.value(onset), "onset");
            let first = format!(
                "row_number() OVER (PARTITION BY {}subject ORDER BY onset NULLS LAST)",
                leading(&plan.groups, "")
            );
            hit_rows = format!("(SELECT *, {first} = 1 AS is_first FROM hits) AS ordered");
            counted.push("sum(exposure - least(onset, exposure)) FILTER (WHERE is_first) AS spared".to_owned());
            (years, tally) = ("(d.days - coalesce(c.spared, 0)) / 365.25", "subjects");
        }
        rate = format!(
            ",\n    {years} AS subject_years,\n    100.0 * coalesce(c.{tally}, 0) / nullif({years}, 0) AS rate"
        );
    }
    counted.extend(tallies.iter().map(|(name, tally)| format!("{tally} AS {name}")));
    let others: String = tallies[1..].iter().map(|(name, _)| format!(", coalesce(c.{name}, 0) AS {name}")).collect();
    let side = |group: &Group| format!("{}.{}", if group.splits_denominator { "d" } else { "o" }, quoted(&group.name));
    let keys: String = plan.groups.iter().map(|group| format!("{}, ", side(group))).collect();
    let matched =
        plan.groups.iter().map(|group| format!("(c.{} IS NOT DISTINCT FROM {})", quoted(&group.name), side(group)));
    let matched = if plan.groups.is_empty() { "TRUE".to_owned() } else { matched.collect::<Vec<_>>().join(" AND ") };
    let outcomes = match inner.as_slice() {
        [] => String::new(),
        [Group { name, key: Key::Cases(cases), .. }] => {
            let labels: Vec<_> = cases.iter().map(|(label, _)| format!("({})", text(label))).collect();
            format!("\n  CROSS JOIN (VALUES {}) AS o({})", labels.join(", "), quoted(name))
        }
        _ => format!("\n  CROSS JOIN (SELECT DISTINCT {} FROM counts) AS o", names(inner).join(", ")),
    };
    let denominators =
        format!("SELECT {}count(DISTINCT subject) AS denominator{total_days} FROM cohort", leading(outer.clone(), ""));
    vec![
        ("cohort", cohort.sql()),
        ("hits", hits.sql()),
        ("denominators", denominators + &group_by(outer)),
        (
            "counts",
            format!(
                "SELECT {}{} FROM {hit_rows}{}",
                leading(&plan.groups, ""),
                counted.join(", "),
                group_by(&plan.groups)
            ),
        ),
        (
            "result",
            format!(
                "SELECT {keys}coalesce(c.subjects, 0) AS subjects, d.denominator,\n    \
                 100.0 * coalesce(c.subjects, 0) / nullif(d.denominator, 0) AS \"percent\"{others}{rate}\n  \
                 FROM denominators AS d{outcomes}\n  LEFT JOIN counts AS c ON {matched}"
            ),
        ),
    ]
}

fn share(plan: &Plan, hits: Rows) -> Vec<Step> {
    let part = "count(*) FILTER (WHERE is_part)";
    let is_breakdown = plan.output == Output::Share(Condition::All(Vec::new()));
    let whole =
        if is_breakdown { format!("sum(count(*)) OVER ({})", partition(split(plan).0)) } else { "count(*)".to_owned() };
    let result = format!(
        "SELECT {}{part} AS {}, {whole} AS denominator,\n    100.0 * {part} / nullif({whole}, 0) AS \"percent\"\n  FROM hits{}",
        leading(&plan.groups, ""),
        plan.records_name,
        group_by(&plan.groups)
    );
    vec![("hits", hits.sql()), ("result", result)]
}

/// SAS's definition 5 averages the two values that a quartile falls between, which are the discrete quantiles
/// counted from each end.
fn summary(plan: &Plan, hits: Rows, sum: bool, others: &[Statistic]) -> Vec<Step> {
    let quartile = |share: f64| format!("(quantile_disc(value, {share}) - quantile_disc(-value, {})) / 2", 1.0 - share);
    let other = |statistic: &Statistic| {
        match statistic.percent() {
        // Counting in whole numbers keeps a share such as 0.1 from missing its value by a rounding.
        Some(percent) => {
            let (place, name) = (format!("count(value) * {} / 10000", (percent * 100.0).round()), format!("percentile_{percent}"));
            let nth = |place: String| format!("list_extract(list(value ORDER BY value), CAST({place} AS INTEGER))");
            format!(",\n    ({} + {}) / 2 AS {}", nth(format!("ceil({place})")), nth(format!("floor({place}) + 1")), quoted(&name))
        }
        None => ",\n    CASE WHEN min(value) > 0 THEN exp(avg(ln(CASE WHEN value > 0 THEN value END))) END AS geometric_mean".to_owned(),
    }
    };
    let asked: String =
        sum.then(|| ", sum(value) AS sum".to_owned()).into_iter().chain(others.iter().map(other)).collect();
    let result = format!(
        "SELECT {}count(value) AS n, avg(value) AS mean, stddev_samp(value) AS sd, median(value) AS median,\n    \
         {} AS q1,\n    {} AS q3,\n    min(value) AS min, max(value) AS max{asked}, count(DISTINCT subject) AS subjects\n  \
         FROM hits WHERE value IS NOT NULL{}",
        leading(&plan.groups, ""),
        quartile(0.25),
        quartile(0.75),
        group_by(&plan.groups)
    );
    vec![("hits", hits.sql()), ("result", result)]
}

/// The median is SAS's: midway between the times at which the curve reaches one half and falls below it. The margins
/// absorb the rounding of a product that is exactly one half.
fn survival(plan: &Plan, hits: Rows, at: Option<f64>, is_reversed: bool) -> Vec<Step> {
    let (keys, window) = (leading(&plan.groups, ""), partition(&plan.groups));
    let times = format!(
        "SELECT {keys}duration, count(*) AS leaving, count(*) FILTER (WHERE is_event) AS events\n  \
         FROM hits WHERE duration IS NOT NULL GROUP BY ALL"
    );
    let risk = format!("SELECT *, sum(leaving) OVER ({window} ORDER BY duration DESC) AS at_risk FROM times");
    let falling = if is_reversed { "(leaving - events)" } else { "events" };
    let curve =
        format!("SELECT *, product(1 - {falling} / at_risk) OVER ({window} ORDER BY duration) AS surviving FROM risk");
    let event_free = at.map_or_else(String::new, |at| {
        format!(
            ",\n    CASE WHEN max(duration) >= {at} OR min(surviving) = 0\n      \
             THEN 100 * coalesce(min(surviving) FILTER (WHERE duration <= {at}), 1) END AS \"percent\""
        )
    });
    let reached = "min(duration) FILTER (WHERE surviving <= 0.500000001)";
    // Plans before format 3 took the first of the two times, and replay as they were made.
    let median = match plan.version {
        ..3 => reached.to_owned(),
        _ => format!("({reached}\n      + min(duration) FILTER (WHERE surviving < 0.499999999)) / 2"),
    };
    let result = format!(
        "SELECT {keys}coalesce(sum(leaving), 0) AS subjects, coalesce(sum(curve.events), 0) AS events,\n    \
         coalesce(sum(leaving - curve.events), 0) AS censored,\n    \
         {median} AS median{event_free}\n  FROM curve{}",
        group_by(&plan.groups)
    );
    vec![("hits", hits.sql()), ("times", times), ("risk", risk), ("curve", curve), ("result", result)]
}

fn listing(plan: &Plan, mut hits: Rows, columns: &[Named], distinct: &str) -> String {
    hits.select =
        columns.iter().map(|named| format!("{} AS {}", hits.scope.value(&named.value), quoted(&named.name))).collect();
    let listed = format!("{}\nSELECT {distinct}* FROM hits", with(plan, &[("hits", hits.sql())]));
    match plan.top.as_ref().map(|top| (top, &top.by)) {
        Some((top, RankBy::Column(name))) => {
            let order = format!("{} {}", quoted(name), direction(top.lowest));
            format!(
                "{listed}\nWHERE {} IS NOT NULL\nQUALIFY rank() OVER (ORDER BY {order}) <= {}\nORDER BY {order}, 1",
                quoted(name),
                top.n
            )
        }
        _ => format!("{listed}\nORDER BY ALL"),
    }
}

/// The plan that lists the subjects whom a plan counts.
pub fn subjects_of(plan: &Plan, columns: Vec<Named>) -> Plan {
    let mut listing = Plan {
        output: Output::Subjects(columns),
        groups: Vec::new(),
        having: None,
        top: None,
        statistics: None,
        ..plan.clone()
    };
    let counted = match &plan.output {
        Output::Summary { value: Value::Cases(_), .. } => None,
        Output::Summary { value, .. } | Output::Survival { time: value, .. } => Some(Condition::present(value.clone())),
        Output::Share(part) => Some(part.clone()),
        _ => None,
    };
    listing.records.as_mut().map_or(&mut listing.conditions, |records| &mut records.filter).extend(counted);
    listing
}
