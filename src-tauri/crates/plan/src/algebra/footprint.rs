//! The tables, columns and values that a plan reads.

use std::collections::BTreeSet;

use super::{Condition, Inference, Key, Output, Plan, Records, Statistics, Value};

/// What a plan needs of the data.
#[derive(Debug, Default, PartialEq)]
pub struct Footprint {
    pub relations: BTreeSet<String>,
    pub columns: BTreeSet<String>,
    pub texts: BTreeSet<String>,
}

impl Plan {
    pub fn footprint(&self) -> Footprint {
        let mut seen = Footprint::default();
        seen.relations.insert(self.subjects.clone());
        seen.columns.extend(self.treatments.iter().cloned());
        [&self.population].into_iter().chain(&self.cohort).chain(&self.conditions).for_each(|one| seen.condition(one));
        self.records.iter().for_each(|records| seen.records(records));
        for group in &self.groups {
            match &group.key {
                Key::Value(value) => seen.value(value),
                Key::Cases(cases) => cases.iter().for_each(|(_, condition)| seen.condition(condition)),
            }
        }
        match &self.output {
            Output::Count { distinct } => distinct.iter().for_each(|named| seen.value(&named.value)),
            Output::Share(condition) => seen.condition(condition),
            Output::Summary { value, .. } => seen.value(value),
            Output::Subjects(columns) | Output::Records(columns) => {
                columns.iter().for_each(|named| seen.value(&named.value))
            }
            Output::Survival { time, event, .. } => {
                seen.value(time);
                seen.condition(event);
            }
        }
        if let Some(Statistics { inference: Inference::Incidence { exposure, until }, .. }) = &self.statistics {
            [exposure].into_iter().chain(until).for_each(|value| seen.value(value));
        }
        seen
    }

    /// The same with what any other query of the plan may read: the subject's id, covariates, and these values.
    pub(crate) fn reach<'a>(&self, others: impl IntoIterator<Item = &'a Value>) -> Footprint {
        let mut seen = self.footprint();
        seen.columns.insert(self.subject_id.clone());
        let terms = self.statistics.iter().flat_map(|own| own.covariates().iter().chain(&own.strata));
        terms.for_each(|covariate| seen.value(&covariate.value));
        others.into_iter().for_each(|value| seen.value(value));
        seen
    }

    /// Whether a column is one that the plan itself makes or corrects.
    pub fn writes(&self, column: &str) -> bool {
        let mut rewrites = self.repairs.values().flatten().flat_map(|repair| &repair.rewrites);
        column == super::TREATMENT || rewrites.any(|rewrite| rewrite.column == column)
    }
}

impl Footprint {
    fn records(&mut self, records: &Records) {
        self.relations.extend(records.relations.iter().cloned());
        records.filter.iter().for_each(|condition| self.condition(condition));
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().for_each(|part| self.condition(part)),
            Condition::Not(inner) => self.condition(inner),
            Condition::OneOf(_, texts) if texts.is_empty() => {}
            Condition::OneOf(value, texts) => {
                self.value(value);
                self.texts.extend(texts.iter().cloned());
            }
            Condition::Compare(left, _, right) | Condition::Same(left, right) => {
                self.value(left);
                self.value(right);
            }
            Condition::Missing(value) => self.value(value),
            Condition::Has(records) => self.records(records),
            Condition::InGroup { each, .. } => {
                let inner = each.footprint();
                self.relations.extend(inner.relations);
                self.columns.extend(inner.columns);
            }
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Subject(column) | Value::Record(column) => drop(self.columns.insert(column.clone())),
            Value::Text(text) | Value::Date(text) => drop(self.texts.insert(text.clone())),
            Value::Number(_) | Value::Case(_) => {}
            Value::Outer(inner)
            | Value::AsDate(inner)
            | Value::Earliest(inner)
            | Value::Latest(inner)
            | Value::AsMoment(inner)
            | Value::AsNumber(inner)
            | Value::AsText(inner)
            | Value::Magnitude(inner)
            | Value::Rounded(inner)
            | Value::Scaled(_, inner)
            | Value::Place(inner, _) => self.value(inner),
            Value::Difference(left, right)
            | Value::Ratio(left, right)
            | Value::Product(left, right)
            | Value::StudyDay(left, right) => {
                self.value(left);
                self.value(right);
            }
            Value::Least(values) | Value::Greatest(values) => values.iter().for_each(|value| self.value(value)),
            Value::Cases(cases) => {
                for (condition, value) in cases {
                    self.condition(condition);
                    self.value(value);
                }
            }
            Value::PerSubject { value, order, records, .. } => {
                [Some(value), order.as_ref()].into_iter().flatten().for_each(|value| self.value(value));
                self.records(records);
            }
        }
    }
}
