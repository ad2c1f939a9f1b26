//! The key, the connection and what may be sent, for Settings and the command line. No method gives the key back.

use std::time::Duration;

use sage_api::{ClaudeModel, ErrorCode, KeyStatus, Problem, ReaderChoice, Settings, Sharing, SharingPreview};
use sage_claude::key::{self, ApiKey, KeyError};
use sage_claude::{Briefing, Client, Connection};
use sage_sql::Cancel;

use crate::{Engine, Study};

const TIMEOUT_VARIABLE: &str = "SAGE_CLAUDE_TIMEOUT";
/// A model that thinks can take minutes, and the reviewer can stop it.
const DEFAULT_TIMEOUT_SECONDS: u64 = 600;
const SHARING: &str = "claude-sharing";

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// The environment says where its own key goes, and never where a saved one does.
fn address(settings: &Settings) -> Option<String> {
    variable("ANTHROPIC_BASE_URL").filter(|_| key::is_from_environment()).or_else(|| settings.base_url.clone())
}

pub(super) fn client(settings: &Settings) -> Result<Client, Problem> {
    let seconds = variable(TIMEOUT_VARIABLE).map_or(Some(DEFAULT_TIMEOUT_SECONDS), |seconds| seconds.parse().ok());
    let seconds = seconds.filter(|seconds| (1..=3600).contains(seconds)).ok_or_else(|| {
        Problem::new(ErrorCode::BadRequest, format!("{TIMEOUT_VARIABLE} must be a number of seconds from 1 to 3600."))
    })?;
    let mut connection = Connection {
        key: None,
        key_header: settings.key_header.clone(),
        workspace_id: settings.workspace_id.clone(),
        base_url: address(settings),
        proxy: settings.proxy.clone(),
        timeout: Duration::from_secs(seconds),
    };
    connection.key = match key::load() {
        Err(KeyError::NoKey | KeyError::NoKeychain) if connection.is_local() => None,
        key => Some(key?),
    };
    Ok(Client::new(connection)?)
}

impl Engine {
    /// Saves the settings, with any password of the proxy in the keychain.
    pub fn save_settings(&self, mut settings: Settings) -> Result<(), Problem> {
        settings.validate()?;
        let stored = self.store.settings()?.proxy;
        match settings.proxy.as_deref().map(key::keep_proxy_password).transpose() {
            Ok(proxy) => settings.proxy = proxy,
            // A password that is already stored stays until there is a keychain to move it to.
            Err(_) if settings.proxy == stored => {}
            Err(_) => {
                let message = "The proxy's password can be kept only in the keychain, which is locked or absent. Unlock \
                    it, or give the proxy in HTTPS_PROXY.";
                return Err(Problem::new(ErrorCode::BadRequest, message));
            }
        }
        self.store.save_settings(&settings)?;
        if stored != settings.proxy && stored.is_some_and(|proxy| has_password(&proxy)) {
            self.store.purge()?;
        }
        Ok(())
    }

    /// Earlier releases kept the proxy's password in the settings.
    pub(crate) fn move_stored_password(&self) -> Result<(), Problem> {
        let settings = self.store.settings()?;
        if settings.proxy.as_deref().is_some_and(has_password) { self.save_settings(settings) } else { Ok(()) }
    }

    /// Where Claude would be reached, if not at Anthropic's own address.
    pub fn api_address(&self) -> Result<Option<String>, Problem> {
        Ok(address(&self.store.settings()?))
    }

    /// It reads the keychain, which may ask the reviewer to unlock it.
    pub fn key_status(&self) -> KeyStatus {
        key::status()
    }

    /// Saves a key in the OS keychain, in place of any other, and turns Claude on. It makes no call.
    pub fn save_key(&self, typed: &str) -> Result<KeyStatus, Problem> {
        key::save(&ApiKey::new(typed)?)?;
        self.turn_claude(true)
    }

    /// Turns Claude off too. Removing a key that is not there is no error.
    pub fn remove_key(&self) -> Result<KeyStatus, Problem> {
        match key::remove() {
            Ok(()) | Err(KeyError::NoKey) => self.turn_claude(false),
            Err(error) => Err(error.into()),
        }
    }

    fn turn_claude(&self, is_claude_on: bool) -> Result<KeyStatus, Problem> {
        let settings = self.store.settings()?;
        let reader =
            if is_claude_on && settings.reader == ReaderChoice::Claude { settings.reader } else { ReaderChoice::Auto };
        self.store.save_settings(&Settings { reader, is_claude_on, ..settings })?;
        Ok(key::status())
    }

    /// Tries the key, the address, the proxy and the model.
    pub fn test_key(&self, cancel: &Cancel) -> Result<String, Problem> {
        let settings = self.store.settings()?;
        let client = client(&settings)?;
        client.try_key(&settings.model, &|| cancel.is_cancelled())?;
        Ok(format!("The key works, and {} is available at {}.", settings.model, client.host()))
    }

    /// The models that the key can use and SAGE can work with, in the API's order.
    pub fn models(&self, cancel: &Cancel) -> Result<Vec<ClaudeModel>, Problem> {
        Ok(client(&self.store.settings()?)?.models(&|| cancel.is_cancelled())?)
    }

    pub fn sharing(&self, study: &Study) -> Result<Sharing, Problem> {
        let note = self.store.note(&study.info().study, SHARING)?;
        Ok(note.and_then(|note| serde_json::from_value(note).ok()).unwrap_or_default())
    }

    pub fn save_sharing(&self, study: &Study, sharing: &Sharing) -> Result<(), Problem> {
        Ok(self.store.set_note(&study.info().study, SHARING, &serde_json::json!(sharing))?)
    }

    /// What Claude would be told of a study under `sharing`.
    pub fn preview_sharing(&self, study: &Study, sharing: Sharing) -> SharingPreview {
        let description = Briefing::new(study.catalog(), &sharing.columns).system()[1].clone();
        SharingPreview { description, own_columns: sage_claude::own_columns(study.catalog()), sharing }
    }
}

fn has_password(address: &str) -> bool {
    address.rsplit_once('@').is_some_and(|(before, _)| before.matches(':').count() > 1)
}
