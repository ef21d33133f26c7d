//! Literals, strings, names and lambdas.

use super::{BRACKETS, PARENTHESES};
use crate::ast::{Expr, ExprKind, Function, Lambda, Literal, Modifiers, Variable};
use crate::lexer::Kind;
use crate::parser::{Parsed, Parser};

impl<'a> Parser<'a> {
    pub(super) fn primary(&mut self) -> Parsed<Expr<'a>> {
        let label = self.is_at_label().then(|| [self.bump(), self.bump()][0].text);
        let (start, token) = (self.start(), self.token());
        let kind = match (token.kind, self.word(0)) {
            (Kind::Number, _) => ExprKind::Literal(number(token.text), self.bump().text),
            (Kind::Char, _) => ExprKind::Literal(Literal::Char, self.bump().text),
            (Kind::OpenQuote, _) => self.string()?,
            (_, "true") => ExprKind::Literal(Literal::True, self.bump().text),
            (_, "false") => ExprKind::Literal(Literal::False, self.bump().text),
            (_, "null") => ExprKind::Literal(Literal::Null, self.bump().text),
            (_, "(") => return self.parenthesized(),
            (_, "[") => ExprKind::List(self.list(BRACKETS, Self::expression)?),
            (_, "{") => self.lambda(label)?,
            (_, "fun") => self.anonymous_function(label)?,
            (_, "object") => ExprKind::Object(Box::new(self.class(Modifiers::default(), start)?)),
            (_, "::") => {
                self.bump();
                ExprKind::Reference(None, self.referenced()?)
            }
            (_, "this") => {
                self.bump();
                ExprKind::This(self.label_use()?)
            }
            (_, "super") => {
                self.bump();
                let ty = if self.at("<") { self.type_arguments()?.pop() } else { None };
                ExprKind::Super(ty, self.label_use()?)
            }
            _ if self.is_name(0) => {
                let name = self.bump();
                self.member(None, name)?
            }
            _ => self.control()?,
        };
        Ok(self.node(start, kind))
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<Expr<'a>> {
        let mut items = self.list(PARENTHESES, Self::statement)?;
        items.pop().filter(|_| items.is_empty()).ok_or("one expression")
    }

    /// The `@name` after `this`, `return` and the like.
    pub(super) fn label_use(&mut self) -> Parsed<Option<&'a str>> {
        if !self.touches(0, "@") {
            return Ok(None);
        }
        Ok(self.after("@", Self::name)?.map(|name| name.text))
    }

    fn string(&mut self) -> Parsed<ExprKind<'a>> {
        self.bump();
        let mut parts = Vec::new();
        loop {
            let token = self.token();
            let kind = match token.kind {
                Kind::CloseQuote => break,
                _ if token.starts_line => return Err("\""),
                Kind::Text => ExprKind::Text(unescape(self.bump().text)),
                Kind::RawText => ExprKind::Text(self.bump().text.to_owned()),
                Kind::Word if token.text == "this" => {
                    self.bump();
                    ExprKind::This(None)
                }
                Kind::Word => ExprKind::Name(self.bump()),
                _ if self.at("{") => {
                    parts.extend(self.braces(|this, end| this.items(end, Self::expression))?);
                    continue;
                }
                _ => return Err("\""),
            };
            if !token.text.is_empty() {
                parts.push(self.node(token.start, kind));
            }
        }
        self.bump();
        Ok(match &mut parts[..] {
            [] => ExprKind::Text(String::new()),
            [Expr { kind: ExprKind::Text(text), .. }] => ExprKind::Text(std::mem::take(text)),
            _ => ExprKind::Template(parts),
        })
    }

    fn lambda(&mut self, label: Option<&'a str>) -> Parsed<ExprKind<'a>> {
        let start = self.start();
        let (params, body) = self.braces(|this, end| (this.attempt(Self::lambda_params), this.statements(end)))?;
        let body = self.node(start, ExprKind::Block(body));
        Ok(ExprKind::Lambda(Box::new(Lambda { label, params, is_function: false, body })))
    }

    pub(super) fn lambda_params(&mut self) -> Parsed<Vec<Variable<'a>>> {
        let mut params = Vec::new();
        while !self.at("->") {
            params.push(self.variable()?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect("->").map(|()| params)
    }

    fn anonymous_function(&mut self, label: Option<&'a str>) -> Parsed<ExprKind<'a>> {
        let keyword = self.bump();
        if !self.at("(") {
            self.simple_type()?;
            self.bump();
        }
        let function = self.function(Function::bare(Modifiers::default(), keyword), keyword.at)?;
        let (params, body) = (Some(function.params), function.body.ok_or("{")?);
        Ok(ExprKind::Lambda(Box::new(Lambda { label, params, is_function: true, body })))
    }
}

fn number(text: &str) -> Literal {
    let is_decimal = !text.contains(['x', 'X']);
    match text {
        _ if text.ends_with('L') => Literal::Long,
        _ if is_decimal && text.ends_with(['f', 'F']) => Literal::Float,
        _ if is_decimal && text.contains(['.', 'e', 'E']) => Literal::Double,
        _ => Literal::Int,
    }
}

fn unescape(text: &str) -> String {
    let mut units: Vec<u16> = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let plain = match (c == '\\').then(|| chars.next()).flatten() {
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('u') => {
                units.extend(u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16));
                continue;
            }
            escaped => escaped.unwrap_or(c),
        };
        units.extend(plain.encode_utf16(&mut [0; 2]).iter());
    }
    String::from_utf16_lossy(&units)
}
