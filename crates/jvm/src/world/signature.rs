//! The declared types of members and of type variables.

use seamline_jvm_decl::{FieldDecl, MethodDecl, TypeParam, TypeRef};
use seamline_model::{Key, Modifiers};

use super::{NamedType, Symbol, TypeScope, World, is_inherited, known};
use crate::ty::{ClassTy, FieldId, MethodId, Ty, VarId};

/// How far a chain of variables that bound each other is followed. Only a cycle, which is an error, is longer.
const MAX_BOUND_CHAIN: usize = 32;

pub(crate) struct Signature {
    /// Of the method's own type variables.
    pub(crate) bounds: Box<[Ty]>,
    pub(crate) params: Box<[Ty]>,
    /// Unknown where it is inferred; `World::result_type` has that.
    pub(crate) returns: Ty,
}

impl World<'_> {
    pub(crate) fn method(&self, method: MethodId) -> &MethodDecl {
        &self[method.class].decl.methods[method.index as usize]
    }

    pub(crate) fn field(&self, field: FieldId) -> &FieldDecl {
        &self[field.class].decl.fields[field.index as usize]
    }

    /// A method's own type variables, by name.
    pub(crate) fn method_vars(&self, method: MethodId) -> Vec<(Key, NamedType)> {
        let var = |index| NamedType::Var(VarId { class_slot: method.class.slot, method: Some(method.index), index });
        self.method(method).type_params.iter().zip(0..).map(|(param, at)| (Key::of(&param.name), var(at))).collect()
    }

    pub(crate) fn signature(&self, method: MethodId) -> &Signature {
        self[method.class].method_cells(method.index).signature.get_or_init(|| {
            let decl = self.method(method);
            let scope = TypeScope { locals: &self.method_vars(method), ..TypeScope::body(method.class) };
            Box::new(Signature {
                bounds: self.resolve_bounds(&decl.type_params, &scope),
                params: decl.params.iter().map(|param| self.resolve(&param.ty, &scope)).collect(),
                returns: self.resolve(&decl.returns, &scope),
            })
        })
    }

    pub(crate) fn field_type(&self, field: FieldId) -> &Ty {
        if let TypeRef::Inferred(source) = &self.field(field).ty {
            return self.inferred(Symbol::Field(field), source);
        }
        let resolve = || self.resolve(&self.field(field).ty, &TypeScope::body(field.class));
        self[field.class].field_cells(field.index).ty.get_or_init(resolve)
    }

    fn resolve_bounds(&self, params: &[TypeParam], scope: &TypeScope) -> Box<[Ty]> {
        let bound = |param: &TypeParam| match &param.bounds[..] {
            [] => self.object(self[scope.class].scope).into(),
            [bound] => self.resolve(bound, scope),
            bounds => Ty::Intersection(bounds.iter().map(|bound| self.resolve(bound, scope)).collect()),
        };
        params.iter().map(bound).collect()
    }

    pub(crate) fn bound(&self, var: VarId) -> &Ty {
        let class = self.slot(var.class_slot);
        let bounds = match var.method {
            Some(index) => &self.signature(MethodId { class: class.id, index }).bounds,
            None => {
                class.bounds.get_or_init(|| self.resolve_bounds(&class.decl.type_params, &TypeScope::header(class.id)))
            }
        };
        &bounds[var.index as usize]
    }

    /// The erasure (4.6) of a type that a declaration can have.
    pub(crate) fn erase(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        let mut dimensions = 0;
        for _ in 0..MAX_BOUND_CHAIN {
            ty = match ty {
                Ty::Var(var) => self.bound(*var),
                Ty::Array(element) => {
                    dimensions += 1;
                    element
                }
                Ty::Extends(bound) => bound,
                Ty::Intersection(parts) if !parts.is_empty() => &parts[0],
                _ => {
                    let element = ty.class().map_or_else(|| ty.clone(), |class| class.id.into());
                    return (0..dimensions).fold(element, |ty, _| ty.array());
                }
            };
        }
        Ty::Unknown
    }

    /// Whether `method` overrides or hides `other` (8.4.8), which `owner` inherits: `other`'s class as a supertype
    /// of the class in which the question is asked.
    pub(crate) fn overrides(&self, method: MethodId, other: MethodId, owner: &ClassTy) -> bool {
        self.overrides_in(method, None, other, owner)
    }

    /// The same, where `method` may be inherited too, from `from`.
    pub(crate) fn overrides_in(
        &self,
        method: MethodId,
        from: Option<&ClassTy>,
        other: MethodId,
        owner: &ClassTy,
    ) -> bool {
        let (decl, other_decl) = (self.method(method), self.method(other));
        if decl.params.len() != other_decl.params.len()
            || !is_inherited(other_decl.modifiers, &self[other.class], &self[method.class])
            || decl.modifiers.contains(Modifiers::STATIC) != other_decl.modifiers.contains(Modifiers::STATIC)
        {
            return false;
        }
        let (own, inherited) = (self.signature(method), self.signature(other));
        own.params.iter().zip(&inherited.params).all(|(param, inherited_param)| {
            let param = self.erase(&param.replace(&mut |var| self.argument(from?, var)));
            let as_member = inherited_param.replace(&mut |var| match var {
                // A method's variable erases to its bound, which may be a variable of the class.
                Ty::Var(own) if own.method.is_some() => {
                    Some(self.bound(*own).replace(&mut |v| self.argument(owner, v)))
                }
                _ => self.argument(owner, var),
            });
            // In Kotlin, `Int` overrides a `T` that is `Int`.
            let is_boxed =
                matches!(param, Ty::Primitive(it) if decl.kotlin.is_some() && as_member.is_class(known::box_of(it)));
            is_boxed || param == self.erase(&as_member) || param == self.erase(inherited_param)
        })
    }
}
