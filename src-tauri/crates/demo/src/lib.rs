//! A synthetic study, generated from a seed.
