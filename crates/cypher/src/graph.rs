//! What a query needs of a graph.

use crate::{Result, Value};

/// Labels or relationship types: a bit for each, by its position in the schema.
pub type Set = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Relationship {
    pub from: Node,
    pub to: Node,
    /// The position of its type in the schema.
    pub kind: u8,
    /// Tells apart the relationships of one type between the same two nodes.
    pub ordinal: u32,
}

impl Relationship {
    pub(crate) fn other_end(self, end: Node) -> Node {
        if self.from == end { self.to } else { self.from }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
}

/// Labels and properties are given by their positions in the schema.
pub trait Graph {
    /// The nodes with any of these labels.
    fn nodes(&self, labels: Set) -> Result<Vec<Node>>;

    /// At least those of the same nodes whose `property` is `value`. Asked only of a property with a `lookup_cost`.
    fn look_up(&self, labels: Set, property: usize, value: &str) -> Result<Vec<Node>>;

    fn relationships(&self, node: Node, direction: Direction, types: Set) -> Result<Vec<Relationship>>;

    /// A node has exactly one.
    fn label(&self, node: Node) -> usize;

    fn node_property(&self, node: Node, property: usize) -> Result<Value>;

    fn relationship_property(&self, relationship: Relationship, property: usize) -> Result<Value>;

    /// Called often. An error ends the query.
    fn check_time(&self) -> Result<()>;
}

/// A query that names anything else is refused.
pub struct Schema {
    pub labels: Vec<Label>,
    pub types: Vec<RelationshipType>,
    pub node_properties: Vec<Property>,
    pub relationship_properties: Vec<Property>,
}

pub struct Label {
    pub name: &'static str,
    /// Whether a search had better start elsewhere than with all such nodes.
    pub is_large: bool,
}

pub struct RelationshipType {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    /// The labels that its two ends can have.
    pub from: Set,
    pub to: Set,
}

pub struct Property {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    /// The labels or types that have it.
    pub owners: Set,
    /// Present where nodes can be looked up by it. A search starts with the cheapest.
    pub lookup_cost: Option<u8>,
}

impl Property {
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.alias)
    }

    pub(crate) fn position(properties: &[Self], name: &str) -> Option<usize> {
        properties.iter().position(|property| property.name == name || property.alias == Some(name))
    }
}

pub(crate) fn has(set: Set, position: usize) -> bool {
    set >> position & 1 == 1
}

/// The items whose positions are in `set`.
pub(crate) fn among<T>(items: &[T], set: Set) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(move |&(position, _)| has(set, position)).map(|(_, item)| item)
}
