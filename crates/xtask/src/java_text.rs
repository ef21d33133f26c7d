//! Skips the comments and literals of Java source.

/// What a comment or a literal starts with.
pub(crate) const OPENERS: [char; 3] = ['/', '"', '\''];

/// The length of the comment, literal or lone slash that `rest` starts with, and whether it is a comment.
pub(crate) fn opaque(rest: &str) -> (usize, bool) {
    match rest.as_bytes() {
        [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), true),
        [b'/', b'*', ..] => (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), true),
        [b'/', ..] => (1, false),
        _ => (literal_length(rest), false),
    }
}

fn literal_length(text: &str) -> usize {
    let quote = if text.starts_with(r#"""""#) { &text[..3] } else { &text[..1] };
    let mut at = quote.len();
    while at < text.len() && !text.as_bytes()[at..].starts_with(quote.as_bytes()) {
        at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(text.len())
}
