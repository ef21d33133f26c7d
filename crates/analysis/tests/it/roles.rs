use std::collections::BTreeSet;

use fastrand::Rng;
use seamline_analysis::{
    Graph, LooseEdge, Matrix, Schema, analogies, cosine_distance, embeddings, hom_profiles, role_clusters,
    role_distance, role_vectors,
};

use crate::graphs::{self, Builder, CALLS, CLASS, EXTENDS, IMPLEMENTS, INTERFACE, OVERRIDES, REFERENCES};

/// A controller, a service, a repository and an entity.
type Layers = [u32; 4];

fn add_layers(graph: &mut Builder, methods: usize, is_behind_interface: bool) -> Layers {
    let layers @ [controller, service, repository, entity] = [CLASS, CLASS, INTERFACE, CLASS].map(|it| graph.node(it));
    graph.loose.push(LooseEdge { from: repository, kind: EXTENDS });
    graph.edge(repository, REFERENCES, entity);
    let interface = is_behind_interface.then(|| graph.node(INTERFACE));
    for _ in 0..methods {
        let [handler, work, query, getter] = [controller, service, repository, entity].map(|it| graph.method(it));
        let mut entry = work;
        if let Some(interface) = interface {
            entry = graph.method(interface);
            graph.edge(service, IMPLEMENTS, interface);
            graph.edge(work, OVERRIDES, entry);
        }
        for (from, to) in [(handler, entry), (work, query), (work, getter)] {
            graph.edge(from, CALLS, to);
        }
    }
    layers
}

/// Two repositories, whose classes differ in size. Only the second has services behind interfaces, if any has.
fn two_repositories(has_interfaces: bool) -> (Graph, [Vec<Layers>; 2]) {
    let (mut graph, mut random) = (Builder::default(), Rng::with_seed(3));
    let layers = [(0, 1..4), (1, 5..20)].map(|(repo, methods)| {
        graph.repo = repo;
        (0..3).map(|_| add_layers(&mut graph, random.usize(methods.clone()), has_interfaces && repo == 1)).collect()
    });
    (graph.build(), layers)
}

fn assert_layers_find_their_like(
    has_interfaces: bool,
    vectors: fn(&Graph) -> Matrix<f32>,
    distance: fn(&[f32], &[f32]) -> f32,
) {
    let (graph, [first, second]) = two_repositories(has_interfaces);
    let vectors = vectors(&graph);
    for (ours, theirs) in [(&first, &second), (&second, &first)] {
        for (layer, &seed) in ours.iter().flat_map(|layers| layers.iter().enumerate()) {
            let to_seed = |node: u32| distance(vectors.row(seed as usize), vectors.row(node as usize));
            let candidates = theirs.iter().flat_map(|layers| layers.iter().enumerate());
            let nearest = candidates.min_by(|a, b| to_seed(*a.1).total_cmp(&to_seed(*b.1)));
            assert_eq!(nearest.map(|(layer, _)| layer), Some(layer), "node {seed}");
        }
    }
}

#[test]
fn a_role_is_found_whatever_the_size_and_behind_an_interface() {
    assert_layers_find_their_like(true, role_vectors, role_distance);
}

#[test]
fn embeddings_are_comparable_between_repositories() {
    assert_layers_find_their_like(false, |graph| embeddings(graph, 42), cosine_distance);
}

#[test]
fn vectors_have_unit_length_or_are_zero_without_edges() {
    for seed in 0..10 {
        let graph = graphs::random(seed, 30, 2);
        for vectors in [role_vectors(&graph), embeddings(&graph, seed)] {
            for (vector, profile) in vectors.rows().zip(hom_profiles(&graph).rows()) {
                let expected = f32::from(profile.iter().any(|&count| count > 0));
                assert!((vector.iter().map(|it| it * it).sum::<f32>() - expected).abs() < 1e-4, "seed {seed}");
            }
        }
    }
}

#[test]
fn incidental_edges_change_no_role_or_embedding() {
    const IMPORTS: u8 = 6;
    let [plain, with_imports] = [false, true].map(|has_imports| {
        let mut graph = Builder::default();
        let [controller, _, _, entity] = add_layers(&mut graph, 2, false);
        if has_imports {
            graph.edge(controller, IMPORTS, entity);
            graph.loose.push(LooseEdge { from: entity, kind: IMPORTS });
        }
        let schema = Schema { edge_kinds: 7, incidental: vec![IMPORTS], ..graphs::schema() };
        let graph = Graph::new(schema, graph.nodes, graph.edges, graph.loose).expect("the graph is valid");
        (role_vectors(&graph), embeddings(&graph, 0))
    });
    assert_eq!(plain, with_imports);
}

#[test]
fn a_hom_profile_counts_each_kind_in_and_then_out() {
    let mut graph = Builder::default();
    let [controller, _, repository, _] = add_layers(&mut graph, 2, false);
    let profiles = hom_profiles(&graph.build());
    assert_eq!(profiles.row(repository as usize), [0, 2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!(profiles.row(controller as usize + 5), [1, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0]);
}

#[test]
fn each_layer_is_one_role_cluster() {
    let (graph, layers) = two_repositories(false);
    let clusters = role_clusters(&graph, &role_vectors(&graph));
    let clusters: Vec<BTreeSet<u32>> = clusters.into_iter().map(BTreeSet::from_iter).collect();
    for layer in 0..4 {
        assert!(clusters.contains(&layers.iter().flatten().map(|it| it[layer]).collect()), "{layer}: {clusters:?}");
    }
    assert!(clusters.is_sorted_by(|a, b| a.len() >= b.len()));
}

#[test]
fn an_analogy_pairs_layer_with_layer() {
    let (graph, [first, second]) = two_repositories(false);
    let roles = role_vectors(&graph);
    let found = analogies(&graph, &roles, 10);
    assert!(!found.is_empty());
    for analogy in &found {
        let [ours, theirs] = [0, 1].map(|side| {
            let mut pairs = analogy.pairs.clone();
            pairs.sort_unstable();
            Layers::try_from(pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>()).expect("four pairs")
        });
        assert!(first.contains(&ours) && second.contains(&theirs), "{analogy:?}");
        assert_eq!((analogy.repos, analogy.shared_edges), ([0, 1], 4));
        assert!((0.9..=1.0).contains(&analogy.score));
    }
    assert_eq!(analogies(&graph, &roles, 1), found[..1]);
}

#[test]
fn unlike_repositories_have_no_analogy() {
    let mut graph = Builder::default();
    add_layers(&mut graph, 3, false);
    graph.repo = 1;
    let classes = [CLASS; 4].map(|kind| graph.node(kind));
    for pair in classes.windows(2) {
        graph.edge(pair[0], EXTENDS, pair[1]);
    }
    let graph = graph.build();
    assert_eq!(analogies(&graph, &role_vectors(&graph), 10), []);
}
