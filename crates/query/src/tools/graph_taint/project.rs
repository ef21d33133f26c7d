//! The graph and its summaries, as the search for flows asks about them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::summary::{Call, OrderedSummary};
use seamline_model::{EdgeKind, EntryPoint, Language, Modifiers, Node, NodeId, NodeKind, Role, Str};
use seamline_store::{Direction, FileEntry, Stored};
use seamline_taint::{Callee, Danger, Findings, Project, Route, Sender, Source};

use super::callees::Callees;
use super::selection::{Selection, WIDEST, stands_for};
use crate::Summarize;
use crate::connection::{self, Standing, route_of};
use crate::dispatch::Dispatcher;
use crate::edge_key::EdgeKey;
use crate::failure::{Failure, Result};
use crate::graph::{Graph, body_edges, has_modifier, is_callable, is_test, parent, simple_name};
use crate::hop::hops;
use crate::lookup::Target;

/// The method in which a project says which parameters of handlers it fills itself.
const RESOLVER: &str = "supportsParameter";

pub(super) struct Program<'a> {
    pub(super) graph: &'a Graph<'a>,
    pub(super) dispatcher: Dispatcher<'a>,
    summarize: &'a Summarize<'a>,
    sinks: &'a Selection,
    sanitizers: &'a Selection,
    nodes: FxHashMap<NodeId, Option<Stored<Node>>>,
    summaries: FxHashMap<String, Option<Rc<OrderedSummary>>>,
    supplied: FxHashSet<NodeId>,
    /// The search can't be told of a failed read, so it is stopped.
    failure: Option<Failure>,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        graph: &'a Graph<'a>,
        summarize: &'a Summarize<'a>,
        sinks: &'a Selection,
        sanitizers: &'a Selection,
    ) -> Self {
        let (nodes, summaries, supplied, failure) = Default::default();
        let dispatcher = Dispatcher::new(graph, false, WIDEST);
        Self { graph, dispatcher, summarize, sinks, sanitizers, nodes, summaries, supplied, failure }
    }

    pub(super) fn search(mut self, sources: &[Source]) -> Result<Findings> {
        let uses = self.graph.named(RESOLVER)?.into_iter().flat_map(|it| body_edges(&it, &[EdgeKind::References]));
        self.supplied.extend(uses.map(|edge| edge.to));
        let members: Vec<_> = sources.iter().filter_map(|source| self.node(source.member())).collect();
        self.read(members.iter().filter_map(Stored::file).collect());
        let dangers: Vec<_> = Danger::ALL.into_iter().filter(|it| self.sinks.categories.contains(&it.name())).collect();
        let findings = seamline_taint::find(&mut self, sources, &dangers);
        self.failure.map_or(Ok(findings), Err)
    }

    /// Outside tests.
    pub(super) fn call_sites(&mut self, method: &Target) -> Result<Vec<(Stored<Node>, u32)>> {
        let mut sites = Vec::new();
        for hop in hops(self.graph, method, Direction::In, EdgeKey::CALLS)? {
            if !hop.leads_to_test() && self.dispatcher.caller(method, &hop)?.is_some() {
                sites.extend(hop.call().map(|call| (hop.other.clone(), call.byte)));
            }
        }
        Ok(sites)
    }

    fn read(&mut self, mut files: Vec<&FileEntry>) {
        files.retain(|file| file.language == Language::Java && !self.summaries.contains_key(&file.path));
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        if !files.is_empty() {
            let read = files.iter().zip((self.summarize)(&files));
            self.summaries.extend(read.map(|(file, summary)| (file.path.clone(), summary.map(Rc::new))));
        }
    }

    fn node(&mut self, id: NodeId) -> Option<Stored<Node>> {
        if let Some(known) = self.nodes.get(&id) {
            return known.clone();
        }
        let node = self.checked(self.graph.node(id));
        self.nodes.entry(id).or_insert(node).clone()
    }

    fn checked<T: Default>(&mut self, result: Result<T>) -> T {
        result.unwrap_or_else(|failure| {
            self.failure.get_or_insert(failure);
            T::default()
        })
    }
}

