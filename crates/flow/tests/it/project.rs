//! Evaluates the arguments of `Out.send(...)` in a project that is given as one string.

use std::sync::Arc;

use seamline_flow::{Flow, Frame, Supplier, Supply, Value};
use seamline_jvm::{Scope, ScopeId, SourceUnit, Sources, World};
use seamline_jvm_decl::{LombokConfig, declare};
use seamline_jvm_library::Classpath;
use seamline_model::summary::{FileSummary, Member};
use seamline_model::{CodeGraph, EdgeKind, FileGraph, Key, Node, NodeId, Program, Str};

const PRELUDE: &str = "import java.net.*; import java.util.*; import java.util.function.*; import lombok.*;
    import org.springframework.web.util.*;";
const SINK: &str = "class Out { static native void send(Object... values); static native boolean flag(); }";

struct Units(Vec<Arc<SourceUnit>>);

impl Sources for Units {
    fn declaring(&self, type_key: Key, _: &[ScopeId]) -> Vec<Arc<SourceUnit>> {
        self.0.iter().filter(|source| source.unit.type_keys().any(|key| key == type_key)).cloned().collect()
    }
}

struct Project(Vec<(FileGraph, Arc<FileSummary>)>);

impl Project {
    /// A line `//-` starts another file.
    fn new(files: &str) -> Self {
        let lombok = LombokConfig::default();
        let texts: Vec<String> = files.split("//-").chain([SINK]).map(|text| format!("{PRELUDE}{text}")).collect();
        let unit = |(index, text): (usize, &String)| {
            let path = format!("File{index}.java");
            Arc::new(SourceUnit { unit: declare(&path, text, &lombok), path, scope: ScopeId(0) })
        };
        let units = Units(texts.iter().enumerate().map(unit).collect());
        let world = World::new(vec![Scope { sees: vec![ScopeId(0)], classpath: Classpath::builtin() }], &units);
        let bind = |(source, text): (&Arc<SourceUnit>, &String)| {
            let (bound, summary) = world.bind_and_summarize(source, text, &lombok, |_| true);
            (bound.graph, Arc::new(summary.expect("a summary is wanted")))
        };
        Self(units.0.iter().zip(&texts).map(bind).collect())
    }

    fn ends(&self, kind: EdgeKind, pick: impl Fn(NodeId, NodeId) -> Option<NodeId>) -> Vec<NodeId> {
        let edges = self.0.iter().flat_map(|(graph, _)| &graph.edges).filter(|edge| edge.kind == kind);
        let mut ends: Vec<NodeId> = edges.filter_map(|edge| pick(edge.from, edge.to)).collect();
        ends.sort();
        ends.dedup();
        ends
    }
}

impl CodeGraph for Project {
    fn symbol(&self, id: NodeId) -> Option<Node> {
        self.0.iter().flat_map(|(graph, _)| &graph.nodes).find(|node| node.id == id).cloned()
    }

    fn sources(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.ends(kind, |from, to| (to == id).then_some(from))
    }

    fn targets(&self, id: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        self.ends(kind, |from, to| (from == id).then_some(to))
    }

    fn service(&self, _: NodeId) -> Option<Str> {
        None
    }

    fn sees(&self, _: NodeId, _: NodeId) -> bool {
        true
    }
}

impl Program for Project {
    fn summary(&self, id: NodeId) -> Option<Arc<FileSummary>> {
        self.0.iter().find(|(graph, _)| graph.nodes.iter().any(|node| node.id == id)).map(|(_, file)| file.clone())
    }
}

struct NoContainer;

impl Supplier for NoContainer {
    fn service(&self, _: NodeId) -> Option<Str> {
        Some("app".into())
    }

    fn field(&self, _: &Flow<'_>, _: &Frame, _: NodeId, _: Option<&str>) -> Option<Supply> {
        None
    }

    fn parameter(&self, _: &Flow<'_>, _: &Frame, _: NodeId, _: usize) -> Option<Value> {
        None
    }

    fn result(&self, _: &Flow<'_>, _: &Frame, _: &Member, _: &[Value]) -> Option<Value> {
        None
    }

    fn key(&self, _: NodeId) -> Option<Str> {
        None
    }
}

/// What `show` makes of each call of `Out.send` in each of its contexts, sorted.
pub(crate) fn sent(files: &str, show: impl Fn(&Flow<'_>, &[Value]) -> Vec<String>) -> Vec<String> {
    let project = Project::new(files);
    let flow = Flow::new(&project, NoContainer);
    let mut lines = Vec::new();
    for (file, body) in project.0.iter().flat_map(|(_, file)| file.bodies.iter().map(move |body| (file, body))) {
        for (_, call) in file.calls(body).filter(|(_, call)| call.callee.owner == "Out" && call.callee.name == "send") {
            let run =
                |frame: &Frame| show(&flow, &call.args.iter().map(|arg| frame.value(arg.value)).collect::<Vec<_>>());
            lines.extend(flow.in_each_context(body, run).concat());
        }
    }
    lines.sort();
    lines.dedup();
    lines
}

/// Each combination of the arguments' strings.
pub(crate) fn texts(files: &str) -> Vec<String> {
    sent(files, |flow, args| {
        args.iter().fold(vec![String::new()], |lines, arg| {
            let texts = flow.texts(arg);
            let longer = |line: &String| {
                texts.iter().map(|text| format!("{line} {}", text.template).trim().to_owned()).collect::<Vec<_>>()
            };
            lines.iter().flat_map(longer).collect()
        })
    })
}

/// The expected strings are sorted, and separated by ` | `.
#[track_caller]
pub(crate) fn check(files: &str, expected: &str) {
    assert_eq!(texts(files).join(" | "), expected, "{files}");
}

/// Adds a `main` method with these statements.
#[track_caller]
pub(crate) fn check_main(types: &str, statements: &str, expected: &str) {
    check(
        &format!(
            "{types} //- class Main {{ public static void main(String[] args) throws Exception {{ {statements} }} }}"
        ),
        expected,
    );
}
