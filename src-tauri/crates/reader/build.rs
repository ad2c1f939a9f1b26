//! Joins each folder of vocabulary files into one text, so that a new topic needs no code.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=vocabulary");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for folder in ["conditions", "drugs", "tests"] {
        let mut files = fs::read_dir(Path::new("vocabulary").join(folder))?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        files.sort();
        let texts = files.iter().map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
        fs::write(Path::new(&out).join(folder), texts.join("\n"))?;
    }
    Ok(())
}
