//! Pairs definitions with a file's nodes by place and name, so that they keep the front end's FQNs and ids.

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{Detail, Node, NodeId, Symbol, SymbolKind};

use super::Located;
use crate::facts::{Definition, Facts};

/// One for each definition.
pub(super) fn locate(facts: &Facts, nodes: &[Node]) -> Vec<Option<Located>> {
    let (mut by_name, mut constructors) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
    for (node, symbol) in nodes.iter().filter_map(|node| Some((node, node.symbol()?))) {
        by_name.entry(name(symbol.kind, &symbol.name)).or_default().push((node, symbol.kind));
        if symbol.kind == SymbolKind::Constructor {
            constructors.entry(symbol.parent).and_modify(|sole| *sole = None).or_insert(Some(node.id));
        }
    }
    let mut taken = FxHashSet::default();
    let locate = |definition: &Definition| {
        let named = by_name.get(name(definition.kind, &definition.name))?;
        // A definition within a function of the same name is not that function.
        let around = named.iter().filter(|(node, _)| {
            (node.extent.start_byte..=node.extent.end_byte).contains(&definition.byte) && !taken.contains(&node.id)
        });
        let nearest = around.min_by_key(|(node, kind)| {
            (kind.is_callable() != definition.kind.is_callable(), node.extent.end_byte - node.extent.start_byte)
        });
        // A front end makes one symbol of a function and its overloads.
        let first = definition
            .fqn
            .rsplit_once('~')
            .filter(|it| it.1.parse::<u32>().is_ok())
            .map_or(&*definition.fqn, |it| it.0);
        let &(node, kind) = nearest.or_else(|| named.iter().find(|(node, _)| node.fqn == first))?;
        taken.insert(node.id);
        let constructor = constructors.get(&Some(node.id)).copied().flatten();
        let constructed = node.symbol()?.parent.filter(|_| kind == SymbolKind::Constructor);
        Some(Located { id: node.id, kind, is_accessor: definition.is_accessor, constructor, constructed })
    };
    facts.definitions.iter().map(locate).collect()
}

/// Each language has its own name for a constructor.
fn name(kind: SymbolKind, name: &str) -> &str {
    if kind == SymbolKind::Constructor { "<init>" } else { name }
}

/// Where the file `is_parsed`, what its front end left to the function around it stays there.
pub(super) fn add(facts: &Facts, path: &str, is_parsed: bool, nodes: &mut Vec<Node>) {
    let mut ids: Vec<Option<NodeId>> = locate(facts, nodes).into_iter().map(|it| Some(it?.id)).collect();
    let mut known: FxHashSet<NodeId> = nodes.iter().map(|node| node.id).collect();
    let parent = |at: usize| facts.definitions.get(at)?.parent.map(|it| it as usize);
    let bodies: Vec<_> = (nodes.iter().filter(|node| node.symbol().is_some_and(|it| it.kind.is_callable())))
        .map(|node| node.extent.start_byte..node.extent.end_byte)
        .collect();
    for at in 0..ids.len() {
        // A method may stand above its type, and a parent must come first.
        let lineage: Vec<_> = std::iter::successors(Some(at), |&at| parent(at)).take(ids.len()).collect();
        for at in lineage.into_iter().rev() {
            let Some(definition) = facts.definitions.get(at).filter(|it| ids[at].is_none() && !it.fqn.is_empty())
            else {
                continue;
            };
            let id = NodeId::symbol(path, &definition.fqn);
            if (is_parsed && bodies.iter().any(|body| body.contains(&definition.byte))) || !known.insert(id) {
                continue;
            }
            let symbol = Symbol {
                parent: parent(at).and_then(|parent| *ids.get(parent)?),
                modifiers: definition.modifiers,
                arity: definition.arity,
                signature: definition.signature.clone(),
                ..Symbol::new(definition.kind, definition.name.clone())
            };
            let (fqn, detail) = (definition.fqn.clone(), Detail::Symbol(symbol));
            nodes.push(Node { id, fqn, extent: definition.extent, detail });
            ids[at] = Some(id);
        }
    }
}
