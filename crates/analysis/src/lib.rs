//! What recurs in a typed graph of many repositories, worked out from its structure alone.
//!
//! No function sees a name. Each gives the same result for the same graph and seed, with any number of threads, and a
//! result for each node is in the order of [`Graph::nodes`].

mod analogies;
mod bottleneck;
mod centrality;
mod embeddings;
mod graph;
mod lists;
mod matrix;
mod motifs;
mod persistence;
mod role_clusters;
mod roles;
mod spectral;
mod units;

pub use analogies::{Analogy, analogies};
pub use bottleneck::bottleneck;
pub use centrality::{betweenness, eigenvector, pagerank};
pub use embeddings::embeddings;
pub use graph::{Arm, Direction, Edge, Graph, InvalidGraph, LooseEdge, Node, Schema};
pub use matrix::{Matrix, cosine_distance};
pub use motifs::{Motif, MotifInstance, MotifOptions, MotifShape, motifs};
pub use persistence::{Diagram, diagrams};
pub use role_clusters::role_clusters;
pub use roles::{hom_profiles, role_distance, role_vectors};
pub use spectral::spectral_clusters;
