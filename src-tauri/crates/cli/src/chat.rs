//! A conversation on standard input and output.

use std::io::{self, BufRead, Read};

use sage_api::{ErrorCode, Problem, Request};
use sage_engine::{Control, Conversation, Engine};

use crate::print;

/// Well above the longest question or SQL that is accepted, even with every character escaped.
const LONGEST_LINE: u64 = 4 << 20;

pub fn run(engine: &Engine, mut conversation: Conversation, control: &Control, is_json: bool) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut is_clarifying = false;
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let is_whole = (line.len() as u64) < LONGEST_LINE || line.last() == Some(&b'\n');
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let request = if !is_whole {
            input.skip_until(b'\n')?;
            Err(Problem::new(ErrorCode::TooLong, "That line is longer than 4 MB."))
        } else if line.trim_ascii().is_empty() {
            continue;
        } else if is_json {
            serde_json::from_slice(line).map_err(|error| {
                let message = format!("That line is not a request (column {}). Send one of ask, choose, sql or reset, such as {{\"ask\": \"...\"}}.", error.column());
                Problem::new(ErrorCode::BadRequest, message)
            })
        } else {
            Ok(typed_request(String::from_utf8_lossy(line).trim(), is_clarifying))
        };
        let response =
            request.map_or_else(sage_engine::refusal, |request| engine.respond(&mut conversation, request, control));
        is_clarifying = response.clarification.is_some();
        print::response(&mut io::stdout(), &response, is_json)?;
    }
}

/// Numbers typed after a clarification are its choices.
fn typed_request(line: &str, is_clarifying: bool) -> Request {
    let ids = line.split([' ', ',']).filter(|id| !id.is_empty()).map(|id| id.parse().ok()).collect::<Option<Vec<_>>>();
    ids.filter(|_| is_clarifying).map_or_else(|| Request::Ask(line.to_owned()), Request::Choose)
}
