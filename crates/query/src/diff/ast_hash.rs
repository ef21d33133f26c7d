//! A hash of each symbol's own text, which no change of layout or comments alters.

use rustc_hash::FxHashMap;
use seamline_model::{Key, Language, Modifiers, Node, NodeId, SymbolKind};
use seamline_store::{Stored, StoredFile};

use super::outline::Source;
use super::tokens::{Token, hash, split, within};
use crate::graph::{is_synthetic, simple_name};

/// Every symbol of a file, given its text. A type's members are not its own text, nor a file's declarations.
pub(crate) fn ast_hashes(file: &StoredFile, text: &str) -> Vec<(Stored<Node>, Key)> {
    let source = Source::new(file.entry().language, text);
    let mut members = FxHashMap::<Option<NodeId>, Vec<Stored<Node>>>::default();
    for node in file.nodes().filter(|node| !is_synthetic(node)) {
        if let Some(symbol) = node.symbol().filter(|it| it.kind != SymbolKind::File && !it.name.starts_with("<anon")) {
            members.entry(symbol.parent).or_default().push(node);
        }
    }
    let of = |parent| members.get(&parent).into_iter().flatten();
    let hashed = |node: Stored<Node>| {
        let symbol = node.symbol()?;
        let text = match symbol.kind {
            _ if symbol.modifiers.contains(Modifiers::SYNTHETIC) && symbol.kind != SymbolKind::File => {
                hash(&split(&symbol.signature)).and(Key(symbol.modifiers.bits().into()))
            }
            SymbolKind::File => without_members(&source, &node, of(None).chain(of(Some(node.id))).collect()),
            kind if kind.is_type() || kind == SymbolKind::Namespace => {
                without_members(&source, &node, of(Some(node.id)).collect())
            }
            _ => of_tokens(&source, within(&source.tokens, node.extent)),
        };
        Some((node, text))
    };
    file.nodes().filter_map(hashed).collect()
}

fn without_members(source: &Source<'_>, node: &Node, mut members: Vec<&Stored<Node>>) -> Key {
    members.sort_by_key(|member| member.extent.start_byte);
    let (mut ahead, mut covered) = (members.iter().peekable(), 0);
    let mut own = within(&source.tokens, node.extent).to_vec();
    own.retain(|token| {
        while let Some(member) = ahead.next_if(|member| member.extent.start_byte <= token.start) {
            covered = covered.max(member.extent.end_byte);
        }
        // What parts the members comes and goes with them.
        token.start >= covered && !matches!(token.text, "," | ";")
    });
    let kind = |node: &Node| node.symbol().map(|symbol| symbol.kind);
    let is_ordered = |member: &&&Stored<Node>| match kind(member) {
        Some(SymbolKind::Field) => kind(node) == Some(SymbolKind::Record),
        other => other == Some(SymbolKind::EnumConstant),
    };
    members.iter().filter(is_ordered).fold(of_tokens(source, &own), |key, it| key.and(Key::of(simple_name(it))))
}

fn of_tokens(source: &Source<'_>, tokens: &[Token<'_>]) -> Key {
    // A formatter adds a last comma where it breaks a list into lines. In Python, that comma can make a tuple.
    let is_layout = |at: usize| {
        tokens[at].text == ","
            && source.language != Language::Python
            && tokens.get(at + 1).is_some_and(|next| next.nesting() < 0)
    };
    hash((0..tokens.len()).filter(|&at| !is_layout(at)).map(|at| &tokens[at])).and(source.nesting(tokens))
}
