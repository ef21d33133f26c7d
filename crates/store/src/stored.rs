//! A file's decoded graph, and cheap handles to what it holds.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use seamline_model::{Edge, EdgeKind, FileGraph, Gap, Node, NodeId, UnresolvedSite};

use crate::{Direction, FileEntry};

/// Both layers of one file, with its `DECLARES` edges. Cloning it copies a pointer.
#[derive(Clone)]
pub struct StoredFile(Arc<Decoded>);

struct Decoded {
    entry: Arc<FileEntry>,
    graph: FileGraph,
    nodes_by_id: Order,
    edges_by_source: Order,
    edges_by_target: Order,
}

/// The positions of a list's items, sorted by a node id when first needed. The ids lie apart from the items, so that
/// a search touches little memory.
#[derive(Default)]
struct Order(OnceLock<(Vec<NodeId>, Vec<u32>)>);

impl Order {
    fn find<T>(&self, items: &[T], id: NodeId, id_of: impl Fn(&T) -> NodeId) -> &[u32] {
        let (ids, positions) = self.0.get_or_init(|| {
            let mut pairs: Vec<_> = items.iter().map(id_of).zip(0..).collect();
            pairs.sort_unstable();
            pairs.into_iter().unzip()
        });
        let first = ids.partition_point(|other| *other < id);
        &positions[first..][..ids[first..].iter().take_while(|other| **other == id).count()]
    }
}

impl StoredFile {
    pub(crate) fn new(entry: Arc<FileEntry>, mut graph: FileGraph, seams: FileGraph) -> Self {
        graph.edges.extend(graph.nodes.iter().filter_map(|node| {
            Some(Edge::plain(EdgeKind::Declares, node.symbol()?.parent?, node.id, node.extent.line))
        }));
        graph.nodes.extend(seams.nodes);
        for node in seams.library_nodes {
            if graph.library_nodes.iter().all(|known| known.id != node.id) {
                graph.library_nodes.push(node);
            }
        }
        graph.edges.extend(seams.edges);
        graph.unresolved.extend(seams.unresolved);
        graph.gaps.extend(seams.gaps);
        let (nodes_by_id, edges_by_source, edges_by_target) = Default::default();
        Self(Arc::new(Decoded { entry, graph, nodes_by_id, edges_by_source, edges_by_target }))
    }

    pub fn entry(&self) -> &FileEntry {
        &self.0.entry
    }

    /// A node that is declared here.
    pub fn node(&self, id: NodeId) -> Option<Stored<Node>> {
        let &at = self.0.nodes_by_id.find(&self.0.graph.nodes, id, |node| node.id).first()?;
        Some(self.item(|graph| &graph.nodes, at))
    }

    /// A parent comes before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Stored<Node>> + use<> {
        self.items(|graph| &graph.nodes)
    }

    /// This file's copies of the library symbols that it uses. The copy in the smallest path is the one that counts.
    pub fn library_nodes(&self) -> impl Iterator<Item = Stored<Node>> + use<> {
        self.items(|graph| &graph.library_nodes)
    }

    pub fn edges(&self) -> impl Iterator<Item = Stored<Edge>> + use<> {
        self.items(|graph| &graph.edges)
    }

    pub fn unresolved(&self) -> impl Iterator<Item = Stored<UnresolvedSite>> + use<> {
        self.items(|graph| &graph.unresolved)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Stored<Gap>> + use<> {
        self.items(|graph| &graph.gaps)
    }

    /// Only those that this file holds.
    pub fn edges_of(&self, id: NodeId, direction: Direction) -> impl Iterator<Item = Stored<Edge>> {
        let positions = match direction {
            Direction::In => self.0.edges_by_target.find(&self.0.graph.edges, id, |edge| edge.to),
            Direction::Out => self.0.edges_by_source.find(&self.0.graph.edges, id, |edge| edge.from),
        };
        positions.iter().map(|&at| self.item(|graph| &graph.edges, at))
    }

    /// Roughly the bytes that it keeps in memory.
    pub(crate) fn weight(&self) -> usize {
        const TEXT_OF_NODE: usize = 160;
        let graph = &self.0.graph;
        size_of::<Decoded>()
            + (graph.nodes.len() + graph.library_nodes.len()) * (size_of::<Node>() + TEXT_OF_NODE)
            + graph.edges.len() * (size_of::<Edge>() + 2 * (size_of::<NodeId>() + size_of::<u32>()))
            + size_of_val(&*graph.unresolved)
    }

    fn item<T>(&self, list: List<T>, at: u32) -> Stored<T> {
        Stored { holder: self.clone(), list, at }
    }

    fn items<T>(&self, list: List<T>) -> impl Iterator<Item = Stored<T>> + use<T> {
        let file = self.clone();
        (0..list(&self.0.graph).len() as u32).map(move |at| file.item(list, at))
    }
}

impl fmt::Debug for StoredFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StoredFile").field(&self.entry().path).finish()
    }
}

type List<T> = fn(&FileGraph) -> &[T];

/// A node, edge, unresolved site or gap, which keeps its file's graph alive.
#[derive(Clone)]
pub struct Stored<T> {
    holder: StoredFile,
    list: List<T>,
    at: u32,
}

impl<T> Stored<T> {
    /// The file whose graph holds it, and to which its lines refer.
    pub fn holder(&self) -> &StoredFile {
        &self.holder
    }
}

impl Stored<Node> {
    /// The file that declares it. A library symbol has none.
    pub fn file(&self) -> Option<&FileEntry> {
        let declared = self.holder.0.graph.nodes.as_ptr_range();
        declared.contains(&std::ptr::from_ref::<Node>(self)).then(|| self.holder.entry())
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &(self.list)(&self.holder.0.graph)[self.at as usize]
    }
}

impl<T: fmt::Debug> fmt::Debug for Stored<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
