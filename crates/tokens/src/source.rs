//! The tokens of source code: its lexemes, told apart by where they stand.

use seamline_model::Language;

use crate::syntax::Syntax;
use crate::{Class, Lexeme, Token, TokenKind, lexemes};

#[derive(Clone, Copy)]
enum Annotation {
    Outside,
    BeforeName,
    AfterName,
    /// Inside so many brackets.
    Arguments(usize),
}

impl Annotation {
    fn after(self, class: Class, text: &str) -> Self {
        match (self, text) {
            _ if class == Class::Comment => self,
            (Self::Arguments(depth), "(") => Self::Arguments(depth + 1),
            (Self::Arguments(1), ")") => Self::Outside,
            (Self::Arguments(depth), ")") => Self::Arguments(depth - 1),
            (Self::Arguments(_), _) => self,
            // Kotlin names an annotation's target before a colon: `@field:Size(max = 9)`.
            (_, "@") | (Self::AfterName, "." | ":") => Self::BeforeName,
            (Self::BeforeName, _) if class == Class::Word => Self::AfterName,
            (Self::AfterName, "(") => Self::Arguments(1),
            _ => Self::Outside,
        }
    }
}

pub(crate) fn tokens(language: Language, text: &str) -> Vec<Token> {
    let syntax = Syntax::of(language);
    let (mut tokens, mut annotation, mut opens_block) = (Vec::new(), Annotation::Outside, true);
    for Lexeme { class, range, content } in lexemes(language, text) {
        let spelled = &text[range.clone()];
        let is_docstring = syntax.has_docstrings && opens_block && content.start - range.start == 3;
        if syntax.has_annotations {
            annotation = annotation.after(class, spelled);
        }
        if class != Class::Comment {
            opens_block = spelled == ":" && text[range.end..].starts_with('\n');
        }
        let kind = match class {
            Class::Sign => continue,
            Class::Comment => TokenKind::Comment,
            Class::String if is_docstring => TokenKind::Comment,
            _ if matches!(annotation, Annotation::Arguments(_)) => TokenKind::AnnotationArg,
            Class::Word if !spelled.starts_with(|c: char| c.is_ascii_digit()) => TokenKind::Identifier,
            Class::Word | Class::String => TokenKind::Literal,
        };
        tokens.push(Token { kind, range, content, key: None });
    }
    tokens
}
