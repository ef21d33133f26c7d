//! The shortest ways from one node to another, by the steps that a trace takes.

use rustc_hash::FxHashMap;
use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::{Direction, Stored};
use serde_json::json;

use super::Trace;
use super::options::Options;
use super::steps::{Found, Stepper};
use super::tree::{Cut, Step, identity, place};
use super::walk::merged;
use crate::argument::Argument;
use crate::edge_key::EdgeKey;
use crate::failure::{Failure, Result};
use crate::graph::{Graph, enclosing, is_test, is_type};
use crate::lookup::Target;
use crate::notes::Notes;

pub(crate) struct Search<'a> {
    pub(crate) from: &'a Target,
    pub(crate) to: &'a Target,
    /// Calls, requests and messages, if empty.
    pub(crate) kinds: Vec<EdgeKind>,
    pub(crate) max_depth: usize,
    pub(crate) include_tests: bool,
}

/// A node on a path, and how the one before leads to it.
#[derive(Clone)]
pub(crate) struct Arrival {
    pub(crate) target: Target,
    pub(crate) key: EdgeKey,
    /// In the file of the node before.
    pub(crate) lines: Vec<u32>,
    /// The declaration that the call is bound to, where another method runs.
    pub(crate) via: Option<Stored<Node>>,
}

/// Every node that was met, with each shortest way into it.
pub(crate) struct Paths {
    visits: Vec<Visit>,
    goals: Vec<usize>,
}

struct Visit {
    target: Target,
    /// Where the walk entered this service.
    home: Stored<Node>,
    depth: usize,
    ways_in: Vec<(usize, Arrival)>,
    /// How many shortest paths end here.
    paths: usize,
}

impl Search<'_> {
    pub(crate) fn run(&self, graph: &Graph, notes: &mut Notes) -> Result<Paths> {
        let options = self.options()?;
        let mut stepper = Stepper::new(graph, &options);
        let start =
            Visit { target: self.from.clone(), home: place(self.from).clone(), depth: 0, ways_in: vec![], paths: 1 };
        let mut paths = Paths { visits: vec![start], goals: Vec::new() };
        if identity(self.from) == identity(self.to) {
            paths.goals.push(0);
        }
        let mut positions = FxHashMap::from_iter([(identity(self.from), 0)]);
        let (mut level, mut tests) = (0..1, 0);
        for depth in 1..=self.max_depth {
            if !paths.goals.is_empty() {
                break;
            }
            for at in level.clone() {
                let Found { steps, cuts, doubts } = paths.ways_on(at, &mut stepper)?;
                notes.doubt(doubts, self.include_tests);
                tests += cuts.0.get(&Cut::Tests).unwrap_or(&0);
                for step in merged(steps.into_iter().map(|step| self.stopped_at_goal(step)).collect()) {
                    if !self.include_tests && is_test(&step.target.node) && !self.is_goal(&step.target) {
                        tests += 1;
                        continue;
                    }
                    let position = *positions.entry(identity(&step.target)).or_insert(paths.visits.len());
                    if position == paths.visits.len() && self.is_goal(&step.target) {
                        paths.goals.push(position);
                    }
                    paths.arrive(at, position, depth, step);
                }
            }
            level = level.end..paths.visits.len();
        }
        if paths.goals.is_empty() {
            let open = paths.visits[level].iter().filter(|visit| visit.target.node.file().is_some());
            notes.omit("nodes_at_max_depth", open.count(), "raise max_depth");
            notes.omit_tests(tests);
        }
        Ok(paths)
    }

    /// Those of a trace that hides and caps nothing that could lead to the goal.
    fn options(&self) -> Result<Options> {
        let mut kinds = self.kinds.clone();
        if kinds.is_empty() {
            kinds.extend(super::options::USUAL_EDGES);
            kinds.extend((self.to.node.id.kind() == NodeKind::Client).then_some(EdgeKind::DeclaresClient));
            kinds.extend((self.to.node.id.kind() == NodeKind::Producer).then_some(EdgeKind::DeclaresProducer));
        }
        let mut include = vec!["accessors", "logging"];
        include.extend(self.to.node.file().is_none().then_some("library"));
        let request = json!({
            "ids": self.from.identifier(), "edge_types": kinds, "include": include, "fan_out_cap": 0,
            "include_tests": self.include_tests,
        });
        Options::new(Trace::decode(request).map_err(Failure::new)?, &mut Notes::default())
    }

    /// Where calls are followed, a type stands for its members.
    fn is_goal(&self, target: &Target) -> bool {
        let (to, to_receiver) = identity(self.to);
        let (node, receiver) = identity(target);
        let takes_members = is_type(&self.to.node) && (self.kinds.is_empty() || self.kinds.contains(&EdgeKind::Calls));
        // A library's members have no parent in the graph.
        let is_member = || {
            receiver == Some(to)
                || enclosing(&target.node).any(|around| around.id == to)
                || target
                    .node
                    .fqn
                    .split_once('#')
                    .is_some_and(|(owner, _)| owner == self.to.node.fqn && target.node.file().is_none())
        };
        (node == to && (to_receiver.is_none() || to_receiver == receiver)) || (takes_members && is_member())
    }

    /// A call that is bound to the goal has reached it, whatever it runs.
    fn stopped_at_goal(&self, step: Step) -> Step {
        match step.via.clone().map(Target::from) {
            Some(target) if self.is_goal(&target) && !self.is_goal(&step.target) => Step { target, via: None, ..step },
            _ => step,
        }
    }
}

