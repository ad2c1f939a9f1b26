//! One file of a study.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sage_formats::{Format, FormatError};
use sha2::{Digest, Sha256};

use crate::{ImportError, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Streamed(Format),
    Parquet,
    Define,
}

/// In order of preference, where one dataset comes in several formats: those that keep types and labels come first.
const EXTENSIONS: [(&[&str], Content); 11] = [
    (&["xpt", "xport", "v8xpt"], Content::Streamed(Format::Transport)),
    (&["sas7bdat"], Content::Streamed(Format::Sas7bdat)),
    (&["json"], Content::Streamed(Format::DatasetJson)),
    (&["ndjson"], Content::Streamed(Format::DatasetJson)),
    (&["dsjc"], Content::Streamed(Format::DatasetJson)),
    (&["parquet"], Content::Parquet),
    (&["csv"], Content::Streamed(Format::Delimited)),
    (&["tsv", "tab", "txt"], Content::Streamed(Format::Delimited)),
    (&["xlsx", "xlsm"], Content::Streamed(Format::Excel)),
    (&["xls", "xlsb"], Content::Streamed(Format::Excel)),
    (&["xml"], Content::Define),
];

#[derive(Debug)]
pub struct StudyFile {
    pub path: PathBuf,
    /// What messages call it: its path from the folder or archive that was chosen.
    pub name: String,
    /// Its name without folders or extension, in upper case.
    pub stem: String,
    pub content: Content,
    /// Lower is preferred.
    pub rank: usize,
    pub bytes: u64,
}

impl StudyFile {
    pub fn new(path: &Path, name: String, bytes: u64) -> Option<Self> {
        let rank = rank(&name)?;
        Some(Self { path: path.to_owned(), stem: stem(&name), name, content: EXTENSIONS[rank].1, rank, bytes })
    }

    /// Whether its name is that of an SDTM or ADaM dataset, so that it cannot be a stray file.
    pub fn has_standard_name(&self) -> bool {
        let is_short_word =
            self.stem.len() <= 8 && self.stem.chars().all(|character| character.is_ascii_alphanumeric());
        is_short_word
            && (self.stem.len() == 2
                || self.stem.starts_with("SUPP")
                || self.stem.starts_with("AD") && self.stem != "ADRG")
    }

    pub fn source(&self) -> Result<Source, ImportError> {
        let sha256 = File::open(&self.path).and_then(sha256).map_err(|error| self.refuse(error))?;
        Ok(Source { file: self.name.clone(), sha256, bytes: self.bytes })
    }

    pub fn refuse(&self, cause: impl Into<FormatError>) -> ImportError {
        ImportError::in_file(&self.name, cause)
    }
}

pub fn rank(name: &str) -> Option<usize> {
    let extension = extension(name);
    EXTENSIONS.iter().position(|(known, _)| known.contains(&extension.as_str()))
}

pub fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().to_uppercase()
}

pub fn sha256(bytes: impl Read) -> io::Result<String> {
    let (mut input, mut hasher) = (BufReader::with_capacity(1 << 18, bytes), Sha256::new());
    while let chunk @ [_, ..] = input.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        input.consume(length);
    }
    Ok(hex(&hasher.finalize()))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
