//! Decides between rules without consuming tokens. Each answer takes bounded or amortised constant time.

use crate::parser::{List, Parser};
use crate::token::{DECLARATION_KEYWORDS, Kind, KindSet, LITERALS, PRIMITIVES, Token, kinds};

/// How many segments, annotations or bounds in a row a decision looks past.
const REACH: usize = 256;

const IN_TYPE_ARGUMENTS: KindSet =
    PRIMITIVES.and(kinds![Ident Dot Comma Question Extends Super OpenBracket CloseBracket]);

/// What may follow a cast to a reference type: the start of any operand but a signed one (JLS 15.16).
const AFTER_CAST: KindSet = LITERALS.and(PRIMITIVES).and(kinds![Ident OpenParen Bang Tilde This Super New Switch Void]);

impl Parser<'_> {
    /// The index after the dotted name that starts at `index`.
    #[inline]
    pub(super) fn name_end(&self, index: usize) -> usize {
        let mut end = index + 1;
        while self.kind_at(end) == Kind::Dot && self.kind_at(end + 1) == Kind::Ident && end < index + 2 * REACH {
            end += 2;
        }
        end
    }

    /// The index after any annotations at `index`.
    #[inline]
    pub(super) fn annotations_end(&self, mut index: usize) -> usize {
        for _ in 0..REACH {
            if self.kind_at(index) != Kind::At || self.kind_at(index + 1) != Kind::Ident {
                break;
            }
            index = self.name_end(index + 1);
            if self.kind_at(index) == Kind::OpenParen {
                index = self.token_at(index).closer().map_or(index, |closer| closer + 1);
            }
        }
        index
    }

    /// The index of the `>` for the `<` at `open`, if only types can lie between them. Every `<` on the way is
    /// settled too, so `a < b, c < d, ...` is scanned once.
    pub(super) fn closing_angle(&mut self, open: usize) -> Option<usize> {
        if self.token_at(open).link == Token::UNKNOWN {
            let mut pending = List::new();
            pending.push(open);
            let mut index = open + 1;
            while let Some(&innermost) = pending.last() {
                index = self.annotations_end(index);
                match self.kind_at(index) {
                    Kind::Less => pending.push(index),
                    Kind::Greater => {
                        self.link(innermost, index as u32);
                        pending.pop();
                    }
                    kind if IN_TYPE_ARGUMENTS.has(kind) => {}
                    _ => pending.drain(..).for_each(|unclosed| self.link(unclosed, Token::UNPAIRED)),
                }
                index += 1;
            }
        }
        self.token_at(open).closer()
    }

    /// The index after the type that starts at `index`, if one can.
    pub(super) fn type_end(&mut self, index: usize) -> Option<usize> {
        let mut end = self.annotations_end(index);
        if PRIMITIVES.has(self.kind_at(end)) || self.kind_at(end) == Kind::Void {
            end += 1;
        } else {
            for segment in 0.. {
                if self.kind_at(end) != Kind::Ident || segment == REACH {
                    return None;
                }
                end += 1;
                if self.kind_at(end) == Kind::Less {
                    end = self.closing_angle(end)? + 1;
                }
                if self.kind_at(end) != Kind::Dot {
                    break;
                }
                end = self.annotations_end(end + 1);
            }
        }
        for _ in 0..REACH {
            let Some(next) = self.dimension_end(end) else { break };
            end = next;
        }
        Some(end)
    }

    /// The index after `[]` or `@A []` at `index`.
    #[inline]
    pub(super) fn dimension_end(&self, index: usize) -> Option<usize> {
        let open = self.annotations_end(index);
        (self.kind_at(open) == Kind::OpenBracket && self.kind_at(open + 1) == Kind::CloseBracket).then_some(open + 2)
    }

    /// The index of the name, if a type and a name start at `index`.
    pub(super) fn declared_name(&mut self, index: usize) -> Option<usize> {
        self.type_end(index).filter(|&end| self.kind_at(end) == Kind::Ident)
    }

    /// `int x`. A lone word above `next.call();` is taken for a half-typed statement, and not for a type.
    pub(super) fn at_variables(&mut self) -> bool {
        self.declared_name(self.pos).is_some_and(|name| {
            kinds![Eq Semicolon Comma Colon OpenBracket At].has(self.kind_at(name + 1)) || !self.starts_line(name)
        })
    }

    /// `class`, `@interface`, `record Point(`
    pub(super) fn at_type_declaration(&self) -> bool {
        match self.kind {
            Kind::Class | Kind::Interface | Kind::Enum => true,
            Kind::At => self.peek(1) == Kind::Interface,
            Kind::Ident => {
                self.peek(1) == Kind::Ident && kinds![OpenParen Less].has(self.peek(2)) && self.at_word("record")
            }
            _ => false,
        }
    }

    /// The number of tokens in `sealed` or `non-sealed`, if it stands here as a modifier.
    pub(super) fn sealing_length(&self) -> Option<usize> {
        let length = if self.peek(1) == Kind::Minus && self.at_word("non") { 3 } else { 1 };
        let follows = DECLARATION_KEYWORDS.and(kinds![Class Final At]).has(self.peek(length));
        (follows && self.is_word(self.pos + length - 1, "sealed")).then_some(length)
    }

    /// `x ->`, `(...) ->`
    #[inline]
    pub(super) fn at_lambda(&self) -> bool {
        let last = match self.kind {
            Kind::Ident => Some(self.pos),
            Kind::OpenParen => self.token().closer(),
            _ => None,
        };
        last.is_some_and(|last| self.kind_at(last + 1) == Kind::Arrow) && !self.in_case_label
    }

    /// At a `(`: `(int) -x`, `(A & B) x`
    pub(super) fn at_cast(&mut self) -> bool {
        let is_primitive = PRIMITIVES.has(self.kind_at(self.annotations_end(self.pos + 1)));
        let Some(close) = self.token().closer() else { return false };
        if !is_primitive && !AFTER_CAST.has(self.kind_at(close + 1)) {
            return false;
        }
        let mut before = self.pos;
        while let Some(end) = self.type_end(before + 1) {
            if self.kind_at(end) != Kind::And {
                return end == close;
            }
            before = end;
        }
        false
    }
}
