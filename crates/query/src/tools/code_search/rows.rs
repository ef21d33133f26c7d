//! The reply: for each hit, its place, its line and the symbol around it.

use std::ops::Range;
use std::sync::Arc;

use seamline_model::{Extent, LineIndex, Node, NodeId};
use seamline_store::{FileEntry, Stored};
use seamline_tokens::TokenKind;
use serde::Serialize;

use super::scan::Spot;
use crate::failure::Result;
use crate::graph::{Graph, is_synthetic};
use crate::notes::Omitted;
use crate::page::Page;
use crate::reply::Body;
use crate::row::{Shown, row};
use crate::spelling::count;
use crate::text::{Names, Text, group};

/// A longer text or line is cut to about this many bytes around the match.
const WIDTH: usize = 160;

#[derive(Serialize)]
pub(crate) struct Rows {
    #[serde(flatten)]
    pub(super) page: Page<Row>,
}

row! {
    pub(super) struct Row {
        #[serde(skip)]
        symbol: Option<Stored<Node>>,
        file: String,
        line: u32,
        /// The characters before `text` in its line.
        col: usize,
        /// Absent where a pattern matched only punctuation.
        kind: Option<Shown<TokenKind>>,
        text: String,
        snippet: String,
        key: Option<String>,
        symbol_id: Option<Shown<NodeId>>,
        qualified_name: Option<String>,
        is_test: Option<bool>,
    }
}

/// A file with hits on the page.
pub(super) struct Source<'a> {
    file: &'a FileEntry,
    text: &'a str,
    lines: LineIndex,
    symbols: Vec<Stored<Node>>,
    chunks: Arc<[(Extent, Option<NodeId>)]>,
}

impl<'a> Source<'a> {
    pub(super) fn new(graph: &Graph, file: &'a FileEntry, text: &'a str) -> Result<Self> {
        let nodes = graph.file(&file.path)?.into_iter().flat_map(|stored| stored.nodes());
        let symbols = nodes.filter(|node| node.symbol().is_some() && !is_synthetic(node)).collect();
        Ok(Self { file, text, lines: LineIndex::new(text), symbols, chunks: graph.chunks(file)? })
    }

    pub(super) fn row(&self, Spot { start, shown, token }: Spot) -> Row {
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |at| start + at);
        let line = self.trimmed(line_start..line_end);
        let shown = self.around(start, self.trimmed(shown.start.max(line_start)..shown.end.min(line_end)));
        let snippet = self.around(start, line.clone());
        let mark = |is_cut| if is_cut { "…" } else { "" };
        let kind = token.as_ref().map(|token| token.kind);
        let documented = (kind == Some(TokenKind::Comment)).then(|| self.documented(start)).flatten();
        let symbol = documented.or_else(|| self.innermost(start)).cloned();
        Row {
            file: self.file.path.clone(),
            line: self.lines.line(start as u32),
            col: self.text[line_start..shown.start].chars().count(),
            kind: kind.map(Shown),
            text: self.text[shown].to_owned(),
            snippet: [mark(snippet.start > line.start), &self.text[snippet.clone()], mark(snippet.end < line.end)]
                .concat(),
            key: token.and_then(|token| token.key),
            symbol_id: symbol.as_ref().map(|node| Shown(node.id)),
            qualified_name: symbol.as_ref().map(|node| node.fqn.clone()),
            is_test: self.file.is_test.then_some(true),
            symbol,
        }
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let text = self.text[range.clone()].trim_start();
        range.end - text.len()..range.end - text.len() + text.trim_end().len()
    }

    fn around(&self, at: usize, range: Range<usize>) -> Range<usize> {
        let start = at.saturating_sub(WIDTH / 4).min(range.end.saturating_sub(WIDTH)).max(range.start);
        self.text.floor_char_boundary(start)..self.text.floor_char_boundary(range.end.min(start + WIDTH))
    }

    fn innermost(&self, at: usize) -> Option<&Stored<Node>> {
        let around = self.symbols.iter().rev().filter(|node| holds(node.extent, at));
        around.min_by_key(|node| node.extent.end_byte - node.extent.start_byte)
    }

    /// The type or method that a comment stands before.
    fn documented(&self, at: usize) -> Option<&Stored<Node>> {
        let id = self.chunks.iter().find(|(extent, _)| holds(*extent, at))?.1?;
        self.symbols.iter().find(|node| node.id == id && at < node.extent.start_byte as usize)
    }
}

fn holds(extent: Extent, at: usize) -> bool {
    (extent.start_byte as usize..extent.end_byte as usize).contains(&at)
}

impl Body for Rows {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.page.total, "hit")
    }

    fn write(&self, text: &mut Text) {
        for (file, mut rows) in group(self.page.rows.iter().map(|row| (row.file.as_str(), row))) {
            text.line(file);
            rows.dedup_by_key(|row| (row.line, row.snippet.clone()));
            for run in rows.chunk_by(|one, other| one.qualified_name == other.qualified_name) {
                let symbol = run[0].symbol.as_ref().map(|symbol| text.names.of(symbol));
                let indent = if symbol.is_some() { "    " } else { "  " };
                text.lines(symbol.map(|name| format!("  {name}")));
                for row in run {
                    let key = row.key.as_ref().filter(|key| !row.snippet.contains(*key));
                    let key = key.map(|key| format!("  ({key})")).unwrap_or_default();
                    text.line(format_args!("{indent}{}: {}{key}", row.line, row.snippet));
                }
            }
        }
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
