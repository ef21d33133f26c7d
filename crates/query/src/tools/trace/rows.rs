//! The JSON of a trace.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use seamline_model::{Match, Node, NodeId, Str};
use seamline_store::{Direction, Stored};
use serde::{Serialize, Serializer};

use super::options::Way;
use super::rank;
use super::shown::Traced;
use super::tree::{Cuts, Item, Stats, Stop, role};
use crate::connection::route_of;
use crate::edge_key::EdgeKey;
use crate::excerpt::Excerpt;
use crate::row::{NodeRef, Shown, fraction, non_empty, row};

type Id = Shown<NodeId>;
type Table = BTreeMap<String, Entry>;

row! {
    struct Json {
        seed_ids: Vec<Id>,
        direction: Way,
        actual_depth: usize,
        /// The other services that the walk reached, whether or not the reply has room for their nodes.
        services: Option<Vec<String>>,
        tree: Vec<Branch>,
        nodes: Table,
        ranked_leaves: Vec<Leaf>,
        stats: Stats,
    }
}

row! {
    struct Branch {
        id: Id,
        edge_from_parent: Option<Arrival>,
        collapsed: Option<bool>,
        collapsed_intermediates: Option<Vec<Id>>,
        stopped: Option<Stop>,
        pruned: Option<Cuts>,
        /// Neighbors that stand elsewhere in the tree.
        also: Option<Vec<Id>>,
        children: Vec<Branch>,
    }
}

row! {
    struct Arrival {
        direction: Way,
        edge_type: EdgeKey,
        confidence: f64,
        cross_service_boundary: Option<bool>,
        attrs: Option<Attributes>,
    }
}

row! {
    #[derive(Default, PartialEq)]
    struct Attributes {
        call_site_line: Option<u32>,
        line: Option<u32>,
        via: Option<String>,
        receiver_type: Option<String>,
        many_overriders: Option<bool>,
        #[serde(rename = "match")]
        matched: Option<Match>,
        target_service: Option<String>,
        problem: Option<String>,
    }
}

row! {
    struct Entry {
        #[serde(flatten)]
        node: NodeRef,
        method: Option<Str>,
        path: Option<String>,
        topic: Option<String>,
        handler: Option<String>,
        source: Option<Excerpt>,
    }
}

#[derive(Serialize)]
struct Leaf {
    id: Id,
    score: f64,
}

impl Serialize for Traced {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = || self.shown().iter().map(|&at| &self.tree.items[at]);
        Json {
            seed_ids: self.roots().map(|at| Shown(self.tree.items[at].node().id)).collect(),
            direction: self.direction,
            actual_depth: shown().map(|item| item.depth).max().unwrap_or(0),
            services: non_empty(self.services.clone()),
            tree: self.roots().map(|at| self.branch(at)).collect(),
            nodes: self.entries(),
            ranked_leaves: self.leaves(),
            stats: self.tree.stats.clone(),
        }
        .serialize(serializer)
    }
}

impl Traced {
    fn branch(&self, at: usize) -> Branch {
        let item = &self.tree.items[at];
        Branch {
            id: Shown(item.node().id),
            edge_from_parent: item.parent.map(|_| edge(item)),
            collapsed: (!item.folded.is_empty()).then_some(true),
            collapsed_intermediates: non_empty(item.folded.iter().map(|it| Shown(it.node.id)).collect()),
            stopped: item.stop,
            pruned: Some(self.cuts(at)).filter(|cuts| !cuts.is_empty()),
            also: non_empty(self.repeats(at).map(|at| Shown(self.tree.items[at].node().id)).collect()),
            children: self.children(at).map(|child| self.branch(child)).collect(),
        }
    }

    fn entries(&self) -> Table {
        let mut entries = BTreeMap::new();
        for &at in self.shown() {
            let item = &self.tree.items[at];
            for node in listed(item) {
                entries.entry(node.id.to_string()).or_insert_with(|| self.entry(node, at));
            }
        }
        entries
    }

    fn entry(&self, node: &Stored<Node>, at: usize) -> Entry {
        let (item, route) = (&self.tree.items[at], route_of(node));
        let mut row = self.rows[&node.id].clone();
        row.module.take_if(|module| row.microservice.as_ref() == Some(module));
        if node.id == item.node().id && row.declaring_role.is_some() {
            row.declaring_role = role(item.target());
        }
        Entry {
            node: row,
            method: route.and_then(|route| route.method.clone()),
            path: route.and_then(|route| route.path.clone()),
            topic: route.and_then(|route| route.topic.clone()),
            handler: route.and(self.unlisted_handler(at)).map(|handler| handler.fqn.clone()),
            source: self.sources.get(&node.id).cloned(),
        }
    }

    fn leaves(&self) -> Vec<Leaf> {
        let items = self.shown().iter().map(|&at| &self.tree.items[at]);
        let leaves = items.filter(|item| item.parent.is_some() && item.children.is_empty());
        let mut scored: Vec<_> = leaves.map(|item| (rank::score(item, self.rank_by), item.node().id)).collect();
        scored.sort_by_key(|(score, _)| Reverse(*score));
        let mut seen = FxHashSet::default();
        let distinct = scored.into_iter().filter(|(_, id)| seen.insert(*id)).take(self.max_paths);
        distinct.map(|(score, id)| Leaf { id: Shown(id), score: f64::from(score) / 10_000.0 }).collect()
    }
}

/// The nodes that an item puts in the table. A library's method brings the project's type that it is called on.
pub(super) fn listed(item: &Item) -> impl Iterator<Item = &Stored<Node>> {
    let folded = item.folded.iter().map(|it| &it.node);
    [item.node(), super::tree::place(item.target())].into_iter().chain(folded)
}

fn edge(item: &Item) -> Arrival {
    let step = &item.step;
    let (line, is_call) = (step.lines.first().copied(), step.key == EdgeKey::CALLS || step.seam.is_some());
    let dead_end = step.seam.as_ref().and_then(|seam| seam.dead_end.as_ref());
    let attrs = Attributes {
        call_site_line: line.filter(|_| is_call),
        line: line.filter(|_| !is_call),
        via: step.via.as_ref().map(|it| crate::graph::split_package(it).1.to_owned()),
        receiver_type: step.target.receiver.as_ref().map(|ty| ty.fqn.clone()),
        many_overriders: step.is_too_wide.then_some(true),
        matched: step.seam.as_ref().and_then(|seam| seam.matched),
        target_service: dead_end.and_then(|(service, _)| service.clone()),
        problem: dead_end.map(|(_, problem)| problem.clone()),
    };
    Arrival {
        direction: if step.direction == Direction::In { Way::In } else { Way::Out },
        edge_type: step.key,
        confidence: fraction(step.confidence),
        cross_service_boundary: step.crosses().then_some(true),
        attrs: Some(attrs).filter(|attrs| *attrs != Attributes::default()),
    }
}
