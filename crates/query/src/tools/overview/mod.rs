//! `overview`: an estate's services, the links between them, and how much of it the index knows.

mod rows;

use std::collections::BTreeMap;

use seamline_model::{Node, Role};
use seamline_store::{Select, Stored};
use serde_json::json;
use strum::VariantArray;

pub(crate) use self::rows::Service;
use self::rows::{Coverage, Estate, Exchange, Inbound};
use crate::connection::{Connection, Standing, route_of};
use crate::failure::{Failure, Result};
use crate::gaps;
use crate::graph::{Graph, is_test, is_type};
use crate::host::Context;
use crate::notes::{Hint, Notes};
use crate::row::non_empty;
use crate::seam_rows::{
    BrokenSeam, LinkRow, Tally, Topic, distinct, gap_rows, handlers, in_member, in_production, short_name, topics,
};
use crate::spelling::{did_you_mean, quoted};
use crate::text::joined;
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Overview {
        /// Only this service, with its routes and outbound calls.
        service: Option<String>,
    }
}

impl Tool for Overview {
    const NAME: &str = "overview";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Start here in a strange codebase: its services, who calls whom over HTTP and topics, \
        broken seams, and the index's coverage.";
    const COMMANDS: &[Command] = &[Command {
        name: "overview",
        about: "Show the services and the links between them",
        operands: &["service"],
        presets: &[],
    }];

    type Reply = Estate;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Estate> {
        let graph = context.graph()?;
        let mut connections = in_production(graph)?;
        let mut services = services(graph, &connections)?;
        let asked = self.service.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let chosen = asked.map(|name| choose_service(graph, &services, name)).transpose()?;
        let is_chosen = |name: &str| chosen.as_deref().is_none_or(|chosen| chosen == name);
        services.retain(|service| is_chosen(&service.name));

        let routes = keep_concerning(graph, &mut connections, &is_chosen)?;
        notes.gaps.extend(gap_rows(gaps::of_estate(graph, &connections, chosen.as_deref())?));
        let own: Vec<_> = connections.iter().copied().filter(|it| is_chosen(it.source(graph))).collect();

        let mut exchanges = exchanges(graph)?;
        exchanges.retain(|exchange| exchange.from.iter().chain(&exchange.to).any(|name| is_chosen(name)));
        let broken = BrokenSeam::among(graph, &connections)?;
        let mut estate = Estate::new(services, exchanges, broken, coverage(graph, &own)?);
        if chosen.is_some() {
            estate.routes = Some(routes.iter().map(|it| inbound(graph, it, &connections)).collect::<Result<_>>()?);
            let line = |it: &&Connection| Ok(format!("{}{}", LinkRow::new(graph, it)?.phrase, in_member(&it.sender)));
            estate.outbound = Some(own.iter().map(line).collect::<Result<_>>()?);
        } else if let Some(busiest) = estate.services.iter().max_by_key(|service| service.weight()) {
            let args = json!({ "service": busiest.name });
            notes.hint(Hint::call("one service", Self::NAME, args, "its routes and outbound calls"));
        }
        Ok(estate)
    }
}

/// Keeps the connections from or to the chosen services, and gives those services' routes. A request whose target is
/// unknown may be to them, wherever it starts.
pub(crate) fn keep_concerning<'g>(
    graph: &'g Graph,
    connections: &mut Vec<&Connection>,
    is_chosen: &impl Fn(&str) -> bool,
) -> Result<Vec<&'g Stored<Node>>> {
    let routes: Vec<_> = production_routes(graph)?.filter(|it| is_chosen(graph.owner(it.holder().entry()))).collect();
    connections.retain(|it| {
        is_chosen(it.source(graph))
            || it.destination(graph).is_some_and(is_chosen)
            || (it.standing == Standing::Unknown && routes.iter().any(|route| it.could_reach(graph, route)))
    });
    Ok(routes)
}

pub(crate) fn choose_service(graph: &Graph, services: &[Service], asked: &str) -> Result<String> {
    let names = || services.iter().map(|service| service.name.as_str());
    names().find(|name| *name == asked).or_else(|| graph.service_named(asked)).map(str::to_owned).ok_or_else(|| {
        let nearest = did_you_mean(asked, names());
        Failure::new(format!("No service is named {}.{nearest} Leave `service` out to list them.", quoted(asked)))
    })
}

