//! One quick pass over a file, which finds its braces and the text that can't be split into tokens.

use std::borrow::Cow;

use memchr::memmem;

use super::{Gap, extent};

const CONFLICT: &str = "merge conflict";
const COMMENT: &str = "unterminated comment";

#[derive(Default)]
pub(super) struct Survey {
    /// The offsets of the braces outside comments, literals and damage.
    pub braces: Vec<u32>,
    /// In order, not overlapping.
    pub damage: Vec<Gap>,
}

pub(super) fn survey(text: &str) -> Survey {
    let bytes = text.as_bytes();
    let may_conflict = memmem::find_iter(bytes, "=======").any(|at| at > 0 && bytes[at - 1] == b'\n');
    let mut survey = Survey::default();
    // Once a search for a closer has reached the end of the file, no other is made: that would be quadratic.
    let (mut comments_close, mut text_blocks_close, mut conflicts_close) = (true, true, true);
    let mut at = 0;
    if may_conflict {
        at = survey.conflict(bytes, at, &mut conflicts_close);
    }
    while let Some(start) = next_stop(bytes, at, may_conflict) {
        at = match bytes[start..] {
            [b'{' | b'}', ..] => {
                survey.braces.push(start as u32);
                start + 1
            }
            [b'/', b'/', ..] => extent::line(bytes, start),
            [b'/', b'*', ..] => search(&mut comments_close, || extent::block_comment(bytes, start))
                .unwrap_or_else(|| survey.damaged(start, starred_lines(bytes, start), COMMENT)),
            [b'"', b'"', b'"', ..] => search(&mut text_blocks_close, || extent::text_block(bytes, start))
                .unwrap_or_else(|| survey.damaged(start, extent::line(bytes, start), "unterminated text block")),
            [quote @ (b'"' | b'\''), ..] => extent::quoted(bytes, start).unwrap_or_else(|| {
                let reason = if quote == b'"' { "unterminated string" } else { "unterminated character literal" };
                survey.damaged(start, extent::line(bytes, start), reason)
            }),
            [b'\n', ..] => survey.conflict(bytes, start + 1, &mut conflicts_close),
            _ => start + 1,
        };
    }
    survey
}

fn search(may_succeed: &mut bool, find: impl FnOnce() -> Option<usize>) -> Option<usize> {
    let found = may_succeed.then(find).flatten();
    *may_succeed = found.is_some();
    found
}

/// The next brace, quote or slash, or line feed if asked.
#[expect(clippy::needless_bitwise_bool, reason = "without branches, it compiles to vector instructions")]
fn next_stop(bytes: &[u8], mut at: usize, at_lines: bool) -> Option<usize> {
    let extra = if at_lines { b'\n' } else { b'/' };
    let is_stop = |b: u8| (b == b'{') | (b == b'}') | (b == b'"') | (b == b'\'') | (b == b'/') | (b == extra);
    while let Some(chunk) = bytes[at..].first_chunk::<16>() {
        let mut marks = *chunk;
        for mark in &mut marks {
            *mark = if is_stop(*mark) { 0xff } else { 0 };
        }
        let stops = u128::from_le_bytes(marks);
        if stops != 0 {
            return Some(at + stops.trailing_zeros() as usize / 8);
        }
        at += 16;
    }
    bytes[at..].iter().position(|&byte| is_stop(byte)).map(|length| at + length)
}

/// What was probably meant as the comment: its first line, and those that follow with a `*` in front.
fn starred_lines(bytes: &[u8], start: usize) -> usize {
    let mut end = extent::line(bytes, start);
    while let rest @ [b'*', ..] = bytes[end..].trim_ascii_start() {
        end = extent::line(bytes, bytes.len() - rest.len());
    }
    end
}

impl Survey {
    fn damaged(&mut self, start: usize, end: usize, reason: &'static str) -> usize {
        self.damage.push(Gap { range: start as u32..end as u32, reason });
        end
    }

    /// Passes over a conflict marker, if the line has one. Only the first side of a conflict is read, since the
    /// two together seldom parse and often declare a member twice.
    fn conflict(&mut self, bytes: &[u8], line: usize, conflicts_close: &mut bool) -> usize {
        let last_line = match bytes[line..].first_chunk() {
            Some(b"<<<<<<<" | b">>>>>>>") => line,
            Some(b"|||||||" | b"=======") => {
                search(conflicts_close, || memmem::find(&bytes[line..], b"\n>>>>>>>")).map_or(line, |at| line + at + 1)
            }
            _ => return line,
        };
        self.damaged(line, extent::line(bytes, last_line), CONFLICT)
    }

    /// Overwrites the damage with spaces. A literal leaves one junk character, to hold its place as an operand.
    pub(super) fn blank_damage<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        if self.damage.is_empty() {
            return text;
        }
        let mut blanked = String::with_capacity(text.len());
        for Gap { range, reason } in &self.damage {
            blanked.push_str(&text[blanked.len()..range.start as usize]);
            if ![CONFLICT, COMMENT].contains(reason) {
                blanked.push('#');
            }
            blanked.extend(std::iter::repeat_n(' ', range.end as usize - blanked.len()));
        }
        blanked.push_str(&text[blanked.len()..]);
        Cow::Owned(blanked)
    }
}
