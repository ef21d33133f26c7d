//! The text of a trace: a line for each node, indented under its parent.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use seamline_model::{EdgeKind, EntryPoint, Match, Modifiers, Node, NodeKind, Role};
use seamline_store::{Direction, Stored};

use super::options::Way;
use super::shown::Traced;
use super::tree::{Cut, Item, Stop, place, role};
use crate::edge_key::EdgeKey;
use crate::graph::{has_modifier, is_test, split_package};
use crate::row::fraction;
use crate::text::{Names, Text, joined};

/// The most call lines, or names of repeats, in one line.
const LISTED: usize = 6;

struct Outline<'a, 't> {
    traced: &'a Traced,
    text: &'a mut Text<'t>,
    /// A file's path is written once. After that, its name is enough.
    paths: FxHashSet<String>,
}

impl Traced {
    pub(super) fn write_outline(&self, text: &mut Text) {
        let is_plain_to_see = self.is_whole() && self.services.len() <= 2;
        if !self.services.is_empty() && !is_plain_to_see {
            text.line(format_args!("services: {}", self.services.join(", ")));
        }
        let mut outline = Outline { traced: self, text, paths: FxHashSet::default() };
        self.roots().for_each(|root| outline.write(root, 0));
    }

    /// With the service in front, where the step leads into another.
    pub(super) fn label(&self, item: &Item, names: &Names) -> String {
        let unserved = item.step.seam.as_ref().and_then(|seam| seam.dead_end.as_ref()?.0.as_deref());
        let row = &self.rows[&item.node().id];
        let entered = row.microservice.as_deref().or(row.module.as_deref()).filter(|_| item.step.crosses());
        let service = entered.or(unserved).map(|service| format!("[{service}] ")).unwrap_or_default();
        service + &item.target().name(names)
    }
}

impl Outline<'_, '_> {
    fn write(&mut self, at: usize, level: usize) {
        let (traced, names, indent) = (self.traced, self.text.names, "  ".repeat(level));
        let item = &traced.tree.items[at];
        let mut line = format!("{indent}{}{}", self.lead(item), traced.label(item, names));
        let tags = tags(item);
        if !tags.is_empty() {
            let _ = write!(line, " ({})", tags.join(", "));
        }
        let handler = traced.unlisted_handler(at);
        if !traced.has_handler(at) {
            line += &self.place(place(item.target()));
        }
        if !item.step.lines.is_empty() {
            let _ = write!(line, " at {}", some(item.step.lines.iter().map(u32::to_string), ","));
        }
        if let Some(handler) = handler {
            let place = self.place(handler);
            let _ = write!(line, "; handler {}{place}", names.of(handler));
        }
        self.text.line(details(traced, at, names).iter().fold(line, |line, detail| line + "; " + detail));
        let source = traced.sources.get(&item.node().id).into_iter().flat_map(crate::excerpt::Excerpt::lines);
        self.text.lines(source.map(|line| format!("{indent}  | {line}")));
        traced.children(at).for_each(|child| self.write(child, level + 1));
    }

    /// Calls, and the steps that only join them, need no name.
    fn lead(&self, item: &Item) -> String {
        let step = &item.step;
        let arrow = match (self.traced.direction, step.direction) {
            _ if item.parent.is_none() => return String::new(),
            (Way::Both, Direction::In) => "<- ",
            (Way::Both, Direction::Out) => "-> ",
            _ => "",
        };
        let is_plain = step.is_free || matches!(step.key, EdgeKey::CALLS | EdgeKey::Overriders);
        match step.key {
            EdgeKey::Stored(EdgeKind::HttpCalls) => format!("{arrow}HTTP "),
            EdgeKey::Stored(EdgeKind::AsyncCalls) => format!("{arrow}ASYNC "),
            _ if is_plain => arrow.to_owned(),
            key => format!("{arrow}{key} "),
        }
    }

