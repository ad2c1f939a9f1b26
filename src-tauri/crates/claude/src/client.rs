//! The calls that SAGE makes: reading a question, trying the key, and listing models.

use sage_api::{ClaudeCall, ClaudeModel, Tokens};
use serde_json::{Value, json};

use crate::transport::Transport;
use crate::{Connection, Failure, Reply, schema};

/// Thinking counts against this, so it is several times the longest reply.
const MAX_TOKENS: u32 = 12_000;
const MOST_PAGES: usize = 10;

pub struct Client(Transport);

impl Client {
    /// Opens no socket.
    pub fn new(connection: Connection) -> Result<Self, Failure> {
        Transport::new(connection).map(Self)
    }

    pub fn host(&self) -> &str {
        self.0.host()
    }

    /// Sends one fresh user turn, and once more if the reply is cut short or out of shape.
    ///
    /// Each message goes into `calls`, whatever comes of it.
    pub fn read(
        &self,
        model: &str,
        system: &[String],
        message: &str,
        calls: &mut Vec<ClaudeCall>,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Reply, Failure> {
        let mut send = |max_tokens, with_schema| {
            let mut call = ClaudeCall { sent: message.to_owned(), ..ClaudeCall::default() };
            let mut body = request(model, system, message, max_tokens);
            if with_schema {
                body["output_config"] = json!({ "format": { "type": "json_schema", "schema": schema::reply() } });
            }
            let reply = self.0.exchange("messages", &[], Some(&body), is_cancelled).and_then(|received| {
                call.request_id = received.request_id;
                call.tokens = tokens(&received.body["usage"]);
                call.reply = last_text(&received.body).map(str::to_owned);
                reply(&received.body)
            });
            calls.push(call);
            reply
        };
        let (outcome, with_schema) = match send(MAX_TOKENS, true) {
            // Other routes may refuse the field, and the prompt holds the schema too.
            Err(Failure::Invalid(_) | Failure::Rejected(422, _)) if !self.0.is_anthropics_own() => {
                (send(MAX_TOKENS, false), false)
            }
            outcome => (outcome, true),
        };
        match outcome {
            Err(Failure::Truncated) => send(2 * MAX_TOKENS, with_schema),
            Err(Failure::Malformed) => send(MAX_TOKENS, with_schema),
            outcome => outcome,
        }
    }

    /// Sends a few tokens that say nothing of any study. Not every route has a list of models to ask for.
    pub fn try_key(&self, model: &str, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Result<(), Failure> {
        let body = json!({ "model": model, "max_tokens": 16, "messages": [{ "role": "user", "content": "Say OK." }] });
        let received = self.0.exchange("messages", &[], Some(&body), is_cancelled)?;
        received.body["content"].is_array().then_some(()).ok_or(Failure::Malformed)
    }

    /// The models that are in service and can reply in a schema. Listing them costs no tokens.
    pub fn models(&self, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Vec<ClaudeModel>, Failure> {
        let mut models = Vec::new();
        let mut last_id = None::<String>;
        for _ in 0..MOST_PAGES {
            let after = last_id.as_deref().map(|id| ("after_id", id));
            let query: Vec<_> = [("limit", "1000")].into_iter().chain(after).collect();
            let page = self.0.exchange("models", &query, None, is_cancelled)?.body;
            models.extend(page["data"].as_array().ok_or(Failure::Malformed)?.iter().filter_map(usable_model));
            last_id = page["last_id"].as_str().filter(|_| page["has_more"] == true).map(str::to_owned);
            if last_id.is_none() {
                break;
            }
        }
        Ok(models)
    }
}

/// The rules are cached apart from the study, so that they stay cached when the study changes.
fn request(model: &str, system: &[String], message: &str, max_tokens: u32) -> Value {
    let cached = |text| json!({ "type": "text", "text": text, "cache_control": { "type": "ephemeral", "ttl": "5m" } });
    json!({
        "model": model,
        "max_tokens": max_tokens,
        "system": system.iter().map(cached).collect::<Vec<_>>(),
        "messages": [{ "role": "user", "content": message }],
    })
}

fn last_text(message: &Value) -> Option<&str> {
    message["content"].as_array()?.iter().rfind(|block| block["type"] == "text")?["text"].as_str()
}

fn reply(message: &Value) -> Result<Reply, Failure> {
    match message["stop_reason"].as_str() {
        Some("end_turn") => {
            // Without an enforced schema, a model may fence its reply or say a few words around it.
            let object = last_text(message).and_then(|text| text.get(text.find('{')?..=text.rfind('}')?));
            object.and_then(|text| serde_json::from_str(text).ok()).ok_or(Failure::Malformed)
        }
        Some("max_tokens") => Err(Failure::Truncated),
        Some("model_context_window_exceeded") => Err(Failure::TooLarge),
        Some("refusal") => {
            Err(Failure::Refused(message["stop_details"]["category"].as_str().unwrap_or("no reason given").to_owned()))
        }
        // A failure to keep to the schema, or a stop that needs tools or stop sequences, of which SAGE sends none.
        _ => Err(Failure::Malformed),
    }
}

fn tokens(usage: &Value) -> Tokens {
    let count = |name: &str| usage[name].as_u64().unwrap_or(0);
    Tokens {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_written: count("cache_creation_input_tokens"),
        output: count("output_tokens"),
    }
}

fn usable_model(model: &Value) -> Option<ClaudeModel> {
    let id = model["id"].as_str()?;
    let structured = &model["capabilities"]["structured_outputs"];
    let is_usable = model["lifecycle"] != "retired" && *structured != false && structured["supported"] != false;
    is_usable.then(|| ClaudeModel {
        id: id.to_owned(),
        name: model["display_name"].as_str().unwrap_or(id).to_owned(),
        retires_at: model["retires_at"].as_str().map(str::to_owned),
    })
}
