//! Requests and responses, shared by the window and the command line.
//!
//! Programs are written against these names, and stored answers are read back through them: add fields with a
//! default, and rename none.

mod browser;
mod claude;
mod confidence;
mod drawing;
mod exchange;
mod exhibit;
mod figure;
mod history;
mod measure;
mod metadata;
mod methodology;
mod monitoring;
pub mod numbers;
mod records;
mod request;
mod response;
mod settings;
mod study;

pub use browser::*;
pub use claude::*;
pub use confidence::*;
pub use drawing::*;
pub use exchange::*;
pub use exhibit::*;
pub use figure::*;
pub use history::*;
pub use measure::*;
pub use metadata::*;
pub use methodology::*;
pub use monitoring::*;
pub use records::*;
pub use request::*;
pub use response::*;
pub use settings::*;
pub use study::*;
