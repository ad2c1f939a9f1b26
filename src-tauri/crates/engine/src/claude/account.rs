//! The API key and the list of models, for Settings and the command line. No method gives the key back.

use std::time::Duration;

use sage_api::{ClaudeModel, ErrorCode, KeyStatus, Problem, Settings};
use sage_claude::key::{self, ApiKey, KeyError};
use sage_claude::{Client, Connection};
use sage_sql::Cancel;

use crate::Engine;

const TIMEOUT_VARIABLE: &str = "SAGE_CLAUDE_TIMEOUT";
const DEFAULT_TIMEOUT_SECONDS: u64 = 60;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub(super) fn client(key: ApiKey, settings: &Settings) -> Result<Client, Problem> {
    let seconds = variable(TIMEOUT_VARIABLE).map_or(Some(DEFAULT_TIMEOUT_SECONDS), |seconds| seconds.parse().ok());
    let seconds = seconds.filter(|seconds| (1..=3600).contains(seconds)).ok_or_else(|| {
        Problem::new(ErrorCode::BadRequest, format!("{TIMEOUT_VARIABLE} must be a number of seconds from 1 to 3600."))
    })?;
    Ok(Client::new(Connection {
        key,
        base_url: variable("ANTHROPIC_BASE_URL").or_else(|| settings.base_url.clone()),
        proxy: settings.proxy.clone(),
        timeout: Duration::from_secs(seconds),
    })?)
}

impl Engine {
    /// It reads the keychain, which may ask the reviewer to unlock it.
    pub fn key_status(&self) -> KeyStatus {
        key::status()
    }

    /// Saves a key in the OS keychain, in place of any other. It makes no call: [`Engine::test_key`] does.
    pub fn save_key(&self, typed: &str) -> Result<KeyStatus, Problem> {
        key::save(&ApiKey::new(typed)?)?;
        Ok(key::status())
    }

    /// Removing a key that is not there is no error.
    pub fn remove_key(&self) -> Result<KeyStatus, Problem> {
        match key::remove() {
            Ok(()) | Err(KeyError::NoKey) => Ok(key::status()),
            Err(error) => Err(error.into()),
        }
    }

    /// Tries the key, the address and the proxy, and says whether the chosen model is on offer. It spends no tokens.
    pub fn test_key(&self, cancel: &Cancel) -> Result<String, Problem> {
        let chosen = self.store.settings()?.model;
        Ok(match self.models(cancel)?.into_iter().find(|model| model.id == chosen) {
            Some(ClaudeModel { name, retires_at: None, .. }) => format!("The key works, and {name} is available."),
            Some(ClaudeModel { name, retires_at: Some(time), .. }) => {
                format!("The key works. {name} retires at {time}.")
            }
            None => format!("The key works, but the API does not list {chosen}. Choose another model."),
        })
    }

    /// The models that the key can use and SAGE can work with, in the API's order.
    pub fn models(&self, cancel: &Cancel) -> Result<Vec<ClaudeModel>, Problem> {
        Ok(client(key::load()?, &self.store.settings()?)?.models(&|| cancel.is_cancelled())?)
    }
}
