//! The ways on from one node, before any is pruned.

use rustc_hash::FxHashMap;
use seamline_model::{EdgeKind, EntryPoint, Modifiers, Node, NodeId, NodeKind, SymbolKind};
use seamline_store::{Direction, FileEntry, Stored};

use super::noise::Noise;
use super::options::Options;
use super::tree::{Cut, Cuts, Step, identity, role};
use crate::dispatch::Dispatcher;
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::gaps::{self, Doubt};
use crate::graph::{Graph, has_modifier, is_callable, is_instance_method, is_type, members, parent, simple_name};
use crate::hop::{Hop, hops};
use crate::lookup::Target;

/// A call that could run more methods than this is not followed: a few of them would be an arbitrary few.
const WIDEST_DISPATCH: usize = 24;

#[derive(Default)]
pub(super) struct Found {
    pub(super) steps: Vec<Step>,
    pub(super) cuts: Cuts,
    pub(super) doubts: Vec<Doubt>,
}

pub(super) struct Stepper<'g> {
    pub(super) graph: &'g Graph<'g>,
    pub(super) options: &'g Options,
    dispatcher: Dispatcher<'g>,
    noise: FxHashMap<(NodeId, bool), Option<Noise>>,
}

impl<'g> Stepper<'g> {
    pub(super) fn new(graph: &'g Graph<'g>, options: &'g Options) -> Self {
        let widest = match options.request.fan_out_cap {
            0 => usize::MAX,
            cap => cap.max(WIDEST_DISPATCH),
        };
        let dispatcher = Dispatcher::new(graph, options.request.include_tests, widest);
        Self { graph, options, dispatcher, noise: FxHashMap::default() }
    }

    /// The steps that cost depth. `home` is the file at which the walk entered this service.
    pub(super) fn edges(
        &mut self,
        from: &Target,
        direction: Direction,
        home: &FileEntry,
        found: &mut Found,
    ) -> Result<()> {
        for key in self.deep_keys(direction) {
            match key {
                EdgeKey::CALLS if direction == Direction::Out => self.callees(from, home, found)?,
                EdgeKey::CALLS if is_callable(&from.node) => self.callers(from, found)?,
                _ => self.along(from, direction, key, found)?,
            }
        }
        Ok(())
    }

