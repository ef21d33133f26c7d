//! Why a snapshot could not be taken or read.

use std::io;
use std::path::{Path, PathBuf};

use seamline_workspace::ConfigError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] seamline_git::Error),
    #[error(transparent)]
    Index(#[from] seamline_indexer::Error),
    #[error(transparent)]
    Store(#[from] seamline_store::Error),
    #[error("The commit {sha} cannot be indexed, because of its {cause}")]
    Config { sha: String, cause: ConfigError },
    #[error("{} is in no git repository and holds none, so it has no commits.", .0.display())]
    NoRepository(PathBuf),
    #[error("The root has no repository `{name}`. It has: {known}.")]
    UnknownRepository { name: String, known: String },
    #[error(
        "Neither git nor a snapshot knows the commit `{0}`. Give a branch, a tag or a hash; fetch it if this clone \
         lacks it, as a shallow one may; and store it with `seamline index --commit REV`."
    )]
    UnknownRevision(String),
    #[error("`{revision}` fits several commits: {commits}. Give more of a hash, or the repository.")]
    Ambiguous { revision: String, commits: String },
    #[error("There is no snapshot of `{revision}`. Run `seamline index --commit {arguments}`.")]
    Missing { revision: String, arguments: String },
    #[error("The snapshot {} is damaged ({cause}). Take it again with `seamline index --commit`.", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("The snapshot {} has format {format}, which a newer Seamline wrote. Upgrade Seamline.", path.display())]
    NewerFormat { path: PathBuf, format: u32 },
    #[error("Another process keeps removing the snapshot's graph. Try again.")]
    Contended,
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| seamline_store::Error::Io { path: path.to_owned(), cause }.into()
    }
}
