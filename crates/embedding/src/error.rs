//! Why a model could not be had.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is no part of a Model2Vec or BERT-style model: {cause}", path.display())]
    Format { path: PathBuf, cause: String },
    #[error("`{0}` is neither a folder nor a model's name, such as `owner/name` or `owner/name@revision`")]
    Name(String),
    #[error("the model `{0}` is not on this machine; run `seamline model pull {0}`")]
    NotPulled(String),
    #[error("cannot download {url}: {cause}. Nothing was kept")]
    Download { url: String, cause: String },
    #[error("there is no home folder to keep models in; set SEAMLINE_MODELS_DIR")]
    NoHome,
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn format(path: &Path, cause: impl Display) -> Self {
        Self::Format { path: path.to_owned(), cause: cause.to_string() }
    }
}
