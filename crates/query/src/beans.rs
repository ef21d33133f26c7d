//! Works out what is injected when a reply needs it, so that no edit has a stored answer to invalidate.

use std::cell::Cell;

use seamline_model::{CodeGraph, Edge, EdgeAttrs, EdgeKind, Node, NodeId, Str};
use seamline_store::{Direction, Stored};

use crate::failure::{Failure, Result};
use crate::graph::Graph;

/// What the container would supply along an `INJECTS` edge. Empty for any other edge.
pub(crate) fn supplied(graph: &Graph, edge: &Edge) -> Result<Vec<Stored<Node>>> {
    let EdgeAttrs::Injection(injection) = &edge.attrs else { return Ok(Vec::new()) };
    let code = Code { graph, failure: Cell::new(None) };
    let beans = seamline_frameworks::beans(&code, edge.from, edge.to, injection);
    let beans = beans.into_iter().filter_map(|id| code.node(id)).collect();
    code.failure.into_inner().map_or(Ok(beans), Err)
}

/// A read that fails finds nothing, and leaves its error here.
struct Code<'g> {
    graph: &'g Graph<'g>,
    failure: Cell<Option<Failure>>,
}

impl Code<'_> {
    fn read<T: Default>(&self, result: Result<T>) -> T {
        result.unwrap_or_else(|failure| {
            self.failure.set(Some(failure));
            T::default()
        })
    }

    fn node(&self, id: NodeId) -> Option<Stored<Node>> {
        self.read(self.graph.node(id))
    }

    fn ends(&self, id: NodeId, direction: Direction, kind: EdgeKind) -> Vec<NodeId> {
        let edges = self.read(self.graph.edges(id, direction, &[kind]));
        let in_production = edges.iter().filter(|edge| !edge.holder().entry().is_test);
        in_production.map(|edge| if direction == Direction::In { edge.from } else { edge.to }).collect()
    }
}

impl CodeGraph for Code<'_> {
    fn symbol(&self, id: NodeId) -> Option<Node> {
        self.node(id).map(|node| Node::clone(&node))
    }

    fn sources(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.ends(id, Direction::In, kind)
    }

    fn targets(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.ends(id, Direction::Out, kind)
    }

    fn service(&self, id: NodeId) -> Option<Str> {
        self.graph.layout().service(self.node(id)?.file()?).map(Str::from)
    }

    fn sees(&self, user: NodeId, target: NodeId) -> bool {
        let (Some(user), Some(target)) = (self.node(user), self.node(target)) else { return false };
        user.file().zip(target.file()).is_some_and(|(user, target)| self.graph.layout().sees(user, target))
    }
}
