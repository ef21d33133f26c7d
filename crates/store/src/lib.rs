//! The index on disk, and the only crate with SQL.
//!
//! A file is the unit of storage: its graph is packed into blobs, and one table of postings says which files to
//! open for a node, an edge or a name. A [`Writer`] commits one generation, and a [`Snapshot`] reads one.

mod codec;
mod database;
mod error;
mod folder;
mod layout;
mod lookup;
mod past;
mod postings;
mod recent;
mod record;
mod rows;
mod search;
mod snapshot;
mod store;
mod stored;
mod term_table;
mod topic;
mod vectors;
mod writer;

pub use error::{Error, Result};
pub use layout::{BuildTool, Coverage, Launch, Layout, Module, Problem, Report, Scope, Unreached};
pub use past::{ChangedFile, Origin, Past};
pub use recent::Recent;
pub use record::{Counts, FileEntry, FileRecord, PackedFile, Stamp};
pub use search::{ChunkMatch, Matches, Place};
pub use snapshot::Snapshot;
pub use store::Store;
pub use stored::{Stored, StoredFile};
pub use topic::{Direction, Select};
pub use vectors::VectorCache;
pub use writer::{WriteLock, Writer};
