//! Results that come already laid out, so that the window and every export set them the same way.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Figure, Row};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Exhibit {
    Table(Grid),
    Figure(Figure),
    /// Paragraphs of plain text, such as a subject's narrative.
    Text {
        title: String,
        paragraphs: Vec<String>,
    },
}

impl Exhibit {
    /// Whether it only draws numbers that its answer's table gives.
    pub fn repeats_table(&self) -> bool {
        matches!(self, Self::Figure(Figure { plot: crate::Plot::Chart(_), .. }))
    }
}

/// A table whose numbers are already rounded and written out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Grid {
    /// Empty where the question is title enough.
    pub title: String,
    pub columns: Vec<GridColumn>,
    pub lines: Vec<GridLine>,
    /// Footnotes: what the cells hold, and the methods.
    pub notes: Vec<String>,
    /// Whether its lines are all of one kind, and may stand in any order.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_sortable: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct GridColumn {
    pub heading: String,
    /// A second line, such as "N = 86".
    pub aside: Option<GridCell>,
    pub is_numeric: bool,
    /// What it stands under, together with its neighbours that have the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub over: Option<Box<GridColumn>>,
    /// Whether its text repeats down runs of lines, and may stand once above each run.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_title: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct GridLine {
    /// How far the first cell is indented: 0, 1 or 2.
    pub depth: u8,
    /// Whether it heads the deeper lines that follow.
    pub is_heading: bool,
    /// One for each column, except that a heading may have only its first.
    pub cells: Vec<GridCell>,
    /// Whether it is of all the lines above together.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_total: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct GridCell {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub opens: Option<Opens>,
    /// Where the text starts with "n/N", what the N leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub denominator_opens: Option<Opens>,
    /// Its place in a sort, where its text would not give that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub rank: Option<f64>,
}

impl GridCell {
    pub fn new(text: impl Into<String>, opens: Option<Opens>) -> Self {
        Self { text: text.into(), opens, ..Self::default() }
    }
}

/// What a click leads to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Opens {
    /// The subjects behind a number: send this as a [`crate::Drill`]'s `row`.
    Subjects(Row),
    /// The rows that this subject was counted for.
    Subject(String),
    /// This subject's profile.
    Profile(String),
}

/// A table or figure of the standard safety review.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StandardOutput {
    /// What to send as a [`crate::Request::Output`].
    pub id: String,
    /// The heading that it is listed under.
    pub section: String,
    pub title: String,
    /// Why this study cannot give it.
    pub lacking: Option<String>,
}
