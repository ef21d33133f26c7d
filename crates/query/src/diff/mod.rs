//! What differs between two graphs: symbols, by the outlines of their declarations, and the ends of seams.

mod ast_hash;
mod outline;
mod pairing;
mod seams;
mod symbols;
mod tokens;

use rustc_hash::FxHashMap;
use seamline_model::{GapKind, Key, Node, NodeId};
use seamline_store::{ChangedFile, Stored, StoredFile};
use serde::Serialize;

pub(crate) use self::ast_hash::ast_hashes;
pub(crate) use self::outline::{Outline, Source};
pub(crate) use self::pairing::Pairing;
use crate::failure::Result;
use crate::graph::{Graph, enclosing};

/// In the order in which they are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ChangeKind {
    Deleted,
    SignatureChanged,
    Renamed,
    Moved,
    /// The address of a route, a client or a producer. Also a file, or a symbol whose past is unknown.
    Changed,
    AnnotationsChanged,
    BodyChanged,
    Added,
}

/// A node on one side of the diff. The end of a seam has an empty outline.
#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) node: Stored<Node>,
    pub(crate) outline: Outline,
}

pub(crate) struct Change {
    pub(crate) kind: ChangeKind,
    pub(crate) before: Option<Version>,
    pub(crate) after: Option<Version>,
    /// What the kind does not say, as a phrase. May be empty.
    pub(crate) detail: String,
    /// The position of the change that this one is a part of, as a member's is of its type's deletion.
    pub(crate) part_of: Option<usize>,
}

impl Change {
    /// As it is now, unless it is gone.
    pub(crate) fn node(&self) -> &Stored<Node> {
        &self.after.as_ref().or(self.before.as_ref()).expect("a change has one side or both").node
    }
}

/// A graph, and the text of its files that differ from the other's.
pub(crate) struct Side<'a> {
    pub(crate) graph: &'a Graph<'a>,
    /// Sorted by path.
    files: Vec<StoredFile>,
    sources: FxHashMap<String, Source<'a>>,
}

impl Side<'_> {
    /// Absent for a node of a file that is the same on both sides.
    pub(crate) fn source(&self, node: &Stored<Node>) -> Option<&Source<'_>> {
        self.sources.get(&node.holder().entry().path)
    }
}

fn is_read(file: &StoredFile) -> bool {
    crate::gaps::is_code(file.entry().language) && file.gaps().all(|gap| gap.kind != GapKind::Skipped)
}

/// What has become of a symbol.
#[derive(Clone)]
pub(crate) struct Successor {
    pub(crate) node: Stored<Node>,
    /// Whether its own text is another.
    pub(crate) is_edited: bool,
}

pub(crate) struct Diff<'a> {
    pub(crate) old: Side<'a>,
    pub(crate) new: Side<'a>,
    /// A whole comes before its parts.
    pub(crate) changes: Vec<Change>,
    /// For the types and members of the files that differ.
    successors: FxHashMap<NodeId, Option<Successor>>,
    /// The nodes that have a successor, by its id.
    predecessors: FxHashMap<NodeId, Stored<Node>>,
}

impl<'a> Diff<'a> {
    /// Symbols are compared only in those of `files` whose texts are the ones that the graphs were read from.
    pub(crate) fn new(old: &'a Graph<'a>, new: &'a Graph<'a>, files: &'a [ChangedFile]) -> Result<Self> {
        let [old, new] = [old, new].map(|graph| Side { graph, files: Vec::new(), sources: FxHashMap::default() });
        let (changes, successors, predecessors) = Default::default();
        let mut diff = Self { old, new, changes, successors, predecessors };
        if std::ptr::eq(diff.old.graph, diff.new.graph) {
            return Ok(diff);
        }
        for file in files {
            let sides = [(&mut diff.old, &file.before, file.existed), (&mut diff.new, &file.after, file.exists)];
            let mut read = Vec::new();
            for (side, text, _) in sides.into_iter().filter(|(_, _, is_there)| *is_there) {
                let stored = side.graph.file(&file.path)?.filter(is_read);
                let both = stored.zip(text.as_deref()).filter(|(it, text)| it.entry().content_hash == Key::of(text));
                read.push(both.map(|(stored, text)| (side, stored, text)));
            }
            for (side, stored, text) in read.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default() {
                side.sources.insert(file.path.clone(), Source::new(stored.entry().language, text));
                side.files.push(stored);
            }
        }
        diff.compare_symbols();
        diff.compare_seams()?;
        Ok(diff)
    }

    /// Whether the file's symbols were compared.
    pub(crate) fn has_read(&self, path: &str) -> bool {
        self.old.sources.contains_key(path) || self.new.sources.contains_key(path)
    }

    /// Whether a file that was read has symbols on either side, as `module-info.java` has not.
    pub(crate) fn declares(&self, path: &str) -> bool {
        [&self.old, &self.new].into_iter().any(|side| {
            let at = side.files.binary_search_by(|file| file.entry().path.as_str().cmp(path));
            at.is_ok_and(|at| side.files[at].nodes().next().is_some())
        })
    }

    /// Absent for a node of the old graph that is gone.
    pub(crate) fn successor(&self, node: &Stored<Node>) -> Result<Option<Successor>> {
        if let Some(known) = self.successors.get(&node.id) {
            return Ok(known.clone());
        }
        // What is declared in a body is edited with that body.
        let around = enclosing(node).find_map(|outer| self.successors.get(&outer.id));
        let is_edited = around.is_some_and(|outer| outer.as_ref().is_none_or(|outer| outer.is_edited));
        Ok(self.new.graph.node(node.id)?.map(|node| Successor { node, is_edited }))
    }

    /// The id that a node of the old graph has in the new one, if it is there.
    pub(crate) fn new_id(&self, id: NodeId) -> NodeId {
        self.successors.get(&id).and_then(Option::as_ref).map_or(id, |successor| successor.node.id)
    }

    /// Absent for a node of the new graph that was added.
    pub(crate) fn predecessor(&self, id: NodeId) -> Result<Option<Stored<Node>>> {
        Ok(match self.predecessors.get(&id) {
            Some(node) => Some(node.clone()),
            None => self.old.graph.node(id)?,
        })
    }

    fn note_pair(&mut self, old: &Stored<Node>, new: Option<Successor>) {
        self.predecessors.extend(new.as_ref().map(|new| (new.node.id, old.clone())));
        self.successors.insert(old.id, new);
    }
}
