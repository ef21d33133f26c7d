//! The places where tainted data starts, for the names in `sources`.

use rustc_hash::FxHashSet;
use seamline_model::{Detail, EdgeKind, Language, Node, SymbolKind};
use seamline_store::{Direction, Select, Stored};
use seamline_taint::{Source, is_request_read, request_reads};

use super::project::{Program, routes_of};
use super::selection::{Selection, owner_and_name, stands_for};
use crate::connection::route_of;
use crate::failure::Result;
use crate::graph::{Graph, is_callable, is_test, is_type, sender, simple_name};
use crate::lookup::Target;

pub(super) const REQUEST: &str = "request";
const MESSAGE: &str = "message";
pub(super) const CATEGORIES: [&str; 2] = [REQUEST, MESSAGE];

/// An event comes from its own process, so it is only a way for data.
const EVENT: &str = "spring_event";

/// The routes that the categories take in.
pub(super) fn listed_routes<'g>(graph: &'g Graph, origins: &Selection) -> Result<Vec<&'g Stored<Node>>> {
    let is_listed = |node: &&Stored<Node>| {
        let route = route_of(node).filter(|route| route.framework != EVENT);
        let category = route.map(|route| if route.path.is_some() { REQUEST } else { MESSAGE });
        node.file().is_some() && !is_test(node) && category.is_some_and(|it| origins.categories.contains(&it))
    };
    Ok(graph.routes()?.iter().filter(is_listed).collect())
}

/// Each once.
pub(super) fn of(program: &mut Program, origins: &Selection) -> Result<Vec<Source>> {
    let (graph, mut sources) = (program.graph, Vec::new());
    let has_reads = origins.categories.contains(&REQUEST);
    let in_java = |route: &&Stored<Node>| route.holder().entry().language == Language::Java;
    for route in listed_routes(graph, origins)?.into_iter().filter(in_java) {
        sources.extend(handled(graph, route, false, None)?);
    }
    for name in request_reads().filter(|_| has_reads).collect::<std::collections::BTreeSet<_>>() {
        for method in graph.named(name)? {
            if method.file().is_none() && is_request_read(owner_and_name(&method).0, name) {
                sources.extend(results(program, &method.into())?);
            }
        }
    }
    for target in &origins.targets {
        add_named(program, target, !has_reads, &mut sources)?;
    }
    let mut seen = FxHashSet::default();
    sources.retain(|source| match source {
        Source::Route { route, annotated, .. } => {
            seen.insert((route.handler, route.is_factory.then_some(route.byte), annotated.clone()))
        }
        Source::Result { caller, byte, .. } => seen.insert((*caller, Some(*byte), None)),
        Source::Parameters(member) | Source::Field(member) => seen.insert((*member, None, None)),
    });
    Ok(sources)
}

fn handled(graph: &Graph, route: &Stored<Node>, with_requests: bool, annotated: Option<&str>) -> Result<Vec<Source>> {
    let source = |route| Source::Route { route, with_requests, annotated: annotated.map(Into::into) };
    Ok(routes_of(graph, route)?.into_iter().map(source).collect())
}

fn results(program: &mut Program, method: &Target) -> Result<Vec<Source>> {
    let callee = method.node.file().map(|_| method.node.id);
    let is_java = |caller: &Stored<Node>| caller.holder().entry().language == Language::Java;
    let sites = program.call_sites(method)?.into_iter().filter(|(caller, _)| is_java(caller));
    Ok(sites.map(|(caller, byte)| Source::Result { caller: caller.id, byte, callee }).collect())
}

fn add_named(program: &mut Program, target: &Target, with_requests: bool, sources: &mut Vec<Source>) -> Result<()> {
    let (graph, node) = (program.graph, &target.node);
    match &node.detail {
        Detail::Route(_) => sources.extend(handled(graph, node, with_requests, None)?),
        Detail::Symbol(symbol) if symbol.kind == SymbolKind::Annotation => {
            for route in
                graph.routes()?.iter().filter(|it| it.holder().entry().language == Language::Java && !is_test(it))
            {
                sources.extend(handled(graph, route, true, Some(&symbol.name))?);
            }
            for marked in graph.nodes(Select::Annotation(&symbol.name))?.into_iter().filter(|it| !is_test(it)) {
                for member in stands_for(graph, &marked)? {
                    add_member(program, &member.into(), with_requests, sources)?;
                }
            }
        }
        Detail::Symbol(_) if is_type(node) && node.file().is_none() => {
            for method in library_methods(graph, node)? {
                sources.extend(results(program, &method.into())?);
            }
        }
        Detail::Symbol(_) if !is_type(node) => add_member(program, target, with_requests, sources)?,
        _ => {
            let site =
                sender(node).map(|it| Source::Result { caller: it.id, byte: node.extent.start_byte, callee: None });
            sources.extend(site);
            let members = stands_for(graph, node)?;
            // A controller stands for its handlers.
            let has_handlers = members.iter().any(|member| !exposed(member).is_empty());
            for member in members.into_iter().filter(|member| !has_handlers || !exposed(member).is_empty()) {
                add_member(program, &member.into(), with_requests, sources)?;
            }
        }
    }
    Ok(())
}

/// A handler gives what it gets of a request. Any other method gives its parameters and its results.
fn add_member(program: &mut Program, member: &Target, with_requests: bool, sources: &mut Vec<Source>) -> Result<()> {
    let (graph, node) = (program.graph, &member.node);
    let routes = exposed(node);
    for route in &routes {
        sources.extend(handled(graph, route, with_requests, None)?.into_iter().filter(|it| it.member() == node.id));
    }
    if !is_callable(node) {
        sources.push(Source::Field(node.id));
    } else if routes.is_empty() {
        if node.file().is_some() {
            let overriders = program.dispatcher.hierarchy.overriders(node)?.unwrap_or_default();
            let bodies = overriders.iter().filter(|it| !is_test(it)).chain([node]);
            sources.extend(bodies.map(|method| Source::Parameters(method.id)));
        }
        if simple_name(node) != "<init>" || node.file().is_none() {
            sources.extend(results(program, member)?);
        }
    }
    Ok(())
}

fn exposed(handler: &Stored<Node>) -> Vec<Stored<Node>> {
    let edges = handler.holder().edges_of(handler.id, Direction::Out).filter(|edge| edge.kind == EdgeKind::Exposes);
    edges.filter_map(|edge| handler.holder().node(edge.to)).collect()
}

/// Those that the code calls.
fn library_methods(graph: &Graph, ty: &Node) -> Result<Vec<Stored<Node>>> {
    let (mut methods, mut seen) = (Vec::new(), FxHashSet::default());
    for entry in graph.files()?.iter().filter(|it| it.language == Language::Java && !it.is_test) {
        let used = graph.file(&entry.path)?.into_iter().flat_map(|file| file.library_nodes());
        let is_own = |owner: &str| {
            owner == ty.fqn || (is_request_read(owner, "getParameter") && is_request_read(&ty.fqn, "getParameter"))
        };
        methods.extend(used.filter(|it| is_callable(it) && is_own(owner_and_name(it).0) && seen.insert(it.id)));
    }
    Ok(methods)
}
