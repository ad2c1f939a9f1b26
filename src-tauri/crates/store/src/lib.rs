//! Conversations, settings, saved words and the audit trail, in one SQLite file.
//!
//! Every change is one transaction that also appends its trail entry, and is on disk before the call returns. Any
//! number of threads and processes may use one home at once. `docs/formats.md` describes the stored format.

mod chain;
mod conversations;
mod cuts;
mod database;
mod error;
mod responses;
mod saved;
mod subjects;
mod trail;
mod verify;
mod witness;

pub use conversations::{Conversation, Turn};
pub use cuts::RecordedCut;
pub use database::{FILE_NAME, Store};
pub use error::StoreError;
pub use sage_api::StoredResponse;
pub use witness::WITNESS_NAME;
