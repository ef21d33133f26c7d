//! A tree's modules, their source sets, and which of these can see each other.

use std::collections::BTreeMap;

use seamline_jvm_build::{Launch, path};
use serde::{Deserialize, Serialize};

use crate::Problem;

/// An index into [`Layout::modules`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ModuleId(pub u32);

/// An index into [`Layout::scopes`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScopeId(pub u32);

impl ModuleId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ScopeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    pub path: String,
    /// The name that its build file gives it, or else its folder's.
    pub name: String,
    pub launch: Option<Launch>,
    /// False only for a root that is a module just to hold the files outside all others.
    pub(crate) has_build_file: bool,
    pub(crate) has_dockerfile: bool,
    /// A sample project among another module's tests.
    pub(crate) is_fixture: bool,
    pub(crate) encoding: Option<String>,
}

impl Module {
    /// The path as it is shown, with `.` for the root.
    pub fn label(&self) -> &str {
        if self.path.is_empty() { "." } else { &self.path }
    }
}

/// One source set of one module: files that are compiled together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub module: ModuleId,
    pub name: String,
    pub is_test: bool,
    /// Itself, then every scope that it is compiled against, nearest first.
    pub sees: Vec<ScopeId>,
}

/// Where a file belongs. Its scope may be another module's, if that one's build reaches outside its own folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement {
    pub module: ModuleId,
    pub scope: ScopeId,
    pub is_test: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Sorted by path. The first is the root.
    pub modules: Vec<Module>,
    pub scopes: Vec<Scope>,
    /// Build files that could not be read, or only in part.
    pub problems: Vec<Problem>,
    /// A file belongs to the scope of the nearest of these folders.
    pub(crate) folders: BTreeMap<String, ScopeId>,
}

impl Layout {
    pub fn place(&self, path: &str) -> Placement {
        let scope = path::ancestors(path).find_map(|folder| self.folders.get(folder)).copied().unwrap_or_default();
        let is_test = self.scopes.get(scope.index()).is_some_and(|scope| scope.is_test)
            || crate::FileKind::is_named_as_test(path);
        Placement { module: self.modules_around(path).next().unwrap_or_default(), scope, is_test }
    }

    pub(crate) fn module_at(&self, folder: &str) -> Option<ModuleId> {
        let index = self.modules.binary_search_by(|module| module.path.as_str().cmp(folder)).ok()?;
        Some(ModuleId(index as u32))
    }

    /// The modules at and above `path`, innermost first.
    pub(crate) fn modules_around(&self, path: &str) -> impl Iterator<Item = ModuleId> {
        path::ancestors(path).filter_map(|folder| self.module_at(folder))
    }

    /// Relies on scopes being in the order of their modules.
    pub(crate) fn scope_named(&self, module: ModuleId, name: &str) -> Option<ScopeId> {
        let first = self.scopes.partition_point(|scope| scope.module < module);
        let mut own = self.scopes[first..].iter().take_while(|scope| scope.module == module);
        own.position(|scope| scope.name == name).map(|offset| ScopeId((first + offset) as u32))
    }

    pub(crate) fn encoding(&self, path: &str) -> Option<&str> {
        let scope = self.scopes.get(self.place(path).scope.index())?;
        self.modules[scope.module.index()].encoding.as_deref()
    }
}
