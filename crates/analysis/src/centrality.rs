//! Three measures of how much rests on a node.

use rayon::prelude::*;

use crate::graph::{Graph, Part};
use crate::lists::Lists;

const DAMPING: f64 = 0.85;
/// An iteration ends when it changes all scores together by less than this.
const TOLERANCE: f64 = 1e-10;
const MOST_ITERATIONS: usize = 1000;
/// Fixed, so that sums are rounded the same way with any number of threads.
const BATCHES: usize = 16;

/// Weighted, along the edges' direction, over the whole graph. The scores sum to 1.
pub fn pagerank(graph: &Graph) -> Vec<f64> {
    let count = graph.nodes.len();
    let mut leaving = vec![0.0; count];
    for edge in &graph.edges {
        leaving[edge.from as usize] += f64::from(edge.weight);
    }
    converge(vec![1.0 / count as f64; count], |ranks| {
        let stranded: f64 = ranks.iter().zip(&leaving).filter(|(_, out)| **out == 0.0).map(|(rank, _)| rank).sum();
        let mut next = vec![(1.0 - DAMPING + DAMPING * stranded) / count as f64; count];
        for edge in &graph.edges {
            let from = edge.from as usize;
            next[edge.to as usize] += DAMPING * ranks[from] * f64::from(edge.weight) / leaving[from];
        }
        next
    })
}

/// Weighted, and of unit length within each repository. Edges count both ways: code is nearly acyclic, and along their
/// direction all weight drains to the few nodes behind one cycle.
pub fn eigenvector(graph: &Graph) -> Vec<f64> {
    let parts = graph.parts();
    let vectors: Vec<_> = parts.par_iter().map(leading_eigenvector).collect();
    let mut scores = vec![0.0; graph.nodes.len()];
    for (part, vector) in parts.iter().zip(vectors) {
        for (&node, score) in part.nodes.iter().zip(vector) {
            scores[node as usize] = score;
        }
    }
    scores
}

fn leading_eigenvector(part: &Part) -> Vec<f64> {
    let count = part.nodes.len();
    if part.edges.is_empty() {
        return vec![0.0; count];
    }
    let length = |vector: &[f64]| vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    converge(vec![(count as f64).sqrt().recip(); count], |scores| {
        let mut next = vec![0.0; count];
        for edge in &part.edges {
            let (from, to, weight) = (edge.from as usize, edge.to as usize, f64::from(edge.weight));
            next[to] += weight * scores[from];
            next[from] += weight * scores[to];
        }
        // A tree has its largest eigenvalue with both signs. The shift damps the negative one.
        let shift = length(&next) / 4.0;
        for (next, score) in next.iter_mut().zip(scores) {
            *next += shift * score;
        }
        let length = length(&next);
        next.iter().map(|score| score / length).collect()
    })
}

fn converge(mut scores: Vec<f64>, step: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    for _ in 0..MOST_ITERATIONS {
        let next = step(&scores);
        let change: f64 = next.iter().zip(&scores).map(|(a, b)| (a - b).abs()).sum();
        scores = next;
        if change < TOLERANCE {
            break;
        }
    }
    scores
}

/// The share of all shortest directed paths between other nodes that pass a node, ignoring weights. In a repository of
/// more than `sources` nodes it is estimated from the paths that start at that many.
pub fn betweenness(graph: &Graph, sources: usize, seed: u64) -> Vec<f64> {
    let count = graph.nodes.len();
    let mut scores = vec![0.0; count];
    if count < 3 {
        return scores;
    }
    let (by_repo, mut random) = (graph.nodes_by_repo(), fastrand::Rng::with_seed(seed));
    let mut starts = Vec::new();
    for repo in 0..graph.repos() {
        let mut nodes = by_repo[repo].to_vec();
        let stands_for = (nodes.len() as f64 / sources as f64).max(1.0);
        random.shuffle(&mut nodes);
        starts.extend(nodes.into_iter().take(sources).map(|node| (node, stands_for)));
    }
    let successors = Lists::new(count, graph.edges.iter().map(|edge| (edge.from, edge.to)));
    let batch = |batch| dependencies(&successors, count, starts.iter().skip(batch).step_by(BATCHES));
    let pairs = (count - 1) as f64 * (count - 2) as f64;
    for sums in (0..BATCHES).into_par_iter().map(batch).collect::<Vec<_>>() {
        for (score, sum) in scores.iter_mut().zip(sums) {
            *score += sum / pairs;
        }
    }
    scores
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// 1 at the start, and 0 where the search has not been.
    depth: u32,
    paths: f64,
    dependency: f64,
}

/// Brandes's algorithm, from starts that each have a weight.
fn dependencies<'a>(successors: &Lists<u32>, count: usize, starts: impl Iterator<Item = &'a (u32, f64)>) -> Vec<f64> {
    let (mut sums, mut visits, mut order) = (vec![0.0; count], vec![Visit::default(); count], Vec::new());
    for &(start, weight) in starts {
        visits[start as usize] = Visit { depth: 1, paths: 1.0, dependency: 0.0 };
        order.push(start);
        let mut searched = 0;
        while let Some(&node) = order.get(searched) {
            searched += 1;
            let here = visits[node as usize];
            for &successor in &successors[node] {
                let there = &mut visits[successor as usize];
                if there.depth == 0 {
                    there.depth = here.depth + 1;
                    order.push(successor);
                }
                if there.depth == here.depth + 1 {
                    there.paths = (there.paths + here.paths).min(f64::MAX);
                }
            }
        }
        for &node in order[1..].iter().rev() {
            let here = visits[node as usize];
            let further = successors[node].iter().map(|&successor| visits[successor as usize]);
            let further = further.filter(|there| there.depth == here.depth + 1);
            let dependency = further.fold(0.0, |sum, there| sum + here.paths / there.paths * (1.0 + there.dependency));
            visits[node as usize].dependency = dependency;
            sums[node as usize] += weight * dependency;
        }
        for node in order.drain(..) {
            visits[node as usize] = Visit::default();
        }
    }
    sums
}
