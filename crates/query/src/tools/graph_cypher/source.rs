//! One snapshot as the engine sees it. It reads only the files that a query touches, until that is most of them.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use seamline_cypher::{self as cypher, Problem, Relationship, Set, Value};
use seamline_model::{Edge, EdgeKind, Node, NodeId, NodeKind};
use seamline_store::{Direction, Stored};
use strum::VariantArray;

use super::anchors::{self, Anchor};
use super::doubts::Reads;
use super::schema::kinds_in;
use super::whole::{Whole, order};
use crate::failure::{Failure, Result};
use crate::graph::{Graph, cached};
use crate::property_graph::{NODE_PROPERTIES, RELATIONSHIP_PROPERTIES, Reader, ends, relationships};

/// By now, lookups of edges have cost about what loading a large graph does.
const MOST_LOOKUPS: usize = 20_000;

pub(super) struct Source<'g> {
    pub(super) graph: &'g Graph<'g>,
    pub(super) reads: RefCell<Reads>,
    reader: Reader<'g>,
    whole: Arc<OnceLock<Whole>>,
    seams: OnceCell<Vec<Stored<Node>>>,
    lookups: Cell<usize>,
    /// What has been read without `whole`.
    nodes: RefCell<FxHashMap<NodeId, Stored<Node>>>,
    edges: RefCell<FxHashMap<Relationship, Vec<Stored<Edge>>>>,
    failure: Cell<Option<Failure>>,
}

impl<'g> Source<'g> {
    pub(super) fn new(graph: &'g Graph<'g>) -> Self {
        let (reads, seams, lookups, nodes, edges, failure) = Default::default();
        Self { graph, reads, reader: Reader::new(graph), whole: graph.cache(), seams, lookups, nodes, edges, failure }
    }

    /// Why the query was stopped, if this did it.
    pub(super) fn take_failure(&self) -> Option<Failure> {
        self.failure.take()
    }

    fn report<T>(&self, result: Result<T>) -> cypher::Result<T> {
        result.map_err(|failure| {
            self.failure.set(Some(failure));
            Problem::Stopped.into()
        })
    }

    pub(super) fn whole(&self) -> Result<&Whole> {
        if let Some(whole) = self.whole.get() {
            return Ok(whole);
        }
        let whole = Whole::load(self.graph)?;
        Ok(self.whole.get_or_init(|| whole))
    }

    pub(super) fn node(&self, id: NodeId) -> Result<Option<Stored<Node>>> {
        if let Some(whole) = self.whole.get() {
            return Ok(whole.node(id).cloned());
        }
        let known = self.nodes.borrow().get(&id).cloned();
        known.map_or_else(|| self.graph.node(id), |node| Ok(Some(node)))
    }

    fn keep(&self, node: &Stored<Node>) -> cypher::Node {
        if self.whole.get().is_none() {
            self.nodes.borrow_mut().insert(node.id, node.clone());
        }
        handle(node.id)
    }

    fn seams(&self) -> Result<&[Stored<Node>]> {
        cached(&self.seams, || anchors::seams(self.graph))
    }

    fn scan(&self, labels: Set) -> Result<Vec<cypher::Node>> {
        self.reads.borrow_mut().list(labels, None);
        let nodes = if has_label(labels, NodeKind::Symbol) { &self.whole()?.nodes } else { self.seams()? };
        Ok(nodes.iter().filter(|node| has_label(labels, node.id.kind())).map(|node| self.keep(node)).collect())
    }

    fn find(&self, labels: Set, anchor: Anchor, value: &str) -> Result<Vec<cypher::Node>> {
        let mut nodes = anchor.nodes(self.graph, value)?;
        if anchor == Anchor::QualifiedName && kinds_in(labels).any(|kind: NodeKind| kind != NodeKind::Symbol) {
            nodes.extend(self.seams()?.iter().filter(|node| node.fqn == value).cloned());
        }
        nodes.retain(|node| has_label(labels, node.id.kind()));
        self.reads.borrow_mut().look_up(labels, anchor, value, !nodes.is_empty());
        Ok(nodes.iter().map(|node| self.keep(node)).collect())
    }

