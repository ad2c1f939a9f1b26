//! Claude as a second reader: the API client, its key, the prompt, and readings from replies.
//!
//! This crate never sees a subject's rows. It is given the catalog, and `disclosure` decides what of that may leave
//! the machine.

mod client;
mod dates;
mod describe;
mod disclosure;
mod failure;
mod invented;
pub mod key;
mod mask;
mod prompt;
mod reply;
mod schema;
mod transport;

pub use client::Client;
pub use disclosure::own_columns;
pub use failure::Failure;
pub use invented::unrecorded_values;
pub use mask::Mask;
pub use prompt::{Briefing, Earlier, Question, repair_message};
pub use reply::{Action, Reply, TermMatch};
pub use transport::Connection;
