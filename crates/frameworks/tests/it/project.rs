//! Binds and classifies a project that is given as one string.

use std::sync::Arc;

use seamline_frameworks::Overrides;
use seamline_jvm::{Scope, ScopeId, SourceUnit, Sources, World};
use seamline_jvm_decl::{LombokConfig, declare};
use seamline_jvm_library::Classpath;
use seamline_model::{FileGraph, Key, Node, NodeId, Symbol};

struct Units(Vec<Arc<SourceUnit>>);

impl Sources for Units {
    fn declaring(&self, type_key: Key, _: &[ScopeId]) -> Vec<Arc<SourceUnit>> {
        self.0.iter().filter(|source| source.unit.type_keys().any(|key| key == type_key)).cloned().collect()
    }
}

/// The graphs of all files.
pub(crate) struct Project {
    pub(crate) graph: FileGraph,
    pub(crate) has_application: bool,
}

impl Project {
    /// A line `//-` starts another file.
    pub(crate) fn new(files: &str) -> Self {
        let lombok = LombokConfig::default();
        let texts: Vec<&str> = files.split("//-").collect();
        let unit = |(index, text): (usize, &&str)| {
            let path = format!("File{index}.java");
            Arc::new(SourceUnit { unit: declare(&path, text, &lombok), path, scope: ScopeId(0) })
        };
        let units = Units(texts.iter().enumerate().map(unit).collect());
        let world = World::new(vec![Scope { sees: vec![ScopeId(0)], classpath: Classpath::builtin() }], &units);

        let mut project = Self { graph: FileGraph::default(), has_application: false };
        for (source, text) in units.0.iter().zip(texts) {
            let mut bound = world.bind(source, text, &lombok);
            seamline_frameworks::classify(&bound.facts, &mut bound.graph, &Overrides::default());
            project.has_application |= seamline_frameworks::is_application(&bound.facts);
            project.graph.nodes.extend(bound.graph.nodes);
            project.graph.library_nodes.extend(bound.graph.library_nodes);
            project.graph.edges.extend(bound.graph.edges);
        }
        project
    }

    pub(crate) fn symbols(&self) -> impl Iterator<Item = (&str, &Symbol)> {
        self.graph.nodes.iter().filter_map(|node| Some((node.fqn.as_str(), node.symbol()?)))
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node {
        let mut nodes = self.graph.nodes.iter().chain(&self.graph.library_nodes);
        nodes.find(|node| node.id == id).expect("an edge ends at a node")
    }
}

/// Compares sets of lines, whatever their order and indentation.
#[track_caller]
pub(crate) fn assert_lines(actual: impl IntoIterator<Item = String>, expected: &str) {
    let mut actual: Vec<String> = actual.into_iter().collect();
    let mut expected: Vec<&str> = expected.trim().lines().map(str::trim).collect();
    actual.sort_unstable();
    expected.sort_unstable();
    assert!(actual == expected, "expected:\n{}\n\nfound:\n{}", expected.join("\n"), actual.join("\n"));
}
