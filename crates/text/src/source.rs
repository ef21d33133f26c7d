//! Chunks of source code: each method with its comment, and each type's header with its fields.

use std::ops::Range;

use rustc_hash::FxHashMap;
use seamline_model::{FileGraph, Modifiers, Node, NodeId, Symbol, SymbolKind};

use crate::chunk::{Cutter, Subject, lines};

pub(crate) fn cut<'t>(cutter: &mut Cutter<'t>, file_stem: &'t str, graph: &'t FileGraph) {
    let symbols = || graph.nodes.iter().filter_map(|node| Some((node, node.symbol()?)));
    let type_names: FxHashMap<NodeId, &str> =
        symbols().filter(|(_, symbol)| symbol.kind.is_type()).map(|(node, symbol)| (node.id, &*symbol.name)).collect();
    let mut declarations: Vec<_> = symbols().filter(|(_, symbol)| is_written(symbol)).collect();
    declarations.sort_by_key(|(node, _)| (node.extent.start_byte, std::cmp::Reverse(node.extent.end_byte)));

    let first = declarations.first().map_or(cutter.text.len(), |(node, _)| node.extent.start_byte as usize);
    let outside = Subject { symbol: None, name: "", context: file_stem };
    let mut walk = Walk { done: preamble_length(cutter.text, first), open: Vec::new(), outside, cutter };
    for (node, symbol) in declarations {
        let owner = symbol.parent.and_then(|parent| type_names.get(&parent)).copied().unwrap_or_default();
        let (name, context) = if symbol.kind == SymbolKind::Constructor { (owner, "") } else { (&*symbol.name, owner) };
        walk.visit(node, symbol, Subject { symbol: Some(node.id), name, context });
    }
    walk.close_types_before(usize::MAX);
    walk.advance(walk.cutter.text.len());
}

fn is_written(symbol: &Symbol) -> bool {
    let is_anonymous_class = symbol.kind.is_type() && symbol.name.starts_with("<anon");
    !symbol.modifiers.contains(Modifiers::SYNTHETIC) && !is_anonymous_class && symbol.kind != SymbolKind::File
}

/// Hands every byte, from left to right, to the innermost type or method around it.
struct Walk<'c, 't> {
    cutter: &'c mut Cutter<'t>,
    /// The text before this offset is in chunks.
    done: usize,
    /// The types that have begun and not ended, the innermost last.
    open: Vec<(Range<usize>, Subject<'t>)>,
    outside: Subject<'t>,
}

impl<'t> Walk<'_, 't> {
    fn visit(&mut self, node: &Node, symbol: &Symbol, subject: Subject<'t>) {
        let (start, end) = (node.extent.start_byte as usize, node.extent.end_byte as usize);
        if start < self.done || !(symbol.kind.is_type() || symbol.kind.is_callable()) {
            return;
        }
        self.close_types_before(start);
        let before = self.cutter.text.get(self.done..start).unwrap_or_default();
        self.advance(start - trailing_comment_length(before));
        self.open.push((start..end, subject));
        if symbol.kind.is_callable() {
            self.close_innermost();
        }
    }

    fn close_types_before(&mut self, offset: usize) {
        while self.open.last().is_some_and(|(range, _)| range.end <= offset) {
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) {
        if let Some((range, _)) = self.open.last() {
            self.advance(range.end);
            self.open.pop();
        }
    }

    fn advance(&mut self, to: usize) {
        if to <= self.done {
            return;
        }
        let subject = match self.open.last() {
            Some((range, subject)) if self.done <= range.start => *subject,
            // Only the header goes by the type's name, or each stray field would outrank it.
            Some((_, subject)) => Subject { name: "", context: subject.name, ..*subject },
            None => self.outside,
        };
        self.cutter.push(self.done..to, subject);
        self.done = to;
    }
}

/// The length of the licence header, the package line and the imports, which match everything and say nothing.
fn preamble_length(text: &str, first_declaration: usize) -> usize {
    let head = text.get(..first_declaration).unwrap_or_default();
    let is_directive = |line: &str| line.starts_with("import ") || line.starts_with("package ");
    let last = lines(head).filter(|(_, line)| is_directive(line)).last();
    let after_directives = last.map(|(at, line)| at + line.len());
    let after_licence = head.find("*/").map(|at| at + 2).filter(|&end| head[..end].contains("Copyright"));
    // The text of `package-info.java` is the comment before its only directive.
    let is_package_comment = after_directives.is_some_and(|end| text[end..].trim().is_empty());
    after_directives.filter(|_| !is_package_comment).or(after_licence).unwrap_or(0)
}

/// The length of the comment lines that end `text`, which describe what comes after it.
fn trailing_comment_length(text: &str) -> usize {
    let mut code = text.trim_end();
    loop {
        let comment = if code.ends_with("*/") { code.rfind("/*") } else { code.rfind('\n').map(|at| at + 1) };
        let (before, comment) = code.split_at(comment.unwrap_or(0));
        let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n') || before.is_empty();
        if !(starts_line && comment.trim_start().starts_with('/')) {
            return text.len() - code.len();
        }
        code = before.trim_end();
    }
}
