//! `find`: an exact listing of one kind of node.

use seamline_model::{Detail, EdgeKind, Node, NodeKind};
use seamline_store::{Direction, Stored};
use serde::Serialize;
use serde_json::json;

use crate::connection::{Connection, Standing};
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::filter::NodeFilter;
use crate::gaps;
use crate::graph::{Graph, is_test, split_package};
use crate::hop::hops;
use crate::host::Context;
use crate::notes::{Hint, Notes, Omitted};
use crate::page::{Limit, Page, Window};
use crate::reply::Body;
use crate::row::{NodeRef, row};
use crate::spelling::{clip, count};
use crate::text::{Names, Text, heading};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Find {
        /// The kind of node to list.
        kind: NodeKind,
        /// Exact tests that must all pass; {} lists all. Keys must fit the kind. No wildcards.
        filter: NodeFilter,
        /// Default 25.
        limit: Option<Limit>,
        /// Rows to skip.
        offset: Option<usize>,
        /// Also list test code.
        include_tests: bool,
    }
}

#[derive(Serialize)]
pub(super) struct Listing {
    #[serde(skip)]
    kind: NodeKind,
    #[serde(flatten)]
    page: Page<Found>,
}

row! {
    struct Found {
        #[serde(flatten)]
        node: NodeRef,
        /// The handler of a route, or the member that declares a client or a producer.
        member_fqn: Option<String>,
        #[serde(skip)]
        member: Option<Stored<Node>>,
    }
}

impl Tool for Find {
    const NAME: &str = "find";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "List symbols, routes (HTTP endpoints and listeners), clients (outbound HTTP) or \
        producers (outbound messages) by exact attributes. Roles: CONTROLLER, SERVICE, REPOSITORY, COMPONENT, CONFIG, \
        ENTITY, CLIENT, MAPPER, DTO, OTHER.";
    const COMMANDS: &[Command] =
        &[Command { name: "find", about: "List nodes by their attributes", operands: &["kind"], presets: &[] }];

    type Reply = Listing;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Listing> {
        let listed = matching(context, self.kind, &self.filter, self.include_tests, notes)?;
        let graph = context.graph()?;
        let window = Window::new(self.offset, self.limit, 25);
        let page = window.page(&listed, listed.len(), |node| found(graph, node))?;
        self.hint(&page, notes);
        Ok(Listing { kind: self.kind, page })
    }
}

/// Every node of a kind that passes the filter. Notes what could add to them.
pub(crate) fn matching(
    context: &Context,
    kind: NodeKind,
    filter: &NodeFilter,
    include_tests: bool,
    notes: &mut Notes,
) -> Result<Vec<Stored<Node>>> {
    filter.refuse_misfits(kind)?;
    filter.refuse_wildcards()?;
    let graph = context.graph()?;
    filter.advise_on_values(graph, notes);

    let mut listed = Vec::new();
    for entry in graph.files_with(filter.selection(kind))?.iter().filter(|file| filter.admits_file(graph, file)) {
        let Some(file) = graph.file(&entry.path)? else { continue };
        listed.extend(file.nodes().filter(|node| node.id.kind() == kind && filter.admits(graph, node)));
    }
    if !include_tests {
        notes.omit_tests(listed.extract_if(.., |node| is_test(node)).count());
    }
    // The rest stay in the order of their files, which keeps a controller's routes together.
    if kind == NodeKind::Symbol {
        listed.sort_by(|a, b| a.fqn.cmp(&b.fqn));
    }

    let doubts = gaps::of_listing(graph, kind, filter.annotation.as_deref())?;
    let is_in_reach = |doubt: &gaps::Doubt| {
        doubt.could_add(|file| filter.admits_file(graph, file))
            && filter.fqn_prefix.as_deref().is_none_or(|prefix| doubt.could_declare_under(prefix))
    };
    notes.doubt(doubts.into_iter().filter(is_in_reach), include_tests);
    if filter.tests_targets() {
        let is_open = |it: &&Connection| {
            it.standing == Standing::Unknown
                && it.sender.id.kind() == kind
                && filter.admits_file(graph, it.sender.holder().entry())
                && filter.could_admit(graph, it)
                && listed.iter().all(|node| node.id != it.sender.id)
        };
        notes.doubt(graph.connections()?.iter().filter(is_open).map(gaps::Doubt::unsure), include_tests);
    }
    Ok(listed)
}

fn found(graph: &Graph, node: &Stored<Node>) -> Result<Found> {
    let declaring = match node.detail {
        Detail::Symbol(_) => None,
        Detail::Route(_) => Some(EdgeKind::Exposes),
        Detail::Client(_) => Some(EdgeKind::DeclaresClient),
        Detail::Producer(_) => Some(EdgeKind::DeclaresProducer),
    };
    let owners = declaring.map(|kind| hops(graph, &node.clone().into(), Direction::In, EdgeKey::Stored(kind)));
    let member = owners.transpose()?.and_then(|hops| hops.into_iter().next()).map(|hop| hop.other);
    Ok(Found { node: NodeRef::new(graph, node), member_fqn: member.as_ref().map(|member| member.fqn.clone()), member })
}

impl Find {
    fn hint(&self, page: &Page<Found>, notes: &mut Notes) {
        let filter = &self.filter;
        let prefixes = [&filter.fqn_prefix, &filter.path_prefix, &filter.target_service, &filter.target_path_prefix];
        if let (0, Some(prefix)) = (page.total, prefixes.into_iter().find_map(Option::as_deref)) {
            let args = json!({ "identifier": clip(prefix, 300), "hint_kind": self.kind });
            notes.hint(Hint::call("try resolve", "resolve", args, "it also takes the end of a name"));
        } else if page.next_offset().is_some() {
            let reason = "narrow the filter, or pass next_offset as offset";
            notes.hint(Hint::call("page full", Self::NAME, json!({ "kind": self.kind }), reason).advisory());
        } else if let Some(first) = page.rows.first() {
            let (label, direction, kind) = match self.kind {
                NodeKind::Symbol => return,
                NodeKind::Route => ("handler", Direction::In, EdgeKind::Exposes),
                NodeKind::Client => ("HTTP targets", Direction::Out, EdgeKind::HttpCalls),
                NodeKind::Producer => ("async targets", Direction::Out, EdgeKind::AsyncCalls),
            };
            notes.hint(Hint::step(label, first.node.id, direction, EdgeKey::Stored(kind), "for the first row"));
        }
    }
}

impl Body for Listing {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.page.total, self.kind.into())
    }

    fn write(&self, text: &mut Text) {
        let row = |Found { node, member, .. }: &Found| match member {
            Some(member) if self.kind == NodeKind::Route => {
                format!("{} -> {}", text.row(node), split_package(member).1)
            }
            _ => text.row(node),
        };
        let rows: Vec<_> = self.page.rows.iter().map(|found| (heading(&found.node), row(found))).collect();
        text.by_file(rows);
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
