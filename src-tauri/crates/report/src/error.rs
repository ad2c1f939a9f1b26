#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("{0}")]
    Refused(String),
    /// The file took no more.
    #[error("{0}")]
    Unwritten(#[from] std::io::Error),
}
