//! A question with every default applied: real columns and no gaps.

mod footprint;
mod statistics;

use std::collections::BTreeMap;

pub use footprint::Footprint;
use sage_catalog::Repair;
use serde::{Deserialize, Serialize};
pub use statistics::{Covariate, Inference, Statistics};

use crate::{Having, Op, Pick, Statistic, Tally};

/// Each format only adds to the one before: 2 has [`Plan::statistics`], and 3 repairs, treatment periods,
/// models and [`Condition::InGroup`].
pub const PLAN_VERSION: u32 = 3;

/// The subject's column that holds one of [`Plan::treatments`].
pub const TREATMENT: &str = "treatment received";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: u32,
    /// The relation with one row a subject.
    pub subjects: String,
    /// The column that identifies a subject in every relation.
    pub subject_id: String,
    pub population: Condition,
    /// With the population, who is in the denominator.
    pub cohort: Vec<Condition>,
    pub conditions: Vec<Condition>,
    pub records: Option<Records>,
    /// The measure name for a count of `records`: `events` or `records`.
    pub records_name: String,
    pub output: Output,
    pub groups: Vec<Group>,
    pub having: Option<Having>,
    pub top: Option<Ranking>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statistics: Option<Statistics>,
    /// What each relation is read through.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub repairs: BTreeMap<String, Vec<Repair>>,
    /// The subject's treatment in each period. With any, a subject stands once for each treatment that they had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub treatments: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    /// Subjects and their percent, records where there are any, and the distinct values of one more column.
    Count {
        distinct: Option<Named>,
    },
    /// The percent of the records that meet a condition.
    Share(Condition),
    Summary {
        value: Value,
        sum: bool,
        /// Percentiles and the geometric mean, which are given only when asked for.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        others: Vec<Statistic>,
    },
    Subjects(Vec<Named>),
    Records(Vec<Named>),
    Survival {
        time: Value,
        event: Condition,
        at: Option<f64>,
        /// Whether the curve is of follow-up, which a censored time ends and an event cuts short.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_reversed: bool,
    },
}

/// A column of the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub name: String,
    pub label: String,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub label: String,
    pub key: Key,
    pub purpose: Purpose,
    /// Whether each group has its own denominator.
    pub splits_denominator: bool,
    /// Values in the order to show them. Others follow.
    pub order: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Value(Value),
    /// Named conditions. A row belongs to each one that it meets.
    Cases(Vec<(String, Condition)>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Arm,
    Visit,
    /// Shown by falling count.
    Frequency,
    /// Keeps unlike results apart, so its groups have no total.
    Qualifier,
    Other,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    pub n: u32,
    pub by: RankBy,
    pub lowest: bool,
    pub per_group: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RankBy {
    Tally(Tally),
    /// A column of a listing.
    Column(String),
}

/// One subject's rows of these relations, stacked, that meet every condition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Records {
    pub relations: Vec<String>,
    pub filter: Vec<Condition>,
}

impl Records {
    pub fn with(&self, condition: Condition) -> Self {
        Self { relations: self.relations.clone(), filter: self.filter.iter().cloned().chain([condition]).collect() }
    }
}

/// Never unknown: a comparison with a missing value is false, and so its negation is true.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    OneOf(Value, Vec<String>),
    Compare(Value, Op, Value),
    /// Equal, or both missing.
    Same(Value, Value),
    Missing(Value),
    Has(Records),
    /// The rows of another plan's result whose named groups have these values pass a limit.
    InGroup {
        each: Box<Plan>,
        keys: Vec<(String, Value)>,
        having: Having,
    },
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn present(value: Value) -> Self {
        Self::Missing(value).negated()
    }

    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    pub fn any(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::Any(parts) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Subject(String),
    /// A column of the innermost records.
    Record(String),
    /// A value of the records around the innermost ones.
    Outer(Box<Value>),
    Number(f64),
    Text(String),
    Date(String),
    /// A date, a timestamp's date, or ISO text that holds a whole date.
    AsDate(Box<Value>),
    /// The first day that ISO text could mean, though it give only a month or a year.
    Earliest(Box<Value>),
    Latest(Box<Value>),
    /// A date and time. Missing where there is no time.
    AsMoment(Box<Value>),
    AsNumber(Box<Value>),
    AsText(Box<Value>),
    Magnitude(Box<Value>),
    /// Without the noise of binary arithmetic, so that 2.3 less 1.8 meets a threshold of 0.5.
    Rounded(Box<Value>),
    /// The first less the second. Between dates, in days.
    Difference(Box<Value>, Box<Value>),
    Ratio(Box<Value>, Box<Value>),
    Product(Box<Value>, Box<Value>),
    Scaled(f64, Box<Value>),
    /// Of those that are not missing.
    Least(Vec<Value>),
    Greatest(Vec<Value>),
    /// The day of a date, where the second date is day 1 and there is no day 0.
    StudyDay(Box<Value>, Box<Value>),
    /// The place of a text value in a list, from 1.
    Place(Box<Value>, Vec<String>),
    /// The value of the first case that holds.
    Cases(Vec<(Condition, Value)>),
    /// The label of the group with this name, which is made of cases.
    Case(String),
    /// One value from the subject's records. `First` and `Last` go by `order`.
    PerSubject {
        pick: Pick,
        value: Box<Value>,
        order: Option<Box<Value>>,
        records: Records,
    },
}

