//! Splits any indexed file into names, literals, comments and settings, and masks the secrets in settings. No I/O.

mod config;
mod lexer;
mod secrets;
mod source;
mod syntax;

use std::ops::Range;

use seamline_model::Language;

pub use lexer::{Class, Lexeme, is_in_word, lexemes};
pub use secrets::masked;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TokenKind {
    Literal,
    /// Keywords and the keys of settings included.
    Identifier,
    Comment,
    /// A literal or a name between the brackets of an annotation or a decorator.
    AnnotationArg,
    ConfigValue,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// Without quotes, or the marks of a comment.
    pub content: Range<usize>,
    /// For a setting's key or value, the whole key: `server.port`.
    pub key: Option<String>,
}

/// In source order. They never overlap, and what lies between them is layout and punctuation.
pub fn tokens(language: Language, text: &str) -> Vec<Token> {
    match config::lines(language, text) {
        Some(lines) => config::tokens(&lines, text),
        None => source::tokens(language, text),
    }
}
