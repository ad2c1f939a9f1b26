use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Exhibit, Response, StandardOutput, StoredResponse, TrailEntry, TrailFilter, TrailVerdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Pdf,
    Docx,
    Xlsx,
    Html,
    Csv,
    Json,
}

impl ExportFormat {
    pub const ALL: [Self; 6] = [Self::Pdf, Self::Docx, Self::Xlsx, Self::Html, Self::Csv, Self::Json];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Docx => "docx",
            Self::Xlsx => "xlsx",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Json => "json",
        }
    }
}

/// What to export or replay, by its id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Response(String),
    Conversation(String),
}

/// Whose narratives to write.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NarrativesOf {
    /// Deaths, serious events, withdrawals for an event, and potential Hy's law cases.
    Needed,
    /// The subjects behind the answer with this id.
    Answer(String),
    Subjects(Vec<String>),
}

/// One import of a study.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DataCut {
    pub study: String,
    pub id: String,
    pub imported_at: String,
    pub synthetic: bool,
    /// What it does not hold, if it is blinded.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub withheld: Option<Vec<crate::Withheld>>,
    pub sources: Vec<SourceFile>,
    /// Of the cut's own file. `None` for one from an earlier release that has not been opened since.
    pub sha256: Option<String>,
    /// When that hash was recorded, if not by the import.
    pub hashed_at: Option<String>,
    pub is_withdrawn: bool,
    /// Why it cannot be opened.
    pub fault: Option<String>,
}

pub fn notices(is_blinded: bool, is_synthetic: bool) -> Vec<String> {
    let notices = [
        (is_blinded, "Blinded: the arms are withheld from this data cut, so every number is of all arms together."),
        (is_synthetic, "Synthetic data: this study was generated, and describes no real person."),
    ];
    notices.iter().filter(|own| own.0).map(|own| own.1.to_owned()).collect()
}

impl DataCut {
    /// What must lead each page that comes from it.
    pub fn banner(&self) -> String {
        [(self.withheld.is_some(), "Blinded · "), (self.synthetic, "Synthetic data · ")]
            .iter()
            .filter(|own| own.0)
            .map(|own| own.1)
            .collect()
    }

    /// The same in full.
    pub fn notices(&self) -> Vec<String> {
        notices(self.withheld.is_some(), self.synthetic)
    }

    /// What its hash cannot vouch for.
    pub fn late_hash(&self) -> Option<String> {
        let Self { id, hashed_at, .. } = self;
        let at = hashed_at.as_ref()?;
        Some(format!(
            "The hash of data cut {id} was first recorded at {at}, after its import. An earlier change would not show."
        ))
    }
}

/// A backup that was written or restored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Backup {
    pub file: String,
    /// Of the home that it holds.
    pub verdict: TrailVerdict,
    /// Where a restore put what the home held before.
    pub set_aside: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SourceFile {
    pub file: String,
    pub sha256: String,
    pub bytes: u64,
}

/// Who made an export, when and with what.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportStamp {
    pub at: String,
    pub os_user: String,
    pub app_version: String,
}

/// An answer or a conversation with everything that an auditor needs. Every format is written from this.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AnswersExport {
    /// The conversation's title, or `None` for a single response.
    pub conversation: Option<String>,
    pub exported: ExportStamp,
    pub turns: Vec<ExportedTurn>,
    pub data_cuts: Vec<DataCut>,
    /// The outputs of a review pack. Those with nothing `lacking` are its turns, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pack: Vec<StandardOutput>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportedTurn {
    #[serde(flatten)]
    pub stored: StoredResponse,
    /// What SAGE asked before it gave this response, oldest first.
    pub clarifications: Vec<Clarified>,
    /// The exhibits of an answer that was stored without any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laid_out: Vec<Exhibit>,
}

impl ExportedTurn {
    pub fn exhibits(&self) -> &[Exhibit] {
        if self.laid_out.is_empty() { &self.stored.response.exhibits } else { &self.laid_out }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clarified {
    pub question: String,
    pub offered: Vec<String>,
    pub chosen: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrailExport {
    pub exported: ExportStamp,
    pub filter: TrailFilter,
    /// Of the whole trail, whatever the filter.
    pub verdict: TrailVerdict,
    /// Oldest first.
    pub entries: Vec<TrailEntry>,
}

/// What came of making an answer again on the data that it was made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Replay {
    pub response_id: String,
    pub query: String,
    pub outcome: ReplayOutcome,
    /// The outcome and anything that qualifies it, in sentences.
    pub message: String,
    /// The cut that it ran on.
    pub data_cut: Option<String>,
    pub changes: Vec<RowChange>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplayOutcome {
    Identical,
    Different,
    NotRun,
}

/// A conversation's answers, made again on another data cut.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Rerun {
    /// The new conversation that holds the new answers.
    pub conversation_id: String,
    pub data_cut: String,
    /// When that cut was imported.
    pub imported_at: String,
    pub answers: Vec<RerunAnswer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RerunAnswer {
    pub before: Response,
    /// Of type `error` where the other cut cannot answer the question.
    pub after: Response,
    pub changed: bool,
    /// Changed records and counts come first.
    pub changes: Vec<RowChange>,
    /// So many of the last `changes` are only drift.
    pub drifted: usize,
    /// `None` where the subjects behind the answer cannot be told, as for a count in the reviewer's own SQL.
    pub subjects: Option<SubjectChanges>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RowChange {
    /// The row's group or subject. Empty for a result with no groups.
    pub row: String,
    pub kind: RowChangeKind,
    pub cells: Vec<CellChange>,
    /// Given for the first changed groups of a rerun.
    pub subjects: Option<SubjectChanges>,
}

impl SubjectChanges {
    /// A line for each kind that has any.
    pub fn said(&self) -> Vec<String> {
        let lists = [("Came", &self.came), ("Went", &self.went), ("Changed", &self.changed)];
        lists
            .iter()
            .filter(|(_, own)| !own.is_empty())
            .map(|(verb, own)| format!("{verb}: {}", own.join(", ")))
            .collect()
    }
}

impl RowChange {
    pub fn said(&self) -> String {
        let shown = |value: &serde_json::Value| match value {
            serde_json::Value::Null => "missing".to_owned(),
            other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
        };
        let cells = self.cells.iter().map(|cell| match self.kind {
            RowChangeKind::Added => format!("{} {}", cell.column, shown(&cell.after)),
            RowChangeKind::Removed => format!("{} {}", cell.column, shown(&cell.before)),
            RowChangeKind::Changed => format!("{} {} -> {}", cell.column, shown(&cell.before), shown(&cell.after)),
        });
        cells.collect::<Vec<_>>().join(", ")
    }

    /// Whether only its denominator moved, or what is worked out from that.
    pub fn is_drift(&self) -> bool {
        self.kind == RowChangeKind::Changed
            && self.cells.iter().all(|cell| crate::Measure::follows_from_counts(&cell.column))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowChangeKind {
    Added,
    Removed,
    Changed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct CellChange {
    pub column: String,
    pub before: Value,
    pub after: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SubjectChanges {
    pub came: Vec<String>,
    pub went: Vec<String>,
    /// Those who are in both, with other records or values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub changed: Vec<String>,
}
