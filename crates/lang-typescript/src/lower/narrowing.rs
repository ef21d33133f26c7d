//! What a test proves of a value's type.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::{GetSpan, Span};
use seamline_lang_model::{DeclKind, Expr, ExprId, Space};

use super::{Lower, range};

/// The member of a guard's result that has the type which it tests for.
const PROVES: &str = "@proves";

#[derive(Clone, Copy)]
pub(super) enum Proof {
    Class(ExprId),
    /// A call that was true. Only the binder can tell whether its function is a guard.
    Call(ExprId),
}

impl Lower<'_> {
    /// Walks a test and both of its arms. Each tells whether it may run to its end, and so does this.
    pub(super) fn branch(
        &mut self,
        test: &js::Expression,
        then: impl FnOnce(&mut Self) -> bool,
        otherwise: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        self.expression(test);
        self.arms(test, then, otherwise)
    }

    /// The same for a test that has been walked.
    pub(super) fn arms(
        &mut self,
        test: &js::Expression,
        then: impl FnOnce(&mut Self) -> bool,
        otherwise: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let (mut fork, known) = (self.b.fork(), self.narrowed.len());
        self.assume(test, true);
        let then_ends = then(self);
        self.b.end_arm(&mut fork, then_ends);
        let after_then = self.narrowed.split_off(known);
        self.assume(test, false);
        let otherwise_ends = otherwise(self);
        self.b.end_arm(&mut fork, otherwise_ends);
        if then_ends {
            self.narrowed.truncate(known);
            self.narrowed.extend(after_then.into_iter().filter(|_| !otherwise_ends));
        }
        self.b.join(&fork);
        then_ends || otherwise_ends
    }

    pub(super) fn assume(&mut self, test: &js::Expression, holds: bool) {
        let mut pending = vec![(test, holds)];
        while let Some((test, holds)) = pending.pop() {
            match test {
                E::UnaryExpression(it) if it.operator.is_not() => pending.push((&it.argument, !holds)),
                E::LogicalExpression(it) if if holds { it.operator.is_and() } else { it.operator.is_or() } => {
                    pending.extend([(&it.right, holds), (&it.left, holds)]);
                }
                E::BinaryExpression(it) if holds && it.operator.is_instance_of() => {
                    if let Some(class) = self.hidden_path(&it.right) {
                        self.prove(&it.left, class);
                    }
                }
                E::CallExpression(it) if holds && let Some(&call) = self.calls.get(&it.span) => {
                    let subject = it.arguments.first().map_or("", |first| self.source(first.span()));
                    self.narrowed.push((subject, Proof::Call(call)));
                }
                _ => {}
            }
        }
    }

    /// The result of a guard: `it is T`.
    pub(super) fn predicate(&mut self, it: &js::TSTypePredicate) -> ExprId {
        let result = self.b.declare(DeclKind::Interface, "", range(it.span));
        let proves = self.b.declare_member(result, DeclKind::Variable, PROVES, range(it.span));
        self.b[proves].ty = self.annotation(it.type_annotation.as_deref());
        self.b.add(Expr::Decl(result))
    }

    /// An object whose member is about to be looked up, with whatever the last guards have proved of it.
    pub(super) fn as_guarded(&mut self, value: ExprId, span: Span) -> ExprId {
        let text = self.source(span);
        let calls = self.narrowed.iter().rev().filter_map(|&(known, proof)| match proof {
            Proof::Call(call) if known == text => Some(call),
            _ => None,
        });
        let calls: Vec<_> = calls.take(3).collect();
        if calls.is_empty() {
            return value;
        }
        let proved = calls.into_iter().map(|call| self.hidden_member(call, PROVES, Space::Value));
        let parts = proved.chain([value]).collect();
        let all = self.b.add(Expr::All(parts));
        let ty = self.b.add(Expr::TypeOf(all));
        self.b.add(Expr::Cast { value, ty })
    }

    /// `a` or `a.b`, without edges.
    fn hidden_path(&mut self, path: &js::Expression) -> Option<ExprId> {
        match path {
            E::Identifier(it) => Some(self.b.hidden_name(it.name.as_str(), Space::Value)),
            E::StaticMemberExpression(it) if let E::Identifier(object) = &it.object => {
                let object = self.b.hidden_name(object.name.as_str(), Space::Value);
                Some(self.hidden_member(object, it.property.name.as_str(), Space::Value))
            }
            _ => None,
        }
    }

    fn prove(&mut self, subject: &js::Expression, ty: ExprId) {
        let text = self.source(subject.span());
        match subject {
            E::Identifier(_) if self.b.variable(text).is_some_and(|it| !self.b[it].is_symbol) => {
                self.b.narrow(text, ty);
            }
            E::Identifier(_) | E::ThisExpression(_) | E::StaticMemberExpression(_) | E::PrivateFieldExpression(_) => {
                self.narrowed.push((text, Proof::Class(ty)));
            }
            _ => {}
        }
    }

    /// A value with the type that a test has proved of it, if any.
    pub(super) fn as_proved(&mut self, value: ExprId, span: Span) -> ExprId {
        let text = self.source(span);
        match self.narrowed.iter().rfind(|(known, proof)| *known == text && matches!(proof, Proof::Class(_))) {
            Some(&(_, Proof::Class(ty))) => self.b.add(Expr::Cast { value, ty }),
            _ => value,
        }
    }

    /// What was proved no longer holds once its subject is assigned, or hidden by another variable.
    pub(super) fn forget(&mut self, subject: &str) {
        for (known, _) in &mut self.narrowed {
            if known.strip_prefix(subject).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '?'])) {
                *known = "";
            }
        }
    }
}
