//! Every class that a scope can see, found on demand: in source first, then in the scope's classpath.

mod class;
mod constant;
mod cycle;
mod generated;
mod hierarchy;
mod imports;
mod inferred;
pub(crate) mod known;
mod kotlin;
mod prelude;
mod signature;
mod symbol;
mod type_name;

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;
use seamline_jvm_decl::{MemberTypes, TypeDecl, type_key};
use seamline_jvm_library::Classpath;
use seamline_model::{Key, Str};

pub(crate) use class::{Class, Origin};
use class::{Nesting, Seed};
pub(crate) use hierarchy::is_inherited;
pub(crate) use imports::SourceFile;
pub(crate) use kotlin::Home;
pub(crate) use symbol::{Symbol, distinct};
pub(crate) use type_name::{LocalTypes, NamedType, TypeScope};

use crate::ty::{ClassId, ClassTy};
use crate::{Scope, ScopeId, SourceUnit, Sources};

/// The classes of a project and of its libraries. It does no work until a file is bound, and then only for the
/// declarations that this file needs.
pub struct World<'s> {
    sources: &'s dyn Sources,
    scopes: Vec<ScopeClasses>,
    /// Serves a file whose scope was not given.
    lone_scope: ScopeClasses,
    classes: boxcar::Vec<Class>,
    files: Mutex<FxHashMap<String, Arc<SourceFile>>>,
}

struct ScopeClasses {
    scope: Scope,
    found: RwLock<FxHashMap<Key, Option<ClassId>>>,
    /// By the key of a top-level member of Kotlin.
    declaring: RwLock<FxHashMap<Key, Arc<[Arc<SourceUnit>]>>>,
    object: OnceLock<ClassId>,
}

impl From<Scope> for ScopeClasses {
    fn from(scope: Scope) -> Self {
        Self { scope, found: RwLock::default(), declaring: RwLock::default(), object: OnceLock::new() }
    }
}

impl Index<ClassId> for World<'_> {
    type Output = Class;

    fn index(&self, id: ClassId) -> &Class {
        self.slot(id.slot)
    }
}

impl<'s> World<'s> {
    pub fn new(scopes: Vec<Scope>, sources: &'s dyn Sources) -> Self {
        Self {
            sources,
            scopes: scopes.into_iter().map(ScopeClasses::from).collect(),
            lone_scope: Scope { sees: Vec::new(), classpath: Classpath::builtin() }.into(),
            classes: boxcar::Vec::new(),
            files: Mutex::default(),
        }
    }

    pub(crate) fn slot(&self, slot: u32) -> &Class {
        &self.classes[slot as usize]
    }

    fn scope(&self, scope: ScopeId) -> &ScopeClasses {
        self.scopes.get(scope.0 as usize).unwrap_or(&self.lone_scope)
    }

    /// Looks `key` up in the scope once. `prepare` may be slow, so it runs outside the lock; `create` runs inside,
    /// so that a class gets one slot.
    fn cached<T>(
        &self,
        scope: ScopeId,
        key: Key,
        prepare: impl FnOnce() -> T,
        create: impl FnOnce(T) -> Option<ClassId>,
    ) -> Option<ClassId> {
        let found = &self.scope(scope).found;
        if let Some(class) = found.read().get(&key) {
            return *class;
        }
        let prepared = prepare();
        *found.write().entry(key).or_insert_with(|| create(prepared))
    }

    /// A top-level class, by its `type_key`.
    pub(crate) fn top_level(&self, scope: ScopeId, key: Key) -> Option<ClassId> {
        let prepare = || match self.source_class(scope, key) {
            Some(class) => Ok(class),
            None => Err(prelude::class(key).or_else(|| {
                let library = self.scope(scope).scope.classpath.find(key)?;
                Some((Str::from(&*library.package), library.decl.clone()))
            })),
        };
        self.cached(scope, key, prepare, |found| match found {
            Ok(class) => Some(class),
            Err(library) => {
                library.map(|(package, decl)| self.add(Seed::top_level(decl, &package, scope, Origin::Library)))
            }
        })
    }

