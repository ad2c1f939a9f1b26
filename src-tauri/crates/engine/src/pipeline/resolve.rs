//! Settles a reading's tables, population and other defaults.

use sage_api::{ErrorCode, Problem};
use sage_plan::{Binding, Reading, Unbound, bind};

use crate::Study;

pub fn bound(study: &Study, reading: &Reading) -> Result<Binding, Problem> {
    bind(reading, study.catalog()).map_err(problem)
}

pub fn problem(unbound: Unbound) -> Problem {
    match unbound {
        Unbound::NotInStudy(reason) => Problem::new(ErrorCode::NotInStudy, reason),
        Unbound::Incoherent(reason) => {
            Problem::new(ErrorCode::Unsupported, format!("{reason} Please put it another way."))
        }
    }
}
