use std::io;

/// Why a file could not be read. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    #[error("it could not be read: {0}")]
    Io(io::Error),
    #[error("it is empty")]
    Empty,
    #[error("it is cut short (incomplete): {0}")]
    CutShort(String),
    #[error("it is not {expected}: {found}")]
    WrongFormat { expected: &'static str, found: String },
    /// A sound file that holds something other than study data.
    #[error("it holds no dataset: {0}")]
    NoDataset(String),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Ambiguous(String),
    #[error("it is past a limit: {0}")]
    PastLimit(String),
    #[error("column {column} is marked as a date or time, but row {row} holds {value}")]
    NotTemporal { column: String, row: u64, value: String },
    #[error("reading was stopped")]
    Stopped,
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutShort("it ends unexpectedly".into()),
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => Self::Damaged(error.to_string()),
            _ => Self::Io(error),
        }
    }
}

const SIGNATURES: [(&[u8], &str); 11] = [
    (b"**COMPRESSED**", "it was written by PROC CPORT, which only SAS can read. Ask for an XPORT transport file"),
    (b"HEADER RECORD*******LIB", "it is a SAS transport file (.xpt)"),
    (crate::sas7bdat::MARK, "it is a SAS dataset (.sas7bdat)"),
    (b"PAR1", "it is a Parquet file"),
    (b"PK\x03\x04", "it is a zip archive or an Excel workbook"),
    (b"\xd0\xcf\x11\xe0", "it is an older Office document, or one protected by a password"),
    (b"\x1f\x8b", "it is compressed with gzip"),
    (b"%PDF", "it is a PDF document"),
    (b"version https://git-lfs", "it is a Git LFS pointer to the real file"),
    (b"<!DOCTYPE html", "it is a web page, perhaps from a failed download"),
    (b"<html", "it is a web page, perhaps from a failed download"),
];

impl FormatError {
    /// The refusal for a file that begins with `start` and is not what its name says.
    pub fn wrong_format(expected: &'static str, start: &[u8]) -> Self {
        if start.is_empty() {
            return Self::Empty;
        }
        Self::WrongFormat { expected, found: recognise(start).unwrap_or("it does not begin as one does").into() }
    }
}

/// What a file's first bytes show it to be.
pub(crate) fn recognise(start: &[u8]) -> Option<&'static str> {
    let start = start.trim_ascii_start();
    let begins = |mark: &[u8]| start.get(..mark.len()).is_some_and(|bytes| bytes.eq_ignore_ascii_case(mark));
    SIGNATURES.iter().find(|(mark, _)| begins(mark)).map(|(_, found)| *found)
}
