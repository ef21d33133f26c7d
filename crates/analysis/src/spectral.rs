//! Clusters by recursive spectral bisection: a group of units is ordered along the Fiedler vector of its normalized
//! Laplacian, and cut where that most raises the repository's modularity, until no cut raises it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::graph::{Graph, Part};
use crate::units::Units;

const FEWEST_NODES: usize = 4;
const ITERATIONS: usize = 400;
const REFINEMENTS: usize = 8;

/// Each node's cluster within its repository, numbered from 0 with the largest first. A member is in its owner's. A node
/// without edges has none, nor has one in a repository of fewer than 4 nodes.
pub fn spectral_clusters(graph: &Graph, seed: u64) -> Vec<Option<u32>> {
    let (units, parts) = (Units::new(graph), graph.parts());
    let large = parts.par_iter().filter(|part| part.nodes.len() >= FEWEST_NODES);
    let mut ids = vec![None; graph.nodes.len()];
    for clusters in large.map(|part| clusters(part, &units, seed)).collect::<Vec<_>>() {
        for (id, nodes) in (0..).zip(clusters) {
            for node in nodes {
                ids[node as usize] = Some(id);
            }
        }
    }
    ids
}

fn clusters(part: &Part, units: &Units, seed: u64) -> Vec<Vec<u32>> {
    let mut members: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    let mut has_edge = vec![false; part.nodes.len()];
    for edge in &part.edges {
        (has_edge[edge.from as usize], has_edge[edge.to as usize]) = (true, true);
    }
    for (&node, _) in part.nodes.iter().zip(has_edge).filter(|(_, has_edge)| *has_edge) {
        members.entry(units.owner(node)).or_default().push(node);
    }
    let owners: Vec<u32> = members.keys().copied().collect();
    let position = |end: u32| owners.partition_point(|&owner| owner < units.owner(part.nodes[end as usize]));
    let mut weights = vec![BTreeMap::new(); owners.len()];
    for edge in &part.edges {
        let (a, b) = (position(edge.from), position(edge.to));
        for (near, far) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            *weights[near].entry(far).or_insert(0.0) += f64::from(edge.weight);
        }
    }
    let vertex = |(unit, links): (u32, BTreeMap<usize, f64>)| Vertex {
        unit,
        strength: links.values().sum(),
        links: links.into_iter().collect(),
    };
    let whole = Group(owners.iter().copied().zip(weights).map(vertex).collect());
    let (total, mut random) = (whole.strength(), fastrand::Rng::with_seed(seed));
    let (mut pending, mut clusters) = (whole.components(), Vec::new());
    while let Some(group) = pending.pop() {
        match group.best_cut(total, &mut random) {
            Some(sides) => pending.extend(group.split(&sides, 2).iter().flat_map(Group::components)),
            None => clusters.push(group.0.iter().flat_map(|it| &members[&it.unit]).copied().collect::<Vec<_>>()),
        }
    }
    clusters.sort_by_key(|nodes| (std::cmp::Reverse(nodes.len()), nodes[0]));
    clusters
}

struct Vertex {
    unit: u32,
    /// The weight of its links in the whole repository.
    strength: f64,
    /// Positions in its group, with weights.
    links: Vec<(usize, f64)>,
}

struct Group(Vec<Vertex>);

impl Group {
    fn strength(&self) -> f64 {
        self.0.iter().map(|vertex| vertex.strength).sum()
    }

    /// `sides` gives each vertex one of `count` new groups.
    fn split(&self, sides: &[usize], count: usize) -> Vec<Self> {
        let mut filled = vec![0; count];
        let mut next_in = |side: usize| {
            filled[side] += 1;
            filled[side] - 1
        };
        let positions: Vec<usize> = sides.iter().map(|&side| next_in(side)).collect();
        let mut groups: Vec<_> = (0..count).map(|_| Self(Vec::new())).collect();
        for (vertex, &side) in self.0.iter().zip(sides) {
            let inside = vertex.links.iter().filter(|(far, _)| sides[*far] == side);
            let links = inside.map(|&(far, weight)| (positions[far], weight)).collect();
            groups[side].0.push(Vertex { links, ..*vertex });
        }
        groups
    }

