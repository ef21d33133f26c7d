//! The routes, and the links between services, that only one of two commits has.

use std::collections::BTreeMap;

use seamline_model::{Node, NodeId};
use seamline_store::Stored;

use super::Scope;
use crate::connection::{Connection, Standing};
use crate::failure::Result;
use crate::gaps::Doubt;
use crate::graph::{Graph, is_test, sender};
use crate::notes::Notes;
use crate::route_path::template;
use crate::row::{Shown, row};
use crate::seam_rows::handlers;

row! {
    pub(super) struct RouteRow {
        id: Shown<NodeId>,
        pub(super) fqn: String,
        /// The service, or the module where it is in none.
        pub(super) service: String,
        pub(super) file: String,
        pub(super) line: u32,
        handler: Option<String>,
    }
}

row! {
    /// It is placed at the first client or producer that makes the link.
    pub(super) struct LinkRow {
        pub(super) source_service: String,
        pub(super) target_service: Option<String>,
        pub(super) route: String,
        pub(super) status: Standing,
        pub(super) file: String,
        pub(super) line: u32,
        caller: Option<String>,
    }
}

/// What was removed, then what was added.
pub(super) struct Seams {
    pub(super) routes: [Vec<RouteRow>; 2],
    pub(super) links: [Vec<LinkRow>; 2],
}

pub(super) fn compare(old: &Graph, new: &Graph, scope: &Scope, notes: &mut Notes) -> Result<Seams> {
    let (routes, links) = ([routes(old)?, routes(new)?], [links(old)?, links(new)?]);
    let mut seams = Seams { routes: Default::default(), links: Default::default() };
    for (side, graph) in [old, new].into_iter().enumerate() {
        for route in only_in(side, &routes) {
            if scope.shows(&[route.holder().entry()], notes) {
                seams.routes[side].push(route_row(graph, route)?);
            }
        }
        for link in only_in(side, &links) {
            let file = link.sender.holder().entry();
            if link.standing == Standing::Unknown {
                notes.doubt(scope.has_path(file).then(|| Doubt::unsure(link)), scope.include_tests);
            } else if scope.shows(&[file], notes) {
                seams.links[side].push(link_row(graph, link));
            }
        }
    }
    Ok(seams)
}

fn only_in<K: Ord, V>(side: usize, both: &[BTreeMap<K, V>; 2]) -> impl Iterator<Item = &V> {
    both[side].iter().filter(move |(key, _)| !both[1 - side].contains_key(key)).map(|(_, value)| value)
}

/// An address has no position and no variable's name, so that it outlasts edits. Tests have their own.
type RouteKey<'g> = (&'g str, String, bool);

fn routes<'g>(graph: &'g Graph) -> Result<BTreeMap<RouteKey<'g>, &'g Stored<Node>>> {
    let keyed =
        |route: &'g Stored<Node>| Some(((graph.owner(route.file()?), template(&route.fqn), is_test(route)), route));
    Ok(graph.routes()?.iter().rev().filter_map(keyed).collect())
}

type LinkKey<'g> = (&'g str, Option<&'g str>, String, Standing, bool);

fn links<'g>(graph: &'g Graph) -> Result<BTreeMap<LinkKey<'g>, &'g Connection>> {
    let keyed = |link: &'g Connection| {
        let (source, target) = (link.source(graph), link.destination(graph));
        let key = (source, target, template(&link.route.fqn), link.standing, is_test(&link.sender));
        (target != Some(source)).then_some((key, link))
    };
    Ok(graph.connections()?.iter().rev().filter_map(keyed).collect())
}

fn route_row(graph: &Graph, route: &Stored<Node>) -> Result<RouteRow> {
    let file = route.holder().entry();
    Ok(RouteRow {
        id: Shown(route.id),
        fqn: route.fqn.clone(),
        service: graph.owner(file).to_owned(),
        file: file.path.clone(),
        line: route.extent.line,
        handler: handlers(graph, route)?.first().map(|handler| handler.fqn.clone()),
    })
}

fn link_row(graph: &Graph, link: &Connection) -> LinkRow {
    LinkRow {
        source_service: link.source(graph).to_owned(),
        target_service: link.destination(graph).map(str::to_owned),
        route: link.route.fqn.clone(),
        status: link.standing,
        file: link.sender.holder().entry().path.clone(),
        line: link.sender.extent.line,
        caller: sender(&link.sender).map(|member| member.fqn.clone()),
    }
}
