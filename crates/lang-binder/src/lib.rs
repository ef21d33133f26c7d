//! Binds the names and calls of TypeScript, Python and Go: by scope, and by the types that are declared or evident.
//! Never by name alone. Knows no syntax, and nothing of storage.
//!
//! Types are worked out on demand, in whichever file an expression stands. A [`Binder`] serves one file, and records
//! each name that it reads of another, so that an update knows whom a change affects.

mod calls;
mod edges;
mod evaluate;
mod exports;
mod inheritance;
mod members;
mod modules;
mod nodes;
mod packages;
mod subtypes;
mod summary;
mod ty;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_lang_model::{Dialect, ExprId, Traits, Unit};
use seamline_model::{Dependencies, FileGraph, Key};

use crate::modules::Files;
pub use crate::nodes::Source;
use crate::ty::{FileId, Meaning};

/// The project's files in one language, which need not all be in memory.
pub trait Sources {
    /// Those that have this among their [`Source::keys`], by path.
    fn declaring(&self, key: Key) -> Vec<Arc<Source>>;

    fn exists(&self, key: Key) -> bool;
}

pub struct Binder<'a> {
    dialect: &'a dyn Dialect,
    traits: &'static Traits,
    sources: &'a dyn Sources,
    own: &'a Source,
    files: RefCell<Files>,
    meanings: RefCell<FxHashMap<(FileId, ExprId), Meaning>>,
    depth: Cell<u32>,
    uses: RefCell<FxHashSet<Key>>,
}

impl<'a> Binder<'a> {
    pub fn new(dialect: &'a dyn Dialect, sources: &'a dyn Sources, own: &'a Arc<Source>) -> Self {
        let files = RefCell::new(Files::new(own.clone(), dialect.prelude()));
        let (meanings, depth, uses) = Default::default();
        Self { dialect, traits: dialect.traits(), sources, own, files, meanings, depth, uses }
    }

    /// The file's graph, without roles or seams.
    pub fn graph(&self) -> FileGraph {
        let mut graph = FileGraph { nodes: self.own.nodes(), gaps: self.own.unit.gaps.clone(), ..FileGraph::default() };
        edges::add(self, &mut graph);
        graph
    }

    pub fn into_dependencies(self) -> Dependencies {
        let mut uses: Vec<Key> = self.uses.into_inner().into_iter().collect();
        uses.sort_unstable();
        Dependencies { uses, exports: exports::of(self.own) }
    }

    fn unit(&self, file: FileId) -> Arc<Unit> {
        self.files.borrow().unit(file)
    }
}
