//! Loads a Parquet file with DuckDB's own reader.

use sage_formats::{Field, FieldType, FormatError, Schema, parquet};

use super::Staged;
use crate::find::StudyFile;
use crate::work::Job;
use crate::{ImportError, sql};

pub(super) fn load(
    job: &Job,
    file: &StudyFile,
    table: &str,
    warnings: &mut Vec<String>,
) -> Result<Staged, ImportError> {
    parquet::check(&file.path).map_err(|cause| file.refuse(cause))?;
    let damaged = |error: duckdb::Error| match error.to_string() {
        // A full disk or a lack of memory is no fault of the file.
        cause if cause.contains("Could not write") || cause.starts_with("Out of Memory") => error.into(),
        cause => file.refuse(FormatError::Damaged(cause.lines().next().unwrap_or_default().to_owned())),
    };
    let path = std::path::absolute(&file.path).map_err(|cause| file.refuse(cause))?;
    let path = sql::literal(&without_wildcards(&path.to_string_lossy()));
    let rows = format!("read_parquet({path}, hive_partitioning = false)");
    let metadata = format!("SELECT key, value FROM parquet_kv_metadata({path}) WHERE value IS NOT NULL");
    let metadata = sql::rows(job.db, &metadata, |row| Ok((row.get(0)?, row.get(1)?))).map_err(damaged)?;
    let mut labels = parquet::labels(&metadata);
    let stored = sql::rows(job.db, &format!("DESCRIBE FROM {rows}"), |row| Ok((row.get(0)?, row.get(1)?)));
    let stored: Vec<(String, String)> = stored.map_err(damaged)?;

    let mut schema = Schema { label: labels.dataset, ..Schema::default() };
    let mut selected = Vec::new();
    for (name, stored_type) in stored {
        if stored_type == "BOOLEAN" {
            warnings.push(format!("In {}, the true and false of column {name} were read as Y and N.", file.name));
        }
        let (field_type, value) = conversion(&sql::name(&name), &stored_type);
        selected.push(format!("{value} AS {}", sql::name(&name)));
        schema.fields.push(Field { label: labels.columns.remove(&name), name, field_type });
    }
    schema.check().map_err(|cause| file.refuse(cause))?;
    job.db
        .execute_batch(&format!("CREATE TABLE {table} AS SELECT {} FROM {rows}", sql::list(selected)))
        .map_err(damaged)?;
    Ok(Staged { table: table.to_owned(), schema, rows: sql::count(job.db, &format!("SELECT count(*) FROM {table}"))? })
}

/// DuckDB takes a path as a pattern.
fn without_wildcards(path: &str) -> String {
    path.replace('[', "[[]").replace('*', "[*]").replace('?', "[?]")
}

fn conversion(column: &str, stored_type: &str) -> (FieldType, String) {
    let family = stored_type.split(['(', ' ', '_']).next().filter(|_| !stored_type.ends_with(']'));
    match family.unwrap_or_default() {
        "DOUBLE" | "FLOAT" => (FieldType::Number, format!("CASE WHEN NOT isnan({column}) THEN {column} END")),
        "DECIMAL" => (FieldType::Number, format!("{column}::DOUBLE")),
        whole if whole.ends_with("INT") || whole.ends_with("INTEGER") => (FieldType::Number, column.to_owned()),
        "DATE" => (FieldType::Date, column.to_owned()),
        // Through the epoch, so that this computer's time zone plays no part.
        "TIMESTAMP" | "TIMESTAMPTZ" => (FieldType::Timestamp, format!("make_timestamp(epoch_us({column}))")),
        "TIME" => (FieldType::Time, format!("{column}::TIME")),
        "BOOLEAN" => (FieldType::Text, format!("CASE {column} WHEN true THEN 'Y' WHEN false THEN 'N' END")),
        _ => (FieldType::Text, format!("CASE WHEN ltrim({column}::VARCHAR) <> '' THEN {column}::VARCHAR END")),
    }
}
