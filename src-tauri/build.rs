include!("rpath.rs");

fn main() {
    link_duckdb_by_rpath();
    println!("cargo::rerun-if-changed=ui/dist");
    tauri_build::build();
}
