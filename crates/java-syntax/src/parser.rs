//! The parser's state, and the moves that the grammar is written in.

use std::mem::replace;
use std::ops::Range;

use bumpalo::Bump;
use smallvec::SmallVec;

use crate::Mode;
use crate::ast::{Ident, MAX_DEPTH, Span};
use crate::lexer::Lexer;
use crate::text::{Gap, Source, extent};
use crate::token::{Kind, Token};

/// A rule gave up, for this reason. Whoever catches it must mark all that the rule consumed as unread.
#[derive(Clone, Copy)]
pub(crate) struct Stuck(pub &'static str);

pub(crate) type Parsed<T> = Result<T, Stuck>;

/// A list on its way to the arena.
pub(crate) type List<T> = SmallVec<[T; 8]>;

/// No array type has more (JVMS 4.3.2).
pub(crate) const MAX_DIMENSIONS: u32 = 255;

/// Leaves room for the brackets after a variable's name, and for the few nodes around them that aren't counted.
const DEPTH_LIMIT: u32 = MAX_DEPTH - MAX_DIMENSIONS - 16;

pub(crate) const TOO_DEEP: Stuck = Stuck("nested too deeply");

pub(crate) struct Parser<'a> {
    arena: &'a Bump,
    pub source: Source<'a>,
    /// Holds a run of tokens for the file and one for each pair of braces entered, each closed by `End`.
    lexer: Lexer,
    /// The index of the current token.
    pub pos: usize,
    /// The current token's kind.
    pub kind: Kind,
    /// The offset just after the last token consumed.
    pub last_end: u32,
    /// The depth of the node being parsed, and of the deepest node under it so far.
    depth: u32,
    deepest: u32,
    pub mode: Mode,
    /// In a `case` label, `x ->` is no lambda.
    pub in_case_label: bool,
    /// Only here is `yield` a keyword, so older code may use it as it likes.
    pub in_switch_expression: bool,
}

/// Ends a loop whose last round consumed nothing.
#[derive(Default)]
pub(crate) struct Progress(Option<usize>);

impl Progress {
    #[inline]
    pub(crate) fn made(&mut self, parser: &Parser) -> bool {
        self.0.replace(parser.pos) != Some(parser.pos)
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn new(arena: &'a Bump, source: Source<'a>, mode: Mode) -> Self {
        let (file, groups) = (0..source.text.len() as u32, 0..source.groups.len() as u32);
        let mut parser = Self {
            arena,
            source,
            lexer: Lexer::default(),
            pos: 0,
            kind: Kind::End,
            last_end: 0,
            depth: 0,
            deepest: 0,
            mode,
            in_case_label: false,
            in_switch_expression: false,
        };
        parser.lexer.tokens.reserve(512);
        parser.begin_run(file, groups);
        parser
    }

    /// Reads the tokens of `range`, in which `groups` lie, and moves to the first.
    fn begin_run(&mut self, range: Range<u32>, groups: Range<u32>) {
        self.pos = self.lexer.tokens.len();
        self.last_end = range.start;
        let (mut at, mut index) = (range.start, groups.start);
        while index < groups.end {
            let group = &self.source.groups[index as usize];
            let Range { start, end } = group.outer;
            self.lexer.read(self.source.text, at..start);
            self.lexer.tokens.push(Token { kind: Kind::Braces, start, end, link: index });
            (at, index) = (end, group.next);
        }
        self.lexer.read(self.source.text, at..range.end);
        self.lexer.finish(range.end);
        self.kind = self.token().kind;
    }

    /// Consumes the current token, which is `Braces`, and runs `rule` on the tokens inside.
    pub(crate) fn inside_braces<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let (pos, length, index) = (self.pos, self.lexer.tokens.len(), self.token().link);
        let group = self.source.groups[index as usize].clone();
        self.begin_run(group.inner, index + 1..group.next);
        let result = rule(self);
        if !self.at(Kind::End) {
            self.skip_to(self.lexer.tokens.len() - 1, "expected `}`");
        }
        self.lexer.tokens.truncate(length);
        self.jump(pos + 1);
        result
    }

    /// Runs `rule` as if the tokens ended at `limit`, and ends up there whatever the rule does.
    pub(crate) fn confined<T>(&mut self, limit: usize, reason: &'static str, rule: impl FnOnce(&mut Self) -> T) -> T {
        let (start, last_end) = (self.pos, self.last_end);
        let hidden = replace(&mut self.lexer.tokens[limit].kind, Kind::End);
        self.kind = self.token().kind;
        let result = rule(self);
        self.lexer.tokens[limit].kind = hidden;
        self.skip_to(limit, reason);
        (self.pos, self.last_end, self.kind) = (start, last_end, hidden);
        self.jump(limit);
        result
    }

    #[inline]
    pub(crate) fn token(&self) -> Token {
        self.lexer.tokens[self.pos]
    }

