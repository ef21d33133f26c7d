//! `resolve`: from an identifier to the node that it names.

use seamline_model::NodeKind;
use serde_json::json;

use crate::failure::Result;
use crate::host::Context;
use crate::lookup::{Candidates, Matches, Reason, doubt_absence, near_matches};
use crate::notes::{Hint, Notes, Omitted};
use crate::reply::Body;
use crate::row::{NodeRef, non_empty, row};
use crate::spelling::{clip, count};
use crate::text::{Names, Text};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Resolve {
        /// An id, FQN or its end, `Type#method`, `method`, `File.java:42`, `GET /path`, `service /path` or topic.
        identifier: String,
        /// Look only at this kind of node.
        hint_kind: Option<NodeKind>,
        /// Also match test code.
        include_tests: bool,
    }
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    One,
    Many,
    None,
}

row! {
    pub(super) struct Resolution {
        status: Status,
        resolved_identifier: String,
        node: Option<NodeRef>,
        reason: Option<Reason>,
        near_matches: Option<Vec<NodeRef>>,
        #[serde(flatten)]
        candidates: Option<Candidates>,
    }
}

impl Tool for Resolve {
    const NAME: &str = "resolve";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "Look up a name: status is one, many (with candidates) or none. Every id argument of \
        every tool takes the same names, so you need not call this first.";
    const COMMANDS: &[Command] =
        &[Command { name: "resolve", about: "Look up a name", operands: &["identifier"], presets: &[] }];
    const FAILURE_STATUS: Option<&str> = Some("none");

    type Reply = Resolution;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Resolution> {
        let graph = context.graph()?;
        let identifier = self.identifier.trim();
        let mut matches = Matches::find(graph, identifier, self.hint_kind)?;
        if !self.include_tests {
            notes.omit_tests(matches.leave_out_tests());
        }
        let shown = clip(identifier, 300);
        let mut reply = Resolution {
            status: Status::None,
            resolved_identifier: shown.to_string(),
            node: None,
            reason: None,
            near_matches: None,
            candidates: None,
        };
        match matches.best().as_slice() {
            [] if identifier.contains(['*', '?']) => {
                notes.message = Some("Names take no wildcards. Use `search`, or `find` with a prefix.".into());
            }
            [] if !notes.omitted.is_empty() => {}
            [] => {
                doubt_absence(graph, identifier, self.include_tests, notes)?;
                reply.near_matches = non_empty(near_matches(graph, identifier)?);
                notes.hint(fallback(&shown, self.hint_kind));
            }
            [only] => {
                reply.status = Status::One;
                reply.node = Some(NodeRef::new(graph, &only.target.node));
                reply.reason = Some(only.reason);
            }
            many => {
                reply.status = Status::Many;
                reply.candidates = Some(Candidates::new(graph, many));
                let reason = "pick a candidate's id, or add the type, the package or `hint_kind`";
                notes.hint(
                    Hint::call("tighten identifier", Self::NAME, json!({ "identifier": shown }), reason).advisory(),
                );
            }
        }
        Ok(reply)
    }
}

fn fallback(identifier: &str, kind: Option<NodeKind>) -> Hint {
    let find =
        |label, kind, filter| Hint::call(label, "find", json!({ "kind": kind, "filter": filter }), "list by prefix");
    let path = identifier.find('/').map(|start| &identifier[start..]);
    match (kind, path) {
        (Some(NodeKind::Route), Some(path)) => find("try find route", "route", json!({ "path_prefix": path })),
        (Some(NodeKind::Route), None) => find("try find route", "route", json!({})),
        (Some(NodeKind::Client), Some(path)) => {
            find("try find client", "client", json!({ "target_path_prefix": path }))
        }
        (Some(NodeKind::Client), None) => find("try find client", "client", json!({})),
        _ => Hint::call("try search", "search", json!({ "query": identifier }), "look for it as text"),
    }
}

impl Body for Resolution {
    fn is_empty(&self) -> bool {
        self.status == Status::None
    }

    fn headline(&self, _: &Names) -> String {
        count(self.candidates.as_ref().map_or(usize::from(self.node.is_some()), |many| many.total), "match")
    }

    fn write(&self, text: &mut Text) {
        text.nodes(self.node.iter().chain(self.candidates.iter().flat_map(Candidates::nodes)));
        text.near_matches(self.near_matches.as_deref().unwrap_or_default());
    }

    fn shrink(&mut self) -> bool {
        self.candidates.as_mut().is_some_and(Candidates::shrink)
    }

    fn omitted(&self) -> Vec<Omitted> {
        self.candidates.iter().filter_map(Candidates::omitted).collect()
    }
}
