//! Uses of a type or a field that no longer find it.

use seamline_model::{EdgeKind, Modifiers, Node};
use seamline_store::{Direction, Stored};

use super::{Effect, Search, short_name};
use crate::diff::Successor;
use crate::failure::Result;
use crate::graph::{is_synthetic, is_type, members, simple_name, split_package};
use crate::workflow::evidence::Provenance;

/// Each kind of edge, with the direction in which it leads from what is used to its user, and a verb for it.
const USES: [(EdgeKind, Direction, &str); 8] = [
    (EdgeKind::Extends, Direction::In, "extends"),
    (EdgeKind::Implements, Direction::In, "implements"),
    (EdgeKind::Constructs, Direction::In, "constructs"),
    (EdgeKind::References, Direction::In, "uses"),
    (EdgeKind::Imports, Direction::In, "imports"),
    (EdgeKind::Annotates, Direction::Out, "is annotated with"),
    (EdgeKind::WritesField, Direction::In, "writes"),
    (EdgeKind::ReadsField, Direction::In, "reads"),
];

impl Search<'_, '_> {
    pub(super) fn uses(&mut self) -> Result<()> {
        let Some(old) = self.change.before.as_ref().map(|before| &before.node) else { return Ok(()) };
        let graph = self.diff.old.graph;
        self.provenance = Provenance::Reference;
        for (kind, direction, verb) in USES {
            for edge in graph.edges(old.id, direction, &[kind])? {
                let user =
                    graph.node_from(edge.holder(), if direction == Direction::In { edge.from } else { edge.to })?;
                let Some(user) = user.filter(|user| !is_synthetic(user)) else { continue };
                let Some(new) = self.diff.successor(&user)? else { continue };
                let line = self.line_of(&new.node, edge.line, simple_name(old));
                if self.finds_namesake(&new.node, kind, direction, old)? {
                    if let Some((effect, demand)) = self.demand(kind, &new) {
                        self.add(&new.node, line, effect, format!("{verb} {}, which {demand}", short_name(old)));
                    }
                } else if let Some(effect) = self.effect_on(&new, kind, old) {
                    self.add(&new.node, line, effect, format!("{verb} {}", self.fate(old)));
                }
            }
        }
        Ok(())
    }

    /// Whether the user's name for `old` still means something that exists.
    fn finds_namesake(
        &self,
        user: &Stored<Node>,
        kind: EdgeKind,
        direction: Direction,
        old: &Stored<Node>,
    ) -> Result<bool> {
        let graph = self.diff.new.graph;
        let outward = if direction == Direction::In { Direction::Out } else { Direction::In };
        for edge in graph.edges(user.id, outward, &[kind])? {
            let target = graph.node_from(edge.holder(), if outward == Direction::Out { edge.to } else { edge.from })?;
            let Some(target) = target.filter(|target| simple_name(target) == simple_name(old)) else { continue };
            // A type that is found nowhere is taken for a library's, in the package that the user would have it in.
            let import = self.diff.new.source(user).and_then(|source| source.imports.get(simple_name(old)));
            let is_library =
                !is_type(old) || (target.fqn != old.fqn && (import.is_some() || target.fqn.starts_with("java.")));
            if target.file().is_some() || is_library {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Absent if the user no longer has the name.
    fn effect_on(&self, user: &Successor, kind: EdgeKind, old: &Stored<Node>) -> Option<Effect> {
        let Some(source) = self.diff.new.source(&user.node) else { return Some(Effect::Broken) };
        let name = simple_name(old);
        if kind == EdgeKind::Imports {
            return source.imports.values().any(|path| *path == old.fqn).then_some(Effect::Broken);
        }
        let is_members = || members(&user.node).any(|it| !is_synthetic(&it) && source.mentions(it.extent, name));
        match source.mentions(user.node.extent, name) {
            false => None,
            true if user.is_edited && is_type(&user.node) && is_members() => None,
            // The name may now be a local variable's.
            true if user.is_edited && !is_type(old) => Some(Effect::MayBreak),
            true => Some(Effect::Broken),
        }
    }

    /// What a type or a field now asks of a use that still finds it.
    fn demand(&self, kind: EdgeKind, user: &Successor) -> Option<(Effect, String)> {
        let (old, new) = self.change.before.as_ref().zip(self.change.after.as_ref())?;
        let (before, after) = (&old.outline, &new.outline);
        let (gained, lost) = (after.modifiers - before.modifiers, before.modifiers - after.modifiers);
        let is_field = matches!(kind, EdgeKind::ReadsField | EdgeKind::WritesField);
        let is_elsewhere = user.node.holder().entry().path != new.node.holder().entry().path;
        let is_anonymous =
            kind == EdgeKind::Constructs && user.node.holder().nodes().any(|it| simple_name(&it).starts_with("<anon"));
        Some(match kind {
            _ if gained.contains(Modifiers::PRIVATE) && is_elsewhere => (Effect::Broken, "is now private".into()),
            EdgeKind::Extends if gained.contains(Modifiers::FINAL) => (Effect::Broken, "is now final".into()),
            EdgeKind::Constructs if gained.contains(Modifiers::ABSTRACT) && !is_anonymous => {
                (Effect::Broken, "is now abstract".into())
            }
            _ if user.is_edited => return None,
            EdgeKind::WritesField if gained.contains(Modifiers::FINAL) && simple_name(&user.node) != "<init>" => {
                (Effect::Broken, "is now final".into())
            }
            _ if is_field && before.result != after.result => {
                (Effect::MayBreak, format!("is now of type {} instead of {}", after.result, before.result))
            }
            _ if is_field && lost.contains(Modifiers::STATIC) => (Effect::MayBreak, "is no longer static".into()),
            _ if lost.contains(Modifiers::PUBLIC) && split_package(&user.node).0 != split_package(&new.node).0 => {
                (Effect::MayBreak, "is no longer public".into())
            }
            _ => return None,
        })
    }

    /// Where a use now is. In a file that differs, that is where the user first has the name.
    fn line_of(&self, user: &Stored<Node>, old_line: u32, name: &str) -> u32 {
        self.diff.new.source(user).map_or(old_line, |source| source.line_of(user.extent, name))
    }
}
