//! Where to go on after an error. Line breaks and indentation count as evidence here, but never change how
//! valid Java is read.

use crate::parser::{Parser, Stuck};
use crate::text::extent;
use crate::token::{DECLARATION_KEYWORDS, Kind, KindSet, PRIMITIVES, kinds};

/// Keywords at which a statement or a switch's next case surely begins.
const STATEMENT_KEYWORDS: KindSet =
    kinds![If For While Do Try Return Throw Break Continue Assert Synchronized Case Default];

/// What else a statement may begin with, if it also begins a line.
const STATEMENT_FIRST: KindSet = PRIMITIVES.and(kinds![Ident This Super New Switch Final Class At PlusPlus MinusMinus]);

/// What ends a header that did not parse.
const HEADER_END: KindSet = kinds![Braces Semicolon End];

impl Parser<'_> {
    /// The index after the token at `index`, or after its partner if it is a `(`.
    pub(super) fn step_over(&self, index: usize) -> usize {
        let token = self.token_at(index);
        token.closer().filter(|_| token.kind == Kind::OpenParen).unwrap_or(index) + 1
    }

    /// Whether a member surely begins at `index`, though the one before has not ended.
    pub(super) fn member_starts(&mut self, index: usize) -> bool {
        let kind = self.kind_at(index);
        if DECLARATION_KEYWORDS.has(kind) {
            return true;
        }
        if !PRIMITIVES.and(kinds![Ident Void At Class Final Default Synchronized Import]).has(kind)
            || !self.starts_line(index)
        {
            return false;
        }
        let first = self.annotations_end(index);
        match self.kind_at(first) {
            Kind::Class => self.kind_at(first + 1) == Kind::Ident,
            Kind::At | Kind::Final | Kind::Default | Kind::Synchronized | Kind::Import => true,
            kind => DECLARATION_KEYWORDS.has(kind) || self.declared_name(first).is_some(),
        }
    }

    fn statement_starts(&self, index: usize) -> bool {
        let kind = self.kind_at(index);
        STATEMENT_KEYWORDS.has(kind)
            || STATEMENT_FIRST.has(kind) && self.starts_line(index) && self.kind_at(index - 1) != Kind::Dot
    }

    /// Consumes tokens up to one that `resumes`, or through one of `last`. The first may be forced, for progress.
    fn pass_over(&mut self, start: u32, last: KindSet, resumes: impl Fn(&mut Self, usize) -> bool) {
        while !self.at(Kind::End) && (self.start() == start || !resumes(self, self.pos)) {
            let kind = self.kind;
            self.jump(self.step_over(self.pos));
            if last.has(kind) {
                break;
            }
        }
    }

    /// Leaves unread the member that began at `start`.
    pub(super) fn abandon_member(&mut self, start: u32, Stuck(reason): Stuck) {
        self.pass_over(start, kinds![Semicolon Braces], Self::member_starts);
        self.unread_from(start, reason);
    }

    /// Leaves unread the statement that began at `start`.
    pub(super) fn abandon_statement(&mut self, start: u32, Stuck(reason): Stuck) {
        self.pass_over(start, kinds![Semicolon], |p, index| p.statement_starts(index));
        self.unread_from(start, reason);
    }

    /// Leaves the rest of a class's or method's header unread, so that its body can still be read.
    pub(super) fn abandon_header(&mut self, start: u32, Stuck(reason): Stuck) {
        while !HEADER_END.has(self.kind) && !self.member_starts(self.pos) {
            self.jump(self.step_over(self.pos));
        }
        self.unread_from(start, reason);
    }

    /// The `;` after a statement. If it is missing, the rest of the line is left unread.
    pub(super) fn end_statement(&mut self) {
        if self.eat(Kind::Semicolon) {
        } else if self.starts_line(self.pos) || self.statement_starts(self.pos) {
            self.missing("expected `;`");
        } else {
            self.abandon_statement(self.start(), Stuck("expected `;`"));
        }
    }

    /// The `;` after a member or an import.
    pub(super) fn end_member(&mut self) {
        if self.eat(Kind::Semicolon) {
        } else if self.starts_line(self.pos) || self.member_starts(self.pos) {
            self.missing("expected `;`");
        } else {
            self.abandon_member(self.start(), Stuck("expected `;`"));
        }
    }

    /// The `)` for the `(` at `open`. Returns whether it came next.
    pub(super) fn close_paren(&mut self, open: usize) -> bool {
        match self.token_at(open).closer() {
            Some(closer) if self.pos < closer => {
                self.skip_to(closer, "expected `)`");
                self.bump();
            }
            _ if self.eat(Kind::CloseParen) => return true,
            _ => self.missing("expected `)`"),
        }
        false
    }

    /// Whether the `(` at `open` is never closed, and the current line is not indented as its continuation.
    pub(super) fn has_left_unclosed(&self, open: usize) -> bool {
        let indentation = |index| extent::indentation(self.source.text.as_bytes(), self.token_at(index).start as usize);
        self.token_at(open).closer().is_none()
            && self.starts_line(self.pos)
            && indentation(self.pos) <= indentation(open)
    }
}
