//! The built-in reader of questions, and its vocabulary.
