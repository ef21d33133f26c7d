//! `graph_neighbors`, and the three tools that fix its direction and its kinds of edge.

use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::Direction;

use super::Kind;
use super::adjacent::{Adjacent, Question};
use crate::failure::Result;
use crate::graph::{is_callable, is_instance_method, is_type};
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::tool::{Command, Tool, ToolSet};
use crate::tools::trace::Way;

const DEFAULT_LIMIT: usize = 50;

/// Declares a request with the arguments that all four share.
macro_rules! request {
    ($name:ident { $($own:tt)* }) => {
        arguments! {
            pub(crate) struct $name {
                /// An id, or any name that `resolve` takes.
                symbol: String,
                $($own)*
                /// Default 50.
                limit: Option<Limit>,
                /// Rows to skip.
                offset: Option<usize>,
                /// Also list test code.
                include_tests: bool,
                /// Answer from the snapshot of this commit.
                repo_commit_sha: Option<String>,
            }
        }

        impl $name {
            fn ask(&self, question: &Question, context: &Context, notes: &mut Notes) -> Result<Adjacent> {
                let graph = context.graph_at(self.repo_commit_sha.as_deref())?;
                let window = Window::new(self.offset, self.limit, DEFAULT_LIMIT);
                Adjacent::new(graph, &self.symbol, question, self.include_tests, window, notes)
            }
        }
    };
}

request!(GraphNeighbors {
    /// out: what it touches. in: what touches it.
    direction: Way = "out",
    /// Default: all.
    edge_kinds: Vec<Kind>,
});

impl Tool for GraphNeighbors {
    const NAME: &str = "graph_neighbors";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "What a symbol touches, or what touches it, by kind of edge.";
    const COMMANDS: &[Command] = &[];

    type Reply = Adjacent;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Adjacent> {
        let is_asked = |kind: &EdgeKind| self.edge_kinds.is_empty() || self.edge_kinds.contains(&Kind(*kind));
        let kinds: Vec<_> = Kind::ALL.iter().copied().filter(is_asked).collect();
        let question = Question {
            lists_each_edge: true,
            ..Question::new("neighbor", self.direction.directions(), &kinds, |_| true)
        };
        self.ask(&question, context, notes)
    }
}

request!(GraphCallers {});

impl Tool for GraphCallers {
    const NAME: &str = "graph_callers";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "What calls or refers to a symbol. Includes calls through the declarations that it \
        overrides, the uses of a type or a field, and the clients of a route.";
    const COMMANDS: &[Command] = &[];

    type Reply = Adjacent;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Adjacent> {
        use EdgeKind::{AsyncCalls, Calls, Constructs, HttpCalls, ReadsField, References, WritesField};
        let kinds = [Calls, References, Constructs, WritesField, ReadsField, HttpCalls, AsyncCalls];
        let suits = |node: &Node| is_callable(node) || is_type(node) || node.id.kind() == NodeKind::Route;
        self.ask(&Question::new("caller", &[Direction::In], &kinds, suits), context, notes)
    }
}

request!(GraphCallees {});

impl Tool for GraphCallees {
    const NAME: &str = "graph_callees";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "What a method or a function calls, in source order.";
    const COMMANDS: &[Command] = &[];

    type Reply = Adjacent;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Adjacent> {
        let kinds = [EdgeKind::Calls, EdgeKind::HttpCalls, EdgeKind::AsyncCalls];
        self.ask(&Question::new("callee", &[Direction::Out], &kinds, is_callable), context, notes)
    }
}

request!(GraphImplementers {
    /// Also list what extends or overrides those, however far down.
    transitive: bool,
});

impl Tool for GraphImplementers {
    const NAME: &str = "graph_implementers";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "The types that implement or extend a type, or the methods that override a method.";
    const COMMANDS: &[Command] = &[Command {
        name: "implementers",
        about: "List what implements or extends a type, or overrides a method",
        operands: &["symbol"],
        presets: &[],
    }];

    type Reply = Adjacent;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Adjacent> {
        let kinds = [EdgeKind::Implements, EdgeKind::Extends, EdgeKind::Overrides];
        let suits = |node: &Node| is_type(node) || is_instance_method(node);
        let question = Question {
            transitive: Some(self.transitive),
            ..Question::new("implementer", &[Direction::In], &kinds, suits)
        };
        self.ask(&question, context, notes)
    }
}
