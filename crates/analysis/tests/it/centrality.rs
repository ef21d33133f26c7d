use seamline_analysis::{betweenness, eigenvector, pagerank};

use crate::graphs;

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-8);
    assert!(is_close, "{found:?} is not {expected:?}");
}

#[test]
fn pagerank_follows_weights_and_spreads_what_is_stranded() {
    // With the first node's rank r: r = 0.05 + 0.85 (1 - r) / 3, and the others get 2/3 and 1/3 of 0.85 r besides.
    let first = 1.0 / 3.85;
    let expected = [first, first * (1.0 + 0.85 * 2.0 / 3.0), first * (1.0 + 0.85 / 3.0)];
    assert_close(&pagerank(&graphs::plain(3, [(0, 1), (0, 1), (0, 2)])), &expected);
    for seed in 0..50 {
        assert_close(&[pagerank(&graphs::random(seed, 30, 2)).iter().sum()], &[1.0]);
    }
}

#[test]
fn betweenness_is_shared_between_equal_paths() {
    let diamond = graphs::plain(5, [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4)]);
    assert_close(&betweenness(&diamond, 5, 0), &[0.0, 1.0, 1.0, 3.0, 0.0].map(|paths| paths / 12.0));
}

#[test]
fn sampled_betweenness_is_scaled_to_the_whole() {
    let ring = graphs::plain(40, (0..40).map(|node| (node, (node + 1) % 40)));
    let (exact, sampled) = (betweenness(&ring, 40, 0), betweenness(&ring, 8, 0));
    assert_close(&exact, &[0.5; 40]);
    assert_ne!(exact, sampled);
    assert_close(&[sampled.iter().sum()], &[20.0]);
}

#[test]
fn the_eigenvector_of_a_tree_converges() {
    let star = graphs::plain(5, (1..5).map(|leaf| (leaf, 0)));
    assert_close(&eigenvector(&star), &[0.5, 0.125, 0.125, 0.125, 0.125].map(f64::sqrt));
}
