//! Everything that was invented for the study. Terms and body systems are everyday words, from no coding dictionary.

pub mod design;
pub mod events;
pub mod history;
pub mod labels;
pub mod parameters;
