//! A document's edges, other than calls. They are added to the front end's.

use rustc_hash::FxHashSet;
use seamline_model::{
    Detail, Edge, EdgeKind, EntryPoint, Extent, FileGraph, Modifiers, Node, NodeId, Symbol, SymbolKind,
};

use super::calls::Sites;
use super::{Cover, Located, Symbols};
use crate::facts::{Address, Facts, Library, Reference, Target, Usage};

pub(super) struct Merge<'a> {
    pub(super) cover: &'a Cover<'a>,
    facts: &'a Facts,
    symbols: &'a Symbols,
    /// Whether a file that the document refers to has changed, which may have changed any type in this one.
    pub(super) is_disturbed: bool,
    pub(super) graph: &'a mut FileGraph,
    /// Those that the front end has joined in any way, in both orders.
    joined: FxHashSet<(NodeId, NodeId)>,
    added: FxHashSet<(EdgeKind, NodeId, NodeId)>,
    libraries: FxHashSet<NodeId>,
}

/// What a target is in the tree as it is now.
pub(super) enum Meaning<'a> {
    Project(Located),
    Library(&'a Library),
    /// With the symbols that it could be, if any are known.
    Unknown(&'a [NodeId]),
    /// Something that the graph has no node for.
    Local,
}

impl<'a> Merge<'a> {
    pub(super) fn new(
        cover: &'a Cover<'a>,
        facts: &'a Facts,
        symbols: &'a Symbols,
        is_disturbed: bool,
        graph: &'a mut FileGraph,
    ) -> Self {
        let plain = graph.edges.iter().filter(|edge| edge.kind != EdgeKind::Calls);
        let joined = plain.flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]).collect();
        let libraries = graph.library_nodes.iter().map(|node| node.id).collect();
        Self { cover, facts, symbols, is_disturbed, graph, joined, added: FxHashSet::default(), libraries }
    }

    pub(super) fn run(mut self) {
        let facts = self.facts;
        for (definition, base) in &facts.bases {
            self.inherit(*definition as usize, base);
        }
        let (mut sites, mut owners) = (Sites::new(self.graph, &facts.references), Owners::new(&self.graph.nodes));
        for references in facts.references.chunk_by(|a, b| a.byte == b.byte) {
            let Some(from) = owners.at(references[0].byte) else { continue };
            if !self.call(&mut sites, from, references) {
                for reference in references {
                    self.mention(from, reference);
                }
            }
        }
        sites.finish(self.graph);
    }

    pub(super) fn meaning(&self, target: &'a Target) -> Meaning<'a> {
        match target {
            Target::Project(Address { document, definition }) => {
                let document = self.cover.import.documents.get(*document as usize);
                match document.and_then(|document| self.symbols.of(document)) {
                    Some(all) => {
                        all.get(*definition as usize).copied().flatten().map_or(Meaning::Local, Meaning::Project)
                    }
                    None => Meaning::Unknown(&[]),
                }
            }
            // Another import may define it.
            Target::Library(at) => (self.facts.libraries.get(*at as usize))
                .filter(|library| !self.cover.overlay.is_project_package(&library.package))
                .map_or(Meaning::Unknown(&[]), Meaning::Library),
            Target::Unknown(candidates) => Meaning::Unknown(candidates),
        }
    }

    pub(super) fn library_node(&mut self, library: &Library) -> NodeId {
        let id = NodeId::library(&library.fqn);
        if self.libraries.insert(id) {
            let detail = Detail::Symbol(Symbol::new(library.kind, library.name.clone()));
            self.graph.library_nodes.push(Node { id, fqn: library.fqn.clone(), extent: Extent::default(), detail });
        }
        id
    }

    /// Once for each pair of nodes, and not if the front end has told how the two are related.
    pub(super) fn plain(&mut self, kind: EdgeKind, from: NodeId, to: NodeId, line: u32) {
        if from != to && !self.joined.contains(&(from, to)) && self.added.insert((kind, from, to)) {
            self.graph.edges.push(Edge::plain(kind, from, to, line));
        }
    }

    fn own(&self, definition: usize) -> Option<Located> {
        *self.symbols.of(self.cover.document)?.get(definition)?
    }

    fn inherit(&mut self, definition: usize, base: &'a Target) {
        let (Some(own), Some(defined)) = (self.own(definition), self.facts.definitions.get(definition)) else { return };
        let (to, kind) = match self.meaning(base) {
            Meaning::Project(base) => (base.id, base.kind),
            // A front end has named the library's type in its own way.
            Meaning::Library(library) if !self.cover.is_parsed => {
                let node = self.graph.nodes.iter_mut().find(|node| node.id == own.id && own.kind.is_callable());
                if let Some(symbol) = node.and_then(Node::symbol_mut) {
                    symbol.entry_point = Some(EntryPoint::LibraryOverride);
                }
                (self.library_node(library), library.kind)
            }
            _ => return,
        };
        let kind = match (own.kind, kind) {
            (SymbolKind::Method, SymbolKind::Method) => EdgeKind::Overrides,
            (own, base) if !own.is_type() || !base.is_type() => return,
            (own, SymbolKind::Interface) if own != SymbolKind::Interface => EdgeKind::Implements,
            _ => EdgeKind::Extends,
        };
        let is_inheritance = |kind| matches!(kind, EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides);
        let is_known = self.joined.contains(&(own.id, to))
            && self.graph.edges.iter().any(|edge| (edge.from, edge.to) == (own.id, to) && is_inheritance(edge.kind));
        if !is_known && own.id != to && self.added.insert((kind, own.id, to)) {
            self.graph.edges.push(Edge::plain(kind, own.id, to, defined.extent.line));
        }
    }

    fn mention(&mut self, from: NodeId, reference: &'a Reference) {
        let (Meaning::Project(to), Target::Project(address)) = (self.meaning(&reference.target), &reference.target)
        else {
            return;
        };
        let kind = match (reference.usage, to.kind) {
            (Usage::Import, kind) if kind == SymbolKind::File || !self.cover.is_parsed => {
                let home = self.cover.import.documents.get(address.document as usize);
                let imported = home.and_then(|home| *self.symbols.of(home)?.first()?);
                if let Some((own, imported)) = self.own(0).zip(imported) {
                    self.plain(EdgeKind::Imports, own.id, imported.id, reference.line);
                }
                return;
            }
            (Usage::Import, _) | (_, SymbolKind::File) => return,
            (Usage::Write, SymbolKind::Field | SymbolKind::Variable) => EdgeKind::WritesField,
            (_, SymbolKind::Field | SymbolKind::Variable | SymbolKind::EnumConstant) => EdgeKind::ReadsField,
            _ => EdgeKind::References,
        };
        self.plain(kind, from, to.id, reference.line);
    }
}

/// Tells the innermost symbol around each of a rising series of offsets.
struct Owners {
    /// Those that have not begun, the next last.
    waiting: Vec<(Extent, NodeId)>,
    open: Vec<(Extent, NodeId)>,
}

impl Owners {
    fn new(nodes: &[Node]) -> Self {
        let is_written = |node: &&Node| node.symbol().is_some_and(|it| !it.modifiers.contains(Modifiers::SYNTHETIC));
        let mut waiting: Vec<_> = nodes.iter().filter(is_written).map(|node| (node.extent, node.id)).collect();
        waiting.sort_by_key(|(extent, _)| (extent.start_byte, std::cmp::Reverse(extent.end_byte)));
        waiting.reverse();
        Self { waiting, open: Vec::new() }
    }

    fn at(&mut self, byte: u32) -> Option<NodeId> {
        while let Some(next) = self.waiting.pop_if(|(extent, _)| extent.start_byte <= byte) {
            self.open.push(next);
        }
        while self.open.pop_if(|(extent, _)| extent.end_byte <= byte).is_some() {}
        self.open.last().map(|&(_, id)| id)
    }
}
