//! A query's result as JSON values.

use std::collections::HashSet;

use duckdb::arrow::array::{Array, AsArray};
use duckdb::arrow::datatypes::{DataType, Float64Type, TimeUnit, TimestampMicrosecondType};
use duckdb::arrow::util::display::{ArrayFormatter, FormatOptions};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::RunError;

/// Numbers are JSON numbers (NaN and infinity are null), dates and times are ISO 8601 text, and lists are arrays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Distinct names: a repeat of `AGE` becomes `AGE_1`.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// Whether the query had more rows than the limit.
    pub truncated: bool,
}

pub(crate) fn distinct_names(names: &[String]) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for name in names {
        let mut candidates = (1..).map(|copy| format!("{name}_{copy}"));
        let renamed = if seen.insert(name) { None } else { candidates.find(|free| taken.insert(free.clone())) };
        distinct.push(renamed.unwrap_or_else(|| name.clone()));
    }
    distinct
}

pub(crate) fn cell(column: &dyn Array, row: usize) -> Result<Value, RunError> {
    if column.is_null(row) {
        return Ok(Value::Null);
    }
    Ok(match column.data_type() {
        DataType::Null => Value::Null,
        DataType::Boolean => column.as_boolean().value(row).into(),
        DataType::Float64 => column.as_primitive::<Float64Type>().value(row).into(),
        DataType::Utf8 => column.as_string::<i32>().value(row).into(),
        DataType::List(_) => list(&column.as_list::<i32>().value(row))?,
        DataType::LargeList(_) => list(&column.as_list::<i64>().value(row))?,
        DataType::FixedSizeList(..) => list(&column.as_fixed_size_list().value(row))?,
        DataType::Map(..) => list(&column.as_map().value(row))?,
        DataType::Struct(fields) => {
            let members = fields.iter().zip(column.as_struct().columns());
            let members = members.map(|(field, member)| Ok((field.name().clone(), cell(member, row)?)));
            Value::Object(members.collect::<Result<_, RunError>>()?)
        }
        DataType::Timestamp(TimeUnit::Microsecond, Some(_)) => {
            let utc = column.as_primitive::<TimestampMicrosecondType>().value_as_datetime(row);
            utc.map(|utc| utc.and_utc().to_rfc3339()).into()
        }
        // Arrow cannot write the dates `infinity` and `-infinity`.
        DataType::Date32 | DataType::Timestamp(..) => text(column, row).ok().into(),
        kind if kind.is_numeric() => number(&text(column, row)?),
        _ => text(column, row)?.into(),
    })
}

fn list(items: &dyn Array) -> Result<Value, RunError> {
    (0..items.len()).map(|index| cell(items, index)).collect()
}

fn text(column: &dyn Array, row: usize) -> Result<String, RunError> {
    ArrayFormatter::try_new(column, &FormatOptions::new())
        .and_then(|formatter| formatter.value(row).try_to_string())
        .map_err(|error| RunError::Failed(format!("A value in the result could not be read: {error}")))
}

/// Exact where 64 bits hold it, else the nearest double.
fn number(digits: &str) -> Value {
    let signed = digits.parse::<i64>().map(Value::from);
    let whole = signed.or_else(|_| digits.parse::<u64>().map(Value::from));
    whole.unwrap_or_else(|_| digits.parse::<f64>().ok().into())
}
