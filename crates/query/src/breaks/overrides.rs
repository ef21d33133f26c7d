//! Methods that no longer override, and classes that no longer implement or inherit.

use rustc_hash::FxHashSet;
use seamline_model::{Edge, EdgeKind, Modifiers, Node, NodeId, SymbolKind};
use seamline_store::{Direction, Stored};

use super::{Effect, Search, short_name};
use crate::diff::ChangeKind;
use crate::failure::Result;
use crate::graph::{Graph, is_callable, is_type, members, parent};
use crate::workflow::evidence::Provenance;

const SUBTYPING: [EdgeKind; 2] = [EdgeKind::Extends, EdgeKind::Implements];

impl Search<'_, '_> {
    pub(super) fn overrides(&mut self) -> Result<()> {
        self.provenance = Provenance::Inheritance;
        let (diff, change) = (self.diff, self.change);
        if let Some(old) = &change.before {
            for overrider in step(diff.old.graph, old.node.id, Direction::In, &[EdgeKind::Overrides])? {
                self.overrider(&overrider, &old.node)?;
            }
            let owner = parent(&old.node).map(|owner| diff.successor(&owner)).transpose()?.flatten();
            for above in step(diff.old.graph, old.node.id, Direction::Out, &[EdgeKind::Overrides])? {
                let Some(owner) = &owner else { break };
                let kept = if above.file().is_some() {
                    // Where that one has changed too, it is the cause.
                    diff.successor(&above)?.filter(|it| !it.is_edited).map(|it| it.node)
                } else {
                    let supertypes = step(diff.new.graph, owner.node.id, Direction::Out, &SUBTYPING)?;
                    let declares = |ty: &Stored<Node>| above.fqn.split('#').next() == Some(&ty.fqn);
                    (!owner.is_edited || supertypes.iter().any(declares)).then_some(above)
                };
                if let Some(above) = kept {
                    self.unimplemented(&above, &owner.node)?;
                    self.overrider(&old.node, &above)?;
                }
            }
        }
        let new = change.after.as_ref().filter(|_| change.part_of.is_none());
        match new.and_then(|new| Some((&new.node, parent(&new.node)?))) {
            Some((method, owner)) => self.unimplemented(method, &owner),
            None => Ok(()),
        }
    }

    /// `overrider` is of the old graph, where it overrode `above`.
    fn overrider(&mut self, overrider: &Stored<Node>, above: &Stored<Node>) -> Result<()> {
        let Some(new) = self.diff.successor(overrider)? else { return Ok(()) };
        let (node, line) = (&new.node, new.node.extent.line);
        let is_cause = self.change.before.as_ref().is_some_and(|before| before.node.id == overrider.id);
        if self.diff.new.graph.edges(node.id, Direction::Out, &[EdgeKind::Overrides])?.is_empty() {
            let claims = node.symbol().is_some_and(|symbol| symbol.annotations.iter().any(|name| name == "Override"));
            let lost = if is_cause { short_name(above).to_owned() } else { self.fate(above) };
            if claims {
                self.add(node, line, Effect::Broken, format!("has @Override, and no longer overrides {lost}"));
            } else if !new.is_edited && self.change.after.is_some() {
                self.add(node, line, Effect::MayBreak, format!("no longer overrides {lost}"));
            }
        } else if let (Some(before), Some(after), false) = (&self.change.before, &self.change.after, new.is_edited) {
            let (before, after) = (&before.outline, &after.outline);
            let effect = if (after.modifiers - before.modifiers).intersects(Modifiers::FINAL | Modifiers::STATIC) {
                Effect::Broken
            } else if before.result != after.result || before.throws.iter().any(|it| !after.throws.contains(it)) {
                Effect::MayBreak
            } else {
                return Ok(());
            };
            self.add(node, line, effect, format!("overrides {}", self.fate(above)));
        }
        Ok(())
    }

