//! What matters most: among siblings, among leaves, and in a reply that can't hold everything.

use std::cmp::Reverse;

use seamline_model::{NodeKind, Role};
use seamline_store::Direction;

use super::options::MAX_DEPTH;
use super::tree::{Item, Step, Tree, place, role};
use crate::graph::Graph;
use crate::text::group;

const USUAL_ORDER: [Role; 4] = [Role::Controller, Role::Service, Role::Repository, Role::Client];

/// The roles that a method of each role is followed into first.
const ORDER_FROM: [(Role, [Role; 4]); 4] = [
    (Role::Controller, [Role::Service, Role::Repository, Role::Client, Role::Controller]),
    (Role::Service, [Role::Repository, Role::Service, Role::Client, Role::Controller]),
    (Role::Component, [Role::Repository, Role::Service, Role::Client, Role::Component]),
    (Role::Repository, [Role::Repository, Role::Service, Role::Entity, Role::Client]),
];

#[derive(Clone, Copy, Default, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum RankBy {
    #[default]
    Default,
    ShortestFirst,
    HighestConfidenceFirst,
}

choices!(RankBy);

/// From 5 down to 1.
fn priority(order: [Role; 4], role: Option<Role>) -> u32 {
    order.into_iter().zip([5, 4, 3, 2]).find(|(it, _)| Some(*it) == role).map_or(1, |(_, priority)| priority)
}

/// The least comes first. Each call gets one of its targets in before any gets a second.
pub(super) fn among_siblings(source: Option<Role>, step: &Step) -> impl Ord + use<> {
    let relative = ORDER_FROM.iter().find(|(role, _)| Some(*role) == source && step.direction == Direction::Out);
    let (target, extent) = (&step.target, step.target.node.extent);
    // Whichever overload of the library's it is, the project's type that receives the call is certain.
    let confidence = if target.receiver.is_some() && target.node.file().is_none() { 100 } else { step.confidence };
    let priority = priority(relative.map_or(USUAL_ORDER, |(_, order)| *order), role(target));
    let is_data = matches!(role(target), Some(Role::Dto | Role::Entity));
    let size = extent.end_line.saturating_sub(extent.line);
    (!step.is_free, Reverse(confidence), Reverse(priority), is_data, step.alternative, Reverse(size))
}

/// In ten-thousandths. Each criterion only breaks the ties of those before it.
pub(super) fn score(leaf: &Item, rank_by: RankBy) -> u32 {
    let priority =
        if leaf.node().id.kind() == NodeKind::Route { 5 } else { priority(USUAL_ORDER, role(leaf.target())) };
    let nearness = u32::try_from(MAX_DEPTH.saturating_sub(leaf.depth)).unwrap_or(0);
    let confidence = u32::from(leaf.confidence);
    match rank_by {
        RankBy::Default => priority * 10_000 + confidence * 50 + nearness,
        RankBy::ShortestFirst => nearness * 10_000 + priority * 1000 + confidence,
        RankBy::HighestConfidenceFirst => confidence * 1000 + priority * 100 + nearness,
    }
}

/// The items in the order in which a reply takes them in, each after its parent: a path into every service, then the
/// nearest. Repositories and routes count as nearer than they are, since a flow is traced to find them.
pub(super) fn by_importance(graph: &Graph, tree: &Tree) -> Vec<usize> {
    let all = tree.preorder();
    let (mut order, mut is_taken) = (Vec::new(), vec![false; tree.items.len()]);
    let missing = |at: usize, is_taken: &[bool]| tree.path(at).take_while(|&it| !is_taken[it]).collect::<Vec<_>>();
    let mut take = |candidates: &[usize]| {
        let shortest = candidates.iter().map(|&at| missing(at, &is_taken)).min_by_key(Vec::len);
        for at in shortest.into_iter().flatten().rev() {
            is_taken[at] = true;
            order.push(at);
        }
    };
    if tree.services.is_empty() {
        tree.roots.chunks(1).for_each(&mut take);
    }
    let owners = all.iter().filter_map(|&at| Some((graph.owner(place(tree.items[at].target()).file()?), at)));
    for (_, items) in group(owners) {
        take(&items);
    }
    // Scaffolding comes in with the first thing that it leads to.
    let is_scaffolding = |item: &Item| (item.step.is_free || item.parent.is_none()) && !item.children.is_empty();
    let mut rest: Vec<_> = all.into_iter().filter(|&at| !is_scaffolding(&tree.items[at])).collect();
    rest.sort_by_key(|&at| {
        let item = &tree.items[at];
        let is_effect = item.step.seam.is_some() || role(item.target()).is_none_or(|role| role == Role::Repository);
        (item.depth + if is_effect { 0 } else { 2 }, item.rank)
    });
    rest.chunks(1).for_each(take);
    order
}
