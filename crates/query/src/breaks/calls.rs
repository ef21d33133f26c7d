//! Calls that no longer bind, that bind to something else, or whose callee now promises less.

use std::collections::BTreeSet;

use seamline_model::{
    CallStrategy, EdgeAttrs, EdgeKind, Key, Modifiers, Node, NodeId, Reach, UnresolvedReason, UnresolvedSite,
};
use seamline_store::{Direction, Stored};

use super::{Effect, Search, short_name};
use crate::diff::{Pairing, Side, Version};
use crate::failure::Result;
use crate::gaps::own_sites;
use crate::graph::{names_by_file, parent, simple_name};
use crate::workflow::evidence::Provenance;

struct Site {
    line: u32,
    byte: u32,
    /// Stands for its text, in a file that differs.
    text: Option<Key>,
    callee: Callee,
}

enum Callee {
    Bound(Stored<Node>),
    /// Some method of a library's type whose signatures are not known.
    Opaque,
    Unbound(Stored<UnresolvedSite>),
}

/// A member's calls to one name, in order.
fn sites(side: &Side<'_>, member: &Stored<Node>, name: &str) -> Result<Vec<Site>> {
    let place = |line, byte, callee| Site { line, byte, text: side.source(member).map(|it| it.call_at(byte)), callee };
    let unbound = own_sites(member).filter(|site| site.callee_simple == name);
    let mut sites: Vec<Site> = unbound.map(|it| place(it.line, it.byte, Callee::Unbound(it))).collect();
    for edge in side.graph.edges(member.id, Direction::Out, &[EdgeKind::Calls])? {
        let callee = side.graph.node_from(edge.holder(), edge.to)?.filter(|callee| simple_name(callee) == name);
        if let (EdgeAttrs::Call(call), Some(callee)) = (&edge.attrs, callee) {
            let is_opaque = call.strategy == CallStrategy::ExternalReceiver;
            sites.push(place(edge.line, call.byte, if is_opaque { Callee::Opaque } else { Callee::Bound(callee) }));
        }
    }
    sites.sort_by_key(|site| site.byte);
    Ok(sites)
}

impl Search<'_, '_> {
    pub(super) fn calls(&mut self) -> Result<()> {
        self.provenance = Provenance::Call;
        let (old, new) = (self.change.before.as_ref(), self.change.after.as_ref());
        if let Some(old) = old {
            self.calls_to(&old.node)?;
        }
        // A new overload can take a call from another, or leave it with two to choose from.
        if let Some(new) = new.filter(|_| self.change.part_of.is_none()) {
            let (graph, name) = (self.diff.new.graph, simple_name(&new.node));
            let bound = graph.edges(new.node.id, Direction::In, &[EdgeKind::Calls])?;
            let unbound = graph.unresolved_named(name)?;
            let unbound = unbound.iter().filter(|site| names(site, new.node.id)).map(|site| site.caller);
            for caller in bound.iter().map(|edge| edge.from).chain(unbound).collect::<BTreeSet<_>>() {
                if let Some(caller) = graph.node(caller)? {
                    self.compare_sites(self.diff.predecessor(caller.id)?.as_ref(), &caller, name, None)?;
                }
            }
        }
        Ok(())
    }

    /// Follows each call to a method of the old graph into the new.
    pub(super) fn calls_to(&mut self, callee: &Stored<Node>) -> Result<()> {
        let graph = self.diff.old.graph;
        let edges = graph.edges(callee.id, Direction::In, &[EdgeKind::Calls])?;
        for caller in edges.iter().map(|edge| edge.from).collect::<BTreeSet<_>>() {
            self.calls_from(caller, callee)?;
        }
        Ok(())
    }

    pub(super) fn calls_from(&mut self, member: NodeId, callee: &Stored<Node>) -> Result<()> {
        let Some(old) = self.diff.old.graph.node(member)? else { return Ok(()) };
        let Some(new) = self.diff.successor(&old)? else { return Ok(()) };
        self.compare_sites(Some(&old), &new.node, simple_name(callee), Some(callee))
    }

    /// Looks at the calls that were to `former`, or without one at those that may now be to the changed method.
    fn compare_sites(
        &mut self,
        old: Option<&Stored<Node>>,
        new: &Stored<Node>,
        name: &str,
        former: Option<&Stored<Node>>,
    ) -> Result<()> {
        let diff = self.diff;
        let is_edited = old.map(|old| diff.successor(old)).transpose()?.flatten().is_none_or(|it| it.is_edited);
        let before = old.map(|old| sites(&diff.old, old, name)).transpose()?.unwrap_or_default();
        let pairing = Pairing::new(before, sites(&diff.new, new, name)?)
            .by(|site| Some(site.text.filter(|_| is_edited).unwrap_or_default()));
        for (before, after) in pairing.finish() {
            let Some(after) = after else { continue };
            let finding = match (before.map(|site| site.callee), former) {
                (Some(Callee::Bound(was)), Some(former)) if was.id == former.id => {
                    self.outcome(&was, &after.callee, is_edited)?
                }
                (Some(Callee::Bound(was)), None) => self.capture(&was, &after.callee)?,
                (None, _) => self.misfit(&after.callee, former),
                _ => None,
            };
            if let Some((effect, reason)) = finding {
                self.add(new, after.line, effect, reason);
            }
        }
        Ok(())
    }

