//! Claude as a second reader.
