//! The tools. Each is a pure function of one snapshot, with one typed request and one typed reply.
//!
//! A tool is one file under `tools/`. Its schema, its command-line form and its manual all come from the
//! declaration there. This crate knows no transport and no SQL: a [`Host`] hands it a snapshot, and gets back
//! the rendered [`Reply`].

#[macro_use]
mod argument;

mod beans;
mod breaks;
mod check;
mod connection;
mod deadline;
mod defaults;
mod diff;
mod dispatch;
mod edge_key;
mod excerpt;
mod export;
mod facts;
mod failure;
mod filter;
mod gaps;
mod graph;
mod hierarchy;
mod hop;
mod host;
mod listings;
mod lookup;
mod markdown;
mod mermaid;
mod notes;
mod page;
mod project;
mod property_graph;
mod reply;
mod route_path;
mod row;
mod schema;
mod seam_rows;
mod snapshots;
mod spelling;
mod status;
mod symbol_row;
mod text;
mod tool;
mod tools;
mod wildcard;
mod workflow;

pub use argument::{Parameter, Shape};
pub use check::check;
pub use deadline::TIME_LIMIT_VARIABLE;
pub use defaults::Setting;
pub use export::{TableFormat, export, export_tables};
pub use facts::{Facts, HopRun, Reach, Walk};
pub use failure::Failure;
pub use host::{Commit, Committed, Host, Need, Summarize, View};
pub use listings::{LISTINGS, SERVICE_MAP};
pub use project::take_project;
pub use reply::{Format, Reply};
pub use snapshots::{SnapshotRow, snapshots};
pub use spelling::count;
pub use status::{status, summary};
pub use tool::{Command, Declaration, ToolSet, call};
pub use tools::{TOOLS, corpus_labels, corpus_status};
