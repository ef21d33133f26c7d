//! Flattens a script into chains of calls, so that the many spellings of one setting look alike.
//!
//! `sourceSets { named("main") { java.srcDir("a") } }` and `sourceSets.main.java.srcDir 'a'` both end in the chain
//! `sourceSets`, `main`, `java`, `srcDir`. Conditions are not evaluated: every branch counts.

use super::tokens::Token;

/// Calls that only pick the member of a container that their argument names.
const SELECTORS: &[&str] = &["create", "getByName", "maybeCreate", "named", "register"];

const CONTROL_WORDS: &[&str] = &["catch", "else", "finally", "for", "if", "try", "when", "while"];

const DECLARATION_WORDS: &[&str] = &["String", "const", "def", "final", "private", "val", "var"];

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    /// What stands in its parentheses.
    pub(super) enclosed: &'a [Token],
    /// What follows: arguments without parentheses, or the assigned value.
    pub(super) trailing: &'a [Token],
    pub(super) assigns: bool,
}

impl<'a> Call<'a> {
    pub(super) fn arguments(&self) -> &'a [Token] {
        if self.enclosed.is_empty() { self.trailing } else { self.enclosed }
    }
}

/// A statement's calls, after those whose blocks it stands in. Never empty.
pub(super) type Chain<'a> = Vec<Call<'a>>;

/// In the order written. A call with a block comes before the statements in the block.
pub(super) fn chains(statements: &[Vec<Token>]) -> Vec<Chain<'_>> {
    let mut chains = Vec::new();
    flatten(statements, &[], &mut chains);
    chains
}

fn flatten<'a>(statements: &'a [Vec<Token>], enclosing: &[Call<'a>], chains: &mut Vec<Chain<'a>>) {
    for statement in statements {
        let mut chain = enclosing.to_vec();
        let mut rest = &statement[..];
        while !rest.is_empty() {
            let end = rest.iter().position(|token| matches!(token, Token::Block(_))).unwrap_or(rest.len());
            let calls = calls(&rest[..end]);
            if !calls.is_empty() {
                chain.extend(calls);
                chains.push(chain.clone());
            }
            if let Some(Token::Block(body)) = rest.get(end) {
                flatten(body, &chain, chains);
            }
            rest = rest.get(end + 1..).unwrap_or_default();
            if rest.first() != Some(&Token::Symbol('.')) {
                chain.truncate(enclosing.len());
            }
        }
    }
}

fn calls(mut tokens: &[Token]) -> Vec<Call<'_>> {
    let mut calls: Vec<Call> = Vec::new();
    let mut expects_name = true;
    while let [token, rest @ ..] = tokens {
        match (token, rest, calls.last_mut()) {
            (Token::Name(word), [Token::Group(_), rest @ ..] | rest, None)
                if CONTROL_WORDS.contains(&word.as_str()) =>
            {
                tokens = rest;
                continue;
            }
            (Token::Name(word), _, None) if DECLARATION_WORDS.contains(&word.as_str()) => {}
            (Token::Name(name) | Token::Text(name), ..) if expects_name => {
                calls.push(Call { name, ..Call::default() });
                expects_name = false;
            }
            (Token::Symbol('.' | '?' | '*'), ..) => expects_name = true,
            (Token::Symbol('<'), [Token::Name(_), Token::Symbol('>'), rest @ ..], _) => {
                tokens = rest;
                continue;
            }
            (Token::Group(arguments), _, Some(last)) if last.enclosed.is_empty() => match &arguments[..] {
                [Token::Text(name), ..] if SELECTORS.contains(&last.name) => last.name = name,
                _ => last.enclosed = arguments,
            },
            (Token::List(index), _, Some(_)) if let [Token::Text(name)] = &index[..] => {
                calls.push(Call { name, ..Call::default() });
            }
            (_, _, Some(last)) => {
                let value = assigned_value(tokens);
                (last.assigns, last.trailing) = (value.is_some(), value.unwrap_or(tokens));
                break;
            }
            (_, _, None) => break,
        }
        tokens = rest;
    }
    calls
}

/// `tokens` follow a name.
fn assigned_value(tokens: &[Token]) -> Option<&[Token]> {
    match tokens {
        [Token::Symbol(':'), Token::Name(_), rest @ ..] if rest.first() != Some(&Token::Symbol(':')) => {
            assigned_value(rest)
        }
        [Token::Symbol('='), value @ ..] | [Token::Symbol('+'), Token::Symbol('='), value @ ..] => Some(value),
        [by, extra, Token::Group(value)] if by.is_name("by") && extra.is_name("extra") => Some(value),
        _ => None,
    }
}

/// Splits at commas; an argument written `name: value`, `name = value` or `name to value` comes with its name.
pub(super) fn arguments(tokens: &[Token]) -> impl Iterator<Item = (Option<&str>, &[Token])> {
    let written = tokens.split(|token| *token == Token::Symbol(',')).filter(|argument| !argument.is_empty());
    written.map(|argument| match argument {
        [Token::Name(name) | Token::Text(name), sign, value @ ..]
            if matches!(sign, Token::Symbol(':' | '=')) || sign.is_name("to") =>
        {
            (Some(name.as_str()), value)
        }
        _ => (None, argument),
    })
}

pub(super) fn named_argument<'a>(tokens: &'a [Token], name: &str) -> Option<&'a [Token]> {
    arguments(tokens).find(|(own, _)| *own == Some(name)).map(|(_, value)| value)
}

/// The contents of a list or map literal, in either language.
pub(super) fn collection(tokens: &[Token]) -> Option<&[Token]> {
    match tokens {
        [Token::List(items) | Token::Group(items)] => Some(items),
        [Token::Name(function), Token::Group(items)] if function.ends_with("Of") || function == "files" => Some(items),
        _ => None,
    }
}

/// The calls after the first one of this name.
pub(super) fn after<'c, 'a>(chain: &'c [Call<'a>], name: &str) -> Option<&'c [Call<'a>]> {
    chain.iter().position(|call| call.name == name).map(|at| &chain[at + 1..])
}
