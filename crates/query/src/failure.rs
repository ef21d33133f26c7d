//! The ways in which a call gives no answer.

use std::{fmt, io};

use crate::lookup::Candidates;
use crate::reply::Outcome;
use crate::row::NodeRef;
use crate::tools::Suggestions;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// Says what failed, on which input, and what to do next.
pub struct Failure {
    pub(crate) message: String,
    pub(crate) cause: Cause,
}

pub(crate) enum Cause {
    Other,
    Unsupported,
    UnknownName {
        near_matches: Vec<NodeRef>,
    },
    Ambiguous(Candidates),
    AmbiguousProject(Vec<String>),
    /// A name fits nothing in the corpus, or too much.
    Corpus(Suggestions),
    /// The first index is still being built.
    NotIndexedYet,
    /// Building the index anew would mend it.
    DamagedIndex,
    Output(io::ErrorKind),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::caused(Cause::Other, message)
    }

    /// `projects` are the paths of the roots that fit.
    pub fn ambiguous_project(message: impl Into<String>, projects: Vec<String>) -> Self {
        Self::caused(Cause::AmbiguousProject(projects), message)
    }

    /// Gives a `partial` reply with nothing in it.
    pub fn not_indexed_yet(progress: impl fmt::Display) -> Self {
        Self::caused(
            Cause::NotIndexedYet,
            format!("The first index is still being built ({progress}). Ask again shortly."),
        )
    }

    pub(crate) fn caused(cause: Cause, message: impl Into<String>) -> Self {
        Self { message: message.into(), cause }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self.cause, Cause::Output(io::ErrorKind::BrokenPipe))
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match &self.cause {
            Cause::Unsupported => Outcome::Unsupported,
            Cause::Corpus(suggestions) if suggestions.is_ambiguity() => Outcome::Ambiguous,
            Cause::Ambiguous(_) | Cause::AmbiguousProject(_) => Outcome::Ambiguous,
            Cause::NotIndexedYet => Outcome::Partial,
            _ => Outcome::Error,
        }
    }
}

impl From<seamline_store::Error> for Failure {
    fn from(error: seamline_store::Error) -> Self {
        Self::caused(if error.needs_rebuild() { Cause::DamagedIndex } else { Cause::Other }, error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::caused(Cause::Output(error.kind()), format!("cannot write the output: {error}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
