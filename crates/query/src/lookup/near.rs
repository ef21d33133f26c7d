//! Suggests nodes for an identifier that names none.

use rustc_hash::FxHashSet;
use seamline_model::{Node, Str};
use seamline_store::Stored;

use super::symbols::Pattern;
use crate::failure::Result;
use crate::graph::{Graph, is_test, is_type, members, parent, simple_name};
use crate::row::NodeRef;
use crate::spelling::{NEAR, likeness, nearest};

const MOST: usize = 5;

pub(crate) fn near_matches(graph: &Graph, identifier: &str) -> Result<Vec<NodeRef>> {
    let nodes = if identifier.contains('/') && !identifier.contains("::") {
        nearest(identifier, graph.routes()?.iter().cloned(), |route| &route.fqn, MOST)
    } else {
        near_symbols(graph, &Pattern::parse(identifier))?
    };
    Ok(nodes.iter().map(|node| NodeRef::new(graph, node)).collect())
}

fn near_symbols(graph: &Graph, pattern: &Pattern) -> Result<Vec<Stored<Node>>> {
    let names = graph.names()?;
    let symbols_like = |typed: &str| -> Result<Vec<Stored<Node>>> {
        let mut symbols = Vec::new();
        for name in nearest(typed, &names, |name: &&Str| name.as_str(), MOST) {
            symbols.extend(graph.named(name)?.into_iter().filter(|node| node.file().is_some()));
        }
        Ok(symbols)
    };
    let owners: Vec<_> = symbols_like(pattern.owner())?.into_iter().filter(|node| is_type(node)).collect();
    let mut pool = symbols_like(&pattern.name)?;
    pool.extend(owners.iter().flat_map(members));
    let mut seen = FxHashSet::default();
    pool.retain(|node| likeness(&pattern.name, simple_name(node)) >= NEAR && seen.insert(node.id));

    let rated = pool.into_iter().map(|node| {
        let of_owner = parent(&node).map_or(0.0, |ty| likeness(pattern.owner(), simple_name(&ty)).powi(2));
        let of_test = if is_test(&node) { -0.3 } else { 0.0 };
        let of_case = if is_type(&node) == pattern.name.starts_with(char::is_uppercase) { 0.1 } else { 0.0 };
        (likeness(&pattern.name, simple_name(&node)) + of_owner + of_test + of_case, node)
    });
    let mut rated: Vec<_> = rated.collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Those far behind the best would only distract from it.
    let least = rated.first().map_or(0.0, |(best, _)| best - 0.25);
    let mut near: Vec<_> = rated.into_iter().filter(|(rating, _)| *rating >= least).map(|(_, node)| node).collect();
    if near.is_empty() {
        near = owners;
    }
    near.truncate(MOST);
    Ok(near)
}
