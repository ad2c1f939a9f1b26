//! The log in `logs/` of the home: a file a day, for whoever looks into a fault.
//!
//! Only this module's events reach it, and they hold ids, codes and numbers alone. Messages stay out, since an error or
//! a panic can quote a question or a value from the data.

use std::path::Path;
use std::time::Duration;

use sage_api::{Problem, Response};
use sage_study::Cut;
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::{self, format::FmtSpan};
use tracing_subscriber::prelude::*;

const FILES_KEPT: usize = 14;

/// Call it once, at the start of `program`. SAGE works on without a log that cannot be written.
///
/// With `SAGE_TRACE` set, each step's span also goes to standard error.
pub fn start_log(home: &Path, program: &'static str) {
    let folder = home.join("logs");
    let daily = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(FILES_KEPT);
    let daily = daily.filename_prefix("sage").filename_suffix("log");
    let file = std::fs::create_dir_all(&folder).ok().and_then(|()| daily.build(folder).ok()).map(|file| {
        let only_this_module = Targets::new().with_target(module_path!(), Level::INFO);
        fmt::layer().with_ansi(false).with_target(false).with_writer(file).with_filter(only_this_module)
    });
    let trace = std::env::var_os("SAGE_TRACE").map(|_| {
        fmt::layer().with_span_events(FmtSpan::CLOSE).with_writer(std::io::stderr).with_filter(LevelFilter::INFO)
    });
    if tracing_subscriber::registry().with(file).with(trace).try_init().is_err() {
        return;
    }
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!(at = panic.location().map(tracing::field::display), "panic");
        report(panic);
    }));
    tracing::info!(program, version = env!("CARGO_PKG_VERSION"), system = std::env::consts::OS, "start");
}

pub(crate) fn turn(response: &Response, took: Duration) {
    tracing::info!(
        response = response.response_id,
        kind = ?response.kind,
        error = response.error.as_ref().map(|problem| tracing::field::debug(problem.code)),
        confidence = response.confidence_score,
        cached = response.cached,
        ms = took.as_millis(),
        "turn"
    );
}

pub(crate) fn import(outcome: &Result<Cut, Problem>, took: Duration) {
    match outcome {
        Ok(Cut { info, catalog, .. }) => {
            let (datasets, warnings) = (catalog.datasets.len(), info.warnings.len());
            tracing::info!(data_cut = info.id, datasets, warnings, ms = took.as_millis(), "import");
        }
        Err(problem) => tracing::warn!(error = ?problem.code, ms = took.as_millis(), "import"),
    }
}
