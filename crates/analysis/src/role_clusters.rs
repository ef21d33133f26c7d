//! Groups the nodes of each kind by role, with spherical k-means.

use rayon::prelude::*;

use crate::graph::Graph;
use crate::lists::Lists;
use crate::matrix::{Matrix, mean_direction};
use crate::roles::role_distance;

const MOST_CLUSTERS_OF_A_KIND: usize = 48;
const ROUNDS: usize = 10;
/// Nodes this close have the same role, so no cluster starts so near another.
const SAME_ROLE: f32 = 0.08;
/// A node further than this from every centre is in no cluster.
const RADIUS: f32 = 0.2;

/// Groups of at least two nodes of one kind, the largest first, each with its most typical members first.
/// `roles` is the graph's [`role_vectors`](crate::role_vectors).
pub fn role_clusters(graph: &Graph, roles: &Matrix<f32>) -> Vec<Vec<u32>> {
    let with_edges = graph.indices().zip(roles.rows()).filter(|(_, role)| role.iter().any(|&value| value != 0.0));
    let kinds = graph.schema.node_kinds;
    let by_kind = Lists::new(kinds.into(), with_edges.map(|(node, _)| (graph.node(node).kind.into(), node)));
    let mut clusters: Vec<_> = (0..kinds).flat_map(|kind| cluster(roles, &by_kind[kind.into()])).collect();
    clusters.retain(|members| members.len() >= 2);
    clusters.sort_by_key(|members| std::cmp::Reverse(members.len()));
    clusters
}

fn cluster(roles: &Matrix<f32>, nodes: &[u32]) -> Vec<Vec<u32>> {
    let mut clusters: Vec<Vec<u32>> = founders(roles, nodes).into_iter().map(|node| vec![node]).collect();
    for round in 1..=ROUNDS {
        let centres = Matrix::from_rows(clusters.len(), roles.width, |cluster, centre| {
            mean_direction(centre, roles, &clusters[cluster as usize]);
        });
        let nearest = |&node: &u32| {
            let distances = centres.rows().map(|centre| role_distance(centre, roles.row(node as usize)));
            let (cluster, distance) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
            (round < ROUNDS || distance <= RADIUS).then_some((distance, cluster, node))
        };
        let mut placed: Vec<_> = nodes.par_iter().filter_map(nearest).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        clusters.fill(Vec::new());
        for (_, cluster, node) in placed {
            clusters[cluster].push(node);
        }
    }
    clusters
}

/// k-means++: each founder is drawn with a chance that grows with its distance from those before it.
fn founders(roles: &Matrix<f32>, nodes: &[u32]) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut founders, mut distances) = (Vec::new(), vec![1.0_f32; nodes.len()]);
    while founders.len() < (2 * nodes.len().isqrt()).min(MOST_CLUSTERS_OF_A_KIND) {
        let apart = nodes.iter().zip(&distances).filter(|(_, distance)| **distance > SAME_ROLE);
        // The first of exponential clocks to ring is a draw in proportion to their rates.
        let clocks = apart.map(|(&node, &distance)| (node, -random.f32().ln() / distance));
        let Some((founder, _)) = clocks.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        founders.push(founder);
        distances.par_iter_mut().zip(nodes).for_each(|(distance, &node)| {
            *distance = distance.min(role_distance(roles.row(founder as usize), roles.row(node as usize)));
        });
    }
    founders
}
