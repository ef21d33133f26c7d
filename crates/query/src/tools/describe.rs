//! `describe`: all that is stored of one node, and how many edges it has.

use seamline_model::{EdgeKind, Node, NodeKind, Role, SymbolKind};
use seamline_store::{Direction, Stored};
use serde::{Serialize, Serializer};

use crate::connection;
use crate::edge_key::EdgeKey;
use crate::excerpt::{Excerpt, lines_of};
use crate::failure::{Failure, Result};
use crate::gaps;
use crate::graph::{Graph, is_type};
use crate::hop::hops;
use crate::host::Context;
use crate::lookup::{Target, Wanted, locate};
use crate::notes::{Hint, Notes, Omitted};
use crate::reply::Body;
use crate::row::{NodeAttributes, NodeRef, SiteAttributes, non_empty, row};
use crate::seam_rows::LinkRow;
use crate::spelling::count;
use crate::text::{Names, Text, heading, joined};
use crate::tool::{Command, Tool, ToolSet};

const LISTED_SITES: usize = 5;
/// `edge_summary` counts them all.
const LISTED_LINKS: usize = 10;

arguments! {
    pub(super) struct Describe {
        /// An id, or any name that `resolve` takes.
        id: Option<String>,
        /// A symbol's name, instead of `id`.
        fqn: Option<String>,
        /// Add its numbered source lines.
        include_source: bool,
        /// Also count edges to test code.
        include_tests: bool,
    }
}

#[derive(Serialize)]
pub(super) struct Description {
    record: Record,
}

row! {
    struct Record {
        #[serde(flatten)]
        node: NodeRef,
        data: Data,
        edge_summary: EdgeSummary,
        /// Where a client or a producer leads.
        links: Option<Vec<LinkRow>>,
        source: Option<Excerpt>,
    }
}

row! {
    struct Data {
        #[serde(flatten)]
        node: NodeRef,
        start_line: Option<u32>,
        start_byte: Option<u32>,
        end_byte: Option<u32>,
        #[serde(flatten)]
        attributes: NodeAttributes,
        unresolved_call_sites_total: Option<usize>,
        unresolved_call_sites: Option<Vec<Site>>,
        unresolved_call_sites_footer: Option<String>,
    }
}

#[derive(Serialize)]
struct Site {
    line: u32,
    #[serde(flatten)]
    attributes: SiteAttributes,
}

/// The number of rows that `neighbors` gives for each key that has any.
struct EdgeSummary(Vec<(EdgeKey, Counts)>);

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
struct Counts {
    #[serde(rename = "in")]
    inward: usize,
    #[serde(rename = "out")]
    outward: usize,
}

impl Serialize for EdgeSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl EdgeSummary {
    fn count(&self, direction: Direction, key: EdgeKey) -> usize {
        let counts = self.0.iter().find(|(known, _)| *known == key).map(|(_, counts)| *counts).unwrap_or_default();
        if matches!(direction, Direction::In) { counts.inward } else { counts.outward }
    }
}

impl Tool for Describe {
    const NAME: &str = "describe";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "One node in full: place, signature, annotations, role, and its edges counted by type \
        and direction. Walk those with `neighbors`.";
    const COMMANDS: &[Command] =
        &[Command { name: "describe", about: "Show one node and count its edges", operands: &["id"], presets: &[] }];

    type Reply = Description;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Description> {
        let (identifier, kind) = match (self.id.as_deref().filter(|id| !id.trim().is_empty()), &self.fqn) {
            (Some(id), _) => (id, None),
            (None, Some(fqn)) => (fqn.as_str(), Some(NodeKind::Symbol)),
            (None, None) => return Err(Failure::new("`describe` needs `id` or `fqn`, such as `Type#method`.")),
        };
        let graph = context.graph()?;
        let target =
            locate(graph, identifier, Wanted { kind, include_tests: self.include_tests, suits: &|_| true }, notes)?;
        let node = &target.node;
        let record = Record {
            node: NodeRef::new(graph, node),
            data: data(graph, node)?,
            edge_summary: self.summarize(graph, &target, notes)?,
            links: non_empty(links(graph, node)?),
            source: self.include_source.then(|| source(graph, node, notes)).flatten(),
        };
        notes.note_entry_point(node);
        hint(&target, &record, notes);
        Ok(Description { record })
    }
}

