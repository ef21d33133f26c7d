//! Where each request and message goes, and how that stands: the one reading of links that all tools share.

use seamline_model::{Detail, EdgeAttrs, EdgeKind, Gap, GapKind, Link, Match, Node, NodeKind, Role, Route};
use seamline_store::{Direction, Select, Stored};
use serde::Serialize;

use crate::failure::Result;
use crate::graph::{Graph, is_test, is_type, own_role};
use crate::route_path;
use crate::spelling::nearest;
use crate::text::joined;
use crate::wildcard::Pattern;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Standing {
    Linked,
    /// It ends at one of several candidates.
    Ambiguous,
    /// The target is known, and nothing in the tree serves it.
    Broken,
    /// Code outside the tree answers.
    External,
    /// Too little is known of the target, or of the routes that could be it.
    Unknown,
}

choices!(Standing);

/// One `HTTP_CALLS` or `ASYNC_CALLS` edge.
#[derive(Clone)]
pub(crate) struct Connection {
    /// A client or a producer.
    pub(crate) sender: Stored<Node>,
    /// A placeholder without a file, where no route is reached.
    pub(crate) route: Stored<Node>,
    pub(crate) link: Link,
    pub(crate) standing: Standing,
}

pub(crate) fn route_of(node: &Node) -> Option<&Route> {
    if let Detail::Route(route) = &node.detail { Some(route) } else { None }
}

pub(crate) fn is_placeholder(node: &Stored<Node>) -> bool {
    route_of(node).is_some() && node.file().is_none()
}

/// Those of every client, then those of every producer, by file.
pub(crate) fn all(graph: &Graph) -> Result<Vec<Connection>> {
    let mut connections = Vec::new();
    for kind in [NodeKind::Client, NodeKind::Producer] {
        for sender in graph.nodes(Select::Kind(kind))? {
            connections.extend(of(graph, &sender)?);
        }
    }
    Ok(connections)
}

pub(crate) fn of(graph: &Graph, sender: &Stored<Node>) -> Result<Vec<Connection>> {
    let mut connections = Vec::new();
    for edge in graph.edges(sender.id, Direction::Out, &[EdgeKind::HttpCalls, EdgeKind::AsyncCalls])? {
        let (EdgeAttrs::Link(link), Some(route)) = (&edge.attrs, graph.node(edge.to)?) else { continue };
        let standing = match link.matched {
            _ if link.is_external() => Standing::External,
            Some(Match::CrossService | Match::IntraService) => Standing::Linked,
            Some(Match::Ambiguous) => Standing::Ambiguous,
            Some(Match::Phantom) => Standing::Broken,
            Some(Match::Unresolved) | None => Standing::Unknown,
        };
        let mut connection = Connection { sender: sender.clone(), route, link: Link::clone(link), standing };
        if standing == Standing::Broken && connection.may_reach_unread_route(graph)? {
            connection.standing = Standing::Unknown;
        }
        connections.push(connection);
    }
    Ok(connections)
}

impl Connection {
    pub(crate) fn is_http(&self) -> bool {
        self.sender.id.kind() == NodeKind::Client
    }

    pub(crate) fn source<'a>(&'a self, graph: &'a Graph) -> &'a str {
        graph.owner(self.sender.holder().entry())
    }

    /// The route's service, or failing that the service or host that the request names.
    pub(crate) fn destination<'a>(&'a self, graph: &'a Graph) -> Option<&'a str> {
        self.route.file().map(|file| graph.owner(file)).or_else(|| self.host())
    }

    pub(crate) fn host(&self) -> Option<&str> {
        self.link.target_service.as_deref()
    }

    /// Whether it is a request with no hole in its host or path.
    pub(crate) fn is_spelled_out(&self) -> bool {
        let path = route_of(&self.route).and_then(|route| route.path.as_deref());
        [self.host(), path].iter().all(|part| part.is_some_and(|part| !part.is_empty() && !part.contains('{')))
    }

    /// `orders GET /orders/{id}`, or `kafka orders.placed`.
    pub(crate) fn address(&self, graph: &Graph) -> String {
        joined(self.destination(graph).filter(|_| self.is_http()).into_iter().chain([self.route.fqn.as_str()]), " ")
    }

    /// Whether all that is known of the target fits a route.
    pub(crate) fn could_reach(&self, graph: &Graph, node: &Stored<Node>) -> bool {
        let (Some(sent), Some(served), Some(file)) = (route_of(&self.route), route_of(node), node.file()) else {
            return false;
        };
        if is_test(node) && !is_test(&self.sender) {
            return false;
        }
        if let Some((sent_path, path)) = sent.path.as_deref().zip(served.path.as_deref()) {
            let verbs = [&sent.method, &served.method].map(|verb| verb.as_deref().unwrap_or("ANY"));
            let host = self.host();
            (verbs[0] == verbs[1] || verbs.contains(&"ANY"))
                && host.is_none_or(|host| graph.could_name_service(file, host))
                && route_path::could_meet(sent_path, host.is_some_and(|host| !host.contains('{')), path)
        } else {
            let topics = sent.topic.as_deref().zip(served.topic.as_deref());
            topics.is_some_and(|(sent_topic, topic)| self.could_carry(graph, (sent, sent_topic), node, (served, topic)))
        }
    }

