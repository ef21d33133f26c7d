//! From a type as written to the type that it means (6.5.5).

use std::sync::Arc;

use seamline_jvm_decl::{Segment, TypeRef, type_key};
use seamline_model::Key;

use super::World;
use super::class::Nesting;
use crate::ty::{ClassId, ClassTy, Ty, VarId};

/// What a simple type name can mean.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NamedType {
    Var(VarId),
    /// `member_of` is the enclosing class of which it was found to be a member.
    Class {
        id: ClassId,
        member_of: Option<ClassId>,
    },
}

/// The local classes and method type variables in scope, the innermost last.
pub(crate) type LocalTypes = Arc<[(Key, NamedType)]>;

/// Where a type is written.
pub(crate) struct TypeScope<'a> {
    pub(crate) class: ClassId,
    pub(crate) locals: &'a [(Key, NamedType)],
    /// A class's members are not in scope in its own `extends` and `implements`.
    pub(crate) in_header: bool,
}

impl TypeScope<'_> {
    pub(crate) fn header(class: ClassId) -> Self {
        Self { class, locals: &[], in_header: true }
    }

    pub(crate) fn body(class: ClassId) -> Self {
        Self { class, locals: &[], in_header: false }
    }
}

/// The first class or variable that a dotted name reaches.
struct Head<'t> {
    named: NamedType,
    /// The segment that names it, and those after it.
    segments: &'t [Segment],
}

