//! The whole graph in memory, for a query that reads much of it. A generation's queries share it.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use seamline_model::{Edge, EdgeKind, Node, NodeId};
use seamline_store::{Direction, Stored, StoredFile};

use crate::failure::Result;
use crate::graph::Graph;

pub(super) struct Whole {
    pub(super) files: Vec<StoredFile>,
    /// The project's come first, by file.
    pub(super) nodes: Vec<Stored<Node>>,
    positions: FxHashMap<NodeId, usize>,
    /// For each direction, the edges of each node.
    edges: [OnceLock<Vec<Vec<Stored<Edge>>>>; 2],
}

impl Whole {
    pub(super) fn load(graph: &Graph) -> Result<Self> {
        let files = graph.files()?;
        let files = files.iter().filter_map(|entry| graph.file(&entry.path).transpose()).collect::<Result<Vec<_>>>()?;
        let (mut nodes, mut positions) = (Vec::new(), FxHashMap::default());
        for node in files.iter().flat_map(StoredFile::nodes).chain(files.iter().flat_map(StoredFile::library_nodes)) {
            positions.entry(node.id).or_insert_with(|| {
                nodes.push(node);
                nodes.len() - 1
            });
        }
        Ok(Self { files, nodes, positions, edges: Default::default() })
    }

    pub(super) fn node(&self, id: NodeId) -> Option<&Stored<Node>> {
        self.positions.get(&id).map(|&at| &self.nodes[at])
    }

    /// Sorted by `order`.
    pub(super) fn edges(&self, id: NodeId, direction: Direction) -> &[Stored<Edge>] {
        let all = self.edges[direction as usize].get_or_init(|| {
            let mut all = vec![Vec::new(); self.nodes.len()];
            for edge in self.files.iter().flat_map(StoredFile::edges) {
                if let (Some(&from), Some(&to)) = (self.positions.get(&edge.from), self.positions.get(&edge.to)) {
                    all[if direction == Direction::Out { from } else { to }].push(edge);
                }
            }
            all.par_iter_mut().for_each(|edges| edges.sort_by_cached_key(|edge| order(edge)));
            all
        });
        self.positions.get(&id).map_or(&[], |&at| &all[at])
    }
}

/// Makes neighbours of parallel edges.
pub(super) fn order(edge: &Edge) -> (EdgeKind, NodeId, NodeId) {
    (edge.kind, edge.from, edge.to)
}
