//! Statements, branches, loops and jumps.

use super::PARENTHESES;
use super::expressions::{arithmetic, operator};
use crate::ast::{Argument, Branch, Expr, ExprKind, Try};
use crate::parser::{Parsed, Parser};

impl<'a> Parser<'a> {
    pub(crate) fn block(&mut self) -> Parsed<Expr<'a>> {
        let (start, statements) = (self.start(), self.braces(Self::statements)?);
        Ok(self.node(start, ExprKind::Block(statements)))
    }

    pub(super) fn statements(&mut self, end: usize) -> Vec<Expr<'a>> {
        self.items(end, |this| {
            let statement = this.statement()?;
            // After a declaration, the next may follow on its line.
            let is_whole = this.is_at_statement_end() || matches!(statement.kind, ExprKind::Declaration(_));
            is_whole.then_some(statement).ok_or("a new line")
        })
    }

    pub(crate) fn statement(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        if self.is_at_declaration() {
            let declaration = self.declaration(true)?;
            return Ok(self.node(start, ExprKind::Declaration(Box::new(declaration))));
        }
        let target = self.expression()?;
        if self.token().is_cut_off || !matches!(self.word(0), "=" | "+=" | "-=" | "*=" | "/=" | "%=") {
            return Ok(target);
        }
        let (symbol, value) = (self.bump(), self.expression()?);
        let kind = match (arithmetic(symbol.text), target.kind) {
            (Some(name), kind) => {
                ExprKind::Update(operator(Expr { kind, span: target.span }, name, symbol.at, vec![value.into()]))
            }
            (None, ExprKind::Call(mut index)) if index.is_operator && index.name.text == "get" => {
                index.name.text = "set";
                index.args.push(Argument { is_trailing: true, ..value.into() });
                ExprKind::Call(index)
            }
            (None, kind) => ExprKind::Assign(Box::new(Expr { kind, span: target.span }), Box::new(value)),
        };
        Ok(self.node(start, kind))
    }

    /// A block, a statement, or nothing.
    fn body(&mut self) -> Parsed<Expr<'a>> {
        match self.word(0) {
            ";" | "else" => Ok(self.node(self.start(), ExprKind::Block(Vec::new()))),
            "{" if !self.sees(|this| this.after("{", Self::lambda_params)) => self.block(),
            _ => self.statement(),
        }
    }

    pub(super) fn control(&mut self) -> Parsed<ExprKind<'a>> {
        let keyword = self.word(0);
        if !matches!(
            keyword,
            "if" | "when" | "try" | "for" | "while" | "do" | "return" | "throw" | "break" | "continue"
        ) {
            return Err("an expression");
        }
        let start = self.bump().at;
        Ok(match keyword {
            "if" => {
                let mut branches = vec![Branch { condition: Some(self.parenthesized()?), body: self.body()? }];
                if self.attempt(Self::else_keyword).is_some() {
                    branches.push(Branch { condition: None, body: self.body()? });
                }
                ExprKind::When(None, branches)
            }
            "when" => {
                let subject = self.at("(").then(|| self.parenthesized().map(Box::new)).transpose()?;
                let has_subject = subject.is_some();
                ExprKind::When(subject, self.braces(|this, end| this.items(end, |this| this.branch(has_subject)))?)
            }
            "try" => self.try_expression()?,
            "for" => {
                self.expect("(")?;
                let variable = self.variable()?;
                self.expect("in")?;
                let all = self.expression()?;
                self.expect(")")?;
                ExprKind::For(Box::new(variable), Box::new(all), Box::new(self.body()?))
            }
            "while" => ExprKind::While(Box::new(self.parenthesized()?), Box::new(self.body()?)),
            "do" => {
                // The condition sees the body's variables, so it becomes the body's last statement.
                let body = self.body()?;
                let mut statements = if let ExprKind::Block(statements) = body.kind { statements } else { vec![body] };
                self.expect("while")?;
                statements.push(self.parenthesized()?);
                let body = self.node(start, ExprKind::Block(statements));
                ExprKind::While(Box::new(self.node(start, ExprKind::Test(Vec::new()))), Box::new(body))
            }
            "return" => {
                let label = self.label_use()?;
                let is_bare = self.is_at_statement_end() || matches!(self.word(0), ")" | "]" | "," | "else");
                ExprKind::Return(label, (!is_bare).then(|| self.expression().map(Box::new)).transpose()?)
            }
            "throw" => ExprKind::Throw(Box::new(self.expression()?)),
            "break" => self.label_use().map(|_| ExprKind::Break)?,
            _ => self.label_use().map(|_| ExprKind::Continue)?,
        })
    }

    /// That of an `if`, not of the `when` around it.
    fn else_keyword(&mut self) -> Parsed<()> {
        self.eat(";");
        self.expect("else")?;
        if self.at("->") { Err("a branch") } else { Ok(()) }
    }

    fn branch(&mut self, has_subject: bool) -> Parsed<Branch<'a>> {
        let start = self.start();
        let mut condition: Option<Expr> = None;
        while !self.eat("else") && !self.at("->") {
            self.deepen()?;
            let subject = self.node(self.start(), ExprKind::Subject);
            let kind = match has_subject {
                true if self.is_at_check() => self.check(subject)?,
                true => ExprKind::Test(vec![self.expression()?]),
                false => self.expression()?.kind,
            };
            let next = self.node(start, kind);
            condition = Some(match condition {
                Some(earlier) => self.node(start, ExprKind::Or(Box::new(earlier), Box::new(next))),
                None => next,
            });
            if !self.eat(",") {
                break;
            }
        }
        if let Some(guard) = self.after("if", Self::expression)? {
            condition = Some(match condition {
                Some(test) => self.node(start, ExprKind::And(Box::new(test), Box::new(guard))),
                None => guard,
            });
        }
        self.expect("->")?;
        Ok(Branch { condition, body: self.body()? })
    }

    fn try_expression(&mut self) -> Parsed<ExprKind<'a>> {
        let body = self.block()?;
        let mut catches = Vec::new();
        while self.eat("catch") {
            catches.push((self.list(PARENTHESES, Self::variable)?.pop().ok_or("a name")?, self.block()?));
        }
        Ok(ExprKind::Try(Box::new(Try { body, catches, finally: self.after("finally", Self::block)? })))
    }
}
