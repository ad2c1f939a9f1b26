//! A reading as one line of text, which `docs/readings.md` describes. [`parse`] gives back what [`print`] was given.

mod fit;
mod parse;
mod print;
mod syntax;

pub use fit::fitted;
pub use parse::parse;
pub use print::print;

/// Why a text is not a reading. It quotes nothing but that text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);
