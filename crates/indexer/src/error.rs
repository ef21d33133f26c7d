//! Why an update failed. Trouble with one file is never among the causes: it becomes a gap.

use std::panic::{AssertUnwindSafe, catch_unwind};

use seamline_model::{Gap, GapKind, Mentions};
use seamline_workspace::ConfigError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] seamline_store::Error),
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("cannot start a thread to index with: {0}; raise the limit on threads or on virtual memory")]
    Threads(String),
    #[error(transparent)]
    Git(#[from] seamline_git::Error),
    #[error("git knows no commit named `{0}`. Give a branch, a tag or a hash, and fetch it if this clone lacks it.")]
    UnknownRevision(String),
    #[error("cannot make a temporary folder for the graph of a commit: {0}")]
    Scratch(std::io::Error),
    #[error("another version of Seamline wrote the index. Run `seamline index`.")]
    OtherVersion,
    #[error(transparent)]
    Scip(#[from] seamline_scip::Error),
    #[error("cannot write {}: {cause}", path.display())]
    Overlay { path: std::path::PathBuf, cause: std::io::Error },
}

/// Ends one attempt at an update.
pub(crate) enum Interruption {
    Failed(Error),
    /// This file is no longer the text that its declarations were read from.
    Raced(String),
}

impl<E: Into<Error>> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Turns a panic into the reason for a gap, so that a bug of ours costs one file and not the index.
pub(crate) fn contain<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        format!("a bug in Seamline stopped its analysis ({}); please report it", message.unwrap_or("no message"))
    })
}

/// The gap of a file, however long, whose seams were lost to a panic.
pub(crate) fn failure(reason: &str) -> Gap {
    Gap { kind: GapKind::Seam, line: 1, end_line: u32::MAX, reason: reason.to_owned(), mentions: Mentions::Anything }
}
