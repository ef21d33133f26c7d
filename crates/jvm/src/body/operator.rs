//! The result types of operators (15.15 to 15.25).

use seamline_java_syntax::ast::{BinaryOp, Expr, ExprKind, Literal};
use seamline_jvm_decl::Primitive;
use seamline_model::EdgeKind;

use super::Checker;
use super::argument::Argument;
use crate::ty::Ty;
use crate::types::promote;
use crate::world::{Symbol, known};

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, operand: &'a Expr<'a>) -> Ty {
        let operand = self.standalone(operand);
        self.promoted(&operand, &Ty::INT)
    }

    pub(super) fn binary(&mut self, first: &'a Expr<'a>, rest: &'a [(BinaryOp, Expr<'a>)]) -> Ty {
        use BinaryOp as Op;
        let first = self.standalone(first);
        rest.iter().fold(first, |left, (op, operand)| {
            let right = self.standalone(operand);
            let is_boolean = |ty| self.types.unboxed(ty) == Some(Primitive::Boolean);
            match op {
                Op::Or
                | Op::And
                | Op::Equal
                | Op::NotEqual
                | Op::Less
                | Op::LessOrEqual
                | Op::Greater
                | Op::GreaterOrEqual => Ty::BOOLEAN,
                Op::ShiftLeft | Op::ShiftRight | Op::UnsignedShiftRight => self.promoted(&left, &Ty::INT),
                Op::BitOr | Op::BitXor | Op::BitAnd if is_boolean(&left) || is_boolean(&right) => Ty::BOOLEAN,
                Op::Add => {
                    let string = [&left, &right]
                        .map(|ty| self.types.upper_bound(ty))
                        .into_iter()
                        .find(|ty| ty.is_class(known::STRING));
                    let sum = string.unwrap_or_else(|| self.promoted(&left, &right));
                    self.bindings.joined_operands.extend((!sum.is_primitive()).then_some(operand.span.end));
                    sum
                }
                _ => self.promoted(&left, &right),
            }
        })
    }

    fn promoted(&self, left: &Ty, right: &Ty) -> Ty {
        let operands = self.types.unboxed(left).zip(self.types.unboxed(right));
        operands.map_or(Ty::Unknown, |(left, right)| Ty::Primitive(promote(left, right)))
    }

    /// A boolean or numeric conditional has a type of its own. Any other passes its target on to its branches.
    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
    ) -> Argument<'a> {
        let matched = self.condition(condition);
        let (left, left_is_constant) = self.given(&matched.when_true, |checker| checker.branch(then));
        let (right, right_is_constant) = self.given(&matched.when_false, |checker| checker.branch(otherwise));
        if let (Argument::Typed(left), Argument::Typed(right)) = (&left, &right) {
            let ty = match (self.types.unboxed(left), self.types.unboxed(right)) {
                (Some(_), Some(_)) if left == right => Some(left.clone()),
                (Some(small), Some(Primitive::Int)) if right_is_constant && small < Primitive::Int => {
                    Some(Ty::Primitive(small))
                }
                (Some(Primitive::Int), Some(small)) if left_is_constant && small < Primitive::Int => {
                    Some(Ty::Primitive(small))
                }
                (Some(left), Some(right)) => common_primitive(left, right).map(Ty::Primitive),
                (Some(primitive), None) | (None, Some(primitive)) if [left, right].contains(&&Ty::Null) => {
                    Some(self.types.boxed(primitive))
                }
                _ => None,
            };
            if let Some(ty) = ty {
                return Argument::Typed(ty);
            }
        }
        Argument::Branches(vec![left, right])
    }

    /// A branch, and whether it is a constant, which as an `int` may narrow to the other branch's type.
    fn branch(&mut self, expr: &'a Expr<'a>) -> (Argument<'a>, bool) {
        let before = self.bindings.uses.len();
        let argument = self.argument(expr);
        let reads_constant = |found: &super::Use| match found.to {
            Symbol::Field(field) if found.kind == EdgeKind::ReadsField => self.world.field(field).constant.is_some(),
            _ => false,
        };
        let is_constant = match expr.kind {
            ExprKind::Literal(Literal::Int) => true,
            ExprKind::Name(_) | ExprKind::Select { .. } => {
                self.bindings.uses[before..].last().is_some_and(reads_constant)
            }
            _ => false,
        };
        (argument, is_constant)
    }

    /// The type of a conditional or switch expression that has no target.
    pub(super) fn common_type(&mut self, branches: &[Ty]) -> Ty {
        let primitives: Option<Vec<Primitive>> = branches.iter().map(|ty| self.types.unboxed(ty)).collect();
        let common = primitives
            .and_then(|all| all.iter().try_fold(*all.first()?, |common, next| common_primitive(common, *next)));
        if let Some(primitive) = common.filter(|_| branches.iter().any(|ty| *ty != branches[0] || ty.is_primitive())) {
            return Ty::Primitive(primitive);
        }
        let boxed = |ty: &Ty| if let Ty::Primitive(primitive) = ty { self.types.boxed(*primitive) } else { ty.clone() };
        let references: Vec<Ty> = branches.iter().map(boxed).collect();
        let lub = self.types.lub(&references);
        self.types.capture(lub)
    }
}

fn common_primitive(a: Primitive, b: Primitive) -> Option<Primitive> {
    match (a.min(b), a.max(b)) {
        _ if a == b => Some(a),
        (Primitive::Boolean, _) => None,
        (Primitive::Byte, Primitive::Short) => Some(Primitive::Short),
        _ => Some(promote(a, b)),
    }
}
