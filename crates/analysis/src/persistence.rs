//! The shape of a repository: the components and loops that appear and vanish as its nodes enter, hubs first.
//!
//! Direction, kinds and weights are ignored. A node enters at `(greatest degree - degree) / greatest degree`, and an
//! edge or a triangle with its last node. Homology is over the field of two elements.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::graph::{Graph, Part};
use crate::lists::Lists;

const FEWEST_NODES: usize = 8;
/// Stands for the death of what never dies.
const END: f64 = 1.0;

/// Sorted pairs of birth and death. A death that never comes is 1; pairs of no length are left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Diagram {
    pub h0: Vec<(f64, f64)>,
    pub h1: Vec<(f64, f64)>,
}

/// One for each repository, except where it has fewer than 8 nodes or no edge.
pub fn diagrams(graph: &Graph) -> Vec<Option<Diagram>> {
    let has_shape = |part: &Part| part.nodes.len() >= FEWEST_NODES && !part.edges.is_empty();
    graph.parts().par_iter().map(|part| has_shape(part).then(|| Filtration::new(part).diagram())).collect()
}

/// Its nodes from the last to the first, so that triangles sort in the order in which they enter.
type Triangle = [u32; 3];

/// Nodes are numbered in the order in which they enter.
struct Filtration {
    times: Vec<f64>,
    neighbours: Lists<u32>,
}

impl Filtration {
    fn new(part: &Part) -> Self {
        let count = part.nodes.len();
        let pairs = part.edges.iter().map(|edge| (edge.from, edge.to));
        let neighbours = Lists::undirected(count, pairs.clone());
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.sort_by_key(|&node| std::cmp::Reverse(neighbours[node].len()));
        let mut ranks = vec![0; count];
        for (rank, &node) in (0..).zip(&order) {
            ranks[node as usize] = rank;
        }
        let most = neighbours[order[0]].len();
        Self {
            times: order.iter().map(|&node| (most - neighbours[node].len()) as f64 / most as f64).collect(),
            neighbours: Lists::undirected(count, pairs.map(|(a, b)| (ranks[a as usize], ranks[b as usize]))),
        }
    }

    fn diagram(&self) -> Diagram {
        let (h0, closing) = self.components();
        let tidy = |mut pairs: Vec<(f64, f64)>| {
            pairs.retain(|(birth, death)| birth < death);
            pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            pairs
        };
        Diagram { h0: tidy(h0), h1: tidy(self.loops(&closing)) }
    }

    fn time(&self, node: u32) -> f64 {
        self.times[node as usize]
    }

    /// The pairs of H0, and the edges that close a loop, in their order and each with its later node first.
    fn components(&self) -> (Vec<(f64, f64)>, Vec<[u32; 2]>) {
        let nodes = 0..self.times.len() as u32;
        let mut elders: Vec<u32> = nodes.clone().collect();
        let (mut pairs, mut closing) = (Vec::new(), Vec::new());
        for later in nodes.clone() {
            for &earlier in self.neighbours[later].iter().take_while(|&&other| other < later) {
                let [a, b] = [later, earlier].map(|node| eldest(&mut elders, node));
                if a == b {
                    closing.push([later, earlier]);
                } else {
                    elders[a.max(b) as usize] = a.min(b);
                    pairs.push((self.time(a.max(b)), self.time(later)));
                }
            }
        }
        pairs.extend(nodes.filter(|&node| elders[node as usize] == node).map(|node| (self.time(node), END)));
        (pairs, closing)
    }

    /// Reduces coboundaries, which give the same pairs as boundaries with a column for each edge instead of each
    /// triangle. Most need no reduction, and are made again when wanted instead of kept.
    fn loops(&self, closing: &[[u32; 2]]) -> Vec<(f64, f64)> {
        let mut columns: FxHashMap<Triangle, ([u32; 2], Option<Vec<Triangle>>)> = FxHashMap::default();
        let mut pairs = Vec::with_capacity(closing.len());
        for &edge in closing.iter().rev() {
            let (mut column, mut is_reduced) = (self.triangles(edge), false);
            while let Some((other, kept)) = column.first().and_then(|pivot| columns.get(pivot)) {
                column = match kept {
                    Some(kept) => symmetric_difference(&column, kept),
                    None => symmetric_difference(&column, &self.triangles(*other)),
                };
                is_reduced = true;
            }
            pairs.push((self.time(edge[0]), column.first().map_or(END, |pivot| self.time(pivot[0]))));
            if let Some(&pivot) = column.first() {
                columns.insert(pivot, (edge, is_reduced.then_some(column)));
            }
        }
        pairs
    }

    /// Those on an edge, sorted.
    fn triangles(&self, [later, earlier]: [u32; 2]) -> Vec<Triangle> {
        // The later node has the fewer neighbours.
        let shared = self.neighbours[later].iter().filter(|node| self.neighbours[earlier].binary_search(node).is_ok());
        shared.map(|&third| [later.max(third), third.clamp(earlier, later), earlier.min(third)]).collect()
    }
}

fn eldest(elders: &mut [u32], mut node: u32) -> u32 {
    while elders[node as usize] != node {
        elders[node as usize] = elders[elders[node as usize] as usize];
        node = elders[node as usize];
    }
    node
}

fn symmetric_difference(mut a: &[Triangle], mut b: &[Triangle]) -> Vec<Triangle> {
    let mut either = Vec::with_capacity(a.len() + b.len());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        if x != y {
            either.push(*x.min(y));
        }
        (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(y <= x)..]);
    }
    either.extend(a.iter().chain(b));
    either
}
