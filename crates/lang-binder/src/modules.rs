//! Other files: opening them, finding a name among their exports, and recording that it was looked for.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seamline_lang_model::{Location, Space, Unit};
use seamline_model::Key;

use crate::ty::{DeclRef, FileId, Library, Meaning, Ty};
use crate::{Binder, Source};

/// Starts the key of a module that a dialect describes by a stub.
const STUB: &str = "stub:";

pub(crate) enum File {
    Project(Arc<Source>),
    Stub(Arc<Unit>),
}

pub(crate) struct Files {
    all: Vec<File>,
    by_key: FxHashMap<Rc<str>, Rc<[FileId]>>,
    by_path: FxHashMap<String, FileId>,
}

impl Files {
    pub(crate) fn new(own: Arc<Source>, prelude: &Arc<Unit>) -> Self {
        let by_path = FxHashMap::from_iter([(own.path.clone(), FileId::OWN)]);
        Self { all: vec![File::Project(own), File::Stub(prelude.clone())], by_key: FxHashMap::default(), by_path }
    }

    pub(crate) fn unit(&self, file: FileId) -> Arc<Unit> {
        match &self.all[file.0 as usize] {
            File::Project(source) => source.unit.clone(),
            File::Stub(unit) => unit.clone(),
        }
    }

    fn add(&mut self, file: File) -> FileId {
        let next = FileId(self.all.len() as u32);
        let id = if let File::Project(source) = &file {
            *self.by_path.entry(source.path.clone()).or_insert(next)
        } else {
            next
        };
        self.all.extend((id == next).then_some(file));
        id
    }
}

impl Binder<'_> {
    /// Absent for the prelude and for stubs.
    pub(crate) fn source(&self, file: FileId) -> Option<Arc<Source>> {
        if let File::Project(source) = &self.files.borrow().all[file.0 as usize] { Some(source.clone()) } else { None }
    }

    pub(crate) fn note(&self, text: &str) {
        self.uses.borrow_mut().insert(Key::of(text));
    }

    /// The file's module is noted when the file is opened.
    pub(crate) fn note_decl(&self, DeclRef(file, id): DeclRef, unit: &Unit) {
        if file != FileId::OWN && unit[id].is_symbol {
            self.note(&unit[id].name);
        }
    }

    pub(crate) fn files_of(&self, key: &str) -> Rc<[FileId]> {
        if let Some(known) = self.files.borrow().by_key.get(key) {
            return known.clone();
        }
        let found: Vec<File> = if let Some(specifier) = key.strip_prefix(STUB) {
            self.dialect.stub(specifier).cloned().map(File::Stub).into_iter().collect()
        } else {
            self.note(key);
            let sources = self.sources.declaring(Key::of(key));
            sources.into_iter().inspect(|source| self.note(&source.unit.module)).map(File::Project).collect()
        };
        let mut files = self.files.borrow_mut();
        let ids: Rc<[FileId]> = found.into_iter().map(|file| files.add(file)).collect();
        files.by_key.insert(key.into(), ids.clone());
        ids
    }

    fn exists(&self, key: &str) -> bool {
        self.note(key);
        self.sources.exists(Key::of(key))
    }

    pub(crate) fn module(&self, importer: FileId, specifier: &str) -> Ty {
        let locate = |source: Arc<Source>| self.dialect.locate(specifier, &source.path, &|key| self.exists(key));
        match self.source(importer).map_or(Location::Library, locate) {
            Location::Project(key) => Ty::Module(key.into()),
            Location::Library if self.dialect.stub(specifier).is_some() => {
                Ty::Module(format!("{STUB}{specifier}").into())
            }
            Location::Library => Ty::Library(Library::named(specifier)),
            Location::Missing => Ty::Unknown,
        }
    }

    /// `module.name`.
    pub(crate) fn module_member(&self, module: &str, name: &str, space: Space) -> Option<Meaning> {
        let exported = self.exported(module, name, space, &mut Vec::new());
        if let Some(specifier) = module.strip_prefix(STUB) {
            return exported.or_else(|| Some(Ty::Library(Library::named(specifier).member(name)).into()));
        }
        // `from . import a` in a package's own file exports a name that leads back to this lookup.
        let is_known = |meaning: &Meaning| {
            !matches!(meaning.ty, Ty::Unknown | Ty::Nothing | Ty::Library(_)) || !meaning.decls.is_empty()
        };
        let submodule =
            || Some(Ty::Module(self.dialect.submodule(module, name, &|key| self.exists(key))?.into()).into());
        exported.clone().filter(is_known).or_else(submodule).or(exported)
    }

    pub(crate) fn exported(&self, module: &str, name: &str, space: Space, seen: &mut Vec<FileId>) -> Option<Meaning> {
        self.note(name);
        let files = self.files_of(module);
        // A marker, such as a folder's, is declared by files that are no part of it.
        let is_part = |file: &FileId| module.starts_with(STUB) || self.unit(*file).module == module;
        let files: Vec<FileId> = files.iter().copied().filter(|file| is_part(file) && !seen.contains(file)).collect();
        seen.extend(&files);
        if let Some(own) = self.export_of_any(&files, name, space) {
            return Some(own);
        }
        let stars =
            files.iter().flat_map(|&file| self.unit(file).star_exports.clone().into_iter().map(move |it| (file, it)));
        self.in_stars(stars.map(|(file, star)| self.ty(file, star)), name, space, seen)
    }

    fn in_stars(
        &self,
        stars: impl Iterator<Item = Ty>,
        name: &str,
        space: Space,
        seen: &mut Vec<FileId>,
    ) -> Option<Meaning> {
        let mut library = None;
        for star in stars {
            let found = match &star {
                Ty::Module(key) if self.files_of(key).iter().any(|&it| !self.unit(it).starred.includes(name)) => None,
                Ty::Module(key) => self.exported(key, name, space, seen),
                Ty::Library(outside) => Some(Ty::Library(outside.member(name)).into()),
                Ty::Unknown => None,
                _ => self.member(&star, name, space),
            };
            match found {
                // A library may have any name, so the project's modules are asked first.
                Some(meaning) if meaning.decls.is_empty() && matches!(meaning.ty, Ty::Library(_)) => {
                    _ = library.get_or_insert(meaning);
                }
                Some(meaning) => return Some(meaning),
                None => {}
            }
        }
        library
    }

    pub(crate) fn export_of(&self, file: FileId, name: &str, space: Space) -> Option<Meaning> {
        let unit = self.unit(file);
        let binding = unit.exports.iter().rfind(|it| it.name == name && it.space.meets(space))?;
        Some(self.meaning_in(file, binding.value, space))
    }

    /// A name that a file uses and does not declare.
    pub(crate) fn free(&self, file: FileId, name: &str, space: Space) -> Meaning {
        let unit = self.unit(file);
        let in_package = || self.exported(&unit.module, name, space, &mut Vec::new());
        let in_package = (self.traits.has_packages && self.source(file).is_some()).then(in_package).flatten();
        let imported =
            || self.in_stars(unit.star_imports.iter().map(|&it| self.ty(file, it)), name, space, &mut Vec::new());
        match in_package.or_else(imported) {
            Some(meaning) if !meaning.decls.is_empty() || !matches!(meaning.ty, Ty::Library(_)) => meaning,
            library => self.global(name, space).or(library).unwrap_or_else(|| Ty::Library(Library::named(name)).into()),
        }
    }

    pub(crate) fn global(&self, name: &str, space: Space) -> Option<Meaning> {
        self.export_of(FileId::PRELUDE, name, space)
    }
}
