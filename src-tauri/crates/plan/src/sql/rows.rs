//! The rows that a plan's output is computed from.

use super::expression::{Scope, case_alias, case_label, column, quoted, source, text};
use crate::algebra::{Group, Key, Plan, Records};

/// One SELECT over the subject table, joined to records or not.
pub struct Rows<'a> {
    pub scope: Scope<'a>,
    pub select: Vec<String>,
    pub from: Vec<String>,
    pub filter: Vec<String>,
}

impl<'a> Rows<'a> {
    /// One row for each subject in the denominator, in each of their groups.
    pub fn cohort(plan: &'a Plan) -> Self {
        let mut rows = Self::subjects(plan, 0, &[]);
        plan.groups.iter().filter(|group| group.splits_denominator).for_each(|group| rows.add_group(group));
        rows
    }

    /// One row for each qualifying record, or for each qualifying subject where the plan has no records.
    pub fn hits(plan: &'a Plan, tested: &'a [&'a Records]) -> Self {
        let mut rows = Self::subjects(plan, usize::from(plan.records.is_some()), tested);
        let scope = rows.scope;
        rows.filter.extend(plan.conditions.iter().map(|condition| scope.condition(condition)));
        if let Some(records) = &plan.records {
            rows.from.push(format!("JOIN {} AS r ON {}", source(records), same_subject(plan)));
            rows.filter.extend(records.filter.iter().map(|condition| scope.condition(condition)));
        }
        plan.groups.iter().for_each(|group| rows.add_group(group));
        rows
    }

    fn subjects(plan: &'a Plan, depth: usize, tested: &'a [&'a Records]) -> Self {
        let scope = Scope { subject_id: &plan.subject_id, depth, tested };
        Self {
            scope,
            select: vec![format!("{} AS subject", column("s", &plan.subject_id))],
            from: vec![scope.subjects(plan)],
            filter: [&plan.population].into_iter().chain(&plan.cohort).map(|one| scope.condition(one)).collect(),
        }
    }

    pub fn add_group(&mut self, group: &Group) {
        let key = match &group.key {
            Key::Value(value) => self.scope.value(value),
            Key::Cases(cases) => {
                let label = case_label(&group.name);
                let labels: Vec<_> = cases.iter().map(|(name, _)| format!("({})", text(name))).collect();
                self.from.push(format!(
                    "CROSS JOIN (VALUES {}) AS {}(label)",
                    labels.join(", "),
                    case_alias(&group.name)
                ));
                let met = cases
                    .iter()
                    .map(|(name, case)| format!("{label} = {} AND {}", text(name), self.scope.condition(case)));
                self.filter.push(format!("({})", met.collect::<Vec<_>>().join("\n      OR ")));
                label
            }
        };
        self.select.push(format!("{key} AS {}", quoted(&group.name)));
    }

    pub fn with(mut self, expression: String, name: &str) -> Self {
        self.select.push(format!("{expression} AS {name}"));
        self
    }

    pub fn sql(&self) -> String {
        format!(
            "SELECT {}\n  FROM {}\n  WHERE {}",
            self.select.join(", "),
            self.from.join("\n  "),
            self.filter.join("\n    AND ")
        )
    }
}

pub fn same_subject(plan: &Plan) -> String {
    format!("{} = {}", column("r", &plan.subject_id), column("s", &plan.subject_id))
}
