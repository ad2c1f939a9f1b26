//! Readers of study files.
