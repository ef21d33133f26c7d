//! What a walk has found.

use std::collections::BTreeMap;

use seamline_model::{EdgeKind, Match, Node, NodeId, Role};
use seamline_store::{Direction, Stored};
use serde::Serialize;

use super::noise::library_role;
use crate::edge_key::EdgeKey;
use crate::lookup::Target;

/// One way on from a node.
pub(super) struct Step {
    pub(super) target: Target,
    pub(super) direction: Direction,
    pub(super) key: EdgeKey,
    /// In percent.
    pub(super) confidence: u8,
    /// Where the edge is written: in the parent's file for a step out, and in the target's for a step in.
    pub(super) lines: Vec<u32>,
    /// Scaffolding costs no depth, and is exempt from the cap on fan-out.
    pub(super) is_free: bool,
    /// The declaration that a call is bound to, where another method runs.
    pub(super) via: Option<Stored<Node>>,
    /// How many other methods that the same call can run come before this one.
    pub(super) alternative: usize,
    pub(super) is_too_wide: bool,
    pub(super) seam: Option<Seam>,
}

/// A request or a message.
pub(super) struct Seam {
    pub(super) matched: Option<Match>,
    /// Where it goes and why it ends there, if that is at no route.
    pub(super) dead_end: Option<(Option<String>, String)>,
    pub(super) crosses: bool,
}

impl Step {
    pub(super) fn new(target: impl Into<Target>, direction: Direction, key: EdgeKey) -> Self {
        Self {
            target: target.into(),
            direction,
            key,
            confidence: 100,
            lines: Vec::new(),
            is_free: false,
            via: None,
            alternative: 0,
            is_too_wide: false,
            seam: None,
        }
    }

    pub(super) fn free(target: impl Into<Target>, direction: Direction, kind: EdgeKind) -> Self {
        Self { is_free: true, ..Self::new(target, direction, EdgeKey::Stored(kind)) }
    }

    pub(super) fn crosses(&self) -> bool {
        self.seam.as_ref().is_some_and(|seam| seam.crosses)
    }
}

/// One method on objects of two types can lead to different places.
pub(super) fn identity(target: &Target) -> (NodeId, Option<NodeId>) {
    (target.node.id, target.receiver.as_ref().map(|ty| ty.id))
}

/// Where the code is: for a library's method, in the project's type that inherits it.
pub(super) fn place(target: &Target) -> &Stored<Node> {
    target.receiver.as_ref().filter(|_| target.node.file().is_none()).unwrap_or(&target.node)
}

/// That of the type whose method it is. Only symbols have one.
pub(super) fn role(target: &Target) -> Option<Role> {
    let roles = target.receiver.iter().chain([&target.node]).filter_map(|node| Some(node.symbol()?.role));
    let known = roles.chain(library_role(&target.node)).find(|role| *role != Role::Other);
    target.node.symbol().map(|_| known.unwrap_or(Role::Other))
}

/// Why some of a node's neighbors are not shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cut {
    FanOut,
    MaxDepth,
    NodeBudget,
    ReplySize,
    Filter,
    Tests,
    /// Members of a seed that lead nowhere.
    IdleMembers,
    Accessors,
    Logging,
    Library,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Cuts(pub(super) BTreeMap<Cut, usize>);

impl Cuts {
    pub(super) fn add(&mut self, cut: Cut, count: usize) {
        if count > 0 {
            *self.0.entry(cut).or_default() += count;
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether anything was cut that could lead somewhere.
    pub(super) fn hides_paths(&self) -> bool {
        self.0.keys().any(|cut| *cut < Cut::Tests)
    }
}

/// Why the walk did not look past a node.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stop {
    ServiceBoundary,
    PrunedRole,
    NodeBudget,
}

pub(super) struct Item {
    /// On a root, only the target means anything.
    pub(super) step: Step,
    pub(super) parent: Option<usize>,
    /// In source order.
    pub(super) children: Vec<usize>,
    /// Its other neighbors, which stand elsewhere in the tree.
    pub(super) repeats: Vec<usize>,
    /// The methods between the parent and this one that were folded away.
    pub(super) folded: Vec<Target>,
    pub(super) depth: usize,
    pub(super) crossings: usize,
    /// Its place among its siblings, the most telling first.
    pub(super) rank: usize,
    /// The least along its path.
    pub(super) confidence: u8,
    pub(super) cuts: Cuts,
    pub(super) stop: Option<Stop>,
}

impl Item {
    pub(super) fn new(step: Step, parent: Option<usize>) -> Self {
        Self {
            confidence: step.confidence,
            step,
            parent,
            children: Vec::new(),
            repeats: Vec::new(),
            folded: Vec::new(),
            depth: 0,
            crossings: 0,
            rank: 0,
            cuts: Cuts::default(),
            stop: None,
        }
    }

    pub(super) fn target(&self) -> &Target {
        &self.step.target
    }

    pub(super) fn node(&self) -> &Stored<Node> {
        &self.step.target.node
    }
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Stats {
    pub(super) total_nodes_discovered: usize,
    pub(super) total_edges_discovered: usize,
    pub(super) budget_hit: bool,
    pub(super) budget_limit: usize,
    pub(super) nodes_pruned_role: usize,
    pub(super) nodes_pruned_fan_out: usize,
    pub(super) edges_collapsed_trivial: usize,
    pub(super) nodes_after_pruning: usize,
    pub(super) edges_after_pruning: usize,
}

/// Items refer to each other by position. One that was folded or dropped stays in the list, and is nobody's child.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) items: Vec<Item>,
    pub(super) roots: Vec<usize>,
    /// The services that were named as seeds, whose routes are among the roots.
    pub(super) services: Vec<String>,
    /// The roots that stand for a service, and led nowhere.
    pub(super) idle_roots: Vec<usize>,
    pub(super) stats: Stats,
}

impl Tree {
    /// Every item of the tree, each before its children.
    pub(super) fn preorder(&self) -> Vec<usize> {
        let (mut order, mut stack) = (Vec::new(), self.roots.iter().rev().copied().collect::<Vec<_>>());
        while let Some(at) = stack.pop() {
            order.push(at);
            stack.extend(self.items[at].children.iter().rev());
        }
        order
    }

    /// An item, then those above it.
    pub(super) fn path(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| self.items[at].parent)
    }
}
