//! What a name in an expression means: a variable, else a type, else a package (6.5.2).

use seamline_java_syntax::ast::{Expr, ExprKind, Ident};
use seamline_jvm_decl::type_key;
use seamline_model::{EdgeKind, Key};

use super::{Checker, Declares};
use crate::ty::{ClassId, ClassTy, FieldId, Ty};
use crate::types::Sites;
use crate::world::{NamedType, Symbol};

pub(super) enum Meaning {
    Value(Ty),
    Type(Ty),
    /// Also any dotted name that was not found.
    Package(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Update,
}

impl<'a> Checker<'a> {
    pub(super) fn meaning(&mut self, expr: &'a Expr<'a>, access: Access) -> Meaning {
        let meaning = match expr.kind {
            ExprKind::Name(name) => self.simple_name(name, access),
            ExprKind::Select { target, name } => self.selection(target, name, access),
            _ => return Meaning::Value(self.standalone(expr)),
        };
        match meaning {
            Meaning::Value(ty) if access == Access::Read => Meaning::Value(self.types.capture(ty)),
            Meaning::Type(ty) => {
                self.mention(&ty, expr.span.start);
                Meaning::Type(ty)
            }
            _ => meaning,
        }
    }

    /// The meaning of what stands before the name of a method. A package cannot, so a name that looks like a
    /// class's is taken for a missing class, and any other for a variable of unknown type.
    pub(super) fn receiver(&mut self, expr: &'a Expr<'a>) -> Meaning {
        match self.meaning(expr, Access::Read) {
            Meaning::Package(path) if path.rsplit('.').next().is_some_and(looks_like_class) => {
                let class = self.world.missing(self.file.source.scope, &path);
                self.record(EdgeKind::References, Symbol::Class(class), expr.span.start);
                Meaning::Type(class.into())
            }
            Meaning::Package(_) => Meaning::Value(Ty::Unknown),
            meaning => meaning,
        }
    }

    fn simple_name(&mut self, name: Ident, access: Access) -> Meaning {
        let world = self.world;
        let key = Key::of(name.text);
        let mut link = self.env.link;
        while let Some(at) = link {
            let found = &self.links[at as usize];
            link = found.outer;
            match found.declares {
                Declares::Local(local, ref ty) if local == key => return Meaning::Value(ty.clone()),
                Declares::Local(..) => {}
                Declares::FieldsOf(class) => {
                    self.types.names.insert(key);
                    if let Some(field) = world.field_named(class, key) {
                        let ty = if field.class == class {
                            world.field_type(field).clone()
                        } else {
                            self.types.field_type(field, &world[class].this_type())
                        };
                        return self.field_use(field, ty, name, access);
                    }
                }
            }
        }
        if let Some(field) = world.imported_field(self.env.class, key) {
            return self.field_use(field, world.field_type(field).clone(), name, access);
        }
        match world.simple_type(name.text, &self.type_scope()) {
            Some(NamedType::Class { id, .. }) => Meaning::Type(id.into()),
            Some(NamedType::Var(var)) => Meaning::Type(Ty::Var(var)),
            None => Meaning::Package(name.text.to_owned()),
        }
    }

    fn selection(&mut self, target: &'a Expr<'a>, name: Ident, access: Access) -> Meaning {
        let world = self.world;
        let key = Key::of(name.text);
        let (ty, is_type) = match self.meaning(target, Access::Read) {
            Meaning::Package(path) => {
                self.types.names.insert(key);
                return match world.top_level(self.file.source.scope, type_key(Key::of(&path), key)) {
                    Some(class) => Meaning::Type(class.into()),
                    None => Meaning::Package(format!("{path}.{}", name.text)),
                };
            }
            Meaning::Value(ty) if name.text == "length" && matches!(self.types.upper_bound(&ty), Ty::Array(_)) => {
                return Meaning::Value(Ty::INT);
            }
            Meaning::Value(ty) => (ty, false),
            Meaning::Type(ty) => (ty, true),
        };
        let sites: Sites = self.types.sites(&ty);
        if let Some((field, ty)) = self.types.field(&sites, key) {
            return self.field_use(field, ty, name, access);
        }
        match ty.class().filter(|_| is_type) {
            Some(outer) if looks_like_class(name.text) || world.member_class(outer.id, key).is_some() => {
                Meaning::Type(world.select(outer.id, name.text).into())
            }
            _ => Meaning::Value(Ty::Unknown),
        }
    }

    fn field_use(&mut self, field: FieldId, ty: Ty, name: Ident, access: Access) -> Meaning {
        if access != Access::Write {
            self.record(EdgeKind::ReadsField, Symbol::Field(field), name.at);
        }
        if access != Access::Read {
            self.record(EdgeKind::WritesField, Symbol::Field(field), name.at);
        }
        Meaning::Value(ty)
    }

    /// The class that a dotted name means, or without one the class around it.
    pub(super) fn qualifying_class(&mut self, name: &[Ident]) -> Option<ClassId> {
        let Some(first) = name.first() else { return Some(self.env.class) };
        let names: Vec<&str> = name.iter().map(|part| part.text).collect();
        self.types.names.extend(names.iter().map(|name| Key::of(name)));
        let class = self.world.class_named(&names.join("."), &self.type_scope())?;
        self.record(EdgeKind::References, Symbol::Class(class), first.at);
        Some(class)
    }

    /// `super`, `Outer.super` or `Interface.super` (15.12.1).
    pub(super) fn super_type(&mut self, qualifier: &[Ident]) -> Ty {
        let world = self.world;
        let Some(class) = self.qualifying_class(qualifier) else { return Ty::Unknown };
        if world.enclosing(self.env.class).any(|outer| outer.id == class)
            && (qualifier.is_empty() || !world[class].is_interface())
        {
            return world.superclass(class).into();
        }
        world.as_super(&world[self.env.class].this_type(), class).unwrap_or_else(|| ClassTy::raw(class)).into()
    }
}

/// By convention: `Pump`, but neither `pump` nor `MAX_FLOW`.
pub(crate) fn looks_like_class(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
