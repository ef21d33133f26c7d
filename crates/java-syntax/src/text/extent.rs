//! Where a comment or a literal ends, given where it starts. `None` means that it is unterminated.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr2, memrchr2};

pub(crate) const TEXT_BLOCK: &[u8] = br#"""""#;

/// The end of the line, before its terminator.
#[inline]
pub(crate) fn line(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

#[inline]
pub(crate) fn block_comment(bytes: &[u8], start: usize) -> Option<usize> {
    static CLOSER: LazyLock<Finder> = LazyLock::new(|| Finder::new("*/"));
    CLOSER.find(&bytes[start + 2..]).map(|length| start + length + 4)
}

/// A string or character literal, which must end on its line.
#[inline]
pub(crate) fn quoted(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let mut at = start + 1;
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' if !matches!(bytes.get(at + 1), Some(b'\n' | b'\r')) => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

pub(crate) fn text_block(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + TEXT_BLOCK.len();
    loop {
        at += memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at..].starts_with(TEXT_BLOCK) {
            return Some(at + TEXT_BLOCK.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
}

/// The width of the white space that begins the line of `at`. Of a very long line, only the end is looked at.
pub(crate) fn indentation(bytes: &[u8], at: usize) -> u32 {
    const TAB: u32 = 4;
    const LONG_LINE: usize = 1_000;
    let before = &bytes[at.saturating_sub(LONG_LINE)..at];
    let line = &before[memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)..];
    let blanks = line.iter().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.fold(0, |width, &byte| if byte == b'\t' { (width / TAB + 1) * TAB } else { width + 1 })
}

pub(crate) fn has_line_break(bytes: &[u8], from: u32, to: u32) -> bool {
    bytes.get(from as usize..to as usize).is_some_and(|between| between.iter().any(|b| matches!(b, b'\n' | b'\r')))
}
