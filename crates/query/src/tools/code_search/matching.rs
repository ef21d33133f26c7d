//! Finds a query's phrases in a file's text, and then tests the tokens in which they start.

use std::collections::BTreeMap;
use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use seamline_model::Language;
use seamline_tokens::{Token, TokenKind, is_in_word, tokens};

use super::scan::{Spot, token_at};
use super::syntax::{Expression, Phrase, parse};
use crate::failure::{Failure, Result};

/// What a blank in a phrase matches: any layout, and the mark that starts a comment's next line.
const BLANK: &str = r"(?-u:\s*\n[ \t]*\*\s*|\s+)";

pub(super) struct Query {
    expression: Expression,
    phrases: Vec<(Phrase, RegexMatcher)>,
}

/// For each phrase, its matches from left to right.
type Matches = Vec<Vec<Range<usize>>>;

impl Query {
    pub(super) fn new(query: &str) -> Result<Self> {
        let (expression, phrases) = parse(query)?;
        let compile = |phrase: Phrase| {
            let mut characters: Vec<_> = regex_syntax::escape(&phrase.text).chars().collect();
            characters.dedup_by(|one, other| (*one, *other) == (' ', ' '));
            let pattern = String::from_iter(characters).replace(' ', BLANK);
            match RegexMatcherBuilder::new().case_insensitive(true).build(&pattern) {
                Ok(matcher) => Ok((phrase, matcher)),
                Err(error) => Err(Failure::new(format!("`query` has a term that is too long: {error}."))),
            }
        };
        Ok(Self { expression, phrases: phrases.into_iter().map(compile).collect::<Result<_>>()? })
    }

    /// Why it may have found nothing.
    pub(super) fn advice(&self) -> Option<&'static str> {
        let texts = || self.phrases.iter().map(|(phrase, _)| phrase.text.as_str());
        if texts().any(|text| !text.contains(is_in_word) || text.contains(['|', '\\', '*'])) {
            Some("Signs are taken as text, and found only in or beside a token. `code_search_regex` takes a pattern.")
        } else {
            matches!(self.expression, Expression::And(_) | Expression::Near(..)).then_some(
                "All terms must be in one string, name or comment. Join them with OR, or quote them as a phrase.",
            )
        }
    }

    /// One spot for each line of a token that has a match.
    pub(super) fn find(&self, language: Language, text: &str) -> Vec<Spot> {
        let in_file: Matches = self.phrases.iter().map(|(_, matcher)| matches(matcher, text)).collect();
        // YAML spells a key such as `server.port` over several lines.
        if language != Language::Yaml && !self.expression.could_hold(&in_file) {
            return Vec::new();
        }
        let tokens = tokens(language, text);
        let mut in_tokens = BTreeMap::<usize, Matches>::new();
        for (number, ((phrase, matcher), mut found)) in self.phrases.iter().zip(in_file).enumerate() {
            if language == Language::Yaml {
                found.extend(tokens.iter().filter(|it| ends_key(matcher, it)).map(|it| it.content.clone()));
            }
            for range in found {
                if let Some(at) = token_at(&tokens, &range).filter(|&at| fits(phrase, text, &tokens[at], range.start)) {
                    in_tokens.entry(at).or_insert_with(|| vec![Vec::new(); self.phrases.len()])[number].push(range);
                }
            }
        }
        let mut spots = Vec::new();
        for (at, found) in in_tokens {
            let token = &tokens[at];
            let mut shown = self.expression.evidence(&found, text, token);
            shown.sort_by_key(|range| range.start);
            shown.dedup_by(|next, first| !text[first.start..next.start].contains('\n'));
            spots.extend(shown.into_iter().map(|found| Spot {
                shown: token.content.start.min(found.start)..token.content.end.max(found.end),
                start: found.start,
                token: Some(token.clone()),
            }));
        }
        spots
    }
}

impl Expression {
    fn could_hold(&self, found: &Matches) -> bool {
        match self {
            Self::Phrase(phrase) => !found[*phrase].is_empty(),
            Self::Near(phrases, _) => phrases.iter().all(|phrase| !found[*phrase].is_empty()),
            Self::And(sides) => sides.iter().all(|side| side.could_hold(found)),
            Self::Or(sides) => sides.iter().any(|side| side.could_hold(found)),
            Self::Not(sides) => sides[0].could_hold(found),
        }
    }

    /// The matches by which it holds for a token: none if it does not.
    fn evidence(&self, found: &Matches, text: &str, token: &Token) -> Vec<Range<usize>> {
        let of = |sides: &[Self; 2]| sides.each_ref().map(|side| side.evidence(found, text, token));
        match self {
            Self::Phrase(phrase) => found[*phrase].clone(),
            Self::Near(phrases, distance) => {
                near(&phrases.iter().map(|it| found[*it].as_slice()).collect::<Vec<_>>(), *distance, text, token)
            }
            Self::Or(sides) => of(sides).concat(),
            Self::And(sides) => Some(of(sides)).filter(|it| !it.iter().any(Vec::is_empty)).unwrap_or_default().concat(),
            Self::Not(sides) => match of(sides) {
                [wanted, unwanted] if unwanted.is_empty() => wanted,
                _ => Vec::new(),
            },
        }
    }
}

/// The matches of each run that has all the phrases, with at most `distance` words between its first and last.
fn near(phrases: &[&[Range<usize>]], distance: usize, text: &str, token: &Token) -> Vec<Range<usize>> {
    let inner = text[token.range.clone()].char_indices().map(|(at, c)| (token.range.start + at, c));
    let word_ends: Vec<_> = inner
        .filter(|&(at, c)| c.is_alphanumeric() && !text[at + c.len_utf8()..].starts_with(char::is_alphanumeric))
        .map(|(at, _)| at)
        .collect();
    let word = |at: usize| word_ends.partition_point(|&end| end < at);
    let run_from = |first: &Range<usize>| {
        let is_near = |next: &&Range<usize>| word(next.start).saturating_sub(word(first.end - 1) + 1) <= distance;
        let next = phrases.iter().map(|found| found.get(found.partition_point(|it| it.end < first.end)));
        next.map(|next| next.filter(is_near).cloned()).collect::<Option<Vec<_>>>()
    };
    phrases.iter().copied().flatten().filter_map(run_from).flatten().collect()
}

fn matches(matcher: &RegexMatcher, text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // Its error type has no value.
    let _ = matcher.find_iter(text.as_bytes(), |it| {
        found.push(it.start()..it.end());
        true
    });
    found
}

/// Whether a match runs from the keys around a key into that key.
fn ends_key(matcher: &RegexMatcher, token: &Token) -> bool {
    let Some(key) = token.key.as_ref().filter(|_| token.kind == TokenKind::Identifier) else { return false };
    let own = key.len().saturating_sub(token.content.len());
    matches(matcher, key).iter().any(|found| found.start < own && own < found.end)
}

fn fits(phrase: &Phrase, text: &str, token: &Token, start: usize) -> bool {
    let is_first = || start <= token.content.start || text[token.content.start..start].trim_start().is_empty();
    (!phrase.starts_token || is_first()) && (!phrase.starts_word || starts_word(text, start))
}

/// Words also start inside a name: `placeOrder`, `HTTPClient`, `late_fee`.
fn starts_word(text: &str, at: usize) -> bool {
    let mut after = text[at..].chars();
    let (Some(before), Some(first)) = (text[..at].chars().next_back(), after.next()) else { return true };
    !(before.is_alphanumeric() && first.is_alphanumeric())
        || (first.is_uppercase() && (!before.is_uppercase() || after.next().is_some_and(char::is_lowercase)))
}
