//! The graph one level up. A *unit* is a type, or a node that nothing contains; every other node is a member of the
//! nearest unit around it.

use crate::graph::{Edge, Graph};
use crate::lists::Lists;

/// A use of an interface says little about any one of more implementations than this.
const MOST_IMPLEMENTATIONS: usize = 3;

pub(crate) struct Units {
    owners: Vec<u32>,
}

impl Units {
    pub(crate) fn new(graph: &Graph) -> Self {
        let schema = &graph.schema;
        let holds_member = |edge: &&Edge| {
            let (parent, child) = (graph.node(edge.from), graph.node(edge.to));
            edge.kind == schema.containment && parent.repo == child.repo && !schema.type_kinds.contains(&child.kind)
        };
        let mut is_member = vec![false; graph.nodes.len()];
        let first_parents = graph.edges.iter().filter(holds_member);
        let first_parents = first_parents.filter(|edge| !std::mem::replace(&mut is_member[edge.to as usize], true));
        let members = Lists::new(graph.nodes.len(), first_parents.map(|edge| (edge.from, edge.to)));
        // Nodes that contain each other are never reached from above, and stay units.
        let mut owners: Vec<u32> = graph.indices().collect();
        let mut pending: Vec<u32> = graph.indices().filter(|&node| !is_member[node as usize]).collect();
        while let Some(parent) = pending.pop() {
            for &member in &members[parent] {
                owners[member as usize] = owners[parent as usize];
                pending.push(member);
            }
        }
        Self { owners }
    }

    /// A unit is its own owner.
    pub(crate) fn owner(&self, node: u32) -> u32 {
        self.owners[node as usize]
    }

    pub(crate) fn is_unit(&self, node: u32) -> bool {
        self.owner(node) == node
    }

    /// The edge between the owners of its ends, if they differ.
    pub(crate) fn lift(&self, edge: &Edge) -> Option<Edge> {
        let (from, to) = (self.owner(edge.from), self.owner(edge.to));
        (from != to).then_some(Edge { from, to, ..*edge })
    }

    /// Each use of an interface or of an overridden method, repeated as a use of what implements it. Without these, a
    /// class behind an interface would look as if nothing used it.
    pub(crate) fn dispatched(&self, graph: &Graph) -> Vec<Edge> {
        let schema = &graph.schema;
        let realizing = [schema.implements, schema.overrides];
        let realized = graph.edges.iter().filter(|edge| realizing.contains(&edge.kind));
        let implementations = Lists::new(graph.nodes.len(), realized.map(|edge| (edge.to, edge.from)));
        let no_uses = [schema.containment, schema.extends, schema.implements, schema.overrides];
        let mut dispatched = Vec::new();
        for edge in graph.edges.iter().filter(|edge| !no_uses.contains(&edge.kind)) {
            let targets = &implementations[edge.to];
            if targets.len() <= MOST_IMPLEMENTATIONS {
                let elsewhere = targets.iter().filter(|&&to| self.owner(to) != self.owner(edge.from));
                dispatched.extend(elsewhere.map(|&to| Edge { to, ..*edge }));
            }
        }
        dispatched
    }
}
