//! A vector for each chunk of an index. Vectors are keyed by the text that they were made from, so they may lag behind
//! the graph, but never describe other text.

mod embedder;
mod lane;
mod space;

pub use embedder::Embedder;
pub use lane::{Lane, Reader};
pub use seamline_embedding::Vector;
pub use space::Space;
