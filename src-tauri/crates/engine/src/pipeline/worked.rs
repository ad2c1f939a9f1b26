//! What came of one plan.

use super::{caveats, execute};

/// One plan, run and checked.
pub struct Worked {
    pub sql: String,
    pub results: execute::Results,
    /// The main result's rows, with any statistics.
    pub analysed: sage_analysis::Analysed,
    pub checks: Vec<sage_api::Check>,
    pub caveats: caveats::Found,
}
