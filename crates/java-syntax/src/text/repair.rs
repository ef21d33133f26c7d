//! Balances the braces of a file that lacks some or has too many, going by its indentation.
//!
//! It makes no more changes than the count demands, and leaves alone any pair that lines up as written.

use super::braces::Brace;
use super::{Gap, extent};
use crate::lexer::Lexer;
use crate::token::{Kind, KindSet, Token, kinds};

/// What a `{` may follow.
const BEFORE_BODY: KindSet = kinds![CloseParen Ident Greater Else Try Finally Do Static Arrow Eq CloseBracket];

/// The most braces that are supplied at one line.
const REACH: usize = 64;

/// How many tokens are searched for a line that returns to a brace's own level.
const HORIZON: usize = 1_000;

/// A token with its place in the layout.
#[derive(Clone, Copy)]
struct Placed {
    token: Token,
    starts_line: bool,
    /// The indentation of its line, and of the line on which its statement began if that is less.
    indent: u32,
    statement_indent: u32,
    /// For a `{`: the index of the `}` that counting alone gives it.
    closer: Option<usize>,
}

struct Open {
    index: usize,
    /// It may enclose the mistake, and so may each brace around it.
    is_suspect: bool,
}

struct Repair<'g> {
    tokens: Vec<Placed>,
    /// How many `}` are still to be added, and to be explained away.
    lacking: usize,
    surplus: usize,
    open: Vec<Open>,
    /// The last surplus `}`. No search goes back beyond it.
    settled: usize,
    /// A line stood too far left for its braces, and nothing could be done about it.
    has_doubt: bool,
    braces: Vec<Brace>,
    gaps: &'g mut Vec<Gap>,
}

pub(super) fn balance(text: &str, gaps: &mut Vec<Gap>) -> Vec<Brace> {
    let (tokens, braces) = (layout(text), Vec::new());
    let mut repair =
        Repair { tokens, lacking: 0, surplus: 0, open: Vec::new(), settled: 0, has_doubt: false, braces, gaps };
    repair.count();
    for index in 0..repair.tokens.len() {
        if repair.tokens[index].starts_line {
            repair.close_outdented(index);
        }
        match repair.kind(index) {
            Kind::OpenBrace => repair.open_brace(index),
            Kind::CloseBrace => repair.close_brace(index),
            _ => {}
        }
    }
    repair.close_at_end();
    repair.braces
}

fn layout(text: &str) -> Vec<Placed> {
    let mut lexer = Lexer::default();
    lexer.read(text, 0..text.len() as u32);
    let mut placed: Vec<Placed> = Vec::with_capacity(lexer.tokens.len());
    let (mut indent, mut statement_indent) = (0, 0);
    // The parentheses open in the header of a `for` or `try`, where a `;` ends no statement.
    let mut header_parens = 0;
    for token in lexer.tokens {
        let previous = placed.last().map(|previous| previous.token);
        let starts_line = previous.is_none_or(|p| extent::has_line_break(text.as_bytes(), p.end, token.start));
        let previous = previous.map_or(Kind::Semicolon, |previous| previous.kind);
        if starts_line {
            indent = extent::indentation(text.as_bytes(), token.start as usize);
        }
        let starts_statement = header_parens == 0 && kinds![Semicolon OpenBrace CloseBrace Colon].has(previous);
        statement_indent = if starts_statement { indent } else { statement_indent.min(indent) };
        match token.kind {
            Kind::OpenParen if header_parens > 0 || kinds![For Try].has(previous) => header_parens += 1,
            Kind::CloseParen if header_parens > 0 => header_parens -= 1,
            Kind::OpenBrace | Kind::CloseBrace => header_parens = 0,
            _ => {}
        }
        placed.push(Placed { token, starts_line, indent, statement_indent, closer: None });
    }
    placed
}

