//! The API key, which is kept in the OS keychain alone.

use keyring::Entry;
use sage_api::{ErrorCode, KeyState, KeyStatus, Problem};

const SERVICE: &str = "SAGE";
const ACCOUNT: &str = "anthropic-api-key";
const VARIABLE: &str = "ANTHROPIC_API_KEY";
const LONGEST_KEY: usize = 1000;

/// It has no `Debug`, `Display` or `Serialize`, so it cannot be logged or stored by accident.
pub struct ApiKey(String);

impl ApiKey {
    /// Takes a key as it is pasted or piped, with space or a byte-order mark around it.
    pub fn new(typed: &str) -> Result<Self, KeyError> {
        let key = typed.trim_start_matches('\u{feff}').trim();
        let is_key = (1..=LONGEST_KEY).contains(&key.len()) && key.bytes().all(|byte| byte.is_ascii_graphic());
        is_key.then(|| Self(key.to_owned())).ok_or(KeyError::Malformed)
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error("No API key is saved. Add one in Settings, or with `sage-cli claude save-key`.")]
    NoKey,
    #[error(
        "This computer has no keychain that SAGE can reach, so a key cannot be kept. Start one (on Linux, a Secret \
         Service such as GNOME Keyring) and restart SAGE, or set ANTHROPIC_API_KEY."
    )]
    NoKeychain,
    #[error("The keychain is locked. Unlock it and try again.")]
    Locked,
    #[error("That is not an API key. A key is one line of letters, digits and dashes, with no spaces.")]
    Malformed,
}

impl From<keyring::Error> for KeyError {
    fn from(error: keyring::Error) -> Self {
        match error {
            keyring::Error::NoEntry => Self::NoKey,
            keyring::Error::NoStorageAccess(_) => Self::Locked,
            keyring::Error::BadEncoding(_) | keyring::Error::TooLong(..) => Self::Malformed,
            _ => Self::NoKeychain,
        }
    }
}

impl From<KeyError> for Problem {
    fn from(error: KeyError) -> Self {
        Problem::new(if error == KeyError::Malformed { ErrorCode::BadRequest } else { ErrorCode::NoApiKey }, error)
    }
}

fn from_environment() -> Option<String> {
    std::env::var(VARIABLE).ok().filter(|key| !key.trim().is_empty())
}

/// `ANTHROPIC_API_KEY`, else the saved key.
pub fn load() -> Result<ApiKey, KeyError> {
    ApiKey::new(&from_environment().map_or_else(|| Entry::new(SERVICE, ACCOUNT)?.get_password(), Ok)?)
}

pub fn save(key: &ApiKey) -> Result<(), KeyError> {
    Ok(Entry::new(SERVICE, ACCOUNT)?.set_password(key.expose())?)
}

pub fn remove() -> Result<(), KeyError> {
    Ok(Entry::new(SERVICE, ACCOUNT)?.delete_credential()?)
}

pub fn status() -> KeyStatus {
    let (state, message) = match load() {
        Ok(_) if from_environment().is_some() => (KeyState::FromEnvironment, format!("The key in {VARIABLE} is used.")),
        Ok(_) => (KeyState::Saved, "A key is saved in the keychain.".to_owned()),
        Err(error @ KeyError::Locked) => (KeyState::Locked, error.to_string()),
        Err(error @ KeyError::NoKeychain) => (KeyState::NoKeychain, error.to_string()),
        Err(error) => (KeyState::NoKey, error.to_string()),
    };
    KeyStatus { state, message }
}
