//! Classes, interfaces, enums and records (JLS 8, 9).

use std::mem::replace;

use super::members::Owner;
use crate::Mode;
use crate::ast::{ClassBody, EnumConstant, Ident, Member, Modifiers, Span, TypeDecl, TypeDeclKind};
use crate::parser::{List, Parsed, Parser, Progress, Stuck};
use crate::token::{Kind, KindSet, kinds};

const AFTER_ENUM_CONSTANT_NAME: KindSet = kinds![Comma Semicolon OpenParen Braces End];

impl<'a> TypeDecl<'a> {
    pub(super) fn bare(kind: TypeDeclKind, modifiers: Modifiers<'a>, name: Ident<'a>) -> Self {
        Self {
            kind,
            modifiers,
            name,
            type_params: &[],
            superclass: None,
            interfaces: &[],
            permits: &[],
            components: &[],
            members: &[],
            span: Span::default(),
        }
    }
}

impl<'a> Parser<'a> {
    /// `class A<T> extends B {}`, after its modifiers.
    pub(super) fn type_declaration(&mut self, start: u32, modifiers: Modifiers<'a>) -> Parsed<&'a TypeDecl<'a>> {
        let kind = match self.kind {
            Kind::Class => TypeDeclKind::Class,
            Kind::Interface => TypeDeclKind::Interface,
            Kind::Enum => TypeDeclKind::Enum,
            Kind::At => TypeDeclKind::Annotation,
            _ => TypeDeclKind::Record,
        };
        self.eat(Kind::At);
        self.bump();
        let mut decl = TypeDecl::bare(kind, modifiers, self.ident()?);
        let header = self.start();
        if let Err(stuck) = self.type_header(&mut decl) {
            self.abandon_header(header, stuck);
        }
        if self.at(Kind::Braces) {
            let owner = Owner { kind, name: decl.name.text };
            decl.members = self.inside_braces(|p| p.members(owner));
        }
        decl.span = self.span_from(start);
        Ok(self.alloc(decl))
    }

    /// `<T>(int x) extends A implements B, C permits D`
    fn type_header(&mut self, decl: &mut TypeDecl<'a>) -> Parsed<()> {
        decl.type_params = self.type_parameters()?;
        if decl.kind == TypeDeclKind::Record {
            decl.components = self.parameters()?;
        }
        if decl.kind == TypeDeclKind::Class && self.eat(Kind::Extends) {
            decl.superclass = Some(self.ty().map(|ty| self.alloc(ty))?);
        }
        if self.eat(if decl.kind == TypeDeclKind::Interface { Kind::Extends } else { Kind::Implements }) {
            decl.interfaces = self.type_list()?;
        }
        if self.eat_word("permits") {
            decl.permits = self.type_list()?;
        }
        self.require(Kind::Braces, "expected `{`")
    }

    /// What is between the braces of a class.
    fn members(&mut self, owner: Owner<'a>) -> &'a [Member<'a>] {
        let mut members = List::new();
        if owner.kind == TypeDeclKind::Enum {
            self.enum_constants(&mut members);
        }
        let mut progress = Progress::default();
        while !self.at(Kind::End) && progress.made(self) {
            let start = self.start();
            match self.member(owner) {
                Ok(member) => members.extend(member),
                Err(stuck) => self.abandon_member(start, stuck),
            }
        }
        self.slice(&members)
    }

    /// The `{ void run() {} }` of an anonymous class or an enum constant.
    pub(super) fn class_body(&mut self) -> &'a ClassBody<'a> {
        let start = self.start();
        // An expression is read the same way in both modes, if it is read at all.
        let mode = replace(&mut self.mode, Mode::Full);
        let members = self.inside_braces(|p| p.members(Owner::NAMELESS));
        self.mode = mode;
        self.alloc(ClassBody { members, span: self.span_from(start) })
    }

    /// `A, B(1), C {};`
    fn enum_constants(&mut self, members: &mut List<Member<'a>>) {
        let mut progress = Progress::default();
        while !self.at(Kind::End) && !self.eat(Kind::Semicolon) && progress.made(self) {
            if self.eat(Kind::Comma) {
                continue;
            }
            let (start, name) = (self.start(), self.annotations_end(self.pos));
            let is_constant = self.kind_at(name) == Kind::Ident
                && (AFTER_ENUM_CONSTANT_NAME.has(self.kind_at(name + 1)) || self.starts_line(name + 1));
            if !is_constant && (self.member_starts(self.pos) || self.declared_name(name).is_some()) {
                return self.missing("expected `;`");
            }
            match self.nested(Self::enum_constant) {
                Ok(constant) => {
                    members.push(Member::EnumConstant(self.alloc(constant)));
                    if !kinds![Comma Semicolon End].has(self.kind) {
                        self.missing("expected `,` or `;`");
                    }
                }
                Err(Stuck(reason)) => {
                    if self.start() == start {
                        self.jump(self.step_over(self.pos));
                    }
                    self.unread_from(start, reason);
                }
            }
        }
    }

    /// `@Deprecated A(1) { void run() {} }`
    fn enum_constant(&mut self) -> Parsed<EnumConstant<'a>> {
        let start = self.start();
        let annotations = self.annotations()?;
        let name = self.ident()?;
        let mut args: &[_] = &[];
        if self.at(Kind::OpenParen) {
            let limit = self.token().closer().map_or_else(|| self.line_end(), |closer| closer + 1);
            match self.mode {
                Mode::Full => args = self.confined(limit, "expected `)`", |p| p.arguments(start)),
                Mode::Declarations => self.jump(limit),
            }
        }
        let body = self.at(Kind::Braces).then(|| match self.mode {
            Mode::Full => self.class_body(),
            Mode::Declarations => {
                let span = self.skip_braces();
                self.alloc(ClassBody { members: &[], span })
            }
        });
        Ok(EnumConstant { annotations, name, args, body, span: self.span_from(start) })
    }

    /// The index of the next `;` or of the first token on a later line.
    fn line_end(&self) -> usize {
        let mut index = self.pos + 1;
        while !kinds![Semicolon End].has(self.kind_at(index)) && !self.starts_line(index) {
            index = self.step_over(index);
        }
        index
    }

    pub(super) fn skip_braces(&mut self) -> Span {
        let start = self.start();
        self.bump();
        self.span_from(start)
    }
}