    fn place(&mut self, node: &Stored<Node>) -> String {
        let Some(path) = node.file().map(|file| file.path.as_str()) else { return String::new() };
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_namesake = |known: &String| known != path && known.rsplit('/').next() == Some(name);
        let is_new = self.paths.insert(path.to_owned()) || self.paths.iter().any(is_namesake);
        format!(" {}:{}", if is_new { path } else { name }, node.extent.line)
    }
}

fn some(items: impl Iterator<Item = String>, separator: &str) -> String {
    let items: Vec<_> = items.collect();
    let more = items.len().checked_sub(LISTED + 1).map(|beyond| format!(" and {} more", beyond + 1));
    joined(items.iter().take(LISTED), separator) + &more.unwrap_or_default()
}

fn tags(item: &Item) -> Vec<String> {
    let node = item.node();
    let entry_point = node.symbol().and_then(|it| it.entry_point);
    let is_shown_by_route = |it: &EntryPoint| matches!(it, EntryPoint::Handler | EntryPoint::Listener);
    let tags = [
        role(item.target()).filter(|role| *role == Role::Repository).map(|role| role.to_string()),
        entry_point
            .filter(|it| !is_shown_by_route(it) && item.step.direction == Direction::In)
            .map(|it| it.to_string()),
        (is_test(node) && entry_point != Some(EntryPoint::Test)).then(|| "test".to_owned()),
        matches!(node.id.kind(), NodeKind::Client | NodeKind::Producer).then(|| node.id.kind().to_string()),
    ];
    tags.into_iter().flatten().collect()
}

fn details(traced: &Traced, at: usize, names: &Names) -> Vec<String> {
    let item = &traced.tree.items[at];
    let (step, mut details) = (&item.step, Vec::new());
    if !item.folded.is_empty() {
        details.push(format!("through {}", joined(item.folded.iter().map(|it| it.name(names)), " > ")));
    } else if let Some(via) = &step.via {
        details.push(format!("via {}", split_package(via).1.split('#').next().unwrap_or_default()));
    }
    let dead_end = step.seam.as_ref().and_then(|seam| seam.dead_end.as_ref());
    details.extend(dead_end.map(|(_, problem)| problem.clone()));
    if step.seam.as_ref().is_some_and(|seam| seam.matched == Some(Match::Ambiguous)) {
        details.push("ambiguous".to_owned());
    }
    if step.confidence < 100 && item.node().file().is_some() {
        details.push(format!("confidence {}", fraction(step.confidence)));
    }
    let is_bodiless = has_modifier(item.node(), Modifiers::ABSTRACT) && item.node().file().is_some();
    let is_end = step.direction == Direction::Out && item.children.is_empty() && item.repeats.is_empty();
    if step.is_too_wide {
        details.push("many overriders".to_owned());
    } else if is_bodiless && is_end && role(item.target()) == Some(Role::Other) {
        details.push("abstract".to_owned());
    }
    let repeats = some(traced.repeats(at).map(|it| traced.tree.items[it].target().name(names)), ", ");
    details.extend((!repeats.is_empty()).then(|| format!("also {repeats}")));
    details.extend(remarks(traced, at));
    details
}

/// What is not shown below a node.
pub(super) fn remarks(traced: &Traced, at: usize) -> impl Iterator<Item = String> {
    let cuts = traced.cuts(at).0.into_iter().filter_map(|(cut, count)| {
        let reason = match cut {
            Cut::FanOut => "over the cap",
            Cut::MaxDepth => "deeper",
            Cut::NodeBudget => "unexplored",
            Cut::ReplySize => "cut",
            Cut::Filter => "filtered",
            Cut::IdleMembers => "members that lead nowhere",
            Cut::Tests | Cut::Accessors | Cut::Logging | Cut::Library => return None,
        };
        Some(format!("+{count} {reason}"))
    });
    let stop = traced.tree.items[at].stop.map(|stop| match stop {
        Stop::ServiceBoundary => "boundary",
        Stop::PrunedRole => "pruned",
        Stop::NodeBudget => "unexplored",
    });
    cuts.chain(stop.map(str::to_owned))
}
