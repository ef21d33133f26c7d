//! How the `graph` tools name a node: one envelope, whose `kind` is the symbol's.

use std::ops::Deref;

use seamline_model::{Language, Node, NodeId, Str};
use seamline_store::Stored;

use crate::graph::{Graph, is_synthetic, is_test};
use crate::row::{Shown, Word, row};

row! {
    #[derive(Clone)]
    pub(crate) struct SymbolRow {
        #[serde(skip)]
        node: Stored<Node>,
        id: Shown<NodeId>,
        kind: Word,
        language: Word,
        qualified_name: String,
        short_name: Str,
        file: Option<String>,
        line: Option<u32>,
        microservice: Option<Str>,
        is_test: Option<bool>,
        synthetic: Option<bool>,
    }
}

impl SymbolRow {
    pub(crate) fn new(graph: &Graph, node: &Stored<Node>) -> Self {
        let file = node.file();
        Self {
            node: node.clone(),
            id: Shown(node.id),
            kind: kind_name(node),
            language: language_name(node),
            qualified_name: node.fqn.clone(),
            short_name: short_name(node).into(),
            file: file.map(|file| file.path.clone()),
            line: file.map(|_| node.extent.line),
            microservice: file.and_then(|file| graph.layout().service(file)).map(Str::from),
            is_test: is_test(node).then_some(true),
            synthetic: is_synthetic(node).then_some(true),
        }
    }

    /// With a line within the symbol in place of its first.
    pub(crate) fn at(self, line: u32) -> Self {
        Self { line: self.line.map(|_| line), ..self }
    }
}

impl Deref for SymbolRow {
    type Target = Stored<Node>;

    fn deref(&self) -> &Stored<Node> {
        &self.node
    }
}

/// `method` or `class` for a symbol, and else `route`, `client` or `producer`.
pub(crate) fn kind_name(node: &Node) -> &'static str {
    node.symbol().map_or_else(|| node.id.kind().into(), |symbol| symbol.kind.into())
}

/// A library's symbol has the first language of the family that uses it, whichever file it was read from.
pub(crate) fn language_name(node: &Stored<Node>) -> &'static str {
    match node.file().map_or_else(|| node.holder().entry().language.family(), |file| file.language) {
        Language::TypeScript => "ts",
        Language::JavaScript => "js",
        other => other.into(),
    }
}

pub(crate) fn short_name(node: &Node) -> &str {
    node.symbol().map_or(&node.fqn, |symbol| &symbol.name)
}
