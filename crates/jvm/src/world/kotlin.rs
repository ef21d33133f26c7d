//! What a Kotlin file's top level has in scope, and the classes that only Kotlin has: aliases, objects and companions.

use seamline_jvm_decl::kotlin::{Form, getter_name, member_key};
use seamline_jvm_decl::{ImportKind, type_key};
use seamline_model::Key;

use super::class::Nesting;
use super::cycle::once;
use super::imports::split_last;
use super::{Class, SourceFile, TypeScope, World, known, prelude};
use crate::ScopeId;
use crate::ty::{ClassId, ClassTy, FieldId, Ty};

const DEFAULT_IMPORTS: [Key; 9] = [
    Key::constant("kotlin"),
    Key::constant("kotlin.annotation"),
    Key::constant("kotlin.collections"),
    Key::constant("kotlin.comparisons"),
    Key::constant("kotlin.io"),
    Key::constant("kotlin.jvm"),
    Key::constant("kotlin.ranges"),
    Key::constant("kotlin.sequences"),
    Key::constant("kotlin.text"),
];

/// A class whose function or property a file can name without a qualifier.
#[derive(Clone, Copy)]
pub(crate) struct Home<'f> {
    pub(crate) class: ClassId,
    /// The member's own name, which an import may have replaced.
    pub(crate) name: &'f str,
}

impl Class {
    /// That of a class in Kotlin source.
    pub(crate) fn companion(&self, world: &World) -> Option<ClassId> {
        self.decl.kotlin?;
        self.member_classes().iter().copied().find(|member| world[*member].decl.kotlin == Some(Form::Companion))
    }

    pub(crate) fn is_extension_function(&self) -> bool {
        self.decl.kotlin == Some(Form::ExtensionFunction)
    }

    /// Whether it comes from our own table of Kotlin's libraries.
    pub(crate) fn is_prelude(&self) -> bool {
        self.decl.kotlin.is_some() && !self.is_source()
    }

    /// Whether its name is also a value. A class file shows that only by convention.
    pub(crate) fn is_object(&self) -> bool {
        let has_instance = || self.fields_named(Key::constant("INSTANCE")).next().is_some();
        match self.decl.kotlin {
            Some(form) => matches!(form, Form::Object | Form::Companion),
            None => !self.is_source() && (self.decl.name == "Companion" || has_instance()),
        }
    }
}

fn imported<'f>(file: &'f SourceFile, name: &str) -> impl Iterator<Item = &'f str> {
    let all = file.source.unit.kotlin.iter().flat_map(|kotlin| &kotlin.imported);
    all.filter(move |(imported, _)| imported == name).map(|(_, path)| path.as_str())
}

