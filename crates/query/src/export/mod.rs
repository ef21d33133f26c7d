//! Writes the whole graph, as JSON lines or as tables.

mod columns;
mod tables;

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use seamline_model::{EdgeKind, Gap, GapKind, Key, Node, NodeId, UnresolvedSite};
use seamline_store::{Stored, StoredFile};
use serde::Serialize;

pub use self::tables::{TableFormat, export_tables};
use crate::Host;
use crate::failure::{Failure, Result};
use crate::graph::Graph;
use crate::row::{EdgeAttributes, NodeAttributes, NodeRef, SITE_KIND, Shown, SiteAttributes, site_id};
use crate::spelling::count;

#[derive(Serialize)]
struct NodeLine {
    #[serde(flatten)]
    node: NodeRef,
    #[serde(flatten)]
    attributes: NodeAttributes,
}

#[derive(Serialize)]
struct EdgeLine {
    edge_type: EdgeKind,
    from: Shown<NodeId>,
    to: Shown<NodeId>,
    #[serde(flatten)]
    attributes: EdgeAttributes,
}

#[derive(Serialize)]
struct SiteLine<'a> {
    id: String,
    kind: &'static str,
    file: &'a str,
    line: u32,
    caller_id: Shown<NodeId>,
    #[serde(flatten)]
    attributes: SiteAttributes,
}

#[derive(Serialize)]
struct GapLine<'a> {
    id: String,
    kind: &'static str,
    gap_kind: GapKind,
    file: &'a str,
    line: u32,
    end_line: u32,
    reason: &'a str,
}

/// Takes the records, all the nodes before any edge.
trait Sink {
    fn node(&mut self, record: &impl Serialize) -> io::Result<()>;

    fn edge(&mut self, record: &impl Serialize) -> io::Result<()>;
}

struct Lines<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Sink for Lines<'_> {
    fn node(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, record)?;
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    fn edge(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.node(record)
    }
}

/// Writes one JSON object a line, and returns the warnings that the lines have no place for.
pub fn export(host: &dyn Host, out: &mut dyn Write) -> Result<Vec<String>, Failure> {
    let warnings = write_to(host, &mut Lines { out, line: Vec::new() })?;
    out.flush()?;
    Ok(warnings)
}

/// Nodes go by file and position, and those of libraries by name; edges by file and line. Only one file's graph is
/// held at a time.
fn write_to(host: &dyn Host, sink: &mut impl Sink) -> Result<Vec<String>> {
    let graph = Graph::new(host, host.view(crate::Need { rebuild: false, words: &[] })?);
    let mut export = Export { graph: &graph, sink, in_project: FxHashMap::default() };
    let files = graph.files()?;
    let stored = || files.iter().filter_map(|entry| graph.file(&entry.path).transpose());
    let mut library = Vec::new();
    for file in stored() {
        let file = file?;
        export.nodes(&file)?;
        for node in file.library_nodes() {
            if export.in_project.insert(node.id, false).is_none() {
                let line = serde_json::to_value(export.node_line(&node)?).map_err(io::Error::from)?;
                library.push(((node.fqn.clone(), node.id), line));
            }
        }
    }
    library.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    for (_, line) in library {
        export.sink.node(&line)?;
    }
    for file in stored() {
        export.edges(&file?)?;
    }
    let stale = graph.view.changed_files.first().map(|first| {
        format!("stale: {} changed since indexing, such as {first}", count(graph.view.changed_files.len(), "file"))
    });
    Ok(graph.view.notice.clone().into_iter().chain(stale).collect())
}

struct Export<'a, S> {
    graph: &'a Graph<'a>,
    sink: &'a mut S,
    /// Has every node that was written.
    in_project: FxHashMap<NodeId, bool>,
}

impl<S: Sink> Export<'_, S> {
    fn node_line(&self, node: &Stored<Node>) -> Result<NodeLine> {
        Ok(NodeLine { node: NodeRef::new(self.graph, node), attributes: NodeAttributes::new(self.graph, node)? })
    }

    fn nodes(&mut self, file: &StoredFile) -> Result<()> {
        let path = &file.entry().path;
        let mut nodes: Vec<_> = file.nodes().collect();
        nodes.sort_by(|a, b| (a.extent.start_byte, &a.fqn, a.id).cmp(&(b.extent.start_byte, &b.fqn, b.id)));
        for node in nodes {
            self.in_project.insert(node.id, true);
            let line = self.node_line(&node)?;
            self.sink.node(&line)?;
        }
        let mut sites: Vec<_> = file.unresolved().collect();
        sites.sort_by_key(|site| (site.byte, site.caller));
        for site in sites {
            self.sink.node(&site_line(path, &site))?;
        }
        let mut gaps: Vec<_> = file.gaps().collect();
        gaps.sort_by_key(|gap| gap.line);
        Ok(gaps.iter().enumerate().try_for_each(|(ordinal, gap)| self.sink.node(&gap_line(path, ordinal, gap)))?)
    }

    fn edges(&mut self, file: &StoredFile) -> Result<()> {
        let mut edges: Vec<_> = file.edges().collect();
        edges.sort_by_cached_key(|edge| (edge.line, edge.kind, edge.from, edge.to));
        for edge in edges {
            // Readers look both ends up among the nodes, so an edge is never written without them.
            let (Some(_), Some(&in_project)) = (self.in_project.get(&edge.from), self.in_project.get(&edge.to)) else {
                continue;
            };
            let attributes = EdgeAttributes::new(self.graph, &edge, in_project, |bean| bean.id.to_string())?;
            self.sink.edge(&EdgeLine {
                edge_type: edge.kind,
                from: Shown(edge.from),
                to: Shown(edge.to),
                attributes,
            })?;
        }
        Ok(())
    }
}

fn site_line<'a>(file: &'a str, site: &UnresolvedSite) -> SiteLine<'a> {
    let attributes = SiteAttributes::new(site);
    SiteLine { id: site_id(site), kind: SITE_KIND, file, line: site.line, caller_id: Shown(site.caller), attributes }
}

fn gap_line<'a>(file: &'a str, ordinal: usize, gap: &'a Gap) -> GapLine<'a> {
    let id = format!("gap:{:016x}:{ordinal}", Key::of(file).0);
    GapLine { id, kind: "gap", gap_kind: gap.kind, file, line: gap.line, end_line: gap.end_line, reason: &gap.reason }
}
