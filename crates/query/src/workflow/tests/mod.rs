//! The tests that could notice a change to some symbols, and the commands that run them.

mod by_file;
mod candidates;
mod chain;
mod classes;
mod commands;
mod mocks;
mod rank;
mod search;

use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::{FileEntry, Stored};

pub(crate) use self::commands::commands;
use self::search::Found;
use super::evidence::{Evidence, Provenance};
use super::upstream::Upstream;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::Doubt;
use crate::graph::{Graph, is_callable, names_by_file};

/// How many of the nearest members and routes are checked for calls that were not bound.
const MAX_CHECKED: usize = 64;

pub(crate) const SECTION: &str = "tests";

pub(crate) struct Recommendation {
    /// A top-level class that a runner can run, or outside the JVM a file.
    pub(crate) class: Stored<Node>,
    pub(crate) provenance: Provenance,
    pub(crate) reason: String,
}

impl Recommendation {
    pub(crate) fn row(&self) -> Evidence {
        Evidence::of_node(SECTION, &self.class, self.provenance, self.reason.clone())
    }
}

/// The best first. `targets` are types and their members.
pub(crate) fn reaching(graph: &Graph, targets: &[Stored<Node>]) -> Result<(Vec<Recommendation>, Vec<Doubt>)> {
    let (others, targets): (Vec<_>, Vec<_>) = targets.iter().cloned().partition(names_by_file);
    let found = search::from_targets(graph, &targets)?;
    let mut recommendations = rank::recommend(graph, &targets, &found)?;
    let mut doubts = doubts(graph, &found, &recommendations)?;
    let (files, more_doubts) = by_file::reaching(graph, &others)?;
    recommendations.extend(files);
    doubts.extend(more_doubts);
    Ok((recommendations, doubts))
}

/// Where the search was cut, and the test code that was not followed and could add a class.
fn doubts(graph: &Graph, found: &Found, recommended: &[Recommendation]) -> Result<Vec<Doubt>> {
    let is_new_test = |file: &FileEntry| {
        file.is_test && recommended.iter().all(|known| known.class.holder().entry().path != file.path)
    };
    let (upstream, mut doubts) = (Upstream::new(graph), Vec::new());
    let (routes, symbols): (Vec<_>, Vec<_>) = found.visited.iter().partition(|node| node.id.kind() == NodeKind::Route);
    for member in symbols.into_iter().filter(|node| is_callable(node)).take(MAX_CHECKED) {
        doubts.extend(upstream.doubts(member, EdgeKey::CALLS)?);
    }
    for route in routes.into_iter().take(MAX_CHECKED) {
        let is_own = |file: &FileEntry| graph.owner(file) == graph.owner(route.holder().entry());
        let senders = upstream.doubts(route, EdgeKey::Stored(EdgeKind::HttpCalls))?;
        doubts.extend(senders.into_iter().filter(|doubt| doubt.could_add(is_own)));
    }
    doubts.retain(|doubt| doubt.could_add(is_new_test));
    doubts.extend(found.cut.as_ref().map(|chain| {
        let reason = format!("the search for tests stopped here, {} steps from the change", chain.distance);
        Doubt::at(&chain.node, reason)
    }));
    Ok(doubts)
}
