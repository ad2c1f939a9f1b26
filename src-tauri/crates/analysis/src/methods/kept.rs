//! Keeps the lines of a result by a statistic, which the SQL cannot know.

use sage_api::Measure;
use sage_plan::algebra::{Plan, RankBy};
use sage_plan::{Among, Tally};

use super::{Analysed, Stratum};

fn column(tally: Tally) -> Measure {
    if tally == Tally::PValue { Measure::PValue } else { Measure::RiskDifference }
}

/// A line stays or goes with all of its arms.
pub(super) fn by_statistic(plan: &Plan, analysed: &mut Analysed, strata: &[Stratum]) {
    let having = plan.having.filter(|having| having.tally.is_statistic());
    let top = plan.top.as_ref().and_then(|top| match top.by {
        RankBy::Tally(tally) if tally.is_statistic() => Some((top, tally)),
        _ => None,
    });
    if having.is_none() && top.is_none() {
        return;
    }
    // Ten places take off the noise of a difference that is exactly on its limit.
    let figures = |line: &Stratum, tally| -> Vec<f64> {
        let each = line.pairs().filter_map(|(place, _)| column(tally).of(&analysed.rows[place]));
        each.map(|figure| (figure * 1e10).round() / 1e10).collect()
    };
    let mut lines: Vec<_> = strata.iter().collect();
    if let Some(having) = having {
        lines.retain(|line| {
            let passes: Vec<_> =
                figures(line, having.tally).into_iter().map(|own| having.op.holds(own, having.value)).collect();
            passes.contains(&true) && !(having.among == Among::EveryArm && passes.contains(&false))
        });
    }
    if let Some((top, tally)) = top {
        let sign = if top.lowest { 1.0 } else { -1.0 };
        let rank =
            |line: &Stratum| figures(line, tally).into_iter().map(|own| sign * own).fold(f64::INFINITY, f64::min);
        lines.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let last = lines.iter().take(top.n as usize).next_back().map(|line| rank(line));
        lines.retain(|line| Some(rank(line)) <= last);
    }
    let kept = || lines.iter().flat_map(|line| &line.places);
    analysed.curves = kept().filter_map(|place| analysed.curves.get(*place).cloned()).collect();
    analysed.rows = kept().map(|place| analysed.rows[*place].clone()).collect();
    analysed
        .methods
        .push("The SQL gives every group. They are kept by their statistic once it is worked out.".to_owned());
}
