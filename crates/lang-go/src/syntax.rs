//! Parses, and reads the tree.

use std::ops::Range;

use tree_sitter::{Node, Parser, Point, Tree};

/// The text with the same offsets, in a form that the grammar takes. That wants a last line break, and takes only a
/// type after `new(`, although Go 1.26 allows a value. So `new` is disguised as an ordinary name, unless what follows
/// could be no ordinary argument.
fn for_grammar(text: &str) -> String {
    let mut adapted = [text, "\n"].concat();
    for (at, call) in text.match_indices("new(") {
        let argument = text[at + call.len()..].trim_start_matches(|it: char| it.is_whitespace() || "*(".contains(it));
        let word = argument.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        if !argument.starts_with(['[', '<', '/']) && !["chan", "func", "interface", "map", "struct"].contains(&word) {
            adapted[at..=at].make_ascii_uppercase();
        }
    }
    adapted
}

/// One tree for a sound file. An open brace would swallow the rest of a broken one, so there each declaration that
/// starts a line is parsed on its own.
pub(crate) fn parse(text: &str) -> Result<Vec<Tree>, String> {
    let (text, mut parser) = (&for_grammar(text), Parser::new());
    parser.set_language(&tree_sitter_go::LANGUAGE.into()).map_err(|error| error.to_string())?;
    let whole = parser.parse(text, None).ok_or("the parser gave up")?;
    if !whole.root_node().has_error() {
        return Ok(vec![whole]);
    }
    let is_quoted = |at: usize| {
        let node = whole.root_node().descendant_for_byte_range(at, at + 1);
        node.is_some_and(|node| matches!(node.kind(), "comment" | "raw_string_literal_content"))
    };
    let (mut bounds, mut at) = (vec![(0, Point::default())], 0);
    for (row, line) in text.split_inclusive('\n').enumerate() {
        let declares = ["func ", "type ", "var ", "const ", "import "].iter().any(|it| line.starts_with(it));
        bounds.extend((row > 0 && declares && !is_quoted(at)).then_some((at, Point::new(row, 0))));
        at += line.len();
    }
    bounds.push((text.len(), whole.root_node().end_position()));
    let piece = |pair: &[(usize, Point)]| {
        let ((start_byte, start_point), (end_byte, end_point)) = (pair[0], pair[1]);
        let range = tree_sitter::Range { start_byte, end_byte, start_point, end_point };
        parser.set_included_ranges(&[range]).ok().and_then(|()| parser.parse(text, None))
    };
    bounds.windows(2).map(piece).collect::<Option<_>>().ok_or_else(|| "the parser gave up".to_owned())
}

/// What did not parse, with the reason.
pub(crate) fn errors(root: Node) -> Vec<(Range<u32>, String)> {
    let (mut errors, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop().filter(Node::has_error) {
        let before = pending.len();
        if !node.is_error() {
            pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
        }
        if pending.len() == before {
            let reason = if node.is_missing() { format!("expected `{}`", node.kind()) } else { "syntax error".into() };
            errors.push((range(node), reason));
        }
    }
    errors.reverse();
    errors
}

pub(crate) fn start(node: Node) -> u32 {
    node.start_byte() as u32
}

pub(crate) fn range(node: Node) -> Range<u32> {
    start(node)..node.end_byte() as u32
}

pub(crate) fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// Without the commas between them.
pub(crate) fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).filter(is_code).collect()
}

/// Without punctuation, comments and errors.
pub(crate) fn children<'t>(node: impl Into<Option<Node<'t>>>) -> Vec<Node<'t>> {
    node.into().map(|node| node.children(&mut node.walk()).filter(is_code).collect()).unwrap_or_default()
}

fn is_code(node: &Node) -> bool {
    node.is_named() && !node.is_extra() && !node.is_error()
}

pub(crate) fn has_token(node: Node, token: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == token)
}

/// The value of a string literal. An escape by number is kept as it is written.
pub(crate) fn unquote(literal: &str) -> String {
    if literal.starts_with('`') {
        return literal.trim_matches('`').to_owned();
    }
    let mut letters = literal.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or_default().chars();
    let mut value = String::new();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => value.push(letter),
            Some('n') => value.push('\n'),
            Some('r') => value.push('\r'),
            Some('t') => value.push('\t'),
            Some(itself @ ('"' | '\\')) => value.push(itself),
            Some(other) => value.extend(['\\', other]),
        }
    }
    value
}
