//! A copy of the trail's head outside the database, which shows when the whole file was swapped for an older one.
//!
//! It is written after each commit, so it may lag behind the trail but is never ahead of it.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::chain::Head;
use crate::error::Attempt;

pub const WITNESS_NAME: &str = "sage.head";

#[derive(Debug)]
pub struct Witness(PathBuf);

impl Witness {
    pub fn in_folder(home: &Path) -> Self {
        Self(home.join(WITNESS_NAME))
    }

    /// The lock lasts until the file is dropped, or its process ends.
    pub fn lock(&self) -> std::io::Result<File> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&self.0)?;
        file.lock()?;
        Ok(file)
    }

    pub fn read(&self) -> Attempt<Option<Head>> {
        parse(&mut self.lock()?)
    }

    pub fn advance(&self, connection: &Connection) -> Attempt<()> {
        let mut file = self.lock()?;
        // One that disagrees with the trail is evidence, and stays as it is.
        if let Some(seen) = parse(&mut file)?
            && !seen.is_in_trail(connection)?
        {
            return Ok(());
        }
        Head::read(connection)?.map_or(Ok(()), |head| write(&mut file, &head))
    }

    pub fn copy_to(&self, folder: &Path) -> Attempt<()> {
        Ok(std::io::copy(&mut self.lock()?, &mut File::create(folder.join(WITNESS_NAME))?).map(drop)?)
    }
}

/// An empty trail is witnessed too, so that a blank file is never normal.
pub fn begin(locked: &mut File, connection: &Connection) -> Attempt<()> {
    match Head::read(connection)? {
        Some(head) if head.number == 0 && parse(locked)?.is_none() => write(locked, &head),
        _ => Ok(()),
    }
}

/// One small write of a fixed length, which a kill cannot leave half done.
fn write(file: &mut File, head: &Head) -> Attempt<()> {
    let line = format!("{:010} {}\n", head.number, head.hash);
    file.rewind()?;
    file.write_all(line.as_bytes())?;
    Ok(file.set_len(line.len() as u64)?)
}

fn parse(file: &mut File) -> Attempt<Option<Head>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    let fields = text.trim_end().split_once(' ').filter(|(_, hash)| is_hash(hash));
    Ok(fields.and_then(|(number, hash)| Some(Head { number: number.parse().ok()?, hash: hash.into() })))
}
