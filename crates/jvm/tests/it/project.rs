//! Binds a project that is written in one string. `//- path` starts a file; all files are of one module.

use std::collections::HashMap;
use std::sync::Arc;

use seamline_jvm::{Bound, Scope, ScopeId, SourceUnit, Sources, World};
use seamline_jvm_decl::{LombokConfig, declare};
use seamline_jvm_library::Classpath;
use seamline_model::summary::FileSummary;
use seamline_model::{Key, Node, NodeId};

pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) text: String,
    pub(crate) bound: Bound,
    pub(crate) summary: FileSummary,
}

pub(crate) struct Project {
    pub(crate) files: Vec<File>,
    nodes: HashMap<NodeId, Node>,
}

struct Units(Vec<Arc<SourceUnit>>);

impl Sources for Units {
    fn declaring(&self, type_key: Key, _: &[ScopeId]) -> Vec<Arc<SourceUnit>> {
        self.0.iter().filter(|source| source.unit.type_keys().any(|key| key == type_key)).cloned().collect()
    }
}

impl Project {
    pub(crate) fn bind(fixture: &str) -> Self {
        let fixture = fixture.to_owned();
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        thread.spawn(move || Self::bind_here(&fixture)).expect("a thread").join().expect("binding must not panic")
    }

    fn bind_here(fixture: &str) -> Self {
        let sections: Vec<(&str, &str)> = if fixture.contains("//- ") {
            fixture.split("//- ").skip(1).filter_map(|section| section.split_once('\n')).collect()
        } else {
            vec![("Main.java", fixture)]
        };
        let lombok = LombokConfig::default();
        let unit = |(path, text): &(&str, &str)| {
            Arc::new(SourceUnit { path: (*path).to_owned(), scope: ScopeId(0), unit: declare(path, text, &lombok) })
        };
        let units = Units(sections.iter().map(unit).collect());
        let world = World::new(vec![Scope { sees: vec![ScopeId(0)], classpath: Classpath::builtin() }], &units);
        let bind = |(source, (_, text)): (&Arc<SourceUnit>, &(&str, &str))| {
            let (bound, summary) = world.bind_and_summarize(source, text, &lombok, |_| true);
            File { path: source.path.clone(), text: (*text).to_owned(), bound, summary: summary.unwrap_or_default() }
        };
        let files: Vec<File> = units.0.iter().zip(&sections).map(bind).collect();
        let nodes = files.iter().flat_map(|file| file.bound.graph.nodes.iter().chain(&file.bound.graph.library_nodes));
        Self { nodes: nodes.map(|node| (node.id, node.clone())).collect(), files }
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node {
        self.nodes.get(&id).expect("every edge ends at a node")
    }

    /// An FQN without its package.
    pub(crate) fn name(&self, id: NodeId) -> &str {
        let fqn = &self.node(id).fqn;
        &fqn[fqn.find(char::is_uppercase).unwrap_or(0)..]
    }

    pub(crate) fn is_library(&self, id: NodeId) -> bool {
        self.node(id).extent.line == 0
    }
}
