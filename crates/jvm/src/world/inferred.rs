//! The types that Kotlin's members leave to their expressions, worked out on first use.
//!
//! A type that depends on itself is unknown, and so is any that depends on such a type. So the outcome is the same
//! whichever member of a cycle is asked first, and can be kept at once.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::OnceLock;

use seamline_jvm_decl::kotlin::Inferred;
use seamline_jvm_decl::{MethodDecl, TypeRef};

use super::{Symbol, World};
use crate::ty::{FieldId, MethodId, Ty};

/// A longer chain of members that take their types from each other counts as a cycle.
const MAX_CHAIN: usize = 200;

pub(super) struct Outcome {
    ty: Ty,
    is_cyclic: bool,
}

thread_local! {
    /// The address of each cell being computed, and whether it has met a cycle.
    static OPEN: RefCell<Vec<(usize, bool)>> = RefCell::default();
}

/// Closes a request, even when its computation unwinds.
struct Open;

impl Drop for Open {
    fn drop(&mut self) {
        OPEN.with_borrow_mut(Vec::pop);
    }
}

fn report_cycle() {
    OPEN.with_borrow_mut(|open| open.last_mut().into_iter().for_each(|(_, is_cyclic)| *is_cyclic = true));
}

impl World<'_> {
    pub(crate) fn result_type(&self, method: MethodId) -> &Ty {
        let decl = self.method(method);
        match &decl.returns {
            TypeRef::Inferred(source) => self
                .accessed_field(method)
                .map_or_else(|| self.inferred(Symbol::Method(method), source), |field| self.field_type(field)),
            _ => &self.signature(method).returns,
        }
    }

    /// The property of a Kotlin accessor.
    pub(crate) fn accessed_field(&self, method: MethodId) -> Option<FieldId> {
        Some(FieldId { class: method.class, index: self.method(method).kotlin.as_ref()?.field? })
    }

    fn inferred_cell(&self, member: Symbol) -> &OnceLock<Outcome> {
        let class = &self[member.class()];
        let (fields, methods) = (class.decl.fields.len(), class.decl.methods.len());
        let cells = class.inferred.get_or_init(|| (0..=fields + methods).map(|_| OnceLock::new()).collect());
        &cells[match member {
            Symbol::Field(field) => field.index as usize,
            Symbol::Method(method) => fields + method.index as usize,
            Symbol::Class(_) => fields + methods,
        }]
    }

    pub(super) fn inferred(&self, member: Symbol, source: &Inferred) -> &Ty {
        let cell = self.inferred_cell(member);
        let address = std::ptr::from_ref(cell).addr();
        let is_open = || OPEN.with_borrow(|open| open.len() > MAX_CHAIN || open.iter().any(|(it, _)| *it == address));
        if cell.get().is_none() && self.is_local(member.class()) {
            return &Ty::Unknown;
        }
        if cell.get().is_none() && !is_open() {
            OPEN.with_borrow_mut(|open| open.push((address, false)));
            let _open = Open;
            let ty = crate::kotlin::infer(self, member, source);
            let is_cyclic = OPEN.with_borrow(|open| open.last().is_some_and(|(_, is_cyclic)| *is_cyclic));
            cell.get_or_init(|| Outcome { ty, is_cyclic });
        }
        cell.get().filter(|outcome| !outcome.is_cyclic).map_or_else(
            || {
                report_cycle();
                &Ty::Unknown
            },
            |outcome| &outcome.ty,
        )
    }

    /// The members of a local class can see locals, so they get their types as their file is walked.
    pub(crate) fn set_local_type(&self, member: Symbol, ty: Ty) {
        self.inferred_cell(member).get_or_init(|| Outcome { ty, is_cyclic: false });
    }

    /// Whether a member's type, which has been asked for, rests on a cycle.
    pub(crate) fn is_cyclic(&self, member: Symbol) -> bool {
        let field = if let Symbol::Method(method) = member { self.accessed_field(method) } else { None };
        self.inferred_cell(field.map_or(member, Symbol::Field)).get().is_some_and(|outcome| outcome.is_cyclic)
    }

    /// A type in `member`'s declaration, as if it had been written.
    pub(crate) fn shown<'t>(&self, written: &'t TypeRef, member: Symbol) -> Cow<'t, TypeRef> {
        let ty = match (written, member) {
            (TypeRef::Inferred(_), Symbol::Field(field)) => self.field_type(field),
            (TypeRef::Inferred(_), Symbol::Method(method)) => {
                self.accessed_field(method).map_or_else(|| self.result_type(method), |field| self.field_type(field))
            }
            _ => return Cow::Borrowed(written),
        };
        Cow::Owned(self.spelled(ty))
    }

    pub(crate) fn shown_method(&self, method: MethodId) -> Cow<'_, MethodDecl> {
        let mut decl = Cow::Borrowed(self.method(method));
        if decl.kotlin.is_some() {
            let MethodDecl { params, returns, .. } = decl.to_mut();
            for ty in params.iter_mut().map(|param| &mut param.ty).chain([returns]) {
                *ty = self.shown(ty, Symbol::Method(method)).into_owned();
            }
        }
        decl
    }

    fn spelled(&self, ty: &Ty) -> TypeRef {
        match ty {
            Ty::Void => TypeRef::Void,
            Ty::Primitive(primitive) => TypeRef::Primitive(*primitive),
            Ty::Array(element) => TypeRef::Array(Box::new(self.spelled(element))),
            Ty::Class(class) => {
                TypeRef::named(&self[class.id].decl.name, class.args().iter().map(|it| self.spelled(it)))
            }
            Ty::Var(var) => {
                let decl = &self.slot(var.class_slot).decl;
                let params = var.method.map_or(&decl.type_params, |at| &decl.methods[at as usize].type_params);
                TypeRef::named(&params[var.index as usize].name, [])
            }
            _ => TypeRef::Unbounded,
        }
    }
}
