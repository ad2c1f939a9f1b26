//! The values that a subject or a record has, and tests of them.

use sage_catalog::Role;
use serde::{Deserialize, Serialize};

use super::{Exit, Filter, RecordSet, TimeUnit};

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
    /// Against another field of the same subject or record.
    Against(Op, Box<Field>),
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

    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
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
    /// A field of the record's subject.
    Subject(Box<Field>),
    /// A field of the record that is like this one but for a filter: at another visit or position, or of another test.
    Paired {
        field: Box<Field>,
        filter: Box<Filter>,
    },
    Number(f64),
    Arithmetic(Box<Field>, Operator, Box<Field>),
    /// The band that a number lies in.
    Banded(Box<Field>, Bands),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

impl Operator {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "*",
            Self::Over => "/",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bands {
    /// Each starts a band, in rising order. One more band holds what is under the first.
    From(Vec<f64>),
    /// Of this width. Study days are banded from day 1.
    Every(f64),
}

impl Field {
    /// Whether it is one of the standard dates.
    pub fn is_date(&self) -> bool {
        use Role::{DeathDate, EndDate, FirstDose, LastDose, RandomizationDate, StartDate, StudyExitDate};
        match self {
            Self::Subject(field) | Self::PerSubject { field, .. } | Self::Paired { field, .. } => {
                field.is_date() && !matches!(self, Self::PerSubject { pick: Pick::Count | Pick::Distinct, .. })
            }
            other => matches!(
                other,
                Self::Role(StartDate | EndDate | FirstDose | LastDose | RandomizationDate | StudyExitDate | DeathDate)
            ),
        }
    }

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
