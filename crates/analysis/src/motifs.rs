//! Counts the typed subgraphs of three nodes and two edges.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Arm, Direction, Graph};
use crate::lists::Lists;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MotifShape {
    /// The first arm comes in, and the second goes out.
    Path,
    /// Both go out.
    V,
    /// Both come in.
    W,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Motif {
    pub centre_kind: u8,
    /// Sorted.
    pub arms: [Arm; 2],
    /// How many pairs of edges form it, each from one centre to two different nodes.
    pub support: u64,
    /// Those of its centres, sorted.
    pub repos: Vec<u32>,
    /// At most one for a centre, taken from the repositories in turn.
    pub instances: Vec<MotifInstance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MotifInstance {
    pub centre: u32,
    /// At the ends of the two arms.
    pub ends: [u32; 2],
}

#[derive(Debug, Clone)]
pub struct MotifOptions {
    pub centre_kinds: Vec<u8>,
    pub min_support: u64,
    pub max_instances: usize,
}

impl Motif {
    pub fn shape(&self) -> MotifShape {
        match self.arms.map(|arm| arm.direction) {
            [Direction::Out, Direction::Out] => MotifShape::V,
            [Direction::In, Direction::In] => MotifShape::W,
            _ => MotifShape::Path,
        }
    }
}

#[derive(Default)]
struct Tally {
    support: u64,
    by_repo: BTreeMap<u32, Vec<MotifInstance>>,
}

/// The most frequent first. Pairs are counted by multiplying, never listed, so a hub needs no cap on its edges.
pub fn motifs(graph: &Graph, options: &MotifOptions) -> Vec<Motif> {
    let incident = Lists::new(graph.nodes.len(), graph.edges.iter().flat_map(|edge| graph.arms(edge)));
    let mut tallies: FxHashMap<(u8, [Arm; 2]), Tally> = FxHashMap::default();
    for (centre, node) in graph.indices().zip(&graph.nodes) {
        if !options.centre_kinds.contains(&node.kind) {
            continue;
        }
        let groups: Vec<_> = incident[centre].chunk_by(|a, b| a.0 == b.0).collect();
        for (index, first) in groups.iter().enumerate() {
            for second in &groups[index..] {
                let Some(ends) = different_ends(first, second) else { continue };
                let tally = tallies.entry((node.kind, [first[0].0, second[0].0])).or_default();
                tally.support += count_pairs(first, second);
                let instances = tally.by_repo.entry(node.repo).or_default();
                if instances.len() < options.max_instances {
                    instances.push(MotifInstance { centre, ends });
                }
            }
        }
    }
    let frequent = tallies.into_iter().filter(|(_, tally)| tally.support >= options.min_support);
    let mut motifs: Vec<_> = frequent
        .map(|((centre_kind, arms), Tally { support, by_repo })| {
            let mut in_turn: Vec<_> = by_repo.values().flat_map(|found| found.iter().copied().enumerate()).collect();
            in_turn.sort_by_key(|(turn, _)| *turn);
            let instances = in_turn.iter().take(options.max_instances).map(|(_, instance)| *instance).collect();
            Motif { centre_kind, arms, support, repos: by_repo.into_keys().collect(), instances }
        })
        .collect();
    motifs.sort_unstable_by_key(|motif| (std::cmp::Reverse(motif.support), motif.centre_kind, motif.arms));
    motifs
}

fn different_ends(first: &[(Arm, u32)], second: &[(Arm, u32)]) -> Option<[u32; 2]> {
    first.iter().flat_map(|a| second.iter().map(|b| [a.1, b.1])).find(|[a, b]| a != b)
}

/// Each group is the edges of one arm, sorted by their far ends.
fn count_pairs(first: &[(Arm, u32)], second: &[(Arm, u32)]) -> u64 {
    let (few, many) = if first.len() < second.len() { (first, second) } else { (second, first) };
    let to_one_node = few.iter().filter(|(_, end)| many.binary_search_by_key(end, |(_, end)| *end).is_ok()).count();
    let ordered = few.len() as u64 * many.len() as u64 - to_one_node as u64;
    if first[0].0 == second[0].0 { ordered / 2 } else { ordered }
}
