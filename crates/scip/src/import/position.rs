//! From SCIP's lines and columns to offsets.

use std::ops::Range;

use scip::types::occurrence::{Typed_enclosing_range, Typed_range};
use scip::types::{MultiLineRange, Occurrence, PositionEncoding, SingleLineRange};

/// The first line and column, and the last line and the column after the end.
pub(super) type Corners = [i32; 4];

pub(super) fn range(occurrence: &Occurrence) -> Option<Corners> {
    match &occurrence.typed_range {
        Some(Typed_range::SingleLineRange(range)) => Some(single(range)),
        Some(Typed_range::MultiLineRange(range)) => Some(multiple(range)),
        _ => packed(&occurrence.range),
    }
}

pub(super) fn enclosing_range(occurrence: &Occurrence) -> Option<Corners> {
    match &occurrence.typed_enclosing_range {
        Some(Typed_enclosing_range::SingleLineEnclosingRange(range)) => Some(single(range)),
        Some(Typed_enclosing_range::MultiLineEnclosingRange(range)) => Some(multiple(range)),
        _ => packed(&occurrence.enclosing_range),
    }
}

fn single(range: &SingleLineRange) -> Corners {
    [range.line, range.start_character, range.line, range.end_character]
}

fn multiple(range: &MultiLineRange) -> Corners {
    [range.start_line, range.start_character, range.end_line, range.end_character]
}

fn packed(range: &[i32]) -> Option<Corners> {
    match *range {
        [line, start, end] => Some([line, start, line, end]),
        [line, start, end_line, end] => Some([line, start, end_line, end]),
        _ => None,
    }
}

/// A text, with columns counted in one encoding.
pub(super) struct Grid<'a> {
    /// The offset of each line, its text, and whether that is ASCII.
    lines: Vec<(usize, &'a str, bool)>,
    encoding: PositionEncoding,
}

impl<'a> Grid<'a> {
    pub(super) fn new(text: &'a str, encoding: PositionEncoding) -> Self {
        let place = |next: &mut usize, line: &'a str| {
            let start = std::mem::replace(next, *next + line.len() + 1);
            Some((start, line, line.is_ascii()))
        };
        Self { lines: text.split('\n').scan(0, place).collect(), encoding }
    }

    /// Absent if the text has no such range.
    pub(super) fn bytes(&self, [line, start, end_line, end]: Corners) -> Option<Range<usize>> {
        Some(self.offset(line, start)?..self.offset(end_line, end)?).filter(|range| range.start <= range.end)
    }

    fn offset(&self, line: i32, column: i32) -> Option<usize> {
        let (&(start, text, is_ascii), column) =
            (self.lines.get(usize::try_from(line).ok()?)?, usize::try_from(column).ok()?);
        if is_ascii || self.encoding == PositionEncoding::UTF8CodeUnitOffsetFromLineStart {
            return text.is_char_boundary(column).then_some(start + column);
        }
        let is_utf16 = self.encoding == PositionEncoding::UTF16CodeUnitOffsetFromLineStart;
        let mut units = 0;
        for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
            if units >= column {
                return (units == column).then_some(start + at);
            }
            units += if is_utf16 { character.len_utf16() } else { 1 };
        }
        None
    }
}
