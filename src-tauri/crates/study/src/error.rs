use std::io;
use std::path::PathBuf;

use sage_formats::FormatError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    #[error("The import was stopped, and nothing was changed.")]
    Cancelled,
    #[error("A study needs a name of 1 to 200 characters on one line.")]
    BadName,
    #[error("{file} was not imported because {cause}.")]
    File { file: String, cause: FormatError },
    #[error(
        "No datasets were found in {paths}. SAGE reads SAS transport, SAS7BDAT, Dataset-JSON, Parquet, CSV and Excel \
         files.{}",
        left_out.iter().take(5).map(|reason| format!(" {reason}")).collect::<String>()
    )]
    NoDatasets { paths: String, left_out: Vec<String> },
    #[error("{first} and {second} hold different versions of {dataset}. Import the one that belongs to this data cut.")]
    Conflict { dataset: String, first: String, second: String },
    #[error(
        "{dataset} has rows that disagree about {subjects} of its subjects, in {columns}. It must have one row for each \
         subject: remove the wrong ones and import it again."
    )]
    ConflictingSubjects { dataset: String, subjects: u64, columns: String },
    #[error("These files do not look like a later cut of that study. {0} Nothing was imported.")]
    Unlike(String),
    #[error(
        "\"{0}\" cannot be withheld. Name a column as ADSL.KITNO, a parameter as ADLB:CONC, or a whole dataset other than the subject table."
    )]
    CannotWithhold(String),
    #[error("The data cut could not be written: {0}")]
    Database(#[from] duckdb::Error),
    #[error("The data cut could not be saved: {0}")]
    Storage(#[from] io::Error),
}

impl ImportError {
    pub(crate) fn in_file(file: &str, cause: impl Into<FormatError>) -> Self {
        Self::File { file: file.to_owned(), cause: cause.into() }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LibraryError {
    #[error(
        "{} is in data cut format {found}, and this version of SAGE reads up to format {supported}. Update SAGE to open it.",
        path.display()
    )]
    NewerFormat { path: PathBuf, found: u32, supported: u32 },
    #[error("The data cut {} could not be read: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("The folder of studies could not be read: {0}")]
    Storage(#[from] io::Error),
}
