//! One step from a node along one edge key. Every tool that walks the graph takes its steps here.

use seamline_model::{Call, CallStrategy, Edge, EdgeAttrs, EdgeKind, Node, NodeId, Role};
use seamline_store::{Direction, Stored};

use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::graph::{Graph, body_edges, is_callable, is_test, members};
use crate::lookup::Target;

#[derive(Clone)]
pub(crate) struct Hop {
    /// The last edge of the step.
    pub(crate) edge: Stored<Edge>,
    pub(crate) other: Stored<Node>,
    pub(crate) via: Via,
}

#[derive(Clone)]
pub(crate) enum Via {
    Direct,
    /// The member or overrider in the middle of a composed key.
    Middle(Stored<Node>),
    /// The overridden declaration that the call is bound to.
    Dispatch(Stored<Node>),
}

impl Via {
    pub(crate) fn node(&self) -> Option<&Stored<Node>> {
        match self {
            Self::Direct => None,
            Self::Middle(node) | Self::Dispatch(node) => Some(node),
        }
    }
}

impl Hop {
    pub(crate) fn call(&self) -> Option<&Call> {
        if let EdgeAttrs::Call(call) = &self.edge.attrs { Some(call) } else { None }
    }

    pub(crate) fn is_dispatch(&self) -> bool {
        matches!(self.via, Via::Dispatch(_))
    }

    pub(crate) fn leads_to_test(&self) -> bool {
        is_test(&self.other) || self.via.node().is_some_and(is_test)
    }

    /// The project's type that a library method is called on.
    pub(crate) fn receiver(&self, graph: &Graph) -> Result<Option<Stored<Node>>> {
        self.call().and_then(|call| call.receiver_type).map_or(Ok(None), |id| graph.node_from(self.edge.holder(), id))
    }

    /// The role of the type whose method is called.
    pub(crate) fn callee_role(&self, graph: &Graph) -> Result<Role> {
        let bearer = match self.receiver(graph)? {
            Some(receiver) => Some(receiver),
            None => graph.node_from(self.edge.holder(), self.edge.to)?,
        };
        Ok(bearer.and_then(|node| node.symbol().map(|symbol| symbol.role)).unwrap_or(Role::Other))
    }
}

/// Calls are in source order, with those through dispatch after the direct ones. Composed keys lead out only.
pub(crate) fn hops(graph: &Graph, origin: &Target, direction: Direction, key: EdgeKey) -> Result<Vec<Hop>> {
    let node = &origin.node;
    let overriders = || stored(graph, node.id, Direction::In, EdgeKind::Overrides, &Via::Direct);
    match (key, direction) {
        (EdgeKey::CALLS, Direction::In) => callers(graph, origin),
        (EdgeKey::CALLS, Direction::Out) => along(graph, body_edges(node, &[EdgeKind::Calls]), direction, &Via::Direct),
        (EdgeKey::Stored(kind), _) => stored(graph, node.id, direction, kind, &Via::Direct),
        (_, Direction::In) => Ok(Vec::new()),
        (EdgeKey::Overriders, _) => overriders(),
        (EdgeKey::OfMembers(kind), _) => onward(graph, members(node), kind),
        (EdgeKey::OfOverriders(kind), _) => onward(graph, overriders()?.into_iter().map(|hop| hop.other), kind),
    }
}

fn stored(graph: &Graph, id: NodeId, direction: Direction, kind: EdgeKind, via: &Via) -> Result<Vec<Hop>> {
    along(graph, graph.edges(id, direction, &[kind])?, direction, via)
}

fn along(graph: &Graph, edges: Vec<Stored<Edge>>, direction: Direction, via: &Via) -> Result<Vec<Hop>> {
    let mut hops = Vec::new();
    for edge in edges {
        let other = if matches!(direction, Direction::In) { edge.from } else { edge.to };
        if let Some(other) = graph.node_from(edge.holder(), other)? {
            hops.push(Hop { edge, other, via: via.clone() });
        }
    }
    let place = |hop: &Hop| (hop.edge.line, hop.call().map(|call| call.byte));
    hops.sort_by(|a, b| (&a.edge.holder().entry().path, place(a)).cmp(&(&b.edge.holder().entry().path, place(b))));
    Ok(hops)
}

fn onward(graph: &Graph, middles: impl Iterator<Item = Stored<Node>>, kind: EdgeKind) -> Result<Vec<Hop>> {
    let mut hops = Vec::new();
    for middle in middles {
        hops.extend(stored(graph, middle.id, Direction::Out, kind, &Via::Middle(middle.clone()))?);
    }
    Ok(hops)
}

fn callers(graph: &Graph, target: &Target) -> Result<Vec<Hop>> {
    let method = &target.node;
    let mut hops = stored(graph, method.id, Direction::In, EdgeKind::Calls, &Via::Direct)?;
    if let Some(receiver) = &target.receiver {
        hops.retain(|hop| hop.call().is_some_and(|call| call.receiver_type == Some(receiver.id)));
    } else if is_callable(method) {
        for declaration in graph.overridden(method)? {
            let through = stored(graph, declaration.id, Direction::In, EdgeKind::Calls, &Via::Dispatch(declaration))?;
            hops.extend(through.into_iter().filter(|hop| !is_own_super_call(hop, method)));
        }
    }
    Ok(hops)
}

/// Within a method, only `super.name()` binds to what the method overrides without naming a receiver.
fn is_own_super_call(hop: &Hop, method: &Node) -> bool {
    hop.other.id == method.id && hop.call().is_some_and(|call| call.strategy == CallStrategy::ThisSuper)
}
