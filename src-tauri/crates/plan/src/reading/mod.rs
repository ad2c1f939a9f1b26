//! What a question said, in clinical concepts. It holds no default: those come from binding.

mod fields;
mod logic;
mod parts;
mod records;
mod time;

use std::collections::BTreeMap;

pub use fields::*;
pub use logic::Logic;
pub use records::*;
use serde::{Deserialize, Serialize};
pub use time::TimeUnit;

use crate::{Analysis, Standard};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub measure: Measure,
    pub population: Option<Population>,
    pub arm_basis: Option<ArmBasis>,
    /// Narrows the denominator: "of the women".
    pub cohort: Vec<Criterion>,
    /// What a subject must meet to be counted.
    pub conditions: Vec<Criterion>,
    /// The records that are counted, summarised, listed or grouped. A counted subject has at least one.
    pub records: Option<RecordSet>,
    pub groups: Vec<Grouping>,
    pub having: Option<Having>,
    pub top: Option<Top>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<Analysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard: Option<Standard>,
    /// What [`Standard::Measures`] sets side by side. Each takes this reading's population, cohort and columns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<Reading>,
    /// A listing's columns after the subject and arm, in place of the usual ones. Any that the study lacks are skipped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Shown>,
    /// The option that the reviewer took of each [`crate::Choice`], by its topic.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settled: BTreeMap<String, String>,
}

impl Reading {
    /// What a subject must meet to be behind its result.
    pub fn membership(&self) -> Criterion {
        let population =
            self.population.filter(|own| *own != Population::Screened).map(|own| Fact::Status(Status::In(own)));
        let facts = population.into_iter().chain(self.records.clone().map(Fact::Has)).map(Logic::Is);
        Logic::all(self.cohort.iter().chain(&self.conditions).cloned().chain(facts).collect::<Vec<_>>())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// Empty for the name that the column has in the data.
    pub name: String,
    pub label: String,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Count(Unit),
    /// Whether any subject qualifies, with their count.
    Exists,
    /// The percent of the records that also pass these filters.
    Share(Vec<Filter>),
    /// How many different values a field takes.
    Distinct(Target),
    Summary {
        of: Vec<Target>,
        statistics: Vec<Statistic>,
    },
    List(Unit),
    /// Kaplan-Meier estimates, with the percent event-free at a time if one is given.
    Survival {
        unit: Option<TimeUnit>,
        at: Option<(f64, TimeUnit)>,
    },
}

impl Default for Measure {
    fn default() -> Self {
        Self::Count(Unit::Subjects)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Subjects,
    Records,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    Mean,
    Sd,
    Median,
    Quartiles,
    Min,
    Max,
    Sum,
    GeometricMean,
    /// In hundredths of a percent.
    Percentile(u16),
}

impl Statistic {
    /// Above 0 and under 100.
    pub fn percentile(percent: f64) -> Option<Self> {
        let hundredths = (percent * 100.0).round();
        (hundredths > 0.0 && hundredths < 10_000.0).then_some(Self::Percentile(hundredths as u16))
    }

    /// The percent of a percentile.
    pub fn percent(self) -> Option<f64> {
        if let Self::Percentile(hundredths) = self { Some(f64::from(hundredths) / 100.0) } else { None }
    }
}

/// A field of the subject, or of the reading's records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Subject(Field),
    Record(Field),
}

impl Target {
    pub fn field(&self) -> &Field {
        let (Self::Subject(field) | Self::Record(field)) = self;
        field
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Population {
    Safety,
    IntentToTreat,
    FullAnalysis,
    Randomized,
    Efficacy,
    PerProtocol,
    Enrolled,
    /// Everyone in the subject table, screen failures included.
    Screened,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArmBasis {
    Actual,
    Planned,
}

/// True or false of a subject.
pub type Criterion = Logic<Fact>;
/// True or false of a record.
pub type Filter = Logic<Detail>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Test(Test),
    Status(Status),
    Has(RecordSet),
    /// Has at least one of `records`, and every one of them passes `only`.
    HasOnly {
        records: RecordSet,
        only: Filter,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Discontinued(Exit),
    Completed(Exit),
    Ongoing(Exit),
    Died,
    ScreenFailure,
    In(Population),
    /// The actual arm is not the planned one.
    ArmsDiffer,
    /// These four are since the data cut before.
    NewSubject,
    RecordsChanged,
    NewlyDead,
    NewlyWithdrawn,
}

/// What a subject left or completed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Study,
    Treatment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    /// Each value has its own denominator: "by arm".
    By(Field),
    /// The values share a denominator: "race breakdown", "by preferred term".
    Across(Target),
    /// Each subject once, at the highest value among their records.
    Worst(Field),
    /// Groups of subjects to compare, which may overlap.
    Cohorts(Vec<Criterion>),
    /// Kinds of record to compare.
    Kinds(Vec<Filter>),
    /// Named classes of subject that share a denominator, and may overlap.
    SubjectClasses(Vec<(String, Criterion)>),
    /// Named classes of record, which may overlap.
    RecordClasses(Vec<(String, Filter)>),
    /// The values of each of these fields, one field at a time.
    Subgroups(Vec<Field>),
    /// At each scheduled visit, the subjects who have none of these results.
    Missed(RecordSet),
}

/// Keeps the groups whose result passes a comparison. With [`Measure::Distinct`], it says which values are counted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Having {
    pub tally: Tally,
    pub op: Op,
    pub value: f64,
    #[serde(default, skip_serializing_if = "Among::is_default")]
    pub among: Among,
}

/// Where a group's result must pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    /// In any of the result's columns.
    #[default]
    Shown,
    AnyArm,
    EveryArm,
    /// In all of the columns together.
    Overall,
}

impl Among {
    fn is_default(&self) -> bool {
        *self == Self::Shown
    }
}

impl Having {
    pub const fn new(tally: Tally, op: Op, value: f64) -> Self {
        Self { tally, op, value, among: Among::Shown }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    Subjects,
    Records,
    Percent,
    Mean,
    Median,
    /// From the control, in percentage points.
    RiskDifference,
    PValue,
}

impl Tally {
    /// Whether it is worked out after the SQL has run.
    pub fn is_statistic(self) -> bool {
        matches!(self, Self::RiskDifference | Self::PValue)
    }
}

/// Keeps the first `n` groups or listed rows, and any that tie with the last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Top {
    pub n: u32,
    pub by: Rank,
    pub lowest: bool,
    /// Ranks inside each arm or other subject group, instead of over all subjects.
    pub per_group: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Tally(Tally),
    Value(Target),
}
