//! The graph as labels, relationship types and typed properties: the one schema of Cypher and of the tabular exports.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use seamline_cypher::Value;
use seamline_model::{
    Call, Client, Detail, Edge, EdgeAttrs, EdgeKind, Injection, Link, Modifiers, Node, NodeKind, Producer, Route,
    SourceLayer, Symbol, SymbolKind,
};
use seamline_store::{FileEntry, Stored};
use strum::VariantArray;

use self::Type::{Boolean, Float, Integer, Text, TextList};
use crate::connection::route_of;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::graph::{Graph, has_modifier, is_synthetic, is_test, own_role, sender, split_package};
use crate::row::fraction;
use crate::{beans, route_path};

pub(crate) fn label(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Symbol => "Symbol",
        NodeKind::Route => "Route",
        NodeKind::Client => "Client",
        NodeKind::Producer => "Producer",
    }
}

/// The labels that each of a relationship's two ends can have.
pub(crate) fn ends(kind: EdgeKind) -> [Vec<NodeKind>; 2] {
    let (from, to) = EdgeKey::Stored(kind).ends();
    let gateway_rule = (kind == EdgeKind::DeclaresClient).then_some(NodeKind::Route);
    [[from.kind()].into_iter().chain(gateway_rule).collect(), vec![to.kind()]]
}

/// Splits edges, sorted so that those of one kind between the same nodes are neighbours, into relationships. All
/// the calls from one member to another are one relationship; any other edge is its own.
pub(crate) fn relationships(edges: &[Stored<Edge>]) -> impl Iterator<Item = &[Stored<Edge>]> {
    edges.chunk_by(|a, b| a.kind == EdgeKind::Calls && (a.kind, a.from, a.to) == (b.kind, b.from, b.to))
}

/// The type of a property's values. Any may also be null.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Type {
    #[strum(to_string = "string")]
    Text,
    Integer,
    Float,
    Boolean,
    #[strum(to_string = "list")]
    TextList,
}

/// A property of the items `T` whose kind `K` is among its `owners`.
pub(crate) struct Property<K: 'static, T: ?Sized> {
    pub(crate) name: &'static str,
    /// What the other tools call it.
    pub(crate) alias: Option<&'static str>,
    pub(crate) ty: Type,
    pub(crate) owners: &'static [K],
    read: fn(&Reader, &T) -> Result<Value>,
}

/// Gives the values of properties.
pub(crate) struct Reader<'g> {
    graph: &'g Graph<'g>,
    /// By folder: whether it is the top of a repository.
    repos: RefCell<FxHashMap<String, bool>>,
}

impl<'g> Reader<'g> {
    pub(crate) fn new(graph: &'g Graph<'g>) -> Self {
        Self { graph, repos: RefCell::default() }
    }

    pub(crate) fn of_node(&self, property: &NodeProperty, node: &Stored<Node>) -> Result<Value> {
        if property.owners.contains(&node.id.kind()) { (property.read)(self, node) } else { Ok(Value::Null) }
    }

    /// `edges` is one of `relationships`.
    pub(crate) fn of_relationship(&self, property: &RelationshipProperty, edges: &[Stored<Edge>]) -> Result<Value> {
        let is_owner = edges.first().is_some_and(|edge| property.owners.contains(&edge.kind));
        if is_owner { (property.read)(self, edges) } else { Ok(Value::Null) }
    }

    /// The folder of the file's git repository, or `.` where that is the root or there is none.
    fn repo<'f>(&self, file: &'f FileEntry) -> &'f str {
        let mut known = self.repos.borrow_mut();
        let is_top = |folder: &&str| {
            *known.entry((*folder).to_owned()).or_insert_with(|| self.graph.exists(&format!("{folder}/.git")))
        };
        file.path.rmatch_indices('/').map(|(at, _)| &file.path[..at]).find(is_top).unwrap_or(".")
    }
}

pub(crate) type NodeProperty = Property<NodeKind, Stored<Node>>;
pub(crate) type RelationshipProperty = Property<EdgeKind, [Stored<Edge>]>;

/// Each row is `name or alias: type, owners, |reader, item| value;`.
macro_rules! properties {
    ($($name:ident $(or $alias:ident)?: $ty:expr, $owners:expr, |$reader:pat_param, $item:pat_param| $value:expr;)*) => {
        &[$(Property {
            name: stringify!($name),
            alias: [$(Some(stringify!($alias)),)? None][0],
            ty: $ty,
            owners: $owners,
            read: |$reader, $item| Ok(Value::from($value)),
        }),*]
    };
}

const NODES: &[NodeKind] = NodeKind::VARIANTS;
const SYMBOL: &[NodeKind] = &[NodeKind::Symbol];
const ROUTE: &[NodeKind] = &[NodeKind::Route];
const CLIENT: &[NodeKind] = &[NodeKind::Client];
const SENDERS: &[NodeKind] = &[NodeKind::Client, NodeKind::Producer];
const HTTP: &[NodeKind] = &[NodeKind::Route, NodeKind::Client];
const MESSAGING: &[NodeKind] = &[NodeKind::Route, NodeKind::Producer];
const SEAMS: &[NodeKind] = &[NodeKind::Route, NodeKind::Client, NodeKind::Producer];

