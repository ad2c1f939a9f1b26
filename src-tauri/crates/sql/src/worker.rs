//! Running one query in a child process. The job goes in as a line of JSON, and the outcome comes back as another.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;
use std::{env, thread};

use serde::{Deserialize, Serialize};

use crate::database::{POLL, out_of_memory};
use crate::{Cancel, Database, Limits, RunError, Table};

const FLAG: &str = "--sql-worker";
const MAX_REPLY_BYTES: u64 = 100_000_000;

type Outcome = Result<Table, RunError>;

#[derive(Serialize, Deserialize)]
struct Job {
    sql: String,
    limits: Limits,
}

/// If this process was started to run an isolated query, runs it and exits. Call it first in `main`.
pub fn serve_if_worker() {
    let mut arguments = env::args_os().skip(1);
    if let Some(path) = arguments.next().filter(|flag| flag == FLAG).and_then(|_| arguments.next()) {
        process::exit(i32::from(serve(Path::new(&path)).is_err()));
    }
}

fn serve(path: &Path) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Job { sql, limits } = serde_json::from_str(&line)?;
    // The parent holds the pipe open, so its end means that nobody is left to kill this process.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
    thread::spawn(move || {
        let ceiling = limits.memory_bytes.saturating_add(limits.memory_bytes / 2);
        while memory_stats::memory_stats().is_none_or(|used| used.physical_mem <= ceiling) {
            thread::sleep(POLL);
        }
        reply(&Err(out_of_memory()))
    });
    reply(&Database::open_with(path, limits).and_then(|database| database.execute(&sql, &Cancel::default())))
}

fn reply(outcome: &Outcome) -> io::Result<()> {
    let line = serde_json::to_string(outcome)?;
    let mut output = io::stdout().lock();
    writeln!(output, "{line}")?;
    output.flush()
}

pub(crate) fn run(program: Option<&Path>, path: &Path, sql: &str, limits: Limits, cancel: &Cancel) -> Outcome {
    let started = Instant::now();
    limits.check(started, cancel)?;
    let mut child = start(program, path)
        .map_err(|error| RunError::Failed(format!("The process that runs the query could not start: {error}")))?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let job = Job { sql: sql.to_owned(), limits };
    let (sender, replies) = mpsc::channel();
    // On a thread, because a child that hangs blocks both the write and the read.
    thread::spawn(move || pipes.map(|(input, output)| sender.send(exchange(&job, input, output))));
    let outcome = loop {
        match (replies.recv_timeout(POLL), limits.check(started, cancel)) {
            (_, Err(stop)) => break Err(stop),
            (Ok(Ok(outcome)), _) => break outcome,
            (Err(RecvTimeoutError::Timeout), _) => {}
            _ => break Err(RunError::Failed("The process that ran the query stopped without a result.".to_owned())),
        }
    };
    // These fail only if the child has already gone.
    let _ = child.kill();
    let _ = child.wait();
    outcome
}

fn start(program: Option<&Path>, path: &Path) -> io::Result<Child> {
    let mut command = Command::new(program.map_or_else(env::current_exe, |program| Ok(program.to_owned()))?);
    command.arg(FLAG).arg(path).env_remove("ANTHROPIC_API_KEY");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.spawn()
}

fn exchange(job: &Job, mut input: impl Write, output: impl Read) -> io::Result<Outcome> {
    writeln!(input, "{}", serde_json::to_string(job)?)?;
    let mut line = Vec::new();
    let length = BufReader::new(output.take(MAX_REPLY_BYTES)).read_until(b'\n', &mut line)?;
    if length as u64 == MAX_REPLY_BYTES {
        return Ok(Err(RunError::Failed("The result is larger than 100 MB. Select fewer columns or rows.".to_owned())));
    }
    Ok(serde_json::from_slice(&line)?)
}
