//! One row of a workflow's reply: a place, why it matters, and how that is known.

use seamline_model::{Key, Node, NodeId, NodeKind};
use seamline_store::Stored;
use serde::Serialize;

use crate::breaks::Effect;
use crate::diff::ChangeKind;
use crate::excerpt::Excerpt;
use crate::graph::is_test;
use crate::row::{Shown, row};
use crate::text::{LIBRARY, Names, joined};

/// How a row is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Provenance {
    /// The file's own text.
    Declaration,
    Call,
    /// A call to a declaration that the target overrides.
    Dispatch,
    /// Any other use of a field or a type.
    Reference,
    Inheritance,
    Injection,
    Route,
    CoChange,
    /// Nothing but a similar name.
    Name,
}

row! {
    #[derive(Clone)]
    pub(crate) struct Evidence {
        #[serde(rename = "evidence_id")]
        pub(crate) key: String,
        id: Option<Shown<NodeId>>,
        kind: Option<NodeKind>,
        fqn: Option<String>,
        pub(crate) file: Option<String>,
        pub(crate) line: Option<u32>,
        is_test: Option<bool>,
        pub(crate) microservice: Option<String>,
        /// The other services that send to a route.
        pub(crate) called_by: Option<Vec<String>>,
        pub(crate) change: Option<ChangeKind>,
        pub(crate) former_fqn: Option<String>,
        pub(crate) effect: Option<Effect>,
        /// The `evidence_id` of the change that has this effect.
        pub(crate) cause: Option<String>,
        pub(crate) provenance: Provenance,
        pub(crate) reason: String,
        pub(crate) source: Option<Excerpt>,
        #[serde(skip)]
        pub(crate) node: Option<Stored<Node>>,
    }
}

impl Evidence {
    /// The id rests on the section and the file alone, so it outlasts edits and generations.
    pub(crate) fn of_file(section: &str, path: &str, provenance: Provenance, reason: String) -> Self {
        Self {
            key: key(section, path),
            id: None,
            kind: None,
            fqn: None,
            file: Some(path.to_owned()),
            line: None,
            is_test: None,
            microservice: None,
            called_by: None,
            change: None,
            former_fqn: None,
            effect: None,
            cause: None,
            provenance,
            reason,
            source: None,
            node: None,
        }
    }

    pub(crate) fn of_node(section: &str, node: &Stored<Node>, provenance: Provenance, reason: String) -> Self {
        Self {
            id: Some(Shown(node.id)),
            kind: Some(node.id.kind()),
            fqn: Some(node.fqn.clone()),
            file: node.file().map(|file| file.path.clone()),
            line: node.file().map(|_| node.extent.line),
            is_test: is_test(node).then_some(true),
            node: Some(node.clone()),
            ..Self::of_file(section, &node.id.to_string(), provenance, reason)
        }
    }

    pub(crate) fn changed(self, change: ChangeKind) -> Self {
        Self { change: Some(change), ..self }
    }

    pub(crate) fn is_test(&self) -> bool {
        self.is_test.is_some()
    }

    /// The line above its own in the text.
    pub(super) fn heading(&self) -> &str {
        self.file.as_deref().unwrap_or(LIBRARY)
    }

    pub(super) fn to_line(&self, names: &Names) -> String {
        let name = self.node.as_ref().map(|node| names.of(node));
        let place = joined(self.line.map(|line| line.to_string()).into_iter().chain(name), " ");
        let callers = self.called_by.as_ref().map(|services| format!("; called by {}", services.join(", ")));
        format!("{place}{}{}{}", if place.is_empty() { "" } else { ": " }, self.reason, callers.unwrap_or_default())
    }
}

fn key(section: &str, subject: &str) -> String {
    format!("ev:{:010x}", Key::of(&format!("{section}\0{subject}")).0 >> 24)
}

/// `a, b, c and 4 more`.
pub(crate) fn few(names: impl IntoIterator<Item: ToString>) -> String {
    const MOST: usize = 3;
    let mut distinct: Vec<String> = Vec::new();
    for name in names.into_iter().map(|name| name.to_string()) {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    match distinct.len().checked_sub(MOST) {
        Some(more @ 2..) => format!("{} and {more} more", distinct[..MOST].join(", ")),
        _ => distinct.join(", "),
    }
}
