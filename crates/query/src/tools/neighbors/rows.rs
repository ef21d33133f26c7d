//! The reply of `neighbors`, and its text.

use std::fmt::Write;

use seamline_model::{EdgeKind, EntryPoint, Match, Node, NodeId, Role, UnresolvedSite};
use seamline_store::Stored;
use serde::Serialize;

use super::{Neighbors, Reached, Step};
use crate::connection::{self, is_placeholder};
use crate::edge_key::{EdgeKey, direction_name};
use crate::failure::Result;
use crate::graph::{Graph, sender, split_package};
use crate::hop::{Hop, Via};
use crate::lookup::Target;
use crate::notes::Omitted;
use crate::page::{Page, Window};
use crate::reply::Body;
use crate::row::{EdgeAttributes, NodeRef, SITE_KIND, Shown, SiteAttributes, row, site_id};
use crate::spelling::count;
use crate::text::{LIBRARY, Names, Text, group, heading, joined};

/// The most call lines in one row of the text.
const SHOWN_LINES: usize = 30;

row! {
    pub(crate) struct Neighborhood {
        #[serde(skip)]
        origins: Vec<Target>,
        #[serde(skip)]
        is_inward: bool,
        /// The distinct nodes that all the rows lead to.
        #[serde(skip)]
        reached: usize,
        /// The calls that all the rows stand for.
        #[serde(skip)]
        calls: usize,
        requested_edge_types: Vec<EdgeKey>,
        /// That of a single origin whose callers are asked for.
        entry_point: Option<EntryPoint>,
        #[serde(flatten)]
        page: Page<Row>,
    }
}

