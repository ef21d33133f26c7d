//! The input: a directed multigraph whose nodes and edges have kinds, and whose nodes lie in repositories.

use rayon::slice::ParallelSliceMut;

use crate::lists::Lists;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub kind: u8,
    /// Repositories are numbered from 0.
    pub repo: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: u8,
    pub weight: f32,
}

/// An edge whose other end is outside the graph, as in a library. Only roles and embeddings count these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LooseEdge {
    pub from: u32,
    pub kind: u8,
}

/// How many kinds there are, and the few whose meaning matters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schema {
    pub node_kinds: u8,
    pub edge_kinds: u8,
    /// The kind of edge from a parent to its member.
    pub containment: u8,
    pub extends: u8,
    pub implements: u8,
    pub overrides: u8,
    /// The kinds of node that are types.
    pub type_kinds: Vec<u8>,
    /// The kinds of edge that roles and embeddings leave out, as they would blur a node's part.
    pub incidental: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    In,
    Out,
}

/// An edge and the node at its far end, by their kinds, as seen from the near end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Arm {
    pub direction: Direction,
    pub edge_kind: u8,
    pub node_kind: u8,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum InvalidGraph {
    #[error("an edge ends at node {0}, which the graph does not have")]
    MissingNode(u32),
    #[error("node kind {0} is not in the schema")]
    NodeKind(u8),
    #[error("edge kind {0} is not in the schema")]
    EdgeKind(u8),
    #[error("an edge has the weight {0}, which is not a positive number")]
    Weight(f32),
    #[error("repository {0} is out of range; number the repositories from 0")]
    Repo(u32),
}

#[derive(Debug)]
pub struct Graph {
    pub(crate) schema: Schema,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) loose: Vec<LooseEdge>,
    repos: u32,
}

/// One repository with the edges inside it, whose ends are positions in `nodes`.
#[derive(Default)]
pub(crate) struct Part {
    pub nodes: Vec<u32>,
    pub edges: Vec<Edge>,
}

/// Results for each repository are allocated by number.
const MOST_REPOS: u32 = 1 << 20;

impl Graph {
    /// Edges of one kind between the same two nodes become one, with the sum of their weights. Loops are dropped.
    pub fn new(
        schema: Schema,
        nodes: Vec<Node>,
        mut edges: Vec<Edge>,
        loose: Vec<LooseEdge>,
    ) -> Result<Self, InvalidGraph> {
        check(&schema, &nodes, &edges, &loose)?;
        let key = |edge: &Edge| (edge.from, edge.to, edge.kind);
        edges.retain(|edge| edge.from != edge.to);
        edges.par_sort_unstable_by_key(|edge| (key(edge), edge.weight.to_bits()));
        edges.dedup_by(|next, kept| {
            let is_parallel = key(next) == key(kept);
            if is_parallel {
                kept.weight = (kept.weight + next.weight).min(f32::MAX);
            }
            is_parallel
        });
        let repos = nodes.iter().map(|node| node.repo + 1).max().unwrap_or(0);
        Ok(Self { schema, nodes, edges, loose, repos })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Sorted by their start, their end and their kind.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn repos(&self) -> u32 {
        self.repos
    }

    pub(crate) fn node(&self, node: u32) -> Node {
        self.nodes[node as usize]
    }

    pub(crate) fn indices(&self) -> std::ops::Range<u32> {
        0..self.nodes.len() as u32
    }

    /// Without its incidental edges.
    pub(crate) fn essential(&self) -> Self {
        let is_kept = |kind| !self.schema.incidental.contains(&kind);
        Self {
            schema: self.schema.clone(),
            nodes: self.nodes.clone(),
            edges: self.edges.iter().copied().filter(|edge| is_kept(edge.kind)).collect(),
            loose: self.loose.iter().copied().filter(|edge| is_kept(edge.kind)).collect(),
            repos: self.repos,
        }
    }

    pub(crate) fn nodes_by_repo(&self) -> Lists<u32> {
        Lists::new(self.repos as usize, self.indices().map(|node| (self.node(node).repo, node)))
    }

    /// An edge as each of its ends sees it: that end, then the arm and the other end.
    pub(crate) fn arms(&self, edge: &Edge) -> [(u32, (Arm, u32)); 2] {
        [(edge.from, Direction::Out, edge.to), (edge.to, Direction::In, edge.from)].map(|(near, direction, far)| {
            (near, (Arm { direction, edge_kind: edge.kind, node_kind: self.node(far).kind }, far))
        })
    }

    pub(crate) fn parts(&self) -> Vec<Part> {
        let mut parts: Vec<Part> = (0..self.repos).map(|_| Part::default()).collect();
        let mut positions = Vec::with_capacity(self.nodes.len());
        for node in self.indices() {
            let nodes = &mut parts[self.node(node).repo as usize].nodes;
            positions.push(nodes.len() as u32);
            nodes.push(node);
        }
        for edge in &self.edges {
            let repo = self.node(edge.from).repo;
            if repo == self.node(edge.to).repo {
                let (from, to) = (positions[edge.from as usize], positions[edge.to as usize]);
                parts[repo as usize].edges.push(Edge { from, to, ..*edge });
            }
        }
        parts
    }
}

fn check(schema: &Schema, nodes: &[Node], edges: &[Edge], loose: &[LooseEdge]) -> Result<(), InvalidGraph> {
    let mut ends = edges.iter().flat_map(|edge| [edge.from, edge.to]).chain(loose.iter().map(|edge| edge.from));
    let mut edge_kinds = edges.iter().map(|edge| edge.kind).chain(loose.iter().map(|edge| edge.kind));
    let mut weights = edges.iter().map(|edge| edge.weight);
    let faults = [
        ends.find(|&end| end as usize >= nodes.len()).map(InvalidGraph::MissingNode),
        nodes.iter().map(|node| node.kind).find(|&kind| kind >= schema.node_kinds).map(InvalidGraph::NodeKind),
        edge_kinds.find(|&kind| kind >= schema.edge_kinds).map(InvalidGraph::EdgeKind),
        weights.find(|weight| !weight.is_finite() || *weight <= 0.0).map(InvalidGraph::Weight),
        nodes.iter().map(|node| node.repo).find(|&repo| repo >= MOST_REPOS).map(InvalidGraph::Repo),
    ];
    faults.into_iter().flatten().next().map_or(Ok(()), Err)
}
