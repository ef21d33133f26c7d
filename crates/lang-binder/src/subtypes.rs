//! Which classes derive from which, and what follows from that for a test and for a method that returns its receiver.

use seamline_lang_model::{Call, Expr, ExprId, Unit};

use crate::Binder;
use crate::ty::{DeclRef, FileId, Ty};

impl Binder<'_> {
    /// Also true of the class itself.
    pub(crate) fn derives(&self, class: DeclRef, ancestor: DeclRef) -> bool {
        let (mut seen, mut next) = (vec![class], 0);
        while let Some(&class) = seen.get(next).filter(|_| !seen.contains(&ancestor)) {
            for base in self.bases(class, &self.unit(class.0)) {
                if let Ty::Object(base, _) = base
                    && !seen.contains(&base)
                {
                    seen.push(base);
                }
            }
            next += 1;
        }
        seen.contains(&ancestor)
    }

    /// Whether a member's class derives from that of another, which it then comes before in any order of lookup.
    pub(crate) fn hides(&self, member: DeclRef, other: DeclRef) -> bool {
        let [own, others] = [member, other].map(|DeclRef(file, id)| DeclRef(file, self.unit(file)[id].parent));
        own != others && self.derives(own, others)
    }

    fn is_instance(&self, ty: &Ty, of: &Ty) -> bool {
        match (ty, of) {
            (Ty::Object(class, _), Ty::Object(ancestor, _)) => self.derives(*class, *ancestor),
            (Ty::Library(one), Ty::Library(other)) => one.path == other.path,
            (Ty::Tuple(_), Ty::Object(class, _)) => {
                self.source(class.0).is_none() && self.unit(class.0)[class.1].name == "tuple"
            }
            _ => false,
        }
    }

    pub(crate) fn tested(&self, value: &Ty, classes: &Ty, holds: bool) -> Ty {
        if !holds {
            let passes = |ty: &Ty| classes.alternatives().iter().any(|class| self.is_instance(ty, class));
            let rest = Ty::any(value.alternatives().iter().filter(|ty| !passes(ty)).cloned());
            return if rest == Ty::Nothing { value.clone() } else { rest };
        }
        classes.map(|class| {
            let known = Ty::any(value.alternatives().iter().filter(|ty| self.is_instance(ty, class)).cloned());
            match (known, value) {
                // A subclass may be both.
                (Ty::Nothing, Ty::Object(..)) if !self.is_instance(class, value) => {
                    Ty::All([class.clone(), value.clone()].into())
                }
                (Ty::Nothing, _) => class.clone(),
                (known, _) => known,
            }
        })
    }

    /// What a call gives whose method returns the object that it runs on, or a new one of the same class.
    pub(crate) fn returned_receiver(&self, file: FileId, call: &Call, DeclRef(home, method): DeclRef) -> Option<Ty> {
        let (unit, caller) = (self.unit(home), self.unit(file));
        let results = unit[method].ty.as_ref().map_or(&unit[method].values[..], std::slice::from_ref);
        let Expr::Member { object, .. } = caller[call.callee] else { return None };
        if results.is_empty() || !results.iter().all(|&result| is_receiver(&unit, result, 4)) {
            return None;
        }
        let receiver = match caller[object] {
            Expr::Super(class) => Ty::object(DeclRef(file, class), &caller),
            _ => self.named_type(file, object),
        };
        matches!(receiver, Ty::Object(class, _) if self.derives(class, DeclRef(home, unit[method].parent)))
            .then_some(receiver)
    }
}

fn is_receiver(unit: &Unit, expr: ExprId, depth: u8) -> bool {
    let within = |inner: ExprId| depth > 0 && is_receiver(unit, inner, depth - 1);
    match &unit[expr] {
        Expr::This(_) => true,
        Expr::Alias(inner, _) | Expr::Local { value: Some(inner), .. } => within(*inner),
        Expr::Either(all) => {
            all.iter().any(|&it| within(it)) && all.iter().all(|&it| within(it) || matches!(unit[it], Expr::Null))
        }
        // Python's `cls(...)`.
        Expr::Call(call) => {
            matches!(unit[call.callee], Expr::Alias(class, _) if matches!(unit[class], Expr::TypeOf(it) if within(it)))
        }
        _ => false,
    }
}