    #[inline]
    pub(crate) fn token_at(&self, index: usize) -> Token {
        self.lexer.tokens[index]
    }

    pub(crate) fn link(&mut self, index: usize, link: u32) {
        self.lexer.tokens[index].link = link;
    }

    #[inline]
    pub(crate) fn kind_at(&self, index: usize) -> Kind {
        self.lexer.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    #[inline]
    pub(crate) fn peek(&self, ahead: usize) -> Kind {
        self.kind_at(self.pos + ahead)
    }

    #[inline]
    pub(crate) fn at(&self, kind: Kind) -> bool {
        self.kind == kind
    }

    #[inline]
    pub(crate) fn is_word(&self, index: usize, word: &str) -> bool {
        self.kind_at(index) == Kind::Ident && self.text(self.token_at(index)) == word
    }

    #[inline]
    pub(crate) fn at_word(&self, word: &str) -> bool {
        self.is_word(self.pos, word)
    }

    #[inline]
    fn text(&self, token: Token) -> &'a str {
        &self.source.text[token.start as usize..token.end as usize]
    }

    /// Whether the token is the first on its line, and not the first of its run.
    pub(crate) fn starts_line(&self, index: usize) -> bool {
        let previous = self.token_at(index.saturating_sub(1));
        extent::has_line_break(self.source.text.as_bytes(), previous.end, self.token_at(index).start)
    }

    /// The offset of the current token.
    #[inline]
    pub(crate) fn start(&self) -> u32 {
        self.token().start
    }

    #[inline]
    pub(crate) fn bump(&mut self) {
        if !self.at(Kind::End) {
            self.jump(self.pos + 1);
        }
    }

    /// Consumes the tokens before `index`.
    #[inline]
    pub(crate) fn jump(&mut self, index: usize) {
        if index != self.pos {
            self.last_end = self.token_at(index - 1).end;
            self.pos = index;
            self.kind = self.token().kind;
        }
    }

    #[inline]
    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Kind::Ident)
    }

    #[inline]
    pub(crate) fn require(&self, kind: Kind, reason: &'static str) -> Parsed<()> {
        if self.at(kind) { Ok(()) } else { Err(Stuck(reason)) }
    }

    #[inline]
    pub(crate) fn expect(&mut self, kind: Kind, reason: &'static str) -> Parsed<()> {
        self.require(kind, reason).map(|()| self.bump())
    }

    /// Consumes the current token, whatever it is, as a name.
    #[inline]
    pub(crate) fn word(&mut self) -> Ident<'a> {
        let token = self.token();
        self.bump();
        Ident { text: self.text(token), at: self.source.offsets.written(token.start) }
    }

    #[inline]
    pub(crate) fn ident(&mut self) -> Parsed<Ident<'a>> {
        self.require(Kind::Ident, "expected a name").map(|()| self.word())
    }

    /// From `start` to the end of the last token consumed.
    #[inline]
    pub(crate) fn span_from(&self, start: u32) -> Span {
        self.source.span(start.min(self.last_end)..self.last_end)
    }

    #[inline]
    pub(crate) fn alloc<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    #[inline]
    pub(crate) fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        if nodes.is_empty() { &[] } else { self.arena.alloc_slice_copy(nodes) }
    }

    /// One or more of `item`.
    pub(crate) fn separated<T: Copy>(&mut self, by: Kind, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        let mut items = List::new();
        loop {
            items.push(item(self)?);
            if !self.eat(by) {
                return Ok(self.slice(&items));
            }
        }
    }

    /// Marks what was consumed since `start` as unread.
    #[cold]
    pub(crate) fn unread_from(&mut self, start: u32, reason: &'static str) {
        self.source.gaps.push(Gap { range: start.min(self.last_end)..self.last_end, reason });
    }

    /// Notes that something is missing after the last token.
    pub(crate) fn missing(&mut self, reason: &'static str) {
        self.unread_from(self.last_end, reason);
    }

    /// Leaves the tokens before `index`, if any, unread.
    pub(crate) fn skip_to(&mut self, index: usize, reason: &'static str) {
        if self.pos < index {
            let start = self.start();
            self.jump(index);
            self.unread_from(start, reason);
        }
    }

    /// Runs the rule for a child node. All recursion passes through here.
    #[inline]
    pub(crate) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= DEPTH_LIMIT {
            return Err(TOO_DEEP);
        }
        self.depth += 1;
        let siblings = replace(&mut self.deepest, self.depth);
        let result = rule(self);
        self.deepest = self.deepest.max(siblings);
        self.depth -= 1;
        result
    }

    /// Accounts for a new parent above what the current rule has parsed, as each link of a chain is.
    #[inline]
    pub(crate) fn deepen(&mut self, levels: u32) -> Parsed<()> {
        if self.deepest + levels > DEPTH_LIMIT {
            return Err(TOO_DEEP);
        }
        self.deepest += levels;
        Ok(())
    }
}
