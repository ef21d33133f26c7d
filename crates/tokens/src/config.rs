//! Reads YAML and properties a line at a time, so that a template or a broken file is read like any other.

use std::ops::Range;

use seamline_model::Language;

use crate::{Token, TokenKind};

/// A whole key is cut to its last bytes, or deep nesting would take quadratic room.
const LONGEST_KEY: usize = 300;
const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// A line that is not blank. A part that it lacks is an empty range.
#[derive(Clone, Default)]
pub(crate) struct Line {
    /// All but the indentation.
    pub(crate) whole: Range<usize>,
    pub(crate) name: Range<usize>,
    /// Without its anchor and tag.
    pub(crate) value: Range<usize>,
    pub(crate) anchor: Range<usize>,
    pub(crate) comment: Range<usize>,
    /// The names of the lines around it and its own, joined by dots.
    pub(crate) key: String,
    pub(crate) column: usize,
    pub(crate) starts_item: bool,
    /// The line whose value this one goes on with.
    pub(crate) continues: Option<usize>,
}

/// Absent for source code.
pub(crate) fn lines(language: Language, text: &str) -> Option<Vec<Line>> {
    match language {
        Language::Yaml => Some(yaml(text)),
        Language::Properties | Language::Settings => Some(properties(text)),
        _ => None,
    }
}

pub(crate) fn tokens(lines: &[Line], text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for line in lines {
        let mut push = |kind, range: &Range<usize>, content| {
            let key = (kind != TokenKind::Comment && !line.key.is_empty()).then(|| line.key.clone());
            tokens.extend((!range.is_empty()).then(|| Token { kind, range: range.clone(), content, key }));
        };
        if line.continues.is_some() {
            push(TokenKind::ConfigValue, &line.whole, line.whole.clone());
            continue;
        }
        push(TokenKind::Identifier, &line.name, unquoted(text, &line.name));
        push(TokenKind::Identifier, &line.anchor, line.anchor.clone());
        push(TokenKind::ConfigValue, &line.value, unquoted(text, &line.value));
        push(TokenKind::Comment, &line.comment, line.comment.start + 1..line.comment.end);
    }
    tokens
}

pub(crate) fn unquoted(text: &str, range: &Range<usize>) -> Range<usize> {
    match text.as_bytes()[range.clone()] {
        [first @ (b'"' | b'\''), .., last] if first == last => range.start + 1..range.end - 1,
        _ => range.clone(),
    }
}

/// Where each line starts, and its range without the blanks around it.
fn trimmed_lines(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    text.split('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        let indented = start + line.len() - line.trim_start().len();
        Some((start, indented..indented + line.trim().len()))
    })
}

fn properties(text: &str) -> Vec<Line> {
    let (mut lines, mut open) = (Vec::<Line>::new(), None);
    for (_, whole) in trimmed_lines(text) {
        let (spelled, continues) = (&text[whole.clone()], open.take());
        let mut line = Line { whole: whole.clone(), continues, ..Line::default() };
        match continues {
            _ if spelled.is_empty() => continue,
            Some(first) => (line.value, line.key) = (whole, lines[first].key.clone()),
            None if spelled.starts_with(['#', '!']) => line.comment = whole,
            None => {
                let mut is_escaped = false;
                let length = spelled.find(|c| {
                    let is_end = !is_escaped && (c == '=' || c == ':' || BLANKS.contains(&c));
                    is_escaped = !is_escaped && c == '\\';
                    is_end
                });
                let (name, rest) = spelled.split_at(length.unwrap_or(spelled.len()));
                let rest = rest.trim_start();
                let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start();
                (line.name, line.value) = (whole.start..whole.start + name.len(), whole.end - value.len()..whole.end);
                line.key = joined("", name);
            }
        }
        if line.comment.is_empty() && (spelled.len() - spelled.trim_end_matches('\\').len()) % 2 == 1 {
            open = continues.or(Some(lines.len()));
        }
        lines.push(line);
    }
    lines
}

