//! What the usage log keeps of a trace.

use super::options::Options;
use super::tree::{Cut, Stop, Tree};
use crate::edge_key::direction_name;
use crate::facts::{Reach, Walk};
use crate::failure::Result;
use crate::graph::Graph;
use crate::seam_rows::handlers;

pub(super) fn of(graph: &Graph, options: &Options, tree: &Tree) -> Result<Walk> {
    let items: Vec<_> = tree.preorder().into_iter().map(|at| &tree.items[at]).collect();
    let mut boundaries = Vec::new();
    for item in items.iter().filter(|item| item.stop == Some(Stop::ServiceBoundary)).take(Reach::MOST_IDS) {
        let handlers = if item.node().symbol().is_none() { handlers(graph, item.node())? } else { Vec::new() };
        boundaries.extend([item.node()].into_iter().chain(handlers.first()).map(|node| node.id.to_string()));
    }
    Ok(Walk::Trace(Reach {
        seeds: tree.roots.iter().take(Reach::MOST_IDS).map(|&at| tree.items[at].node().id.to_string()).collect(),
        direction: if let [only] = options.directions() { direction_name(*only) } else { "both" }.to_owned(),
        depth_asked: options.request.max_depth,
        depth_reached: items.iter().map(|item| item.depth).max().unwrap_or(0),
        nodes: items.len(),
        pruned_by_role: tree.stats.nodes_pruned_role,
        pruned_by_fan_out: tree.stats.nodes_pruned_fan_out,
        collapsed: tree.stats.edges_collapsed_trivial,
        hit_depth: items.iter().any(|item| item.cuts.0.contains_key(&Cut::MaxDepth)),
        hit_budget: tree.stats.budget_hit,
        boundaries,
    }))
}
