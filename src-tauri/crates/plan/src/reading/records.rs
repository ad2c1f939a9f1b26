//! Sets of records, and what can be true of a record.

use sage_catalog::Role;
use serde::{Deserialize, Serialize};

use super::{Field, Filter, Logic, Op, Test};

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

    /// The way of imputing that it names.
    pub fn imputation(&self) -> Option<Quality> {
        Quality::IMPUTATIONS.into_iter().find(|way| self.is(*way))
    }

    /// The same records with only the filters that pass.
    pub fn keeping(&self, keep: impl Fn(&Detail) -> bool) -> Self {
        let kept = self.filters.iter().filter(|filter| filter.leaves().into_iter().all(&keep));
        Self { dataset: self.dataset.clone(), filters: kept.cloned().collect() }
    }

    pub fn with(mut self, details: impl IntoIterator<Item = Detail>) -> Self {
        for filter in details.into_iter().map(Logic::Is) {
            self.filters.extend((!self.filters.contains(&filter)).then_some(filter));
        }
        self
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
    Relative(Relative),
    /// Starts between the start and the end of another of the subject's records. A missing end is ongoing.
    During(RecordSet),
    /// Has this place among the subject's records that pass the filters which stand before this one.
    Place(Place),
    /// Is one of so many results in a row that pass, among those that pass the filters which stand before this one.
    Run {
        length: u32,
        of: Box<Filter>,
    },
    Group(TermGroup),
}

/// A record's start or end against that of some other record of the subject.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Relative {
    pub order: Op,
    pub other: RecordSet,
    /// From 0 to so many days apart. With [`Op::Equal`], on either side.
    pub within_days: Option<f64>,
    #[serde(default)]
    pub own: Edge,
    #[serde(default)]
    pub theirs: Edge,
}

impl Relative {
    pub fn by_start(order: Op, other: RecordSet, within_days: Option<f64>) -> Self {
        Self { order, other, within_days, own: Edge::Start, theirs: Edge::Start }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    #[default]
    Start,
    End,
}

/// Records that tie share a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    First,
    Last,
    /// By its result, or by an event's grade or severity.
    Highest,
    Lowest,
    /// Follows an earlier record of the same thing.
    Repeat,
}

/// Terms under one name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TermGroup {
    pub source: GroupSource,
    pub name: String,
    /// Those that the study recorded, as it spells them.
    pub terms: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupSource {
    /// The reviewer's own.
    Saved,
    Hlt,
    Hlgt,
    SmqNarrow,
    SmqBroad,
    OcmqNarrow,
    OcmqBroad,
}

impl Detail {
    /// The terms that it names, singly or as a group.
    pub fn terms(&self) -> Option<&[String]> {
        match self {
            Self::Terms(terms) | Self::Group(TermGroup { terms, .. }) => Some(terms),
            _ => None,
        }
    }

    /// Whether it says what a result was, and not which result is meant.
    pub fn judges_a_result(&self) -> bool {
        use Role::{Change, Grade, PercentChange, TextValue, Value};
        match self {
            Self::Test(test) => match test.field.stored() {
                Field::Role(role) => [Value, TextValue, Change, PercentChange, Grade].contains(role),
                Field::Column(name) => name.starts_with("CRIT") || name.contains("CAT") && !name.starts_with("PAR"),
                field => matches!(field, Field::Times(_) | Field::Reported(_) | Field::ChangeFrom { .. }),
            },
            other => matches!(other, Self::Range { .. }),
        }
    }

    /// Whether it depends on the filters that stand before it.
    pub fn is_positional(&self) -> bool {
        matches!(self, Self::Place(_) | Self::Run { .. })
    }

    /// Whether it says when a record was made.
    pub fn is_timing(&self) -> bool {
        use Quality::{AnyTime, Baseline, BeforeTreatment, OnTreatment, PostBaseline};
        match self {
            Self::Visits(_) | Self::Relative(_) | Self::During(_) => true,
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
    /// Flagged serious, or meets any criterion of seriousness.
    SeriousByAnyCriterion,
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
    /// However the sponsor imputed them.
    WithImputed,
    LastCarried,
    BaselineCarried,
    /// A subject with no result did not respond.
    NonResponder,
    /// A time-to-event record that ended in the event.
    Event,
    Censored,
    /// An event counts once, however many rows it takes.
    Episode,
    /// Since the data cut before.
    New,
    Changed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    High,
    Low,
    Normal,
    Abnormal,
}

impl Quality {
    pub const IMPUTATIONS: [Self; 4] =
        [Self::LastCarried, Self::BaselineCarried, Self::NonResponder, Self::WithImputed];
}
