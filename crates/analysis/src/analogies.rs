//! Finds connected groups of units in two repositories that correspond role for role and edge for edge.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::graph::{Direction, Graph};
use crate::lists::Lists;
use crate::matrix::{Matrix, mean_direction};
use crate::roles::role_distance;
use crate::units::Units;

/// Each repository is compared with this many that are most like it, so the cost grows with their number, not its square.
const PARTNERS: usize = 8;
/// How many of a repository's units an analogy may start from, the best connected first.
const STARTS: usize = 400;
/// How many of a unit's neighbours an analogy may grow into.
const NEIGHBOURS: usize = 48;
const MOST_FOR_TWO_REPOS: usize = 8;
const FEWEST_PAIRS: usize = 3;
const MOST_PAIRS: usize = 8;
/// Units further apart than this do not correspond.
const FURTHEST: f32 = 0.2;

#[derive(Debug, Clone, PartialEq)]
pub struct Analogy {
    pub repos: [u32; 2],
    /// At least three, each with a node of the first repository and its counterpart in the second.
    pub pairs: Vec<[u32; 2]>,
    /// How many edges between these nodes have a counterpart of the same kind. A member's edges count as its owner's.
    pub shared_edges: u32,
    /// From 0 to 1: the mean likeness of the roles, times the share of the edges on both sides that have a counterpart.
    pub score: f32,
}

/// The best of each pair of repositories, by score; then the second best of each, and so on.
/// `roles` is the graph's [`role_vectors`](crate::role_vectors).
pub fn analogies(graph: &Graph, roles: &Matrix<f32>, limit: usize) -> Vec<Analogy> {
    if roles.rows().len() != graph.nodes.len() {
        return Vec::new();
    }
    let search = Search::new(graph, roles);
    let ranked = |repos| search.between(repos).into_iter().enumerate();
    let mut found: Vec<_> = search.partners().into_par_iter().flat_map_iter(ranked).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.score.total_cmp(&a.1.score)));
    found.into_iter().take(limit).map(|(_, analogy)| analogy).collect()
}

/// The unit at the far end of an edge, then its direction and kind.
type Link = (u32, Direction, u8);

