//! The pipeline from a question to a verified answer.
