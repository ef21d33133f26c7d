//! The calls that say nothing about a flow.

use seamline_model::{EdgeAttrs, EdgeKind, Modifiers, Node, Role, SymbolKind};
use seamline_store::Stored;

use super::tree::Cut;
use crate::failure::Result;
use crate::graph::{Graph, body_edges, has_modifier, members, simple_name};
use crate::lookup::Target;

const LOG_METHODS: [&str; 9] = ["trace", "debug", "info", "warn", "warning", "error", "fatal", "log", "getLogger"];
/// What a type inherits from these tells nothing about it.
const UNIVERSAL_TYPES: [&str; 4] = ["java.lang.Object", "java.lang.Enum", "java.lang.Record", "java.lang.Throwable"];
/// How long a chain of `this(…)` and `super(…)` is read.
const CONSTRUCTOR_LEVELS: usize = 4;
const SHORT_BODY_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Noise {
    Accessors,
    Logging,
    Library,
}

choices!(Noise);

impl Noise {
    pub(super) fn of(graph: &Graph, callee: &Target) -> Result<Option<Self>> {
        let node = &callee.node;
        let owner = owner(node);
        let is_logger = owner.rsplit('.').next().is_some_and(|name| name.contains("Logg") || name.ends_with("Log"));
        Ok(if is_logger && LOG_METHODS.contains(&simple_name(node)) {
            Some(Self::Logging)
        } else if node.file().is_none() {
            let is_inherited = callee.receiver.is_some() && !UNIVERSAL_TYPES.contains(&owner);
            (!is_inherited && library_role(node).is_none()).then_some(Self::Library)
        } else {
            only_holds_data(graph, node, CONSTRUCTOR_LEVELS)?.then_some(Self::Accessors)
        })
    }

    pub(super) fn cut(self) -> Cut {
        match self {
            Self::Accessors => Cut::Accessors,
            Self::Logging => Cut::Logging,
            Self::Library => Cut::Library,
        }
    }
}

fn owner(member: &Node) -> &str {
    member.fqn.split('#').next().unwrap_or_default()
}

/// Generic code calls a repository through the library's own interface.
pub(super) fn library_role(node: &Stored<Node>) -> Option<Role> {
    let owner = owner(node);
    (node.file().is_none() && owner.starts_with("org.springframework.data.") && owner.ends_with("Repository"))
        .then_some(Role::Repository)
}

pub(super) fn is_short(method: &Node) -> bool {
    let lines = method.extent.end_line.saturating_sub(method.extent.line) as usize + 1;
    lines <= SHORT_BODY_LINES + method.symbol().map_or(0, |it| it.annotations.len())
}

/// A generated member, a getter or setter that calls nothing, or a constructor that calls only such code.
fn only_holds_data(graph: &Graph, method: &Stored<Node>, levels: usize) -> Result<bool> {
    let Some(symbol) = method.symbol() else { return Ok(false) };
    if symbol.kind == SymbolKind::Constructor {
        return only_fills_fields(graph, method, levels);
    }
    if has_modifier(method, Modifiers::SYNTHETIC) {
        return Ok(true);
    }
    if has_modifier(method, Modifiers::ABSTRACT | Modifiers::NATIVE) || symbol.arity > 1 || !is_short(method) {
        return Ok(false);
    }
    let edges = body_edges(method, &[EdgeKind::Calls, EdgeKind::ReadsField, EdgeKind::WritesField]);
    let property = ["get", "set", "is"].iter().find_map(|prefix| symbol.name.strip_prefix(prefix));
    let names_field = |id| method.holder().node(id).is_some_and(|field| simple_name(&field) == symbol.name);
    Ok(edges.iter().all(|edge| edge.kind != EdgeKind::Calls)
        && crate::gaps::own_sites(method).next().is_none()
        && (property.is_some_and(|it| it.starts_with(char::is_uppercase)) || edges.iter().any(|it| names_field(it.to))))
}

fn only_fills_fields(graph: &Graph, constructor: &Stored<Node>, levels: usize) -> Result<bool> {
    let kinds = [EdgeKind::Calls, EdgeKind::DeclaresClient, EdgeKind::DeclaresProducer];
    for edge in body_edges(constructor, &kinds) {
        let Some(callee) = graph.node_from(edge.holder(), edge.to)? else { continue };
        let is_inherited = matches!(&edge.attrs, EdgeAttrs::Call(call) if call.receiver_type.is_some());
        let is_minor = match callee.file() {
            Some(_) => levels > 0 && only_holds_data(graph, &callee, levels - 1)?,
            None => !is_inherited || UNIVERSAL_TYPES.contains(&owner(&callee)),
        };
        if !is_minor {
            return Ok(false);
        }
    }
    Ok(members(constructor).next().is_none())
}
