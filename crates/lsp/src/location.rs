//! Places in files: our paths and characters, and the protocol's URIs and UTF-16 units.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
const MAX_TEXT_CHARS: usize = 160;

#[derive(Debug, Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub col: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// Relative to the root if it lies there, else absolute. A class in a jar has the server's URI.
    pub file: String,
    pub line: usize,
    pub col: usize,
    pub end_line: usize,
    pub end_col: usize,
    /// The first line, for a file in the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// A position as the protocol has it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Point {
    line: usize,
    character: usize,
}

impl Point {
    pub(crate) fn new(line_text: &str, Position { line, col }: Position) -> Self {
        Self { line, character: line_text.chars().take(col).map(char::len_utf16).sum() }
    }

    /// For the answers of `tsserver`, which counts from 1.
    pub(crate) fn counted_from_one(line: usize, offset: usize) -> Self {
        Self { line: line.saturating_sub(1), character: offset.saturating_sub(1) }
    }

    fn col(self, lines: &[String]) -> usize {
        let Some(line) = lines.get(self.line) else { return self.character };
        char::decode_utf16(line.encode_utf16().take(self.character)).count()
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Range {
    pub(crate) start: Point,
    pub(crate) end: Point,
}

/// The protocol's `Location` or `LocationLink`.
#[derive(Deserialize)]
pub(crate) struct Target {
    #[serde(alias = "targetUri")]
    uri: String,
    #[serde(alias = "targetSelectionRange")]
    range: Range,
}

pub(crate) fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if cfg!(windows) { format!("/{}", path.replace('\\', "/")) } else { path.into_owned() };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

/// Servers differ in what they escape, so URIs are compared as paths.
pub(crate) fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file:")?;
    let path = percent_decode_str(path.strip_prefix("//").unwrap_or(path)).decode_utf8_lossy();
    let path = Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    Some(dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
}

/// `None` for a path outside the root.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter();
    Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// Turns a server's ranges into locations, reading each file once.
pub(crate) struct Locator<'a> {
    root: &'a Path,
    lines: HashMap<PathBuf, Vec<String>>,
}

impl<'a> Locator<'a> {
    /// The file that was asked about is taken to have this text, whatever is on disk.
    pub(crate) fn new(root: &'a Path, path: &Path, text: &str) -> Self {
        Self { root, lines: HashMap::from([(path.to_owned(), lines_of(text))]) }
    }

    /// `None` for a file that is gone, which a server may learn late.
    pub(crate) fn target(&mut self, Target { uri, range }: &Target) -> Option<Location> {
        let Some(path) = path_of(uri) else {
            let name = uri.split('?').next().unwrap_or(uri);
            return Some(location(percent_decode_str(name).decode_utf8_lossy().into_owned(), *range, &[]));
        };
        let is_gone = path.starts_with(self.root) && !self.lines.contains_key(&path) && !path.exists();
        (!is_gone).then(|| self.range(&path, *range))
    }

    pub(crate) fn range(&mut self, path: &Path, range: Range) -> Location {
        let read = || seamline_decode::read(path, None).map(|text| lines_of(&text)).unwrap_or_default();
        let lines = self.lines.entry(path.to_owned()).or_insert_with(read);
        let Some(file) = relative(self.root, path) else { return location(path.display().to_string(), range, lines) };
        let text = lines.get(range.start.line).map(|line| line.trim().chars().take(MAX_TEXT_CHARS).collect());
        Location { text, ..location(file, range, lines) }
    }
}

fn lines_of(text: &str) -> Vec<String> {
    text.split('\n').map(str::to_owned).collect()
}

fn location(file: String, Range { start, end }: Range, lines: &[String]) -> Location {
    Location { file, line: start.line, col: start.col(lines), end_line: end.line, end_col: end.col(lines), text: None }
}
