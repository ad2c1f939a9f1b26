//! Writes the demo study's files into a folder: `cargo run -p sage-demo --example write -- FOLDER`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name the folder to write to")?;
    Ok(sage_demo::write(folder.as_ref(), sage_demo::SEED)?)
}
