//! Text to tokens. A string is a run of tokens between quotes, in which `${` and `}` are a pair of braces.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    /// A name in backticks, without them.
    Quoted,
    Number,
    Char,
    OpenQuote,
    Text,
    /// Text in which a backslash is only a backslash.
    RawText,
    CloseQuote,
    Symbol,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) starts_line: bool,
    /// It starts a line, and not within parentheses or brackets, where lines mean nothing.
    pub(crate) is_cut_off: bool,
    /// For an opening bracket, the index of its partner.
    pub(crate) closer: Option<u32>,
}

/// The longest first. `>` and `!` join nothing but a following `=`, and `>=` is left to the parser.
const SYMBOLS: [&str; 20] = [
    "===", "!==", "..<", "==", "!=", "<=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "->", "::", "..",
    "?.", "?:",
];

#[derive(Clone, Copy)]
enum Open {
    Bracket(u8, usize),
    String { is_raw: bool, dollars: usize },
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
    open: Vec<Open>,
    tokens: Vec<Token<'a>>,
}

/// The last token is `End`.
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let at = if text.starts_with("#!") { line_length(text) } else { 0 };
    let mut lexer = Lexer { text, at, starts_line: true, open: Vec::new(), tokens: Vec::new() };
    while lexer.at < text.len() {
        match lexer.open.last() {
            Some(&Open::String { is_raw, dollars }) => lexer.string_part(is_raw, dollars),
            _ => lexer.code(),
        }
    }
    lexer.push(Kind::End, 0);
    lexer.tokens
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_word_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Lexer<'_> {
    fn push(&mut self, kind: Kind, length: usize) {
        let (start, end) = (self.at, self.at + length);
        let text = &self.text[start..end];
        let starts_line = std::mem::take(&mut self.starts_line);
        self.tokens.push(Token {
            kind,
            text: if kind == Kind::Quoted { text.trim_matches('`') } else { text },
            start: start as u32,
            end: end as u32,
            starts_line,
            is_cut_off: starts_line && !matches!(self.open.last(), Some(Open::Bracket(b'(' | b'[', _))),
            closer: None,
        });
        self.at = end;
    }

    fn code(&mut self) {
        let rest = &self.text[self.at..];
        let Some(first) = rest.chars().next() else { return };
        let dollars = run_length(rest, |c| c == '$');
        match first {
            _ if first.is_whitespace() || first == '\u{feff}' => {
                self.starts_line |= first == '\n';
                self.at += first.len_utf8();
            }
            '/' if rest.starts_with("//") => self.at += line_length(rest),
            '/' if rest.starts_with("/*") => match comment_length(rest.as_bytes()) {
                Some(length) => self.at += length,
                None => self.push(Kind::Symbol, rest.len()),
            },
            _ if rest[dollars..].starts_with('"') => {
                let is_raw = rest[dollars..].starts_with("\"\"\"");
                self.push(Kind::OpenQuote, dollars + if is_raw { 3 } else { 1 });
                self.open.push(Open::String { is_raw, dollars: dollars.max(1) });
            }
            _ if is_word_start(first) || first == '$' => {
                self.push(Kind::Word, run_length(rest, |c| is_word_part(c) || c == '$'));
            }
            '`' | '\'' => match quoted_length(rest.as_bytes()) {
                Some(length) => self.push(if first == '`' { Kind::Quoted } else { Kind::Char }, length),
                None => self.push(Kind::Symbol, 1),
            },
            _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                self.push(Kind::Number, number_length(rest.as_bytes()));
            }
            '(' | '[' | '{' => self.opening(first as u8, 1),
            ')' => self.closing(b'('),
            ']' => self.closing(b'['),
            '}' => self.closing(b'{'),
            _ => {
                let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol) && !rest.starts_with("?::"));
                self.push(Kind::Symbol, symbol.map_or(first.len_utf8(), |symbol| symbol.len()));
            }
        }
    }

    fn opening(&mut self, bracket: u8, length: usize) {
        self.push(Kind::Symbol, length);
        self.open.push(Open::Bracket(bracket, self.tokens.len() - 1));
    }

    /// A brace also ends the parentheses that were left open inside it.
    fn closing(&mut self, opener: u8) {
        while opener == b'{' && matches!(self.open.last(), Some(Open::Bracket(b'(' | b'[', _))) {
            self.open.pop();
        }
        if let Some(&Open::Bracket(bracket, at)) = self.open.last()
            && bracket == opener
        {
            self.tokens[at].closer = Some(self.tokens.len() as u32);
            self.open.pop();
        }
        self.push(Kind::Symbol, 1);
    }

    fn string_part(&mut self, is_raw: bool, dollars: usize) {
        let rest = &self.text[self.at..];
        let bytes = rest.as_bytes();
        let kind = if is_raw { Kind::RawText } else { Kind::Text };
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let run = || bytes[at..].iter().take_while(|other| **other == byte).count();
            match byte {
                b'\\' if !is_raw && bytes.get(at + 1).is_some_and(|next| b"\\\"$".contains(next)) => at += 2,
                b'\n' if !is_raw => {
                    self.push(kind, at);
                    self.open.pop();
                    return;
                }
                b'"' if !is_raw || run() >= 3 => {
                    self.push(kind, at + if is_raw { run() - 3 } else { 0 });
                    self.push(Kind::CloseQuote, if is_raw { 3 } else { 1 });
                    self.open.pop();
                    return;
                }
                b'$' => {
                    let (count, after) = (run(), &rest[at + run()..]);
                    if count >= dollars && after.starts_with(|c| c == '{' || is_word_start(c)) {
                        self.push(kind, at + count - dollars);
                        self.at += dollars;
                        return if after.starts_with('{') {
                            self.opening(b'{', 1);
                        } else {
                            self.push(Kind::Word, run_length(after, is_word_part));
                        };
                    }
                    at += count;
                }
                _ => at += 1,
            }
        }
        self.push(kind, rest.len());
    }
}

/// Comments nest. Absent for one that never ends.
fn comment_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.get(at..at + 2)? {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// Of a character or a name in backticks, which ends on its line.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let skipped = if text.starts_with(b"'\\") { 3 } else { 2 };
    let end = text.iter().enumerate().position(|(at, byte)| *byte == b'\n' || at >= skipped && *byte == text[0])?;
    (text[end] != b'\n').then_some(end + 1)
}

fn number_length(text: &[u8]) -> usize {
    let is_hex = text.starts_with(b"0x") || text.starts_with(b"0X");
    let belongs = |at: usize| match text[at] {
        b'.' => text.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => !is_hex && matches!(text[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..text.len()).find(|at| !belongs(*at)).unwrap_or(text.len())
}
