//! Splits a Groovy or Kotlin script into statements of nested tokens. Knows no more of either language than that.

use crate::{Str, SyntaxError};

const MAX_DEPTH: usize = 100;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Name(Str),
    /// A string or a number, with any `$` placeholders still in it.
    Text(Str),
    Symbol(char),
    /// `( … )`
    Group(Vec<Token>),
    /// `[ … ]`
    List(Vec<Token>),
    /// `{ … }`, by statement.
    Block(Vec<Vec<Token>>),
}

impl Token {
    pub(super) fn is_name(&self, name: &str) -> bool {
        matches!(self, Self::Name(own) if own == name)
    }
}

/// All statements that can be made out, and the first error.
pub(super) fn tokenize(text: &str) -> (Vec<Vec<Token>>, Option<SyntaxError>) {
    let mut lexer = Lexer { text, at: 0, depth: 0, error: None };
    (lexer.statements(None), lexer.error)
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    error: Option<SyntaxError>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fail(&mut self, offset: usize, message: String) {
        self.error.get_or_insert(SyntaxError { offset, message });
    }

    fn skip_to(&mut self, end: &str) {
        self.at += self.rest().find(end).unwrap_or(self.rest().len());
    }

    /// Passes the text up to `closer`, and that too.
    fn enclosed(&mut self, start: usize, closer: &str) -> &'a str {
        let content = self.at;
        self.skip_to(closer);
        let content = &self.text[content..self.at];
        if self.rest().is_empty() {
            self.fail(start, format!("lacks a closing `{closer}`"));
        }
        self.at = self.text.len().min(self.at + closer.len());
        content
    }

    /// Reads up to and including `closer`. Only within braces, or at the top, does a line end a statement.
    fn statements(&mut self, closer: Option<char>) -> Vec<Vec<Token>> {
        let opened_at = self.at;
        let (mut statements, mut current) = (Vec::new(), Vec::new());
        loop {
            let rest = self.rest();
            let Some(next) = rest.chars().next() else {
                if let Some(closer) = closer {
                    self.fail(opened_at, format!("lacks a closing `{closer}`"));
                }
                break;
            };
            let start = self.at;
            self.at += next.len_utf8();
            match next {
                _ if Some(next) == closer => break,
                ')' | ']' | '}' => {
                    self.fail(start, format!("has an unexpected `{next}`"));
                    // A brace ends a half-typed call, so that what follows its block is read as it should be.
                    if next == '}' && closer.is_some() {
                        self.at = start;
                        break;
                    }
                }
                ';' | '\n' if matches!(closer, None | Some('}')) => {
                    if !current.is_empty() && (next == ';' || !self.line_continues(&current)) {
                        statements.push(std::mem::take(&mut current));
                    }
                }
                '/' if rest.starts_with("//") => self.skip_to("\n"),
                '/' if rest.starts_with("/*") => _ = self.enclosed(start, "*/"),
                _ if next.is_whitespace() => {}
                _ => current.push(self.token(start, next, current.last())),
            }
        }
        statements.extend((!current.is_empty()).then_some(current));
        statements
    }

    fn line_continues(&self, statement: &[Token]) -> bool {
        let ends_open = matches!(statement.last(), Some(Token::Symbol(',' | '=' | '+' | ':' | '.' | '&' | '|')));
        ends_open || self.rest().trim_start().starts_with(['.', '{', '?'])
    }

    /// The token whose first character, at `start`, has just been passed.
    fn token(&mut self, start: usize, first: char, previous: Option<&Token>) -> Token {
        let expects_value = matches!(previous, None | Some(Token::Symbol('=' | '~' | ',' | ':')));
        match first {
            '(' => Token::Group(self.nested(')').into_iter().flatten().collect()),
            '[' => Token::List(self.nested(']').into_iter().flatten().collect()),
            '{' => Token::Block(self.nested('}')),
            '"' | '\'' => {
                let token = self.string(start, first);
                if token == Token::Symbol(first) && (expects_value || matches!(previous, Some(Token::Name(_)))) {
                    self.fail(start, format!("lacks a closing `{first}`"));
                }
                token
            }
            '/' if expects_value => self.string(start, first),
            '`' => match self.string(start, first) {
                Token::Text(name) => Token::Name(name),
                other => other,
            },
            _ if first.is_ascii_digit() => Token::Text(self.word(start, |c| c.is_alphanumeric() || c == '.')),
            _ if first.is_alphabetic() || first == '_' => {
                Token::Name(self.word(start, |c| c.is_alphanumeric() || c == '_'))
            }
            _ => Token::Symbol(first),
        }
    }

    fn word(&mut self, start: usize, continues: impl Fn(char) -> bool) -> Str {
        self.at += self.rest().find(|c| !continues(c)).unwrap_or(self.rest().len());
        self.text[start..self.at].into()
    }

    fn nested(&mut self, closer: char) -> Vec<Vec<Token>> {
        if self.depth == MAX_DEPTH {
            self.fail(self.at, format!("is nested over {MAX_DEPTH} levels deep"));
            self.at = self.text.len();
            return Vec::new();
        }
        self.depth += 1;
        let statements = self.statements(Some(closer));
        self.depth -= 1;
        statements
    }

    /// A quote that is not closed on its line is given as a symbol: it may be in a construct that we don't know.
    fn string(&mut self, start: usize, quote: char) -> Token {
        if let Some(triple) = ["\"\"\"", "'''"].into_iter().find(|triple| self.text[start..].starts_with(triple)) {
            self.at = start + triple.len();
            return Token::Text(self.enclosed(start, triple).into());
        }
        let rest = self.rest();
        let (mut characters, mut braces) = (rest.char_indices(), 0_u32);
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' => drop(characters.next()),
                '{' if quote == '"' && (braces > 0 || rest[..at].ends_with('$')) => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                '\n' if braces == 0 => break,
                _ if character == quote && braces == 0 => {
                    self.at += at + 1;
                    return Token::Text(rest[..at].into());
                }
                _ => {}
            }
        }
        Token::Symbol(quote)
    }
}
