/// Why SQL was not run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("There is no query to run.")]
    Empty,
    #[error("The SQL is longer than {0} bytes.")]
    TooLong(usize),
    #[error("The query is nested too deeply, or uses too many tables or columns.")]
    TooComplex,
    #[error("The SQL could not be read: {0}")]
    Unreadable(String),
    #[error("Only one query can be run at a time.")]
    SeveralStatements,
    #[error("Only a SELECT query can be run. Study data and settings cannot be changed.")]
    NotAQuery,
    #[error("This study has no table named {0}.")]
    UnknownTable(String),
    #[error("There is no column named {0} in the tables that this part of the query reads.")]
    UnknownColumn(String),
    #[error("{column} is a supplemental qualifier. Select it from {relation}.")]
    SupplementalColumn { column: String, relation: String },
    #[error("The function {0} is not allowed.")]
    UnknownFunction(String),
    #[error("The query uses {0}, which is not allowed.")]
    Unsupported(&'static str),
}

/// Refuses `what` when the query has it.
pub(crate) fn forbid(present: bool, what: &'static str) -> Result<(), Refusal> {
    if present { Err(Refusal::Unsupported(what)) } else { Ok(()) }
}
