//! The compact text rendering: rows grouped by file, under names that can be passed back as ids.

use std::cell::RefCell;
use std::fmt::{Display, Write};
use std::hash::Hash;

use rustc_hash::FxHashMap;
use seamline_model::{Detail, Modifiers, Node, NodeId, Role, SymbolKind};
use seamline_store::Stored;

use crate::connection::is_placeholder;
use crate::graph::{Graph, enclosing, is_test, is_type, names_by_file, sender, simple_name, split_package};
use crate::lookup::ends_with_name;
use crate::notes::GapRow;
use crate::route_path::template;
use crate::row::NodeRef;

type Nodes = Vec<Stored<Node>>;

/// Gives each node its shortest name, and adds its id where that name would not lead back to it.
pub(crate) struct Names<'a> {
    graph: Option<&'a Graph<'a>>,
    /// For each top-level type, the symbols of its simple name, if they could be read.
    namesakes: RefCell<FxHashMap<NodeId, Option<Nodes>>>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(graph: Option<&'a Graph<'a>>) -> Self {
        Self { graph, namesakes: RefCell::default() }
    }

    pub(crate) fn of(&self, node: &Stored<Node>) -> String {
        let name = split_package(node).1;
        if self.is_unique(node) { name.to_owned() } else { format!("{name} {}", node.id) }
    }

    fn is_unique(&self, node: &Stored<Node>) -> bool {
        let Some(graph) = self.graph else { return false };
        match &node.detail {
            _ if node.file().is_none() => true,
            Detail::Symbol(symbol) if names_by_file(node) => {
                let (mut namesakes, name) = (self.namesakes.borrow_mut(), split_package(node).1);
                let namesakes = namesakes.entry(node.id).or_insert_with(|| graph.named(&symbol.name).ok());
                let is_rival = |it: &Stored<Node>| it.id != node.id && it.file().is_some() && it.fqn.ends_with(name);
                namesakes.as_ref().is_some_and(|all| !all.iter().any(is_rival))
            }
            Detail::Symbol(_) => enclosing(node).last().is_some_and(|top| {
                let mut namesakes = self.namesakes.borrow_mut();
                let namesakes = namesakes.entry(top.id).or_insert_with(|| graph.named(simple_name(&top)).ok());
                let rivals =
                    namesakes.iter().flatten().filter(|it| it.id != top.id && is_type(it) && it.file().is_some());
                let name = split_package(node).1;
                let is_shared = rivals
                    .flat_map(|it| it.holder().nodes())
                    .any(|it| it.id != node.id && ends_with_name(&it.fqn, name));
                namesakes.is_some() && !is_shared
            }),
            Detail::Route(_) => {
                let name = template(&node.fqn);
                graph.routes().is_ok_and(|routes| routes.iter().all(|it| it.id == node.id || template(&it.fqn) != name))
            }
            Detail::Client(_) | Detail::Producer(_) => false,
        }
    }
}

pub(crate) struct Text<'a> {
    out: String,
    pub(crate) names: &'a Names<'a>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(names: &'a Names<'a>) -> Self {
        Self { out: String::new(), names }
    }

    pub(crate) fn finish(mut self) -> String {
        self.out.truncate(self.out.trim_end().len());
        self.out
    }

    /// Control characters in a repository's text must not reach a terminal, or start a line of their own.
    pub(crate) fn line(&mut self, line: impl Display) {
        let line = line.to_string();
        let printable = line.trim_end().chars().map(|c| if c.is_control() && c != '\t' { ' ' } else { c });
        self.out.extend(printable.chain(['\n']));
    }

    pub(crate) fn lines(&mut self, lines: impl IntoIterator<Item: Display>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// Writes each file's path once, and its rows under it.
    pub(crate) fn by_file<'f, R: Display>(&mut self, rows: impl IntoIterator<Item = (&'f str, R)>) {
        for (file, rows) in group(rows) {
            self.line(file);
            self.lines(rows.iter().map(|row| format!("  {row}")));
        }
    }

    pub(crate) fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n NodeRef>) {
        let rows: Vec<_> = nodes.into_iter().map(|node| (heading(node), self.row(node))).collect();
        self.by_file(rows);
    }

    pub(crate) fn near_matches(&mut self, nodes: &[NodeRef]) {
        if !nodes.is_empty() {
            self.line("near matches:");
            self.nodes(nodes);
        }
    }

    /// `12 Order#total()`, with the tags that tell something.
    pub(crate) fn row(&self, node: &Stored<Node>) -> String {
        let mut row = node.file().map(|_| format!("{} ", node.extent.line)).unwrap_or_default() + &self.names.of(node);
        let tags = tags(node);
        if !tags.is_empty() {
            let _ = write!(row, " ({})", tags.join(", "));
        }
        if let Some(member) = sender(node) {
            let _ = write!(row, " in {}", split_package(&member).1);
        }
        row
    }

    pub(crate) fn gaps(&mut self, gaps: &[GapRow]) {
        let places = group(gaps.iter().map(|gap| ((gap.file.as_str(), gap.reason.as_str()), gap.line)));
        self.by_file(
            places.into_iter().map(|((file, reason), lines)| (file, format!("{} {reason}", joined(lines, ",")))),
        );
    }
}

pub(crate) const LIBRARY: &str = "(library)";

/// The line above a node's row.
pub(crate) fn heading(node: &Stored<Node>) -> &str {
    node.file().map_or(if is_placeholder(node) { "(no route)" } else { LIBRARY }, |file| &file.path)
}

/// What neither a node's name nor its path shows.
fn tags(node: &Stored<Node>) -> Vec<String> {
    let mut tags = Vec::new();
    match &node.detail {
        Detail::Symbol(_) if node.file().is_none() => {}
        Detail::Symbol(symbol) => {
            if symbol.kind.is_type() && symbol.kind != SymbolKind::Class {
                tags.push(symbol.kind.to_string());
            }
            if symbol.kind.is_type() && symbol.role != Role::Other {
                tags.push(symbol.role.to_string());
            }
            tags.extend(symbol.entry_point.map(|entry_point| entry_point.to_string()));
            tags.extend(symbol.modifiers.contains(Modifiers::SYNTHETIC).then(|| "generated".to_owned()));
        }
        Detail::Route(_) => {}
        Detail::Client(client) => tags.push(client.client_kind.to_string()),
        Detail::Producer(producer) => tags.push(producer.producer_kind.to_string()),
    }
    if is_test(node) && !tags.iter().any(|tag| tag == "test") {
        tags.push("test".to_owned());
    }
    tags
}

/// Gathers the values of each key, with keys in the order in which they first appear.
pub(crate) fn group<K: Copy + Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for (key, value) in pairs {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}

pub(crate) fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
