//! Appends a reader's batches to tables.

use duckdb::Appender;
use duckdb::arrow::array::RecordBatch;
use sage_formats::{Encoding, FieldType, Format, Schema, Sink, Stop};

use super::Staged;
use crate::describe::Descriptions;
use crate::find::StudyFile;
use crate::work::Job;
use crate::{ImportError, sql};

struct Loader<'a> {
    job: &'a Job<'a>,
    file: &'a StudyFile,
    descriptions: &'a Descriptions,
    prefix: &'a str,
    tables: Vec<Staged>,
    appender: Option<Appender<'a>>,
    warnings: Vec<String>,
    failure: Option<ImportError>,
}

pub(super) fn load(
    job: &Job,
    file: &StudyFile,
    format: Format,
    descriptions: &Descriptions,
    encoding: Option<&'static Encoding>,
    prefix: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<Staged>, ImportError> {
    // Within one transaction, full row groups go straight to the file and not through the log.
    let transaction = job.db.unchecked_transaction()?;
    let mut loader = Loader {
        job,
        file,
        descriptions,
        prefix,
        tables: Vec::new(),
        appender: None,
        warnings: Vec::new(),
        failure: None,
    };
    let outcome = sage_formats::read(&file.path, format, encoding, &mut loader);
    outcome.map_err(|cause| loader.failure.take().unwrap_or_else(|| file.refuse(cause)))?;
    loader.finish_table()?;
    transaction.commit()?;
    warnings.extend(loader.warnings.iter().map(|warning| format!("In {}, {warning}.", file.name)));
    Ok(loader.tables)
}

impl Loader<'_> {
    fn finish_table(&mut self) -> duckdb::Result<()> {
        self.appender.take().map_or(Ok(()), |mut appender| appender.flush())
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), ImportError>) -> Result<(), Stop> {
        step(self).map_err(|failure| {
            self.failure = Some(failure);
            Stop
        })
    }
}

impl Sink for Loader<'_> {
    fn begin(&mut self, schema: Schema) -> Result<(), Stop> {
        self.attempt(|loader| {
            loader.finish_table()?;
            let table = format!("{}_{}", loader.prefix, loader.tables.len());
            let columns = schema.fields.iter().map(|field| {
                let sql_type = match field.field_type {
                    FieldType::Text => "VARCHAR",
                    FieldType::Number => "DOUBLE",
                    FieldType::Date => "DATE",
                    FieldType::Timestamp => "TIMESTAMP",
                    FieldType::Time => "TIME",
                };
                format!("{} {sql_type}", sql::name(&field.name))
            });
            loader.job.db.execute_batch(&format!("CREATE TABLE {table} ({})", sql::list(columns)))?;
            loader.appender = Some(loader.job.db.appender(&table)?);
            loader.tables.push(Staged { table, schema, rows: 0 });
            Ok(())
        })
    }

    fn rows(&mut self, batch: RecordBatch) -> Result<(), Stop> {
        self.attempt(|loader| {
            if let (Some(appender), Some(table)) = (&mut loader.appender, loader.tables.last_mut()) {
                table.rows += batch.num_rows() as u64;
                appender.append_record_batch(batch)?;
            }
            Ok(())
        })
    }

    fn progress(&mut self, done: f64) -> Result<(), Stop> {
        self.attempt(|loader| loader.job.advance(done))
    }

    fn is_numeric(&self, member: Option<&str>, column: &str) -> Option<bool> {
        self.descriptions.is_numeric(&[&member.unwrap_or_default().to_uppercase(), &self.file.stem], column)
    }

    fn restart(&mut self) -> Result<(), Stop> {
        self.attempt(|loader| {
            loader.finish_table()?;
            for Staged { table, .. } in loader.tables.drain(..) {
                loader.job.db.execute_batch(&format!("DROP TABLE {table}"))?;
            }
            Ok(())
        })
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
