//! Switches and patterns (JLS 14.11, 14.30, 15.28).

use std::mem::replace;

use crate::ast::{Case, CaseLabel, Expr, Pattern, Stmt, Switch};
use crate::parser::{List, Parsed, Parser, Progress, Stuck};
use crate::token::{Kind, KindSet, kinds};

const CASE_END: KindSet = kinds![Case Default End];

impl<'a> Parser<'a> {
    /// `switch (x) { case 1: a(); default: b(); }`
    pub(super) fn switch(&mut self, is_expression: bool) -> Parsed<&'a Switch<'a>> {
        let selector = *self.condition()?;
        self.require(Kind::Braces, "expected `{`")?;
        let outer = self.in_switch_expression;
        self.in_switch_expression |= is_expression;
        let cases = self.inside_braces(|p| p.cases(is_expression));
        self.in_switch_expression = outer;
        Ok(self.alloc(Switch { selector, cases }))
    }

    fn cases(&mut self, is_expression: bool) -> &'a [Case<'a>] {
        let mut cases = List::new();
        let mut progress = Progress::default();
        while !self.at(Kind::End) && progress.made(self) {
            let start = self.start();
            match self.nested(|p| p.case(is_expression)) {
                Ok(case) => cases.push(case),
                Err(Stuck(reason)) => {
                    while !self.at(Kind::End) && (self.start() == start || !CASE_END.has(self.kind)) {
                        self.bump();
                    }
                    self.unread_from(start, reason);
                }
            }
        }
        self.slice(&cases)
    }

    /// `case 1, 2: a(); b();`, `case Box b when b.isEmpty() -> 0;`
    fn case(&mut self, is_expression: bool) -> Parsed<Case<'a>> {
        if !self.at(Kind::Default) {
            self.expect(Kind::Case, "expected `case` or `default`")?;
        }
        let labels = self.separated(Kind::Comma, Self::case_label)?;
        let guard = self.eat_word("when").then(|| self.label_expression()).map(|guard| self.alloc(guard));
        let is_arrow = self.eat(Kind::Arrow);
        let body = if is_arrow {
            let stmt = self.arrow_body(is_expression);
            self.slice(&[stmt])
        } else {
            self.expect(Kind::Colon, "expected `:` or `->`")?;
            self.statements_until(CASE_END)
        };
        Ok(Case { labels, guard, is_arrow, body })
    }

    /// `{}`, `throw e;`, `value;`
    fn arrow_body(&mut self, is_expression: bool) -> Stmt<'a> {
        if kinds![Braces Throw].has(self.kind) {
            return self.statement();
        }
        let value = self.subexpression();
        self.end_statement();
        if is_expression { Stmt::Yield(value) } else { Stmt::Expr(value) }
    }

    /// `default`, `RED`, `Box b`
    fn case_label(&mut self) -> Parsed<CaseLabel<'a>> {
        if self.eat(Kind::Default) {
            return Ok(CaseLabel::Default);
        }
        let is_pattern = kinds![Final At].has(self.kind)
            || self.type_end(self.pos).is_some_and(|end| kinds![Ident OpenParen].has(self.kind_at(end)));
        if is_pattern {
            self.pattern().map(CaseLabel::Pattern)
        } else {
            Ok(CaseLabel::Constant(self.label_expression()))
        }
    }

    fn label_expression(&mut self) -> Expr<'a> {
        let outer = replace(&mut self.in_case_label, true);
        let expr = self.child_expression(Self::assignment);
        self.in_case_label = outer;
        expr
    }

    /// `Box`, `final Box b`, `Pair(var a, _)`
    pub(super) fn pattern(&mut self) -> Parsed<Pattern<'a>> {
        self.nested(|p| {
            if kinds![Comma CloseParen].has(p.peek(1)) && p.eat_word("_") {
                return Ok(Pattern::Any);
            }
            p.modifiers()?;
            let ty = p.local_type()?;
            if !p.eat(Kind::OpenParen) {
                return Ok(Pattern::Type { ty, name: p.at(Kind::Ident).then(|| p.word()) });
            }
            let components = if p.at(Kind::CloseParen) { &[] } else { p.separated(Kind::Comma, Self::pattern)? };
            p.expect(Kind::CloseParen, "expected `)`")?;
            Ok(Pattern::Record { ty, components })
        })
    }
}
