//! Splits text into tokens (JLS 3). Unicode escapes are already decoded, and unterminated literals blanked.

use std::ops::Range;

use crate::text::extent;
use crate::token::{Kind, Token};

#[derive(Default)]
pub(crate) struct Lexer {
    pub tokens: Vec<Token>,
    open_parens: Vec<u32>,
}

impl Lexer {
    /// Appends the tokens of `range`, and pairs parentheses. No pair spans a `;`, so that a forgotten `)` can't
    /// take one from a later statement.
    pub(crate) fn read(&mut self, text: &str, range: Range<u32>) {
        let bytes = &text.as_bytes()[..range.end as usize];
        let mut at = range.start as usize;
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            let mut link = Token::UNKNOWN;
            let kind;
            (kind, at) = match byte {
                b' ' | b'\t' | b'\n' | b'\r' | 0x0c | 0x1a => {
                    at = blanks_end(bytes, at + 1);
                    continue;
                }
                b'/' if bytes.get(at + 1) == Some(&b'/') => {
                    at = extent::line(bytes, at);
                    continue;
                }
                b'/' if bytes.get(at + 1) == Some(&b'*') => {
                    at = extent::block_comment(bytes, at).unwrap_or(bytes.len());
                    continue;
                }
                b'a'..=b'z' => {
                    let end = word_end(text, bytes, at + 1);
                    (keyword(&bytes[at..end]), end)
                }
                b'A'..=b'Z' | b'_' | b'$' => (Kind::Ident, word_end(text, bytes, at + 1)),
                b'0'..=b'9' => number(bytes, at),
                b'.' if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => number(bytes, at),
                b'"' if bytes[at..].starts_with(extent::TEXT_BLOCK) => {
                    (Kind::StringLiteral, extent::text_block(bytes, at).unwrap_or(bytes.len()))
                }
                b'"' => (Kind::StringLiteral, extent::quoted(bytes, at).unwrap_or(bytes.len())),
                b'\'' => (Kind::CharLiteral, extent::quoted(bytes, at).unwrap_or(bytes.len())),
                b'(' => {
                    self.open_parens.push(self.tokens.len() as u32);
                    link = Token::UNPAIRED;
                    (Kind::OpenParen, at + 1)
                }
                b')' => {
                    if let Some(open) = self.open_parens.pop() {
                        self.tokens[open as usize].link = self.tokens.len() as u32;
                    }
                    (Kind::CloseParen, at + 1)
                }
                b';' => {
                    self.open_parens.clear();
                    (Kind::Semicolon, at + 1)
                }
                0x80.. => match text[at..].chars().next() {
                    Some(BYTE_ORDER_MARK) | None => {
                        at += BYTE_ORDER_MARK.len_utf8();
                        continue;
                    }
                    Some(letter) if is_letter(letter) => (Kind::Ident, word_end(text, bytes, at)),
                    Some(other) => (Kind::Junk, at + other.len_utf8()),
                },
                _ => {
                    let (kind, length) = punctuation(&bytes[at..]);
                    (kind, at + length)
                }
            };
            self.tokens.push(Token { kind, start: start as u32, end: at as u32, link });
        }
    }

    /// Ends a run of tokens.
    pub(crate) fn finish(&mut self, at: u32) {
        self.open_parens.clear();
        self.tokens.push(Token { kind: Kind::End, start: at, end: at, link: Token::UNPAIRED });
    }
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Passes over indentation eight bytes at a time.
#[inline]
fn blanks_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(chunk) = bytes[at..].first_chunk() {
        let others = u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at
}

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Java's letters include currency signs, connectors and marks (3.8). Since nothing else beyond ASCII is legal
/// outside literals and comments, it is enough to refuse what gets there by accident.
fn is_letter(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2010}'..='\u{2027}' | char::REPLACEMENT_CHARACTER)
}

#[inline]
fn word_end(text: &str, bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(&byte) if IS_WORD_BYTE[byte as usize] => at += 1,
            Some(0x80..) => match text[at..].chars().next() {
                Some(letter) if is_letter(letter) => at += letter.len_utf8(),
                _ => return at,
            },
            _ => return at,
        }
    }
}

/// `1_000L`, `0x1.8p-3f`, `.5e10`
fn number(bytes: &[u8], start: usize) -> (Kind, usize) {
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let exponent = if is_hex { b'p' } else { b'e' };
    let (mut has_point, mut has_exponent) = (false, false);
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        if byte == b'.' && !has_point && !has_exponent {
            has_point = true;
        } else if byte.to_ascii_lowercase() == exponent {
            has_exponent = true;
            at += usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-')));
        } else if !IS_WORD_BYTE[byte as usize] {
            break;
        }
        at += 1;
    }
    let kind = match bytes[at - 1].to_ascii_lowercase() {
        b'l' => Kind::LongLiteral,
        b'f' if !is_hex || has_exponent => Kind::FloatLiteral,
        b'd' if !is_hex => Kind::DoubleLiteral,
        _ if has_point || has_exponent => Kind::DoubleLiteral,
        _ => Kind::IntLiteral,
    };
    (kind, at)
}

