//! Source text without its layout and comments.

use seamline_model::{Extent, Key, Language};
use seamline_tokens::{Class, is_in_word, lexemes};

const TEXT_BLOCK: &str = "\"\"\"";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'t> {
    pub(crate) text: &'t str,
    pub(crate) start: u32,
}

impl Token<'_> {
    pub(crate) fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }

    /// What it adds to the depth of brackets, other than angled ones.
    pub(crate) fn nesting(&self) -> i32 {
        i32::from(matches!(self.text, "(" | "[" | "{")) - i32::from(matches!(self.text, ")" | "]" | "}"))
    }

    fn key(&self) -> Key {
        let Some(block) = self.text.strip_prefix(TEXT_BLOCK) else { return Key::of(self.text) };
        // JLS 3.10.6: the indentation that all lines share is not part of the value.
        let lines = || block.lines().skip(1).map(str::trim_end);
        let indentation = |line: &str| line.len() - line.trim_ascii_start().len();
        let shared = lines().filter(|line| !line.is_empty()).map(indentation).min().unwrap_or(0);
        // Outside Java, text may follow the opening quotes.
        let first = Key::of(TEXT_BLOCK).and(Key::of(block.lines().next().unwrap_or_default().trim_end()));
        lines().fold(first, |key, line| key.and(Key::of(line.get(shared..).unwrap_or_default())))
    }
}

/// The same for two runs of tokens exactly if they differ only in layout and comments.
pub(crate) fn hash<'a, 't: 'a>(tokens: impl IntoIterator<Item = &'a Token<'t>>) -> Key {
    tokens.into_iter().fold(Key::default(), |key, token| key.and(token.key()))
}

pub(crate) fn within<'a, 't>(tokens: &'a [Token<'t>], extent: Extent) -> &'a [Token<'t>] {
    let from_start = &tokens[tokens.partition_point(|token| token.start < extent.start_byte)..];
    &from_start[..from_start.partition_point(|token| token.start < extent.end_byte)]
}

/// The length of the brackets that open `tokens`, with all between them. Zero if no `(` is there.
pub(crate) fn arguments_length(tokens: &[Token<'_>]) -> usize {
    if tokens.first().is_none_or(|first| first.text != "(") {
        return 0;
    }
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += token.nesting();
        depth == 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

pub(crate) fn split(text: &str) -> Vec<Token<'_>> {
    split_as(Language::Java, text)
}

pub(crate) fn split_as(language: Language, text: &str) -> Vec<Token<'_>> {
    let code = lexemes(language, text).filter(|lexeme| lexeme.class != Class::Comment);
    code.map(|lexeme| Token { start: lexeme.range.start as u32, text: &text[lexeme.range] }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(one: &str, other: &str) -> bool {
        hash(&split(one)) == hash(&split(other))
    }

    #[test]
    fn only_layout_and_comments_are_passed_over() {
        assert!(is_same("a(b, /* \" */ c); // d", "a (\n\tb,c ) ;"));
        assert!(is_same("\"\"\"\n  a\n    b\n  \"\"\"", "\"\"\"\n\t\t\ta\n\t\t\t  b\n\t\t\t\"\"\""));
        assert!(!is_same("\"\"\"\n  a\n    b\n  \"\"\"", "\"\"\"\n  a\n  b\n  \"\"\""));
        assert!(!is_same("\"a b\"", "\"a  b\""));
        assert!(!is_same("\"\\\"// a\"", "\"\\\"// b\""));
        assert!(!is_same("a++ + b", "a + ++b"));
    }

    #[test]
    fn every_start_of_a_text_can_be_split() {
        let text = "é /*/ \"\\é\" */ '\\'' \"\"\"\n\u{3000}\\é\"\"\" \"\\é -- //é";
        for (end, _) in text.char_indices() {
            let tokens = split(&text[..end]);
            assert!(tokens.iter().all(|token| text[token.start as usize..].starts_with(token.text)));
            assert_eq!(hash(&tokens) == Key::default(), end == 0);
        }
    }
}
