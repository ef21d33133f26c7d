//! The reply of `map`.

use std::fmt;

use seamline_model::{Node, NodeId};
use seamline_store::Stored;
use serde::Serialize;

use crate::connection::{Connection, Standing};
use crate::failure::Result;
use crate::graph::{Graph, sender};
use crate::row::{Shown, non_empty, row};
use crate::seam_rows::{handlers, short_name};
use crate::spelling::count;
use crate::text::{heading, joined};
use crate::tools::Service;

#[derive(Serialize)]
pub(crate) struct ServiceMap {
    /// `4 services, 1 topic, 5 links`.
    pub(super) summary: String,
    #[serde(rename = "nodes")]
    pub(super) places: Vec<Place>,
    pub(super) links: Vec<Link>,
}

impl ServiceMap {
    pub(super) fn new(places: Vec<Place>, mut links: Vec<Link>) -> Self {
        links.iter_mut().for_each(Link::sum_up);
        let of_kind = |kind| places.iter().filter(|place| place.kind == kind).count();
        let broken = links.iter().map(|link| link.broken).sum();
        let parts = [(of_kind(Kind::Topic), "topic"), (links.len(), "link"), (broken, "broken seam")];
        let parts = [(of_kind(Kind::Service), "service")].into_iter().chain(parts.into_iter().filter(|it| it.0 > 0));
        Self { summary: joined(parts.map(|(number, noun)| count(number, noun)), ", "), places, links }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    /// Or a module that is in none.
    Service,
    Topic,
    /// A host outside the tree.
    External,
    /// What a broken request names, where that is no service.
    Missing,
    Unknown,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PlaceId {
    pub(super) kind: Kind,
    pub(super) name: String,
}

impl PlaceId {
    pub(super) fn service(name: &str) -> Self {
        Self { kind: Kind::Service, name: name.to_owned() }
    }
}

impl fmt::Display for PlaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.name)
    }
}

row! {
    pub(super) struct Place {
        pub(super) id: Shown<PlaceId>,
        pub(super) kind: Kind,
        pub(super) name: String,
        aliases: Option<Vec<String>>,
        routes: Option<usize>,
        listeners: Option<usize>,
    }
}

impl Place {
    pub(super) fn new(id: PlaceId) -> Self {
        Self { kind: id.kind, name: id.name.clone(), id: Shown(id), aliases: None, routes: None, listeners: None }
    }

    pub(super) fn of(service: Service) -> Self {
        let [routes, listeners] = [service.routes, service.listeners].map(|number| (number > 0).then_some(number));
        Self { aliases: non_empty(service.aliases), routes, listeners, ..Self::new(PlaceId::service(&service.name)) }
    }
}

/// All that goes from one place to another.
#[derive(Serialize)]
pub(super) struct Link {
    pub(super) from: Shown<PlaceId>,
    pub(super) to: Shown<PlaceId>,
    /// `broken` if any call is, and otherwise that of the best known.
    pub(super) status: Standing,
    pub(super) broken: usize,
    /// A few words for its arrow.
    pub(super) label: String,
    pub(super) calls: Vec<Call>,
    /// Of a link that starts at a topic.
    pub(super) listeners: Vec<End>,
}

impl Link {
    pub(super) fn new(from: PlaceId, to: PlaceId) -> Self {
        let (from, to, status) = (Shown(from), Shown(to), Standing::Linked);
        Self { from, to, status, broken: 0, label: String::new(), calls: Vec::new(), listeners: Vec::new() }
    }

    pub(super) fn is_http(&self) -> bool {
        self.from.0.kind != Kind::Topic && self.to.0.kind != Kind::Topic
    }

    fn sum_up(&mut self) {
        let standings = || self.calls.iter().map(|call| call.status);
        self.broken = standings().filter(|it| *it == Standing::Broken).count();
        self.status = if self.broken > 0 { Standing::Broken } else { standings().min().unwrap_or(Standing::Linked) };
        let what = match self.calls.as_slice() {
            _ if !self.is_http() => None,
            [first, rest @ ..] if rest.iter().all(|call| call.route == first.route) => Some(first.route.clone()),
            calls => Some(count(calls.len(), "call")),
        };
        let how = match self.status {
            Standing::Linked | Standing::External => None,
            Standing::Broken if self.broken < self.calls.len() => Some(format!("{} broken", self.broken)),
            status => Some(status.to_string()),
        };
        self.label = joined(what.into_iter().chain(how), ", ");
    }
}

row! {
    /// A request or a message.
    pub(super) struct Call {
        /// The client's or the producer's.
        id: Shown<NodeId>,
        pub(super) status: Standing,
        pub(super) sender: End,
        pub(super) route: String,
        route_id: Shown<NodeId>,
        /// Of a request. Those of a message are on its topic's links.
        pub(super) handlers: Vec<End>,
        pub(super) problem: Option<String>,
        derivation: Option<String>,
    }
}

impl Call {
    pub(super) fn new(graph: &Graph, connection: &Connection) -> Result<Self> {
        let Connection { sender: node, route, link, standing } = connection;
        let is_served = connection.is_http() && route.file().is_some();
        Ok(Self {
            id: Shown(node.id),
            status: *standing,
            sender: End { line: node.extent.line, ..End::new(sender(node).as_ref().unwrap_or(node)) },
            route: route.fqn.clone(),
            route_id: Shown(route.id),
            handlers: if is_served { End::of_handlers(route, &handlers(graph, route)?) } else { Vec::new() },
            problem: connection.problem(graph)?,
            derivation: link.derivation.clone(),
        })
    }
}

/// The method at one end of a call, or the rule in configuration that stands for one.
#[derive(Serialize)]
pub(super) struct End {
    id: Shown<NodeId>,
    pub(super) name: String,
    pub(super) file: String,
    pub(super) line: u32,
}

impl End {
    fn new(node: &Stored<Node>) -> Self {
        Self { id: Shown(node.id), name: short_name(node), file: heading(node).to_owned(), line: node.extent.line }
    }

    pub(super) fn of_handlers(route: &Stored<Node>, handlers: &[Stored<Node>]) -> Vec<Self> {
        if handlers.is_empty() { vec![Self::new(route)] } else { handlers.iter().map(Self::new).collect() }
    }
}
