//! The project as the link pass shows it to frameworks, with a record of all that they ask.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::summary::FileSummary;
use seamline_model::{CodeGraph, Edge, EdgeKind, Key, Language, Node, NodeId, NodeKind, Program, Str};
use seamline_store::{Direction, FileEntry, Snapshot, Stored, StoredFile};

use crate::error::Interruption;
use crate::java::Binder;
use crate::source::Texts;

/// What an answer rests on. It is recorded whether or not anything was found.
#[derive(Clone, Copy)]
pub(crate) enum Fact<'a> {
    /// A symbol, its file's place in the layout, and that file's summary.
    Symbol(NodeId),
    Edges(NodeId, Direction, EdgeKind),
    /// A module's service and configuration.
    Module(&'a str),
}

impl Fact<'_> {
    pub(crate) fn key(self) -> Key {
        match self {
            Self::Symbol(id) => Key::constant("symbol").and(Key(id.to_bits())),
            Self::Edges(id, direction, kind) => Key(direction as u64).and(Key(kind as u64)).and(Key(id.to_bits())),
            Self::Module(path) => Key::constant("module").and(Key::of(path)),
        }
    }

    /// The keys of the facts that may differ, now that a file was bound again, added or removed.
    pub(crate) fn of_replaced(versions: &[Option<StoredFile>; 2]) -> Vec<Key> {
        let declared = versions.iter().flatten().flat_map(StoredFile::nodes).map(|node| node.id);
        let used = differences(versions, |file| file.library_nodes().map(|node| node.id).collect());
        let edges = differences(versions, |file| {
            let shown = file.edges().filter(|edge| is_code(edge) && !file.entry().is_test);
            shown.map(|edge| (edge.from, edge.kind, edge.to)).collect()
        });
        let edges = edges.into_iter().flat_map(|(from, kind, to)| {
            [Self::Edges(from, Direction::Out, kind), Self::Edges(to, Direction::In, kind)]
        });
        declared.chain(used).map(Self::Symbol).chain(edges).map(Self::key).collect()
    }
}

/// The items that just one of a file's two versions has.
fn differences<T: Copy + Eq + std::hash::Hash>(
    versions: &[Option<StoredFile>; 2],
    items: impl Fn(&StoredFile) -> FxHashSet<T>,
) -> Vec<T> {
    let [old, new] = versions.each_ref().map(|file| file.as_ref().map(&items).unwrap_or_default());
    old.symmetric_difference(&new).copied().collect()
}

/// Seam layers are the pass's output, so it must not read them.
fn is_code(edge: &Edge) -> bool {
    edge.from.kind() == NodeKind::Symbol && edge.to.kind() == NodeKind::Symbol
}

type Summary = Option<Arc<FileSummary>>;

/// Shared by all threads.
pub(crate) struct Project<'a> {
    /// With this update's writes.
    pub(crate) index: &'a Snapshot,
    binder: &'a Binder<'a>,
    texts: &'a Texts<'a>,
    summaries: Mutex<FxHashMap<String, Arc<OnceLock<Summary>>>>,
    /// Frameworks can't be told of a failed read, so the pass asks before it writes.
    failure: OnceLock<Interruption>,
}

impl<'a> Project<'a> {
    pub(crate) fn new(
        index: &'a Snapshot,
        binder: &'a Binder<'a>,
        texts: &'a Texts<'a>,
        summaries: &FxHashMap<String, Arc<FileSummary>>,
    ) -> Self {
        let known = summaries.iter().map(|(path, summary)| (path.clone(), Arc::new(Some(summary.clone()).into())));
        Self { index, binder, texts, summaries: Mutex::new(known.collect()), failure: OnceLock::new() }
    }

    /// The indexed text of a file, if it has one.
    pub(crate) fn text(&self, path: &str) -> Option<String> {
        let file = self.checked(self.index.entry(path))??;
        self.checked(self.texts.recall(&file))?.text.clone().ok()
    }

