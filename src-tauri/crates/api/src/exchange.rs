use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Response, SavedPhrase};

/// A response, with what the window needs to carry its conversation on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Exchange {
    pub conversation_id: String,
    pub response: Response,
    /// What this turn taught, which "remember that" would save for the study.
    pub lesson: Option<SavedPhrase>,
}
