//! Parses FTS5's query syntax. Punctuation that FTS5 would refuse is text: `/api/v1`, `a.b-c`, `save(order)`.

use seamline_tokens::is_in_word;

use super::malformed;
use crate::failure::{Failure, Result};

const MOST_PHRASES: usize = 64;
const DEEPEST: usize = 32;
const DEFAULT_DISTANCE: usize = 10;
const OPERATORS: [&str; 3] = ["AND", "OR", "NOT"];

pub(super) struct Phrase {
    pub(super) text: String,
    /// `text*`
    pub(super) starts_word: bool,
    /// `^text`
    pub(super) starts_token: bool,
}

/// Phrases go by their positions in the query.
pub(super) enum Expression {
    Phrase(usize),
    /// With at most so many words between the first and the last.
    Near(Vec<usize>, usize),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Not(Box<[Self; 2]>),
}

pub(super) fn parse(query: &str) -> Result<(Expression, Vec<Phrase>)> {
    if query.trim().is_empty() {
        return Err(Failure::new("`query` is blank. Give the text to find."));
    }
    let mut parser = Parser { query, rest: query.trim_start(), phrases: Vec::new(), depth: 0 };
    let expression = parser.alternatives()?;
    if parser.rest.is_empty() {
        Ok((expression, parser.phrases))
    } else {
        Err(parser.fault(parser.rest, "this `)` closes nothing. To find it, put the text in double quotes"))
    }
}

struct Parser<'q> {
    query: &'q str,
    /// Never starts with a blank.
    rest: &'q str,
    phrases: Vec<Phrase>,
    depth: usize,
}

impl Parser<'_> {
    // a OR b
    fn alternatives(&mut self) -> Result<Expression> {
        let mut left = self.conjunction()?;
        while self.eat_operator("OR") {
            left = Expression::Or(Box::new([left, self.conjunction()?]));
        }
        Ok(left)
    }

    // a AND b NOT c, a AND NOT b
    fn conjunction(&mut self) -> Result<Expression> {
        let mut left = self.sequence()?;
        loop {
            let is_and = self.eat_operator("AND");
            left = match self.eat_operator("NOT") {
                true => Expression::Not(Box::new([left, self.sequence()?])),
                false if is_and => Expression::And(Box::new([left, self.sequence()?])),
                false => return Ok(left),
            };
        }
    }

    // a b
    fn sequence(&mut self) -> Result<Expression> {
        let mut left = self.operand()?;
        while self.is_at_operand() {
            left = Expression::And(Box::new([left, self.operand()?]));
        }
        Ok(left)
    }

    // (a OR b), NEAR(a b, 3), a
    fn operand(&mut self) -> Result<Expression> {
        let start = self.rest;
        if let Some(group) = start.strip_prefix("NEAR").and_then(|rest| rest.trim_start().strip_prefix('(')) {
            self.rest = group.trim_start();
            let near = self.near()?;
            return self.close(start, near);
        }
        if !self.eat("(") {
            return self.phrase(false).map(Expression::Phrase);
        }
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.fault(start, &format!("brackets nest more than {DEEPEST} deep")));
        }
        let inner = self.alternatives()?;
        self.depth -= 1;
        self.close(start, inner)
    }

    // a b, 3
    fn near(&mut self) -> Result<Expression> {
        let mut phrases = vec![self.phrase(true)?];
        while !self.rest.is_empty() && !self.rest.starts_with([',', ')']) {
            phrases.push(self.phrase(true)?);
        }
        if !self.eat(",") {
            return Ok(Expression::Near(phrases, DEFAULT_DISTANCE));
        }
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let distance = self.rest[..self.rest.len() - after.len()].parse();
        let distance = distance.map_err(|_| self.fault(self.rest, "NEAR takes a number of words after its comma"))?;
        self.rest = after.trim_start();
        Ok(Expression::Near(phrases, distance))
    }

    // ^"a b" + c*
    fn phrase(&mut self, is_in_near: bool) -> Result<usize> {
        let start = self.rest;
        if self.phrases.len() == MOST_PHRASES {
            return Err(self.fault(start, &format!("a query takes at most {MOST_PHRASES} terms")));
        }
        let starts_token = self.eat("^");
        let (mut text, mut starts_word) = self.string(is_in_near)?;
        while self.eat_operator("+") {
            let (next, is_prefix) = self.string(is_in_near)?;
            (text, starts_word) = (format!("{text} {next}"), is_prefix);
        }
        if text.trim().is_empty() {
            return Err(self.fault(start, "this term has no text. To find a `*`, put it in double quotes"));
        }
        self.phrases.push(Phrase { text, starts_word, starts_token });
        Ok(self.phrases.len() - 1)
    }

    /// Also tells whether a `*` follows.
    fn string(&mut self, is_in_near: bool) -> Result<(String, bool)> {
        let start = self.rest;
        if !self.is_at_operand() || start.starts_with('(') {
            let cause = "a term is missing. AND, OR and NOT stand between two terms; in double quotes they are text";
            return Err(self.fault(start, cause));
        }
        let Some(quoted) = start.strip_prefix('"') else {
            let (word, rest) = start.split_at(bare_length(start, is_in_near));
            self.rest = rest.trim_start();
            // A term matches anywhere, so a star before it says nothing. Two at its end are a path's: `/api/**`.
            let word = word.strip_prefix('*').filter(|word| word.starts_with(is_in_word)).unwrap_or(word);
            let prefix = word.strip_suffix('*').filter(|prefix| !prefix.ends_with('*'));
            return Ok((prefix.unwrap_or(word).to_owned(), prefix.is_some() || self.eat_operator("*")));
        };
        let mut length = 0;
        loop {
            length += quoted[length..].find('"').ok_or_else(|| self.fault(start, "this quote is never closed"))?;
            if !quoted[length..].starts_with("\"\"") {
                break;
            }
            length += 2;
        }
        self.rest = quoted[length + 1..].trim_start();
        Ok((quoted[..length].replace("\"\"", "\""), self.eat("*")))
    }

    fn close(&mut self, start: &str, inner: Expression) -> Result<Expression> {
        if self.eat(")") { Ok(inner) } else { Err(self.fault(start, "this bracket is never closed")) }
    }

    fn is_at_operand(&self) -> bool {
        !(self.rest.is_empty() || self.rest.starts_with(')') || OPERATORS.iter().any(|it| self.is_at_operator(it)))
    }

    fn is_at_operator(&self, operator: &str) -> bool {
        let ends_word = |c: char| c.is_whitespace() || matches!(c, '(' | ')' | '"');
        self.rest.strip_prefix(operator).is_some_and(|rest| rest.is_empty() || rest.starts_with(ends_word))
    }

    fn eat_operator(&mut self, operator: &str) -> bool {
        self.is_at_operator(operator) && self.eat(operator)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn fault(&self, rest: &str, cause: &str) -> Failure {
        malformed("query", self.query, self.query.len() - rest.len(), cause)
    }
}

/// A word keeps the brackets that it opens itself.
fn bare_length(text: &str, ends_at_comma: bool) -> usize {
    let mut depth = 0;
    let is_end = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c.is_whitespace() || depth < 0 || (ends_at_comma && c == ',')
    };
    text.find(is_end).unwrap_or(text.len())
}
