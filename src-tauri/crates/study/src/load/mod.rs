//! Loads each file's tables, and settles which file gives each dataset.

mod parquet;
mod stream;

use std::collections::BTreeMap;

use duckdb::Connection;
use sage_catalog::{Column, Dataset, Documentation, Kind};
use sage_formats::{Encoding, Field, FieldType, FormatError, Schema};

use crate::describe::Descriptions;
use crate::find::{Content, StudyFile};
use crate::work::{Job, Progress};
use crate::{ImportError, Source, sql};

/// A table under a temporary name, until every file has been read.
struct Staged {
    table: String,
    schema: Schema,
    rows: u64,
}

struct Loaded<'a> {
    file: &'a StudyFile,
    source: Source,
    tables: Vec<Staged>,
    warnings: Vec<String>,
}

/// Creates a table for each dataset, and returns what the files say about them.
pub fn tables(
    db: &Connection,
    files: &[StudyFile],
    descriptions: &Descriptions,
    encoding: Option<&'static Encoding>,
    progress: &mut Progress,
    sources: &mut Vec<Source>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Dataset>, ImportError> {
    let mut rivals: BTreeMap<&str, Vec<&StudyFile>> = BTreeMap::new();
    for file in files.iter().filter(|file| file.content != Content::Define) {
        rivals.entry(&file.stem).or_default().push(file);
    }
    let mut rivals: Vec<_> = rivals.into_values().collect();
    rivals.iter_mut().for_each(|files| files.sort_by_key(|file| file.rank));
    let describe = |files: &Vec<&StudyFile>| (format!("Reading {}", files[0].name), files[0].bytes);
    let mut loaded = progress
        .each(db, 0.05..0.6, &rivals, describe, |job, files| load_preferred(job, files, descriptions, encoding))?;
    loaded.sort_by_key(|loaded| loaded.file.rank);

    let mut datasets: BTreeMap<String, (Dataset, &StudyFile)> = BTreeMap::new();
    for Loaded { file, source, tables, warnings: notes } in loaded {
        warnings.extend(notes);
        let has_several = tables.len() > 1;
        let before = datasets.len();
        for staged in tables {
            let member = staged.schema.member.as_deref().filter(|_| has_several);
            let name = member.map_or_else(|| file.stem.clone(), str::to_uppercase);
            match datasets.get(&name) {
                None => {
                    db.execute_batch(&format!("ALTER TABLE {} RENAME TO {}", staged.table, sql::name(&name)))?;
                    datasets.insert(name.clone(), (dataset(name, staged), file));
                }
                Some((_, taken)) if taken.rank == file.rank && !is_copy(db, &staged.table, &name) => {
                    return Err(conflict(&name, taken, file));
                }
                Some((_, taken)) => {
                    db.execute_batch(&format!("DROP TABLE {}", staged.table))?;
                    warnings.push(passed_over(&name, taken, file));
                }
            }
        }
        sources.extend((datasets.len() > before).then_some(source));
    }
    Ok(datasets.into_values().map(|(dataset, _)| dataset).collect())
}

/// Of files with one name, loads the first that holds a dataset.
fn load_preferred<'a>(
    job: &Job,
    rivals: &[&'a StudyFile],
    descriptions: &Descriptions,
    encoding: Option<&'static Encoding>,
) -> Result<Loaded<'a>, ImportError> {
    let (file, others) = (rivals[0], &rivals[1..]);
    let prefix = format!("staged_{}_{}", job.index, others.len());
    let mut warnings = Vec::new();
    let outcome = match file.content {
        Content::Streamed(format) => stream::load(job, file, format, descriptions, encoding, &prefix, &mut warnings),
        _ => parquet::load(job, file, &prefix, &mut warnings).map(|staged| vec![staged]),
    };
    let tables = match outcome {
        Err(ImportError::File { cause: cause @ FormatError::NoDataset(_), .. }) if !file.has_standard_name() => {
            let mut next = match others {
                [] => Loaded { file, source: Source::default(), tables: Vec::new(), warnings: Vec::new() },
                _ => load_preferred(job, others, descriptions, encoding)?,
            };
            next.warnings.push(format!("{} was left out because {cause}.", file.name));
            return Ok(next);
        }
        outcome => outcome?,
    };
    let source = file.source()?;
    // A specification gives no table, and may share its name with one.
    if tables.is_empty() && !others.is_empty() {
        return load_preferred(job, others, descriptions, encoding);
    }
    for other in others {
        if other.rank == file.rank && other.source()?.sha256 != source.sha256 {
            return Err(conflict(&file.stem, file, other));
        }
        warnings.push(passed_over(&file.stem, file, other));
    }
    Ok(Loaded { file, source, tables, warnings })
}

/// Whether two tables hold the same rows. Tables of different shapes cannot be compared, and so are not copies.
fn is_copy(db: &Connection, staged: &str, table: &str) -> bool {
    let table = sql::name(table);
    let differences =
        format!("(FROM {staged} EXCEPT ALL FROM {table}) UNION ALL (FROM {table} EXCEPT ALL FROM {staged})");
    sql::count(db, &format!("SELECT count(*) FROM ({differences})")).is_ok_and(|count| count == 0)
}

fn conflict(dataset: &str, first: &StudyFile, second: &StudyFile) -> ImportError {
    ImportError::Conflict { dataset: dataset.to_owned(), first: first.name.clone(), second: second.name.clone() }
}

fn passed_over(dataset: &str, taken: &StudyFile, other: &StudyFile) -> String {
    format!("{dataset} was taken from {}, and not from {}.", taken.name, other.name)
}

fn dataset(name: String, Staged { schema, rows, .. }: Staged) -> Dataset {
    let column = |Field { name, label, field_type }| {
        let kind = match field_type {
            FieldType::Text => Kind::Text,
            FieldType::Number => Kind::Number,
            FieldType::Date => Kind::Date,
            FieldType::Timestamp => Kind::Timestamp,
            FieldType::Time => Kind::Time,
        };
        // Some writers fill an absent label with the name.
        let label = label.filter(|label| *label != name);
        Column {
            documentation: label.as_ref().map(|_| Documentation::FileLabel),
            name,
            label,
            kind,
            ..Column::default()
        }
    };
    let columns = schema.fields.into_iter().map(column).collect();
    Dataset {
        relation: name.clone(),
        name,
        label: schema.label,
        rows,
        keys: schema.keys,
        columns,
        ..Dataset::default()
    }
}
