//! What a question said, in clinical concepts. It holds no default: those come from binding.

mod logic;
mod parts;
mod time;

use std::collections::BTreeMap;

pub use logic::Logic;
use sage_catalog::Role;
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
    /// A listing's columns after the subject and arm, in place of the usual ones. Any that the study lacks are skipped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Shown>,
    /// The option that the reviewer took of each [`crate::Choice`], by its topic.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settled: BTreeMap<String, String>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// What a subject left or completed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Study,
    Treatment,
}

/// The records of one dataset that pass every filter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordSet {
    pub dataset: String,
    pub filters: Vec<Filter>,
}

impl RecordSet {
    pub fn details(&self) -> impl Iterator<Item = &Detail> {
        self.filters.iter().flat_map(Logic::leaves)
    }

    /// Whether every record must have this quality.
    pub fn is(&self, quality: Quality) -> bool {
        self.filters.contains(&Logic::Is(Detail::Quality(quality)))
    }

    /// The details of the filters that are not negated.
    pub fn wanted(&self) -> impl Iterator<Item = &Detail> {
        self.filters.iter().filter(|filter| !matches!(filter, Logic::Not(_))).flat_map(Logic::leaves)
    }

    /// The visits that the records are limited to; none if they are not.
    pub fn visits(&self) -> Vec<&String> {
        self.wanted()
            .flat_map(|detail| if let Detail::Visits(visits) = detail { visits.as_slice() } else { &[] })
            .collect()
    }

    /// The parameter codes that the records are limited to; none if they are not.
    pub fn parameters(&self) -> Vec<&str> {
        let codes = self.wanted().filter_map(|detail| match detail {
            Detail::Parameters(codes) => Some(codes),
            _ => None,
        });
        codes.flatten().map(String::as_str).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Test(Test),
    /// Coded or reported terms, as the study spells them.
    Terms(Vec<String>),
    Parameters(Vec<String>),
    Visits(Vec<String>),
    Quality(Quality),
    /// Where a result lies against its reference range, by the named flag column or else the dataset's first.
    Range {
        side: Side,
        flag: Option<String>,
    },
    /// The baseline record of the same parameter passes this filter.
    AtBaseline(Box<Filter>),
    /// Starts before or after another of the subject's records.
    Relative {
        order: Op,
        other: RecordSet,
        within_days: Option<f64>,
    },
}

impl Detail {
    /// Whether it says when a record was made.
    pub fn is_timing(&self) -> bool {
        use Quality::{AnyTime, Baseline, BeforeTreatment, OnTreatment, PostBaseline};
        match self {
            Self::Visits(_) | Self::Relative { .. } => true,
            Self::Quality(quality) => [Baseline, PostBaseline, OnTreatment, BeforeTreatment, AnyTime].contains(quality),
            Self::Test(test) => {
                matches!(test.field, Field::Role(Role::StartDay | Role::StartDate) | Field::Days { .. })
            }
            _ => false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Serious,
    Related,
    Unrelated,
    Emergent,
    Fatal,
    Coded,
    Ongoing,
    Baseline,
    PostBaseline,
    OnTreatment,
    BeforeTreatment,
    AnyTime,
    AnyPosition,
    Observed,
    WithImputed,
    /// A time-to-event record that ended in the event.
    Event,
    Censored,
    /// An event counts once, however many rows it takes.
    Episode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    High,
    Low,
    Normal,
    Abnormal,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub field: Field,
    pub check: Check,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    OneOf(Vec<String>),
    Compare(Op, f64),
    /// Both ends included.
    Between(f64, f64),
    /// Against an ISO date.
    Date(Op, String),
    Missing,
    /// A flag is set.
    Yes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

impl Op {
    /// The comparison that holds when both sides change sign.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Equal => Self::Equal,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
        }
    }

    /// The comparison that holds exactly where this one fails.
    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Less => Some(Self::AtLeast),
            Self::AtMost => Some(Self::Greater),
            Self::Equal => None,
            Self::AtLeast => Some(Self::Less),
            Self::Greater => Some(Self::AtMost),
        }
    }

    pub fn is_upward(self) -> bool {
        matches!(self, Self::AtLeast | Self::Greater)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Role(Role),
    Column(String),
    /// Actual or planned treatment, as the population has it.
    Arm,
    ExitReason(Exit),
    /// The study day on which the subject left.
    ExitDay(Exit),
    /// The value as a multiple of its upper limit, lower limit or baseline.
    Times(Role),
    /// The result as first reported where that was in this unit, and otherwise converted to it.
    Reported(String),
    /// A result or its change in another unit.
    Converted(Box<Field>, String),
    /// Change from the subject's record of the same parameter that passes a filter: another visit or position.
    ChangeFrom {
        reference: Box<Filter>,
        percent: bool,
    },
    /// Days from one of the subject's dates to a date of the subject or record.
    Days {
        from: Role,
        to: Role,
    },
    /// A length of time in another unit.
    In(Box<Field>, TimeUnit),
    PerSubject {
        pick: Pick,
        field: Box<Field>,
        records: RecordSet,
    },
}

impl Field {
    /// The field before any change of unit.
    pub fn stored(&self) -> &Self {
        if let Self::In(inner, _) | Self::Converted(inner, _) = self { inner } else { self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    First,
    Last,
    Highest,
    Lowest,
    Mean,
    Sum,
    Count,
    Distinct,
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
}

/// Keeps the groups whose result passes a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Having {
    pub tally: Tally,
    pub op: Op,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    Subjects,
    Records,
    Percent,
    Mean,
    Median,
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
