//! Zip archives. Entries are unpacked under numbers, so no name inside an archive ever becomes a path.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use sage_formats::FormatError;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Search, is_wanted};
use crate::ImportError;

const DEEPEST_ARCHIVE: usize = 3;
const MOST_UNPACKED_BYTES: u64 = 100 << 30;
const CHUNK_BYTES: u64 = 8 << 20;

impl Search<'_, '_> {
    pub(super) fn archive(&mut self, path: &Path, name: &str, depth: usize) -> Result<(), ImportError> {
        let refuse = |cause| ImportError::in_file(name, cause);
        if depth >= DEEPEST_ARCHIVE {
            return Err(refuse(FormatError::PastLimit(format!("archives may be nested {DEEPEST_ARCHIVE} deep"))));
        }
        let mut archive = open(path).map_err(refuse)?;
        let mut wanted = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(|error| refuse(cause(error)))?;
            let inner = entry.name().map_err(|error| refuse(cause(error)))?.replace('\\', "/");
            let inner = format!("{name}/{inner}");
            if entry.is_file() && self.admits(&inner)? && is_wanted(&inner) {
                self.unpacked_bytes = self.unpacked_bytes.saturating_add(entry.size());
                wanted.push((inner, index, entry.size(), self.scratch.join(format!("unpacked-{}", self.entries))));
            }
        }
        if self.unpacked_bytes > MOST_UNPACKED_BYTES {
            return Err(refuse(FormatError::PastLimit(format!(
                "it unpacks to more than {} GB",
                MOST_UNPACKED_BYTES >> 30
            ))));
        }
        wanted.sort();
        for (inner, index, size, unpacked) in wanted {
            let entry = archive.by_index(index).map_err(|error| ImportError::in_file(&inner, cause(error)))?;
            self.unpack(entry, size, &inner, &unpacked)?;
            self.file(&unpacked, inner, depth + 1)?;
        }
        Ok(())
    }

    fn unpack(&mut self, mut entry: impl Read, size: u64, name: &str, path: &Path) -> Result<(), ImportError> {
        let mut file = File::create(path)?;
        let (mut chunk, mut written) = (Vec::new(), 0);
        // Reading to the very end is what makes the library compare the checksum.
        while entry
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut chunk)
            .map_err(|error| ImportError::in_file(name, error))?
            > 0
        {
            written += chunk.len() as u64;
            if written > size {
                return Err(ImportError::in_file(
                    name,
                    FormatError::Damaged("it is larger than its archive states".into()),
                ));
            }
            file.write_all(&chunk)?;
            chunk.clear();
            self.progress.report(&format!("Unpacking {name}"), 0.02)?;
        }
        Ok(())
    }
}

fn open(path: &Path) -> Result<ZipArchive<BufReader<File>>, FormatError> {
    let mut start = Vec::new();
    File::open(path)?.take(80).read_to_end(&mut start)?;
    if !start.starts_with(b"PK") {
        return Err(FormatError::wrong_format("a zip archive", &start));
    }
    ZipArchive::new(BufReader::new(File::open(path)?)).map_err(|error| match error {
        ZipError::InvalidArchive(_) => FormatError::CutShort("its closing index is missing or damaged".into()),
        error => cause(error),
    })
}

fn cause(error: ZipError) -> FormatError {
    match error {
        ZipError::Io(error) => error.into(),
        ZipError::InvalidArchive(_) => FormatError::Damaged(error.to_string()),
        error => FormatError::Io(io::Error::other(format!("{error}. Unpack the archive, and import the folder"))),
    }
}