impl Describe {
    fn summarize(&self, graph: &Graph, target: &Target, notes: &mut Notes) -> Result<EdgeSummary> {
        let mut summary = Vec::new();
        for key in EdgeKey::all().filter(|key| !key.is_composed() || key.ends().0.fits(&target.node)) {
            let mut count = |direction| -> Result<usize> {
                let hops = hops(graph, target, direction, key)?;
                let left_out = hops.iter().filter(|hop| !self.include_tests && hop.leads_to_test()).count();
                notes.omit_tests(if key.is_composed() { 0 } else { left_out });
                // The record itself lists the node's own unresolved calls.
                let doubts = gaps::of_hop(graph, &target.node, direction, key)?;
                notes.doubt(doubts.into_iter().filter(|doubt| !doubt.is_own_call()), self.include_tests);
                Ok(hops.len() - left_out)
            };
            let counts = Counts { inward: count(Direction::In)?, outward: count(Direction::Out)? };
            summary.extend((counts != Counts::default()).then_some((key, counts)));
        }
        Ok(EdgeSummary(summary))
    }
}

fn data(graph: &Graph, node: &Stored<Node>) -> Result<Data> {
    let mut sites: Vec<_> = gaps::own_sites(node).collect();
    sites.sort_by_key(|site| site.byte);
    let listed =
        sites.iter().take(LISTED_SITES).map(|site| Site { line: site.line, attributes: SiteAttributes::new(site) });
    let unlisted = sites.len().saturating_sub(LISTED_SITES);
    let extent = node.file().map(|_| node.extent);
    Ok(Data {
        node: NodeRef::new(graph, node),
        start_line: extent.map(|extent| extent.line),
        start_byte: extent.map(|extent| extent.start_byte),
        end_byte: extent.map(|extent| extent.end_byte),
        attributes: NodeAttributes::new(graph, node)?,
        unresolved_call_sites_total: Some(sites.len()).filter(|total| *total > 0),
        unresolved_call_sites: non_empty(listed.collect()),
        unresolved_call_sites_footer: (unlisted > 0)
            .then(|| format!("{unlisted} more: `neighbors` with include_unresolved lists them")),
    })
}

fn links(graph: &Graph, node: &Stored<Node>) -> Result<Vec<LinkRow>> {
    connection::of(graph, node)?.iter().take(LISTED_LINKS).map(|connection| LinkRow::new(graph, connection)).collect()
}

fn source(graph: &Graph, node: &Stored<Node>, notes: &mut Notes) -> Option<Excerpt> {
    let text = node.file().and_then(|file| graph.source(file));
    if text.is_none() {
        let cause = node.file().map_or("it is not in the tree", |_| "its file has changed since it was indexed");
        notes.advise(format!("No source is shown, because {cause}."));
    }
    text.map(|text| Excerpt::new(lines_of(&text, node.extent)))
}

