use sage_api::{ErrorCode, Problem};

/// Why Claude gave no reply. Each message says what to do.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    #[error("The question was cancelled.")]
    Cancelled,
    #[error("{0} Correct it in Settings.")]
    Misconfigured(&'static str),
    #[error("Claude could not be reached ({0}). Check the network, and the proxy and API address in Settings.")]
    Unreachable(String),
    #[error("Claude did not reply within {0} seconds. Try again.")]
    Timeout(u64),
    #[error("The API key was not accepted. Save a valid one in Settings.")]
    BadKey,
    #[error("The API key's account has a billing problem or has reached its spending limit. Ask its owner.")]
    Billing,
    #[error("The API key may not be used for this. Ask its owner for access, or choose another model in Settings.")]
    Forbidden,
    #[error("The API has no such model or address. Choose a model from the list in Settings, and check the address.")]
    NotFound,
    #[error("The API key's rate limit was reached. Wait a minute and try again.")]
    RateLimited,
    #[error("Claude is overloaded or out of service (HTTP {0}). Try again later.")]
    Unavailable(u16),
    #[error("The API refused the request (HTTP {0}: {1}). Check the model and the API address in Settings.")]
    Rejected(u16, String),
    /// The API gives these causes no code of their own, and its words may change.
    #[error(
        "The API refused the request (HTTP 400: {0}). It does so when the account has reached a spending limit that its \
         owner set, and when the key needs a workspace id, which you can give in Settings."
    )]
    Invalid(String),
    #[error("This study's description is too long for the model. Choose one with a larger context in Settings.")]
    TooLarge,
    #[error("Claude declined to read this question ({0}). Harmless clinical wording can cause that: reword it.")]
    Refused(String),
    #[error("Claude's reply was cut short. Try a simpler question.")]
    Truncated,
    #[error("Claude's reply could not be read. Try again, and check the model and the API address in Settings.")]
    Malformed,
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Problem::new(
            if failure == Failure::Cancelled { ErrorCode::Cancelled } else { ErrorCode::ClaudeFailed },
            failure,
        )
    }
}
