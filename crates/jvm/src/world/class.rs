//! One class: its declaration, and a cell for each thing that is worked out from it on first use.

use std::sync::{Arc, OnceLock};

use seamline_jvm_decl::kotlin::renamed_key;
use seamline_jvm_decl::{MemberTypes, TypeDecl, type_key};
use seamline_model::facts::Value;
use seamline_model::{Extent, Key, Modifiers, NodeId, Str, SymbolKind};

use super::signature::Signature;
use super::{LocalTypes, SourceFile};
use crate::ScopeId;
use crate::ty::{ClassId, ClassTy, FieldId, MethodId, Ty, VarId};

#[derive(Clone)]
pub(crate) enum Origin {
    Source(Arc<SourceFile>),
    Library,
    /// Named and not found. Nothing is known of its members or supertypes.
    Missing,
}

pub(super) enum Nesting {
    TopLevel,
    Member,
    /// `types` are the local classes and method type variables in scope. Only an anonymous class has `supertype`.
    Local {
        types: LocalTypes,
        supertype: Option<ClassTy>,
    },
}

/// What a class is made from.
pub(super) struct Seed {
    pub(super) decl: Arc<TypeDecl>,
    pub(super) binary_name: Str,
    pub(super) nesting: Nesting,
    pub(super) outer: Option<ClassId>,
    package: Str,
    scope: ScopeId,
    origin: Origin,
}

impl Seed {
    pub(super) fn top_level(decl: Arc<TypeDecl>, package: &str, scope: ScopeId, origin: Origin) -> Self {
        let binary_name = decl.name.clone();
        Self { decl, binary_name, nesting: Nesting::TopLevel, outer: None, package: package.into(), scope, origin }
    }

    pub(super) fn member(decl: Arc<TypeDecl>, outer: &Class) -> Self {
        Self {
            binary_name: [&outer.binary_name, "$", &decl.name].into_iter().collect(),
            decl,
            nesting: Nesting::Member,
            outer: Some(outer.id),
            package: outer.package.clone(),
            scope: outer.scope,
            origin: outer.origin.clone(),
        }
    }

    pub(super) fn missing(name: &str, scope: ScopeId) -> Self {
        let (qualifier, name) = name.rsplit_once('.').unwrap_or(("", name));
        let decl = TypeDecl {
            name: name.into(),
            kind: SymbolKind::Class,
            modifiers: Modifiers::PUBLIC,
            type_params: Vec::new(),
            superclass: None,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            member_types: MemberTypes::Binary(Vec::new()),
            annotations: Vec::new(),
            extent: Extent::default(),
            kotlin: None,
        };
        Self::top_level(Arc::new(decl), qualifier, scope, Origin::Missing)
    }
}

pub(crate) struct Class {
    pub(crate) id: ClassId,
    pub(crate) decl: Arc<TypeDecl>,
    pub(crate) name: Key,
    pub(crate) package: Str,
    pub(crate) package_key: Key,
    pub(crate) scope: ScopeId,
    pub(crate) origin: Origin,
    pub(crate) outer: Option<ClassId>,
    /// The top-level class around it, or itself.
    pub(crate) outermost: ClassId,
    /// Those that it takes from its outer classes, then its own. The variables around a local class are not among
    /// them, since it is only seen where they mean the same.
    pub(crate) params: Box<[VarId]>,
    pub(super) binary_name: Str,
    pub(super) nesting: Nesting,
    pub(super) member_names: Box<[Key]>,
    member_classes: OnceLock<Box<[ClassId]>>,
    members: OnceLock<Members>,
    pub(super) fqn: OnceLock<String>,
    pub(super) node: OnceLock<NodeId>,
    pub(super) bounds: OnceLock<Box<[Ty]>>,
    pub(super) superclasses: OnceLock<Box<[ClassId]>>,
    pub(super) supertypes: OnceLock<Box<[ClassTy]>>,
    pub(super) ancestors: OnceLock<Box<[ClassTy]>>,
    pub(super) member_names_above: OnceLock<Box<[Key]>>,
    pub(crate) functional_method: OnceLock<Option<MethodId>>,
    /// For its fields, then for its methods.
    pub(super) inferred: OnceLock<Box<[OnceLock<super::inferred::Outcome>]>>,
    pub(super) aliased: OnceLock<Box<[Ty]>>,
}

struct Members {
    methods: Box<[MethodCells]>,
    fields: Box<[FieldCells]>,
    /// Both sorted by name, then position.
    method_names: Box<[(Key, u32)]>,
    field_names: Box<[(Key, u32)]>,
}

#[derive(Default)]
pub(super) struct MethodCells {
    pub(super) signature: OnceLock<Box<Signature>>,
    pub(super) node: OnceLock<NodeId>,
}

#[derive(Default)]
pub(super) struct FieldCells {
    pub(super) ty: OnceLock<Ty>,
    pub(super) node: OnceLock<NodeId>,
    pub(super) value: OnceLock<Option<Box<(Value, bool)>>>,
}

