//! Operators, casts and lambdas (JLS 15.14 to 15.27).

use std::mem::replace;

use crate::ast::{BinaryOp, Expr, ExprKind, Lambda, LambdaBody, Modifiers, Param, Type, UnaryOp};
use crate::parser::{List, Parsed, Parser, Stuck};
use crate::token::{Kind, kinds};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    /// Below every binary operator.
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
}

/// An operator at the current token.
#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp, Precedence),
    InstanceOf,
    Assign(Option<BinaryOp>),
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn expr(&self, start: u32, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, span: self.span_from(start) }
    }

    /// Any expression. One that does not parse is `Missing`.
    pub(super) fn expression(&mut self) -> Expr<'a> {
        let outer = replace(&mut self.in_case_label, false);
        let expr = self.child_expression(Self::assignment);
        self.in_case_label = outer;
        expr
    }

    pub(super) fn subexpression(&mut self) -> &'a Expr<'a> {
        let expr = self.expression();
        self.alloc(expr)
    }

    #[inline]
    pub(super) fn child_expression(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Expr<'a>>) -> Expr<'a> {
        let start = self.start();
        self.nested(rule).unwrap_or_else(|Stuck(reason)| {
            self.unread_from(start, reason);
            self.expr(start, ExprKind::Missing)
        })
    }

    fn operand(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Expr<'a>>) -> &'a Expr<'a> {
        let expr = self.child_expression(rule);
        self.alloc(expr)
    }

    /// `1`, `{1, {2}}`
    pub(super) fn variable_initializer(&mut self) -> Expr<'a> {
        if self.at(Kind::Braces) { self.array_initializer(Self::variable_initializer) } else { self.expression() }
    }

    /// `{a, b,}`
    pub(super) fn array_initializer(&mut self, element: fn(&mut Self) -> Expr<'a>) -> Expr<'a> {
        self.child_expression(|p| {
            let start = p.start();
            let mut elements = List::new();
            p.inside_braces(|p| {
                while !p.at(Kind::End) {
                    if !p.at(Kind::Comma) {
                        elements.push(element(p));
                    }
                    let mut next = p.pos;
                    while !kinds![Comma End].has(p.kind_at(next)) {
                        next = p.step_over(next);
                    }
                    p.skip_to(next, "expected `,` or `}`");
                    p.bump();
                }
            });
            Ok(p.expr(start, ExprKind::ArrayInit(p.slice(&elements))))
        })
    }

    /// `a = b`, `a >>= b`, `a ? b : c`, or any expression that binds tighter.
    pub(super) fn assignment(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let left = self.binary(Precedence::Conditional)?;
        let kind = if self.at(Kind::Question) {
            self.deepen(1)?;
            self.bump();
            let then = self.subexpression();
            self.expect(Kind::Colon, "expected `:`")?;
            ExprKind::Conditional { condition: self.alloc(left), then, otherwise: self.operand(Self::assignment) }
        } else if let Some((Infix::Assign(op), length)) = self.infix() {
            self.deepen(1)?;
            self.jump(self.pos + length);
            ExprKind::Assign { target: self.alloc(left), op, value: self.operand(Self::assignment) }
        } else {
            return Ok(left);
        };
        Ok(self.expr(start, kind))
    }

    /// `a + b * c`, `a instanceof B b`, with only operators that bind tighter than `floor`.
    fn binary(&mut self, floor: Precedence) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut left = self.unary()?;
        loop {
            let kind = match self.infix() {
                Some((Infix::Binary(_, precedence), _)) if precedence > floor => {
                    self.deepen(1)?;
                    ExprKind::Binary { first: self.alloc(left), rest: self.operator_run(precedence) }
                }
                Some((Infix::InstanceOf, _)) if Precedence::Relation > floor => {
                    self.deepen(1)?;
                    self.bump();
                    let pattern = self.pattern()?;
                    ExprKind::InstanceOf { operand: self.alloc(left), pattern: self.alloc(pattern) }
                }
                _ => return Ok(left),
            };
            left = self.expr(start, kind);
        }
    }

    /// `+ b - c`
    fn operator_run(&mut self, level: Precedence) -> &'a [(BinaryOp, Expr<'a>)] {
        let mut rest = List::new();
        while let Some((Infix::Binary(op, precedence), length)) = self.infix()
            && precedence == level
        {
            self.jump(self.pos + length);
            rest.push((op, self.child_expression(|p| p.binary(level))));
        }
        self.slice(&rest)
    }

    /// The operator here, and how many tokens it has.
    #[inline]
    fn infix(&self) -> Option<(Infix, usize)> {
        let (op, precedence) = match self.kind {
            Kind::OrOr => (BinaryOp::Or, Precedence::Or),
            Kind::AndAnd => (BinaryOp::And, Precedence::And),
            Kind::Or => (BinaryOp::BitOr, Precedence::BitOr),
            Kind::Caret => (BinaryOp::BitXor, Precedence::BitXor),
            Kind::And => (BinaryOp::BitAnd, Precedence::BitAnd),
            Kind::EqEq => (BinaryOp::Equal, Precedence::Equality),
            Kind::BangEq => (BinaryOp::NotEqual, Precedence::Equality),
            Kind::Less => (BinaryOp::Less, Precedence::Relation),
            Kind::LessEq => (BinaryOp::LessOrEqual, Precedence::Relation),
            Kind::Shl => (BinaryOp::ShiftLeft, Precedence::Shift),
            Kind::Plus => (BinaryOp::Add, Precedence::Sum),
            Kind::Minus => (BinaryOp::Subtract, Precedence::Sum),
            Kind::Star => (BinaryOp::Multiply, Precedence::Product),
            Kind::Slash => (BinaryOp::Divide, Precedence::Product),
            Kind::Percent => (BinaryOp::Remainder, Precedence::Product),
            Kind::Greater => return Some(self.greater_operator()),
            Kind::Instanceof => return Some((Infix::InstanceOf, 1)),
            Kind::Eq => return Some((Infix::Assign(None), 1)),
            kind => return kind.compound_assignment().map(|op| (Infix::Assign(Some(op)), 1)),
        };
        Some((Infix::Binary(op, precedence), 1))
    }

    /// Joins `>` with the `>` and `=` that touch it.
    fn greater_operator(&self) -> (Infix, usize) {
        let touches = |ahead: usize, kind| {
            self.peek(ahead) == kind && self.token_at(self.pos + ahead).start == self.start() + ahead as u32
        };
        let angles = 1 + (1..3).take_while(|&ahead| touches(ahead, Kind::Greater)).count();
        let has_equals = touches(angles, Kind::Eq);
        let shift = if angles == 2 { BinaryOp::ShiftRight } else { BinaryOp::UnsignedShiftRight };
        let infix = match (angles, has_equals) {
            (1, false) => Infix::Binary(BinaryOp::Greater, Precedence::Relation),
            (1, true) => Infix::Binary(BinaryOp::GreaterOrEqual, Precedence::Relation),
            (_, false) => Infix::Binary(shift, Precedence::Shift),
            (_, true) => Infix::Assign(Some(shift)),
        };
        (infix, angles + usize::from(has_equals))
    }

    /// `-a`, `++a`, a cast, a lambda, or a primary with what follows it.
    fn unary(&mut self) -> Parsed<Expr<'a>> {
        let op = match self.kind {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Minus,
            Kind::Tilde => UnaryOp::Complement,
            Kind::Bang => UnaryOp::Not,
            Kind::PlusPlus | Kind::MinusMinus => UnaryOp::Step,
            _ if self.at_lambda() => return self.lambda(),
            Kind::OpenParen => return if self.at_cast() { self.cast() } else { self.postfix() },
            _ => return self.postfix(),
        };
        let start = self.start();
        self.bump();
        let operand = self.operand(Self::unary);
        Ok(self.expr(start, ExprKind::Unary { op, operand }))
    }

    /// `(A & B) x`
    fn cast(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        self.bump();
        let ty = self.joined_types(Kind::And, Type::Intersection)?;
        self.expect(Kind::CloseParen, "expected `)`")?;
        let operand = self.operand(Self::unary);
        Ok(self.expr(start, ExprKind::Cast { ty: self.alloc(ty), operand }))
    }

    /// `x -> x`, `(int a, int b) -> { return a; }`
    fn lambda(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let has_parens = self.eat(Kind::OpenParen);
        let params = if self.at(Kind::CloseParen) { &[] } else { self.separated(Kind::Comma, Self::lambda_parameter)? };
        if has_parens {
            self.expect(Kind::CloseParen, "expected `)`")?;
        }
        self.expect(Kind::Arrow, "expected `->`")?;
        let body = if self.at(Kind::Braces) {
            let block = self.braced_statements();
            LambdaBody::Block(self.alloc(block))
        } else {
            LambdaBody::Expr(self.subexpression())
        };
        Ok(self.expr(start, ExprKind::Lambda(self.alloc(Lambda { params, body }))))
    }

    /// `x`, `var x`, `final int x`
    fn lambda_parameter(&mut self) -> Parsed<Param<'a>> {
        if !kinds![Comma CloseParen Arrow].has(self.peek(1)) {
            return self.parameter(Self::local_type)?.ok_or(Stuck("expected a name"));
        }
        let (start, name) = (self.start(), self.ident()?);
        let span = self.span_from(start);
        Ok(Param { modifiers: Modifiers::default(), ty: Type::Inferred, is_varargs: false, name, span })
    }
}