impl Project for Program<'_> {
    fn summary(&mut self, symbol: NodeId) -> Option<Rc<OrderedSummary>> {
        let node = self.node(symbol)?;
        self.read(vec![node.file()?]);
        self.summaries.get(&node.file()?.path)?.clone()
    }

    fn callee(&mut self, member: NodeId, heir: Option<NodeId>, call: &Call, made_by: &[NodeId]) -> Callee {
        let Some(node) = self.node(member) else { return Callee::default() };
        let from = Target { node, receiver: heir.and_then(|heir| self.node(heir)) };
        let classes: Vec<_> = made_by.iter().filter_map(|constructor| parent(&self.node(*constructor)?)).collect();
        let Self { graph, sinks, sanitizers, .. } = *self;
        let callee = Callees { graph, dispatcher: &mut self.dispatcher, sinks, sanitizers }.of(&from, call, &classes);
        self.checked(callee)
    }

    fn callers(&mut self, method: NodeId) -> Vec<(NodeId, u32)> {
        let Some(method) = self.node(method) else { return Vec::new() };
        let mut sites = self.call_sites(&method.clone().into());
        if self.sanitizers.has(method.id) {
            sites.iter_mut().for_each(Vec::clear);
        }
        self.checked(sites).into_iter().map(|(caller, byte)| (caller.id, byte)).collect()
    }

    fn readers(&mut self, field: NodeId) -> Vec<NodeId> {
        let edges = self.checked(self.graph.edges(field, Direction::In, &[EdgeKind::ReadsField]));
        edges.iter().filter(|edge| !edge.holder().entry().is_test).map(|edge| edge.from).collect()
    }

    fn is_shared(&mut self, field: NodeId) -> bool {
        let Some(field) = self.node(field).filter(|field| field.file().is_some()) else { return false };
        let is_bean = |ty: Stored<Node>| ty.symbol().is_some_and(|it| it.bean.is_some() && it.role != Role::Entity);
        has_modifier(&field, Modifiers::STATIC) || parent(&field).is_some_and(is_bean)
    }

    fn name(&mut self, symbol: NodeId) -> Str {
        self.node(symbol).map(|node| simple_name(&node).into()).unwrap_or_default()
    }

    fn senders(&mut self, symbol: NodeId) -> Vec<Sender> {
        let nodes = self.node(symbol).into_iter().flat_map(|node| node.holder().nodes());
        let senders = nodes.filter(|node| matches!(node.id.kind(), NodeKind::Client | NodeKind::Producer));
        let senders = senders.map(|node| sender_of(self.graph, &node)).collect();
        self.checked(senders)
    }

    fn is_sink(&mut self, symbol: NodeId) -> bool {
        self.sinks.has(symbol)
    }

    fn supplies(&mut self, ty: NodeId) -> bool {
        self.supplied.contains(&ty)
    }

    fn is_stopped(&mut self) -> bool {
        self.checked(self.graph.check_time());
        self.failure.is_some()
    }
}

/// `node` is a client or a producer.
pub(super) fn sender_of(graph: &Graph, node: &Stored<Node>) -> Result<Sender> {
    let is_http = node.id.kind() == NodeKind::Client;
    let mut sender = Sender { byte: node.extent.start_byte, is_http, routes: Vec::new(), is_open: false };
    for connection in connection::of(graph, node)? {
        sender.is_open |= connection.standing == Standing::Unknown;
        if connection.route.file().is_some() && !is_test(&connection.route) {
            let routes = routes_of(graph, &connection.route)?;
            // A gateway's rule has no handler, and sends the request on.
            sender.is_open |= stands_for(graph, &connection.route)?.is_empty();
            sender.routes.extend(routes);
        }
    }
    Ok(sender)
}

/// One for each handler.
pub(super) fn routes_of(graph: &Graph, node: &Stored<Node>) -> Result<Vec<Route>> {
    let route = |handler: Stored<Node>| Route {
        name: node.fqn.clone(),
        is_http: route_of(node).is_some_and(|route| route.path.is_some()),
        handler: handler.id,
        byte: node.extent.start_byte,
        is_factory: handler.symbol().is_some_and(|it| it.entry_point == Some(EntryPoint::Bean) || it.bean.is_some()),
    };
    Ok(stands_for(graph, node)?.into_iter().filter(|handler| is_callable(handler)).map(route).collect())
}
