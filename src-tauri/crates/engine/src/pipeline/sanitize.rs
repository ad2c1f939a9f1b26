//! Refuses personal identifiers, injection and over-long text before anything else sees it.

use sage_api::{ErrorCode, Problem};
use sage_guard::Blocked;

use crate::Study;

fn problem(blocked: Blocked) -> Problem {
    let code = match blocked {
        Blocked::TooLong => ErrorCode::TooLong,
        Blocked::Identifier(_) => ErrorCode::BlockedPhi,
        Blocked::SqlInjection | Blocked::PromptInjection => ErrorCode::BlockedInjection,
    };
    Problem::new(code, blocked)
}

pub fn question(study: &Study, typed: &str) -> Result<String, Problem> {
    sage_guard::screen(typed, &|word| study.reader().knows(word)).map_err(problem)
}

pub fn sql(sql: &str) -> Result<(), Problem> {
    sage_guard::screen_sql_text(sql).map_err(problem)
}
