//! Text to a syntax tree.

use open_cypher::ast::{Query, StatementKind};
use open_cypher::{Keyword, Span, Token, TokenKind};

use crate::{Error, Problem, Result};

/// The parser can't be interrupted, and some inputs take it quadratic time.
const MOST_NESTING: usize = 32;
const MOST_TOKENS: usize = 10_000;

/// The statements of other dialects that change a database. Our grammar lacks them.
const FOREIGN_WRITES: [&str; 6] = ["ALTER", "COPY", "DROP", "FOREACH", "IMPORT", "INSERT"];
/// The same for those that do not.
const FOREIGN_CLAUSES: [&str; 9] =
    ["ATTACH", "BEGIN", "EXPLAIN", "EXPORT", "INSTALL", "LOAD", "PROFILE", "SHOW", "USE"];
const WRITES: [&str; 5] = ["CREATE", "DELETE", "MERGE", "REMOVE", "SET"];

/// Also gives the tokens, without spaces and comments.
pub(crate) fn parse(text: &str) -> Result<(Query, Vec<Token>)> {
    let mut tokens = open_cypher::lex(text).tokens;
    tokens.retain(|token| !token.is_trivia());
    check_size(&tokens)?;
    let parsed =
        open_cypher::parse(text).or_else(|_| open_cypher::parse(&masked(text, &tokens))).map_err(|errors| {
            let first = errors.diagnostics().first();
            let (message, span) = first.map_or(("", Span::empty(0)), |it| (&it.message, it.primary_span));
            explain(text, &tokens, span).unwrap_or_else(|| {
                Error::from(Problem::Syntax(reworded(message, span.text(text).unwrap_or_default()))).at(span)
            })
        })?;
    match parsed.program.statements.into_iter().next().map(|statement| statement.kind) {
        Some(StatementKind::Query(statement)) => match statement.mode {
            Some(mode) => Err(Error::unsupported("EXPLAIN or PROFILE", mode.span)),
            None => Ok((statement.query, tokens)),
        },
        _ => Err(Error::invalid("the query is empty")),
    }
}

/// The text with variables such as `count` spelled so that they are no keywords. Every position stays, and the
/// binder reads names from the original.
fn masked(text: &str, tokens: &[Token]) -> String {
    use Keyword::{All, Any, Collect, Count, Exists, Reduce, Shortest, Single, Trim, Union};
    let mut masked = text.to_owned();
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let TokenKind::Keyword(All | Any | Collect | Count | Exists | Keyword::None | Reduce | Single | Trim) =
            token.kind
        else {
            continue;
        };
        let starts_more = tokens.get(at + 1).is_some_and(|next| {
            matches!(
                next.kind,
                TokenKind::LeftParen | TokenKind::LeftBrace | TokenKind::Colon | TokenKind::Keyword(Shortest)
            )
        });
        if !starts_more && !matches!(tokens[at - 1].kind, TokenKind::Dot | TokenKind::Keyword(Union)) {
            masked.replace_range(token.span.start..=token.span.start, "_");
        }
    }
    masked
}

fn check_size(tokens: &[Token]) -> Result<()> {
    if tokens.len() > MOST_TOKENS {
        return Err(Error::invalid(format!("the query has over {MOST_TOKENS} tokens; pass long lists as parameters")));
    }
    let mut depth = 0_usize;
    for token in tokens {
        match token.kind {
            TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => depth += 1,
            TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MOST_NESTING {
            return Err(Error::invalid(format!("brackets are nested over {MOST_NESTING} deep")).at(token.span));
        }
    }
    Ok(())
}

/// Shows the word itself in place of its kind, and leaves out a list of alternatives too long to help.
fn reworded(message: &str, found: &str) -> String {
    const MOST_ALTERNATIVES: usize = 12;
    let (head, expected) = message.split_once("; expected ").unwrap_or((message, ""));
    let found: String = found.chars().take(40).collect();
    let head = if head.starts_with("unexpected token") { format!("unexpected `{found}`") } else { head.to_owned() };
    let is_short = !expected.is_empty() && expected.matches("`, ").count() < MOST_ALTERNATIVES;
    if is_short { format!("{head}; expected {expected}") } else { head }
}

/// A better error than the parser's, where it stopped at what another dialect allows.
fn explain(text: &str, tokens: &[Token], stop: Span) -> Option<Error> {
    let spelled = |token: &Token| token.text(text).unwrap_or_default();
    let word = |token: &Token, words: &[&'static str]| {
        words.iter().copied().find(|word| word.eq_ignore_ascii_case(spelled(token)))
    };
    let at = tokens.iter().position(|token| token.span.start >= stop.start);
    let starts = tokens.windows(2).filter(|pair| pair[0].kind == TokenKind::Semicolon).map(|pair| &pair[1]);
    for token in tokens.first().into_iter().chain(starts.clone()).chain(at.map(|at| &tokens[at])) {
        if let Some(clause) = word(token, &FOREIGN_WRITES).or_else(|| word(token, &WRITES)) {
            return Some(Error::from(Problem::Write(clause)).at(token.span));
        }
        if let Some(clause) = word(token, &FOREIGN_CLAUSES) {
            return Some(Error::unsupported(clause, token.span));
        }
    }
    if let Some(second) = starts.into_iter().next() {
        return Some(Error::unsupported("A second statement", second.span));
    }
    tokens.windows(2).find_map(|pair| {
        let construct = match (spelled(&pair[0]).to_uppercase().as_str(), spelled(&pair[1]).to_uppercase().as_str()) {
            ("CALL", "{") => "A CALL subquery",
            ("CAST", "(") => "CAST (use toString, toInteger or toFloat)",
            ("*", "SHORTEST") => "`* SHORTEST` (use shortestPath)",
            _ => return None,
        };
        Some(Error::unsupported(construct, pair[0].span))
    })
}
