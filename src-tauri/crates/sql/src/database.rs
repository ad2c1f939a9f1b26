//! A data cut opened so that a query can do nothing but read it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use duckdb::arrow::array::Array;
use duckdb::{AccessMode, Config, Connection, Params};
use sage_catalog::repair::PLANNED_ONCE;
use serde::{Deserialize, Serialize};

use crate::table::{Table, cell, distinct_names};
use crate::{ValidatedSql, worker};

/// How often a running query is checked against its limits.
pub(crate) const POLL: Duration = Duration::from_millis(10);
/// An answer's queries run side by side. On fewer rows, sharing one among threads costs more than it saves.
const ROWS_FOR_A_THREAD: usize = 1_000_000;
/// DuckDB keeps a kilobyte or two of every query until the file is closed.
const QUERIES_FOR_AN_OPENING: usize = 1_000;

type Visit<'a> = dyn FnMut(&[String], Vec<serde_json::Value>) -> ControlFlow<()> + 'a;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum RunError {
    #[error("The query took too long and was stopped.")]
    Timeout,
    #[error("The query was cancelled.")]
    Cancelled,
    /// DuckDB's own messages can quote a value from the data.
    #[error("{0}")]
    Failed(String),
}

/// Stops a query from another thread. Clones share one switch.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub rows: usize,
    /// DuckDB's own limit. An isolated query is killed at one and a half times this.
    pub memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(30), rows: 10_000, memory_bytes: 2_000_000_000 }
    }
}

impl Limits {
    pub(crate) fn check(&self, started: Instant, cancel: &Cancel) -> Result<(), RunError> {
        if cancel.is_cancelled() {
            Err(RunError::Cancelled)
        } else if started.elapsed() >= self.time {
            Err(RunError::Timeout)
        } else {
            Ok(())
        }
    }
}

#[derive(Debug)]
pub struct Database {
    /// Only ever cloned, so that queries run side by side and leave nothing behind.
    root: Mutex<Connection>,
    queries: AtomicUsize,
    path: PathBuf,
    limits: Limits,
    worker: Option<PathBuf>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Database, RunError> {
        Database::open_with(path, Limits::default())
    }

    pub fn open_with(path: &Path, limits: Limits) -> Result<Database, RunError> {
        let unopened = |cause: String| RunError::Failed(format!("{} could not be opened: {cause}", path.display()));
        let path = std::path::absolute(path).map_err(|error| unopened(error.to_string()))?;
        let root = locked_down(&path, limits).map_err(|error| unopened(error.to_string()))?;
        Ok(Database { root: Mutex::new(root), queries: AtomicUsize::new(0), path, limits, worker: None })
    }

    /// Runs isolated queries in `program`, which calls [`crate::serve_if_worker`], in place of the current executable.
    pub fn with_worker(self, program: impl Into<PathBuf>) -> Database {
        Database { worker: Some(program.into()), ..self }
    }

    /// Runs a query in this process. For SQL that a plan made, since some SQL cannot be interrupted.
    pub fn run(&self, sql: &ValidatedSql, cancel: &Cancel) -> Result<Table, RunError> {
        let rows = sql.most_rows().unwrap_or(self.limits.rows);
        self.watched(cancel, |connection| fetch(connection, PLANNED_ONCE, [sql.text()], rows))
    }

    /// Runs a query in a child process, which is killed on a timeout, a cancel or runaway memory.
    pub fn run_isolated(&self, sql: &ValidatedSql, cancel: &Cancel) -> Result<Table, RunError> {
        let limits = Limits { rows: sql.most_rows().unwrap_or(self.limits.rows), ..self.limits };
        worker::run(self.worker.as_deref(), &self.path, sql.text(), limits, cancel)
    }

    fn connection(&self) -> duckdb::Result<Connection> {
        let mut root = self.root.lock().unwrap_or_else(PoisonError::into_inner);
        if self.queries.fetch_add(1, Ordering::Relaxed) % QUERIES_FOR_AN_OPENING == QUERIES_FOR_AN_OPENING - 1
            && let Ok(fresh) = locked_down(&self.path, self.limits)
        {
            *root = fresh;
        }
        root.try_clone()
    }

