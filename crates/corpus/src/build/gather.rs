//! Joins the sources' graphs into one, whose nodes are the projects' own symbols.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_analysis::{self as analysis, Graph, LooseEdge, Schema};
use seamline_model::{EdgeAttrs, EdgeKind, Extent, Match, Modifiers, NodeId, SymbolKind};
use seamline_store::{FileEntry, Layout};
use seamline_workspace::Root;
use strum::VariantArray;

use super::{BuildOptions, Indexed};
use crate::freshness::{self, Files};
use crate::{Error, Repo, Result, Source, Symbol};

const SNIPPET_LINES: usize = 8;
const SNIPPET_COLUMNS: usize = 140;

pub(crate) struct Gathered {
    pub(crate) sources: Vec<(Source, Files)>,
    /// Sorted by name.
    pub(crate) repos: Vec<Repo>,
    /// The graph's nodes, in its order.
    pub(crate) symbols: Vec<Symbol>,
    /// How each symbol's declaration starts.
    pub(crate) snippets: Vec<String>,
    pub(crate) graph: Graph,
}

type Link = (EdgeKind, NodeId, NodeId);

/// What one file adds.
struct Part {
    source: usize,
    repo: Arc<str>,
    symbols: Vec<(Symbol, String)>,
    links: Vec<Link>,
}

impl Gathered {
    pub(super) fn from(roots: &[(String, Root)], options: &BuildOptions) -> Result<Self> {
        let (mut sources, mut parts) = (Vec::new(), Vec::new());
        for (at, (name, root)) in roots.iter().enumerate() {
            (options.progress)(&format!("Reading {name} ({} of {})", at + 1, roots.len()));
            let failed = |cause| Error::Source { path: root.path().to_owned(), cause };
            // Before the index, so that an edit in between makes the corpus stale rather than wrong.
            let mut files = freshness::survey(root);
            let indexed = (options.index)(root).map_err(failed)?;
            let mut entries = indexed.snapshot.files().map_err(|error| failed(error.to_string()))?;
            entries.retain(|entry| options.include_tests || !entry.is_test);
            for entry in &entries {
                files.entry(entry.path.clone()).and_modify(|seen| seen.is_used = true);
            }
            let layout = Some(indexed.snapshot.layout()).filter(|layout| options.per_service && is_estate(layout));
            let repo = |entry: &FileEntry| match layout.and_then(|layout| unit(layout, entry)) {
                Some(unit) if roots.len() > 1 => format!("{name}/{unit}"),
                unit => unit.unwrap_or(name).to_owned(),
            };
            let read = entries.par_iter().map(|entry| Part::read(&indexed, entry, at, repo(entry).into()));
            parts.extend(read.collect::<Result<Vec<_>, _>>().map_err(|error| failed(error.to_string()))?);
            let (root, generation) = (root.path().display().to_string(), indexed.snapshot.generation());
            sources.push((Source { name: name.clone(), root, generation }, files));
        }
        Self::join(sources, parts, options.without_edges)
    }

    fn join(sources: Vec<(Source, Files)>, mut parts: Vec<Part>, without: &[EdgeKind]) -> Result<Self> {
        parts.sort_by(|a, b| a.repo.cmp(&b.repo));
        let (mut repos, mut nodes, mut symbols, mut snippets) =
            (Vec::<Repo>::new(), Vec::new(), Vec::new(), Vec::new());
        let mut by_source: BTreeMap<usize, (FxHashMap<NodeId, u32>, Vec<Link>)> = BTreeMap::new();
        for part in parts {
            let (rows, links) = by_source.entry(part.source).or_default();
            links.extend(part.links);
            if !part.symbols.is_empty() && repos.last().is_none_or(|last| *last.name != *part.repo) {
                let source = sources[part.source].0.name.clone();
                repos.push(Repo { name: part.repo.to_string(), source, n_symbols: 0 });
            }
            for (symbol, snippet) in part.symbols {
                let repo = repos.len() - 1;
                repos[repo].n_symbols += 1;
                rows.insert(symbol.id, nodes.len() as u32);
                nodes.push(analysis::Node { kind: symbol.kind as u8, repo: repo as u32 });
                symbols.push(symbol);
                snippets.push(snippet);
            }
        }
        if symbols.is_empty() {
            return Err(Error::Empty);
        }
        let (mut edges, mut loose) = (Vec::new(), Vec::new());
        for (rows, links) in by_source.into_values() {
            let mut seen = FxHashSet::default();
            for link @ (kind, from, to) in across_seams(&links).filter(|(kind, ..)| !without.contains(kind)) {
                let own = match (rows.get(&from), rows.get(&to)) {
                    (Some(&from), Some(&to)) => {
                        edges.push(analysis::Edge { from, to, kind: kind as u8, weight: 1.0 });
                        None
                    }
                    (from, to) => from.or(to.filter(|_| kind == EdgeKind::Annotates)),
                };
                loose.extend(own.filter(|_| seen.insert(link)).map(|&from| LooseEdge { from, kind: kind as u8 }));
            }
        }
        Ok(Self { sources, repos, symbols, snippets, graph: Graph::new(schema(), nodes, edges, loose)? })
    }
}

