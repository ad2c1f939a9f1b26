use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The spread of the values that an answer summarised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Histogram {
    /// Of equal width, in rising order. Their counts add up to the answer's `n`.
    pub bins: Vec<Bin>,
}

/// The values from `from` up to, but not including, `to`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}