#[derive(Serialize)]
struct Row {
    #[serde(skip)]
    origin: usize,
    origin_id: Shown<NodeId>,
    edge_type: EdgeKey,
    direction: &'static str,
    #[serde(flatten)]
    end: RowEnd,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RowEnd {
    Node { other: Box<NodeRef>, attrs: Box<HopAttributes> },
    Unresolved { other: SiteRef, attrs: UnresolvedAttributes },
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum RowKind {
    Resolved,
    Dispatch,
    UnresolvedCallSite,
}

row! {
    struct HopAttributes {
        #[serde(skip)]
        hop: Hop,
        #[serde(skip)]
        receiver: Option<Stored<Node>>,
        row_kind: RowKind,
        #[serde(flatten)]
        edge: EdgeAttributes,
        /// Why a link ends at no route.
        problem: Option<String>,
        callee_declaring_role: Option<Role>,
        call_site_count: Option<usize>,
        call_site_lines: Option<Vec<u32>>,
        via_id: Option<Shown<NodeId>>,
    }
}

#[derive(Serialize)]
struct SiteRef {
    id: String,
    kind: &'static str,
    file: String,
    line: u32,
}

#[derive(Serialize)]
struct UnresolvedAttributes {
    row_kind: RowKind,
    unresolved_call_site_id: String,
    call_site_line: u32,
    call_site_byte: u32,
    #[serde(flatten)]
    site: SiteAttributes,
}

impl Neighborhood {
    pub(super) fn new(
        request: &Neighbors,
        graph: &Graph,
        origins: Vec<Target>,
        steps: Vec<Step>,
        window: Window,
    ) -> Result<Self> {
        let is_inward = request.is_inward();
        let reached = group(steps.iter().filter_map(Step::hop).map(|hop| (identity(hop, is_inward), ()))).len();
        let calls =
            steps.iter().map(|step| if let Reached::Node(_, lines) = &step.end { lines.len().max(1) } else { 0 }).sum();
        let total = steps.len();
        let page = window.page(steps, total, |Step { origin, key, end }| {
            let end = match end {
                Reached::Node(hop, lines) => node_end(graph, hop, lines, is_inward)?,
                Reached::Unresolved(site) => unresolved_end(&site),
            };
            let (origin_id, direction) = (Shown(origins[origin].node.id), direction_name(request.direction));
            Ok(Row { origin, origin_id, edge_type: key, direction, end })
        })?;
        let entry_point = match origins.as_slice() {
            [only] if is_inward && request.edge_types.0.contains(&EdgeKey::CALLS) => {
                only.node.symbol().and_then(|it| it.entry_point)
            }
            _ => None,
        };
        Ok(Self {
            origins,
            is_inward,
            reached,
            calls,
            requested_edge_types: request.edge_types.0.clone(),
            entry_point,
            page,
        })
    }
}

/// One library method that is called on two of the project's types is two callees.
fn identity(hop: &Hop, is_inward: bool) -> (NodeId, Option<NodeId>) {
    (hop.other.id, hop.call().and_then(|call| call.receiver_type).filter(|_| !is_inward))
}

fn node_end(graph: &Graph, hop: Hop, mut lines: Vec<u32>, is_inward: bool) -> Result<RowEnd> {
    let mut other = NodeRef::new(graph, &hop.other);
    let receiver = hop.receiver(graph)?.filter(|_| !is_inward);
    let callee_declaring_role = hop.call().map(|_| hop.callee_role(graph)).transpose()?;
    if receiver.is_some() {
        other.declaring_role = callee_declaring_role;
    }
    let ends_in_project = graph.node_from(hop.edge.holder(), hop.edge.to)?.is_some_and(|node| node.file().is_some());
    let call_site_count = Some(lines.len()).filter(|sites| *sites > 0);
    lines.sort_unstable();
    lines.dedup();
    let attrs = HopAttributes {
        receiver,
        row_kind: if hop.is_dispatch() { RowKind::Dispatch } else { RowKind::Resolved },
        edge: EdgeAttributes::new(graph, &hop.edge, ends_in_project, |bean| bean.fqn.clone())?,
        problem: problem(graph, &hop)?,
        callee_declaring_role,
        call_site_count,
        call_site_lines: call_site_count.map(|_| lines),
        via_id: hop.via.node().map(|node| Shown(node.id)),
        hop,
    };
    Ok(RowEnd::Node { other: Box::new(other), attrs: Box::new(attrs) })
}

fn problem(graph: &Graph, hop: &Hop) -> Result<Option<String>> {
    let Some(sender) = hop.edge.holder().node(hop.edge.from).filter(|_| is_placeholder(&hop.other)) else {
        return Ok(None);
    };
    let connections = connection::of(graph, &sender)?;
    connections.iter().find(|it| it.route.id == hop.other.id).map_or(Ok(None), |it| it.problem(graph))
}

fn unresolved_end(site: &Stored<UnresolvedSite>) -> RowEnd {
    RowEnd::Unresolved {
        other: SiteRef {
            id: site_id(site),
            kind: SITE_KIND,
            file: site.holder().entry().path.clone(),
            line: site.line,
        },
        attrs: UnresolvedAttributes {
            row_kind: RowKind::UnresolvedCallSite,
            unresolved_call_site_id: site_id(site),
            call_site_line: site.line,
            call_site_byte: site.byte,
            site: SiteAttributes::new(site),
        },
    }
}

impl Body for Neighborhood {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, names: &Names) -> String {
        let origin = match self.origins.as_slice() {
            [only] => only.name(names),
            many => count(many.len(), "node"),
        };
        let (is_inward, total) = (self.is_inward, self.page.total);
        let preposition = if is_inward { "into" } else { "out of" };
        match self.requested_edge_types.as_slice() {
            [EdgeKey::CALLS] => {
                let calls = if self.calls > self.reached { format!(" ({} calls)", self.calls) } else { String::new() };
                format!("{}{calls} of {origin}", count(self.reached, if is_inward { "caller" } else { "callee" }))
            }
            [key] => format!("{} {preposition} {origin}", count(total, &format!("{key} edge"))),
            _ => format!("{} {preposition} {origin}", count(total, "edge")),
        }
    }

    fn write(&self, text: &mut Text) {
        for (origin, rows) in group(self.page.rows.iter().map(|row| (row.origin, row))) {
            let origin = &self.origins[origin];
            if self.origins.len() > 1 {
                text.line(format_args!("# {}", origin.name(text.names)));
            }
            let shows_own_lines = !self.is_inward && rows.iter().any(|row| row.edge_type == EdgeKey::CALLS);
            if let Some(file) = origin.node.file().filter(|_| shows_own_lines) {
                text.line(format_args!("call lines are in {}", file.path));
            }
            for ((key, dispatch), rows) in
                group(rows.into_iter().map(|row| ((row.edge_type, row.dispatch().map(|it| it.id)), row)))
            {
                if let Some(declaration) = dispatch.and(rows[0].dispatch()) {
                    text.line(format_args!("through {}:", text.names.of(declaration)));
                } else if self.requested_edge_types.len() > 1 {
                    text.line(format_args!("{key}:"));
                }
                self.write_section(&rows, text);
            }
        }
        self.page.write_position(text);
    }

    fn shrink_from(&mut self, bytes: usize) -> bool {
        self.page.shrink_from(bytes)
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}

impl Row {
    fn attributes(&self) -> Option<&HopAttributes> {
        if let RowEnd::Node { attrs, .. } = &self.end { Some(attrs) } else { None }
    }

    fn dispatch(&self) -> Option<&Stored<Node>> {
        if let Via::Dispatch(declaration) = &self.attributes()?.hop.via { Some(declaration) } else { None }
    }
}

impl Neighborhood {
    /// Rows that lead to one node share a line. The project comes first, then libraries, then unresolved calls.
    fn write_section(&self, rows: &[&Row], text: &mut Text) {
        let hops = rows.iter().filter_map(|row| row.attributes());
        let mut lines: Vec<_> = group(hops.map(|it| (identity(&it.hop, self.is_inward), it)))
            .into_iter()
            .map(|(_, edges)| {
                (heading(edges[0].receiver.as_ref().unwrap_or(&edges[0].hop.other)), self.line(&edges, text))
            })
            .collect();
        lines.sort_by_key(|(heading, _)| *heading == LIBRARY);
        lines.extend(rows.iter().filter_map(|row| match &row.end {
            RowEnd::Unresolved { attrs, .. } => {
                Some(("(unresolved)", format!("{} at {}", attrs.site.call(), attrs.call_site_line)))
            }
            RowEnd::Node { .. } => None,
        }));
        text.by_file(lines);
    }

    fn line(&self, edges: &[&HopAttributes], text: &Text) -> String {
        let HopAttributes { hop, receiver, edge, problem, .. } = edges[0];
        let mut line = match receiver {
            Some(ty) => {
                let callee = Target { node: hop.other.clone(), receiver: receiver.clone() };
                format!("{} {} (inherited)", ty.extent.line, callee.name(text.names))
            }
            None => text.row(&hop.other),
        };
        let mut places: Vec<_> =
            edges.iter().flat_map(|it| it.call_site_lines.iter().flatten().chain([&it.hop.edge.line])).collect();
        places.sort_unstable();
        places.dedup();
        let is_use = matches!(
            hop.edge.kind,
            EdgeKind::References
                | EdgeKind::ReadsField
                | EdgeKind::WritesField
                | EdgeKind::Constructs
                | EdgeKind::Injects
        );
        if hop.edge.kind == EdgeKind::Calls || (is_use && self.is_inward && places != [&hop.other.extent.line]) {
            let more = places.len().checked_sub(SHOWN_LINES + 1).map(|beyond| format!(" and {} more", beyond + 1));
            let _ = write!(line, " at {}{}", joined(places.iter().take(SHOWN_LINES), ","), more.unwrap_or_default());
        }
        let mut details = Vec::new();
        if let (Via::Middle(middle), None) = (&hop.via, sender(&hop.other)) {
            details.push(format!("via {}", split_package(middle).1));
        }
        details.extend(edges.iter().filter_map(|it| injection_point(&it.edge, &hop.other)));
        let target = edge.target_service.as_ref().filter(|_| is_placeholder(&hop.other));
        details.extend(target.map(|service| format!("to {service}")));
        details.extend(edge.matched.filter(|it| *it != Match::CrossService).map(|it| it.to_string()));
        details.extend(problem.clone());
        details.extend(edge.derivation.clone());
        let is_doubtful = |confidence: &f64| *confidence < 1.0 && hop.other.file().is_some();
        details.extend(edge.confidence.filter(is_doubtful).map(|confidence| format!("confidence {confidence}")));
        details.iter().fold(line, |line, detail| line + "; " + detail)
    }
}

/// `constructor shipper gets Rail`. Beans are not named where they are just the declared type.
fn injection_point(edge: &EdgeAttributes, other: &Node) -> Option<String> {
    let point = format!("{} {}", edge.mechanism?, edge.field_or_param.as_ref()?);
    Some(match edge.beans.as_deref() {
        Some(beans) if beans != std::slice::from_ref(&other.fqn) => format!("{point} gets {}", beans.join(", ")),
        _ => point,
    })
}
