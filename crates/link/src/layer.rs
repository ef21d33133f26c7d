//! One file's routes, clients and producers as nodes, with their edges.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::ends::{ClientEnd, ProducerEnd, RouteEnd};
use seamline_model::{
    Client, Detail, Edge, EdgeAttrs, EdgeKind, Extent, FileGraph, Link, Match, Node, NodeId, NodeKind, Producer, Route,
    SourceLayer, Str,
};

use crate::FileEnds;
use crate::http::Target;
use crate::matching::{Matchers, Outcome, Reached, Sender};

/// In percent, like those below.
const CERTAIN: u8 = 100;
/// That a handler serves a route of which a part could not be read.
const PARTLY_READ: u8 = 85;
const PHANTOM: u8 = 40;
const UNRESOLVED: u8 = 30;

/// Stands in a name for a path of which nothing is known.
const UNKNOWN_PATH: &str = "{?}";

/// `parts` are of one file, and there is at least one.
pub(crate) fn of(parts: &[FileEnds<'_>], matchers: &Matchers<'_>) -> FileGraph {
    let (graph, ordinals, nodes, edges) = Default::default();
    let mut layer = Layer { file: parts[0], matchers, graph, ordinals, nodes, edges };
    for &file in parts {
        layer.file = file;
        file.ends.routes.iter().for_each(|end| layer.add_route(end));
        file.ends.clients.iter().for_each(|end| layer.add_client(end));
        file.ends.producers.iter().for_each(|end| layer.add_producer(end));
        layer.graph.gaps.extend_from_slice(&file.ends.gaps);
    }
    layer.graph
}

pub(crate) fn route_id(file: &str, route: &Route) -> NodeId {
    NodeId::new(NodeKind::Route, file, &route_fqn(route))
}

fn route_fqn(route: &Route) -> String {
    match &route.path {
        Some(path) => format!("{} {path}", route.method.as_deref().unwrap_or("ANY")),
        None => words([Some(&route.framework), route.topic.as_deref()]),
    }
}

fn words<const N: usize>(words: [Option<&str>; N]) -> String {
    words.into_iter().flatten().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What a request or a message that reaches no route is said to be sent to.
fn placeholder(framework: &str, is_resolved: bool) -> Route {
    Route {
        framework: framework.into(),
        route_kind: if is_resolved { Match::Phantom } else { Match::Unresolved }.to_string().into(),
        method: None,
        path: None,
        topic: None,
        broker: None,
        resolved: false,
        source_layer: SourceLayer::Builtin,
    }
}

fn is_resolved(outcome: &Outcome) -> bool {
    !matches!(outcome, Outcome::Unresolved)
}

/// The position of the request or message that names its node: the one of which most is known, and of those the first.
fn best_known<'o>(outcomes: impl Iterator<Item = &'o Outcome>) -> Option<usize> {
    let rank = |outcome: &Outcome| match outcome {
        Outcome::Reached(_) => 0,
        Outcome::Phantom => 1,
        Outcome::Unresolved => 2,
    };
    outcomes.enumerate().min_by_key(|(_, outcome)| rank(outcome)).map(|(at, _)| at)
}

struct Layer<'a, 'm> {
    file: FileEnds<'a>,
    matchers: &'a Matchers<'m>,
    graph: FileGraph,
    /// How many nodes of one kind each owner has so far.
    ordinals: FxHashMap<(Option<NodeId>, &'a str), u32>,
    nodes: FxHashSet<NodeId>,
    edges: FxHashSet<(NodeId, NodeId)>,
}

/// A client or a producer, as its edges need it.
struct Outbound<'a> {
    id: NodeId,
    edge_kind: EdgeKind,
    line: u32,
    strategy: &'a Str,
}

impl<'a> Layer<'a, '_> {
    fn add_route(&mut self, end: &RouteEnd) {
        let id = route_id(self.file.path, &end.route);
        if self.nodes.insert(id) {
            let detail = Detail::Route(Box::new(end.route.clone()));
            self.graph.nodes.push(Node { id, fqn: route_fqn(&end.route), extent: end.extent, detail });
        }
        if let Some(handler) = end.handler {
            let confidence = if end.route.resolved { CERTAIN } else { PARTLY_READ };
            self.add_edge(EdgeKind::Exposes, [handler, id], end.extent.line, plain_link(confidence, &end.strategy));
        }
    }

    fn add_client(&mut self, end: &'a ClientEnd) {
        let targets: Vec<_> = (end.requests.iter())
            .map(|request| {
                self.matchers.gateways.target(&self.matchers.http, end, request, self.sender(request.sender.as_deref()))
            })
            .map(|target| Target { outcome: self.matchers.admit(target.outcome, end.source_layer), ..target })
            .collect();
        let Some(best) = best_known(targets.iter().map(|target| &target.outcome)) else { return };
        let client = Client {
            client_kind: end.client_kind.clone(),
            target_service: targets[best].service.clone(),
            method: end.requests[best].method.clone(),
            path: targets[best].path.clone(),
            member: end.member,
            resolved: targets.iter().all(|target| is_resolved(&target.outcome)),
            source_layer: end.source_layer,
        };
        let path = client.path.as_deref().unwrap_or(UNKNOWN_PATH);
        let fqn = words([client.target_service.as_deref(), client.method.as_deref(), Some(path)]);
        let owners = end.member.map_or_else(|| self.rules_of(end), |member| vec![member]);
        let id = self.next_id(NodeKind::Client, owners.first().copied(), &end.client_kind);
        self.graph.nodes.push(Node { id, fqn, extent: end.extent, detail: Detail::Client(Box::new(client)) });
        let line = end.extent.line;
        for owner in owners {
            self.add_edge(EdgeKind::DeclaresClient, [owner, id], line, plain_link(CERTAIN, &end.client_kind));
        }

        let from = Outbound { id, edge_kind: EdgeKind::HttpCalls, line, strategy: &end.client_kind };
        // Of two requests that reach one route, the surer gives the edge.
        let mut sent: Vec<_> = end.requests.iter().zip(targets).collect();
        sent.sort_by_key(|(_, target)| Reverse(target.confidence()));
        for (request, target) in sent {
            let unserved = Route {
                method: Some(request.method.clone().unwrap_or_else(|| "ANY".into())),
                path: Some(target.path.unwrap_or_else(|| UNKNOWN_PATH.to_owned())),
                ..placeholder("http", is_resolved(&target.outcome))
            };
            let from = Outbound { strategy: &target.strategy.map_or_else(|| from.strategy.clone(), Str::from), ..from };
            self.connect(&from, target.outcome, unserved, target.service.as_deref(), &request.derivation);
        }
    }

    fn add_producer(&mut self, end: &'a ProducerEnd) {
        let outcomes: Vec<_> = (end.messages.iter())
            .map(|message| self.matchers.messages.deliver(message, self.sender(message.sender.as_deref())))
            .map(|outcome| self.matchers.admit(outcome, end.source_layer))
            .collect();
        let Some(best) = best_known(outcomes.iter()) else { return };
        let topic = end.messages[best].topic.to_string();
        let producer = Producer {
            producer_kind: end.producer_kind.clone(),
            topic: Some(topic.clone()),
            broker: end.messages[best].broker.as_deref().map(str::to_owned),
            member: Some(end.member),
            resolved: outcomes.iter().all(is_resolved),
            source_layer: end.source_layer,
        };
        let id = self.next_id(NodeKind::Producer, Some(end.member), &end.producer_kind);
        let detail = Detail::Producer(Box::new(producer));
        self.graph.nodes.push(Node { id, fqn: topic, extent: end.extent, detail });
        let line = end.extent.line;
        self.add_edge(EdgeKind::DeclaresProducer, [end.member, id], line, plain_link(CERTAIN, &end.producer_kind));

        let from = Outbound { id, edge_kind: EdgeKind::AsyncCalls, line, strategy: &end.producer_kind };
        for (message, outcome) in end.messages.iter().zip(outcomes) {
            let topic = Some(message.topic.to_string());
            let unheard = Route { topic, ..placeholder(&message.framework, is_resolved(&outcome)) };
            self.connect(&from, outcome, unheard, None, &message.derivation);
        }
    }

    fn sender<'s>(&'s self, service: Option<&'s str>) -> Sender<'s> {
        Sender { file: self.file.path, service: service.or(self.file.service) }
    }

    /// The routes of the gateway's rule whose client this is.
    fn rules_of(&self, client: &ClientEnd) -> Vec<NodeId> {
        let forwards = self.file.ends.forwards.iter().filter(|forward| {
            forward.extent == client.extent && client.requests.iter().any(|it| it.url == forward.url)
        });
        forwards.map(|forward| route_id(self.file.path, &forward.route)).collect()
    }

    /// Covers neither a position nor a target, so the id outlasts an edit to either.
    fn next_id(&mut self, kind: NodeKind, owner: Option<NodeId>, style: &'a str) -> NodeId {
        let ordinal = self.ordinals.entry((owner, style)).or_default();
        *ordinal += 1;
        NodeId::new(kind, self.file.path, &format!("{} {style} {ordinal}", owner.map_or(0, NodeId::to_bits)))
    }

    fn connect(&mut self, from: &Outbound<'_>, outcome: Outcome, unserved: Route, host: Option<&str>, how: &str) {
        let reached = match outcome {
            Outcome::Reached(reached) => reached,
            Outcome::Phantom => {
                vec![Reached { route: self.stand_in(unserved, host), matched: Match::Phantom, confidence: PHANTOM }]
            }
            Outcome::Unresolved => {
                let route = self.stand_in(unserved, host);
                vec![Reached { route, matched: Match::Unresolved, confidence: UNRESOLVED }]
            }
        };
        for Reached { route, matched, confidence } in reached {
            let derivation = (!how.is_empty()).then(|| how.to_owned());
            let target_service = host.map(Str::from);
            let link =
                Link { matched: Some(matched), target_service, derivation, ..plain_link(confidence, from.strategy) };
            self.add_edge(from.edge_kind, [from.id, route], from.line, link);
        }
    }

    /// The id covers all that the node says, so the copies in several files are alike.
    fn stand_in(&mut self, route: Route, host: Option<&str>) -> NodeId {
        let fqn = route_fqn(&route);
        let id = NodeId::new(NodeKind::Route, "", &words([Some(&route.route_kind), host, Some(&fqn)]));
        if self.nodes.insert(id) {
            let detail = Detail::Route(Box::new(route));
            self.graph.library_nodes.push(Node { id, fqn, extent: Extent::default(), detail });
        }
        id
    }

    fn add_edge(&mut self, kind: EdgeKind, [from, to]: [NodeId; 2], line: u32, attrs: Link) {
        if self.edges.insert((from, to)) {
            self.graph.edges.push(Edge { kind, from, to, line, attrs: EdgeAttrs::Link(Box::new(attrs)) });
        }
    }
}

fn plain_link(confidence: u8, strategy: &Str) -> Link {
    Link { confidence, strategy: strategy.clone(), matched: None, target_service: None, derivation: None }
}
