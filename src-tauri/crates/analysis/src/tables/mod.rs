//! Results as the tables of a safety review: arms side by side, and comparisons to their right.

mod events;
mod listing;
mod sections;
mod sheet;
mod statistics;

pub use events::of_events;
pub use listing::{listing, listing_of};
pub use sections::{of_change, of_count, of_sections};
pub use sheet::{overall_note, subjects};
pub use statistics::{Cells, Lines, of_statistics, with_unit};
