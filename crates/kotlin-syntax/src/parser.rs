//! The cursor over tokens, lists, and recovery.

use crate::ast::{Expr, ExprKind, Ident, MAX_DEPTH, Span, Unread};
use crate::lexer::{Kind, Token, tokens};

/// What was expected.
pub(crate) type Parsed<T> = Result<T, &'static str>;

#[rustfmt::skip]
const KEYWORDS: [&str; 27] = [
    "as", "break", "class", "continue", "do", "else", "false", "for", "fun", "if", "in", "interface", "is", "null",
    "object", "package", "return", "super", "this", "throw", "true", "try", "typealias", "val", "var", "when", "while",
];

/// How many times over the tokens may be read. Broken code can make guesses nest.
const MAX_REREADS: usize = 50;

pub(crate) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: u32,
    fuel: usize,
    /// False after the `by` of a supertype, where a brace starts the class's body.
    pub(crate) takes_lambdas: bool,
    pub(crate) unread: Vec<Unread>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let tokens = tokens(text);
        Self { fuel: tokens.len() * MAX_REREADS, tokens, next: 0, depth: 0, takes_lambdas: true, unread: Vec::new() }
    }

    pub(crate) fn ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    pub(crate) fn token(&self) -> Token<'a> {
        self.ahead(0)
    }

    /// The keyword or symbol so many tokens ahead. Empty for any other kind of token.
    pub(crate) fn word(&self, count: usize) -> &'a str {
        let token = self.ahead(count);
        if matches!(token.kind, Kind::Word | Kind::Symbol) { token.text } else { "" }
    }

    pub(crate) fn at(&self, word: &str) -> bool {
        self.word(0) == word
    }

    /// The same, where a new line would start a new statement.
    pub(crate) fn continues_with(&self, word: &str) -> bool {
        self.at(word) && !self.token().is_cut_off
    }

    /// Whether the token so many ahead is this, and touches the one before it.
    pub(crate) fn touches(&self, count: usize, word: &str) -> bool {
        let before = (self.next + count).checked_sub(1).and_then(|at| self.tokens.get(at));
        self.word(count) == word && before.is_some_and(|before| before.end == self.ahead(count).start)
    }

    pub(crate) fn is_name(&self, count: usize) -> bool {
        let token = self.ahead(count);
        token.kind == Kind::Quoted || token.kind == Kind::Word && !KEYWORDS.contains(&token.text)
    }

    pub(crate) fn bump(&mut self) -> Ident<'a> {
        let token = self.token();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        Ident { text: token.text, at: token.start }
    }

    pub(crate) fn eat(&mut self, word: &str) -> bool {
        self.at(word).then(|| self.bump()).is_some()
    }

    pub(crate) fn expect(&mut self, word: &'static str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(word) }
    }

    pub(crate) fn name(&mut self) -> Parsed<Ident<'a>> {
        if self.is_name(0) { Ok(self.bump()) } else { Err("a name") }
    }

    pub(crate) fn dotted_name(&mut self) -> Parsed<Vec<Ident<'a>>> {
        let mut path = vec![self.name()?];
        while self.at(".") && self.is_name(1) {
            self.bump();
            path.push(self.bump());
        }
        Ok(path)
    }

    /// `rule`, if it follows `word`.
    pub(crate) fn after<T>(&mut self, word: &str, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(word).then(|| rule(self)).transpose()
    }

    pub(crate) fn start(&self) -> u32 {
        self.token().start
    }

    pub(crate) fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.tokens[self.next.saturating_sub(1)].end.max(start) }
    }

    pub(crate) fn node(&self, start: u32, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, span: self.span_from(start) }
    }

    /// Reads nothing unless `rule` succeeds.
    pub(crate) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        self.try_rule(rule, true)
    }

    /// Whether `rule` would succeed.
    pub(crate) fn sees<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> bool {
        self.try_rule(rule, false).is_some()
    }

    fn try_rule<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>, keeps: bool) -> Option<T> {
        let (next, unread) = (self.next, self.unread.len());
        let result = self.nested(rule).ok();
        if result.is_none() || !keeps {
            self.fuel = self.fuel.saturating_sub(self.next - next);
            self.next = next;
            self.unread.truncate(unread);
        }
        result
    }

    /// Counts one level of the tree, until the `nested` around it ends.
    pub(crate) fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH || self.fuel == 0 { Err("less nesting") } else { Ok(()) }
    }

    pub(crate) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = (self.depth, self.takes_lambdas);
        let result = self.deepen().and_then(|()| rule(self));
        (self.depth, self.takes_lambdas) = outer;
        result
    }

    /// Items with commas between them, and perhaps after them.
    pub(crate) fn list<T>(
        &mut self,
        [open, close]: [&'static str; 2],
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect(open)?;
        self.nested(|this| {
            this.takes_lambdas = true;
            let mut items = Vec::new();
            while !this.at(close) {
                items.push(item(this)?);
                if !this.eat(",") {
                    break;
                }
            }
            this.expect(close).map(|()| items)
        })
    }

    /// Reads a pair of braces. `inside` gets the index of the closing one, or of the end if there is none.
    pub(crate) fn braces<T>(&mut self, inside: impl FnOnce(&mut Self, usize) -> T) -> Parsed<T> {
        let end = self.token().closer.map_or(self.last(), |closer| closer as usize);
        self.expect("{")?;
        let content = self.nested(|this| {
            this.takes_lambdas = true;
            Ok(inside(this, end))
        })?;
        if !self.eat("}") {
            let span = Span { start: self.start(), end: self.start() };
            self.unread.push(Unread { span, reason: "expected `}`".into() });
        }
        Ok(content)
    }

    pub(crate) fn last(&self) -> usize {
        self.tokens.len() - 1
    }

    /// Statements, members or branches, up to the token at `end`. One that fails is left unread.
    pub(crate) fn items<T>(&mut self, end: usize, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Vec<T> {
        let mut items = Vec::new();
        while self.next < end {
            if !self.eat(";") {
                items.extend(self.recovering(end, &mut item));
            }
        }
        items
    }

    pub(crate) fn recovering<T>(&mut self, end: usize, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let (first, start, unread) = (self.next, self.start(), self.unread.len());
        let expected = match self.nested(item) {
            Ok(item) if self.next <= end => return Some(item),
            Ok(_) => "}",
            Err(expected) => expected,
        };
        // It resumes at the first line, from the error on, that is within no bracket that the item opened.
        let failed = self.next.max(first + 1);
        self.next = first;
        while self.next < end && (self.next < failed || !self.token().starts_line && !self.at(";")) {
            self.next = self.token().closer.map_or(self.next, |closer| closer as usize) + 1;
        }
        self.next = self.next.min(end);
        let quote = if expected.contains(' ') { "" } else { "`" };
        self.unread.truncate(unread);
        self.unread.push(Unread { span: self.span_from(start), reason: format!("expected {quote}{expected}{quote}") });
        None
    }

    pub(crate) fn is_at_statement_end(&self) -> bool {
        let token = self.token();
        token.starts_line || token.kind == Kind::End || self.at(";") || self.at("}")
    }
}
