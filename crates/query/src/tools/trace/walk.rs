//! The breadth-first walk, and all that it prunes on the way.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::{EdgeKind, NodeId, Symbol};
use seamline_store::Direction;

use super::options::{MAX_NODES, Options};
use super::rank;
use super::seeds::Seeds;
use super::steps::{Found, Stepper};
use super::tree::{Cut, Item, Step, Stop, Tree, identity, place, role};
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::graph::{Graph, is_test, is_type};
use crate::lookup::Target;
use crate::notes::Notes;

/// Steps that cost no depth could nest a reply more deeply than JSON readers allow.
const MAX_LEVELS: usize = 48;

type Identity = (NodeId, Option<NodeId>);

struct Walk<'g> {
    graph: &'g Graph<'g>,
    options: &'g Options,
    stepper: Stepper<'g>,
    tree: Tree,
    queue: VecDeque<(usize, Direction)>,
    /// Each direction has its own, or the first would use up the nodes of the second.
    placed: FxHashMap<(Identity, bool), usize>,
    discovered: FxHashSet<Identity>,
}

pub(super) fn walk(graph: &Graph, options: &Options, seeds: Seeds, notes: &mut Notes) -> Result<Tree> {
    let mut walk = Walk {
        graph,
        options,
        stepper: Stepper::new(graph, options),
        tree: Tree { services: seeds.services, ..Tree::default() },
        queue: VecDeque::new(),
        placed: FxHashMap::default(),
        discovered: FxHashSet::default(),
    };
    walk.tree.stats.budget_limit = options.request.max_nodes_discovered;
    let named = seeds.named.len();
    for (at, seed) in seeds.named.into_iter().chain(seeds.routes).enumerate() {
        walk.discovered.insert(identity(&seed));
        for &direction in options.directions() {
            walk.placed.insert((identity(&seed), direction == Direction::In), at);
            walk.queue.push_back((at, direction));
        }
        walk.tree.items.push(Item::new(Step::new(seed, Direction::Out, EdgeKey::CALLS), None));
        walk.tree.roots.push(at);
    }
    while let Some((at, direction)) = walk.queue.pop_front() {
        walk.expand(at, direction, notes)?;
    }
    walk.tree.stats.total_nodes_discovered = walk.discovered.len();
    drop_idle_parts(&mut walk.tree, named);
    Ok(walk.tree)
}

