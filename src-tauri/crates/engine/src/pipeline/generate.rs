//! Writes the SQL for an answer, and for everything that is run beside it.

use sage_plan::algebra::{Output, Plan, Purpose};
use sage_plan::{Caveat, sql};

/// One of something for each query of an answer.
#[derive(Debug, Clone)]
pub struct Queries<T> {
    pub main: T,
    /// A second derivation of the counts, for verification.
    pub recount: T,
    /// The measures over all groups together, where that means something.
    pub totals: Option<T>,
    /// One for each caveat that has a probe, in order.
    pub probes: Vec<T>,
}

impl<T> Queries<T> {
    /// In the order that [`Self::try_map`] takes them.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.main, &self.recount].into_iter().chain(&self.totals).chain(&self.probes)
    }

    pub fn try_map<U, E>(&self, mut convert: impl FnMut(&T) -> Result<U, E>) -> Result<Queries<U>, E> {
        Ok(Queries {
            main: convert(&self.main)?,
            recount: convert(&self.recount)?,
            totals: self.totals.as_ref().map(&mut convert).transpose()?,
            probes: self.probes.iter().map(convert).collect::<Result<_, _>>()?,
        })
    }
}

pub fn queries(plan: &Plan, probed: &[&Caveat]) -> Queries<String> {
    let probes = probed.iter().filter_map(|caveat| caveat.probe.as_ref());
    Queries {
        main: sql::query(plan),
        recount: sql::recount(plan),
        totals: totals(plan).as_ref().map(sql::query),
        probes: probes.map(sql::tally).collect(),
    }
}

/// A listing's total is its count. Unlike results have none, and a summary none across visits or periods.
fn totals(plan: &Plan) -> Option<Plan> {
    let whole = plan.ungrouped();
    match plan.output {
        Output::Subjects(_) | Output::Records(_) => Some(Plan { output: Output::Count { distinct: None }, ..whole }),
        _ if plan.groups.is_empty() || plan.groups.iter().any(|group| group.purpose == Purpose::Qualifier) => None,
        Output::Count { .. } => Some(whole),
        _ => (plan.groups.iter().all(|group| group.splits_denominator) && plan.treatments.is_empty()).then_some(whole),
    }
}