    fn components(&self) -> Vec<Self> {
        const UNSEEN: usize = usize::MAX;
        let (mut sides, mut count) = (vec![UNSEEN; self.0.len()], 0);
        for first in 0..self.0.len() {
            if sides[first] != UNSEEN {
                continue;
            }
            let mut pending = vec![first];
            while let Some(at) = pending.pop() {
                if std::mem::replace(&mut sides[at], count) == UNSEEN {
                    pending.extend(self.0[at].links.iter().map(|(far, _)| far));
                }
            }
            count += 1;
        }
        self.split(&sides, count)
    }

    /// The side of each vertex of a connected group. `total` is the strength of the repository.
    fn best_cut(&self, total: f64, random: &mut fastrand::Rng) -> Option<Vec<usize>> {
        if self.0.len() < 2 {
            return None;
        }
        let fiedler = self.fiedler_vector(random);
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by(|&a, &b| fiedler[a].total_cmp(&fiedler[b]));
        let (strength, mut sides) = (self.strength(), vec![0; order.len()]);
        let (mut moved, mut cut, mut best_gain, mut best_count) = (0.0, 0.0, 0.0, None);
        for (count, &at) in (1..order.len()).zip(&order) {
            let vertex = &self.0[at];
            sides[at] = 1;
            moved += vertex.strength;
            cut += vertex.links.iter().map(|&(far, it)| if sides[far] == 0 { it } else { -it }).sum::<f64>();
            let gain = moved * (strength - moved) / total - cut;
            if gain > best_gain {
                (best_gain, best_count) = (gain, Some(count));
            }
        }
        for &at in &order[best_count?..] {
            sides[at] = 0;
        }
        self.refine(&mut sides, total);
        (sides.contains(&0) && sides.contains(&1)).then_some(sides)
    }

    /// Moves single vertices across while that raises the modularity. A vertex with a link out of its cluster lies
    /// apart from it along the Fiedler vector, and may have been cut off.
    fn refine(&self, sides: &mut [usize], total: f64) {
        let mut strengths = [0.0; 2];
        for (vertex, &side) in self.0.iter().zip(&*sides) {
            strengths[side] += vertex.strength;
        }
        for _ in 0..REFINEMENTS {
            for (at, vertex) in self.0.iter().enumerate() {
                let (here, there) = (sides[at], 1 - sides[at]);
                let pull: f64 = vertex.links.iter().map(|&(far, it)| if sides[far] == there { it } else { -it }).sum();
                if pull > vertex.strength * (strengths[there] - strengths[here] + vertex.strength) / total {
                    strengths[here] -= vertex.strength;
                    strengths[there] += vertex.strength;
                    sides[at] = there;
                }
            }
        }
    }

    /// Power iteration of the lazy random walk, whose first eigenvector is constant and is taken out at each step.
    fn fiedler_vector(&self, random: &mut fastrand::Rng) -> Vec<f64> {
        let degrees: Vec<f64> = self.0.iter().map(|it| it.links.iter().map(|(_, weight)| weight).sum()).collect();
        let volume: f64 = degrees.iter().sum();
        let mut vector: Vec<f64> = degrees.iter().map(|_| random.f64()).collect();
        for _ in 0..ITERATIONS {
            let around = |vertex: &Vertex| vertex.links.iter().map(|&(far, it)| it * vector[far]).sum::<f64>();
            let step = |(at, vertex)| vector[at] + around(vertex) / degrees[at];
            let next: Vec<f64> = self.0.iter().enumerate().map(step).collect();
            let mean = next.iter().zip(&degrees).map(|(value, degree)| value * degree).sum::<f64>() / volume;
            let extent = next.iter().map(|value| (value - mean).abs()).fold(f64::MIN_POSITIVE, f64::max);
            vector = next.iter().map(|value| (value - mean) / extent).collect();
        }
        vector
    }
}
