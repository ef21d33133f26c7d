//! Reads a repository through the `git` program. No setting changes what is read, and none of the repository's
//! programs is run.

mod changes;
mod history;
mod objects;
mod repository;
mod tree;

pub use changes::{Changes, Comparison, Former, Since};
pub use history::{Companion, Histories};
pub use repository::{Error, Repository};
pub use tree::{EntryKind, TreeEntry};
