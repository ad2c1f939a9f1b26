//! Results as the tables of a safety review: arms side by side, and comparisons to their right.

mod events;
mod listing;
mod outline;
mod sections;
mod sheet;
mod statistics;

pub use events::{of_events, of_queries, of_terms};
pub use listing::{listing, listing_of};
pub use outline::{of_outliers, of_outline, of_quadrants, of_subgroups};
pub use sections::{of_availability, of_change, of_count, of_screening, of_sections};
pub use sheet::{overall_note, subjects};
pub use statistics::{Cells, Lines, of_statistics, with_unit};
