//! What a survey of a data cut found of the shape of its data. A cut's own file holds none of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Repair;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// In order. Everything else in a surveyed catalog describes the dataset as these leave it.
    pub repairs: Vec<Repair>,
    /// The ISO date columns that hold a year or month alone.
    pub partial_dates: Vec<String>,
    /// The date of a record, or of a subject's first dose, that also gives the time of day.
    pub timed: Option<String>,
    /// Whether subjects change treatment; and, of records, whether they say which treatment they were on.
    pub follows_periods: bool,
    /// In such a dataset, the visits that lie wholly in one treatment period, counted from 0. Records with no
    /// visit are under "".
    pub visit_periods: BTreeMap<String, usize>,
    /// The same for the names of its phases and periods.
    pub named_periods: BTreeMap<String, usize>,
    /// The column that ties the rows of one event together, where any event has several.
    pub episode: Option<String>,
    /// Rows that repeat the subject, term and start of another, with nothing to tie them together.
    pub repeated_occurrences: u64,
    /// Where later events are not flagged treatment-emergent, the most days after the last dose at which one is.
    pub emergent_days: Option<f64>,
    /// Where a subject can have several disposition events: the column that tells them apart, and its values by time.
    pub stages: Option<(String, Vec<String>)>,
}

/// What it takes to tell a subject's results of one parameter apart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grain {
    /// Columns that make results unlike at any time, such as the specimen or the evaluator.
    pub kinds: Vec<String>,
    /// Columns that divide a visit, such as the time point or the position.
    pub occasions: Vec<String>,
    /// Each of those, with another column that tells the same results apart, as the study eye does left from right.
    pub twins: Vec<(String, String)>,
    /// The first of the kinds, with those of its values that the analysis flag passes over altogether.
    pub unflagged: Option<(String, Vec<String>)>,
    /// Columns such as the method, which differ from one result to another and never within a visit.
    pub circumstances: Vec<String>,
    /// Those of the kinds and occasions that a result shares with its baseline.
    pub baseline_by: Vec<String>,
    /// The column that names the baseline, where a subject has several.
    pub baselines: Option<String>,
    /// Whether a result stands once for each of those baselines.
    pub is_copied_by_baseline: bool,
    /// The analysis flag that covers each visit. Records with no visit are under "".
    pub flags: BTreeMap<String, String>,
    /// The visits at which every row is derived.
    pub derived_visits: Vec<String>,
    /// Whether the sponsor's averages stand for their replicates.
    pub is_averaged: bool,
    /// The visits at which a subject still has several results, after all of the above.
    pub repeats_at: Vec<String>,
    /// Whether a subject still has several that are flagged as baseline.
    pub repeats_at_baseline: bool,
    /// A column that tells those repeats apart, though too few results repeat for it to be part of the design.
    pub tie_breaker: Option<String>,
    /// Whether some results are given only as a bound, such as "<5".
    pub has_bounds: bool,
    /// The units that were converted to the parameter's own.
    pub converted_from: Vec<String>,
}

impl Grain {
    /// Every column that divides a subject's results at a visit.
    pub fn qualifiers(&self) -> impl Iterator<Item = &String> {
        self.kinds.iter().chain(&self.occasions)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
