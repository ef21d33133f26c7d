//! Embedding models, on the CPU: where they are kept, how they are fetched, and how they are run.
//!
//! Every model gives static vectors for words, which cost next to nothing. A BERT-style model also has its
//! transformer, and its static vectors are distilled from that once.

mod bert;
mod distill;
mod error;
mod hub;
mod library;
mod model;
mod table;
mod tensors;
mod vector;

pub use error::{Error, Result};
pub use hub::DEFAULT_MODEL;
pub use library::{Choice, Library, MODEL_VARIABLE, Progress};
pub use model::Model;
pub use vector::Vector;