fn production_routes<'g>(graph: &'g Graph) -> Result<impl Iterator<Item = &'g Stored<Node>>> {
    Ok(graph.routes()?.iter().filter(|route| !is_test(route)))
}

/// Sorted by name. Code that belongs to no service stands under its module's path.
pub(crate) fn services(graph: &Graph, connections: &[&Connection]) -> Result<Vec<Service>> {
    fn entry<'s>(services: &'s mut BTreeMap<String, Service>, name: &str) -> &'s mut Service {
        services.entry(name.to_owned()).or_insert_with(|| Service { name: name.to_owned(), ..Service::default() })
    }
    let mut services = BTreeMap::new();
    for module in &graph.layout().modules {
        let Some(name) = &module.service else { continue };
        let service = entry(&mut services, name);
        // Modules are sorted, so the first is the outermost.
        service.folder.get_or_insert_with(|| module.path.to_string());
        let aliases =
            service.aliases.iter().map(String::as_str).chain(module.service_aliases.iter().map(AsRef::as_ref));
        service.aliases = distinct(aliases.filter(|alias| alias != name));
    }
    for file in graph.files()?.iter().filter(|file| gaps::is_code(file.language) && !file.is_test) {
        entry(&mut services, graph.owner(file)).files += 1;
    }
    for &role in Role::VARIANTS.iter().filter(|role| **role != Role::Other) {
        for ty in graph.nodes(Select::Role(role))?.iter().filter(|node| is_type(node) && !is_test(node)) {
            *entry(&mut services, graph.owner(ty.holder().entry())).roles.entry(role).or_default() += 1;
        }
    }
    for node in production_routes(graph)? {
        let service = entry(&mut services, graph.owner(node.holder().entry()));
        let is_endpoint = route_of(node).is_some_and(|route| route.path.is_some());
        *if is_endpoint { &mut service.routes } else { &mut service.listeners } += 1;
    }
    for connection in connections.iter().filter(|connection| connection.is_http()) {
        let Some(target) = connection.destination(graph) else { continue };
        let service = entry(&mut services, connection.source(graph));
        let targets = match connection.standing {
            Standing::Linked => &mut service.calls,
            Standing::Ambiguous => &mut service.may_call,
            Standing::External if graph.service_named(target).is_none() => &mut service.external,
            Standing::External | Standing::Broken | Standing::Unknown => continue,
        };
        targets.insert(target.to_owned());
    }
    let plain = |service: Service| Service { folder: service.folder.filter(|it| *it != service.name), ..service };
    Ok(services.into_values().map(plain).collect())
}

/// Those between services come first. Spring's own events, such as a context's start, join nothing.
fn exchanges(graph: &Graph) -> Result<Vec<Exchange>> {
    let is_springs =
        |topic: &Topic| topic.sent.is_empty() && topic.name.starts_with("spring_event org.springframework.");
    let exchanges = topics(graph, false)?.into_iter().filter(|topic| !is_springs(topic)).map(|topic| Exchange {
        topic: topic.name.to_owned(),
        from: distinct(topic.sent.iter().map(|connection| connection.source(graph))),
        to: distinct(topic.listeners.iter().map(|route| graph.owner(route.holder().entry()))),
    });
    let mut exchanges: Vec<_> = exchanges.collect();
    exchanges.sort_by_key(|exchange| exchange.from == exchange.to);
    Ok(exchanges)
}

fn inbound(graph: &Graph, route: &Stored<Node>, connections: &[&Connection]) -> Result<Inbound> {
    let linked = connections.iter().filter(|it| it.route.id == route.id && it.standing == Standing::Linked);
    let handlers = non_empty(handlers(graph, route)?);
    Ok(Inbound {
        route: route.fqn.clone(),
        handler: handlers.map(|handlers| joined(handlers.iter().map(short_name), ", ")),
        called_by: non_empty(distinct(linked.map(|connection| connection.source(graph)))),
    })
}

fn coverage(graph: &Graph, connections: &[&Connection]) -> Result<Coverage> {
    let (counts, report) = (graph.counts()?, graph.report()?);
    Ok(Coverage {
        files: counts.files,
        symbols: counts.symbols,
        bound_calls: counts.calls,
        unresolved_calls: counts.unresolved,
        unread_places: counts.gaps + report.problems.len() as u64,
        unindexed_languages: report.unindexed_languages.into_iter().map(|language| language.reason).collect(),
        missing_jars: report.missing_dependencies.len(),
        clients: Tally::of(connections, true),
        producers: Tally::of(connections, false),
    })
}
