//! A sponsor's description of a study's datasets, from define.xml or a specification. Names are in upper case.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metadata {
    pub datasets: BTreeMap<String, DatasetDescription>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct DatasetDescription {
    pub label: Option<String>,
    pub keys: Vec<String>,
    pub variables: BTreeMap<String, VariableDescription>,
    /// Value-level metadata.
    pub values: Vec<ValueDescription>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct VariableDescription {
    pub label: Option<String>,
    /// `None` where no type is given.
    pub is_numeric: Option<bool>,
    pub codes: Vec<Code>,
    /// The dictionary that it is coded in, and its version: "MedDRA 26.1".
    pub dictionary: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Code {
    pub code: String,
    pub decode: Option<String>,
}

/// What `variable` means in the rows where `selector` equals `selected`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ValueDescription {
    pub variable: String,
    pub selector: String,
    pub selected: String,
    pub description: VariableDescription,
}

/// Whether a type, as define.xml or a specification spells it, is numeric.
pub(crate) fn is_numeric(data_type: &str) -> Option<bool> {
    match data_type.trim().to_ascii_lowercase().as_str() {
        "integer" | "float" | "double" | "decimal" | "num" | "numeric" | "number" | "n" => Some(true),
        "text" | "string" | "char" | "character" | "c" => Some(false),
        _ => None,
    }
}
