//! What one file contributes to the graph.

use serde::{Deserialize, Serialize};

use crate::{Edge, Gap, Node, UnresolvedSite};

vocabulary! { "lowercase",
    pub enum Language {
        Java,
        Sql,
        Yaml,
        Properties,
        /// Any other configuration of a service, such as `.env` or nginx's. It may hold secrets, and is not searched.
        Settings,
        Kotlin,
        // These two are not read: each file is a gap.
        Groovy,
        Scala,
        TypeScript,
        JavaScript,
        Python,
        Go,
        /// Any that only a SCIP index brings in.
        Other,
    }
}

impl Language {
    /// Code can use what is in the languages of its own family, which is named after one of them.
    pub fn family(self) -> Self {
        match self {
            Self::Kotlin | Self::Groovy | Self::Scala => Self::Java,
            Self::JavaScript => Self::TypeScript,
            other => other,
        }
    }

    /// Whether its symbols are named by their file, as in `src/cart.ts::Cart::add`.
    pub fn names_by_file(self) -> bool {
        matches!(self.family(), Self::TypeScript | Self::Python | Self::Go | Self::Other)
    }
}

/// The unit of storage and of replacement: an edit swaps a file's graph for a new one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileGraph {
    /// Declared here. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The library symbols that this file's edges touch, once each.
    pub library_nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub unresolved: Vec<UnresolvedSite>,
    pub gaps: Vec<Gap>,
}
