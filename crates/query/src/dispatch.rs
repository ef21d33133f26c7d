//! The step from a call to the methods that it can run, and the same test for a walk against the calls.

mod injected;

use rustc_hash::FxHashMap;
use seamline_model::{CallStrategy, EdgeKind, Modifiers, Node, NodeId, Receiver, Role, Str, SymbolKind};
use seamline_store::{Direction, FileEntry, Stored};

use crate::failure::Result;
use crate::graph::{Graph, has_modifier, is_instance_method, is_test, own_role, parent};
use crate::hierarchy::{Hierarchy, Nodes};
use crate::hop::Hop;
use crate::lookup::Target;

/// What one call can run.
#[derive(Default)]
pub(crate) struct Dispatched {
    /// Each has a `receiver` where the object is known to be of a type that only inherits the method. The callee
    /// itself stands here where no code of the project is known to implement it.
    pub(crate) targets: Vec<Target>,
    /// The implementations in tests that were left out.
    pub(crate) tests: usize,
    /// The callee has too many overriders to read, so it stands for them.
    pub(crate) is_too_wide: bool,
}

/// Keeps what it has read, so one walk should use one.
pub(crate) struct Dispatcher<'g> {
    graph: &'g Graph<'g>,
    include_tests: bool,
    pub(crate) hierarchy: Hierarchy<'g>,
    /// By the type of the object that has the field, and the field's name.
    injected: FxHashMap<(NodeId, Str), Nodes>,
}

impl<'g> Dispatcher<'g> {
    /// No call is followed to more than `widest` methods, unless they are those of beans.
    pub(crate) fn new(graph: &'g Graph<'g>, include_tests: bool, widest: usize) -> Self {
        Self { graph, include_tests, hierarchy: Hierarchy::new(graph, widest), injected: FxHashMap::default() }
    }

    /// `hop` is a `CALLS` hop out of `from`. Only code that can run in one process with `home` counts.
    pub(crate) fn targets(&mut self, from: &Target, hop: &Hop, home: &FileEntry) -> Result<Dispatched> {
        let callee = &hop.other;
        let written = written(hop);
        let ty = self.receiver_type(from, hop, callee)?;
        let bound = Target { node: callee.clone(), receiver: heir(ty.as_ref(), callee) };
        if written.is_some_and(|it| it.is_super) || !is_overridable(callee) {
            return Ok(Dispatched { targets: vec![bound], ..Dispatched::default() });
        }
        let beans = self.beans(from, hop, ty.as_ref())?;
        let mut found = Vec::new();
        for bean in beans.iter() {
            let method = self.hierarchy.implementation(bean, callee)?;
            found.extend(method.map(|node| Target { receiver: heir(Some(bean), &node), node }));
        }
        if found.is_empty()
            && let Some(ty) = &ty
        {
            match self.implementations(ty, callee)? {
                Some(methods) => found = methods,
                None => return Ok(Dispatched { targets: vec![bound], tests: 0, is_too_wide: true }),
            }
            let homes = [home, hop.edge.holder().entry()];
            found.retain(|it| it.node.file().is_none_or(|file| homes.iter().all(|home| self.coexist(home, file))));
        }
        let is_left_out = |it: &mut Target| !self.include_tests && is_test(&it.node) && it.node.id != callee.id;
        let tests = found.extract_if(.., is_left_out).count();
        // A library's own code may run, and a declared client sends its request whatever fallback implements it.
        let runs_itself = found.is_empty()
            || (callee.file().is_none() && beans.is_empty() && !has_modifier(callee, Modifiers::ABSTRACT))
            || self.is_declared_client(callee, ty.as_ref())?;
        if runs_itself {
            found.insert(0, bound);
        }
        Ok(Dispatched { targets: found, tests, is_too_wide: false })
    }

    /// What can run for `method` on an object of type `ty` or below. Absent where that is too much to read.
    pub(crate) fn implementations(&mut self, ty: &Stored<Node>, method: &Stored<Node>) -> Result<Option<Vec<Target>>> {
        let is_declarer = owner_id(method) == Some(ty.id);
        let is_concrete = |it: &Stored<Node>| !has_modifier(it, Modifiers::ABSTRACT);
        let overriders = self.hierarchy.overriders(method)?;
        let own = match &overriders {
            Some(overriders) if is_declarer || overriders.is_empty() => {
                Some(method.clone()).filter(|it| is_concrete(it) && it.file().is_some())
            }
            _ => self.hierarchy.implementation(ty, method)?,
        };
        let mut found: Vec<_> = own.into_iter().map(|node| Target { receiver: heir(Some(ty), &node), node }).collect();
        let mut below = Vec::new();
        match &overriders {
            Some(all) if is_declarer || all.is_empty() => below.extend(all.iter().cloned()),
            None if is_declarer => return Ok(None),
            _ => match (self.hierarchy.subtypes(ty)?, &overriders) {
                (Some(subtypes), _) => {
                    for subtype in subtypes.iter() {
                        below.extend(self.hierarchy.implementation(subtype, method)?);
                    }
                }
                (None, Some(all)) => {
                    for overrider in all.iter() {
                        if parent(overrider).map_or(Ok(false), |it| self.hierarchy.is_subtype(&it, ty.id))? {
                            below.push(overrider.clone());
                        }
                    }
                }
                (None, None) => return Ok(None),
            },
        }
        if found.is_empty() && below.is_empty() && has_fragments(ty) && method.file().is_some() {
            below.extend(overriders.iter().flat_map(|all| all.iter().cloned()));
        }
        for node in below.into_iter().filter(is_concrete) {
            if found.iter().all(|known| known.node.id != node.id) {
                found.push(node.into());
            }
        }
        Ok(Some(found))
    }