impl Value {
    /// This, or the other where this is missing.
    pub fn or(self, other: Self) -> Self {
        Self::Cases(vec![(Condition::present(self.clone()), self), (Condition::ALWAYS, other)])
    }

    /// Of a value that depends on which case of a group a row is in, the one for the case that is given.
    fn in_case(&self, key_of: impl Fn(&str) -> Option<Option<String>>) -> &Self {
        let is_given = |(when, _): &&(Condition, Self)| matches!(when, Condition::OneOf(Self::Case(group), label) if key_of(group).flatten().as_ref() == label.first());
        if let Self::Cases(cases) = self { cases.iter().find(is_given).map_or(self, |(_, own)| own) } else { self }
    }

    pub fn plus(self, number: f64) -> Self {
        Self::Difference(self.into(), Self::Number(-number).into())
    }
}

impl Plan {
    /// A count of the subjects who are in more than one of the compared groups, where any could be.
    pub fn overlap(&self) -> Option<Self> {
        let compared = self.statistics.as_ref()?.compared.as_ref()?;
        let group = self.groups.iter().find(|group| group.name == *compared)?;
        let ways = match &group.key {
            _ if group.purpose == Purpose::Arm && !self.treatments.is_empty() => {
                let periods = self.treatments.iter().cloned().map(Value::Subject);
                let (least, greatest) = (Value::Least(periods.clone().collect()), Value::Greatest(periods.collect()));
                vec![Condition::Compare(least, Op::Less, greatest)]
            }
            Key::Cases(cases) => {
                let with_later = |(place, (_, first)): (usize, &(String, Condition))| {
                    let later = cases[place + 1..].iter().map(|(_, second)| second.clone());
                    Condition::All(vec![first.clone(), Condition::Any(later.collect())])
                };
                cases.iter().enumerate().map(with_later).collect()
            }
            Key::Value(_) => return None,
        };
        let conditions = vec![Condition::Any(ways)];
        let output = Output::Count { distinct: None };
        Some(Self {
            conditions,
            records: None,
            output,
            groups: Vec::new(),
            having: None,
            top: None,
            statistics: None,
            ..self.clone()
        })
    }

    /// The same plan over all of its groups together.
    pub fn ungrouped(&self) -> Self {
        let statistics = self.statistics.clone().map(|own| Statistics { compared: None, control: None, ..own });
        let is_in_the_sql = |own: &Statistics| matches!(own.inference, Inference::Incidence { .. });
        Self { statistics: statistics.filter(is_in_the_sql), ..self.narrowed(|_| None) }
    }

    /// The same plan over one group, given each group column's value as text. Columns not given stay open.
    pub fn narrowed(&self, key_of: impl Fn(&str) -> Option<Option<String>>) -> Self {
        let mut plan = Self { groups: Vec::new(), having: None, top: None, statistics: None, ..self.clone() };
        for group in &self.groups {
            let condition = match (&group.key, key_of(&group.name)) {
                (Key::Value(_), None) => continue,
                (Key::Value(value), Some(key)) => {
                    let value = value.in_case(&key_of).clone();
                    key.map_or(Condition::Missing(value.clone()), |text| Condition::OneOf(value, vec![text]))
                }
                (Key::Cases(cases), key) => {
                    let case =
                        cases.iter().filter(|(label, _)| key.as_ref().is_none_or(|key| Some(label) == key.as_ref()));
                    Condition::any(case.map(|(_, condition)| condition.clone()).collect())
                }
            };
            match &mut plan.records {
                _ if group.splits_denominator => plan.cohort.push(condition),
                Some(records) => records.filter.push(condition),
                None => plan.conditions.push(condition),
            }
        }
        plan
    }
}