pub(crate) static NODE_PROPERTIES: &[NodeProperty] = properties! {
    id: Text, NODES, |_, node| node.id.to_string();
    kind: Text, NODES, |_, node| node.symbol().map_or(word(node.id.kind()), |symbol| word(symbol.kind));
    qualified_name or fqn: Text, NODES, |_, node| node.fqn.as_str();
    language: Text, NODES, |_, node| node.file().map(|file| word(file.language));
    repo: Text, NODES, |reader, node| node.file().map(|file| reader.repo(file));
    file: Text, NODES, |_, node| node.file().map(|file| file.path.as_str());
    line: Integer, NODES, |_, node| node.file().map(|_| node.extent.line);
    end_line: Integer, NODES, |_, node| node.file().map(|_| node.extent.end_line);
    microservice: Text, NODES, |reader, node| node.file().and_then(|file| reader.graph.layout().service(file));
    module: Text, NODES, |_, node| node.file().and_then(|file| filled(&file.module));
    is_test: Boolean, NODES, |_, node| is_test(node);
    resolved: Boolean, NODES, |_, node| seam(node).map_or(node.file().is_some(), |seam| seam.resolved);
    short_name or name: Text, SYMBOL, |_, node| node.symbol().map(|symbol| symbol.name.as_str());
    package: Text, SYMBOL, |_, node| filled(split_package(node).0);
    signature: Text, SYMBOL, |_, node| node.symbol().and_then(|symbol| filled(&symbol.signature));
    visibility: Text, SYMBOL, |_, node| node.file().and(node.symbol()).and_then(visibility);
    is_abstract: Boolean, SYMBOL, |_, node| has_modifier(node, Modifiers::ABSTRACT);
    is_static: Boolean, SYMBOL, |_, node| has_modifier(node, Modifiers::STATIC);
    synthetic: Boolean, SYMBOL, |_, node| is_synthetic(node);
    role: Text, SYMBOL, |_, node| own_role(node).map(word);
    declaring_role: Text, SYMBOL, |_, node| node.symbol().filter(|it| !it.kind.is_type()).map(|it| word(it.role));
    entry_point: Text, SYMBOL, |_, node| node.symbol().and_then(|symbol| symbol.entry_point).map(word);
    modifiers: TextList, SYMBOL, |_, node| node.symbol().map(|symbol| Value::list(symbol.modifiers.keywords()));
    annotations: TextList, SYMBOL, |_, node| node.symbol().map(|it| Value::list(it.annotations.iter().map(|it| &**it)));
    capabilities: TextList, SYMBOL, |_, node| node.symbol().map(|it| Value::list(it.capabilities.iter().map(word)));
    framework: Text, ROUTE, |_, node| seam(node).map(|seam| seam.technology);
    route_kind: Text, ROUTE, |_, node| route_of(node).map(|route| route.route_kind.as_str());
    client_kind: Text, CLIENT, |_, node| seam(node).map(|seam| seam.technology);
    producer_kind: Text, &[NodeKind::Producer], |_, node| seam(node).map(|seam| seam.technology);
    method: Text, HTTP, |_, node| seam(node).and_then(|seam| seam.method);
    path: Text, HTTP, |_, node| seam(node).and_then(|seam| seam.path);
    path_template: Text, HTTP, |_, node| seam(node).and_then(|seam| seam.path).map(route_path::template);
    target_service: Text, CLIENT, |_, node| seam(node).and_then(|seam| seam.target_service);
    topic: Text, MESSAGING, |_, node| seam(node).and_then(|seam| seam.topic);
    broker: Text, MESSAGING, |_, node| seam(node).and_then(|seam| seam.broker);
    member_fqn: Text, SENDERS, |_, node| sender(node).map(|member| member.fqn.clone());
    source_layer: Text, SEAMS, |_, node| seam(node).map(|seam| word(seam.source_layer));
};

const CALLS: &[EdgeKind] = &[EdgeKind::Calls];
const INJECTS: &[EdgeKind] = &[EdgeKind::Injects];
const CROSSINGS: &[EdgeKind] = &[EdgeKind::HttpCalls, EdgeKind::AsyncCalls];
const RATED: &[EdgeKind] = {
    use EdgeKind::{AsyncCalls, Calls, DeclaresClient, DeclaresProducer, Exposes, HttpCalls};
    &[Calls, DeclaresClient, DeclaresProducer, Exposes, HttpCalls, AsyncCalls]
};

