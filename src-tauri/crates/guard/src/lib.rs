//! Screening a question for personal identifiers and injection.
