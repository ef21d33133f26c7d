//! Why the index could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no index in {}; run `seamline index`", dir.display())]
    Missing { dir: PathBuf },
    #[error("the index is damaged ({cause}); run `seamline index --full`")]
    Damaged { cause: String },
    #[error("the index has the older format {format}; run `seamline index`")]
    OlderFormat { format: u32 },
    #[error(
        "the index has format {format}, which a newer Seamline wrote; upgrade Seamline, or set SEAMLINE_INDEX_DIR \
         to another folder"
    )]
    NewerFormat { format: u32 },
    #[error("another process keeps the index busy; try again")]
    Busy,
    #[error("the index was opened read-only, so it cannot be updated")]
    ReadOnly,
    #[error("{} is a link, which Seamline does not write through; remove it, or set SEAMLINE_INDEX_DIR", path.display())]
    Link { path: PathBuf },
    #[error("cannot use {}: {cause}; check its permissions and free space, or set SEAMLINE_INDEX_DIR", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot use the index: {0}; check its folder's permissions and free space, or set SEAMLINE_INDEX_DIR")]
    Sqlite(rusqlite::Error),
}

impl Error {
    /// Whether building the index anew is the cure.
    pub fn needs_rebuild(&self) -> bool {
        matches!(self, Self::Damaged { .. } | Self::OlderFormat { .. })
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged { cause: cause.to_string() }
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked | ErrorCode::FileLockingProtocolFailed) => {
                Self::Busy
            }
            // Our statements are fixed, so a missing table or row, or a value of another type, is damage too.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
                Self::damaged(error)
            }
            Some(_) => Self::Sqlite(error),
        }
    }
}
