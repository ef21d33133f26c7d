//! The names that a file brings into scope (7.5).

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use seamline_jvm_decl::{Import, ImportKind, type_key};
use seamline_model::{Key, Modifiers};

use super::cycle::settled;
use super::{World, known};
use crate::ty::ClassId;
use crate::{ScopeId, SourceUnit};

pub(crate) struct SourceFile {
    pub(crate) source: Arc<SourceUnit>,
    types: OnceLock<Box<[ClassId]>>,
    type_names: Mutex<FxHashMap<Key, Option<ClassId>>>,
    static_imports: OnceLock<Box<[StaticImport]>>,
}

#[derive(Clone, Copy)]
pub(crate) struct StaticImport {
    pub(crate) class: ClassId,
    /// Absent for `*`.
    pub(crate) name: Option<Key>,
}

impl SourceFile {
    pub(super) fn new(source: Arc<SourceUnit>) -> Self {
        Self { source, types: OnceLock::new(), type_names: Mutex::default(), static_imports: OnceLock::new() }
    }

    /// Its top-level classes, in order.
    pub(crate) fn types(&self) -> &[ClassId] {
        self.types.get().map_or(&[], |types| types)
    }

    pub(super) fn set_types(&self, types: Box<[ClassId]>) {
        self.types.get_or_init(|| types);
    }

    pub(super) fn imports(&self, kind: ImportKind) -> impl Iterator<Item = &str> {
        self.source.unit.imports.iter().filter(move |import| import.kind == kind).map(|import| import.path.as_str())
    }
}

/// The qualifier and the last name of a dotted path.
pub(super) fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

impl World<'_> {
    /// What a simple type name means at the top of a file.
    pub(super) fn file_type(&self, file: &SourceFile, name: &str, key: Key) -> Option<ClassId> {
        if let Some(known) = file.type_names.lock().get(&key) {
            return *known;
        }
        let (class, is_final) = settled(|| self.find_file_type(file, name, key));
        if is_final {
            file.type_names.lock().insert(key, class);
        }
        class
    }

    /// In the order of shadowing (6.4.1).
    fn find_file_type(&self, file: &SourceFile, name: &str, key: Key) -> Option<ClassId> {
        if file.source.unit.kotlin.is_some() {
            return self.kotlin_file_type(file, name, key);
        }
        let scope = file.source.scope;
        let named = |kind| {
            let ends_in_name = move |path: &&str| path.strip_suffix(name).is_some_and(|rest| rest.ends_with('.'));
            file.imports(kind).filter(ends_in_name)
        };
        let in_package = |package: Key| self.top_level(scope, type_key(package, key));
        let is_public = |class: &ClassId| self[*class].decl.modifiers.contains(Modifiers::PUBLIC);
        let is_visible = |member: &ClassId| {
            let is_near = self[*member].package == file.source.unit.package;
            is_public(member) || is_near && !self[*member].decl.modifiers.contains(Modifiers::PRIVATE)
        };
        let member_of = |owner| self.member_class(self.find_qualified(scope, owner)?, key).filter(is_visible);
        // In javac only a static import brings in the member types that a class inherits.
        let declared_by =
            |owner| self.declared_member_class(self.find_qualified(scope, owner)?, key).filter(is_visible);
        let exported_by = |module| self.scope(scope).scope.classpath.module_exports(module);
        let is_compact = || file.types().iter().any(|ty| self[*ty].decl.modifiers.contains(Modifiers::SYNTHETIC));

        (file.types().iter().copied().find(|class| self[*class].name == key))
            .or_else(|| named(ImportKind::Single).next().map(|path| self.qualified(scope, path)))
            .or_else(|| named(ImportKind::StaticSingle).find_map(|path| member_of(split_last(path).0)))
            .or_else(|| in_package(Key::of(&file.source.unit.package)))
            .or_else(|| file.imports(ImportKind::OnDemand).filter_map(|path| in_package(Key::of(path))).find(is_public))
            .or_else(|| file.imports(ImportKind::OnDemand).find_map(declared_by))
            .or_else(|| file.imports(ImportKind::StaticOnDemand).find_map(member_of))
            // A clash with `java.lang` would not compile, so that class is of a later JDK than the project's.
            .or_else(|| in_package(known::JAVA_LANG).filter(is_public))
            .or_else(|| {
                // A compact source file imports `java.base` unasked (7.3).
                let modules = file.imports(ImportKind::Module).chain(is_compact().then_some("java.base"));
                modules.flat_map(exported_by).filter_map(|package| in_package(Key::of(&package))).find(is_public)
            })
    }

    /// The class of a canonical name, which may be missing.
    pub(crate) fn qualified(&self, scope: ScopeId, path: &str) -> ClassId {
        self.find_qualified(scope, path).unwrap_or_else(|| self.missing(scope, path))
    }

    pub(super) fn find_qualified(&self, scope: ScopeId, path: &str) -> Option<ClassId> {
        let (qualifier, name) = path.rsplit_once('.')?;
        let name = Key::of(name);
        self.top_level(scope, type_key(Key::of(qualifier), name))
            .or_else(|| self.member_class(self.find_qualified(scope, qualifier)?, name))
    }

    /// The class that an import names, or whose members it names.
    pub(crate) fn imported_class(&self, file: &SourceFile, import: &Import) -> Option<ClassId> {
        let scope = file.source.scope;
        match import.kind {
            ImportKind::Single if file.source.unit.kotlin.is_some() => self.kotlin_import(scope, &import.path),
            ImportKind::Single | ImportKind::StaticOnDemand => Some(self.qualified(scope, &import.path)),
            ImportKind::StaticSingle => Some(self.qualified(scope, split_last(&import.path).0)),
            ImportKind::OnDemand => self.find_qualified(scope, &import.path),
            ImportKind::Module => None,
        }
    }

    /// The static imports that may bring in a field or method of this name, those that name it first.
    pub(crate) fn static_imports<'f>(
        &self,
        file: &'f SourceFile,
        name: Key,
    ) -> impl Iterator<Item = StaticImport> + Clone + use<'f> {
        let imports = file.static_imports.get_or_init(|| {
            let import = |class, name| StaticImport { class: self.qualified(file.source.scope, class), name };
            let single = file.imports(ImportKind::StaticSingle).map(split_last);
            let on_demand = file.imports(ImportKind::StaticOnDemand).map(|class| import(class, None));
            single.map(|(class, name)| import(class, Some(Key::of(name)))).chain(on_demand).collect()
        });
        imports.iter().copied().filter(move |import| import.name.is_none_or(|imported| imported == name))
    }
}
