use serde::{Deserialize, Serialize};

use crate::Role;
use crate::values::yes_or_no;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Column {
    pub name: String,
    pub label: Option<String>,
    /// The study's label, where the reviewer gave another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_label: Option<String>,
    pub kind: Kind,
    /// Where the label came from. `None` for a column that nothing describes.
    pub documentation: Option<Documentation>,
    /// A role that the reviewer set, which wins over the column's name.
    pub role: Option<Role>,
    /// A role that a survey gave it for its values, where no column has that role by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred_role: Option<Role>,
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
    /// The dictionary that the sponsor says it is coded in, with its version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dictionary: Option<String>,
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

    /// Whether the column holds only yes and no, in words.
    pub fn is_flag(&self) -> bool {
        let is_yes_or_no = |text: &str| yes_or_no(text).is_some() && text.parse::<f64>().is_err();
        self.kind == Kind::Text && !self.values.is_empty() && self.texts().all(is_yes_or_no)
    }

    /// How this column writes "yes".
    pub fn yes(&self) -> &str {
        let is_yes = |text: &&str| yes_or_no(text) == Some(true);
        self.texts().find(is_yes).unwrap_or(if self.kind == Kind::Number { "1" } else { "Y" })
    }

    /// Whether `values` lists every one.
    pub fn is_listed(&self) -> bool {
        self.values.len() as u64 == self.distinct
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
