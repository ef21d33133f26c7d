//! What SCIP leaves out, read off the text around a name by the habits that most languages share.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// How far a bracket's partner is looked for, and the start or end of a line.
const REACH: usize = 4096;

pub(super) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

/// The part of its line before an offset.
pub(super) fn line_before(text: &str, offset: usize) -> &str {
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
    near.rsplit('\n').next().unwrap_or(near)
}

/// The part of its line from an offset on.
pub(super) fn line_after(text: &str, offset: usize) -> &str {
    let near = &text[offset..text.floor_char_boundary(offset + REACH)];
    near.split('\n').next().unwrap_or(near)
}

/// The statements that import or re-export names.
pub(super) struct Imports<'a> {
    ranges: Vec<Range<usize>>,
    aliases: FxHashSet<&'a str>,
}

impl<'a> Imports<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        const STARTS: [&str; 9] = [
            "import ",
            "use ",
            "pub use ",
            "pub(crate) use ",
            "pub(super) use ",
            "export {",
            "export type {",
            "export *",
            "#include",
        ];
        let (mut ranges, mut offset, mut open) = (Vec::<Range<usize>>::new(), 0, 0);
        for line in text.split_inclusive('\n') {
            let code = line.trim_start();
            let is_using = code.starts_with("using ") && !code.contains('(');
            let is_from = code.starts_with("from ") && code.contains(" import");
            if code.is_empty() {
                // Prose that starts like an import may leave a bracket open.
                open = 0;
            } else if open > 0 || is_using || is_from || STARTS.iter().any(|start| code.starts_with(start)) {
                let length = code.find(';').map_or(line.len(), |end| line.len() - code.len() + end);
                let statement = &line[..length];
                open = (open + statement.matches(['{', '(']).count())
                    .saturating_sub(statement.matches(['}', ')']).count());
                ranges.push(offset..offset + length);
            }
            offset += line.len();
        }
        let statements = ranges.iter().map(|range| &text[range.clone()]);
        let aliases = statements.flat_map(|it| it.split(" as ").skip(1)).filter_map(|rest| words(rest).next());
        Self { aliases: aliases.collect(), ranges }
    }

    pub(super) fn contains(&self, offset: usize) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.end <= offset)).is_some_and(|it| it.start <= offset)
    }

    pub(super) fn renames_to(&self, alias: &str) -> bool {
        self.aliases.contains(alias)
    }
}

/// The text from the `(` on, if a list of arguments or parameters follows the name that ends at `offset`.
/// Type arguments may come between, in `<>`, or where the name cannot be an array's, in `[]`.
pub(super) fn parentheses(text: &str, offset: usize, is_callable: bool) -> Option<&str> {
    let mut rest = &text[offset..];
    for mark in ["?.", "!", "::"] {
        rest = rest.strip_prefix(mark).unwrap_or(rest);
    }
    if rest.starts_with('<') || (is_callable && rest.starts_with('[')) {
        rest = &rest[type_arguments_length(rest)?..];
    }
    Some(rest.trim_start_matches([' ', '\t'])).filter(|rest| rest.starts_with('('))
}

fn type_arguments_length(text: &str) -> Option<usize> {
    let (bytes, mut depth) = (text.as_bytes(), 0_usize);
    for (at, byte) in bytes.iter().enumerate().take(REACH) {
        match (byte, at.checked_sub(1).map(|before| bytes[before])) {
            (b'>', Some(b'=' | b'-')) => {}
            (b'&', Some(b'&')) | (b'|', Some(b'|')) => return None,
            (b'<' | b'[' | b'(' | b'{', _) => depth += 1,
            (b'>' | b']' | b')' | b'}', _) if depth == 1 => return matches!(byte, b'>' | b']').then_some(at + 1),
            (b'>' | b']' | b')' | b'}', _) => depth = depth.checked_sub(1)?,
            (b';', _) if depth == 1 => return None,
            _ => {}
        }
    }
    None
}

/// The length of the list in parentheses that `text` starts with, and the number of its items.
pub(super) fn list(text: &str, is_of_parameters: bool) -> Option<(usize, u16)> {
    let (bytes, mut depth, mut count, mut is_in_item) = (text.as_bytes(), 0_usize, 0, false);
    let mut at = 0;
    while at < bytes.len().min(REACH) {
        let (byte, is_arrow) = (bytes[at], at > 0 && matches!(bytes[at - 1], b'=' | b'-'));
        if depth == 1 && !is_in_item && !byte.is_ascii_whitespace() && byte != b')' {
            (count, is_in_item) = (count + 1, true);
        }
        match byte {
            b'"' | b'\'' | b'`' => at += string_length(&bytes[at..]).unwrap_or(1) - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b'<' if is_of_parameters => depth += 1,
            b'>' if is_of_parameters && !is_arrow && depth > 1 => depth -= 1,
            b')' | b']' | b'}' if depth <= 1 => return Some((at + 1, count)),
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 1 => is_in_item = false,
            _ => {}
        }
        at += 1;
    }
    None
}

/// Absent where the line has no closing quote, as with Rust's lifetimes.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes.iter().enumerate().take(REACH).skip(1).take_while(|(_, byte)| **byte != b'\n');
    while let Some((at, &byte)) = rest.next() {
        if byte == bytes[0] {
            return Some(at + 1);
        } else if byte == b'\\' {
            rest.next();
        }
    }
    None
}

/// Whether the name that ends at `offset` is given a value.
pub(super) fn is_assigned(text: &str, offset: usize) -> bool {
    let rest = text[offset..].trim_start_matches(' ');
    let assignment = rest.trim_start_matches(['+', '-', '*', '/', '%', '|', '&', '^', '?']).strip_prefix('=');
    assignment.is_some_and(|value| !value.starts_with(['=', '>'])) || rest.starts_with("++") || rest.starts_with("--")
}

/// The declaration whose name is at `offset`, by indentation: its line, the deeper ones, and the one that closes them.
pub(super) fn declaration(text: &str, offset: usize) -> Range<usize> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let before = line_before(text, offset);
    let (own, mut next) = (indent(before), offset + line_after(text, offset).len());
    let mut range = offset - before.len() + own..next;
    for line in text[next..].split('\n').skip(1) {
        next += 1 + line.len();
        let code = line.trim();
        let is_closing = code.starts_with(['}', ']']) || code == "end";
        let goes_on = code.starts_with(['{', ')']) || code == "where";
        if code.is_empty() {
            continue;
        }
        if indent(line) < own || (indent(line) == own && !is_closing && !goes_on) {
            break;
        }
        range.end = next;
        if indent(line) == own && is_closing && !code.ends_with('{') {
            break;
        }
    }
    range
}

/// The names that are followed by `(`, outside what looks like a comment or a string.
pub(super) fn called_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('(').filter_map(|(end, _)| {
        let line = line_before(text, end);
        let before = line.trim_end_matches(is_word);
        let is_prose = before.contains("//")
            || ["# ", "* ", "/*"].iter().any(|start| before.trim_start().starts_with(start))
            || before.matches('"').count() % 2 == 1;
        (before.len() < line.len() && !is_prose).then(|| end - (line.len() - before.len())..end)
    })
}
