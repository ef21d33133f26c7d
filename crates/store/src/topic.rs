//! What files can be looked up by, and which of those topics a file's contents give.

use rustc_hash::FxHashSet;
use seamline_model::{
    Capability, EdgeAttrs, EdgeKind, FileGraph, Key, Node, NodeId, NodeKind, Role, Symbol, SymbolKind,
};

use crate::term_table::{TermHash, TermTable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
}

/// A set of nodes that the index can list without a scan. Only `Name` takes in library symbols.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Select<'a> {
    /// A symbol's simple name, whatever its case.
    Name(&'a str),
    Kind(NodeKind),
    SymbolKind(SymbolKind),
    /// Types with this role, and their members.
    Role(Role),
    Capability(Capability),
    /// The simple name of an annotation's type.
    Annotation(&'a str),
}

impl Select<'_> {
    pub fn matches(self, node: &Node) -> bool {
        match (self, node.symbol()) {
            (Self::Kind(kind), _) => node.id.kind() == kind,
            (_, None) => false,
            (Self::Name(name), Some(symbol)) if name.is_ascii() && symbol.name.is_ascii() => {
                name.eq_ignore_ascii_case(&symbol.name)
            }
            (Self::Name(name), Some(symbol)) => folded(name).eq(folded(&symbol.name)),
            (Self::SymbolKind(kind), Some(symbol)) => symbol.kind == kind,
            (Self::Role(role), Some(symbol)) => symbol.role == role,
            (Self::Capability(capability), Some(symbol)) => symbol.capabilities.contains(&capability),
            (Self::Annotation(name), Some(symbol)) => symbol.annotations.iter().any(|annotation| annotation == name),
        }
    }
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

/// Each is answered with a set of files.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Topic<'a> {
    /// The file that declares the node, or those that have a copy of a library's.
    Node(NodeId),
    Nodes(Select<'a>),
    /// The files, other than the one that declares the node, that hold such an edge of it.
    Edges(NodeId, Direction, EdgeKind),
    CallsThrough(NodeId),
    Unresolved(&'a str),
    Gaps,
    Declares(Key),
    Uses(Key),
    Term(TermHash),
}

impl Topic<'_> {
    pub(crate) fn key(self) -> Key {
        let (tag, value) = match self {
            Self::Node(id) => (1, id.to_bits()),
            Self::Nodes(Select::Name(name)) => (2, folded(name).fold(Key(0), |key, c| key.and(Key(c.into()))).0),
            Self::Nodes(Select::Kind(kind)) => (3, kind as u64),
            Self::Nodes(Select::SymbolKind(kind)) => (4, kind as u64),
            Self::Nodes(Select::Role(role)) => (5, role as u64),
            Self::Nodes(Select::Capability(capability)) => (6, capability as u64),
            Self::Nodes(Select::Annotation(name)) => (7, Key::of(name).0),
            Self::CallsThrough(id) => (8, id.to_bits()),
            Self::Unresolved(name) => (9, Key::of(name).0),
            Self::Gaps => (10, 0),
            Self::Declares(key) => (11, key.0),
            Self::Uses(key) => (12, key.0),
            Self::Term(term) => (13, term.0.into()),
            Self::Edges(id, Direction::In, kind) => (64 + kind as u8, id.to_bits()),
            Self::Edges(id, Direction::Out, kind) => (128 + kind as u8, id.to_bits()),
        };
        let mut bytes = [tag; 9];
        bytes[1..].copy_from_slice(&value.to_le_bytes());
        Key::of_bytes(&bytes)
    }
}

/// The keys under which a file is posted, sorted and distinct.
pub(crate) fn keys(layers: [&FileGraph; 2], declared: &[Key], uses: &[Key], text: &TermTable<'_>) -> Vec<Key> {
    let mut keys = FxHashSet::default();
    let mut post = |topic: Topic<'_>| _ = keys.insert(topic.key());
    let own: FxHashSet<NodeId> = layers.iter().flat_map(|graph| &graph.nodes).map(|node| node.id).collect();
    for graph in layers {
        post_nodes(graph, &mut post);
        for edge in &graph.edges {
            for (end, direction) in [(edge.to, Direction::In), (edge.from, Direction::Out)] {
                if !own.contains(&end) {
                    post(Topic::Edges(end, direction, edge.kind));
                }
            }
            if let EdgeAttrs::Call(call) = &edge.attrs
                && let Some(receiver_type) = call.receiver_type
            {
                post(Topic::CallsThrough(receiver_type));
            }
        }
        graph.unresolved.iter().for_each(|site| post(Topic::Unresolved(&site.callee_simple)));
        if !graph.gaps.is_empty() {
            post(Topic::Gaps);
        }
    }
    declared.iter().copied().map(Topic::Declares).chain(uses.iter().copied().map(Topic::Uses)).for_each(post);
    let mut keys: Vec<Key> = keys.into_iter().chain(text.terms().map(|term| Topic::Term(term).key())).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn post_nodes(graph: &FileGraph, post: &mut impl FnMut(Topic<'_>)) {
    for node in graph.nodes.iter().chain(&graph.library_nodes) {
        post(Topic::Node(node.id));
        if let Some(symbol) = node.symbol() {
            post(Topic::Nodes(Select::Name(&symbol.name)));
        }
    }
    for node in &graph.nodes {
        let selects = node.symbol().into_iter().flat_map(attributes).chain([Select::Kind(node.id.kind())]);
        selects.for_each(|select| post(Topic::Nodes(select)));
    }
}

fn attributes(symbol: &Symbol) -> impl Iterator<Item = Select<'_>> {
    let capabilities = symbol.capabilities.iter().copied().map(Select::Capability);
    let annotations = symbol.annotations.iter().map(|name| Select::Annotation(name));
    [Select::SymbolKind(symbol.kind), Select::Role(symbol.role)].into_iter().chain(capabilities).chain(annotations)
}
