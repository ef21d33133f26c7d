//! Classes, interfaces, objects, enums and aliases.

use super::PARENTHESES;
use crate::ast::{Class, ClassKind, Entry, Function, Ident, Modifiers, Span, Supertype};
use crate::parser::{Parsed, Parser};

impl<'a> Class<'a> {
    fn bare(kind: ClassKind, modifiers: Modifiers<'a>, name: Ident<'a>) -> Self {
        Self {
            kind,
            modifiers,
            name,
            type_params: Vec::new(),
            constructor: None,
            supertypes: Vec::new(),
            entries: Vec::new(),
            members: Vec::new(),
            span: Span::default(),
        }
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn class(&mut self, modifiers: Modifiers<'a>, start: u32) -> Parsed<Class<'a>> {
        let keyword = self.bump();
        let kind = match keyword.text {
            "class" => ClassKind::Class,
            "interface" => ClassKind::Interface,
            "object" => ClassKind::Object,
            _ => ClassKind::Alias,
        };
        let name = if kind == ClassKind::Object && (!self.is_name(0) || self.token().starts_line) {
            Ident { text: if modifiers.has("companion") { "Companion" } else { "" }, ..keyword }
        } else {
            self.name()?
        };
        let mut class = Class { type_params: self.type_params()?, ..Class::bare(kind, modifiers, name) };
        if kind == ClassKind::Class {
            class.constructor = self.primary_constructor()?.map(Box::new);
        }
        let mut has_more = self.eat(if kind == ClassKind::Alias { "=" } else { ":" });
        while has_more {
            class.supertypes.push(self.supertype()?);
            has_more = self.eat(",");
        }
        self.constraints(&mut class.type_params)?;
        self.class_body(class, start)
    }

    fn primary_constructor(&mut self) -> Parsed<Option<Function<'a>>> {
        let start = self.start();
        let keyword = |this: &mut Self| this.modifiers().and_then(|found| this.expect("constructor").map(|()| found));
        let Some(modifiers) = self.attempt(keyword).or_else(|| self.at("(").then(Modifiers::default)) else {
            return Ok(None);
        };
        let head = Function::bare(modifiers, Ident { text: "<init>", at: start });
        Ok(Some(Function { params: self.list(PARENTHESES, Self::parameter)?, span: self.span_from(start), ..head }))
    }

    fn supertype(&mut self) -> Parsed<Supertype<'a>> {
        let ty = self.ty()?;
        let args = self.continues_with("(").then(|| self.arguments()).transpose()?;
        let delegate = self.after("by", |this| {
            this.nested(|this| {
                this.takes_lambdas = false;
                this.expression()
            })
        })?;
        Ok(Supertype { ty, args, delegate })
    }

    fn class_body(&mut self, mut class: Class<'a>, start: u32) -> Parsed<Class<'a>> {
        if self.at("{") {
            self.braces(|this, end| {
                let mut has_entry = class.modifiers.has("enum");
                while has_entry && !this.at(";") && !this.at("}") {
                    class.entries.extend(this.recovering(end, Self::entry));
                    has_entry = this.eat(",");
                }
                class.members = this.items(end, |this| this.declaration(false));
            })?;
        }
        Ok(Class { span: self.span_from(start), ..class })
    }

    fn entry(&mut self) -> Parsed<Entry<'a>> {
        let (start, modifiers, name) = (self.start(), self.modifiers()?, self.name()?);
        let args = if self.at("(") { self.arguments()? } else { Vec::new() };
        let empty = Class::bare(ClassKind::Object, Modifiers::default(), Ident { text: "", ..name });
        let body = self.at("{").then(|| self.class_body(empty, self.start())).transpose()?;
        Ok(Entry { modifiers, name, args, body, span: self.span_from(start) })
    }
}