impl Paths {
    fn ways_on(&self, at: usize, stepper: &mut Stepper) -> Result<Found> {
        let (Visit { target, home, ways_in, .. }, mut found) = (&self.visits[at], Found::default());
        if at > 0 && target.node.file().is_none() {
            return Ok(found);
        }
        if stepper.options.follows(Direction::Out, EdgeKind::Calls) {
            if at == 0 {
                stepper.parts(target, Direction::Out, &mut found)?;
            }
            if ways_in.iter().all(|(_, arrival)| arrival.key != EdgeKey::CALLS) {
                stepper.implementations(target, &mut found)?;
            }
        }
        stepper.edges(target, Direction::Out, home.holder().entry(), &mut found)?;
        stepper.seams(target, Direction::Out, &mut found)?;
        Ok(found)
    }

    fn arrive(&mut self, from: usize, position: usize, depth: usize, step: Step) {
        if position == self.visits.len() {
            let home = if step.crosses() { place(&step.target) } else { &self.visits[from].home }.clone();
            self.visits.push(Visit { target: step.target.clone(), home, depth, ways_in: Vec::new(), paths: 0 });
        }
        let before = self.visits[from].paths;
        let visit = &mut self.visits[position];
        if visit.depth == depth {
            let Step { target, key, lines, via, .. } = step;
            visit.paths = visit.paths.saturating_add(before);
            visit.ways_in.push((from, Arrival { target, key, lines, via }));
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.goals.iter().fold(0, |sum, &goal| sum.saturating_add(self.visits[goal].paths))
    }

    /// The steps after the start, for an `index` below `count`. Paths can be too many to list, so each is numbered.
    pub(crate) fn nth(&self, mut index: usize) -> Vec<&Arrival> {
        let mut holds_index = |at: usize| {
            let is_here = index < self.visits[at].paths;
            index -= if is_here { 0 } else { self.visits[at].paths };
            is_here
        };
        let mut steps = Vec::new();
        let mut at = self.goals.iter().copied().find(|&goal| holds_index(goal));
        while let Some((before, arrival)) =
            at.and_then(|at| self.visits[at].ways_in.iter().find(|it| holds_index(it.0)))
        {
            steps.push(arrival);
            at = Some(*before);
        }
        steps.reverse();
        steps
    }
}