    /// The classes at and below `top` that have no body for `method`. Both are of the new graph.
    fn unimplemented(&mut self, method: &Stored<Node>, top: &Stored<Node>) -> Result<()> {
        let graph = self.diff.new.graph;
        // An annotation's elements are given where it is used.
        if !is_abstract(method) || top.symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Annotation) {
            return Ok(());
        }
        let bodies = closure(graph, method, &[EdgeKind::Overrides])?;
        let bodies = bodies.iter().filter(|body| !is_abstract(body));
        let implementers: FxHashSet<NodeId> = bodies.filter_map(|body| body.symbol()?.parent).collect();
        for class in closure(graph, top, &SUBTYPING)? {
            let lineage = [vec![class.clone()], graph.ancestors(&class)?].concat();
            let kind = class.symbol().map(|symbol| symbol.kind);
            // An enum's constants may each have the body.
            let is_concrete = matches!(kind, Some(SymbolKind::Class | SymbolKind::Record)) && !is_abstract(&class);
            let owes =
                method.file().is_none() || lineage.iter().any(|it| Some(it.id) == parent(method).map(|it| it.id));
            if !is_concrete || !owes || lineage.iter().any(|ty| implementers.contains(&ty.id)) {
                continue;
            }
            let mut has_library_superclass = false;
            for ty in lineage.iter().filter(|ty| ty.symbol().is_some_and(|it| it.kind == SymbolKind::Class)) {
                let above = step(graph, ty.id, Direction::Out, &[EdgeKind::Extends])?;
                has_library_superclass |= above.iter().any(|it| it.file().is_none());
            }
            let effect = if has_library_superclass { Effect::MayBreak } else { Effect::Broken };
            self.add(&class, class.extent.line, effect, format!("does not implement {}", short_name(method)));
        }
        Ok(())
    }

    /// What a type loses or owes because its supertypes are others.
    pub(super) fn inheritance(&mut self) -> Result<()> {
        let (diff, change) = (self.diff, self.change);
        let versions = change.before.as_ref().zip(change.after.as_ref());
        let Some((old, new)) =
            versions.filter(|_| change.kind == ChangeKind::SignatureChanged && is_type(change.node()))
        else {
            return Ok(());
        };
        self.provenance = Provenance::Call;
        let (before, after) = (diff.old.graph.ancestors(&old.node)?, diff.new.graph.ancestors(&new.node)?);
        for lost in before.iter().filter(|ty| after.iter().all(|it| it.id != diff.new_id(ty.id))) {
            for method in members(lost).filter(|member| is_callable(member)) {
                self.calls_to(&method)?;
            }
        }
        for edge in diff.old.graph.calls_through(old.node.id)? {
            if let Some(callee) = diff.old.graph.node(edge.to)? {
                self.calls_from(edge.from, &callee)?;
            }
        }
        self.provenance = Provenance::Inheritance;
        for method in members(&old.node).filter(|member| is_callable(member)) {
            for above in step(diff.old.graph, method.id, Direction::Out, &[EdgeKind::Overrides])? {
                self.overrider(&method, &above)?;
            }
        }
        for ty in &after {
            members(ty).try_for_each(|method| self.unimplemented(&method, &new.node))?;
        }
        Ok(())
    }
}

fn is_abstract(node: &Node) -> bool {
    node.symbol().is_some_and(|symbol| symbol.modifiers.contains(Modifiers::ABSTRACT))
}

fn step(graph: &Graph, id: NodeId, direction: Direction, kinds: &[EdgeKind]) -> Result<Vec<Stored<Node>>> {
    let edges = graph.edges(id, direction, kinds)?;
    let other_end = |edge: &Stored<Edge>| if direction == Direction::In { edge.from } else { edge.to };
    edges.iter().filter_map(|edge| graph.node_from(edge.holder(), other_end(edge)).transpose()).collect()
}

/// A node, and all that leads to it along these edges.
fn closure(graph: &Graph, start: &Stored<Node>, kinds: &[EdgeKind]) -> Result<Vec<Stored<Node>>> {
    let (mut found, mut seen, mut next) = (vec![start.clone()], FxHashSet::from_iter([start.id]), 0);
    while let Some(id) = found.get(next).map(|node| node.id) {
        found.extend(step(graph, id, Direction::In, kinds)?.into_iter().filter(|node| seen.insert(node.id)));
        next += 1;
    }
    Ok(found)
}
