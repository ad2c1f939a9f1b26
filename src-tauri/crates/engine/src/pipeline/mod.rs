//! The steps from a bound reading to an answer, in order. Each has a tracing span and a time in the methodology.

pub mod caveats;
pub mod choices;
mod context;
mod credit;
pub mod execute;
pub mod explain;
pub mod extract;
pub mod generate;
mod histogram;
mod provenance;
pub mod resolve;
mod run;
pub mod sanitize;
pub mod score;
#[cfg(test)]
mod score_tests;
pub mod sentence;
pub mod statistics;
pub mod validate;
pub mod verify;
#[cfg(test)]
mod verify_tests;
mod worked;

pub use context::Context;
pub use provenance::{Provenance, Recovery};
pub use run::{Run, restore};
pub use worked::Worked;
