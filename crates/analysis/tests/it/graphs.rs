//! The graphs under test.

use fastrand::Rng;
use seamline_analysis::{Edge, Graph, LooseEdge, Node, Schema};

pub(crate) const CLASS: u8 = 0;
pub(crate) const INTERFACE: u8 = 1;
pub(crate) const METHOD: u8 = 2;

pub(crate) const DECLARES: u8 = 0;
pub(crate) const EXTENDS: u8 = 1;
pub(crate) const IMPLEMENTS: u8 = 2;
pub(crate) const OVERRIDES: u8 = 3;
pub(crate) const CALLS: u8 = 4;
pub(crate) const REFERENCES: u8 = 5;

pub(crate) fn schema() -> Schema {
    Schema {
        node_kinds: 3,
        edge_kinds: 6,
        containment: DECLARES,
        extends: EXTENDS,
        implements: IMPLEMENTS,
        overrides: OVERRIDES,
        type_kinds: vec![CLASS, INTERFACE],
        incidental: Vec::new(),
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    /// Where new nodes go.
    pub repo: u32,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub loose: Vec<LooseEdge>,
}

impl Builder {
    pub(crate) fn node(&mut self, kind: u8) -> u32 {
        self.nodes.push(Node { kind, repo: self.repo });
        self.nodes.len() as u32 - 1
    }

    pub(crate) fn edge(&mut self, from: u32, kind: u8, to: u32) {
        self.edges.push(Edge { from, to, kind, weight: 1.0 });
    }

    pub(crate) fn method(&mut self, owner: u32) -> u32 {
        let method = self.node(METHOD);
        self.edge(owner, DECLARES, method);
        method
    }

    pub(crate) fn build(self) -> Graph {
        Graph::new(schema(), self.nodes, self.edges, self.loose).expect("the graph is valid")
    }
}

/// Classes of one repository, and calls between them.
pub(crate) fn plain(nodes: usize, calls: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let mut graph = Builder { nodes: vec![Node { kind: CLASS, repo: 0 }; nodes], ..Builder::default() };
    for (from, to) in calls {
        graph.edge(from, CALLS, to);
    }
    graph.build()
}

/// With loops, parallel edges, cycles of containment, and edges between repositories.
pub(crate) fn random(seed: u64, most_nodes: u32, repos: u32) -> Graph {
    let mut random = Rng::with_seed(seed);
    let count = random.u32(1..=most_nodes);
    let nodes = (0..count).map(|_| Node { kind: random.u8(..3), repo: random.u32(..repos) }).collect();
    let mut graph = Builder { nodes, ..Builder::default() };
    for _ in 0..random.u32(..4 * count) {
        graph.edge(random.u32(..count), random.u8(..6), random.u32(..count));
    }
    graph.loose = (0..count / 2).map(|_| LooseEdge { from: random.u32(..count), kind: random.u8(..6) }).collect();
    graph.build()
}