    fn follow(&self, id: NodeId, direction: Direction, types: Set) -> Result<Vec<Relationship>> {
        let types = types & TYPES_AT[id.kind() as usize][direction as usize];
        self.reads.borrow_mut().follow(id, direction, types);
        if types == 0 {
            return Ok(Vec::new());
        }
        self.lookups.set(self.lookups.get() + types.count_ones() as usize);
        if self.whole.get().is_some() || self.lookups.get() > MOST_LOOKUPS {
            let all = numbered(self.whole()?.edges(id, direction)).map(|(relationship, _)| relationship);
            return Ok(all.filter(|relationship| types >> relationship.kind & 1 == 1).collect());
        }
        let mut edges = self.graph.edges(id, direction, &kinds_in(types).collect::<Vec<_>>())?;
        edges.sort_by_key(|edge| order(edge));
        let mut found = Vec::new();
        for (relationship, edges) in numbered(&edges) {
            let far = if direction == Direction::Out { edges[0].to } else { edges[0].from };
            if let Some(far) = edges[0].holder().node(far).map_or_else(|| self.node(far), |far| Ok(Some(far)))? {
                self.keep(&far);
                self.edges.borrow_mut().entry(relationship).or_insert_with(|| edges.to_vec());
                found.push(relationship);
            }
        }
        Ok(found)
    }

    pub(super) fn of_node(&self, node: cypher::Node, property: usize) -> Result<Value> {
        self.node(id_of(node))?.map_or(Ok(Value::Null), |node| self.reader.of_node(&NODE_PROPERTIES[property], &node))
    }

    pub(super) fn of_relationship(&self, relationship: Relationship, property: usize) -> Result<Value> {
        let property = &RELATIONSHIP_PROPERTIES[property];
        if let Some(edges) = self.edges.borrow().get(&relationship) {
            return self.reader.of_relationship(property, edges);
        }
        let wanted = (kind_of(relationship), id_of(relationship.from), id_of(relationship.to));
        let edges = self.whole()?.edges(wanted.1, Direction::Out);
        let mut parallel = relationships(&edges[edges.partition_point(|edge| order(edge) < wanted)..]);
        self.reader.of_relationship(property, parallel.nth(relationship.ordinal as usize).unwrap_or_default())
    }
}

impl cypher::Graph for Source<'_> {
    fn nodes(&self, labels: Set) -> cypher::Result<Vec<cypher::Node>> {
        self.report(self.scan(labels))
    }

    fn look_up(&self, labels: Set, property: usize, value: &str) -> cypher::Result<Vec<cypher::Node>> {
        let anchor = NODE_PROPERTIES[property].name.parse();
        self.report(anchor.map_or_else(|_| self.scan(labels), |anchor| self.find(labels, anchor, value)))
    }

    fn relationships(
        &self,
        node: cypher::Node,
        direction: cypher::Direction,
        types: Set,
    ) -> cypher::Result<Vec<Relationship>> {
        let direction = if direction == cypher::Direction::In { Direction::In } else { Direction::Out };
        self.report(self.follow(id_of(node), direction, types))
    }

    fn label(&self, node: cypher::Node) -> usize {
        id_of(node).kind() as usize
    }

    fn node_property(&self, node: cypher::Node, property: usize) -> cypher::Result<Value> {
        self.report(self.of_node(node, property))
    }

    fn relationship_property(&self, relationship: Relationship, property: usize) -> cypher::Result<Value> {
        self.report(self.of_relationship(relationship, property))
    }

    fn check_time(&self) -> cypher::Result<()> {
        self.report(self.graph.check_time())
    }
}

/// By label and direction, the types of relationship that a node can have.
static TYPES_AT: LazyLock<Vec<[Set; 2]>> = LazyLock::new(|| {
    let at = |label: NodeKind, direction| {
        let end = usize::from(direction == Direction::In);
        let kinds = EdgeKind::VARIANTS.iter().filter(|&&kind| ends(kind)[end].contains(&label));
        kinds.fold(0, |types, &kind| types | 1 << kind as u8)
    };
    NodeKind::VARIANTS.iter().map(|&label| [at(label, Direction::In), at(label, Direction::Out)]).collect()
});

fn numbered(edges: &[Stored<Edge>]) -> impl Iterator<Item = (Relationship, &[Stored<Edge>])> {
    relationships(edges).scan((None, 0), |(last, ordinal), edges| {
        let key @ (kind, from, to) = order(&edges[0]);
        *ordinal = if last.replace(key) == Some(key) { *ordinal + 1 } else { 0 };
        Some((Relationship { from: handle(from), to: handle(to), kind: kind as u8, ordinal: *ordinal }, edges))
    })
}

fn has_label(labels: Set, kind: NodeKind) -> bool {
    labels >> kind as u8 & 1 == 1
}

fn handle(id: NodeId) -> cypher::Node {
    cypher::Node(id.to_bits())
}

pub(super) fn id_of(node: cypher::Node) -> NodeId {
    NodeId::from_bits(node.0)
}

pub(super) fn kind_of(relationship: Relationship) -> EdgeKind {
    EdgeKind::VARIANTS[usize::from(relationship.kind)]
}