    /// Those that are not of a seam.
    fn deep_keys(&self, direction: Direction) -> impl Iterator<Item = EdgeKey> + use<'g> {
        let keys = self.options.keys(direction).iter().copied();
        keys.filter(|key| key.is_composed() || key.ends().1.kind() == NodeKind::Symbol)
    }

    fn along(&self, from: &Target, direction: Direction, key: EdgeKey, found: &mut Found) -> Result<()> {
        if !key.walked(direction).0.fits(&from.node) {
            return Ok(());
        }
        for hop in hops(self.graph, from, direction, key)? {
            let beans =
                if direction == Direction::Out { crate::beans::supplied(self.graph, &hop.edge)? } else { vec![] };
            let is_library = hop.other.file().is_none() && hop.other.symbol().is_some();
            let step = |node: &Stored<Node>| Step {
                lines: Some(hop.edge.line).filter(|_| key != EdgeKey::Stored(EdgeKind::Declares)).into_iter().collect(),
                via: Some(hop.other.clone()).filter(|declared| declared.id != node.id),
                ..Step::new(node.clone(), direction, key)
            };
            if !beans.is_empty() {
                found.steps.extend(beans.iter().map(step));
            } else if is_library && !self.options.request.include.contains(&Noise::Library) {
                found.cuts.add(Cut::Library, 1);
            } else {
                found.steps.push(step(&hop.other));
            }
        }
        found.doubts.extend(gaps::of_hop(self.graph, &from.node, direction, key)?);
        Ok(())
    }

    fn callees(&mut self, from: &Target, home: &FileEntry, found: &mut Found) -> Result<()> {
        let (graph, mut hidden) = (self.graph, Vec::new());
        for hop in hops(graph, from, Direction::Out, EdgeKey::CALLS)? {
            let dispatched = self.dispatcher.targets(from, &hop, home)?;
            found.cuts.add(Cut::Tests, dispatched.tests);
            if has_modifier(&hop.other, Modifiers::ABSTRACT) && hop.other.file().is_some() {
                found.doubts.extend(gaps::of_hop(graph, &hop.other, Direction::Out, EdgeKey::Overriders)?);
            }
            for (alternative, target) in dispatched.targets.into_iter().enumerate() {
                if let Some(noise) = self.hidden_as(&target)? {
                    hidden.push((noise.cut(), target.node.id));
                } else if self.admits(&hop, &target) {
                    let via = Some(hop.other.clone()).filter(|callee| callee.id != target.node.id);
                    let is_too_wide = dispatched.is_too_wide;
                    found.steps.push(Step { via, alternative, is_too_wide, ..call(target, Direction::Out, &hop) });
                } else {
                    hidden.push((Cut::Filter, target.node.id));
                }
            }
        }
        hidden.sort_unstable();
        hidden.dedup();
        for (cut, _) in hidden {
            found.cuts.add(cut, 1);
        }
        // Code that is handed on as an anonymous class belongs to the flow, as that of a lambda does.
        for class in members(&from.node).filter(|it| is_anonymous(it) && !is_type(&from.node)) {
            let callbacks = members(&class).filter(|it| is_instance_method(it) && !is_private(it));
            found.steps.extend(callbacks.map(|it| Step::new(it, Direction::Out, EdgeKey::Stored(EdgeKind::Declares))));
        }
        found.doubts.extend(if self.options.request.include.contains(&Noise::Library) {
            gaps::of_hop(graph, &from.node, Direction::Out, EdgeKey::CALLS)?
        } else {
            gaps::of_project_callees(graph, &from.node)?
        });
        Ok(())
    }

    fn callers(&mut self, from: &Target, found: &mut Found) -> Result<()> {
        let bound = if from.node.file().is_some() { from.node.clone().into() } else { from.clone() };
        for hop in hops(self.graph, &bound, Direction::In, EdgeKey::CALLS)? {
            let Some(caller) = self.dispatcher.caller(from, &hop)? else { continue };
            if self.admits(&hop, from) {
                found.steps.push(Step { via: hop.via.node().cloned(), ..call(caller, Direction::In, &hop) });
            } else {
                found.cuts.add(Cut::Filter, 1);
            }
        }
        let is_callback = from.node.symbol().is_some_and(|it| it.entry_point == Some(EntryPoint::LibraryOverride));
        let maker = parent(&from.node).filter(|class| is_callback && is_anonymous(class)).and_then(|it| parent(&it));
        found.steps.extend(maker.map(|it| Step::new(it, Direction::In, EdgeKey::Stored(EdgeKind::Declares))));
        found.doubts.extend(gaps::of_hop(self.graph, &from.node, Direction::In, EdgeKey::CALLS)?);
        Ok(())
    }

    /// What a seed stands for where calls are followed: a type for its methods, a field for its uses.
    pub(super) fn parts(&mut self, seed: &Target, direction: Direction, found: &mut Found) -> Result<()> {
        let node = &seed.node;
        if !is_type(node) {
            if direction == Direction::In && node.symbol().is_some() && !is_callable(node) {
                self.along(seed, direction, EdgeKey::Stored(EdgeKind::ReadsField), found)?;
                self.along(seed, direction, EdgeKey::Stored(EdgeKind::WritesField), found)?;
            }
            return Ok(());
        }
        let mut overridden = Vec::new();
        let mut parts = Vec::new();
        for ty in self.dispatcher.hierarchy.lineage(node)?.iter() {
            let receiver = Some(node.clone()).filter(|_| ty.id != node.id);
            for member in
                members(ty).filter(|it| if receiver.is_some() { is_instance_method(it) } else { is_callable(it) })
            {
                let is_entry = member.symbol().is_some_and(|it| it.entry_point.is_some());
                if !overridden.contains(&member.id) && (is_entry || !is_private(&member)) {
                    overridden.extend(self.graph.overridden(&member)?.iter().map(|it| it.id));
                    parts.push(Target { node: member, receiver: receiver.clone() });
                }
            }
        }
        if direction == Direction::In {
            for edge in self.graph.calls_through(node.id)? {
                parts.extend(self.graph.node(edge.to)?.map(|it| Target { node: it, receiver: Some(node.clone()) }));
            }
        }
        found.steps.extend(parts.into_iter().map(|part| Step::free(part, direction, EdgeKind::Declares)));
        found.doubts.extend(gaps::of_hop(self.graph, node, Direction::Out, EdgeKey::Stored(EdgeKind::Declares))?);
        Ok(())
    }

    /// For a method without a body that no call led to.
    pub(super) fn implementations(&mut self, method: &Target, found: &mut Found) -> Result<()> {
        let ty = method.receiver.clone().or_else(|| parent(&method.node));
        let Some(ty) = ty.filter(|_| has_modifier(&method.node, Modifiers::ABSTRACT)) else { return Ok(()) };
        let mut unbounded = Dispatcher::new(self.graph, self.options.request.include_tests, usize::MAX);
        let targets = unbounded.implementations(&ty, &method.node)?.unwrap_or_default();
        let is_free = targets.len() == 1;
        let step = |target| Step { is_free, ..Step::new(target, Direction::Out, EdgeKey::Overriders) };
        found.steps.extend(targets.into_iter().map(step));
        found.doubts.extend(gaps::of_hop(self.graph, &method.node, Direction::Out, EdgeKey::Overriders)?);
        Ok(())
    }

    /// How many nodes lie one step past the depth limit. Dispatch is not worked out for a mere count.
    pub(super) fn count_beyond(&mut self, from: &Target, direction: Direction) -> Result<usize> {
        let mut ends = Vec::new();
        let bound = if from.node.file().is_some() { from.node.clone().into() } else { from.clone() };
        for key in self.deep_keys(direction) {
            for hop in hops(self.graph, &bound, direction, key)? {
                let end = Target { receiver: hop.receiver(self.graph)?, node: hop.other.clone() };
                let is_hidden = (direction == Direction::Out && self.hidden_as(&end)?.is_some())
                    || (hop.leads_to_test() && !self.options.request.include_tests);
                ends.extend((!is_hidden).then(|| identity(&end).0));
            }
        }
        ends.sort_unstable();
        ends.dedup();
        Ok(ends.len())
    }

    fn hidden_as(&mut self, callee: &Target) -> Result<Option<Noise>> {
        let key = (callee.node.id, callee.receiver.is_some());
        let noise = match self.noise.get(&key) {
            Some(known) => *known,
            None => *self.noise.entry(key).or_insert(Noise::of(self.graph, callee)?),
        };
        Ok(noise.filter(|noise| !self.options.request.include.contains(noise)))
    }

    fn admits(&self, hop: &Hop, callee: &Target) -> bool {
        let tested = self.options.request.edge_filter.as_ref().zip(hop.call()).zip(role(callee));
        tested.is_none_or(|((filter, call), role)| filter.admits(call, role))
    }
}

fn call(target: Target, direction: Direction, hop: &Hop) -> Step {
    let confidence = hop.call().map_or(100, |call| call.strategy.confidence());
    Step { confidence, lines: vec![hop.edge.line], ..Step::new(target, direction, EdgeKey::CALLS) }
}

fn is_anonymous(node: &Node) -> bool {
    node.symbol().is_some_and(|it| it.kind == SymbolKind::Class) && simple_name(node).starts_with("<anon")
}

fn is_private(node: &Node) -> bool {
    has_modifier(node, Modifiers::PRIVATE)
}
