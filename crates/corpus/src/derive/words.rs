//! The English of derived labels.

use seamline_model::{EdgeKind, Role};

use crate::motif::Shape;
use crate::{Motif, Symbol, Typing};

/// `controller method`, `interface`; or only `controller`.
pub(super) fn noun(symbol: &Symbol, typing: Typing) -> String {
    let (role, kind) = (symbol.role.to_string().to_lowercase(), symbol.kind.to_string().replace('_', " "));
    match typing {
        _ if symbol.role == Role::Other => kind,
        Typing::Kind => format!("{role} {kind}"),
        Typing::Role => role,
    }
}

pub(super) fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with('s') { "es" } else { "s" })
}

pub(super) fn sentence(motif: &Motif, [first, centre, last]: &[String; 3]) -> String {
    let [a, b] = motif.arms.map(verb);
    match motif.shape {
        Shape::Path => format!("{first} {a} {centre}, which {b} {last}"),
        Shape::V if (a, first) == (b, last) => format!("{centre} {a} more than one {first}"),
        Shape::V if a == b => format!("{centre} {a} {first} and {last}"),
        Shape::V => format!("{centre} {a} {first} and {b} {last}"),
        Shape::W if (a, first) == (b, last) => format!("{centre} that more than one {first} {a}"),
        Shape::W => format!("{centre} that {first} {a} and {last} {b}"),
    }
}

fn verb(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Extends => "extends",
        EdgeKind::Implements => "implements",
        EdgeKind::Injects => "injects",
        EdgeKind::Declares | EdgeKind::DeclaresClient | EdgeKind::DeclaresProducer => "contains",
        EdgeKind::Overrides => "overrides",
        EdgeKind::Calls => "calls",
        EdgeKind::Exposes => "exposes",
        EdgeKind::HttpCalls => "requests",
        EdgeKind::AsyncCalls => "messages",
        EdgeKind::References => "uses",
        EdgeKind::Imports => "imports",
        EdgeKind::Annotates => "annotates",
        EdgeKind::ReadsField => "reads",
        EdgeKind::WritesField => "writes",
        EdgeKind::TypeOf => "holds",
        EdgeKind::ReturnsType => "returns",
        EdgeKind::Constructs => "constructs",
    }
}

/// What symbols with such an edge do. `None` where it would tell a reader nothing.
pub(super) fn habit(kind: EdgeKind, is_incoming: bool) -> Option<&'static str> {
    let [incoming, outgoing] = match kind {
        EdgeKind::Extends => ["are extended", "extend a type"],
        EdgeKind::Implements => ["are implemented", "implement an interface"],
        EdgeKind::Injects => ["are injected", "inject others"],
        EdgeKind::Overrides => ["are overridden", "override"],
        EdgeKind::Calls => ["are called", "call others"],
        EdgeKind::Exposes => ["", "serve a route"],
        EdgeKind::HttpCalls => ["get requests", "send requests"],
        EdgeKind::AsyncCalls => ["get messages", "send messages"],
        EdgeKind::ReadsField => ["are read", "read fields"],
        EdgeKind::WritesField => ["are written", "write fields"],
        EdgeKind::TypeOf => ["are held in fields", ""],
        EdgeKind::ReturnsType => ["are returned", ""],
        EdgeKind::Constructs => ["are constructed", "construct objects"],
        _ => return None,
    };
    Some(if is_incoming { incoming } else { outgoing }).filter(|habit| !habit.is_empty())
}

/// The word by which such names are told: `get*` for what is called, and else the last, as in `*Exception`.
pub(super) fn affix(symbol: &Symbol) -> Option<String> {
    let name = Some(symbol.simple_name()).filter(|name| name.starts_with(char::is_alphabetic) && name.is_ascii())?;
    let bytes = name.as_bytes();
    let mut starts = (1..bytes.len())
        .filter(|&at| bytes[at - 1] == b'_' || bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase());
    Some(if symbol.kind.is_callable() {
        format!("{}*", &name[..starts.next().unwrap_or(name.len())])
    } else {
        format!("*{}", &name[starts.next_back().unwrap_or(0)..])
    })
}