    /// For a `CALLS` hop into `method`: the caller, if its call can run the method. A call on `this` hands on what is
    /// known of the object.
    pub(crate) fn caller(&mut self, method: &Target, hop: &Hop) -> Result<Option<Target>> {
        let caller = Target::from(hop.other.clone());
        let class = method.receiver.clone().or_else(|| parent(&method.node));
        let Some(class) = class.filter(|_| is_instance_method(&method.node) && method.node.file().is_some()) else {
            return Ok(Some(caller));
        };
        if (hop.is_dispatch() || method.receiver.is_some()) && !self.could_receive(&caller, hop, &class, method)? {
            return Ok(None);
        }
        let is_on_heir = match parent(&caller.node) {
            Some(owner) if is_on_this(hop) && owner.id != class.id => self.hierarchy.is_subtype(&class, owner.id)?,
            _ => false,
        };
        Ok(Some(Target { receiver: is_on_heir.then_some(class), ..caller }))
    }

    fn could_receive(&mut self, from: &Target, hop: &Hop, class: &Stored<Node>, method: &Target) -> Result<bool> {
        let callee = hop.via.node().unwrap_or(&method.node);
        let is_apart = !self.coexist(hop.edge.holder().entry(), class.holder().entry());
        if is_apart || (hop.is_dispatch() && written(hop).is_some_and(|it| it.is_super)) {
            return Ok(false);
        }
        let Some(ty) = self.receiver_type(from, hop, callee)? else { return Ok(true) };
        let mut has_bean = false;
        for bean in self.beans(from, hop, Some(&ty))?.iter() {
            let Some(runs) = self.hierarchy.implementation(bean, callee)? else { continue };
            has_bean = true;
            let is_abstract = has_modifier(&method.node, Modifiers::ABSTRACT);
            if (runs.id == method.node.id || is_abstract) && self.hierarchy.is_subtype(bean, class.id)? {
                return Ok(true);
            }
        }
        // A subclass may join the method to an interface that its own class knows nothing of.
        let is_joined_below = !owner_id(callee).map_or(Ok(true), |id| self.hierarchy.is_subtype(class, id))?;
        Ok(!has_bean && (is_joined_below || has_fragments(&ty) || self.hierarchy.are_related(&ty, class)?))
    }

    /// The narrowest of the project's types that the receiver is known to have.
    fn receiver_type(&mut self, from: &Target, hop: &Hop, callee: &Stored<Node>) -> Result<Option<Stored<Node>>> {
        let subtype = written(hop).and_then(|it| it.subtype).or(hop.call().and_then(|call| call.receiver_type));
        let ty = match subtype {
            Some(id) => self.graph.node_from(hop.edge.holder(), id)?,
            None => callee.file().and_then(|_| parent(callee)),
        };
        if let (Some(this), Some(ty)) = (&from.receiver, &ty)
            && is_on_this(hop)
            && is_instance_method(callee)
            && self.hierarchy.is_subtype(this, ty.id)?
        {
            return Ok(Some(this.clone()));
        }
        Ok(ty)
    }

    fn is_declared_client(&self, callee: &Stored<Node>, ty: Option<&Stored<Node>>) -> Result<bool> {
        Ok(has_modifier(callee, Modifiers::ABSTRACT)
            && ty.is_some_and(|ty| own_role(ty) == Some(Role::Client))
            && !self.graph.edges(callee.id, Direction::Out, &[EdgeKind::DeclaresClient])?.is_empty())
    }

    /// Whether one process can hold the code of both files.
    fn coexist(&self, one: &FileEntry, other: &FileEntry) -> bool {
        let layout = self.graph.layout();
        let is_seen = layout.sees(one, other) || layout.sees(other, one);
        is_seen
            || match layout.service(one).zip(layout.service(other)) {
                Some((one, other)) => one == other,
                None => layout.scopes.iter().any(|it| it.sees.contains(&one.scope) && it.sees.contains(&other.scope)),
            }
    }
}

fn written(hop: &Hop) -> Option<&Receiver> {
    hop.call()?.receiver.as_deref()
}

fn is_on_this(hop: &Hop) -> bool {
    hop.call().is_some_and(|call| call.strategy == CallStrategy::ThisSuper)
}

fn owner_id(member: &Node) -> Option<NodeId> {
    member.symbol()?.parent
}

/// `ty`, if it only inherits the method.
fn heir(ty: Option<&Stored<Node>>, method: &Node) -> Option<Stored<Node>> {
    ty.filter(|ty| owner_id(method) != Some(ty.id)).cloned()
}

fn is_overridable(method: &Stored<Node>) -> bool {
    is_instance_method(method)
        && !has_modifier(method, Modifiers::PRIVATE | Modifiers::FINAL)
        && !parent(method).is_some_and(|ty| has_modifier(&ty, Modifiers::FINAL))
}

/// Spring Data hands a repository's calls to classes that implement only one of its superinterfaces.
fn has_fragments(ty: &Node) -> bool {
    ty.symbol().is_some_and(|it| it.kind == SymbolKind::Interface && it.role == Role::Repository)
}
