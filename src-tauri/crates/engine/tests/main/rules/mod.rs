//! What a question means when it does not say. Each file starts with the study that its answers can be read from.

mod efficacy;
mod events;
mod findings;
mod medications;
mod sdtm;
mod subjects;
