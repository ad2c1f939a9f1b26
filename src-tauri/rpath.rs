/// Lets a binary find DuckDB's library with no variables set: in the target folder, and where the installer puts it.
fn link_duckdb_by_rpath() {
    let origin = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => "$ORIGIN",
        Ok("macos") => "@executable_path",
        _ => return,
    };
    for folder in ["../lib/SAGE", "../duckdb"] {
        println!("cargo::rustc-link-arg-bins=-Wl,-rpath,{origin}/{folder}");
    }
}
