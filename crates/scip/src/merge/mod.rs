//! Merges a document into its file's graph: first the symbols, and once every file has those, the edges.

mod calls;
mod edges;
mod nodes;

use rustc_hash::FxHashMap;
use seamline_model::{FileGraph, GapKind, Node, NodeId, SymbolKind};

use crate::Overlay;
use crate::facts::Facts;
use crate::overlay::{Document, Import};

/// The document of one file, whose text it must match.
pub struct Cover<'a> {
    overlay: &'a Overlay,
    import: &'a Import,
    document: &'a Document,
    /// Whether a front end read the file.
    is_parsed: bool,
    names_by_file: bool,
}

/// The node that a definition is.
#[derive(Clone, Copy)]
struct Located {
    id: NodeId,
    kind: SymbolKind,
    is_accessor: bool,
    /// Of a type that declares just one.
    constructor: Option<NodeId>,
    /// The type of a constructor.
    constructed: Option<NodeId>,
}

/// The nodes of the definitions of those documents that hold, by the documents' addresses in memory.
#[derive(Default)]
pub struct Symbols(FxHashMap<usize, Option<Vec<Option<Located>>>>);

impl<'a> Cover<'a> {
    /// `graph` is the front end's. It is only a gap if there is none for the language.
    pub fn new(overlay: &'a Overlay, path: &str, graph: &FileGraph, names_by_file: bool) -> Option<Self> {
        let (import, document) = overlay.document(path)?;
        let is_parsed = graph.gaps.iter().all(|gap| gap.kind != GapKind::Skipped);
        Some(Self { overlay, import, document, is_parsed, names_by_file })
    }

    /// Adds the symbols that the front end lacks, and tells whether the graph has changed.
    pub fn add_symbols(&self, graph: &mut FileGraph) -> bool {
        // The JVM's front ends miss no symbol, and SCIP could not give one its parameter types.
        if self.is_parsed && !self.names_by_file {
            return false;
        }
        let known = graph.nodes.len();
        graph.gaps.retain(|gap| gap.kind != GapKind::Skipped);
        nodes::add(&self.document.facts(), &self.document.path, self.is_parsed, &mut graph.nodes);
        graph.nodes.len() > known
    }

    /// Finds the nodes of all that this document refers to. `nodes` gives those of a file, after `add_symbols`, or
    /// nothing if the overlay does not match its text.
    pub fn locate<E>(
        &self,
        symbols: &mut Symbols,
        mut nodes: impl FnMut(&str) -> Result<Option<Vec<Node>>, E>,
    ) -> Result<(), E> {
        for document in self.used().chain([self.document]) {
            if symbols.0.contains_key(&address(document)) {
                continue;
            }
            // A newer import may have the same file with another text.
            let is_current = document.hash.is_some_and(|hash| self.overlay.matches(&document.path, hash));
            let found = if is_current { nodes(&document.path)? } else { None };
            symbols.0.insert(address(document), found.map(|nodes| nodes::locate(&document.facts(), &nodes)));
        }
        Ok(())
    }

    /// After `locate`.
    pub fn add_edges(&self, symbols: &Symbols, graph: &mut FileGraph) {
        let facts: Facts = self.document.facts();
        let is_disturbed = self.used().any(|document| symbols.of(document).is_none());
        edges::Merge::new(self, &facts, symbols, is_disturbed, graph).run();
    }

    fn used(&self) -> impl Iterator<Item = &'a Document> {
        let documents = &self.import.documents;
        self.document.uses.iter().filter_map(|&at| documents.get(at as usize))
    }
}

impl Symbols {
    fn of(&self, document: &Document) -> Option<&[Option<Located>]> {
        self.0.get(&address(document))?.as_deref()
    }
}

fn address(document: &Document) -> usize {
    std::ptr::from_ref(document).addr()
}
