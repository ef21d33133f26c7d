use std::collections::BTreeSet;

use fastrand::Rng;
use seamline_analysis::{Diagram, Graph, bottleneck, diagrams};

use crate::graphs;

/// Reduces the whole boundary matrix.
fn textbook_diagram(graph: &Graph) -> Diagram {
    let edges: BTreeSet<_> = graph.edges().iter().map(|it| vec![it.from.min(it.to), it.from.max(it.to)]).collect();
    let nodes = 0..graph.nodes().len() as u32;
    let degrees: Vec<_> = nodes.clone().map(|node| edges.iter().filter(|it| it.contains(&node)).count()).collect();
    let most = degrees.iter().copied().max().unwrap_or(0);
    let lateness = |simplex: &[u32]| simplex.iter().map(|&node| most - degrees[node as usize]).max().unwrap_or(0);
    let time = |simplex: &[u32]| lateness(simplex) as f64 / most as f64;
    let mut simplices: Vec<_> = nodes.clone().map(|node| vec![node]).chain(edges.iter().cloned()).collect();
    for edge in &edges {
        let thirds = nodes.clone().filter(|&third| edge.iter().all(|&end| edges.contains(&vec![end, third])));
        simplices.extend(thirds.map(|third| vec![edge[0], edge[1], third]));
    }
    simplices.sort_by_key(|simplex| (lateness(simplex), simplex.len()));
    let mut columns: Vec<BTreeSet<usize>> = Vec::new();
    for simplex in &simplices {
        let is_face = |face: &[u32]| face.len() + 1 == simplex.len() && face.iter().all(|it| simplex.contains(it));
        let mut column: BTreeSet<_> = (0..columns.len()).filter(|&at| is_face(&simplices[at])).collect();
        while let Some(other) = columns.iter().find(|other| !column.is_empty() && other.last() == column.last()) {
            column = &column ^ other;
        }
        columns.push(column);
    }
    let [h0, h1] = [1, 2].map(|size| {
        let births = (0..simplices.len()).filter(|&at| simplices[at].len() == size && columns[at].is_empty());
        let death = |at| columns.iter().position(|it| it.last() == Some(&at)).map_or(1.0, |by| time(&simplices[by]));
        let mut pairs: Vec<_> = births.map(|at| (time(&simplices[at]), death(at))).filter(|it| it.0 < it.1).collect();
        pairs.sort_by(|a, b| a.partial_cmp(b).expect("times are numbers"));
        pairs
    });
    Diagram { h0, h1 }
}

#[test]
fn diagrams_are_those_of_the_textbook_reduction() {
    let mut filled_loops = 0;
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        // Leaves make a sparse core enter early, and the nodes that follow it may fill its loops.
        let (core, fillers, leaves) = (random.u32(4..9), random.u32(..4), random.u32(..50));
        let mut calls: Vec<_> = (0..2 * core).map(|_| (random.u32(..core), random.u32(..core))).collect();
        calls.extend((0..8 * fillers).map(|at| (core + at % fillers, random.u32(..core + fillers))));
        calls.extend((0..leaves).map(|leaf| (core + fillers + leaf, random.u32(..core))));
        let graph = graphs::plain((core + fillers + leaves) as usize, calls);
        let expected = (graph.nodes().len() >= 8 && !graph.edges().is_empty()).then(|| textbook_diagram(&graph));
        filled_loops += expected.iter().flat_map(|it| &it.h1).filter(|(_, death)| *death < 1.0).count();
        assert_eq!(diagrams(&graph), [expected], "seed {seed}");
    }
    assert!(filled_loops > 20, "only {filled_loops} loops died");
}

#[test]
fn a_ring_is_one_component_and_one_loop() {
    let ring = graphs::plain(8, (0..8).map(|node| (node, (node + 1) % 8)));
    assert_eq!(diagrams(&ring), [Some(Diagram { h0: vec![(0.0, 1.0)], h1: vec![(0.0, 1.0)] })]);
}

/// Tries every matching.
fn exhaustive_bottleneck(a: &[(f64, f64)], b: &[(f64, f64)]) -> f64 {
    let to_diagonal = |point: &(f64, f64)| (point.1 - point.0) / 2.0;
    let Some((first, rest)) = a.split_first() else { return b.iter().map(to_diagonal).fold(0.0, f64::max) };
    let paired = b.iter().enumerate().map(|(at, other)| {
        let distance = (first.0 - other.0).abs().max((first.1 - other.1).abs());
        distance.max(exhaustive_bottleneck(rest, &[&b[..at], &b[at + 1..]].concat()))
    });
    paired.fold(to_diagonal(first).max(exhaustive_bottleneck(rest, b)), f64::min)
}

#[test]
fn the_bottleneck_distance_is_that_of_the_best_matching() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        // A coarse grid gives equal points.
        let grid = [2, 4, 1000][random.usize(..3)];
        let [a, b] = [(); 2].map(|()| {
            let count = random.usize(..6);
            let mut part = || f64::from(random.u32(..grid)) / f64::from(3 * grid);
            (0..count).map(|_| (part(), 1.0 - part())).collect::<Vec<_>>()
        });
        let expected = exhaustive_bottleneck(&a, &b);
        for found in [bottleneck(&a, &b), bottleneck(&b, &a)] {
            assert!((found - expected).abs() < 1e-12, "seed {seed}: {found} is not {expected}");
        }
    }
}

#[test]
fn points_that_are_not_finite_or_above_the_diagonal_are_ignored() {
    let distance = bottleneck(&[(f64::NAN, 1.0), (0.0, f64::INFINITY), (0.9, 0.1), (0.0, 0.5)], &[]);
    assert!((distance - 0.25).abs() < 1e-12, "{distance}");
}
