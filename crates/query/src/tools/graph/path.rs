//! `graph_path`: the shortest paths between two nodes.

use std::fmt::Write;

use seamline_model::{EdgeKind, Node, NodeId, NodeKind};
use seamline_store::Stored;
use serde::Serialize;

use super::Kind;
use crate::edge_key::EdgeKey;
use crate::failure::{Failure, Result};
use crate::graph::{Graph, is_callable, is_type};
use crate::host::Context;
use crate::lookup::{Target, Wanted, locate};
use crate::notes::{Notes, Omitted};
use crate::page::{Limit, Page, Window};
use crate::reply::Body;
use crate::row::{Shown, Word, non_empty, row};
use crate::spelling::count;
use crate::symbol_row::SymbolRow;
use crate::text::{Names, Text, joined};
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::trace::{Arrival, Search};

const MAX_DEPTH: usize = 100;

arguments! {
    pub(crate) struct GraphPath {
        /// An id, or any name that `resolve` takes. A type stands for its methods.
        from: String,
        /// The same, for where the paths end.
        to: String,
        /// Default: calls, requests and messages.
        edge_kinds: Vec<Kind>,
        /// The most steps in a path, up to 100.
        max_depth: usize = 20,
        /// Default 5.
        limit: Option<Limit>,
        /// Paths to skip.
        offset: Option<usize>,
        /// Also go through test code.
        include_tests: bool,
        /// Answer from the snapshot of this commit.
        repo_commit_sha: Option<String>,
    }
}

impl Tool for GraphPath {
    const NAME: &str = "graph_path";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "The shortest paths from one node to another. Goes through interfaces to the methods that \
        can run, and through requests and messages into other services.";
    const COMMANDS: &[Command] = &[Command {
        name: "path",
        about: "Show how one method, type or route leads to another",
        operands: &["from", "to"],
        presets: &[],
    }];

    type Reply = Paths;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Paths> {
        let Self { max_depth, include_tests, .. } = self;
        if !(1..=MAX_DEPTH).contains(&max_depth) {
            return Err(Failure::new(format!("`max_depth` takes a whole number from 1 to {MAX_DEPTH}.")));
        }
        let graph = context.graph_at(self.repo_commit_sha.as_deref())?;
        let suits = |node: &Node| is_callable(node) || is_type(node) || node.id.kind() == NodeKind::Route;
        let wanted = Wanted { kind: None, include_tests, suits: &suits };
        let (from, to) = (locate(graph, &self.from, wanted, notes)?, locate(graph, &self.to, wanted, notes)?);
        let kinds = self.edge_kinds.iter().map(|kind| kind.0).collect();
        let found = Search { from: &from, to: &to, kinds, max_depth, include_tests }.run(graph, notes)?;
        let path = |index| {
            let start = Step { target: from.clone(), symbol: SymbolRow::new(graph, &from.node), edge: None };
            let rest = found.nth(index).into_iter().map(|arrival| Step::new(graph, arrival));
            Ok(Path { steps: [start].into_iter().chain(rest).collect() })
        };
        let page = Window::new(self.offset, self.limit, 5).page(0..found.count(), found.count(), path)?;
        Ok(Paths { from, to, page })
    }
}

#[derive(Serialize)]
pub(crate) struct Paths {
    #[serde(skip)]
    from: Target,
    #[serde(skip)]
    to: Target,
    #[serde(flatten)]
    page: Page<Path>,
}

#[derive(Serialize)]
struct Path {
    steps: Vec<Step>,
}

row! {
    struct Step {
        #[serde(skip)]
        target: Target,
        #[serde(flatten)]
        symbol: SymbolRow,
        /// How the step before leads here.
        edge: Option<EdgeRow>,
    }
}

row! {
    struct EdgeRow {
        #[serde(skip)]
        via: Option<Stored<Node>>,
        kind: Word,
        /// In the file of the step before.
        lines: Option<Vec<u32>>,
        via_id: Option<Shown<NodeId>>,
        receiver_type: Option<String>,
    }
}

impl Step {
    fn new(graph: &Graph, Arrival { target, key, lines, via }: &Arrival) -> Self {
        let edge = EdgeRow {
            via: via.clone(),
            kind: Kind(if let EdgeKey::Stored(kind) = key { *kind } else { EdgeKind::Overrides }).name(),
            lines: non_empty(lines.clone()),
            via_id: via.as_ref().map(|node| Shown(node.id)),
            receiver_type: target.receiver.as_ref().map(|ty| ty.fqn.clone()),
        };
        Self { target: target.clone(), symbol: SymbolRow::new(graph, &target.node), edge: Some(edge) }
    }

    fn line(&self, names: &Names) -> String {
        let mut line = String::new();
        if let Some(EdgeRow { kind, lines, via, .. }) = &self.edge {
            let places = lines.as_ref().map(|lines| format!(" at {}", joined(lines, ",")));
            let via = via.as_ref().map(|node| format!(" through {}", names.of(node)));
            let _ = write!(line, "  {kind}{}{}: ", places.unwrap_or_default(), via.unwrap_or_default());
        }
        line += &self.target.name(names);
        if let Some(file) = self.symbol.file() {
            let _ = write!(line, " {}:{}", file.path, self.symbol.extent.line);
        }
        line
    }
}

impl Body for Paths {
    fn is_empty(&self) -> bool {
        self.page.total == 0
    }

    fn headline(&self, names: &Names) -> String {
        format!("{} from {} to {}", count(self.page.total, "shortest path"), self.from.name(names), self.to.name(names))
    }

    fn write(&self, text: &mut Text) {
        let names = text.names;
        text.lines(self.page.rows.iter().flat_map(|path| &path.steps).map(|step| step.line(names)));
        self.page.write_position(text);
    }

    fn shrink(&mut self) -> bool {
        self.page.shrink()
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.page.omitted()
    }
}
