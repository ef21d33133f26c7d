//! Modifiers and annotations (JLS 9.7).

use crate::ast::{Annotation, Expr, ExprKind, Ident, Keywords, Modifiers};
use crate::parser::{List, Parsed, Parser};
use crate::token::Kind;

impl<'a> Parser<'a> {
    /// `@Bean public static`
    pub(super) fn modifiers(&mut self) -> Parsed<Modifiers<'a>> {
        let mut keywords = Keywords::empty();
        let mut annotations = List::new();
        loop {
            keywords |= match self.kind {
                Kind::At if self.peek(1) != Kind::Interface => {
                    annotations.push(self.annotation()?);
                    continue;
                }
                Kind::Public => Keywords::PUBLIC,
                Kind::Protected => Keywords::PROTECTED,
                Kind::Private => Keywords::PRIVATE,
                Kind::Abstract => Keywords::ABSTRACT,
                Kind::Default => Keywords::DEFAULT,
                Kind::Static => Keywords::STATIC,
                Kind::Final => Keywords::FINAL,
                Kind::Transient => Keywords::TRANSIENT,
                Kind::Volatile => Keywords::VOLATILE,
                Kind::Synchronized => Keywords::SYNCHRONIZED,
                Kind::Native => Keywords::NATIVE,
                Kind::Strictfp => Keywords::STRICTFP,
                Kind::Ident if let Some(length) = self.sealing_length() => {
                    self.jump(self.pos + length - 1);
                    if length == 1 { Keywords::SEALED } else { Keywords::NON_SEALED }
                }
                _ => return Ok(Modifiers { keywords, annotations: self.slice(&annotations) }),
            };
            self.bump();
        }
    }

    /// `@A @B(1)`, or nothing.
    #[inline]
    pub(super) fn annotations(&mut self) -> Parsed<&'a [Annotation<'a>]> {
        if !self.at(Kind::At) {
            return Ok(&[]);
        }
        let mut annotations = List::new();
        while self.at(Kind::At) {
            annotations.push(self.annotation()?);
        }
        Ok(self.slice(&annotations))
    }

    /// `@A`, `@A(1)`, `@a.B(x = 1, y = {2, 3})`
    fn annotation(&mut self) -> Parsed<Annotation<'a>> {
        let start = self.start();
        self.bump();
        let name = self.dotted_name()?;
        let mut args = List::new();
        let open = self.pos;
        if self.eat(Kind::OpenParen) {
            while !self.at(Kind::CloseParen) && !self.has_left_unclosed(open) {
                args.push(self.element_pair());
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
            self.close_paren(open);
        }
        Ok(Annotation { name, args: self.slice(&args), span: self.span_from(start) })
    }

    /// `x = 1`, `1`
    fn element_pair(&mut self) -> (Ident<'a>, Expr<'a>) {
        let mut name = Ident { text: "value", at: self.source.offsets.written(self.start()) };
        if self.at(Kind::Ident) && self.peek(1) == Kind::Eq {
            name = self.word();
            self.bump();
        }
        (name, self.element_value())
    }

    /// `1 + 2`, `@A`, `{1, @A}`
    pub(super) fn element_value(&mut self) -> Expr<'a> {
        match self.kind {
            Kind::Braces => self.array_initializer(Self::element_value),
            Kind::At => self.child_expression(|p| {
                let annotation = p.annotation()?;
                Ok(Expr { kind: ExprKind::Annotation(p.alloc(annotation)), span: annotation.span })
            }),
            _ => self.expression(),
        }
    }
}