    fn could_carry(&self, graph: &Graph, sent: (&Route, &str), node: &Stored<Node>, heard: (&Route, &str)) -> bool {
        let fits = || Pattern::open(sent.1).meets(&Pattern::open(heard.1));
        match (sent.0.framework.as_str(), heard.0.framework.as_str()) {
            // An event stays in its process.
            ("spring_event", "spring_event") => {
                let (from, to) = (self.sender.holder().entry(), node.holder().entry());
                let layout = graph.layout();
                fits() && (graph.owner(from) == graph.owner(to) || layout.sees(from, to) || layout.sees(to, from))
            }
            ("spring_event", _) | (_, "spring_event") => false,
            // A routing key says nothing of the queue that a binding leads it to.
            ("rabbitmq", "rabbitmq") => self.link.matched == Some(Match::Unresolved) || fits(),
            (one, other) => {
                let has_any_broker = |framework| matches!(framework, "stream" | "codebase_async_route");
                (one == other || has_any_broker(one) || has_any_broker(other)) && fits()
            }
        }
    }

    /// That nothing serves a target is proven only if the routes which might were read in full.
    fn may_reach_unread_route(&self, graph: &Graph) -> Result<bool> {
        let is_partly_read = |node: &Stored<Node>| route_of(node).is_some_and(|route| !route.resolved);
        let hides_routes = |gap: &Stored<Gap>| {
            let file = gap.holder();
            // A gap that covers a whole type is about what the type serves.
            let serves = |ty: &Stored<Node>| own_role(ty) == Some(Role::Controller) || ty.extent.line == gap.line;
            let has_controller = || file.nodes().any(|it| is_type(&it) && serves(&it));
            self.host().is_some_and(|host| !file.entry().is_test && graph.in_service(file.entry(), host))
                && match gap.kind {
                    GapKind::Seam | GapKind::Syntax => has_controller(),
                    GapKind::Skipped => crate::gaps::is_code(file.entry().language),
                    GapKind::Request | GapKind::Message => false,
                }
        };
        Ok(graph.routes()?.iter().any(|node| is_partly_read(node) && self.could_reach(graph, node))
            || graph.all_gaps()?.iter().any(hides_routes))
    }

    /// Why it ends at no route, as a phrase.
    pub(crate) fn problem(&self, graph: &Graph) -> Result<Option<String>> {
        Ok(Some(match self.standing {
            Standing::Linked | Standing::Ambiguous => return Ok(None),
            Standing::External => "answered outside the tree".to_owned(),
            Standing::Unknown if self.link.matched == Some(Match::Phantom) => {
                "no known route fits, but some could not be read".to_owned()
            }
            Standing::Unknown if self.is_spelled_out() => "no route of that service is known to fit".to_owned(),
            Standing::Unknown => format!("the {} is not fully known", if self.is_http() { "URL" } else { "topic" }),
            Standing::Broken if self.is_http() => self.why_unserved(graph)?,
            Standing::Broken => "no listener hears it".to_owned(),
        }))
    }

    fn why_unserved(&self, graph: &Graph) -> Result<String> {
        let sent = route_of(&self.route).and_then(|route| route.path.as_deref()).unwrap_or_default();
        let is_targets = |node: &&Stored<Node>| {
            node.file().is_some_and(|file| !file.is_test && self.host().is_none_or(|it| graph.in_service(file, it)))
        };
        let routes = graph.routes()?.iter().filter(is_targets).filter_map(|node| route_of(node));
        let paths: Vec<_> = routes.filter_map(|route| route.method.as_deref().zip(route.path.as_deref())).collect();
        let mut verbs: Vec<_> =
            paths.iter().filter(|(_, path)| route_path::serves(path, sent)).map(|it| it.0).collect();
        verbs.sort_unstable();
        verbs.dedup();
        Ok(if !verbs.is_empty() {
            format!("the path is served only for {}", verbs.join(", "))
        } else if let Some((verb, path)) = nearest(sent, &paths, |(_, path)| path, 1).pop() {
            format!("no route has this path; the nearest is {verb} {path}")
        } else if self.host().is_some_and(|host| graph.service_named(host).is_none()) {
            "no service in the tree has this name".to_owned()
        } else {
            "no route has this path".to_owned()
        })
    }
}
