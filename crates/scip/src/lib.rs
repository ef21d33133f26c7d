//! Lays the SCIP indexes of other tools over the graph. Knows nothing of storage.
//!
//! - `import` reads an index once: it finds each document's file, checks that the two match, and keeps `facts`.
//! - `overlay` is all that has been imported, with the hash of the text that each document holds for.
//! - `merge` adds a document's facts to the graph that a front end made of its file, which may be empty.

mod facts;
mod import;
mod merge;
mod overlay;

pub use import::{Error, Tree, import};
pub use merge::{Cover, Symbols};
pub use overlay::{Import, Overlay};
