//! The names and ids under which declarations appear in the graph.

use std::borrow::Cow;

use seamline_jvm_decl::kotlin::Role;
use seamline_jvm_decl::{ParamDecl, TypeRef};
use seamline_model::{Key, NodeId};

use super::World;
use crate::ty::{ClassId, FieldId, MethodId, Ty};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Class(ClassId),
    Method(MethodId),
    Field(FieldId),
}

impl Symbol {
    /// The class itself, or the class that declares the member.
    pub(crate) fn class(self) -> ClassId {
        match self {
            Self::Class(class) | Self::Method(MethodId { class, .. }) | Self::Field(FieldId { class, .. }) => class,
        }
    }
}

/// Tells apart declarations that would share a name: local classes of two methods, or both sides of a merge conflict.
pub(crate) fn distinct(name: String, earlier_namesakes: usize) -> String {
    if earlier_namesakes == 0 { name } else { format!("{name}~{}", earlier_namesakes + 1) }
}

impl World<'_> {
    pub(crate) fn node_id(&self, symbol: Symbol) -> NodeId {
        let class = &self[symbol.class()];
        let cell = match symbol {
            Symbol::Class(_) => &class.node,
            Symbol::Method(method) => &class.method_cells(method.index).node,
            Symbol::Field(field) => &class.field_cells(field.index).node,
        };
        *cell.get_or_init(|| self.id_of(symbol, &self.fqn(symbol)))
    }

    pub(crate) fn id_of(&self, symbol: Symbol, fqn: &str) -> NodeId {
        self[symbol.class()].file().map_or_else(|| NodeId::library(fqn), |file| NodeId::symbol(&file.source.path, fqn))
    }

    pub(crate) fn fqn(&self, symbol: Symbol) -> String {
        match symbol {
            Symbol::Class(class) => self.class_fqn(class).to_owned(),
            Symbol::Method(method) => self.method_fqn(method),
            Symbol::Field(field) => {
                let name = &self.field(field).name;
                let earlier = self[field.class].fields_named(Key::of(name)).take_while(|other| *other != field).count();
                distinct([self.class_fqn(field.class), "#", name].concat(), earlier)
            }
        }
    }

    /// A local class must have been named by `name_local_class`.
    pub(crate) fn class_fqn(&self, id: ClassId) -> &str {
        let class = &self[id];
        class.fqn.get_or_init(|| {
            let (qualifier, siblings) = match class.outer {
                Some(outer) => (self.class_fqn(outer), self[outer].member_classes()),
                None => (class.package.as_str(), class.file().map_or(&[][..], |file| file.types())),
            };
            let earlier =
                siblings.iter().take_while(|other| other.slot != id.slot).filter(|other| **other == id).count();
            let separator = if qualifier.is_empty() { "" } else { "." };
            distinct([qualifier, separator, &class.decl.name].concat(), earlier)
        })
    }

    /// Whether broken code declares a top-level class twice in one file, so that its name may mean the other.
    pub(crate) fn has_namesake(&self, id: ClassId) -> bool {
        self[id].file().is_some_and(|file| file.types().iter().any(|other| *other == id && other.slot != id.slot))
    }

    /// Local classes are numbered in source order, which is known only once their file is bound.
    pub(crate) fn name_local_class(&self, id: ClassId, fqn: String) {
        self[id].fqn.get_or_init(|| fqn);
    }

    /// A class's dotted name, which does not need a local class to have been named.
    pub(super) fn written_name(&self, id: ClassId) -> String {
        let class = &self[id];
        let qualifier = class.outer.map_or_else(|| class.package.to_string(), |outer| self.written_name(outer));
        if qualifier.is_empty() { class.decl.name.to_string() } else { format!("{qualifier}.{}", class.decl.name) }
    }

    fn method_fqn(&self, method: MethodId) -> String {
        let decl = self.method(method);
        let decl = &*if decl.role() == Some(Role::Setter) { self.shown_method(method) } else { Cow::Borrowed(decl) };
        let same_param = |(a, b): (&ParamDecl, &ParamDecl)| simple_name(&a.ty) == simple_name(&b.ty);
        let collides = |other: &MethodId| {
            let params = &self.method(*other).params;
            *other != method && params.len() == decl.params.len() && params.iter().zip(&decl.params).all(same_param)
        };
        let colliding: Vec<MethodId> = self[method.class].methods_named(Key::of(&decl.name)).filter(collides).collect();
        let mut fqn = [self.class_fqn(method.class), "#", &decl.name, "("].concat();
        if colliding.is_empty() {
            for (at, param) in decl.params.iter().enumerate() {
                let (name, dimensions) = simple_name(&param.ty);
                fqn.extend(
                    [if at == 0 { "" } else { "," }, name].into_iter().chain(std::iter::repeat_n("[]", dimensions)),
                );
            }
            return fqn + ")";
        }
        let params = self.qualified_params(method);
        let is_earlier_twin =
            |other: &&MethodId| other.index < method.index && self.qualified_params(**other) == params;
        distinct(fqn + &params + ")", colliding.iter().filter(is_earlier_twin).count())
    }

    fn qualified_params(&self, method: MethodId) -> String {
        let names: Vec<_> = self.signature(method).params.iter().map(|ty| self.erased_name(&self.erase(ty))).collect();
        names.join(",")
    }

    pub(crate) fn erased_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Primitive(primitive) => primitive.keyword().to_owned(),
            Ty::Class(class) => self.written_name(class.id),
            Ty::Array(element) => self.erased_name(element) + "[]",
            _ => "?".to_owned(),
        }
    }
}

/// The last name of a type as written, and its array dimensions.
fn simple_name(ty: &TypeRef) -> (&str, usize) {
    let segments = match ty {
        TypeRef::Primitive(primitive) => return (primitive.keyword(), 0),
        TypeRef::Array(element) => {
            let (name, dimensions) = simple_name(element);
            return (name, dimensions + 1);
        }
        TypeRef::Named(segments) => &segments[..],
        TypeRef::Qualified(ty) => &ty.segments,
        _ => &[],
    };
    (segments.last().map_or("?", |segment| &segment.name), 0)
}
