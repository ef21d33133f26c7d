//! Types, type parameters, annotations and modifiers.

use super::{ANGLES, PARENTHESES};
use crate::ast::{Annotation, Modifiers, Type, TypeParam};
use crate::lexer::Kind;
use crate::parser::{Parsed, Parser};

#[rustfmt::skip]
const MODIFIERS: [&str; 28] = [
    "abstract", "actual", "annotation", "companion", "const", "crossinline", "data", "enum", "expect", "external",
    "final", "infix", "inline", "inner", "internal", "lateinit", "noinline", "open", "operator", "override", "private",
    "protected", "public", "reified", "sealed", "suspend", "tailrec", "vararg",
];

impl<'a> Parser<'a> {
    pub(crate) fn modifiers(&mut self) -> Parsed<Modifiers<'a>> {
        let mut modifiers = Modifiers::default();
        loop {
            let (word, next) = (self.word(0), self.word(1));
            let has_more = matches!(self.ahead(1).kind, Kind::Word | Kind::Quoted) && next != "in" || next == "@";
            if word == "@" {
                self.annotations(&mut modifiers.annotations)?;
            } else if has_more && MODIFIERS.contains(&word)
                || matches!((word, next), ("fun", "interface") | ("value", "class"))
                || word == "value" && MODIFIERS.contains(&next)
            {
                modifiers.words.push(self.bump().text);
            } else if (word, next) != ("context", "(") || self.attempt(Self::context).is_none() {
                return Ok(modifiers);
            }
        }
    }

    /// `context(log: Log)`, which is read and dropped.
    fn context(&mut self) -> Parsed<()> {
        self.bump();
        self.list(PARENTHESES, Self::named_type)?;
        let word = self.word(0);
        let is_declaration = MODIFIERS.contains(&word) || matches!(word, "fun" | "val" | "var" | "class" | "@");
        is_declaration.then_some(()).ok_or("a declaration")
    }

    /// `@Name(a)`, `@get:Name` or `@[One Two]`.
    pub(crate) fn annotations(&mut self, into: &mut Vec<Annotation<'a>>) -> Parsed<()> {
        self.expect("@")?;
        let mut target = "";
        if self.word(1) == ":" {
            target = self.bump().text;
            self.bump();
        }
        let is_list = self.eat("[");
        loop {
            let name = self.dotted_name()?;
            if self.touches(0, "<") {
                self.type_arguments()?;
            }
            // After a space, the parentheses may start the type or the expression that is annotated.
            let has_args = self.touches(0, "(")
                || self.continues_with("(")
                    && self.sees(|this| {
                        this.arguments()?;
                        (this.token().kind == Kind::Word || this.at("@")).then_some(()).ok_or("a declaration")
                    });
            into.push(Annotation { target, name, args: if has_args { self.arguments()? } else { Vec::new() } });
            if !is_list || self.eat("]") {
                return Ok(());
            }
        }
    }

    pub(crate) fn skip_annotations(&mut self) -> Parsed<()> {
        while self.at("@") {
            self.annotations(&mut Vec::new())?;
        }
        Ok(())
    }

    pub(crate) fn ty(&mut self) -> Parsed<Type<'a>> {
        self.nested(|this| {
            this.skip_annotations()?;
            if this.at("suspend") && (this.is_name(1) || matches!(this.word(1), "(" | "@")) {
                this.bump();
                this.skip_annotations()?;
            }
            let ty = this.simple_type()?;
            if matches!(this.word(0), "." | "?.") && this.word(1) == "(" {
                this.bump();
                let params = this.list(PARENTHESES, Self::named_type)?;
                return this.function_type(true, [ty].into_iter().chain(params).collect());
            }
            // `T & Any` is `T` on the JVM.
            this.after("&", Self::simple_type)?;
            Ok(ty)
        })
    }

    fn function_type(&mut self, has_receiver: bool, mut parts: Vec<Type<'a>>) -> Parsed<Type<'a>> {
        self.expect("->")?;
        parts.push(self.ty()?);
        Ok(Type::Function { has_receiver, parts })
    }

    /// `name: Type`, or a type alone.
    fn named_type(&mut self) -> Parsed<Type<'a>> {
        self.skip_annotations()?;
        if self.is_name(0) && self.word(1) == ":" {
            self.bump();
            self.bump();
        }
        self.ty()
    }

    /// Any type but that of a function with a receiver.
    pub(crate) fn simple_type(&mut self) -> Parsed<Type<'a>> {
        let ty = if self.at("(") {
            let mut types = self.list(PARENTHESES, Self::named_type)?;
            // In `is (() -> Unit) -> x`, the arrow is the branch's.
            if types.len() != 1 || self.at("->") && self.sees(|this| this.function_type(false, Vec::new())) {
                return self.function_type(false, types);
            }
            types.remove(0)
        } else {
            let mut segments = Vec::new();
            loop {
                let name = self.name()?;
                let args = if self.continues_with("<") { self.attempt(Self::type_arguments) } else { None };
                segments.push((name, args.unwrap_or_default()));
                if !(self.at(".") && self.is_name(1)) {
                    break Type::Named(segments);
                }
                self.bump();
            }
        };
        Ok(if self.eat("?") { Type::Nullable(Box::new(ty)) } else { ty })
    }

    pub(crate) fn type_arguments(&mut self) -> Parsed<Vec<Type<'a>>> {
        self.list(ANGLES, |this| {
            this.skip_annotations()?;
            let is_out = this.at("out") && !matches!(this.word(1), "," | ">" | ".");
            Ok(match this.word(0) {
                "*" | "_" => {
                    this.bump();
                    Type::Star
                }
                word if is_out || word == "in" => {
                    this.bump();
                    let bound = Box::new(this.ty()?);
                    if is_out { Type::Out(bound) } else { Type::In(bound) }
                }
                _ => this.ty()?,
            })
        })
    }

    pub(crate) fn type_params(&mut self) -> Parsed<Vec<TypeParam<'a>>> {
        if !self.at("<") {
            return Ok(Vec::new());
        }
        self.list(ANGLES, |this| {
            this.modifiers()?;
            if this.at("in") || this.at("out") && this.is_name(1) {
                this.bump();
            }
            Ok(TypeParam { name: this.name()?, bounds: this.after(":", Self::ty)?.into_iter().collect() })
        })
    }

    /// `where T : A, T : B`
    pub(crate) fn constraints(&mut self, params: &mut [TypeParam<'a>]) -> Parsed<()> {
        let mut has_more = self.word(2) == ":" && self.eat("where");
        while has_more {
            let name = self.name()?;
            self.expect(":")?;
            let bound = self.ty()?;
            if let Some(param) = params.iter_mut().find(|param| param.name.text == name.text) {
                param.bounds.push(bound);
            }
            has_more = self.eat(",");
        }
        Ok(())
    }
}
