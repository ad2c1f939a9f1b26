//! Which groups of a result are kept, and in what order.

use super::expression::{quoted, text_list};
use super::{group_by, partition, split};
use crate::algebra::{Group, Output, Plan, Purpose, RankBy};
use crate::{Among, Having, Tally};

pub fn direction(lowest: bool) -> &'static str {
    if lowest { "ASC" } else { "DESC" }
}

fn tally_name(plan: &Plan, tally: Tally) -> &str {
    match (tally, &plan.output) {
        (Tally::Records, Output::Summary { .. }) => "n",
        (Tally::Records, _) | (Tally::Subjects, Output::Share(_)) if plan.records.is_some() => &plan.records_name,
        (Tally::Subjects | Tally::Records, _) => "subjects",
        (Tally::Percent, _) => "\"percent\"",
        (Tally::Mean, _) => "mean",
        (Tally::Median, _) => "median",
        (Tally::RiskDifference | Tally::PValue, _) => "subjects",
    }
}

/// Whether a group's rows pass a limit, as an aggregate over `window`.
pub fn passes(plan: &Plan, having: &Having, window: &str) -> String {
    let (tally, limit) = (tally_name(plan, having.tally), format!("{} {}", having.op.sign(), having.value));
    match (having.among, having.tally) {
        (Among::Shown | Among::AnyArm, _) => format!("bool_or({tally} {limit}){window}"),
        (Among::EveryArm, _) => format!("bool_and({tally} {limit}){window}"),
        (Among::Overall, Tally::Percent) => {
            format!("100.0 * sum({}){window} / sum(denominator){window} {limit}", tally_name(plan, Tally::Subjects))
        }
        (Among::Overall, Tally::Mean) => format!("sum(mean * n){window} / sum(n){window} {limit}"),
        (Among::Overall, _) => format!("sum({tally}){window} {limit}"),
    }
}

/// The groups that are ranked or filtered, and those that are shown side by side for each of them.
fn ranked_and_beside(plan: &Plan) -> (Vec<&Group>, Vec<&Group>) {
    match split(plan) {
        (outer, inner) if inner.is_empty() => (outer, Vec::new()),
        (outer, inner) => (inner, outer),
    }
}

/// A ranked group stays or goes as a whole, so that a term is shown for every arm or for none.
pub fn kept_groups(plan: &Plan) -> Vec<String> {
    let (ranked, beside) = ranked_and_beside(plan);
    let mut kept = Vec::new();
    if let Some(having) = plan.having.filter(|having| !having.tally.is_statistic()) {
        kept.push(passes(plan, &having, &format!(" OVER ({})", partition(ranked.clone()))));
    }
    if let Some((top, RankBy::Tally(tally))) = plan.top.as_ref().map(|top| (top, &top.by))
        && !tally.is_statistic()
    {
        let (tally, direction) = (tally_name(plan, *tally), direction(top.lowest));
        kept.push(if beside.is_empty() {
            format!("rank() OVER (ORDER BY {tally} {direction}) <= {}", top.n)
        } else if top.per_group {
            format!("{tally} > 0 AND rank() OVER ({} ORDER BY {tally} {direction}) <= {}", partition(beside), top.n)
        } else {
            let total = format!("SELECT sum({tally}) AS total FROM result{}", group_by(ranked.clone()));
            let (last, passes) = if top.lowest { ("max", "<=") } else { ("min", ">=") };
            let cut =
                format!("SELECT {last}(total) FROM ({total} ORDER BY total {direction} LIMIT {}) AS leaders", top.n);
            format!("sum({tally}) OVER ({}) {passes} ({cut})", partition(ranked))
        });
    }
    kept.iter()
        .enumerate()
        .map(|(place, test)| format!("{} {test}", if place == 0 { "QUALIFY" } else { "  AND" }))
        .collect()
}

pub fn group_order(plan: &Plan) -> Vec<String> {
    let (ranked, beside) = ranked_and_beside(plan);
    let (tally, lowest) = match &plan.top {
        Some(top) if let RankBy::Tally(tally) = top.by => (tally, top.lowest),
        _ => (Tally::Subjects, false),
    };
    let per_group = plan.top.as_ref().is_some_and(|top| top.per_group);
    let (first, second) = if per_group { (beside, ranked.clone()) } else { (ranked.clone(), beside) };
    let mut order = Vec::new();
    let mut so_far = Vec::new();
    for group in first.into_iter().chain(second) {
        so_far.push(group);
        let is_ranked = plan.top.is_some() && ranked.contains(&group);
        if is_ranked
            || group.purpose == Purpose::Frequency && matches!(plan.output, Output::Count { .. } | Output::Share(_))
        {
            order.push(format!(
                "sum({}) OVER ({}) {}",
                tally_name(plan, tally),
                partition(so_far.clone()),
                direction(lowest)
            ));
        } else if !group.order.is_empty() {
            order.push(format!("list_position([{}], {})", text_list(&group.order), quoted(&group.name)));
        }
        order.push(quoted(&group.name));
    }
    order
}
