//! The notation: what is printed is parsed back, and each construct gives the number that a count by eye does.

mod meanings;
mod round_trip;
