//! Settles a reading's tables, population and other defaults.

use sage_api::{ErrorCode, Problem};
use sage_plan::standard::{Contents, contents};
use sage_plan::{Binding, Reading, Standard, Unbound, bind};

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

/// A standard output's headline, with its binding, and its sections.
pub(crate) fn sections(
    study: &Study,
    standard: Standard,
    reading: &Reading,
) -> Result<(Reading, Binding, Contents), Problem> {
    let headline = reading.headline();
    let whole = bound(study, &headline)?;
    let contents = contents(standard, reading, &whole, study.catalog()).map_err(problem)?;
    Ok((headline, whole, contents))
}