fn yaml(text: &str) -> Vec<Line> {
    let (mut lines, mut open) = (Vec::<Line>::new(), Vec::<usize>::new());
    for (start, whole) in trimmed_lines(text).filter(|(_, whole)| !whole.is_empty()) {
        let mut line = yaml_line(text, start, whole);
        let depth = open.partition_point(|&at| lines[at].column < line.column);
        let parent = open[..depth].last().map(|&at| (at, &lines[at]));
        let is_comment = line.comment == line.whole;
        line.key = joined(parent.map_or("", |(_, it)| &it.key), &text[unquoted(text, &line.name)]);
        line.continues = parent.and_then(|(at, parent)| match &text[parent.value.clone()] {
            "" => parent.continues,
            value if is_comment && !value.starts_with(['|', '>', '"', '\'']) => parent.continues,
            _ => Some(at),
        });
        if !is_comment {
            open.truncate(depth);
            open.extend((!line.name.is_empty()).then_some(lines.len()));
        }
        lines.push(line);
    }
    lines
}

fn yaml_line(text: &str, start: usize, whole: Range<usize>) -> Line {
    let mut rest = &text[whole.clone()];
    let head = |rest: &str, length: usize| whole.end - rest.len()..whole.end - rest.len() + length;
    while let Some(item) = rest.strip_prefix('-').filter(|it| it.is_empty() || it.starts_with(BLANKS)) {
        rest = item.trim_start();
    }
    let content = head(rest, 0).start;
    let mut line =
        Line { whole: whole.clone(), column: content - start, starts_item: content > whole.start, ..Line::default() };
    if let Some(length) = name_length(rest) {
        line.name = head(rest, rest[..length].trim_end().len());
        rest = rest[length + 1..].trim_start();
    }
    while rest.starts_with(['&', '!']) {
        let length = rest.find(BLANKS).unwrap_or(rest.len());
        // Alone, it may as well be a value that should have been quoted: `password: !x7`.
        if length == rest.len() && rest.starts_with('!') {
            break;
        }
        if let Some(anchor) = rest.strip_prefix('&') {
            line.anchor = head(anchor, length - 1);
        }
        rest = rest[length..].trim_start();
    }
    let length = comment_start(rest);
    line.value = head(rest, rest[..length].trim_end().len());
    line.comment = head(&rest[length..], rest.len() - length);
    line
}

/// Up to the colon.
fn name_length(text: &str) -> Option<usize> {
    let code = Some(&text[..comment_start(text)]).filter(|code| !code.starts_with(['{', '[']))?;
    let quoted = quoted_length(code);
    let mut colons = code[quoted..].match_indices(':').map(|(at, _)| quoted + at);
    colons.find(|&at| at + 1 == code.len() || code[at + 1..].starts_with(BLANKS) || (quoted > 0 && at == quoted))
}

/// The length of the text, where it has no comment.
fn comment_start(text: &str) -> usize {
    let (mut at, mut previous) = (0, ' ');
    while let Some(c) = text[at..].chars().next() {
        if c == '#' && BLANKS.contains(&previous) {
            break;
        }
        let may_quote = matches!(previous, ' ' | '\t' | '[' | '{' | ',' | ':' | '\'');
        at += if may_quote { quoted_length(&text[at..]) } else { 0 }.max(c.len_utf8());
        previous = c;
    }
    at
}

/// Zero unless the text starts with a quote, and all of it if that is not closed.
pub(crate) fn quoted_length(text: &str) -> usize {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else { return 0 };
    let mut is_escaped = false;
    let closer = text[1..].find(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = !is_escaped && c == '\\' && quote == '"';
        closes
    });
    closer.map_or(text.len(), |at| at + 2)
}

fn joined(outer: &str, name: &str) -> String {
    let dot = if outer.is_empty() || name.is_empty() { "" } else { "." };
    let key = [outer, dot, name].concat();
    let start = (key.len().saturating_sub(LONGEST_KEY)..key.len()).find(|&at| key.is_char_boundary(at));
    key[start.unwrap_or(0)..].to_owned()
}
