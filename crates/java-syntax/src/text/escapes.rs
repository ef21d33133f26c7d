//! Unicode escapes (JLS 3.3), which may stand for any character anywhere.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

/// Maps offsets in decoded text back to the text as written.
#[derive(Default)]
pub(crate) struct Offsets {
    /// The end of each escape, decoded and written.
    ends: Vec<(u32, u32)>,
}

impl Offsets {
    #[inline]
    pub(crate) fn written(&self, decoded: u32) -> u32 {
        if self.ends.is_empty() { decoded } else { self.search(decoded) }
    }

    #[cold]
    fn search(&self, decoded: u32) -> u32 {
        let before = &self.ends[..self.ends.partition_point(|&(end, _)| end <= decoded)];
        before.last().map_or(decoded, |&(end, written_end)| written_end + (decoded - end))
    }
}

/// Half a surrogate pair becomes U+FFFD.
pub(crate) fn decode(written: &str) -> (Cow<'_, str>, Offsets) {
    let mut offsets = Offsets::default();
    let mut decoded = String::new();
    let mut copied = 0;
    let mut escapes = escapes(written).peekable();
    while let Some((mut range, unit)) = escapes.next() {
        let mut code = u32::from(unit);
        let is_low_half = |(next, low): &(Range<usize>, u16)| next.start == range.end && low & 0xfc00 == 0xdc00;
        if unit & 0xfc00 == 0xd800
            && let Some((next, low)) = escapes.next_if(is_low_half)
        {
            code = 0x1_0000 + ((code & 0x3ff) << 10 | u32::from(low & 0x3ff));
            range.end = next.end;
        }
        decoded.push_str(&written[copied..range.start]);
        decoded.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        copied = range.end;
        offsets.ends.push((decoded.len() as u32, copied as u32));
    }
    if copied == 0 {
        return (Cow::Borrowed(written), offsets);
    }
    decoded.push_str(&written[copied..]);
    (Cow::Owned(decoded), offsets)
}

/// Each well-formed escape, with its UTF-16 code unit.
pub(crate) fn escapes(text: &str) -> impl Iterator<Item = (Range<usize>, u16)> {
    let bytes = text.as_bytes();
    memmem::find_iter(bytes, br"\u").filter_map(move |start| {
        if bytes[..start].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            return None;
        }
        let digits = start + 1 + bytes[start + 1..].iter().take_while(|&&byte| byte == b'u').count();
        let hex = bytes.get(digits..digits + 4)?;
        let unit = hex.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)? as u16))?;
        Some((start..digits + 4, unit))
    })
}