impl World<'_> {
    pub(crate) fn is_local(&self, class: ClassId) -> bool {
        self.enclosing(class).any(|class| matches!(class.nesting, Nesting::Local { .. }))
    }

    /// The object that a class's name stands for as a value.
    pub(crate) fn object_named(&self, id: ClassId) -> Option<ClassId> {
        let class = &self[id];
        if class.is_object() {
            return Some(id);
        }
        let compiled = || self.declared_member_class(id, Key::constant("Companion")).filter(|_| !class.is_source());
        class.companion(self).or_else(compiled)
    }

    /// What an alias stands for, in terms of its own variables.
    pub(crate) fn aliased(&self, id: ClassId) -> Ty {
        // Only `Nothing` stands for no type. Like that of `null`, its type fits any other.
        let target = self[id].decl.superclass.as_ref();
        let resolve = || vec![target.map_or(Ty::Null, |ty| self.resolve(ty, &TypeScope::header(id)))];
        once(&self[id].aliased, resolve).first().cloned().unwrap_or(Ty::Unknown)
    }

    pub(super) fn expanded(&self, ty: ClassTy) -> Ty {
        if self[ty.id].decl.kotlin != Some(Form::Alias) {
            return ty.into();
        }
        self.aliased(ty.id).replace(&mut |var| Some(self.argument(&ty, var).unwrap_or(Ty::Unknown)))
    }

    pub(crate) fn unaliased(&self, id: ClassId) -> ClassId {
        if self[id].decl.kotlin == Some(Form::Alias) { self.aliased(id).class().map_or(id, |it| it.id) } else { id }
    }

    pub(super) fn kotlin_file_type(&self, file: &SourceFile, name: &str, key: Key) -> Option<ClassId> {
        let scope = file.source.scope;
        let in_package = |package: &str| self.top_level(scope, type_key(Key::of(package), key));
        let in_class = |path| self.declared_member_class(self.find_qualified(scope, path)?, key);
        // An import that names no class names a function, or else a class that is missing.
        let missing = |path: &str| {
            let (package, name) = split_last(path);
            let names_type =
                name.starts_with(char::is_uppercase) && self.facades(scope, Key::of(package), name).is_empty();
            names_type.then(|| {
                self.default_type(scope, key)
                    .filter(|_| package.starts_with("kotlin"))
                    .unwrap_or_else(|| self.missing(scope, path))
            })
        };
        (imported(file, name).find_map(|path| self.find_qualified(scope, path).or_else(|| missing(path))))
            .or_else(|| file.types().iter().copied().find(|class| self[*class].name == key))
            .or_else(|| in_package(&file.source.unit.package))
            .or_else(|| file.imports(ImportKind::OnDemand).find_map(|path| in_package(path).or_else(|| in_class(path))))
            .or_else(|| self.default_type(scope, key))
    }

    pub(super) fn default_type(&self, scope: ScopeId, name: Key) -> Option<ClassId> {
        let mut packages = DEFAULT_IMPORTS.into_iter().chain([known::JAVA_LANG]);
        packages.find_map(|package| self.top_level(scope, type_key(package, name)))
    }

    /// The class that an import names, or that holds the member which it names.
    pub(super) fn kotlin_import(&self, scope: ScopeId, path: &str) -> Option<ClassId> {
        let (qualifier, name) = split_last(path);
        (self.find_qualified(scope, path))
            .or_else(|| self.homes_in(scope, qualifier, name).first().map(|home| home.class))
            .or_else(|| name.starts_with(char::is_uppercase).then(|| self.missing(scope, path)))
    }

    /// The classes of a package that hold a top-level function or property of this name.
    fn facades(&self, scope: ScopeId, package: Key, name: &str) -> Vec<ClassId> {
        let declaring = &self.scope(scope).declaring;
        let mut found = Vec::new();
        for key in [name, &getter_name(name)].map(|name| member_key(package, Key::of(name))) {
            let known = declaring.read().get(&key).cloned();
            let units = known.unwrap_or_else(|| {
                let units = self.units_declaring(scope, key).into();
                declaring.write().entry(key).or_insert(units).clone()
            });
            let own = units.iter().filter_map(|unit| self.file(unit).types().last().copied());
            for class in own.chain(prelude::facades(key).iter().filter_map(|key| self.top_level(scope, *key))) {
                if found.iter().all(|other: &ClassId| other.slot != class.slot) {
                    found.push(class);
                }
            }
        }
        found
    }

    /// `qualifier` is a package or a class.
    pub(crate) fn homes_in<'f>(&self, scope: ScopeId, qualifier: &str, name: &'f str) -> Vec<Home<'f>> {
        let classes =
            self.facades(scope, Key::of(qualifier), name).into_iter().chain(self.find_qualified(scope, qualifier));
        classes.map(|class| Home { class, name }).collect()
    }

    /// By priority: what is imported by name, the file's package, what is imported with `*`, and the default imports.
    pub(crate) fn homes<'f>(&self, file: &'f SourceFile, name: &'f str) -> [Vec<Home<'f>>; 4] {
        let scope = file.source.scope;
        let in_package = |package| self.facades(scope, package, name).into_iter().map(|class| Home { class, name });
        [
            imported(file, name).map(split_last).flat_map(|(owner, name)| self.homes_in(scope, owner, name)).collect(),
            in_package(Key::of(&file.source.unit.package)).collect(),
            file.imports(ImportKind::OnDemand).flat_map(|path| self.homes_in(scope, path, name)).collect(),
            DEFAULT_IMPORTS.into_iter().flat_map(in_package).collect(),
        ]
    }

    pub(super) fn top_level_field(&self, file: &SourceFile, name: &str) -> Option<FieldId> {
        file.source.unit.kotlin.as_ref()?;
        let homes = self.homes(file, name).concat();
        let fields = homes.iter().filter_map(|home| self.field_named(home.class, Key::of(home.name)));
        // Files may each have a private constant of one name.
        fields.min_by_key(|field| file.types().iter().all(|own| own.slot != field.class.slot))
    }
}
