//! Fields, methods, constructors and initializers (JLS 8.3 to 8.8).
//!
//! Nothing that the mode changes may decide where a member ends: bodies are single tokens, and the end of a
//! field's initializer is found before it is parsed.

use crate::Mode;
use crate::ast::{
    Block, Declarator, Expr, ExprKind, Keywords, Member, Method, MethodKind, Modifiers, Param, Span, Type,
    TypeDeclKind, Variables,
};
use crate::parser::{List, Parsed, Parser, Stuck};
use crate::token::{DECLARATION_KEYWORDS, Kind, KindSet, kinds};

/// No constant expression has any of these (15.29).
const NOT_CONSTANT: KindSet = kinds![Braces New This Super Class Null Arrow ColonColon OpenBracket Instanceof];

/// The type whose members are being read.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub kind: TypeDeclKind,
    pub name: &'a str,
}

impl Owner<'_> {
    pub(super) const NAMELESS: Self = Self { kind: TypeDeclKind::Class, name: "" };
}

impl<'a> Parser<'a> {
    /// Any member, or a lone `;`, or a surplus `}`, which is already reported.
    pub(super) fn member(&mut self, owner: Owner<'a>) -> Parsed<Option<Member<'a>>> {
        if self.eat(Kind::Semicolon) || self.eat(Kind::CloseBrace) {
            return Ok(None);
        }
        self.nested(|p| {
            let start = p.start();
            let modifiers = p.modifiers()?;
            Ok(Some(if p.at(Kind::Braces) {
                Member::Initializer { is_static: modifiers.keywords.contains(Keywords::STATIC), body: p.body() }
            } else if p.at_type_declaration() {
                Member::Type(p.type_declaration(start, modifiers)?)
            } else {
                p.field_or_method(start, modifiers, owner)?
            }))
        })
    }

    /// `int x;`, `<T> T f() {}`, `Point(int x) {}`, `Point {}`
    fn field_or_method(&mut self, start: u32, mut modifiers: Modifiers<'a>, owner: Owner<'a>) -> Parsed<Member<'a>> {
        let type_params = self.type_parameters()?;
        // Annotations after the type parameters belong to the method too (8.4).
        if let late @ [_, ..] = self.annotations()? {
            modifiers.annotations = self.slice(&[modifiers.annotations, late].concat());
        }
        let (kind, returns) = match self.peek(1) {
            Kind::OpenParen if self.at_word(owner.name) => (MethodKind::Constructor, Type::Void),
            Kind::Braces if owner.kind == TypeDeclKind::Record && self.at_word(owner.name) => {
                (MethodKind::CompactConstructor, Type::Void)
            }
            _ => (MethodKind::Method, self.ty()?),
        };
        if kind == MethodKind::Method && self.peek(1) != Kind::OpenParen {
            if self.member_starts(self.pos) {
                return Err(Stuck("expected a name"));
            }
            let fields = self.variables(start, modifiers, returns, Self::field_initializer)?;
            self.end_member();
            return Ok(Member::Field(self.alloc(Variables { span: self.span_from(start), ..fields })));
        }
        let name = self.ident()?;
        let span = Span::default();
        let mut method = Method {
            kind,
            modifiers,
            type_params,
            returns,
            name,
            params: &[],
            throws: &[],
            default: None,
            body: None,
            span,
        };
        if let Err(stuck) = self.method_header(&mut method) {
            self.abandon_header(start, stuck);
        }
        if self.at(Kind::Braces) {
            method.body = Some(self.body());
        } else {
            self.end_member();
        }
        method.span = self.span_from(start);
        Ok(Member::Method(self.alloc(method)))
    }

    /// `(int x)[] throws A, B`, `() default 1`
    fn method_header(&mut self, method: &mut Method<'a>) -> Parsed<()> {
        if method.kind != MethodKind::CompactConstructor {
            method.params = self.parameters()?;
        }
        method.returns = self.with_trailing_dimensions(method.returns)?;
        if self.eat(Kind::Throws) {
            method.throws = self.type_list()?;
        }
        if self.at(Kind::Default) && !self.member_starts(self.pos + 1) && self.declared_name(self.pos + 1).is_none() {
            self.bump();
            let value = self.element_value();
            method.default = Some(self.alloc(value));
        }
        if kinds![Braces Semicolon].has(self.kind) || self.member_starts(self.pos) {
            Ok(())
        } else {
            Err(Stuck("expected `{` or `;`"))
        }
    }