    pub(crate) fn summary(&self, file: &FileEntry) -> Summary {
        let slot = {
            let mut summaries = self.summaries.lock().unwrap_or_else(PoisonError::into_inner);
            summaries.entry(file.path.clone()).or_default().clone()
        };
        let summarize = || {
            if file.language.names_by_file() {
                return self.checked(self.binder.modules.summarize(self.index, file))?.map(Arc::new);
            }
            let text = self.text(&file.path).filter(|_| matches!(file.language, Language::Java | Language::Kotlin))?;
            self.checked(self.binder.summarize(self.index, file, &text))?.map(Arc::new)
        };
        slot.get_or_init(summarize).clone()
    }

    fn checked<T>(&self, result: Result<T, impl Into<Interruption>>) -> Option<T> {
        result.map_err(|error| self.failure.get_or_init(|| error.into())).ok()
    }

    /// Fails if an incomplete answer was ever given.
    pub(crate) fn finish(self) -> Result<(), Interruption> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

/// The project, for the analysis of one file. A test's own edges are shown to that test alone.
pub(crate) struct Inquiry<'a> {
    project: &'a Project<'a>,
    file: &'a FileEntry,
    nodes: RefCell<FxHashMap<NodeId, Option<Stored<Node>>>>,
    facts: RefCell<FxHashSet<Key>>,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(project: &'a Project<'a>, file: &'a FileEntry) -> Self {
        let inquiry = Self { project, file, nodes: RefCell::default(), facts: RefCell::default() };
        inquiry.note(Fact::Module(&file.module));
        inquiry
    }

    /// The keys of all that was asked, sorted.
    pub(crate) fn into_facts(self) -> Vec<Key> {
        let mut facts: Vec<Key> = self.facts.into_inner().into_iter().collect();
        facts.sort_unstable();
        facts
    }

    fn note(&self, fact: Fact<'_>) {
        self.facts.borrow_mut().insert(fact.key());
    }

    fn node(&self, id: NodeId) -> Option<Stored<Node>> {
        let find = || {
            self.note(Fact::Symbol(id));
            self.project.checked(self.project.index.node(id))?.filter(|node| node.symbol().is_some())
        };
        self.nodes.borrow_mut().entry(id).or_insert_with(find).clone()
    }

    /// Whoever has a file's summary or the name of its service can go on to read its configuration.
    fn about_file<T>(&self, id: NodeId, answer: impl FnOnce(&FileEntry) -> Option<T>) -> Option<T> {
        let node = self.node(id)?;
        let file = node.file()?;
        self.note(Fact::Module(&file.module));
        answer(file)
    }

    /// Ordered by file and then by id, so that moving code within a file changes no answer.
    fn neighbors(&self, id: NodeId, direction: Direction, kind: EdgeKind) -> Vec<NodeId> {
        self.note(Fact::Edges(id, direction, kind));
        let edges = self.project.checked(self.project.index.edges(id, direction, &[kind])).unwrap_or_default();
        let shown = edges.iter().filter_map(|edge| {
            let holder = edge.holder().entry();
            let is_shown = is_code(edge) && (!holder.is_test || holder.path == self.file.path);
            is_shown.then(|| (&holder.path, if direction == Direction::In { edge.from } else { edge.to }))
        });
        let mut ends: Vec<_> = shown.collect();
        ends.sort_unstable();
        let mut seen = FxHashSet::default();
        ends.into_iter().map(|(_, end)| end).filter(|&end| seen.insert(end)).collect()
    }
}

impl CodeGraph for Inquiry<'_> {
    fn symbol(&self, id: NodeId) -> Option<Node> {
        self.node(id).map(|node| (*node).clone())
    }

    fn sources(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.neighbors(id, Direction::In, kind)
    }

    fn targets(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.neighbors(id, Direction::Out, kind)
    }

    fn service(&self, id: NodeId) -> Option<Str> {
        self.about_file(id, |file| self.project.index.layout().service(file).map(Str::from))
    }

    /// A change to what a module sees binds all its files again, so the two symbols stand for it.
    fn sees(&self, user: NodeId, target: NodeId) -> bool {
        let (Some(user), Some(target)) = (self.node(user), self.node(target)) else { return false };
        user.file().is_some_and(|from| target.file().is_none_or(|to| self.project.index.layout().sees(from, to)))
    }
}

impl Program for Inquiry<'_> {
    fn summary(&self, id: NodeId) -> Summary {
        self.about_file(id, |file| self.project.summary(file))
    }
}
