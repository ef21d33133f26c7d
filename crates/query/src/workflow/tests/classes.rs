//! What a test runner takes for a test, and which classes run one.

use seamline_model::{EdgeKind, EntryPoint, Modifiers, Node, NodeId, SymbolKind};
use seamline_store::{Direction, Recent, Stored};

use crate::failure::Result;
use crate::graph::{Graph, enclosing, is_instance_method, is_test, is_type, members, parent, simple_name};

pub(super) fn has_modifier(node: &Node, modifier: Modifiers) -> bool {
    node.symbol().is_some_and(|symbol| symbol.modifiers.contains(modifier))
}

pub(super) fn has_annotation(node: &Node, names: &[&str]) -> bool {
    node.symbol().is_some_and(|symbol| symbol.annotations.iter().any(|name| names.contains(&name.as_str())))
}

pub(super) fn is_test_method(node: &Stored<Node>) -> bool {
    let Some(symbol) = node.symbol().filter(|_| is_test(node) && is_instance_method(node)) else { return false };
    if symbol.entry_point == Some(EntryPoint::Test) {
        return !has_annotation(node, &["Benchmark"]);
    }
    // Other runners' annotations, JUnit 3's names, and TestNG's annotation on the class.
    let is_marked = |name: &str| name.ends_with("Test") && !name.starts_with("Before") && !name.starts_with("After");
    let is_unmarked_test = |owner: Stored<Node>| {
        let extends = |edge: Stored<seamline_model::Edge>| edge.kind == EdgeKind::Extends && edge.from == owner.id;
        let has_marked_tests = || members(&owner).any(|it| has_annotation(&it, &["Test"]));
        has_annotation(&owner, &["Test"])
            || (symbol.name.starts_with("test") && owner.holder().edges().any(extends) && !has_marked_tests())
    };
    symbol.annotations.iter().any(|name| is_marked(name) || name == "Theory" || name == "Property")
        || (symbol.arity == 0
            && symbol.entry_point.is_none()
            && has_modifier(node, Modifiers::PUBLIC)
            && parent(node).is_some_and(is_unmarked_test))
}

pub(super) fn is_disabled(node: &Node) -> bool {
    has_annotation(node, &["Disabled", "Ignore"])
}

/// Whether a type has tests: of its own, in a nested class, or by inheritance.
fn has_tests(graph: &Graph, ty: &Stored<Node>) -> Result<bool> {
    let declares = |ty: &Stored<Node>| members(ty).any(|it| is_test_method(&it) || has_annotation(&it, &["Nested"]));
    Ok(is_test(ty) && (declares(ty) || graph.ancestors(ty)?.iter().any(declares)))
}

/// Whether a type has tests, or is the base of one that has.
pub(super) fn holds_tests(graph: &Graph, ty: &Stored<Node>) -> Result<bool> {
    Ok(is_test(ty) && (!runners(graph, ty)?.is_empty() || has_tests(graph, ty)?))
}

/// The classes that run a test method, or any test of a type: the one that declares it, and its heirs.
pub(super) fn runners(graph: &Graph, test: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
    graph.cache::<Runners>().0.get_or(test.id, || find_runners(graph, test))
}

#[derive(Default)]
struct Runners(Recent<NodeId, Stored<Node>>);

fn find_runners(graph: &Graph, test: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
    let signature = |method: &Stored<Node>| method.fqn.rsplit_once('#').map(|(_, rest)| rest.to_owned());
    let replaces = |heir: &Stored<Node>| !is_type(test) && members(heir).any(|it| signature(&it) == signature(test));
    let mut family: Vec<_> = enclosing(test).filter(|node| is_type(node)).take(1).collect();
    let (mut runners, mut next) = (Vec::new(), 0);
    while let Some(ty) = family.get(next).cloned() {
        // The tests in the inner classes of an abstract class run within each of its heirs.
        let outer = Some(top_level(&ty)).filter(|outer| outer.id != ty.id && !is_concrete(outer));
        let is_test = has_tests(graph, &ty)?;
        if outer.is_none() && is_concrete(&ty) && is_test {
            runners.push(ty.clone());
        }
        let heirs = graph.edges(ty.id, Direction::In, &[EdgeKind::Extends, EdgeKind::Implements])?;
        let heirs = heirs.iter().filter_map(|edge| edge.holder().node(edge.from)).filter(|heir| !replaces(heir));
        for relative in heirs.chain(outer.filter(|_| is_test)) {
            if family.iter().all(|known| known.id != relative.id) {
                family.push(relative);
            }
        }
        next += 1;
    }
    Ok(runners)
}

fn is_concrete(ty: &Stored<Node>) -> bool {
    ty.symbol().is_some_and(|symbol| matches!(symbol.kind, SymbolKind::Class | SymbolKind::Record))
        && !has_modifier(ty, Modifiers::ABSTRACT)
        && enclosing(ty).all(|outer| is_type(&outer) && !simple_name(&outer).starts_with('<'))
}

pub(super) fn top_level(node: &Stored<Node>) -> Stored<Node> {
    enclosing(node).last().unwrap_or_else(|| node.clone())
}
