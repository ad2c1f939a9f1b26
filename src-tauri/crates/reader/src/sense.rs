//! What a stretch of a question can mean.

use sage_catalog::{Role, Topic};
use sage_plan::{Field, Filter, Op, Population, Quality, Side, Statistic, TimeUnit};
use serde::Deserialize;

/// The part that a word plays. The words for each are in `vocabulary/language/grammar.toml`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Word {
    HowMany, Percent, Rate, List, Show, Which, Who, Exists, Distribution, Summary, MostCommon, LeastCommon, Highest,
    Lowest, Worst, First, Last, RankedBy, Compare, Versus, Trend, By, Each, Why, Different, Differs, Total, Survival,
    Datasets, Variables,
    Subjects, Records, Occurrences, Disorder, One, Study, Treatment,
    And, Or, Comma, Stop, Both, Either, Also, But, Not, No, Free, Except, Excluded, Only, Other, All,
    Of, Among, In, On, At, For, With, To, From, Between, Dash, That, Be, Had, Have, Took, DueTo, LedTo,
    Above, Below, OrMore, OrLess, Times, Old, Missing, Yes,
    Before, After, OnOrAfter, OnOrBefore, Within, Together, Onset, Lasting,
    Change, Increase, Decrease, Shift, Containing,
    Treated, Randomized, Enrolled, Planned, Actual, Discontinued, Completed, Died, Alive, Ongoing, ScreenFailure,
    Regardless, Restriction, Overall, Regarding, Those, WhatAbout, Instead, Restore, Correction, NewQuestion, Judgement, Beyond, Greeting, Thanks, Help, Remember,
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
    /// The index of an entry in the vocabulary's shorthands or vague words.
    Shorthand(usize),
    Vague(usize),
    /// Something real that this study lacks, and the sentence that says so.
    Absent(String),
    Filler,
    /// An ordinary word with no part to play.
    English,
    Unknown,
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
    pub cost: u32,
}

impl Meaning {
    pub fn new(sense: Sense, method: Method, cost: u32) -> Self {
        Self { sense, method, cost }
    }
}
