//! Watching a running trial: what is withheld, what changed, and who has been looked at.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CellChange, ReviewStatus};

/// What a blinded data cut does not hold: a whole dataset, a column of it, or the rows of one of its parameters.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Withheld {
    pub dataset: String,
    pub column: Option<String>,
    pub parameter: Option<String>,
    pub why: String,
}

impl Withheld {
    /// `ADSL.TRT01A`, `ADLB:CONC` or `PC`.
    pub fn name(&self) -> String {
        let part =
            |mark: char, part: &Option<String>| part.as_ref().map(|part| format!("{mark}{part}")).unwrap_or_default();
        format!("{}{}{}", self.dataset, part('.', &self.column), part(':', &self.parameter))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Blinding {
    /// Blinded if the study is, or if its arms are dummies.
    #[default]
    AsBefore,
    /// With the names of what to withhold besides what SAGE finds.
    Blinded(Vec<String>),
    Unblinded,
}

/// Every difference between two data cuts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct CutChanges {
    pub study: String,
    pub earlier_cut: String,
    pub data_cut: String,
    pub blinded: bool,
    /// Gravest first.
    pub highlights: Vec<Highlight>,
    pub datasets: Vec<DatasetChanges>,
    pub records: Vec<RecordChange>,
}

impl CutChanges {
    /// With only the first records that are of this dataset and hold every word.
    pub fn narrowed(&self, dataset: Option<&str>, words: &str, most: usize) -> Self {
        let words = words.to_lowercase();
        let fits = |own: &&RecordChange| {
            let text = || {
                format!("{} {} {}", own.subject.as_deref().unwrap_or_default(), own.change.title(), own.said())
                    .to_lowercase()
            };
            dataset.is_none_or(|name| name == own.dataset) && words.split_whitespace().all(|word| text().contains(word))
        };
        let Self { study, earlier_cut, data_cut, blinded, highlights, datasets, records } = self;
        let (study, earlier_cut, data_cut) = (study.clone(), earlier_cut.clone(), data_cut.clone());
        let records = records.iter().filter(fits).take(most).cloned().collect();
        Self {
            study,
            earlier_cut,
            data_cut,
            blinded: *blinded,
            highlights: highlights.clone(),
            datasets: datasets.clone(),
            records,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DatasetChanges {
    pub dataset: String,
    pub matched_by: String,
    pub new: u64,
    pub changed: u64,
    pub gone: u64,
    /// Columns that only one of the cuts has, and the like.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RecordChange {
    pub dataset: String,
    #[serde(rename = "USUBJID")]
    pub subject: Option<String>,
    pub change: Change,
    /// Its term or test.
    pub name: Option<String>,
    pub day: Option<f64>,
    /// What else tells it from the subject's other records: its visit, date and result.
    pub about: String,
    /// Of a changed record.
    pub cells: Vec<CellChange>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Changed,
    New,
    Gone,
}

impl Change {
    pub fn title(self) -> &'static str {
        match self {
            Self::Changed => "Changed",
            Self::New => "New",
            Self::Gone => "Gone",
        }
    }
}

impl RecordChange {
    pub fn said(&self) -> String {
        self.said_with(&|column| column)
    }

    /// `title` gives the words for a column's name.
    pub fn said_with<'a>(&'a self, title: &dyn Fn(&'a str) -> &'a str) -> String {
        let shown = |value: &serde_json::Value| value.as_str().unwrap_or("blank").to_owned();
        let cells: Vec<_> = self
            .cells
            .iter()
            .map(|cell| format!("{} {} → {}", title(&cell.column), shown(&cell.before), shown(&cell.after)))
            .collect();
        let record: Vec<_> =
            self.name.iter().chain([&self.about]).filter(|own| !own.is_empty()).map(String::as_str).collect();
        [record.join(", "), cells.join("; ")].into_iter().filter(|own| !own.is_empty()).collect::<Vec<_>>().join(": ")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Highlight {
    pub matter: Matter,
    #[serde(rename = "USUBJID")]
    pub subject: String,
    pub text: String,
}

/// Gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Matter {
    Death,
    SeriousEvent,
    Withdrawal,
    LabOutlier,
}

impl Matter {
    pub fn title(self) -> &'static str {
        match self {
            Self::Death => "Death",
            Self::SeriousEvent => "New or upgraded serious event",
            Self::Withdrawal => "Withdrawal",
            Self::LabOutlier => "New lab outlier",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SubjectMark {
    #[serde(rename = "USUBJID")]
    pub subject: String,
    pub status: ReviewStatus,
    pub note: String,
    pub by: String,
    /// UTC, as RFC 3339.
    pub at: String,
    /// The cut that was looked at.
    pub data_cut: String,
    /// Whether it came in a hand-over file, so that `by` and `at` are only what that file says.
    #[serde(default)]
    pub is_handed_over: bool,
}

/// Where the review of one subject stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct WorkItem {
    #[serde(rename = "USUBJID")]
    pub subject: String,
    /// Queried while any query is open.
    pub status: Option<ReviewStatus>,
    /// Whether the subject's records differ from those that the last mark was made on.
    pub changed_since_review: bool,
    /// Oldest first.
    pub marks: Vec<SubjectMark>,
}

impl WorkItem {
    /// A review made here closes every earlier query. One that was handed over closes only its author's.
    pub fn open_queries(&self) -> impl Iterator<Item = &SubjectMark> {
        let is_open = |(place, query): &(usize, &SubjectMark)| {
            let closes = |later: &SubjectMark| {
                later.status == ReviewStatus::Reviewed
                    && (!later.is_handed_over || query.is_handed_over && later.by == query.by)
            };
            query.status == ReviewStatus::Queried && !self.marks[*place..].iter().any(closes)
        };
        self.marks.iter().enumerate().filter(is_open).map(|(_, query)| query)
    }

    pub fn standing(&self) -> &'static str {
        match (self.status, self.changed_since_review) {
            (None, _) => "Not reviewed",
            (Some(ReviewStatus::Reviewed), false) => "Reviewed",
            (Some(ReviewStatus::Reviewed), true) => "Changed since review",
            (Some(ReviewStatus::Queried), false) => "Queried",
            (Some(ReviewStatus::Queried), true) => "Queried, and changed since",
        }
    }
}

/// A monitor's table to export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Monitored {
    /// Since this data cut, or the one before.
    Changes(Option<String>),
    OpenQueries,
    /// By the conversation that holds its answers.
    Rerun(String),
}

/// What came of taking in a colleague's hand-over file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TakenOver {
    pub study: String,
    pub from: String,
    /// What was added, and what was left as it was, a sentence each.
    pub said: Vec<String>,
}
