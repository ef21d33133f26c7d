use std::collections::{BTreeMap, BTreeSet};

use seamline_analysis::{Arm, Direction, Graph, MotifOptions, MotifShape, motifs};

use crate::graphs::{self, Builder, CALLS, CLASS, METHOD};

fn arms_at(graph: &Graph, centre: u32) -> Vec<(Arm, u32)> {
    let seen = graph.edges().iter().filter(|edge| edge.from == centre || edge.to == centre).map(|edge| {
        let (direction, far) = if edge.from == centre { (Direction::Out, edge.to) } else { (Direction::In, edge.from) };
        (Arm { direction, edge_kind: edge.kind, node_kind: graph.nodes()[far as usize].kind }, far)
    });
    seen.collect()
}

#[test]
fn counts_are_those_of_brute_force() {
    let options = MotifOptions { centre_kinds: vec![CLASS, METHOD], min_support: 2, max_instances: 4 };
    for seed in 0..200 {
        let graph = graphs::random(seed, 25, 3);
        let mut expected: BTreeMap<_, (u64, BTreeSet<u32>)> = BTreeMap::new();
        for (centre, node) in (0..).zip(graph.nodes()).filter(|(_, node)| options.centre_kinds.contains(&node.kind)) {
            let arms = arms_at(&graph, centre);
            for (at, a) in arms.iter().enumerate() {
                for b in arms[..at].iter().filter(|b| a.1 != b.1) {
                    let (support, repos) = expected.entry((node.kind, [a.0.min(b.0), a.0.max(b.0)])).or_default();
                    *support += 1;
                    repos.insert(node.repo);
                }
            }
        }
        expected.retain(|_, (support, _)| *support >= 2);
        let found = motifs(&graph, &options);
        let counts =
            found.iter().map(|it| ((it.centre_kind, it.arms), (it.support, it.repos.iter().copied().collect())));
        assert_eq!(counts.collect::<BTreeMap<_, _>>(), expected, "seed {seed}");
        assert!(found.is_sorted_by(|a, b| a.support >= b.support));
        for motif in &found {
            assert!((1..=4).contains(&motif.instances.len()));
            for instance in &motif.instances {
                let arms = arms_at(&graph, instance.centre);
                assert!(motif.arms.into_iter().zip(instance.ends).all(|arm| arms.contains(&arm)));
                assert_ne!(instance.ends[0], instance.ends[1]);
            }
        }
    }
}

#[test]
fn instances_are_taken_from_the_repositories_in_turn() {
    let mut graph = Builder::default();
    for repo in [0, 0, 0, 1] {
        graph.repo = repo;
        let [a, b, c] = [(); 3].map(|()| graph.node(METHOD));
        graph.edge(a, CALLS, b);
        graph.edge(b, CALLS, c);
    }
    let found = motifs(&graph.build(), &MotifOptions { centre_kinds: vec![METHOD], min_support: 1, max_instances: 3 });
    assert_eq!(found.iter().map(|it| (it.shape(), it.support)).collect::<Vec<_>>(), [(MotifShape::Path, 4)]);
    assert_eq!(found[0].instances.iter().map(|it| it.centre).collect::<Vec<_>>(), [1, 10, 4]);
}

#[test]
fn every_pair_at_a_hub_counts() {
    let star = graphs::plain(100_001, (1..=100_000).map(|leaf| (leaf, 0)));
    let found = motifs(&star, &MotifOptions { centre_kinds: vec![CLASS], min_support: 1, max_instances: 1 });
    assert_eq!((found[0].shape(), found[0].support), (MotifShape::W, 4_999_950_000));
}