    /// Of a call that is written as it was, and was to a method that the change concerns.
    fn outcome(&self, was: &Stored<Node>, now: &Callee, is_edited: bool) -> Result<Option<(Effect, String)>> {
        let reason = format!("calls {}", self.fate(was));
        Ok(match now {
            Callee::Unbound(_) => Some((Effect::Broken, reason)),
            Callee::Opaque if self.change.part_of.is_some() => {
                // The type itself is gone, so its users are found by its name.
                None
            }
            Callee::Opaque => Some((Effect::MayBreak, format!("{reason}; only a library could still declare it"))),
            Callee::Bound(now) if now.id == self.diff.new_id(was.id) => {
                let versions = self.change.before.as_ref().zip(self.change.after.as_ref());
                let versions = versions.filter(|(old, _)| old.node.id == was.id && !is_edited);
                let demand = versions.and_then(|(old, new)| demand(old, new));
                demand.map(|demand| (Effect::MayBreak, format!("calls {}, which {demand}", short_name(now))))
            }
            Callee::Bound(now) => self
                .is_same_family(was, now)?
                .then(|| (Effect::Rebound, format!("now calls {} instead of {}", short_name(now), self.fate(was)))),
        })
    }

    /// Of a call that is written as it was, and was to another method.
    fn capture(&self, was: &Stored<Node>, now: &Callee) -> Result<Option<(Effect, String)>> {
        let (graph, new) = (self.diff.new.graph, self.change.node());
        // A call whose own callee has changed is that change's.
        let is_intact = self.diff.successor(was)?.is_some_and(|it| it.node.id == was.id && was.id != new.id);
        Ok(match now {
            _ if !is_intact && was.file().is_some() => None,
            Callee::Unbound(site) if names(site, new.id) && site.reason == UnresolvedReason::AmbiguousOverload => {
                let reason = format!("called {}, and {} may now fit as well", short_name(was), short_name(new));
                Some((Effect::MayBreak, reason))
            }
            Callee::Bound(now) if now.id == new.id => {
                let overridden = graph.edges(new.id, Direction::Out, &[EdgeKind::Overrides])?;
                (overridden.iter().all(|edge| edge.to != was.id) && self.is_same_family(was, now)?)
                    .then(|| (Effect::Rebound, format!("now calls {} instead of {}", short_name(now), short_name(was))))
            }
            _ => None,
        })
    }

    /// Of a call that is new, or was rewritten.
    fn misfit(&self, now: &Callee, former: Option<&Stored<Node>>) -> Option<(Effect, String)> {
        let Callee::Unbound(site) = now else { return None };
        let reason = match former {
            _ if site.reason != UnresolvedReason::NoApplicableMethod => return None,
            Some(former) => format!("still calls {}", self.fate(former)),
            None if names(site, self.change.node().id) => {
                format!("its arguments do not fit {}", short_name(self.change.node()))
            }
            None => return None,
        };
        Some((Effect::Broken, reason))
    }

    /// Whether one receiver could have both methods. If not, the caller was given another receiver on purpose.
    fn is_same_family(&self, was: &Stored<Node>, now: &Stored<Node>) -> Result<bool> {
        let graph = self.diff.new.graph;
        let old_owner = parent(was).map(|owner| self.diff.successor(&owner)).transpose()?;
        Ok(match (old_owner, parent(now)) {
            (Some(None), _) => false,
            (Some(Some(one)), Some(other)) => {
                let is_below = |sub, id| Result::<_>::Ok(graph.ancestors(sub)?.iter().any(|above| above.id == id));
                one.node.id == other.id || is_below(&one.node, other.id)? || is_below(&other, one.node.id)?
            }
            // A library's method has no parent in the graph.
            (Some(Some(_)), None) | (None, _) => true,
        })
    }
}

fn names(site: &UnresolvedSite, method: NodeId) -> bool {
    matches!(&site.reach, Reach::Candidates(candidates) if candidates.contains(&method))
}

/// What a method now asks of a call that still binds to it.
fn demand(old: &Version, new: &Version) -> Option<String> {
    // There a call binds whatever its arguments.
    if names_by_file(&new.node) && old.outline.header != new.outline.header {
        return Some(format!("now takes ({}) instead of ({})", new.outline.header, old.outline.header));
    }
    let (old, new) = (&old.outline, &new.outline);
    let thrown: Vec<&str> = new.throws.iter().filter(|it| !old.throws.contains(it)).map(String::as_str).collect();
    if old.result != new.result && old.result != "void" {
        Some(format!("now returns {} instead of {}", new.result, old.result))
    } else if !thrown.is_empty() {
        Some(format!("now throws {}", thrown.join(", ")))
    } else {
        (old.modifiers - new.modifiers).contains(Modifiers::STATIC).then(|| "is no longer static".to_owned())
    }
}