fn hint(target: &Target, record: &Record, notes: &mut Notes) {
    use Direction::{In, Out};
    use EdgeKey::{OfMembers, OfOverriders, Overriders, Stored};
    use EdgeKind as Kind;

    let (node, summary) = (&target.node, &record.edge_summary);
    let step = |label, direction, key| {
        let rows = summary.count(direction, key);
        (rows > 0).then(|| Hint::step(label, target.identifier(), direction, key, &count(rows, "edge")))
    };
    let steps = |steps: &[(&'static str, Direction, EdgeKey)]| -> Vec<_> {
        steps.iter().filter_map(|&(label, direction, key)| step(label, direction, key)).collect()
    };
    let mut hints = steps(&[
        ("clients via members", Out, OfMembers(Kind::DeclaresClient)),
        ("routes via members", Out, OfMembers(Kind::Exposes)),
        ("producers via members", Out, OfMembers(Kind::DeclaresProducer)),
        ("overriders", Out, Overriders),
        ("clients in overriders", Out, OfOverriders(Kind::DeclaresClient)),
        ("producers in overriders", Out, OfOverriders(Kind::DeclaresProducer)),
        ("routes in overriders", Out, OfOverriders(Kind::Exposes)),
        ("outbound client", Out, Stored(Kind::DeclaresClient)),
        ("outbound producer", Out, Stored(Kind::DeclaresProducer)),
        ("inbound route", Out, Stored(Kind::Exposes)),
        ("declaring method", In, Stored(Kind::Exposes)),
        ("declaring method", In, Stored(Kind::DeclaresClient)),
        ("declaring method", In, Stored(Kind::DeclaresProducer)),
        ("HTTP targets", Out, Stored(Kind::HttpCalls)),
        ("async targets", Out, Stored(Kind::AsyncCalls)),
    ]);
    match node.symbol() {
        Some(symbol) if is_type(node) && hints.is_empty() => {
            hints =
                steps(&[("implementors", In, Stored(Kind::Implements)), ("implements", Out, Stored(Kind::Implements))]);
            let is_service = symbol.kind == SymbolKind::Class && symbol.role == Role::Service;
            hints.extend(step("dependencies", Out, Stored(Kind::Injects)).filter(|_| is_service));
            hints.extend(step("injectors", In, Stored(Kind::Injects)));
        }
        Some(symbol) if !is_type(node) => {
            hints.extend(match summary.count(Out, EdgeKey::CALLS) {
                10.. => step("high fanout", Out, EdgeKey::CALLS).map(Hint::high_fanout),
                calls if calls >= 3 || symbol.role != Role::Other => step("outbound calls", Out, EdgeKey::CALLS),
                _ => None,
            });
            let is_overridden = summary.count(Out, Overriders) > 0;
            hints.extend(step("super declaration", Out, Stored(Kind::Overrides)).filter(|_| !is_overridden));
            if record.data.unresolved_call_sites.is_some() {
                let mut hint = Hint::step("unresolved", node.id, Out, EdgeKey::CALLS, "some calls could not be bound");
                hint.args["include_unresolved"] = true.into();
                hints.push(hint);
            }
        }
        _ => {}
    }
    notes.hints(hints);
}

impl Body for Description {
    fn is_empty(&self) -> bool {
        false
    }

    fn headline(&self, _: &Names) -> String {
        let node = &self.record.node;
        let kind = node.symbol().map_or_else(|| node.id.kind().to_string(), |symbol| symbol.kind.to_string());
        format!("{kind} {} {}", node.fqn, node.id)
    }

    fn write(&self, text: &mut Text) {
        let Record { node, data, edge_summary, links, source } = &self.record;
        let attributes = &data.attributes;
        text.line(match (node.file(), node.extent) {
            (None, _) => heading(node).to_owned(),
            (Some(file), extent) if extent.line == extent.end_line => format!("{}:{}", file.path, extent.line),
            (Some(file), extent) => format!("{}:{}-{}", file.path, extent.line, extent.end_line),
        });
        if source.is_none() || node.is_synthetic() {
            let annotations = attributes.annotations.iter().flatten().map(|name| format!("@{name}"));
            let declaration =
                annotations.chain(attributes.modifiers.iter().flatten().chain(&attributes.signature).cloned());
            let keyword =
                node.symbol().filter(|symbol| symbol.kind.is_type()).map(|it| format!("{} {}", it.kind, it.name));
            text.lines(Some(joined(declaration.chain(keyword), " ")).filter(|line| !line.is_empty()));
        }
        text.lines(Some(facts(node, attributes).join(", ")).filter(|line| !line.is_empty()));
        for (direction, label) in [(Direction::In, "in"), (Direction::Out, "out")] {
            let counts = edge_summary.0.iter().map(|(key, _)| (key, edge_summary.count(direction, *key)));
            let listed = joined(counts.filter(|(_, rows)| *rows > 0).map(|(key, rows)| format!("{key} {rows}")), ", ");
            text.lines((!listed.is_empty()).then(|| format!("{label}: {listed}")));
        }
        for link in links.iter().flatten() {
            let derivation = link.derivation.as_ref().map(|how| format!("; {how}")).unwrap_or_default();
            text.line(format_args!("to {}{derivation}", link.phrase));
        }
        if let Some(sites) = &data.unresolved_call_sites {
            let calls = sites.iter().map(|site| format!("{} at {}", site.attributes.call(), site.line));
            text.line(format_args!(
                "unresolved: {}",
                joined(calls.chain(data.unresolved_call_sites_footer.clone()), ", ")
            ));
        }
        text.lines(source.iter().flat_map(Excerpt::lines));
    }

    fn shrink(&mut self) -> bool {
        self.record.source.as_mut().is_some_and(Excerpt::shrink)
    }

    fn omitted(&self) -> Vec<Omitted> {
        Excerpt::omitted(&self.record.source).into_iter().collect()
    }
}

/// What a node's name, path and declaration do not show.
fn facts(node: &NodeRef, attributes: &NodeAttributes) -> Vec<String> {
    let labelled = |label: &str, value: Option<&str>| value.map(|value| format!("{label} {value}"));
    let role = node.symbol().map(|symbol| symbol.role).filter(|role| *role != Role::Other);
    let module = node.module.as_deref().filter(|module| *module != "." && node.microservice.as_deref() != Some(module));
    let facts = [
        labelled(if is_type(node) { "role" } else { "in a" }, role.map(Into::into)),
        attributes.capabilities.as_ref().map(|capabilities| joined(capabilities, ", ")),
        node.technology().map(str::to_owned),
        labelled("broker", attributes.broker.as_deref()),
        labelled("service", node.microservice.as_deref()),
        labelled("module", module),
        node.is_synthetic().then(|| "generated".to_owned()),
        node.file().filter(|file| file.is_test).map(|_| "test".to_owned()),
        (!attributes.resolved && node.file().is_some()).then(|| "not fully known".to_owned()),
    ];
    facts.into_iter().flatten().collect()
}