pub(crate) static RELATIONSHIP_PROPERTIES: &[RelationshipProperty] = properties! {
    line or call_site_line: Integer, EdgeKind::VARIANTS, |_, edges| edges.iter().map(|edge| edge.line).min();
    count: Integer, &[EdgeKind::Calls, EdgeKind::References], |_, edges| edges.len();
    confidence: Float, RATED, |_, edges| rating(edges).map(|(percent, _)| fraction(percent));
    strategy: Text, RATED, |_, edges| rating(edges).map(|(_, strategy)| strategy);
    receiver_types: TextList, CALLS, |reader, edges| receiver_types(reader.graph, edges)?;
    mechanism: Text, INJECTS, |_, edges| injection(edges).map(|it| word(it.mechanism));
    annotation: Text, INJECTS, |_, edges| injection(edges).and_then(|it| it.annotation.as_deref());
    field_or_param: Text, INJECTS, |_, edges| injection(edges).map(|it| it.field_or_param.as_str());
    beans: TextList, INJECTS, |reader, edges| Value::list(beans::supplied(reader.graph, &edges[0])?.iter().map(|it| &*it.fqn));
    match: Text, CROSSINGS, |_, edges| link(edges).and_then(|link| link.matched).map(word);
    target_service: Text, CROSSINGS, |_, edges| link(edges).and_then(|link| link.target_service.as_deref());
    derivation: Text, CROSSINGS, |_, edges| link(edges).and_then(|link| link.derivation.as_deref());
};

fn word(term: impl Into<&'static str>) -> &'static str {
    term.into()
}

fn filled(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

/// `internal` stands for whatever a language gives without a keyword: the package, or the module.
fn visibility(symbol: &Symbol) -> Option<&'static str> {
    let levels = [(Modifiers::PRIVATE, "private"), (Modifiers::PROTECTED, "protected"), (Modifiers::PUBLIC, "public")];
    let level = levels.into_iter().find(|&(flag, _)| symbol.modifiers.contains(flag));
    (symbol.kind != SymbolKind::File).then(|| level.map_or("internal", |(_, name)| name))
}

/// What routes, clients and producers have, in one shape.
struct Seam<'n> {
    technology: &'n str,
    resolved: bool,
    source_layer: SourceLayer,
    method: Option<&'n str>,
    path: Option<&'n str>,
    target_service: Option<&'n str>,
    topic: Option<&'n str>,
    broker: Option<&'n str>,
}

fn seam(node: &Node) -> Option<Seam<'_>> {
    let plain = |technology, resolved, source_layer| {
        let (method, path, target_service, topic, broker) = Default::default();
        Seam { technology, resolved, source_layer, method, path, target_service, topic, broker }
    };
    Some(match &node.detail {
        Detail::Symbol(_) => return None,
        Detail::Route(route) => {
            let Route { framework, method, path, topic, broker, resolved, source_layer, .. } = &**route;
            let (method, path, topic, broker) =
                (method.as_deref(), path.as_deref(), topic.as_deref(), broker.as_deref());
            Seam { method, path, topic, broker, ..plain(framework.as_str(), *resolved, *source_layer) }
        }
        Detail::Client(client) => {
            let Client { client_kind, target_service, method, path, resolved, source_layer, .. } = &**client;
            let (method, path, target_service) = (method.as_deref(), path.as_deref(), target_service.as_deref());
            Seam { method, path, target_service, ..plain(client_kind.as_str(), *resolved, *source_layer) }
        }
        Detail::Producer(producer) => {
            let Producer { producer_kind, topic, broker, resolved, source_layer, .. } = &**producer;
            let (topic, broker) = (topic.as_deref(), broker.as_deref());
            Seam { topic, broker, ..plain(producer_kind.as_str(), *resolved, *source_layer) }
        }
    })
}

fn call(edge: &Stored<Edge>) -> Option<&Call> {
    if let EdgeAttrs::Call(call) = &edge.attrs { Some(call) } else { None }
}

fn injection(edges: &[Stored<Edge>]) -> Option<&Injection> {
    if let EdgeAttrs::Injection(injection) = &edges[0].attrs { Some(injection) } else { None }
}

fn link(edges: &[Stored<Edge>]) -> Option<&Link> {
    if let EdgeAttrs::Link(link) = &edges[0].attrs { Some(link) } else { None }
}

/// A confidence and its strategy. Of several calls, the first of the surest counts.
fn rating(edges: &[Stored<Edge>]) -> Option<(u8, &str)> {
    let surest = edges.iter().filter_map(call).min_by_key(|call| (u8::MAX - call.strategy.confidence(), call.byte));
    let of_call = surest.map(|call| (call.strategy.confidence(), word(call.strategy)));
    of_call.or_else(|| link(edges).map(|link| (link.confidence, link.strategy.as_str())))
}

fn receiver_types(graph: &Graph, edges: &[Stored<Edge>]) -> Result<Value> {
    let mut names = Vec::new();
    for id in edges.iter().filter_map(|edge| call(edge)?.receiver_type) {
        names.extend(graph.node(id)?.map(|ty| ty.fqn.clone()));
    }
    names.sort();
    names.dedup();
    Ok(Value::list(names))
}