impl Walk<'_> {
    fn expand(&mut self, at: usize, direction: Direction, notes: &mut Notes) -> Result<()> {
        let is_root = self.tree.items[at].parent.is_none();
        let target = self.tree.items[at].target().clone();
        if direction == Direction::Out && target.node.file().is_none() && !is_root {
            return Ok(());
        }
        if !self.has_room() {
            self.tree.items[at].stop = Some(Stop::NodeBudget);
            return Ok(());
        }
        let (item, mut found) = (&self.tree.items[at], Found::default());
        let follows_calls = self.options.follows(direction, EdgeKind::Calls);
        if is_root && follows_calls {
            self.stepper.parts(&target, direction, &mut found)?;
        }
        if follows_calls && direction == Direction::Out && (is_root || item.step.key != EdgeKey::CALLS) {
            self.stepper.implementations(&target, &mut found)?;
        }
        if item.depth < self.options.request.max_depth {
            let entry =
                self.tree.path(at).find(|&it| self.tree.items[it].step.crosses() || self.tree.roots.contains(&it));
            let home = place(self.tree.items[entry.unwrap_or(at)].target()).holder().entry();
            self.stepper.edges(&target, direction, home, &mut found)?;
        }
        self.stepper.seams(&target, direction, &mut found)?;

        let Found { steps, cuts, mut doubts } = found;
        if let Some(filter) = &self.options.request.filter {
            doubts.retain(|doubt| doubt.could_add(|file| filter.admits_file(self.graph, file)));
        }
        notes.doubt(doubts, self.options.request.include_tests);
        for (cut, count) in cuts.0 {
            self.tree.items[at].cuts.add(cut, count);
        }
        self.adopt(at, merged(steps));
        Ok(())
    }

    fn has_room(&mut self) -> bool {
        let stats = &mut self.tree.stats;
        let is_short = self.options.request.min_result_nodes.is_some_and(|least| self.tree.items.len() < least);
        while is_short && self.discovered.len() >= stats.budget_limit && stats.budget_limit < MAX_NODES {
            stats.budget_limit = (stats.budget_limit * 2).min(MAX_NODES);
        }
        let has_room = self.discovered.len() < stats.budget_limit;
        stats.budget_hit |= !has_room;
        has_room
    }

    /// Makes children of the most telling steps, and counts the rest.
    fn adopt(&mut self, parent: usize, steps: Vec<Step>) {
        self.tree.stats.total_edges_discovered += steps.len();
        let source = role(self.tree.items[parent].target());
        let mut steps: Vec<_> = steps.into_iter().enumerate().collect();
        steps.sort_by_cached_key(|(_, step)| rank::among_siblings(source, step));
        let is_too_deep = self.tree.path(parent).count() >= MAX_LEVELS;
        let (cap, mut capped, mut children) = (self.options.request.fan_out_cap, 0, Vec::new());
        for (position, step) in steps {
            let key = (identity(&step.target), step.direction == Direction::In);
            if let Some(&known) = self.placed.get(&key) {
                let item = &mut self.tree.items[parent];
                let is_way_back = step.key == EdgeKey::Stored(EdgeKind::Exposes) && item.parent == Some(known);
                item.repeats.extend((!is_way_back).then_some(known));
                continue;
            }
            let cut = if is_test(&step.target.node) && !self.options.request.include_tests {
                Some(Cut::Tests)
            } else if !self.discovered.contains(&key.0) && !self.has_room() {
                Some(Cut::NodeBudget)
            } else {
                self.discovered.insert(key.0);
                let is_over_cap = !step.is_free && cap > 0 && capped >= cap;
                let cuts = [
                    (!self.admits(&step.target), Cut::Filter),
                    (is_too_deep, Cut::MaxDepth),
                    (is_over_cap, Cut::FanOut),
                ];
                cuts.into_iter().find_map(|(applies, cut)| applies.then_some(cut))
            };
            if let Some(cut) = cut {
                self.tree.stats.nodes_pruned_fan_out += usize::from(cut == Cut::FanOut);
                self.tree.items[parent].cuts.add(cut, 1);
                continue;
            }
            capped += usize::from(!step.is_free);
            let at = self.attach(parent, step, children.len());
            self.placed.insert(key, at);
            children.push((position, at));
        }
        children.sort_unstable();
        for &(_, at) in children.iter().rev().filter(|(_, at)| self.tree.items[*at].stop.is_none()) {
            let step = &self.tree.items[at].step;
            if step.is_free {
                self.queue.push_front((at, step.direction));
            }
        }
        self.tree.items[parent].children.extend(children.into_iter().map(|(_, at)| at));
    }

    fn attach(&mut self, parent: usize, step: Step, rank: usize) -> usize {
        let (above, at) = (&self.tree.items[parent], self.tree.items.len());
        let crossings = above.crossings + usize::from(step.crosses());
        let is_pruned = self.options.request.prune_roles.iter().any(|it| Some(it.0) == role(&step.target));
        let halt = if crossings > self.options.crossings {
            Some(Stop::ServiceBoundary)
        } else {
            is_pruned.then_some(Stop::PrunedRole)
        };
        self.tree.stats.nodes_pruned_role += usize::from(halt == Some(Stop::PrunedRole));
        if halt.is_none() && !step.is_free {
            self.queue.push_back((at, step.direction));
        }
        let (depth, confidence) = (above.depth + usize::from(!step.is_free), above.confidence.min(step.confidence));
        self.tree.items.push(Item { depth, crossings, rank, confidence, stop: halt, ..Item::new(step, Some(parent)) });
        at
    }

    fn admits(&self, target: &Target) -> bool {
        let Some(filter) = &self.options.request.filter else { return true };
        let (Some(symbol), Some(role)) = (target.node.symbol(), role(target)) else {
            return filter.admits(self.graph, &target.node);
        };
        let (symbol, place) = (Symbol { role, ..symbol.clone() }, place(target));
        let is_anywhere = filter.microservice.is_none() && filter.module.is_none();
        place.file().map_or(is_anywhere, |file| filter.admits_file(self.graph, file))
            && filter.admits_symbol(&place.fqn, &symbol, Some(role), &[&symbol])
    }
}

/// One step for each target, with the lines of all.
pub(super) fn merged(steps: Vec<Step>) -> Vec<Step> {
    let (mut distinct, mut positions) = (Vec::<Step>::new(), FxHashMap::default());
    for step in steps {
        let position = *positions.entry(identity(&step.target)).or_insert(distinct.len());
        match distinct.get_mut(position) {
            Some(known) => {
                known.confidence = known.confidence.max(step.confidence);
                known.lines.extend(step.lines);
                known.lines.sort_unstable();
                known.lines.dedup();
            }
            None => distinct.push(step),
        }
    }
    distinct
}

/// A type's members and a service's routes were not asked for by name, so those that lead nowhere are only counted.
fn drop_idle_parts(tree: &mut Tree, named: usize) {
    let repeated: FxHashSet<usize> = tree.items.iter().flat_map(|item| item.repeats.iter().copied()).collect();
    let is_idle = |tree: &Tree, at: usize| {
        let item = &tree.items[at];
        let is_end = item.children.is_empty() && item.repeats.is_empty() && !repeated.contains(&at);
        let is_entry = item.node().symbol().is_some_and(|it| it.entry_point.is_some());
        is_end && !is_entry && item.stop.is_none() && !item.cuts.hides_paths()
    };
    for root in 0..named {
        if is_type(tree.items[root].node()) {
            let children = std::mem::take(&mut tree.items[root].children);
            let (idle, busy): (Vec<_>, _) =
                children.into_iter().partition(|&at| tree.items[at].step.is_free && is_idle(tree, at));
            let tests = idle.iter().filter_map(|&at| tree.items[at].cuts.0.get(&Cut::Tests)).sum();
            tree.items[root].cuts.add(Cut::Tests, tests);
            tree.items[root].cuts.add(Cut::IdleMembers, idle.len());
            tree.items[root].children = busy;
        }
    }
    let roots = std::mem::take(&mut tree.roots);
    let (idle, busy): (Vec<_>, _) = roots.into_iter().partition(|&at| at >= named && is_idle(tree, at));
    (tree.idle_roots, tree.roots) = (idle, busy);
}
