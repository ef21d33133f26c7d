//! Folds away the methods that only pass a call on.

use rustc_hash::FxHashSet;

use super::noise::is_short;
use super::options::Options;
use super::tree::{Tree, role};
use crate::edge_key::EdgeKey;

pub(super) fn fold_chains(tree: &mut Tree, options: &Options) {
    if !options.request.collapse_trivial {
        return;
    }
    let repeated: FxHashSet<usize> = tree.items.iter().flat_map(|item| item.repeats.iter().copied()).collect();
    let only_callee = |tree: &Tree, at: usize| {
        let item = &tree.items[at];
        let is_call = |at: usize| tree.items[at].step.key == EdgeKey::CALLS;
        let is_trivial = is_call(at)
            && is_short(item.node())
            && role(item.target()).is_some_and(|role| options.is_trivial(role))
            && item.node().symbol().is_some_and(|it| it.entry_point.is_none());
        let is_lone = item.repeats.is_empty() && !repeated.contains(&at) && !item.cuts.hides_paths();
        match item.children[..] {
            [child] if is_trivial && is_lone && is_call(child) => Some(child),
            _ => None,
        }
    };
    let mut parents = tree.roots.clone();
    while let Some(parent) = parents.pop() {
        for position in 0..tree.items[parent].children.len() {
            let first = tree.items[parent].children[position];
            let chain: Vec<_> = std::iter::successors(Some(first), |&at| only_callee(tree, at)).collect();
            if chain.len() >= options.request.trivial_chain_min_length.max(2) {
                tree.items[parent].children[position] = fold(tree, &chain);
            }
        }
        parents.extend(&tree.items[parent].children);
    }
}

/// Puts the last of a chain in the place of the first.
fn fold(tree: &mut Tree, chain: &[usize]) -> usize {
    let (first, last, middle) = (chain[0], chain[chain.len() - 1], &chain[..chain.len() - 1]);
    let confidence = chain.iter().map(|&at| tree.items[at].step.confidence).min().unwrap_or(100);
    let folded = middle.iter().map(|&at| tree.items[at].target().clone()).collect();
    let cuts: Vec<_> = middle.iter().flat_map(|&at| tree.items[at].cuts.0.clone()).collect();
    let (parent, rank, lines) =
        (tree.items[first].parent, tree.items[first].rank, tree.items[first].step.lines.clone());
    let item = &mut tree.items[last];
    (item.parent, item.rank, item.folded, item.step.confidence) = (parent, rank, folded, confidence);
    if item.step.direction == seamline_store::Direction::Out {
        item.step.lines = lines;
    }
    for (cut, count) in cuts {
        item.cuts.add(cut, count);
    }
    tree.stats.edges_collapsed_trivial += middle.len();
    last
}
