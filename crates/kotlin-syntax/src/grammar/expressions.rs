//! Operators, selections and calls.

use super::{BRACKETS, PARENTHESES};
use crate::ast::{Argument, Call, Expr, ExprKind, Ident, Type};
use crate::parser::{Parsed, Parser};

/// From the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Or,
    And,
    Equality,
    Comparison,
    Check,
    Elvis,
    Infix,
    Range,
    Sum,
    Product,
    Cast,
}

pub(super) fn operator<'a>(target: Expr<'a>, name: &'a str, at: u32, args: Vec<Argument<'a>>) -> Box<Call<'a>> {
    let name = Ident { text: name, at };
    Box::new(Call { target: Some(target), name, is_operator: true, type_args: Vec::new(), args })
}

/// The function of an arithmetic operator, or of its assignment.
pub(super) fn arithmetic(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "+" | "+=" => "plus",
        "-" | "-=" => "minus",
        "*" | "*=" => "times",
        "/" | "/=" => "div",
        "%" | "%=" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        "++" => "inc",
        "--" => "dec",
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(crate) fn expression(&mut self) -> Parsed<Expr<'a>> {
        self.binary(Level::Any)
    }

    fn level(&self) -> Option<Level> {
        Some(match self.word(0) {
            "||" => Level::Or,
            "&&" => Level::And,
            "?:" => Level::Elvis,
            "as" => Level::Cast,
            _ if self.token().is_cut_off => return None,
            "==" | "!=" | "===" | "!==" => Level::Equality,
            "<" | ">" | "<=" => Level::Comparison,
            _ if self.is_at_check() => Level::Check,
            ".." | "..<" => Level::Range,
            "+" | "-" => Level::Sum,
            "*" | "/" | "%" => Level::Product,
            "get" | "set" if self.word(1) == "(" && self.word(2) == ")" => return None,
            "where" if self.word(2) == ":" => return None,
            _ if self.is_name(0) => Level::Infix,
            _ => return None,
        })
    }

    pub(super) fn is_at_check(&self) -> bool {
        self.at("in") || self.at("is") || self.at("!") && (self.touches(1, "in") || self.touches(1, "is"))
    }

    /// The operators that bind more tightly than `above`.
    fn binary(&mut self, above: Level) -> Parsed<Expr<'a>> {
        self.nested(|this| {
            let start = this.start();
            let mut left = this.prefix()?;
            while let Some(level) = this.level().filter(|level| *level > above) {
                this.deepen()?;
                let kind = if level == Level::Check { this.check(left)? } else { this.operation(left, level)? };
                left = this.node(start, kind);
            }
            Ok(left)
        })
    }

    fn operation(&mut self, left: Expr<'a>, level: Level) -> Parsed<ExprKind<'a>> {
        let symbol = self.bump();
        if level == Level::Cast {
            let (is_safe, ty) = (self.eat("?"), self.ty()?);
            return Ok(ExprKind::Cast(Box::new(left), if is_safe { Type::Nullable(Box::new(ty)) } else { ty }));
        }
        if symbol.text == ">" && self.touches(0, "=") {
            self.bump();
        }
        let (start, right) = (left.span.start, self.binary(level)?);
        Ok(match level {
            Level::Or => ExprKind::Or(Box::new(left), Box::new(right)),
            Level::And => ExprKind::And(Box::new(left), Box::new(right)),
            Level::Elvis => ExprKind::Elvis(Box::new(left), Box::new(right)),
            Level::Equality => ExprKind::Test(vec![left, right]),
            Level::Comparison => {
                let call = operator(left, "compareTo", symbol.at, vec![right.into()]);
                ExprKind::Test(vec![self.node(start, ExprKind::Call(call))])
            }
            _ => {
                let mut call =
                    operator(left, arithmetic(symbol.text).unwrap_or(symbol.text), symbol.at, vec![right.into()]);
                call.is_operator = level != Level::Infix;
                ExprKind::Call(call)
            }
        })
    }

    /// `is T`, `!is T`, `in all` or `!in all`.
    pub(super) fn check(&mut self, operand: Expr<'a>) -> Parsed<ExprKind<'a>> {
        let (start, is_negated, word) = (operand.span.start, self.eat("!"), self.bump());
        let kind = if word.text == "is" {
            ExprKind::Is(Box::new(operand), self.ty()?)
        } else {
            let call = operator(self.binary(Level::Check)?, "contains", word.at, vec![operand.into()]);
            ExprKind::Test(vec![self.node(start, ExprKind::Call(call))])
        };
        Ok(if is_negated { ExprKind::Not(Box::new(self.node(start, kind))) } else { kind })
    }

    fn prefix(&mut self) -> Parsed<Expr<'a>> {
        self.skip_annotations()?;
        if !matches!(self.word(0), "!" | "-" | "+" | "++" | "--") {
            return self.postfix();
        }
        self.deepen()?;
        let (symbol, operand) = (self.bump(), self.prefix()?);
        let kind = match symbol.text {
            "!" => ExprKind::Not(Box::new(operand)),
            "-" => ExprKind::Call(operator(operand, "unaryMinus", symbol.at, Vec::new())),
            "+" => ExprKind::Call(operator(operand, "unaryPlus", symbol.at, Vec::new())),
            step => ExprKind::Update(operator(operand, arithmetic(step).unwrap_or(step), symbol.at, Vec::new())),
        };
        Ok(self.node(symbol.at, kind))
    }

    fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut expr = self.primary()?;
        loop {
            let at = self.start();
            let kind = match self.word(0) {
                "." | "?." if self.word(1) != "(" => {
                    self.bump();
                    let name = self.name()?;
                    self.member(Some(expr), name)?
                }
                "." | "?." => {
                    self.bump();
                    let function = self.primary()?;
                    let args = [expr.into()].into_iter().chain(self.call_arguments()?).collect();
                    ExprKind::Call(operator(function, "invoke", at, args))
                }
                _ if self.token().is_cut_off => return Ok(expr),
                "?" | "::" => {
                    self.eat("?");
                    self.expect("::")?;
                    ExprKind::Reference(Some(Box::new(expr)), self.referenced()?)
                }
                "!" if self.touches(1, "!") => {
                    self.bump();
                    self.bump();
                    continue;
                }
                "[" => ExprKind::Call(operator(expr, "get", at, self.list(BRACKETS, Self::argument)?)),
                step @ ("++" | "--") => {
                    self.bump();
                    ExprKind::Update(operator(expr, arithmetic(step).unwrap_or(step), at, Vec::new()))
                }
                _ if self.is_at_arguments() => ExprKind::Call(operator(expr, "invoke", at, self.call_arguments()?)),
                _ => return Ok(expr),
            };
            self.deepen()?;
            expr = self.node(start, kind);
        }
    }

    pub(super) fn referenced(&mut self) -> Parsed<Ident<'a>> {
        if self.at("class") { Ok(self.bump()) } else { self.name() }
    }

    /// A name, with its arguments if it is called.
    pub(super) fn member(&mut self, target: Option<Expr<'a>>, name: Ident<'a>) -> Parsed<ExprKind<'a>> {
        let type_args = |this: &mut Self| {
            let args = this.type_arguments()?;
            let is_generic = this.is_at_arguments() || matches!(this.word(0), "::" | "." | "?");
            is_generic.then_some(args).ok_or("(")
        };
        let type_args = if self.continues_with("<") { self.attempt(type_args) } else { None }.unwrap_or_default();
        Ok(match target {
            _ if self.is_at_arguments() => {
                let args = self.call_arguments()?;
                ExprKind::Call(Box::new(Call { target, name, is_operator: false, type_args, args }))
            }
            Some(target) => ExprKind::Select(Box::new(target), name),
            None => ExprKind::Name(name),
        })
    }

    fn is_at_arguments(&self) -> bool {
        !self.token().is_cut_off && (self.at("(") || self.is_at_trailing_lambda())
    }

    fn is_at_trailing_lambda(&self) -> bool {
        self.takes_lambdas && (self.at("{") || self.is_at_label() && self.word(2) == "{")
    }

    pub(super) fn is_at_label(&self) -> bool {
        self.is_name(0) && self.touches(1, "@")
    }

    fn call_arguments(&mut self) -> Parsed<Vec<Argument<'a>>> {
        let mut args = if self.at("(") { self.arguments()? } else { Vec::new() };
        if self.is_at_trailing_lambda() {
            args.push(Argument { is_trailing: true, ..self.primary()?.into() });
        }
        Ok(args)
    }

    pub(crate) fn arguments(&mut self) -> Parsed<Vec<Argument<'a>>> {
        self.list(PARENTHESES, Self::argument)
    }

    fn argument(&mut self) -> Parsed<Argument<'a>> {
        self.skip_annotations()?;
        let name = (self.is_name(0) && self.word(1) == "=").then(|| [self.bump(), self.bump()][0].text);
        Ok(Argument { name, is_spread: self.eat("*"), is_trailing: false, value: self.expression()? })
    }
}