struct Search<'a> {
    graph: &'a Graph,
    roles: &'a Matrix<f32>,
    links: Lists<Link>,
    /// For each repository.
    starts: Vec<Vec<u32>>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, roles: &'a Matrix<f32>) -> Self {
        let (units, by_repo) = (Units::new(graph), graph.nodes_by_repo());
        let inside = graph.edges.iter().filter(|edge| graph.node(edge.from).repo == graph.node(edge.to).repo);
        let ends = inside.filter_map(|edge| units.lift(edge)).flat_map(|edge| graph.arms(&edge));
        let links = ends.map(|(near, (arm, far))| (near, (far, arm.direction, arm.edge_kind)));
        let links = Lists::new(graph.nodes.len(), links);
        let starts = |repo: u32| {
            let mut linked: Vec<u32> = by_repo[repo].iter().copied().filter(|&it| !links[it].is_empty()).collect();
            linked.sort_by_key(|&unit| std::cmp::Reverse(links[unit].len()));
            linked.truncate(STARTS);
            linked
        };
        Self { graph, roles, starts: (0..graph.repos()).map(starts).collect(), links }
    }

    fn partners(&self) -> Vec<[u32; 2]> {
        let repos: Vec<_> = (0..self.graph.repos()).filter(|&repo| !self.starts[repo as usize].is_empty()).collect();
        let means = Matrix::from_rows(repos.len(), self.roles.width, |at, mean| {
            mean_direction(mean, self.roles, &self.starts[repos[at as usize] as usize]);
        });
        let mut partners = BTreeSet::new();
        for (&repo, mean) in repos.iter().zip(means.rows()) {
            let others = repos.iter().zip(means.rows()).filter(|(other, _)| **other != repo);
            let mut others: Vec<_> = others.map(|(&other, theirs)| (role_distance(mean, theirs), other)).collect();
            others.sort_by(|a, b| a.0.total_cmp(&b.0));
            partners.extend(others.iter().take(PARTNERS).map(|&(_, other)| [repo.min(other), repo.max(other)]));
        }
        partners.into_iter().collect()
    }

    /// The best first. No unit is in two of them.
    fn between(&self, repos: [u32; 2]) -> Vec<Analogy> {
        let [ours, theirs] = repos.map(|repo| &self.starts[repo as usize]);
        let mut starts: Vec<_> = ours.iter().filter_map(|&a| self.closest(theirs.iter().map(|&b| [a, b]))).collect();
        starts.sort_by(|a, b| self.distance(*a).total_cmp(&self.distance(*b)));
        let (mut used, mut found) = (BTreeSet::new(), Vec::new());
        for start in starts {
            if found.len() < MOST_FOR_TWO_REPOS && start.iter().all(|unit| !used.contains(unit)) {
                let pairs = self.grow(start, &used);
                if pairs.len() >= FEWEST_PAIRS {
                    used.extend(pairs.as_flattened());
                    found.push(self.analogy(repos, pairs));
                }
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found
    }

    /// Adds the closest pair that is joined to a matched pair in the same way on both sides, while there is one.
    fn grow(&self, start: [u32; 2], used: &BTreeSet<u32>) -> Vec<[u32; 2]> {
        let (mut pairs, mut frontier, mut next) = (Vec::new(), Vec::new(), Some(start));
        while let Some(pair) = next.filter(|_| pairs.len() < MOST_PAIRS) {
            pairs.push(pair);
            let [ours, theirs] = pair.map(|unit| {
                let neighbours = self.links[unit].chunk_by(|a, b| a.0 == b.0);
                neighbours.filter(|links| !used.contains(&links[0].0)).take(NEIGHBOURS).collect::<Vec<_>>()
            });
            for a in &ours {
                frontier.extend(theirs.iter().filter(|b| shared(a, b) > 0).map(|b| [a[0].0, b[0].0]));
            }
            frontier.retain(|new| new.iter().all(|unit| !pairs.as_flattened().contains(unit)));
            next = self.closest(frontier.iter().copied());
        }
        pairs
    }

    fn analogy(&self, repos: [u32; 2], pairs: Vec<[u32; 2]>) -> Analogy {
        let (mut shared_edges, mut edges) = (0, 0);
        for (at, near) in pairs.iter().enumerate() {
            for far in &pairs[..at] {
                let [ours, theirs] = [0, 1].map(|side| {
                    let links = &self.links[near[side]];
                    &links[links.partition_point(|it| it.0 < far[side])..links.partition_point(|it| it.0 <= far[side])]
                });
                shared_edges += shared(ours, theirs);
                edges += ours.len() + theirs.len();
            }
        }
        let likeness = 1.0 - pairs.iter().map(|&pair| self.distance(pair)).sum::<f32>() / pairs.len() as f32;
        let score = likeness * (2 * shared_edges) as f32 / edges as f32;
        Analogy { repos, pairs, shared_edges: shared_edges as u32, score }
    }

    fn closest(&self, pairs: impl Iterator<Item = [u32; 2]>) -> Option<[u32; 2]> {
        let of_one_kind = pairs.filter(|&[a, b]| self.graph.node(a).kind == self.graph.node(b).kind);
        let near = of_one_kind.map(|pair| (self.distance(pair), pair)).filter(|(distance, _)| *distance <= FURTHEST);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
    }

    fn distance(&self, [a, b]: [u32; 2]) -> f32 {
        role_distance(self.roles.row(a as usize), self.roles.row(b as usize))
    }
}

/// How many of the links to one unit have the direction and kind of a link to another.
fn shared(ours: &[Link], theirs: &[Link]) -> usize {
    ours.iter().filter(|a| theirs.iter().any(|b| (a.1, a.2) == (b.1, b.2))).count()
}