impl Part {
    fn read(indexed: &Indexed, entry: &FileEntry, source: usize, repo: Arc<str>) -> seamline_store::Result<Self> {
        let mut part = Self { source, repo, symbols: Vec::new(), links: Vec::new() };
        let Some(file) = indexed.snapshot.file(&entry.path)? else { return Ok(part) };
        let mut nodes: Vec<_> = file.nodes().filter(|node| node.symbol().is_some()).collect();
        nodes.sort_by(|a, b| (a.extent.start_byte, &a.fqn).cmp(&(b.extent.start_byte, &b.fqn)));
        let text = nodes.first().and_then(|_| (indexed.text)(&indexed.snapshot, entry)).unwrap_or_default();
        let lines: Vec<_> = text.lines().collect();
        for (node, declared) in nodes.iter().filter_map(|node| Some((node, node.symbol()?))) {
            let symbol = Symbol {
                id: node.id,
                repo: part.repo.clone(),
                qualified_name: node.fqn.clone(),
                kind: declared.kind,
                role: declared.role,
                file: entry.path.clone(),
                line: node.extent.line,
                is_synthetic: declared.modifiers.contains(Modifiers::SYNTHETIC),
            };
            part.symbols.push((symbol, snippet(&lines, node.extent)));
        }
        let edges = file.edges().filter_map(|edge| match &edge.attrs {
            // A call of a method that a type inherits from a library is a use of that type.
            EdgeAttrs::Call(call) => Some((edge.kind, edge.from, call.receiver_type.unwrap_or(edge.to))),
            EdgeAttrs::Link(link) if link.matched == Some(Match::Ambiguous) => None,
            _ => Some((edge.kind, edge.from, edge.to)),
        });
        part.links.extend(edges);
        Ok(part)
    }
}

pub(super) fn schema() -> Schema {
    Schema {
        node_kinds: SymbolKind::VARIANTS.len() as u8,
        edge_kinds: EdgeKind::VARIANTS.len() as u8,
        containment: EdgeKind::Declares as u8,
        extends: EdgeKind::Extends as u8,
        implements: EdgeKind::Implements as u8,
        overrides: EdgeKind::Overrides as u8,
        type_kinds: SymbolKind::VARIANTS.iter().filter(|kind| kind.is_type()).map(|&kind| kind as u8).collect(),
        // Imports repeat other edges, and a remote call is there only if its other end is in the source too.
        incidental: [EdgeKind::Imports, EdgeKind::HttpCalls, EdgeKind::AsyncCalls].map(|kind| kind as u8).into(),
    }
}

fn is_estate(layout: &Layout) -> bool {
    let mut services = layout.modules.iter().filter_map(|module| module.service.as_ref());
    services.next().is_some_and(|first| services.any(|other| other != first))
}

/// A file's service, or else its module, unless that is the root.
fn unit<'a>(layout: &'a Layout, entry: &'a FileEntry) -> Option<&'a str> {
    layout.service(entry).or(Some(entry.module.as_str()).filter(|module| *module != "."))
}

/// Makes a request or a message run from the member that sends it to the one that handles it.
fn across_seams(links: &[Link]) -> impl Iterator<Item = Link> {
    let is_end = |kind| matches!(kind, EdgeKind::Exposes | EdgeKind::DeclaresClient | EdgeKind::DeclaresProducer);
    let members: FxHashMap<_, _> =
        links.iter().filter(|it| is_end(it.0)).map(|&(_, member, end)| (end, member)).collect();
    links.iter().map(move |&(kind, from, to)| {
        let member = |end| members.get(&end).copied().filter(|_| !is_end(kind)).unwrap_or(end);
        (kind, member(from), member(to))
    })
}

fn snippet(lines: &[&str], extent: Extent) -> String {
    let lines = lines.iter().take(extent.end_line as usize).skip(extent.line.saturating_sub(1) as usize);
    let clipped = lines.take(SNIPPET_LINES).map(|line| line.trim_end().chars().take(SNIPPET_COLUMNS).collect());
    clipped.collect::<Vec<String>>().join("\n").trim_end().to_owned()
}
