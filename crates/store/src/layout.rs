//! What the index knows about the tree as a whole. It can change while no file does.

use seamline_model::{Key, Str};
use serde::{Deserialize, Serialize};

use crate::FileEntry;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Sorted by path.
    pub modules: Vec<Module>,
    /// Sorted by key.
    pub scopes: Vec<Scope>,
    /// The files of a gateway's rules, which may lie in a config server's folder, each with the gateway's module.
    pub rule_files: Vec<(String, Str)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// `.` for the root.
    pub path: Str,
    pub service: Option<Str>,
    pub service_aliases: Vec<Str>,
    pub launch: Option<Launch>,
}

/// How its build tool is told to run a module's tests.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    pub tool: BuildTool,
    /// The folder in which the tool is run. Empty for the root.
    pub folder: Str,
    /// The tool's name for the module. Empty for the one in `folder`.
    pub project: Str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuildTool {
    Maven { has_failsafe: bool },
    Gradle,
}

/// One source set of one module.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub key: Key,
    /// `main`, `test`, `integrationTest`, ...
    pub name: Str,
    /// The scopes whose declarations its code can use.
    pub sees: Vec<Key>,
}

impl Layout {
    pub fn module(&self, path: &str) -> Option<&Module> {
        self.modules.binary_search_by(|module| module.path.as_str().cmp(path)).ok().map(|at| &self.modules[at])
    }

    /// The module whose service runs what the file holds.
    pub fn runner(&self, file: &FileEntry) -> Option<&Module> {
        let gateway = self.rule_files.iter().find(|(path, _)| *path == file.path);
        self.module(gateway.map_or(&file.module, |(_, module)| module))
    }

    pub fn service(&self, file: &FileEntry) -> Option<&str> {
        self.runner(file)?.service.as_deref()
    }

    pub fn scope(&self, file: &FileEntry) -> Option<&Scope> {
        self.scopes.binary_search_by_key(&file.scope, |scope| scope.key).ok().map(|at| &self.scopes[at])
    }

    /// Whether code in `from` can use what `to` declares.
    pub fn sees(&self, from: &FileEntry, to: &FileEntry) -> bool {
        // Outside the JVM, an import can reach any file.
        if from.language.names_by_file() || to.language.names_by_file() {
            return from.language.family() == to.language.family();
        }
        from.scope == to.scope || self.scope(from).is_some_and(|scope| scope.sees.contains(&to.scope))
    }
}

/// What went wrong outside the indexed files. Trouble within one is a gap of its graph.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub problems: Vec<Problem>,
    /// Those of the problems that keep code out of the index.
    pub unreached: Vec<Unreached>,
    /// Those that leave in doubt what the modules at and below a build file depend on.
    pub unsure_builds: Vec<Problem>,
    /// One for each language of the tree that is not indexed.
    pub unindexed_languages: Vec<Problem>,
    /// The coordinates of the libraries that are in no local cache.
    pub missing_dependencies: Vec<String>,
    pub scip: Vec<Coverage>,
}

/// How much of an imported SCIP index holds for the tree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub file: String,
    pub indexer: String,
    /// The number of files that it matches.
    pub covered: usize,
    /// The files that it does not match, or that are gone, sorted.
    pub dropped: Vec<String>,
    /// The number of its documents that were no source file of the tree.
    pub left_out: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub line: Option<u32>,
    pub reason: String,
}

/// A source file or a folder that the walk could not get at.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unreached {
    /// Where a file at its path would belong.
    pub entry: FileEntry,
    /// Whether it is a folder that could hold modules of its own, which `entry` says nothing of.
    pub may_hold_modules: bool,
    pub reason: String,
}
