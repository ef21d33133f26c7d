//! A corpus: what recurs across many repositories, worked out ahead of time and kept as Parquet and JSONL.
//!
//! [`build`] turns the sources' graphs into artifacts, [`label`] has a model name the patterns among them, and a
//! [`Shelf`] reads them for the tools. The algorithms are those of `seamline-analysis`, which is given no names.

mod build;
mod corpus;
mod derive;
mod error;
mod folder;
mod freshness;
mod label;
mod manifest;
mod measures;
mod motif;
mod pattern;
mod shapes;
mod shelf;
mod symbol;
mod table;

pub use build::{BuildOptions, Indexed, build};
pub use corpus::Corpus;
pub use error::{Error, Result};
pub use freshness::Changes;
pub use label::{API_KEY_VARIABLE, Endpoint, LabelOptions, Labelled, label};
pub use manifest::{Manifest, Repo, Source};
pub use measures::{Cluster, Metric, Space, Users};
pub use motif::{Instance, Motif, Typing, edge_name};
pub use pattern::{Evidence, LabelKind, LineRange, Pattern, SourceKind};
pub use shapes::Distance;
pub use shelf::{Reading, Shelf};
pub use symbol::Symbol;

/// Names the corpus's folder, where the command line does not.
pub const FOLDER_VARIABLE: &str = "METACODING_CTKR_DATA_DIR";