    fn body(&mut self) -> &'a Block<'a> {
        let block = match self.mode {
            Mode::Full => self.braced_statements(),
            Mode::Declarations => Block { stmts: &[], span: self.skip_braces() },
        };
        self.alloc(block)
    }

    /// `(Outer this, int x, String... rest)`. A broken list keeps the parameters before the error.
    pub(super) fn parameters(&mut self) -> Parsed<&'a [Param<'a>]> {
        let (open, start) = (self.pos, self.start());
        self.expect(Kind::OpenParen, "expected `(`")?;
        let mut params = List::new();
        let mut more = !self.at(Kind::CloseParen);
        while more && !self.has_left_unclosed(open) {
            match self.parameter(Self::ty) {
                Ok(param) => params.extend(param),
                Err(Stuck(reason)) => {
                    self.unread_from(start, reason);
                    break;
                }
            }
            more = self.eat(Kind::Comma);
        }
        self.close_paren(open);
        Ok(self.slice(&params))
    }

    /// `final int x[]`, `String... rest`; `None` for the receivers `A this` and `A A.this`.
    pub(super) fn parameter(&mut self, ty: impl FnOnce(&mut Self) -> Parsed<Type<'a>>) -> Parsed<Option<Param<'a>>> {
        let start = self.start();
        let modifiers = self.modifiers()?;
        let ty = ty(self)?;
        self.annotations()?;
        let is_varargs = self.eat(Kind::Ellipsis);
        if self.at(Kind::Ident) && self.peek(1) == Kind::Dot && self.peek(2) == Kind::This {
            self.jump(self.pos + 2);
        }
        if self.eat(Kind::This) {
            return Ok(None);
        }
        let name = self.ident()?;
        let ty = self.with_trailing_dimensions(self.array_of(ty, is_varargs.into()))?;
        Ok(Some(Param { modifiers, ty, is_varargs, name, span: self.span_from(start) }))
    }

    /// `x = 1, y[]`, after the type.
    pub(super) fn variables(
        &mut self,
        start: u32,
        modifiers: Modifiers<'a>,
        ty: Type<'a>,
        initializer: impl Fn(&mut Self) -> Expr<'a>,
    ) -> Parsed<Variables<'a>> {
        let mut declarators = List::new();
        loop {
            let name = self.ident()?;
            let ty = self.with_trailing_dimensions(ty)?;
            let init = self.eat(Kind::Eq).then(|| initializer(self)).map(|init| self.alloc(init));
            declarators.push(Declarator { ty, name, init });
            if self.peek(1) != Kind::Ident || !self.eat(Kind::Comma) {
                return Ok(Variables { modifiers, declarators: self.slice(&declarators), span: self.span_from(start) });
            }
        }
    }

    fn field_initializer(&mut self) -> Expr<'a> {
        let (start, limit) = (self.start(), self.initializer_end());
        if self.mode == Mode::Full || self.has_constant_shape(limit) {
            return self.confined(limit, "expected `;`", Self::variable_initializer);
        }
        self.jump(limit);
        self.expr(start, ExprKind::Missing)
    }

    /// The index of the `,` or `;` after a field's initializer, or of the next member if that is missing.
    fn initializer_end(&mut self) -> usize {
        let mut index = self.pos;
        // `instanceof final Box box` looks like a field.
        let mut may_have_pattern = false;
        loop {
            match self.kind_at(index) {
                Kind::Comma | Kind::Semicolon | Kind::End => return index,
                Kind::Less => index = self.closing_angle(index).unwrap_or(index),
                Kind::Instanceof => may_have_pattern = true,
                kind if DECLARATION_KEYWORDS.has(kind) => return index,
                _ if !may_have_pattern && self.member_starts(index) => return index,
                _ => {}
            }
            index = self.step_over(index);
        }
    }

    fn has_constant_shape(&self, limit: usize) -> bool {
        (self.pos..limit).all(|index| match self.kind_at(index) {
            Kind::OpenParen => self.kind_at(index - 1) != Kind::Ident,
            kind => !NOT_CONSTANT.has(kind),
        })
    }
}
