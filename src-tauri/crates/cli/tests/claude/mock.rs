//! The API on loopback. It plays a script, and refuses a request that the real one would.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::api_rules;

pub const KEY: &str = "sk-ant-test-0123456789";

#[derive(Clone)]
pub enum Step {
    /// A reply that keeps to the schema, after a thinking block.
    Reply(Value),
    /// A stop reason, and the text so far.
    Stop(&'static str, String),
    /// A status, header lines and a body.
    Http(u16, &'static str, Value),
    Hang,
}

pub fn error(status: u16, headers: &'static str, kind: &str) -> Step {
    Step::Http(status, headers, json!({ "type": "error", "error": { "type": kind, "message": kind } }))
}

#[derive(Clone)]
pub struct Seen {
    /// The request's first line.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Seen {
    pub fn message(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap()
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Step>,
    seen: Vec<Seen>,
    broken_rules: Vec<String>,
    /// Connections that are held open with no reply.
    hung: Vec<TcpStream>,
}

pub struct Mock {
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let state = Arc::clone(&mock.state);
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| serve(stream, &state)));
        mock
    }

    pub fn will(&self, steps: impl IntoIterator<Item = Step>) {
        self.state.lock().unwrap().script.extend(steps);
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.state.lock().unwrap().seen.clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let state = self.state.lock().unwrap();
            assert_eq!(state.broken_rules, [""; 0]);
            assert_eq!(state.script.len(), 0, "steps of the script were never asked for");
        }
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) {
    let mut reader = BufReader::new(&stream);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = head.next().unwrap_or_default();
    let headers: HashMap<_, _> = head
        .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
        .collect();
    let header = |name: &str| headers.get(name).map_or("", String::as_str);
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();

    let mut state = state.lock().unwrap();
    state.seen.push(Seen { line: line.clone(), headers: headers.clone(), body: body.clone() });
    let schema = &body["output_config"]["format"]["schema"];
    let step = if line.starts_with("CONNECT") {
        Ok(error(403, "", "permission_error"))
    } else if headers.contains_key("authorization") && header("authorization") != format!("Bearer {KEY}") {
        Ok(error(401, "", "authentication_error"))
    } else if header("anthropic-version") != "2026-10-21" {
        Err("the version is wrong".to_owned())
    } else if line.starts_with("POST")
        && (header("content-type") != "application/json" || !line.contains("/v1/messages "))
    {
        Err("a message is JSON, posted to /v1/messages".to_owned())
    } else if line.starts_with("POST")
        && let Err(rule) = api_rules::check(&body)
    {
        Err(rule)
    } else {
        match state.script.pop_front() {
            Some(Step::Reply(reply)) if !api_rules::conforms(&reply, schema, schema) => {
                Err("the reply is off the schema".to_owned())
            }
            step => step.ok_or_else(|| format!("an unexpected call: {}", body["messages"])),
        }
    };
    let step = step.unwrap_or_else(|rule| {
        state.broken_rules.push(rule);
        error(400, "", "invalid_request_error")
    });
    let (status, headers, body) = match step {
        Step::Reply(reply) => (200, "", message("end_turn", &reply.to_string())),
        Step::Stop(reason, text) => (200, "", message(reason, &text)),
        Step::Http(status, headers, body) => (status, headers, body),
        Step::Hang => return state.hung.push(stream),
    };
    let body = body.to_string();
    let head = format!("HTTP/1.1 {status} -\r\nrequest-id: req_1\r\n{headers}content-length: {}\r\n", body.len());
    write!(stream, "{head}connection: close\r\n\r\n{body}").unwrap();
}

fn message(stop_reason: &str, text: &str) -> Value {
    json!({
        "type": "message",
        "content": [{ "type": "thinking", "thinking": "{not the reply}", "signature": "s" }, { "type": "text", "text": text }],
        "stop_reason": stop_reason,
        "stop_details": (stop_reason == "refusal").then(|| json!({ "category": "bio" })),
        "usage": { "input_tokens": 40, "cache_read_input_tokens": 9000, "output_tokens": 300, "a_later_field": 1 },
    })
}
