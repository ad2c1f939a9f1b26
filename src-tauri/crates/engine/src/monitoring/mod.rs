//! A medical monitor's work: staying blinded, what changed, who has been reviewed, cohorts, and handing over.

mod blinded;
mod changes;
mod cohorts;
mod export;
mod hand_over;
mod marks;
mod take_over;

pub(crate) use blinded::question;
