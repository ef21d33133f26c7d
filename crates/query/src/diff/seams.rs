//! Pairs the routes, clients and producers of two sides. Configuration or a constant can move one whose own file is
//! as it was, so all are compared.

use rustc_hash::FxHashSet;
use seamline_model::{Key, Node, NodeId, NodeKind};
use seamline_store::{Select, Stored};

use super::{Change, ChangeKind, Diff, Outline, Pairing, Successor, Version};
use crate::failure::Result;
use crate::graph::{Graph, sender};
use crate::route_path::template;
use crate::seam_rows::handlers;

struct End {
    node: Stored<Node>,
    /// Of its service, and of its name without the names of variables.
    address: Key,
    /// A route's first handler, or the member that sends, by its id in the new graph.
    owner: Option<Key>,
}

impl Diff<'_> {
    pub(super) fn compare_seams(&mut self) -> Result<()> {
        for kind in [NodeKind::Route, NodeKind::Client, NodeKind::Producer] {
            let (old, new) = (self.old.graph.nodes(Select::Kind(kind))?, self.new.graph.nodes(Select::Kind(kind))?);
            let pairing = Pairing::new(
                ends(self.old.graph, &old, &new, |id| self.new_id(id))?,
                ends(self.new.graph, &new, &old, |id| id)?,
            );
            let pairing = pairing
                .by(|end| Some(end.address.and(end.owner?)))
                .by(|end| (kind == NodeKind::Route).then_some(end.address))
                .by(|end| end.owner)
                .by(|end| Some(Key(end.node.id.to_bits())));
            for (old, new) in pairing.finish() {
                self.note_end(old, new, kind);
            }
        }
        Ok(())
    }

    fn note_end(&mut self, old: Option<End>, new: Option<End>, node_kind: NodeKind) {
        let is_edited = old.as_ref().map(|end| end.address) != new.as_ref().map(|end| end.address);
        if let Some(old) = &old {
            self.note_pair(&old.node, new.as_ref().map(|new| Successor { node: new.node.clone(), is_edited }));
        }
        let (kind, detail) = match (&old, &new) {
            _ if !is_edited => return,
            (Some(old), Some(new)) if old.node.fqn == new.node.fqn => {
                (ChangeKind::Moved, format!("was in {}", self.old.graph.owner(old.node.holder().entry())))
            }
            (Some(old), Some(_)) => (ChangeKind::Changed, format!("was {}", old.node.fqn)),
            (Some(_), None) => (ChangeKind::Deleted, String::new()),
            (None, _) => (ChangeKind::Added, String::new()),
        };
        // A client that moves with its code still calls the same.
        if node_kind == NodeKind::Route || kind != ChangeKind::Moved {
            let [before, after] =
                [old, new].map(|end| end.map(|it| Version { node: it.node, outline: Outline::default() }));
            self.changes.push(Change { kind, before, after, detail, part_of: None });
        }
    }
}

/// Those of `nodes` that the other side does not have as they are.
fn ends(
    graph: &Graph,
    nodes: &[Stored<Node>],
    others: &[Stored<Node>],
    new_id: impl Fn(NodeId) -> NodeId,
) -> Result<Vec<End>> {
    let others: FxHashSet<(NodeId, &str)> = others.iter().map(|node| (node.id, &*node.fqn)).collect();
    let end = |node: &Stored<Node>| {
        let owner = if node.id.kind() == NodeKind::Route { handlers(graph, node)?.pop() } else { sender(node) };
        Ok(End {
            node: node.clone(),
            address: Key::of(graph.owner(node.holder().entry())).and(Key::of(&template(&node.fqn))),
            owner: owner.map(|owner| Key(new_id(owner.id).to_bits())),
        })
    };
    nodes.iter().filter(|node| !others.contains(&(node.id, &*node.fqn))).map(end).collect()
}
