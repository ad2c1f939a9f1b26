//! Reading the rows of a result.

use std::borrow::Cow;
use std::collections::HashMap;

use sage_api::numbers::MISSING;
use sage_api::{DrillPart, Measure, Opens, Row};
use sage_plan::algebra::Group;
use serde_json::Value;

use crate::Computed;

/// The column that says which section of a standard output a row is from.
pub const PART: &str = "part";

/// The key in an [`Opens::Subjects`] that holds a [`sage_api::DrillPart`]. No column has a space in its name.
pub const NUMBER: &str = "which number";

pub fn number(row: &Row, name: &str) -> Option<f64> {
    row.get(name)?.as_f64()
}

pub fn count(row: &Row, name: &str) -> u64 {
    number(row, name).unwrap_or(0.0) as u64
}

pub fn text(row: &Row, name: &str) -> Option<String> {
    borrowed_text(row, name).map(Cow::into_owned)
}

fn borrowed_text<'a>(row: &'a Row, name: &str) -> Option<Cow<'a, str>> {
    match row.get(name)? {
        Value::Null => None,
        Value::String(text) => Some(text.into()),
        other => Some(other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()).into()),
    }
}

/// A row's values of these groups.
pub type Key = Vec<Option<String>>;

pub fn key(row: &Row, groups: &[&Group]) -> Key {
    groups.iter().map(|group| text(row, &group.name)).collect()
}

pub fn label(key: &[Option<String>]) -> String {
    key.iter().map(|part| part.as_deref().unwrap_or("Missing")).collect::<Vec<_>>().join(" · ")
}

/// The places of the rows that agree in these groups, in the order in which they first come.
pub fn places_by(rows: &[Row], groups: &[&Group]) -> Vec<(Key, Vec<usize>)> {
    let (mut seen, mut sets) = (HashMap::new(), Vec::<(Key, Vec<usize>)>::new());
    // A model has a row for each subject, so a key is copied only where it is new.
    let mut own = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        own.splice(.., groups.iter().map(|group| borrowed_text(row, &group.name)));
        let set = seen.get(&own).copied().unwrap_or_else(|| {
            seen.insert(own.clone(), sets.len());
            sets.push((key(row, groups), Vec::new()));
            sets.len() - 1
        });
        sets[set].1.push(place);
    }
    sets
}

pub fn rows_by<'a>(rows: &'a [Row], groups: &[&Group]) -> Vec<(Key, Vec<&'a Row>)> {
    let gather = |(key, places): (Key, Vec<usize>)| (key, places.into_iter().map(|place| &rows[place]).collect());
    places_by(rows, groups).into_iter().map(gather).collect()
}

impl<'a> Computed<'a> {
    /// The groups that stand side by side, and those that make the lines.
    pub(crate) fn across_and_down(&self) -> (Vec<&'a Group>, Vec<&'a Group>) {
        let plan = &self.binding.plan;
        let compared = plan.statistics.as_ref().and_then(|statistics| statistics.compared.as_ref());
        // Subgroups lead the groups, as a factor and its level, and make lines in a standard output.
        let is_by_subgroup =
            !self.title.is_empty() && matches!(self.reading.groups.first(), Some(sage_plan::Grouping::Subgroups(_)));
        let is_column =
            |group: &Group| group.splits_denominator && !(is_by_subgroup && plan.groups[..2].contains(group));
        plan.groups.iter().partition(|group| compared.map_or(is_column(group), |name| group.name == *name))
    }

    /// Whether the effect is given in several subgroups.
    pub(crate) fn has_subgroups(&self) -> bool {
        self.effect().is_some() && self.across_and_down().1.iter().any(|group| group.splits_denominator)
    }

    /// What lists the subjects of a row, if it has any.
    pub(crate) fn opens(&self, row: &Row) -> Option<Opens> {
        let part = (!self.title.is_empty()).then(|| (PART.to_owned(), self.title.into()));
        let keys = self
            .binding
            .plan
            .groups
            .iter()
            .filter_map(|group| Some((group.name.clone(), row.get(&group.name)?.clone())));
        // An n that counts more values than subjects opens those values.
        let values = (Measure::N.count(row) > Measure::Subjects.count(row))
            .then(|| (NUMBER.to_owned(), serde_json::json!(DrillPart::Records)));
        (Measure::Subjects.count(row) > 0)
            .then(|| Opens::Subjects(part.into_iter().chain(keys).chain(values).collect()))
    }

    pub(crate) fn write(&self, row: &Row, measure: Measure) -> String {
        self.analysed.precision.write(row, measure)
    }

    /// A row's limits, written like the measure that they bound.
    pub(crate) fn limits(&self, row: &Row, like: Measure) -> Option<(String, String)> {
        let (low, high) = if like == Measure::Rate {
            (Measure::RateCiLow, Measure::RateCiHigh)
        } else {
            (Measure::CiLow, Measure::CiHigh)
        };
        let write = |limit: Measure| Some(self.analysed.precision.like(row, like, limit.of(row)?));
        write(low).zip(write(high))
    }

    /// "1.2 (0.3, 2.1)".
    pub(crate) fn with_interval(&self, row: &Row, measure: Measure) -> String {
        self.with_interval_like(row, measure, measure)
    }

    pub(crate) fn with_interval_like(&self, row: &Row, measure: Measure, like: Measure) -> String {
        let Some(value) = measure.of(row) else { return MISSING.to_owned() };
        let limits = self.limits(row, like).map(|(low, high)| format!(" ({low}, {high})"));
        self.analysed.precision.like(row, like, value) + &limits.unwrap_or_default()
    }

    /// "95% CI".
    pub(crate) fn interval_name(&self) -> String {
        format!("{}% CI", self.analysed.level.percent())
    }
}
