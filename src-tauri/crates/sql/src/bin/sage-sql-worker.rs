//! A worker program for tests, whose own executable cannot be started again as one.

fn main() {
    sage_sql::serve_if_worker();
}
