//! Files, functions and properties.

use super::PARENTHESES;
use crate::ast::{Declaration, File, Function, Ident, Import, Modifiers, Property, Span, Type, Variable};
use crate::parser::{Parsed, Parser};

impl<'a> Function<'a> {
    pub(crate) fn bare(modifiers: Modifiers<'a>, name: Ident<'a>) -> Self {
        Self {
            modifiers,
            type_params: Vec::new(),
            receiver: None,
            name,
            params: Vec::new(),
            returns: None,
            delegation: None,
            body: None,
            span: Span::default(),
        }
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn file(mut self, is_script: bool) -> File<'a> {
        let mut file = File::default();
        self.items(self.last(), |this| {
            match this.word(0) {
                "@" if this.word(1) == "file" && this.word(2) == ":" => this.annotations(&mut file.annotations)?,
                "package" => file.package = this.after("package", Self::dotted_name)?.unwrap_or_default(),
                "import" => file.imports.push(this.import()?),
                _ if is_script && !this.is_at_declaration() => {
                    file.declarations.push(Declaration::Initializer(this.statement()?));
                }
                _ => file.declarations.push(this.declaration(false)?),
            }
            Ok(())
        });
        File { unread: self.unread, ..file }
    }

    fn import(&mut self) -> Parsed<Import<'a>> {
        self.bump();
        let path = self.dotted_name()?;
        let is_star = self.after(".", |this| this.expect("*"))?.is_some();
        Ok(Import { path, is_star, alias: self.after("as", Self::name)? })
    }

    /// Among statements, where a modifier may also be a name that ends its line.
    pub(crate) fn is_at_declaration(&mut self) -> bool {
        let is_lone_name = self.is_name(0) && self.ahead(1).starts_line;
        !is_lone_name
            && self.sees(|this| {
                this.modifiers()?;
                let is_named = match this.word(0) {
                    "class" | "interface" | "val" | "var" | "typealias" => true,
                    "object" => this.is_name(1),
                    "fun" => this.word(1) == "<" || this.after("fun", Self::receiver_and_name).is_ok(),
                    _ => false,
                };
                is_named.then_some(()).ok_or("a declaration")
            })
    }

    pub(crate) fn declaration(&mut self, is_local: bool) -> Parsed<Declaration<'a>> {
        let start = self.start();
        let modifiers = self.modifiers()?;
        Ok(match self.word(0) {
            "class" | "interface" | "object" | "typealias" => Declaration::Class(self.class(modifiers, start)?),
            "fun" => {
                self.bump();
                let type_params = self.type_params()?;
                self.skip_annotations()?;
                let (receiver, name) = self.receiver_and_name()?;
                let head = Function { type_params, receiver, ..Function::bare(modifiers, name) };
                Declaration::Function(self.function(head, start)?)
            }
            "constructor" => {
                let name = Ident { text: "<init>", ..self.bump() };
                Declaration::Function(self.function(Function::bare(modifiers, name), start)?)
            }
            "val" | "var" => Declaration::Property(Box::new(self.property(modifiers, start, is_local)?)),
            "init" if self.word(1) == "{" => {
                self.bump();
                Declaration::Initializer(self.block()?)
            }
            _ => return Err("a declaration"),
        })
    }

    /// `name` or `List<T>.name`, which read alike up to their end.
    fn receiver_and_name(&mut self) -> Parsed<(Option<Type<'a>>, Ident<'a>)> {
        let (is_parenthesized, ty) = (self.at("("), self.simple_type()?);
        if self.eat("?.") {
            return Ok((Some(Type::Nullable(Box::new(ty))), self.name()?));
        }
        if self.eat(".") {
            return Ok((Some(ty), self.name()?));
        }
        let (Type::Named(mut segments), false) = (ty, is_parenthesized) else { return Err("a name") };
        let (name, _) = segments.pop().ok_or("a name")?;
        Ok(((!segments.is_empty()).then_some(Type::Named(segments)), name))
    }

    /// From the parameters on.
    pub(crate) fn function(&mut self, mut function: Function<'a>, start: u32) -> Parsed<Function<'a>> {
        function.params = self.list(PARENTHESES, Self::parameter)?;
        if function.name.text == "<init>" {
            function.delegation = self.after(":", |this| Ok((this.bump(), this.arguments()?)))?;
        } else {
            function.returns = self.after(":", Self::ty)?;
        }
        self.constraints(&mut function.type_params)?;
        function.body = if self.at("{") { Some(self.block()?) } else { self.after("=", Self::expression)? };
        Ok(Function { span: self.span_from(start), ..function })
    }

    pub(crate) fn parameter(&mut self) -> Parsed<Variable<'a>> {
        let mut variable = self.variable()?;
        variable.value = self.after("=", Self::expression)?;
        Ok(Variable { span: self.span_from(variable.span.start), ..variable })
    }

    /// `name: Type` or `(a, b)`.
    pub(crate) fn variable(&mut self) -> Parsed<Variable<'a>> {
        let start = self.start();
        let mut modifiers = self.modifiers()?;
        if self.at("val") || self.at("var") {
            modifiers.words.push(self.bump().text);
        }
        let (name, components) = if self.at("(") {
            (Ident { text: "", at: self.start() }, self.list(PARENTHESES, Self::variable)?)
        } else {
            (self.name()?, Vec::new())
        };
        let ty = self.after(":", Self::ty)?;
        Ok(Variable { modifiers, name, components, ty, value: None, span: self.span_from(start) })
    }

    fn property(&mut self, mut modifiers: Modifiers<'a>, start: u32, is_local: bool) -> Parsed<Property<'a>> {
        modifiers.words.push(self.bump().text);
        let mut type_params = self.type_params()?;
        let (receiver, mut variable) = if is_local {
            (None, Variable { modifiers, ..self.variable()? })
        } else {
            self.skip_annotations()?;
            let ((receiver, name), ty) = (self.receiver_and_name()?, self.after(":", Self::ty)?);
            (receiver, Variable { modifiers, name, components: Vec::new(), ty, value: None, span: Span::default() })
        };
        self.constraints(&mut type_params)?;
        let word = if self.at("by") { "by" } else { "=" };
        variable.value = self.after(word, Self::expression)?;
        variable.modifiers.words.extend((word == "by").then_some(word));
        let mut property = Property { variable, type_params, receiver, getter: None, setter: None };
        while !is_local && let Some((head, start)) = self.attempt(Self::accessor_head) {
            let slot = if head.name.text == "get" { &mut property.getter } else { &mut property.setter };
            *slot = Some(if self.at("(") {
                self.function(head, start)?
            } else {
                Function { span: self.span_from(start), ..head }
            });
        }
        property.variable.span = self.span_from(start);
        Ok(property)
    }

    fn accessor_head(&mut self) -> Parsed<(Function<'a>, u32)> {
        self.eat(";");
        let (start, modifiers) = (self.start(), self.modifiers()?);
        if !matches!(self.word(0), "get" | "set") {
            return Err("an accessor");
        }
        Ok((Function::bare(modifiers, self.bump()), start))
    }
}
