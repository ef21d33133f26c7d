//! The type of each kind of expression.

use seamline_java_syntax::ast::{self, BinaryOp, Expr, ExprKind, Literal, UnaryOp};
use seamline_jvm_decl::Primitive;

use super::argument::Argument;
use super::name::{Access, Meaning};
use super::{Checker, Results};
use crate::summary::is_textless;
use crate::ty::Ty;
use crate::world::known;

impl<'a> Checker<'a> {
    /// An expression that has no target type.
    pub(super) fn standalone(&mut self, expr: &'a Expr<'a>) -> Ty {
        let argument = self.argument(expr);
        self.complete(argument)
    }

    /// An expression that is assigned to a variable of a known type.
    pub(super) fn expect(&mut self, expr: &'a Expr<'a>, target: &Ty) {
        if let ExprKind::ArrayInit(items) = expr.kind {
            let element = if let Ty::Array(element) = target { element } else { &Ty::Unknown };
            return items.iter().for_each(|item| self.expect(item, element));
        }
        let argument = self.argument(expr);
        self.complete_against(argument, target);
    }

    /// Checks all of an expression that does not depend on its target.
    pub(super) fn argument(&mut self, expr: &'a Expr<'a>) -> Argument<'a> {
        let argument = self.unnoted(expr);
        if let Argument::Typed(ty) | Argument::Open(ty, _) = &argument {
            self.note_type(expr, ty);
        }
        argument
    }

    pub(super) fn note_type(&mut self, expr: &Expr, ty: &Ty) {
        if let Some(spans) = &mut self.bindings.textless
            && is_textless(self.world, &self.types.upper_bound(ty))
        {
            spans.push((expr.span.start, expr.span.end));
        }
    }

    fn unnoted(&mut self, expr: &'a Expr<'a>) -> Argument<'a> {
        let ty = match expr.kind {
            ExprKind::Call(call) => return self.call(call),
            ExprKind::New(new) => return self.creation(new),
            ExprKind::Lambda(lambda) => return self.lambda(lambda),
            ExprKind::MethodRef(reference) => return self.method_ref(reference),
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.conditional(condition, then, otherwise);
            }
            ExprKind::Switch(switch) => return self.switch_expression(switch),
            ExprKind::Literal(literal) => self.literal(literal),
            ExprKind::Name(_) | ExprKind::Select { .. } => match self.meaning(expr, Access::Read) {
                Meaning::Value(ty) => ty,
                Meaning::Type(_) | Meaning::Package(_) => Ty::Unknown,
            },
            ExprKind::This(qualifier) => {
                self.qualifying_class(qualifier).map_or(Ty::Unknown, |c| self.world[c].this_type().into())
            }
            ExprKind::Super(qualifier) => self.super_type(qualifier),
            ExprKind::ClassLiteral(ty) => self.class_literal(ty),
            ExprKind::ConstructorCall(call) => self.constructor_call(call),
            ExprKind::NewArray { ty, lengths, init } => {
                let ty = self.written_type(ty);
                for length in lengths {
                    self.expect(length, &Ty::INT);
                }
                init.inspect(|init| self.expect(init, &ty));
                ty
            }
            ExprKind::ArrayInit(_) => {
                self.expect(expr, &Ty::Unknown);
                Ty::Unknown
            }
            ExprKind::Index { array, index } => {
                let array = self.standalone(array);
                self.expect(index, &Ty::INT);
                let Ty::Array(element) = self.types.upper_bound(&array) else { return Argument::Typed(Ty::Unknown) };
                self.types.capture((*element).clone())
            }
            ExprKind::InstanceOf { .. }
            | ExprKind::Unary { op: UnaryOp::Not, .. }
            | ExprKind::Binary { rest: [(BinaryOp::And | BinaryOp::Or, _), ..], .. } => {
                self.condition(expr);
                Ty::BOOLEAN
            }
            ExprKind::Unary { op: UnaryOp::Step, operand } => self.variable(operand, Access::Update),
            ExprKind::Unary { operand, .. } => self.unary(operand),
            ExprKind::Binary { first, rest } => self.binary(first, rest),
            ExprKind::Assign { target, op, value } => self.assignment(target, op.is_some(), value),
            ExprKind::Cast { ty, operand } => self.cast(ty, operand),
            ExprKind::Annotation(annotation) => {
                self.qualifying_class(annotation.name);
                self.annotations(std::slice::from_ref(annotation));
                Ty::Unknown
            }
            ExprKind::Missing => Ty::Unknown,
        };
        Argument::Typed(ty)
    }

    fn literal(&self, literal: Literal) -> Ty {
        Ty::Primitive(match literal {
            Literal::Int => Primitive::Int,
            Literal::Long => Primitive::Long,
            Literal::Float => Primitive::Float,
            Literal::Double => Primitive::Double,
            Literal::Char => Primitive::Char,
            Literal::True | Literal::False => Primitive::Boolean,
            Literal::String => return self.types.known(known::STRING).into(),
            Literal::Null => return Ty::Null,
        })
    }

    fn class_literal(&mut self, ty: &ast::Type) -> Ty {
        let class = match self.written_type(ty) {
            Ty::Primitive(primitive) => self.types.boxed(primitive),
            Ty::Void => self.types.known(known::VOID).into(),
            ty => self.types.erase(&ty),
        };
        self.types.class_of(class)
    }

    /// What is assigned or stepped.
    fn variable(&mut self, expr: &'a Expr<'a>, access: Access) -> Ty {
        if let Meaning::Value(ty) = self.meaning(expr, access) { ty } else { Ty::Unknown }
    }

    fn assignment(&mut self, target: &'a Expr<'a>, is_compound: bool, value: &'a Expr<'a>) -> Ty {
        let ty = self.variable(target, if is_compound { Access::Update } else { Access::Write });
        if is_compound {
            self.standalone(value);
            self.bindings.joined_operands.extend(self.types.unboxed(&ty).is_none().then_some(target.span.end));
        } else {
            self.expect(value, &ty);
        }
        self.types.capture(ty)
    }

    /// A cast is a target for lambdas and method references only (15.16).
    fn cast(&mut self, ty: &ast::Type, operand: &'a Expr<'a>) -> Ty {
        let ty = self.written_type(ty);
        match self.argument(operand) {
            function @ (Argument::Lambda(_) | Argument::MethodRef(_)) => self.complete_against(function, &ty),
            operand => drop(self.complete(operand)),
        }
        self.types.capture(ty)
    }

    fn switch_expression(&mut self, switch: &'a ast::Switch<'a>) -> Argument<'a> {
        let outer = std::mem::replace(&mut self.yields, Results::Collected(Vec::new()));
        self.switch(switch);
        match std::mem::replace(&mut self.yields, outer) {
            Results::Collected(branches) => Argument::Branches(branches),
            Results::Expected(_) => Argument::Typed(Ty::Unknown),
        }
    }
}
