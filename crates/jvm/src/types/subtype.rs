//! Subtyping (4.10), containment (4.5.1) and equality. On an inference variable each adds a bound, and so they are
//! also the reduction rules of 18.2.

use seamline_jvm_decl::Primitive;
use seamline_model::Modifiers;

use super::infer::Side;
use super::{Rules, Types};
use crate::ty::{ClassTy, Ty};
use crate::world::known;

const MAX_DEPTH: u32 = 48;

impl Types<'_> {
    pub(crate) fn is_subtype(&mut self, sub: &Ty, sup: &Ty) -> bool {
        self.subtype(sub, sup, true)
    }

    /// Without capturing `sub`'s wildcards, as for types inside type arguments.
    pub(crate) fn is_subtype_as_written(&mut self, sub: &Ty, sup: &Ty) -> bool {
        self.subtype(sub, sup, false)
    }

    /// Takes a relation to hold because one side is not known. What the other side would have learnt is lost too.
    pub(super) fn assume(&mut self, other: &Ty, side: Side) -> bool {
        self.taint(other, side);
        self.in_doubt = true;
        true
    }

    fn guarded(&mut self, relation: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.fuel == 0 || self.depth > MAX_DEPTH {
            self.in_doubt = true;
            return true;
        }
        self.fuel -= 1;
        self.depth += 1;
        let holds = relation(self);
        self.depth -= 1;
        holds
    }

    fn subtype(&mut self, sub: &Ty, sup: &Ty, capture: bool) -> bool {
        if let Some(sub) = self.value_of(sub) {
            return self.subtype(&sub, sup, capture);
        }
        if let Some(sup) = self.value_of(sup) {
            return self.subtype(sub, &sup, capture);
        }
        match (sub, sup) {
            (Ty::Primitive(sub), Ty::Primitive(sup)) => widens(*sub, *sup),
            (Ty::Primitive(_), Ty::Unknown) | (Ty::Unknown, Ty::Primitive(_)) => self.assume(sub, Side::Upper),
            (Ty::Primitive(_) | Ty::Void, _) | (_, Ty::Primitive(_) | Ty::Void) => false,
            (Ty::Null, _) => true,
            (_, Ty::Class(class)) if class.id.key == known::OBJECT => true,
            (Ty::Infer(sub), Ty::Infer(sup)) => sub == sup || self.guarded(|types| types.order(*sub, *sup)),
            (Ty::Infer(var), _) => self.guarded(|types| types.add_bound(*var, Side::Upper, sup)),
            (_, Ty::Infer(var)) => self.guarded(|types| types.add_bound(*var, Side::Lower, sub)),
            (Ty::Unknown, _) => self.assume(sup, Side::Lower),
            (_, Ty::Unknown) => self.assume(sub, Side::Upper),
            _ => {
                sub == sup && !self.has_unknown(sub) || self.guarded(|types| types.reference_subtype(sub, sup, capture))
            }
        }
    }

    fn has_unknown(&self, ty: &Ty) -> bool {
        ty.any(&mut |part| matches!(self.shallow(part), Ty::Unknown))
    }

    fn reference_subtype(&mut self, sub: &Ty, sup: &Ty, capture: bool) -> bool {
        match sup {
            Ty::Intersection(parts) => return parts.iter().all(|part| self.subtype(sub, part, capture)),
            Ty::Super(lower) => return self.subtype(sub, lower, capture),
            Ty::Capture(sup) => {
                let lower = self.captures[sup.0 as usize].lower.clone();
                if lower.is_some_and(|lower| self.attempt(|types| types.subtype(sub, &lower, capture))) {
                    return true;
                }
            }
            _ => {}
        }
        match (sub, sup) {
            (Ty::Intersection(parts), _) => {
                parts.iter().any(|part| self.attempt(|types| types.subtype(part, sup, capture)))
            }
            (Ty::Array(sub), Ty::Array(sup)) if sub.is_primitive() || sup.is_primitive() => sub == sup,
            (Ty::Array(sub), Ty::Array(sup)) => self.subtype(sub, sup, false),
            (Ty::Array(_), _) => sup.is_class(known::CLONEABLE) || sup.is_class(known::SERIALIZABLE),
            (Ty::Class(sub), Ty::Class(sup)) => self.class_subtype(sub, sup, capture),
            _ => self.bound_of(sub).is_some_and(|bound| self.subtype(&bound, sup, capture)),
        }
    }

    fn class_subtype(&mut self, sub: &ClassTy, sup: &ClassTy, capture: bool) -> bool {
        let world = self.world;
        self.touch(sub.id);
        if !world.is_subclass(sub.id, sup.id) {
            self.touch(sup.id);
            return self.may_be_subclass(sub, sup) && self.assume(&sup.clone().into(), Side::Lower);
        }
        if sup.args().iter().all(|arg| *arg == Ty::Unbounded) {
            return true;
        }
        let found = if capture && sub.has_wildcards() {
            world.as_super(&self.capture_class(sub), sup.id)
        } else {
            world.as_super(sub, sup.id)
        };
        match found {
            Some(found) if found.args().len() == sup.args().len() => found
                .args()
                .iter()
                .zip(sup.args())
                .enumerate()
                .all(|(at, (arg, pattern))| self.contains(pattern, arg, sup, at)),
            // The arguments of a missing class may be absent just because they could not be inferred.
            _ => world[sup.id].is_missing() && self.assume(&sup.clone().into(), Side::Lower),
        }
    }

    /// Whether a supertype that was not found could link two classes. A library does not extend the project.
    fn may_be_subclass(&self, sub: &ClassTy, sup: &ClassTy) -> bool {
        let (world, sup) = (self.world, &self.world[sup.id]);
        let could_extend = |ancestor: &ClassTy| {
            let ancestor = &world[ancestor.id];
            ancestor.is_missing() && (!sup.is_source() || ancestor.is_nameless())
        };
        !sup.decl.modifiers.contains(Modifiers::FINAL) && world.ancestors(sub.id).iter().any(could_extend)
    }

    /// Whether `pattern`, which is `class`'s argument number `at`, contains `arg`.
    fn contains(&mut self, pattern: &Ty, arg: &Ty, class: &ClassTy, at: usize) -> bool {
        match (pattern, arg) {
            (Ty::Unbounded, _) => true,
            _ if self.rules != Rules::Java => self.varies_to(pattern, arg),
            (Ty::Extends(limit), Ty::Extends(bound)) => {
                self.attempt(|types| types.subtype(bound, limit, false)) || self.declared_within(class, at, limit)
            }
            (Ty::Extends(limit), Ty::Unbounded | Ty::Super(_)) => self.declared_within(class, at, limit),
            (Ty::Extends(limit), _) => self.subtype(arg, limit, false),
            (Ty::Super(limit), Ty::Super(bound)) => self.subtype(limit, bound, false),
            (_, Ty::Unbounded | Ty::Extends(_) | Ty::Super(_)) => {
                *pattern == Ty::Unknown && self.assume(arg, Side::Upper)
            }
            (Ty::Super(limit), _) => self.subtype(limit, arg, false),
            _ => self.is_same(arg, pattern),
        }
    }

    /// Overloads cannot differ in type arguments alone, so an unknown one raises no doubt.
    fn varies_to(&mut self, pattern: &Ty, arg: &Ty) -> bool {
        let bare =
            |ty: &Ty| if let Ty::Extends(bound) | Ty::Super(bound) = ty { (**bound).clone() } else { ty.clone() };
        let (mut sub, mut sup, in_doubt) = (bare(arg), bare(pattern), self.in_doubt);
        if matches!(pattern, Ty::Super(_)) {
            std::mem::swap(&mut sub, &mut sup);
        }
        let holds = *arg == Ty::Unbounded
            || self.attempt(|types| types.is_subtype_unchecked(&sub, &sup))
            || self.attempt(|types| types.is_subtype_unchecked(&sup, &sub));
        self.in_doubt = in_doubt;
        holds
    }

    /// Whether the declared bound of a class's parameter is within `limit`.
    fn declared_within(&mut self, class: &ClassTy, at: usize, limit: &Ty) -> bool {
        let world = self.world;
        let bound =
            world[class.id].params.get(at).map(|param| world.bound(*param).replace(&mut |_| Some(Ty::Unbounded)));
        let bound = bound.filter(|bound| !bound.is_wildcard()).unwrap_or_else(|| self.object());
        self.subtype(&bound, limit, false)
    }

    /// `?` is the same as `? extends` the parameter's own bound.
    fn is_same_argument(&mut self, left: &ClassTy, right: &ClassTy, at: usize) -> bool {
        match (&left.args()[at], &right.args()[at]) {
            (Ty::Unbounded, Ty::Extends(limit)) | (Ty::Extends(limit), Ty::Unbounded) => {
                self.declared_within(left, at, limit)
            }
            (a, b) => self.is_same(a, b),
        }
    }

    pub(crate) fn is_same(&mut self, a: &Ty, b: &Ty) -> bool {
        let (a, b) = (&self.shallow(a), &self.shallow(b));
        match (a, b) {
            (Ty::Infer(a), Ty::Infer(b)) if a == b => true,
            (Ty::Infer(var), Ty::Unknown) | (Ty::Unknown, Ty::Infer(var)) => {
                self.taint(&Ty::Infer(*var), Side::Lower);
                true
            }
            (Ty::Infer(var), other) | (other, Ty::Infer(var)) => {
                !other.is_primitive() && !other.is_wildcard() && self.guarded(|types| types.assign(*var, other))
            }
            (Ty::Unknown, other) | (other, Ty::Unknown) => self.assume(other, Side::Lower),
            (Ty::Class(left), Ty::Class(right)) => {
                left.id == right.id
                    && left.args().len() == right.args().len()
                    && self.guarded(|types| (0..left.args().len()).all(|at| types.is_same_argument(left, right, at)))
            }
            (Ty::Intersection(left), Ty::Intersection(right)) => {
                let mut has_twin = |part| right.iter().any(|other| self.attempt(|types| types.is_same(part, other)));
                left.len() == right.len() && left.iter().all(&mut has_twin)
            }
            _ if a.parts().is_empty() => a == b,
            _ => {
                std::mem::discriminant(a) == std::mem::discriminant(b)
                    && a.parts().len() == b.parts().len()
                    && self.guarded(|types| a.parts().iter().zip(b.parts()).all(|(a, b)| types.is_same(a, b)))
            }
        }
    }
}

/// Identity or widening (5.1.2).
pub(super) fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::{Boolean, Char};
    from == to || from != Boolean && to != Char && from < to
}
