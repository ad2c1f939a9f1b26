//! What the user adds to a study's own metadata: their MedDRA release, and their notes on columns.

mod columns;
mod dictionary;
mod groups;
mod mentions;
mod queries;
mod release;
mod roles;

pub(crate) use dictionary::credit_dictionary;
