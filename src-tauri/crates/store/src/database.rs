//! Opening the file, its format version, and transactions.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};
use sage_api::TrailKind;

use crate::chain::About;
use crate::error::{Attempt, Failure, StoreError};
use crate::witness::{self, Witness};

pub const FILE_NAME: &str = "sage.sqlite";
/// The step at index n takes a store from format n to n + 1. A released step is never edited.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
const FORMAT: u32 = MIGRATIONS.len() as u32;
const WAIT_FOR_OTHER_WRITERS: Duration = Duration::from_secs(15);

#[derive(Debug)]
pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    pub(crate) witness: Witness,
    pub(crate) os_user: String,
}

impl Store {
    /// Opens the store in the SAGE home, creating both if need be.
    pub fn open(home: &Path) -> Result<Self, StoreError> {
        let path = home.join(FILE_NAME);
        let witness = Witness::in_folder(home);
        let prepare = || {
            std::fs::create_dir_all(home)?;
            // SQLite fails at once, without waiting, when two processes switch a new file to WAL together.
            let mut one_at_a_time = witness.lock()?;
            let mut connection = connect(&path)?;
            migrate(&mut connection, &path)?;
            witness::begin(&mut one_at_a_time, &connection)?;
            Ok(connection)
        };
        let connection = prepare().map_err(|failure: Failure| failure.opening(&path))?;
        // From the OS and not from a variable, which anyone can set. A container's user may have no name.
        let os_user = whoami::username().unwrap_or_else(|_| "unknown".into());
        Ok(Self { path, connection: Mutex::new(connection), witness, os_user })
    }

    /// The name that this process's entries are recorded under.
    pub fn os_user(&self) -> &str {
        &self.os_user
    }

    /// Sees one moment's state, whatever other writers do meanwhile.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Attempt<T>) -> Result<T, StoreError> {
        self.snapshot(&mut self.connection(), work)
    }

    /// As [`Self::read`], on a connection of its own so that long work holds up no question.
    pub(crate) fn read_apart<T>(&self, work: impl FnOnce(&Connection) -> Attempt<T>) -> Result<T, StoreError> {
        self.snapshot(&mut connect(&self.path).map_err(|failure| failure.opening(&self.path))?, work)
    }

    /// Rewrites the file, so that no value which was replaced is left in its free pages or its log.
    pub fn purge(&self) -> Result<(), StoreError> {
        let connection = self.connection();
        let purged = connection
            .execute_batch("VACUUM")
            .and_then(|()| connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(())));
        purged.map_err(|error| Failure::from(error).writing(&self.path))
    }

    /// Copies one moment's state into a folder, as a store of its own.
    pub fn copy_to(&self, folder: &Path) -> Result<(), StoreError> {
        let path = folder.join(FILE_NAME);
        let copy = || {
            // First, so that it can only lag behind the copied trail.
            self.witness.copy_to(folder)?;
            let name = path.to_str().ok_or_else(|| Failure::invalid("The home's path is not valid text."))?;
            Ok(connect(&self.path)?.execute("VACUUM INTO ?", [name]).map(drop)?)
        };
        copy().map_err(|failure: Failure| failure.writing(&path))
    }

    /// Saves all of the work or none of it.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Attempt<T>) -> Result<T, StoreError> {
        let mut connection = self.connection();
        let attempt = || {
            let is_unwitnessed = self.witness.read()?.is_none();
            // Taking the write lock first keeps two writers from chaining to the same entry.
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            format_of(&transaction, &self.path)?;
            if is_unwitnessed {
                let details =
                    serde_json::json!({ "found": "sage.head was missing or unreadable, and was written anew" });
                self.chain(&transaction, TrailKind::Witness, About::default(), details)?;
            }
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        let result = attempt().map_err(|failure: Failure| failure.writing(&self.path))?;
        // The change is saved, so it must not be reported as lost. A witness that lags catches up at the next write.
        let _ = self.witness.advance(&connection);
        Ok(result)
    }

    fn snapshot<T>(
        &self,
        connection: &mut Connection,
        work: impl FnOnce(&Connection) -> Attempt<T>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            let transaction = connection.transaction()?;
            format_of(&transaction, &self.path)?;
            work(&transaction)
        };
        attempt().map_err(|failure| failure.reading(&self.path))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back as it unwinds, which leaves the connection sound.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn connect(path: &Path) -> Attempt<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_OTHER_WRITERS)?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")?;
    Ok(connection)
}

/// Checked in every transaction, as a newer SAGE may upgrade the file while this one has it open.
fn format_of(connection: &Connection, path: &Path) -> Attempt<u32> {
    let found = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    if found > FORMAT {
        return Err(StoreError::NewerFormat { path: path.to_owned(), found, supported: FORMAT }.into());
    }
    Ok(found)
}

fn migrate(connection: &mut Connection, path: &Path) -> Attempt<()> {
    let found = format_of(connection, path)?;
    connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()))?;
    if found < FORMAT {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for step in &MIGRATIONS[found as usize..] {
            transaction.execute_batch(step)?;
        }
        transaction.execute_batch(&format!("PRAGMA user_version = {FORMAT}"))?;
        transaction.commit()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use sage_api::{Request, Response};

    use super::*;
    use crate::Turn;

    fn record(store: &Store, answer: String) -> Result<(), StoreError> {
        let response = &Response { response_id: "r".into(), answer: Some(answer), ..Response::default() };
        let (request, memory) = (&Request::Ask("How many?".into()), &serde_json::Value::Null);
        store.record_turn(&Turn { conversation_id: "c", study: "s", data_cut: "1", request, response, memory })
    }

    #[test]
    fn a_full_disk_is_named_and_saves_no_part_of_the_turn() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        let limit_pages =
            |pages: u32| store.connection().query_row(&format!("PRAGMA max_page_count = {pages}"), [], |_| Ok(()));
        limit_pages(1).unwrap();

        let message = record(&store, "long ".repeat(20_000)).unwrap_err().to_string();
        assert!(message.contains("the disk is full") && message.contains(FILE_NAME), "{message}");
        assert_eq!(store.response("r").unwrap(), None);
        assert!(store.conversation("c").unwrap().is_none());

        limit_pages(100_000).unwrap();
        record(&store, "long ".repeat(20_000)).unwrap();
        let verdict = store.verify_trail().unwrap();
        assert_eq!((verdict.entries, verdict.fault), (1, None));
    }

    #[test]
    fn a_lock_that_is_never_released_is_named() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        store.connection().busy_timeout(Duration::ZERO).unwrap();
        let other = Connection::open(&store.path).unwrap();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();

        let message = record(&store, "3".into()).unwrap_err().to_string();
        assert!(message.contains("another program") && message.contains("Nothing was saved"), "{message}");
    }
}
