//! The API key and the proxy's password, which are kept in the OS keychain alone.

use keyring::Entry;
use reqwest::Url;
use sage_api::{ErrorCode, KeyState, KeyStatus, Problem};

const SERVICE: &str = "SAGE";
const ACCOUNT: &str = "anthropic-api-key";
const PROXY_ACCOUNT: &str = "proxy-password";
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

pub fn is_from_environment() -> bool {
    from_environment().is_some()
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
        Ok(_) if is_from_environment() => {
            (KeyState::FromEnvironment, format!("The key in {VARIABLE} is used, once Claude is on."))
        }
        Ok(_) => (KeyState::Saved, "A key is saved in the keychain.".to_owned()),
        Err(error @ KeyError::Locked) => (KeyState::Locked, error.to_string()),
        Err(error @ KeyError::NoKeychain) => (KeyState::NoKeychain, error.to_string()),
        Err(error) => (KeyState::NoKey, error.to_string()),
    };
    KeyStatus { state, message }
}

/// Moves the password of a proxy's address to the keychain, and gives the address without it.
pub fn keep_proxy_password(proxy: &str) -> Result<String, KeyError> {
    let Some(mut address) = Url::parse(proxy).ok().filter(|address| address.password().is_some()) else {
        return Ok(proxy.to_owned());
    };
    Entry::new(SERVICE, PROXY_ACCOUNT)?.set_password(&format!(
        "{} {}",
        owner(&address),
        address.password().unwrap_or_default()
    ))?;
    let _ = address.set_password(None);
    Ok(address.as_str().trim_end_matches('/').to_owned())
}

/// Kept with the password, so that no other proxy is ever sent it.
fn owner(address: &Url) -> String {
    format!("{}@{}", address.username(), address.origin().ascii_serialization())
}

pub(crate) fn with_proxy_password(mut address: Url) -> Url {
    let kept = || Entry::new(SERVICE, PROXY_ACCOUNT).and_then(|entry| entry.get_password()).ok();
    let kept = (!address.username().is_empty() && address.password().is_none()).then(kept).flatten();
    if let Some(password) = kept.as_ref().and_then(|kept| kept.strip_prefix(&format!("{} ", owner(&address)))) {
        let _ = address.set_password(Some(password));
    }
    address
}
