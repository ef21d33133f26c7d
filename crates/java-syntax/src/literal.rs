//! The values of literals (JLS 3.10). Each function takes a literal's source text, quotes and suffix included.

use crate::text::escapes;

/// The value of a string literal or a text block. Half a surrogate pair becomes U+FFFD.
pub fn string(raw: &str) -> String {
    let (text, _) = escapes::decode(raw);
    if let Some(block) = text.strip_prefix(r#"""""#) {
        return unescape(&strip_indentation(block.strip_suffix(r#"""""#).unwrap_or(block)));
    }
    let content = text.strip_prefix('"').unwrap_or(&text);
    unescape(content.strip_suffix('"').unwrap_or(content))
}

/// The UTF-16 code unit of a character literal, if it holds exactly one.
pub fn char(raw: &str) -> Option<u16> {
    let (text, _) = escapes::decode(raw);
    let content = unescape(text.strip_prefix('\'')?.strip_suffix('\'')?);
    let mut units = content.encode_utf16();
    let unit = units.next().filter(|_| units.next().is_none())?;
    // Decoded text can't hold half a surrogate pair, but a `char` can.
    let surrogate = escapes::escapes(raw).map(|(_, unit)| unit).find(|unit| (0xd800..0xe000).contains(unit));
    Some(surrogate.unwrap_or(unit))
}

/// The value of an `int` or `long` literal, if it fits its type: `0xFFFFFFFF` is -1. The decimal literals that are
/// legal only after a minus, 2147483648 and 9223372036854775808L, give the right value under wrapping negation.
pub fn integer(raw: &str) -> Option<i64> {
    let text = escapes::decode(raw).0.replace('_', "").to_ascii_lowercase();
    let (number, is_long) = text.strip_suffix('l').map_or((&*text, false), |number| (number, true));
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x', ..] => (&number[2..], 16),
        [b'0', b'b', ..] => (&number[2..], 2),
        [b'0', _, ..] => (&number[1..], 8),
        _ => (number, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    match (radix, is_long) {
        (10, false) => (value <= 1 << 31).then_some(value.cast_signed()),
        (10, true) => (value <= 1 << 63).then_some(value.cast_signed()),
        (_, false) => u32::try_from(value).ok().map(|bits| bits.cast_signed().into()),
        (_, true) => Some(value.cast_signed()),
    }
}

/// Drops the opening line, the indentation that all lines share, and trailing white space (3.10.6).
fn strip_indentation(block: &str) -> String {
    let is_blank = |c: char| c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}');
    let block = block.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    // The closing delimiter's line counts even when it is blank.
    let significant = lines.iter().filter(|line| !line.chars().all(is_blank)).chain(lines.last());
    let shared = significant.map(|line| line.chars().take_while(|&c| is_blank(c)).count()).min().unwrap_or(0);
    let stripped = lines.iter().map(|line| line.trim_end_matches(is_blank).chars().skip(shared).collect::<String>());
    stripped.collect::<Vec<_>>().join("\n")
}

/// Interprets escape sequences (3.10.7). An unknown one stands for its second character.
fn unescape(content: &str) -> String {
    let mut value = String::with_capacity(content.len());
    let mut chars = content.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            value.push(c);
            continue;
        }
        value.push(match chars.next() {
            None | Some('\n') => continue,
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('s') => ' ',
            Some('t') => '\t',
            Some(first @ '0'..='7') => {
                let more = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(8)));
                let digits = [first].into_iter().chain(more.take(if first <= '3' { 2 } else { 1 }));
                digits.fold(0, |code, digit| code * 8 + (digit as u8 - b'0')).into()
            }
            Some(other) => other,
        });
    }
    value
}
