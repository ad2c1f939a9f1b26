use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Response, ReviewMark};

/// A response, with what the window needs to carry its conversation on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Exchange {
    pub conversation_id: String,
    pub response: Response,
    /// The marks of a profile that was read before.
    pub reviews: Vec<ReviewMark>,
}

/// What a question would be read as, if it were asked as it stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Understanding {
    pub restated: String,
    /// Words that have found no place, and would be asked about.
    pub unplaced: Vec<String>,
}
