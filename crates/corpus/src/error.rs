//! What can go wrong, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use crate::manifest::FORMAT;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} holds no corpus. Run `seamline corpus build DIR... --corpus {0}`.")]
    NoCorpus(PathBuf),
    #[error("The corpus lacks {0}. Run `seamline corpus build` again; labels are kept.")]
    Missing(PathBuf),
    #[error("{path} is damaged: {cause}. Run `seamline corpus build` again; labels are kept.")]
    Damaged { path: PathBuf, cause: String },
    #[error("{path} has format {format}, and this Seamline knows {FORMAT}. Use a later release, or another folder.")]
    Newer { path: PathBuf, format: u64 },
    #[error(
        "{0} holds files that Seamline did not write, and is left alone. Run `seamline corpus build` with another \
         --corpus."
    )]
    Foreign(PathBuf),
    #[error("Another `seamline corpus` command is writing to {0}. Wait for it to end.")]
    Busy(PathBuf),
    #[error("Cannot use {path}: {cause}.")]
    Io { path: PathBuf, cause: io::Error },
    #[error("Cannot read the source {path}: {cause}")]
    Source { path: PathBuf, cause: String },
    #[error("The sources hold no symbols outside tests. `seamline status --root DIR` says what was not read.")]
    Empty,
    #[error(transparent)]
    Graph(#[from] seamline_analysis::InvalidGraph),
    #[error("{0}")]
    Endpoint(String),
}

impl Error {
    /// Whether no question about the corpus can be answered until a command has been run.
    pub fn is_unavailable(&self) -> bool {
        matches!(
            self,
            Self::NoCorpus(_) | Self::Missing(_) | Self::Damaged { .. } | Self::Newer { .. } | Self::Foreign(_)
        )
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// For an artifact that a build would have written.
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::NotFound => Self::Missing(path.to_owned()),
            _ => Self::io(path)(cause),
        }
    }

    pub(crate) fn damaged(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}
