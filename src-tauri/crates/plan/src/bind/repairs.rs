//! Gives a plan the repairs that its datasets are read through.

use sage_catalog::repair::{Statement, needed};
use sage_catalog::{Dataset, Repair};

use super::Binder;
use crate::algebra::{Plan, Value};

impl Binder<'_> {
    /// Whether the plan could look at a dataset's records of a parameter.
    fn reaches(&self, dataset: &Dataset, code: &str) -> bool {
        self.reached.contains(&(dataset.relation.clone(), code.to_owned()))
    }

    /// The repair with only what it says of the parameters in question, unless it is about none of them.
    fn relevant(&self, dataset: &Dataset, repair: &Repair) -> Option<Repair> {
        let applies =
            |statement: &&Statement| statement.parameter.as_ref().is_none_or(|code| self.reaches(dataset, code));
        let statements: Vec<_> = repair.statements.iter().filter(applies).cloned().collect();
        let adds_columns = repair.rewrites.iter().any(|rewrite| rewrite.is_new);
        (repair.statements.is_empty() || !statements.is_empty() || adds_columns)
            .then(|| Repair { statements, ..repair.clone() })
    }

    /// `others` are values that a listing made from the plan may show.
    pub(super) fn add_repairs<'v>(&self, plan: &mut Plan, others: impl IntoIterator<Item = &'v Value>) {
        let reach = plan.reach(others);
        let repairs =
            self.catalog.datasets.iter().filter(|dataset| reach.relations.contains(&dataset.relation)).map(|dataset| {
                let relevant: Vec<_> =
                    dataset.shape.repairs.iter().filter_map(|repair| self.relevant(dataset, repair)).collect();
                (dataset.relation.clone(), needed(&relevant, &reach.columns))
            });
        plan.repairs = repairs.filter(|(_, repairs)| !repairs.is_empty()).collect();
    }

    /// What was done to one test's results is said with the answer, and the rest in its methodology.
    pub(super) fn note_repairs(&mut self, plan: &Plan) {
        let reach = plan.reach([]);
        let used = plan.repairs.values().flat_map(|repairs| needed(repairs, &reach.columns));
        for statement in used.flat_map(|repair| repair.statements).filter(|statement| !statement.text.is_empty()) {
            match statement.parameter {
                Some(_) => self.caution(statement.text),
                None => self.assume(statement.text),
            }
        }
    }
}