impl World<'_> {
    pub(crate) fn resolve(&self, ty: &TypeRef, scope: &TypeScope) -> Ty {
        match ty {
            TypeRef::Void => Ty::Void,
            TypeRef::Primitive(primitive) => Ty::Primitive(*primitive),
            TypeRef::Array(element) => self.resolve(element, scope).array(),
            TypeRef::Unbounded => Ty::Unbounded,
            TypeRef::Inferred(_) => Ty::Unknown,
            TypeRef::Extends(bound) => self.resolve(bound, scope).or_subtype(),
            TypeRef::Super(bound) => self.resolve(bound, scope).or_supertype(),
            TypeRef::Named(_) | TypeRef::Qualified(_) => {
                let Some(Head { named, segments: [first, rest @ ..] }) = self.head(ty, scope) else {
                    return Ty::Unknown;
                };
                match named {
                    NamedType::Var(var) => Ty::Var(var),
                    NamedType::Class { id, member_of } => {
                        let outer = member_of.filter(|_| self[id].outer_params() > 0).map(|c| self[c].this_type());
                        let head = self.apply(id, outer.as_ref(), &first.args, scope);
                        let member = |outer: ClassTy, segment: &Segment| {
                            self.apply(self.select(outer.id, &segment.name), Some(&outer), &segment.args, scope)
                        };
                        self.expanded(rest.iter().fold(head, member))
                    }
                }
            }
        }
    }

    /// The class of a type, without resolving its arguments.
    pub(crate) fn class_of(&self, ty: &TypeRef, scope: &TypeScope) -> Option<ClassId> {
        let Head { named: NamedType::Class { id, .. }, segments } = self.head(ty, scope)? else { return None };
        Some(self.unaliased(segments.iter().skip(1).fold(id, |outer, segment| self.select(outer, &segment.name))))
    }

    /// Visits the classes in a resolved type, but not in the arguments that an inner class takes from around it.
    pub(crate) fn each_written_class(&self, ty: &Ty, visit: &mut impl FnMut(ClassId)) {
        let unwritten = ty.class().map_or(0, |class| {
            visit(class.id);
            self[class.id].outer_params()
        });
        ty.parts().iter().skip(unwritten).for_each(|part| self.each_written_class(part, visit));
    }

    /// The class of a dotted name.
    pub(crate) fn class_named(&self, name: &str, scope: &TypeScope) -> Option<ClassId> {
        let segments = name.split('.').map(|name| Segment { name: name.into(), args: Box::default() });
        self.class_of(&TypeRef::Named(segments.collect()), scope)
    }

    /// `outer.name`, which may be missing.
    pub(crate) fn select(&self, outer: ClassId, name: &str) -> ClassId {
        self.member_class(outer, Key::of(name))
            .unwrap_or_else(|| self.missing(self[outer].scope, &format!("{}.{name}", self.written_name(outer))))
    }

    /// `class<args>`, as a member of `outer`.
    pub(crate) fn apply(&self, id: ClassId, outer: Option<&ClassTy>, args: &[TypeRef], scope: &TypeScope) -> ClassTy {
        let class = &self[id];
        let own = args.iter().map(|arg| self.resolve(arg, scope));
        if class.is_missing() {
            return ClassTy::new(id, own);
        }
        if args.len() != class.decl.type_params.len() || class.params.is_empty() {
            return ClassTy::raw(id);
        }
        match self.outer_args(id, outer) {
            Some(inherited) => ClassTy::new(id, inherited.into_iter().chain(own)),
            None if args.is_empty() => ClassTy::raw(id),
            None => ClassTy::new(id, std::iter::repeat_n(Ty::Unknown, class.outer_params()).chain(own)),
        }
    }

    /// The arguments that an inner class takes from an instance of `outer`. Absent where that is raw.
    pub(crate) fn outer_args(&self, id: ClassId, outer: Option<&ClassTy>) -> Option<Vec<Ty>> {
        let class = &self[id];
        if class.outer_params() == 0 {
            return Some(Vec::new());
        }
        Some(self.as_super(outer?, class.outer?)?.args().to_vec()).filter(|args| args.len() == class.outer_params())
    }

    fn head<'t>(&self, ty: &'t TypeRef, scope: &TypeScope) -> Option<Head<'t>> {
        let module = self[scope.class].scope;
        let class = |id, segments| Head { named: NamedType::Class { id, member_of: None }, segments };
        let in_package = |package: &str, name: &str| self.top_level(module, type_key(Key::of(package), Key::of(name)));
        match ty {
            TypeRef::Qualified(ty) => {
                let name = &ty.segments.first()?.name;
                let id = in_package(&ty.package, name);
                Some(class(id.unwrap_or_else(|| self.missing(module, &format!("{}.{name}", ty.package))), &ty.segments))
            }
            TypeRef::Named(segments) => {
                let first = &segments.first()?.name;
                if let Some(named) = self.simple_type(first, scope) {
                    return Some(Head { named, segments });
                }
                // A variable that a class file names and does not declare.
                if !self[scope.class].is_source() && self[scope.class].decl.kotlin.is_none() {
                    return None;
                }
                let mut path = first.to_string();
                for (at, segment) in segments.iter().enumerate().skip(1) {
                    if let Some(id) = in_package(&path, &segment.name) {
                        return Some(class(id, &segments[at..]));
                    }
                    path.extend([".", &segment.name]);
                }
                Some(class(self.missing(module, &path), &segments[segments.len() - 1..]))
            }
            _ => None,
        }
    }

    pub(crate) fn simple_type(&self, name: &str, scope: &TypeScope) -> Option<NamedType> {
        let key = Key::of(name);
        let among = |locals: &[(Key, NamedType)]| locals.iter().rfind(|(local, _)| *local == key).map(|(_, ty)| *ty);
        if let Some(local) = among(scope.locals) {
            return Some(local);
        }
        for class in self.enclosing(scope.class) {
            if let Some(index) = class.decl.type_params.iter().position(|param| param.name == name) {
                return Some(NamedType::Var(VarId { class_slot: class.id.slot, method: None, index: index as u32 }));
            }
            let sees_members = class.is_source() && !(scope.in_header && class.id == scope.class);
            if sees_members && let Some(id) = self.member_class(class.id, key) {
                return Some(NamedType::Class { id, member_of: Some(class.id) });
            }
            if let Some(id) = class.companion(self).and_then(|companion| self.declared_member_class(companion, key)) {
                return Some(NamedType::Class { id, member_of: None });
            }
            if let Nesting::Local { types, .. } = &class.nesting {
                let itself = (class.name == key).then_some(NamedType::Class { id: class.id, member_of: None });
                if let Some(local) = itself.or_else(|| among(types)) {
                    return Some(local);
                }
            }
        }
        let class = &self[scope.class];
        let id = match class.file() {
            Some(file) => self.file_type(file, name, key)?,
            None => class.decl.kotlin.and_then(|_| self.default_type(class.scope, key))?,
        };
        Some(NamedType::Class { id, member_of: None })
    }
}
