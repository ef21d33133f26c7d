//! Chunks of SQL: each statement with the comments before it.

use crate::chunk::{Cutter, Subject};

/// A statement is named after the word that follows one of these.
const BEFORE_NAME: [&str; 9] = ["table", "view", "index", "procedure", "function", "trigger", "into", "update", "from"];

pub(crate) fn cut<'t>(cutter: &mut Cutter<'t>, file_stem: &'t str) {
    let mut start = 0;
    while start < cutter.text.len() {
        let end = start + statement_length(&cutter.text.as_bytes()[start..]);
        let name = object_name(&cutter.text[start..end]).unwrap_or_default();
        cutter.push(start..end, Subject { symbol: None, name, context: file_stem });
        start = end;
    }
}

/// Up to the first `;` outside quotes and comments.
fn statement_length(text: &[u8]) -> usize {
    let mut at = 0;
    while at < text.len() {
        let closer: &[u8] = match &text[at..] {
            [b';', ..] => return at + 1,
            [b'-', b'-', ..] => b"\n",
            [b'/', b'*', ..] => b"*/",
            [b'\'' | b'"' | b'`', ..] => &text[at..=at],
            _ => b"",
        };
        at += 1;
        if !closer.is_empty() {
            let found = text[at..].windows(closer.len()).position(|window| window == closer);
            at = found.map_or(text.len(), |length| at + length + closer.len());
        }
    }
    text.len()
}

fn object_name(statement: &str) -> Option<&str> {
    let is_one_of = |word: &str, keywords: &[&str]| keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
    let code = statement.lines().filter(|line| !line.trim_start().starts_with("--"));
    let mut words = code.flat_map(|line| line.split([' ', '\t', '(', ';'])).filter(|word| !word.is_empty());
    words.find(|word| is_one_of(word, &BEFORE_NAME))?;
    words.find(|word| !is_one_of(word, &["if", "not", "exists"]))
}
