//! The type of each kind of expression. That of `null` is also that of an expression which never ends.

use seamline_jvm_decl::Primitive;
use seamline_kotlin_syntax::ast::{self, Expr, ExprKind, Literal};
use seamline_model::EdgeKind;

use super::name::Access;
use super::scope::Link;
use super::{Checker, Passing};
use crate::ty::Ty;
use crate::world::{Symbol, known};

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr<'a>) -> Ty {
        self.expect(expr, &Ty::Unknown)
    }

    /// `expected` is a hint for lambdas and for generic calls.
    pub(super) fn expect(&mut self, expr: &'a Expr<'a>, expected: &Ty) -> Ty {
        match &expr.kind {
            ExprKind::Literal(literal, _) => literal_type(*literal),
            ExprKind::Text(_) => self.types.known(known::STRING).into(),
            ExprKind::Template(parts) => self.after_all(parts, self.types.known(known::STRING).into()),
            ExprKind::List(items) => self.after_all(items, Ty::Unknown),
            ExprKind::Test(operands) => self.after_all(operands, Ty::BOOLEAN),
            ExprKind::Name(_) | ExprKind::Select(..) => self.variable(expr, Access::Read),
            ExprKind::This(label) => {
                let receiver = self.this_at(*label).and_then(|at| self.receiver_at(at));
                let dispatch = receiver.as_ref().map(|receiver| receiver.source);
                self.bindings.passings.push((expr.span.start, Passing { dispatch, ..Passing::default() }));
                receiver.map_or(Ty::Unknown, |receiver| receiver.ty)
            }
            ExprKind::Super(ty, label) => self.super_type(ty.as_ref(), *label),
            ExprKind::Call(call) => self.call(call, expected),
            ExprKind::Reference(target, name) => self.reference(target.as_deref(), *name, expected),
            ExprKind::Lambda(lambda) => self.lambda(lambda, "", expected, false),
            ExprKind::Object(class) => self.object(class),
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) | ExprKind::Is(..) => {
                self.condition(expr);
                Ty::BOOLEAN
            }
            ExprKind::Cast(operand, written) => {
                self.expr(operand);
                let ty = self.written_type(written);
                let path = self.path(operand).filter(|_| !matches!(written, ast::Type::Nullable(_)));
                self.scope.extend(path.map(|path| Link::Narrowed(path, ty.clone())));
                ty
            }
            ExprKind::Elvis(first, second) => self.elvis(first, second, expected),
            ExprKind::Assign(target, value) => {
                let declared = self.variable(target, Access::Write);
                self.expect(value, &declared);
                self.scope.extend(self.path(target).map(|path| Link::Narrowed(path, Ty::Unknown)));
                Ty::Void
            }
            ExprKind::Update(call) => self.update(call),
            ExprKind::When(subject, branches) => self.when(subject.as_deref(), branches, expected),
            ExprKind::Subject => self.subject.1.clone(),
            ExprKind::Try(attempt) => self.attempt(attempt, expected),
            ExprKind::For(variable, all, body) => self.for_loop(variable, all, body),
            ExprKind::While(condition, body) => {
                let [when_true, _] = self.condition(condition);
                self.given(&when_true, |this| this.expr(body));
                Ty::Void
            }
            ExprKind::Return(label, value) => self.leave(*label, value.as_deref()),
            ExprKind::Throw(value) => self.after_all(std::slice::from_ref(&**value), Ty::Null),
            ExprKind::Break | ExprKind::Continue => Ty::Null,
            ExprKind::Block(statements) => self.scoped(|this| {
                let Some((last, rest)) = statements.split_last() else { return Ty::Void };
                this.after_all(rest, Ty::Void);
                this.expect(last, expected)
            }),
            ExprKind::Declaration(declaration) => {
                self.local(declaration);
                Ty::Void
            }
        }
    }

    fn after_all(&mut self, parts: &'a [Expr<'a>], ty: Ty) -> Ty {
        for part in parts {
            self.expr(part);
        }
        ty
    }

    /// Without a type in angle brackets, it has the members of all the supertypes.
    fn super_type(&mut self, written: Option<&ast::Type>, label: Option<&str>) -> Ty {
        let world = self.world;
        let class = world.enclosing(self.class).find(|class| label.is_none_or(|label| class.decl.name == label));
        let Some(class) = class else { return Ty::Unknown };
        let named = written.and_then(|ty| self.written_type(ty).class().map(|class| class.id));
        let supertypes = world.supertypes(class.id);
        let chosen = supertypes.iter().filter(|ty| named.is_none_or(|named| named == ty.id)).cloned().map(Ty::from);
        Ty::Intersection(chosen.chain([self.types.object()]).collect())
    }

    fn object(&mut self, class: &'a ast::Class<'a>) -> Ty {
        if let Some(id) = self.scoped(|this| this.local_class(class, None)) {
            self.record(EdgeKind::Constructs, Symbol::Class(id), class.span.start);
            return id.into();
        }
        // Other declarations know it by its supertypes.
        let supertypes: Vec<Ty> = class.supertypes.iter().map(|supertype| self.written_type(&supertype.ty)).collect();
        self.types.glb(&supertypes)
    }
}

fn literal_type(literal: Literal) -> Ty {
    Ty::Primitive(match literal {
        Literal::Int => Primitive::Int,
        Literal::Long => Primitive::Long,
        Literal::Float => Primitive::Float,
        Literal::Double => Primitive::Double,
        Literal::Char => Primitive::Char,
        Literal::True | Literal::False => Primitive::Boolean,
        Literal::Null | Literal::String => return Ty::Null,
    })
}
