//! One step against the flow, as all the views take it. Most walks lead through the same few services and handlers,
//! so each step is kept for the generation.

use std::sync::Arc;

use seamline_model::{EdgeKind, Node, NodeId};
use seamline_store::{Direction, Recent, Stored};

use crate::dispatch::Dispatcher;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::{self, Doubt};
use crate::graph::{Graph, is_callable, is_type};
use crate::hop::{Hop, hops};
use crate::lookup::Target;

/// A call that can run a member, or a touch of its value.
pub(crate) struct Use {
    pub(crate) hop: Hop,
    /// The type of the user's own object, where the use leads to the member only for that type.
    pub(crate) receiver: Option<Stored<Node>>,
}

#[derive(Default)]
struct Kept {
    uses: Recent<(NodeId, Option<NodeId>), Arc<Use>>,
    doubts: Recent<(NodeId, EdgeKey), Doubt>,
}

pub(crate) struct Upstream<'g> {
    graph: &'g Graph<'g>,
    dispatcher: Dispatcher<'g>,
    kept: Arc<Kept>,
}

impl<'g> Upstream<'g> {
    pub(crate) fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, dispatcher: Dispatcher::new(graph, true, usize::MAX), kept: graph.cache() }
    }

    pub(crate) fn uses(&mut self, member: &Target) -> Result<Vec<Arc<Use>>> {
        let Self { graph, dispatcher, kept } = self;
        kept.uses.get_or(identity(member), || {
            let (origin, mut uses) = (member.node.clone().into(), Vec::new());
            for &key in keys(&member.node) {
                for hop in hops(graph, &origin, Direction::In, key)? {
                    let caller = dispatcher.caller(member, &hop)?;
                    uses.extend(caller.map(|caller| Arc::new(Use { hop, receiver: caller.receiver })));
                }
            }
            Ok(uses)
        })
    }

    /// What could add to the edges that end at a node.
    pub(crate) fn doubts(&self, node: &Stored<Node>, key: EdgeKey) -> Result<Vec<Doubt>> {
        self.kept.doubts.get_or((node.id, key), || gaps::of_hop(self.graph, node, Direction::In, key))
    }
}

pub(crate) fn identity(member: &Target) -> (NodeId, Option<NodeId>) {
    (member.node.id, member.receiver.as_ref().map(|ty| ty.id))
}

/// The edges by which code runs a member or touches its value.
pub(crate) fn keys(member: &Node) -> &'static [EdgeKey] {
    match member {
        _ if is_callable(member) => &[EdgeKey::CALLS],
        _ if is_type(member) => &[],
        _ => &[EdgeKey::Stored(EdgeKind::ReadsField), EdgeKey::Stored(EdgeKind::WritesField)],
    }
}
