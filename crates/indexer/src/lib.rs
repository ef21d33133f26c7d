//! Brings an index up to date with its tree. A full build is an update that starts from nothing.
//!
//! - `survey` compares the tree with the index, given the `environment` that build files and jars make.
//! - `passes` declares and binds the changed files, and then those that `worklist` finds to depend on them.
//! - `java` is all that the passes know of one language.
//! - `seams` then links the services, from the `configuration` and the `program` that the passes leave.
//! - `scip` keeps the overlay of SCIP indexes, which `covered` merges into the files that it matches.
//! - `summaries` binds files again for a query, which follows values through them.
//! - `past` keeps a second index, of the tree as it was at the commits that `origins` finds.

mod configuration;
mod covered;
mod environment;
mod error;
mod indexer;
mod jar_problems;
mod java;
mod options;
mod origins;
mod passes;
mod past;
mod polyglot;
mod program;
mod scip;
mod seams;
mod source;
mod state;
mod summaries;
mod survey;
mod worklist;

pub use error::Error;
pub use indexer::{Indexer, Update};
pub use options::{Options, Phase, Progress};
pub use seamline_git::Since;
