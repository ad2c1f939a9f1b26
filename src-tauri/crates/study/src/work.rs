//! Runs an import's jobs on several cores, while the calling thread reports progress and can cancel them.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use duckdb::Connection;

use crate::ImportError;

/// Each worker buffers a row group, so this bounds memory.
const MOST_WORKERS: usize = 4;
const HEARTBEAT: Duration = Duration::from_millis(100);

pub fn workers() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS)
}

pub struct Progress<'a> {
    listener: &'a mut dyn FnMut(&str, f64) -> ControlFlow<()>,
    reached: f64,
}

/// One item's turn on a worker.
pub struct Job<'a> {
    pub db: &'a Connection,
    pub index: usize,
    stopped: &'a AtomicBool,
    report: &'a dyn Fn(f64),
}

impl Job<'_> {
    /// Notes the share of this job that is done, and fails if the import has been stopped.
    pub fn advance(&self, done: f64) -> Result<(), ImportError> {
        (self.report)(done.clamp(0.0, 1.0));
        if self.stopped.load(Relaxed) { Err(ImportError::Cancelled) } else { Ok(()) }
    }
}

enum Message<R> {
    Advanced(usize, f64),
    Finished(usize, Result<R, ImportError>),
}

impl<'a> Progress<'a> {
    pub fn new(listener: &'a mut dyn FnMut(&str, f64) -> ControlFlow<()>) -> Self {
        Self { listener, reached: 0.0 }
    }

    pub fn report(&mut self, doing: &str, done: f64) -> Result<(), ImportError> {
        self.reached = self.reached.max(done);
        if (self.listener)(doing, self.reached).is_break() { Err(ImportError::Cancelled) } else { Ok(()) }
    }

    /// Runs `run` on every item, heaviest first, and gives the results in the items' order. `describe` gives what to
    /// show while an item is worked on, and its weight. The first failure stops the rest.
    pub fn each<T: Sync, R: Send>(
        &mut self,
        db: &Connection,
        span: Range<f64>,
        items: &[T],
        describe: impl Fn(&T) -> (String, u64),
        run: impl Fn(&Job, &T) -> Result<R, ImportError> + Sync,
    ) -> Result<Vec<R>, ImportError> {
        let (titles, weights): (Vec<_>, Vec<_>) = items.iter().map(describe).unzip();
        let mut order: Vec<_> = (0..items.len()).collect();
        order.sort_by_key(|index| Reverse(weights[*index]));
        set_threads(db, threads_beside(&weights, workers()))?;
        let connections = (0..workers().min(items.len())).map(|_| db.try_clone()).collect::<Result<Vec<_>, _>>()?;
        let own: String = db.query_row("SELECT current_database()", [], |row| row.get(0))?;
        connections.iter().try_for_each(|db| db.execute_batch(&format!("USE {}", crate::sql::name(&own))))?;
        let interrupts: Vec<_> = connections.iter().map(Connection::interrupt_handle).collect();
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = |db: Connection, sender: Sender<Message<R>>| {
            while let Some(&index) = order.get(next.fetch_add(1, Relaxed)) {
                let report = |done| drop(sender.send(Message::Advanced(index, done)));
                let job = Job { db: &db, index, stopped: &stopped, report: &report };
                let outcome = job.advance(0.0).and_then(|()| run(&job, &items[index]));
                let has_failed = outcome.is_err();
                if sender.send(Message::Finished(index, outcome)).is_err() || has_failed {
                    break;
                }
            }
        };

        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let mut shares = vec![0.0; items.len()];
        let total = weights.iter().map(|weight| *weight as f64).sum::<f64>().max(1.0);
        let mut failure = None;
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for db in connections {
                let sender = sender.clone();
                scope.spawn(|| work(db, sender));
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(HEARTBEAT) {
                    Ok(Message::Advanced(index, done)) if done - shares[index] < 0.02 && done > 0.0 => continue,
                    Ok(Message::Advanced(index, done)) => shares[index] = done,
                    Ok(Message::Finished(index, Ok(result))) => (results[index], shares[index]) = (Some(result), 1.0),
                    Ok(Message::Finished(_, Err(error))) => failure = failure.take().or(Some(error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if let Some(current) = order.iter().find(|index| results[**index].is_none() && failure.is_none()) {
                    let done = shares.iter().zip(&weights).map(|(share, weight)| share * *weight as f64).sum::<f64>();
                    failure = self.report(&titles[*current], span.start + (span.end - span.start) * done / total).err();
                }
                if failure.is_some() {
                    stopped.store(true, Relaxed);
                    interrupts.iter().for_each(|interrupt| interrupt.interrupt());
                }
            }
        });
        failure.map_or(Ok(()), Err)?;
        set_threads(db, workers())?;
        Ok(results.into_iter().flatten().collect())
    }
}

fn set_threads(db: &Connection, threads: usize) -> duckdb::Result<()> {
    db.execute_batch(&format!("SET threads = {threads}"))
}

/// DuckDB's threads: the heaviest job's share of the cores. A worker spins while it waits for one of them, so where the
/// jobs alone fill the cores, each does best to run its own queries.
fn threads_beside(weights: &[u64], cores: usize) -> usize {
    let (heaviest, total) = (weights.iter().max().unwrap_or(&0), weights.iter().sum::<u64>());
    (heaviest * cores as u64).div_ceil(total.max(1)).max(1) as usize
}

#[cfg(test)]
mod tests {
    use super::threads_beside;

    #[test]
    fn only_a_job_that_would_finish_last_gets_more_threads() {
        assert_eq!(threads_beside(&[10, 10, 10, 10], 4), 1);
        assert_eq!(threads_beside(&[20, 10, 5, 5], 4), 2);
        assert_eq!(threads_beside(&[97, 1, 1, 1], 4), 4);
        assert_eq!(threads_beside(&[], 4), 1);
    }
}