impl Class {
    pub(super) fn new(slot: u32, seed: Seed, outer: Option<&Self>) -> Self {
        let package_key = Key::of(&seed.package);
        let id = ClassId { slot, key: type_key(package_key, Key::of(&seed.binary_name)) };
        let is_inner = matches!(seed.nesting, Nesting::Member) && !seed.decl.modifiers.contains(Modifiers::STATIC);
        let inherited = outer.filter(|_| is_inner).map_or(&[][..], |outer| &outer.params);
        let own = (0..seed.decl.type_params.len() as u32).map(|index| VarId { class_slot: slot, method: None, index });
        let member_names = match &seed.decl.member_types {
            MemberTypes::Source(members) => members.iter().map(|member| Key::of(&member.name)).collect(),
            MemberTypes::Binary(names) => names.iter().map(|name| Key::of(name)).collect(),
        };
        Self {
            id,
            name: Key::of(&seed.decl.name),
            package: seed.package,
            package_key,
            scope: seed.scope,
            origin: seed.origin,
            outer: seed.outer,
            outermost: outer.map_or(id, |outer| outer.outermost),
            params: inherited.iter().copied().chain(own).collect(),
            decl: seed.decl,
            binary_name: seed.binary_name,
            nesting: seed.nesting,
            member_names,
            member_classes: OnceLock::new(),
            members: OnceLock::new(),
            fqn: OnceLock::new(),
            node: OnceLock::new(),
            bounds: OnceLock::new(),
            superclasses: OnceLock::new(),
            supertypes: OnceLock::new(),
            ancestors: OnceLock::new(),
            member_names_above: OnceLock::new(),
            functional_method: OnceLock::new(),
            inferred: OnceLock::new(),
            aliased: OnceLock::new(),
        }
    }

    pub(crate) fn file(&self) -> Option<&SourceFile> {
        if let Origin::Source(file) = &self.origin { Some(file) } else { None }
    }

    pub(crate) fn is_source(&self) -> bool {
        self.file().is_some()
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self.origin, Origin::Missing)
    }

    /// Missing, and not even its package is known. It may be generated code that extends the project's.
    pub(crate) fn is_nameless(&self) -> bool {
        self.is_missing() && !self.package.starts_with(char::is_lowercase)
    }

    pub(crate) fn is_interface(&self) -> bool {
        matches!(self.decl.kind, SymbolKind::Interface | SymbolKind::Annotation)
    }

    /// The number of `params` that come from outer classes.
    pub(crate) fn outer_params(&self) -> usize {
        self.params.len() - self.decl.type_params.len()
    }

    /// The type of `this`.
    pub(crate) fn this_type(&self) -> ClassTy {
        ClassTy::new(self.id, self.params.iter().copied().map(Ty::Var))
    }

    /// The member classes of a source class, in order.
    pub(crate) fn member_classes(&self) -> &[ClassId] {
        self.member_classes.get().map_or(&[], |classes| classes)
    }

    pub(super) fn set_member_classes(&self, classes: Box<[ClassId]>) {
        self.member_classes.get_or_init(|| classes);
    }

    fn members(&self) -> &Members {
        fn sorted(names: impl Iterator<Item = (Key, u32)>) -> Box<[(Key, u32)]> {
            let mut index: Box<[_]> = names.collect();
            index.sort_unstable();
            index
        }
        let methods = || self.decl.methods.iter().zip(0..);
        let renamed = || methods().filter_map(|(it, at)| Some((renamed_key(Key::of(it.renamed_from()?)), at)));
        self.members.get_or_init(|| Members {
            methods: self.decl.methods.iter().map(|_| MethodCells::default()).collect(),
            fields: self.decl.fields.iter().map(|_| FieldCells::default()).collect(),
            method_names: sorted(methods().map(|(method, at)| (Key::of(&method.name), at)).chain(renamed())),
            field_names: sorted(self.decl.fields.iter().map(|field| Key::of(&field.name)).zip(0..)),
        })
    }

    pub(super) fn method_cells(&self, index: u32) -> &MethodCells {
        &self.members().methods[index as usize]
    }

    pub(super) fn field_cells(&self, index: u32) -> &FieldCells {
        &self.members().fields[index as usize]
    }

    pub(crate) fn methods(&self) -> impl Iterator<Item = MethodId> + use<> {
        let class = self.id;
        (0..self.decl.methods.len() as u32).map(move |index| MethodId { class, index })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = FieldId> + use<> {
        let class = self.id;
        (0..self.decl.fields.len() as u32).map(move |index| FieldId { class, index })
    }

    pub(crate) fn methods_named(&self, name: Key) -> impl Iterator<Item = MethodId> {
        named(&self.members().method_names, name).map(|index| MethodId { class: self.id, index })
    }

    /// More than one only in broken code.
    pub(crate) fn fields_named(&self, name: Key) -> impl Iterator<Item = FieldId> {
        named(&self.members().field_names, name).map(|index| FieldId { class: self.id, index })
    }
}

fn named(index: &[(Key, u32)], name: Key) -> impl Iterator<Item = u32> {
    let first = index.partition_point(|(key, _)| *key < name);
    index[first..].iter().take_while(move |(key, _)| *key == name).map(|(_, at)| *at)
}
