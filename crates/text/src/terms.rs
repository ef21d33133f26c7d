//! Text to terms: identifiers are split into words, and words are folded and stemmed.

use rustc_hash::FxHashSet;

use crate::stem::stem;

/// A longer run is data, such as a key or an encoded table, and nobody searches for it.
const MAX_TERM_BYTES: usize = 96;

/// Enough for a pasted paragraph, and a bound on the time that one search takes.
const MAX_QUERY_TERMS: usize = 64;

/// The terms of `text` as they are indexed, in order and with repeats.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    let mut analyzer = Analyzer::new(Vocabulary::Prose);
    for identifier in identifiers(text) {
        analyzer.analyze(identifier, |term| terms.push(term.to_owned()));
    }
    terms
}

/// The distinct terms to search for. They hold only letters and digits.
pub fn query_terms(text: &str) -> Vec<String> {
    let mut seen = FxHashSet::default();
    terms(text).into_iter().filter(|term| seen.insert(term.clone())).take(MAX_QUERY_TERMS).collect()
}

/// The words of `text` as it spells them, without those that say nothing in code: `parseHTTP` gives `parse` and `HTTP`.
pub fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let mut lowercase = String::new();
    let telling = identifiers(text).filter(move |identifier| {
        set_lowercase(&mut lowercase, identifier);
        !Vocabulary::Java.ignores(&lowercase)
    });
    telling.flat_map(words).filter(|word| word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Decides which whole words say nothing. Within an identifier every word counts.
#[derive(Clone, Copy)]
pub(crate) enum Vocabulary {
    Prose,
    Java,
}

impl Vocabulary {
    fn ignores(self, word: &str) -> bool {
        is_stop_word(word) || (matches!(self, Self::Java) && is_java_noise(word))
    }
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "an" | "and" | "are" | "as" | "at" | "be" | "been" | "by" | "can" | "do" | "does" | "for" | "has" | "have"
            | "how" | "if" | "in" | "is" | "it" | "its" | "may" | "of" | "on" | "or" | "that" | "the" | "then"
            | "this" | "to" | "was" | "we" | "what" | "when" | "where" | "which" | "who" | "why" | "will" | "with"
    )
}

/// The keywords and doc tags of nearly every method. Rarer ones, such as `synchronized`, are worth finding.
#[rustfmt::skip]
fn is_java_noise(word: &str) -> bool {
    matches!(
        word,
        "boolean" | "break" | "case" | "class" | "else" | "extends" | "false" | "final" | "implements" | "import"
            | "int" | "new" | "null" | "package" | "private" | "protected" | "public" | "return" | "static"
            | "super" | "throw" | "throws" | "true" | "try" | "var" | "void" | "while"
            | "@author" | "@code" | "@link" | "@linkplain" | "@override" | "@param" | "@return" | "@see" | "@since"
            | "@throws"
    )
}

/// Holds the buffers, so that analysis allocates nothing.
pub(crate) struct Analyzer {
    vocabulary: Vocabulary,
    word: String,
    whole: String,
}

impl Analyzer {
    pub(crate) fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, word: String::new(), whole: String::new() }
    }

    /// `parseHTTPHeaders` gives `pars`, `http`, `header` and `parsehttpheader`.
    pub(crate) fn analyze(&mut self, identifier: &str, mut emit: impl FnMut(&str)) {
        set_lowercase(&mut self.whole, identifier);
        if self.vocabulary.ignores(&self.whole) {
            return;
        }
        let mut count = 0;
        for word in words(identifier) {
            count += 1;
            if word.len() > 1 {
                set_lowercase(&mut self.word, word);
                stem(&mut self.word);
                emit(&self.word);
            }
        }
        if count > 1 {
            // Stemmed like a word, since a query may spell it as one.
            self.whole.retain(char::is_alphanumeric);
            stem(&mut self.whole);
            emit(&self.whole);
        }
    }
}

fn set_lowercase(buffer: &mut String, text: &str) {
    buffer.clear();
    if text.is_ascii() {
        buffer.push_str(text);
        buffer.make_ascii_lowercase();
    } else {
        buffer.extend(text.chars().flat_map(char::to_lowercase));
    }
}

/// Chinese and Japanese put no spaces between words.
fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// Runs of letters, digits and underscores, with the `@` before them if there is one. Ideographs come singly.
/// Single letters, overlong runs and hexadecimal numbers are left out.
pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = skip(text, end, |byte| !IS_WORD_BYTE[usize::from(byte)] && byte != b'@', |c| !c.is_alphanumeric());
        let first = text[start..].chars().next()?;
        end = start + first.len_utf8();
        if !is_ideographic(first) {
            end =
                skip(text, end, |byte| IS_WORD_BYTE[usize::from(byte)], |c| c.is_alphanumeric() && !is_ideographic(c));
        }
        Some(&text[start..end])
    });
    runs.filter(|run| (2..=MAX_TERM_BYTES).contains(&run.len()) && !is_table_entry(run))
}

/// Generated tables hold thousands of numbers, and of escapes that leave `u00C0` behind their backslash.
fn is_table_entry(run: &str) -> bool {
    match run.as_bytes() {
        [b'0', b'x' | b'X', ..] => true,
        [b'u', digits @ ..] => digits.len() == 4 && digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

const IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The first offset from `at` whose character fails its test. ASCII, which is nearly all, needs no decoding.
fn skip(text: &str, mut at: usize, ascii: impl Fn(u8) -> bool, other: impl Fn(char) -> bool) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(&byte) if byte.is_ascii() && ascii(byte) => at += 1,
            Some(byte) if !byte.is_ascii() => match text[at..].chars().next().filter(|&c| other(c)) {
                Some(c) => at += c.len_utf8(),
                None => return at,
            },
            _ => return at,
        }
    }
}

/// Splits at underscores, between digits and letters, before a capital, and before the last capital of an acronym.
fn words(mut identifier: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        identifier = identifier.trim_start_matches(['_', '@']);
        let (word, rest) = identifier.split_at(first_word_length(identifier)?);
        identifier = rest;
        Some(word)
    })
}

fn first_word_length(identifier: &str) -> Option<usize> {
    let mut chars = identifier.char_indices();
    let (_, mut previous) = chars.next()?;
    for (at, c) in chars {
        let starts_word = c.is_uppercase() && (!previous.is_uppercase() || is_capitalized(&identifier[at..]));
        if c == '_' || starts_word || c.is_ascii_digit() != previous.is_ascii_digit() {
            return Some(at);
        }
        previous = c;
    }
    Some(identifier.len())
}

/// A lone `s` is the plural of the acronym before it, as in `URLs`.
fn is_capitalized(text: &str) -> bool {
    let mut rest = text.chars().skip(1).take_while(|c| c.is_lowercase());
    rest.next().is_some_and(|second| second != 's' || rest.next().is_some())
}