impl Repair<'_> {
    fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |placed| placed.token.kind)
    }

    /// Pairs the braces as written.
    fn count(&mut self) {
        let mut open = Vec::new();
        for index in 0..self.tokens.len() {
            match self.kind(index) {
                Kind::OpenBrace => open.push(index),
                Kind::CloseBrace => match open.pop() {
                    Some(opener) => self.tokens[opener].closer = Some(index),
                    None => self.surplus += 1,
                },
                _ => {}
            }
        }
        self.lacking = open.len();
    }

    /// Whether the `}`, or the line after it, is indented as if still inside the `{`.
    fn closes_early(&self, opener: usize, closer: usize) -> bool {
        let is_inside = |placed: &Placed| placed.starts_line && placed.indent > self.tokens[opener].indent;
        self.tokens[closer..].iter().take(2).any(is_inside)
    }

    /// Around a mistake, counting pairs each `{` with the `}` of the next level out or in. A pair that is only
    /// badly indented does neither.
    fn may_enclose_mistake(&self, opener: usize) -> bool {
        let Placed { statement_indent, closer, .. } = self.tokens[opener];
        let is_level = |placed: &Placed| placed.starts_line && placed.indent <= statement_indent;
        let Some(outer) = self.open.last() else {
            // Where a class's members are not indented, indentation proves nothing.
            let is_flat = self.tokens.get(opener + 1).is_some_and(is_level);
            return !is_flat && closer.is_none_or(|closer| self.closes_early(opener, closer));
        };
        let around = self.tokens[outer.index];
        outer.is_suspect
            && closer.is_none_or(|closer| {
                let indent = self.tokens[closer].indent;
                let after = self.tokens.get(closer + 1..around.closer.unwrap_or(self.tokens.len())).unwrap_or_default();
                indent < statement_indent && indent <= around.indent
                    || self.closes_early(opener, closer) && !after.iter().take(HORIZON).any(is_level)
            })
    }

    fn open_brace(&mut self, index: usize) {
        let (token, is_suspect) = (self.tokens[index].token, self.may_enclose_mistake(index));
        self.open.push(Open { index, is_suspect });
        self.braces.push(Brace { range: token.start..token.end, opens: true });
    }

    /// Supplies a `}` for each brace that the line at `index` is not indented under.
    fn close_outdented(&mut self, index: usize) {
        let is_outside = |open: &&Open| open.is_suspect && self.is_outside(open.index, index);
        let outside = self.open.iter().rev().take(REACH + 1).take_while(is_outside).count();
        // A line further left than the count can explain is just badly indented.
        if outside > self.lacking.min(REACH) {
            self.has_doubt = true;
            return;
        }
        for _ in 0..outside {
            self.open.pop();
            self.lacking -= 1;
            self.supply_closer(self.tokens[index - 1].token.end);
        }
    }

    fn is_outside(&self, opener: usize, index: usize) -> bool {
        let may_be_level = kinds![OpenBrace CloseBrace Case].has(self.kind(index))
            || kinds![Default Ident].has(self.kind(index)) && kinds![Colon Arrow].has(self.kind(index + 1));
        self.tokens[index].indent < self.tokens[opener].statement_indent + u32::from(!may_be_level)
    }

    fn supply_closer(&mut self, at: u32) {
        self.braces.push(Brace { range: at..at, opens: false });
        self.gaps.push(Gap { range: at..at, reason: "expected `}`" });
    }

    fn close_brace(&mut self, index: usize) {
        let Token { start, end, .. } = self.tokens[index].token;
        let is_surplus = |open: &Open| self.surplus > 0 && open.is_suspect && self.closes_early(open.index, index);
        if self.open.last().is_some_and(|open| !is_surplus(open)) {
            self.open.pop();
            self.braces.push(Brace { range: start..end, opens: false });
            return;
        }
        if let Some(at) = self.forgotten_opener(index) {
            let place = self.braces.partition_point(|brace| brace.range.start < at);
            self.braces.insert(place, Brace { range: at..at, opens: true });
            self.braces.push(Brace { range: start..end, opens: false });
            self.gaps.push(Gap { range: at..at, reason: "expected `{`" });
        } else if self.open.is_empty() && self.has_doubtful_end(index) {
            // The `}` too many is an earlier one, and whatever follows that is in the wrong place.
            self.gaps.push(Gap { range: self.tokens[self.settled].token.start..end, reason: "unbalanced braces" });
        } else {
            self.gaps.push(Gap { range: start..end, reason: "unmatched `}`" });
        }
        self.surplus = self.surplus.saturating_sub(1);
        self.settled = index;
    }

    /// A surplus `}` after a class is surely the mistake only if it stands under the class's own.
    fn has_doubtful_end(&self, index: usize) -> bool {
        let is_leftmost =
            |placed: &Placed| placed.token.kind == Kind::CloseBrace && placed.starts_line && placed.indent == 0;
        let is_indented = |placed: &Placed| placed.indent > 0;
        !matches!(&self.tokens[..index], [.., member, closer] if is_leftmost(closer) && is_indented(member))
    }

    /// The end of the header that the `}` at `closer` stands under, if it has no `{`.
    fn forgotten_opener(&self, closer: usize) -> Option<u32> {
        let Placed { starts_line: true, indent, .. } = self.tokens[closer] else { return None };
        let header =
            (self.settled..closer).rfind(|&at| self.tokens[at].starts_line && self.tokens[at].indent <= indent)?;
        let in_header = |&at: &usize| self.kind(at) != Kind::OpenBrace;
        let last = (header..closer).take_while(in_header).find(|&at| {
            self.tokens[at + 1].starts_line && BEFORE_BODY.and(kinds![Semicolon CloseBrace]).has(self.kind(at))
        })?;
        (self.tokens[header].indent == indent && BEFORE_BODY.has(self.kind(last))).then(|| self.tokens[last].token.end)
    }

    /// A file that is well indented to its end was merely cut short. In any other, the `}` may belong anywhere.
    fn close_at_end(&mut self) {
        let (Some(outermost), Some(last)) = (self.open.first(), self.tokens.last()) else { return };
        let (opener, end) = (self.tokens[outermost.index], last.token.end);
        let mut lines = self.tokens[outermost.index + 1..].iter().filter(|placed| placed.starts_line).peekable();
        if self.has_doubt || lines.peek().is_none() || lines.any(|line| line.indent <= opener.statement_indent) {
            self.gaps.push(Gap { range: opener.token.start..end, reason: "unbalanced braces" });
        }
        for _ in 0..self.open.len() {
            self.supply_closer(end);
        }
    }
}