fn punctuation(rest: &[u8]) -> (Kind, usize) {
    match rest {
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'<', b'<', b'=', ..] => (Kind::ShlEq, 3),
        [b':', b':', ..] => (Kind::ColonColon, 2),
        [b'-', b'>', ..] => (Kind::Arrow, 2),
        [b'+', b'+', ..] => (Kind::PlusPlus, 2),
        [b'-', b'-', ..] => (Kind::MinusMinus, 2),
        [b'|', b'|', ..] => (Kind::OrOr, 2),
        [b'&', b'&', ..] => (Kind::AndAnd, 2),
        [b'=', b'=', ..] => (Kind::EqEq, 2),
        [b'!', b'=', ..] => (Kind::BangEq, 2),
        [b'<', b'=', ..] => (Kind::LessEq, 2),
        [b'<', b'<', ..] => (Kind::Shl, 2),
        [b'|', b'=', ..] => (Kind::OrEq, 2),
        [b'^', b'=', ..] => (Kind::CaretEq, 2),
        [b'&', b'=', ..] => (Kind::AndEq, 2),
        [b'+', b'=', ..] => (Kind::PlusEq, 2),
        [b'-', b'=', ..] => (Kind::MinusEq, 2),
        [b'*', b'=', ..] => (Kind::StarEq, 2),
        [b'/', b'=', ..] => (Kind::SlashEq, 2),
        [b'%', b'=', ..] => (Kind::PercentEq, 2),
        [b'.', ..] => (Kind::Dot, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b'@', ..] => (Kind::At, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b'!', ..] => (Kind::Bang, 1),
        [b'~', ..] => (Kind::Tilde, 1),
        [b'|', ..] => (Kind::Or, 1),
        [b'^', ..] => (Kind::Caret, 1),
        [b'&', ..] => (Kind::And, 1),
        [b'<', ..] => (Kind::Less, 1),
        [b'>', ..] => (Kind::Greater, 1),
        [b'+', ..] => (Kind::Plus, 1),
        [b'-', ..] => (Kind::Minus, 1),
        [b'*', ..] => (Kind::Star, 1),
        [b'/', ..] => (Kind::Slash, 1),
        [b'%', ..] => (Kind::Percent, 1),
        [b'=', ..] => (Kind::Eq, 1),
        _ => (Kind::Junk, 1),
    }
}

fn keyword(word: &[u8]) -> Kind {
    match word {
        b"abstract" => Kind::Abstract,
        b"assert" => Kind::Assert,
        b"boolean" => Kind::Boolean,
        b"break" => Kind::Break,
        b"byte" => Kind::Byte,
        b"case" => Kind::Case,
        b"catch" => Kind::Catch,
        b"char" => Kind::Char,
        b"class" => Kind::Class,
        b"continue" => Kind::Continue,
        b"default" => Kind::Default,
        b"do" => Kind::Do,
        b"double" => Kind::Double,
        b"else" => Kind::Else,
        b"enum" => Kind::Enum,
        b"extends" => Kind::Extends,
        b"false" => Kind::False,
        b"final" => Kind::Final,
        b"finally" => Kind::Finally,
        b"float" => Kind::Float,
        b"for" => Kind::For,
        b"if" => Kind::If,
        b"implements" => Kind::Implements,
        b"import" => Kind::Import,
        b"instanceof" => Kind::Instanceof,
        b"int" => Kind::Int,
        b"interface" => Kind::Interface,
        b"long" => Kind::Long,
        b"native" => Kind::Native,
        b"new" => Kind::New,
        b"null" => Kind::Null,
        b"package" => Kind::Package,
        b"private" => Kind::Private,
        b"protected" => Kind::Protected,
        b"public" => Kind::Public,
        b"return" => Kind::Return,
        b"short" => Kind::Short,
        b"static" => Kind::Static,
        b"strictfp" => Kind::Strictfp,
        b"super" => Kind::Super,
        b"switch" => Kind::Switch,
        b"synchronized" => Kind::Synchronized,
        b"this" => Kind::This,
        b"throw" => Kind::Throw,
        b"throws" => Kind::Throws,
        b"transient" => Kind::Transient,
        b"true" => Kind::True,
        b"try" => Kind::Try,
        b"void" => Kind::Void,
        b"volatile" => Kind::Volatile,
        b"while" => Kind::While,
        _ => Kind::Ident,
    }
}
