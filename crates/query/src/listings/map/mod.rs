//! `seamline map`: the services and topics, and the requests and messages that join them.

mod rows;
mod writing;

use std::collections::BTreeMap;

use seamline_model::Node;
use seamline_store::Stored;

use self::rows::{Call, End, Kind, Link, Place, PlaceId, ServiceMap};
use crate::connection::{Connection, Standing};
use crate::failure::Result;
use crate::gaps;
use crate::graph::Graph;
use crate::host::Context;
use crate::notes::Notes;
use crate::seam_rows::{Topic, gap_rows, handlers, in_production, topics};
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::{choose_service, keep_concerning, services};

arguments! {
    pub(super) struct Map {
        /// Only this service, and what it is linked to.
        service: Option<String>,
    }
}

impl Tool for Map {
    const NAME: &str = "map";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "The services, and the HTTP calls and topics between them";
    const COMMANDS: &[Command] = &[];
    const HAS_DIAGRAM: bool = true;

    type Reply = ServiceMap;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<ServiceMap> {
        let graph = context.graph()?;
        let mut connections = in_production(graph)?;
        let services = services(graph, &connections)?;
        let asked = self.service.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let chosen = asked.map(|name| choose_service(graph, &services, name)).transpose()?;
        let is_chosen = |name: &str| chosen.as_deref().is_none_or(|chosen| chosen == name);

        let mut links = Links::default();
        for request in connections.iter().filter(|it| it.is_http()) {
            let (from, to) = (request.source(graph), target(graph, request));
            if is_chosen(from) || (to.kind == Kind::Service && is_chosen(&to.name)) {
                links.between(PlaceId::service(from), to).calls.push(Call::new(graph, request)?);
            }
        }
        for topic in topics(graph, false)?.into_iter().filter(|topic| !is_internal(graph, topic)) {
            links.add_topic(graph, &topic, &is_chosen)?;
        }

        keep_concerning(graph, &mut connections, &is_chosen)?;
        notes.gaps.extend(gap_rows(gaps::of_estate(graph, &connections, chosen.as_deref())?));

        let ends = links.0.keys().flat_map(|(from, to)| [from, to]);
        let mut places: BTreeMap<_, _> = ends.map(|id| (id.clone(), Place::new(id.clone()))).collect();
        let has_services = services.iter().any(|it| graph.service_named(&it.name).is_some());
        for service in services {
            let id = PlaceId::service(&service.name);
            // A library that sends and serves nothing is no part of the picture.
            let runs = graph.service_named(&service.name).is_some() || service.routes + service.listeners > 0;
            let is_wanted = if chosen.is_some() { is_chosen(&service.name) } else { runs || !has_services };
            if is_wanted || places.contains_key(&id) {
                places.insert(id, Place::of(service));
            }
        }
        Ok(ServiceMap::new(places.into_values().collect(), links.0.into_values().collect()))
    }
}

#[derive(Default)]
struct Links(BTreeMap<(PlaceId, PlaceId), Link>);

impl Links {
    fn between(&mut self, from: PlaceId, to: PlaceId) -> &mut Link {
        self.0.entry((from.clone(), to.clone())).or_insert_with(|| Link::new(from, to))
    }

    /// Around one service, only the far side of a topic is of interest: not who else sends it, or who else hears it.
    fn add_topic(&mut self, graph: &Graph, topic: &Topic, is_chosen: &impl Fn(&str) -> bool) -> Result<()> {
        let id = PlaceId { kind: Kind::Topic, name: topic.name.to_owned() };
        let sends = topic.sent.iter().any(|it| is_chosen(it.source(graph)));
        let hears = topic.listeners.iter().any(|it| is_chosen(graph.owner(it.holder().entry())));
        for message in topic.sent.iter().filter(|it| hears || is_chosen(it.source(graph))) {
            self.between(PlaceId::service(message.source(graph)), id.clone()).calls.push(Call::new(graph, message)?);
        }
        for route in &topic.listeners {
            let owner = graph.owner(route.holder().entry());
            if sends || is_chosen(owner) {
                let listeners = End::of_handlers(route, &handlers(graph, route)?);
                self.between(id.clone(), PlaceId::service(owner)).listeners.extend(listeners);
            }
        }
        Ok(())
    }
}

fn target(graph: &Graph, request: &Connection) -> PlaceId {
    let named = request.destination(graph);
    let service = if request.route.file().is_some() { named } else { named.and_then(|it| graph.service_named(it)) };
    let (kind, name) = match (service, request.standing) {
        (Some(service), _) => (Kind::Service, service),
        (None, Standing::External) => (Kind::External, named.unwrap_or("outside the tree")),
        (None, Standing::Broken) => (Kind::Missing, named.unwrap_or("no route")),
        (None, _) => (Kind::Unknown, named.filter(|host| !host.contains('{')).unwrap_or("unknown target")),
    };
    PlaceId { kind, name: name.to_owned() }
}

/// An event stays in its process, so it is shown only where it joins two modules on the map, or is broken.
fn is_internal(graph: &Graph, topic: &Topic) -> bool {
    let stays = |event: &&Connection| {
        let is_beside = |route: &&Stored<Node>| graph.owner(route.holder().entry()) == event.source(graph);
        event.standing != Standing::Broken && topic.listeners.iter().all(is_beside)
    };
    topic.framework == "spring_event" && topic.sent.iter().all(stays)
}
