//! One lexer for all source languages, driven by their [`Syntax`].

use std::ops::Range;

use seamline_model::Language;

use crate::syntax::{Enclosure, REGEX, Syntax};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A name, a keyword or a run of digits.
    Word,
    String,
    Comment,
    Sign,
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub class: Class,
    pub range: Range<usize>,
    /// Without its opener and closer.
    pub content: Range<usize>,
}

/// All of `text` but its layout.
pub fn lexemes(language: Language, text: &str) -> impl Iterator<Item = Lexeme> {
    let syntax = Syntax::of(language);
    let (mut at, mut previous) = (0, "");
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let Lexeme { class, range, content } = first_lexeme(syntax, rest, previous)?;
        at = start + range.end;
        if class != Class::Comment {
            previous = &text[start..at];
        }
        Some(Lexeme { class, range: start..at, content: start + content.start..start + content.end })
    })
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn first_lexeme(syntax: &Syntax, text: &str, previous: &str) -> Option<Lexeme> {
    let bare = |class, length| Lexeme { class, range: 0..length, content: 0..length };
    let first = text.chars().next()?;
    if is_in_word(first) {
        return Some(bare(Class::Word, text.find(|c| !is_in_word(c)).unwrap_or(text.len())));
    }
    // Where a value is due, a slash cannot divide.
    let may_be_regex = first == '/'
        && syntax.has_regex_literals
        && matches!(previous, "(" | "," | "=" | ":" | "[" | "!" | "&" | "|" | "?" | "return");
    let enclosure = syntax.enclosures.iter().find(|it| text.starts_with(it.opener)).or(may_be_regex.then_some(&REGEX));
    Some(match enclosure {
        Some(enclosure) => enclosed(text, enclosure),
        // Only here does a space between two signs change what they mean.
        None if matches!(first, '+' | '-') && text[1..].starts_with(first) => bare(Class::Sign, 2),
        None => bare(Class::Sign, first.len_utf8()),
    })
}

fn enclosed(text: &str, enclosure: &Enclosure) -> Lexeme {
    let (bytes, closer) = (text.as_bytes(), enclosure.closer.as_bytes());
    let mut at = enclosure.opener.len();
    let (content_end, end) = loop {
        match bytes.get(at) {
            None => break (text.len(), text.len()),
            Some(b'\\') if enclosure.has_escapes => at += 2,
            Some(b'\n') if !enclosure.spans_lines => break (at, at),
            Some(&byte) if byte == closer[0] && bytes[at..].starts_with(closer) => break (at, at + closer.len()),
            Some(_) => at += 1,
        }
    };
    let class = if enclosure.is_comment { Class::Comment } else { Class::String };
    Lexeme { class, range: 0..end, content: enclosure.opener.len()..content_end }
}
