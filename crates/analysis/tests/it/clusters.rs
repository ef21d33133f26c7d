use fastrand::Rng;
use seamline_analysis::spectral_clusters;

use crate::graphs::{self, Builder, CALLS, CLASS};

#[test]
fn planted_groups_are_found_and_members_stay_with_their_owners() {
    for seed in 0..20 {
        let (mut random, mut graph, mut expected) = (Rng::with_seed(seed), Builder::default(), Vec::new());
        let mut groups = Vec::new();
        for (id, size) in (0..).zip([14, 12, 10, 8]) {
            let classes: Vec<_> = (0..size).map(|_| graph.node(CLASS)).collect();
            let methods: Vec<_> = classes.iter().map(|&class| graph.method(class)).collect();
            for &from in &methods {
                for &to in methods.iter().filter(|_| random.f32() < 0.6) {
                    graph.edge(from, CALLS, to);
                }
            }
            expected.resize(graph.nodes.len(), Some(id));
            groups.push(methods);
        }
        for (at, group) in groups.iter().enumerate() {
            graph.edge(group[0], CALLS, groups[(at + 1) % 4][1]);
        }
        graph.node(CLASS);
        expected.push(None);
        assert_eq!(spectral_clusters(&graph.build(), seed), expected, "seed {seed}");
    }
}

#[test]
fn a_clique_is_not_cut_and_a_tiny_repository_has_no_clusters() {
    let clique = graphs::plain(6, (0..6).flat_map(|a| (0..a).map(move |b| (a, b))));
    assert_eq!(spectral_clusters(&clique, 0), [Some(0); 6]);
    assert_eq!(spectral_clusters(&graphs::plain(3, [(0, 1), (1, 2)]), 0), [None; 3]);
}
