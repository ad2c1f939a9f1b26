include!("../../rpath.rs");

fn main() {
    link_duckdb_by_rpath();
}
