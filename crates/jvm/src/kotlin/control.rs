//! Branches, loops and jumps, and the smart casts that conditions give.

use seamline_kotlin_syntax::ast::{self, Branch, Declaration, Expr, ExprKind};
use seamline_model::Key;

use super::Checker;
use super::scope::Link;
use crate::ty::Ty;

/// Paths, each with a type that it is known to have.
pub(super) type Casts = Vec<(Key, Ty)>;

impl<'a> Checker<'a> {
    /// What holds if it is true, and what if it is false.
    pub(super) fn condition(&mut self, expr: &'a Expr<'a>) -> [Casts; 2] {
        let mut casts = [Vec::new(), Vec::new()];
        match &expr.kind {
            ExprKind::Is(operand, ty) => {
                self.expr(operand);
                let ty = self.written_type(ty);
                casts[0].extend(self.path(operand).map(|path| (path, ty)));
            }
            ExprKind::Not(operand) => {
                casts = self.condition(operand);
                casts.reverse();
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let side = usize::from(matches!(expr.kind, ExprKind::Or(..)));
                let first = std::mem::take(&mut self.condition(left)[side]);
                let second = std::mem::take(&mut self.given(&first, |this| this.condition(right))[side]);
                casts[side] = [first, second].concat();
            }
            _ => drop(self.expr(expr)),
        }
        casts
    }

    pub(super) fn assume(&mut self, casts: &Casts) {
        self.scope.extend(casts.iter().map(|(path, ty)| Link::Narrowed(*path, ty.clone())));
    }

    pub(super) fn given<T>(&mut self, casts: &Casts, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            this.assume(casts);
            walk(this)
        })
    }

    pub(super) fn when(&mut self, subject: Option<&'a Expr<'a>>, branches: &'a [Branch<'a>], expected: &Ty) -> Ty {
        let outer = self.subject.clone();
        // What holds at the end of each way on from here.
        let mut ways: Vec<Casts> = Vec::new();
        let mut types = Vec::new();
        let has_else = branches.iter().any(|branch| branch.condition.is_none());
        self.scoped(|this| {
            if let Some(subject) = subject {
                let ty = this.expr(subject);
                let declared = if let ExprKind::Declaration(it) = &subject.kind { Some(&**it) } else { None };
                this.subject = match declared {
                    Some(Declaration::Property(it)) => (Some(this.name_path(it.variable.name.text)), Ty::Unknown),
                    _ => (this.path(subject), ty),
                };
            }
            let mut failed = Casts::new();
            for branch in branches {
                let [when_true, when_false] =
                    branch.condition.as_ref().map(|it| this.condition(it)).unwrap_or_default();
                let ty = this.given(&when_true, |this| this.expect(&branch.body, expected));
                if ty != Ty::Null || matches!(branch.body.kind, ExprKind::Literal(..)) {
                    ways.push([&failed[..], &when_true].concat());
                }
                types.push(ty);
                this.assume(&when_false);
                failed.extend(when_false);
            }
            ways.extend((!has_else).then_some(failed));
        });
        self.subject = outer;
        if let [only] = &ways[..] {
            self.assume(only);
        }
        if has_else || subject.is_some() && types.iter().any(|ty| *ty != Ty::Null) {
            self.common_type(&types)
        } else {
            Ty::Void
        }
    }

    pub(super) fn common_type(&mut self, types: &[Ty]) -> Ty {
        let mut values = types.iter().filter(|ty| **ty != Ty::Null);
        let Some(first) = values.next() else { return Ty::Null };
        if values.all(|ty| ty == first) {
            return first.clone();
        }
        // `emptyList()` leaves its element to the other branches.
        let is_vague = |ty: &Ty| {
            let same_class = |other: &Ty| other.class().zip(ty.class()).is_some_and(|(a, b)| a.id == b.id);
            ty.parts().contains(&Ty::Unknown)
                && types.iter().any(|it| same_class(it) && !it.parts().contains(&Ty::Unknown))
        };
        let boxed: Vec<Ty> = types.iter().filter(|ty| !is_vague(ty)).map(|ty| self.boxed(ty)).collect();
        self.types.refuel();
        self.types.lub(&boxed)
    }

    pub(super) fn elvis(&mut self, first: &'a Expr<'a>, second: &'a Expr<'a>, expected: &Ty) -> Ty {
        let ty = self.expect(first, expected);
        let other = self.scoped(|this| this.expect(second, if *expected == Ty::Unknown { &ty } else { expected }));
        if let (ExprKind::Cast(operand, _), Ty::Null) = (&first.kind, &other) {
            self.scope.extend(self.path(operand).map(|path| Link::Narrowed(path, ty.clone())));
        }
        self.common_type(&[ty, other])
    }

    pub(super) fn attempt(&mut self, attempt: &'a ast::Try<'a>, expected: &Ty) -> Ty {
        let mut types = vec![self.expect(&attempt.body, expected)];
        for (variable, body) in &attempt.catches {
            types.push(self.scoped(|this| {
                this.declare_given(variable, Ty::Unknown);
                this.expect(body, expected)
            }));
        }
        attempt.finally.as_ref().map(|finally| self.expr(finally));
        self.common_type(&types)
    }

    pub(super) fn for_loop(&mut self, variable: &'a ast::Variable<'a>, all: &'a Expr<'a>, body: &'a Expr<'a>) -> Ty {
        let ty = self.expr(all);
        let iterator = self.operator(ty, "iterator", all.span.end, &[]);
        let item = self.operator(iterator, "next", all.span.end, &[]);
        self.scoped(|this| {
            this.declare_given(variable, item);
            this.expr(body);
        });
        Ty::Void
    }

    pub(super) fn leave(&mut self, label: Option<&str>, value: Option<&'a Expr<'a>>) -> Ty {
        let at = self.exits.iter().rposition(|exit| label.map_or(exit.is_function, |label| exit.label == label));
        let expected = at.map_or(Ty::Unknown, |at| self.exits[at].expected.clone());
        let ty = value.map_or(Ty::Void, |value| self.expect(value, &expected));
        if let Some(at) = at {
            self.exits[at].results.push(ty);
        }
        Ty::Null
    }
}