    /// Hands over each row of a plan's query as it comes, with its columns' names, however many there are.
    pub fn stream(&self, sql: &ValidatedSql, cancel: &Cancel, visit: &mut Visit) -> Result<(), RunError> {
        self.watched(cancel, |connection| each_row(connection, sql.text(), [], visit).map(drop))
    }

    pub(crate) fn execute(&self, sql: &str, cancel: &Cancel) -> Result<Table, RunError> {
        self.watched(cancel, |connection| fetch(connection, sql, [], self.limits.rows))
    }

    fn watched<T>(
        &self,
        cancel: &Cancel,
        work: impl FnOnce(&Connection) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        let started = Instant::now();
        let check = || self.limits.check(started, cancel);
        check()?;
        let connection = self.connection().map_err(failure)?;
        let interrupt = connection.interrupt_handle();
        let result = thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                // An interrupt that lands between two of DuckDB's phases is forgotten, so keep sending it.
                while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if check().is_err() {
                        interrupt.interrupt();
                    }
                }
            });
            work(&connection)
        });
        // An interrupted stream can look like one that ended, so no result counts once a limit has passed.
        check().and(result)
    }
}

/// The order matters: each of the last three settings forbids changing some before it.
fn locked_down(path: &Path, limits: Limits) -> duckdb::Result<Connection> {
    let connection = Connection::open_with_flags(path, Config::default().access_mode(AccessMode::ReadOnly)?)?;
    let largest: usize =
        connection.query_row("SELECT coalesce(max(estimated_size), 0) FROM duckdb_tables()", [], |row| row.get(0))?;
    let threads = (largest / ROWS_FOR_A_THREAD + 1).min(thread::available_parallelism().map_or(1, usize::from));
    let needless = if largest < ROWS_FOR_A_THREAD { "compressed_materialization,common_subplan" } else { "" };
    connection.execute_batch(&format!(
        "SET threads = {threads};
         SET disabled_optimizers = '{needless}';
         SET autoinstall_known_extensions = false;
         SET autoload_known_extensions = false;
         SET allow_community_extensions = false;
         SET allow_persistent_secrets = false;
         SET memory_limit = '{}B';
         SET GLOBAL max_execution_time = {};
         SET temp_directory = '';
         SET enable_external_access = false;
         SET disabled_filesystems = 'LocalFileSystem';
         SET lock_configuration = true;",
        limits.memory_bytes,
        (limits.time + POLL).as_millis(),
    ))?;
    Ok(connection)
}

fn fetch(connection: &Connection, sql: &str, given: impl Params, max_rows: usize) -> Result<Table, RunError> {
    let (mut rows, mut truncated) = (Vec::new(), false);
    let columns = each_row(connection, sql, given, &mut |_, row| {
        truncated = rows.len() == max_rows;
        rows.extend((!truncated).then_some(row));
        if truncated { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(Table { columns, rows, truncated })
}

/// Gives the columns' names. Rows after a break are never made.
fn each_row(
    connection: &Connection,
    sql: &str,
    given: impl Params,
    visit: &mut Visit,
) -> Result<Vec<String>, RunError> {
    let mut statement = connection.prepare(sql).map_err(failure)?;
    // The iterator panics on a failure part-way, so batches are taken with `step`.
    let _ = statement.stream_arrow(given).map_err(failure)?;
    let columns = distinct_names(&statement.column_names());
    while let Some(batch) = statement.step().map_err(failure)? {
        for row in 0..batch.len() {
            let cells = batch.columns().iter().map(|column| cell(column, row)).collect::<Result<_, _>>()?;
            if visit(&columns, cells).is_break() {
                return Ok(columns);
            }
        }
    }
    Ok(columns)
}

pub(crate) fn out_of_memory() -> RunError {
    RunError::Failed("The query needed too much memory and was stopped.".to_owned())
}

fn failure(error: duckdb::Error) -> RunError {
    let message = error.to_string();
    if message.contains("Out of Memory Error") {
        return out_of_memory();
    }
    RunError::Failed(message.split("\n\nLINE ").next().unwrap_or_default().trim().to_owned())
}

#[cfg(test)]
mod tests;
