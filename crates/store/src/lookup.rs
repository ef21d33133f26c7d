//! Lookups in the graph: postings name the files, and the files' graphs give the answer.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use seamline_model::{Edge, EdgeAttrs, EdgeKind, Gap, Node, NodeId, UnresolvedSite};

use crate::snapshot::entries;
use crate::topic::Topic;
use crate::{Direction, FileEntry, Result, Select, Snapshot, Stored, StoredFile};

impl Snapshot {
    /// A node of the project or of a library.
    pub fn node(&self, id: NodeId) -> Result<Option<Stored<Node>>> {
        let within = |file: StoredFile| file.node(id).or_else(|| file.library_nodes().find(|node| node.id == id));
        let find = || self.home(id).map(|home| Vec::from_iter(home.and_then(within)));
        Ok(self.catalog.nodes.get_or(id, find)?.pop())
    }

    /// The project's nodes come first, then each library symbol once.
    pub fn nodes(&self, select: Select<'_>) -> Result<Vec<Stored<Node>>> {
        match select {
            Select::Name(_) => self.catalog.named.get_or(Topic::Nodes(select).key(), || self.read_nodes(select)),
            _ => self.read_nodes(select),
        }
    }

    fn read_nodes(&self, select: Select<'_>) -> Result<Vec<Stored<Node>>> {
        let (mut nodes, mut library_nodes, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for row in self.rows_about([Topic::Nodes(select)])? {
            let file = self.load(&row)?;
            nodes.extend(file.nodes().filter(|node| select.matches(node)));
            if matches!(select, Select::Name(_)) {
                library_nodes.extend(file.library_nodes().filter(|node| select.matches(node) && seen.insert(node.id)));
            }
        }
        nodes.append(&mut library_nodes);
        Ok(nodes)
    }

    /// The files that hold such nodes. Decodes none of them.
    pub fn files_with(&self, select: Select<'_>) -> Result<Vec<Arc<FileEntry>>> {
        self.rows_about([Topic::Nodes(select)]).map(entries)
    }

    /// The edges of these kinds that end (`In`) or start (`Out`) at a node.
    pub fn edges(&self, id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> Result<Vec<Stored<Edge>>> {
        let bits = kinds.iter().fold(0, |bits, &kind| bits | 1 << kind as u8);
        self.catalog.edges.get_or((id, direction, bits), || self.read_edges(id, direction, kinds))
    }

    fn read_edges(&self, id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> Result<Vec<Stored<Edge>>> {
        let mut holders = self.ids_about(kinds.iter().map(|&kind| Topic::Edges(id, direction, kind)))?;
        // The declaring file is not posted under its own nodes' edges. A node in several files is a library's.
        if let [home] = self.ids_about([Topic::Node(id)])?[..]
            && !holders.contains(&home)
        {
            holders.push(home);
        }
        let mut edges = Vec::new();
        for row in self.rows(&holders)? {
            edges.extend(self.load(&row)?.edges_of(id, direction).filter(|edge| kinds.contains(&edge.kind)));
        }
        Ok(edges)
    }

    /// How many files, other than the node's own, hold such edges. Decodes none of them.
    pub fn files_with_edges(&self, id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> Result<usize> {
        Ok(self.ids_about(kinds.iter().map(|&kind| Topic::Edges(id, direction, kind)))?.len())
    }

    /// The calls to library methods that the project's type `receiver_type` inherits, made through that type.
    pub fn calls_through(&self, receiver_type: NodeId) -> Result<Vec<Stored<Edge>>> {
        self.gather(
            Topic::CallsThrough(receiver_type),
            StoredFile::edges,
            |edge| matches!(&edge.attrs, EdgeAttrs::Call(call) if call.receiver_type == Some(receiver_type)),
        )
    }

    pub fn unresolved_named(&self, callee_simple: &str) -> Result<Vec<Stored<UnresolvedSite>>> {
        self.gather(Topic::Unresolved(callee_simple), StoredFile::unresolved, |site| {
            site.callee_simple == callee_simple
        })
    }

    pub fn gaps(&self) -> Result<Vec<Stored<Gap>>> {
        self.gather(Topic::Gaps, StoredFile::gaps, |_| true)
    }

    /// The file that declares a node, or the first with a copy of a library's.
    fn home(&self, id: NodeId) -> Result<Option<StoredFile>> {
        self.first_row(&self.ids_about([Topic::Node(id)])?)?.map(|row| self.load(&row)).transpose()
    }

    fn gather<T, Items: Iterator<Item = Stored<T>>>(
        &self,
        topic: Topic<'_>,
        items: impl Fn(&StoredFile) -> Items,
        wanted: impl Fn(&T) -> bool,
    ) -> Result<Vec<Stored<T>>> {
        let mut found = Vec::new();
        for row in self.rows_about([topic])? {
            found.extend(items(&self.load(&row)?).filter(|item| wanted(item)));
        }
        Ok(found)
    }
}
