//! Parquet files whose columns hold scalars or lists of scalars, on the `parquet` crate without Arrow.

mod column;
mod reader;
mod writer;

pub use column::{Column, Field, Scalar};
pub use reader::Reader;
pub use writer::Writer;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Parquet(#[from] parquet::errors::ParquetError),
    #[error("it has no column `{0}`")]
    NoColumn(String),
    #[error("the column `{0}` holds values of another type")]
    WrongType(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
