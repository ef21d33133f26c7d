//! The routes whose handlers can run some symbols, and the other services that send to those routes.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;
use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::{Direction, FileEntry, Select, Stored};

use super::callers::label;
use super::evidence::{Evidence, Provenance};
use super::upstream::{Upstream, identity, keys};
use crate::connection::route_of;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::graph::{Graph, is_callable, is_test, is_type, parent};
use crate::hop::hops;
use crate::lookup::Target;
use crate::notes::{GapRow, Notes};
use crate::row::non_empty;
use crate::spelling::count;

pub(crate) const SECTION: &str = "routes";

/// How many members the search for handlers may visit.
const MOST_VISITS: usize = 20_000;

/// A member that leads to a target.
#[derive(Clone)]
struct Visit<'t> {
    member: Target,
    target: &'t Stored<Node>,
    distance: usize,
}

/// The nearest first, and of those the ones that other services send to.
pub(crate) fn reaching(graph: &Graph, targets: &[Stored<Node>], notes: &mut Notes) -> Result<Vec<Evidence>> {
    if graph.files_with(Select::Kind(NodeKind::Route))?.is_empty() {
        return Ok(Vec::new());
    }
    let starts = targets.iter().filter(|target| !is_test(target));
    let mut queue: VecDeque<_> =
        starts.map(|target| Visit { member: target.clone().into(), target, distance: 0 }).collect();
    let mut seen: FxHashSet<_> = targets.iter().map(|target| (target.id, None)).collect();
    let (mut upstream, mut ranked) = (Upstream::new(graph), Vec::new());
    while let Some(visit) = queue.pop_front() {
        for hop in hops(graph, &visit.member, Direction::Out, EdgeKey::Stored(EdgeKind::Exposes))? {
            if seen.insert((hop.other.id, None)) {
                ranked.push((visit.distance, row(graph, &upstream, &hop.other, reason(&visit), notes)?));
            }
        }
        if seen.len() > MOST_VISITS + targets.len() {
            let reason = format!("the search for routes stopped here, after {MOST_VISITS} members");
            let file = visit.member.node.holder().entry().path.clone();
            notes.gaps.push(GapRow { file, line: visit.member.node.extent.line, reason });
            break;
        }
        for member in users(graph, &mut upstream, &visit, notes)? {
            if seen.insert(identity(&member)) && !is_test(&member.node) {
                queue.push_back(Visit { member, distance: visit.distance + 1, ..visit });
            }
        }
    }
    ranked.sort_by_cached_key(|(distance, it)| (*distance, it.called_by.is_none(), it.file.clone(), it.line));
    Ok(ranked.into_iter().map(|(_, row)| row).collect())
}

fn users(graph: &Graph, upstream: &mut Upstream, visit: &Visit, notes: &mut Notes) -> Result<Vec<Target>> {
    let (member, found) = (&visit.member.node, upstream.uses(&visit.member)?);
    let mut users: Vec<_> =
        found.iter().map(|it| Target { node: it.hop.other.clone(), receiver: it.receiver.clone() }).collect();
    for &key in keys(member) {
        notes.doubt(upstream.doubts(member, key)?.into_iter().filter(|it| !it.adds_tests_only()), true);
    }
    if !is_type(member) {
        // A library runs the methods of an anonymous class for the member that makes it.
        users.extend(parent(member).and_then(|ty| parent(&ty)).filter(|around| !is_type(around)).map(Target::from));
    } else if visit.distance == 0 {
        // A handler that takes or returns a type has it in its contract, though it may call none of its methods.
        let references = hops(graph, &visit.member, Direction::In, EdgeKey::Stored(EdgeKind::References))?;
        users.extend(references.into_iter().map(|hop| hop.other).filter(|user| is_callable(user)).map(Target::from));
    }
    Ok(users)
}

fn reason(Visit { member, target, distance }: &Visit) -> String {
    match distance {
        0 => format!("handled by {}", label(&member.node)),
        _ => format!("{} reaches {} in {}", label(&member.node), label(target), count(*distance, "step")),
    }
}

fn row(
    graph: &Graph,
    upstream: &Upstream,
    route: &Stored<Node>,
    reason: String,
    notes: &mut Notes,
) -> Result<Evidence> {
    let is_http = route_of(route).is_some_and(|route| route.path.is_some());
    let key = EdgeKey::Stored(if is_http { EdgeKind::HttpCalls } else { EdgeKind::AsyncCalls });
    let (home, senders) = (route.holder().entry(), hops(graph, &route.clone().into(), Direction::In, key)?);
    let is_elsewhere = |file: &FileEntry| !file.is_test && graph.owner(file) != graph.owner(home);
    notes.doubt(upstream.doubts(route, key)?.into_iter().filter(|it| it.could_add(is_elsewhere)), true);
    let senders = senders.iter().map(|hop| hop.other.holder().entry()).filter(|file| is_elsewhere(file));
    let others: BTreeSet<_> = senders.map(|file| graph.owner(file).to_owned()).collect();
    let mut row = Evidence::of_node(SECTION, route, Provenance::Route, reason);
    row.microservice = graph.layout().service(home).map(str::to_owned);
    row.called_by = non_empty(others.into_iter().collect());
    Ok(row)
}
