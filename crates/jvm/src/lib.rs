//! Binds Java and Kotlin names and calls as the compilers do, without building the project. Knows nothing of
//! storage. Section numbers in comments are the Java Language Specification's.
//!
//! - `world` holds every class, resolves declarations on first use, and is shared by all threads.
//! - `types` holds the relations between types, and inference. Its state is one file's.
//! - `body` walks a file's syntax tree once, and records what each name and call is bound to.
//! - `kotlin` does the same for a Kotlin file, by that language's rules.
//! - `emit` turns those records into the file's graph, facts and dependencies.
//! - `summary` lowers the bodies of the few files that values must be followed through.
//!
//! What cannot be known, for want of a jar or because the code is broken, has the type `Ty::Unknown` or a missing
//! class. A relation that rests on one holds "in doubt", and a call is bound only if no doubt could change the choice.

mod body;
mod emit;
mod kotlin;
mod summary;
mod ty;
mod types;
mod world;

use std::sync::Arc;

use seamline_java_syntax::{Mode, parse};
use seamline_jvm_decl::{LombokConfig, Lowering, Unit};
use seamline_jvm_library::Classpath;
use seamline_model::facts::TypeFacts;
use seamline_model::summary::{FileSummary, OrderedSummary};
use seamline_model::{Dependencies, FileGraph, Key, LineIndex};

pub use world::World;

/// One source set of one module, as an index into the scopes given to `World::new`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScopeId(pub u32);

pub struct Scope {
    /// Itself, then every scope whose types it can see, the nearest first.
    pub sees: Vec<ScopeId>,
    pub classpath: Classpath,
}

/// A source file's declarations, from pass one.
#[derive(Debug)]
pub struct SourceUnit {
    pub path: String,
    pub scope: ScopeId,
    pub unit: Unit,
}

/// The project's declarations, which need not all be in memory.
pub trait Sources: Sync {
    /// The files, in any order, that have this among their `Unit::type_keys`. Those outside `scopes` may be left out.
    fn declaring(&self, type_key: Key, scopes: &[ScopeId]) -> Vec<Arc<SourceUnit>>;
}

/// What binding one file gives.
#[derive(Debug, Default)]
pub struct Bound {
    /// Without roles, injections or seams, which frameworks add from `facts`.
    pub graph: FileGraph,
    pub facts: Vec<TypeFacts>,
    pub dependencies: Dependencies,
}

impl World<'_> {
    /// Pass two. `text` must be the text that `source` was declared from. A deep tree needs a large stack.
    pub fn bind(&self, source: &Arc<SourceUnit>, text: &str, lombok: &LombokConfig) -> Bound {
        self.bind_and_summarize(source, text, lombok, |_| false).0
    }

    /// Also summarizes the file's bodies, if `wanted` says so once it is bound.
    pub fn bind_and_summarize(
        &self,
        source: &Arc<SourceUnit>,
        text: &str,
        lombok: &LombokConfig,
        wanted: impl FnOnce(&Bound) -> bool,
    ) -> (Bound, Option<FileSummary>) {
        if let Some(file) = &source.unit.kotlin {
            return kotlin::bind(self, &self.file(source), file, text, wanted);
        }
        let (bound, summary) = self.bind_java(source, text, lombok, false, wanted);
        (bound, summary.map(|summary| summary.file))
    }

    /// Absent for a file that is not Java.
    pub fn summarize_in_order(
        &self,
        source: &Arc<SourceUnit>,
        text: &str,
        lombok: &LombokConfig,
    ) -> Option<OrderedSummary> {
        source.unit.kotlin.is_none().then(|| self.bind_java(source, text, lombok, true, |_| true).1)?
    }

    fn bind_java(
        &self,
        source: &Arc<SourceUnit>,
        text: &str,
        lombok: &LombokConfig,
        is_ordered: bool,
        wanted: impl FnOnce(&Bound) -> bool,
    ) -> (Bound, Option<OrderedSummary>) {
        let arena = bumpalo::Bump::with_capacity(text.len());
        let tree = parse(&arena, text, Mode::Full);
        let lines = LineIndex::new(text);
        let lowering = Lowering::new(text, &lines, &source.unit.imports, lombok);
        let file = self.file(source);
        let (mut bindings, types) = body::check(self, &file, &tree, &lowering, is_ordered);
        let imports = tree.imports.iter().map(|import| import.path.first().map(|first| first.at));
        let bound = emit::emit(&file, imports, &tree.unread, text, &lines, &mut bindings, types);
        let summary = wanted(&bound).then(|| {
            let mut summary = summary::summarize(self, &file, &tree, text, &lines, &bindings);
            summary.file.types.clone_from(&bound.facts);
            summary
        });
        (bound, summary)
    }
}
