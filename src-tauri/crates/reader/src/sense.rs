//! What a stretch of a question can mean.

use sage_catalog::{Role, Topic};
use sage_plan::{Field, Filter, Op, Population, Quality, Side, Standard, Statistic, TimeUnit};
use serde::Deserialize;

/// The part that a word plays. The words for each are in `vocabulary/language/grammar.toml`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Word {
    HowMany, Percent, Rate, List, Show, Which, Who, Exists, WhenDid, HowDid, Why, Distribution, Table, Summary, Plot, Counting,
    MostCommon, LeastCommon, Most, Fewest, Highest, Lowest, Worst, First, Last, Single, RankedBy, Sorted, Compare,
    Commoner, Versus, Minus, Trend, Course, By, Wise, Each, Different, Differs, Total, Survival, Datasets, Variables,
    Subjects, Users, Records, Event, Occurrences, Visits, Disorder, One, Status, Study, Treatment, Dose, Baseline,
    And, Or, Comma, Stop, Both, Either, Neither, Also, Then, Again, But, Not, Non, No, Never, Always, Free, Except,
    Excluded, Including, RatherThan, Only, NothingElse, Other, A, Any, All, Every, Still, New, Pooled, Separately, Whether,
    Of, Among, Considering, In, On, At, For, With, Whose, As, To, From, Between, Dash, That, Be, Had, Have, Took, Occurred,
    DueTo, CausedBy, AnyReason, LedTo, Assessor,
    Above, Below, Higher, Lower, OrMore, OrLess, Inclusive, Times, Consecutive, Old, Missing, Yes, False,
    Before, After, OnOrAfter, OnOrBefore, Within, While, Together, AnyOrder, NotNeeded, Onset, Ended, Lasting,
    Change, Increase, Decrease, EitherWay, Shift, Containing,
    Treated, Randomized, Enrolled, Planned, Actual, Discontinued, Completed, Died, Alive, Ongoing, ScreenFailure, Early,
    EventRate, Forest, Curves, AtRisk, EventFree, Adjusting, Stratified, AsStrata, RandomisationStrata, Subgroups, Percentile, Confidence,
    Beats, Evaluated, Carrying, Forward, Failure, Covariate, Points, Experienced,
    Fresh, SinceCut, StudyEnd, Assessed, Imputing, AsCovariates, AsControl, ControlIs, Common, Incidental,
    Regardless, Restriction, Denominator, Overall, Regarding, Those, Them, It, Its, Their, WhatAbout, Instead, Restore, Correction, NewQuestion,
    Because, Document, Says, Check, Judgement, Beyond, Greeting, Thanks, Help, Remember,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Sense {
    Word(Word),
    Number(f64),
    /// The first and last day of a date, month or year.
    Date(String, String),
    Unit(Unit),
    Op(Op),
    Statistic(Statistic),
    Population(Population),
    /// A saved cohort, or what became of a subject since the last data cut.
    Subjects(sage_plan::Criterion),
    Quality(Quality),
    Side(Side),
    /// The records of a topic or dataset: "adverse events".
    Topic(Topic),
    Dataset(String),
    Field(Place),
    Value(Place, Vec<String>),
    /// Reasons for discontinuing, as the study spells them.
    Reason(Vec<String>),
    Term(Term),
    /// Parameters of one dataset, and perhaps results of theirs: "best response of CR".
    Parameter {
        dataset: String,
        codes: Vec<String>,
        results: Vec<String>,
    },
    Visit(String),
    Method(sage_plan::Method),
    Variant(sage_plan::Variant),
    Standard(Standard),
    /// Something that a standard output shows anyway.
    Covered(Standard),
    /// The index of an entry in the vocabulary's shorthands or vague words.
    Shorthand(usize),
    Vague(usize),
    /// Something real that this study lacks, and the sentence that says so.
    Absent(String),
    Filler,
    /// An ordinary word with no part to play.
    English,
    Unknown,
    Aside(Remark),
    /// Any word, left out.
    Skipped,
}

/// A lead-in or a remark, which is set aside and is never a condition.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Remark {
    /// The figures that it claims.
    pub claims: Vec<f64>,
    /// Whether it names something in the study that the question itself does not.
    pub names_something: bool,
    /// Whether it has words that the reader does not know, which may name something too.
    pub is_unknown: bool,
    /// Whether that could have been meant to narrow the question.
    pub is_doubtful: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Unit {
    Time(TimeUnit),
    /// "Visit" or "cycle", by key.
    Visit(String),
    Percent,
    Times,
    /// A multiple of a limit or of the baseline.
    Multiple(Role),
    /// A unit of measurement, by the key of its first spelling.
    Measure(String),
    /// "Points", which fits any measurement.
    Plain,
}

/// A field, and where it is found.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// The datasets that have it, likeliest first. None for a field of the subject.
    pub datasets: Vec<String>,
    pub field: Field,
}

impl Place {
    pub fn subject(field: Field) -> Self {
        Self { datasets: Vec::new(), field }
    }

    pub fn is_subject(&self) -> bool {
        self.datasets.is_empty()
    }

    pub fn plays(&self, role: Role) -> bool {
        self.field == Field::Role(role)
    }
}

/// A condition, medication or class of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    /// What to call it where a dataset never recorded it.
    pub name: String,
    /// The topic that it belongs to when nothing says otherwise.
    pub topic: Topic,
    pub is_class: bool,
    /// Each dataset that recorded it, with the filter that finds it there.
    pub found: Vec<(String, Filter)>,
    /// Each dataset with longer terms that contain its words, and those terms.
    pub containing: Vec<(String, Vec<String>)>,
    /// Terms of the study that are close in meaning.
    pub neighbours: Vec<String>,
    /// Whether it is a recognised term, and not just words that occur in some.
    pub is_recognised: bool,
    /// Whether it is the reviewer's own group of terms.
    pub is_saved: bool,
}

/// How words were matched to the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    /// A word of the language, which needs no matching.
    Language,
    Exact,
    Synonym,
    Saved,
    /// Most of the words of a name or label.
    Partial,
    /// Under half of them.
    Fragment,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Meaning {
    pub sense: Sense,
    pub method: Method,
    pub cost: i32,
}

impl Meaning {
    pub fn new(sense: Sense, method: Method, cost: i32) -> Self {
        Self { sense, method, cost }
    }
}

pub fn topic_name(topic: Topic) -> &'static str {
    match topic {
        Topic::Events => "adverse event",
        Topic::Medications => "medication",
        Topic::History => "medical history",
        Topic::Labs => "lab",
        Topic::Vitals => "vital signs",
        Topic::Ecg => "ECG",
        _ => "exposure",
    }
}
