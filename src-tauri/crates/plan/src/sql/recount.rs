//! The query that checks an answer's counts.

use super::expression::{Scope, column, quoted, repeated_tests, source};
use super::rows::{Rows, same_subject};
use super::{group_by, leading, with};
use crate::algebra::{Condition, Output, Plan};

/// A second derivation of a plan's counts, which starts from the records and goes subject by subject.
///
/// It gives the group columns, then `subjects`, `entries` (the rows that they contribute), `unknown` (subjects
/// missing from the subject table) and `repeated` (subjects that it holds more than once).
pub fn recount(plan: &Plan) -> String {
    let tested = repeated_tests(plan);
    let scope = Scope { subject_id: &plan.subject_id, depth: usize::from(plan.records.is_some()), tested: &tested };
    let id = |alias| column(alias, &plan.subject_id);
    let of_subject = [&plan.population].into_iter().chain(&plan.cohort).chain(&plan.conditions).cloned().collect();
    let qualifies = scope.condition(&Condition::All(of_subject));
    let subjects = scope.subjects(plan);
    let mut rows = match &plan.records {
        None => Rows {
            scope,
            select: vec![format!("{} AS subject", id("s"))],
            from: vec![subjects],
            filter: vec![qualifies],
        },
        Some(records) => {
            let mut filter: Vec<_> = records.filter.iter().map(|condition| scope.condition(condition)).collect();
            filter.push(format!("({} IS NULL OR {qualifies})", id("s")));
            let from =
                vec![format!("{} AS r", source(records)), format!("LEFT JOIN {subjects} ON {}", same_subject(plan))];
            Rows { scope, select: vec![format!("{} AS subject", id("r"))], from, filter }
        }
    };
    match &plan.output {
        Output::Summary { value, .. } | Output::Survival { time: value, .. } => {
            rows.filter.push(scope.condition(&Condition::present(value.clone())));
        }
        Output::Share(part) => rows.filter.push(scope.condition(part)),
        _ => {}
    }
    plan.groups.iter().for_each(|group| rows.add_group(group));
    let keys = leading(&plan.groups, "");
    let steps = [
        ("drilled", rows.sql()),
        ("each_subject", format!("SELECT {keys}subject, count(*) AS entries FROM drilled GROUP BY ALL")),
        (
            "known",
            format!(
                "SELECT {} AS subject, count(*) AS times FROM {} AS s GROUP BY ALL",
                id("s"),
                quoted(&plan.subjects)
            ),
        ),
    ];
    format!(
        "{}\nSELECT {keys}count(times) AS subjects, coalesce(sum(entries) FILTER (WHERE times IS NOT NULL), 0) AS entries,\n  \
         count(*) - count(times) AS \"unknown\", count(*) FILTER (WHERE times > 1) AS repeated\n\
         FROM each_subject LEFT JOIN known USING (subject){}",
        with(plan, &steps),
        group_by(&plan.groups)
    )
}
