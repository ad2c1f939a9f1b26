//! Finds a study's files in what the reviewer chose.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sage_formats::{Format, FormatError};
use sha2::{Digest, Sha256};

use crate::work::Progress;
use crate::{ImportError, Source};

const DEEPEST_FOLDER: usize = 32;

/// In order of preference, where one dataset comes in several formats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Streamed(Format),
    Parquet,
    Define,
}

const EXTENSIONS: [(&str, Content); 7] = [
    ("xpt", Content::Streamed(Format::Transport)),
    ("xport", Content::Streamed(Format::Transport)),
    ("json", Content::Streamed(Format::DatasetJson)),
    ("ndjson", Content::Streamed(Format::DatasetJson)),
    ("dsjc", Content::Streamed(Format::DatasetJson)),
    ("parquet", Content::Parquet),
    ("xml", Content::Define),
];

#[derive(Debug)]
pub struct StudyFile {
    pub path: PathBuf,
    /// What messages call it: its path from the folder that was chosen.
    pub name: String,
    /// Its name without folders or extension, in upper case.
    pub stem: String,
    pub content: Content,
    /// Lower is preferred.
    pub rank: usize,
    pub bytes: u64,
}

impl StudyFile {
    pub fn source(&self) -> Result<Source, ImportError> {
        let hash = || {
            let mut input = BufReader::with_capacity(1 << 18, File::open(&self.path)?);
            let mut hasher = Sha256::new();
            while let chunk @ [_, ..] = input.fill_buf()? {
                hasher.update(chunk);
                let length = chunk.len();
                input.consume(length);
            }
            Ok::<_, io::Error>(hex(&hasher.finalize()))
        };
        Ok(Source { file: self.name.clone(), sha256: hash().map_err(|error| self.refuse(error))?, bytes: self.bytes })
    }

    pub fn refuse(&self, cause: impl Into<FormatError>) -> ImportError {
        ImportError::in_file(&self.name, cause)
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn study_files(paths: &[PathBuf], progress: &mut Progress) -> Result<Vec<StudyFile>, ImportError> {
    progress.report("Finding files", 0.0)?;
    let mut files = Vec::new();
    for path in paths {
        let name =
            if path.is_dir() { String::new() } else { path.file_name().unwrap_or_default().display().to_string() };
        visit(path, name, 0, &mut files).map_err(|error| ImportError::in_file(&path.display().to_string(), error))?;
    }
    Ok(files)
}

fn visit(path: &Path, name: String, depth: usize, files: &mut Vec<StudyFile>) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() && depth < DEEPEST_FOLDER {
        let mut entries = fs::read_dir(path)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            let inner = format!("{name}/{}", entry.file_name().display());
            visit(&entry.path(), inner.trim_start_matches('/').to_owned(), depth + 1, files)?;
        }
    }
    let extension = path.extension().unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_uppercase();
    if let Some(rank) = EXTENSIONS.iter().position(|(known, _)| extension.eq_ignore_ascii_case(known)) {
        let content = EXTENSIONS[rank].1;
        if content != Content::Define || stem.contains("DEFINE") {
            files.push(StudyFile { path: path.to_owned(), name, stem, content, rank, bytes: metadata.len() });
        }
    }
    Ok(())
}
