use serde::{Deserialize, Serialize};

use crate::Role;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    pub name: String,
    pub label: Option<String>,
    pub kind: Kind,
    /// Where the label came from. `None` for a column that nothing describes.
    pub documentation: Option<Documentation>,
    /// A role that the reviewer set, which wins over the column's name.
    pub role: Option<Role>,
    /// Rows that hold a value.
    pub filled: u64,
    pub distinct: u64,
    /// Values by falling frequency. Complete when its length equals `distinct`, and empty for a column with too many.
    /// Numbers are written in their shortest form: `3`, not `3.0`.
    pub values: Vec<ValueCount>,
    /// The lowest and highest value of a numeric column.
    pub range: Option<(f64, f64)>,
    pub code_list: Vec<Code>,
    /// The SUPP-- dataset that this column was joined from.
    pub supplement: Option<String>,
}

impl Column {
    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    /// The label, or the name where there is none.
    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|value| value.value.as_str())
    }

    /// Whether the column holds only yes and no.
    pub fn is_flag(&self) -> bool {
        let is_yes_or_no =
            |text: &str| ["Y", "N", "YES", "NO", "TRUE", "FALSE"].iter().any(|flag| flag.eq_ignore_ascii_case(text));
        self.kind == Kind::Text && !self.values.is_empty() && self.texts().all(is_yes_or_no)
    }

    /// How this column writes "yes".
    pub fn yes(&self) -> &str {
        let is_yes = |text: &&str| ["Y", "YES", "TRUE", "1"].iter().any(|flag| flag.eq_ignore_ascii_case(text));
        self.texts().find(is_yes).unwrap_or(if self.kind == Kind::Number { "1" } else { "Y" })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Text,
    Number,
    Date,
    Timestamp,
    Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Documentation {
    Reviewer,
    Define,
    Specification,
    FileLabel,
    Standard,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ValueCount {
    pub value: String,
    pub rows: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub code: String,
    pub decode: Option<String>,
}

/// Whether a coded term or class only says that the record was not coded.
pub fn is_uncoded(term: &str) -> bool {
    ["UNCODED", "NOT CODED"].iter().any(|mark| term.eq_ignore_ascii_case(mark))
}
