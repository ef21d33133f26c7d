//! Primaries, and the selections, calls and references that follow them (JLS 15.8 to 15.13).

use crate::ast::{Call, ConstructorCall, Expr, ExprKind, Ident, MethodRef, MethodRefTarget, New, Type, UnaryOp};
use crate::parser::{List, MAX_DIMENSIONS, Parsed, Parser, Stuck};
use crate::token::{Kind, KindSet, PRIMITIVES, Token, kinds};

const SUFFIX_FIRST: KindSet = kinds![Dot OpenBracket ColonColon PlusPlus MinusMinus];

impl<'a> Parser<'a> {
    /// `a.b().c[0]++`. A chain is kept up to its first broken link.
    pub(super) fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut expr = self.primary()?;
        while SUFFIX_FIRST.has(self.kind) {
            let link = self.start();
            match self.suffix(self.alloc(expr)) {
                Ok(kind) => expr = self.expr(start, kind),
                Err(Stuck(reason)) => {
                    self.unread_from(link, reason);
                    break;
                }
            }
        }
        Ok(expr)
    }

    /// `.name`, `[i]`, `::name`, `++`
    fn suffix(&mut self, target: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        self.deepen(1)?;
        let kind = self.kind;
        self.bump();
        match kind {
            Kind::Dot => self.selection(target),
            Kind::OpenBracket => self.index().map(|index| ExprKind::Index { array: target, index: self.alloc(index) }),
            Kind::ColonColon => self.method_reference(MethodRefTarget::Expr(target)),
            _ => Ok(ExprKind::Unary { op: UnaryOp::Step, operand: target }),
        }
    }

    /// `i]`
    fn index(&mut self) -> Parsed<Expr<'a>> {
        let index = self.expression();
        self.expect(Kind::CloseBracket, "expected `]`").map(|()| index)
    }

    /// After a dot: `name`, `<T>name()`, `new Inner()`, `super()`.
    fn selection(&mut self, target: &'a Expr<'a>) -> Parsed<ExprKind<'a>> {
        match self.kind {
            Kind::Ident if self.peek(1) != Kind::OpenParen => Ok(ExprKind::Select { target, name: self.word() }),
            Kind::Ident | Kind::Less => self.invocation(Some(target)),
            Kind::Super if self.peek(1) == Kind::OpenParen => self.invocation(Some(target)),
            Kind::New => self.creation(Some(target)),
            _ => {
                self.missing("expected a name");
                let name = Ident { text: "", at: self.source.offsets.written(self.last_end) };
                Ok(ExprKind::Select { target, name })
            }
        }
    }

    fn primary(&mut self) -> Parsed<Expr<'a>> {
        let Token { start, kind, .. } = self.token();
        let kind = match kind {
            Kind::Ident | Kind::This | Kind::Super if self.peek(1) == Kind::OpenParen => self.invocation(None)?,
            Kind::Ident => self.name()?,
            Kind::This | Kind::Super => self.this_or_super(&[]),
            Kind::OpenParen => return Ok(self.parenthesized()),
            Kind::New => self.creation(None)?,
            Kind::Switch => ExprKind::Switch(self.switch(true)?),
            Kind::Less => self.invocation(None)?,
            Kind::Junk => {
                self.bump();
                return Err(Stuck("unexpected character"));
            }
            kind if let Some(literal) = kind.literal() => {
                self.bump();
                ExprKind::Literal(literal)
            }
            kind if PRIMITIVES.and(kinds![Void At]).has(kind) && self.declared_name(self.pos).is_none() => {
                self.type_operand()?
            }
            _ => return Err(Stuck("expected an expression")),
        };
        Ok(self.expr(start, kind))
    }

    /// `(a + b)`
    fn parenthesized(&mut self) -> Expr<'a> {
        let open = self.pos;
        self.bump();
        let inner = self.expression();
        self.close_paren(open);
        inner
    }

    /// The `a` of `a.b.c`, or all of `a.B.class`, `a.B.this`, `B[]::new` or `B<C>::size`.
    fn name(&mut self) -> Parsed<ExprKind<'a>> {
        let end = self.name_end(self.pos);
        let is_type = match (self.kind_at(end), self.kind_at(end + 1)) {
            (Kind::Dot, Kind::Class) | (Kind::OpenBracket, Kind::CloseBracket) => true,
            (Kind::Dot, Kind::This | Kind::Super) if self.kind_at(end + 2) != Kind::OpenParen => {
                let qualifier = self.dotted_name()?;
                self.bump();
                return Ok(self.this_or_super(qualifier));
            }
            (Kind::Less | Kind::At, _) => {
                self.type_end(self.pos).is_some_and(|end| self.kind_at(end) == Kind::ColonColon)
            }
            _ => false,
        };
        if is_type { self.type_operand() } else { Ok(ExprKind::Name(self.word())) }
    }

    fn this_or_super(&mut self, qualifier: &'a [Ident<'a>]) -> ExprKind<'a> {
        let kind = if self.at(Kind::This) { ExprKind::This(qualifier) } else { ExprKind::Super(qualifier) };
        self.bump();
        kind
    }

    /// `int[].class`, `List<String>::size`
    fn type_operand(&mut self) -> Parsed<ExprKind<'a>> {
        let ty = self.ty()?;
        if self.eat(Kind::ColonColon) {
            return self.method_reference(MethodRefTarget::Type(ty));
        }
        self.expect(Kind::Dot, "expected `.class` or `::`")?;
        self.expect(Kind::Class, "expected `class`")?;
        Ok(ExprKind::ClassLiteral(self.alloc(ty)))
    }

    /// After `::`: `<T>name`, `new`.
    fn method_reference(&mut self, target: MethodRefTarget<'a>) -> Parsed<ExprKind<'a>> {
        let type_args = self.type_arguments()?;
        let name = if self.at(Kind::New) { self.word() } else { self.ident()? };
        Ok(ExprKind::MethodRef(self.alloc(MethodRef { target, type_args, name })))
    }

    /// `<T>name(a)`, `this(a)`, `super(a)`
    fn invocation(&mut self, target: Option<&'a Expr<'a>>) -> Parsed<ExprKind<'a>> {
        let type_args = self.type_arguments()?;
        let (start, callee) = (self.start(), self.kind);
        if !kinds![Ident This Super].has(callee) || self.peek(1) != Kind::OpenParen {
            return Err(Stuck("expected a call"));
        }
        let (name, args) = (self.word(), self.arguments(start));
        Ok(if callee == Kind::Ident {
            ExprKind::Call(self.alloc(Call { target, type_args, name, args }))
        } else {
            let is_super = callee == Kind::Super;
            ExprKind::ConstructorCall(self.alloc(ConstructorCall {
                is_super,
                outer: target,
                type_args,
                args,
                at: name.at,
            }))
        })
    }

    /// `(a, b)`. If the list is broken, which overload is meant is in doubt, so all from `callee` on is marked.
    pub(super) fn arguments(&mut self, callee: u32) -> &'a [Expr<'a>] {
        let open = self.pos;
        self.bump();
        if self.eat(Kind::CloseParen) {
            return &[];
        }
        let mut args = List::new();
        loop {
            if self.has_left_unclosed(open) {
                args.push(self.expr(self.last_end, ExprKind::Missing));
                break;
            }
            args.push(self.expression());
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        if !self.close_paren(open) {
            self.unread_from(callee, "expected `)`");
        }
        self.slice(&args)
    }

    /// `new <T> Box<>(a) {}`, or an array.
    fn creation(&mut self, outer: Option<&'a Expr<'a>>) -> Parsed<ExprKind<'a>> {
        let start = self.start();
        self.bump();
        let type_args = self.type_arguments()?;
        let ty = self.nested(Self::element_type)?;
        if outer.is_none() && kinds![OpenBracket At].has(self.kind) {
            return self.array_creation(ty);
        }
        let is_diamond = self.eat(Kind::Less) && self.eat(Kind::Greater);
        self.require(Kind::OpenParen, "expected `(`")?;
        let args = self.arguments(start);
        let body = self.at(Kind::Braces).then(|| self.class_body());
        let at = self.source.offsets.written(start);
        Ok(ExprKind::New(self.alloc(New { outer, type_args, ty, is_diamond, args, body, at })))
    }

    /// After the element type: `[n][]`, `[] {1, 2}`.
    fn array_creation(&mut self, element: Type<'a>) -> Parsed<ExprKind<'a>> {
        let mut lengths = List::new();
        while kinds![OpenBracket At].has(self.kind) && self.dimension_end(self.pos).is_none() {
            self.annotations()?;
            self.expect(Kind::OpenBracket, "expected `[`")?;
            lengths.push(self.index()?);
        }
        let dimensions = lengths.len() as u32 + self.dimensions()?;
        if dimensions > MAX_DIMENSIONS {
            return Err(Stuck("too many array dimensions"));
        }
        self.deepen(dimensions)?;
        let init = (lengths.is_empty() && self.at(Kind::Braces)).then(|| self.variable_initializer());
        let (ty, init) = (self.alloc(self.array_of(element, dimensions)), init.map(|init| self.alloc(init)));
        Ok(ExprKind::NewArray { ty, lengths: self.slice(&lengths), init })
    }
}
