//! What a node tells of itself, with no more than its own file at hand.

use seamline_model::{Detail, Edge, EdgeKind, Modifiers, Node, Role, SymbolKind};
use seamline_store::{Direction, Stored};

pub(crate) fn is_test(node: &Stored<Node>) -> bool {
    node.file().is_some_and(|file| file.is_test)
}

/// Whether it is a symbol whose FQN starts with its file's path, or one of a library that such code uses.
pub(crate) fn names_by_file(node: &Stored<Node>) -> bool {
    node.symbol().is_some() && node.holder().entry().language.names_by_file()
}

pub(crate) fn is_type(node: &Node) -> bool {
    node.symbol().is_some_and(|symbol| symbol.kind.is_type())
}

pub(crate) fn is_callable(node: &Node) -> bool {
    node.symbol().is_some_and(|symbol| symbol.kind.is_callable())
}

pub(crate) fn is_synthetic(node: &Node) -> bool {
    node.symbol().is_some_and(|symbol| symbol.modifiers.contains(Modifiers::SYNTHETIC))
}

pub(crate) fn has_modifier(node: &Node, any_of: Modifiers) -> bool {
    node.symbol().is_some_and(|symbol| symbol.modifiers.intersects(any_of))
}

pub(crate) fn is_instance_method(node: &Node) -> bool {
    node.symbol().is_some_and(|it| it.kind == SymbolKind::Method && !it.modifiers.contains(Modifiers::STATIC))
}

/// Empty for a node that is not a symbol.
pub(crate) fn simple_name(node: &Node) -> &str {
    node.symbol().map_or("", |symbol| &symbol.name)
}

/// A type's role. A member has none of its own.
pub(crate) fn own_role(node: &Node) -> Option<Role> {
    node.symbol().map(|symbol| if symbol.kind.is_type() { symbol.role } else { Role::Other })
}

pub(crate) fn parent(node: &Stored<Node>) -> Option<Stored<Node>> {
    node.holder().node(node.symbol()?.parent?)
}

/// The member whose call a client or a producer is.
pub(crate) fn sender(node: &Stored<Node>) -> Option<Stored<Node>> {
    match &node.detail {
        Detail::Client(client) => node.holder().node(client.member?),
        Detail::Producer(producer) => node.holder().node(producer.member?),
        Detail::Symbol(_) | Detail::Route(_) => None,
    }
}

/// The edges that a member's body gives rise to. Its own file holds them all, so they cost no lookup.
pub(crate) fn body_edges(member: &Stored<Node>, kinds: &[EdgeKind]) -> Vec<Stored<Edge>> {
    member.holder().edges_of(member.id, Direction::Out).filter(|edge| kinds.contains(&edge.kind)).collect()
}

/// A symbol, then the declarations around it, from the inside out.
pub(crate) fn enclosing(node: &Stored<Node>) -> impl Iterator<Item = Stored<Node>> + use<> {
    std::iter::successors(Some(node.clone()), parent)
}

pub(crate) fn members(ty: &Stored<Node>) -> impl Iterator<Item = Stored<Node>> {
    ty.holder().nodes().filter(|node| node.symbol().is_some_and(|symbol| symbol.parent == Some(ty.id)))
}

/// A symbol's FQN, split into its package and the rest: `a.b` and `Outer.Inner#run(int)`. Outside the JVM, the
/// file stands for the package.
pub(crate) fn split_package(node: &Stored<Node>) -> (&str, &str) {
    let fqn = node.fqn.as_str();
    if names_by_file(node) {
        return fqn.split_once("::").filter(|_| node.file().is_some()).unwrap_or(("", fqn));
    }
    let rest = match enclosing(node).last() {
        _ if node.symbol().is_none() => 0,
        Some(top) if node.file().is_some() && is_type(&top) => top.fqn.len().saturating_sub(simple_name(&top).len()),
        // A library's outer types are not in the graph, so only convention tells where its package ends.
        _ => {
            let owner = fqn.split('#').next().unwrap_or(fqn);
            let folders = owner.split_inclusive('.');
            folders.take_while(|part| part.ends_with('.') && !part.starts_with(char::is_uppercase)).map(str::len).sum()
        }
    };
    let (package, name) = fqn.split_at_checked(rest).unwrap_or(("", fqn));
    (package.trim_end_matches('.'), name)
}
