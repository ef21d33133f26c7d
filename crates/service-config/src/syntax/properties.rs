//! Reads the format of `java.util.Properties`, with Spring's `#---` between documents.

use super::{Document, Source};
use crate::gaps::Gaps;

const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

pub(super) fn parse(text: &str, source: &Source, gaps: &mut Gaps) -> Vec<Document> {
    let mut documents = Vec::new();
    let mut document = Vec::new();
    let mut lines = text.lines().zip(1..);
    while let Some((written, line)) = lines.next() {
        if matches!(written.trim_end(), "#---" | "!---") {
            documents.push(std::mem::take(&mut document));
        }
        let mut logical = written.trim_start_matches(BLANKS).to_owned();
        if logical.is_empty() || logical.starts_with(['#', '!']) {
            continue;
        }
        let mut end_line = line;
        while (logical.len() - logical.trim_end_matches('\\').len()) % 2 == 1 {
            logical.pop();
            let Some((next, number)) = lines.next() else { break };
            logical.push_str(next.trim_start_matches(BLANKS));
            end_line = number;
        }
        let (key, value) = split(&logical);
        let Some((key, value)) = unescape(key).zip(unescape(value)) else {
            gaps.add(&source.file, line, r"`\u` lacks its four hex digits; write a backslash as `\\`");
            continue;
        };
        // Java keeps blanks after a value, but nobody means them in a name or an address.
        document.push(source.entry(key, Some(value.trim_end()), line, end_line));
    }
    documents.push(document);
    documents
}

fn split(line: &str) -> (&str, &str) {
    let mut is_escaped = false;
    let end = line.find(|c| {
        let is_end = !is_escaped && (c == '=' || c == ':' || BLANKS.contains(&c));
        is_escaped = !is_escaped && c == '\\';
        is_end
    });
    let (key, rest) = line.split_at(end.unwrap_or(line.len()));
    let rest = rest.trim_start_matches(BLANKS);
    (key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANKS))
}

/// `None` where Java would refuse the text.
fn unescape(text: &str) -> Option<String> {
    // A pair of `\u` escapes may stand for one character.
    let mut units = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(written) = chars.next() {
        let meant = match (written == '\\').then(|| chars.next()).flatten() {
            None => written,
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\x0c',
            Some('u') => {
                units.push(u16::from_str_radix(chars.as_str().get(..4)?, 16).ok()?);
                chars.nth(3);
                continue;
            }
            Some(other) => other,
        };
        units.extend_from_slice(meant.encode_utf16(&mut [0; 2]));
    }
    Some(String::from_utf16_lossy(&units))
}
