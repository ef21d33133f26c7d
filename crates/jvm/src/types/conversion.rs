//! The conversions that invocation and assignment allow (5.2, 5.3), and numeric promotion (5.6).

use seamline_jvm_decl::Primitive;

use super::Types;
use super::infer::Side;
use super::subtype::widens;
use crate::ty::{ClassTy, InferId, Ty};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    /// No boxing or unboxing.
    Strict,
    Loose,
    /// An `int` may narrow too, since it may be a constant.
    Assignment,
}

impl Types<'_> {
    pub(crate) fn converts(&mut self, from: &Ty, to: &Ty, context: Context) -> bool {
        let (from, to) = (&self.shallow(from), &self.shallow(to));
        let is_small = |primitive| matches!(primitive, Some(Primitive::Byte | Primitive::Short | Primitive::Char));
        match (from, to) {
            (Ty::Void, _) => false,
            (Ty::Unknown, Ty::Primitive(_)) | (Ty::Primitive(_), Ty::Unknown) => self.is_subtype(from, to),
            (Ty::Primitive(Primitive::Int), _) if context == Context::Assignment && is_small(self.unboxed(to)) => true,
            (Ty::Primitive(from), Ty::Primitive(to)) => widens(*from, *to),
            (Ty::Primitive(_), _) | (_, Ty::Primitive(_)) if context == Context::Strict => false,
            (Ty::Primitive(from), _) => self.is_subtype(&self.boxed(*from), to),
            (Ty::Infer(var), Ty::Primitive(to)) => self.unboxes_to(*var, *to),
            (_, Ty::Primitive(to)) => match self.unboxed(from) {
                Some(from) => widens(from, *to),
                None => self.upper_bound(from) == Ty::Unknown && self.assume(from, Side::Upper),
            },
            _ => self.is_subtype_unchecked(from, to),
        }
    }

    /// Subtyping, or else an unchecked conversion from a raw type.
    pub(super) fn is_subtype_unchecked(&mut self, from: &Ty, to: &Ty) -> bool {
        if to.parts().is_empty() {
            return self.is_subtype(from, to);
        }
        self.attempt(|types| types.is_subtype(from, to)) || self.converts_unchecked(from, to)
    }

    fn converts_unchecked(&mut self, from: &Ty, to: &Ty) -> bool {
        match (self.upper_bound(from), to) {
            (Ty::Array(from), Ty::Array(to)) => self.converts_unchecked(&from, &self.shallow(to)),
            (from, Ty::Intersection(parts)) => parts.iter().all(|part| self.is_subtype_unchecked(&from, part)),
            (from, Ty::Class(to)) => {
                let is_raw = self.as_super(&from, to.id).is_some_and(|found| self.world.is_raw(&found));
                self.unchecked |= is_raw;
                is_raw
            }
            _ => false,
        }
    }

    /// An inference variable against a primitive target (18.5.2.1).
    fn unboxes_to(&mut self, var: InferId, to: Primitive) -> bool {
        let ty = Ty::Infer(var);
        if self.bounds(var).any(|bound| self.unboxed(bound).is_some() || *bound == Ty::Unknown) {
            self.solve(&[var]);
            return self.converts(&ty, &Ty::Primitive(to), Context::Loose);
        }
        self.is_subtype(&ty, &self.boxed(to))
    }

    /// The compatibility of a generic call's result, whose variables are still open, with its target (18.5.2.1).
    pub(crate) fn result_converts(&mut self, result: &Ty, to: &Ty, context: Context) -> bool {
        let to = self.shallow(to);
        if to.is_primitive() && context == Context::Strict {
            return false;
        }
        if let Ty::Infer(var) = self.shallow(result)
            && let Ty::Class(target) = &to
            && self.must_solve_first(var, target)
        {
            self.solve(&[var]);
        }
        let result = self.shallow(result);
        let result = if matches!(to, Ty::Infer(_)) && self.is_proper(&result) { result } else { self.capture(result) };
        self.converts(&result, &to, context)
    }

    /// Whether the target could be reached only by capture or by unchecked conversion, which bounds cannot express.
    fn must_solve_first(&mut self, var: InferId, target: &ClassTy) -> bool {
        let lower: Vec<Ty> = self.lower_bounds(var).iter().map(|bound| self.shallow(bound)).collect();
        let has_wildcards = |bound: &Ty| bound.class().is_some_and(ClassTy::has_wildcards);
        if target.args().is_empty() {
            return false;
        }
        !target.has_wildcards() && lower.iter().any(has_wildcards)
            || lower.iter().any(|bound| self.as_super(bound, target.id).is_some_and(|found| self.world.is_raw(&found)))
    }
}

/// Binary numeric promotion; for the unary kind, promote with `int`.
pub(crate) fn promote(a: Primitive, b: Primitive) -> Primitive {
    if a == Primitive::Boolean || b == Primitive::Boolean { Primitive::Boolean } else { a.max(b).max(Primitive::Int) }
}
