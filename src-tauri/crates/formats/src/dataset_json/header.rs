//! A Dataset-JSON file's description of itself.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::table::Output;
use crate::text::non_blank;
use crate::{Field, FieldType, FormatError, Schema, sas};

/// Version 1.0's first column, which numbers the rows and is no part of the dataset.
const ROW_NUMBER: &str = "ITEMGROUPDATASEQ";

/// Version 1.1 describes its dataset at the top. Version 1.0 nests the same under `clinicalData` or `referenceData`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub records: Option<u64>,
    label: Option<String>,
    #[serde(alias = "items")]
    columns: Option<serde_json::Value>,
    clinical_data: Option<Groups>,
    reference_data: Option<Groups>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Groups {
    #[serde(default)]
    item_group_data: BTreeMap<String, Header>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Column {
    name: String,
    label: Option<String>,
    #[serde(alias = "type")]
    data_type: String,
    target_data_type: Option<String>,
    display_format: Option<String>,
    key_sequence: Option<u32>,
}

pub struct Dataset {
    pub records: Option<u64>,
    label: Option<String>,
    columns: Vec<Column>,
}

pub fn not_dataset_json() -> FormatError {
    FormatError::NoDataset("it is JSON, but not Dataset-JSON".into())
}

impl Header {
    pub fn into_dataset(self) -> Result<Dataset, FormatError> {
        let sections = self.clinical_data.into_iter().chain(self.reference_data);
        let mut groups = sections.flat_map(|section| section.item_group_data.into_values());
        match (groups.next(), groups.next(), self.columns) {
            (Some(_), Some(_), _) => Err(FormatError::Ambiguous("it holds several datasets. Save one a file".into())),
            (Some(group), None, _) => group.into_dataset(),
            (None, _, Some(columns)) => match serde_json::from_value(columns) {
                Ok(columns) => Ok(Dataset { records: self.records, label: self.label, columns }),
                Err(error) if self.records.is_some() => Err(FormatError::Damaged(format!("in its columns, {error}"))),
                Err(_) => Err(not_dataset_json()),
            },
            (None, _, None) if self.records.is_some() => Err(FormatError::Damaged("it describes no columns".into())),
            (None, _, None) => Err(not_dataset_json()),
        }
    }
}

impl Dataset {
    pub fn row_number_columns(&self) -> usize {
        usize::from(self.columns.first().is_some_and(|column| column.name == ROW_NUMBER))
    }

    pub fn schema(&self, output: &Output) -> Schema {
        let columns = &self.columns[self.row_number_columns()..];
        let mut keys: Vec<_> = columns.iter().filter(|column| column.key_sequence.is_some()).collect();
        keys.sort_by_key(|column| column.key_sequence);
        Schema {
            member: None,
            label: self.label.as_deref().and_then(non_blank),
            fields: columns.iter().map(|column| column.field(output)).collect(),
            keys: keys.into_iter().map(|column| column.name.clone()).collect(),
        }
    }
}

impl Column {
    fn field(&self, output: &Output) -> Field {
        let label = self.label.as_deref().and_then(non_blank);
        // A date with no target type is an SDTM date, which may be partial and so stays text.
        let (marked, stored) = match (self.data_type.to_ascii_lowercase().as_str(), self.target_data_type.is_some()) {
            ("integer" | "float" | "double" | "decimal", _) => {
                let format = self.display_format.as_deref().unwrap_or_default();
                (sas::number_type(&self.name, label.as_deref(), format), FieldType::Number)
            }
            ("date", true) => (FieldType::Date, FieldType::Text),
            ("datetime", true) => (FieldType::Timestamp, FieldType::Text),
            ("time", true) => (FieldType::Time, FieldType::Text),
            _ => (FieldType::Text, FieldType::Text),
        };
        Field { name: self.name.clone(), label, field_type: output.fit(&self.name, marked, stored) }
    }
}
