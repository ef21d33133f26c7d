//! Matches routes, clients and producers by verb, path, service and topic.

use std::iter::once;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Detail, Node, NodeKind, Route};
use seamline_store::{Select, Stored};

use super::{Match, Reason, gateway};
use crate::connection::route_of;
use crate::failure::Result;
use crate::graph::Graph;
use crate::route_path::{serves, template, vagueness};

const VERBS: [&str; 9] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "ANY"];

/// `[service] [VERB] /path`, or `[VERB] http://service/path`.
struct Address<'a> {
    service: Option<&'a str>,
    verb: Option<&'static str>,
    path: &'a str,
}

impl<'a> Address<'a> {
    fn parse(identifier: &'a str) -> Option<Self> {
        let verb = |word: &str| VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word));
        let (service, verb, path) = match *identifier.split_whitespace().collect::<Vec<_>>() {
            [path] => (None, None, path),
            [word, path] => (Some(word).filter(|word| verb(word).is_none()), verb(word), path),
            [service, word, path] => (Some(service), Some(verb(word)?), path),
            _ => return None,
        };
        let Some((_, rest)) = path.split_once("://").filter(|(scheme, _)| !scheme.contains('/')) else {
            return path.starts_with('/').then_some(Self { service, verb, path });
        };
        let (authority, path) = rest.split_at(rest.find('/')?);
        let host = authority.split(':').next().filter(|host| !matches!(*host, "localhost" | "127.0.0.1"));
        Some(Self { service: host.or(service), verb, path })
    }
}

pub(super) fn named(graph: &Graph, identifier: &str) -> Result<Vec<Match>> {
    let address = Address::parse(identifier);
    let mut nodes = graph.routes()?.to_vec();
    nodes.extend(graph.nodes(Select::Kind(NodeKind::Client))?);
    nodes.extend(graph.nodes(Select::Kind(NodeKind::Producer))?);
    // A sender's own attributes are those of only one of its targets.
    let connections = graph.connections()?.chunk_by(|a, b| a.sender.id == b.sender.id);
    let several: FxHashMap<_, _> = connections.filter(|it| it.len() > 1).map(|it| (it[0].sender.id, it)).collect();
    let further = |node: &Stored<Node>| {
        let connections = several.get(&node.id).copied().unwrap_or_default();
        connections.iter().filter_map(|it| Some((it, route_of(&it.route)?)))
    };
    let reason = |node: &Stored<Node>| match (&node.detail, &address) {
        (Detail::Route(route), Some(address)) if route.path.is_some() => by_address(graph, node, route, address),
        (Detail::Route(_), _) if node.fqn == identifier => Some(Reason::ExactFqn),
        (Detail::Route(route), _) => (route.topic.as_deref() == Some(identifier)).then_some(Reason::RouteTopic),
        (Detail::Client(client), _) => {
            let own = (client.target_service.as_deref(), client.method.as_deref(), client.path.as_deref());
            let others =
                further(node).map(|(it, to)| (it.destination(graph), to.method.as_deref(), to.path.as_deref()));
            let by_request = |request| by_target(graph, request, identifier, address.as_ref());
            once(own).chain(others).find_map(by_request).or((node.fqn == identifier).then_some(Reason::ClientRequest))
        }
        (Detail::Producer(producer), _) => {
            let others = further(node).filter_map(|(_, to)| to.topic.as_deref());
            by_topic(&producer.topic.as_deref().into_iter().chain(others).collect::<Vec<_>>(), identifier)
        }
        (Detail::Symbol(_), _) => None,
    };
    let mut matches: Vec<_> =
        nodes.into_iter().filter_map(|node| reason(&node).map(|reason| Match::new(node, reason))).collect();
    if let Some(address) = &address {
        follow_gateways(graph, address, &mut matches)?;
    }
    keep_closest(graph, &mut matches);
    Ok(matches)
}

/// Puts the routes that a request is sent on to in the place of the gateway's rule that takes it.
fn follow_gateways(graph: &Graph, address: &Address, matches: &mut Vec<Match>) -> Result<()> {
    for taken in matches.extract_if(.., |it| it.reason == Reason::RouteMatch).collect::<Vec<_>>() {
        let mut onward = gateway::onward(graph, &taken.target.node, address.path)?;
        onward.retain(|(node, path)| {
            let sent = Address { service: None, verb: address.verb, path };
            route_of(node).and_then(|route| by_address(graph, node, route, &sent)).is_some()
        });
        if onward.is_empty() {
            matches.push(taken);
        }
        matches.extend(onward.into_iter().map(|(node, _)| Match::new(node, Reason::GatewayPath)));
    }
    let mut seen = FxHashSet::default();
    matches.retain(|it| seen.insert(it.target.node.id));
    Ok(())
}

/// Of the routes that would take a request, keeps the one that each service would pick for each verb. A catch-all gives
/// way to any other service's route.
fn keep_closest(graph: &Graph, matches: &mut Vec<Match>) {
    let rank = |it: &Match| {
        let node = &it.target.node;
        let (route, file) = route_of(node)
            .zip(node.file())
            .filter(|_| matches!(it.reason, Reason::RouteMatch | Reason::GatewayPath))?;
        let rivalry = (graph.owner(file).to_owned(), file.is_test, route.method.clone());
        Some((rivalry, vagueness(route.path.as_deref()?)))
    };
    let ranks: Vec<_> = matches.iter().filter_map(rank).collect();
    matches.retain(|it| {
        rank(it).is_none_or(|(rivalry, own)| {
            !ranks
                .iter()
                .any(|(other, theirs)| *theirs < own && (*other == rivalry || (own.0 && !theirs.0 && !other.1)))
        })
    });
}

fn by_address(graph: &Graph, node: &Stored<Node>, route: &Route, address: &Address) -> Option<Reason> {
    let (path, file) = route.path.as_deref().zip(node.file())?;
    let has_verb = address.verb.is_some() && address.verb == route.method.as_deref();
    let takes_verb = has_verb || address.verb.is_none() || route.method.as_deref() == Some("ANY");
    if !takes_verb || address.service.is_some_and(|service| !graph.in_service(file, service)) {
        None
    } else if template(path) == template(address.path) {
        Some(if has_verb { Reason::RouteMethodPath } else { Reason::RouteTemplate })
    } else {
        serves(path, address.path).then_some(Reason::RouteMatch)
    }
}

/// A service, a verb and a path.
type Request<'a> = (Option<&'a str>, Option<&'a str>, Option<&'a str>);

fn by_target(
    graph: &Graph,
    (service, verb, path): Request,
    identifier: &str,
    address: Option<&Address>,
) -> Option<Reason> {
    let is_target = |name| service.is_some_and(|target| graph.same_service(target, name));
    let Some(address) = address else { return is_target(identifier).then_some(Reason::ClientTarget) };
    let (path, asked) = (template(path?), template(address.path));
    if !address.service.is_none_or(is_target) {
        None
    } else if address.service.is_some() && address.verb.is_none() {
        path.starts_with(&asked).then_some(Reason::ClientTargetPath)
    } else {
        let has_verb = address.verb.is_none() || address.verb == verb;
        (has_verb && path == asked).then_some(Reason::ClientRequest)
    }
}

fn by_topic(topics: &[&str], identifier: &str) -> Option<Reason> {
    if topics.contains(&identifier) {
        Some(Reason::ProducerTopic)
    } else {
        topics.iter().any(|topic| topic.starts_with(identifier)).then_some(Reason::ProducerTopicPrefix)
    }
}