    /// Those that the scope sees, the nearest first.
    fn units_declaring(&self, scope: ScopeId, key: Key) -> Vec<Arc<SourceUnit>> {
        let sees = &self.scope(scope).scope.sees;
        let distance = |unit: &SourceUnit| sees.iter().position(|seen| *seen == unit.scope);
        let mut units = self.sources.declaring(key, sees);
        units.retain(|unit| distance(unit).is_some());
        units.sort_by(|a, b| (distance(a), &a.path).cmp(&(distance(b), &b.path)));
        units
    }

    fn source_class(&self, scope: ScopeId, key: Key) -> Option<ClassId> {
        self.file(self.units_declaring(scope, key).first()?).types().iter().copied().find(|class| class.key == key)
    }

    /// The file's classes are made on the first call.
    pub(crate) fn file(&self, source: &Arc<SourceUnit>) -> Arc<SourceFile> {
        let mut files = self.files.lock();
        if let Some(file) = files.get(&source.path) {
            return file.clone();
        }
        let file = Arc::new(SourceFile::new(source.clone()));
        let seeds = source.unit.types.iter().map(|decl| {
            Seed::top_level(decl.clone(), &source.unit.package, source.scope, Origin::Source(file.clone()))
        });
        file.set_types(seeds.map(|seed| self.add(seed)).collect());
        files.insert(source.path.clone(), file.clone());
        file
    }

    fn add(&self, seed: Seed) -> ClassId {
        let outer = seed.outer.map(|outer| &self[outer]);
        let class = self.slot(self.classes.push_with(|slot| Class::new(slot as u32, seed, outer)) as u32);
        if let MemberTypes::Source(members) = &class.decl.member_types {
            class.set_member_classes(members.iter().map(|decl| self.add(Seed::member(decl.clone(), class))).collect());
        }
        class.id
    }

    /// The member class that `outer` itself declares under this name.
    pub(crate) fn declared_member_class(&self, outer: ClassId, name: Key) -> Option<ClassId> {
        let outer = &self[outer];
        let at = outer.member_names.iter().position(|member| *member == name)?;
        match &outer.decl.member_types {
            MemberTypes::Source(_) => outer.member_classes().get(at).copied(),
            MemberTypes::Binary(names) => {
                let prepare = || {
                    let binary_name = Key::of(&format!("{}${}", outer.binary_name, names[at]));
                    self.scope(outer.scope).scope.classpath.find(type_key(outer.package_key, binary_name))
                };
                self.cached(outer.scope, outer.id.key.and(name), prepare, |library| {
                    library.map(|library| self.add(Seed::member(library.decl.clone(), outer)))
                })
            }
        }
    }

    /// Stands for a class that is named and not found. `name` is dotted, and has a package if one is known.
    pub(crate) fn missing(&self, scope: ScopeId, name: &str) -> ClassId {
        let create = |()| Some(self.add(Seed::missing(name, scope)));
        let key = Key::of(name).and(Key::constant("missing"));
        self.cached(scope, key, || (), create).unwrap_or_else(|| self.add(Seed::missing(name, scope)))
    }

    /// A class in a block, or with `supertype` an anonymous one. It can see `local_types`.
    pub(crate) fn local_class(
        &self,
        decl: TypeDecl,
        outer: ClassId,
        local_types: LocalTypes,
        supertype: Option<ClassTy>,
    ) -> ClassId {
        let outer = &self[outer];
        let mut seed = Seed::member(Arc::new(decl), outer);
        seed.binary_name = Str::from(format!("{}${}", outer.binary_name, seed.decl.extent.start_byte));
        seed.nesting = Nesting::Local { types: local_types, supertype };
        self.add(seed)
    }

    pub(crate) fn object(&self, scope: ScopeId) -> ClassId {
        *self.scope(scope).object.get_or_init(|| self.known(scope, known::OBJECT))
    }

    /// One of the classes in `known`.
    pub(crate) fn known(&self, scope: ScopeId, key: Key) -> ClassId {
        self.top_level(scope, key).unwrap_or_else(|| self.missing(scope, "?"))
    }
}
