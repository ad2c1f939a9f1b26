use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ConfidenceSettings, ErrorCode, Problem, ReaderChoice, Thresholds, Weights};

/// What a reviewer can set, for every study. The API key is not here: it lives in the OS keychain alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub reader: ReaderChoice,
    /// Whether the reviewer has saved a key or chosen a reader that asks Claude. `auto` alone may be only a default.
    pub is_claude_on: bool,
    pub model: String,
    /// Where Claude is reached, if not at Anthropic's own address.
    pub base_url: Option<String>,
    /// The header that carries the key, if it is not a bearer token.
    pub key_header: Option<String>,
    /// For a key that is not scoped to a workspace.
    pub workspace_id: Option<String>,
    /// Used instead of the system's proxy. Its password is in the keychain.
    pub proxy: Option<String>,
    pub confidence: ConfidenceSettings,
    pub theme: Theme,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            reader: ReaderChoice::default(),
            model: "claude-sonnet-5-6".into(),
            base_url: None,
            is_claude_on: false,
            key_header: None,
            workspace_id: None,
            proxy: None,
            confidence: ConfidenceSettings::default(),
            theme: Theme::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Settings {
    pub fn reader_in_force(&self) -> ReaderChoice {
        if self.reader == ReaderChoice::Auto && !self.is_claude_on { ReaderChoice::BuiltIn } else { self.reader }
    }

    /// Names the first setting that cannot be used.
    pub fn validate(&self) -> Result<(), Problem> {
        let refuse = |message: String| Err(Problem::new(ErrorCode::BadRequest, message));
        let Weights { understanding, entity_resolution, metadata_coverage, verification, result_sanity, execution } =
            self.confidence.weights;
        let weights = [understanding, entity_resolution, metadata_coverage, verification, result_sanity, execution];
        let total: u32 = weights.into_iter().map(u32::from).sum();
        if total != 100 {
            return refuse(format!("The confidence weights add up to {total}. They must add up to 100."));
        }
        let Thresholds { high, medium, low } = self.confidence.thresholds;
        if !(0 < low && low < medium && medium < high && high <= 100) {
            return refuse(format!(
                "The confidence thresholds are low {low}, medium {medium} and high {high}. They must rise in that \
                 order, between 1 and 100."
            ));
        }
        if self.model.trim().is_empty() {
            return refuse("The model needs a name.".into());
        }
        for (name, text) in [("key's header", &self.key_header), ("workspace id", &self.workspace_id)] {
            let is_token = |text: &str| {
                !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            };
            if !text.as_deref().is_none_or(is_token) {
                return refuse(format!("The {name} may hold only letters, digits, dashes and underscores."));
            }
        }
        for (name, address) in [("API address", &self.base_url), ("proxy", &self.proxy)] {
            if address.as_deref().is_some_and(|address| !is_web_address(address)) {
                return refuse(format!("The {name} must be http:// or https:// and then a host, with no spaces."));
            }
        }
        Ok(())
    }
}

fn is_web_address(address: &str) -> bool {
    address.split_once("://").is_some_and(|(scheme, rest)| {
        let is_web = ["http", "https"].iter().any(|web| web.eq_ignore_ascii_case(scheme));
        is_web && !rest.is_empty() && !rest.contains(char::is_whitespace)
    })
}
