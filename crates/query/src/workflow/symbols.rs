//! What the subject declares, with what other code leans on first.

use std::cmp::Reverse;

use seamline_model::{Modifiers, Node};
use seamline_store::Stored;

use super::callers::Callers;
use super::evidence::{Evidence, Provenance};
use crate::excerpt::{Excerpt, lines_of};
use crate::graph::{Graph, enclosing, is_callable, is_type, own_role, parent, simple_name};
use crate::spelling::count;
use crate::text::joined;

pub(crate) const SECTION: &str = "symbols";

/// Generated members are listed only where they are used, and those of anonymous classes never.
pub(crate) fn rows(symbols: &[Stored<Node>], callers: &Callers) -> Vec<Evidence> {
    let users = |symbol: &Node| callers.counts.get(&symbol.id).copied().unwrap_or(0);
    let is_listed = |symbol: &&Stored<Node>| {
        let is_generated = symbol.symbol().is_some_and(|it| it.modifiers.contains(Modifiers::SYNTHETIC));
        let is_anonymous = enclosing(symbol).any(|around| simple_name(&around).starts_with("<anon"));
        symbols.len() == 1 || users(symbol) > 0 || !(is_generated || is_anonymous)
    };
    let mut listed: Vec<_> = symbols.iter().filter(is_listed).collect();
    listed.sort_by_key(|symbol| {
        let is_entry = symbol.symbol().is_some_and(|it| it.entry_point.is_some());
        (parent(symbol).is_some(), Reverse(users(symbol)), !is_entry, !is_callable(symbol))
    });
    listed
        .into_iter()
        .map(|it| Evidence::of_node(SECTION, it, Provenance::Declaration, reason(it, users(it))))
        .collect()
}

fn reason(node: &Stored<Node>, users: usize) -> String {
    let Some(symbol) = node.symbol() else { return String::new() };
    let facts = match own_role(node).filter(|_| is_type(node)) {
        Some(seamline_model::Role::Other) => Vec::new(),
        Some(role) => vec![role.to_string()],
        None => {
            let used = (users > 0).then(|| count(users, if is_callable(node) { "caller" } else { "user" }));
            symbol.entry_point.map(|it| it.to_string()).into_iter().chain(used).collect()
        }
    };
    if facts.is_empty() { symbol.kind.to_string() } else { joined(facts, ", ") }
}

/// Gives each member among the rows its source. A type's is that of its members.
pub(crate) fn add_source<'r>(graph: &Graph, rows: impl Iterator<Item = &'r mut Evidence>) {
    let mut last: Option<(String, Option<String>)> = None;
    for row in rows {
        let Some((node, file)) = row.node.as_ref().filter(|it| !is_type(it)).and_then(|it| Some((it, it.file()?)))
        else {
            continue;
        };
        last.take_if(|(path, _)| *path != file.path);
        let (_, text) = last.get_or_insert_with(|| (file.path.clone(), graph.source(file)));
        row.source = text.as_deref().map(|text| Excerpt::new(lines_of(text, node.extent)));
    }
}
