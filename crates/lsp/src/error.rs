//! The ways in which a question gets no answer.

use crate::heard::Doubt;
use crate::launch::LIMIT_VARIABLE;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no server for the file, or it is not installed.
    #[error("{0}")]
    Unsupported(String),
    /// The question or the user's settings are at fault.
    #[error("{0}")]
    Invalid(String),
    #[error("{server} is still loading the project, after {seconds} s. Ask again shortly, or raise {LIMIT_VARIABLE}.")]
    Loading { server: &'static str, seconds: u64 },
    #[error("{server} has not finished checking the file. Ask again shortly, or raise wait_ms.")]
    Checking { server: &'static str },
    #[error("{server} did not answer within {milliseconds} ms. Ask again, or raise {LIMIT_VARIABLE}.")]
    Late { server: &'static str, milliseconds: u128 },
    #[error("{server} has stopped answering, and was ended. Ask again, and it will start anew.")]
    Hung { server: &'static str },
    #[error("{server} ended unexpectedly: {cause}")]
    Crashed { server: &'static str, cause: String },
    #[error("{server} refused the request: {message}")]
    Refused { server: &'static str, code: i64, message: String },
    #[error("{server} sent an answer that does not follow the protocol: {cause}")]
    Garbled { server: &'static str, cause: serde_json::Error },
}

impl Error {
    /// A server that could not load the build refuses with a symptom. This adds the cause.
    pub(crate) fn explained_by(self, doubts: &[Doubt]) -> Self {
        match (self, doubts.first()) {
            (Self::Refused { server, code, message }, Some(Doubt { file, reason })) => {
                Self::Refused { server, code, message: format!("{message}. Of `{file}`, {reason}") }
            }
            (error, _) => error,
        }
    }
}
