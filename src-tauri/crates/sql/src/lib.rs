//! Validating SQL and running it on a locked-down data cut.
